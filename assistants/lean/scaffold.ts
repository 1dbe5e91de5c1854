import { join, relative } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Placement, Scaffold, ScaffoldRequest } from "../../workspace/assistant.js";
import { counterparts } from "./counterparts.js";
import { declaredLibraries, findLakefile, LAKEFILE_TOML, newLakefile } from "./lakefile.js";
import { prepareForNewProject, toolchainForNewProject } from "./new-toolchain.js";
import { packagesOf } from "./packages.js";
import { TOOLCHAIN_FILE } from "./toolchain.js";

const EXTENSION = ".lean";

/** New modules go into the first library, unless the requested prefix lies in another. */
async function surveyProject(root: string, request: ScaffoldRequest): Promise<Placement> {
  const lakefile = findLakefile(root) ?? join(root, LAKEFILE_TOML);
  const libraries = await declaredLibraries(lakefile);
  const requested = libraries.find(({ name }) => request.prefix === name || request.prefix?.startsWith(`${name}.`));
  const library = requested ?? libraries[0];
  const prefix = request.prefix ?? library?.name;
  if (!prefix) {
    throw new InputError(`${lakefile} declares no lean_lib for the new modules. Add one, or name it with --module.`);
  }
  const directory = library ? relative(root, join(root, library.folder)) : "";
  const hasMathlib = (await packagesOf(root)).some(({ name }) => name === "mathlib");
  const defaultImports = hasMathlib ? ["Mathlib"] : [];
  return { home: { prefix, directory, extension: EXTENSION }, imports: request.imports ?? defaultImports };
}

async function planProject(request: ScaffoldRequest, cacheDir: string): ReturnType<Scaffold["planProject"]> {
  const { prefix = request.name, imports = [] } = request;
  const library = prefix.replace(/\..*/, "");
  return {
    home: { prefix, directory: "", extension: EXTENSION },
    imports,
    files: {
      [LAKEFILE_TOML]: newLakefile(library),
      [TOOLCHAIN_FILE]: `${await toolchainForNewProject(cacheDir)}\n`,
      ".gitignore": "/.lake\n",
      [library + EXTENSION]: "",
    },
  };
}

export const scaffold: Scaffold = {
  reservedNames: ["Lean", "Init", "Std", "Lake", "Main", "Mathlib", "Batteries", "Type", "Prop", "Sort"],
  assumeRefusal: null,
  followsBlueprints: true,
  counterparts,
  surveyProject,
  prepareForNewProject,
  planProject,
};
