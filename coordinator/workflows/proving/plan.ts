/**
 * Takes a run from its origin to a trunk on which every prover has had its turn at every wanted hole.
 *
 * Each call takes the first of these steps that is due: index the origin, enlist the trunk's new holes, reopen proofs that
 * lean on something refuted, queue shards and a batch, or cut a snapshot on which failures may yet succeed. When none is
 * due, proving is at rest.
 */
import { MachineFault } from "../../../core/errors.js";
import type { JobSpec } from "../../../core/job.js";
import type { Trunk } from "../../../core/judge/trunk.js";
import type { Event } from "../../../core/log/event.js";
import type { Job } from "../../../core/log/run.js";
import { listedTheorems, type ProvingRun, type Theorem } from "../../../core/prove/state.js";
import {
  awaitApproval,
  isBuilding,
  isFunded,
  isPaid,
  type NewJob,
  OUT_OF_BUDGET,
  type PlanningContext,
  queueJobs,
  type Wait,
} from "../workflow.js";
import { proposals } from "./control.js";
import { dropUnbuildable, keepingToDivision, portionJobSpec, portionJobs } from "./division.js";
import { enlistHoles, reopenings } from "./holes.js";
import { type BatchMembers, changesHoles, idsOf, isDue, nextBatch } from "./merge-queue.js";
import type { ProvingRules } from "./rules.js";
import { proveJobSpec, shardsOf } from "./shards.js";
import { dueTurns, isOpen, isReachable, nextProver } from "./turns.js";
import { holdingTwins, recheckTwins } from "./twins.js";

export type ProvingPlan =
  | { kind: "working"; events: Event[] }
  /** Nothing is under way, and nothing can start. */
  | { kind: "resting"; wait: Wait | null };

function working(events: Event[]): ProvingPlan {
  return { kind: "working", events };
}

function buildJob(kind: "index" | "integrate", members: string[]): NewJob {
  return { kind, lane: "build", group: "", members, prover: null };
}

/** The jobs that start a batch on its way, or that join its portions, and the event that goes before them. */
function sendBatch(
  run: ProvingRun,
  batch: BatchMembers,
  trunk: Trunk,
  context: PlanningContext,
): { events: Event[]; jobs: NewJob[] } {
  const portions = run.proving.division ? [] : portionJobs(batch, trunk, context);
  if (portions.length === 0) return { events: [], jobs: [buildJob("integrate", idsOf(batch))] };
  return {
    events: [{ type: "batch-divided", run: run.id, patches: batch.patches.map(({ id }) => id) }],
    jobs: portions,
  };
}

function batchToSend(run: ProvingRun, trunk: Trunk, rules: ProvingRules): BatchMembers {
  return nextBatch(run, holdingTwins(run, trunk, keepingToDivision(run, rules)));
}

function isLanding(run: ProvingRun): boolean {
  return [...run.jobs.values()].some(({ kind }) => kind === "portion" || kind === "integrate");
}

function unsettledShards(run: ProvingRun): Job[] {
  return [...run.jobs.values()].filter(({ kind }) => kind === "prove");
}

/** Whether a snapshot of the trunk would give a theorem a new chance: for its candidates, or to be reached at all. */
function gainsFromSnapshot(run: ProvingRun, theorem: Theorem, trunk: Trunk, snapshot: Trunk): boolean {
  if (!isOpen(theorem) || !isReachable(run, theorem, trunk)) return false;
  return (
    theorem.candidates.length > 0 || (!isReachable(run, theorem, snapshot) && nextProver(run, theorem) !== undefined)
  );
}

export async function planProofs(run: ProvingRun, context: PlanningContext, rules: ProvingRules): Promise<ProvingPlan> {
  const { proving } = run;
  if (!proving.trunk || !proving.snapshot)
    return working(isBuilding(run) ? [] : queueJobs(run, [buildJob("index", [])]));
  const [trunk, snapshot] = await Promise.all([context.trunk(proving.trunk), context.trunk(proving.snapshot)]);
  if (proving.enlistedAt !== proving.trunk.commit) return working([enlistHoles(run, trunk, rules)]);
  const reopened = reopenings(run, trunk);
  if (reopened.length > 0) return working(reopened);
  const rechecks = isBuilding(run) || proving.division ? [] : recheckTwins(run, trunk, rules);
  if (rechecks.length > 0) return working(rechecks);
  const dropped = dropUnbuildable(run, context);
  if (dropped.length > 0) return working(dropped);

  // Free provers sweep everything before any money is spent.
  const batch = isLanding(run) ? undefined : batchToSend(run, trunk, rules);
  const isDivided = proving.division !== undefined;
  const hasBatch = !batch || isDivided || idsOf(batch).length > 0;
  const isSnapshotBehind = proving.snapshot.commit !== proving.trunk.commit;
  const turns = dueTurns(run, snapshot, rules, isSnapshotBehind || hasBatch);
  const freeTurns = turns.filter((turn) => !isPaid(turn));
  const underWay = unsettledShards(run);
  const isSweeping = freeTurns.length > 0 || underWay.some((shard) => !isPaid(shard));
  const starting = isSweeping || !isFunded(run) ? freeTurns : turns;
  const shards = starting.flatMap((turn) => shardsOf(turn, snapshot, context.slots));
  const isProving = shards.length > 0 || underWay.length > 0;

  if (batch && hasBatch && !isBuilding(run) && (isDivided || !isProving || isDue(run, batch, context.now))) {
    const { events, jobs } = sendBatch(run, batch, trunk, context);
    return working([...events, ...queueJobs(run, [...jobs, ...shards])]);
  }
  if (isProving || isBuilding(run)) return working(queueJobs(run, shards));

  if (isSnapshotBehind && listedTheorems(run).some((theorem) => gainsFromSnapshot(run, theorem, trunk, snapshot)))
    return working([{ type: "snapshot-cut", run: run.id }]);
  if (turns.length > 0) return { kind: "resting", wait: OUT_OF_BUDGET };
  return { kind: "resting", wait: proposals(run).length > 0 ? awaitApproval("values for holes await approval") : null };
}

/** What the worker needs for an `index`, `prove`, `portion` or `integrate` job. */
export async function provingJobSpec(
  run: ProvingRun,
  job: Job,
  context: PlanningContext,
  rules: ProvingRules,
): Promise<JobSpec> {
  const { trunk, snapshot, division } = run.proving;
  if (job.kind === "index") return { kind: "index", ...rules.indexing };
  if (!trunk || !snapshot) throw new MachineFault(`${job.id} outlived the tree that it was planned for`);
  if (job.kind === "prove") return proveJobSpec(run, job, { snapshot, trunk: await context.trunk(trunk) }, rules);
  if (job.kind === "portion") return portionJobSpec(run, job, trunk);
  const batch = batchToSend(run, await context.trunk(trunk), rules);
  // Only a commit that may become the snapshot is needed by other workers.
  const endsPass = unsettledShards(run).length === 0 && listedTheorems(run).some(isOpen);
  const share = endsPass || changesHoles(batch) || Boolean(division?.rejected.length);
  return { kind: "integrate", trunk, ...batch, share, portions: division?.built };
}
