/** What comes of a finished turn: its work goes on to the next stage, goes back to its author, or is stuck. */
import { Reviewer, type Turn } from "../../../core/formalize/schema.js";
import type { FormalizeRun } from "../../../core/formalize/state.js";
import type { Actor, Setback, Work, WorkStage } from "../../../core/formalize/work.js";
import type { Event } from "../../../core/log/event.js";
import { isOpenIssue } from "../../../core/log/run.js";
import { proofText } from "../../../core/prove/patch.js";
import { theoremsNamed } from "../../../core/prove/state.js";
import { POLICY } from "../../policy.js";
import { sendBack } from "../proving/send-back.js";
import { type DueTurn, reviewersOf } from "./turns.js";
import { stepEvent } from "./view.js";

type FinishedTurn = Exclude<Turn, { kind: "out-of-budget" }>;
type TurnOf<Kind extends Turn["kind"]> = Extract<Turn, { kind: Kind }>;

function inWords(actor: string): string {
  return actor.replace("-", " ");
}

function advance(run: FormalizeRun, work: Work, stage: WorkStage): Event {
  return stepEvent(run, { kind: "advanced", work: work.id, stage });
}

function revise(run: FormalizeRun, work: Work, feedback: string[]): Event {
  return stepEvent(run, { kind: "revised", work: work.id, feedback });
}

function markStuck(run: FormalizeRun, work: Work, reason: string): Event {
  return stepEvent(run, { kind: "stuck", work: work.id, reason });
}

/** Counts a setback. The work is stuck once it has had more of this kind than it can bear. */
function setBack(run: FormalizeRun, work: Work, setback: Setback, bearable: number, whyStuck: string): Event[] {
  const counted = stepEvent(run, { kind: "set-back", work: work.id, setback });
  return work.setbacks[setback] < bearable ? [counted] : [counted, markStuck(run, work, whyStuck)];
}

/** The theorem may have got another patch while this one was reviewed. */
function refusePatch(run: FormalizeRun, work: Work, reason: string): Event[] {
  return theoremsNamed(run, work.about)
    .filter(({ found }) => found?.stage === "waiting" && proofText(found.patch) === work.proof)
    .flatMap((theorem) => sendBack(run, theorem, { reason, retry: "prover" }));
}

function afterReview(run: FormalizeRun, work: Work, actor: Actor, { review }: TurnOf<"reviewed">): Event[] {
  const reviews = { ...work.reviews, [Reviewer.parse(actor)]: review };
  if (reviewersOf(work).some((reviewer) => !reviews[reviewer])) return [];
  const objections = Object.entries(reviews)
    .filter(([, { approved }]) => !approved)
    .map(([reviewer, { findings }]) => `The ${inWords(reviewer)} asks for a revision:\n- ${findings.join("\n- ")}`);
  if (objections.length === 0) return [advance(run, work, work.kind === "proof" ? "done" : "landing")];
  const reason = objections.join("\n");
  if (work.kind === "proof") return [advance(run, work, "done"), ...refusePatch(run, work, reason)];
  const whyStuck = `review refused every revision. ${reason}`;
  return [revise(run, work, objections), ...setBack(run, work, "refused", run.spec.revisions, whyStuck)];
}

function afterConclusion(run: FormalizeRun, work: Work, { closed }: TurnOf<"concluded">): Event[] {
  const closings = closed
    .filter(({ number }, i) => isOpenIssue(run, number) && closed.findIndex((one) => one.number === number) === i)
    .map(({ number, resolution }): Event => ({ type: "issue-closed", run: run.id, number, resolution }));
  return [advance(run, work, "done"), ...closings];
}

function afterReturn(run: FormalizeRun, work: Work, { reason }: TurnOf<"returned">): Event[] {
  // What cannot be adopted is left to a sketcher.
  if (work.kind === "adopt") return [advance(run, work, "done")];
  const whyStuck = `it never landed. ${reason}`;
  return [revise(run, work, [reason]), ...setBack(run, work, "returned", POLICY.mostReturns, whyStuck)];
}

function afterStop(run: FormalizeRun, work: Work, actor: Actor, turn: TurnOf<"gave-up" | "lapsed">): Event[] {
  const reason = `The ${inWords(actor)} stopped: ${turn.reason}`;
  const revision = work.stage === "writing" ? [revise(run, work, [reason])] : [];
  if (turn.kind === "gave-up") return [...revision, markStuck(run, work, reason)];
  return [...revision, ...setBack(run, work, "lapsed", POLICY.mostLapses, reason)];
}

function consequencesOf(run: FormalizeRun, { work, actor }: DueTurn, turn: FinishedTurn): Event[] {
  switch (turn.kind) {
    case "written":
      return [advance(run, work, "reviewing")];
    case "reviewed":
      return afterReview(run, work, actor, turn);
    case "designed":
      return [advance(run, work, "done")];
    case "retold":
      return [];
    case "concluded":
      return afterConclusion(run, work, turn);
    case "returned":
      return afterReturn(run, work, turn);
    case "gave-up":
    case "lapsed":
      return afterStop(run, work, actor, turn);
  }
}

export function finishTurn(run: FormalizeRun, due: DueTurn, turn: FinishedTurn): Event[] {
  const turned = stepEvent(run, { kind: "turned", work: due.work.id, actor: due.actor, turn });
  return [turned, ...consequencesOf(run, due, turn)];
}
