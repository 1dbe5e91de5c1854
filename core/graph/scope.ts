import { distance } from "fastest-levenshtein";
import { InputError } from "../errors.js";
import { type GlobSubject, globMatcher, scopeMatcher } from "../globs.js";
import { allEdges, closure, type GraphNode, restrict, shapingEdges, type TheoremGraph } from "./graph.js";

export interface Target {
  name: string;
  /** `file:line`, if it comes from a list. */
  place?: string;
  description?: string;
}

export interface GraphScope {
  targets: readonly Target[];
  only: readonly string[];
  exclude: readonly string[];
  /** Whether a target also needs what its weak edges lead to. It always does in a source with no other edges. */
  weak: boolean;
}

export interface ScopedGraph {
  graph: TheoremGraph;
  /** The ids asked for; where none was named, those of every theorem and definition in scope. */
  targets: string[];
}

const MOST_REPORTED = 20;
const MOST_SUGGESTED = 3;
/** A name is near if so few edits lead to it, or one for every few characters of a longer name. */
const FEW_EDITS = 2;
const CHARACTERS_PER_EDIT = 3;

/** Up to three of `names` that `wanted` may have been meant for, nearest first. */
export function nearNames(wanted: string, names: Iterable<string>): string[] {
  const lower = wanted.toLowerCase();
  const mostEdits = Math.max(FEW_EDITS, lower.length / CHARACTERS_PER_EDIT);
  return [...new Set(names)]
    .map((name) => ({ name, edits: distance(lower, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= mostEdits || name.toLowerCase().includes(lower))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST_SUGGESTED)
    .map(({ name }) => name);
}

function suggestion(wanted: string, names: string[], otherwise: string): string {
  const near = nearNames(wanted, names);
  return near.length > 0 ? `Did you mean ${near.join(", ")}?` : otherwise;
}

/** The ways to name a node, surest first. */
const NAMINGS: ((node: GraphNode, name: string) => boolean)[] = [
  (node, name) => node.id === name,
  (node, name) => node.name === name || node.aliases.includes(name),
  (node, name) => node.blueprint?.lean.includes(name) ?? false,
  (node, name) => node.title?.toLowerCase() === name.normalize().replace(/\s+/g, " ").toLowerCase(),
  // Lists of targets write "Theorem 2.3 (Ruzsa)".
  (node, name) => name.endsWith(")") && node.aliases.some((alias) => name.startsWith(`${alias} (`)),
];

function nodesNamed(nodes: readonly GraphNode[], name: string): GraphNode[] {
  for (const isNamed of NAMINGS) {
    const found = nodes.filter((node) => isNamed(node, name));
    if (found.length > 0) return found;
  }
  return [];
}

function resolveTargets(nodes: readonly GraphNode[], targets: readonly Target[]): string[] {
  const found = targets.map((target) => ({ ...target, ids: nodesNamed(nodes, target.name).map(({ id }) => id) }));
  const wrong = found.filter(({ ids }) => ids.length !== 1);
  if (wrong.length === 0) return [...new Set(found.flatMap(({ ids }) => ids))];
  const names = nodes.flatMap((node) => [node.id, ...node.aliases, ...(node.title ? [node.title] : [])]);
  const lines = wrong.slice(0, MOST_REPORTED).map(({ name, place, ids }) => {
    const problem =
      ids.length > 1
        ? `the target ${name} could be ${ids.join(" or ")}. Name one of these.`
        : `unknown target ${name}. ${suggestion(name, names, "`lemmafleet graph --format csv` lists the names.")}`;
    return place ? `${place}: ${problem}` : problem;
  });
  if (wrong.length > lines.length) lines.push(`And ${wrong.length - lines.length} more.`);
  if (wrong.some(({ place }) => place)) lines.push("Correct the list, or pass over a name in it with --exclude NAME.");
  throw new InputError(lines.join("\n"));
}

function subjectOf({ id, name, aliases, group, file }: GraphNode): GlobSubject {
  return { names: [id, name, ...aliases], paths: [group, file] };
}

function matchesSomeNode(glob: string, nodes: readonly GraphNode[]): boolean {
  const matches = scopeMatcher([glob]);
  return nodes.some((node) => matches(subjectOf(node)));
}

function describeUnmatched(flag: string, glob: string, nodes: readonly GraphNode[]): string {
  const names = nodes.flatMap(({ id, group }) => [id, group]);
  return `${flag} ${glob} matches no name, group or path. ${suggestion(glob, names, "Check its spelling.")}`;
}

/** An `--only` that matches nothing is an error. Gives a warning for each such `--exclude`. */
function checkGlobs(nodes: readonly GraphNode[], { targets, only, exclude }: GraphScope): string[] {
  const unmatched = only.find((glob) => !matchesSomeNode(glob, nodes));
  if (unmatched !== undefined) throw new InputError(describeUnmatched("--only", unmatched, nodes));
  const matchesSomeTarget = (glob: string): boolean => {
    const matches = globMatcher([glob]);
    return targets.some(({ name }) => matches(name));
  };
  return exclude
    .filter((glob) => !matchesSomeNode(glob, nodes) && !matchesSomeTarget(glob))
    .map((glob) => describeUnmatched("--exclude", glob, nodes));
}

/** Keeps what the targets need and, of that, what `only` matches and `exclude` does not. */
export function applyScope(graph: TheoremGraph, scope: GraphScope): ScopedGraph {
  const { nodes } = graph;
  if ([...scope.only, ...scope.exclude].includes(""))
    throw new InputError("--only and --exclude need a name or a glob, and one is empty.");
  const known = nodes.flatMap((node) => subjectOf(node).names);
  const isExcludedName = globMatcher(scope.exclude, known);
  const wanted = scope.targets.filter(({ name }) => !isExcludedName(name));
  const named = resolveTargets(nodes, wanted);
  const edges = scope.weak ? allEdges : shapingEdges(nodes);
  const needed = scope.targets.length > 0 ? closure(nodes, named, edges) : undefined;
  const warnings = [...graph.warnings, ...checkGlobs(nodes, scope)];

  const isChosen = scopeMatcher(scope.only, known);
  const isExcluded = scopeMatcher(scope.exclude, known);
  const kept = nodes
    .filter((node) => needed?.has(node.id) ?? true)
    .filter((node) => scope.only.length === 0 || isChosen(subjectOf(node)))
    .filter((node) => !isExcluded(subjectOf(node)));
  if (kept.length === 0 && nodes.length > 0)
    throw new InputError("--target, --only and --exclude together leave nothing. Widen one of them.");
  const ids = new Set(kept.map(({ id }) => id));
  const targets = needed
    ? named.filter((id) => ids.has(id))
    : kept.filter(({ kind }) => kind !== "note").map(({ id }) => id);
  return { graph: restrict({ ...graph, warnings }, ids), targets };
}
