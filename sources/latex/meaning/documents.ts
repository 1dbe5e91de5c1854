/** Puts the documents of a source in an order in which they can be read, whatever their files are called. */
import { allEdges, type GraphNode, makeNode } from "../../../core/graph/graph.js";
import { dependencyOrder } from "../../../core/graph/order.js";
import { type Block, documentOf, type Section } from "./layout.js";

/**
 * The blocks, with each document after those that its proofs rest on. Where documents cite each other in a ring, the
 * one that is cited least is left to come later.
 */
export function inReadingOrder(blocks: readonly Block[], nodes: ReadonlyMap<Block, GraphNode>): Block[] {
  const documents = new Map<Section, Block[]>();
  for (const block of blocks) {
    const document = documentOf(block.section);
    const own = documents.get(document) ?? [];
    own.push(block);
    documents.set(document, own);
  }
  const contents = [...documents.values()];
  const statements = contents.map((own) => own.flatMap((block) => nodes.get(block) ?? []));
  const homes = new Map(statements.flatMap((own, at) => own.map(({ id }) => [id, String(at)])));

  /** For each document, how often it cites each other one. A document's id is its position. */
  const citations = statements.map((own, at) => {
    const counts = new Map<string, number>();
    for (const home of own.flatMap(allEdges).flatMap((id) => homes.get(id) ?? [])) {
      if (home !== String(at)) counts.set(home, (counts.get(home) ?? 0) + 1);
    }
    return counts;
  });
  const asNodes = citations.map((counts, at) =>
    makeNode({ id: String(at), kind: "note", group: "", file: "", line: 0, uses: [...counts.keys()] }),
  );
  const leastCited = (ring: GraphNode[]): number => {
    const counts = ring.map(
      ({ id }, at) => citations[Number(id)]?.get((ring[(at + 1) % ring.length] as GraphNode).id) ?? 0,
    );
    return counts.indexOf(Math.min(...counts));
  };
  return dependencyOrder(asNodes, allEdges, leastCited).flatMap(({ id }) => contents[Number(id)] ?? []);
}
