/** The graph page of a run. */
import { closure, explicitEdges, type GraphNode, restrict, type TheoremGraph } from "../../core/graph/graph.js";
import { groupBy } from "../../core/group-by.js";
import { declarationId } from "../../core/project.js";
import type { RunReport, TheoremReport } from "../../core/report.js";
import type { RunFacts } from "../graph/formats.js";
import { renderHtml } from "../graph/html.js";
import { kernelLines } from "../kernel.js";
import { openGoals } from "./holes.js";
import { costLines, countsLine, headline } from "./summary.js";

function factsOf(theorem: TheoremReport): RunFacts {
  const { status, prover, holes, proof } = theorem;
  // A proof that still waits for the judge has a prover too, but the page does not hold that proof.
  const isShown = status !== "open" || proof !== undefined || holes.some(({ filled }) => filled);
  return { prover: isShown && prover ? prover : undefined, goals: openGoals([theorem]), undelivered: proof };
}

/** The refuted theorems and all that rests on one, be it a theorem of the run or not. */
function restingOnRefuted(nodes: readonly GraphNode[]): Set<string> {
  const edges = nodes.flatMap(({ id, uses }) => uses.map((used) => ({ used, user: id })));
  const edgesTo = groupBy(edges, ({ used }) => used);
  const refuted = nodes.filter(({ status }) => status === "refuted").map(({ id }) => id);
  return closure(nodes, refuted, ({ id }) => edgesTo.get(id)?.map(({ user }) => user) ?? []);
}

/** Draws the run's theorems, what rests on those that are refuted, and all that these use. Without any, it draws `whole`. */
export function renderRunGraph(whole: TheoremGraph, report: RunReport): string {
  const theorems = new Map(report.theorems.map((theorem) => [declarationId(theorem.module, theorem.name), theorem]));
  const run = new Map<string, RunFacts>();
  const nodes = whole.nodes.map((node): GraphNode => {
    const theorem = theorems.get(declarationId(node.group, node.name));
    if (!theorem) return node;
    run.set(node.id, factsOf(theorem));
    return { ...node, status: theorem.status, costUsd: theorem.usd, reason: theorem.reason ?? undefined };
  });
  const kept = closure(nodes, [...run.keys(), ...restingOnRefuted(nodes)], explicitEdges);
  return renderHtml(run.size > 0 ? restrict({ nodes, warnings: [] }, kept) : whole, {
    title: report.run,
    summary: [headline(report), countsLine(report), ...costLines(report.cost), ...kernelLines(report)],
    run,
  });
}
