// The `coordinator` command. It checks the flags, starts a NATS server unless `--nats` names one, and runs the coordinator.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type InCharge, runCoordinator } from "../../coordinator/main.js";
import { InputError, MachineFault } from "../../core/errors.js";
import { splitAddress } from "../../transport/address.js";
import { type NatsOptions, withoutCredentials } from "../../transport/nats.js";
import type { Dial } from "../../transport/nats-dial.js";
import { dialWhileAlive, relayNats } from "../../transport/nats-relay.js";
import { hashOf } from "../../workspace/hash.js";
import { type Options, readUserFile, tokenOf } from "../settings.js";
import { loggerOf, natsOptions, stopSignals } from "./daemon.js";
import { fullDiskMessage } from "./full-disk.js";
import { contactFile, type FleetContact, localFolder } from "./local-contact.js";
import { markFile } from "./mark-file.js";
import { type OwnNats, startNats } from "./nats-server.js";
import { isLoopback, OWN_TOKEN_FILE, ownToken, socketFolderOf } from "./own-token.js";
import { followOwners } from "./owners-file.js";
import { makePrivate, socketIn } from "./private-folder.js";

/** How long a local fleet waits for the command that started it. */
const UNCLAIMED_MILLISECONDS = 30_000;
/** When it takes charge again, as after a restore, its commands and workers have so long to come back. */
const RETURNING_MILLISECONDS = 2000;
const IN_USE_POLL_MILLISECONDS = 20;
/** A server that listens on every interface is reached on loopback. */
const LOOPBACK_OF_WILDCARD: Record<string, string> = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" };

/** Says where the local fleet is, and ends it once neither a command nor a worker is left. */
function serveLocally(inCharge: InCharge, file: string, contact: FleetContact, end: () => void): void {
  writeFileSync(file, JSON.stringify(contact), { mode: 0o600 });
  process.send?.(contact);
  const started = Date.now();
  const timer = setInterval(() => {
    const isAwaitingCommand =
      !inCharge.wasEverAttached() && process.connected && Date.now() - started < UNCLAIMED_MILLISECONDS;
    const isAwaitingReturns = inCharge.isRepeated && Date.now() - started < RETURNING_MILLISECONDS;
    if (inCharge.isInUse() || isAwaitingCommand || isAwaitingReturns) return;
    rmSync(file, { force: true });
    end();
  }, IN_USE_POLL_MILLISECONDS);
  inCharge.ended.addEventListener("abort", () => clearInterval(timer));
}

interface ReachedNats extends OwnNats {
  connection: NatsOptions;
}

/** With `isPrivate`, its store is closed to other users, and its token goes to nobody who takes its port after it. */
async function startOwnNats(options: Options, folder: string, token: string, isPrivate: boolean): Promise<ReachedNats> {
  const { listen, natsListen, tlsCert, tlsKey, cacheDir } = options;
  const { host, port } = natsListen ? splitAddress(natsListen) : { host: splitAddress(listen).host, port: undefined };
  const tls = tlsCert && tlsKey ? { certFile: tlsCert, keyFile: tlsKey } : undefined;
  const directory = join(folder, "nats");
  if (isPrivate) makePrivate(directory);
  const server = await startNats({ directory, cacheDir, host, port, token, tls, keepsSilentClients: isPrivate });
  const url = `${LOOPBACK_OF_WILDCARD[host] ?? host}:${server.port}`;
  // It is our own child, and its certificate need not name the address by which we reach it.
  const connection = { urls: [url], token, tls: tls && { rejectUnauthorized: false } };
  if (!isPrivate) return { ...server, connection };
  const { dial, close } = await dialWhileAlive(url, connection);
  return { ...server, connection: { ...connection, dial }, stop: () => close().then(server.stop) };
}

/** Gives the path for gRPC. The caller holds the port or the store, so any socket that is there is a dead coordinator's. */
async function openSockets(folder: string, dial: Dial | undefined, signal: AbortSignal): Promise<string> {
  const grpcSocket = socketIn(folder, "grpc");
  const natsSocket = socketIn(folder, "nats");
  rmSync(grpcSocket, { force: true });
  rmSync(natsSocket, { force: true });
  if (dial) signal.addEventListener("abort", await relayNats(natsSocket, dial));
  return grpcSocket;
}

function checkFlags({ listen, natsListen, nats, tlsCert, tlsKey, replicas }: Options, token: string | undefined): void {
  const exposed = [listen, natsListen].find((address) => address && !isLoopback(address));
  if (exposed && !token)
    throw new InputError(
      `${exposed} is beyond loopback, so the fleet needs a token. Set LEMMAFLEET_TOKEN or --token-file.`,
    );
  if (Boolean(tlsCert) !== Boolean(tlsKey)) throw new InputError("--tls-cert and --tls-key go together.");
  if (!nats && replicas > 1) throw new InputError("--replicas needs a NATS cluster. Name its servers with --nats.");
}

/** With `local`, it is the coordinator of the state folder's own fleet, which commands start for themselves. */
export async function coordinatorCommand(options: Options, local: boolean): Promise<void> {
  const { listen, nats, tlsCert, tlsKey, metrics, replicas, stateDir } = options;
  const givenToken = tokenOf(options);
  checkFlags(options, givenToken);
  const token = givenToken ?? ownToken();
  const tokenFile = givenToken ? undefined : OWN_TOKEN_FILE;
  const isPrivate = local || !givenToken;
  const tls = tlsCert && tlsKey ? { cert: readUserFile(tlsCert), key: readUserFile(tlsKey) } : undefined;

  const log = loggerOf(options, { role: "coordinator" });
  const owners = options.owners ? followOwners(options.owners, token, log) : undefined;
  const stop = new AbortController();
  stopSignals().leave.addEventListener("abort", () => stop.abort());
  if (tokenFile) log.info({ tokenFile }, "other users need the token in this file");
  if (tokenFile && nats) log.warn("the token does not guard --nats: whoever can log in there commands the workers");
  const folder = local ? localFolder(stateDir) : stateDir;
  const own = nats ? undefined : await startOwnNats(options, folder, token, isPrivate);
  void own?.died.then((why) =>
    stop.abort(new MachineFault(fullDiskMessage(stateDir) ?? `nats-server has ended: ${why}`)),
  );
  const marks = markFile(
    nats ? join(folder, "marks", hashOf(listen, ...nats.map(withoutCredentials))) : join(folder, "nats/mark"),
  );
  if (own) log.info({ natsPort: own.port }, "started NATS");
  const onCharge = (inCharge: InCharge): void => {
    const contact = { pid: process.pid, address: `127.0.0.1:${inCharge.grpcPort}`, token, hasSockets: true };
    if (local) serveLocally(inCharge, contactFile(stateDir), contact, () => stop.abort());
  };
  const privateSocket = (port: number): Promise<string> => {
    const sockets = local ? folder : socketFolderOf(`${splitAddress(listen).host}:${port}`);
    return openSockets(sockets, own?.connection.dial, stop.signal);
  };
  await runCoordinator({
    listen,
    token,
    tokenFile,
    owners,
    privateSocket: isPrivate ? privateSocket : undefined,
    tls,
    metrics,
    replicas,
    local,
    log,
    onCharge,
    marks,
    flush: own?.flush,
    signal: stop.signal,
    nats: own?.connection ?? natsOptions(options, nats ?? []),
    welcome: { natsPort: own?.port ?? 0, natsUrls: (nats ?? []).map(withoutCredentials), natsTls: Boolean(own && tls) },
  }).finally(() => {
    stop.abort();
    return own?.stop();
  });
  if (stop.signal.reason instanceof MachineFault) throw stop.signal.reason;
}
