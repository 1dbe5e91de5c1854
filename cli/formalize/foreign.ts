import { type GraphNode, makeNode, type TheoremGraph } from "../../core/graph/graph.js";
import { groupBy } from "../../core/group-by.js";
import { freeWords } from "../../sources/hol-light/terms.js";
import { loadGraph, type ScopeOptions } from "../graph/load.js";
import { findNeighbours, type Neighbours, nodesByName, statesTheSame } from "../graph/neighbours.js";

/** How Mizar cites a definition. */
const DEFINITION_ID = /:def \d+$/;
/** The most theorems that are quoted beside one that is derived from them. */
const MOST_PREMISES = 20;

/** The names that are cited from outside the source and that one nearby file defines or, under null, that none does. */
export interface OutsideNames {
  file: string | null;
  names: string[];
}

/** Which names have the meaning that HOL Light's core gives them. */
export interface CoreNames {
  /** Of the names that are cited from outside, those that mean what they do in the core. */
  theorems: ReadonlySet<string>;
  /** The names that the source defines for itself, whatever the core means by them. */
  redefined: ReadonlySet<string>;
}

export interface ForeignNodes {
  foreign: GraphNode[];
  outside: OutsideNames[];
  coreNames: CoreNames;
  warnings: string[];
}

interface Cited {
  id: string;
  known: GraphNode | undefined;
}

function isSameNode(one: GraphNode | undefined, other: GraphNode | undefined): boolean {
  return one?.file === other?.file && one?.line === other?.line;
}

/** What else a model needs in order to know what a name of the core says. */
function coreContext({ id, known }: Cited, { core }: Neighbours): string | undefined {
  const basic = core.get(id);
  if (!known || !basic) return undefined;
  if (!isSameNode(known, basic)) {
    return `HOL Light's core has this name too, which is meant unless this file is loaded. There it says:\n${basic.statement}`;
  }
  // The statement of a theorem that a rule derives is its expression.
  if (known.statement !== known.proof || known.uses.length > MOST_PREMISES) return undefined;
  const premises = known.uses.flatMap((used) => core.get(used) ?? []);
  return premises.map((premise) => `${premise.id}: ${premise.statement}`).join("\n") || undefined;
}

/** A name for one of the theorems of an inductive definition stands for that theorem alone. */
function foreignNode(cited: Cited, around: Neighbours): GraphNode {
  const { id, known } = cited;
  if (!known)
    return makeNode({ id, kind: DEFINITION_ID.test(id) ? "definition" : "theorem", group: "", file: "", line: 0 });
  const context = coreContext(cited, around);
  const node = { ...known, id, uses: [], weakUses: [], external: [], ...(context && { context }) };
  const given = known.id === id ? undefined : known.theorems?.find(({ name }) => name === id);
  if (!given?.statement) return node;
  const { theorems: _theorems, ...plain } = node;
  return {
    ...plain,
    kind: "theorem",
    sourceKind: `${given.role} theorem`,
    context: `It comes with the ${known.sourceKind} ${known.id}:\n${known.statement}`,
    statement: given.statement,
  };
}

/**
 * A name has the core's meaning if it is the core's binding or repeats its statement, and if that statement mentions
 * nothing that the source defines for itself. Where the core is not at hand, a name that no file binds can only be the
 * core's.
 */
function coreNamesOf(cited: readonly Cited[], own: readonly GraphNode[], around: Neighbours): CoreNames {
  const { core, isComplete, earlier } = around;
  const coreFiles = new Set([...core.values()].map(({ file }) => file));
  const loaded = [...earlier, ...cited.flatMap(({ known }) => known ?? [])].filter(({ file }) => !coreFiles.has(file));
  const redefined = new Set(nodesByName([...own, ...loaded].filter(({ kind }) => kind === "definition")).keys());
  const isCore = ({ id, known }: Cited): boolean => {
    const basic = core.get(id);
    if (!known || !basic) return !known && core.size === 0;
    return statesTheSame(known, basic) && !freeWords(basic.statement).some((word) => redefined.has(word));
  };
  return { theorems: new Set(isComplete ? cited.filter(isCore).map(({ id }) => id) : []), redefined };
}

/** A node for each name that the graph cites and lacks, with its text where `--exclude` cut it or a nearby file has it. */
export async function foreignNodes(
  graph: TheoremGraph,
  sources: readonly string[],
  scope: ScopeOptions,
): Promise<ForeignNodes> {
  const isCut = Boolean(scope.only?.length || scope.exclude?.length);
  const [around, uncut] = await Promise.all([findNeighbours(graph), isCut ? loadGraph(sources) : undefined]);
  const uncutNodes = new Map(uncut?.graph.nodes.map((node) => [node.id, node]));
  const nearby = new Map(around.neighbours.flatMap(({ defines }) => [...defines]));
  const cited = [...new Set(graph.nodes.flatMap(({ external }) => external))].map((id) => ({
    id,
    known: uncutNodes.get(id) ?? nearby.get(id),
  }));
  const outside = [...groupBy(cited, ({ known }) => known?.file ?? null)]
    .map(([file, members]) => ({ file, names: members.map(({ id }) => id) }))
    .sort((a, b) => b.names.length - a.names.length);
  return {
    foreign: cited.map((one) => foreignNode(one, around)),
    outside,
    coreNames: coreNamesOf(cited, graph.nodes, around),
    warnings: around.warnings,
  };
}
