// What commands mean both in prose and in formulas.

import { isControlWord, spell } from "./tokens.js";

/**
 * @typedef {import("./tokens.js").TokenStream} TokenStream
 * @typedef {import("../data.js").Reference} Reference
 * @typedef {{ macros: Map<string, import("./tokens.js").Macro>, references: Map<string, Reference> }} Vocabulary
 */

/** @type {(names: string) => Set<string>} */
export const commandSet = (names) => new Set(names.split(/\s+/).map((name) => `\\${name}`));

/** These print nothing. */
export const SILENT = commandSet(
  `protect relax xspace qedhere nonumber notag noindent indent centering allowbreak nobreak displaybreak hfill vfill
  smallskip medskip bigskip leavevmode unskip ignorespaces sloppy pagebreak newpage clearpage nopagebreak linebreak
  leanok mathlibok notready / - @`,
);
/** These print nothing, and take an argument. */
export const SILENT_WITH_ARGUMENT = commandSet("label index glossary vspace uses lean proves discussion");
export const REFERENCES = commandSet("ref eqref cref Cref autoref vref nameref");

/**
 * Takes the argument of a `\ref` or its like, and gives what each of its labels prints. One that is unknown prints itself.
 * @type {(command: string, stream: TokenStream, vocabulary: Vocabulary) => { text: string, href?: string }[]}
 */
export const readReferences = (command, stream, { references }) => {
  stream.accept("*");
  const labels = spell(stream.argument()).split(",");
  return labels.map((written) => {
    const label = written.trim();
    const { name = label, number = label, href } = references.get(label) ?? {};
    if (command === "\\eqref") return { text: `(${number})`, href };
    return { text: command === "\\ref" ? number : name, href };
  });
};

/**
 * The author's macro of this name. The page keeps its own meaning for references and labels, and for a mark in prose
 * that takes one argument, as a blueprint's `\uses` does. Any other name may be notation, such as `\proves` or `\-`.
 * @type {(token: string, vocabulary: Vocabulary, mode: "prose" | "formula") => import("./tokens.js").Macro | undefined}
 */
export const macroNamed = (token, { macros }, mode) => {
  const macro = macros.get(token);
  const isMark = mode === "prose" && SILENT_WITH_ARGUMENT.has(token) && macro?.parameters === 1;
  const isReserved = token === "\\label" || REFERENCES.has(token) || (SILENT.has(token) && isControlWord(token));
  return isMark || isReserved ? undefined : macro;
};
