import type { NodeKind } from "../../core/graph/graph.js";

/** A theorem-like environment. `word` is what it prints, in lower case. */
export interface TheoremStyle {
  word: string;
  kind: NodeKind;
  /** The counter that numbers it, if any does. */
  counter: string | undefined;
  /** The macro that is all of its printed title, which a wrapper may define anew for each statement. */
  titleMacro?: string;
}

const DEFINITION = /^(?:d.{0,3}fini|defn?$|construction)/;
const NOTE =
  /^(?:remar|rem$|rmk|bemerkung|observaci|e[xj][ae]mp|esempio|beispiel|counter-?example|exerc|ejercicio|aufgabe|problem|open|question|conjecture|convention|nota|note|warning|caution|solution|hint|algorithm|assumption|hypothes|situation|setup|comment|acknowledg|case|step)/;

/**
 * The word that each usual environment prints. Classes such as llncs and beamer declare these, and a chapter that is
 * read without its preamble is likely to use them.
 */
const USUAL_WORDS = new Map([
  ["theorem", "theorem"],
  ["thm", "theorem"],
  ["lemma", "lemma"],
  ["lem", "lemma"],
  ["proposition", "proposition"],
  ["prop", "proposition"],
  ["corollary", "corollary"],
  ["cor", "corollary"],
  ["claim", "claim"],
  ["definition", "definition"],
  ["defn", "definition"],
  ["remark", "remark"],
  ["example", "example"],
  ["exercise", "exercise"],
  ["conjecture", "conjecture"],
]);
/** The counter of an environment that is numbered in a way that the document does not show. */
const UNKNOWN_COUNTER = "";

function kindOf(word: string): NodeKind {
  if (DEFINITION.test(word)) return "definition";
  return NOTE.test(word) ? "note" : "theorem";
}

/** The style of an environment that prints `title`, which may hold markup: `\textbf{Lemma}`, `\lemmaname`. */
export function makeStyle(title: string, counter: string | undefined, titleMacro?: string): TheoremStyle {
  const printed = title
    .replace(/\\(?:this)?(\w*)name\b/, "$1")
    .replace(/\\[A-Za-z@]+|\\.|[{}]/g, "")
    .trim()
    .toLowerCase();
  const word = printed || (titleMacro ? "theorem" : "");
  return { word, kind: kindOf(word), counter, ...(titleMacro && { titleMacro }) };
}

/** The style of an environment that the document does not declare, if it is one of the usual ones. */
export function usualStyle(environment: string): TheoremStyle | undefined {
  const word = USUAL_WORDS.get(environment.replace(/\*$/, ""));
  if (!word) return undefined;
  return makeStyle(word, environment.endsWith("*") ? undefined : UNKNOWN_COUNTER);
}
