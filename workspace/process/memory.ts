import { readdirSync, readFileSync } from "node:fs";
import { printedBy } from "./program.js";

const POLL_MILLISECONDS = 400;
const KILOBYTES_PER_MEGABYTE = 1024;

export interface ProcessRow {
  pid: number;
  parent: number;
  kilobytes: number;
}

/** Anonymous memory alone: Lean maps gigabytes of library files, which all processes share. */
function procRow(pid: number): ProcessRow[] {
  let status: string;
  try {
    status = readFileSync(`/proc/${pid}/status`, "latin1");
  } catch {
    return []; // It ended after the listing.
  }
  const field = (name: RegExp): number => Number(name.exec(status)?.[1] ?? 0);
  return [{ pid, parent: field(/^PPid:\s*(\d+)/m), kilobytes: field(/^RssAnon:\s*(\d+)/m) }];
}

/** Processes that were outside every watched tree at the last look. No process ever joins a tree, so they stay outside. */
let strangers = new Set<number>();

/** The processes of these trees. Reading every process of the machine at each look would keep an idle worker busy. */
function procTable(roots: readonly number[]): ProcessRow[] {
  const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
  const table = pids.filter((pid) => !strangers.has(pid)).flatMap(procRow);
  const members = treesOf(table, roots);
  strangers = new Set(pids.filter((pid) => !members.has(pid)));
  return table;
}

/** Where there is no /proc. It counts mapped files too, some 6 GB for each process that imports Mathlib. */
export async function psTable(): Promise<ProcessRow[]> {
  const table = await printedBy("ps", "-A", "-o", "pid=,ppid=,rss=");
  return table.split("\n").map((line) => {
    const [pid = 0, parent = 0, kilobytes = 0] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, kilobytes };
  });
}

const KILOBYTES_BY_UNIT: Record<string, number> = { B: 2 ** -10, K: 1, M: 2 ** 10, G: 2 ** 20 };

/** Reads what macOS's `top` prints with the columns `pid,ppid,mem`. A sign after a size says how it has changed. */
export function parseTop(output: string): ProcessRow[] {
  return [...output.matchAll(/^ *(\d+)\*? +(\d+) +([\d.]+)([BKMG])[+-]? *$/gm)].map(
    ([, pid, parent, size, unit = "K"]) => ({
      pid: Number(pid),
      parent: Number(parent),
      kilobytes: Number(size) * (KILOBYTES_BY_UNIT[unit] ?? 1),
    }),
  );
}

/** On macOS, `top` gives each process's footprint, which leaves out mapped files as long as they are not written to. */
async function topTable(): Promise<ProcessRow[]> {
  return parseTop(await printedBy("top", "-l", "1", "-F", "-R", "-stats", "pid,ppid,mem"));
}

function processTable(roots: readonly number[]): ProcessRow[] | Promise<ProcessRow[]> {
  if (process.platform === "linux") return procTable(roots);
  return process.platform === "darwin" ? topTable() : psTable();
}

function treesOf(table: readonly ProcessRow[], roots: readonly number[]): Set<number> {
  const members = new Set(roots);
  for (const pid of members) for (const row of table) if (row.parent === pid) members.add(row.pid);
  return members;
}

/** The memory of a process and all its descendants. */
export function treeMegabytes(table: readonly ProcessRow[], root: number): number {
  const tree = treesOf(table, [root]);
  return table.reduce((sum, row) => sum + (tree.has(row.pid) ? row.kilobytes : 0), 0) / KILOBYTES_PER_MEGABYTE;
}

/** One timer and one look at the process table serve every watched process. */
const watched = new Map<number, (megabytes: number) => void>();
let timer: NodeJS.Timeout | undefined;

/** A look that takes longer than the interval is not joined by another. */
let isLooking = false;

async function poll(): Promise<void> {
  if (isLooking) return;
  isLooking = true;
  try {
    const table = await processTable([...watched.keys()]);
    for (const [pid, report] of watched) report(treeMegabytes(table, pid));
  } finally {
    isLooking = false;
  }
}

/**
 * Reports the memory of a process tree until the returned function is called. Memory is watched rather than limited,
 * because Lean does not start under a limit set by `ulimit`.
 */
export function watchMemory(pid: number, report: (megabytes: number) => void): () => void {
  watched.set(pid, report);
  // The last look may be long ago, and a number that it saw may have gone to a process of this tree.
  if (!timer) strangers.clear();
  timer ??= setInterval(poll, POLL_MILLISECONDS).unref();
  return () => {
    watched.delete(pid);
    if (watched.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}
