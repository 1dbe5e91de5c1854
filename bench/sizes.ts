/** Whether the CPU time of a whole `prove`, with tactics, grows in proportion to the project. */
import { cpuSeconds } from "./cpu-time.js";
import { runCommand } from "./fleet.js";
import { makeProject } from "./project.js";
import { atMost, type Benchmark, type Figure } from "./rig.js";

const MOST_TIMES = 11;

type Sources = Record<string, string>;

function hole(number: number): string {
  return `theorem t${number} (a b : Nat) : a + ${number} ≤ b + a + ${number} := sorry\n`;
}

function range(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at);
}

function oneModule(holes: number): Sources {
  return { Main: range(holes).map(hole).join("\n") };
}

/** Each module imports the one with half its number, and a root imports them all. */
function treeOfModules(count: number): Sources {
  const importOf = (number: number): string => `import Corpus.M${number}\n`;
  const sourceOf = (number: number): string => (number > 0 ? importOf(Math.floor(number / 2)) : "") + hole(number);
  const modules = range(count).map((number) => [`M${number}`, sourceOf(number)]);
  return { ...Object.fromEntries(modules), Root: range(count).map(importOf).join("") };
}

async function costOfProving(sources: Sources, holes: number): Promise<number> {
  const root = await makeProject(sources);
  return cpuSeconds(async () => {
    const { report } = await runCommand(["prove", root]);
    if (report.counts.proved !== holes) throw new Error(`${report.counts.proved} of ${holes} holes were proved`);
  });
}

async function againstATenth(what: string, size: number, sourcesOf: (size: number) => Sources): Promise<Figure[]> {
  const small = await costOfProving(sourcesOf(size / 10), size / 10);
  const large = await costOfProving(sourcesOf(size), size);
  return [atMost(`The CPU time of ${what}, and of a tenth`, large, small, MOST_TIMES)];
}

export const manyHoles: Benchmark = () => againstATenth("2,000 holes in one module", 2000, oneModule);

export const manyModules: Benchmark = () => againstATenth("300 modules", 300, treeOfModules);
