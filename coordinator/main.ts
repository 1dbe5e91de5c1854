// The life of a coordinator process. It listens from the start, and then goes round a cycle until it is told to stop:
// it stands by, following the log, until nobody is in charge; claims the log and leads; and, when it is deposed or loses
// NATS, stands by again. When it is told to stop while in charge, it logs that it resigns, so a standby need not wait.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { Logger } from "pino";
import { InputError, MachineFault, messageOf } from "../core/errors.js";
import { Replay } from "../core/log/replay.js";
import { NO_OWNERS, type Owners } from "../core/owners.js";
import type { ReceivedBackup } from "../transport/backup.js";
import { BlobStore } from "../transport/blobs.js";
import type { Welcome } from "../transport/contract.js";
import { type Probes, serveProbes } from "../transport/http.js";
import { EventLog } from "../transport/log.js";
import { connectNats, createStreams, type Nats, type NatsOptions } from "../transport/nats.js";
import { Queues } from "../transport/queues.js";
import { type ServerOptions, type Serving, serve } from "../transport/server.js";
import { type CoordinatorDeps, Leadership, TICK_MILLISECONDS } from "./leadership.js";
import { metricsOf } from "./metrics.js";
import { Observations } from "./observations.js";
import { ownerServiceOf } from "./owner-service.js";
import { recover } from "./recovery.js";
import { serviceOf } from "./service.js";
import { standBy } from "./standby.js";
import type { StorageDeps } from "./storage.js";

/** A NATS of its own that fails it so often in a row will not mend by itself. */
const MOST_FAILED_CLAIMS = 5;
/** How long a coordinator that is stopping waits for the log to take its resignation. */
const RESIGNING_MILLISECONDS = 2000;

/** What the program that runs a coordinator may know of it while it is in charge. */
export interface InCharge {
  grpcPort: number;
  /** It has been in charge before. */
  isRepeated: boolean;
  /** Aborts when it is in charge no longer. */
  ended: AbortSignal;
  /** Whether a command is attached or a worker is connected. */
  isInUse(): boolean;
  /** Whether any command has attached so far. */
  wasEverAttached(): boolean;
}

export interface CoordinatorOptions
  extends Pick<ServerOptions, "listen" | "token" | "tokenFile" | "tls">,
    Pick<StorageDeps, "marks" | "flush"> {
  metrics?: string;
  /** The named tokens, which may change while it runs. */
  owners?(): Owners;
  nats: NatsOptions;
  replicas: number;
  /** Tells workers where NATS is. With a port, the server is this coordinator's own, and no other can be in charge. */
  welcome: Welcome;
  local: boolean;
  log: Logger;
  signal: AbortSignal;
  /** Called once it holds its port. It gives a Unix socket that only the user can reach, where no token is asked for. */
  privateSocket?(port: number): Promise<string>;
  /** Called each time that it takes charge. */
  onCharge?(inCharge: InCharge): void;
}

/** Left to itself, V8 lets the heap grow to four times what is live before it collects, and a large run is gigabytes. */
const HEAP_GROWTH_PERCENT = 30;

/** A backup that is taking the place of the log. No leadership starts until it has, or has failed. */
interface Restoring {
  takenAt: string;
  done: Promise<void>;
}

function inChargeOf({ attached, roster, ended }: Leadership, grpcPort: number, isRepeated: boolean): InCharge {
  return {
    grpcPort,
    isRepeated,
    ended,
    isInUse: () => attached.now > 0 || [...roster.workers.values()].some(({ send }) => send),
    wasEverAttached: () => attached.ever > 0,
  };
}

/** Serves a fleet until `signal`: in charge when it can be, and standing by when another is. */
export async function runCoordinator(options: CoordinatorOptions): Promise<void> {
  const { log, signal, local, welcome, marks, flush, owners = (): Owners => NO_OWNERS } = options;
  setFlagsFromString(`--heap-growing-percent=${HEAP_GROWTH_PERCENT}`);
  const ownsNats = welcome.natsPort > 0;
  const charges = new EventEmitter();
  let restoring: Restoring | undefined;
  let failedClaims = 0;
  let hasLed = false;
  const observations = new Observations();
  let current: (Serving & { leadership: Leadership }) | undefined;
  const onMalformed = (detail: string): void => {
    log.error(detail);
    observations.malformed.inc();
  };

  async function replaceLog(backup: ReceivedBackup, stepDown: () => Promise<void>): Promise<Leadership> {
    const done = Promise.resolve()
      .then(stepDown)
      .then(() => backup.restore(options.replicas));
    restoring = { takenAt: backup.takenAt, done };
    await done;
    const [next] = await once(charges, "in charge", { signal });
    return next;
  }

  async function lead(nats: Nats, grpcPort: number): Promise<void> {
    await restoring?.done.catch((error) => {
      restoring = undefined;
      throw error;
    });
    await createStreams(nats, options.replicas);
    const blobs = new BlobStore(nats);
    const queues = new Queues(nats, blobs, log, () => observations.malformed.inc());
    const shared = { local, welcome, observations, owners, marks, flush, replaceLog, log };
    const deps: CoordinatorDeps = { ...shared, name: randomUUID(), nats, blobs, queues };
    // The last leadership's state may hold events that never reached the log, so each starts from the log alone.
    const eventLog = new EventLog(nats, blobs);
    const read = new Replay(eventLog.checkpoints);
    await standBy(read, eventLog, { isAlone: ownsNats || Boolean(restoring), marks, log, signal });
    const { replay, events } = await recover(eventLog, read, marks.read(), restoring?.takenAt);
    const leadership = new Leadership(deps, replay, eventLog);
    try {
      await leadership.begin(events);
      restoring = undefined;
      failedClaims = 0;
      const service = serviceOf(leadership);
      const serviceFor: Serving["serviceFor"] = (owner) =>
        owner === null ? service : ownerServiceOf(leadership, service, owner);
      current = { leadership, serviceFor, ended: leadership.ended };
      log.info({ runs: leadership.journal.state.runs.size }, "in charge");
      charges.emit("in charge", leadership);
      options.onCharge?.(inChargeOf(leadership, grpcPort, hasLed));
      hasLed = true;
      if (!leadership.ended.aborted) await once(leadership.ended, "abort", { signal });
      throw leadership.ended.reason;
    } finally {
      const resigning = signal.aborted && !leadership.ended.aborted;
      current = undefined;
      leadership.end(signal.reason);
      const patience = sleep(RESIGNING_MILLISECONDS, undefined, { ref: false });
      if (resigning) await Promise.race([leadership.journal.record({ type: "resigned" }), patience]);
    }
  }

  const calls = { serving: (): Serving | undefined => current, onMalformed };
  const server = await serve({ ...options, ...calls, ownerOf: (token) => owners().nameOf(token) });
  const socket = await options.privateSocket?.(server.port);
  const privateServer = socket ? await serve({ listen: `unix:${socket}`, ...calls }) : undefined;
  const probes: Probes = { ready: () => Boolean(current), metrics: () => metricsOf(current?.leadership) };
  const probeServer = options.metrics ? await serveProbes(options.metrics, probes) : undefined;
  log.info({ port: server.port, metricsPort: probeServer?.port }, "listening");
  let nats: Nats | undefined;
  // A standby may be waiting for a NATS that is away.
  signal.addEventListener("abort", () => {
    if (!current) void nats?.connection.close();
  });
  try {
    while (!signal.aborted) {
      try {
        nats ??= await connectNats(options.nats);
        await lead(nats, server.port);
      } catch (error) {
        if (signal.aborted) break;
        if (error instanceof InputError) throw error;
        failedClaims++;
        if (ownsNats && failedClaims > MOST_FAILED_CLAIMS)
          throw new MachineFault(`the coordinator cannot use its NATS: ${messageOf(error)}`);
        log.warn({ error: messageOf(error) }, "not in charge; trying again");
        await sleep(TICK_MILLISECONDS);
      }
    }
  } finally {
    // Closing removes the socket, which a successor may replace as soon as the port is free.
    privateServer?.close();
    server.close();
    probeServer?.close();
    await nats?.connection.close();
  }
}
