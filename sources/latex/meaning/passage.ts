/** What a passage says, as far as it bears on meaning: its words, its symbols, and the letters that it binds itself. */
import { isLetter, leftSide, type Macros, splitOutside } from "./formula.js";
import { type Piece, phraseOf, piecesOf } from "./pieces.js";

export interface Passage {
  pieces: Piece[];
  /** The stems of its words. */
  words: Set<string>;
  symbols: Set<string>;
  /** The letters that it introduces as variables: "let $n$ be", "for all $x \in X$". */
  bound: Set<string>;
}

/** Only the start of a longer passage is read. */
const LONGEST_PASSAGE = 20_000;
const BINDS_NEXT =
  /\b(?:let|all|each|any|every|some|fix|given|exists?|choose|set|where)(?: an?)?(?: \$ (?:,|and|, and))* $/;
const MEMBERSHIP = new Set(["\\in", ":", "\\subset", "\\subseteq"]);
/** So many pieces before a formula are searched for a word that binds it. */
const BINDER_REACH = 8;

/** The letters of a list such as `a_1, \ldots, a_n`, or of a tuple. */
function listedLetters(symbols: readonly string[]): string[] {
  const list = symbols[0] === "(" ? symbols.slice(1) : symbols;
  return splitOutside(list, (symbol) => symbol === ",").flatMap(([first]) => (first && isLetter(first) ? [first] : []));
}

/** The letters before each `\in` and its likes, and the index of each sum. */
function quantifiedLetters(symbols: readonly string[]): string[] {
  const letters: string[] = [];
  for (const [at, symbol] of symbols.entries()) {
    const isIndex = symbol === "=" && symbols[at - 2] === "{" && symbols[at - 3] === "_";
    if (!MEMBERSHIP.has(symbol) && !isIndex) continue;
    for (let before = at - 1; isLetter(symbols[before] ?? ""); before -= 2) {
      letters.push(symbols[before] as string);
      if (symbols[before - 1] !== ",") break;
    }
  }
  return letters;
}

/** The letters that the formula at `at` introduces as variables. */
export function lettersBoundAt(pieces: readonly Piece[], at: number): string[] {
  const { symbols } = pieces[at] as Piece;
  const isBound = pieces[at + 1]?.text === "be" || BINDS_NEXT.test(`${phraseOf(pieces, at - BINDER_REACH, at)} `);
  if (!isBound) return quantifiedLetters(symbols);
  // In "let $a = (a_0, a_1)$", both sides are new.
  const [, right = []] = splitOutside(symbols, (symbol) => symbol === "=");
  const entries = right[0] === "(" ? listedLetters(right) : [];
  return [...listedLetters(leftSide(symbols)), ...entries, ...quantifiedLetters(symbols)];
}

export function readPassage(latex: string, macros: Macros): Passage {
  const pieces = piecesOf(latex.slice(0, LONGEST_PASSAGE), macros);
  const passage: Passage = { pieces, words: new Set(), symbols: new Set(), bound: new Set() };
  for (const [at, { kind, stem, symbols }] of pieces.entries()) {
    if (kind === "word") passage.words.add(stem);
    if (kind !== "formula") continue;
    for (const symbol of symbols) passage.symbols.add(symbol);
    for (const letter of lettersBoundAt(pieces, at)) passage.bound.add(letter);
  }
  return passage;
}
