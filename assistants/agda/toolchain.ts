import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { printedBy } from "../../workspace/process/program.js";

/** The name under which a run asks for whichever version of Agda a worker has. */
export const ANY_VERSION = "agda";

export interface Toolchain {
  program: string;
  version: string;
  /** Where the modules `Agda.*` are. */
  builtins: string;
}

/** The `agda` on PATH, if there is one. */
export async function findToolchain(): Promise<Toolchain | undefined> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "agda"));
  const found = onPath.find(existsSync);
  if (!found) return undefined;
  const program = await realpath(found);
  const [version, data] = await Promise.all([printedBy(program, "--version"), printedBy(program, "--print-agda-dir")]);
  return { program, version: /\d[\d.]*/.exec(version)?.[0] ?? "", builtins: join(data, "lib", "prim") };
}

/** The names under which a machine offers its Agda, the most exact first. */
export function toolchainNames(toolchain: Toolchain | undefined): string[] {
  return toolchain ? [`agda-${toolchain.version}`, ANY_VERSION] : [];
}
