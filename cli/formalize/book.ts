// Makes a `Book` of the user's sources: it cuts their graph to what the targets need, adds an item for each name that is
// cited from outside, and plans the modules.
import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { ASSISTANTS } from "../../assistants/index.js";
import { InputError } from "../../core/errors.js";
import type { Book, Item, SourceText } from "../../core/formalize/book.js";
import { planPieces } from "../../core/formalize/pieces.js";
import { globMatcher } from "../../core/globs.js";
import {
  allEdges,
  type Blueprint,
  closure,
  type GraphNode,
  type Place,
  restrict,
  type TheoremGraph,
} from "../../core/graph/graph.js";
import { dependencyOrder } from "../../core/graph/order.js";
import { applyScope } from "../../core/graph/scope.js";
import { hashOf } from "../../workspace/hash.js";
import { loadGraph, type ScopeOptions } from "../graph/load.js";
import { coreFilesOf } from "../graph/neighbours.js";
import { withCounterparts } from "./counterparts.js";
import type { Destination } from "./destination.js";
import { foreignNodes, type OutsideNames, withOutsideNamesApart } from "./foreign.js";
import { shortPathsAmong } from "./places.js";

/** Ten times the Jordan curve theorem with all that it cites. */
const MOST_ITEMS = 25_000;
/** In characters, as JSON. Every turn reads the book, so of a source larger than this only the definitions are spare. */
const LARGEST_SPARE = 8_000_000;
const FINGERPRINT_LENGTH = 16;
/** A fingerprint ignores white space and a blueprint's marks, which delivery itself adds. */
const UNFINGERPRINTED = /\\(?:lean|uses)\s*\{[^}]*\}|\\(?:leanok|mathlibok|notready)\b|\s+/g;

export interface LoadedBook {
  book: Book;
  text: SourceText;
  warnings: string[];
  /** The file with the most names comes first. */
  outside: OutsideNames[];
}

/** What decides how a node of the graph becomes an item. */
interface ItemRules {
  /** A file's name in places. */
  shortPath(file: string): string;
  mayAssume(id: string): boolean;
  isTarget(node: GraphNode): boolean;
  /** The project's root, if the source is a blueprint whose marks count. */
  blueprintRoot: string | null;
  /** Whether the source's format can state conventions. */
  hasConventions: boolean;
}

/** A blueprint's marks, with their places made relative to the project, where delivery looks for the files. */
function relativeBlueprint({ statementAt, proofAt, ...marks }: Blueprint, root: string): Blueprint {
  const moved = (place: Place): Place => ({ ...place, file: relative(root, realpathSync(place.file)) });
  const blueprint = { ...marks, statementAt: moved(statementAt) };
  return proofAt ? { ...blueprint, proofAt: moved(proofAt) } : blueprint;
}

function hasBlueprintMarks({ blueprint, uses }: GraphNode): boolean {
  return blueprint !== undefined && (uses.length > 0 || blueprint.lean.length > 0 || blueprint.statementOk);
}

function fingerprintOf(text: string): string {
  return hashOf(text.replace(UNFINGERPRINTED, "")).slice(0, FINGERPRINT_LENGTH);
}

function itemOf(node: GraphNode, foreign: boolean, rules: ItemRules): Item {
  const { id, kind, sourceKind, title = "", context = "", statement, proof, file, line, blueprint } = node;
  // What a nearby file says of a foreign item is a help, and no part of the source.
  const fingerprint = fingerprintOf(foreign ? "" : context + statement);
  const item: Item = {
    id,
    kind,
    sourceKind,
    title,
    context,
    statement,
    proof,
    foreign,
    place: file ? `${rules.shortPath(file)}:${line}` : "",
    cites: [...node.uses, ...node.external],
    mentions: node.weakUses,
    assumable: kind !== "definition" && (foreign || !proof.trim()) && rules.mayAssume(id),
    target: rules.isTarget(node),
    fingerprint,
    ...(node.theorems && { theorems: node.theorems }),
  };
  if (node.conventions?.length) {
    item.conventions = node.conventions.map((one) => ({
      place: `${rules.shortPath(one.file)}:${one.line}`,
      text: one.text,
    }));
  }
  // An item without conventions has this part too, so that the first one to be added is noticed.
  if (rules.hasConventions && !foreign) {
    item.fingerprint += `+${fingerprintOf((node.conventions ?? []).map(({ text }) => text).join(""))}`;
  }
  if (!blueprint || rules.blueprintRoot === null) return item;
  return { ...item, blueprint: relativeBlueprint(blueprint, rules.blueprintRoot) };
}

function requireEachGlobMatches(assume: readonly string[], items: readonly Item[], format: string): void {
  // HOL Light cites a definition as it does a theorem, so a user cannot tell which an outside name is.
  const named = items.filter(({ assumable, foreign }) => assumable || (foreign && format === "HOL Light"));
  for (const glob of assume) {
    const matches = globMatcher([glob]);
    if (named.some(({ id }) => matches(id))) continue;
    throw new InputError(
      `--assume ${glob} matches no theorem that is cited without a proof. One that the source proves can be assumed once --exclude leaves it out.`,
    );
  }
}

/** All of the source but what `--exclude` leaves out. */
function allowedPart(whole: TheoremGraph, { exclude = [] }: ScopeOptions): TheoremGraph {
  return applyScope(whole, { targets: [], only: [], exclude, weak: true }).graph;
}

/** What the targets need. `--only` never cuts a statement off from the definitions that it is made of. */
function plannedPart(allowed: TheoremGraph, scoped: TheoremGraph, targets: readonly string[]): TheoremGraph {
  // What HOL Light's core defines, down to `/\` and `SUC`, is the library's to give.
  const core = scoped.nodes.length < allowed.nodes.length ? coreFilesOf(scoped) : new Set();
  const isDefinition = ({ kind, file }: GraphNode): boolean => kind === "definition" && !core.has(file);
  const definitions = new Set(allowed.nodes.filter(isDefinition).map(({ id }) => id));
  const inScope = closure(scoped.nodes, targets, allEdges);
  const definitionsUsed = (node: GraphNode): string[] => node.weakUses.filter((id) => definitions.has(id));
  return { ...restrict(allowed, closure(allowed.nodes, inScope, definitionsUsed)), warnings: scoped.warnings };
}

function spareItems(allowed: TheoremGraph, planned: readonly Item[], rules: ItemRules): Item[] {
  const ids = new Set(planned.map(({ id }) => id));
  const spare = allowed.nodes.filter(({ id }) => !ids.has(id)).map((node) => itemOf(node, false, rules));
  return JSON.stringify(spare).length <= LARGEST_SPARE ? spare : spare.filter(({ kind }) => kind === "definition");
}

export async function loadBook(
  sources: readonly string[],
  scope: ScopeOptions,
  assume: readonly string[],
  destination: Destination,
): Promise<LoadedBook> {
  const { root, home, assistant } = destination;
  const { graph: scoped, whole, files: read, targets, format } = await loadGraph(sources, { ...scope, weak: true });
  if (targets.length === 0) {
    throw new InputError("the sources hold only remarks and examples. Name those that you want with --target.");
  }
  const allowed = allowedPart(withOutsideNamesApart(whole), scope);
  const graph = plannedPart(allowed, scoped, targets);
  const { foreign, outside, coreNames, warnings } = await foreignNodes(graph, whole);
  if (graph.nodes.length + foreign.length > MOST_ITEMS) {
    throw new InputError(
      `the targets need more than the ${MOST_ITEMS} items that one run may have. Choose some with --target.`,
    );
  }

  const own = dependencyOrder(graph.nodes, allEdges);
  const files = new Set([...foreign, ...own].map(({ file }) => file).filter(Boolean));
  const named = Boolean(scope.target?.length || scope.targets?.length);
  const targeted = new Set(targets);
  const isBlueprint = ASSISTANTS[assistant].scaffold.followsBlueprints && own.some(hasBlueprintMarks);
  const rules: ItemRules = {
    shortPath: shortPathsAmong([...files]),
    mayAssume: globMatcher(
      assume,
      [...foreign, ...own].map(({ id }) => id),
    ),
    isTarget: ({ id, kind }) => targeted.has(id) && (named || kind === "theorem"),
    blueprintRoot: isBlueprint ? root : null,
    hasConventions: format === "LaTeX",
  };
  const items = [...foreign.map((node) => itemOf(node, true, rules)), ...own.map((node) => itemOf(node, false, rules))];
  requireEachGlobMatches(assume, items, format);

  const pieces = planPieces(items, new Map(graph.nodes.map(({ id, group }) => [id, group])), home);
  const planned = { format, named, items, pieces, spare: spareItems(allowed, items, rules), macros: whole.macros };
  const book = await withCounterparts(planned, coreNames, destination);
  const text = read.map((file) => ({ path: rules.shortPath(file.path), text: file.text }));
  return { book, text, warnings: [...graph.warnings, ...warnings], outside };
}
