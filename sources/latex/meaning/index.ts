/** Works out what a statement means beyond its own words. */
import type { GraphNode, Place } from "../../../core/graph/graph.js";
import type { Layout } from "./layout.js";

export { Layout } from "./layout.js";

function keyOf({ file, line, column }: Place): string {
  return `${file}:${line}:${column}`;
}

/** The nodes, each with the earlier definitions that its statement refers to. */
export function withMeaning(nodes: readonly GraphNode[], layout: Layout): GraphNode[] {
  if (nodes.some(({ uses }) => uses.length > 0)) return [...nodes];
  const blocks = new Map(
    layout.blocks.flatMap((block) => (block.kind === "statement" ? [[keyOf(block.bodyAt), block]] : [])),
  );
  const definitions = new Map<string, string>();
  return nodes.map((node) => {
    const block = node.blueprint && blocks.get(keyOf(node.blueprint.statementAt));
    if (!block) return node;
    const cited = block.references.flatMap((label) => definitions.get(label) ?? []);
    if (node.kind === "definition") for (const label of block.labels) definitions.set(label, node.id);
    return { ...node, weakUses: [...node.weakUses, ...cited] };
  });
}
