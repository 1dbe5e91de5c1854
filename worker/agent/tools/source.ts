// Every role can read the whole source: each item, whether it is in the plan or not, and the prose between them.
import { z } from "zod";
import type { RunBlobs } from "../../../core/blobs.js";
import { type Book, type Item, isSpare, itemsOf, SourceText } from "../../../core/formalize/book.js";
import { type CatalogueEntry, namesOfEntry } from "../../../core/formalize/change.js";
import { nearNames } from "../../../core/graph/scope.js";
import { answer, complain, type Tool, type ToolOutcome, tool } from "../tool.js";
import { describeConventions, describeEntry, describeItem, describeMacros } from "./describe.js";
import { readPassage, searchSource } from "./source-text.js";

/** In characters. */
const LONGEST_PROOF = 10_000;

/** The catalogue as a conversation is to see it. A prover has none. */
type Entries = readonly CatalogueEntry[] | null;

function stateOf(book: Book, entries: Entries, item: Item): string[] {
  if (!entries) return [];
  const entry = entries.find((one) => one.item === item.id);
  if (entry) return [describeEntry(entry)];
  return [
    isSpare(book, item.id)
      ? "It is not in the plan. An author who needs it may pull it in."
      : "It is not sketched yet.",
  ];
}

function withMacros(book: Book, text: string): ToolOutcome<never> {
  return answer([text, ...describeMacros(book, text)].join("\n\n"));
}

function readItem(book: Book, entries: Entries, name: string): ToolOutcome<never> {
  const items = itemsOf(book);
  const owner = entries?.find((entry) => namesOfEntry(entry).includes(name));
  const item = items.get(name) ?? (owner && items.get(owner.item));
  if (!item)
    return complain(`The source has no such item. Near ids: ${nearNames(name, items.keys()).join(", ") || "none"}.`);
  const described = describeItem(book, item, stateOf(book, entries, item), LONGEST_PROOF);
  return withMacros(book, [...describeConventions([item]), described].join("\n\n"));
}

export function sourceTools(book: Book, entries: Entries, blobs: RunBlobs): Tool<never>[] {
  const files = async (): Promise<SourceText> => (book.text ? blobs.read(book.text, SourceText) : []);
  return [
    tool(
      "read_source",
      "Shows any item of the source with its proof, and what stands for it in the project. It is named by its id, or by its declaration.",
      z.object({ name: z.string().min(1).max(500) }),
      async ({ name }) => readItem(book, entries, name),
    ),
    tool(
      "search_source",
      "Finds the items, and then the lines of the whole source with its prose, that hold some text. Case and white space do not matter.",
      z.object({
        text: z.string().trim().min(2).max(200).describe("Plain text, and no pattern."),
        skip: z.int().nonnegative().default(0).describe("How many lines to pass over, to see later ones."),
      }),
      async ({ text, skip }) => answer(searchSource(book, await files(), text, skip)),
    ),
    tool(
      "read_passage",
      "Shows lines of the source as they are written, prose included.",
      z.object({
        place: z.string().max(500).describe("FILE:LINE, where to start."),
        lines: z.int().min(1).max(300).default(80),
      }),
      async ({ place, lines }) => {
        const passage = readPassage(await files(), place, lines);
        return passage.kind === "read" ? withMacros(book, passage.text) : complain(passage.reason);
      },
    ),
  ];
}
