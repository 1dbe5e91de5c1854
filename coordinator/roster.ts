/**
 * The workers, as their streams show them. None of this is in the log, and a new coordinator learns it afresh.
 *
 * A worker joins with a hello, and is ready from its first heartbeat. When it stays silent, or its stream stays broken,
 * it is lost and its jobs go elsewhere. Any message brings it back. Much later it is forgotten.
 */
import { Adviser } from "../core/formalize/schema.js";
import { Actor } from "../core/formalize/work.js";
import type { Job } from "../core/log/run.js";
import type { FleetState, Run } from "../core/log/state.js";
import { ProverKind, proverLabel } from "../core/settings.js";
import type { CoordinatorMessage, Heartbeat, Hello, WorkerRow } from "../transport/contract.js";
import { WorkerHealth } from "./health.js";
import { inHandOf, longestFirst } from "./in-hand.js";

/** Silence is counted in ticks, not by the clock, so that a coordinator that was frozen blames nobody for its own. */
const LOST_TICKS = { connected: 15, disconnected: 5 };
const FORGOTTEN_TICKS = 900;
/** For so long, a worker that has fallen silent may be restarting. */
const EXPECTED_TICKS = 60;
/** For so long, a worker that could not do a run's work is given none of it. */
const UNABLE_MILLISECONDS = 60_000;

/** A worker could not do a run's work: that of one prover, or with `null` any. */
export interface Refusal {
  run: string;
  prover: string | null;
  detail: string;
  at: number;
}

/** One start of a worker's process. */
export interface WorkerSession {
  hello: Hello;
  /** Null while its stream is down. */
  send: ((message: CoordinatorMessage) => void) | null;
  heartbeat: Heartbeat;
  ready: boolean;
  /** Ticks since its last message. */
  silence: number;
  lost: boolean;
  /** The latest is last. */
  refusals: Refusal[];
  health: WorkerHealth;
}

export interface HeldJob {
  run: Run;
  job: Job;
}

export function slotsOf(job: Job): number {
  return job.lane === "slots" ? job.members.size : 0;
}

export function slotsTaken(heldJobs: readonly HeldJob[]): number {
  return heldJobs.reduce((sum, { job }) => sum + slotsOf(job), 0);
}

/** Whether the refusal is about jobs like this one. */
export function concerns(refusal: Refusal, run: Run, { prover }: Job): boolean {
  return refusal.run === run.id && (refusal.prover === null || refusal.prover === (prover && proverLabel(prover)));
}

/** A command starts workers with its own `--command`, keys and endpoints, and another command's run may not use them. */
export function isSetUpFor({ hello }: WorkerSession, { setupId }: Run): boolean {
  return !setupId || !hello.setupId || hello.setupId === setupId;
}

/** One that has refused the run's work would leave a portion waiting, where an earlier version could build the whole. */
export function mayBuildPortions(worker: WorkerSession, run: Run): boolean {
  const hasRefused = worker.refusals.some((refusal) => refusal.run === run.id && refusal.prover === null);
  return Boolean(worker.hello.buildsPortions) && isSetUpFor(worker, run) && !hasRefused;
}

/** An adviser's turn may still be due after a command of an earlier version has taken the advisers out of the run. */
function needsWholeSource({ spec }: Run, { kind }: Job): boolean {
  if (spec.command !== "formalize") return false;
  const isAdvised = Adviser.options.some((role) => spec.models[role]);
  return (isAdvised ? Actor : Adviser).safeParse(kind).success;
}

/** Why this worker cannot take this job, if it cannot. */
export function obstacle(worker: WorkerSession, run: Run, job: Job): string | undefined {
  const { hello, refusals } = worker;
  const { kind, prover } = job;
  if (!isSetUpFor(worker, run)) return "it has the --command, keys and endpoints of another run";
  const refusal = refusals.findLast((one) => concerns(one, run, job));
  if (refusal && Date.now() - refusal.at < UNABLE_MILLISECONDS) return refusal.detail;
  if (kind === "eval" && !hello.sendsAudits) return "its version is too old to have its proofs judged, so upgrade it";
  if (kind === "portion" && !hello.buildsPortions) return "its version is too old to build a portion of a batch";
  if (!hello.readsWholeSource && needsWholeSource(run, job))
    return "its version is too old to read the whole source, so upgrade it";
  if (prover?.kind === "command" && prover.variant && prover.variant !== hello.commandVariant)
    return "it has another --command";
  return prover ? hello.lacks[prover.kind] : undefined;
}

export class Roster {
  /** By session. */
  readonly workers = new Map<string, WorkerSession>();

  /** `local` workers share the coordinator's machine, where a broken stream means a dead process. */
  constructor(
    private readonly state: FleetState,
    private readonly local: boolean,
  ) {}

  /** A worker that starts again under its name replaces its disconnected sessions. */
  join(hello: Hello, send: WorkerSession["send"]): WorkerSession {
    for (const [session, other] of this.workers) {
      if (other.hello.name === hello.name && !other.send && session !== hello.session) this.workers.delete(session);
    }
    const heartbeat = { leases: [], modules: [], checks: [], activity: "", leaving: false, jobs: [], building: false };
    const { refusals = [], health = new WorkerHealth() } = this.workers.get(hello.session) ?? {};
    const worker = { hello, send, heartbeat, ready: false, silence: 0, lost: false, refusals, health };
    this.workers.set(hello.session, worker);
    return worker;
  }

  /** Gives the workers that this tick finds lost. */
  tick(): WorkerSession[] {
    const newlyLost: WorkerSession[] = [];
    for (const [session, worker] of this.workers) {
      worker.silence++;
      worker.health.tick();
      worker.refusals = worker.refusals.filter(({ run }) => this.state.runs.get(run)?.state === "running");
      const isDead = this.local && !worker.send;
      const patience = worker.send ? LOST_TICKS.connected : LOST_TICKS.disconnected;
      if (!worker.lost && (isDead || worker.silence > patience)) {
        worker.lost = true;
        newlyLost.push(worker);
      }
      if (isDead || worker.silence > FORGOTTEN_TICKS) this.workers.delete(session);
    }
    return newlyLost;
  }

  isDraining({ hello, heartbeat }: WorkerSession): boolean {
    return heartbeat.leaving || this.state.draining.has(hello.name);
  }

  /** Those that may be given jobs. */
  willing(): WorkerSession[] {
    return [...this.workers.values()].filter(
      (worker) => worker.send && worker.ready && !worker.lost && !this.isDraining(worker),
    );
  }

  /** Those that are willing, and those that may be at any moment, since they are starting or have only just gone. */
  expected(): WorkerSession[] {
    return [...this.workers.values()].filter((worker) => worker.silence <= EXPECTED_TICKS && !this.isDraining(worker));
  }

  /** Has every worker try the run's work again. */
  forgetRefusals(run: string): void {
    for (const worker of this.workers.values()) worker.refusals = worker.refusals.filter((one) => one.run !== run);
  }

  /** The last heartbeat of the worker that holds the job, unless that worker is lost. */
  heartbeatOfHolder({ holder }: Job): Heartbeat | undefined {
    const worker = holder && this.workers.get(holder.session);
    return worker && !worker.lost ? worker.heartbeat : undefined;
  }

  /** By session: the jobs that the log says it holds. */
  heldJobs(): Map<string, HeldJob[]> {
    const bySession = new Map<string, HeldJob[]>();
    for (const run of this.state.runs.values()) {
      for (const job of run.running) {
        if (!job.holder) continue;
        const heldJobs = bySession.get(job.holder.session) ?? [];
        heldJobs.push({ run, job });
        bySession.set(job.holder.session, heldJobs);
      }
    }
    return bySession;
  }

  rows(): WorkerRow[] {
    const bySession = this.heldJobs();
    const rows = [...this.workers.values()].map((worker): WorkerRow => {
      const { name, session, slots, toolchains, lacks } = worker.hello;
      const heldJobs = bySession.get(session) ?? [];
      const inHand = worker.lost ? [] : heldJobs.flatMap(({ run, job }) => inHandOf(worker.heartbeat, run, job));
      return {
        name,
        slots,
        toolchains,
        activity: worker.lost ? "" : worker.heartbeat.activity,
        state: this.stateOf(worker, heldJobs.length > 0),
        busy: Math.min(slots, slotsTaken(heldJobs)),
        jobs: heldJobs.map(({ run, job }) => `${run.id}/${job.id}`),
        provers: ProverKind.options.filter((kind) => !lacks[kind]),
        inHand: longestFirst(inHand),
        setAside: worker.health.setAside,
        refusals: [...new Set(worker.refusals.map(({ detail }) => detail))],
      };
    });
    return rows.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  }

  private stateOf(worker: WorkerSession, holdsJobs: boolean): WorkerRow["state"] {
    if (worker.lost) return "lost";
    if (this.isDraining(worker)) return holdsJobs ? "draining" : "drained";
    return holdsJobs ? "busy" : "idle";
  }
}
