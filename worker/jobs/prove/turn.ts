// One prover's turn at one hole, and what the coordinator is told of it.
import type { z } from "zod";
import { withoutMarks } from "../../../core/broken.js";
import type { ProveJobSpec, Task, TheoremResult } from "../../../core/job.js";
import type { Declaration } from "../../../core/project.js";
import type { KeptCandidate, OpenHole, Patch, Proof } from "../../../core/prove/patch.js";
import { proverLabel } from "../../../core/settings.js";
import type { Checker, Project } from "../../../workspace/assistant.js";
import { mergeWords } from "../../../workspace/merge-text.js";
import { PROVERS } from "../../provers/index.js";
import type { ProverContext, ProverOutcome } from "../../provers/prover.js";
import type { JobContext } from "../job.js";

const LONGEST_REASON = 2000;

export type Spec = z.infer<typeof ProveJobSpec>;
/** `by` is the label of the prover that gets the credit. */
export type CreditedOutcome = ProverOutcome & { by: string };

/** One hole of a snapshot, ready to have candidates checked. */
export interface OpenedHole {
  project: Project;
  declaration: Declaration;
  checker: Checker;
}

/** A checker that remembers the best part among all that a prover has it check, so that no prover need know of parts. */
function keepingBestPart(checker: Checker): { checker: Checker; best(): Proof | undefined } {
  let best: Proof | undefined;
  const check: Checker["check"] = async (candidate, options) => {
    const outcome = await checker.check(candidate, options);
    const part = outcome.kind === "failed" ? outcome.progress : undefined;
    if (part && (!best || (part.holesLeft ?? 0) < (best.holesLeft ?? 0))) best = part;
    return outcome;
  };
  return { checker: Object.create(checker, { check: { value: check } }), best: () => best };
}

/** Where the author has edited the body since a candidate was made, the candidate changes only what they have left alone. */
async function withAuthorsEdits({ body, replaces }: KeptCandidate, present: string): Promise<string> {
  if (replaces === undefined || withoutMarks(replaces) === withoutMarks(present)) return body;
  return mergeWords(present, replaces, body);
}

/** Checks again the proofs that failed on an earlier snapshot, or were found on another tree. It costs no money. */
async function recheck({ candidates, lemmasLeft }: Task, checker: Checker): Promise<CreditedOutcome> {
  let failure: CreditedOutcome = { kind: "failed", reason: "", candidates: [], by: "" };
  for (const candidate of candidates) {
    const { prover, helpers } = candidate;
    const body = await withAuthorsEdits(candidate, checker.body);
    const outcome = await checker.check({ body, helpers }, { split: lemmasLeft > 0, anyName: true });
    if (outcome.kind === "checked" && outcome.proof.lemmas.length <= lemmasLeft)
      return { kind: "proved", proof: outcome.proof, by: prover };
    if (outcome.kind === "failed" && outcome.progress && failure.by === "")
      failure = { kind: "failed", reason: "", candidates: [], part: outcome.progress, by: prover };
  }
  return failure;
}

function brokenNotes({ broken }: Declaration): string[] {
  if (!broken) return [];
  return [
    `It had this proof, which no longer compiles. Start from it.\n${broken.body}\nThe first error: ${broken.error}`,
  ];
}

/** By the key of each goal. */
function notesOn(open: readonly OpenHole[], { holes = [] }: Declaration): Record<string, string> {
  const keys = new Map(holes.map(({ goal, key }) => [goal, key]));
  return Object.fromEntries(open.flatMap(({ goal, note }) => (keys.get(goal) ? [[keys.get(goal), note]] : [])));
}

/** What a prover gets beside its own hole. */
export type Surroundings = Pick<ProverContext, "definitions" | "landed" | "siblings">;

export async function runProver(
  { prover, forbidden }: Spec,
  task: Task,
  hole: OpenedHole,
  job: JobContext,
  surroundings: Surroundings,
): Promise<CreditedOutcome> {
  const { project, declaration, checker } = hole;
  if (!prover) return recheck(task, checker);
  // No model is paid to work on a statement before somebody has looked for a counterexample to it.
  const refutation = prover.model && task.unexamined ? await checker.counterexample() : undefined;
  if (refutation) return { kind: "refuted", proof: refutation, by: "tactics" };
  const { id, account, source, lemmasLeft, checkpoint, tried } = task;
  const notes = [...brokenNotes(declaration), ...task.notes];
  const watched = keepingBestPart(checker);
  const { assistant, toolchain } = job.assignment.origin;
  const outcome = await PROVERS[prover.kind].attempt(
    { assistant, toolchain, declaration, notes, tried, forbidden, source, lemmasLeft, checkpoint },
    {
      ...job.model(prover, { member: id, account }),
      ...surroundings,
      lemmas: job.lemmas,
      checker: watched.checker,
      project,
    },
  );
  const by = proverLabel(prover);
  return outcome.kind === "failed" ? { ...outcome, part: outcome.part ?? watched.best(), by } : { ...outcome, by };
}

/** What the coordinator is told. It is told nothing of a theorem that was stopped by a drain, which goes on elsewhere. */
export function reportedOutcome(
  outcome: CreditedOutcome,
  { id, statement }: Task,
  { checker, declaration }: OpenedHole,
): TheoremResult["outcome"] | undefined {
  const claim = { id, statement, prover: outcome.by };
  const patchOf = (proof: Proof): Patch => ({ ...proof, ...claim, replaces: checker.body });
  switch (outcome.kind) {
    case "proved":
      return { kind: "proved", patch: patchOf(outcome.proof) };
    case "refuted":
      return { kind: "refuted", refutation: { ...claim, proof: outcome.proof } };
    case "failed":
      return {
        kind: "failed",
        reason: outcome.reason.slice(0, LONGEST_REASON),
        candidates: outcome.candidates.map((candidate) => ({ ...candidate, replaces: checker.body })),
        part: outcome.part && patchOf(outcome.part),
        tried: outcome.open && notesOn(outcome.open, declaration),
      };
    case "stopped":
      return outcome.cause === "budget" ? { kind: "out-of-budget" } : undefined;
  }
}
