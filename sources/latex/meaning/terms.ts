/** Finds the terms that a definition introduces: what it emphasises, and what each of these is said of. */
import { Emphasis, type Piece, phraseOf } from "./pieces.js";
import { isContent, topicOf } from "./words.js";

export interface Term {
  /** The stems of its words, with `$` for a formula: `$- module`. */
  stems: string[];
  /** What it is said of: `permutation`, for "a permutation is called *even*". A new noun has no subject. */
  subject: string[];
}

export const LONGEST_TERM = 8;
/** So many pieces on each side of a term are searched for its subject. */
const SUBJECT_REACH = 24;
const VERB = /^(?:is|are|means?|will|shall|if|to|as|consists?|denotes?|[.:;])$/;
const LOOSE_END = /^(?:\$|of|in|on|to|at|by|for|with|from|over|under|the|an?)$/;

/** The stretches of emphasis, each from its first piece up to its last. A formula does not interrupt one. */
function emphasisedRanges(pieces: readonly Piece[]): { from: number; to: number }[] {
  const ranges: { from: number; to: number }[] = [];
  const strongest = Math.max(Emphasis.Bold, ...pieces.filter(isContent).map(({ emphasis }) => emphasis));
  for (const [at, { emphasis }] of pieces.entries()) {
    if (emphasis !== strongest) continue;
    const last = ranges.at(-1);
    const continues = last && (last.to === at || (last.to === at - 1 && pieces[at - 1]?.kind === "formula"));
    if (continues) last.to = at + 1;
    else ranges.push({ from: pieces[at - 1]?.stem === "$-" ? at - 1 : at, to: at + 1 });
  }
  return ranges;
}

/** "(integer) partition of $n$" is used as "integer partition" and as "partition". */
function spellingsOf(span: readonly Piece[]): string[][] {
  const opens = span.findIndex(({ text }) => text === "(");
  const closes = span.findIndex(({ text }) => text === ")");
  const spans = opens >= 0 && closes > opens ? [span, span.toSpliced(opens, closes - opens)] : [span];
  return spans.flatMap((pieces) => {
    const kept = pieces.filter(({ kind }) => kind !== "mark");
    const start = kept.findIndex(({ text }) => !/^(?:the|an?)$/.test(text));
    // The "$n$-th root" is also "a root".
    const from = kept[start + 1]?.text === "th" ? start + 2 : start;
    const to = kept.findLastIndex(({ text }) => !LOOSE_END.test(text)) + 1;
    const term = kept.slice(from, to);
    return term.some(isContent) && term.length <= LONGEST_TERM ? [term.map(({ stem }) => stem)] : [];
  });
}

/** The words of the same sentence before a term, and those after it up to the verb. */
function wordsAround(pieces: readonly Piece[], from: number, to: number): string[] {
  const before = pieces.slice(Math.max(0, from - SUBJECT_REACH), from);
  const start = before.findLastIndex(({ text }) => text === ".") + 1;
  const after = pieces.slice(to, to + SUBJECT_REACH);
  const end = after.findIndex(({ text }) => VERB.test(text));
  const around = [...before.slice(start), ...after.slice(0, end < 0 ? undefined : end)];
  return topicOf(around.filter(({ emphasis }) => emphasis === Emphasis.None));
}

/** Whether a sentence begins with the term, as in "A *group* is", or names something by it: "is called a *group*". */
function isNewNoun(pieces: readonly Piece[], from: number, to: number): boolean {
  return /(?:^| )an?(?: \$)?(?: \( or.*)?$/.test(phraseOf(pieces, from - 8, from)) && pieces[to]?.text !== "of";
}

export function termsOf(pieces: readonly Piece[]): Term[] {
  // What ends in a colon heads an axiom or a part.
  const ranges = emphasisedRanges(pieces).filter(({ to }) => pieces[to]?.text !== ":" && pieces[to - 1]?.text !== ":");
  const terms: Term[] = [];
  let setting: string[] | undefined;
  for (const { from, to } of ranges) {
    const spellings = spellingsOf(pieces.slice(from, to));
    if (spellings.length === 0) continue;
    const isNoun = isNewNoun(pieces, from, to);
    const around = wordsAround(pieces, from, to);
    // "Let $f$ be a morphism. We say that $f$ is *flat*" has its subject in the sentence before.
    setting ??= topicOf(pieces.slice(0, from)).slice(0, SUBJECT_REACH);
    const inherited = [...setting, ...(terms[0]?.stems ?? [])];
    const subject = isNoun && terms.length === 0 ? [] : [...new Set([...around, ...inherited])];
    for (const stems of spellings) terms.push({ stems, subject: subject.filter((word) => !stems.includes(word)) });
  }
  return terms;
}

/** The term of a definition that emphasises nothing, but has a title. */
export function termsOfTitle(pieces: readonly Piece[]): Term[] {
  return spellingsOf(pieces).map((stems) => ({ stems, subject: [] }));
}
