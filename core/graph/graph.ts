import { z } from "zod";

/** Lemmas, corollaries and schemes are theorems; remarks, examples and exercises are notes. */
export const NodeKind = z.enum(["theorem", "definition", "note"]);
export type NodeKind = z.infer<typeof NodeKind>;

export const NodeStatus = z.enum(["open", "conditional", "proved", "refuted", "assumed"]);
export type NodeStatus = z.infer<typeof NodeStatus>;

/** A point in a file. Both count from 1, and a column counts UTF-16 units after any byte order mark. */
export const Place = z.object({ file: z.string(), line: z.number().int(), column: z.number().int() });
export type Place = z.infer<typeof Place>;

/** What a LaTeX source says of a statement's formalization, and where more can be said. */
export const Blueprint = z.object({
  /** The declarations that `\lean` names. */
  lean: z.array(z.string()),
  statementOk: z.boolean(),
  proofOk: z.boolean(),
  /** Just after `\begin{theorem}[title]`: where `\lean` and `\leanok` can be inserted. */
  statementAt: Place,
  /** Just after the first `\begin{proof}[title]` that belongs to the statement. */
  proofAt: Place.optional(),
});
export type Blueprint = z.infer<typeof Blueprint>;

/** A macro that the author of a LaTeX source defines. */
export const Macro = z.object({
  /** With its backslash. */
  name: z.string(),
  parameters: z.int(),
  /** The value of the first parameter where it is left out. Only an optional parameter has one. */
  optional: z.string().optional(),
  /** What it stands for, with `#1` for the first parameter. */
  body: z.string(),
});
export type Macro = z.infer<typeof Macro>;

/** A passage that holds for the statements after it without being cited, such as "Fix a commutative ring K". */
export const Convention = z.object({ file: z.string(), line: z.number().int(), text: z.string() });
export type Convention = z.infer<typeof Convention>;

/** A theorem that comes with an inductive definition, and that proofs cite by its own name. */
export const GivenTheorem = z.object({
  name: z.string(),
  role: z.enum(["rules", "induction", "cases", "recursion"]),
  /** Empty where the definition's text does not tell. */
  statement: z.string(),
});
export type GivenTheorem = z.infer<typeof GivenTheorem>;

export const GraphNode = z.object({
  /** Unique in the graph, and the source's own wherever the source has one. */
  id: z.string(),
  name: z.string(),
  /** Other names that the source has for it: further labels, the rest of a tuple, the constant that it defines. */
  aliases: z.array(z.string()),
  kind: NodeKind,
  /** The source's own word for it: `lemma`, `scheme`, `exercise`. */
  sourceKind: z.string(),
  /** Its section, article, chapter or module. */
  group: z.string(),
  file: z.string(),
  line: z.number().int(),
  /** What the source calls it in words: `Ruzsa triangle inequality`. */
  title: z.string().optional(),
  /** Earlier declarations that the statement cannot be read without: Mizar's `reserve` and `set`. */
  context: z.string().optional(),
  /** The conventions in force where it stands, in source order. */
  conventions: z.array(Convention).optional(),
  statement: z.string(),
  /** Only an inductive definition has these. Their names are its id and its aliases. */
  theorems: z.array(GivenTheorem).optional(),
  /** The source's proof, or the empty string. */
  proof: z.string(),
  /** Ids of this graph that the source cites outright. */
  uses: z.array(z.string()),
  /** Ids that it only seems to need: constants in its statement, `\ref`s in its proof. None is also in `uses`. */
  weakUses: z.array(z.string()),
  /** What it cites from outside this graph. */
  external: z.array(z.string()),
  /** Whether anything in another group of the whole source uses it, even weakly. Cutting the graph keeps this. */
  usedBeyondGroup: z.boolean(),
  blueprint: Blueprint.optional(),
  status: NodeStatus.optional(),
  costUsd: z.number().optional(),
  /** Why it is not proved. */
  reason: z.string().optional(),
});
export type GraphNode = z.infer<typeof GraphNode>;

/** Nodes come in source order. `uses` and `weakUses` together have no cycle. A warning begins with `file:line: `. */
export const TheoremGraph = z.object({
  nodes: z.array(GraphNode),
  warnings: z.array(z.string()),
  /** Only a LaTeX source has these. Each name comes once, with its last definition. */
  macros: z.array(Macro).optional(),
});
export type TheoremGraph = z.infer<typeof TheoremGraph>;

export type NodeFacts = Pick<GraphNode, "id" | "kind" | "group" | "file" | "line"> & Partial<GraphNode>;

/** A node from what is known of it. The rest is empty, and its name is its id. */
export function makeNode(facts: NodeFacts): GraphNode {
  const { id, kind, group, file, line, ...rest } = facts;
  return {
    id,
    name: id,
    kind,
    group,
    file,
    line,
    uses: [],
    weakUses: [],
    external: [],
    aliases: [],
    usedBeyondGroup: false,
    sourceKind: kind,
    statement: "",
    proof: "",
    ...rest,
  };
}

/** Which ids a node depends on. */
export type Edges = (node: GraphNode) => readonly string[];
export const explicitEdges: Edges = (node) => node.uses;
export const allEdges: Edges = (node) => [...node.uses, ...node.weakUses];

/** The edges that give a graph its shape: the explicit ones or, in a plain textbook that has none, the weak ones. */
export function shapingEdges(nodes: readonly GraphNode[]): Edges {
  return nodes.some((node) => node.uses.length > 0) ? explicitEdges : allEdges;
}

export function byId(nodes: readonly GraphNode[]): Map<string, GraphNode> {
  return new Map(nodes.map((node) => [node.id, node]));
}

export function placeOf(at: { file: string; line: number }): string {
  return `${at.file}:${at.line}`;
}

/** The roots and everything that they need. */
export function closure(nodes: readonly GraphNode[], roots: Iterable<string>, edges: Edges): Set<string> {
  const index = byId(nodes);
  const reached = new Set(roots);
  for (const id of reached) {
    const node = index.get(id);
    if (!node) continue;
    for (const used of edges(node)) reached.add(used);
  }
  return reached;
}

/** The graph of the kept nodes. What they cite outright and is left out becomes external. */
export function restrict(graph: TheoremGraph, kept: ReadonlySet<string>): TheoremGraph {
  const nodes = graph.nodes
    .filter((node) => kept.has(node.id))
    .map((node) => ({
      ...node,
      uses: node.uses.filter((id) => kept.has(id)),
      weakUses: node.weakUses.filter((id) => kept.has(id)),
      external: [...node.external, ...node.uses.filter((id) => !kept.has(id))],
    }));
  return { ...graph, nodes };
}

export function markUsedBeyondGroup(nodes: readonly GraphNode[]): GraphNode[] {
  const index = byId(nodes);
  const beyond = new Set(nodes.flatMap((node) => allEdges(node).filter((id) => index.get(id)?.group !== node.group)));
  return nodes.map((node) => ({ ...node, usedBeyondGroup: beyond.has(node.id) }));
}
