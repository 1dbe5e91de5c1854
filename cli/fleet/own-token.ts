// A coordinator that is given no token guards its ports with one that it makes, and also listens on sockets in a
// private folder that is named after its address. All of this lies in the user's usual state folder, whatever
// `--state-dir` says, so that every process of the user finds it.
//
// A command or worker that is given no token uses those sockets in place of the address. The folder outlives the
// coordinator, so that they never turn to a port that somebody else has taken since.
import { randomBytes } from "node:crypto";
import { existsSync, linkSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { InputError, messageOf } from "../../core/errors.js";
import { splitAddress } from "../../transport/address.js";
import { readUserText, USUAL_STATE_DIR } from "../settings.js";
import { makePrivate } from "./private-folder.js";

const TOKEN_BYTES = 24;
const FOLDER = join(USUAL_STATE_DIR, "coordinators");
export const OWN_TOKEN_FILE = join(FOLDER, "token");

export function newToken(): string {
  return randomBytes(TOKEN_BYTES).toString("hex");
}

export function isLoopback(address: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(splitAddress(address).host);
}

/** Of coordinators that start together one makes the file, and none sees it half written. */
function createTokenFile(): void {
  const draft = `${OWN_TOKEN_FILE}.${randomBytes(4).toString("hex")}`;
  writeFileSync(draft, `${newToken()}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, OWN_TOKEN_FILE);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    rmSync(draft);
  }
}

/** The user's token, which is made the first time. */
export function ownToken(): string {
  try {
    makePrivate(FOLDER);
    if (!existsSync(OWN_TOKEN_FILE)) createTokenFile();
  } catch (error) {
    throw new InputError(`cannot make a token (${messageOf(error)}). Set LEMMAFLEET_TOKEN or --token-file.`);
  }
  const token = readUserText(OWN_TOKEN_FILE).trim();
  if (!/^[ -~]+$/.test(token)) throw new InputError(`${OWN_TOKEN_FILE} holds no token. Remove it to get a new one.`);
  return token;
}

/** Where the user's coordinator at a loopback address has its sockets. */
export function socketFolderOf(address: string): string {
  const { host, port } = splitAddress(address);
  const name = /^(localhost|127\.0\.0\.1|\[::1\])$/i.test(host) ? "localhost" : host;
  // The machines of a Linux cluster may share a home folder. A Mac's name changes with its network.
  const machine = process.platform === "linux" ? hostname() : "here";
  return join(FOLDER, machine, `${name}-${port}`);
}

/** Gives nothing unless the user has run a coordinator without a token at this address of this machine. */
export function findSocketFolder(address: string): string | undefined {
  if (!isLoopback(address)) return undefined;
  const folder = socketFolderOf(address);
  return existsSync(folder) ? folder : undefined;
}
