/** Starts the built program, as a command or as the daemons of a cluster on loopback. */
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { type Progress, RunReport } from "../core/report.js";
import { FleetClient } from "../transport/client.js";
import { atEnd, coldCache, scratch, until } from "./rig.js";

export const MAIN = fileURLToPath(new URL("../cli/main.js", import.meta.url));

/** Every process of a benchmark is given this, so that no coordinator makes one in the user's own folders. */
export const TOKEN = randomUUID();
const env = { LEMMAFLEET_TOKEN: TOKEN };

/** A log is looked at this often, so that the wait adds little to what is measured. */
const LOG_POLL_MILLISECONDS = 5;

export function folderFlags(stateDir = scratch()): string[] {
  return ["--state-dir", stateDir, "--cache-dir", coldCache()];
}

/** Runs a command that prints a report, with a cold cache and, unless one is given, an empty state folder. `taken` is in seconds. */
export async function runCommand(
  words: readonly string[],
  stateDir?: string,
): Promise<{ report: RunReport; taken: number }> {
  const { stdout, stderr, durationMs } = await execa(
    process.execPath,
    [MAIN, ...words, ...folderFlags(stateDir), "--json"],
    {
      env,
      reject: false,
    },
  );
  if (!stdout) throw new Error(stderr);
  return { report: RunReport.parse(JSON.parse(stdout)), taken: durationMs / 1000 };
}

export interface Daemon {
  pid: number;
  /** Waits for a line of its log, and gives its fields. */
  logged(message: string): Promise<Record<string, number>>;
  stop(): Promise<unknown>;
}

export function daemon(words: readonly string[], stateDir?: string): Daemon {
  const child = execa(process.execPath, [MAIN, ...words, ...folderFlags(stateDir)], {
    env,
    reject: false,
    buffer: false,
  });
  const lines: string[] = [];
  createInterface({ input: child.stderr }).on("line", (line) => lines.push(line));
  const stop = (): Promise<unknown> => (child.kill() ? child : Promise.resolve());
  atEnd(stop);
  async function logged(message: string): Promise<Record<string, number>> {
    const find = (): string | undefined => lines.find((line) => line.includes(`"msg":"${message}`));
    await until(() => Boolean(find()) || child.exitCode !== null, LOG_POLL_MILLISECONDS);
    const found = find();
    if (!found) throw new Error(`${words[0]} ended: ${lines.at(-1)}`);
    return JSON.parse(found);
  }
  return { pid: child.pid ?? 0, logged, stop };
}

export interface Cluster {
  coordinator: Daemon;
  address: string;
  client: FleetClient;
  worker(...flags: string[]): Daemon;
  /** The progress of its only run. */
  progress(): Promise<Progress>;
  metric(name: string): Promise<number>;
  heapBytes(): Promise<number>;
}

export async function cluster(stateDir?: string): Promise<Cluster> {
  const coordinator = daemon(["coordinator", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"], stateDir);
  const { port, metricsPort } = await coordinator.logged("listening");
  await coordinator.logged("in charge");
  const address = `127.0.0.1:${port}`;
  const client = new FleetClient({ addresses: [address], token: TOKEN });
  atEnd(() => client.close());
  async function sample(name: string): Promise<number> {
    const response = await fetch(`http://127.0.0.1:${metricsPort}/metrics`);
    return Number(new RegExp(`^${name} (.*)`, "m").exec(await response.text())?.[1]);
  }
  return {
    coordinator,
    address,
    client,
    worker: (...flags) => daemon(["worker", "--coordinator", address, "--grace", "0", ...flags]),
    async progress(): Promise<Progress> {
      const [run] = (await client.call("ListRuns", {})).runs;
      if (!run || run.state === "failed") throw new Error(run?.reason ?? "there is no run");
      return run;
    },
    metric: (name) => sample(`lemmafleet_${name}`),
    heapBytes: () => sample("nodejs_heap_size_used_bytes"),
  };
}
