// Finds what a graph's external names stand for. A name means, in this order: its last binding in the files that are
// known to be loaded before the source, the core's, and a binding in another file of the same folders.
import { dirname } from "node:path";
import { InputError } from "../../core/errors.js";
import type { GraphNode, TheoremGraph } from "../../core/graph/graph.js";
import { groupBy } from "../../core/group-by.js";
import type { SourceFormat } from "../../sources/formats.js";
import type { Preloaded } from "../../sources/hol-light/preloaded.js";
import { type Includes, stemOf } from "../../sources/source.js";
import { formatOf, includesOnDisk, readSourceFile, sourcesIn } from "./files.js";

type NodesByName = Map<string, GraphNode>;

export interface Neighbour {
  file: string;
  /** The external names that it defines, each with its node. No name is in two neighbours. */
  defines: NodesByName;
}

export interface Neighbours {
  /** Those that define most come first. */
  neighbours: Neighbour[];
  /** All that HOL Light's core defines. It is empty for another format, or if the core is not found. */
  core: NodesByName;
  /** All that is known to be loaded between the core and the source. */
  earlier: NodesByName;
  /** Every file that is loaded before the source was found, so none can have given a name another meaning unseen. */
  isComplete: boolean;
  /** Why some files could not be searched. */
  warnings: string[];
}

const NO_INCLUDES: Includes = { read: () => undefined, searchPath: [] };

/** A node's id counts for more than another's alias, which may be only a constant's name. */
export function nodesByName(nodes: readonly GraphNode[]): NodesByName {
  const aliases = nodes.flatMap((node) => node.aliases.map((name) => [name, node] as const));
  const theorems = nodes.flatMap((node) => (node.theorems ?? []).map(({ name }) => [name, node] as const));
  return new Map([...aliases, ...nodes.map((node) => [node.id, node] as const), ...theorems]);
}

/** The other files of the format in the same folders. Where a name tells which file defines it, only those files. */
function candidatesBeside(own: ReadonlySet<string>, format: SourceFormat, wanted: ReadonlySet<string>): string[] {
  const folders = new Set([...own].map(dirname));
  const others = [...folders].flatMap(sourcesIn).filter((file) => !own.has(file) && formatOf(file) === format);
  if (!format.homeOf) return others;
  const homes = new Set([...wanted].map(format.homeOf));
  return others.filter((file) => homes.has(stemOf(file).toUpperCase()));
}

async function unlessUnreadable<T>(warnings: string[], read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warnings.push(error.message);
    return undefined;
  }
}

/** Each file is read alone. Of two that define a name, the one that defines more of the wanted names is taken. */
async function definedIn(
  files: readonly string[],
  format: SourceFormat,
  wanted: ReadonlySet<string>,
  warnings: string[],
): Promise<NodesByName> {
  const found: [string, GraphNode][][] = [];
  for (const file of files) {
    const graph = await unlessUnreadable(warnings, () => format.read([readSourceFile(file)], NO_INCLUDES));
    found.push([...nodesByName(graph?.nodes ?? [])].filter(([name]) => wanted.has(name)));
  }
  const mostFirst = found.sort((a, b) => b.length - a.length);
  return new Map(mostFirst.reverse().flat());
}

/** The files of HOL Light's core, if the graph is read from among or below them. */
export function coreFilesOf({ nodes }: TheoremGraph): Set<string> {
  const last = nodes.at(-1)?.file ?? "";
  const core = formatOf(last)?.preloadedFor?.(last, includesOnDisk()).core ?? [];
  return new Set(core.map(({ file }) => file));
}

/** The files around a graph's own that define its external names. Given as sources too, they make those names nodes. */
export async function findNeighbours(graph: TheoremGraph): Promise<Neighbours> {
  const own = new Set(graph.nodes.map(({ file }) => file));
  const last = graph.nodes.at(-1)?.file ?? "";
  const format = formatOf(last);
  const wanted = new Set(graph.nodes.flatMap(({ external }) => external));
  const warnings: string[] = [];
  if (!format || wanted.size === 0)
    return { neighbours: [], core: new Map(), earlier: new Map(), isComplete: true, warnings };

  const preload = (): Preloaded => format.preloadedFor?.(last, includesOnDisk()) ?? { core: [] };
  const preloaded = await unlessUnreadable(warnings, preload);
  const core = nodesByName(preloaded?.core ?? []);
  const earlier = nodesByName(preloaded?.earlier?.nodes ?? []);
  const searched = new Set([...core.values(), ...earlier.values()].map(({ file }) => file));
  const missing = new Set([...wanted].filter((name) => !earlier.has(name) && !core.has(name)));
  const others = missing.size > 0 ? candidatesBeside(own, format, missing).filter((file) => !searched.has(file)) : [];
  const beside = await definedIn(others, format, missing, warnings);

  const defined = [...wanted].flatMap((name) => {
    const node = earlier.get(name) ?? core.get(name) ?? beside.get(name);
    return node ? [[name, node] as const] : [];
  });
  const neighbours = [...groupBy(defined, ([, node]) => node.file)]
    .map(([file, names]) => ({ file, defines: new Map(names.sort(([, a], [, b]) => a.line - b.line)) }))
    .sort((a, b) => b.defines.size - a.defines.size);
  // HOL Light's reader warns of nothing but files that it cannot find.
  const isComplete = preloaded !== undefined && preloaded.earlier?.isComplete !== false && graph.warnings.length === 0;
  return { neighbours, core, earlier, isComplete, warnings };
}
