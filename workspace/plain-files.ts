/**
 * How code outside the sandbox touches a folder that a project controls: a workspace, a dependency or the user's own
 * copy. The project can put a link anywhere in such a folder, even while we work there, so no link is followed in any
 * part of a path. Each function takes a `root`, which the project must be unable to replace, and a path beneath it.
 *
 * A path is walked one folder at a time, each opened through the descriptor of the one before, so a folder that is
 * swapped for a link after it was looked at leads nowhere new. That takes `/proc`. A system without it has no sandbox
 * either, and there the same walk goes by name.
 */
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  chownSync,
  closeSync,
  constants,
  type Dirent,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { InputError } from "../core/errors.js";
import { nullIfMissing } from "./missing-file.js";

const { O_CREAT, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_TRUNC, O_WRONLY } = constants;
const DESCRIPTORS = "/proc/self/fd";
const HAS_DESCRIPTORS = existsSync(DESCRIPTORS);
const FILE_MODE = 0o666;
const PROGRAM_MODE = 0o777;

const REFUSALS = {
  link: "is a symbolic link, which is not followed. Put a plain file or folder in its place.",
  "stray-link":
    "is a symbolic link that leads out of the project, to a hidden file or to nothing. Put a copy in its place, or remove it.",
  special: "is not a plain file. Put one in its place.",
  outside: "leads out of its folder.",
};

/** Something else stands where a plain file or folder should. `path` is as much of the path as leads to it. */
export class PathRefused extends InputError {
  constructor(
    readonly code: keyof typeof REFUSALS,
    readonly path: string,
  ) {
    super(`${path} ${REFUSALS[code]}`);
  }
}

export interface PlainFile {
  content: Buffer;
  executable: boolean;
}

function partsOf(path: string): string[] {
  const parts = path.split("/").filter((part) => part !== "" && part !== ".");
  if (isAbsolute(path) || parts.includes("..")) throw new PathRefused("outside", path);
  return parts;
}

/** What stands at `entry`, unless it is a link. `path` is how a message names it. */
function lookAt(entry: string, path: string): Stats | undefined {
  const stats = lstatSync(entry, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) throw new PathRefused("link", path);
  return stats;
}

/** Node's recursive `mkdir` never returns beneath the descriptor of a folder that has been removed. */
function makeFolder(entry: string): void {
  try {
    mkdirSync(entry);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

/** Gives `work` a name for the folder, which holds until it returns. Throws as `open` does if the folder is missing. */
function inFolder<T>(root: string, path: string, missing: "create" | "fail", work: (folder: string) => T): T {
  const opened: number[] = [];
  let folder = root;
  let walked = "";
  if (missing === "create") mkdirSync(root, { recursive: true });
  try {
    for (const part of partsOf(path)) {
      const entry = `${folder}/${part}`;
      walked = join(walked, part);
      if (!lookAt(entry, walked) && missing === "create") makeFolder(entry);
      const descriptor = openSync(entry, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
      opened.push(descriptor);
      folder = HAS_DESCRIPTORS ? `${DESCRIPTORS}/${descriptor}` : entry;
    }
    return work(folder);
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
  }
}

function atEntry<T>(root: string, path: string, missing: "create" | "fail", work: (entry: string) => T): T {
  if (partsOf(path).length === 0) throw new PathRefused("special", path);
  return inFolder(root, dirname(path), missing, (folder) => work(`${folder}/${basename(path)}`));
}

/** A pipe is opened without waiting for its other end, and then refused. */
function withFile<T>(entry: string, path: string, flags: number, mode: number, work: (descriptor: number) => T): T {
  if (lookAt(entry, path)?.isFile() === false) throw new PathRefused("special", path);
  const descriptor = openSync(entry, flags | O_NOFOLLOW | O_NONBLOCK, mode);
  try {
    if (!fstatSync(descriptor).isFile()) throw new PathRefused("special", path);
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function unlessMissing<T>(work: () => T): T | null {
  try {
    return work();
  } catch (error) {
    return nullIfMissing(error as NodeJS.ErrnoException);
  }
}

/** Gives null where there is no such file. */
export function readPlainFile(root: string, path: string): PlainFile | null {
  const read = (descriptor: number): PlainFile => ({
    content: readFileSync(descriptor),
    executable: (fstatSync(descriptor).mode & constants.S_IXUSR) !== 0,
  });
  return unlessMissing(() => atEntry(root, path, "fail", (entry) => withFile(entry, path, O_RDONLY, 0, read)));
}

/** Gives null where there is no such file. */
export function readPlain(root: string, path: string): Buffer | null {
  return readPlainFile(root, path)?.content ?? null;
}

export function statPlain(root: string, path: string): Stats | undefined {
  return unlessMissing(() => atEntry(root, path, "fail", (entry) => lookAt(entry, path))) ?? undefined;
}

/** Makes the folders on the way. A file that exists keeps its mode. */
export function writePlain(root: string, path: string, content: string | Buffer, executable = false): void {
  const mode = executable ? PROGRAM_MODE : FILE_MODE;
  atEntry(root, path, "create", (entry) =>
    withFile(entry, path, O_WRONLY | O_CREAT | O_TRUNC, mode, (descriptor) => writeFileSync(descriptor, content)),
  );
}

/** For the user's own files, whose text may be nowhere else: a crash or a full disk leaves the old text whole. */
export function replacePlain(root: string, path: string, content: Buffer): void {
  atEntry(root, path, "create", (entry) => {
    const old = lookAt(entry, path);
    if (old?.isFile() === false) throw new PathRefused("special", path);
    const draft = join(dirname(entry), `.lemmafleet-${randomUUID()}`);
    try {
      writeFileSync(draft, content, { flag: "wx" });
      if (old) chmodSync(draft, old.mode);
      if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
      renameSync(draft, entry);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

export function makePlainFolder(root: string, path: string): void {
  inFolder(root, path, "create", () => {});
}

/** Removes a file, or a link itself, if there is one. */
export function removePlain(root: string, path: string): void {
  unlessMissing(() => atEntry(root, path, "fail", (entry) => rmSync(entry, { force: true })));
}

/** The first part of the path that is a link, if any is. */
export function firstLink(root: string, path: string): string | undefined {
  try {
    unlessMissing(() => atEntry(root, path, "fail", (entry) => lookAt(entry, path)));
    return undefined;
  } catch (error) {
    if (error instanceof PathRefused && error.code === "link") return error.path;
    throw error;
  }
}

/** The plain files beneath a folder, in order, by their path from it. Links and pipes are left out. */
export function listPlain(root: string, folder: string): string[] {
  const folders = [""];
  const files: string[] = [];
  for (const inner of folders) {
    const list = (name: string): Dirent[] => readdirSync(name, { withFileTypes: true });
    for (const child of unlessMissing(() => inFolder(root, join(folder, inner), "fail", list)) ?? []) {
      if (child.isDirectory()) folders.push(join(inner, child.name));
      else if (child.isFile()) files.push(join(inner, child.name));
    }
  }
  return files.sort();
}

/** Copies the plain files beneath one folder into another. */
export function copyPlain(from: { root: string; folder: string }, to: { root: string; folder: string }): void {
  for (const path of listPlain(from.root, from.folder)) {
    const file = readPlainFile(from.root, join(from.folder, path));
    if (file) writePlain(to.root, join(to.folder, path), file.content, file.executable);
  }
}

export function isHidden(path: string): boolean {
  return path.split("/").some((part) => part.startsWith("."));
}
