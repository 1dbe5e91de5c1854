import { readdirSync, statSync } from "node:fs";
import type { Command } from "commander";
import { InputError } from "../../core/errors.js";
import type { TheoremGraph } from "../../core/graph/graph.js";
import { applyScope, type ScopedGraph, type Target } from "../../core/graph/scope.js";
import type { SourceFile } from "../../sources/source.js";
import { formatOf, includesOnDisk, openSources, readSourceFile } from "./files.js";

/** The flags of the same names. */
export interface ScopeOptions {
  target?: readonly string[];
  /** Files that list targets. */
  targets?: readonly string[];
  only?: readonly string[];
  exclude?: readonly string[];
  /** Whether a target also needs what its weak edges lead to. `formalize` wants this. */
  weak?: boolean;
}

export interface LoadedGraph extends ScopedGraph {
  /** The name of the sources' format: `HOL Light`, `Mizar`, `LaTeX`, `Lean` or `Agda`. */
  format: string;
}

export interface LoadedSources extends LoadedGraph {
  /** The graph before it was cut. */
  whole: TheoremGraph;
  /** The files of the format that were read. An include may name any other file, which is none of the source's. */
  files: SourceFile[];
}

async function targetsOf({ target = [], targets = [] }: ScopeOptions): Promise<Target[]> {
  const named = target.map((name) => ({ name }));
  if (targets.length === 0) return named;
  const { readTargets } = await import("../../sources/targets.js");
  return [...named, ...targets.flatMap((path) => readTargets(readSourceFile(path)))];
}

function scoped(
  { graph, format }: Pick<LoadedGraph, "graph" | "format">,
  targets: Target[],
  options: ScopeOptions,
): LoadedGraph {
  const { only = [], exclude = [], weak = false } = options;
  return { format, ...applyScope(graph, { targets, only, exclude, weak }) };
}

/** Reads files or folders of one format into a graph, and cuts it to the scope. */
export async function loadGraph(paths: readonly string[], options: ScopeOptions = {}): Promise<LoadedSources> {
  const targets = await targetsOf(options);
  const { format, roots } = openSources(paths);
  const files = new Map(roots.map((root) => [root.path, root]));
  const onDisk = includesOnDisk();
  const read = (path: string): SourceFile | undefined => {
    const file = onDisk.read(path);
    if (file && formatOf(file.path) === format) files.set(file.path, file);
    return file;
  };
  const graph = await format.read(roots, { ...onDisk, read });
  if (graph.nodes.length === 0) {
    const problem = `${roots[0]?.path}:1: no theorem or definition was found. Is this ${format.name}, and the file that includes the others?`;
    throw new InputError([problem, ...graph.warnings].join("\n"));
  }
  return { ...scoped({ graph, format: format.name }, targets, options), whole: graph, files: [...files.values()] };
}

/** A folder that an assistant recognises only by literate files is a document with some code in it, and no project. */
async function isProject(folder: string): Promise<boolean> {
  // The assistants are slow to load, and a graph of single files needs none.
  const { ASSISTANTS } = await import("../../assistants/index.js");
  const { assistantOf } = await import("../../workspace/user-project.js");
  const assistant = await assistantOf(ASSISTANTS, folder);
  if (!assistant) return false;
  const { isConfiguration, isSource, isLiterate } = ASSISTANTS[assistant].layout;
  return readdirSync(folder).some((name) => isConfiguration(name) || (isSource(name) && !isLiterate?.(name)));
}

/** The first of these paths that is an assistant's project, rather than sources that are read as text. */
export async function firstProject(paths: readonly string[]): Promise<string | undefined> {
  for (const path of paths) {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory() && (await isProject(path))) return path;
  }
  return undefined;
}

export async function loadProjectGraph(path: string, options: ScopeOptions, command: Command): Promise<LoadedGraph> {
  const targets = await targetsOf(options);
  const { readProject } = await import("./project.js");
  return scoped(await readProject(path, command), targets, options);
}
