/**
 * The CPU time of all the processes that some work starts. The kernel adds a process's time to its parent's only if that
 * waits for it, which a sandbox that is killed does not. So the tree is also looked at as it runs, and each process counts
 * with the larger of the two accounts of its children.
 */
import { readdirSync, readFileSync } from "node:fs";

const TICKS_PER_SECOND = 100;
const LOOK_MILLISECONDS = 200;

interface Sighting {
  parent: number;
  /** In ticks: its own time, and that of the children that it has waited for. */
  own: number;
  waitedFor: number;
  startedAt: number;
}

interface Tracked extends Sighting {
  children: Tracked[];
}

function sight(pid: number): Sighting | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch {
    // It has just ended.
    return undefined;
  }
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  // The numbers are those of proc(5).
  const field = (number: number): number => Number(fields[number - 3]);
  return { parent: field(4), own: field(14) + field(15), waitedFor: field(16) + field(17), startedAt: field(22) };
}

function ticksOfChildren({ waitedFor, children }: Tracked): number {
  const seen = children.reduce((sum, child) => sum + child.own + ticksOfChildren(child), 0);
  return Math.max(waitedFor, seen);
}

export async function cpuSeconds(work: () => Promise<unknown>): Promise<number> {
  const before = sight(process.pid);
  if (!before) throw new Error("CPU time is read from /proc, which this system lacks");
  const root: Tracked = { ...before, children: [] };
  const tracked = new Map([[process.pid, root]]);
  function look(): void {
    for (const pid of readdirSync("/proc").map(Number).filter(Boolean)) {
      const now = sight(pid);
      const known = tracked.get(pid);
      const parent = now && tracked.get(now.parent);
      if (now && known?.startedAt === now.startedAt) {
        known.own = now.own;
        known.waitedFor = now.waitedFor;
      } else if (now && parent) {
        const child = { ...now, children: [] };
        parent.children.push(child);
        tracked.set(pid, child);
      }
    }
  }
  const timer = setInterval(look, LOOK_MILLISECONDS);
  await work().finally(() => clearInterval(timer));
  look();
  return ticksOfChildren({ ...root, waitedFor: root.waitedFor - before.waitedFor }) / TICKS_PER_SECOND;
}
