/** Cuts a formula into symbols, and tells letters and names from the signs that all of mathematics shares. */
import type { Macro } from "../../../core/graph/graph.js";

/** The author's macros, by name. */
export type Macros = ReadonlyMap<string, Macro>;

const TOKEN =
  /\\(?:label|tag|begin|end|[a-z]*ref)\*?\{[^{}]*\}|\\(operatorname|math(?:bb|bf|cal|frak|it|rm|scr|sf|tt)|text[a-z]*|mbox|boldsymbol)\*?\s*(?:\{([^{}]*)\}|([A-Za-z]))|\\[A-Za-z@]+|\\[\s\S]|::?=|\d+|[^\s&~$]/g;
const UNSEEN =
  /^\\(?:left|right|middle|[bB]igg?[lrm]?|(?:no)?limits|q?quad|displaystyle|textstyle|nonumber|notag|math(?:op|rel|bin|ord|open|close)|ensuremath|[\s,;:!]|(?:label|tag|begin|end|[a-z]*ref)\*?\{[^{}]*\})$/;
const SPELLINGS = new Map(
  Object.entries({
    "\\dbinom": "\\binom",
    "\\tbinom": "\\binom",
    "\\dfrac": "\\frac",
    "\\tfrac": "\\frac",
    "\\vert": "|",
    "\\lvert": "|",
    "\\rvert": "|",
    "\\lVert": "\\|",
    "\\rVert": "\\|",
    "\\Vert": "\\|",
    "\\lbrack": "[",
    "\\rbrack": "]",
    "\\colon": ":",
    "\\rightarrow": "\\to",
    "\\longrightarrow": "\\to",
    "\\le": "\\leq",
    "\\ge": "\\geq",
    "\\ne": "\\neq",
    "\\dots": "\\ldots",
    "\\coloneqq": ":=",
    "\\coloneq": ":=",
    "\\triangleq": ":=",
    "::=": ":=",
    "≔": ":=",
    "∈": "\\in",
    "⊂": "\\subset",
    "⊆": "\\subseteq",
    "→": "\\to",
    "\\\\": ";",
  }),
);
/** What an author's macro for "is defined as" stands for. */
const DEFINING_BODY =
  /^[^#]{0,30}(?::|\\v?centcolon|\\vcentcolon)\s*(?:=|\\equiv)|\\coloneq|\\triangleq|\bdef\b.{0,6}=/;
const GREEK = `alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho
  varrho sigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell`;
const LETTERS = new Set([
  ..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
  ..."αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
  ...GREEK.split(/\s+/).map((name) => `\\${name}`),
]);
const SIGN =
  /^\\(?:frac|sum|prod|coprod|int|sqrt|cdot|times|circ|pm|[lcvd]dots|infty|prime|ast|star|bullet|in|notin|mid|to|mapsto|[ln]eq|geq|su[bp]set(?:eq)?|(?:big)?(?:cup|cap|oplus|otimes|wedge|vee)|setminus|equiv|cong|sim|simeq|approx|forall|exists|neg|emptyset|varnothing|(?:over|under)(?:set|line|brace)|stackrel|substack|(?:wide)?(?:tilde|hat)|bar|vec|[lr]angle|[a-zA-Z]*arrow|xymatrix|ar|text[a-z]*|math[a-z]+|operatorname)$/;

export const RELATION = /^(?:[=:<>]|:=|\\(?:in|subset|subseteq|leq|geq|neq|to|mapsto|equiv|cong|iff))$/;
export const OPENERS = new Set(["{", "(", "[", "\\{"]);
export const CLOSERS = new Set(["}", ")", "]", "\\}"]);

/** A letter of any alphabet or font. */
export function isLetter(symbol: string): boolean {
  return LETTERS.has(symbol) || (symbol.length > 2 && symbol.endsWith("}"));
}

/** An operator or a macro, such as `\det`, whose spelling says what it means. */
export function isName(symbol: string): boolean {
  return /^\\[A-Za-z]/.test(symbol) && !isLetter(symbol) && !SIGN.test(symbol);
}

/** `\operatorname{sgn}`, `\mathrm{sgn}` and `\sgn` are one symbol. A phrase in a formula only parts it. */
function styledSymbol(font: string, content: string): string {
  if (/^[A-Za-z][A-Za-z-]+$/.test(content) || (font === "operatorname" && content)) return `\\${content}`;
  return /^(?:text|mbox)/.test(font) || /\s/.test(content.trim()) ? ";" : `\\${font}{${content.trim()}}`;
}

/** The symbols, without spacing and sizes. Every subscript and superscript has braces. */
export function symbolsOf(formula: string, macros: Macros): string[] {
  const symbols: string[] = [];
  for (const [token, font, braced, bare] of formula.matchAll(TOKEN)) {
    let symbol: string;
    if (font) symbol = styledSymbol(font, braced ?? bare ?? "");
    else if (token.length > 1 && UNSEEN.test(token)) continue;
    else symbol = SPELLINGS.get(token) ?? token;
    const macro = macros.get(token);
    if (macro?.parameters === 0 && DEFINING_BODY.test(macro.body.slice(0, 80))) symbol = ":=";

    const last = symbols.at(-1);
    if (symbol === "'") symbols.push("^", "{", "\\prime", "}");
    else if ((last === "_" || last === "^") && symbol !== "{") symbols.push("{", symbol, "}");
    else symbols.push(symbol);
  }
  return symbols;
}

/** The parts of a formula between the symbols that `parts` accepts, outside all brackets. */
export function splitOutside(symbols: readonly string[], parts: (symbol: string) => boolean): string[][] {
  let current: string[] = [];
  const found = [current];
  let depth = 0;
  for (const symbol of symbols) {
    if (OPENERS.has(symbol)) depth++;
    if (CLOSERS.has(symbol)) depth--;
    if (depth <= 0 && parts(symbol)) {
      current = [];
      found.push(current);
    } else {
      current.push(symbol);
    }
  }
  return found;
}

/** What stands before the first relation: `f(x)` in `f(x) = 0`. */
export function leftSide(symbols: readonly string[]): string[] {
  return splitOutside(symbols, (symbol) => RELATION.test(symbol))[0] ?? [];
}
