// An item's place is written into the project's comments and onto pages, so it must not say where its author keeps files.
import { dirname, relative, resolve, sep } from "node:path";
import { groupBy } from "../../core/group-by.js";
import { ownerOf } from "../../reports/paths.js";

function holds(folder: string, file: string): boolean {
  return !relative(folder, file).startsWith("..");
}

function commonFolder(files: readonly string[]): string {
  const holdsAll = (folder: string): boolean => files.every((file) => holds(folder, file));
  let folder = dirname(resolve(files[0] ?? "."));
  while (!holdsAll(folder)) folder = dirname(folder);
  return folder;
}

/**
 * Makes a function that names a file from the folder that these files share. Where they lie far apart, as a source and
 * `HOLLIGHT_DIR` may, those that lie together are named from their own folder, whose name they keep.
 */
export function shortPathsAmong(files: readonly string[]): (file: string) => string {
  const groups = [...groupBy(files, (file) => ownerOf(dirname(resolve(file)))).values()];
  const folders = groups.length > 1 ? groups.map((group) => dirname(commonFolder(group))) : [];
  folders.sort((a, b) => b.length - a.length);
  const shared = commonFolder(files);
  return (file) => relative(folders.find((folder) => holds(folder, file)) ?? shared, file).replaceAll(sep, "/");
}
