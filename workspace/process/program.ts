// Every run starts three processes of ours, and execa would add a tenth of a second to the start of each. So the code
// that they all load runs its short commands through this.
import { execFile } from "node:child_process";

export interface ProgramResult {
  /** It is absent where the program did not start, or was killed. */
  status: number | undefined;
  output: Buffer;
  complaint: string;
}

export interface ProgramOptions {
  cwd?: string;
  /** Its whole environment. */
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
}

/** Runs a trusted program to its end, outside the sandbox. */
export function runProgram(
  program: string,
  words: readonly string[],
  { cwd, env, input }: ProgramOptions = {},
): Promise<ProgramResult> {
  return new Promise((resolve) => {
    const options = { cwd, env, encoding: "buffer", maxBuffer: Number.POSITIVE_INFINITY } as const;
    const child = execFile(program, words, options, (error, output, errors) => {
      const code = error ? error.code : 0;
      const status = typeof code === "number" ? code : undefined;
      resolve({ status, output, complaint: errors.toString() || (error?.message ?? "") });
    });
    // A program may end without reading its input, and its status then tells what happened.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** What a program prints, without the white space around it. One that fails may have printed nothing. */
export async function printedBy(program: string, ...words: string[]): Promise<string> {
  const { output } = await runProgram(program, words);
  return output.toString().trim();
}
