/** How a macro takes one of its arguments. */
export type Parameter =
  /** `{...}`, or a single token. */
  | { kind: "mandatory" }
  /** `[...]`, or what stands between two other characters. */
  | { kind: "optional"; open: string; close: string; fallback: string | undefined }
  /** A character that may be left out, such as the star of `\section*`. */
  | { kind: "flag"; character: string }
  /** All that comes before a character or a command, as `#1` does in `\def\pair#1/#2`. */
  | { kind: "delimited"; delimiter: string };

export const MANDATORY: Parameter = { kind: "mandatory" };

function bracketed(fallback: string | undefined): Parameter {
  return { kind: "optional", open: "[", close: "]", fallback };
}

/** The parameters of `\newcommand{\name}[count][fallback]`. */
export function countedParameters(count = "0", fallback?: string): Parameter[] | undefined {
  if (!/^\s*\d\s*$/.test(count)) return undefined;
  return Array.from({ length: Number(count) }, (_, at) =>
    at === 0 && fallback !== undefined ? bracketed(fallback) : MANDATORY,
  );
}

/** The parameters of `\def\name#1#2`. A delimiter that is longer than one token is not understood. */
export function texParameters(text: string): Parameter[] | undefined {
  const [before = "", ...delimiters] = text.trim().split(/#\d/);
  if (before !== "" || !delimiters.every((delimiter) => /^(?:[^#\s]|\\[A-Za-z@]+\s*)?$/.test(delimiter))) {
    return undefined;
  }
  return delimiters.map((delimiter) => (delimiter ? { kind: "delimited", delimiter: delimiter.trim() } : MANDATORY));
}

const SPECIFIER = /[\s+!]*(?:([mos])|O\s*\{((?:[^{}]|\{[^{}]*\})*)\}|t\s*(?:\{(.)\}|([^\\{]))|d([^\\{])([^\\{]))/gy;

function specifiedParameter([, letter, fallback, braced, bare, open, close]: RegExpMatchArray): Parameter {
  const character = letter === "s" ? "*" : (braced ?? bare);
  if (character) return { kind: "flag", character };
  if (open && close) return { kind: "optional", open, close, fallback: undefined };
  return letter === "m" ? MANDATORY : bracketed(fallback);
}

/** The parameters of `\NewDocumentCommand{\name}{s o m}`, if all are of the types `m`, `o`, `O`, `s`, `t` and `d`. */
export function specifiedParameters(specification: string): Parameter[] | undefined {
  const text = specification.trim();
  const matches = [...text.matchAll(SPECIFIER)];
  const isUnderstood = matches.map(([written]) => written).join("") === text;
  return isUnderstood ? matches.map(specifiedParameter) : undefined;
}
