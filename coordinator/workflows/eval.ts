/**
 * An evaluation has no trunk. Each contestant makes its own trials at every problem, on an equal share of the budget, and
 * the run is over when every trial has an outcome. With reviewers, the trials draft statements for a person to approve.
 */
import type { EvalRun } from "../../core/eval/state.js";
import type { Event } from "../../core/log/event.js";
import { decideDrafts, draftsOf } from "./eval/drafts.js";
import { accountOfTrial } from "./eval/funding.js";
import { TrialMatrix } from "./eval/matrix.js";
import { evalJobSpec, planTrials } from "./eval/plan.js";
import { reportEval, tallyEval } from "./eval/report.js";
import { handleTrialResult } from "./eval/results.js";
import { awaitApproval, comeToRest, OUT_OF_BUDGET, type PlanningContext, type Workflow } from "./workflow.js";

async function plan(run: EvalRun, context: PlanningContext): Promise<Event[]> {
  const matrix = await TrialMatrix.of(run, context);
  const { events, isStarved } = planTrials(matrix, context.slots);
  if (events.length > 0 || run.jobs.size > 0) return events;
  if (isStarved && run.ledger.refunded) return [{ type: "limit-lifted", run: run.id }];
  if (isStarved) return [comeToRest(run, OUT_OF_BUDGET)];
  const awaitsApproval = draftsOf(matrix).some(({ report }) => report.state === "awaiting");
  return [comeToRest(run, awaitsApproval ? awaitApproval("drafted statements await approval") : null)];
}

export const evalWorkflow: Workflow<EvalRun> = {
  plan,
  jobSpec: async (run, job, context) => evalJobSpec(await TrialMatrix.of(run, context), job),
  handleResult: handleTrialResult,
  control: async (run, decision, context) => decideDrafts(await TrialMatrix.of(run, context), decision),
  accountOf: accountOfTrial,
  report: async (run, context) => reportEval(await TrialMatrix.of(run, context)),
  tally: async (run, context) => tallyEval(await TrialMatrix.of(run, context)),
};
