/**
 * A batch's members are patches to splice in and landed patches to undo, each known by its declaration's id. The files
 * that they touch are read once, and every try writes them afresh from those originals, so any subset can be tried in
 * any order in the same workspace.
 */
import { MachineFault } from "../../../core/errors.js";
import { groupBy } from "../../../core/group-by.js";
import type { IntegratedResult, IntegrateJobSpec, Rejection } from "../../../core/job.js";
import { batchJudgeOptions } from "../../../core/judge/batch.js";
import { judge } from "../../../core/judge/judge.js";
import { describeFailure } from "../../../core/outcome.js";
import { type Declaration, type Diagnostic, describeDiagnostic, type Module, moduleOf } from "../../../core/project.js";
import { isPart } from "../../../core/prove/parts.js";
import { splice } from "../../../core/prove/splice.js";
import { type AuditedBuild, buildAndAudit, type EarlierAudits } from "../../../workspace/build-and-audit.js";
import type { Baseline } from "../../../workspace/snapshots.js";
import { readSource, writeSource } from "../../../workspace/sources.js";
import type { Workspace } from "../../../workspace/workspaces.js";
import type { JobContext } from "../job.js";
import { blameErrors, blameNewWarnings, blameViolations, linesOfMembers, type MemberLines } from "./blame.js";
import { undoPatches } from "./undo.js";

const MOST_QUOTED_ERRORS = 3;

type BatchSpec = Pick<IntegrateJobSpec, "patches" | "approved" | "undo">;

/** The workspace holds these members, and the judge accepts it. */
export interface Passed {
  kind: "passed";
  members: string[];
  build: AuditedBuild;
  changed: string[];
  indexes: Map<string, Declaration[]>;
  warnings: IntegratedResult["warnings"];
}

export interface Refused {
  kind: "refused";
  reason: string;
  /** The members in whose own text something is wrong. */
  blamed: Rejection[];
  /** The build gave no answer, which may be nobody's fault. */
  accident: boolean;
  /** Only messages that the project pins have changed. */
  pinned: boolean;
}

/** A module as the trunk has it. */
interface Original {
  module: Module;
  source: Buffer;
  index: readonly Declaration[];
}

interface Written extends Pick<Passed, "changed" | "indexes"> {
  lines: MemberLines[];
}

function refusalOfErrors(errors: readonly Diagnostic[], lines: readonly MemberLines[]): Refused {
  return {
    kind: "refused",
    reason: errors.slice(0, MOST_QUOTED_ERRORS).map(describeDiagnostic).join("\n"),
    blamed: blameErrors(errors, lines),
    accident: false,
    pinned: errors.every(({ code }) => code === "pinned-message"),
  };
}

function findOutdated({ patches }: BatchSpec, { declarations, audit }: Baseline): Rejection[] {
  return patches
    .filter(({ id, statement }) => !declarations.get(id)?.hole || audit.records.get(id)?.statement !== statement)
    .map(({ id }) => ({ id, reason: "its statement changed while it was being proved", retry: "snapshot" }));
}

function membersByModule<T extends { id: string }>(all: readonly T[], members: ReadonlySet<string>): Map<string, T[]> {
  const chosen = all.filter(({ id }) => members.has(id));
  return groupBy(chosen, ({ id }) => moduleOf(id));
}

export class Batch {
  /** In the order of the files, so that of two that clash, the earlier lands. */
  readonly members: string[];
  /** Patches of statements that the trunk no longer has. They are not members. */
  readonly outdated: Rejection[];

  private constructor(
    private readonly spec: BatchSpec,
    private readonly workspace: Workspace,
    private readonly baseline: Baseline,
    private readonly earlier: EarlierAudits,
    private readonly originals: readonly Original[],
    private readonly job: JobContext,
  ) {
    this.outdated = findOutdated(spec, baseline);
    const ids = new Set([...spec.patches, ...spec.undo].map(({ id }) => id));
    for (const { id } of this.outdated) ids.delete(id);
    this.members = [...baseline.declarations.keys()].filter((id) => ids.has(id));
  }

  /** Every try builds the baseline's modules. It keeps those of the `earlier` audits that still hold. */
  static async open(
    spec: BatchSpec,
    workspace: Workspace,
    baseline: Baseline,
    earlier: EarlierAudits,
    job: JobContext,
  ): Promise<Batch> {
    const originals: Original[] = [];
    for (const name of new Set([...spec.patches, ...spec.undo].map(({ id }) => moduleOf(id)))) {
      const module = baseline.audited.get(name)?.module;
      if (!module) continue;
      // A spliced index does not list the helpers that are to be taken out.
      const hasUndo = spec.undo.some(({ id }) => moduleOf(id) === name);
      const index = hasUndo ? await workspace.project.index(module) : (baseline.indexes.get(name) ?? []);
      originals.push({ module, index, source: readSource(workspace.root, module.file) });
    }
    return new Batch(spec, workspace, baseline, earlier, originals, job);
  }

  /** Makes the workspace hold these members alone. */
  async write(ids: readonly string[]): Promise<Written> {
    const members = new Set(ids);
    const written: Written = { changed: [], indexes: new Map(), lines: [] };
    const patchesByModule = membersByModule(this.spec.patches, members);
    const undosByModule = membersByModule(this.spec.undo, members);
    for (const { module, source, index } of this.originals) {
      const patches = patchesByModule.get(module.name) ?? [];
      const undos = undosByModule.get(module.name) ?? [];
      if (patches.length + undos.length > 0) written.changed.push(module.file);
      if (undos.length > 0) {
        writeSource(this.workspace.root, module.file, undoPatches(source, index, undos));
        continue;
      }
      const spliced = splice(source, index, new Map(patches.map((patch) => [patch.id, patch])));
      writeSource(this.workspace.root, module.file, spliced.source);
      // Only indexing the module anew can place the lemmas of a split, and the holes that a part leaves.
      if (patches.every((patch) => patch.lemmas.length === 0 && !isPart(patch)))
        written.indexes.set(module.name, spliced.index);
      written.lines.push(...linesOfMembers(spliced.source, spliced.index, members));
    }
    return written;
  }

  /** Writes, builds, audits and judges these members together. */
  async try(ids: readonly string[]): Promise<Passed | Refused> {
    const { spec, workspace, baseline, job } = this;
    const { changed, indexes, lines } = await this.write(ids);
    const build = await buildAndAudit(workspace.project, [...baseline.audited.keys()], this.earlier, job.signal);
    if (build.kind === "failed") return refusalOfErrors(build.diagnostics, lines);
    if (build.kind !== "audited")
      return {
        kind: "refused",
        reason: `the build ${describeFailure(build)}`,
        blamed: [],
        accident: true,
        pinned: false,
      };

    const { allowAxioms } = job.assignment.settings;
    const options = batchJudgeOptions(spec, new Set(ids), [...baseline.declarations.values()], allowAxioms);
    const verdict = judge(baseline.audit, build.audit, options);
    if (verdict.accepted) {
      const warnings = blameNewWarnings(build.warnings, baseline.manifest, lines);
      return { kind: "passed", members: [...ids], build, changed, indexes, warnings };
    }
    const [first] = verdict.problems;
    const summary = `${first?.name}: ${first?.detail}`;
    if (ids.length === 0) throw new MachineFault(`the trunk is not as it was judged: ${summary}`);
    const blamed = blameViolations(verdict.problems, ids);
    return { kind: "refused", reason: `the judge refused ${summary}`, blamed, accident: false, pinned: false };
  }
}
