import type { RunBlobs } from "../../core/blobs.js";
import type { JobPlan, JobSpec, ResultMessage } from "../../core/job.js";
import type { Trunk } from "../../core/judge/trunk.js";
import type { Event } from "../../core/log/event.js";
import type { Reservation } from "../../core/log/ledger.js";
import type { Awaited, Job, RunBase } from "../../core/log/run.js";
import type { Run } from "../../core/log/state.js";
import type { Snapshot } from "../../core/project.js";
import type { Progress, RunReport } from "../../core/report.js";
import type { Account } from "../admission.js";

/** All that a workflow may know beside the run itself. Blobs never change, so its answers depend on the state alone. */
export interface PlanningContext {
  now: number;
  /** Of all the workers that take jobs. */
  slots: number;
  /** How many of them could build a portion of one of this run's batches. */
  builders: number;
  blobs: RunBlobs;
  trunk(snapshot: Snapshot): Promise<Trunk>;
}

/** What a person decides about a run's own work. Without names, it concerns all that awaits it. */
export interface Decision {
  /** `requeue` gives what has failed or is parked another try. */
  action: "approve" | "reject" | "requeue";
  names: readonly string[];
  /** Why it is rejected. */
  reason: string;
}

export interface DecisionEffect {
  events: Event[];
  /** The names of what the decision acted on. */
  affected: string[];
}

export type Tally = Pick<Progress, "total" | "tried" | "found" | "landed">;

/**
 * The planner of one kind of run. It changes nothing itself: it reads the run, and answers with the events to record.
 * For one run, no two of `plan`, `handleResult` and `control` are under way at once.
 */
export interface Workflow<OwnRun extends Run> {
  /**
   * What to do next for a running run. It is asked again after every change, and each second. An `InputError`
   * fails the run with its message.
   */
  plan(run: OwnRun, context: PlanningContext): Promise<Event[]>;
  /** What the worker needs for a job that it has just been given. */
  jobSpec(run: OwnRun, job: Job, context: PlanningContext): Promise<JobSpec>;
  /** Judges a result of the workflow's own kinds. It may come twice, or after its lease has ended. */
  handleResult(run: OwnRun, message: ResultMessage, context: PlanningContext): Promise<Event[]>;
  control(run: OwnRun, decision: Decision, context: PlanningContext): Promise<DecisionEffect>;
  accountOf(run: OwnRun, reservation: Reservation): Account;
  report(run: OwnRun, context: PlanningContext): Promise<RunReport>;
  tally(run: OwnRun, context: PlanningContext): Promise<Tally>;
}

/** Why a run cannot go on without a person. */
export interface Wait {
  waitingFor: Awaited;
  reason: string;
}

export const OUT_OF_BUDGET: Wait = { waitingFor: "budget", reason: "the budget has run out" };

export function awaitApproval(reason: string): Wait {
  return { waitingFor: "approval", reason };
}

export type NewJob = Omit<JobPlan, "id">;

/** Gives the jobs their ids. One plan may hold only one such event. */
export function queueJobs(run: RunBase, newJobs: readonly NewJob[]): Event[] {
  const jobs = newJobs.map((job, i) => ({ ...job, id: `${job.kind}-${run.jobsMade + i + 1}` }));
  return jobs.length === 0 ? [] : [{ type: "queued", run: run.id, jobs }];
}

export function dropJobs(run: RunBase, jobs: readonly Job[]): Event[] {
  return jobs.length === 0 ? [] : [{ type: "jobs-dropped", run: run.id, jobs: jobs.map(({ id }) => id) }];
}

/** The run has nothing under way and nothing to start. It waits, or with nothing to wait for it has finished. */
export function comeToRest(run: RunBase, wait: Wait | null): Event {
  if (wait?.waitingFor === "budget" && run.limitReached)
    return { type: "state-set", run: run.id, state: "waiting", waitingFor: "limit", reason: run.limitReached.reason };
  if (wait) return { type: "state-set", run: run.id, state: "waiting", ...wait };
  return { type: "state-set", run: run.id, state: "finished", reason: null };
}

export function isPaid({ prover }: Pick<Job, "prover">): boolean {
  return Boolean(prover?.model);
}

export function isFunded(run: RunBase): boolean {
  return run.settings.budget !== null && !run.exhausted;
}

/** A call was refused for lack of money. The paid jobs that wait are planned again when there is more. */
export function exhaustBudget(run: RunBase): Event[] {
  return [{ type: "budget-exhausted", run: run.id }, ...dropJobs(run, [...run.queued].filter(isPaid))];
}

export function isBuilding(run: RunBase): boolean {
  return [...run.jobs.values()].some(({ lane }) => lane === "build");
}
