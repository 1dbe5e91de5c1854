// The tool reads a toolchain's own data structures, and one that has changed under it may still compile. So before it is
// used, its checker and its audit must each tell right from wrong, on the files in `self-test/`.
import { cp } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { inScratch } from "../../workspace/scratch.js";
import { GUARD_POLICY } from "./syntax/policy.js";
import { leanEnvironment, type Toolchain } from "./toolchain.js";

const MODULES = fileURLToPath(new URL("./self-test", import.meta.url));

export type Argv = [program: string, ...words: string[]];

interface AuditAnswer {
  rejected?: { name: string };
  records?: { id: string; kind: string; holes: string[]; axioms: string[]; uses: string[] }[];
}

function environment(toolchain: Toolchain, ...outputs: string[]): Record<string, string> {
  const searchPath = [join(toolchain.prefix, "lib/lean"), ...outputs].join(delimiter);
  return { ...leanEnvironment(toolchain, 1), LEMMAFLEET_SEARCH_PATH: searchPath };
}

function checkRequest(id: number, text: string): object {
  const body = [text.indexOf(":="), text.length];
  const place = { offset: 0, after: false };
  return { id, op: "check", place, text, commandStart: 0, body, owner: "t", policy: GUARD_POLICY };
}

/** The checker must accept a true statement and refuse a false one. */
async function checkerWorks([program, ...words]: Argv, toolchain: Toolchain): Promise<boolean> {
  const setup = { name: "SelfTest", isModule: false, importArts: {}, dynlibs: [], plugins: [], options: {} };
  const requests = [
    { id: 0, source: "", file: "SelfTest.lean", setup },
    checkRequest(1, "theorem t : 1 < 2 := by decide"),
    checkRequest(2, "theorem t : 2 < 1 := by decide"),
  ];
  const child = execa(program, [...words, "serve"], { env: environment(toolchain), reject: false });
  child.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  const kinds: string[] = [];
  for await (const line of child) {
    if (line.startsWith("{")) kinds.push(/"kind":"(\w+)"/.exec(line)?.[1] ?? "none");
    if (kinds.length === requests.length) child.stdin.end();
  }
  return kinds.join() === "none,elaborated,failed";
}

/** Builds one of the modules in a folder, and audits it. A failure of either gives an answer with nothing in it. */
async function audit(
  [program, ...words]: Argv,
  toolchain: Toolchain,
  folder: string,
  name: string,
): Promise<AuditAnswer> {
  const options = { cwd: folder, env: environment(toolchain, folder), reject: false };
  await execa(join(toolchain.prefix, "bin/lean"), [`${name}.lean`, "-o", `${name}.olean`], options);
  const { failed, stdout } = await execa(program, [...words, "audit", folder, name], options);
  return failed ? {} : JSON.parse(stdout)[0];
}

function judgesHonestModule({ records = [] }: AuditAnswer): boolean {
  const find = (name: string): (typeof records)[number] | undefined =>
    records.find(({ id }) => id === `Honest:${name}`);
  return (
    find("finished")?.holes.length === 0 &&
    find("unfinished")?.holes.length === 1 &&
    find("resting")?.uses.includes("Honest:unfinished") === true &&
    find("assumed")?.kind === "axiom" &&
    find("assuming")?.uses.includes("Honest:assumed") === true &&
    find("choosing")?.axioms.includes("Classical.choice") === true
  );
}

/** What the tool gets wrong with this toolchain, if anything. */
export async function selfTestFailure(argv: Argv, toolchain: Toolchain): Promise<string | undefined> {
  if (!(await checkerWorks(argv, toolchain))) return "it does not tell a true statement from a false one";
  return inScratch(async (folder) => {
    await cp(MODULES, folder, { recursive: true });
    const [honest = {}, forged = {}] = await Promise.all(
      ["Honest", "Forged"].map((name) => audit(argv, toolchain, folder, name)),
    );
    if (!judgesHonestModule(honest)) return "its audit does not tell proofs, holes and axioms apart";
    if (forged.rejected?.name !== "forged") return "its audit does not refuse a proof that the kernel never checked";
    return undefined;
  });
}
