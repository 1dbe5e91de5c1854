import { delimiter, join } from "node:path";
import type { Machine } from "../../workspace/machine.js";
import type { Confinement } from "../../workspace/process/sandbox.js";
import type { Dependencies } from "./dependencies.js";
import type { LeanTool } from "./tool.js";
import { leanEnvironment, type Toolchain } from "./toolchain.js";

/** Where Lake puts a project's built modules. */
export const OLEANS = ".lake/build/lib/lean";
/** Where it puts their C code, and what it told Lean in order to build each. */
export const INTERMEDIATES = ".lake/build/ir";

/** A Lean project on this worker's disk, with all that it takes to run Lean there. */
export interface LeanSite {
  root: string;
  /** A hash of the toolchain, the tool, the configuration and the dependencies. */
  key: string;
  toolchain: Toolchain;
  tool: LeanTool;
  dependencies: Dependencies;
  /** Where the built modules of the toolchain and the dependencies lie. */
  searchPath: string[];
  machine: Machine;
  /** As in `Checkout`. */
  acrossUpgrade?: boolean;
}

/** What it takes to run the tool on a project, which may be the user's own folder. */
export type ToolSite = Pick<LeanSite, "root" | "toolchain" | "tool" | "searchPath" | "machine"> & {
  dependencies: { packages: readonly { directory: string }[] };
};

/** A module's path without its extension: `A.«b c»` lies in `A/b c`. */
export function modulePath(name: string): string {
  return (name.match(/«[^»]*»|[^.]+/g) ?? []).map((part) => part.replace(/^«|»$/g, "")).join("/");
}

/** The project and its packages. */
export function readableFolders(site: Pick<ToolSite, "root" | "dependencies">): string[] {
  return [site.root, ...site.dependencies.packages.map(({ directory }) => directory)];
}

/** How to run our tool with these arguments in the sandbox, where it can write nothing. */
export function confine(site: ToolSite, words: string[], threads = site.machine.cpus): Confinement {
  return {
    argv: [...site.tool.argv, ...words],
    cwd: site.root,
    env: {
      ...leanEnvironment(site.toolchain, threads),
      // The project comes last, so that nothing it built can stand in for the toolchain or a dependency.
      LEMMAFLEET_SEARCH_PATH: [...site.searchPath, join(site.root, OLEANS)].join(delimiter),
    },
    readable: [site.toolchain.prefix, site.tool.directory, ...readableFolders(site)],
    megabytes: site.machine.megabytesEach,
  };
}
