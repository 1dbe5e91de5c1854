import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import pino from "pino";
import { lean } from "../../assistants/lean/index.js";
import { CheckCache } from "../../workspace/check-cache.js";
import { openMachine } from "../../workspace/machine.js";
import { atEnd, cleanUp } from "./cleanups.js";

export const TOOLCHAIN = "leanprover/lean4:v4.33.0";
/** Where `npm test` put the toolchain and the compiled checker. */
export const CACHE = process.env.LEMMAFLEET_CACHE_DIR ?? envPaths("lemmafleet", { suffix: "" }).cache;

export { atEnd, cleanUp };

export function scratch(name = "test") {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), `lemmafleet-${name}-`)));
  atEnd(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  return directory;
}

export function writeFiles(root: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** The configuration of a Lake project whose modules lie under `Demo/`. */
export function lakeFiles(extra = "") {
  return {
    "lean-toolchain": `${TOOLCHAIN}\n`,
    "lakefile.toml": `name = "demo"\ndefaultTargets = ["Demo"]\n\n[[lean_lib]]\nname = "Demo"\nglobs = ["Demo.+"]\n${extra}`,
    ".gitignore": ".lake\n",
  };
}

/** A machine with an empty verdict cache, and a list of the checks that it has made. */
export async function testMachine(options = {}) {
  const checks = [];
  const observe = (check) => checks.push(check);
  const machine = await openMachine({
    cacheDir: CACHE,
    sandbox: "auto",
    log: pino({ level: "silent" }),
    observe,
    ...options,
  });
  machine.checkCache = new CheckCache(scratch("verdicts"));
  atEnd(() => machine.residents.stop());
  return Object.assign(machine, { checks });
}

/** Builds, audits and indexes a project with real Lean. `checker(name)` opens the checker at a declaration. */
export async function openLean(files: Record<string, string | Buffer>, machine?) {
  const on = machine ?? (await testMachine());
  const root = writeFiles(scratch("project"), { ...lakeFiles(), ...files });
  const project = await lean.open({ root, toolchain: TOOLCHAIN, dependencies: [] }, on);
  const built = await project.build((await project.modules()).map(({ name }) => name));
  if (built.kind !== "built") throw new Error(JSON.stringify(built));
  const audited = await project.audit(built.modules, new Map());
  const withHoles = audited.filter(({ audit }) => audit.records.some(({ hole }) => hole));
  const declarations = (await Promise.all(withHoles.map(({ module }) => project.index(module)))).flat();
  const declaration = (name: string) => declarations.find((one) => one.name === name)!;
  const checker = (name: string, rules = {}) => {
    const { module } = audited.find((one) => one.module.name === declaration(name).module)!;
    const defaults = {
      forbidden: [],
      refused: [],
      allowAxioms: [],
      seconds: 120,
      signal: new AbortController().signal,
    };
    return project.checker(module, declaration(name), { ...defaults, ...rules });
  };
  return { root, project, machine: on, audited, declarations, declaration, checker };
}
