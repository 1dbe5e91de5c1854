import { existsSync } from "node:fs";
import { realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { MachineFault } from "../../core/errors.js";
import { isInside } from "../../workspace/file-tree.js";
import { runProgram } from "../../workspace/process/program.js";
import { leanEnvironment, type Toolchain } from "./toolchain.js";

export const MISSING_MODULE = /object file .* does not exist|unknown module prefix|failed to open file/;

/** A toolchain of the cache that cannot import its own library is removed, so that it is installed again. */
export async function requireWholeToolchain(toolchain: Toolchain, cacheDir: string): Promise<void> {
  const { name, prefix } = toolchain;
  const lean = join(prefix, "bin/lean");
  const { output } = await runProgram(lean, ["--stdin"], { input: "import Lean", env: leanEnvironment(toolchain, 1) });
  if (existsSync(lean) && !MISSING_MODULE.test(output.toString())) return;
  if (!isInside(await realpath(cacheDir), prefix))
    throw new MachineFault(`files of ${name} have been deleted from ${prefix}. Install it again.`);
  await rm(prefix, { recursive: true, force: true });
  throw new MachineFault(
    `files of ${name} had been deleted from the cache. \`lemmafleet doctor --install\` gets it again.`,
  );
}
