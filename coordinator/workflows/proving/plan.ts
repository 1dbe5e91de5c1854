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
import { enlistHoles, reopenings } from "./holes.js";
import { changesHoles, idsOf, isDue, nextBatch } from "./merge-queue.js";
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
  const rechecks = isBuilding(run) ? [] : recheckTwins(run, trunk, rules);
  if (rechecks.length > 0) return working(rechecks);

  // Free provers sweep everything before any money is spent.
  const batch = nextBatch(run, holdingTwins(run, trunk, rules));
  const members = idsOf(batch);
  const isSnapshotBehind = proving.snapshot.commit !== proving.trunk.commit;
  const turns = dueTurns(run, snapshot, rules, isSnapshotBehind || members.length > 0);
  const freeTurns = turns.filter((turn) => !isPaid(turn));
  const underWay = unsettledShards(run);
  const isSweeping = freeTurns.length > 0 || underWay.some((shard) => !isPaid(shard));
  const starting = isSweeping || !isFunded(run) ? freeTurns : turns;
  const shards = starting.flatMap((turn) => shardsOf(turn, snapshot, context.slots));
  const isProving = shards.length > 0 || underWay.length > 0;

  const sendsBatch = members.length > 0 && !isBuilding(run) && (!isProving || isDue(run, batch, context.now));
  const jobs = sendsBatch ? [buildJob("integrate", members), ...shards] : shards;
  if (isProving || sendsBatch || isBuilding(run)) return working(queueJobs(run, jobs));

  if (isSnapshotBehind && listedTheorems(run).some((theorem) => gainsFromSnapshot(run, theorem, trunk, snapshot)))
    return working([{ type: "snapshot-cut", run: run.id }]);
  if (turns.length > 0) return { kind: "resting", wait: OUT_OF_BUDGET };
  return { kind: "resting", wait: proposals(run).length > 0 ? awaitApproval("values for holes await approval") : null };
}

/** What the worker needs for an `index`, `prove` or `integrate` job. */
export async function provingJobSpec(
  run: ProvingRun,
  job: Job,
  context: PlanningContext,
  rules: ProvingRules,
): Promise<JobSpec> {
  const { trunk, snapshot } = run.proving;
  if (job.kind === "index") return { kind: "index", ...rules.indexing };
  if (!trunk || !snapshot) throw new MachineFault(`${job.id} outlived the tree that it was planned for`);
  if (job.kind === "prove") return proveJobSpec(run, job, { snapshot, trunk: await context.trunk(trunk) }, rules);
  const batch = nextBatch(run, holdingTwins(run, await context.trunk(trunk), rules));
  // Only a commit that may become the snapshot is needed by other workers.
  const endsPass = unsettledShards(run).length === 0 && listedTheorems(run).some(isOpen);
  return { kind: "integrate", trunk, ...batch, share: endsPass || changesHoles(batch) };
}
