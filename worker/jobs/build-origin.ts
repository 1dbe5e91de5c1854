// The first build of a run. The judge needs a project that builds, so what fails is set aside or left out where the run
// allows it, and the rest is built again: see `core/broken.ts`.
import { type Breakage, describeBrokenProject, standInMark } from "../../core/broken.js";
import { InputError, MachineFault } from "../../core/errors.js";
import { scopeMatcher } from "../../core/globs.js";
import { groupBy } from "../../core/group-by.js";
import type { IndexJobSpec } from "../../core/job.js";
import { describeFailure } from "../../core/outcome.js";
import type { Diagnostic, Module } from "../../core/project.js";
import { BadImport, type SetAside } from "../../workspace/assistant.js";
import { type AuditedBuild, buildAndAudit } from "../../workspace/build-and-audit.js";
import { hashOf } from "../../workspace/hash.js";
import { readSource, writeSource } from "../../workspace/sources.js";
import type { Workspace } from "../../workspace/workspaces.js";

type ListedModule = Pick<Module, "name" | "file" | "imports">;

export interface OriginBuild {
  build: AuditedBuild;
  breakages: Breakage[];
  /** The files in which something is set aside. */
  changed: string[];
}

/** What has been set aside in one file. */
interface Edited {
  original: Buffer;
  errors: Diagnostic[];
  breakages: Breakage[];
  undefinedNames: string[];
}

/** These modules and all that they import. */
function withImports(modules: readonly ListedModule[], roots: readonly ListedModule[]): ListedModule[] {
  const byName = new Map(modules.map((module) => [module.name, module]));
  const reached = new Set(roots);
  for (const { imports } of reached) {
    for (const imported of imports.flatMap((name) => byName.get(name) ?? [])) reached.add(imported);
  }
  return modules.filter((module) => reached.has(module));
}

export class OriginBuilder {
  private modules: ListedModule[] = [];
  private readonly edited = new Map<ListedModule, Edited>();
  private readonly leftOut: Breakage[] = [];
  /** Those that compile, and have been searched for statements that need what their imports have lost. */
  private readonly surveyed = new Set<ListedModule>();
  /** By file: those with an import that does not exist. No module can be listed until they are emptied. */
  private readonly emptied = new Map<string, { original: Buffer; error: Diagnostic; standIn: string }>();

  /** Without `mayEdit` the workspace is shared, and `build` gives nothing where it would have to set something aside. */
  constructor(
    private readonly workspace: Workspace,
    private readonly spec: IndexJobSpec,
    private readonly mayEdit: boolean,
    private readonly signal: AbortSignal,
  ) {}

  async build(): Promise<OriginBuild | undefined> {
    const listed = await this.listModules();
    if (!listed) return undefined;
    this.modules = this.wanted(listed);
    await this.workspace.project.takeOfferedBuild?.(this.modules.map(({ name }) => name));
    for (const [file, { error }] of this.emptied) {
      const module = this.modules.find((one) => one.file === file);
      if (module) this.leaveOut(module, this.isExcluded(module) ? undefined : error);
    }
    while (this.modules.length > 0) {
      const names = this.modules.map(({ name }) => name);
      const outcome = await buildAndAudit(this.workspace.project, names, new Map(), this.signal, () =>
        this.prepareIndexes(),
      );
      if (outcome.kind === "audited") {
        if (await this.surveyImporters(this.modules)) continue;
        return this.result(outcome);
      }
      if (outcome.kind !== "failed") throw new MachineFault(`the project's first build ${describeFailure(outcome)}`);
      const failed = this.failedModules(outcome.diagnostics);
      if (!this.mayEdit && [...failed.keys()].some((module) => !this.isExcluded(module))) return undefined;
      const imported = withImports(this.modules, [...failed.keys()]).filter((module) => !failed.has(module));
      if (await this.surveyImporters(imported)) continue;
      for (const [module, errors] of failed) await this.getRound(module, errors);
    }
    if (this.leftOut.length > 0) throw new InputError(describeBrokenProject(this.leftOut, this.spec.onBroken));
    throw new InputError("the project has no module that builds and is not excluded.");
  }

  /** A text that may yet be edited is not worth loading. What fails here fails again when the module is indexed. */
  private prepareIndexes(): void {
    if (!this.mayEdit) this.workspace.project.prepareIndexes?.().catch(() => {});
  }

  private async listModules(): Promise<ListedModule[] | undefined> {
    const { root, project } = this.workspace;
    const { onBroken } = this.spec;
    for (;;) {
      try {
        return await project.modules();
      } catch (error) {
        if (!(error instanceof BadImport) || this.emptied.has(error.file)) throw error;
        const { file, complaint: message } = error;
        if (!this.goesOn) throw onBroken ? new InputError(describeBrokenProject([{ file, message }], onBroken)) : error;
        if (!this.mayEdit) return undefined;
        const original = readSource(root, file);
        const standIn = standInMark(hashOf(original));
        this.emptied.set(file, { original, error: { severity: "error", file, message }, standIn });
        writeSource(root, file, standIn);
      }
    }
  }

  private get goesOn(): boolean {
    return this.spec.onBroken !== undefined && this.spec.onBroken !== "stop";
  }

  private missingIn(module: ListedModule): string[] {
    return withImports(this.modules, [module]).flatMap((one) => this.edited.get(one)?.undefinedNames ?? []);
  }

  /**
   * Without a definition that its imports have lost, a module may still compile and then say something else. This sets
   * aside what needs one in the first of these modules that has any, and says whether there was such a module.
   */
  private async surveyImporters(modules: readonly ListedModule[]): Promise<boolean> {
    const { root, project } = this.workspace;
    if (![...this.edited.values()].some(({ undefinedNames }) => undefinedNames.length > 0)) return false;
    const depths = new Map(modules.map((module) => [module, withImports(this.modules, [module]).length]));
    for (const [module] of [...depths].sort(([, a], [, b]) => a - b)) {
      if (this.edited.has(module) || this.surveyed.has(module)) continue;
      this.surveyed.add(module);
      const original = readSource(root, module.file);
      const missing = this.missingIn(module);
      if (!missing.some((name) => original.includes(name.slice(name.lastIndexOf(".") + 1)))) continue;
      const aside = await project.setAside?.(module, missing);
      const errors: Diagnostic[] = [
        { severity: "error", message: `it may need ${missing[0]}, which does not compile` },
      ];
      if (aside?.breakages.length === 0) continue;
      if (aside) this.edit(module, aside, errors);
      else this.leaveOut(module, errors[0]);
      return true;
    }
    return false;
  }

  private edit(module: ListedModule, aside: SetAside, errors: Diagnostic[]): void {
    const { root } = this.workspace;
    this.edited.set(module, { ...aside, errors, original: readSource(root, module.file) });
    writeSource(root, module.file, aside.text);
  }

  private wanted(modules: ListedModule[]): ListedModule[] {
    const { file } = this.spec;
    if (file === undefined) return modules;
    const own = modules.filter((module) => module.file === file);
    if (own.length === 0)
      throw new InputError(`${file} is no module of the project's default targets. Import it in one.`);
    return withImports(modules, own);
  }

  private result(build: AuditedBuild): OriginBuild {
    const breakages = [...[...this.edited.values()].flatMap((one) => one.breakages), ...this.leftOut];
    for (const [file, { original, standIn }] of this.emptied) {
      // This only brings the text back. Where the run wanted the module, another entry says that it is left out.
      const cuts = [{ text: original.toString(), standIn }];
      breakages.push({ id: file, kind: "setting", module: "", file, line: 1, message: "", name: null, cuts });
    }
    return { build, breakages, changed: [...[...this.edited.keys()].map(({ file }) => file), ...this.emptied.keys()] };
  }

  private isExcluded({ name, file }: ListedModule): boolean {
    return scopeMatcher(this.spec.exclude)({ names: [name], paths: [file] });
  }

  /** The errors by module. It throws where the run cannot go on past them. */
  private failedModules(errors: readonly Diagnostic[]): Map<ListedModule, Diagnostic[]> {
    const { onBroken } = this.spec;
    const byFile = new Map(this.modules.map((module) => [module.file, module]));
    const failed = new Map<ListedModule, Diagnostic[]>();
    for (const [file, own] of groupBy(errors, (error) => error.file)) {
      const module = file === undefined ? undefined : byFile.get(file);
      if (module) failed.set(module, own);
    }
    const isTolerated = ({ file = "" }: Diagnostic): boolean => {
      const module = byFile.get(file);
      return module !== undefined && this.isExcluded(module);
    };
    const { goesOn } = this;
    const fatal = errors.filter((error) => !isTolerated(error));
    if (goesOn && failed.size === 0) throw new InputError(describeBrokenProject(fatal, undefined));
    if (!goesOn && fatal.length > 0) throw new InputError(describeBrokenProject(fatal, onBroken));
    return failed;
  }

  /** An excluded module is still built where it can be, so that the judge sees what a proof does to it. */
  private async getRound(module: ListedModule, errors: Diagnostic[]): Promise<void> {
    if (this.isExcluded(module)) return this.leaveOut(module, undefined);
    const earlier = this.edited.get(module);
    const aside = earlier ? undefined : await this.workspace.project.setAside?.(module, this.missingIn(module));
    if (aside?.breakages.length) this.edit(module, aside, errors);
    else this.leaveOut(module, (earlier?.errors ?? errors)[0]);
  }

  private holdersIn(module: ListedModule): string[] {
    const { root, layout, project } = this.workspace;
    const text = (this.emptied.get(module.file)?.original ?? readSource(root, module.file)).toString();
    return layout.mentionsHole(text) ? project.namesIn(module, text) : [];
  }

  /** Drops a module and all that import it. Without an error, the user has asked for that, and is not told. */
  private leaveOut(module: ListedModule, error: Diagnostic | undefined): void {
    const dropped = new Set([module]);
    for (const { name } of dropped) {
      for (const other of this.modules) if (other.imports.includes(name)) dropped.add(other);
    }
    this.modules = this.modules.filter((other) => !dropped.has(other));
    for (const one of dropped) {
      const original = this.edited.get(one)?.original;
      if (original) writeSource(this.workspace.root, one.file, original);
      this.edited.delete(one);
      if (!error) continue;
      const { line = 1, message } =
        one === module ? error : { message: `it imports ${module.name}, which does not compile` };
      this.leftOut.push({
        id: one.name,
        kind: "module",
        module: one.name,
        file: one.file,
        line,
        message,
        name: null,
        holders: this.holdersIn(one),
        cuts: [],
      });
    }
  }
}
