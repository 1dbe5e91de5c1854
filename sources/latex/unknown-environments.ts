/** Warns of environments that have a label and are not known, since those may be statements that the graph lacks. */
import { messageAt } from "../source.js";
import type { Declarations } from "./declarations.js";
import type { BeginEvent } from "./events.js";

const MOST_WARNINGS = 5;
/** The environments of LaTeX and its usual packages that may hold a label, and are no statements. */
const USUAL =
  /^(?:document|abstract|appendices|frame|center|flush\w+|quot\w+|minipage|multicols|landscape|\w*(?:enum|item|list|description|fig|table|tabular|float|box|frame|picture|matrix|eqnarray|algo|listing)\w*|tikzcd|displaymath|math\w*|array|cases|split|\w*aligned|gathered|empheq|shaded|leftbar|\w*size|small)$/i;

export class UnknownEnvironments {
  /** For each name, those of its environments that have a label. */
  private readonly found = new Map<string, Set<BeginEvent>>();

  constructor(private readonly declarations: Declarations) {}

  /** Takes an environment that is no statement or proof, and has a label directly in it. */
  add(begin: BeginEvent): void {
    const name = begin.name.replace(/\*$/, "");
    if (USUAL.test(name) || this.declarations.displayOf(name)) return;
    // An environment of the author's is suspect only if it has a number of its own.
    const opening = this.declarations.openingOf(begin.name);
    if (opening && !opening.body.includes("\\refstepcounter")) return;
    this.found.set(begin.name, (this.found.get(begin.name) ?? new Set<BeginEvent>()).add(begin));
  }

  /** One for each name, the commonest first. */
  warnings(): string[] {
    const kinds = [...this.found.values()].toSorted((a, b) => b.size - a.size);
    return kinds.slice(0, MOST_WARNINGS + 1).map((environments, at) => {
      const [{ name, file, start }] = [...environments] as [BeginEvent];
      const more = kinds.length - MOST_WARNINGS - 1;
      if (at === MOST_WARNINGS && more > 0) {
        return messageAt(file, start, `${name} and ${more} more unknown environments have labels too.`);
      }
      const count = environments.size > 1 ? ` (${environments.size} in all)` : "";
      const problem = `the environment ${name} has a label, but is not known as a statement, so it is left out${count}`;
      return messageAt(file, start, `${problem}. If it is one, declare it with \\newtheorem.`);
    });
  }
}
