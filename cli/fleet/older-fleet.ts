// The local fleet of an older version has no sockets, so it cannot be told from a stranger on its port and is not
// joined. Nor may a second fleet start on its store, as one could if it stalled for long enough to lose its lock.
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../core/errors.js";
import { isAlive } from "../../workspace/process/alive.js";
import { printedBy } from "../../workspace/process/program.js";
import { readContact } from "./local-contact.js";

/** A fleet whose last command has just left ends by itself within these. */
const ENDING = { pollMilliseconds: 100, polls: 30 };

/** The number of a process that was killed may have gone to any other since. */
export async function isLocalCoordinator(pid: number): Promise<boolean> {
  if (!isAlive(pid)) return false;
  const commandLine = await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() =>
    printedBy("ps", "-ww", "-o", "args=", "-p", String(pid)),
  );
  return /coordinator.--local/.test(commandLine);
}

export async function refuseOlderFleet(stateDir: string): Promise<void> {
  for (let poll = 0; ; poll++) {
    const contact = readContact(stateDir);
    if (!contact || contact.hasSockets || !(await isLocalCoordinator(contact.pid))) return;
    if (poll === ENDING.polls) {
      throw new InputError(
        `an older version of Lemmafleet has a fleet in ${stateDir} (process ${contact.pid}). Let its runs finish or stop them, or give another --state-dir.`,
      );
    }
    await sleep(ENDING.pollMilliseconds);
  }
}
