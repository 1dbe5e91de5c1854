/** The theorems that the tactics are measured on. Each has `sorry` for a proof, and sees only what stands before it. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import pino from "pino";
import { z } from "zod";
import { lean } from "../assistants/lean/index.js";
import { importLines, importsOf } from "../assistants/lean/syntax/imports.js";
import type { Declaration, Module } from "../core/project.js";
import { splice } from "../core/prove/splice.js";
import type { Checker, Project } from "../workspace/assistant.js";
import { hashOf } from "../workspace/hash.js";
import { type Machine, openMachine } from "../workspace/machine.js";
import { oncePerMachine } from "../workspace/once.js";
import { corpus } from "./corpus.js";
import { makeProject, TOOLCHAIN, writeFiles } from "./project.js";
import { atEnd, CACHE, coldCache, Skipped } from "./rig.js";

export const SEED = process.env.SEED ?? "1";
const CHECK_SECONDS = 120;

/** The modules whose failures were read while the search was written. No sample holds them. */
const TUNED_ON = [
  "Data/Nat/GCD/Basic",
  "Algebra/Order/Ring/Abs",
  "Data/Set/Disjoint",
  "Data/Set/Pairwise/Basic",
  "Algebra/Order/Group/PosPart",
  "Data/Finset/Max",
  "Order/MinMax",
  "Algebra/Order/Ring/Unbundled/Basic",
  "Algebra/Notation/Indicator",
  "Data/List/Sublists",
  "Order/Interval/Finset/Nat",
  "Order/LatticeIntervals",
  "Data/Fintype/Sets",
  "Algebra/Order/Module/Defs",
  "Order/InitialSeg",
  "Order/Directed",
  "Order/Defs/PartialOrder",
  "Algebra/Order/Interval/Finset/SuccPred",
  "Data/Rat/Lemmas",
];
const MATHLIB_SAMPLE = { modules: 12, theoremsEach: 25, fewestTheorems: 30, mostTheorems: 150 };
const THEOREM_LINE = /^(@\[.*\] )?(protected )?(theorem|lemma) /gm;

export interface Problem {
  declaration: Declaration;
  checker(): Promise<Checker>;
}

/** The problems of each module are made when their turn comes, so that one process at a time is loaded. */
export interface ProblemSet {
  machine: Machine;
  modules: (() => Promise<Problem[]>)[];
}

export function shuffled<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return items.toSorted((a, b) => hashOf(SEED, keyOf(a)).localeCompare(hashOf(SEED, keyOf(b))));
}

/** A project whose modules go straight into the checker, since the search needs no build. */
class Unbuilt {
  private constructor(
    readonly machine: Machine,
    private readonly project: Project,
  ) {}

  /** `lender` is a built project, whose toolchain and packages this one takes. */
  static async open(sources: Record<string, string | Buffer>, lender?: string): Promise<Unbuilt> {
    const root = await makeProject(sources);
    const log = pino({ level: "silent" });
    const machine = await openMachine({ cacheDir: coldCache(), sandbox: "auto", offline: true, log });
    atEnd(() => machine.residents.stop());
    let toolchain = TOOLCHAIN;
    if (lender) {
      const read = (file: string): string => readFileSync(join(lender, file), "utf8");
      toolchain = read("lean-toolchain").trim();
      const options = "leanOptions = { autoImplicit = false, maxSynthPendingDepth = 3 }\n";
      const lakefile = readFileSync(join(root, "lakefile.toml"), "utf8");
      writeFiles(root, {
        "lean-toolchain": read("lean-toolchain"),
        "lake-manifest.json": read("lake-manifest.json"),
        "lakefile.toml": `${lakefile}${options}\n[[require]]\nname = "mathlib"\nscope = "leanprover-community"\n`,
      });
      await lean.layout.offerDependencies?.(lender, machine.cacheDir);
    }
    return new Unbuilt(machine, await lean.open({ root, owner: lender, toolchain, dependencies: [] }, machine));
  }

  /** The theorems of a module with this text. `apart` keeps them from using one another. */
  async theorems(name: string, text: string | Buffer, apart = false): Promise<Problem[]> {
    const source = Buffer.from(text);
    const file = `Corpus/${name}.lean`;
    writeFiles(this.project.root, { [file]: source });
    const module: Module = { name: `Corpus.${name}`, file, imports: [], artifact: "", scope: hashOf(source) };
    const theorems = (await this.project.index(module)).filter(({ command, body }) =>
      /\b(theorem|lemma)\s/.test(source.toString("utf8", command[0], body[0]).replace(/\/--.*?-\//s, "")),
    );
    const forbidden = apart ? theorems.map((theorem) => theorem.name) : [];
    const { signal } = new AbortController();
    const rules = { forbidden, refused: [], allowAxioms: [], seconds: CHECK_SECONDS, signal };
    return theorems.map((declaration) => ({
      declaration,
      checker: () => this.project.checker(module, declaration, rules),
    }));
  }

  /** The text with `sorry` for each theorem's proof. Finding the proofs takes as long as a build, so it is kept. */
  async blanked(name: string, source: Buffer): Promise<Buffer> {
    const home = join(CACHE, "benchmark-blanks", hashOf(source));
    await oncePerMachine(home, async () => {
      const theorems = (await this.theorems(name, source)).map(({ declaration }) => declaration);
      const holes = new Map(theorems.map(({ id }) => [id, { helpers: "", body: ":= sorry" }]));
      writeFiles(home, { blank: splice(source, theorems, holes).source });
      return ["blank"];
    });
    return readFileSync(join(home, "blank"));
  }
}

function sampleOf(problems: readonly Problem[], size: number): Problem[] {
  const open = problems.filter(({ declaration }) => declaration.hole);
  return shuffled(open, ({ declaration }) => declaration.id).slice(0, size);
}

export async function corpusSample(size: number): Promise<ProblemSet> {
  const { blank } = await corpus();
  const project = await Unbuilt.open(blank);
  const all: Problem[] = [];
  for (const [name, source] of Object.entries(blank)) all.push(...(await project.theorems(name, source)));
  return { machine: project.machine, modules: [async () => sampleOf(all, size)] };
}

function mathlibProject(): { root: string; mathlib: string } {
  const { MATHLIB_PROJECT } = process.env;
  if (!MATHLIB_PROJECT) throw new Skipped("it needs MATHLIB_PROJECT");
  const root = resolve(MATHLIB_PROJECT);
  const mathlib = join(root, ".lake/packages/mathlib");
  if (!existsSync(join(mathlib, ".lake/build"))) throw new Skipped(`${root} has no built Mathlib`);
  return { root, mathlib };
}

/** The built modules of a middling size that the search was not tuned on, in the order of the seed. */
export function heldOutModules(): string[] {
  const { mathlib } = mathlibProject();
  const built = readdirSync(join(mathlib, ".lake/build/lib/lean/Mathlib"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".olean") && !file.startsWith("Tactic/"))
    .map((file) => file.replace(/\.olean$/, ""));
  const fitting = built.filter((path) => {
    const count = readFileSync(join(mathlib, `Mathlib/${path}.lean`), "utf8").match(THEOREM_LINE)?.length ?? 0;
    return count >= MATHLIB_SAMPLE.fewestTheorems && count <= MATHLIB_SAMPLE.mostTheorems && !TUNED_ON.includes(path);
  });
  return shuffled(fitting, (path) => path);
}

/** Each module is copied with its own imports, so neither its original nor anything later is in scope. */
export async function mathlibSample(
  paths = heldOutModules().slice(0, MATHLIB_SAMPLE.modules),
  theoremsEach = MATHLIB_SAMPLE.theoremsEach,
): Promise<ProblemSet> {
  const { root, mathlib } = mathlibProject();
  const sources = Object.fromEntries(
    paths.map((path) => [path.replaceAll("/", ""), readFileSync(join(mathlib, `Mathlib/${path}.lean`))]),
  );
  const project = await Unbuilt.open(sources, root);
  const modules = Object.entries(sources).map(([name, source]) => async () => {
    return sampleOf(await project.theorems(name, await project.blanked(name, source)), theoremsEach);
  });
  return { machine: project.machine, modules };
}

const VerinaRow = z.object({ name: z.string(), header: z.string(), formal_statement: z.string() });

/** Rows with the same imports share a module, where each has a namespace, and may use no other row's theorem. */
export async function verinaProblems(): Promise<ProblemSet> {
  const { VERINA } = process.env;
  if (!VERINA) throw new Skipped("it needs VERINA, the path of its rows");
  const texts = new Map<string, string>();
  for (const line of readFileSync(VERINA, "utf8").trim().split("\n")) {
    const { name, header, formal_statement } = VerinaRow.parse(JSON.parse(line));
    const imports = importLines(importsOf(header));
    const definitions = header.replace(/^import .*/gm, "").replace(/^def (?=[A-Z]\w*\.)/gm, "def _root_.");
    const row = `namespace ${name}\n${definitions}${formal_statement}  sorry\nend ${name}\n`;
    texts.set(imports, `${texts.get(imports) ?? imports}\n${row}`);
  }
  const sources = Object.fromEntries([...texts.values()].map((text, place) => [`Verina${place}`, text]));
  const project = await Unbuilt.open(sources);
  const modules = Object.entries(sources).map(
    ([name, text]) =>
      () =>
        project.theorems(name, text, true),
  );
  return { machine: project.machine, modules };
}
