/**
 * Works out what a statement means beyond its own words: the conventions in force where it stands, and the earlier
 * definitions whose terms and notation it uses. The source is read once, in order, so no inferred edge looks ahead.
 */
import type { GraphNode, Macro, Place } from "../../../core/graph/graph.js";
import { Conventions, type Stated } from "./conventions.js";
import { inReadingOrder } from "./documents.js";
import type { Macros } from "./formula.js";
import { Glossary } from "./glossary.js";
import { type Block, documentOf, type Layout, type Section, type StatementBlock } from "./layout.js";
import { readPassage } from "./passage.js";
import { piecesOf } from "./pieces.js";
import { redefinitions } from "./redefined.js";
import { termsOf, termsOfTitle } from "./terms.js";

export { Layout } from "./layout.js";

/** What a statement that refers to an earlier one takes from it. */
interface Earlier {
  node: GraphNode;
  /** The settings that it cites, and then its own text. */
  setting: Stated[];
  definitions: string[];
}

const BORROWS_SETTING =
  /\b(?:setting|situation|set-?up|notations?|assumptions?|hypothes[ei]s)\b[^.]{0,80}\\[A-Za-z]*ref\b/i;
const SETTING = /^(?:convention|notation|assumption|hypothes|situation|set-?up|setting)/;
/** A chain of statements, each in the setting of the one before, hands on no more than this. */
const MOST_BORROWED = 3;
const MOST_DEFINITIONS = 32;

function keyOf({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

class MeaningReader {
  readonly conventions: Conventions;
  private readonly definitions = new Glossary<string>();
  /** The earlier statements of each document by their labels, and those of all documents by their ids and aliases. */
  private readonly byLabel = new Map<Section, Map<string, Earlier>>();
  private readonly byName = new Map<string, Earlier>();

  constructor(
    layout: Layout,
    private readonly macros: Macros,
    private readonly infersEdges: boolean,
  ) {
    this.conventions = new Conventions(layout, macros);
  }

  read(node: GraphNode, { section, labels, references, isInProof, macros }: StatementBlock): GraphNode {
    const passage = readPassage(node.statement, this.macros);
    const emphasised = node.kind === "definition" ? termsOf(passage.pieces) : [];
    const isNamedByTitle = node.kind === "definition" && emphasised.length === 0;
    const terms = isNamedByTitle ? termsOfTitle(piecesOf(node.title ?? "", this.macros)) : emphasised;

    const own = this.byLabel.get(documentOf(section)) ?? new Map<string, Earlier>();
    this.byLabel.set(documentOf(section), own);
    const cited = references.flatMap((label) => own.get(label) ?? this.byName.get(label) ?? []);
    const borrows = BORROWS_SETTING.test(node.statement);
    const settings = cited.filter(
      (earlier) => SETTING.test(earlier.node.sourceKind) || (borrows && earlier.node.kind === "theorem"),
    );
    // A definition goes in first, so that its own words are not taken in an earlier sense.
    if (!isInProof && node.kind === "definition") this.definitions.define(node.id, passage, terms, section);
    const definitions = new Set([
      ...cited.filter((earlier) => earlier.node.kind === "definition").map((earlier) => earlier.node.id),
      ...this.definitions.usedBy(passage, section).filter((id) => id !== node.id),
      ...settings.flatMap((earlier) => earlier.definitions),
    ]);
    const borrowed = settings.flatMap(({ setting }) => setting);
    const conventions = [
      ...this.conventions.carriedBy(passage, section, borrowed),
      ...redefinitions(node, macros, this.macros),
    ];

    const stated = this.conventions.state({ file: node.file, line: node.line, text: node.statement });
    const earlier = {
      node,
      setting: [...borrowed, stated].slice(-MOST_BORROWED),
      definitions: [...definitions].slice(0, MOST_DEFINITIONS),
    };
    for (const label of labels) own.set(label, earlier);
    for (const name of [node.id, ...node.aliases]) this.byName.set(name, earlier);
    // What a proof defines or assumes holds for that proof alone.
    if (!isInProof) this.conventions.readStatement(node, stated, passage, section);
    this.definitions.count(passage);

    const inferred = this.infersEdges ? definitions : [];
    return { ...node, weakUses: [...node.weakUses, ...inferred], ...(conventions.length > 0 ? { conventions } : {}) };
  }
}

/** The node of each statement. One place has several where a file is included twice, or a macro makes statements. */
function nodesByBlock(nodes: readonly GraphNode[], blocks: readonly Block[]): Map<Block, GraphNode> {
  const atPlace = new Map<string, GraphNode[]>();
  for (const node of nodes.toReversed()) {
    if (!node.blueprint) continue;
    const key = keyOf(node.blueprint.statementAt);
    const sharing = atPlace.get(key) ?? [];
    sharing.push(node);
    atPlace.set(key, sharing);
  }
  const byBlock = new Map<Block, GraphNode>();
  for (const block of blocks) {
    const node = block.kind === "statement" && atPlace.get(keyOf(block.bodyAt))?.pop();
    if (node) byBlock.set(block, node);
  }
  return byBlock;
}

/** The nodes with their conventions and, unless the source states its own edges, with weak edges to definitions. */
export function withMeaning(nodes: readonly GraphNode[], layout: Layout, macros: readonly Macro[]): GraphNode[] {
  const statesEdges = nodes.some(({ uses, external }) => uses.length + external.length > 0);
  const reader = new MeaningReader(layout, new Map(macros.map((macro) => [macro.name, macro])), !statesEdges);
  const byBlock = nodesByBlock(nodes, layout.blocks);
  const read = new Map<GraphNode, GraphNode>();
  for (const block of inReadingOrder(layout.blocks, byBlock)) {
    const node = byBlock.get(block);
    if (block.kind === "paragraph") reader.conventions.readProse(block);
    else if (node) read.set(node, reader.read(node, block));
  }
  return nodes.map((node) => read.get(node) ?? node);
}
