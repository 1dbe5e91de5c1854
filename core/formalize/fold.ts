/** Applies events to a formalization. `state.ts` tells the life of a work. */
import type { RunEvent } from "../log/event.js";
import { withdrawMember } from "../log/jobs.js";
import { closeIssue, endConversations, fileIssue, isOpenIssue, issueOf, wake } from "../log/run.js";
import type { WorkflowFold } from "../log/workflow-fold.js";
import { applyToProving, carryProofs, leaveProvingOrigin, unlist } from "../prove/fold.js";
import { emptyProvingState, type Theorem, theoremsNamed } from "../prove/state.js";
import type { FormalizeStep, StepOf } from "./events.js";
import { Reviewer } from "./schema.js";
import { emptyFormalizeState, type FormalizeRun, landedProofs } from "./state.js";
import { noSetbacks, type Work } from "./work.js";

function open({ formalize, proving }: FormalizeRun, { work: plan, stage }: StepOf<"opened">): void {
  formalize.works.set(plan.id, {
    ...plan,
    stage,
    stuck: null,
    base: proving.trunk,
    landedBefore: formalize.landed.length,
    change: null,
    reviews: {},
    feedback: [],
    turns: {},
    setbacks: noSetbacks(),
  });
  formalize.inspected.set(plan.kind, formalize.landed.length);
}

function takeTurn(run: FormalizeRun, work: Work, { actor, turn }: StepOf<"turned">): void {
  work.turns[actor] = (work.turns[actor] ?? 0) + 1;
  if (turn.kind === "written") work.change = turn.change;
  if (turn.kind === "designed") run.formalize.design = turn.design;
  if (turn.kind === "retold") work.retelling = turn.retelling;
  if (turn.kind === "gave-up" || turn.kind === "lapsed") work.change = turn.draft ?? work.change;
  const reviewer = Reviewer.options.find((one) => one === actor);
  if (turn.kind === "reviewed" && reviewer) work.reviews[reviewer] = turn.review;
}

function reopen(run: FormalizeRun, theorem: Theorem): void {
  const { mends } = run.formalize;
  if (theorem.refutation) mends.set(theorem.id, (mends.get(theorem.id) ?? 0) + 1);
  withdrawMember(run, theorem.id);
  unlist(run, theorem);
  theorem.failedBy = [];
  theorem.parked = null;
  endConversations(run, theorem.id);
}

/** A trace ends once nothing that it is about is refuted. What its own mend leaves refuted is traced anew. */
function settleTraces(run: FormalizeRun, work: Work, reopened: readonly string[]): void {
  for (const [issue, trace] of run.formalize.traces) {
    trace.refuted = issue === work.issue ? [] : trace.refuted.filter((id) => !reopened.includes(id));
    if (trace.refuted.length > 0) continue;
    if (isOpenIssue(run, issue)) closeIssue(run, issue, `settled by ${work.id}`);
    run.formalize.traces.delete(issue);
  }
}

function land(run: FormalizeRun, work: Work, step: StepOf<"landed">): void {
  const { formalize, proving } = run;
  work.stage = "done";
  formalize.landed.push(work.id);
  formalize.quotes = step.quotes;
  if (work.kind === "carry") formalize.stranded = null;
  if (work.kind === "issue") formalize.issuesAtLastMend = run.issues.length;
  if (work.issue !== null && isOpenIssue(run, work.issue)) closeIssue(run, work.issue, `mended by ${work.id}`);
  for (const item of step.dropped) formalize.catalogue.delete(item);
  for (const entry of step.entries) formalize.catalogue.set(entry.item, entry);
  for (const { id, item } of step.support) formalize.support.set(id, item);
  for (const item of step.unapproved) formalize.approvals.delete(item);
  for (const theorem of theoremsNamed(run, step.reopened)) reopen(run, theorem);
  for (const { id, statement } of step.restated) {
    const theorem = proving.theorems.get(id);
    if (theorem) theorem.statement = statement;
  }
  settleTraces(run, work, step.reopened);
  // A change that touches no file leaves the commit as it was, and may yet add to what the run is for.
  proving.enlistedAt = null;
}

function trace(run: FormalizeRun, { issue, refuted, suspects, draft }: StepOf<"traced">): void {
  const earlier = issueOf(run, issue);
  if (earlier) run.issues[earlier.number - 1] = { ...earlier, ...draft };
  run.formalize.traces.set(earlier?.number ?? fileIssue(run, draft), { refuted, suspects });
}

function applyToWork(run: FormalizeRun, work: Work, step: Extract<FormalizeStep, { work: string }>): void {
  switch (step.kind) {
    case "turned":
      takeTurn(run, work, step);
      return;
    case "advanced":
      work.stage = step.stage;
      return;
    case "revised":
      work.stage = "writing";
      work.reviews = {};
      delete work.retelling;
      work.base = run.proving.trunk;
      work.landedBefore = run.formalize.landed.length;
      work.feedback.push(...step.feedback);
      return;
    case "set-back":
      work.setbacks[step.setback]++;
      return;
    case "stuck":
      work.stuck = step.reason;
      return;
    case "landed":
      land(run, work, step);
      return;
    case "dropped":
      work.stage = "done";
      work.stuck = null;
      return;
  }
}

function applyStep(run: FormalizeRun, step: FormalizeStep): void {
  const { works, approvals, rejections, catalogue } = run.formalize;
  switch (step.kind) {
    case "opened":
      open(run, step);
      return;
    case "revived":
      for (const work of step.works.flatMap((id) => works.get(id) ?? [])) {
        work.stuck = null;
        work.setbacks = noSetbacks();
      }
      return;
    case "approved":
      for (const { item, meaning } of step.targets) approvals.set(item, meaning);
      return;
    case "rejected":
      approvals.delete(step.item);
      rejections.set(step.item, fileIssue(run, step.draft));
      return;
    case "traced":
      trace(run, step);
      return;
    case "reread": {
      const entry = catalogue.get(step.item);
      if (entry) catalogue.set(step.item, { ...entry, fingerprint: step.fingerprint });
      approvals.delete(step.item);
      return;
    }
    default: {
      const work = works.get(step.work);
      if (work) applyToWork(run, work, step);
    }
  }
}

function applyToFormalization(run: FormalizeRun, event: RunEvent, at: number): void {
  switch (event.type) {
    case "formalize":
      applyStep(run, event.step);
      run.progressAt = at;
      wake(run);
      return;
    case "issue-filed":
    case "issue-closed":
      wake(run);
      return;
    default:
      applyToProving(run, event, at);
  }
}

/** The files that the run has written are in its trunk alone, so that trunk is remembered until they are carried over. */
function markOriginChanged(run: FormalizeRun): void {
  const { formalize, origin } = run;
  const { trunk } = run.proving;
  if (trunk && formalize.landed.length > 0) {
    formalize.stranded ??= { origin: origin.commit, trunk };
    formalize.carried = landedProofs(run);
  }
  for (const work of formalize.works.values()) work.base = null;
  leaveProvingOrigin(run);
}

export const formalizeFold: WorkflowFold<FormalizeRun> = {
  start: (base, spec) => ({
    ...base,
    command: "formalize",
    spec,
    proving: emptyProvingState(base.createdAt),
    formalize: emptyFormalizeState(),
  }),
  leaveOrigin: markOriginChanged,
  carry: carryProofs,
  apply: applyToFormalization,
};
