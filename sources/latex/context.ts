import type { Declarations } from "./declarations.js";
import type { Evaluator } from "./evaluator.js";
import type { LatexEvent } from "./events.js";
import type { LatexToken, Scanner } from "./tokens.js";

/** What the `Expander` offers to the readers of particular commands. */
export interface ReadingContext {
  declarations: Declarations;
  evaluator: Evaluator;
  emit: (event: LatexEvent) => void;
  /** Reads to the end of a scanner. */
  readAll: (scanner: Scanner) => void;
  /** Runs some tokens for what they declare, and gives their events, which are not emitted. No file is read. */
  runAside: (cause: LatexToken, tokens: readonly LatexToken[]) => LatexEvent[];
}
