import type { Book } from "../../core/formalize/book.js";
import { counted, figure } from "../../reports/text.js";
import type { OutsideNames } from "./foreign.js";

const MOST_FILES = 12;
const MOST_NAMES = 8;

function fileLine({ file, names }: OutsideNames): string {
  const where = file ? `in ${file}` : "in no file nearby";
  const more = names.length > MOST_NAMES ? `, and ${figure(names.length - MOST_NAMES)} more` : "";
  return `  ${where}: ${names.slice(0, MOST_NAMES).join(", ")}${more}`;
}

/** Says what the source cites from elsewhere, and where that can be had. */
export function outsideLines(outside: readonly OutsideNames[], book: Book): string[] {
  if (outside.length === 0) return [];
  const total = outside.reduce((sum, { names }) => sum + names.length, 0);
  const lines = [
    `Cited from outside the source: ${counted(total, "name")}. Each must be found in the library, proved, or allowed by --assume.`,
    ...outside.slice(0, MOST_FILES).map(fileLine),
  ];
  if (outside.length > MOST_FILES) {
    lines.push(`  and in ${counted(outside.length - MOST_FILES, "other file")}; --dry-run --json lists all`);
  }
  const adopted = book.items.filter(({ counterpart }) => counterpart).length;
  if (adopted > 0) {
    lines.push(
      `The shipped table, which is model-labelled, has ${figure(adopted)} of them. Those are free if its names are in scope.`,
    );
  }
  if (outside.some(({ file }) => file)) {
    lines.push("Give such a file as a source too, and what its proofs need is planned as well.");
  }
  return lines;
}
