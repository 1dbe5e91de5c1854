/**
 * Collects a document's statements and proofs from its events. Each of them is a passage, and passages nest: a proof
 * may state and prove a claim. Text and annotations go to the innermost passage that is open. Passages must pair their
 * `\begin` and `\end`; other environments need not, because macros may open or close them.
 */
import type { Place } from "../../core/graph/graph.js";
import { errorAt, placeAt } from "../source.js";
import type { Declarations } from "./declarations.js";
import { Equations } from "./equations.js";
import {
  type AnnotationEvent,
  type BeginEvent,
  type EndEvent,
  type HeadingEvent,
  type LatexEvent,
  labelOf,
  splitNames,
} from "./events.js";
import { LatexDocument } from "./labels.js";
import type { TheoremStyle } from "./styles.js";
import { UnknownEnvironments } from "./unknown-environments.js";

const DEEPEST_ENVIRONMENT = 255;
const APPENDIX = /^(?:appendix|appendices)$/;
const FORMULA_END = /\$|^\\[)\]]$/;
const REMARK = /^(?:remar|rem$|rmk|bemerkung|note)/;

/** A label that `\uses` or `\proves` names. */
export interface CitedLabel {
  name: string;
  place: Place;
}

/** What statements and proofs have in common. */
interface PassageContent {
  document: LatexDocument;
  place: Place;
  bodyAt: Place;
  title: string;
  text: string;
  uses: CitedLabel[];
  references: string[];
  lean: string[];
  /** Its other annotations, such as `\leanok`. */
  flags: Set<string>;
}

export interface StatementPassage extends PassageContent {
  kind: "statement";
  style: TheoremStyle;
  number: string | undefined;
  /** The chapter and sections that it stands in, by level. */
  headings: ReadonlyMap<string, Heading>;
  labels: string[];
  /** The labels of its equations and list items. */
  innerLabels: string[];
  /** The proof that it is stated in, if any. */
  inside: ProofPassage | undefined;
}

export interface ProofPassage extends PassageContent {
  kind: "proof";
  proves: CitedLabel | undefined;
  /** What it belongs to if it does not say: the statement before it, or the proof around it. */
  follows: Passage | undefined;
  /** The theorem before it, if nothing but remarks stands between them. */
  awaited: StatementPassage | undefined;
}

type Passage = StatementPassage | ProofPassage;

/** It is an object, so that two headings with one title stay apart. */
export interface Heading {
  title: string;
}

interface OpenEnvironment {
  begin: BeginEvent;
  passage: Passage | undefined;
}

function emptyContent({ file, start, end, title }: BeginEvent, document: LatexDocument): PassageContent {
  return {
    document,
    place: placeAt(file, start),
    bodyAt: placeAt(file, end),
    title,
    text: "",
    uses: [],
    references: [],
    lean: [],
    flags: new Set(),
  };
}

export class DocumentOutline {
  readonly statements: StatementPassage[] = [];
  readonly proofs: ProofPassage[] = [];
  readonly documents: LatexDocument[] = [];
  readonly warnings: string[] = [];
  readonly unknownEnvironments: UnknownEnvironments;
  /** Files that are read before any document, or without one, share this one. */
  document = new LatexDocument("");
  private readonly open: OpenEnvironment[] = [];
  private readonly equations: Equations;
  /** The statements of `restatable`, by the commands that state them again. */
  private readonly restatable = new Map<string, StatementPassage>();
  private headings: ReadonlyMap<string, Heading> = new Map();
  /** The innermost passage that is open. */
  private current: Passage | undefined;
  /** What a proof would follow if it began here. */
  private latest: Passage | undefined;
  /** The last theorem, while nothing but remarks has come after it. */
  private awaitingProof: StatementPassage | undefined;

  constructor(private readonly declarations: Declarations) {
    this.equations = new Equations(declarations);
    this.unknownEnvironments = new UnknownEnvironments(declarations);
  }

  beginDocument(key: string): void {
    this.document = new LatexDocument(key);
    this.documents.push(this.document);
    this.restatable.clear();
    this.headings = new Map();
    this.latest = undefined;
    this.awaitingProof = undefined;
  }

  accept(event: LatexEvent): void {
    this.equations.accept(event);
    switch (event.kind) {
      case "text":
        this.readText(event.text);
        break;
      case "reference":
        this.addText(event.text);
        for (const name of event.names) this.current?.references.push(name);
        break;
      case "begin":
        this.begin(event);
        break;
      case "end":
        this.end(event);
        break;
      case "annotation":
        this.annotate(event);
        break;
      case "heading":
        this.enterSection(event);
        break;
      case "warning":
        this.warnings.push(event.text);
        break;
    }
  }

  /** Throws if a statement or proof is still open. */
  refuseOpenPassage(): void {
    const begin = this.open.findLast(({ passage }) => passage)?.begin;
    if (begin)
      throw errorAt(begin.file, begin.start, `\\begin{${begin.name}} is never closed. Add \\end{${begin.name}}.`);
  }

  private readText(text: string): void {
    this.addText(text);
    // A `\refstepcounter` in a formula means nothing to a label after it.
    if (FORMULA_END.test(text)) this.declarations.counters.hasOwnAnchor = false;
    const restated = this.current ? undefined : this.restatable.get(text);
    if (!restated) return;
    this.latest = restated;
    this.awaitingProof = restated;
  }

  private addText(text: string): void {
    if (this.current) this.current.text += text;
  }

  /** Statements keep the map of their own time, so it is replaced and never changed. */
  private enterSection({ level, title, starred }: HeadingEvent): void {
    const kept = level === "chapter" ? [] : this.headings;
    this.headings = new Map([...kept, [level, { title }]]);
    this.awaitingProof = undefined;
    if (!starred) this.declarations.counters.enter(level);
  }

  private begin(begin: BeginEvent): void {
    const passage = this.declarations.isProof(begin.name) ? this.beginProof(begin) : this.beginStatement(begin);
    this.declarations.counters.hasOwnAnchor = false;
    if (APPENDIX.test(begin.name)) this.declarations.counters.enterDivision("\\appendix");
    this.open.push({ begin, passage });
    if (this.open.length > DEEPEST_ENVIRONMENT) this.forgetOutermost(begin);
    if (passage) {
      this.current = passage;
      this.latest = passage;
    } else {
      this.addText(begin.text);
    }
  }

  /** LaTeX cannot nest so deep, so the outermost has been closed in a way that is not understood. */
  private forgetOutermost({ file, start }: BeginEvent): void {
    const at = this.open.findIndex(({ passage }) => !passage);
    if (at < 0)
      throw errorAt(
        file,
        start,
        `statements and proofs are nested beyond the limit of ${DEEPEST_ENVIRONMENT}. Close some.`,
      );
    this.open.splice(at, 1);
  }

  private beginProof(begin: BeginEvent): ProofPassage {
    const proof: ProofPassage = {
      kind: "proof",
      ...emptyContent(begin, this.document),
      proves: undefined,
      follows: this.latest,
      awaited: this.awaitingProof,
    };
    this.awaitingProof = undefined;
    this.proofs.push(proof);
    return proof;
  }

  /** Gives nothing for an environment that is not theorem-like. */
  private beginStatement(begin: BeginEvent): StatementPassage | undefined {
    const style = this.declarations.styleOf(begin.name);
    if (!style) return undefined;
    const { counters } = this.declarations;
    if (style.counter) counters.step(style.counter);
    const statement: StatementPassage = {
      kind: "statement",
      ...emptyContent(begin, this.document),
      style,
      number: style.counter ? counters.print(style.counter) : undefined,
      headings: this.headings,
      labels: Array.from(begin.title.matchAll(/\\label\{([^{}]*)\}/g), ([, label = ""]) => labelOf(label)),
      innerLabels: [],
      inside: this.current?.kind === "proof" ? this.current : undefined,
    };
    for (const label of statement.labels) this.document.labels.add(label);
    if (!REMARK.test(style.word)) this.awaitingProof = undefined;
    if (begin.restatedBy) this.restatable.set(begin.restatedBy, statement);
    this.statements.push(statement);
    return statement;
  }

  private end(end: EndEvent): void {
    this.declarations.counters.hasOwnAnchor = false;
    const passage = this.close(end)?.passage;
    if (!passage) {
      this.addText(end.text);
      return;
    }
    this.current = this.open.findLast((open) => open.passage)?.passage;
    if (passage.kind === "statement" && passage.style.kind === "theorem" && !this.current) this.awaitingProof = passage;
    this.latest = passage.kind === "statement" ? passage : (this.current ?? passage.follows);
  }

  /** Closes the innermost environment of this name, if one is open, with all that is open inside it. */
  private close({ name, file, start }: EndEvent): OpenEnvironment | undefined {
    const at = this.open.findLastIndex(({ begin }) => begin.name === name);
    if (at < 0) {
      if (!this.declarations.isStatementOrProof(name)) return undefined;
      this.refuseOpenPassage();
      throw errorAt(file, start, `\\end{${name}} closes nothing. Add its \\begin or remove it.`);
    }
    const holdsOpenPassage = this.open.slice(at + 1).some(({ passage }) => passage);
    if (holdsOpenPassage) this.refuseOpenPassage();
    return this.open.splice(at)[0];
  }

  private annotate({ command, argument, file, start, text }: AnnotationEvent): void {
    if (/^\\appendix$|matter$/.test(command)) this.declarations.counters.enterDivision(command);
    if (command === "\\label") this.noteLabel(labelOf(argument));
    const passage = this.current;
    if (!passage) return;
    const place = placeAt(file, start);
    if (command === "\\uses") for (const name of splitNames(argument)) passage.uses.push({ name, place });
    else if (command === "\\lean") for (const name of splitNames(argument)) passage.lean.push(name);
    else if (command === "\\proves" && passage.kind === "proof") passage.proves = { name: labelOf(argument), place };
    else if (command === "\\label") this.addLabel(passage, labelOf(argument), text);
    else passage.flags.add(command);
  }

  private noteLabel(label: string): void {
    this.document.labels.add(label);
    const around = this.open.at(-1);
    if (around && !around.passage && this.current?.kind !== "statement") this.unknownEnvironments.add(around.begin);
  }

  /** A label that stands directly in a statement names it. Any other stays in the text, as it was `written`. */
  private addLabel(passage: Passage, label: string, written: string): void {
    const standsDirectly = this.open.at(-1)?.passage !== undefined && !this.declarations.counters.hasOwnAnchor;
    if (passage.kind === "statement" && standsDirectly) {
      passage.labels.push(label);
      return;
    }
    passage.text += written;
    if (passage.kind === "statement") passage.innerLabels.push(label);
  }
}
