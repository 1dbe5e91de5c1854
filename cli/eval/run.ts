import { accessSync, constants } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { problemSyntax } from "../../assistants/lean/syntax/problem.js";
import { InputError, messageOf } from "../../core/errors.js";
import { contestantsOf } from "../../core/eval/contestants.js";
import { headersOf, type Problem } from "../../core/eval/problem.js";
import { EvalReport } from "../../core/eval/report.js";
import type { ProverChoice } from "../../core/settings.js";
import { rendererFor } from "../../reports/eval/render.js";
import { renderText } from "../../reports/eval/text.js";
import { packOrigin } from "../../workspace/origin.js";
import { fetchReport } from "../run/report.js";
import { runKey, runSettings } from "../run/settings.js";
import { type Launch, submitAndFollow, withRunFleet } from "../run/submit.js";
import { projectSettings, readOptions } from "../settings.js";
import { say, show, warn } from "../terminal.js";
import { forecast } from "./forecast.js";
import { type EvalFlags, type EvalMethod, methodOf } from "./method.js";
import { loadProblems } from "./problems.js";
import { leanProject, missingLibraries, packEmptyProject } from "./project.js";
import { countTrials, workloadOf } from "./workload.js";

const BATCH_SLOTS = 512;

const MOST_TRIALS = 2_000_000;
const EXIT_CANCELLED = 1;
const EXIT_STOPPED = 4;

function checkOutput(output: string, problemFile: string): void {
  if (resolve(output) === resolve(problemFile))
    throw new InputError(`--output ${output} would overwrite the problems.`);
  try {
    accessSync(dirname(output), constants.W_OK);
  } catch (error) {
    throw new InputError(`cannot write ${output}: ${messageOf(error)}`);
  }
}

function checkWorkload(problems: readonly Problem[], method: EvalMethod, provers: readonly ProverChoice[]): void {
  const workload = contestantsOf(method, provers).flatMap((contestant) => workloadOf(contestant, method, problems));
  const trials = countTrials(workload);
  if (trials > MOST_TRIALS)
    throw new InputError(
      `that makes ${trials} trials, and a run may have ${MOST_TRIALS}. Use --limit, or fewer attempts.`,
    );
  if (trials === 0 && method.reviewers)
    throw new InputError("every problem has a statement already, so there is nothing to draft.");
  if (trials === 0)
    throw new InputError(
      "no problem has a task for these provers. Questions need a model as --prover, and proofs a Lean statement: see --field and --autoformalize.",
    );
  if (method.hints !== "without" && !problems.some(({ choice }) => choice))
    throw new InputError("hints come from a problem's multiple choice, and no problem has one.");
}

/** The `eval` command. All that can be wrong with the input is found before a fleet starts or anything is spent. */
export async function evaluate(path: string, command: Command): Promise<void> {
  const flags = command.opts<EvalFlags>();
  const project = flags.project === undefined ? undefined : await leanProject(flags.project);
  const options = await readOptions(command, project && projectSettings(project.root));
  const { provers, method } = methodOf(flags, options);
  const drafting = method.reviewers !== null;
  const outputs = (flags.output ?? []).map((file) => ({ file, render: rendererFor(file, drafting) }));
  for (const { file } of outputs) checkOutput(file, path);
  const problems = loadProblems(path, flags);
  const others = [method.grader ?? [], method.reviewers ?? []].flat();
  const settings = { ...runSettings(options, provers, others), batch: options.batch || undefined };
  if (options.batch && ![...provers, ...others].some(({ kind }) => kind === "anthropic"))
    throw new InputError("--batch is for Anthropic's models, and none is named. Give --prover anthropic.");
  // A trial holds its slot while it waits, so the slots bound the size of a batch.
  if (options.batch) options.slots ??= BATCH_SLOTS;
  if (options.budget && !provers.some(({ model }) => model))
    warn("no prover calls a model, so --budget is unused. Name one with --prover.");

  const needsLean = drafting || method.tasks.includes("proof");
  const missing = needsLean && !project ? missingLibraries(headersOf(problems, drafting)) : undefined;
  if (missing?.fatal && !options.dryRun) throw new InputError(missing.message);
  if (missing) warn(missing.message);
  if (options.dryRun) {
    const { document, text } = forecast(problems, method, settings);
    return show(options, document, () => text);
  }
  checkWorkload(problems, method, provers);

  const packed = project ? await packOrigin(project, warn) : undefined;
  const root = project?.root ?? "";
  // --limit and --match are left out, so that what a pilot has paid for counts in the whole run.
  const key = runKey(resolve(path), "eval", root, flags.split?.toLowerCase(), drafting);
  if (project && !options.coordinator) await project.layout.offerDependencies?.(root, options.cacheDir, key, warn);
  await withRunFleet(options, { settings, others }, async (fleet) => {
    const prepare: Launch["prepare"] = async ({ put, write }) => {
      const upload = packed ?? (await packEmptyProject(fleet, options, key));
      return {
        spec: { command: "eval", project: root, file: path, set: await write({ problems }), ...method },
        origin: await upload(put),
      };
    };
    const last = await submitAndFollow(fleet, options, { key, settings, others, prepare });
    if (!last) return;
    const report = EvalReport.parse(await fetchReport(fleet, last.run));
    show(options, report, () => renderText(report));
    for (const { file, render } of outputs) {
      await writeFile(file, `${render(report, problems, problemSyntax).trimEnd()}\n`);
      say(`Wrote ${file}.`);
    }
    if (last.state !== "finished") process.exitCode = last.state === "cancelled" ? EXIT_CANCELLED : EXIT_STOPPED;
  });
}
