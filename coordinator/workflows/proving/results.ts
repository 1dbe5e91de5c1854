import type { ResultMessage, TheoremResult } from "../../../core/job.js";
import type { Event } from "../../../core/log/event.js";
import { currentJob, jobAwaiting } from "../../../core/log/jobs.js";
import type { RunBase } from "../../../core/log/run.js";
import type { ProvingRun } from "../../../core/prove/state.js";
import { exhaustBudget, type PlanningContext } from "../workflow.js";
import { portionEvent } from "./division.js";
import { judgeBatch } from "./merge-queue.js";

/** A theorem's result is logged even when its lease has ended, because a late proof is paid for. */
export function theoremResultEvents(run: RunBase, message: ResultMessage, result: TheoremResult): Event[] {
  const reported: Event = { type: "theorem-reported", run: run.id, job: message.job, attempt: message.attempt, result };
  const ranOut = result.outcome.kind === "out-of-budget" && jobAwaiting(run, message, result.id);
  return ranOut ? [reported, ...exhaustBudget(run)] : [reported];
}

/** Takes an `indexed`, `portion` or `integrated` result, from the job's present attempt alone. */
export async function handleBuildResult(
  run: ProvingRun,
  message: ResultMessage,
  context: PlanningContext,
): Promise<Event[]> {
  const { finding: result, job, attempt } = message;
  if (!currentJob(run, message)) return [];
  const settled: Event = { type: "settled", run: run.id, job, attempt };
  if (result.kind === "indexed" && result.origin === run.origin.commit) {
    // Reading it first makes a damaged index the job's fault, rather than the run's for ever.
    await context.trunk(result.trunk);
    return [{ type: "indexed", run: run.id, trunk: result.trunk, seconds: result.seconds }, settled];
  }
  const { trunk } = run.proving;
  if (result.kind === "portion" && result.parent === trunk?.commit) return [portionEvent(run, result), settled];
  if (result.kind !== "integrated" || result.parent !== trunk?.commit) return [];
  return [...(await judgeBatch(run, trunk, result, context)), settled];
}
