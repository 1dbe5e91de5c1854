/** What a worker is told for one turn at one work. */
import type { TurnBrief } from "../../../core/formalize/brief.js";
import { Change } from "../../../core/formalize/change.js";
import type { ChangeContext } from "../../../core/formalize/change-context.js";
import { WorkPlan } from "../../../core/formalize/schema.js";
import { type FormalizeRun, landedProofs } from "../../../core/formalize/state.js";
import type { Work } from "../../../core/formalize/work.js";
import type { JobSpec } from "../../../core/job.js";
import type { Job } from "../../../core/log/run.js";
import { proverLabel } from "../../../core/settings.js";
import { POLICY } from "../../policy.js";
import type { PlanningContext } from "../workflow.js";
import { issuesForTriage } from "./agenda.js";
import { type DueTurn, dueTurnNamed } from "./turns.js";
import { catalogued, type FormalizeView } from "./view.js";

const SHOWN_MENDS = 10;

export function changeContextOf(view: FormalizeView, work: Work): ChangeContext {
  const { run, book } = view;
  const trace = work.issue === null ? undefined : run.formalize.traces.get(work.issue);
  return {
    book,
    allowAxioms: run.settings.allowAxioms,
    work: WorkPlan.parse(work),
    entries: catalogued(view),
    support: [...run.formalize.support].map(([id, item]) => ({ id, item })),
    proofs: landedProofs(run),
    refuted: trace?.refuted ?? [],
  };
}

function conversationOf(run: FormalizeRun, { actor, member }: DueTurn, { prover: model }: Job): TurnBrief["turn"] {
  if (actor === "land" || !model) return null;
  const saved = run.conversations.get(member)?.find(({ prover }) => prover === proverLabel(model));
  return { role: actor, model, checkpoint: saved?.transcript ?? null };
}

/** Summaries of the latest changes that mended issues. */
function latestMends({ formalize }: FormalizeRun, context: PlanningContext): Promise<string[]> {
  const mends = formalize.landed.flatMap((id) => formalize.works.get(id) ?? []).filter(({ issue }) => issue);
  const summarise = async ({ id, change }: Work): Promise<string> =>
    `${id}: ${change ? (await context.blobs.read(change, Change)).summary : ""}`;
  return Promise.all(mends.slice(-SHOWN_MENDS).map(summarise));
}

export async function turnJobSpec(view: FormalizeView, job: Job, context: PlanningContext): Promise<JobSpec> {
  const { run } = view;
  const { trunk } = run.proving;
  const [member] = job.members;
  const due = dueTurnNamed(run, member);
  if (!due || !trunk) return { kind: "formalize", brief: null };
  const { work, actor } = due;
  const { book: _book, allowAxioms: _allowAxioms, ...changeContext } = changeContextOf(view, work);
  const brief: TurnBrief = {
    ...changeContext,
    member: due.member,
    turn: conversationOf(run, due, job),
    // A conversation is resumed on the tree where it began.
    base: actor === "land" ? trunk : (work.base ?? trunk),
    book: run.spec.book,
    design: run.formalize.design,
    retelling: work.retelling ?? undefined,
    imports: run.spec.imports,
    change: work.change,
    feedback: work.feedback.slice(-POLICY.shownFeedback),
    issues: actor === "triage" ? issuesForTriage(run) : run.issues.filter(({ number }) => number === work.issue),
    stranded: run.formalize.stranded,
    mends: actor === "triage" ? await latestMends(run, context) : [],
  };
  return { kind: "formalize", brief: await context.blobs.write(brief) };
}
