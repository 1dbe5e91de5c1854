/**
 * The terms and the notation that a source has introduced so far, and which of them a passage uses.
 *
 * A word or a symbol may have several senses, and an everyday one that the source never defines. So a match is either
 * sure, or needs support: the passage must also speak of what the term is said of. "Even" means the definition of an
 * even permutation only where permutations are spoken of.
 */
import { isLetter, isName } from "./formula.js";
import { chapterOf, documentOf, type Section } from "./layout.js";
import { anchorOf, HOLE, matchAt, notationOf, type Pattern, strengthOf } from "./notation.js";
import type { Passage } from "./passage.js";
import { contentOf, LONGEST_TERM, type Term } from "./terms.js";

interface Sense<Owner> {
  owner: Owner;
  section: Section;
  subject: readonly string[];
  /** How far from its definition it is recognised without support, and how far with it. */
  sure: Reach;
  supported: Reach;
}

interface Notation<Owner> extends Sense<Owner> {
  pattern: Pattern;
}

/** How near two passages stand, nearest first. */
enum Reach {
  Nowhere,
  Section,
  Chapter,
  Document,
  Source,
}

/** Only the latest senses of a word or a symbol are tried, so that reading takes linear time. */
const MOST_SENSES = 24;
/** A word that more statements than this used before its definition is an everyday one. */
const MOST_EARLY_USES = 2;

function distanceBetween(a: Section, b: Section): Reach {
  if (a === b) return Reach.Section;
  if (chapterOf(a) === chapterOf(b)) return Reach.Chapter;
  return documentOf(a) === documentOf(b) ? Reach.Document : Reach.Source;
}

function file<T>(index: Map<string, T[]>, key: string, sense: T): void {
  index.set(key, [sense, ...(index.get(key) ?? []).slice(0, MOST_SENSES - 1)]);
}

/** The sense that fits best, and of equals the latest. */
function choose<T extends Sense<unknown>>(senses: T[], section: Section, words: ReadonlySet<string>): T | undefined {
  let best: T | undefined;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (const sense of senses) {
    const distance = distanceBetween(sense.section, section);
    const shared = sense.subject.filter((word) => words.has(word)).length;
    if (distance > (shared > 0 ? sense.supported : sense.sure)) continue;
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
  /** What each owner is about: the words of its first term, or else of its start. */
  private readonly topics = new Map<Owner, string[]>();
  /** How many statements have used each word and each name. */
  private readonly uses = new Map<string, number>();

  /** Notes the words and names of a statement, so that a later definition of one is known not to have coined it. */
  count({ words, symbols }: Passage): void {
    for (const key of [...words, ...symbols]) this.uses.set(key, (this.uses.get(key) ?? 0) + 1);
  }

  /** Adds what a passage introduces, and says whether there is anything. */
  define(owner: Owner, passage: Passage, terms: readonly Term[], section: Section): boolean {
    const opening = [...new Set(contentOf(passage.pieces.slice(0, 30)))];
    this.topics.set(owner, terms[0]?.stems ?? opening.slice(0, 2));
    for (const term of terms) this.addTerm(owner, term, section);
    const patterns = notationOf(passage);
    for (const pattern of patterns) this.addNotation({ owner, section, subject: opening }, pattern);
    return terms.length + patterns.length > 0;
  }

  /** The owners of the terms and the notation that a passage uses. */
  usedBy(passage: Passage, section: Section, own: readonly Term[] = []): Owner[] {
    const ownKeys = new Set(own.map(({ stems }) => stems.join(" ")));
    const mentions = [...this.termsIn(passage, ownKeys), ...this.notationIn(passage)];
    const owners = (words: ReadonlySet<string>): Owner[] =>
      mentions.flatMap((senses) => choose(senses, section, words)?.owner ?? []);
    // A statement that writes `S_n` speaks of permutations, though it may never say the word.
    const implied = [...new Set(owners(passage.words))].flatMap((owner) => this.topics.get(owner) ?? []);
    return [...new Set(owners(new Set([...passage.words, ...implied])))];
  }

  private isCoined(key: string): boolean {
    return (this.uses.get(key) ?? 0) <= MOST_EARLY_USES;
  }

  private addTerm(owner: Owner, { stems, subject }: Term, section: Section): void {
    const words = stems.filter((stem) => stem !== "$");
    const isDistinctive = words.length > 1 || words.every((word) => this.isCoined(word));
    let sure = Reach.Nowhere;
    if (subject.length === 0) sure = isDistinctive ? Reach.Source : Reach.Chapter;
    else if (isDistinctive) sure = words.length > 1 ? Reach.Document : Reach.Chapter;
    const supported = isDistinctive ? Reach.Source : Reach.Chapter;
    file(this.terms, stems.join(" "), { owner, section, subject, sure, supported });
    for (const at of stems.keys()) this.beginnings.add(stems.slice(0, at + 1).join(" "));
  }

  private addNotation(sense: Pick<Sense<Owner>, "owner" | "section" | "subject">, pattern: Pattern): void {
    const add = (added: Pattern, sure: Reach, supported: Reach): void =>
      file(this.notation, anchorOf(added), { ...sense, pattern: added, sure, supported });
    const strength = strengthOf(pattern);
    if (strength === "shape") add(pattern, Reach.Section, Reach.Chapter);
    else if (strength === "letter" && pattern.length === 1) add(pattern, Reach.Chapter, Reach.Chapter);
    else if (strength === "letter") add(pattern, Reach.Chapter, Reach.Document);
    else add(pattern, Reach.Document, Reach.Source);
    // A new name means this definition, however its arguments are written.
    const name = pattern.find(isName);
    if (
      name &&
      pattern.length > 1 &&
      this.isCoined(name) &&
      !this.notation.get(name)?.some(({ owner }) => owner !== sense.owner)
    ) {
      add([name], Reach.Source, Reach.Source);
    }
  }

  /** The senses of each term in the passage. Of terms that overlap, the longest is meant. */
  private termsIn({ pieces }: Passage, own: ReadonlySet<string>): Sense<Owner>[][] {
    const found = new Set<Sense<Owner>[]>();
    for (let at = 0; at < pieces.length; at++) {
      let longest: { key: string; end: number } | undefined;
      let key = pieces[at]?.stem as string;
      for (let end = at + 1; end <= at + LONGEST_TERM && this.beginnings.has(key); end++) {
        if (this.terms.has(key)) longest = { key, end };
        key += ` ${pieces[end]?.stem}`;
      }
      if (!longest) continue;
      if (!own.has(longest.key) && !pieces[at]?.isEmphasised) found.add(this.terms.get(longest.key) as Sense<Owner>[]);
      at = longest.end - 1;
    }
    return [...found];
  }

  /** The senses of each notation in the passage. Of patterns that start together, the longest is meant. */
  private notationIn({ pieces, bound }: Passage): Sense<Owner>[][] {
    const found: Sense<Owner>[][] = [];
    const isFree = (symbol: string): boolean => symbol === HOLE || !isLetter(symbol) || !bound.has(symbol);
    for (const { symbols } of pieces) {
      const taken = new Set<number>();
      for (const [at, symbol] of symbols.entries()) {
        const candidates = this.notation.get(symbol);
        if (!candidates || taken.has(at)) continue;
        const matches = candidates.flatMap((sense) => {
          const positions = sense.pattern.every(isFree) && matchAt(sense.pattern, symbols, at);
          return positions ? [{ sense, positions }] : [];
        });
        const longest = Math.max(...matches.map(({ positions }) => positions.length));
        const best = matches.filter(({ positions }) => positions.length === longest);
        for (const position of best[0]?.positions ?? []) taken.add(position);
        if (best.length > 0) found.push(best.map(({ sense }) => sense));
      }
    }
    return found;
  }
}
