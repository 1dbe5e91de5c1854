import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { hasOwnHole, type LooseHole } from "../../core/judge/audit.js";
import type { Declaration, Diagnostic, Module } from "../../core/project.js";
import type {
  AuditedModule,
  BuildOutcome,
  Checker,
  Checkout,
  CheckRules,
  Project,
  SetAside,
} from "../../workspace/assistant.js";
import { hashOf } from "../../workspace/hash.js";
import type { Machine } from "../../workspace/machine.js";
import { readSource, readSourceIfAny } from "../../workspace/sources.js";
import { artifactOf, auditModules, withExampleRecords } from "./audit/audit.js";
import { unfinishedExamples } from "./audit/examples.js";
import { type KeptExamples, replayExamples } from "./audit/followed-examples.js";
import { type GuardedProject, guardChange } from "./checker/change-guard.js";
import { LeanChecker, refutationText } from "./checker/checker.js";
import { LeanModule } from "./checker/module.js";
import { unfinishedExamplesOf } from "./checker/row-names.js";
import { Dependencies } from "./dependencies.js";
import { earlyModules } from "./early-load.js";
import { hasSucceeded, type LakeOutcome, lakeComplaint, lakeDiagnostics, lakeOutput, moduleTarget } from "./lake.js";
import { LakeProject, type ListedModule } from "./lake-project.js";
import { LAKEFILES } from "./lakefile.js";
import { LastBuild } from "./last-build.js";
import { takeOfferedBuild } from "./own-build.js";
import { folderName, hasRemotePackages } from "./packages.js";
import { setAside } from "./set-aside.js";
import type { LeanSite } from "./site.js";
import { headsOf, openNamespace } from "./syntax/declarations.js";
import { isHoleWarning } from "./syntax/messages.js";
import { obtainTool } from "./tool.js";
import { obtainToolchain } from "./toolchain.js";

const BYTE_ORDER_MARK = "\uFEFF";
/** An open module remembers its index, which takes a process to make. Each counts as its source and a little more. */
const OPEN_MODULE_BYTES = { inAll: 2 ** 26, besideSource: 2 ** 12 };

/** These modules and all of the project's that they import. */
function withImports(names: readonly string[], listed: readonly ListedModule[]): ListedModule[] {
  const byName = new Map(listed.map((module) => [module.name, module]));
  const reached = new Set(names);
  for (const name of reached) {
    for (const imported of byName.get(name)?.imports ?? []) reached.add(imported);
  }
  return [...reached].flatMap((name) => byName.get(name) ?? []);
}

export class LeanProject implements Project {
  readonly root: string;
  /** What `modules` last found. */
  private listed?: Promise<ListedModule[]>;
  private lastBuild: LastBuild;
  private readonly opened = new LRUCache<string, LeanModule>({
    maxSize: OPEN_MODULE_BYTES.inAll,
    sizeCalculation: ({ source }) => source.length + OPEN_MODULE_BYTES.besideSource,
  });

  private constructor(
    private readonly site: LeanSite,
    private readonly lake: LakeProject,
    private readonly owner: Checkout["owner"],
  ) {
    this.root = site.root;
    this.lastBuild = new LastBuild(site.root);
  }

  static async open(checkout: Checkout, machine: Machine): Promise<LeanProject> {
    const { root } = checkout;
    const toolchain = await obtainToolchain(checkout.toolchain, machine, await hasRemotePackages(root));
    const tool = await obtainTool(toolchain, machine);
    const dependencies = await Dependencies.open(checkout, toolchain, machine);
    const lakefiles = LAKEFILES.flatMap((name) => readSourceIfAny(root, name) ?? []);
    const key = hashOf(tool.version, dependencies.key, ...lakefiles);
    const site: LeanSite = { root, key, toolchain, tool, dependencies, searchPath: [], machine };
    const lake = new LakeProject(site);
    await lake.attachDependencies();
    site.acrossUpgrade = checkout.acrossUpgrade;
    return new LeanProject(site, lake, checkout.owner);
  }

  get libraries(): Record<string, string> {
    const cloned = this.site.dependencies.packages.filter(({ directory }) => existsSync(directory));
    const packages = cloned.map((placed) => [folderName(placed.package), placed.directory]);
    return { ...Object.fromEntries(packages), lean: join(this.site.toolchain.prefix, "src/lean") };
  }

  modules(): Promise<ListedModule[]> {
    this.listed = this.lake.listModules();
    return this.listed;
  }

  async learnFrom(other: Project): Promise<void> {
    if (!(other instanceof LeanProject)) return;
    const listed = await other.listed?.catch(() => undefined);
    if (listed && this.lake.learnFrom(other.lake)) this.listed = Promise.resolve(listed);
  }

  async guard(...[edits, { signal }]: Parameters<Project["guard"]>): ReturnType<Project["guard"]> {
    const listed = await this.knownModules();
    const reachedFrom = ({ name }: ListedModule): ListedModule[] => withImports([name], listed);
    const setUp: GuardedProject["setUp"] = async ({ file, imports }) => {
      const outcome = await this.runSetUp(file, signal);
      if (hasSucceeded(outcome)) return { kind: "set-up", setup: JSON.parse(outcome.stdout) };
      // Only a build says what is wrong with the imports, and where. With no target, it would build this module too.
      const built = imports.length > 0 ? await this.build(imports, signal) : undefined;
      return built && built.kind !== "built" ? built : { kind: "crashed", detail: lakeComplaint(outcome) };
    };
    return guardChange({ site: this.site, reachedFrom, setUp, signal }, listed, edits);
  }

  async takeOfferedBuild(modules: readonly string[]): Promise<void> {
    if (this.owner) await takeOfferedBuild(this.site.machine.cacheDir, this.owner, this.root, modules);
  }

  async build(modules: readonly string[], signal?: AbortSignal): Promise<BuildOutcome> {
    const listed = await this.knownModules();
    this.lastBuild = new LastBuild(this.root);
    const outcome = await this.lake.run(["build", ...modules.map(moduleTarget)], signal);
    if (outcome.kind !== "exited") return outcome;
    const diagnostics = lakeDiagnostics(outcome);
    if (outcome.code !== 0) {
      const errors = diagnostics.filter(({ severity }) => severity === "error");
      if (errors.length === 0) return { kind: "crashed", detail: lakeComplaint(outcome) };
      return { kind: "failed", diagnostics: errors.map((error) => this.explain(error, listed)) };
    }
    const warnings = diagnostics.filter(({ file, message }) => file && !isHoleWarning(message));
    const built = withImports(modules, listed);
    this.lastBuild = new LastBuild(this.root, new Set(built.map(({ name }) => name)), diagnostics);
    return { kind: "built", modules: built, warnings };
  }

  async prepareIndexes(): Promise<void> {
    const { lastBuild } = this;
    const listed = await this.knownModules();
    const withHoles = listed.filter((module) => lastBuild.warnedOfHole(module));
    const load = async (module: Module): Promise<void> => {
      lastBuild.noteCurrent(module);
      const source = readSource(this.root, module.file);
      const setup = lastBuild.setUp(module, source);
      // Lake could change what the audit is reading, and an open module falls back on it. This one shares its process.
      if (setup) await this.builtModule(module, source, async () => setup).withResident(async () => {});
    };
    await Promise.all((await earlyModules(this.site, withHoles, listed)).map(load));
  }

  async audit(
    modules: readonly Pick<Module, "name" | "file">[],
    earlier: ReadonlyMap<string, AuditedModule>,
  ): Promise<AuditedModule[]> {
    const { lastBuild } = this;
    const audited = await auditModules(this.site, modules, earlier);
    const complaints = audited.flatMap(({ audit }) => audit.rejected.map(({ detail }) => detail));
    if (complaints.length > 0) {
      await this.lake.ruleOutDamage(complaints.join("\n"));
      return audited;
    }
    for (const { module } of audited) lastBuild.noteCurrent(module);
    return this.withExamples(audited, async ({ module }) => earlier.get(module.name)?.module.examples);
  }

  followExamples(audited: readonly AuditedModule[]): Promise<AuditedModule[]> {
    return this.withExamples(audited, async ({ module, audit }) => {
      const hasHole = audit.records.some(hasOwnHole) || Boolean(audit.looseHoles?.length);
      if (!hasHole && !this.lastBuild.warnedOfHole(module)) return undefined;
      return unfinishedExamplesOf(await this.openModule(module).rows(), module.file);
    });
  }

  async setAside(module: Pick<Module, "name" | "file">, missing: readonly string[]): Promise<SetAside | undefined> {
    const outcome = await this.runSetUp(module.file);
    if (!hasSucceeded(outcome)) return undefined;
    const source = readSource(this.root, module.file);
    if (!isUtf8(source) || source.toString().startsWith(BYTE_ORDER_MARK)) return undefined;
    // It has no audit, and so nothing that names what it imports. A process of its own is started for it.
    const unaudited: Module = { ...module, imports: [], artifact: "", scope: randomUUID() };
    const setup = async (): Promise<unknown> => JSON.parse(outcome.stdout);
    const open = (text: Buffer): LeanModule => new LeanModule(this.site, unaudited, text, setup, { importsOnly: true });
    return setAside(source, open, module, missing);
  }

  namesIn(_: unknown, text: string): string[] {
    return headsOf(text).flatMap(({ name, start }) =>
      name ? [...openNamespace(text.slice(0, start)), name].join(".") : [],
    );
  }

  unauditedHoles(modules: readonly Module[]): Promise<LooseHole[]> {
    return unfinishedExamples(this.site, modules, (module) => this.setUp(module));
  }

  index(module: Module): Promise<Declaration[]> {
    return this.openModule(module).index(module);
  }

  /** With `appended`, the declaration lies in that text, which follows the file's end. */
  async checker(module: Module, declaration: Declaration, rules: CheckRules, appended = ""): Promise<Checker> {
    const ownModules = async (): Promise<string[]> => (await this.knownModules()).map(({ name }) => name);
    const file = this.openModule(module);
    return new LeanChecker(appended ? file.followedBy(appended) : file, declaration, rules, ownModules);
  }

  readonly refutationText = refutationText;

  /** Builds the imports of a file, which need be in no target. Gives where they lie, and what Lake printed. */
  async setUpFile(file: string, signal: AbortSignal): Promise<{ site: LeanSite; outcome: LakeOutcome }> {
    await this.knownModules();
    return { site: this.site, outcome: await this.runSetUp(file, signal) };
  }

  private knownModules(): Promise<ListedModule[]> {
    return this.listed ?? this.modules();
  }

  /** It builds the file's imports as their texts now stand, which may be other texts than were audited. */
  private runSetUp(file: string, signal?: AbortSignal): Promise<LakeOutcome> {
    this.lastBuild.forgetCurrent();
    return this.lake.run(["setup-file", file], signal);
  }

  /** Builds a module's imports, and gives what Lean needs to elaborate it. */
  private async setUp(module: Module): Promise<unknown> {
    await this.knownModules();
    const outcome = await this.runSetUp(module.file);
    return JSON.parse(lakeOutput(outcome, `building the imports of ${module.name}`));
  }

  /** An edit to a comment or an example can leave what is built the same, so the text is part of the key. */
  private openModule(module: Module): LeanModule {
    const source = readSource(this.root, module.file);
    const key = hashOf(module.name, module.scope, source);
    const setUp = async (): Promise<unknown> => this.lastBuild.setUp(module, source) ?? this.setUp(module);
    const opened = this.opened.get(key) ?? this.builtModule(module, source, setUp);
    this.opened.set(key, opened);
    return opened;
  }

  private builtModule(module: Module, source: Buffer, setUp: () => Promise<unknown>): LeanModule {
    const built = (): { isBuilt: boolean; warnedLines?: number[] } => ({
      isBuilt: artifactOf(this.site, module.name) === module.artifact,
      warnedLines: this.lastBuild.warnedLines(module, source),
    });
    return new LeanModule(this.site, module, source, setUp, { built });
  }

  /** The modules with the examples that are named for each followed, and with their records as the texts now stand. */
  private async withExamples(
    all: readonly AuditedModule[],
    examplesOf: (one: AuditedModule) => Promise<Module["examples"]>,
  ): Promise<AuditedModule[]> {
    const kept: KeptExamples[] = [];
    const follow = async (audited: AuditedModule): Promise<AuditedModule> => {
      const examples = await examplesOf(audited);
      if (!examples) return audited;
      const examplesIn = examples.length > 0 ? hashOf(readSource(this.root, audited.module.file)) : "";
      if (audited.module.examplesIn === examplesIn) return audited;
      const module = { ...audited.module, examples, examplesIn };
      const ordinals = examples.map(({ ordinal }) => ordinal);
      if (ordinals.length > 0) kept.push({ module, built: await this.openModule(module).keptExamples(ordinals) });
      return { ...audited, module };
    };
    const followed = await Promise.all(all.map(follow));
    const replays = await replayExamples(this.site, kept);
    return followed.map((one) => {
      const replayed = replays.get(one.module.name);
      return replayed ? withExampleRecords(one, replayed, all) : one;
    });
  }

  /** Lean's own error at a byte order mark does not name the cause. */
  private explain(error: Diagnostic, listed: readonly ListedModule[]): Diagnostic {
    const module = error.line === 1 ? listed.find(({ file }) => file === error.file) : undefined;
    if (module && readSource(this.root, module.file).toString().startsWith(BYTE_ORDER_MARK)) {
      return { ...error, message: "Lean cannot read a byte order mark. Save the file without it." };
    }
    return { ...error, message: this.lake.withRelativePaths(error.message) };
  }
}
