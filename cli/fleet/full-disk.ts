// A full disk ends a process in many ways, and leaves no room to log why. So whoever finds one ended asks the disk.
// A run also asks before it starts and while it goes on, since jobs that fail for want of room would count against their theorems.
import { existsSync, statfsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { MachineFault } from "../../core/errors.js";

const LEAST_FREE_BYTES = 4 * 2 ** 20;
const POLL_MILLISECONDS = 250;

/** What to tell the user, if the state folder's disk is full or nearly so. */
export function fullDiskMessage(stateDir: string): string | undefined {
  if (!existsSync(stateDir)) return undefined;
  const { blocks, bavail, bsize, files, ffree } = statfsSync(stateDir);
  // A file system that sets no limit, such as ramfs, gives 0 both for its size and for what is free.
  const hasBytes = blocks === 0 || bavail * bsize >= LEAST_FREE_BYTES;
  if (hasBytes && (files === 0 || ffree > 0)) return undefined;
  return (
    `the disk of the state folder ${stateDir} is full. Free some space there, and run the same command again: it goes on ` +
    "from what was stored. With a little space, `lemmafleet remove RUN` frees more."
  );
}

export function requireRoom(stateDir: string): void {
  const message = fullDiskMessage(stateDir);
  if (message) throw new MachineFault(message);
}

/** Rejects once the disk is full, or after `signal`. */
export async function untilFull(stateDir: string, signal: AbortSignal): Promise<never> {
  for (;;) {
    requireRoom(stateDir);
    await sleep(POLL_MILLISECONDS, undefined, { signal });
  }
}
