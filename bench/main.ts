/** Runs the benchmarks that are named, or all, and prints a table. It exits with 1 if a goal is missed. */
import { availableParallelism, cpus, loadavg } from "node:os";
import { table } from "../reports/text.js";
import { builtOnMathlib, fewHoles } from "./built.js";
import { check, memory } from "./checker.js";
import { growth, idle } from "./growth.js";
import { loop, loopOnMathlib } from "./loop.js";
import { portions } from "./portions.js";
import { againstRepl } from "./repl.js";
import { type Benchmark, cleanUp, type Figure, Skipped } from "./rig.js";
import { joining, landing, slots, startUp, whole } from "./runs.js";
import { million, scale } from "./scale.js";
import { manyHoles, manyModules } from "./sizes.js";
import { perm, tactics, tacticsOnMathlib, tacticsOnVerina } from "./tactics.js";

const BENCHMARKS: Record<string, Benchmark> = {
  loop,
  "loop-mathlib": loopOnMathlib,
  check,
  repl: againstRepl,
  landing,
  portions,
  whole,
  "few-holes": fewHoles,
  "built-mathlib": builtOnMathlib,
  perm,
  tactics,
  "tactics-mathlib": tacticsOnMathlib,
  "tactics-verina": tacticsOnVerina,
  slots,
  joining,
  scale,
  million,
  holes: manyHoles,
  modules: manyModules,
  growth,
  idle,
  memory,
  "start-up": startUp,
};

const named = process.argv.slice(2);
if (named.some((name) => !(name in BENCHMARKS))) {
  console.error(`Name any of: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}
console.error(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`,
);
const figures: Figure[] = [];
const skipped: string[] = [];
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  try {
    const found = await benchmark().finally(cleanUp);
    console.error(`${name}: ${found.map(({ measured }) => measured).join(", ")}`);
    figures.push(...found);
  } catch (error) {
    if (!(error instanceof Skipped)) throw error;
    skipped.push(`Skipped ${name}: ${error.message}.`);
  }
}
const rows = figures.map(({ what, measured, baseline, result, goal, holds }) => [
  what,
  measured,
  baseline,
  result,
  goal,
  holds ? "yes" : "NO",
]);
console.log(table([["WHAT", "MEASURED", "BASELINE", "RESULT", "GOAL", "HOLDS"], ...rows]));
for (const line of skipped) console.log(line);
process.exit(figures.every(({ holds }) => holds) ? 0 : 1);
