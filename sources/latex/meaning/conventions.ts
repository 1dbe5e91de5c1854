/**
 * Keeps the conventions that are in force as a document is read, and picks those that bear on a statement.
 *
 * - A standing convention assumes something, or says how far it holds. Every statement in its extent carries it.
 * - Prose such as "Let $G$ be a group" is carried by the statements of its section that use G and do not bind it.
 * - A convention that only introduces terms or notation is carried by the statements that use them.
 */
import type { Convention, GraphNode } from "../../../core/graph/graph.js";
import { placeAt } from "../../source.js";
import { Extents, isForConventions, widened } from "./extent.js";
import type { Macros } from "./formula.js";
import { Glossary } from "./glossary.js";
import { chapterOf, enclosing, type Layout, type Paragraph, type Section } from "./layout.js";
import { lettersBoundAt, type Passage, readPassage } from "./passage.js";
import { termsOf } from "./terms.js";

export interface Stated extends Convention {
  /** How many conventions were stated before it. */
  order: number;
}

const MOST_CARRIED = 8;
const LONGEST_TEXT = 2000;
const ENVIRONMENT = /^(?:convention|notation|(?:standing |general )?(?:assumption|hypothes)|set-?up|setting)/;
const ASSUMES =
  /\b(?:fix|fixed|assume[ds]?|assumption|suppose|identify|work (?:over|in|with)|(?:all|every) [\w -]{1,40} (?:are|is|will be))\b/i;
const NAMES =
  /\b(?:let\s+\$|denote[sd]?\b|stands? for\b|we (?:will |shall )?write\b)|\$\s+(?:is|are|will be|shall be)\s+(?:always\s+)?(?:an?|the)\b/i;
const FIXES_LETTER =
  /^(?:\\noindent\s+)?(?:(?:now|next|first),?\s+)?(?:let us fix|we (?:now )?fix|fix|let|suppose|assume)\s/i;
/** A sentence about the argument at hand, or about what the text is going to do, assumes nothing of statements. */
const PASSING = /\b(?:proof|example|exercise|we (?:will |shall )?(?:prove|show|discuss|study|see|explain)|goal|aim)\b/i;
const MAY_STATE =
  /\b(?:fix|let|suppose|assume|throughout|this|these|rest|remainder|until|now on|here on|henceforth|follows|sequel|standing|unless)\b/i;
const SENTENCE_END = /(?<=[.?!]\)?)\s+(?=[A-Z\\(])|\n[ \t]*\n\s*|\\item\b\s*/g;

interface Sentence {
  text: string;
  at: number;
}

function sentencesOf(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let at = text.length - text.trimStart().length;
  for (const { index, 0: gap } of text.matchAll(SENTENCE_END)) {
    if (index > at) sentences.push({ text: text.slice(at, index), at });
    at = Math.max(at, index + gap.length);
  }
  if (at < text.length) sentences.push({ text: text.slice(at).trimEnd(), at });
  return sentences;
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  lists.set(key, [...(lists.get(key) ?? []).slice(1 - MOST_CARRIED), value]);
}

export class Conventions {
  private readonly extents: Extents;
  /** The standing conventions so far, by the section that they hold in. */
  private readonly standing = new Map<Section, Stated[]>();
  /** For each section, the latest sentence that fixed each letter in it. */
  private readonly letters = new Map<Section, Map<string, Stated>>();
  private readonly glossary = new Glossary<Stated>();
  /** The sentence just before, which may say how far the convention after it holds. */
  private leadIn = "";
  private count = 0;

  constructor(
    layout: Layout,
    private readonly macros: Macros,
  ) {
    this.extents = new Extents(layout);
  }

  state({ file, line, text }: Convention): Stated {
    const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)} …` : text;
    return { file, line, text: shown, order: this.count++ };
  }

  readProse(paragraph: Paragraph): void {
    const sentences = sentencesOf(paragraph.text);
    for (const sentence of sentences) this.readSentence(sentence, paragraph);
    this.leadIn = sentences.at(-1)?.text ?? "";
  }

  /** Takes note of a statement, which may be a convention itself. */
  readStatement(node: GraphNode, stated: Stated, passage: Passage, section: Section): void {
    const leadIn = /:$|\bfollowing\b/.test(this.leadIn) ? this.leadIn : "";
    this.leadIn = "";
    if (node.kind === "note" && ENVIRONMENT.test(node.sourceKind)) {
      const extent = this.extents.statedIn(stated.text, section) ?? this.extents.statedIn(leadIn, section);
      const assumes = ASSUMES.test(stated.text) || !/^(?:convention|notation)/.test(node.sourceKind);
      if (extent) append(this.standing, extent, stated);
      else if (assumes) append(this.standing, widened(mainSectionOf(section), section), stated);
      else if (!this.glossary.define(stated, passage, termsOf(passage.pieces), section)) {
        append(this.standing, widened(section, section), stated);
      }
    }
    this.glossary.count(passage);
  }

  /** The conventions that a statement carries, in source order. It always carries those that it cites. */
  carriedBy(passage: Passage, section: Section, cited: readonly Stated[]): Convention[] {
    const around = enclosing(section);
    const standing = around.flatMap((extent) => this.standing.get(extent) ?? []);
    const fixing = [...passage.symbols]
      .filter((symbol) => !passage.bound.has(symbol))
      .flatMap((symbol) => around.flatMap((extent) => this.letters.get(extent)?.get(symbol) ?? []).slice(0, 1));
    const likeliestFirst = new Set([...cited, ...standing, ...fixing, ...this.glossary.usedBy(passage, section)]);
    return [...likeliestFirst]
      .slice(0, MOST_CARRIED)
      .sort((a, b) => a.order - b.order)
      .map(({ file, line, text }) => ({ file, line, text }));
  }

  private readSentence({ text, at }: Sentence, paragraph: Paragraph): void {
    const { section } = paragraph;
    const isInConventions = isForConventions(section);
    if (text.length > LONGEST_TEXT || !(isInConventions || MAY_STATE.test(text))) return;
    const words = text.replace(/\s+/g, " ");
    const assumes = ASSUMES.test(words);
    const fixesLetter = FIXES_LETTER.test(words);
    if (!(assumes || fixesLetter || isInConventions || NAMES.test(words)) || PASSING.test(words)) return;
    const stated = (): Stated => this.state({ file: paragraph.file.path, line: lineOf(paragraph, at), text: words });

    const extent = assumes || NAMES.test(words) ? this.extents.statedIn(words, section) : undefined;
    if (extent) append(this.standing, extent, stated());
    else if (fixesLetter) this.fixLetters(stated(), widened(section, section));
    else if (isInConventions && assumes) append(this.standing, widened(section, section), stated());
    else if (isInConventions) {
      const passage = readPassage(text, this.macros);
      this.glossary.define(stated(), passage, termsOf(passage.pieces), section);
    }
  }

  private fixLetters(stated: Stated, extent: Section): void {
    const { pieces } = readPassage(stated.text, this.macros);
    const letters = this.letters.get(extent) ?? new Map<string, Stated>();
    this.letters.set(extent, letters);
    const first = pieces.findIndex(({ kind }) => kind === "formula");
    if (first < 0) return;
    // "Fix a ring $K$" has no word just before the letter that would bind it.
    const alone = /\bfix\b/i.test(stated.text) ? pieces.filter(({ symbols }) => symbols.length === 1) : [];
    const bound = pieces.flatMap(({ kind }, at) => (kind === "formula" ? lettersBoundAt(pieces, at) : []));
    for (const letter of [...alone.flatMap(({ symbols }) => symbols), ...bound]) letters.set(letter, stated);
  }
}

/** The part of a chapter that a section stands in, or the chapter itself. */
function mainSectionOf(section: Section): Section {
  const chapter = chapterOf(section);
  return enclosing(section).find(({ parent }) => parent === chapter) ?? chapter;
}

function lineOf({ file, lines }: Paragraph, offset: number): number {
  const line = lines.findLast(({ at }) => at <= offset) as Paragraph["lines"][number];
  return placeAt(file, line.start + offset - line.at).line;
}
