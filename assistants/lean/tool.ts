// The checker, the index and the audit are one Lean program, whose sources are in `tool/`. It reads a toolchain's own
// data structures, so it is compiled for each toolchain, once per machine, and must pass a self-test before it is used.
// An image can bring it ready-made, in the folder that `LEMMAFLEET_CHECKERS` names.
import { existsSync } from "node:fs";
import { cp, readdir, readFile, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ToolchainMissing } from "../../workspace/assistant.js";
import { hashOf } from "../../workspace/hash.js";
import type { Machine } from "../../workspace/machine.js";
import { isWhole, oncePerMachine } from "../../workspace/once.js";
import { listPlain } from "../../workspace/plain-files.js";
import { tether } from "../../workspace/process/tether.js";
import { requireWholeToolchain } from "./damaged-toolchain.js";
import type { Argv } from "./self-test.js";
import { CACHE_KEY_LENGTH, type Toolchain } from "./toolchain.js";

const SOURCES = fileURLToPath(new URL("./tool", import.meta.url));
/** How much of the end of a failed build's log is shown, in characters, where it has no line of error. */
const LOG_TAIL = 300;

type ToolHost = Pick<Machine, "cacheDir" | "announce">;

export interface LeanTool {
  /** Changes with its sources and with the toolchain. */
  version: string;
  directory: string;
  argv: string[];
  /** Without a C compiler it is interpreted: slower, and larger by some 2 GB. */
  interpreted: boolean;
}

async function sourceHash(): Promise<string> {
  const files = (await readdir(SOURCES, { recursive: true })).filter((file) => /\.(lean|toml)$/.test(file)).sort();
  return hashOf(...(await Promise.all(files.map((file) => readFile(join(SOURCES, file))))));
}

/** Gives the first error, or nothing if the target was built. */
async function lakeBuild(directory: string, toolchain: Toolchain, target: string): Promise<string | undefined> {
  const env = {
    ...process.env,
    PATH: `${join(toolchain.prefix, "bin")}:${process.env.PATH}`,
    LEAN_SYSROOT: toolchain.prefix,
  };
  const lake = tether(["lake", "build", target], { cwd: directory, env });
  let log = "";
  for (const stream of [lake.stdout, lake.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      log += chunk;
    });
  }
  const { code } = await lake.ended;
  if (code === 0) return undefined;
  return /^error: .*/m.exec(log)?.[0] ?? log.slice(-LOG_TAIL);
}

const binaryIn = (directory: string): string => join(directory, "checker");
const sourcesIn = (directory: string): string => join(directory, "source");

function interpreterIn(directory: string): Argv {
  const sources = sourcesIn(directory);
  return ["env", `LEAN_PATH=${join(sources, ".lake/build/lib/lean")}`, "lean", "--run", join(sources, "Main.lean")];
}

/** Leaves a binary in the folder or, where none can be linked, the built sources. Gives the command that runs it. */
async function compile(directory: string, toolchain: Toolchain): Promise<Argv> {
  const sources = sourcesIn(directory);
  for (const earlier of [sources, binaryIn(directory)]) await rm(earlier, { recursive: true, force: true });
  await cp(SOURCES, sources, { recursive: true });
  const binaryError = await lakeBuild(sources, toolchain, "tool");
  if (binaryError === undefined) {
    await rename(join(sources, ".lake/build/bin/tool"), binaryIn(directory));
    await rm(sources, { recursive: true });
    return [binaryIn(directory)];
  }
  const libraryError = await lakeBuild(sources, toolchain, "LemmafleetTool");
  if (libraryError !== undefined) {
    throw new ToolchainMissing(`Lemmafleet's checker does not compile with ${toolchain.name}: ${libraryError}`);
  }
  return interpreterIn(directory);
}

/** The folder of the compiled tool, which is made in the cache unless this installation came with it. */
async function folderOf(key: string, toolchain: Toolchain, { cacheDir, announce }: ToolHost): Promise<string> {
  const { LEMMAFLEET_CHECKERS: readyMade } = process.env;
  if (readyMade && (await isWhole(resolve(readyMade, key)))) return resolve(readyMade, key);
  const directory = join(cacheDir, "checkers", key);
  await oncePerMachine(directory, async () => {
    announce(`compiling the checker for ${toolchain.name}, once (a minute or two)`);
    await requireWholeToolchain(toolchain, cacheDir);
    const { selfTestFailure } = await import("./self-test.js");
    const failure = await selfTestFailure(await compile(directory, toolchain), toolchain);
    if (failure)
      throw new ToolchainMissing(`Lemmafleet's checker fails its self-test with ${toolchain.name}: ${failure}.`);
    return listPlain(directory, "");
  });
  return directory;
}

export async function obtainTool(toolchain: Toolchain, host: ToolHost): Promise<LeanTool> {
  const version = hashOf(await sourceHash(), toolchain.name);
  const directory = await folderOf(hashOf(version, toolchain.prefix).slice(0, CACHE_KEY_LENGTH), toolchain, host);
  if (existsSync(binaryIn(directory))) return { version, directory, argv: [binaryIn(directory)], interpreted: false };
  host.announce("no C compiler works with this toolchain, so the checker is interpreted, and slower");
  return { version, directory, argv: interpreterIn(directory), interpreted: true };
}
