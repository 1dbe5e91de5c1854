/** TeX's `\if ... \else ... \fi`. Where a condition's value is not known, both of its branches are read. */
import type { Declarations } from "./declarations.js";
import type { LatexToken, Scanner } from "./tokens.js";

/** TeX's own conditionals. Macros such as `\iff` and `\ifthenelse` have no `\fi`. */
const CONDITIONAL =
  /^\\if(?:x|num|dim|odd|case|cat|defined|csname|[mhv]mode|inner|void|eof|pdf|xetex|luatex|(?:PDF|Xe|Lua)TeX|plastex|CLASS[A-Z]\w+|@\w+)?$/;

/** Which branch of an open conditional is read: the one that has begun, or both. */
type Reading = "this" | "both";

export class Conditionals {
  /** For each scanner, the conditionals that are open in it, innermost last. */
  private readonly open = new WeakMap<Scanner, Reading[]>();

  constructor(private readonly declarations: Declarations) {}

  opens(command: string): boolean {
    return CONDITIONAL.test(command) || this.declarations.conditions.has(command);
  }

  /** Whether what is being read may be in a branch that LaTeX passes over. */
  isUndecided(scanner: Scanner): boolean {
    return this.openIn(scanner).at(-1) === "both";
  }

  begin(scanner: Scanner, opener: LatexToken, value: boolean | undefined): void {
    if (value === undefined) this.openIn(scanner).push("both");
    else if (value || this.skipBranch(scanner, opener) === "\\else") this.openIn(scanner).push("this");
  }

  /** Reads an `\else` or a `\fi`, and says whether that was all there is to do with it. */
  continue(scanner: Scanner, token: LatexToken): boolean {
    const open = this.openIn(scanner);
    if (token.text === "\\else") {
      if (open.at(-1) !== "this") return false;
      this.skipBranch(scanner, token);
    }
    open.pop();
    return true;
  }

  private openIn(scanner: Scanner): Reading[] {
    const open = this.open.get(scanner) ?? [];
    this.open.set(scanner, open);
    return open;
  }

  /** Passes over a branch, and returns the `\else` or `\fi` that ends it. */
  private skipBranch(scanner: Scanner, opener: LatexToken): string {
    let depth = 0;
    let previous = "";
    for (let token = scanner.next(); token; token = scanner.next()) {
      const { text } = token;
      if (depth === 0 && (text === "\\fi" || text === "\\else")) return text;
      if (text === "\\fi") depth--;
      else if (previous !== "\\newif" && this.opens(text)) depth++;
      previous = text;
    }
    scanner.refuseUnclosed(opener, `this ${opener.text} is never closed. Add its \\fi.`);
    return "\\fi";
  }
}
