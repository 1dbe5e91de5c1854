import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../core/errors.js";
import { splitAddress } from "../../transport/address.js";
import type { Welcome } from "../../transport/contract.js";
import type { NatsOptions } from "../../transport/nats.js";
import { dialSocket } from "../../transport/nats-relay.js";
import { Worker } from "../../worker/main.js";
import { isAlive } from "../../workspace/process/alive.js";
import { proverSetup } from "../local-provers.js";
import type { Options } from "../settings.js";
import { clientOptions, loggerOf, natsOptions, stopSignals } from "./daemon.js";
import { localClientOptions, localFolder, readContact } from "./local-contact.js";
import { findSocketFolder, ownToken } from "./own-token.js";
import { socketIn } from "./private-folder.js";
import { stopRequest } from "./stop.js";

/** After so many polls, a worker waits for its coordinator as it does for one that has gone away. */
const STARTING = { pollMilliseconds: 10, polls: 1000 };

/** The user's own coordinator relays its NATS server, whose port may be anybody's once that coordinator has died. */
function relayedNats(folder: string, token: string | undefined, { natsPort, natsTls }: Welcome): NatsOptions {
  return {
    urls: [`127.0.0.1:${natsPort}`],
    token,
    dial: dialSocket(() => socketIn(folder, "nats")),
    // The socket has already shown whose server it is.
    tls: natsTls ? { rejectUnauthorized: false } : undefined,
  };
}

/** A command starts its workers together with their coordinator, so they wait until it says where it is. */
async function localAddress(stateDir: string, leave: AbortSignal): Promise<string[]> {
  for (let poll = 0; poll < STARTING.polls && !leave.aborted; poll++) {
    const contact = readContact(stateDir);
    if (contact && isAlive(contact.pid)) return [contact.address];
    await sleep(STARTING.pollMilliseconds);
  }
  return ["the local fleet"];
}

/** With `local`, it is a worker of the state folder's own fleet, which commands start for themselves. */
export async function workerCommand(options: Options, local: boolean, setupId?: string): Promise<void> {
  const { name = `${hostname()}-${process.pid}`, stateDir, cacheDir, cpus, slots, offline, sandbox, metrics } = options;
  const { leave, hurry } = stopSignals();
  const addresses = local ? await localAddress(stateDir, leave) : options.coordinator;
  if (!addresses) throw new InputError("a worker needs --coordinator HOST:PORT.");
  if (leave.aborted) return;
  const coordinator = local ? localClientOptions(stateDir, addresses.join()) : clientOptions(options, addresses);
  const usersNats = natsOptions(options, options.nats ?? []);
  // A welcome with a port means the coordinator's own NATS, which shares its host, token and certificate.
  const nats = (welcome: Welcome, address: string): NatsOptions => {
    const { natsPort, natsUrls, natsTls } = welcome;
    if (natsPort === 0) return options.nats ? usersNats : { ...usersNats, urls: natsUrls };
    if (local) return relayedNats(localFolder(stateDir), readContact(stateDir)?.token, welcome);
    const folder = coordinator.token ? undefined : findSocketFolder(address);
    if (folder) return relayedNats(folder, ownToken(), welcome);
    const urls = options.nats ?? [`${splitAddress(address).host}:${natsPort}`];
    return { urls, token: coordinator.token, tls: natsTls ? { caFile: options.natsCa ?? options.tlsCa } : undefined };
  };
  const log = loggerOf(options, { worker: name });
  const worker = new Worker({
    name,
    stateDir,
    cacheDir,
    cpus,
    slots,
    offline,
    sandbox,
    coordinator,
    nats,
    log,
    leave: local && options.idleExit !== undefined ? AbortSignal.any([leave, stopRequest(stateDir)]) : leave,
    hurry,
    megabytes: options.memory,
    setup: proverSetup(options),
    setupId,
    graceSeconds: options.grace,
    idleSeconds: options.idleExit,
    cacheMegabytes: options.cacheLimit,
  });
  if (metrics) {
    const { serveProbes } = await import("../../transport/http.js");
    const { port } = await serveProbes(metrics, { ready: () => worker.ready });
    log.info({ metricsPort: port }, "listening");
  }
  await worker.run();
}
