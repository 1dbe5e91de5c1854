import { z } from "zod";
import { Blueprint, GivenTheorem, Macro, NodeKind } from "../graph/graph.js";
import { BlobId, declarationId, ProjectPath } from "../project.js";
import { Counterpart } from "./counterparts.js";

/** Some text of the source, and its `file:line`. */
export const Excerpt = z.object({ place: z.string(), text: z.string() });
export type Excerpt = z.infer<typeof Excerpt>;

/** All the files of a source, prose included. Their paths are as in places. */
export const SourceText = z.array(z.object({ path: z.string(), text: z.string() }));
export type SourceText = z.infer<typeof SourceText>;

/** Something that the targets need: a node of the source's graph, or a name that one cites from outside it. */
export const Item = z.object({
  id: z.string(),
  kind: NodeKind,
  /** The source's own word for it. */
  sourceKind: z.string(),
  title: z.string(),
  /** `file:line`, without the folders that all sources share. Empty where nobody knows. */
  place: z.string(),
  context: z.string(),
  /** The conventions in force where it stands. */
  conventions: z.array(Excerpt).optional(),
  statement: z.string(),
  proof: z.string(),
  /** Ids of the items that it cites outright, and of those that it only seems to need. */
  cites: z.array(z.string()),
  mentions: z.array(z.string()),
  /** It is cited from outside the source. */
  foreign: z.boolean(),
  /** The source does not prove it, and the user allows it to be assumed. */
  assumable: z.boolean(),
  /** A person is asked to approve how it is stated. */
  target: z.boolean(),
  /** Changes when its statement does. For LaTeX, a hash of its conventions follows after a `+`. */
  fingerprint: z.string(),
  blueprint: Blueprint.optional(),
  /** The theorems that come with an inductive definition. */
  theorems: z.array(GivenTheorem).optional(),
  /** Its row in a shipped table, which is adopted without a model if the library has the row's names. */
  counterpart: Counterpart.optional(),
});
export type Item = z.infer<typeof Item>;

/** What one sketcher states. The pieces of a module are written one after another. */
export const Piece = z.object({ group: z.string(), module: z.string(), file: ProjectPath, items: z.array(z.string()) });
export type Piece = z.infer<typeof Piece>;

/** A source, cut to the targets and planned. Items and pieces each come after all that they need. */
export const Book = z.object({
  format: z.string(),
  /** The user named the targets. Otherwise every theorem is one. */
  named: z.boolean(),
  items: z.array(Item),
  pieces: z.array(Piece),
  /** The source's other items, which the targets do not seem to need. An author may pull one into the plan. */
  spare: z.array(Item).optional(),
  macros: z.array(Macro).optional(),
  /** A `SourceText`. */
  text: BlobId.optional(),
  /** A shipped table's rows for the constants that the items mention. */
  glossary: z.array(Counterpart.extend({ constant: z.string() })).optional(),
});
export type Book = z.infer<typeof Book>;

/**
 * Whether the source was edited since an entry was made. An earlier version's fingerprint says nothing of conventions,
 * and it may be on either side, since a command of that version can resume the run.
 */
export function wasEditedSince(earlier: string, { fingerprint }: Item): boolean {
  const [statementThen, conventionsThen] = earlier.split("+");
  const [statementNow, conventionsNow] = fingerprint.split("+");
  if (statementThen !== statementNow) return true;
  return conventionsThen !== undefined && conventionsNow !== undefined && conventionsThen !== conventionsNow;
}

export function needsOf({ cites, mentions }: Item): string[] {
  return [...cites, ...mentions];
}

/** A line for each theorem that comes with the item. The rules are the item's own statement, and are not repeated. */
export function givenTheorems({ theorems = [] }: Item): string[] {
  return theorems.map(({ name, role, statement }) => {
    if (role === "rules") return `${name} (its rules)`;
    return `${name} (its ${role} theorem${statement && `: ${statement}`})`;
  });
}

/** What the comment at an item's declaration must hold. */
export function citationOf({ id, place }: Item): string {
  return place ? `${id} (${place})` : id;
}

/** An item, as an issue's `about` holds it: like a declaration of no module. */
export function subjectOf(item: string): string {
  return declarationId("", item);
}

const indexes = new WeakMap<Book, ReadonlyMap<string, Item>>();

/** The items by id, spare ones included. A book never changes, so its index is built once. */
export function itemsOf(book: Book): ReadonlyMap<string, Item> {
  const index = indexes.get(book) ?? new Map([...(book.spare ?? []), ...book.items].map((item) => [item.id, item]));
  indexes.set(book, index);
  return index;
}

export function isSpare({ spare = [] }: Book, id: string): boolean {
  return spare.some((item) => item.id === id);
}

/** One or two sketchers see the whole of a source with no more items than this, so it needs no design. */
const LARGEST_UNDESIGNED = 50;

/** Whether the source is large, and the plan has a definition that is still to be stated. */
export function needsDesign(book: Book, isStated: (id: string) => boolean = () => false): boolean {
  const hasFoundations = book.items.some(({ id, kind }) => kind === "definition" && !isStated(id));
  return hasFoundations && itemsOf(book).size > LARGEST_UNDESIGNED;
}

/** The book for each stored one, as it was last widened. */
const widened = new WeakMap<Book, { ids: string; book: Book }>();

/** The book with the spare items that authors have pulled into the plan. No piece has those, since they are stated. */
export function withPulled(book: Book, entries: Iterable<{ item: string; pulled?: boolean }>): Book {
  const pulled = new Set([...entries].filter((entry) => entry.pulled).map(({ item }) => item));
  if (pulled.size === 0) return book;
  const ids = JSON.stringify([...pulled]);
  const last = widened.get(book);
  if (last?.ids === ids) return last.book;
  const spare = book.spare ?? [];
  const wider = {
    ...book,
    items: [...spare.filter(({ id }) => pulled.has(id)), ...book.items],
    spare: spare.filter(({ id }) => !pulled.has(id)),
  };
  widened.set(book, { ids, book: wider });
  return wider;
}

/** The source's definitions that an item rests on, itself or through other definitions, the nearest first. */
export function definitionsBehind(book: Book, item: Item): Item[] {
  const found = new Set([item]);
  for (const one of found) {
    const needed = needsOf(one).flatMap((id) => itemsOf(book).get(id) ?? []);
    for (const next of needed.filter(({ kind }) => kind === "definition")) found.add(next);
  }
  return [...found].slice(1);
}
