/** Benchmarks of `prove` on projects that their users have built, each beside one clean `lake build`. */
import { cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { splice } from "../core/prove/splice.js";
import type { RunReport } from "../core/report.js";
import { corpus } from "./corpus.js";
import { runCommand } from "./fleet.js";
import { openProject } from "./lean.js";
import { commitAll, makeProject, timeTool, writeFiles } from "./project.js";
import { atMost, type Benchmark, Skipped, scratch } from "./rig.js";

function filledIn({ theorems }: RunReport): number {
  return theorems.filter(({ status }) => status !== "open" && status !== "refuted").length;
}

/** A committed copy of a project, with none of its own build, that uses the original's packages. */
async function copyOf(project: string): Promise<string> {
  const root = scratch();
  cpSync(project, root, { recursive: true, filter: (path) => ![".git", ".lake"].includes(basename(path)) });
  await commitAll(root);
  mkdirSync(join(root, ".lake"));
  symlinkSync(join(project, ".lake/packages"), join(root, ".lake/packages"));
  return root;
}

/** Tactics find the proofs first. What is timed is a run that starts from nothing but those, as `fetch --onto` makes. */
export const builtOnMathlib: Benchmark = async () => {
  const mostBuilds = 1.5;
  const { MATHLIB_PROJECT } = process.env;
  if (!MATHLIB_PROJECT) throw new Skipped("it needs MATHLIB_PROJECT");
  const project = resolve(MATHLIB_PROJECT);
  if (!existsSync(join(project, ".lake/packages"))) throw new Skipped(`${project} is not built`);
  const root = await copyOf(project);
  const build = await timeTool(root, "lake", "build");
  const stateDir = scratch();
  const { report: searched } = await runCommand(["prove", root, "--effort", "1"], stateDir);
  if (filledIn(searched) === 0) throw new Skipped(`tactics fill no hole of ${project}`);
  const { report, taken } = await runCommand(["fetch", searched.run, "--onto", "HEAD", "--project", root], stateDir);
  if (filledIn(report) < filledIn(searched)) throw new Error("not every proof that tactics found has landed again");
  return [atMost(`All of \`prove\` but the search, for ${filledIn(report)} proofs`, taken, build, mostBuilds)];
};

/** The holes are spread evenly over the theorems of the finished corpus, and their proofs are known. */
export const fewHoles: Benchmark = async () => {
  const holeCount = 5;
  const mostBuilds = 1;
  const { finished, answers } = await corpus();
  const build = await timeTool(await makeProject(finished), "lake", "build");
  const root = await makeProject(finished);
  const { theorems, machine } = await openProject(root);
  await machine.residents.stop();
  const answered = theorems.filter(({ name }) => existsSync(join(answers, name)));
  const step = Math.ceil(answered.length / holeCount);
  const chosen = answered.filter((_, place) => place % step === Math.floor(step / 2));
  for (const [name, source] of Object.entries(finished)) {
    const own = chosen.filter(({ module }) => module === `Corpus.${name}`);
    const holes = new Map(own.map(({ id }) => [id, { helpers: "", body: ":= sorry" }]));
    writeFiles(root, { [`Corpus/${name}.lean`]: splice(source, own, holes).source });
  }
  await commitAll(root);
  await timeTool(root, "lake", "build");
  const prover = ["--prover", "command", "--command", `cat "${answers}/$LEMMAFLEET_THEOREM"`];
  const { report, taken } = await runCommand(["prove", root, ...prover]);
  if (report.counts.proved < holeCount) throw new Error(`only ${report.counts.proved} known proofs have landed`);
  return [atMost(`${holeCount} holes in the finished and built corpus`, taken, build, mostBuilds)];
};
