/** Benchmarks of how much the free tactics prove, and how fast. */
import pLimit from "p-limit";
import { LeanChecker } from "../assistants/lean/checker/checker.js";
import { corpus } from "./corpus.js";
import { runCommand } from "./fleet.js";
import { corpusSample, mathlibSample, type Problem, type ProblemSet, verinaProblems } from "./problem-sets.js";
import { makeProject } from "./project.js";
import { type Benchmark, type Figure, faster, seconds, time } from "./rig.js";

/** So many searches wait for each thread that none is ever idle. */
const SEARCHES_PER_THREAD = 4;
/**
 * The baseline is what any of these closes, each within so many thousand heartbeats. Plain `grind` is among them since
 * `+suggestions` fails at once in a module that imports no premise selector.
 */
const STOCK_TACTICS = ["exact?", "aesop", "grind +suggestions", "grind"];
const STOCK_HEARTBEATS = 15_000;
/** The stock tactics index the library when they first run, which takes longer than one step may. */
const WARM_UP = "example (a b : Nat) : a + b = b + a := by exact?\nexample : 1 = 1 := by grind +suggestions";

type Prover = (problem: Problem) => Promise<boolean>;

interface Score {
  closed: number;
  tried: number;
  taken: number;
}

const bySearch: Prover = async ({ checker }) => (await (await checker()).search(1)) !== undefined;

export const byStockTactics: Prover = async (problem) => {
  const checker = await problem.checker();
  if (!(checker instanceof LeanChecker)) throw new Error("The stock tactics are Lean's");
  for (const tactic of STOCK_TACTICS) {
    if (await checker.isClosedBy(tactic, STOCK_HEARTBEATS)) return true;
  }
  return false;
};

export async function warmUpStockTactics(problems: readonly Problem[]): Promise<void> {
  const oneOfEachModule = new Map(problems.map((problem) => [problem.declaration.module, problem]));
  for (const { checker } of oneOfEachModule.values()) await (await checker()).snippet(WARM_UP);
}

async function addTo(score: Score, problems: readonly Problem[], prover: Prover, threads: number): Promise<Score> {
  const attempt = async (problem: Problem): Promise<void> => {
    if (await prover(problem)) score.closed++;
  };
  score.tried += problems.length;
  score.taken += await seconds(() => pLimit(SEARCHES_PER_THREAD * threads).map(problems, attempt));
  return score;
}

function noScore(): Score {
  return { closed: 0, tried: 0, taken: 0 };
}

function closedFigure(what: string, { closed, tried, taken }: Score, goal: number): Figure {
  return {
    what,
    measured: `${closed} of ${tried}`,
    baseline: "",
    result: `${((100 * closed) / tried).toFixed(0)}%, in ${time(taken)}`,
    goal: `${goal}`,
    holds: closed >= goal,
  };
}

/** What the search closes, beside what the stock tactics do. */
async function compared(what: string, set: ProblemSet, goalOf: (tried: number) => number): Promise<Figure> {
  const search = noScore();
  const stock = noScore();
  for (const load of set.modules) {
    const problems = await load();
    await addTo(search, problems, bySearch, set.machine.cpus);
    await warmUpStockTactics(problems);
    await addTo(stock, problems, byStockTactics, set.machine.cpus);
  }
  return { ...closedFigure(what, search, goalOf(search.tried)), baseline: `${stock.closed} of ${stock.tried}` };
}

function percent(share: number): (tried: number) => number {
  return (tried) => Math.ceil((share * tried) / 100);
}

export const tactics: Benchmark = async () => {
  const sampleSize = 200;
  const timedSampleSize = 30;
  const speedUpGoal = 1.7;
  const set = await corpusSample(sampleSize);
  const closed = await compared("Tactics on a seeded sample of the corpus", set, percent(82));
  const timed = (await Promise.all(set.modules.map((load) => load()))).flat().slice(0, timedSampleSize);
  const timeWith = async (threads: number): Promise<number> => {
    set.machine.cpu.concurrency = threads;
    return (await addTo(noScore(), timed, bySearch, threads)).taken;
  };
  return [closed, faster("Tactics with 2 threads, and with 1", await timeWith(2), await timeWith(1), speedUpGoal)];
};

export const tacticsOnMathlib: Benchmark = async () => [
  await compared("Tactics on a seeded sample of Mathlib", await mathlibSample(), percent(85)),
];

export const tacticsOnVerina: Benchmark = async () => [
  await compared("Tactics on Verina", await verinaProblems(), () => 50),
];

export const perm: Benchmark = async () => {
  const closedGoal = 32;
  const mostSeconds = 180;
  const { blank } = await corpus();
  const { report, taken } = await runCommand(["prove", await makeProject({ Perm: blank.Perm })]);
  const { proved, conditional } = report.counts;
  const score = { closed: proved + conditional, tried: report.theorems.length, taken };
  const figure = closedFigure(`Tactics on Perm (${proved} proved, ${conditional} conditional)`, score, closedGoal);
  return [{ ...figure, goal: `${closedGoal} in ${mostSeconds} s`, holds: figure.holds && taken <= mostSeconds }];
};
