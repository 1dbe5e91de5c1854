/**
 * Gives jobs to workers, and takes them back.
 *
 * A lease starts when its assignment is in the log, and only then is the job published to its worker. It ends when the
 * worker has its last word, or here: when the worker is lost, when the job never reaches it or stalls there, or when a
 * person requeues it. The next lease has a new attempt number, so whatever the old holder still says cannot settle it.
 */
import type { Logger } from "pino";
import { messageOf } from "../core/errors.js";
import type { ReleaseCause } from "../core/log/event.js";
import { currentJob } from "../core/log/jobs.js";
import type { Job } from "../core/log/run.js";
import type { Run } from "../core/log/state.js";
import type { Lease } from "../transport/contract.js";
import type { Queues } from "../transport/queues.js";
import { isPresentLease } from "./in-hand.js";
import type { Journal } from "./journal.js";
import { paced } from "./paced.js";
import type { Planner } from "./planner.js";
import { decideRelease, hasFormerProver } from "./releases.js";
import { concerns, type HeldJob, type Roster, type WorkerSession } from "./roster.js";
import { schedule } from "./scheduler.js";
import { StallWatch } from "./stalls.js";

/** For a job that a live worker does not list among its own: the ticks at which it is sent again, and taken back. */
const RESEND_TICKS = [4, 12, 20];
const GIVE_UP_TICKS = 30;
/** After these, a job looks for another worker. */
const CAUSES_TO_MOVE: readonly ReleaseCause[] = ["fault", "stalled", "silent", "lost", "requeued"];
/** These count towards setting a worker aside. */
const CAUSES_AGAINST_WORKER: readonly ReleaseCause[] = ["fault", "stalled", "silent"];

export interface LeaseDeps {
  journal: Journal;
  roster: Roster;
  planner: Pick<Planner, "jobSpec">;
  queues: Pick<Queues, "publishJob">;
  log: Logger;
  ended: AbortSignal;
  isActive(run: Run): boolean;
}

export class Leases {
  readonly assignSoon: () => void;
  /** By run: the session that last built the whole of it. */
  private readonly builders = new Map<string, string>();
  /** The names of the workers that each job was taken from against its will. */
  private readonly takenFrom = new WeakMap<Job, string[]>();
  private readonly stalls = new StallWatch();
  /** For how many ticks each job's worker has not listed it. */
  private readonly unlistedTicks = new WeakMap<Job, number>();

  constructor(private readonly deps: LeaseDeps) {
    this.assignSoon = paced(() => this.assign(), deps.ended);
  }

  release(run: Run, job: Job, cause: ReleaseCause, detail: string): void {
    // Releasing one job may have failed its run, and so have ended the leases of its other jobs.
    if (!job.holder || !run.running.has(job)) return;
    const { worker, session } = job.holder;
    if (CAUSES_TO_MOVE.includes(cause)) this.takenFrom.set(job, [...(this.takenFrom.get(job) ?? []), worker]);
    this.recordRelease(run, job, cause, detail);
    if (!CAUSES_AGAINST_WORKER.includes(cause)) return;
    const seconds = this.deps.roster.workers.get(session)?.health.noteFault(`${run.id}/${job.id}`, detail);
    if (seconds) this.deps.log.warn({ worker, seconds, detail }, "a worker keeps failing, and is set aside");
  }

  /** To be called before a job that its worker has finished is settled. */
  noteSuccess(run: Run, job: Job): void {
    const worker = job.holder && this.deps.roster.workers.get(job.holder.session);
    if (!worker) return;
    if (worker.health.setAside) this.deps.log.info({ worker: worker.hello.name }, "a worker is set aside no longer");
    worker.health.noteSuccess();
    worker.refusals = worker.refusals.filter((refusal) => !concerns(refusal, run, job));
  }

  forget(run: string): void {
    this.builders.delete(run);
  }

  /** Whether a worker should go on with this attempt. */
  isWanted(lease: Lease): boolean {
    const run = this.deps.journal.state.runs.get(lease.run);
    if (!run || !this.deps.isActive(run)) return false;
    const job = currentJob(run, lease);
    return job !== undefined && !hasFormerProver(run, job);
  }

  /** Asks a worker to stop what it should no longer be doing. */
  recall(worker: WorkerSession): void {
    const isDraining = this.deps.journal.state.draining.has(worker.hello.name);
    for (const lease of worker.heartbeat.leases) {
      if (isDraining || !this.isWanted(lease)) worker.send?.({ recall: lease });
    }
  }

  /** To be called at each tick. During a takeover, workers that have not found this coordinator yet keep their jobs. */
  watch({ isTakingOver, areResultsBehind }: { isTakingOver: boolean; areResultsBehind: boolean }): void {
    const { roster } = this.deps;
    for (const [session, heldJobs] of roster.heldJobs()) {
      const worker = roster.workers.get(session);
      for (const held of heldJobs) {
        if (worker && !worker.lost) this.confirm(worker, held, areResultsBehind);
        else if (!isTakingOver) this.releaseFromGoneWorker(worker, held);
      }
    }
  }

  private recordRelease(run: Run, job: Job, cause: ReleaseCause, detail: string): void {
    const { log, journal } = this.deps;
    const about = { run: run.id, job: job.id, worker: job.holder?.worker, cause };
    if (cause === "handed-back") log.info({ ...about, detail }, "a job is handed back");
    else log.warn(about, detail);
    void journal.record(...decideRelease(run, job, { cause, detail, now: Date.now() }));
  }

  private releaseFromGoneWorker(worker: WorkerSession | undefined, { run, job }: HeldJob): void {
    // On one machine the workers end with their command, and that is no theorem's fault.
    const cause = run.attended && !worker ? "handed-back" : "lost";
    this.release(run, job, cause, `the worker ${job.holder?.worker} is gone`);
  }

  private confirm({ heartbeat }: WorkerSession, { run, job }: HeldJob, areResultsBehind: boolean): void {
    const isListed = heartbeat.leases.some((lease) => isPresentLease(lease, run, job));
    // Its worker may have finished it, and sending it again would only lengthen the queue that the results are in.
    if (!isListed && areResultsBehind) return;
    const ticks = isListed ? 0 : (this.unlistedTicks.get(job) ?? 0) + 1;
    this.unlistedTicks.set(job, ticks);
    if (RESEND_TICKS.includes(ticks)) void this.publish(run, job);
    if (ticks >= GIVE_UP_TICKS) this.release(run, job, "silent", "the job never reached its worker");
    const seconds = isListed ? this.stalls.look(run, job, heartbeat) : 0;
    if (seconds > 0) this.release(run, job, "stalled", `the job showed no progress for ${seconds} s`);
  }

  private assign(): void {
    const { journal, roster } = this.deps;
    const runs = [...journal.state.runs.values()].filter((run) => run.queued.size > 0 && this.deps.isActive(run));
    if (runs.length === 0) return;
    const assignments = schedule({
      runs,
      workers: roster.willing(),
      expected: roster.expected(),
      heldJobs: roster.heldJobs(),
      now: Date.now(),
      builders: this.builders,
      takenFrom: this.takenFrom,
    });
    for (const assignment of assignments) {
      void journal.record(assignment);
      const run = journal.state.runs.get(assignment.run);
      const job = run?.jobs.get(assignment.job);
      if (!run || !job) continue;
      if (job.lane === "build" && job.kind !== "portion") this.builders.set(run.id, assignment.session);
      this.unlistedTicks.delete(job);
      void this.publish(run, job);
    }
  }

  private async publish(run: Run, job: Job): Promise<void> {
    const { journal, planner, queues, ended } = this.deps;
    const lease = { run: run.id, job: job.id, attempt: job.attempt };
    try {
      const submitted = run.spec;
      const spec = await planner.jobSpec(run, job);
      await journal.record();
      const session = currentJob(run, lease)?.holder?.session;
      if (session === undefined) return;
      // The settings that go with the job must have the price of every model that it names.
      if (run.spec !== submitted || hasFormerProver(run, job)) {
        this.release(run, job, "handed-back", "the run was given other settings");
        return;
      }
      const { key, origin, settings } = run;
      await queues.publishJob(session, { ...lease, key, lane: job.lane, origin, settings, order: spec });
    } catch (error) {
      if (currentJob(run, lease) && !ended.aborted) this.recordRelease(run, job, "fault", messageOf(error));
    }
  }
}
