import { existsSync, realpathSync } from "node:fs";
import { basename, join, normalize, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import type { Layout } from "../../workspace/assistant.js";
import { findLakefile, LAKEFILE_LEAN, LAKEFILE_TOML, namesAll } from "./lakefile.js";
import { inspectPackages, offerPackages, whyNotBorrowed } from "./offers.js";
import { offerBuild } from "./own-build.js";
import { packageFiles } from "./package-files.js";
import {
  CONFIGURATION,
  folderName,
  localPathOf,
  MANIFEST,
  PACKAGES_FOLDER,
  packagesOf,
  readManifest,
  subfolderOf,
} from "./packages.js";
import { readOrEmpty } from "./read-file.js";
import { DEFAULT_TOOLCHAIN, TOOLCHAIN_FILE, toolchainName } from "./toolchain.js";
import { versionRefusal } from "./versions.js";

/** Projects of one repository often link to one toolchain file, so a link may leave the project for a file of that name. */
async function toolchain(root: string): Promise<string> {
  const file = join(root, TOOLCHAIN_FILE);
  const target = existsSync(file) ? realpathSync(file) : file;
  const name = toolchainName(await readOrEmpty(basename(target) === TOOLCHAIN_FILE ? target : file));
  if (!name) {
    throw new InputError(
      `${file} is missing or empty. Write the project's Lean version there, as in ${DEFAULT_TOOLCHAIN}.`,
    );
  }
  const refusal = versionRefusal(name);
  if (refusal) throw new InputError(`${file}: ${refusal}`);
  return name;
}

async function localDependencies(
  root: string,
  locate = (path: string): string => resolve(root, path),
): ReturnType<Layout["localDependencies"]> {
  return (await packagesOf(root)).flatMap((listed) => {
    const path = localPathOf(listed);
    if (!path) return [];
    const directory = locate(path);
    if (!existsSync(directory)) {
      throw new InputError(`The dependency ${listed.name} should be in ${directory}, which does not exist.`);
    }
    const revision = listed.type === "git" ? (listed.rev ?? "HEAD") : undefined;
    return [{ name: folderName(listed), directory, revision, subfolder: subfolderOf(listed) }];
  });
}

/** A manifest is derived if every package comes from where the lakefile says, or from a registry by its scope. */
async function isDerived(root: string, path: string): Promise<boolean> {
  const lakefile = findLakefile(root);
  if (path !== MANIFEST || !lakefile) return false;
  const required = ((await readManifest(root)) ?? []).filter(({ inherited }) => !inherited);
  const sources = required.map(({ dir, url, scope }) => String(scope || url || normalize(dir ?? "")));
  return namesAll(lakefile, sources);
}

async function offerDependencies(
  root: string,
  cacheDir: string,
  owner = root,
  warn?: (text: string) => void,
): Promise<void> {
  // Only a run builds on it.
  if (owner !== root) await offerBuild(cacheDir, owner, root);
  const packages = (await readManifest(root)) ?? [];
  if (packages.length === 0 || !existsSync(join(root, PACKAGES_FOLDER))) return;
  await offerPackages(cacheDir, { owner, toolchain: await toolchain(root), packages }, root);
  if (!warn) return;
  const inspection = await inspectPackages(root, packages);
  if ("obstacle" in inspection) warn(whyNotBorrowed(inspection.obstacle));
}

export const layout: Layout = {
  marker: `${LAKEFILE_TOML} or ${LAKEFILE_LEAN}`,
  recognises: async (root) => findLakefile(root) !== undefined,
  toolchain,
  isSource: (path) => path.endsWith(".lean"),
  isConfiguration: (path) => CONFIGURATION.includes(path),
  // The first `lake build` writes a manifest even where it has nothing to list.
  needsUntracked: async (root, path) => path !== MANIFEST || ((await readManifest(root)) ?? []).length > 0,
  isDerived,
  mentionsHole: (source) => /\b(sorry|admit)\b/.test(source),
  outputs: ".lake/build",
  outputStem: (path) => path.replace(/\.[^/]*$/, ""),
  generated: [".lake"],
  localDependencies,
  packageFiles,
  offerDependencies,
};
