// A worker's stream to whichever coordinator is in charge.
//
// The link opens a stream and says hello. Once it is welcomed it is connected, and sends a heartbeat each second. When
// the stream breaks it opens another, for ever, until `leave` says goodbye. A usage report is kept until the coordinator
// acknowledges that it is in the log, and is sent again on each new stream, so none is lost.
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { InputError, messageOf } from "../core/errors.js";
import { Unreachable } from "../transport/address.js";
import type { FleetClient, JoinStream } from "../transport/client.js";
import type { Heartbeat, Hello, Lease, Request, Response, UnaryMethod, Usage, Welcome } from "../transport/contract.js";

const HEARTBEAT_MILLISECONDS = 1000;
const RETRY_MILLISECONDS = 300;
const CALL_SECONDS = 20;
const SETTLING_POLL_MILLISECONDS = 10;
/** How long the coordinator has to close the stream after a goodbye. */
const GOODBYE_MILLISECONDS = 1000;

/** What the link needs of its worker. */
export interface LinkOwner {
  hello(): Promise<Hello>;
  /** Resolves once the worker can receive jobs. `address` is the coordinator that answered. */
  welcomed(welcome: Welcome, address: string): Promise<void>;
  heartbeat(): Heartbeat;
  recall(lease: Lease): void;
  /** No run has this key any longer. */
  removed(key: string): void;
}

export class Link {
  private stream?: JoinStream;
  private readonly unacknowledged = new Map<string, Usage>();
  private readonly events = new EventEmitter();
  /** Each failure is logged only once for each time that the link is down. */
  private readonly warnings = new Set<string>();
  private leaving = false;

  constructor(
    private readonly client: FleetClient,
    private readonly worker: LinkOwner,
    private readonly log: Logger,
  ) {}

  get connected(): boolean {
    return this.stream !== undefined;
  }

  /** Ends after `leave`, and throws only where the coordinator refuses this worker. */
  async run(): Promise<void> {
    const timer = setInterval(() => this.beat(), HEARTBEAT_MILLISECONDS);
    try {
      while (!this.leaving) {
        try {
          await this.useOneStream();
        } catch (error) {
          if (error instanceof InputError) throw error;
          this.warnOnce(messageOf(error));
        }
        this.stream = undefined;
        this.events.emit("closed");
        await sleep(RETRY_MILLISECONDS);
      }
    } finally {
      clearInterval(timer);
    }
  }

  beat(): void {
    this.stream?.send({ heartbeat: this.worker.heartbeat() });
  }

  reportUsage(usage: Usage): void {
    this.unacknowledged.set(usage.call, usage);
    this.stream?.send({ usage });
  }

  reportRateLimit(model: string, seconds: number): void {
    this.stream?.send({ rateLimit: { model, seconds } });
  }

  /** Resolves once the log holds the usage of every call so far. */
  async settled(signal: AbortSignal): Promise<void> {
    const calls = [...this.unacknowledged.keys()];
    while (calls.some((call) => this.unacknowledged.has(call)))
      await sleep(SETTLING_POLL_MILLISECONDS, undefined, { signal });
  }

  /** Asks until a coordinator answers. `signal` ends only the pauses, so an answer that is on its way is never dropped. */
  async call<M extends UnaryMethod>(method: M, request: Request<M>, signal: AbortSignal): Promise<Response<M>> {
    for (;;) {
      try {
        return await this.client.call(method, request, CALL_SECONDS);
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        await sleep(RETRY_MILLISECONDS, undefined, { signal });
      }
    }
  }

  async leave(): Promise<void> {
    this.leaving = true;
    if (!this.stream) return;
    this.beat();
    this.stream.send({ goodbye: {} });
    this.stream.end();
    await Promise.race([once(this.events, "closed"), sleep(GOODBYE_MILLISECONDS, undefined, { ref: false })]);
  }

  private warnOnce(warning: string): void {
    if (this.connected) this.warnings.clear();
    if (!this.leaving && !this.warnings.has(warning)) this.log.warn(warning);
    this.warnings.add(warning);
  }

  private async useOneStream(): Promise<void> {
    const hello = await this.worker.hello();
    const stream = this.client.join();
    stream.send({ hello });
    for await (const { welcome, recall, acknowledged, removedKey } of stream.messages) {
      if (welcome) {
        await this.worker.welcomed(welcome, this.client.address);
        this.log.info({ coordinator: this.client.address }, "joined");
        this.stream = stream;
        for (const usage of this.unacknowledged.values()) stream.send({ usage });
        this.beat();
      }
      if (recall) this.worker.recall(recall);
      if (removedKey) this.worker.removed(removedKey);
      if (acknowledged) this.unacknowledged.delete(acknowledged);
    }
  }
}
