/**
 * With several workers, a batch whose modules do not import each other is divided. Its patches are fixed, and each portion
 * is built and audited by a job of its own. When no such job is left, the batch goes to one worker like any other, together
 * with what they have built. So a portion only saves that worker time. It moves no trunk, and may be lost or dropped.
 */
import { groupBy } from "../../../core/group-by.js";
import type { JobSpec, PortionResult } from "../../../core/job.js";
import type { Trunk } from "../../../core/judge/trunk.js";
import type { Event } from "../../../core/log/event.js";
import type { Job } from "../../../core/log/run.js";
import { moduleOf, type Snapshot } from "../../../core/project.js";
import { planPortions } from "../../../core/prove/portions.js";
import { type ProvingRun, theoremsNamed } from "../../../core/prove/state.js";
import { dropJobs, type NewJob, type PlanningContext } from "../workflow.js";
import { type BatchMembers, batchOf } from "./merge-queue.js";
import type { ProvingRules } from "./rules.js";

/** The members of these jobs are modules. There are no jobs where the batch is better left whole. */
export function portionJobs({ patches }: BatchMembers, { manifest }: Trunk, { builders }: PlanningContext): NewJob[] {
  const edited = new Set(patches.map(({ id }) => moduleOf(id)));
  const portions = planPortions(manifest.modules, edited, builders);
  return portions.map((members) => ({ kind: "portion", lane: "build", group: "", members, prover: null }));
}

/** Every portion asks for its own of a division's patches, so they are sorted by module once. */
const sortedPatches = new WeakMap<readonly string[], Map<string, string[]>>();

function byModule(ids: readonly string[]): Map<string, string[]> {
  const sorted = sortedPatches.get(ids) ?? groupBy(ids, moduleOf);
  sortedPatches.set(ids, sorted);
  return sorted;
}

export function portionJobSpec(run: ProvingRun, { members: modules }: Job, trunk: Snapshot): JobSpec {
  const idsByModule = byModule(run.proving.division?.patches ?? []);
  const ids = [...modules].flatMap((module) => idsByModule.get(module) ?? []);
  const { patches, approved } = batchOf(run, theoremsNamed(run, ids));
  return { kind: "portion", trunk, modules: [...modules], patches, approved };
}

export function portionEvent(run: ProvingRun, { built, rejected, seconds }: PortionResult): Event {
  return { type: "portion-built", run: run.id, built, rejected, seconds };
}

/** Workers of an earlier version build no portions. Where only those are left, one of them builds the whole. */
export function dropUnbuildable(run: ProvingRun, { builders, slots }: PlanningContext): Event[] {
  if (!run.proving.division || builders > 0 || slots === 0) return [];
  const waiting = [...run.queued].filter(({ kind }) => kind === "portion");
  return dropJobs(run, waiting);
}

/** The rules for a divided batch. A patch that came later waits for the next, since it would outdate what is built. */
export function keepingToDivision({ proving: { division } }: ProvingRun, rules: ProvingRules): ProvingRules {
  if (!division) return rules;
  const passed = new Set(division.patches);
  for (const { id } of division.rejected) passed.delete(id);
  return { ...rules, mayLand: (theorem) => passed.has(theorem.id) && (rules.mayLand?.(theorem) ?? true) };
}
