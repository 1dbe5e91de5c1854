/**
 * Records what the graph's nodes leave out: the order of a document's statements, the sections that they stand in, and
 * the prose between them. Whatever stands in a proof is passed over, since it holds for that proof alone.
 */
import type { Macro, Place } from "../../../core/graph/graph.js";
import { placeAt, type SourceFile } from "../../source.js";
import type { Declarations } from "../declarations.js";
import { type BeginEvent, type HeadingEvent, type LatexEvent, labelOf } from "../events.js";
import { noteMacros } from "./redefined.js";

const LEVELS = ["document", "part", "chapter", "section", "subsection", "subsubsection"];
const LONGEST_TITLE = 300;

/** A document, or a part of one under a heading. */
export interface Section {
  level: string;
  title: string;
  parent: Section | undefined;
}

export interface Paragraph {
  kind: "paragraph";
  section: Section;
  file: SourceFile;
  text: string;
  /** For each line of `text`, where it starts there and in the file. Comments make the two differ. */
  lines: { at: number; start: number }[];
}

export interface StatementBlock {
  kind: "statement";
  section: Section;
  /** The `statementAt` of its node. */
  bodyAt: Place;
  isInProof: boolean;
  labels: string[];
  references: string[];
  /** What its macros stood for. */
  macros: Map<string, Macro | undefined>;
}

export type Block = Paragraph | StatementBlock;

/** The section itself and those around it, innermost first. */
export function enclosing(section: Section): Section[] {
  return section.parent ? [section, ...enclosing(section.parent)] : [section];
}

export function documentOf(section: Section): Section {
  return section.parent ? documentOf(section.parent) : section;
}

/** The outermost section around it but for parts: a chapter of a book, or a section of an article. */
export function chapterOf(section: Section): Section {
  const { parent } = section;
  return parent?.parent && parent.level !== "part" ? chapterOf(parent) : section;
}

function newDocument(): Section {
  return { level: "document", title: "", parent: undefined };
}

export class Layout {
  /** In reading order. */
  readonly blocks: Block[] = [];
  /** For each document, the section that each label names. */
  private readonly sectionsByLabel = new Map<Section, Map<string, Section>>();
  private section = newDocument();
  /** The statements and proofs that are open, innermost last. A proof has no block. */
  private readonly open: { name: string; block: StatementBlock | undefined }[] = [];
  private paragraph: Paragraph | undefined;
  private isAfterHeading = false;
  private isAtLineStart = true;

  constructor(private readonly declarations: Declarations) {}

  accept(event: LatexEvent): void {
    const statement = this.open.at(-1)?.block;
    if (statement && "text" in event) noteMacros(event.text, this.declarations.macros, statement.macros);
    if (event.kind === "heading") this.enterSection(event);
    else if (event.kind === "annotation" && event.command === "\\label") this.addLabel(labelOf(event.argument));
    else if (event.kind === "begin" && event.name === "document") this.beginDocument();
    else if (event.kind === "begin" && this.declarations.isStatementOrProof(event.name)) this.beginPassage(event);
    else if (event.kind === "end" && event.name === this.open.at(-1)?.name) this.open.pop();
    else if (event.kind === "reference" && this.open.length > 0) this.addReferences(event.names);
    else if (event.kind !== "warning" && event.kind !== "annotation" && this.open.length === 0) this.addProse(event);
  }

  sectionNamed(label: string, document: Section): Section | undefined {
    return this.sectionsByLabel.get(document)?.get(label);
  }

  private beginDocument(): void {
    this.section = newDocument();
    this.paragraph = undefined;
  }

  private enterSection({ level, title }: HeadingEvent): void {
    while (this.section.parent && LEVELS.indexOf(this.section.level) >= LEVELS.indexOf(level)) {
      this.section = this.section.parent;
    }
    this.section = { level, title: title.slice(0, LONGEST_TITLE), parent: this.section };
    for (const [, label = ""] of title.matchAll(/\\label\{([^{}]*)\}/g)) this.nameSection(labelOf(label));
    this.paragraph = undefined;
    this.isAfterHeading = true;
  }

  private nameSection(label: string): void {
    const document = documentOf(this.section);
    const named = this.sectionsByLabel.get(document) ?? new Map<string, Section>();
    this.sectionsByLabel.set(document, named.set(label, this.section));
  }

  private addLabel(label: string): void {
    if (this.open.length > 0) this.open.at(-1)?.block?.labels.push(label);
    else if (this.isAfterHeading) this.nameSection(label);
  }

  private addReferences(names: readonly string[]): void {
    for (const name of names) this.open.at(-1)?.block?.references.push(name);
  }

  private beginPassage({ name, file, end }: BeginEvent): void {
    this.paragraph = undefined;
    this.isAfterHeading = false;
    if (this.declarations.isProof(name)) {
      this.open.push({ name, block: undefined });
      return;
    }
    const block: StatementBlock = {
      kind: "statement",
      section: this.section,
      bodyAt: placeAt(file, end),
      isInProof: this.open.length > 0,
      labels: [],
      references: [],
      macros: new Map(),
    };
    this.blocks.push(block);
    this.open.push({ name, block });
  }

  private addProse({ file, start, text }: { file: SourceFile; start: number; text: string }): void {
    if (this.paragraph?.file !== file) this.paragraph = undefined;
    if (!this.paragraph) {
      if (text.trim() === "") return;
      this.paragraph = { kind: "paragraph", section: this.section, file, text: "", lines: [] };
      this.blocks.push(this.paragraph);
      this.isAfterHeading = false;
      this.isAtLineStart = true;
    }
    if (this.isAtLineStart) this.paragraph.lines.push({ at: this.paragraph.text.length, start });
    this.paragraph.text += text;
    this.isAtLineStart = text.includes("\n");
  }
}
