/** The graph as its page holds it: only what the page shows, and no absolute path. */
import {
  type Convention,
  explicitEdges,
  type GraphNode,
  placeOf,
  shapingEdges,
  type TheoremGraph,
} from "../../core/graph/graph.js";
import { mapStrings, pathShortener } from "../paths.js";
import type { RenderOptions, RunFacts } from "./formats.js";

export interface NodeData extends Omit<GraphNode, "blueprint" | "conventions">, RunFacts {
  /** The declarations that a blueprint's `\lean` names. */
  lean: string[];
  /** Positions among the page's conventions, since one convention may hold for hundreds of nodes. */
  conventions: number[];
}

export interface PageData {
  title: string;
  summary: readonly string[];
  nodes: NodeData[];
  conventions: Convention[];
  warnings: string[];
  targets: readonly string[];
  /** The source has no explicit edges, and is drawn by its weak ones. */
  weak: boolean;
  /** Statements, proofs and conventions are LaTeX. */
  latex: boolean;
}

function filesOf({ nodes, warnings }: TheoremGraph, conventions: readonly Convention[]): string[] {
  const warnedOf = warnings.flatMap((warning) => /^(.*?):\d+: /.exec(warning)?.[1] ?? []);
  return [...[...nodes, ...conventions].map(({ file }) => file), ...warnedOf];
}

export function pageData(graph: TheoremGraph, { title, summary = [], targets = [], run }: RenderOptions): PageData {
  const conventions: Convention[] = [];
  const positions = new Map<string, number>();
  const positionOf = (convention: Convention): number => {
    const key = `${placeOf(convention)}:${convention.text}`;
    const position = positions.get(key) ?? conventions.push(convention) - 1;
    positions.set(key, position);
    return position;
  };
  const nodes = graph.nodes.map(({ blueprint, ...node }) => ({
    ...node,
    ...run?.get(node.id),
    lean: blueprint?.lean ?? [],
    conventions: (node.conventions ?? []).map(positionOf),
  }));
  const weak = shapingEdges(graph.nodes) !== explicitEdges;
  const latex = graph.macros !== undefined;
  const data = { title, summary, nodes, conventions, warnings: graph.warnings, targets, weak, latex };
  return mapStrings(data, pathShortener(filesOf(graph, conventions)));
}
