/**
 * Asks each run's workflow what to do next, whenever the run has changed, and records the answer.
 *
 * Planning reads blobs, so it takes time, and results keep arriving meanwhile. Each run therefore has a lock, under which
 * it is planned, its batches are judged and a person's decisions are taken, one at a time.
 */

import pLimit, { type LimitFunction } from "p-limit";
import type { Logger } from "pino";
import { InputError, messageOf } from "../core/errors.js";
import type { JobSpec } from "../core/job.js";
import type { RunEvent } from "../core/log/event.js";
import type { Job } from "../core/log/run.js";
import type { Run } from "../core/log/state.js";
import type { BlobStore } from "../transport/blobs.js";
import type { Journal } from "./journal.js";
import { paced } from "./paced.js";
import { mayBuildPortions, type Roster } from "./roster.js";
import { Trunks } from "./trunks.js";
import { workflowOf } from "./workflows/index.js";
import type { PlanningContext, Tally } from "./workflows/workflow.js";

/** Planning and counting look at every theorem, so a large run waits longer between two rounds, by so much for each. */
const MILLISECONDS_PER_THEOREM = { planning: 0.01, counting: 0.005 };

export interface PlannerDeps {
  journal: Journal;
  roster: Roster;
  blobs: BlobStore;
  log: Logger;
  ended: AbortSignal;
  isActive(run: Run): boolean;
}

/** What the planner keeps for one run. */
interface RunPlanning {
  lock: LimitFunction;
  replan(): void;
  /** How often the run has changed. */
  changes: number;
  /** Its tally, until an event that may change it. */
  tally?: Promise<Tally>;
  talliedAt: number;
  /** Only provers' results have come since. */
  isTallyBehind: boolean;
}

function theoremCount(run: Run | undefined): number {
  return run && "proving" in run ? run.proving.theorems.size : 0;
}

export class Planner {
  private readonly runs = new Map<string, RunPlanning>();
  private readonly trunks = new Trunks((key) => this.deps.blobs.ofRun(key));

  constructor(private readonly deps: PlannerDeps) {}

  contextOf(run: Run): PlanningContext {
    const workers = this.deps.roster.willing();
    return {
      now: Date.now(),
      slots: workers.reduce((sum, { hello }) => sum + hello.slots, 0),
      builders: workers.filter((worker) => mayBuildPortions(worker, run)).length,
      blobs: this.deps.blobs.ofRun(run.key),
      trunk: (snapshot) => this.trunks.read(run.key, snapshot),
    };
  }

  jobSpec(run: Run, job: Job): Promise<JobSpec> {
    return workflowOf(run).jobSpec(run, job, this.contextOf(run));
  }

  /** Progress is asked for several times a second, and counting a large run is slow, so the count is kept. */
  async tally(run: Run): Promise<Tally> {
    const planning = this.planningOf(run.id);
    const patience = Math.floor(theoremCount(run) * MILLISECONDS_PER_THEOREM.counting);
    const isDue = planning.isTallyBehind && Date.now() - planning.talliedAt >= patience;
    try {
      if (!planning.tally || isDue) {
        planning.talliedAt = Date.now();
        planning.isTallyBehind = false;
        planning.tally = workflowOf(run).tally(run, this.contextOf(run));
      }
      return await planning.tally;
    } catch (error) {
      planning.tally = undefined;
      // One run whose blobs are damaged must not keep the others from being listed.
      this.deps.log.warn({ run: run.id, error: messageOf(error) }, "cannot count the run's progress");
      return { total: 0, tried: 0, found: 0, landed: 0 };
    }
  }

  /** Runs `work` while nothing else plans, judges or controls this run. */
  exclusively<T>(id: string, work: () => Promise<T>): Promise<T> {
    return this.planningOf(id).lock(work);
  }

  /** Says that the log has another event of this run. */
  notice({ run, type }: RunEvent): void {
    if (type === "reserved" || type === "used") return;
    const planning = this.planningOf(run);
    if (type === "theorem-reported" || type === "settled") planning.isTallyBehind = true;
    else if (type !== "assigned" && type !== "conversation-saved") planning.tally = undefined;
    if (type === "verdict" || type === "snapshot-cut") this.dropOldTrunks(run);
    this.touch(run);
  }

  /** Says that the run, or something that its plan depends on, has changed. */
  touch(id: string): void {
    const planning = this.planningOf(id);
    planning.changes++;
    planning.replan();
  }

  /** The run is removed, and its id is never given again. */
  forget(id: string): void {
    this.runs.delete(id);
    this.trunks.clear();
  }

  private dropOldTrunks(id: string): void {
    const run = this.deps.journal.state.runs.get(id);
    if (run && "proving" in run) this.trunks.keepOnly(run.key, [run.proving.trunk, run.proving.snapshot]);
  }

  private planningOf(id: string): RunPlanning {
    const known = this.runs.get(id);
    if (known) return known;
    const { journal, ended } = this.deps;
    const longestRest = (): number => theoremCount(journal.state.runs.get(id)) * MILLISECONDS_PER_THEOREM.planning;
    const replan = paced(() => this.exclusively(id, () => this.plan(id)), ended, longestRest);
    const planning = { lock: pLimit(1), replan, changes: 0, talliedAt: 0, isTallyBehind: false };
    this.runs.set(id, planning);
    return planning;
  }

  private async plan(id: string): Promise<void> {
    const { journal, log, ended } = this.deps;
    const run = journal.state.runs.get(id);
    if (!run || !this.deps.isActive(run)) return;
    const planning = this.planningOf(id);
    const { changes } = planning;
    try {
      const events = await workflowOf(run).plan(run, this.contextOf(run));
      // A late proof may have come while it planned, and then the run is not over.
      const isOutdated = planning.changes !== changes && events.some(({ type }) => type === "state-set");
      if (run.state === "running" && !isOutdated) void journal.record(...events);
    } catch (error) {
      if (ended.aborted) return;
      const input = error instanceof InputError;
      if (!input) log.error({ run: id, err: error }, "cannot plan the run");
      void journal.record({ type: "state-set", run: id, state: "failed", reason: messageOf(error), input });
    }
  }
}
