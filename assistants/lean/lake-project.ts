// Lake, as it is run in one checkout. Lake alone can say which modules a project has, since a lakefile may be a program.
// A build in the sandbox cannot write to the dependencies, so listing the modules also builds what they import from
// there, and must come before any build.
import { existsSync, readdirSync } from "node:fs";
import { basename, delimiter, join, normalize, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { z } from "zod";
import { InputError, MachineFault } from "../../core/errors.js";
import type { Module } from "../../core/project.js";
import { BadImport } from "../../workspace/assistant.js";
import { removePlain, writePlain } from "../../workspace/plain-files.js";
import { requireWholeCache } from "./damage.js";
import { pointLakeAt } from "./dependencies.js";
import {
  firstFailedTarget,
  hasSucceeded,
  type LakeOutcome,
  lakeComplaint,
  lakeOutput,
  moduleTarget,
  runLake,
} from "./lake.js";
import {
  defaultTargetsOf,
  findLakefile,
  LAKEFILE_LEAN,
  LAKEFILE_TOML,
  readLakefileToml,
  withUsualFolders,
} from "./lakefile.js";
import { readOrEmpty, readParsed } from "./read-file.js";
import { type LeanSite, modulePath, OLEANS, readableFolders } from "./site.js";

export type ListedModule = Pick<Module, "name" | "file" | "imports">;

const TRANSLATED_LAKEFILE = ".lake/translated.toml";

const ModuleNames = z.array(z.string());

/** Gives nothing where a link may hide more of them. From Node 22 on, a recursive listing would follow that link. */
function leanFilesBeneath(root: string): string[] | undefined {
  const folders = [root];
  const files: string[] = [];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) return undefined;
      // A build could swap a folder there for a link while we list it.
      if (path === join(root, ".lake")) continue;
      if (entry.isDirectory()) folders.push(path);
      else if (path.endsWith(".lean")) files.push(path);
    }
  }
  return files;
}

export class LakeProject {
  /** Lake does not guard a build folder against a second Lake. */
  private readonly oneAtATime = pLimit(1);
  /** The dependencies' modules that are known to be built. */
  private readonly ready = new Set<string>();

  constructor(private readonly site: LeanSite) {}

  /** A failure that is the cache's fault is thrown, and not given. */
  async run(words: string[], signal?: AbortSignal): Promise<LakeOutcome> {
    const outcome = await this.runUnchecked(words, signal);
    if (outcome.kind === "exited" && outcome.code !== 0) await this.ruleOutDamage(outcome.stdout + outcome.stderr);
    return outcome;
  }

  /** Throws a `MachineFault` if what a process complains of comes of files that the cache has lost. */
  async ruleOutDamage(complaint: string): Promise<void> {
    await requireWholeCache(this.site, complaint);
    if (this.ready.size === 0 || !this.namesPackage(complaint)) return;
    const outcome = await this.runUnchecked(["build", "--no-build", ...[...this.ready].map(moduleTarget)]);
    const lost = firstFailedTarget(outcome);
    if (lost) throw new MachineFault(`the build of ${lost}, in the dependencies, has been deleted or changed`);
  }

  private namesPackage(complaint: string): boolean {
    return this.site.dependencies.packages.some(({ directory }) => complaint.includes(directory));
  }

  private runUnchecked(words: string[], signal?: AbortSignal): Promise<LakeOutcome> {
    const { root, toolchain, machine } = this.site;
    const access = { cwd: root, readable: readableFolders(this.site), writable: [join(root, ".lake")] };
    return this.oneAtATime(async () =>
      runLake([...(await this.lakefileFlags()), ...words], access, { toolchain, machine, signal }),
    );
  }

  /** Where the project's lakefile moves Lake's outputs, Lake is given a copy that does not. */
  private async lakefileFlags(): Promise<string[]> {
    const lakefile = findLakefile(this.site.root);
    if (!lakefile) return [];
    const text = await readOrEmpty(lakefile);
    const usual = await readParsed(lakefile, (content) => withUsualFolders(basename(lakefile), content));
    if (!usual || usual === text) return [];
    const copy = join(".lake", basename(lakefile));
    writePlain(this.site.root, copy, usual);
    return ["--file", copy];
  }

  /** Takes the worker's folder, of which the user has never heard, out of the paths in a message. */
  withRelativePaths(message: string): string {
    return message.replaceAll(`${this.site.root}/`, "");
  }

  /** Points Lake at the dependencies where they lie now, and sets the site's search path to match. */
  async attachDependencies(): Promise<void> {
    const { root, toolchain, dependencies } = this.site;
    pointLakeAt(root, dependencies.packages);
    const mayMoveOutputs = findLakefile(root) === join(root, LAKEFILE_LEAN);
    const folders = dependencies.packages.length > 0 || mayMoveOutputs ? await this.leanPath() : [join(root, OLEANS)];
    if (!folders.includes(join(root, OLEANS))) {
      throw new InputError(
        `${LAKEFILE_LEAN} computes its \`buildDir\` or \`leanLibDir\`. Write each as a string, or leave it out.`,
      );
    }
    const ofDependencies = folders.filter((folder) => folder !== "" && folder !== join(root, OLEANS));
    this.site.searchPath = [...new Set([join(toolchain.prefix, "lib/lean"), ...ofDependencies])];
  }

  /** A borrowed package that Lake cannot load may be missing, or older Lakes may want to write its configuration. */
  private async leanPath(): Promise<string[]> {
    const { root, dependencies } = this.site;
    const question = ["env", "printenv", "LEAN_PATH"];
    let outcome = await this.run(question);
    const complaint = outcome.kind === "exited" && outcome.code !== 0 ? outcome.stderr : "";
    if (dependencies.borrowed && this.namesPackage(complaint)) {
      await dependencies.fetch(`Lake cannot load it as it is (${lakeComplaint(outcome)}). Run \`lake build\``);
      pointLakeAt(root, dependencies.packages);
      outcome = await this.run(question);
    }
    return (await this.outputOf(outcome)).trim().split(delimiter);
  }

  /** The default targets' modules and all of the project's that they import, in order of name. */
  async listModules(): Promise<ListedModule[]> {
    const own = new Map<string, ListedModule>();
    const outside = new Set<string>();
    let unseen = [...new Set(await this.defaultRoots())];
    while (unseen.length > 0) {
      for (const module of await this.describe(unseen)) {
        if (module.file.startsWith("..")) outside.add(module.name);
        else own.set(module.name, module);
      }
      const imported = new Set([...own.values()].flatMap(({ imports }) => imports));
      for (const name of this.plainlyOutside([...imported].filter((one) => !own.has(one)))) outside.add(name);
      unseen = [...imported].filter((name) => !own.has(name) && !outside.has(name));
    }
    await this.buildInDependencies([...outside]);
    return [...own.values()]
      .map((module) => ({ ...module, imports: module.imports.filter((name) => own.has(name)) }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Takes it as known that the dependencies which another checkout has found built are so, if they are the same. */
  learnFrom(other: LakeProject): boolean {
    if (this.site.key !== other.site.key || !isDeepStrictEqual(this.site.searchPath, other.site.searchPath))
      return false;
    for (const name of other.ready) this.ready.add(name);
    return true;
  }

  /** Those of these modules that have a source in a package, and could have none in the project. Lake need not be asked. */
  private plainlyOutside(names: readonly string[]): string[] {
    const { root, dependencies } = this.site;
    const fileOf = (name: string): string => `${modulePath(name)}.lean`;
    const packaged = names.filter((name) =>
      dependencies.packages.some(({ directory }) => existsSync(join(directory, fileOf(name)))),
    );
    if (packaged.length === 0) return [];
    const paths = leanFilesBeneath(root);
    if (!paths) return [];
    return packaged.filter((name) => !paths.some((path) => path.endsWith(`/${fileOf(name)}`)));
  }

  private async ask(words: string[]): Promise<string> {
    return this.outputOf(await this.run(words));
  }

  /** The output of a command that fails only when the lakefile or an import line is wrong. */
  private async outputOf(outcome: LakeOutcome): Promise<string> {
    if (outcome.kind !== "exited" || outcome.code === 0) return lakeOutput(outcome, "loading the project");
    // Only a build says which import is bad, and where.
    const detailed = outcome.stderr.includes("bad imports") ? await this.run(["build", "--no-build"]) : outcome;
    const [, path, complaint] =
      (detailed.kind === "exited" && /^error: (.*): (bad import .*)$/m.exec(detailed.stdout)) || [];
    const failure = (detail: string): string => `Lake cannot load the project: ${this.withRelativePaths(detail)}`;
    if (!path || !complaint) throw new InputError(failure(lakeComplaint(outcome)));
    throw new BadImport(normalize(this.withRelativePaths(path)), complaint, failure(`${path}: ${complaint}`));
  }

  /** One answer for each target. */
  private async query(targets: string[]): Promise<unknown[]> {
    if (targets.length === 0) return [];
    const output = await this.ask(["query", "--json", ...targets]);
    return output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  /** Each module's file, relative to the project, and all its imports. */
  private async describe(names: string[]): Promise<ListedModule[]> {
    const answers = await this.query(
      names.map(moduleTarget).flatMap((target) => [`${target}:lean`, `${target}:imports`]),
    );
    return names.map((name, position) => ({
      name,
      file: relative(this.site.root, z.string().parse(answers[2 * position])),
      imports: ModuleNames.parse(answers[2 * position + 1]),
    }));
  }

  /** The path of the project's lakefile as TOML, into which Lake translates a `lakefile.lean`. */
  private async lakefileAsToml(): Promise<string> {
    const { root } = this.site;
    if (findLakefile(root) !== join(root, LAKEFILE_LEAN)) return join(root, LAKEFILE_TOML);
    const translated = join(root, TRANSLATED_LAKEFILE);
    removePlain(root, TRANSLATED_LAKEFILE);
    await this.ask(["translate-config", "toml", translated]);
    return translated;
  }

  private async defaultRoots(): Promise<string[]> {
    const { libraries, programRoots } = defaultTargetsOf(await readLakefileToml(await this.lakefileAsToml()));
    const answers = await this.query(libraries.map((name) => `/${name}:modules`));
    const roots = [...answers.flatMap((names) => ModuleNames.parse(names)), ...programRoots];
    if (roots.length === 0) {
      throw new InputError(
        "No default target of the lakefile is a `lean_lib` or `lean_exe` with a module. Name one in `defaultTargets`.",
      );
    }
    return roots;
  }

  /** Borrowed packages are never written to, so if they lack a module, the machine's own copy takes their place. */
  private async buildInDependencies(imported: string[]): Promise<void> {
    const modules = imported.filter((name) => !this.ready.has(name));
    if (modules.length === 0) return;
    const { dependencies, toolchain } = this.site;
    const outcome = await this.runUnchecked(["build", "--no-build", ...modules.map(moduleTarget)]);
    if (!hasSucceeded(outcome)) {
      if (dependencies.borrowed) {
        const stale = firstFailedTarget(outcome) ?? "what the project imports";
        await dependencies.fetch(
          `${stale} is not built there, or not by the Lean in ${toolchain.prefix}. Run \`lake build\``,
        );
        await this.attachDependencies();
      }
      await dependencies.build(modules);
    }
    for (const name of modules) this.ready.add(name);
  }
}
