/**
 * A HOL Light file does not say all that is loaded before it. The core always is, and a development's `make.ml` often
 * loads its files in order, so that they need not load each other.
 */
import { dirname, join } from "node:path";
import type { GraphNode } from "../../core/graph/graph.js";
import { findInclude, type Includes, type SourceFile } from "../source.js";
import { readHolLight } from "./read.js";

export interface Preloaded {
  /** Empty if the core is not found. */
  core: GraphNode[];
  /** What `make.ml` loads first. It is missing unless there is a `make.ml` that loads the file. */
  earlier?: { nodes: GraphNode[]; isComplete: boolean };
}

/** HOL Light's own `hol.ml` stands beside its kernel, unlike a user's file of that name. */
function coreAround(folder: string, includes: Includes): GraphNode[] {
  const kernel = findInclude(["fusion.ml"], [folder], includes);
  const loader = kernel && includes.read(join(dirname(kernel.path), "hol.ml"));
  return loader ? readHolLight([loader], includes).nodes : [];
}

function loadedBefore(path: string, includes: Includes): Preloaded["earlier"] {
  const make = includes.read(join(dirname(path), "make.ml"));
  if (!make || make.path === path) return undefined;
  let isReached = false;
  // From the file itself on, every file is read as empty.
  const read = (wanted: string): SourceFile | undefined => {
    const file = isReached ? { path: wanted, text: "" } : includes.read(wanted);
    isReached ||= file?.path === path;
    return file && isReached ? { ...file, text: "" } : file;
  };
  const { nodes, warnings } = readHolLight([make], { ...includes, read });
  return isReached ? { nodes, isComplete: warnings.length === 0 } : undefined;
}

export function preloadedFor(path: string, includes: Includes): Preloaded {
  const core = coreAround(dirname(path), includes);
  const earlier = loadedBefore(path, includes);
  return earlier ? { core, earlier } : { core };
}
