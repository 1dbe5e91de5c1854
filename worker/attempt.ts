// One attempt at one job, from its arrival on a worker to the result that says how it ended.
//
// An attempt is stopped in two steps. `draining` tells its handler to start nothing more, and to finish or checkpoint
// what has started. `aborting` follows after a grace time, and stops everything. However the handler ends, exactly one
// `ended` result is published, after the usage of the attempt's model calls has reached the log.
//
// A handler that hangs heeds no abort. A while later it is abandoned, so that its slots and its worker are free again.
import { once, setMaxListeners } from "node:events";
import type { LimitFunction } from "p-limit";
import type { Logger } from "pino";
import { InputError, MachineFault, ModelAccessError, messageOf } from "../core/errors.js";
import type { Assignment, EndedResult, JobResult } from "../core/job.js";
import { type ProverChoice, proverLabel } from "../core/settings.js";
import type { BlobStore } from "../transport/blobs.js";
import type { JobStatus, Lease } from "../transport/contract.js";
import type { Queues } from "../transport/queues.js";
import { ToolchainMissing } from "../workspace/assistant.js";
import type { Machine } from "../workspace/machine.js";
import type { Workspaces } from "../workspace/workspaces.js";
import { JobProgress } from "./job-progress.js";
import { handleJob } from "./jobs/index.js";
import type { JobContext, Member } from "./jobs/job.js";
import type { Link } from "./link.js";
import { meterOf } from "./meter.js";
import type { ModelContext, ProverSetup } from "./provers/prover.js";
import { sharedLemmas } from "./shared-lemmas.js";

const LONGEST_DETAIL = 2000;
/** How long after an abort a handler is waited for. */
const ABANDONING_SECONDS = 60;

/** What the attempts on one worker share. */
export interface WorkerServices {
  name: string;
  machine: Machine;
  setup: ProverSetup;
  slots: LimitFunction;
  workspaces: Workspaces;
  link: Link;
  blobs: BlobStore;
  queues: Queues;
}

function nameOfMember(member: Member): string {
  if (typeof member === "string") return member;
  return "member" in member ? member.member : member.id;
}

function memberOfResult(result: JobResult): string | undefined {
  if (result.kind === "theorem") return result.id;
  return "member" in result ? result.member : undefined;
}

export class Attempt {
  readonly lease: Lease;
  private readonly log: Logger;
  private readonly draining = new AbortController();
  private readonly aborting = new AbortController();
  private readonly abandoning = new AbortController();
  private readonly progress = new JobProgress();
  private deadline?: NodeJS.Timeout;

  constructor(
    readonly assignment: Assignment,
    private readonly services: WorkerServices,
  ) {
    const { run, job, attempt } = assignment;
    this.lease = { run, job, attempt };
    this.log = services.machine.log.child(this.lease);
    setMaxListeners(0, this.draining.signal, this.aborting.signal, this.abandoning.signal);
    this.aborting.signal.addEventListener("abort", () => {
      setTimeout(() => this.abandoning.abort(), ABANDONING_SECONDS * 1000).unref();
    });
  }

  status(): JobStatus {
    return this.progress.status(this.lease);
  }

  /** Starts nothing more, and gives what has started so many seconds. */
  recall(seconds: number): void {
    if (!this.draining.signal.aborted) this.log.info({ seconds }, "the job is recalled");
    this.draining.abort();
    if (seconds === 0) this.aborting.abort();
    this.deadline ??= setTimeout(() => this.aborting.abort(), seconds * 1000).unref();
  }

  async run(): Promise<void> {
    this.log.debug({ kind: this.assignment.order.kind }, "starting a job");
    const ending = await this.work();
    clearTimeout(this.deadline);
    const { how, detail } = ending;
    if (how === "done") this.log.debug({ how }, "the job is over");
    else if (how === "handed-back") this.log.info({ how, detail }, "the job is handed back");
    else this.log.warn({ how }, detail);
    // The bill goes first, so that a run is never over while its cost is still on the way.
    await this.services.link
      .settled(this.aborting.signal)
      .catch(() => this.log.warn("some usage is not yet in the log"));
    await this.report({ kind: "ended", ...ending });
  }

  private async work(): Promise<Omit<EndedResult, "kind">> {
    const refusal = this.services.machine.sandbox.refusal(this.assignment.settings.provers);
    if (refusal) return { how: "unable", detail: refusal };
    try {
      await this.unlessAbandoned(this.progress.during(() => handleJob(this.jobContext())));
      return this.draining.signal.aborted
        ? { how: "handed-back", detail: "it was recalled" }
        : { how: "done", detail: "" };
    } catch (error) {
      const detail = messageOf(error).slice(0, LONGEST_DETAIL);
      if (error instanceof ModelAccessError) return { how: "denied", detail };
      if (error instanceof InputError) return { how: "fatal", detail };
      if (error instanceof ToolchainMissing) return { how: "unable", detail };
      this.log.debug({ err: error }, "the job threw");
      return { how: this.draining.signal.aborted ? "handed-back" : "fault", detail };
    }
  }

  private async unlessAbandoned(work: Promise<void>): Promise<void> {
    const abandoned = once(this.abandoning.signal, "abort").then(() => {
      throw new MachineFault(`it did not stop within ${ABANDONING_SECONDS} s, and is abandoned`);
    });
    await Promise.race([work, abandoned]);
  }

  private report(result: JobResult): Promise<void> {
    this.progress.step();
    const member = memberOfResult(result);
    const seconds = member === undefined ? undefined : this.progress.secondsOf(member);
    return this.services.queues.publishResult({ ...this.lease, finding: result, seconds });
  }

  private async eachInSlot<T extends Member>(members: readonly T[], work: (member: T) => Promise<void>): Promise<void> {
    const { signal } = this.draining;
    const errors: unknown[] = [];
    const started: Promise<void>[] = [];
    const start = (member: T): Promise<void> | undefined => {
      if (signal.aborted) return undefined;
      this.progress.startMember(nameOfMember(member));
      const done = this.unlessAbandoned(this.progress.during(() => work(member)))
        .catch((error) => {
          errors.push(error);
          if (error instanceof InputError) this.draining.abort();
        })
        .finally(() => this.progress.endMember(nameOfMember(member)));
      started.push(done);
      return done;
    };
    // Members that wait behind another job's must not hold up a recall.
    const all = Promise.all(members.map((member) => this.services.slots(start, member)));
    if (!signal.aborted) await Promise.race([all, once(signal, "abort")]);
    await Promise.all(started);
    if (errors.length > 0) throw errors.find((error) => error instanceof InputError) ?? errors[0];
  }

  private jobContext(): JobContext {
    const { assignment, services } = this;
    const blobs = services.blobs.ofRun(assignment.key);
    return {
      assignment,
      blobs,
      machine: services.machine,
      workspaces: services.workspaces.of(assignment, blobs),
      setup: services.setup,
      log: this.log,
      draining: this.draining.signal,
      signal: this.aborting.signal,
      eachInSlot: (members, work) => this.eachInSlot(members, work),
      model: (choice, { member, account }) => this.modelContext(choice, member, account),
      lemmas: sharedLemmas(services.link, assignment.run, this.aborting.signal),
      report: (result) => this.report(result),
    };
  }

  private modelContext(choice: ProverChoice, member: string, account: string): ModelContext {
    const { assignment, lease, services } = this;
    const { link } = services;
    const draining = this.draining.signal;
    const signal = this.aborting.signal;
    const payer = { ...lease, worker: services.name, theorem: member, account };
    let checkpointAt = 0;
    return {
      choice,
      setup: services.setup,
      limits: assignment.settings.limits,
      prices: assignment.settings.prices,
      guidance: assignment.settings.guidance,
      batch: assignment.settings.batch,
      tell: (activity) => this.progress.announce(activity),
      meter: meterOf(link, payer, {
        draining,
        recalled: () => this.draining.abort(),
        step: () => this.progress.step(),
      }),
      blobs: services.blobs.ofRun(assignment.key),
      saveCheckpoint: (transcript) => {
        // The coordinator keeps the latest checkpoint, so no two may have the same time.
        checkpointAt = Math.max(checkpointAt + 1, Date.now());
        return this.report({ kind: "checkpoint", member, prover: proverLabel(choice), transcript, at: checkpointAt });
      },
      issues: {
        list: async () => (await link.call("ListIssues", { run: lease.run }, signal)).issues,
        file: (draft) => link.call("FileIssue", { run: lease.run, ...draft }, signal),
      },
      draining,
      signal,
      log: this.log,
    };
  }
}
