/** Searches and reads the text of a source. */
import { type Book, itemsOf, type SourceText } from "../../../core/formalize/book.js";

const MOST_ITEMS = 25;
const MOST_LINES = 20;
const MOST_FILES = 40;
/** In characters. */
const AROUND_MATCH = 120;
const LONGEST_PASSAGE = 12_000;

/** Matches the text with any white space between its words, since a source breaks its lines anywhere. */
function patternOf(text: string): RegExp {
  const words = text.split(/\s+/).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(words.join("\\s+"), "gi");
}

/** Definitions come first, since they are what a reader most often lacks. */
function matchingItems(book: Book, pattern: RegExp): string[] {
  const found = [...itemsOf(book).values()]
    .filter(({ id, title, statement }) => `${id} ${title} ${statement}`.search(pattern) >= 0)
    .toSorted((a, b) => Number(b.kind === "definition") - Number(a.kind === "definition"));
  const lines = found.slice(0, MOST_ITEMS).map(({ id, sourceKind, place }) => `${id} (${sourceKind}, ${place})`);
  return found.length > MOST_ITEMS ? [...lines, `[And ${found.length - MOST_ITEMS} more items.]`] : lines;
}

/** The first match on each line that has one. */
function* matchingLines(files: SourceText, pattern: RegExp): Generator<string> {
  for (const { path, text } of files) {
    let line = 1;
    let lineEnd = text.indexOf("\n");
    let lastShown = 0;
    for (const { index, 0: match } of text.matchAll(pattern)) {
      for (; lineEnd >= 0 && lineEnd < index; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
      if (line === lastShown) continue;
      lastShown = line;
      const around = text.slice(Math.max(0, index - AROUND_MATCH), index + match.length + AROUND_MATCH);
      yield `${path}:${line}: ${around.replace(/\s+/g, " ")}`;
    }
  }
}

export function searchSource(book: Book, files: SourceText, text: string, skip: number): string {
  const pattern = patternOf(text);
  const lines: string[] = [];
  let passed = 0;
  for (const line of matchingLines(files, pattern)) {
    if (passed++ < skip) continue;
    if (lines.length === MOST_LINES) {
      lines.push(`[There are more. Narrow the search, or skip ${skip + MOST_LINES}.]`);
      break;
    }
    lines.push(line);
  }
  const items = skip === 0 ? matchingItems(book, pattern) : [];
  return [items.join("\n"), lines.join("\n")].filter(Boolean).join("\n\n") || "No match.";
}

type Passage = { kind: "read"; text: string } | { kind: "refused"; reason: string };

export function readPassage(files: SourceText, place: string, count: number): Passage {
  const [, path = place, digits = "1"] = /^(.*):(\d+)$/.exec(place) ?? [];
  const file = files.find((one) => one.path === path);
  if (!file) {
    const paths = files.slice(0, MOST_FILES).map((one) => one.path);
    return { kind: "refused", reason: `The source has no file ${path}. It has: ${paths.join(", ") || "none"}.` };
  }
  const lines = file.text.split("\n");
  const first = Math.max(1, Number(digits));
  if (first > lines.length) return { kind: "refused", reason: `${path} has only ${lines.length} lines.` };
  const shown: string[] = [];
  let length = 0;
  for (const line of lines.slice(first - 1, first - 1 + count)) {
    length += line.length + 1;
    if (length > LONGEST_PASSAGE && shown.length > 0) break;
    shown.push(line);
  }
  return { kind: "read", text: `${path}, lines ${first} to ${first + shown.length - 1}:\n${shown.join("\n")}` };
}
