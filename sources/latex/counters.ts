/** LaTeX's counters, which give the printed numbers by which lists of targets often name theorems: `Lemma 2.3`. */
import type { MacroTable } from "./macros.js";

const LEVELS = ["chapter", "section", "subsection", "subsubsection"];
const CLASS_WITH_CHAPTERS = /book|report|memoir|scrreprt|thesis|svmono/;
/** In a format: `\thesection`, `\arabic{section}` or `\@arabic\c@section`. */
const FORMAT_PART = /\\the([A-Za-z]+)\s*|\\@?(arabic|[aA]lph|[rR]oman)\s*(?:\{([^{}]*)\}|\\c@([A-Za-z]+)\s*)/g;
/** No number is made of more counters than this, and no counter resets more. It also ends formats that use themselves. */
const MOST_COUNTERS = 100;
const LARGEST_ROMAN = 3999;
const ROMAN_DIGITS = [
  ["", "m", "mm", "mmm"],
  ["", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"],
  ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"],
  ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"],
];
const LETTERS = " abcdefghijklmnopqrstuvwxyz";
/** It stands for what cannot be worked out, and spoils the number that it is a part of. */
const UNKNOWN = "\\";

/** Several names may share one. */
interface Register {
  /** It is NaN once it is set in a way that is not understood. */
  value: number;
  resets: Set<string>;
}

function roman(value: number): string | undefined {
  if (value < 0 || value > LARGEST_ROMAN) return undefined;
  const digits = String(value).padStart(ROMAN_DIGITS.length, "0");
  return ROMAN_DIGITS.map((numerals, at) => numerals[Number(digits[at])]).join("");
}

function numeral(style: string, value: number): string {
  if (Number.isNaN(value)) return UNKNOWN;
  if (style === "arabic") return String(value);
  const lowerCase = (/roman/i.test(style) ? roman(value) : LETTERS[value]?.trim()) ?? UNKNOWN;
  return /^[AR]/.test(style) ? lowerCase.toUpperCase() : lowerCase;
}

export class Counters {
  hasChapters = false;
  /** Whether a `\label` here would mean the counter of a `\refstepcounter`, and not the environment around it. */
  hasOwnAnchor = false;
  private readonly registers = new Map<string, Register>();
  /** What `\theNAME` stands for, unless the author defines it. */
  private readonly formats = new Map<string, string>();
  private isMainMatter = true;

  constructor(private readonly macros: MacroTable) {
    this.beginDocument();
  }

  /** Starts afresh, with the counters of the standard classes. */
  beginDocument(): void {
    this.registers.clear();
    this.formats.clear();
    this.hasChapters = false;
    this.isMainMatter = true;
    for (const name of ["part", "chapter", "section", "equation", "secnumdepth"]) this.declare(name);
    this.formats.set("part", "\\Roman{part}");
    this.declare("subsection", "section");
    this.declare("subsubsection", "subsection");
    this.set("secnumdepth", LEVELS.indexOf("subsubsection"));
  }

  useClass(name: string): void {
    if (/^(?:book|report|scrbook|scrreprt)$/.test(name)) this.set("secnumdepth", LEVELS.indexOf("subsection"));
    if (CLASS_WITH_CHAPTERS.test(name)) this.useChapters();
    if (name !== "amsbook") return;
    // This class prints no chapter before a section's number, and counts equations through the whole book.
    this.numberWithout("equation", "chapter");
    this.formats.set("section", "\\arabic{section}");
  }

  /** A counter that starts again with each step of `parent`, and is printed after it. */
  declare(name: string, parent?: string): void {
    this.registers.set(name, { value: 0, resets: new Set() });
    this.formats.set(name, `\\arabic{${name}}`);
    if (parent) this.numberWithin(name, parent);
  }

  /** Makes `name` count together with `original`. */
  share(name: string, original: string): void {
    const register = this.registers.get(original);
    if (!register) return;
    this.registers.set(name, register);
    if (!this.formats.has(name)) this.formats.set(name, `\\the${original}`);
  }

  resetWith(name: string, parent: string): void {
    const resets = this.registers.get(parent)?.resets;
    if (resets && resets.size < MOST_COUNTERS) resets.add(name);
  }

  numberWithin(name: string, parent: string): void {
    this.resetWith(name, parent);
    this.setFormat(name, `\\the${parent}.\\arabic{${name}}`);
  }

  numberWithout(name: string, parent: string): void {
    this.registers.get(parent)?.resets.delete(name);
    this.setFormat(name, `\\arabic{${name}}`);
  }

  valueOf(name: string): number {
    return this.registers.get(name)?.value ?? Number.NaN;
  }

  set(name: string, value: number): void {
    const register = this.registers.get(name);
    if (register) register.value = value;
  }

  step(name: string): void {
    const stepped = this.registers.get(name);
    if (!stepped) return;
    stepped.value++;
    const reached = new Set([stepped]);
    for (const { resets } of reached) {
      for (const inner of resets) {
        const register = this.registers.get(inner);
        if (!register || reached.has(register) || reached.size > MOST_COUNTERS) continue;
        register.value = 0;
        reached.add(register);
      }
    }
  }

  /** Steps the counter of a heading without a star, if the heading is numbered. */
  enter(level: string): void {
    if (level === "chapter" && !this.hasChapters) this.useChapters();
    const isTooDeep = LEVELS.indexOf(level) > this.valueOf("secnumdepth");
    if (!isTooDeep && (level !== "chapter" || this.isMainMatter)) this.step(level);
  }

  /** `\appendix`, `\frontmatter`, `\mainmatter` or `\backmatter`. */
  enterDivision(command: string): void {
    if (command !== "\\appendix") {
      this.isMainMatter = command === "\\mainmatter";
      return;
    }
    const top = this.hasChapters ? "chapter" : "section";
    this.set(top, 0);
    this.set(this.hasChapters ? "section" : "subsection", 0);
    this.setFormat(top, `\\Alph{${top}}`);
  }

  /** What `\theNAME` prints. There is no number where the document does not say how it is made. */
  print(name: string): string | undefined {
    let parts = 0;
    const printed = (counter: string): string => {
      const format = this.macros.current(`\\the${counter}`)?.body ?? this.formats.get(counter) ?? UNKNOWN;
      if (format.length > MOST_COUNTERS * 2 || parts++ > MOST_COUNTERS) return UNKNOWN;
      return format.replace(FORMAT_PART, (_, inner?: string, style = "", braced?: string, bare?: string) =>
        inner ? printed(inner) : numeral(style, this.valueOf(braced ?? bare ?? "")),
      );
    };
    const number = printed(name).replace(/[{}$]/g, "").trim();
    return number === "" || number.includes(UNKNOWN) ? undefined : number;
  }

  private useChapters(): void {
    this.hasChapters = true;
    for (const name of ["section", "equation"]) {
      this.resetWith(name, "chapter");
      if (this.formats.get(name) === `\\arabic{${name}}`) this.formats.set(name, `\\thechapter.\\arabic{${name}}`);
    }
  }

  private setFormat(name: string, format: string): void {
    this.formats.set(name, format);
    this.macros.reset(`\\the${name}`);
  }
}
