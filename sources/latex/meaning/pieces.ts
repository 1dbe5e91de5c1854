/** Cuts a passage into words, marks and formulas, in a form in which two ways to write one thing are equal. */
import { type Macros, symbolsOf } from "./formula.js";

export interface Piece {
  kind: "word" | "mark" | "formula";
  /** A word in lower case, a mark of punctuation, or `$` for a formula. */
  text: string;
  /** What a word shares with its plural. A formula has `$-` if a hyphen joins it to the next word. */
  stem: string;
  symbols: readonly string[];
  emphasis: Emphasis;
}

/** The higher it is, the likelier it marks a term: bold type often only stresses a word. */
export enum Emphasis {
  None,
  Bold,
  Italic,
  AuthorsOwn,
}

const TOKEN = /\$\$?|\\(?:begin|end)\s*\{[^{}]{0,40}\}|\\['"`^~]|\\[A-Za-z@]+\*?|\\[\s\S]|[\p{L}\d]+|[{}.,;:()]/gu;
const DISPLAY = /^\\begin\s*\{((?:equation|align|alignat|eqnarray|gather|multline|displaymath|math|flalign)\*?)\}/;
const CLOSERS = new Map([
  ["$", "$"],
  ["$$", "$$"],
  ["\\(", "\\)"],
  ["\\[", "\\]"],
]);
/** Commands that emphasise their argument, and those that emphasise the rest of their group. */
const STYLES = new Map([
  ["\\emph", Emphasis.Italic],
  ["\\textit", Emphasis.Italic],
  ["\\textsl", Emphasis.Italic],
  ["\\textbf", Emphasis.Bold],
  ["\\underline", Emphasis.Bold],
]);
const SWITCHES = new Map([
  ["\\em", Emphasis.Italic],
  ["\\it", Emphasis.Italic],
  ["\\itshape", Emphasis.Italic],
  ["\\sl", Emphasis.Italic],
  ["\\bf", Emphasis.Bold],
  ["\\bfseries", Emphasis.Bold],
]);
const HYPHEN = /^(?:\\[a-z]+\{|\{\\[a-z]+ |\})?-/;
const NO_SYMBOLS: readonly string[] = [];
/** So much of a macro's body is searched for what kind of macro it is. */
const MACRO_START = 200;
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
function emphasisOf(command: string, macros: Macros): Emphasis {
  const macro = macros.get(command);
  if (!macro || STYLES.has(command)) return STYLES.get(command) ?? Emphasis.None;
  const body = macro.body.slice(0, MACRO_START);
  const isStyled = body.match(/\\[a-z]+/g)?.some((inner) => STYLES.has(inner) || SWITCHES.has(inner));
  const takesText = (macro.parameters > 0 || STYLES.has(body)) && !body.includes("$");
  return isStyled && takesText ? Emphasis.AuthorsOwn : Emphasis.None;
}

export function piecesOf(passage: string, macros: Macros): Piece[] {
  const latex = passage.replace(ACCENT, "$1").replaceAll("\\-", "");
  const pieces: Piece[] = [];
  /** For each group that is open, its emphasis. */
  const groups = [Emphasis.None];
  let nextEmphasis = Emphasis.None;
  const emphasis = (): Emphasis => groups.at(-1) as Emphasis;
  const add = (kind: "word" | "mark", text: string): void => {
    pieces.push({ kind, text: text.toLowerCase(), stem: stemOf(text), symbols: NO_SYMBOLS, emphasis: emphasis() });
  };
  const addFormula = (formula: string, end: number): void => {
    const stem = HYPHEN.test(latex.slice(end, end + 20)) ? "$-" : "$";
    pieces.push({ kind: "formula", text: "$", stem, symbols: symbolsOf(formula, macros), emphasis: emphasis() });
    for (const [, inner = ""] of formula.matchAll(WORDS_IN_FORMULA)) {
      const isHyphenated = inner.startsWith("-");
      if (isHyphenated) pieces.push({ kind: "mark", text: "-", stem: "$-", symbols: NO_SYMBOLS, emphasis: emphasis() });
      if (!isHyphenated && !inner.includes(" ")) continue;
      for (const word of inner.match(/\p{L}{2,}/gu) ?? []) add("word", word);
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
      tokens.lastIndex = Math.min(latex.length, end + closer.length);
      addFormula(latex.slice(from, end), tokens.lastIndex);
    } else if (token === "{") {
      groups.push(Math.max(nextEmphasis, emphasis()));
      nextEmphasis = Emphasis.None;
    } else if (token === "}") {
      if (groups.length > 1) groups.pop();
    } else if (!token.startsWith("\\")) {
      add(/^[.,;:()]$/.test(token) ? "mark" : "word", token);
    } else if (token === "\\item") {
      add("mark", ";");
    } else if (ASIDE.test(token)) {
      tokens.lastIndex = skipGroups(latex, from);
    } else if (SWITCHES.has(token)) {
      if (groups.length > 1) groups[groups.length - 1] = SWITCHES.get(token) as Emphasis;
    } else if (macros.get(token)?.body.slice(0, MACRO_START).includes("\\ensuremath")) {
      tokens.lastIndex = skipGroups(latex, from);
      addFormula(latex.slice(match.index, tokens.lastIndex), tokens.lastIndex);
    } else {
      nextEmphasis = emphasisOf(token, macros);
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
