/** Checks a second, beside those of the community's REPL. Both have loaded the module, and both use every core. */
import { availableParallelism } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { execa } from "execa";
import pLimit from "p-limit";
import { z } from "zod";
import type { Declaration } from "../core/project.js";
import { corpus, originalProof } from "./corpus.js";
import { openProject } from "./lean.js";
import { makeProject, toolchain } from "./project.js";
import { atEnd, type Benchmark, Skipped, seconds } from "./rig.js";

const THEOREMS = 300;
const SPEED_UP_GOAL = 2;

const Answer = z.object({
  env: z.int(),
  messages: z.array(z.object({ severity: z.string(), data: z.string() })).default([]),
});

/** Elaborates a text after those that led to `env`, and gives the environment that comes of it. */
type Repl = (text: string, env: number | undefined) => Promise<number>;

async function startRepl(program: string, cwd: string): Promise<Repl> {
  const { prefix } = await toolchain();
  const env = { PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter), LEAN_SYSROOT: prefix };
  const child = execa(program, { cwd, env, buffer: false, reject: false });
  atEnd(() => child.kill());
  const lines = child[Symbol.asyncIterator]();
  return async (cmd, earlier) => {
    child.stdin.write(`${JSON.stringify({ cmd, env: earlier })}\n\n`);
    let printed = "";
    // An empty line ends each answer.
    for (let line = await lines.next(); line.value; line = await lines.next()) printed += line.value;
    const answer = Answer.parse(JSON.parse(printed));
    const error = answer.messages.find(({ severity }) => severity === "error");
    if (error) throw new Error(`the REPL refuses ${cmd}: ${error.data}`);
    return answer.env;
  };
}

/** Has a REPL load the module, and gives what checks these theorems' proofs in it, each in its own place. */
async function loaded(repl: Repl, source: Buffer, theorems: readonly Declaration[]): Promise<() => Promise<void>> {
  const checks: { text: string; env: number | undefined }[] = [];
  let env: number | undefined;
  let offset = 0;
  for (const theorem of theorems) {
    const { command, body } = theorem;
    env = await repl(source.toString("utf8", offset, command[0]), env);
    offset = command[0];
    checks.push({ text: source.toString("utf8", command[0], body[0]) + originalProof(theorem).body, env });
  }
  return async () => {
    for (const check of checks) await repl(check.text, check.env);
  };
}

export const againstRepl: Benchmark = async () => {
  const { REPL } = process.env;
  if (!REPL) throw new Skipped("it needs REPL, the path of its program");
  const cores = availableParallelism();
  const source = (await corpus()).blank.Vector;
  const root = await makeProject({ Vector: source });
  const { theorems, checkerFor, machine } = await openProject(root);
  const chosen = theorems.filter(({ hole }) => hole).slice(-THEOREMS);

  const check = async (theorem: Declaration): Promise<void> => {
    const { kind } = await (await checkerFor(theorem)).check(originalProof(theorem));
    if (kind !== "checked") throw new Error(`${theorem.name}: ${kind}`);
  };
  const ours = await seconds(() => pLimit(2 * cores).map(chosen, check));
  await machine.residents.stop();

  const shares = Array.from({ length: cores }, (_, core) => chosen.filter((_, place) => place % cores === core));
  const runs = await Promise.all(shares.map(async (own) => loaded(await startRepl(resolve(REPL), root), source, own)));
  const theirs = await seconds(() => Promise.all(runs.map((run) => run())));
  const rate = (taken: number): string => `${(chosen.length / taken).toFixed(1)} a second`;
  return [
    {
      what: "Checks, against the REPL's",
      measured: rate(ours),
      baseline: rate(theirs),
      result: `${(theirs / ours).toFixed(2)} times faster`,
      goal: `${SPEED_UP_GOAL} times`,
      holds: theirs / ours >= SPEED_UP_GOAL,
    },
  ];
};
