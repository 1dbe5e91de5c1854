/**
 * Keeps the conventions that are in force as a document is read, and picks those that bear on a statement.
 *
 * - A standing convention assumes something, or says how far it holds. Every statement in its extent carries it.
 * - Prose such as "Let $G$ be a group" is carried by the statements of its section that use G and do not bind it.
 * - A convention that only introduces terms or notation is carried by the statements that use them.
 */
import type { Convention, GraphNode } from "../../../core/graph/graph.js";
import { Extents, isForConventions, widened } from "./extent.js";
import type { Macros } from "./formula.js";
import { Glossary } from "./glossary.js";
import { chapterOf, enclosing, type Layout, type Paragraph, type Section } from "./layout.js";
import { lettersBoundAt, type Passage, readPassage } from "./passage.js";
import { assumes, fixesLetters, isPassing, names, type Sentence, sentencesOf } from "./sentences.js";
import { termsOf } from "./terms.js";

export interface Stated extends Convention {
  /** How many conventions were stated before it. */
  order: number;
}

const MOST_CARRIED = 8;
const LONGEST_TEXT = 2000;
const ENVIRONMENT = /^(?:convention|notation|(?:standing |general )?(?:assumption|hypothes)|set-?up|setting)/;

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
    const sentences = sentencesOf(paragraph, isForConventions(paragraph.section));
    for (const sentence of sentences) this.readSentence(sentence, paragraph);
    this.leadIn = sentences.at(-1)?.text ?? "";
  }

  /** Takes note of a statement, which may be a convention itself. */
  readStatement(node: GraphNode, stated: Stated, passage: Passage, section: Section): void {
    const leadIn = /:$|\bfollowing\b/.test(this.leadIn) ? this.leadIn : "";
    this.leadIn = "";
    if (node.kind === "note" && ENVIRONMENT.test(node.sourceKind)) {
      const extent = this.extents.statedIn(stated.text, section) ?? this.extents.statedIn(leadIn, section);
      const isAssumption = assumes(stated.text) || !/^(?:convention|notation)/.test(node.sourceKind);
      if (extent) append(this.standing, extent, stated);
      else if (isAssumption)
        append(this.standing, isForConventions(section) ? widened(section) : mainSectionOf(section), stated);
      else if (!this.introduce(stated, passage, widened(section))) {
        append(this.standing, widened(section), stated);
      }
    }
    this.glossary.count(passage);
  }

  /** The conventions that a statement carries, in source order. It always carries those that it cites. */
  carriedBy(passage: Passage, section: Section, cited: readonly Stated[]): Convention[] {
    const around = enclosing(section);
    const standing = around.flatMap((extent) => this.standing.get(extent) ?? []);
    const fixed = around.flatMap((extent) => this.letters.get(extent) ?? []);
    const free = fixed.length > 0 ? [...passage.symbols].filter((symbol) => !passage.bound.has(symbol)) : [];
    const fixing = free.flatMap((symbol) => fixed.find((letters) => letters.has(symbol))?.get(symbol) ?? []);
    const likeliestFirst = new Set([...cited, ...standing, ...fixing, ...this.glossary.usedBy(passage, section)]);
    return [...likeliestFirst]
      .slice(0, MOST_CARRIED)
      .sort((a, b) => a.order - b.order)
      .map(({ file, line, text }) => ({ file, line, text }));
  }

  private readSentence({ text, line }: Sentence, { file, section }: Paragraph): void {
    if (text.length > LONGEST_TEXT || isPassing(text)) return;
    const stated = this.state({ file: file.path, line, text });
    const extent = assumes(text) || names(text) ? this.extents.statedIn(text, section) : undefined;
    const around = widened(section);
    if (extent) append(this.standing, extent, stated);
    else if (fixesLetters(text)) this.fixLetters(stated, around);
    else if (isForConventions(section) && assumes(text)) append(this.standing, around, stated);
    else if (isForConventions(section)) this.introduce(stated, readPassage(text, this.macros), around);
  }

  /** Says whether the convention introduces any term or notation. */
  private introduce(stated: Stated, passage: Passage, section: Section): boolean {
    return this.glossary.define(stated, passage, termsOf(passage.pieces), section);
  }

  private fixLetters(stated: Stated, extent: Section): void {
    const { pieces } = readPassage(stated.text, this.macros);
    const letters = this.letters.get(extent) ?? new Map<string, Stated>();
    this.letters.set(extent, letters);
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
