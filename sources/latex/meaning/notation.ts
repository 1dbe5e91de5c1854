/** Finds the notation that a passage introduces, as patterns, and finds those patterns in other formulas. */
import { CLOSERS, isLetter, isName, leftSide, OPENERS, RELATION, splitOutside } from "./formula.js";
import type { Passage } from "./passage.js";
import { Emphasis, type Piece, phraseOf } from "./pieces.js";

/** Symbols, with `HOLE` where an argument goes: `S _ { HOLE }`. */
export type Pattern = string[];
export const HOLE = "•";

const LONGEST_PATTERN = 24;
const LONGEST_ARGUMENT = 24;
const CUE_REACH = 9;
/** What may stand before, or after, a formula that is being introduced. A `$` is another formula. */
const CUE_BEFORE =
  /\b(?:denoted?(?: (?:it|this|them))?(?: \w+ly)?(?: by| as)?|denote [^.$]*(?:\$ [^.$]*)?by|written(?: as)?|write|abbreviated(?: as| by)?|(?:is|be) called|notation|symbol|we (?:set|put|let)|define(?: (?:an?|the|two|three)(?: \$)?(?: \w+){1,3})?)(?: \$(?: ,)?(?: or| and)?)*$/;
const CUE_AFTER = /^(?:(?:shall |will )?(?:denotes?|means?|stands? for)|(?:is|are) defined|be the|is the set)\b/;
const PREPOSITION = /\b(?:of|in|on|to|at|for|with|from|over|under)$/;
/** A pattern of nothing but these and holes would match most formulas. */
const COMMONPLACE =
  /^(?:[-+^_{}(),/=<>:.;•]|\d+|\\(?:frac|cdot|times|ldots|cdots|sum|prod|in|to|leq|geq|subset|subseteq|[{}]))$/;

/** The formulas at `at` that are being introduced. */
function introducedAt(pieces: readonly Piece[], at: number): (readonly string[])[] {
  const { symbols, stem, emphasis } = pieces[at] as Piece;
  // In "an $n$-tuple", the formula is part of a word.
  if (stem === "$-") return [];
  const clauses = splitOutside(symbols, (symbol) => symbol === ";");
  const sides = clauses.map((clause) => splitOutside(clause, (symbol) => symbol === ":="));
  const defined = sides.flatMap(([left, right]) => (left && right ? [left] : []));
  const before = phraseOf(pieces, at - CUE_REACH, at);
  const after = phraseOf(pieces, at + 1, at + 4);
  // What follows "where" serves one formula, and "write $f$ as" only takes something apart.
  if (/\bwhere$/.test(before) || (/\bwrite$/.test(before) && /^(?:as|in)\b/.test(after))) return [];
  if (defined.length > 0) return defined;
  // In "we write $a \prec b$ if", the relation itself is what is new.
  if (/\b(?:write|say that)$/.test(before) && /^(?:if|when|to mean)\b/.test(after)) return [symbols];
  const left = leftSide(symbols);
  // In "a *group* $G$ is" and "the *centre* of $G$ means", the letter is only a variable.
  if (PREPOSITION.test(before)) return [];
  const isSubject = left.length > 1 || /(?:^|\b(?:let|then|symbol|letter)|[.,;])$/.test(before);
  const previous = pieces[at - 1];
  const followsTerm = previous?.kind === "word" && previous.emphasis !== Emphasis.None && emphasis === Emphasis.None;
  const isCued = CUE_BEFORE.test(before) || (isSubject && CUE_AFTER.test(after)) || (followsTerm && left.length > 1);
  return isCued ? [left] : [];
}

/** The letters that stand for the definition's arguments: those that it binds, or writes on their own. */
function parametersOf({ pieces, bound }: Passage, introduced: readonly (readonly string[])[]): Set<string> {
  const alone = new Set(
    pieces.map(({ symbols }) => leftSide(symbols)).flatMap((left) => (left.length === 1 ? left : [])),
  );
  // "Let $S_n$ denote" binds S as "let $n$ be" binds n, but S is what the notation is known by.
  const heads = new Set(introduced.map(([first, second]) => (second === "_" || second === "(" ? first : undefined)));
  return new Set([...alone, ...[...bound].filter((letter) => !heads.has(letter))]);
}

/** A formula without the punctuation after it, and the parentheses around it. */
function bare(symbols: readonly string[]): readonly string[] {
  const written = /^[.,]$/.test(symbols.at(-1) ?? "") ? symbols.slice(0, -1) : symbols;
  const isWrapped = written[0] === "(" && written.indexOf(")") === written.length - 1 && !written.includes(",");
  return isWrapped ? written.slice(1, -1) : written;
}

function patternOf(symbols: readonly string[], parameters: ReadonlySet<string>): Pattern {
  const written = bare(symbols);
  if (written.length === 1) return [...written];
  const pattern: Pattern = [];
  for (const [at, symbol] of written.entries()) {
    const isScript = written[at - 1] === "{" && written[at + 1] === "}";
    const next = isLetter(symbol) && (parameters.has(symbol) || isScript) ? HOLE : symbol;
    if (next !== HOLE || pattern.at(-1) !== HOLE) pattern.push(next);
  }
  return pattern;
}

export function notationOf(passage: Passage): Pattern[] {
  const { pieces } = passage;
  const introduced = pieces.flatMap(({ kind }, at) => (kind === "formula" ? introducedAt(pieces, at) : []));
  const parameters = parametersOf(passage, introduced);
  return introduced
    .filter((symbols) => symbols.length <= LONGEST_PATTERN)
    .map((symbols) => patternOf(symbols, parameters))
    .filter((pattern) => pattern.some((symbol) => !COMMONPLACE.test(symbol)));
}

/** The symbol under which a pattern is filed: its first that is no hole. */
export function anchorOf(pattern: Pattern): string {
  return pattern.find((symbol) => symbol !== HOLE) as string;
}

/** How much a pattern says about its meaning: it holds a name, a fixed letter, or only signs and brackets. */
export function strengthOf(pattern: Pattern): "name" | "letter" | "shape" {
  if (pattern.some(isName)) return "name";
  return pattern.some(isLetter) ? "letter" : "shape";
}

function endsOperand(symbol: string | undefined): boolean {
  return symbol !== undefined && (isLetter(symbol) || CLOSERS.has(symbol));
}

/** The position of the `stop` that ends the argument at `from`. */
function endOfArgument(symbols: readonly string[], from: number, stop: string): number | undefined {
  let depth = 0;
  for (let at = from; at < Math.min(symbols.length, from + LONGEST_ARGUMENT); at++) {
    const symbol = symbols[at] as string;
    if (depth === 0 && symbol === stop && at > from) return at;
    if (depth === 0 && (symbol === "," || RELATION.test(symbol))) return undefined;
    if (OPENERS.has(symbol)) depth++;
    if (CLOSERS.has(symbol) && --depth < 0) return undefined;
  }
  return undefined;
}

/** The positions of the pattern's own symbols, if it stands in the formula with its anchor at `start`. */
export function matchAt(pattern: Pattern, symbols: readonly string[], start: number): number[] | undefined {
  const startsWithHole = pattern[0] === HOLE;
  if (startsWithHole && !endsOperand(symbols[start - 1])) return undefined;
  // `x_1` is not `x`, and the brackets of `K[x]` are not those of `[n]`.
  if (pattern.length === 1 && symbols[start + 1] === "_" && isLetter(anchorOf(pattern))) return undefined;
  if (pattern[0] === "[" && pattern[1] === HOLE && isLetter(symbols[start - 1] ?? "")) return undefined;
  const positions: number[] = [];
  let at: number | undefined = start;
  for (let index = Number(startsWithHole); index < pattern.length && at !== undefined; index++) {
    const stop = pattern[index + 1];
    if (pattern[index] !== HOLE) {
      if (symbols[at] !== pattern[index]) return undefined;
      positions.push(at++);
    } else if (stop !== undefined) {
      at = endOfArgument(symbols, at, stop);
    }
  }
  return at === undefined ? undefined : positions;
}
