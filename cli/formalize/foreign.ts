import { type GraphNode, makeNode, type TheoremGraph } from "../../core/graph/graph.js";
import { groupBy } from "../../core/group-by.js";
import { findNeighbours, type Neighbours } from "../graph/neighbours.js";
import { type Cited, type CoreNames, citedName, coreNamesOf, OUTSIDE_BINDING, premisesText } from "./hol-core.js";

/** How Mizar cites a definition. */
const DEFINITION_ID = /:def \d+$/;

/** The names that are cited from outside the source and that one nearby file defines or, under null, that none does. */
export interface OutsideNames {
  file: string | null;
  names: string[];
}

export interface ForeignNodes {
  foreign: GraphNode[];
  outside: OutsideNames[];
  coreNames: CoreNames;
  warnings: string[];
}

function withExternal(graph: TheoremGraph, rename: (name: string) => string): TheoremGraph {
  return { ...graph, nodes: graph.nodes.map((node) => ({ ...node, external: node.external.map(rename) })) };
}

/** A source may cite a name from outside and later bind it anew. Those are two items, and so need two ids. */
export function withOutsideNamesApart(whole: TheoremGraph): TheoremGraph {
  const ids = new Set(whole.nodes.map(({ id }) => id));
  return withExternal(whole, (name) => (ids.has(name) ? name + OUTSIDE_BINDING : name));
}

/** A name for one of the theorems of an inductive definition stands for that theorem alone. */
function foreignNode({ id, known }: Cited, around: Neighbours): GraphNode {
  if (!known)
    return makeNode({ id, kind: DEFINITION_ID.test(id) ? "definition" : "theorem", group: "", file: "", line: 0 });
  const context = premisesText(known, around);
  const node = { ...known, id, uses: [], weakUses: [], external: [], ...(context && { context }) };
  const given = known.id === citedName(id) ? undefined : known.theorems?.find(({ name }) => name === citedName(id));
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

/** A node for each name that the graph cites and lacks, with its text where `--exclude` cut it or a nearby file has it. */
export async function foreignNodes(graph: TheoremGraph, whole: TheoremGraph): Promise<ForeignNodes> {
  const around = await findNeighbours(withExternal(graph, citedName));
  const uncutNodes = new Map(whole.nodes.map((node) => [node.id, node]));
  const nearby = new Map(around.neighbours.flatMap(({ defines }) => [...defines]));
  const cited = [...new Set(graph.nodes.flatMap(({ external }) => external))].map((id) => ({
    id,
    known: uncutNodes.get(id) ?? nearby.get(citedName(id)),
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
