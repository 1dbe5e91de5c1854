// The designer settles how a large source's basic notions are represented, before any sketcher builds on them. It sees
// how the whole source uses each, since the first form that comes to mind is often too narrow for a later chapter.
import { z } from "zod";
import { type Book, type Item, itemsOf, needsOf } from "../../../core/formalize/book.js";
import type { Turn } from "../../../core/formalize/schema.js";
import { libraryAfter } from "../../formalize/library.js";
import type { TurnContext } from "../../formalize/turn-context.js";
import { clip, tagged, within } from "../text.js";
import { end, type Tool, tool } from "../tool.js";
import { describeConventions, describeItem, listEntries, WITHOUT_PROOF } from "../tools/describe.js";
import { converseAs, type RoleHandler } from "./turn.js";

/** In characters. Every later conversation pays for the design, and `read_source` shows what does not fit the task. */
const LONGEST_DESIGN = 12_000;
const LONGEST_DEFINITIONS = 120_000;
const LONGEST_CONVENTIONS = 20_000;
const LONGEST_USES = 50_000;
const LONGEST_KNOWN = 10_000;
const LONGEST_USE = 700;
const USES_SHOWN = 3;

const Design = z.object({ design: z.string().min(1).max(LONGEST_DESIGN).describe("In Markdown.") });

function settleTool({ job }: TurnContext): Tool<Turn> {
  return tool<z.infer<typeof Design>, Turn>(
    "settle",
    "Gives the design, which every other role will read, and ends your task.",
    Design,
    async ({ design: text }) => end({ kind: "designed", design: await job.blobs.write({ text }) }, "it is settled"),
  );
}

/** By id: the items of the whole source that need it. */
function usersById(book: Book): Map<string, Item[]> {
  const users = new Map<string, Item[]>();
  for (const item of itemsOf(book).values()) {
    for (const id of needsOf(item)) {
      const known = users.get(id) ?? [];
      known.push(item);
      users.set(id, known);
    }
  }
  return users;
}

/** The first, the last, and others at even steps between. */
function spreadOver(items: readonly Item[]): Item[] {
  const step = (items.length - 1) / (USES_SHOWN - 1);
  return [...new Set(Array.from({ length: USES_SHOWN }, (_, at) => items[Math.round(at * step)] ?? []).flat())];
}

function designTask({ brief, changeContext }: TurnContext): string[] {
  const { book, entries } = changeContext;
  const users = usersById(book);
  const usersOf = ({ id }: Item): Item[] => users.get(id) ?? [];
  const stated = new Set(entries.map(({ item }) => item));
  // Where not all fit, those that most items need go first.
  const definitions = book.items
    .filter(({ id, kind }) => kind === "definition" && !stated.has(id))
    .toSorted((a, b) => usersOf(b).length - usersOf(a).length);
  const described = definitions.map((item) => {
    const some = spreadOver(usersOf(item)).map(({ id }) => id);
    const uses = some.length > 0 ? [`used by ${usersOf(item).length} items, such as: ${some.join(", ")}`] : [];
    return describeItem(book, item, uses, WITHOUT_PROOF);
  });
  const named = book.named ? book.items.filter(({ target }) => target) : [];
  const uses = [...new Set([...named, ...definitions.flatMap((item) => spreadOver(usersOf(item)))])]
    .filter((item) => !definitions.includes(item))
    .map(({ id, target, statement }) => `${id}${target ? ", a target" : ""}: ${clip(statement, LONGEST_USE)}`);
  const ownEntries = entries.filter(({ declarations }) => declarations.length > 0);
  return [
    `The plan has ${book.items.length} of the source's ${itemsOf(book).size} items.`,
    ...tagged("imports", brief.imports.join(", ")),
    ...tagged("earlier_items", clip(listEntries(ownEntries), LONGEST_KNOWN)),
    ...describeConventions(definitions).map((part) => clip(part, LONGEST_CONVENTIONS)),
    within(LONGEST_DEFINITIONS, described, "\n\n"),
    ...tagged("later_uses", within(LONGEST_USES, uses, "\n\n")),
  ];
}

export const design: RoleHandler = (turnContext, turn) =>
  converseAs(turnContext, turn, {
    prompts: ["designer"],
    task: async () => designTask(turnContext),
    tools: [settleTool(turnContext)],
    library: libraryAfter(turnContext, turnContext.brief.imports),
    entries: turnContext.changeContext.entries,
    mayFileIssues: false,
  });
