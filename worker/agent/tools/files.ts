import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { answer, complain, type Tool, type ToolOutcome, tool } from "../tool.js";
import { grep } from "./grep.js";
import { libraryPaths, locate, type ReadableFolders } from "./paths.js";

const LARGEST_FILE_BYTES = 20_000_000;
const PAGE = { lines: 200, characters: 12_000 };
const MOST_LISTED = 300;
const GREP_SECONDS = 10;

const Path = z.string().max(1000).describe("Relative to the project, or @LIBRARY/... for a dependency's sources.");

/** One page of numbered lines, from line `from`, and where to go on if more follow. */
function pageOf(lines: readonly string[], from: number): string {
  let page = "";
  let next = from;
  while (next <= lines.length && next < from + PAGE.lines && page.length < PAGE.characters) {
    page += `${next}\t${lines[next - 1]}\n`;
    next += 1;
  }
  return next > lines.length ? page : `${page}[It has ${lines.length} lines. Go on from line ${next}.]`;
}

interface Files extends ReadableFolders {
  /** A file of the project with the proofs that have landed, where that is known. */
  landed?(path: string): Promise<string | null>;
}

async function read(folders: Files, path: string, from: number): Promise<ToolOutcome<never>> {
  const located = await locate(folders, path);
  if (located.kind === "refused") return complain(located.reason);
  const file = join(located.base, located.inside);
  const stats = await stat(file);
  if (!stats.isFile()) return complain(`${path} is not a file. Use list_files for a folder.`);
  if (stats.size > LARGEST_FILE_BYTES) return complain(`${path} is too large to read. Use grep.`);
  const latest = located.prefix === "" ? await folders.landed?.(located.inside) : undefined;
  const text = latest ?? (await readFile(file, "utf8"));
  if (text.includes("\0")) return complain(`${path} is not text.`);

  const lines = text.trimEnd().split(/\r?\n/);
  if (from > lines.length) return complain(`${path} has only ${lines.length} lines.`);
  return answer(pageOf(lines, from));
}

async function list(folders: ReadableFolders, path: string): Promise<ToolOutcome<never>> {
  const located = await locate(folders, path);
  if (located.kind === "refused") return complain(located.reason);
  const folder = join(located.base, located.inside);
  if (!(await stat(folder)).isDirectory()) return complain(`${path} is not a folder. Use read_file.`);
  const names = (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith("."))
    .map((child) => (child.isDirectory() ? `${child.name}/` : child.name))
    .sort();
  const lines = names.slice(0, MOST_LISTED);
  if (names.length > MOST_LISTED) lines.push(`[${names.length - MOST_LISTED} more]`);
  const isProjectRoot = located.prefix === "" && located.inside === "";
  if (isProjectRoot) lines.push(...libraryPaths(folders));
  return answer(lines.join("\n"));
}

/** Read-only views of the project and its libraries. */
export function fileTools(folders: Files, grepSeconds = GREP_SECONDS): Tool<never>[] {
  return [
    tool(
      "read_file",
      `Reads up to ${PAGE.lines} numbered lines of a file.`,
      z.object({ path: Path, line: z.int().min(1).default(1).describe("The first line to show.") }),
      ({ path, line }) => read(folders, path, line),
    ),
    tool(
      "list_files",
      "Lists a folder. Without a path, it lists the project's root and the libraries.",
      z.object({ path: Path.default("") }),
      ({ path }) => list(folders, path),
    ),
    tool(
      "grep",
      "Finds lines that match a POSIX extended regular expression, in a file or under a folder (by default the project).",
      z.object({ pattern: z.string().min(1).max(500), path: Path.default("") }),
      ({ pattern, path }) => grep(folders, pattern, path, grepSeconds),
    ),
  ];
}
