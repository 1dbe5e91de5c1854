/** The rows of a problem set in JSON or JSON Lines, each with the line that it starts on. */
import { extname } from "node:path";
import { placeAt, type SourceFile } from "../source.js";
import { type FieldMap, namesProblem } from "./fields.js";
import { findJsonFault } from "./json-fault.js";
import type { RawRow } from "./rows.js";

/** A string, a bracket or a comma: all that it takes to follow the structure of valid JSON. */
const STRUCTURE = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},]/g;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseJson(text: string): { value: unknown } | { fault: string; offset: number } {
  try {
    return { value: JSON.parse(text) };
  } catch {
    const { offset, problem } = findJsonFault(text);
    return { fault: `this is not valid JSON: ${problem}`, offset };
  }
}

function rowOf(value: unknown, line: number): RawRow {
  return isRecord(value) ? { line, record: value } : { line, fault: "a problem is a JSON object, and this is not one" };
}

function readJsonLines({ text }: SourceFile): RawRow[] {
  return text.split("\n").flatMap((source, at) => {
    if (source.trim() === "") return [];
    const line = at + 1;
    const parsed = parseJson(source);
    return "fault" in parsed ? { line, fault: parsed.fault } : rowOf(parsed.value, line);
  });
}

interface ArrayElement {
  row: RawRow;
  /** The key of its array, or the empty string if the array is the whole document. */
  arrayKey: string;
}

/** The elements of the arrays at one depth of valid JSON. `JSON.parse` alone would not tell their lines. */
function elementsAt(file: SourceFile, depth: number): ArrayElement[] {
  const elements: ArrayElement[] = [];
  const brackets: string[] = [];
  let elementStart = 0;
  let arrayKey = "";
  for (const { 0: token, index } of file.text.matchAll(STRUCTURE)) {
    const inArray = brackets.length === depth && brackets.at(-1) === "[";
    if (inArray && (token === "," || token === "]")) {
      const source = file.text.slice(elementStart, index).trimStart();
      const { line } = placeAt(file, index - source.length);
      if (source) elements.push({ row: rowOf(JSON.parse(source), line), arrayKey });
    }
    if (token === "[" || token === "{") brackets.push(token);
    else if (token === "]" || token === "}") brackets.pop();
    else if (token !== "," && brackets.length === depth - 1) arrayKey = JSON.parse(token);
    if (brackets.length === depth && (token === "[" || token === ",")) elementStart = index + 1;
  }
  return elements;
}

/** An array of problems, one problem, or an object that holds arrays of them: several of those are splits. */
function readDocument(file: SourceFile, value: unknown, map: FieldMap): RawRow[] {
  if (Array.isArray(value)) return elementsAt(file, 1).map(({ row }) => row);
  const members = isRecord(value) ? value : {};
  const keys = Object.keys(members);
  const listKeys = keys.filter((key) => Array.isArray(members[key]) && members[key].some(isRecord));
  if (listKeys.length === 0 || namesProblem(keys, map)) return [rowOf(value, 1)];
  const hasSplits = listKeys.length > 1;
  return elementsAt(file, 2)
    .filter(({ arrayKey }) => listKeys.includes(arrayKey))
    .map(({ row, arrayKey }) =>
      hasSplits && "record" in row ? { ...row, record: { split: arrayKey, ...row.record } } : row,
    );
}

export function readJson(file: SourceFile, map: FieldMap): RawRow[] {
  const whole = parseJson(file.text);
  if ("value" in whole) return readDocument(file, whole.value, map);
  const isJsonLines = extname(file.path).toLowerCase() === ".jsonl" || /^\s*\{.*\} *\n/.test(file.text);
  if (isJsonLines) return readJsonLines(file);
  return [{ line: placeAt(file, whole.offset).line, fault: whole.fault }];
}
