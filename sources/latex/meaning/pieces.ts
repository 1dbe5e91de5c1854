/** Cuts a passage into words, marks and formulas, in a form in which two ways to write one thing are equal. */
import { type Macros, symbolsOf } from "./formula.js";

export interface Piece {
  kind: "word" | "mark" | "formula";
  /** A word in lower case, a mark of punctuation, or `$` for a formula. */
  text: string;
  /** What a word shares with its plural. */
  stem: string;
  symbols: string[];
  isEmphasised: boolean;
}

const TOKEN = /\$\$?|\\(?:begin|end)\s*\{[^{}]{0,40}\}|\\['"`^~]|\\[A-Za-z@]+\*?|\\[\s\S]|[\p{L}\d]+|[{}.,;:()]/gu;
const DISPLAY = /^\\begin\s*\{((?:equation|align|alignat|eqnarray|gather|multline|displaymath|math|flalign)\*?)\}/;
const CLOSERS = new Map([
  ["$", "$"],
  ["$$", "$$"],
  ["\\(", "\\)"],
  ["\\[", "\\]"],
]);
const EMPHASIS = /\\(?:emph|textit|textbf|textsl|textsc|underline)\b/;
const EMPHASIS_SWITCH = /\\(?:em|it|bf|sl|itshape|bfseries)\b/;
/** Commands whose arguments are no part of the sentence. */
const ASIDE = /^\\(?:label|[A-Za-z]*ref|cite[a-z]*|index[a-z]*|footnote(?:text)?|url|symlabel|[hv]space)\*?$/;
/** Words that stand in a formula. One word alone is the name of an operator. */
const WORDS_IN_FORMULA = /\\(?:text|mbox|textrm)\s*\{([^{}]*)\}/g;
const ACCENT = /\\['"`^~]\{?([A-Za-z])\}?/g;

const PLURALS: [RegExp, string][] = [
  [/(matr|ind|vert|simpl|append)(?:ices|ix|ex)$/, "$1ix"],
  [/(shea|hal|lea)ves$/, "$1f"],
  [/eaux$/, "eau"],
  [/^bases$/, "basis"],
  [/(spectr|maxim|minim|strat|dat)a$/, "$1um"],
  [/(top)oi$/, "$1os"],
  [/(..)ies$/, "$1y"],
  [/(ss|x|ch|sh)es$/, "$1"],
  [/(.[^siu])s$/, "$1"],
];

/** It need not be a word, as long as the singular and the plural have the same one. */
function stemOf(word: string): string {
  // An abbreviation keeps its last capital: "FPSs" is the plural of "FPS".
  if (/^[A-Z]{2,}s?$/.test(word)) return word.replace(/s$/, "");
  const lower = word.toLowerCase();
  if (!/[sxai]$/.test(lower)) return lower;
  const rule = PLURALS.find(([plural]) => plural.test(lower));
  return rule ? lower.replace(...rule) : lower;
}

/** The offset after the groups in braces that start at `from`. */
function skipGroups(latex: string, from: number): number {
  let at = from;
  for (let depth = 0; at < latex.length && (depth > 0 || latex[at] === "{"); at++) {
    if (latex[at] === "\\") at++;
    else if (latex[at] === "{") depth++;
    else if (latex[at] === "}") depth--;
  }
  return at;
}

/** Where the formula that starts at `from` ends. A `$` within braces belongs to a formula inside this one. */
function endOfFormula(latex: string, from: number, closer: string): number {
  let depth = 0;
  for (let at = from; at < latex.length; at++) {
    if ((depth <= 0 || closer !== "$") && latex.startsWith(closer, at)) return at;
    if (latex[at] === "\\") at++;
    else if (latex[at] === "{") depth++;
    else if (latex[at] === "}") depth--;
  }
  return latex.length;
}

function closerOf(token: string): string | undefined {
  const display = DISPLAY.exec(token)?.[1];
  return display ? `\\end{${display}}` : CLOSERS.get(token);
}

/** An author's `\define{term}` counts as emphasis, if that is what it stands for. */
function emphasises(command: string, macros: Macros): boolean {
  const macro = macros.get(command);
  if (!macro) return EMPHASIS.test(command);
  const isStyled = EMPHASIS.test(macro.body) || EMPHASIS_SWITCH.test(macro.body);
  return isStyled && (macro.parameters > 0 || /^\\[a-z]+$/.test(macro.body)) && !/\$|\\ensuremath/.test(macro.body);
}

export function piecesOf(passage: string, macros: Macros): Piece[] {
  const latex = passage.replace(ACCENT, "$1");
  const pieces: Piece[] = [];
  /** For each group that is open, whether it is emphasised. */
  const groups = [false];
  let emphasisesNextGroup = false;
  const add = (kind: Piece["kind"], text: string, symbols: string[] = []): void => {
    const stem = kind === "word" ? stemOf(text) : text;
    pieces.push({ kind, text: text.toLowerCase(), stem, symbols, isEmphasised: groups.at(-1) === true });
  };
  const addFormula = (formula: string): void => {
    add("formula", "$", symbolsOf(formula, macros));
    for (const [, inner = ""] of formula.matchAll(WORDS_IN_FORMULA)) {
      if (inner.includes(" ")) for (const word of inner.match(/\p{L}{2,}/gu) ?? []) add("word", word);
    }
    if (/\.\s*$/.test(formula.slice(-20))) add("mark", ".");
  };

  const tokens = new RegExp(TOKEN);
  for (let match = tokens.exec(latex); match; match = tokens.exec(latex)) {
    const [token] = match;
    const from = tokens.lastIndex;
    const closer = closerOf(token);
    if (closer) {
      const end = endOfFormula(latex, from, closer);
      addFormula(latex.slice(from, end));
      tokens.lastIndex = Math.min(latex.length, end + closer.length);
    } else if (token === "{") {
      groups.push(emphasisesNextGroup || groups.at(-1) === true);
      emphasisesNextGroup = false;
    } else if (token === "}") {
      if (groups.length > 1) groups.pop();
    } else if (!token.startsWith("\\")) {
      add(/^[.,;:()]$/.test(token) ? "mark" : "word", token);
    } else if (token === "\\item") {
      add("mark", ";");
    } else if (ASIDE.test(token)) {
      tokens.lastIndex = skipGroups(latex, from);
    } else if (EMPHASIS_SWITCH.test(token)) {
      groups[groups.length - 1] = groups.length > 1;
    } else if (emphasises(token, macros)) {
      emphasisesNextGroup = true;
    } else if (macros.get(token)?.body.includes("\\ensuremath")) {
      tokens.lastIndex = skipGroups(latex, from);
      addFormula(latex.slice(match.index, tokens.lastIndex));
    }
  }
  return pieces;
}

/** The texts of the pieces from `from` up to `to`, for a pattern to be tried on. */
export function phraseOf(pieces: readonly Piece[], from: number, to: number): string {
  return pieces
    .slice(Math.max(0, from), to)
    .map(({ text }) => text)
    .join(" ");
}
