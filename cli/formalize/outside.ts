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
export function outsideLines(outside: readonly OutsideNames[]): string[] {
  if (outside.length === 0) return [];
  const total = outside.reduce((sum, { names }) => sum + names.length, 0);
  const lines = [
    `Cited from outside the source: ${counted(total, "name")}. Each must be found in the library, proved, or allowed by --assume.`,
    ...outside.slice(0, MOST_FILES).map(fileLine),
  ];
  if (outside.length > MOST_FILES) {
    lines.push(`  and in ${counted(outside.length - MOST_FILES, "other file")}; --dry-run --json lists all`);
  }
  if (outside.some(({ file }) => file)) {
    lines.push("Give such a file as a source too, and what its proofs need is planned as well.");
  }
  return lines;
}
