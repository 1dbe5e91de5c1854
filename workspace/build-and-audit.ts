/**
 * The one way from sources to an audit that the judge may read. A build runs the project's code, so nothing that it
 * says is believed: the audit reads what the build left, in fresh processes, and must cover every module asked for.
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, MachineFault } from "../core/errors.js";
import { type Audit, joinAudits } from "../core/judge/audit.js";
import type { SourceRecords } from "../core/judge/guarantees/8-delivery.js";
import { type Failure, failure, type ProcessFailure } from "../core/outcome.js";
import type { Diagnostic, Module, SourceRecord } from "../core/project.js";
import type { AuditedModule, BuildOutcome, Project } from "./assistant.js";
import { PathRefused } from "./plain-files.js";
import { recordSource } from "./sources.js";

/** Modules that have been built and audited as they stand, with all of the project's modules that they import. */
export interface AuditedBuild {
  kind: "audited";
  /** In order of name. */
  audited: AuditedModule[];
  /** The audits of those modules, as one. */
  audit: Audit;
  /** What those modules were built from, by each module's `file`. */
  sources: SourceRecords;
  warnings: Diagnostic[];
}

export type BuildAndAuditOutcome = AuditedBuild | Failure | ProcessFailure;

/** Audits by module name. One that still holds is not made again, and comes back as the same object. */
export type EarlierAudits = ReadonlyMap<string, AuditedModule>;

export function byModuleName(modules: readonly AuditedModule[]): EarlierAudits {
  return new Map(modules.map((audited) => [audited.module.name, audited]));
}

/**
 * A project may report only the modules that it last listed, and its folder may since have moved to a commit that has
 * more or fewer. The audit would miss a new module, or look for one that is gone, so the project then lists them again.
 */
async function buildListed(project: Project, names: readonly string[], signal?: AbortSignal): Promise<BuildOutcome> {
  const built = await project.build(names, signal);
  if (built.kind !== "built") return built;
  const reported = new Set(built.modules.map(({ name }) => name));
  const allExist = built.modules.every(({ file }) => existsSync(join(project.root, file)));
  if (allExist && names.every((name) => reported.has(name))) return built;
  try {
    await project.modules();
  } catch (error) {
    if (allExist || !(error instanceof InputError)) throw error;
    return failure(error.message);
  }
  return project.build(names, signal);
}

/** A build cannot write to the sources, so they are still what it read. */
function withSources(root: string, build: Omit<AuditedBuild, "sources">): AuditedBuild | Failure {
  const sources = new Map<string, SourceRecord>();
  for (const { module } of build.audited) {
    const source = recordSource(root, module.file);
    // The outputs of a deleted module can still satisfy an import here, though they would not in a fresh checkout.
    if (!source) return failure(`${module.name} is imported, but has no source file.`);
    sources.set(module.file, source);
  }
  return { ...build, sources };
}

/** Builds the named modules in the sandbox, and audits them. `onBuilt` is called between the two. */
export async function buildAndAudit(
  project: Project,
  names: readonly string[],
  earlier: EarlierAudits,
  signal?: AbortSignal,
  onBuilt?: () => void,
): Promise<BuildAndAuditOutcome> {
  const built = await buildListed(project, names, signal);
  if (built.kind !== "built") return built;
  onBuilt?.();
  try {
    return withSources(project.root, await auditBuilt(project, built, earlier, signal));
  } catch (error) {
    if (!(error instanceof PathRefused)) throw error;
    return failure(error.message);
  }
}

/** Does the same for the default targets. A project whose modules cannot be listed has failed to build. */
export async function buildAndAuditTargets(project: Project, earlier: EarlierAudits): Promise<BuildAndAuditOutcome> {
  let names: string[];
  try {
    names = (await project.modules()).map(({ name }) => name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return failure(error.message);
  }
  return buildAndAudit(project, names, earlier);
}

/**
 * The audit of `buildAndAudit` alone, for a caller that shares one build among several modules and then audits each
 * by itself. The modules need not be among the project's targets.
 */
export async function auditBuilt(
  project: Pick<Project, "audit">,
  built: { modules: readonly Pick<Module, "name" | "file">[]; warnings: Diagnostic[] },
  earlier: EarlierAudits,
  signal?: AbortSignal,
): Promise<Omit<AuditedBuild, "sources">> {
  const audited = await project.audit(built.modules, earlier);
  signal?.throwIfAborted();
  const covered = byModuleName(audited);
  const omitted = built.modules.find(({ name }) => !covered.has(name));
  if (omitted) throw new MachineFault(`The audit left out ${omitted.name}`);
  audited.sort((a, b) => (a.module.name < b.module.name ? -1 : 1));
  return { kind: "audited", audited, audit: joinAudits(audited.map(({ audit }) => audit)), warnings: built.warnings };
}

/** The build, with records for the examples that have holes, so that a run can fill those too. */
export async function withExamples(project: Project, build: AuditedBuild): Promise<AuditedBuild> {
  const audited = (await project.followExamples?.(build.audited)) ?? build.audited;
  return { ...build, audited, audit: joinAudits(audited.map(({ audit }) => audit)) };
}

/** The build, with the holes that only a search beyond the audit finds. Only `--complete` needs them. */
export async function withUnauditedHoles(project: Project, build: AuditedBuild): Promise<AuditedBuild> {
  if (!project.unauditedHoles || build.audit.rejected.length > 0) return build;
  const found = await project.unauditedHoles(build.audited.map(({ module }) => module));
  return { ...build, audit: { ...build.audit, looseHoles: [...(build.audit.looseHoles ?? []), ...found] } };
}
