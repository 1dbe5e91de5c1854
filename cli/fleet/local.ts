// The local fleet: one coordinator for each state folder, started by the first command that needs it.
//
// The coordinator is detached from that command, because other commands may attach to it. It listens on sockets in a
// private folder, writes a contact file, and ends once no command is attached and no worker is connected. When two
// commands start one at the same moment, only one coordinator gets the lock on NATS's store, and both use that one.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, MachineFault, messageOf } from "../../core/errors.js";
import { Unreachable } from "../../transport/address.js";
import type { ClientOptions, FleetClient } from "../../transport/client.js";
import { isAlive } from "../../workspace/process/alive.js";
import { MAIN } from "../program.js";
import type { Options } from "../settings.js";
import { FleetContact, localClientOptions, localFolder, readContact } from "./local-contact.js";
import { isLocalCoordinator, refuseOlderFleet } from "./older-fleet.js";
import { newToken } from "./own-token.js";
import { makePrivate } from "./private-folder.js";

const LONGEST_LOG_BYTES = 16 * 2 ** 20;
const MOST_STARTS = 3;
const STARTING_POLL_MILLISECONDS = 100;
const LAST_CALL_SECONDS = 2;
/** After the last command has left, the coordinator has so many polls to remove its contact file, and then to exit. */
const ENDING = { pollMilliseconds: 10, pollsForFile: 25, pollsForExit: 300 };

export interface OwnCommand {
  argv: string[];
  env: NodeJS.ProcessEnv;
}

/** One of our own commands, which takes its settings from `words` alone. */
export function ownCommand(options: Options, words: readonly string[]): OwnCommand {
  const { stateDir, cacheDir, logLevel } = options;
  const env = Object.entries(process.env).filter(([name]) => !name.startsWith("LEMMAFLEET_"));
  return {
    argv: [process.execPath, MAIN, ...words, "--state-dir", stateDir, "--cache-dir", cacheDir, "--log-level", logLevel],
    env: Object.fromEntries(env),
  };
}

export function logFile({ stateDir }: Options): string {
  return join(localFolder(stateDir), "fleet.log");
}

/** Where a process of the local fleet has just died, this says why. */
export function lastLogLine(options: Options): string {
  const log = readFileSync(logFile(options), "utf8").trim();
  return log.slice(log.lastIndexOf("\n") + 1).replace(/^lemmafleet: /, "");
}

function spawnCoordinator(options: Options): ChildProcess {
  const words = ["coordinator", "--local", "--listen", "127.0.0.1:0"];
  const { argv, env } = ownCommand(options, words);
  const log = openSync(logFile(options), "a");
  const child = spawn(process.execPath, argv.slice(1), {
    env: { ...env, LEMMAFLEET_TOKEN: newToken() },
    cwd: "/",
    detached: true,
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);
  return child;
}

/** gRPC is slow to load, so a command starts the fleet's processes first, and loads it while they start. */
function loadClient(): Promise<typeof import("../../transport/client.js")> {
  return import("../../transport/client.js");
}

export async function openClient(options: ClientOptions): Promise<FleetClient> {
  return new (await loadClient()).FleetClient(options);
}

/** Starts a coordinator, and gives its contact, or that of another command's coordinator which came up first. */
async function startCoordinator(options: Options): Promise<FleetContact> {
  const child = spawnCoordinator(options);
  let isStarting = true;
  // Its one message is its contact.
  const started = Promise.race([once(child, "message"), once(child, "exit")]).finally(() => {
    isStarting = false;
  });
  const stalePid = readContact(options.stateDir)?.pid;
  await Promise.race([started, loadClient()]);
  const isAnotherUp = (): boolean => ![undefined, stalePid, child.pid].includes(readContact(options.stateDir)?.pid);
  while (isStarting && !isAnotherUp()) await Promise.race([started, sleep(STARTING_POLL_MILLISECONDS)]);
  if (isStarting) child.kill();
  const [message] = await started;
  const contact = FleetContact.safeParse(message).data ?? readContact(options.stateDir);
  // An earlier coordinator that still lives holds the store. It will take charge again, or end.
  const isHeldUp = stalePid !== undefined && (await isLocalCoordinator(stalePid));
  if (!contact || (contact.pid === stalePid && !isHeldUp))
    throw new MachineFault(`the local fleet did not start: ${lastLogLine(options)}`);
  child.unref();
  child.channel?.unref();
  return contact;
}

/** A coordinator that keeps its contact file is in use by another command, and is not waited for. */
async function waitForEnd({ pid }: FleetContact, stateDir: string): Promise<void> {
  const pollWhile = async (polls: number, condition: () => boolean): Promise<void> => {
    for (let poll = 0; poll < polls && condition(); poll++) await sleep(ENDING.pollMilliseconds);
  };
  await pollWhile(ENDING.pollsForFile, () => readContact(stateDir)?.pid === pid);
  await pollWhile(ENDING.pollsForExit, () => !readContact(stateDir) && isAlive(pid));
}

export interface LocalFleet {
  client: FleetClient;
  contact: FleetContact;
  /** Returns once the fleet is gone, if this was the last to use it. */
  detach(): Promise<void>;
}

/** Gives nothing where no fleet answers on the socket. */
async function attach(contact: FleetContact, stateDir: string): Promise<LocalFleet | undefined> {
  const client = await openClient(localClientOptions(stateDir, contact.address));
  const leaving = new AbortController();
  const stream = client.stream("Attach", {}, leaving.signal)[Symbol.asyncIterator]();
  try {
    await stream.next();
  } catch (error) {
    client.close();
    if (error instanceof Unreachable) return undefined;
    throw error;
  }
  const detach = async (): Promise<void> => {
    const listed = await client.call("ListWorkers", {}, LAST_CALL_SECONDS).catch(() => undefined);
    leaving.abort();
    client.close();
    if (listed?.workers.length === 0) await waitForEnd(contact, stateDir);
  };
  return { client, contact, detach };
}

/** Attaches to the state folder's fleet, if one is running. */
export async function runningFleet(stateDir: string): Promise<LocalFleet | undefined> {
  const contact = readContact(stateDir);
  return contact && attach(contact, stateDir);
}

/** Makes the folder in which the local fleet's processes meet and log. */
export function prepareLocalFolder(options: Options): void {
  try {
    makePrivate(localFolder(options.stateDir));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOSPC") throw error;
    throw new InputError(`cannot use ${options.stateDir} as --state-dir: ${messageOf(error)}`);
  }
  const log = logFile(options);
  const isLong = (statSync(log, { throwIfNoEntry: false })?.size ?? 0) > LONGEST_LOG_BYTES;
  if (isLong && !readContact(options.stateDir)) renameSync(log, `${log}.1`);
}

/** Attaches to the state folder's fleet, and starts it first if need be. */
export async function localFleet(options: Options): Promise<LocalFleet> {
  prepareLocalFolder(options);
  let contact = readContact(options.stateDir);
  for (let starts = 0; starts <= MOST_STARTS; starts++) {
    const fleet = contact && (await attach(contact, options.stateDir));
    if (fleet) return fleet;
    await refuseOlderFleet(options.stateDir);
    contact = await startCoordinator(options);
  }
  throw new MachineFault(`the local fleet does not answer. Its log is ${logFile(options)}.`);
}
