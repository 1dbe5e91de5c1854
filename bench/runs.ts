/** Benchmarks of whole runs, through the command line. */
import { readdirSync } from "node:fs";
import { execa } from "execa";
import type { RunReport } from "../core/report.js";
import { corpus, withOriginalProofs } from "./corpus.js";
import { type Cluster, cluster, MAIN, runCommand } from "./fleet.js";
import { openProject } from "./lean.js";
import { commitAll, makeProject, timeTool, writeFiles } from "./project.js";
import { atMost, type Benchmark, faster, median, scratch, seconds, time, under, until } from "./rig.js";

/** The flags of a prover that answers each theorem with the file of its name in this folder. */
function answeringFrom(folder: string): string[] {
  return ["--command", `cat "${folder}/$LEMMAFLEET_THEOREM"`];
}

function range(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at);
}

/** A project of the modules `M0`, `M1` and so on. */
function numberedModules(count: number, sourceOf: (module: number) => string): Promise<string> {
  return makeProject(Object.fromEntries(range(count).map((module) => [`M${module}`, sourceOf(module)])));
}

async function proveOn(fleet: Cluster, root: string, flags: readonly string[]): Promise<RunReport> {
  const { report } = await runCommand(["prove", root, "--coordinator", fleet.address, "--prover", "command", ...flags]);
  return report;
}

/** The first theorems of `Vector.lean`. The baseline commits and builds them one by one, and is scaled up from a sample. */
export const landing: Benchmark = async () => {
  const proofCount = 300;
  const sampleSize = 10;
  const speedUpGoal = 50;
  const { blank, answers } = await corpus();
  const root = await makeProject({ Vector: blank.Vector });
  const { theorems, machine } = await openProject(root);
  await machine.residents.stop();
  const chosen = theorems.filter(({ hole }) => hole).slice(0, proofCount);
  const fleet = await cluster();
  fleet.worker(...answeringFrom(answers));
  const onlyChosen = chosen.flatMap(({ name }) => ["--only", name]);
  const report = await proveOn(fleet, root, onlyChosen);
  if (report.counts.open > 0) throw new Error(`${report.counts.open} known proofs did not land`);

  let sampleSeconds = 0;
  for (let count = 1; count <= sampleSize; count++) {
    writeFiles(root, { "Corpus/Vector.lean": withOriginalProofs(blank.Vector, chosen.slice(0, count)).source });
    sampleSeconds += await seconds(() => commitAll(root));
    sampleSeconds += await timeTool(root, "lake", "build");
  }
  const batched = await fleet.metric("batch_duration_seconds_sum");
  const oneByOne = (proofCount / sampleSize) * sampleSeconds;
  return [faster(`Landing ${proofCount} proofs, judge included`, batched, oneByOne, speedUpGoal)];
};

/** The whole corpus with its proofs known, against one build of the finished files. */
export const whole: Benchmark = async () => {
  const mostBuilds = 3.5;
  const { blank, finished, answers } = await corpus();
  const root = await makeProject(blank);
  const { report, taken } = await runCommand(["prove", root, "--prover", "command", ...answeringFrom(answers)]);
  const build = await timeTool(await makeProject(finished), "lake", "build");
  if (report.counts.proved < report.theorems.length)
    throw new Error(`only ${report.counts.proved} known proofs have landed`);
  return [atMost(`${report.counts.proved} known proofs, from \`prove\` to branch`, taken, build, mostBuilds)];
};

/** A prover that leaves a file in `gate` to show that it has begun, and waits for the file `open` before it goes on. */
function gatedProver(gate: string, secondsEach: number): string {
  return [
    `: > "${gate}/$LEMMAFLEET_THEOREM"`,
    `until [ -e "${gate}/open" ]; do sleep 0.2; done`,
    `sleep ${secondsEach}`,
    "echo by decide",
  ].join("; ");
}

/** The clock starts when every slot holds a theorem, and stops at the last result. */
export const slots: Benchmark = async () => {
  const workerCount = 4;
  const slotsEach = 16;
  const slotCount = workerCount * slotsEach;
  const moduleCount = 4;
  const theoremCount = 640;
  const secondsEach = 2;
  const percentGoal = 85;
  const pollMilliseconds = 100;

  const gate = scratch();
  const fleet = await cluster();
  const flags = ["--slots", String(slotsEach), "--command", gatedProver(gate, secondsEach)];
  await Promise.all(range(workerCount).map(() => fleet.worker(...flags).logged("joined")));
  const root = await numberedModules(moduleCount, (module) =>
    range(theoremCount / moduleCount)
      .map((at) => `theorem t${module}_${at} : ${at} < 999 := sorry\n`)
      .join(""),
  );
  await proveOn(fleet, root, ["--detach"]);
  await until(() => readdirSync(gate).length >= slotCount);
  writeFiles(gate, { open: "" });
  const allFound = async (): Promise<boolean> => (await fleet.progress()).found === theoremCount;
  const taken = await seconds(() => until(allFound, pollMilliseconds));
  const ideal = (theoremCount * secondsEach) / slotCount;
  const percent = (100 * ideal) / taken;
  return [
    {
      what: `${slotCount} slots on ${workerCount} workers, ${secondsEach} s a theorem`,
      measured: time(taken),
      baseline: time(ideal),
      result: `${percent.toFixed(0)}% efficient`,
      goal: `${percentGoal}%`,
      holds: percent >= percentGoal,
    },
  ];
};

const CHAIN = { modules: 10, inductions: 60 };

/** A module of small inductions that imports the one before it. The last module has the only hole. */
function chainModule(module: number): string {
  const sum = `f${module}`;
  const inductions = range(CHAIN.inductions).map(
    (at) =>
      `theorem t${module}_${at} (a b : List Nat) : ${sum} (a ++ ${at} :: b) = ${sum} b + ${sum} a + ${at} := by\n  induction a <;> grind [${sum}]`,
  );
  return [
    module > 0 ? `import Corpus.M${module - 1}` : "",
    `def ${sum} : List Nat → Nat\n  | [] => 0\n  | x :: xs => x + ${sum} xs`,
    ...inductions,
    module === CHAIN.modules - 1 ? "theorem last : 1 < 2 := sorry\n" : "",
  ].join("\n");
}

/** From starting a worker's process to its first result, on a project that another worker has built. */
export const joining: Benchmark = async () => {
  const speedUpGoal = 3;
  const root = await numberedModules(CHAIN.modules, chainModule);
  const fleet = await cluster();
  const builder = fleet.worker();
  await proveOn(fleet, root, ["--detach"]);
  await until(async () => (await fleet.progress()).total > 0);
  await builder.stop();
  fleet.worker("--command", "echo by decide");
  const taken = await seconds(() => until(async () => (await fleet.progress()).found > 0));
  await until(async () => (await fleet.progress()).state === "finished");
  const build = await timeTool(root, "lake", "build");
  return [faster("A new worker's first check, ten modules deep", taken, build, speedUpGoal)];
};

export const startUp: Benchmark = async () => {
  const rounds = 3;
  const mostExtraSeconds = 2.5;
  const mostHelpSeconds = 0.3;
  const proving: number[] = [];
  const building: number[] = [];
  const helping: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const root = await makeProject({ Main: "theorem t (n : Nat) : n ≤ n + 1 := sorry\n" });
    const { taken } = await runCommand(["prove", root]);
    proving.push(taken);
    building.push(await timeTool(root, "lake", "build"));
    helping.push(await seconds(() => execa(process.execPath, [MAIN, "--help"])));
  }
  const extra = median(proving) - median(building);
  return [
    {
      what: "`prove` on one theorem",
      measured: time(median(proving)),
      baseline: time(median(building)),
      result: `${time(extra)} more`,
      goal: `${mostExtraSeconds} s more at most`,
      holds: extra <= mostExtraSeconds,
    },
    under("`--help`", median(helping), mostHelpSeconds),
  ];
};
