// Turns the rows of a problem file into problems. A bad row does not stop the reading: the faults of all rows are
// gathered and told at once, so that the user can mend the file in one go. Two things need the whole file, and so come
// after the rows: whether numbered choices count from 0 or from 1, and which rows are twins of others.
import { createHash } from "node:crypto";
import { InputError } from "../../core/errors.js";
import type { Choice, Formal, Problem, ProblemSyntax, Wording } from "../../core/eval/problem.js";
import type { SourceFile } from "../source.js";
import { Cells, MissingField, RowFault } from "./cells.js";
import { correctOption, numberingOf, optionsOf } from "./choices.js";
import { type FieldMap, squash, type WordingField } from "./fields.js";
import { readTable } from "./table.js";

export const MOST_PROBLEMS = 100_000;
const LONGEST_NAME = 300;
const LONGEST_PROBLEM = 200_000;
const DIGEST_DIGITS = 16;
const FAULTS_SHOWN = 10;
const COLUMNS_SHOWN = 40;
const STATEMENT_CHARACTERS_SHOWN = 40;
/** A choice's `correct` until the whole file has been read. */
const UNSETTLED = -1;

export interface ReadOptions {
  fields: FieldMap;
  /** The header of rows that have none. */
  header: string;
  syntax: ProblemSyntax;
}

/** One row as a problem. If `original` is not empty, the row is the twin of the row of that name. */
type ProblemRow = Omit<Problem, "digest"> & { original: string };

interface LineFault {
  line: number;
  fault: RowFault;
}

/** A multiple choice, with its correct option as the row wrote it. */
interface UnsettledChoice {
  line: number;
  choice: Choice;
  correct: string;
}

class RowReader {
  readonly faults: LineFault[] = [];
  /** How many statements had a limit put on them. */
  limited = 0;
  private readonly rows: ProblemRow[] = [];
  private readonly unsettled: UnsettledChoice[] = [];

  constructor(
    private readonly options: ReadOptions,
    private readonly decimalComma: boolean,
  ) {}

  read(record: Record<string, unknown>, line: number): void {
    this.catchFault(line, () => this.rows.push(this.problemRow(new Cells(record, this.options.fields), line)));
  }

  addFault(line: number, message: string): void {
    this.faults.push({ line, fault: new RowFault(message) });
  }

  /** The rows that are problems of their own, each with its twin. */
  finish(): ProblemRow[] {
    this.settleChoices();
    return this.pairTwins();
  }

  private catchFault(line: number, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof RowFault)) throw error;
      this.faults.push({ line, fault: error });
    }
  }

  private problemRow(cells: Cells, line: number): ProblemRow {
    const header = cells.text("header") || this.options.header;
    const own = this.wording(cells, line, header, false);
    const twin = this.wording(cells, line, header, true);
    if (!own)
      throw new MissingField("it has no statement or question. If a column holds one, use --field statement=COLUMN");
    if (JSON.stringify([header, own.formal?.statement, own.informal, own.choice, twin]).length > LONGEST_PROBLEM)
      throw new RowFault(`it is longer than the limit of ${LONGEST_PROBLEM} characters`);
    const name = (cells.text("name") || own.formal?.theorem || "problem").replace(/\s+/g, " ");
    if (name.length > LONGEST_NAME) throw new RowFault(`its name is longer than ${LONGEST_NAME} characters`);
    return {
      name,
      line,
      split: cells.text("split"),
      domain: cells.text("domain"),
      header,
      ...own,
      twin,
      original: cells.text("original"),
    };
  }

  private wording(cells: Cells, line: number, rowHeader: string, isTwin: boolean): Wording | null {
    const text = (field: WordingField): string => cells.text(isTwin ? `twin-${field}` : field);
    const informal = this.options.syntax.withoutCommentMarks(text("informal"));
    const code = text("statement");
    const options = optionsOf(cells, isTwin);
    if (!code && !informal && options.length === 0) return null;

    const header = text("header") || rowHeader;
    const formal = code ? this.formal(header, code, isTwin) : null;

    const choice = options.length > 0 ? { question: text("question"), options, correct: UNSETTLED } : null;
    // A multiple choice that has no column for its correct option takes the answer's column for it.
    const answerIsOption = choice !== null && !text("correct");
    const correct = text(answerIsOption ? "answer" : "correct");
    const answer = answerIsOption ? "" : text("answer");
    if (choice) this.unsettled.push({ line, choice, correct });
    if (answer && !informal)
      throw new MissingField("it has an answer, but no question in words. Use --field informal=COLUMN");
    if (this.decimalComma && /^-?\d+,\d+$/.test(answer))
      throw new RowFault(
        `its answer ${answer} may have a decimal comma. Write a decimal with a point, and a list as "1, 2"`,
      );
    return { informal, formal, choice, answer: answer || null };
  }

  private formal(header: string, code: string, isTwin: boolean): Formal {
    const { syntax } = this.options;
    const limitedHeader = syntax.withLimits(header);
    const limitedCode = syntax.withLimits(code);
    const formal = syntax.formalOf(limitedHeader, limitedCode);
    if (!formal) {
      const start = code.slice(0, STATEMENT_CHARACTERS_SHOWN).replace(/\s+/g, " ");
      throw new MissingField(
        `its statement declares no theorem: "${start}". If it is prose, use --field informal=COLUMN`,
      );
    }
    if (!isTwin && (limitedHeader !== header || limitedCode !== code)) this.limited++;
    return formal;
  }

  private settleChoices(): void {
    const numbering = numberingOf(this.unsettled.map(({ choice, correct }) => ({ correct, options: choice.options })));
    for (const { line, choice, correct } of this.unsettled) {
      this.catchFault(line, () => {
        choice.correct = correctOption({ correct, options: choice.options }, numbering);
      });
    }
  }

  private pairTwins(): ProblemRow[] {
    const originals = this.rows.filter(({ original }) => !original);
    const byName = new Map<string, ProblemRow | "ambiguous">();
    for (const row of originals) byName.set(row.name, byName.has(row.name) ? "ambiguous" : row);
    for (const { original, line, informal, formal, choice, answer } of this.rows.filter((row) => row.original)) {
      const refuse = (why: string): void => this.addFault(line, `it is a twin of ${original}, but ${why}`);
      const target = byName.get(original);
      if (!target) refuse("no row has that name");
      else if (target === "ambiguous") refuse("more than one row has that name");
      else if (target.twin) refuse("that has one already");
      else target.twin = { informal, formal, choice, answer };
    }
    return originals;
  }
}

function digestOf({ header, informal, formal, choice, answer, twin }: Omit<Problem, "digest">): string {
  const content = JSON.stringify([header, informal, formal, choice, answer, twin]);
  return createHash("sha256").update(content).digest("hex").slice(0, DIGEST_DIGITS);
}

/** The second problem called `p` becomes `p#2`, or takes the next number if the file has a `p#2` of its own. */
function withUniqueNames(rows: readonly ProblemRow[]): Problem[] {
  const givenNames = new Set(rows.map(({ name }) => name));
  const counts = new Map<string, number>();
  return rows.map(({ original: _original, ...problem }) => {
    const { name } = problem;
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && givenNames.has(`${name}#${count}`)) count++;
    counts.set(name, count);
    return { ...problem, name: count === 1 ? name : `${name}#${count}`, digest: digestOf(problem) };
  });
}

/** Gives each spelling of a name the first one that differs from it only in what `keyOf` ignores. */
function firstSpellings(keyOf: (name: string) => string): (name: string) => string {
  const spellings = new Map<string, string>();
  return (name) => {
    const first = spellings.get(keyOf(name)) ?? name;
    spellings.set(keyOf(name), first);
    return first;
  };
}

/** `Number theory` and `number_theory` are one domain. Splits are told apart as `--split` does it, by all but case. */
function withOneSpelling(rows: readonly ProblemRow[]): ProblemRow[] {
  const domainOf = firstSpellings(domainKey);
  const splitOf = firstSpellings((split) => split.toLowerCase());
  return rows.map((row) => ({ ...row, domain: domainOf(row.domain), split: splitOf(row.split) }));
}

export function domainKey(domain: string): string {
  return domain
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
}

function listColumns(columns: readonly string[]): string {
  return `The file's columns are: ${columns.slice(0, COLUMNS_SHOWN).join(", ")}.`;
}

/** Each `--field` must name a column, or something nested in one. */
function checkFields(file: SourceFile, fields: FieldMap, columns: readonly string[]): void {
  for (const [field, column] of fields) {
    const wanted = [column, column.replace(/\..*/s, "")].map(squash);
    if (columns.length > 0 && !columns.some((known) => wanted.includes(squash(known))))
      throw new InputError(`${file.path}: --field ${field}=${column} names no column. ${listColumns(columns)}`);
  }
}

function describeFaults(file: SourceFile, faults: readonly LineFault[], columns: readonly string[]): string {
  const lines = faults
    .toSorted((a, b) => a.line - b.line)
    .slice(0, FAULTS_SHOWN)
    .map(({ line, fault }) => `${file.path}:${line}: ${fault.message}.`);
  if (faults.length > FAULTS_SHOWN) lines.push(`${faults.length - FAULTS_SHOWN} more rows are bad.`);
  if (columns.length > 0 && faults.some(({ fault }) => fault instanceof MissingField)) lines.push(listColumns(columns));
  return lines.join("\n");
}

/** Reads JSON Lines, JSON or CSV. `notes` tell the user where the problems differ from the file. */
export function readProblems(file: SourceFile, options: ReadOptions): { problems: Problem[]; notes: string[] } {
  if (file.text.trim() === "") throw new InputError(`${file.path}: the file is empty.`);
  const { rows, decimalComma } = readTable(file, options.fields);
  if (rows.length === 0) throw new InputError(`${file.path}: the file holds no problems.`);
  if (rows.length > MOST_PROBLEMS)
    throw new InputError(
      `${file.path}: ${rows.length} rows are more than the limit of ${MOST_PROBLEMS}. Split the file.`,
    );
  const columns = [...new Set(rows.flatMap((row) => ("record" in row ? Object.keys(row.record) : [])))];
  checkFields(file, options.fields, columns);

  const reader = new RowReader(options, decimalComma);
  for (const row of rows) {
    if ("fault" in row) reader.addFault(row.line, row.fault);
    else reader.read(row.record, row.line);
  }
  const originals = reader.finish();
  if (reader.faults.length > 0) throw new InputError(describeFaults(file, reader.faults, columns));

  const problems = withUniqueNames(withOneSpelling(originals));
  const renamed = problems.filter(({ name }, at) => name !== originals[at]?.name);
  const notes: string[] = [];
  if (renamed[0]) notes.push(`Repeated names are numbered, as in ${renamed[0].name} (${renamed.length} in all).`);
  const respelled = originals.findIndex(({ domain }, at) => domain !== problems[at]?.domain);
  if (respelled >= 0)
    notes.push(
      `Domains that differ only in case or spacing are one, as ${originals[respelled]?.domain} is ${problems[respelled]?.domain}.`,
    );
  if (reader.limited > 0) notes.push(`${options.syntax.limitsNote} (${reader.limited} in all).`);
  return { problems, notes };
}
