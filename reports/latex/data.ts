/** What a page tells its typesetter. */
import type { Macro } from "../../core/graph/graph.js";

/** What a `\ref` to a label prints, and where on the page it leads. */
export interface Reference {
  label: string;
  /** `Lemma 2.3`. */
  name?: string;
  /** `2.3`. */
  number?: string;
  href?: string;
}

export interface TypesetterData {
  macros: readonly Macro[];
  references: readonly Reference[];
}
