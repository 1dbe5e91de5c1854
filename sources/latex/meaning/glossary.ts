/**
 * The terms and the notation that a source has introduced so far, and which of them a passage uses.
 *
 * A word or a symbol may have several senses, and an everyday one that the source never defines. So a match is either
 * sure, or needs support: the passage must also speak of what the term is said of. "Even" means the definition of an
 * even permutation only where permutations are spoken of.
 */
import { isLetter, isName } from "./formula.js";
import { chapterOf, documentOf, type Section } from "./layout.js";
import { anchorOf, matchAt, notationOf, type Pattern, strengthOf } from "./notation.js";
import type { Passage } from "./passage.js";
import { LONGEST_TERM, type Term } from "./terms.js";
import { isEveryday, isModifier, topicOf } from "./words.js";

interface Sense<Owner> {
  owner: Owner;
  section: Section;
  subject: readonly string[];
  /** How far from its definition it is recognised without support, and how far with it. */
  sure: Reach;
  supported: Reach;
}

interface Notation<Owner> {
  pattern: Pattern;
  /** The letters that it is known by. A passage that binds one of them means something else. */
  letters: string[];
  senses: Sense<Owner>[];
}

/** How near two passages stand, nearest first. */
enum Reach {
  Nowhere,
  Section,
  Chapter,
  Document,
  Source,
}

/** How far each kind of notation is recognised without support, and how far with it. */
const REACHES = {
  shape: [Reach.Section, Reach.Chapter],
  "lone letter": [Reach.Chapter, Reach.Chapter],
  letter: [Reach.Chapter, Reach.Document],
  name: [Reach.Document, Reach.Source],
} as const;

/** Only the latest senses of a word or a symbol are tried, so that reading takes linear time. */
const MOST_SENSES = 24;
/** A word that more statements than this used before its definition is an everyday one. */
const MOST_EARLY_USES = 2;
/** So many pieces at the start of a definition say what its notation is about. */
const OPENING = 30;

function distanceBetween(a: Section, b: Section): Reach {
  if (a === b) return Reach.Section;
  // What is said for a whole document is as near to each of its passages as a chapter is.
  if (a === documentOf(b) || chapterOf(a) === chapterOf(b)) return Reach.Chapter;
  return documentOf(a) === documentOf(b) ? Reach.Document : Reach.Source;
}

function withLatest<T>(latest: T, earlier: readonly T[] = []): T[] {
  return [latest, ...earlier.slice(0, MOST_SENSES - 1)];
}

/** The sense that fits best, and of equals the latest. */
function choose<T extends Sense<unknown>>(senses: T[], section: Section, words: ReadonlySet<string>): T | undefined {
  let best: T | undefined;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (const sense of senses) {
    const distance = distanceBetween(sense.section, section);
    const shared = sense.subject.filter((word) => words.has(word)).length;
    if (distance > (shared > 0 ? sense.supported : sense.sure)) continue;
    // The subject counts for more than nearness. A sense without one fits any passage half well.
    const fit = sense.subject.length === 0 ? 0.5 : shared / sense.subject.length;
    const score = fit + shared / 4 - distance / 8;
    if (score <= bestScore) continue;
    best = sense;
    bestScore = score;
  }
  return best;
}

export class Glossary<Owner> {
  /** The senses of each term, latest first. */
  private readonly terms = new Map<string, Sense<Owner>[]>();
  /** Every term's first word, its first two words, and so on. */
  private readonly beginnings = new Set<string>();
  /** The notation that starts with each symbol, latest first. */
  private readonly notation = new Map<string, Notation<Owner>[]>();
  /** The names that some owner has coined. */
  private readonly names = new Set<string>();
  /** What each owner is about: the words of its first term, or else of its start. */
  private readonly topics = new Map<Owner, string[]>();
  /** How many statements have used each word and each name. */
  private readonly uses = new Map<string, number>();

  /** Notes the words and names of a statement, so that a later definition of one is known not to have coined it. */
  count({ words, symbols }: Passage): void {
    for (const keys of [words, symbols]) {
      for (const key of keys) this.uses.set(key, (this.uses.get(key) ?? 0) + 1);
    }
  }

  /** Adds what a passage introduces, and says whether there is anything. */
  define(owner: Owner, passage: Passage, terms: readonly Term[], section: Section): boolean {
    const opening = topicOf(passage.pieces.slice(0, OPENING));
    this.topics.set(owner, terms[0]?.stems ?? opening.slice(0, 2));
    for (const term of terms) this.addTerm(owner, term, section);
    const patterns = notationOf(passage);
    for (const pattern of patterns) this.addNotation({ owner, section, subject: opening }, pattern);
    return terms.length + patterns.length > 0;
  }

  /** The owners of the terms and the notation that a passage uses. */
  usedBy(passage: Passage, section: Section): Owner[] {
    const mentions = [...this.termsIn(passage), ...this.notationIn(passage)];
    const owners = (words: ReadonlySet<string>): Owner[] =>
      mentions.flatMap((senses) => choose(senses, section, words)?.owner ?? []);
    // A statement that writes `S_n` speaks of permutations, though it may never say the word.
    const implied = [...new Set(owners(passage.words))].flatMap((owner) => this.topics.get(owner) ?? []);
    return [...new Set(owners(new Set([...passage.words, ...implied])))];
  }

  private isCoined(key: string): boolean {
    return !isEveryday(key) && (this.uses.get(key) ?? 0) <= MOST_EARLY_USES;
  }

  private addTerm(owner: Owner, { stems, subject }: Term, section: Section): void {
    const words = stems.filter((stem) => !stem.startsWith("$"));
    const isDistinctive = stems.length > 1 || words.every((word) => this.isCoined(word));
    let sure = Reach.Nowhere;
    if (subject.length === 0) sure = isDistinctive ? Reach.Source : Reach.Chapter;
    else if (isDistinctive) sure = words.length > 1 ? Reach.Document : Reach.Chapter;
    const supported = isDistinctive ? Reach.Source : Reach.Chapter;
    const key = stems.join(" ");
    this.terms.set(key, withLatest({ owner, section, subject, sure, supported }, this.terms.get(key)));
    for (const at of stems.keys()) this.beginnings.add(stems.slice(0, at + 1).join(" "));
  }

  private addNotation(sense: Pick<Sense<Owner>, "owner" | "section" | "subject">, pattern: Pattern): void {
    const strength = strengthOf(pattern);
    const [sure, supported] = REACHES[strength === "letter" && pattern.length === 1 ? "lone letter" : strength];
    this.file(pattern, { ...sense, sure, supported });
    // A new name means this definition, however its arguments are written.
    const name = pattern.find(isName);
    if (name && (this.isCoined(name) || this.names.has(name))) {
      this.names.add(name);
      this.file([name], { ...sense, sure: Reach.Source, supported: Reach.Source });
    }
  }

  private file(pattern: Pattern, sense: Sense<Owner>): void {
    const anchor = anchorOf(pattern);
    const filed = this.notation.get(anchor) ?? [];
    const same = filed.find((notation) => notation.pattern.join(" ") === pattern.join(" "));
    const notation = { pattern, letters: pattern.filter(isLetter), senses: withLatest(sense, same?.senses) };
    const others = filed.filter((other) => other !== same);
    this.notation.set(anchor, withLatest(notation, others));
  }

  /** The senses of each term in the passage. Of terms that overlap, the longest is meant. */
  private termsIn({ pieces }: Passage): Sense<Owner>[][] {
    const found = new Set<Sense<Owner>[]>();
    for (let at = 0; at < pieces.length; at++) {
      let longest: { key: string; end: number } | undefined;
      let key = pieces[at]?.stem as string;
      for (let end = at + 1; end <= at + LONGEST_TERM && this.beginnings.has(key); end++) {
        if (this.terms.has(key)) longest = { key, end };
        key += ` ${pieces[end]?.stem}`;
      }
      if (!longest) continue;
      const previous = pieces[at - 1];
      const isModified = previous !== undefined && isModifier(previous);
      // What is emphasised is being defined here, if only for this statement.
      if (!pieces[at]?.emphasis && !isModified) found.add(this.terms.get(longest.key) as Sense<Owner>[]);
      at = longest.end - 1;
    }
    return [...found];
  }

  /** The senses of each notation in the passage. Of patterns that start together, the longest is meant. */
  private notationIn({ pieces, bound }: Passage): Sense<Owner>[][] {
    const found = new Set<Sense<Owner>[]>();
    for (const { symbols } of pieces) {
      const taken: boolean[] = [];
      for (let at = 0; at < symbols.length; at++) {
        const candidates = taken[at] ? undefined : this.notation.get(symbols[at] as string);
        let longest: { senses: Sense<Owner>[]; positions: number[] } | undefined;
        for (const { pattern, letters, senses } of candidates ?? []) {
          const positions = matchAt(pattern, symbols, at);
          if (!positions || letters.some((letter) => bound.has(letter))) continue;
          if (positions.length > (longest?.positions.length ?? 0)) longest = { senses, positions };
        }
        if (!longest) continue;
        found.add(longest.senses);
        for (const position of longest.positions) taken[position] = true;
      }
    }
    return [...found];
  }
}
