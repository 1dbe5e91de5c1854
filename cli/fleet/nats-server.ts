// The NATS server that a coordinator runs for itself. It cannot outlive the coordinator, and its store is locked, so
// that two coordinators never run servers on the same one.
import { existsSync } from "node:fs";
import { mkdir, open, readdir, readFile, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { lock } from "proper-lockfile";
import { InputError, MachineFault } from "../../core/errors.js";
import { withoutBrackets } from "../../transport/address.js";
import { nullIfMissing } from "../../workspace/missing-file.js";
import { printedBy } from "../../workspace/process/program.js";
import { type Tethered, tether } from "../../workspace/process/tether.js";

/** In milliseconds. The lock of a coordinator that was killed goes stale well before the retries run out. */
const STORE_LOCK = {
  stale: 3000,
  update: 1000,
  retries: { retries: 60, factor: 1, minTimeout: 100 },
  // A holder that was only frozen for a while carries on: nobody else has come for its store.
  onCompromised: (): void => {},
};
/** What nats-server takes for "any free port". */
const ANY_PORT = -1;
const STORE_FAILURE = /no space left on device|disk quota exceeded|JetStream out of .*will be DISABLED/i;
/** Left to itself, a server takes a share of the space that is free when it starts, and refuses to store more. */
const STORE_LIMITS = { max_file_store: 2 ** 50, max_memory_store: 2 ** 20 };
const ENDLESS_PINGS = 1_000_000;

export interface OwnNatsOptions {
  directory: string;
  cacheDir: string;
  host: string;
  /** Without one: the port that it had last time if that is free, so that workers find it again. */
  port?: number;
  token?: string;
  /** Whether to keep a client that does not answer pings, as a coordinator that is suspended cannot. */
  keepsSilentClients: boolean;
  tls?: { certFile: string; keyFile: string };
}

export interface OwnNats {
  port: number;
  /** Resolves with the last line of its log if it ends before `stop`. */
  died: Promise<string>;
  /** Has the disk take in all that it has written. */
  flush(): Promise<void>;
  stop(): Promise<void>;
}

/** Debian keeps some programs in `sbin`, and `doctor --install` in the cache. */
export function findProgram(name: string, cacheDir: string): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", join(cacheDir, "tools/bin")];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

interface SpawnedServer {
  child: Tethered;
  /** Absent if it ended before it was ready. */
  port?: number;
  lastLine(): string;
}

/** A port of 0 means any that is free. */
async function spawnServer(program: string, configFile: string, port: number): Promise<SpawnedServer> {
  const child = tether([program, "--config", configFile, "--port", String(port || ANY_PORT)], { env: {} });
  let lastLine = "";
  let boundPort = 0;
  child.stdout.resume();
  const ready = new Promise<number>((resolve) => {
    createInterface({ input: child.stderr }).on("line", (line) => {
      if (STORE_FAILURE.test(lastLine)) return;
      lastLine = line;
      // It would stay up without its store, and every request would wait for ever.
      if (STORE_FAILURE.test(line)) child.kill();
      const listening = /Listening for client connections on .*:(\d+)$/.exec(line);
      if (listening) boundPort = Number(listening[1]);
      if (line.endsWith("Server is ready")) resolve(boundPort);
    });
  });
  return { child, lastLine: () => lastLine, port: await Promise.race([ready, child.ended.then(() => undefined)]) };
}

/** Gives the file's path. JSON is valid in NATS's own format. */
async function writeConfig(program: string, options: OwnNatsOptions): Promise<string> {
  const { directory, host, token, tls, keepsSilentClients } = options;
  const version = await printedBy(program, "--version");
  // Before 2.10 a server does not know this setting.
  const canSyncAlways = !/v2\.\d\./.test(version);
  const config = {
    host: withoutBrackets(host),
    jetstream: { ...STORE_LIMITS, store_dir: directory, sync_interval: canSyncAlways ? "always" : undefined },
    authorization: token ? { token } : undefined,
    ping_max: keepsSilentClients ? ENDLESS_PINGS : undefined,
    tls: tls && { cert_file: tls.certFile, key_file: tls.keyFile },
  };
  const file = join(directory, "server.conf");
  await writeFile(file, JSON.stringify(config, null, 1), { mode: 0o600 });
  return file;
}

async function flushFiles(directory: string): Promise<void> {
  for (const name of await readdir(directory, { recursive: true })) {
    // The server removes files as it goes.
    const file = await open(join(directory, name)).catch(nullIfMissing);
    await file?.sync().finally(() => file.close());
  }
}

export async function startNats(options: OwnNatsOptions): Promise<OwnNats> {
  const { directory, cacheDir, port } = options;
  const program = findProgram("nats-server", cacheDir);
  if (!program) throw new MachineFault("nats-server is not installed. Run `lemmafleet doctor --install`.");
  await mkdir(directory, { recursive: true, mode: 0o700 });
  const unlock = await lock(directory, STORE_LOCK).catch(() => {
    throw new InputError(`another coordinator is using ${directory}. Give this one its own --state-dir.`);
  });
  const configFile = await writeConfig(program, options);

  const portFile = join(directory, "port");
  const lastPort = existsSync(portFile) ? Number(await readFile(portFile, "utf8")) : 0;
  let server = await spawnServer(program, configFile, port ?? lastPort);
  if (!server.port && port === undefined) server = await spawnServer(program, configFile, 0);
  if (!server.port) throw new MachineFault(`nats-server did not start: ${server.lastLine()}`);
  await writeFile(portFile, String(server.port));

  const { child, lastLine } = server;
  let stopping = false;
  const died = new Promise<string>((resolve) => {
    void child.ended.then(() => {
      if (!stopping) resolve(lastLine());
    });
  });
  return {
    port: server.port,
    died,
    flush: () => flushFiles(directory),
    async stop(): Promise<void> {
      stopping = true;
      child.process.kill("SIGINT");
      await child.ended;
      // The lock is gone already if it was taken for stale.
      await unlock().catch(() => {});
    },
  };
}
