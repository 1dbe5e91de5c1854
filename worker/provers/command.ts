// The `command` prover runs the user's own program, outside the sandbox. The program reads a task as one line of JSON
// and prints a proof, which is checked like any other candidate.
import type { Readable } from "node:stream";
import { MachineFault } from "../../core/errors.js";
import { describeFailure } from "../../core/outcome.js";
import { LONGEST_PROOF } from "../../core/prove/patch.js";
import { hashOf } from "../../workspace/hash.js";
import { tether } from "../../workspace/process/tether.js";
import type { ProofTask, Prover, ProverContext, ProverOutcome } from "./prover.js";

type CommandContext = Pick<ProverContext, "setup" | "checker" | "project" | "limits" | "signal" | "log">;

/** Of the worker's own variables, those that a command has no need of. */
const WITHHELD_VARIABLES = ["LEMMAFLEET_TOKEN", "LEMMAFLEET_NATS_TOKEN"];
const VARIANT_LENGTH = 12;

/** Reads to the end, and keeps only a little more than a proof may have. */
async function beginningOf(stream: Readable): Promise<string> {
  let text = "";
  for await (const chunk of stream.setEncoding("utf8")) if (text.length <= LONGEST_PROOF) text += chunk;
  return text;
}

function taskJson(
  { declaration, assistant, notes, forbidden, source }: ProofTask,
  context: CommandContext,
  goals: string[],
): string {
  const { name, module, file, line, hole, broken } = declaration;
  const { statement, body, preamble } = context.checker;
  return JSON.stringify({
    name,
    module,
    file,
    line,
    kind: hole,
    assistant,
    statement,
    body,
    goals,
    notes,
    forbidden,
    source: source && { statement: source.statement, proof: source.proof, cites: source.cites },
    broken: broken ? { body: broken.body, error: broken.error } : null,
    preamble,
  });
}

/** Tells commands apart without sending one, which may hold a secret. */
export function commandVariant(line: string): string {
  return hashOf(line).slice(0, VARIANT_LENGTH);
}

function failed(reason: string): ProverOutcome {
  return { kind: "failed", reason, candidates: [] };
}

export async function attemptWithCommand(task: ProofTask, context: CommandContext): Promise<ProverOutcome> {
  const { setup, checker, limits, signal } = context;
  if (!setup.command) throw new MachineFault("this worker has no --command");
  const input = taskJson(task, context, await checker.goals());
  signal.throwIfAborted();
  const inherited = Object.entries(setup.env).filter(([name]) => !WITHHELD_VARIABLES.includes(name));
  const env = { ...Object.fromEntries(inherited), LEMMAFLEET_THEOREM: task.declaration.name };
  const child = tether(["/bin/sh", "-c", setup.command.line], { cwd: setup.command.cwd, env });
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    child.kill();
  }, limits.seconds * 1000);
  signal.addEventListener("abort", child.kill);
  child.stdin.end(`${input}\n`);
  const [output, errorOutput, { code }] = await Promise.all([
    beginningOf(child.stdout),
    beginningOf(child.stderr),
    child.ended,
  ]);
  clearTimeout(timer);
  signal.removeEventListener("abort", child.kill);
  signal.throwIfAborted();

  if (timedOut) return failed(`the command gave no answer within ${limits.seconds} s`);
  if (output.length > LONGEST_PROOF) return failed(`the command printed more than ${LONGEST_PROOF} characters`);
  if (output.trim() === "") {
    const ending = code === 0 ? "" : `, and ended with status ${code}: ${errorOutput.trim().split("\n").at(-1)}`;
    return failed(`the command gave no answer${ending}`);
  }
  const candidate = { body: output.replace(/^\ufeff/, "").trimEnd(), helpers: "" };
  const outcome = await checker.check(candidate);
  if (outcome.kind === "checked") return { kind: "proved", proof: outcome.proof };
  return { kind: "failed", reason: describeFailure(outcome), candidates: [candidate] };
}

export const commandProver: Prover = {
  lacks: ({ command }) => (command ? undefined : "no --command is given"),
  attempt: attemptWithCommand,
};
