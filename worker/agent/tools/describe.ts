// How issues, items and catalogue entries are written out for a model, in tasks and in tools' answers.
import type { RunBlobs } from "../../../core/blobs.js";
import {
  type Book,
  citationOf,
  definitionsBehind,
  givenTheorems,
  type Item,
  itemsOf,
  needsOf,
  subjectOf,
} from "../../../core/formalize/book.js";
import type { CatalogueEntry } from "../../../core/formalize/change.js";
import type { ChangeContext } from "../../../core/formalize/change-context.js";
import { describeMacro, macrosUsedIn } from "../../../core/formalize/macros.js";
import { Prose } from "../../../core/formalize/schema.js";
import type { Issue } from "../../../core/issue.js";
import { type BlobId, moduleOf, nameOf } from "../../../core/project.js";
import { clip, tagged, within } from "../text.js";

/** In characters. */
const LONGEST_STATEMENT = 12_000;
const LONGEST_LIBRARY_TYPE = 1500;
const LONGEST_MACROS = 8000;
const LONGEST_NOTION = 2500;
const LONGEST_NOTIONS = 20_000;
const MOST_CITERS = 3;
/** As the length to which a proof is cut, this leaves the proof out. */
export const WITHOUT_PROOF = 0;

export function describeIssue({ number, title, body, author, about }: Issue): string[] {
  const concerning = about.length > 0 ? `\nIt is about ${about.map(nameOf).join(", ")}.` : "";
  return tagged("issue", `#${number}, by the ${author}: ${title}${concerning}\n\n${body}`);
}

export function describeDeclaration(id: string): string {
  return `${nameOf(id)} (in ${moduleOf(id)})`;
}

export function describeEntry({ disposition, declarations, parts, library, reason }: CatalogueEntry): string {
  if (disposition === "not-applicable") return `not applicable: ${reason}`;
  if (disposition === "library") {
    const types = library.map(({ type }) => clip(type, LONGEST_LIBRARY_TYPE));
    return ["in the library:", ...types, reason].filter(Boolean).join("\n");
  }
  const wholes = declarations.map(describeDeclaration).join(", ");
  return `${disposition} as ${parts ? `${parts.join(", ")}, of ${wholes}` : wholes}`;
}

export function describeGlossary({ glossary = [] }: Book): string[] {
  const lines = glossary.map(({ constant, names, note }) => {
    const meaning = [names.length > 0 ? `${names.join(", ")}.` : "", note].filter(Boolean).join(" ");
    return `${constant}: ${meaning}`;
  });
  return tagged("glossary", lines.join("\n"));
}

/** A proof in HOL Light starts by quoting its goal, which is shown just above it. */
function proofWithoutGoal({ statement, proof }: Item): string {
  return statement ? proof.replace(`\`${statement}\``, "`...`") : proof;
}

/** Each entry after the id of its item. */
export function listEntries(entries: readonly CatalogueEntry[]): string {
  return entries.map((entry) => `${entry.item}: ${describeEntry(entry)}`).join("\n");
}

/** An item as every role sees it. `more` holds further lines, and the proof is cut to `longestProof` characters. */
export function describeItem(book: Book, item: Item, more: readonly string[], longestProof: number): string {
  const title = item.title ? ` (${item.title})` : "";
  const target = item.target ? ", a target" : "";
  const lines = [`id: ${item.id}`, `kind: ${item.sourceKind}${title}${target}`, `cite as: ${citationOf(item)}`];
  if (item.foreign) {
    const citers = book.items.filter(({ cites }) => cites.includes(item.id)).slice(0, MOST_CITERS);
    lines.push(`It is from outside the source, and cited by ${citers.map(({ id }) => id).join(", ")}.`);
  }
  if (item.conventions)
    lines.push(`under the conventions at: ${item.conventions.map(({ place }) => place).join(", ")}`);
  if (item.assumable) lines.push("The user allows it to be assumed.");
  if (item.blueprint?.lean.length) lines.push(`required names: ${item.blueprint.lean.join(", ")}`);
  if (needsOf(item).length > 0) lines.push(`needs: ${needsOf(item).join(", ")}`);
  lines.push(
    ...more,
    ...tagged("context", item.context),
    ...tagged("statement", clip(item.statement, LONGEST_STATEMENT)),
  );
  lines.push(...tagged("comes_with", givenTheorems(item).join("\n")));
  if (longestProof !== WITHOUT_PROOF) lines.push(...tagged("proof", clip(proofWithoutGoal(item), longestProof)));
  return tagged("item", lines.join("\n")).join("");
}

/** The conventions in force for these items, each once. */
export function describeConventions(items: readonly Item[]): string[] {
  const texts = items.flatMap(({ conventions = [] }) => conventions.map(({ place, text }) => `${place}: ${text}`));
  return tagged("conventions", [...new Set(texts)].join("\n\n"));
}

/** What the designer has settled, if there is one. */
export async function describeDesign(design: BlobId | undefined, blobs: RunBlobs): Promise<string[]> {
  return design ? tagged("design", (await blobs.read(design, Prose)).text) : [];
}

/** The author's macros that a text uses. */
export function describeMacros({ macros }: Book, text: string): string[] {
  return tagged("macros", clip(macrosUsedIn(text, macros).map(describeMacro).join("\n"), LONGEST_MACROS));
}

/** The source's definitions that these items rest on, each with what stands for it, as many as fit. */
export function describeNotions(book: Book, entries: readonly CatalogueEntry[], items: readonly Item[]): string[] {
  const entryOf = new Map(entries.map((entry) => [entry.item, entry]));
  const notions = new Set(items.flatMap((item) => definitionsBehind(book, item)).filter((one) => !items.includes(one)));
  const described = [...notions].map(({ id, statement }) => {
    const entry = entryOf.get(id);
    return `${id}, ${entry ? describeEntry(entry) : "not stated yet"}\nThe source: ${clip(statement, LONGEST_NOTION)}`;
  });
  return tagged("source_definitions", within(LONGEST_NOTIONS, described, "\n\n"));
}

/** The catalogued items that have one of these ids, or that a declaration with one stands for or supports. */
export function describeItemsBehind(
  { book, support }: ChangeContext,
  entries: readonly CatalogueEntry[],
  ids: readonly string[],
  longestProof: number,
): string[] {
  const supported = support.filter(({ id }) => ids.includes(id)).map(({ item }) => item);
  const wanted = new Set([...ids, ...supported]);
  const entryOf = new Map(entries.map((entry) => [entry.item, entry]));
  const found = [...itemsOf(book).values()].flatMap((item) => {
    const entry = entryOf.get(item.id);
    const isWanted = entry && [item.id, subjectOf(item.id), ...entry.declarations].some((id) => wanted.has(id));
    return isWanted ? [{ item, entry }] : [];
  });
  const items = found.map(({ item }) => item);
  return [
    ...describeConventions(items),
    ...describeNotions(book, entries, items),
    ...found.map(({ item, entry }) => describeItem(book, item, [describeEntry(entry)], longestProof)),
  ];
}
