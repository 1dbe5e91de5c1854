// What HOL Light's core, and the files that are loaded after it, say of the names that a source cites from outside.
import type { GraphNode } from "../../core/graph/graph.js";
import { isDerived, mappedPremises } from "../../sources/hol-light/statements.js";
import { freeWords } from "../../sources/hol-light/terms.js";
import { type Neighbours, nodesByName } from "../graph/neighbours.js";

/** The most theorems that are quoted beside one that is derived from them. */
const MOST_PREMISES = 12;
/** The most steps of `let A = B` that are followed. */
const MOST_RENAMINGS = 10;

/** It ends the id of an outside name that the source goes on to bind itself, as `#1` ends that of its first binding. */
export const OUTSIDE_BINDING = "#0";

export function citedName(id: string): string {
  return id.endsWith(OUTSIDE_BINDING) ? id.slice(0, -OUTSIDE_BINDING.length) : id;
}

export interface Cited {
  id: string;
  known: GraphNode | undefined;
}

/** Which names have the meaning that HOL Light's core gives them. */
export interface CoreNames {
  /** The core's name for each name that is cited from outside and means one of the core's theorems. */
  theorems: ReadonlyMap<string, string>;
  /** The names that files outside the core bind. A constant of such a name may have been given another meaning. */
  rebound: ReadonlySet<string>;
}

function isSameBinding(one: GraphNode, other: GraphNode | undefined): boolean {
  return one.file === other?.file && one.line === other.line;
}

function statesTheSame(one: GraphNode, other: GraphNode): boolean {
  return one.statement.replace(/\s+/g, "") === other.statement.replace(/\s+/g, "");
}

/** The theorems that a node's expression names. There are none for a node whose file is not known to be loaded. */
function premisesOf(node: GraphNode, { core, earlier }: Neighbours): GraphNode[] {
  const home = [core, earlier].find((nodes) => isSameBinding(node, nodes.get(node.id)));
  const own = home?.get(node.id);
  if (!home || !own) return [];
  return [...own.uses.flatMap((id) => home.get(id) ?? []), ...own.external.flatMap((name) => core.get(name) ?? [])];
}

/** After `let A = B`, the name A is only another name for B. */
function originalOf(cited: Cited, around: Neighbours): Cited {
  let original = cited;
  for (let step = 0; step < MOST_RENAMINGS && original.known && isDerived(original.known); step++) {
    const { statement } = original.known;
    const known = premisesOf(original.known, around).find(({ name }) => name === statement);
    if (!known) break;
    original = { id: statement, known };
  }
  return original;
}

/** Of `let [A; B] = map lift [P; Q]`, only P is behind A. */
function ownPremisesOf(node: GraphNode, around: Neighbours): GraphNode[] {
  const premises = premisesOf(node, around);
  const mapped = mappedPremises(node.statement);
  if (mapped.length === 0) return premises;
  const loaded = new Set([...around.core.values(), ...around.earlier.values()]);
  const names = [...loaded].filter((other) => isSameBinding(node, other)).map(({ id }) => id);
  if (names.length !== mapped.length) return premises;
  return premises.filter(({ name }) => name === mapped[names.indexOf(node.id)]);
}

/** The statements behind a theorem that a rule derives, since its own is only an expression. */
export function premisesText(node: GraphNode, around: Neighbours): string {
  const premises = isDerived(node) ? ownPremisesOf(node, around) : [];
  if (premises.length > MOST_PREMISES) return "";
  const lines = premises.map((premise) => {
    const original = originalOf({ id: premise.id, known: premise }, around).known ?? premise;
    return `It is derived from ${premise.name}: ${original.statement}`;
  });
  return lines.join("\n");
}

/**
 * A name has the core's meaning if it is the core's binding or repeats its statement, and if that statement mentions
 * nothing that the source defines for itself. Where the core is not at hand, a name that no file binds can only be the
 * core's. Nothing is sure if a file that is loaded before the source is missing.
 */
export function coreNamesOf(cited: readonly Cited[], own: readonly GraphNode[], around: Neighbours): CoreNames {
  const { core, isComplete, earlier } = around;
  const coreFiles = new Set([...core.values()].map(({ file }) => file));
  const nearby = [...earlier.values(), ...cited.flatMap(({ known }) => known ?? [])];
  const defined = [...own, ...nearby.filter(({ file }) => !coreFiles.has(file))];
  const redefined = new Set(nodesByName(defined.filter(({ kind }) => kind === "definition")).keys());
  const isCore = ({ id, known }: Cited): boolean => {
    const basic = core.get(citedName(id));
    if (!known || !basic) return !known && core.size === 0;
    return statesTheSame(known, basic) && !freeWords(basic.statement).some((word) => redefined.has(word));
  };
  const theorems = new Map<string, string>();
  for (const one of isComplete ? cited : []) {
    const meant = [one, originalOf(one, around)].find(isCore);
    if (meant) theorems.set(one.id, citedName(meant.id));
  }
  // A theorem named after a constant can be all that shows of its new definition, as with `sum` in Library/analysis.ml.
  const stated = defined.filter((node) => !isDerived(node));
  return { theorems, rebound: new Set([...redefined, ...stated.map(({ name }) => name)]) };
}
