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
import { assumes, fixesLetters, fixesSetting, isPassing, names, type Sentence, sentencesOf } from "./sentences.js";
import { termsOf } from "./terms.js";

export interface Stated extends Convention {
  /** How many conventions were stated before it. */
  order: number;
}

/** A sentence that fixes letters. A statement that binds the `first` of them has a setting of its own. */
interface Fixing {
  stated: Stated;
  first: string;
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
  private readonly letters = new Map<Section, Map<string, Fixing>>();
  private readonly glossary = new Glossary<Stated>();
  /** The sentence just before, which may say how far the convention after it holds. */
  private leadIn = "";
  /** The section of the latest statement. */
  private lastStatedIn: Section | undefined;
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
  readStatement({ kind, sourceKind }: GraphNode, stated: Stated, passage: Passage, section: Section): void {
    const leadIn = /:$|\bfollowing\b/.test(this.leadIn) ? this.leadIn : "";
    this.leadIn = "";
    this.lastStatedIn = section;
    if (kind !== "note" || !ENVIRONMENT.test(sourceKind)) return;

    const extent = this.extents.statedIn(stated.text, section) ?? this.extents.statedIn(leadIn, section);
    const isAssumption = assumes(stated.text) || !/^(?:convention|notation)/.test(sourceKind);
    if (extent) {
      append(this.standing, extent, stated);
    } else if (isAssumption) {
      append(this.standing, isForConventions(section) ? widened(section) : mainSectionOf(section), stated);
      this.fixLetters(stated, chapterOf(section));
    } else {
      const introducesSomething = this.introduce(stated, passage, widened(section));
      if (!introducesSomething) append(this.standing, widened(section), stated);
    }
  }

  /** The conventions that a statement carries, in source order. It always carries those that it cites. */
  carriedBy(passage: Passage, section: Section, cited: readonly Stated[]): Convention[] {
    const around = enclosing(section);
    const standing = around.flatMap((extent) => this.standing.get(extent) ?? []);
    const fixing = this.fixingFor(passage, around);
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
    else if (fixesSetting(text) && section !== this.lastStatedIn) this.fixSetting(stated, around);
    else if (fixesLetters(text)) this.fixLetters(stated, around);
    else if (isForConventions(section) && assumes(text)) append(this.standing, around, stated);
    else if (isForConventions(section)) this.introduce(stated, readPassage(text, this.macros), around);
  }

  /** Says whether the convention introduces any term or notation. */
  private introduce(stated: Stated, passage: Passage, section: Section): boolean {
    return this.glossary.define(stated, passage, termsOf(passage.pieces), section);
  }

  /** What a section opens by fixing holds in all of it, and in the rest of the chapter wherever its letters are used. */
  private fixSetting(stated: Stated, section: Section): void {
    append(this.standing, section, stated);
    this.fixLetters(stated, chapterOf(section));
  }

  private fixLetters(stated: Stated, extent: Section): void {
    const { pieces } = readPassage(stated.text, this.macros);
    // "Fix a ring $K$" has no word just before the letter that would bind it.
    const bindsAll = /\bfix\b/i.test(stated.text);
    const letters = pieces.flatMap(({ kind, symbols }, at) => {
      if (kind !== "formula") return [];
      return bindsAll && symbols.length === 1 ? symbols : lettersBoundAt(pieces, at);
    });
    const fixed = this.letters.get(extent) ?? new Map<string, Fixing>();
    this.letters.set(extent, fixed);
    for (const letter of letters) fixed.set(letter, { stated, first: letters[0] as string });
  }

  /** The sentences that fixed the letters which a statement leaves free. */
  private fixingFor({ symbols, bound }: Passage, around: readonly Section[]): Stated[] {
    const fixed = around.flatMap((extent) => this.letters.get(extent) ?? []);
    if (fixed.length === 0) return [];
    return [...symbols]
      .filter((symbol) => !bound.has(symbol))
      .flatMap((symbol) => fixed.find((letters) => letters.has(symbol))?.get(symbol) ?? [])
      .filter(({ first }) => !bound.has(first))
      .map(({ stated }) => stated);
  }
}

/** The part of a chapter that a section stands in, or the chapter itself. */
function mainSectionOf(section: Section): Section {
  const chapter = chapterOf(section);
  return enclosing(section).find(({ parent }) => parent === chapter) ?? chapter;
}
