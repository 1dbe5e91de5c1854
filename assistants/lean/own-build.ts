// A user who has built a project need not wait for the same build again. The command line offers it to the workers of the
// same machine, as it offers the packages. A worker copies it, and Lake then builds whatever is not current.
import { statSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { groupBy } from "../../core/group-by.js";
import { git } from "../../workspace/git.js";
import { hashOf } from "../../workspace/hash.js";
import { firstLink, listPlain, readPlain, writePlain } from "../../workspace/plain-files.js";
import { gitPlace } from "../../workspace/user-project.js";
import { readOrEmpty } from "./read-file.js";
import { INTERMEDIATES, modulePath, OLEANS } from "./site.js";
import { CACHE_KEY_LENGTH } from "./toolchain.js";

/** What Lean and Lake write when they build a module. Lake's notes of hashes are left for it to work out again. */
const ENDINGS = /\.(olean(\.server|\.private)?|ilean|ir(\.sig)?|c|setup\.json|trace)$/;

/** How a trace says that Lake fetched the module from a cache. It then lacks the warnings that tell of unfinished examples. */
const FETCHED = /"synthetic":\s*true/;

function offerFile(cacheDir: string, owner: string): string {
  return join(cacheDir, "offers", hashOf("build", owner).slice(0, CACHE_KEY_LENGTH));
}

/** A build that came with the repository is not the user's own. */
async function hasOwnBuild(root: string): Promise<boolean> {
  if (firstLink(root, OLEANS) || firstLink(root, INTERMEDIATES) || listPlain(root, OLEANS).length === 0) return false;
  return Boolean(await gitPlace(root)) && (await git(root, ["ls-files", "--", ".lake"])) === "";
}

/** `root` is the user's project, and `owner` is as in `Checkout`. */
export async function offerBuild(cacheDir: string, owner: string, root: string): Promise<void> {
  const file = offerFile(cacheDir, owner);
  if (!(await hasOwnBuild(root))) return rm(file, { force: true });
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, root);
}

/** Lake writes a module's trace last, so a file that is newer comes of a build that is under way, or not of Lake. */
function copyModule(from: string, to: string, paths: readonly string[]): void {
  const writtenAt = (path: string): number =>
    statSync(join(from, path), { throwIfNoEntry: false })?.mtimeMs ?? Number.NaN;
  const trace = paths.find((path) => basename(path).endsWith(".trace"));
  if (!trace) return;
  const tracedAt = writtenAt(trace);
  if (FETCHED.test(readPlain(from, trace)?.toString() ?? "")) return;
  const files = paths.map((path) => ({ path, content: readPlain(from, path) }));
  if (!paths.every((path) => writtenAt(path) <= tracedAt)) return;
  for (const { path, content } of files) if (content) writePlain(to, path, content);
}

/** Copies what the user has built of these modules into `root`, unless something is built there already. */
export async function takeOfferedBuild(
  cacheDir: string,
  owner: string,
  root: string,
  modules: readonly string[],
): Promise<void> {
  const offered = await readOrEmpty(offerFile(cacheDir, owner));
  if (offered === "" || listPlain(root, OLEANS).length > 0) return;
  const files = [OLEANS, INTERMEDIATES].flatMap((folder) =>
    listPlain(offered, folder)
      .filter((path) => ENDINGS.test(path))
      .map((path) => ({ stem: path.replace(ENDINGS, ""), path: join(folder, path) })),
  );
  const byModule = groupBy(files, ({ stem }) => stem);
  for (const name of modules) {
    const paths = (byModule.get(modulePath(name)) ?? []).map(({ path }) => path);
    copyModule(offered, root, paths);
    await letOthersRun();
  }
}
