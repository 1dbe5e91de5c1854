/** Makes a node of each statement of an outline, and ties statements and proofs together by their labels. */
import { basename } from "node:path";
import { type GraphNode, makeNode, placeOf, type TheoremGraph } from "../../core/graph/graph.js";
import { stemOf } from "../source.js";
import { splitNames } from "./events.js";
import { Labels, type LatexDocument } from "./labels.js";
import type { DocumentOutline, Heading, ProofPassage, StatementPassage } from "./outline.js";
import { plainText } from "./plain.js";

const DOCUMENTS_NAMED = 5;

function tidy(text: string): string {
  return text
    .replace(/^[ \t]+/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** Takes the first of `name`, `name#2`, `name#3` that is free. `taken` says how far each name has been counted. */
function takeDistinct(name: string, taken: Map<string, number>): string {
  let count = taken.get(name) ?? 1;
  let candidate = name;
  while (taken.has(candidate)) candidate = `${name}#${++count}`;
  taken.set(candidate, 1).set(name, count);
  return candidate;
}

/** Statements are grouped by chapter or, where all stand in one or none, by section. */
function grouping(statements: readonly StatementPassage[]): (statement: StatementPassage) => string {
  const count = (level: string): number => new Set(statements.map(({ headings }) => headings.get(level))).size;
  const level = count("chapter") > 1 || count("section") === 1 ? "chapter" : "section";
  const names = new Map<Heading, string>();
  const taken = new Map<string, number>();
  return ({ headings, place }) => {
    const heading = headings.get(level) ?? headings.get("chapter") ?? headings.get("section");
    if (!heading) return stemOf(place.file);
    const name = names.get(heading) ?? takeDistinct(plainText(heading.title) || stemOf(place.file), taken);
    names.set(heading, name);
    return name;
  };
}

/** A statement's further labels, and its printed name: `Lemma 2.3`. */
function aliasesOf({ labels, style, number }: StatementPassage): string[] {
  const aliases = labels.slice(1);
  if (number) aliases.push(`${style.word.replace(/^./, (first) => first.toUpperCase())} ${number}`);
  return aliases;
}

/** The label that a proof's title gives as its subject. "Proof of Lemma \ref{a}" gives one; "Proof using Lemma \ref{a}" does not. */
function subjectOf(title: string): string {
  const [beforeMeans = ""] = title.split(/\b(?:using|via|assuming|from Th|by|modulo)\b/);
  const [, labels = ""] = /\\[A-Za-z]*ref\*?\s*\{([^{}]*)\}/.exec(beforeMeans) ?? [];
  return splitNames(labels)[0] ?? "";
}

/** The label of what a statement says again, if it has no number or label, and its title is just "Theorem \ref{a}". */
function restatedLabel({ title, labels, style }: StatementPassage): string | undefined {
  if (labels.length > 0 || style.counter !== undefined) return undefined;
  return /^[A-Za-z]*[\s~]*\\[A-Za-z]{0,5}ref\*?\{([^{}]*)\}$/.exec(title.trim())?.[1];
}

/** The labels that name statements in more than one document. */
function sharedLabels(statements: readonly StatementPassage[]): Set<string> {
  const homes = new Map<string, LatexDocument>();
  const shared = new Set<string>();
  for (const { labels, document } of statements) {
    for (const label of labels) {
      if ((homes.get(label) ?? document) !== document) shared.add(label);
      homes.set(label, document);
    }
  }
  return shared;
}

class Linker {
  private readonly nodes = new Map<StatementPassage, GraphNode>();
  private readonly ids = new Map<string, number>();
  private readonly isBlueprint: boolean;
  private readonly labels: Labels;
  private readonly firstReadings = new Map<string, StatementPassage | ProofPassage>();
  /** The labels that statements of several documents have. */
  private readonly sharedLabels: Set<string>;
  /** For each external document that is not read, the place of the first proof that refers to it. */
  private readonly unread = new Map<string, string>();
  /** The statement that each proof belongs to. */
  private readonly owners = new Map<ProofPassage, GraphNode | undefined>();
  /** The places that cite each label that no statement has. */
  private readonly unresolved = new Map<string, string[]>();
  private readonly warnings: string[] = [];

  constructor(private readonly outline: DocumentOutline) {
    this.isBlueprint = [...outline.statements, ...outline.proofs].some(({ uses }) => uses.length > 0);
    this.labels = new Labels(outline.documents);
    this.sharedLabels = sharedLabels(outline.statements);
  }

  link(): TheoremGraph {
    const { statements, proofs, warnings, unknownEnvironments } = this.outline;
    const groupOf = grouping(statements);
    for (const statement of statements) {
      const original = this.originalOf(statement);
      if (original?.kind === "statement") this.addRepeat(statement, original);
      else this.addStatement(statement, groupOf(statement));
    }
    for (const proof of proofs) {
      if (!this.originalOf(proof)) this.addProof(proof);
    }
    for (const [statement, node] of this.nodes) {
      this.cite(node, statement);
      if (!this.isBlueprint) this.referAcross(node, statement);
      if (statement.inside) this.owners.get(statement.inside)?.weakUses.push(node.id);
    }
    for (const [name, [first, ...others]] of this.unresolved) {
      const also = others.length > 0 ? ` It is also used at ${others.join(", ")}.` : "";
      this.warnings.push(`${first}: \\uses names ${name}, which is no statement's label.${also}`);
    }
    this.warnOfUnread();
    return {
      nodes: [...this.nodes.values()],
      warnings: [...warnings, ...unknownEnvironments.warnings(), ...this.warnings],
    };
  }

  /** The same passage in an earlier document, where two include one file: an edition for print and one for the web. */
  private originalOf(passage: StatementPassage | ProofPassage): StatementPassage | ProofPassage | undefined {
    const { file, line, column } = passage.place;
    const key = [passage.kind, file, line, column, ...(passage.kind === "statement" ? passage.labels : [])].join("\n");
    const first = this.firstReadings.get(key) ?? passage;
    this.firstReadings.set(key, first);
    return first.document === passage.document ? undefined : first;
  }

  /** A statement that is read again makes no node, but its labels count in this document too. */
  private addRepeat({ document, labels, innerLabels }: StatementPassage, original: StatementPassage): void {
    const node = this.nodes.get(original) as GraphNode;
    for (const label of innerLabels) this.labels.add(document, label, { node, isInner: true });
    for (const label of labels) this.labels.add(document, label, { node, isInner: false });
  }

  private warnOfUnread(): void {
    const [place] = this.unread.values();
    if (!place) return;
    const names = [...this.unread.keys()].slice(0, DOCUMENTS_NAMED).map((key) => basename(key));
    const more = this.unread.size > names.length ? ` and ${this.unread.size - names.length} more` : "";
    this.warnings.push(
      `${place}: proofs refer to other documents, which are not read: ${names.join(", ")}${more}. Give those too, or their folder.`,
    );
  }

  private addStatement(statement: StatementPassage, group: string): void {
    const { place, style, labels, flags, document } = statement;
    const prefix = this.labels.prefixOf(document);
    const name = labels[0] || `${style.word}@${stemOf(place.file)}:${place.line}`;
    const title = statement.title ? plainText(statement.title) : "";
    // In a blueprint, what has neither number nor label is an announcement of a result that is stated again later.
    const announces = this.isBlueprint && labels.length === 0 && style.counter === undefined;
    const restates = document.labels.has(restatedLabel(statement) ?? "");
    const inMathlib = flags.has("\\mathlibok");
    const id = takeDistinct(this.sharedLabels.has(name) ? prefix + name : name, this.ids);
    const prefixed = prefix ? labels.map((label) => prefix + label).filter((label) => label !== id) : [];
    const node = makeNode({
      id,
      name,
      kind: announces || restates ? "note" : style.kind,
      sourceKind: style.word,
      group,
      file: place.file,
      line: place.line,
      aliases: [...prefixed, ...aliasesOf(statement)],
      statement: tidy(statement.text),
    });
    if (title) node.title = title;
    node.blueprint = {
      lean: statement.lean,
      statementOk: inMathlib || flags.has("\\leanok"),
      proofOk: inMathlib,
      statementAt: statement.bodyAt,
    };
    this.nodes.set(statement, node);
    for (const label of statement.innerLabels) this.labels.add(document, label, { node, isInner: true });
    for (const label of new Set(labels)) this.addLabel(document, label, node);
  }

  private addLabel(document: LatexDocument, label: string, node: GraphNode): void {
    const earlier = this.labels.add(document, label, { node, isInner: false });
    if (earlier) {
      this.warnings.push(
        `${placeOf(node)}: the label ${label} is already used at ${placeOf(earlier)}, which references will mean.`,
      );
    }
  }

  /** The statement that has this label itself, and not on one of its equations. */
  private named(document: LatexDocument, label: string): GraphNode | undefined {
    const found = this.labels.find(document, label);
    return found?.isInner ? undefined : found?.node;
  }

  /** A proof belongs to what its `\proves` names, or else to what its title names, or else to what it follows. */
  private ownerOf({ proves, title, follows, awaited, document }: ProofPassage): GraphNode | undefined {
    if (proves) {
      const owner = this.named(document, proves.name);
      if (!owner) {
        this.warnings.push(
          `${placeOf(proves.place)}: \\proves names ${proves.name}, which is no statement's label, so this proof is left out.`,
        );
      }
      return owner;
    }
    const subject = this.labels.find(document, subjectOf(title))?.node;
    if (subject || !follows) return subject;
    // leanblueprint gives a proof to the remark before it, and a blueprint must read here as it does there.
    if (awaited && !this.isBlueprint) return this.provedAfter(awaited);
    return follows.kind === "statement" ? this.provedAfter(follows) : this.owners.get(follows);
  }

  private provedAfter(statement: StatementPassage): GraphNode | undefined {
    const label = this.isBlueprint ? undefined : restatedLabel(statement);
    return (label ? this.named(statement.document, label) : undefined) ?? this.nodes.get(statement);
  }

  private addProof(proof: ProofPassage): void {
    const node = this.ownerOf(proof);
    this.owners.set(proof, node);
    this.cite(node, proof);
    if (!node?.blueprint) return;
    const text = tidy(proof.text);
    node.proof += node.proof && text ? `\n\n${text}` : text;
    for (const label of proof.references) this.refer(node, proof, label);
    for (const name of proof.lean) node.blueprint.lean.push(name);
    node.blueprint.proofAt ??= proof.bodyAt;
    // The mark on a claim's proof, inside a longer one, says nothing of the whole.
    const isInnerProof = proof.follows?.kind === "proof" && !proof.proves;
    const isMarked = proof.flags.has("\\leanok") || proof.flags.has("\\mathlibok");
    if (isMarked && !isInnerProof) node.blueprint.proofOk = true;
  }

  /** A statement needs the definitions of other documents that it refers to. `meaning/` finds those of its own. */
  private referAcross(node: GraphNode, { document, references }: StatementPassage): void {
    for (const label of references) {
      const used = document.labels.has(label) ? undefined : this.labels.find(document, label)?.node;
      if (used?.kind === "definition") node.weakUses.push(used.id);
    }
  }

  private refer(node: GraphNode, { document, place }: ProofPassage, label: string): void {
    const used = this.labels.find(document, label)?.node;
    const unread = used ? undefined : this.labels.unreadHome(document, label);
    if (used) node.weakUses.push(used.id);
    if (unread && !this.unread.has(unread)) this.unread.set(unread, placeOf(place));
  }

  /** A proof that belongs to no statement has no `node`, but its unknown labels are still reported. */
  private cite(node: GraphNode | undefined, { uses, document }: StatementPassage | ProofPassage): void {
    for (const { name, place } of uses) {
      const used = this.named(document, name);
      if (used) {
        node?.uses.push(used.id);
      } else {
        node?.external.push(name);
        const places = this.unresolved.get(name) ?? [];
        places.push(placeOf(place));
        this.unresolved.set(name, places);
      }
    }
  }
}

/** The graph may still have repeated edges and cycles, which `finishGraph` deals with. */
export function linkOutline(outline: DocumentOutline): TheoremGraph {
  return new Linker(outline).link();
}
