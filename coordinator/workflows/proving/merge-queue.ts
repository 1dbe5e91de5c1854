/**
 * The merge queue sends all that waits to one worker as a batch: patches, refutations, and landed patches to take out
 * again. The worker builds and audits it, and judges it too, but only to find whom to blame. The trunk moves on the
 * judgement here alone, which compares the audit of the trunk with that of the worker's commit. Other workers may
 * first have built portions of it: see `division.ts`.
 */
import { MachineFault } from "../../../core/errors.js";
import type { IntegratedResult, IntegrateJobSpec, Rejection, Undo } from "../../../core/job.js";
import { ModuleAudit } from "../../../core/judge/audit.js";
import { batchJudgeOptions } from "../../../core/judge/batch.js";
import { judge, refutes } from "../../../core/judge/judge.js";
import { moveTrunk } from "../../../core/judge/move-trunk.js";
import type { Trunk } from "../../../core/judge/trunk.js";
import type { Event } from "../../../core/log/event.js";
import { declarationId, moduleOf, type Snapshot } from "../../../core/project.js";
import { isPart } from "../../../core/prove/parts.js";
import {
  descendants,
  hasUnjudgedRefutation,
  type ProvingRun,
  type Theorem,
  theoremsNamed,
} from "../../../core/prove/state.js";
import type { PlanningContext } from "../workflow.js";
import type { ProvingRules } from "./rules.js";
import { sendBack } from "./send-back.js";

/** While provers work, the pause between batches is so many times the last build, within these bounds. */
const PAUSE = { builds: 3, buildsBesideTactics: 10, leastSeconds: 20, mostSeconds: 600 };
/** The judge compares the whole project for every batch, so the pause is also a second for so many theorems. */
const THEOREMS_PER_PAUSE_SECOND = 10_000;
/** A batch travels as one text. What does not fit in so many characters waits for the next. */
export const BATCH_TEXT = { most: 2 ** 26, aroundEachProof: 256 };

export type BatchMembers = Pick<IntegrateJobSpec, "patches" | "approved" | "undo" | "refutations">;

function helperIds({ id, found }: Theorem): string[] {
  return (found?.patch.helperNames ?? []).map((name) => declarationId(moduleOf(id), name));
}

function undoOf(run: ProvingRun, theorem: Theorem): Undo[] {
  if (theorem.found?.stage !== "undoing") return [];
  const helpers = [theorem, ...descendants(run, theorem.id)].flatMap(helperIds);
  return [{ id: theorem.id, body: theorem.found.patch.replaces, helpers }];
}

export function batchOf(run: ProvingRun, theorems: readonly Theorem[]): BatchMembers {
  const waiting = theorems.filter(({ found }) => found?.stage === "waiting");
  const refuting = theorems.filter((theorem) => hasUnjudgedRefutation(run, theorem));
  return {
    patches: waiting.flatMap(({ found }) => found?.patch ?? []),
    approved: waiting.filter(({ data, found }) => data && found && !isPart(found.patch)).map(({ id }) => id),
    undo: theorems.flatMap((theorem) => undoOf(run, theorem)),
    refutations: refuting.flatMap(({ refutation }) => refutation ?? []),
  };
}

/** The first of these, as many as fit one batch. */
function fitting(theorems: readonly Theorem[]): readonly Theorem[] {
  let characters = 0;
  const end = theorems.findIndex(({ found, refutation }) => {
    const isFull = characters >= BATCH_TEXT.most;
    const texts = found ? [found.patch.body, found.patch.helpers, found.patch.replaces] : [refutation?.proof ?? ""];
    characters += texts.reduce((sum, text) => sum + text.length, BATCH_TEXT.aroundEachProof);
    return isFull;
  });
  return end === -1 ? theorems : theorems.slice(0, end);
}

/** Patches that are taken out move the text of others, so they go in a batch of their own, first. */
export function nextBatch(run: ProvingRun, rules: ProvingRules): BatchMembers {
  const undoing: Theorem[] = [];
  const others: Theorem[] = [];
  for (const theorem of run.proving.theorems.values()) {
    if (!theorem.listed) continue;
    const stage = theorem.found?.stage;
    const goes = stage === "waiting" ? (rules.mayLand?.(theorem) ?? true) : hasUnjudgedRefutation(run, theorem);
    if (stage === "undoing") undoing.push(theorem);
    else if (goes) others.push(theorem);
  }
  return batchOf(run, fitting(undoing.length > 0 ? undoing : others));
}

export function idsOf({ patches, undo, refutations }: BatchMembers): string[] {
  return [...patches, ...undo, ...refutations].map(({ id }) => id);
}

function hasSplit({ patches }: BatchMembers): boolean {
  return patches.some(({ lemmas }) => lemmas.length > 0);
}

/** Undoings, values, splits and parts change what there is to prove, so provers need the commit that has them. */
export function changesHoles(batch: BatchMembers): boolean {
  return batch.undo.length > 0 || batch.approved.length > 0 || hasSplit(batch) || batch.patches.some(isPart);
}

function pauseSeconds(run: ProvingRun, batch: BatchMembers): number {
  const { seconds: buildSeconds } = run.proving.lastBuild;
  // Splits, refutations and undoings change what provers should work on, so they wait least.
  if (batch.undo.length > 0 || batch.refutations.length > 0 || hasSplit(batch)) return buildSeconds;
  const forJudge = run.proving.theorems.size / THEOREMS_PER_PAUSE_SECOND;
  // Tactics need the very cores that a build takes, and their proofs cost nothing.
  const jobs = [...run.jobs.values()];
  const builds = jobs.some(({ prover }) => prover?.kind === "tactics") ? PAUSE.buildsBesideTactics : PAUSE.builds;
  const usual = Math.max(PAUSE.leastSeconds, builds * buildSeconds, forJudge);
  // Where the pass is nearly over, waiting a little longer saves a whole build.
  const membersLeft = jobs.reduce((sum, { members }) => sum + members.size, 0);
  return membersLeft < batch.patches.length / 2 ? 2 * usual : usual;
}

/** Whether a batch should go now, although provers are still at work. */
export function isDue(run: ProvingRun, batch: BatchMembers, now: number): boolean {
  return now - run.proving.lastBuild.endedAt >= 1000 * Math.min(PAUSE.mostSeconds, pauseSeconds(run, batch));
}

async function judgeRefutations(
  run: ProvingRun,
  after: Trunk,
  result: IntegratedResult,
  context: PlanningContext,
): Promise<{ refuted: string[]; rejected: Rejection[] }> {
  const refuted: string[] = [];
  const rejected: Rejection[] = [];
  for (const { id, audit } of result.refuted) {
    const withRefutation = await context.blobs.read(audit, ModuleAudit);
    const records = new Map(after.audit.records);
    for (const record of withRefutation.records) records.set(record.id, record);
    const theorem = run.proving.theorems.get(id);
    const joined = { records, rejected: withRefutation.rejected };
    if (theorem && refutes(joined, id, theorem.statement, run.settings.allowAxioms)) refuted.push(id);
    else rejected.push({ id, reason: "its refutation rests on something open or assumed", retry: "prover" });
  }
  return { refuted, rejected };
}

/** What the batch's portions rejected. A patch in a module that several of them built is named once. */
function rejectedInPortions(run: ProvingRun, { landed, rejected }: IntegratedResult): Rejection[] {
  const byId = new Map(run.proving.division?.rejected.map((rejection) => [rejection.id, rejection]));
  if (byId.size === 0) return [];
  for (const id of [...landed, ...rejected.map((rejection) => rejection.id)]) byId.delete(id);
  return [...byId.values()].filter(({ id }) => run.proving.theorems.get(id)?.found?.stage === "waiting");
}

/** Throws a `MachineFault` where the judge refuses the batch, since its worker should have. */
export async function judgeBatch(
  run: ProvingRun,
  from: Snapshot,
  result: IntegratedResult,
  context: PlanningContext,
): Promise<Event[]> {
  const { trunk, landed, warnings } = result;
  const seconds = result.seconds + (run.proving.division?.seconds ?? 0);
  const before = await context.trunk(from);
  const after = await context.trunk(trunk);
  const batch = batchOf(run, theoremsNamed(run, landed));
  const options = batchJudgeOptions(
    batch,
    new Set(landed),
    [...before.declarations.values()],
    run.settings.allowAxioms,
  );
  const verdict = judge(before.audit, after.audit, options);
  if (!verdict.accepted) {
    const [first] = verdict.problems;
    throw new MachineFault(`the judge refuses a batch that its worker passed: ${first?.name}: ${first?.detail}`);
  }

  const { refuted, rejected } = await judgeRefutations(run, after, result, context);
  const rejections = [...rejectedInPortions(run, result), ...result.rejected, ...rejected];
  const events = rejections.flatMap((rejection) =>
    theoremsNamed(run, [rejection.id]).flatMap((theorem) => sendBack(run, theorem, rejection)),
  );
  events.push(moveTrunk(verdict, before, after, { run: run.id, trunk, landed, refuted, warnings, seconds }));
  if (changesHoles(batch) || rejections.some(({ retry }) => retry === "snapshot"))
    events.push({ type: "snapshot-cut", run: run.id });
  return events;
}
