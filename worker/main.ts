// The life of a worker process. It opens its machine and joins a coordinator, whose welcome says where NATS is. From
// then on it starts an `Attempt` for each job that arrives on its own subject, and lists them in every heartbeat.
//
// It leaves when it is told to, or has been idle for too long. It then says so in its heartbeat, recalls its attempts,
// waits out their grace time, says goodbye, and removes its workspaces.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { ASSISTANTS } from "../assistants/index.js";
import { messageOf } from "../core/errors.js";
import { BlobStore } from "../transport/blobs.js";
import { type ClientOptions, FleetClient } from "../transport/client.js";
import { CheckOutcomeKind, type Heartbeat, type Hello, type Lease, type Welcome } from "../transport/contract.js";
import { connectNats, type Nats, type NatsOptions } from "../transport/nats.js";
import { Queues } from "../transport/queues.js";
import { defaultSlots, type Machine, type MachineOptions, openMachine } from "../workspace/machine.js";
import { claimFolder, releaseFolder } from "../workspace/own-folder.js";
import { Workspaces } from "../workspace/workspaces.js";
import { Attempt, type WorkerServices } from "./attempt.js";
import { keepCacheWithin } from "./housekeeping.js";
import { JobProgress } from "./job-progress.js";
import { Link } from "./link.js";
import { commandVariant, type ProverSetup, proverLacks } from "./setup.js";

/** After the grace time, the last results of aborted jobs have so long to reach a NATS that may be away. */
const LAST_RESULTS_SECONDS = 5;
const REMEMBERED_LEASES = 10_000;
const IDLE_POLL_MILLISECONDS = 200;
const LONGEST_IDLE_SLEEP_MILLISECONDS = 60_000;

export interface WorkerOptions extends Omit<MachineOptions, "observe" | "announce"> {
  name: string;
  stateDir: string;
  coordinator: ClientOptions;
  nats(welcome: Welcome, address: string): NatsOptions;
  slots?: number;
  setup: ProverSetup;
  /** Where a command started it for itself: it takes only the jobs of runs that are set up alike. */
  setupId?: string;
  graceSeconds: number;
  idleSeconds?: number;
  cacheMegabytes: number;
  /** Drain, and then return. */
  leave: AbortSignal;
  /** Abort what is still under way. */
  hurry: AbortSignal;
}

interface OpenedMachine {
  machine: Machine;
  /** Holds this process's workspaces. */
  folder: string;
  slots: number;
}

function keyOf({ run, job, attempt }: Lease): string {
  return `${run}/${job}/${attempt}`;
}

/** Takes jobs from a fleet until it is told to leave. */
export class Worker {
  private readonly session = randomUUID();
  private readonly attempts = new Map<string, { attempt: Attempt; done: Promise<void> }>();
  /** A job may be sent twice. */
  private readonly seen = new LRUCache<string, true>({ max: REMEMBERED_LEASES });
  private readonly checks: Heartbeat["checks"] = [];
  private readonly stopped = new AbortController();
  private readonly client: FleetClient;
  private readonly link: Link;
  private readonly opened: Promise<OpenedMachine>;
  private machine?: Machine;
  /** These outlast a change of NATS server. */
  private shared?: Pick<WorkerServices, "slots" | "workspaces">;
  private nats?: Nats;
  private natsLogin?: Pick<NatsOptions, "urls" | "token">;
  private leaving = false;
  private busyAt = Date.now();

  constructor(private readonly options: WorkerOptions) {
    this.opened = this.open();
    this.client = new FleetClient(options.coordinator);
    this.link = new Link(
      this.client,
      {
        hello: () => this.hello(),
        welcomed: (welcome, address) => this.connect(options.nats(welcome, address)),
        heartbeat: () => this.heartbeat(),
        recall: (lease) => this.recall(lease),
        removed: (key) => this.forget(key),
      },
      options.log,
    );
  }

  /** Whether it is connected and takes jobs. */
  get ready(): boolean {
    return this.link.connected && !this.leaving;
  }

  async run(): Promise<void> {
    const { leave, hurry, graceSeconds, cacheMegabytes, log } = this.options;
    const { machine, folder } = await this.opened;
    void keepCacheWithin(machine, cacheMegabytes, this.stopped.signal);
    try {
      if (!leave.aborted) await Promise.race([this.link.run(), once(leave, "abort"), this.untilIdle()]);
      log.info({ jobs: this.attempts.size }, "leaving");
      this.leaving = true;
      this.link.beat();
      this.recallAll(hurry.aborted ? 0 : graceSeconds);
      hurry.addEventListener("abort", () => this.recallAll(0));
      const patience = sleep(1000 * (graceSeconds + LAST_RESULTS_SECONDS), undefined, { ref: false });
      await Promise.race([Promise.all([...this.attempts.values()].map(({ done }) => done)), patience]);
      await this.link.leave();
    } finally {
      this.stopped.abort();
      this.client.close();
      await Promise.all([this.nats?.connection.close(), machine.residents.stop()]);
      await releaseFolder(folder);
    }
  }

  private async open(): Promise<OpenedMachine> {
    const { options } = this;
    const machine = await openMachine({
      ...options,
      observe: ({ outcome, seconds, cached }) => {
        JobProgress.current()?.step();
        if (this.link.connected) this.checks.push({ outcome: CheckOutcomeKind.parse(outcome), seconds, cached });
      },
      announce: (activity) => {
        JobProgress.current()?.announce(activity);
        options.log.info(activity);
        this.link.beat();
      },
    });
    this.machine = machine;
    const { state, detail } = machine.sandbox;
    if (state === "unavailable") options.log.warn(`the sandbox cannot start, so only tactics will run: ${detail}`);
    return { machine, folder: await claimFolder(options.stateDir), slots: options.slots ?? defaultSlots(machine.cpus) };
  }

  private async untilIdle(): Promise<void> {
    const { idleSeconds = Number.POSITIVE_INFINITY } = this.options;
    const left = (): number => this.busyAt + idleSeconds * 1000 - Date.now();
    while (this.attempts.size > 0 || left() > 0)
      await sleep(Math.min(LONGEST_IDLE_SLEEP_MILLISECONDS, Math.max(IDLE_POLL_MILLISECONDS, left())), undefined, {
        ref: false,
      });
  }

  private async hello(): Promise<Hello> {
    const { name, setup, setupId, cacheDir } = this.options;
    const toolchains = await Promise.all(Object.values(ASSISTANTS).map((assistant) => assistant.toolchains(cacheDir)));
    return {
      name,
      session: this.session,
      slots: (await this.opened).slots,
      toolchains: [...new Set(toolchains.flat())],
      lacks: proverLacks(setup),
      commandVariant: setup.command ? commandVariant(setup.command.line) : "",
      sendsAudits: true,
      readsWholeSource: true,
      buildsPortions: true,
      setupId,
    };
  }

  private heartbeat(): Heartbeat {
    const attempts = [...this.attempts.values()].map(({ attempt }) => attempt);
    const jobs = attempts.map((attempt) => attempt.status());
    return {
      leases: attempts.map(({ lease }) => lease),
      jobs,
      building: this.machine?.sandbox.isRunningCommand ?? false,
      modules: this.machine?.residents.modules() ?? [],
      checks: this.checks.splice(0),
      activity: jobs.findLast(({ activity }) => activity)?.activity ?? "",
      leaving: this.leaving,
    };
  }

  /** A build that is no longer wanted holds nothing worth waiting for. */
  private recall(lease: Lease): void {
    const attempt = this.attempts.get(keyOf(lease))?.attempt;
    attempt?.recall(attempt.assignment.lane === "build" ? 0 : this.options.graceSeconds);
  }

  private forget(key: string): void {
    this.shared?.workspaces
      .forget(key)
      .catch((error) =>
        this.options.log.warn({ key, error: messageOf(error) }, "cannot delete a removed run's folders"),
      );
  }

  private recallAll(seconds: number): void {
    for (const { attempt } of this.attempts.values()) attempt.recall(seconds);
  }

  /** A coordinator that runs its own NATS may come back with it on another port, or with another token. */
  private async connect(options: NatsOptions): Promise<void> {
    const isConnected = this.nats && !this.nats.connection.isClosed();
    const login = { urls: options.urls, token: options.token };
    if (isConnected && isDeepStrictEqual(this.natsLogin, login)) return;
    const nats = await connectNats(options);
    this.recallAll(0);
    await this.nats?.connection.close();
    this.nats = nats;
    this.natsLogin = login;
    void this.receive(nats);
  }

  private async receive(nats: Nats): Promise<void> {
    const { name, setup, log } = this.options;
    const { machine, folder, slots } = await this.opened;
    const blobs = new BlobStore(nats);
    const queues = new Queues(nats, blobs, log);
    this.shared ??= { slots: pLimit(slots), workspaces: new Workspaces(folder, machine, ASSISTANTS) };
    const services: WorkerServices = { ...this.shared, name, machine, setup, link: this.link, blobs, queues };
    for await (const { value, done } of queues.jobs(this.session, this.stopped.signal)) {
      done();
      if (!this.seen.has(keyOf(value))) this.start(new Attempt(value, services));
    }
  }

  private start(attempt: Attempt): void {
    const key = keyOf(attempt.lease);
    this.seen.set(key, true);
    if (this.leaving) attempt.recall(0);
    const done = attempt
      .run()
      .catch((error) => this.options.log.error({ ...attempt.lease, err: error }, "cannot report the end of a job"))
      .finally(() => {
        this.attempts.delete(key);
        this.busyAt = Date.now();
        if (attempt.assignment.lane === "build") this.link.beat();
      });
    this.attempts.set(key, { attempt, done });
  }
}
