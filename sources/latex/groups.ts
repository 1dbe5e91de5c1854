import type { MacroTable } from "./macros.js";
import { isBlank, type LatexToken } from "./tokens.js";

/**
 * Ends local definitions with the braces around them. Braces that follow a command are taken for its argument, as in
 * `\AtBeginDocument{\def...}`, and what is defined in those outlives them.
 */
export class Groups {
  /** For each open brace, whether it began a group. */
  private readonly open: boolean[] = [];
  private awaitsArgument = false;

  constructor(private readonly macros: MacroTable) {}

  /** A command has been read with its arguments, so a brace that comes next is none of them. */
  endArguments(): void {
    this.awaitsArgument = false;
  }

  /** Takes each token that is read as text. */
  accept(token: LatexToken): void {
    if (token.text === "{") {
      this.open.push(!this.awaitsArgument);
      if (!this.awaitsArgument) this.macros.beginGroup();
      this.awaitsArgument = false;
    } else if (token.text === "}") {
      const wasGroup = this.open.pop();
      if (wasGroup) this.macros.endGroup();
      this.awaitsArgument = wasGroup === false;
    } else if (!isBlank(token)) {
      this.awaitsArgument = token.kind === "command" || token.text === "]";
    }
  }
}
