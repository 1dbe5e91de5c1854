// The workers that one command adds to the local fleet. They share the machine's cores and memory equally. Ordinarily
// they are tethered to the command, which replaces those that die. With `--detach` they go on alone until they are idle.
// With `--keep-warm` they do too, and the next command that would start the very same workers finds them by their names.
import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, createWriteStream, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MachineFault } from "../../core/errors.js";
import { hashOf } from "../../workspace/hash.js";
import { resourcesOf } from "../../workspace/machine.js";
import { type Tethered, tether } from "../../workspace/process/tether.js";
import { localSetupId } from "../local-provers.js";
import type { Options } from "../settings.js";
import { type LocalFleet, lastLogLine, logFile, type OwnCommand, ownCommand } from "./local.js";

/** A worker that dies is replaced, so many times in all. */
const MOST_REPLACEMENTS = 8;
/** Longer than a job rests after a fault. */
const DETACHED_IDLE_SECONDS = 35;
/** Only a model's answer is worth waiting for. */
const GRACE_SECONDS = { paid: 60, free: 0 };
const JOINING_POLL_MILLISECONDS = 50;
const PRESENCE_POLL_MILLISECONDS = 500;
const LINGERING = "local-warm-";
const NAME_HASH_LENGTH = 8;

/** Whether a worker of the local fleet outlives the command that started it. */
export function isLingering(name: string): boolean {
  return name.startsWith(LINGERING);
}

export class LocalWorkers {
  /** Rejects if workers keep dying. */
  readonly broken: Promise<never>;
  private readonly running = new Set<Tethered>();
  private giveUp: (error: Error) => void = () => {};
  private replacements = 0;
  private stopping = false;

  constructor(
    private readonly options: Options,
    private readonly paid: boolean,
  ) {
    this.broken = new Promise((_, reject) => {
      this.giveUp = reject;
    });
    // Nobody may be waiting for it yet, and that must not end the process.
    this.broken.catch(() => {});
  }

  /** A run that is submitted with this is worked on by these workers, and by no others that are set up differently. */
  get setupId(): string | undefined {
    return this.options.workers > 0 ? localSetupId(this.options, this.paid) : undefined;
  }

  /** A worker that holds a key or a `--command` is never kept warm: it ends with this process, however that ends. */
  get mayBeKeptWarm(): boolean {
    return !this.paid && this.options.command === undefined;
  }

  /** They may start before their coordinator, and then wait for it. */
  start(): void {
    for (const name of this.names(`local-${process.pid}`)) this.startTethered(name);
  }

  keepWarm(fleet: LocalFleet, seconds: number): void {
    this.keepWarmOnesUp(fleet, seconds).catch(this.giveUp);
  }

  /** These go on alone until they have nothing to do. It returns once they have joined, and so keep the fleet up. */
  async startDetached(fleet: LocalFleet, warmSeconds: number): Promise<void> {
    const names = this.names(`${LINGERING}${process.pid}`);
    const children = names.map((name) => this.spawnAlone(name, Math.max(DETACHED_IDLE_SECONDS, warmSeconds)));
    for (;;) {
      if (children.some(({ exitCode, signalCode }) => exitCode !== null || signalCode))
        throw new MachineFault(`a worker did not start: ${lastLogLine(this.options)}`);
      const { workers } = await fleet.client.call("ListWorkers", {});
      if (names.every((name) => workers.some((worker) => worker.name === name))) return;
      await sleep(JOINING_POLL_MILLISECONDS);
    }
  }

  /** Asks them to leave; asked twice, they hurry. */
  async stop(): Promise<void> {
    this.stopping = true;
    for (const worker of this.running) worker.process.kill("SIGTERM");
    await Promise.all([...this.running].map(({ ended }) => ended));
  }

  private names(stem: string): string[] {
    return Array.from({ length: this.options.workers }, (_, i) => `${stem}-${i + 1}`);
  }

  private spawnAlone(name: string, idleSeconds: number): ChildProcess {
    const log = openSync(logFile(this.options), "a");
    const { argv, env } = this.command(name, ["--idle-exit", String(idleSeconds)]);
    const child = spawn(process.execPath, argv.slice(1), { env, detached: true, stdio: ["ignore", log, log] });
    closeSync(log);
    child.unref();
    return child;
  }

  /** One that an earlier command left may end at any moment, so they are looked for until this command stops. */
  private async keepWarmOnesUp(fleet: LocalFleet, seconds: number): Promise<void> {
    const settings = this.command("", [String(seconds)]).argv;
    const names = this.names(`${LINGERING}${hashOf(...settings).slice(0, NAME_HASH_LENGTH)}`);
    const own = new Set<string>();
    while (!this.stopping) {
      const { workers } = await fleet.client.call("ListWorkers", {});
      const present = workers.filter(({ state }) => state === "idle" || state === "busy").map(({ name }) => name);
      for (const name of names.filter((one) => !present.includes(one) && !own.has(one) && !this.stopping)) {
        own.add(name);
        this.spawnAlone(name, seconds).once("exit", (code) => {
          own.delete(name);
          if (code !== 0) this.countDeath();
        });
      }
      await sleep(PRESENCE_POLL_MILLISECONDS, undefined, { ref: false });
    }
  }

  /** Says whether another may take its place. */
  private countDeath(): boolean {
    this.replacements++;
    if (this.replacements <= MOST_REPLACEMENTS) return true;
    this.giveUp(new MachineFault(`the local workers keep dying: ${lastLogLine(this.options)}`));
    return false;
  }

  private command(name: string, extra: readonly string[]): OwnCommand {
    const { options } = this;
    const { cpus, megabytes } = resourcesOf({ cpus: options.cpus, megabytes: options.memory });
    const flags = {
      name,
      cpus: Math.ceil(cpus / options.workers),
      memory: Math.ceil(megabytes / options.workers),
      grace: this.paid ? GRACE_SECONDS.paid : GRACE_SECONDS.free,
      slots: options.slots,
      sandbox: options.sandbox,
      "cache-limit": options.cacheLimit,
      "setup-id": this.setupId,
    };
    const { argv, env } = ownCommand(options, [
      "worker",
      "--local",
      ...Object.entries(flags).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}=${value}`])),
      ...options.endpoint.map((pair) => `--endpoint=${pair}`),
      ...(options.offline ? ["--offline"] : []),
      ...extra,
    ]);
    return { argv, env: { ...env, LEMMAFLEET_COMMAND: options.command } };
  }

  private startTethered(name: string): void {
    const { argv, env } = this.command(name, []);
    const worker = tether(argv, { env });
    this.running.add(worker);
    worker.stdout.resume();
    const log = worker.stderr.pipe(createWriteStream(logFile(this.options), { flags: "a" }));
    log.once("error", this.giveUp).once("close", () => {
      this.running.delete(worker);
      if (!this.stopping && this.countDeath()) this.startTethered(name);
    });
  }
}
