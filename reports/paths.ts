/** A page is sent to others, so it does not say where on its author's machine the files are. */
import { groupBy } from "../core/group-by.js";

/** Files are taken to belong together if they share this much of their paths: `/home/alice`, or `/usr/share`. */
const OWNER_DEPTH = 2;
/** A path starts a word. One that follows a letter, a colon or a slash is part of a formula or of a web address. */
const PATH_START = /(?<![^\s"'`{([=,])/.source;
const EXTENSIONS =
  "tex|ltx|sty|cls|bib|ml|hl|miz|lean|olean|agda|agdai|lagda|toml|py|json|jsonl|csv|yaml|png|jpe?g|pdf|eps|svg";
const NAME = /[\p{L}\p{N}_.@+-]{1,255}/u.source;
const FOLDER = `${PATH_START}(?:/${NAME}){1,40}/(?=${NAME}\\.(?:${EXTENSIONS})\\b)`;
/** Where quotes or braces hold a whole path, its names may have spaces too. */
const SPACED_NAME = /[\p{L}\p{N}_.@+() -]{1,255}/u.source;
const ENCLOSED_FOLDER = `(?<=["{])(?:/${SPACED_NAME}){1,40}/(?=${SPACED_NAME}\\.(?:${EXTENSIONS})["}])`;
const OTHER_FOLDER = new RegExp(`${ENCLOSED_FOLDER}|${FOLDER}`, "gu");

/** The start of an absolute path, which files share if they belong together. */
export function ownerOf(folder: string): string {
  return folder.split("/", 1 + OWNER_DEPTH).join("/");
}

function commonFolder(folders: readonly string[][]): string {
  const [first = []] = folders;
  const differsAt = first.findIndex((name, at) => folders.some((folder) => folder[at] !== name));
  return `${first.slice(0, differsAt < 0 ? undefined : differsAt).join("/")}/`;
}

/**
 * Makes a function that takes the absolute paths out of a text. Those of `files` become relative to the folder that they
 * share, and any other keeps only its file's name.
 */
export function pathShortener(files: Iterable<string>): (text: string) => string {
  const folders = [...new Set(files)]
    .filter((file) => file.startsWith("/"))
    .map((file) => file.split("/").slice(0, -1));
  const byOwner = groupBy(folders, (folder) => ownerOf(folder.join("/")));
  const roots = [...byOwner.values()]
    .map(commonFolder)
    .filter((root) => root !== "/")
    .sort((a, b) => b.length - a.length)
    .map((root) => root.replace(/[^\w/]/g, "\\$&"));
  const known = new RegExp(`${PATH_START}(?:${roots.join("|")})`, "g");
  return (text) => (text.includes("/") ? text.replace(known, "").replace(OTHER_FOLDER, "") : text);
}

/** A copy of some JSON, with each of its strings changed. */
export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value, (_, part: unknown) => (typeof part === "string" ? change(part) : part)));
}
