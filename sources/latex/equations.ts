/** Counts numbered equations, since many documents number their statements with the same counter. */
import type { Declarations } from "./declarations.js";
import type { LatexEvent } from "./events.js";

const HAS_ONE_NUMBER = /^(?:equation|multline|dmath)$/;
const UNNUMBERS = /\\(?:nonumber|notag|tag)(?![A-Za-z])/;

interface Display {
  /** The name in its `\begin`. */
  name: string;
  numbersEachRow: boolean;
  /** How many braces and environments are open inside it. A `\\` in those ends none of its own rows. */
  depth: number;
  isRowNumbered: boolean;
}

export class Equations {
  private display: Display | undefined;
  private inSubequations = false;

  constructor(private readonly declarations: Declarations) {}

  accept(event: LatexEvent): void {
    const { display } = this;
    if (event.kind === "begin") this.begin(event.name);
    else if (event.kind === "end") this.end(event.name);
    else if (event.kind === "text" && display) this.read(event.text, display);
  }

  private begin(name: string): void {
    if (this.display) {
      this.display.depth++;
      return;
    }
    const kind = this.declarations.displayOf(name);
    if (kind === "subequations") {
      this.declarations.counters.step("equation");
      this.inSubequations = true;
    } else if (kind) {
      this.display = { name, numbersEachRow: !HAS_ONE_NUMBER.test(kind), depth: 0, isRowNumbered: true };
    }
  }

  private end(name: string): void {
    if (this.display?.name === name) {
      this.endRow(this.display);
      this.display = undefined;
    } else if (this.display) {
      this.display.depth--;
    } else if (this.declarations.displayOf(name) === "subequations") {
      this.inSubequations = false;
    }
  }

  private read(text: string, display: Display): void {
    const meaning = this.declarations.macros.current(text)?.body.trim() ?? text;
    if (text === "{") display.depth++;
    else if (text === "}") display.depth--;
    else if (UNNUMBERS.test(meaning)) display.isRowNumbered = false;
    if (meaning.endsWith("\\\\") && display.depth === 0 && display.numbersEachRow) this.endRow(display);
  }

  private endRow(display: Display): void {
    if (display.isRowNumbered && !this.inSubequations) this.declarations.counters.step("equation");
    display.isRowNumbered = true;
  }
}
