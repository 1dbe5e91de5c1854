// A machine may have Lean on its PATH, from the user's elan, from an elan whose home is in the cache, or from
// conda-forge, also in the cache. Where several have the toolchain that a project names, the first of these is used.
//
// Lake takes a build for stale unless the very same build of Lean made it, and conda-forge's is not elan's. Mathlib's
// cache and most users' packages are elan's work, so a project with remote dependencies gets elan's wherever it can.

import { existsSync } from "node:fs";
import { mkdir, readdir, realpath, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type DownloadOptions, ToolchainMissing } from "../../workspace/assistant.js";
import { nullIfMissing } from "../../workspace/missing-file.js";
import { exclusively } from "../../workspace/once.js";
import { printedBy } from "../../workspace/process/program.js";
import { versionRefusal } from "./versions.js";

export interface Toolchain {
  /** As in `lean-toolchain`: `leanprover/lean4:v4.33.0`. */
  name: string;
  /** The folder that holds `bin/lean`. */
  prefix: string;
}

export const TOOLCHAIN_FILE = "lean-toolchain";
/** The toolchain of a new project where no mended one can be had. */
export const DEFAULT_TOOLCHAIN = "leanprover/lean4:v4.33.0";
/** How many digits of a hash name what is kept for a toolchain in the cache. */
export const CACHE_KEY_LENGTH = 16;

export const CONDA_WARNING =
  "Mathlib's cache, and packages that elan's Lean has built, do not fit conda-forge's Lean, so Mathlib would take hours to build. `lemmafleet doctor --install` gets elan's.";

const OFFICIAL = /^leanprover\/lean4(-nightly)?:[\w.-]+$/;
const CONDA_FOLDER_START = "lean-";
/** What an elan from before 2023 says of every toolchain. */
const OUTDATED_ELAN = "binary package was not provided";
/** A download that nobody asked for is given up once it has written nothing for so long. */
export const STALL_MILLISECONDS = 10_000;
/** After a download has failed, runs do not wait for another for so long. */
const REST_MILLISECONDS = 24 * 3_600_000;

/** A toolchain's full name. elan also reads `4.33.0` and `v4.33.0`. */
export function toolchainName(written: string): string {
  const [, version] = /^(?:leanprover\/lean4:)?v?(\d+\.\d+\.\d+\S*)$/.exec(written.trim()) ?? [];
  return version ? `leanprover/lean4:v${version}` : written.trim();
}

/** Where conda is to install this version, so that it is found again. */
export function condaPrefix(cacheDir: string, version: string): string {
  return join(cacheDir, "tools", CONDA_FOLDER_START + version);
}

async function subfolders(directory: string): Promise<string[]> {
  return existsSync(directory) ? (await readdir(directory)).sort() : [];
}

/** A `lean` on PATH, unless it is elan's proxy, which would start a download when asked for its version. */
async function toolchainsOnPath(): Promise<Toolchain[]> {
  const programs = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "lean"));
  const program = programs.find(existsSync);
  if (!program) return [];
  const prefix = join(await realpath(program), "../..");
  if (!existsSync(join(prefix, "lib/lean/Init.olean"))) return [];
  const version = await printedBy(join(prefix, "bin/lean"), "--short-version");
  return [{ name: toolchainName(version), prefix }];
}

/** In a folder's name, elan writes `/` as `--` and `:` as `---`. */
async function elanToolchains(home: string): Promise<Toolchain[]> {
  const parent = join(home, "toolchains");
  return (await subfolders(parent)).map((folder) => ({
    name: folder.replace("---", ":").replace("--", "/"),
    prefix: join(parent, folder),
  }));
}

async function condaToolchains(cacheDir: string): Promise<Toolchain[]> {
  const folders = await subfolders(join(cacheDir, "tools"));
  return folders
    .filter((folder) => folder.startsWith(CONDA_FOLDER_START))
    .map((folder) => folder.slice(CONDA_FOLDER_START.length))
    .map((version) => ({ name: toolchainName(version), prefix: condaPrefix(cacheDir, version) }));
}

export async function installedToolchains(cacheDir: string): Promise<Toolchain[]> {
  const found = [
    ...(await toolchainsOnPath()),
    ...(await elanToolchains(process.env.ELAN_HOME ?? join(homedir(), ".elan"))),
    ...(await elanToolchains(join(cacheDir, "elan"))),
    ...(await condaToolchains(cacheDir)),
  ];
  const complete = found.filter(({ prefix }) => existsSync(join(prefix, "bin/lake")));
  return Promise.all(complete.map(async ({ name, prefix }) => ({ name, prefix: await realpath(prefix) })));
}

export async function installedToolchainNames(cacheDir: string): Promise<string[]> {
  return (await installedToolchains(cacheDir)).map(({ name }) => name);
}

export function isFromConda({ prefix }: Toolchain): boolean {
  return existsSync(join(prefix, "conda-meta"));
}

/** With `prefersElan`, conda's is the last choice, even where it is on PATH. */
export async function findToolchain(
  name: string,
  cacheDir: string,
  prefersElan = false,
): Promise<Toolchain | undefined> {
  const found = (await installedToolchains(cacheDir)).filter((toolchain) => toolchain.name === name);
  return found.find((toolchain) => prefersElan && !isFromConda(toolchain)) ?? found[0];
}

export function hasElan(): boolean {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, "elan")));
}

/** Resolves once a folder has kept its size for `milliseconds`, and rejects after `signal`. */
async function untilStalled(folder: string, milliseconds: number, signal: AbortSignal): Promise<void> {
  const sizeNow = (): Promise<string> => printedBy("du", "-skH", folder);
  let size = await sizeNow();
  for (;;) {
    await sleep(milliseconds, undefined, { signal });
    const earlier = size;
    size = await sizeNow();
    if (size === earlier) return;
  }
}

/** Gives the toolchain, or a sentence on what stands in the way. With `stallMilliseconds`, a stalled elan is ended. */
export async function installThroughElan(
  name: string,
  { cacheDir, offline, announce }: DownloadOptions,
  stallMilliseconds?: number,
): Promise<Toolchain | { obstacle: string }> {
  if (offline) return { obstacle: "It may not be downloaded under --offline." };
  if (!OFFICIAL.test(name)) return { obstacle: "Only official toolchains are downloaded." };
  announce(`installing ${name}`);
  const home = join(cacheDir, "elan");
  const { execa } = await import("execa");
  const elan = await exclusively(home, async () => {
    const child = execa("elan", ["toolchain", "install", name], { env: { ELAN_HOME: home }, reject: false });
    const ended = new AbortController();
    if (stallMilliseconds) {
      const giveUp = (): void => {
        child.kill();
        // A process that elan started may hold these open.
        child.stdout.destroy();
        child.stderr.destroy();
      };
      untilStalled(home, stallMilliseconds, ended.signal).then(giveUp, () => {});
    }
    const result = await child;
    ended.abort();
    return result;
  });
  const installed = await findToolchain(name, cacheDir, true);
  if (installed && !isFromConda(installed)) return installed;
  if (elan.code === "ENOENT") return { obstacle: "elan, which would install it, is not on PATH." };
  if (elan.stderr.includes(OUTDATED_ELAN)) {
    return {
      obstacle:
        "The elan on PATH is too old, as Ubuntu 22.04's package is. Get it from https://github.com/leanprover/elan.",
    };
  }
  return { obstacle: `elan said: ${elan.stderr.trim().split("\n").at(-1)}.` };
}

/** Has elan install a toolchain that a run can do without, and tries at most once a day where it cannot. */
export async function installIfPossible(name: string, options: DownloadOptions): Promise<Toolchain | undefined> {
  const failure = join(options.cacheDir, "elan", `failed-${encodeURIComponent(name)}`);
  const failedAt = (await stat(failure).catch(nullIfMissing))?.mtimeMs ?? 0;
  if (options.offline || !hasElan() || Date.now() - failedAt < REST_MILLISECONDS) return undefined;
  const found = await installThroughElan(name, options, STALL_MILLISECONDS);
  if (!("obstacle" in found)) return found;
  options.announce(`${name} could not be downloaded. \`lemmafleet doctor --install\` tries again.`);
  await mkdir(join(options.cacheDir, "elan"), { recursive: true });
  await writeFile(failure, "");
  return undefined;
}

/** Finds a toolchain, or installs an official one through elan into the cache. */
export async function obtainToolchain(name: string, options: DownloadOptions, prefersElan = false): Promise<Toolchain> {
  const refusal = versionRefusal(name);
  if (refusal) throw new ToolchainMissing(refusal);
  const found = (await findToolchain(name, options.cacheDir, prefersElan)) ?? (await installThroughElan(name, options));
  if (!("obstacle" in found)) {
    const better = prefersElan && isFromConda(found) ? await installIfPossible(name, options) : undefined;
    return better ?? found;
  }
  const others = [...new Set(await installedToolchainNames(options.cacheDir))].join(", ") || "no Lean";
  throw new ToolchainMissing(
    `${TOOLCHAIN_FILE} asks for ${name}, but this machine has ${others}. ${found.obstacle} Run \`lemmafleet doctor --install\` in the project.`,
  );
}

/** The whole environment of a sandboxed Lean process. */
export function leanEnvironment({ prefix }: Toolchain, threads: number): Record<string, string> {
  return {
    PATH: [join(prefix, "bin"), "/usr/bin", "/bin"].join(delimiter),
    HOME: "/tmp",
    LEAN_SYSROOT: prefix,
    LEAN_NUM_THREADS: String(threads),
  };
}
