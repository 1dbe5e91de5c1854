/** What every benchmark uses: folders that are removed afterwards, clocks, and the lines of the table of results. */
import { existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import envPaths from "env-paths";
import { execa } from "execa";

export const CACHE = process.env.LEMMAFLEET_CACHE_DIR ?? envPaths("lemmafleet", { suffix: "" }).cache;

/** One line of the table. */
export interface Figure {
  what: string;
  measured: string;
  baseline: string;
  result: string;
  goal: string;
  holds: boolean;
}

export type Benchmark = () => Promise<Figure[]>;

/** A benchmark lacks what it needs, which the message names. */
export class Skipped extends Error {}

const cleanups: (() => unknown)[] = [];

export function atEnd(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export async function cleanUp(): Promise<void> {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

export function scratch(): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "lemmafleet-bench-")));
  atEnd(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

/** A cache folder that has the installed programs and the compiled checker, but no outcome of any check. */
export function coldCache(): string {
  const cache = scratch();
  for (const name of ["tools", "checkers", "elan"]) {
    if (existsSync(join(CACHE, name))) symlinkSync(join(CACHE, name), join(cache, name));
  }
  return cache;
}

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export async function until(condition: () => Promise<boolean> | boolean, milliseconds = 25): Promise<void> {
  while (!(await condition())) await sleep(milliseconds);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** A number of seconds, as the table shows it. */
export function time(value: number): string {
  return value < 1 ? `${(1000 * value).toPrecision(3)} ms` : `${value.toFixed(1)} s`;
}

/** A figure that holds if `measured` is at least `goal` times faster than `baseline`. */
export function faster(what: string, measured: number, baseline: number, goal: number): Figure {
  const ratio = baseline / measured;
  const result = `${ratio.toFixed(ratio < 10 ? 2 : 0)} times faster`;
  return {
    what,
    measured: time(measured),
    baseline: time(baseline),
    result,
    goal: `${goal} times`,
    holds: ratio >= goal,
  };
}

/** A figure that holds if `measured` is at most `goal` times `baseline`. Both are seconds. */
export function atMost(what: string, measured: number, baseline: number, goal: number): Figure {
  const ratio = measured / baseline;
  const times = { measured: time(measured), baseline: time(baseline), result: `${ratio.toFixed(2)} times` };
  return { what, ...times, goal: `${goal} times at most`, holds: ratio <= goal };
}

/** A figure that holds if `measured` is under `limit`. */
export function under(what: string, measured: number, limit: number, format = time): Figure {
  return {
    what,
    measured: format(measured),
    baseline: "",
    result: "",
    goal: `under ${format(limit)}`,
    holds: measured < limit,
  };
}

/** The resident memory of a process with all its descendants, or alone. */
export async function megabytesOf(pid: number, withDescendants = true): Promise<number> {
  const { stdout } = await execa`ps -A -o pid=,ppid=,rss=`;
  const processes = stdout.split("\n").map((line) => {
    const [id = 0, parent = 0, kilobytes = 0] = line.trim().split(/\s+/).map(Number);
    return { id, parent, kilobytes };
  });
  const family = new Set([pid]);
  if (withDescendants) {
    for (const member of family) {
      for (const child of processes.filter(({ parent }) => parent === member)) family.add(child.id);
    }
  }
  const members = processes.filter(({ id }) => family.has(id));
  return members.reduce((sum, { kilobytes }) => sum + kilobytes, 0) / 1024;
}
