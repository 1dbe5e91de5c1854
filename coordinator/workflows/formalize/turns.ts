/** Whose turn it is at each work, and the jobs for those turns. */
import { Inspector, modelOf, Reviewer, type Role, type WorkPlan } from "../../../core/formalize/schema.js";
import type { FormalizeRun } from "../../../core/formalize/state.js";
import type { Actor, Work, WorkStage } from "../../../core/formalize/work.js";
import { isBuilding, isFunded, type NewJob } from "../workflow.js";
import { unfinishedWorks } from "./view.js";

/** The group of every turn's job, where a shard has its module. */
export const TURN_GROUP = "(formalize)";

const WRITERS: Partial<Record<WorkPlan["kind"], Role>> = {
  design: "designer",
  sketch: "sketcher",
  issue: "maintainer",
  polish: "polisher",
};

export interface DueTurn {
  work: Work;
  actor: Actor;
  /** Its name as a job's member and as a transcript: `sketch-2/sketcher/1`. */
  member: string;
}

/** A patch is already written. Adopting and carrying need no model at all. */
export function firstStage(kind: WorkPlan["kind"]): WorkStage {
  if (kind === "proof") return "reviewing";
  return kind === "adopt" || kind === "carry" ? "landing" : "writing";
}

/** Polishing cannot change what anything says, so it needs no mathematical review. */
export function reviewersOf({ kind }: WorkPlan): Reviewer[] {
  return kind === "polish" ? ["engineering-reviewer"] : Reviewer.options;
}

function awaitsRetelling({ isRetold, retelling }: Work): boolean {
  return isRetold === true && retelling === undefined;
}

export function actorsOf(work: Work): Actor[] {
  if (work.stuck !== null) return [];
  switch (work.stage) {
    case "writing":
      return [WRITERS[work.kind] ?? Inspector.parse(work.kind)];
    case "reviewing":
      return reviewersOf(work)
        .filter((reviewer) => !work.reviews[reviewer])
        .map((reviewer) => (reviewer === "mathematical-reviewer" && awaitsRetelling(work) ? "reteller" : reviewer));
    case "landing":
      return ["land"];
    case "done":
      return [];
  }
}

function dueTurns(run: FormalizeRun): DueTurn[] {
  return unfinishedWorks(run).flatMap((work) =>
    actorsOf(work).map((actor) => ({ work, actor, member: `${work.id}/${actor}/${(work.turns[actor] ?? 0) + 1}` })),
  );
}

/** The turn that a member names, unless that turn is over. */
export function dueTurnNamed(run: FormalizeRun, member: string | undefined): DueTurn | undefined {
  return dueTurns(run).find((turn) => turn.member === member);
}

/** A job for each turn that has none. Changes land one at a time, each judged against those before it. */
export function dueTurnJobs(run: FormalizeRun): NewJob[] {
  const turns = dueTurns(run).filter(({ work }) => !run.formalize.stranded || work.kind === "carry");
  const jobs: NewJob[] = [];
  const landing = turns.find(({ actor }) => actor === "land");
  // A change that landed between a batch's portions and the batch itself would outdate them.
  if (landing && !isBuilding(run) && !run.proving.division)
    jobs.push({ kind: "land", lane: "build", group: TURN_GROUP, members: [landing.member], prover: null });
  for (const { actor, member } of isFunded(run) ? turns : []) {
    if (actor === "land" || run.jobOfMember.has(member)) continue;
    jobs.push({
      kind: actor,
      lane: "slots",
      group: TURN_GROUP,
      members: [member],
      prover: modelOf(run.spec.models, actor),
    });
  }
  return jobs;
}
