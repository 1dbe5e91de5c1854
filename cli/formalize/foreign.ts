import { type GraphNode, makeNode, type TheoremGraph } from "../../core/graph/graph.js";
import { groupBy } from "../../core/group-by.js";
import { findNeighbours, loadGraph, type ScopeOptions } from "../graph/load.js";

/** How Mizar cites a definition. */
const DEFINITION_ID = /:def \d+$/;

/** The names that are cited from outside the source and that one nearby file defines or, under null, that none does. */
export interface OutsideNames {
  file: string | null;
  names: string[];
}

/** A node for each name that the graph cites and lacks, with its text where `--exclude` cut it or a nearby file has it. */
export async function foreignNodes(
  graph: TheoremGraph,
  sources: readonly string[],
  scope: ScopeOptions,
): Promise<{ foreign: GraphNode[]; outside: OutsideNames[]; warnings: string[] }> {
  const isCut = Boolean(scope.only?.length || scope.exclude?.length);
  const [{ neighbours, warnings }, uncut] = await Promise.all([
    findNeighbours(graph),
    isCut ? loadGraph(sources) : undefined,
  ]);
  const uncutNodes = new Map(uncut?.graph.nodes.map((node) => [node.id, node]));
  const cited = [...new Set(graph.nodes.flatMap(({ external }) => external))].map((id) => ({
    id,
    known: uncutNodes.get(id) ?? neighbours.find(({ defines }) => defines.has(id))?.defines.get(id),
  }));
  const foreign = cited.map(({ id, known }) => {
    const kind = DEFINITION_ID.test(id) ? "definition" : "theorem";
    const node = known ?? makeNode({ id, kind, group: "", file: "", line: 0 });
    return { ...node, id, uses: [], weakUses: [], external: [] };
  });
  const outside = [...groupBy(cited, ({ known }) => known?.file ?? null)]
    .map(([file, members]) => ({ file, names: members.map(({ id }) => id) }))
    .sort((a, b) => b.names.length - a.names.length);
  return { foreign, outside, warnings };
}
