/**
 * One coordinator's time in charge. It begins with a claim in the log, and ends when the coordinator resigns, an append
 * fails, or another coordinator claims the log. Nothing here outlives it: its state may hold events that never reached
 * the log, so the next leadership starts from the log alone.
 *
 * Every change of the state makes the run's planner look again and queued jobs be assigned. A tick each second covers
 * what no event announces, such as a silent worker or a batch that has become due.
 */
import { setMaxListeners } from "node:events";
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import type { Event } from "../core/log/event.js";
import type { Replay } from "../core/log/replay.js";
import type { Run } from "../core/log/state.js";
import type { Owners } from "../core/owners.js";
import type { ReceivedBackup } from "../transport/backup.js";
import type { BlobStore } from "../transport/blobs.js";
import type { Welcome } from "../transport/contract.js";
import type { EventLog } from "../transport/log.js";
import type { Nats } from "../transport/nats.js";
import type { Queues } from "../transport/queues.js";
import { Journal } from "./journal.js";
import { LatestResults } from "./latest-results.js";
import { Leases } from "./leases.js";
import { liftedLimits } from "./limits.js";
import type { Observations } from "./observations.js";
import { OutputSweeper } from "./outputs.js";
import { Planner } from "./planner.js";
import { type Intake, takeResults } from "./results.js";
import { Roster } from "./roster.js";
import { Storage, type StorageDeps } from "./storage.js";

export const TICK_MILLISECONDS = 1000;
/** Ticks in which the workers of an earlier coordinator may find this one, before their jobs go elsewhere. */
const TAKEOVER_TICKS = 15;
/** Workers hang up on a coordinator that is silent for so long, as when it judges a very large run, and must find it again. */
const STALL_MILLISECONDS = 10_000;
const MOST_UPLOADS = 1000;
const UPLOAD_MILLISECONDS = 3_600_000;

export interface CoordinatorDeps extends StorageDeps {
  name: string;
  /** It serves one machine's own commands and workers. */
  local: boolean;
  welcome: Welcome;
  nats: Nats;
  queues: Queues;
  observations: Observations;
  owners(): Owners;
  /** Has this leadership step down, restores the backup, and gives the leadership that starts from it. */
  replaceLog(backup: ReceivedBackup, stepDown: () => Promise<void>): Promise<Leadership>;
}

export class Leadership {
  readonly ended: AbortSignal;
  readonly blobs: BlobStore;
  readonly queues: Queues;
  readonly log: Logger;
  readonly storage: Storage;
  readonly journal: Journal;
  readonly roster: Roster;
  readonly planner: Planner;
  readonly leases: Leases;
  readonly latestResults = new LatestResults();
  readonly intake: Intake = { isBehind: false };
  /** By run: how many commands are attending it. */
  readonly attendants = new Map<string, number>();
  /** By key: the position of the first blob that a command has sent for a run which it has yet to submit. */
  readonly uploads = new LRUCache<string, number>({ max: MOST_UPLOADS, ttl: UPLOAD_MILLISECONDS });
  /** Commands that keep a local fleet up. */
  readonly attached = { now: 0, ever: 0 };
  private readonly ending = new AbortController();
  private readonly outputs: OutputSweeper;
  /** Since it took charge, or last stood still. */
  private ticks = 0;
  private tickedAt?: number;

  /** `replay` has read the log to its end. */
  constructor(
    readonly deps: CoordinatorDeps,
    replay: Replay,
    private readonly eventLog: EventLog,
  ) {
    this.blobs = deps.blobs;
    this.queues = deps.queues;
    this.log = deps.log;
    this.ended = this.ending.signal;
    setMaxListeners(0, this.ended);
    const state = replay.state();
    this.storage = new Storage(state, eventLog, replay, deps);
    this.journal = new Journal(state, this.storage, deps.name, {
      changed: (event) => this.changed(event),
      failed: (error) => this.end(error),
    });
    this.roster = new Roster(this.journal.state, deps.local);
    this.planner = new Planner(this);
    this.leases = new Leases(this);
    this.outputs = new OutputSweeper(this);
  }

  /** Fails where another coordinator was quicker. The events go into the log together with the claim. */
  async begin(events: readonly Event[]): Promise<void> {
    await this.journal.record({ type: "claimed", coordinator: this.deps.name }, ...events);
    takeResults(this).catch((error) => this.end(error));
    const timer = setInterval(() => this.tick(), TICK_MILLISECONDS);
    const unlisten = this.eventLog.listen((sequence) => {
      // An append that is under way accounts for one.
      if (sequence > this.eventLog.sequence + 1) this.end(new Error("another coordinator has claimed the log"));
    });
    this.ended.addEventListener("abort", () => {
      clearInterval(timer);
      unlisten();
    });
    this.eventLog.beat();
  }

  end(reason: unknown): void {
    this.ending.abort(reason);
  }

  /** Whether workers should be working on it. */
  isActive(run: Run): boolean {
    return run.state === "running" && (!run.attended || Boolean(this.attendants.get(run.id)));
  }

  /** Whether workers may still be looking for this coordinator, after an earlier one or after a stall of its own. */
  isTakingOver(): boolean {
    return !this.deps.local && this.ticks < TAKEOVER_TICKS;
  }

  /** Something outside the log has changed, such as who attends or which workers there are. */
  reconsider(): void {
    for (const run of this.journal.state.runs.values()) {
      if (this.isActive(run)) this.planner.touch(run.id);
    }
    this.leases.assignSoon();
  }

  private changed(event: Event): void {
    if (event.type === "state-set")
      this.log.info({ run: event.run, reason: event.reason }, `the run is ${event.state}`);
    if (event.type === "verdict") this.log.info({ run: event.run, landed: event.landed.length }, "a batch is judged");
    if (event.type === "drain-set")
      this.log.info({ worker: event.worker }, event.draining ? "draining a worker" : "a worker is undrained");
    if (event.type === "parked")
      this.log.warn({ run: event.run, theorem: event.id, reason: event.reason }, "a theorem is parked");
    if (event.type === "recovered") this.log.warn(event.notice);
    if (event.type === "removed") this.forget(event.run);
    if (event.type === "assigned") this.log.debug({ run: event.run, job: event.job, worker: event.worker }, "assigned");
    if ("run" in event && this.journal.state.runs.has(event.run)) this.planner.notice(event);
    this.leases.assignSoon();
  }

  /** Caches do not say whose their contents are, and those of other runs are soon read again. */
  private forget(run: string): void {
    this.attendants.delete(run);
    this.leases.forget(run);
    this.planner.forget(run);
    this.blobs.forgetDocuments();
  }

  private tick(): void {
    const now = Date.now();
    const hasStalled = this.tickedAt !== undefined && now - this.tickedAt > STALL_MILLISECONDS;
    this.ticks = hasStalled ? 0 : this.ticks + 1;
    this.tickedAt = now;
    this.eventLog.beat();
    for (const { hello } of this.roster.tick()) this.log.warn({ worker: hello.name }, "a worker is lost");
    for (const run of this.journal.state.runs.values()) {
      if ("proving" in run) void this.outputs.sweep(run);
    }
    void this.journal.record(...liftedLimits(this.journal.state, this.deps.owners()));
    this.leases.watch({ isTakingOver: this.isTakingOver(), areResultsBehind: this.intake.isBehind });
    this.reconsider();
  }
}
