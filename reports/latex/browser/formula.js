/**
 * Rewrites a formula for KaTeX. The author's macros are expanded here, within a budget, and a formula that would define
 * one is refused, because KaTeX counts its expansions but not their size.
 * @typedef {import("./commands.js").Vocabulary} Vocabulary
 */
import { commandSet, macroNamed, REFERENCES, readReferences, SILENT, SILENT_WITH_ARGUMENT } from "./commands.js";
import { Budget, isControlWord, spell, TokenStream, tokenize, Untypesettable } from "./tokens.js";

const FORMULA_BUDGET = 50_000;
const MOST_FORMULA_TOKENS = 8_000;
const DEEPEST_BRACES = 40;

/** TeX as a programming language, and KaTeX's commands that write to the console. */
const PROGRAMMING = commandSet(
  `def gdef edef xdef let futurelet global long newcommand renewcommand providecommand expandafter noexpand csname
  message errmessage show else fi`,
);

/** Commands that KaTeX lacks, each with one that takes the same arguments. */
const NEAREST_COMMAND = new Map([
  ["\\mbox", "\\text"],
  ["\\textsc", "\\text"],
  ["\\textsl", "\\textit"],
  ["\\intertext", "\\text"],
  ["\\shortintertext", "\\text"],
  ["\\mathbbm", "\\mathbb"],
  ["\\mathds", "\\mathbb"],
  ["\\nicefrac", "\\tfrac"],
  ["\\sfrac", "\\tfrac"],
  ["\\lefteqn", "\\mathord"],
  ["\\shoveleft", "\\mathord"],
  ["\\shoveright", "\\mathord"],
]);

/** The page numbers no equations, since it does not know the numbers that the source prints. */
const NEAREST_ENVIRONMENT = new Map([
  ["equation", "equation*"],
  ["displaymath", "equation*"],
  ["align", "align*"],
  ["flalign", "align*"],
  ["alignat", "align*"],
  ["alignedat", "aligned"],
  ["gather", "gather*"],
  ["multline", "gather*"],
  ["multlined", "gathered"],
  ["split", "aligned"],
  ["eqnarray", "darray"],
]);

/** @type {(token: string) => boolean} */
export const isProgramming = (token) => PROGRAMMING.has(token) || (isControlWord(token) && /@|^\\if(?!f$)/.test(token));

/**
 * `\@ifnextchar`, `\@ifstar` and `\ifmmode`, with which authors give a macro several forms. Says whether it was one.
 * @type {(token: string, stream: TokenStream) => boolean}
 */
const choose = (token, stream) => {
  if (token === "\\ifmmode") {
    /** @type {string[]} */
    const branches = [];
    for (let next = stream.next(); next !== "\\fi"; next = stream.next()) {
      if (next === undefined) throw new Untypesettable();
      branches.push(next);
    }
    stream.insert(branches.includes("\\else") ? branches.slice(0, branches.indexOf("\\else")) : branches);
    return true;
  }
  if (token !== "\\@ifnextchar" && token !== "\\@ifstar") return false;
  const [wanted] = token === "\\@ifstar" ? ["*"] : stream.argument();
  const ifSo = stream.argument();
  const ifNot = stream.argument();
  stream.skipSpace();
  const isSo = token === "\\@ifstar" ? stream.accept("*") : stream.peek() === (wanted === "\\bgroup" ? "{" : wanted);
  stream.insert(isSo ? ifSo : ifNot);
  return true;
};

/**
 * Takes the braces off an argument, so that a relation in it is spaced as one. A subscript or superscript needs them.
 * @type {(stream: TokenStream, before: string | undefined) => void}
 */
const unwrap = (stream, before) => {
  if (before !== "_" && before !== "^") stream.insert(stream.argument());
};

/** @type {(stream: TokenStream, vocabulary: Vocabulary) => string[]} */
const expandAll = (stream, vocabulary) => {
  const tokens = [];
  for (let token = stream.next(); token !== undefined; token = stream.next()) {
    const macro = macroNamed(token, vocabulary, "formula");
    if (macro) stream.expand(macro);
    else if (token === "\\ensuremath") unwrap(stream, tokens.at(-1));
    else if (!choose(token, stream)) tokens.push(token);
  }
  return tokens;
};

/** @type {(tokens: string[]) => void} */
const checkSize = (tokens) => {
  if (tokens.length > MOST_FORMULA_TOKENS) throw new Untypesettable();
  let depth = 0;
  for (const token of tokens) {
    if (token === "{") depth++;
    if (token === "}") depth--;
    if (depth > DEEPEST_BRACES) throw new Untypesettable();
  }
};

/**
 * KaTeX knows only the columns `l`, `c` and `r`, and rules between them.
 * @type {(columns: string) => string}
 */
const plainColumns = (columns) =>
  columns
    .replace(/[@!<>]\{[^{}]*\}/g, "")
    .replace(/[pmb]\{[^{}]*\}/g, "l")
    .replace(/[^lcr|]/g, "");

/**
 * Takes what follows `\begin` or `\end`, and gives the whole as KaTeX knows it.
 * @type {(command: string, stream: TokenStream) => string}
 */
const environmentEdge = (command, stream) => {
  const written = spell(stream.argument());
  if (!/^[A-Za-z]+\*?$/.test(written)) throw new Untypesettable();
  const name = written.replace("*", "");
  const edge = `${command}{${NEAREST_ENVIRONMENT.get(name) ?? written}}`;
  if (command === "\\end") return edge;
  if (name === "eqnarray") return `${edge}{rcl}`;
  const isPositioned = /^(?:array|aligned|alignedat|gathered|multlined)$/.test(name);
  if (isPositioned && stream.peek() !== "{") {
    const option = stream.option();
    if (option && !/^[tcb]$/.test(spell(option))) stream.insert(["[", ...option, "]"]);
  }
  // KaTeX would make as many columns as this argument says, however many that is.
  if (name === "alignat" || name === "alignedat") stream.argument();
  return name === "array" ? `${edge}{${plainColumns(spell(stream.argument()))}}` : edge;
};

/** @type {(text: string) => string} */
const asText = (text) => `\\text{${text.replace(/[\\^~]/g, " ").replace(/[{}$&#_%]/g, "\\$&")}}`;

/**
 * The formula as KaTeX reads it, and the labels that it has.
 * @type {(written: string[], vocabulary: Vocabulary, whole: Budget) => { tex: string, labels: string[] }}
 */
export const prepareFormula = (written, vocabulary, whole) => {
  const budget = new Budget(FORMULA_BUDGET, whole);
  const expanded = expandAll(new TokenStream(written, budget), vocabulary);
  checkSize(expanded);
  const stream = new TokenStream(expanded, budget);
  const parts = [];
  const labels = [];
  for (let token = stream.next(); token !== undefined; token = stream.next()) {
    if (SILENT.has(token)) continue;
    if (isProgramming(token)) throw new Untypesettable();
    if (SILENT_WITH_ARGUMENT.has(token)) {
      stream.accept("*");
      const argument = spell(stream.argument());
      if (token === "\\label") labels.push(argument);
    } else if (REFERENCES.has(token)) {
      const texts = readReferences(token, stream, vocabulary).map(({ text }) => text);
      parts.push(asText(texts.join(", ")));
    } else if (token === "\\begin" || token === "\\end") {
      parts.push(environmentEdge(token, stream));
    } else {
      parts.push(NEAREST_COMMAND.get(token) ?? token);
    }
  }
  return { tex: spell(parts.flatMap(tokenize)), labels };
};
