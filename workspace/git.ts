/**
 * The only code that starts git, and the only code that reads its complaints. Git runs in the C locale, so that they
 * are in English; everything else tells its failures apart by `GitFailure.code`.
 */
import { MachineFault } from "../core/errors.js";
import { runProgram } from "./process/program.js";

export interface GitOptions {
  env?: Record<string, string>;
  input?: string | Buffer;
}

/** The variables under which neither the user's nor the system's git configuration applies. */
export const NO_GIT_CONFIGURATION = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

/** What git inherits. Variables such as `GIT_DIR`, which a hook leaves set, would point it at another repository. */
const INHERITED = ["PATH", "HOME", "XDG_CONFIG_HOME", "TMPDIR", "EMAIL"];

/** Up to this, the exit status of `diff` and `merge-file` is a count. Above it, they have failed. */
const HIGHEST_COUNT = 127;

const COMPLAINTS = [
  { code: "not-a-repository", words: "not a git repository" },
  { code: "unknown-revision", words: "Needed a single revision" },
  { code: "binary-file", words: "Cannot merge binary files" },
] as const;

export type GitFailureCode = (typeof COMPLAINTS)[number]["code"] | "other";

export class GitFailure extends MachineFault {
  readonly code: GitFailureCode;

  constructor(
    cwd: string,
    words: readonly string[],
    readonly complaint: string,
  ) {
    super(`git ${words[0]} failed in ${cwd}: ${complaint.trim()}`);
    this.code = COMPLAINTS.find((known) => complaint.includes(known.words))?.code ?? "other";
  }
}

export function isGitFailure(error: unknown, code: GitFailureCode): boolean {
  return error instanceof GitFailure && error.code === code;
}

function environment(extra: Record<string, string>): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.includes(name));
  return { ...Object.fromEntries(inherited), LC_ALL: "C", GIT_LITERAL_PATHSPECS: "1", ...extra };
}

/** Runs git, and gives its output. Any status but 0 is a `GitFailure`. */
export async function git(cwd: string, words: readonly string[], options: GitOptions = {}): Promise<string> {
  const env = environment(options.env ?? {});
  const { status, output, complaint } = await runProgram("git", words, { cwd, env, input: options.input });
  if (status !== 0) throw new GitFailure(cwd, words, complaint);
  return output.toString();
}

/** Whether git runs to status 0. It is for commands that answer a question by failing. */
export async function gitSucceeds(cwd: string, words: readonly string[]): Promise<boolean> {
  try {
    await git(cwd, words);
    return true;
  } catch (error) {
    if (error instanceof GitFailure) return false;
    throw error;
  }
}

/** Runs a command whose exit status counts differences or conflicts, under nobody's configuration. */
export async function gitCounting(cwd: string, words: readonly string[]): Promise<{ output: Buffer; count: number }> {
  const env = environment(NO_GIT_CONFIGURATION);
  const { status, output, complaint } = await runProgram("git", words, { cwd, env });
  if (status === undefined || status > HIGHEST_COUNT) throw new GitFailure(cwd, words, complaint);
  return { output, count: status };
}

/** The id of the commit that a revision names. One that names nothing fails with the code `unknown-revision`. */
export async function resolveCommit(cwd: string, revision: string): Promise<string> {
  return (await git(cwd, ["rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`])).trim();
}

/** A file's text at a commit, or null where it is not there. */
export async function fileAtCommit(
  cwd: string,
  commit: string,
  path: string,
  options?: GitOptions,
): Promise<string | null> {
  const listed = await git(cwd, ["ls-tree", commit, "--", path], options);
  return listed ? git(cwd, ["cat-file", "blob", `${commit}:${path}`], options) : null;
}

/** The fields of an output that `-z` separates. */
export function splitNulSeparated(output: string): string[] {
  return output.split("\0").filter(Boolean);
}
