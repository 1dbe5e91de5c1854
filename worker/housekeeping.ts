// Keeps a worker's disk from filling: it holds the cache to `--cache-limit`.
import { existsSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ASSISTANTS } from "../assistants/index.js";
import { messageOf } from "../core/errors.js";
import type { Machine } from "../workspace/machine.js";
import { printedBy } from "../workspace/process/program.js";

const FIRST_TRIM_MILLISECONDS = 30_000;
const TRIM_MILLISECONDS = 300_000;
/** Another worker on this machine may be using what was wanted so recently. */
const IN_USE_MILLISECONDS = 6 * 3_600_000;

async function pathsIn(directory: string): Promise<string[]> {
  return existsSync(directory) ? (await readdir(directory)).map((name) => join(directory, name)) : [];
}

async function megabytesIn(path: string): Promise<number> {
  const kilobytes = await printedBy("du", "-sk", path);
  return (Number.parseInt(kilobytes, 10) || 0) / 1024;
}

/** Removes what was wanted longest ago until the cache fits, and gives its size. What `doctor` installed is not counted. */
export async function trimCache(cacheDir: string, megabytes: number): Promise<number> {
  const checkResults = await pathsIn(join(cacheDir, "verdicts"));
  const ofAssistants = await Promise.all(Object.values(ASSISTANTS).map(({ cacheFolders }) => cacheFolders(cacheDir)));
  const built = await Promise.all([join(cacheDir, "bases"), ...ofAssistants.flat()].map(pathsIn));
  const cached = [];
  for (const path of [...checkResults, ...built.flat()]) {
    cached.push({ path, size: await megabytesIn(path), usedAt: (await stat(path)).mtimeMs });
  }
  let total = cached.reduce((sum, { size }) => sum + size, 0);
  for (const { path, size, usedAt } of cached.sort((a, b) => a.usedAt - b.usedAt)) {
    if (total <= megabytes) break;
    if (!checkResults.includes(path) && Date.now() - usedAt < IN_USE_MILLISECONDS) continue;
    await rm(path, { recursive: true, force: true });
    total -= size;
  }
  return total;
}

export async function keepCacheWithin(
  { cacheDir, log }: Machine,
  megabytes: number,
  signal: AbortSignal,
): Promise<void> {
  for (let pause = FIRST_TRIM_MILLISECONDS; !signal.aborted; pause = TRIM_MILLISECONDS) {
    await sleep(pause, undefined, { ref: false });
    try {
      const left = await trimCache(cacheDir, megabytes);
      if (left > megabytes) log.warn({ megabytes: Math.round(left) }, "what is in use exceeds --cache-limit");
    } catch (error) {
      log.warn({ error: messageOf(error) }, "cannot trim the cache");
    }
  }
}
