// A prover's tools. Each of `check`, `submit` and `split` hands the checker a candidate, and they differ only in what
// may end the conversation.
import { z } from "zod";
import { ASSISTANTS } from "../../../assistants/index.js";
import { type Candidate, LONGEST_PROOF, type Proof } from "../../../core/prove/patch.js";
import type { Checker, CheckOptions } from "../../../workspace/assistant.js";
import type { ProofTask, ProverContext, ProverOutcome } from "../../provers/prover.js";
import { candidateFrom } from "../proof-text.js";
import { prompt, tagged } from "../text.js";
import { answer, complain, end, type Tool, type ToolOutcome, tool } from "../tool.js";
import { withPublished } from "./lemmas.js";
import { explainFailure } from "./library.js";

export type ProofConclusion =
  Extract<ProverOutcome, { kind: "proved" | "refuted" }> | { kind: "gave-up"; reason: string };

const Code = z.string().max(LONGEST_PROOF);

/** A candidate as the model wrote it, which may repeat the statement or hold helpers in its proof. */
export const Offer = z.object({
  proof: Code.min(1).describe("What follows the statement. Do not repeat the statement."),
  helpers: Code.default("").describe("Lemmas to stand before the declaration."),
});
export type Offer = z.infer<typeof Offer>;

export function candidateOf(offer: Offer, task: ProofTask, checker: Checker): Candidate {
  return candidateFrom(offer.proof, task.assistant, checker.statement, offer.helpers);
}

/** Tactics have this share of the run's effort for each draft. */
const DRAFT_EFFORT = 0.5;

/** What is wrong with a draft is said only after tactics have done what they can for it. */
async function checkWithHelp(
  candidate: Candidate,
  options: CheckOptions,
  { assistant, tried }: ProofTask,
  checker: Checker,
  effort: number,
): Promise<{ proof: Proof } | { complaint: string }> {
  const outcome = await checker.check(candidate, options);
  if (outcome.kind === "checked") return outcome;
  // Tactics that have not had their own turn could replace the whole of a wrong draft, under the model's name.
  const replacesSteps = tried !== undefined;
  const mayHelp = outcome.kind === "failed" && (outcome.code === undefined || outcome.code === "hole");
  const completion = mayHelp
    ? await checker.complete?.(candidate, DRAFT_EFFORT * effort, { ...options, replacesSteps })
    : undefined;
  if (completion?.outcome.kind === "checked") return completion.outcome;
  const complaint = await explainFailure(outcome, checker, ASSISTANTS[assistant]);
  const goals = completion?.outcome.kind === "failed" ? completion.outcome.goals : undefined;
  if (!completion || !goals?.length) return { complaint };
  const rest = [
    prompt("helped"),
    ...tagged("draft", completion.body),
    ...goals.flatMap((goal) => tagged("goal", goal)),
  ];
  const hasOnlyHoles = outcome.kind === "failed" && outcome.code === "hole";
  return { complaint: (hasOnlyHoles ? rest : [complaint, ...rest]).join("\n\n") };
}

/**
 * A whole proof ends the conversation in every mode. One that rests on lemmas that are only stated ends it under
 * `split`, is reported under `check`, and fails under `submit`. A value for a data hole has to be submitted.
 */
export async function checkOffer(
  offer: Offer,
  mode: "check" | "submit" | "split",
  task: ProofTask,
  checker: Checker,
  effort: number,
): Promise<ToolOutcome<ProofConclusion>> {
  const candidate = candidateOf(offer, task, checker);
  if (Math.max(candidate.body.length, candidate.helpers.length) > LONGEST_PROOF) {
    return complain(`A proof may have ${LONGEST_PROOF} characters.`);
  }
  const outcome = await checkWithHelp(candidate, { split: mode !== "submit" }, task, checker, effort);
  if ("complaint" in outcome) return complain(outcome.complaint);
  const { proof } = outcome;
  const stated = proof.lemmas.join(", ");
  if (mode === "check" && stated) return answer(`It checks, given the lemmas that are only stated: ${stated}.`);
  if (mode === "check" && task.declaration.hole === "data") {
    return answer("It checks. Submit it if it is what is meant.");
  }
  if (proof.lemmas.length > task.lemmasLeft) {
    return complain(
      `It checks, but only ${task.lemmasLeft} lemmas may be left stated. Prove the others among: ${stated}.`,
    );
  }
  return end({ kind: "proved", proof }, stated ? `split into ${stated}` : "the checker passed the proof");
}

export function siblingTool(task: ProofTask, context: ProverContext): Tool<never> {
  const submit = tool(
    "submit_other",
    "Submits a complete proof of another declaration that your task lists. It does not end your task.",
    Offer.extend({ name: z.string().max(1000).describe("As the task lists it.") }),
    async ({ name, ...offer }) => {
      const sibling = context.siblings?.others.find(({ declaration }) => declaration.name === name);
      if (!sibling?.isWaiting()) return complain(`${name} is with another prover. Go on with your own declaration.`);
      const checker = withPublished({ ...context, checker: sibling.checker });
      const outcome = await checkWithHelp(candidateOf(offer, task, checker), {}, task, checker, context.limits.effort);
      if ("proof" in outcome) {
        await sibling.accept(outcome.proof);
        return answer(`The proof of ${name} checks.`);
      }
      sibling.reject(`This proof was tried:\n${offer.proof}\n\n${outcome.complaint}`);
      return answer(`The proof of ${name} does not check, and goes to another prover.`);
    },
  );
  return { ...submit, goesFirst: true };
}

export function proofTools(task: ProofTask, checker: Checker, effort: number): Tool<ProofConclusion>[] {
  return [
    tool(
      "check",
      "Checks a draft, has tactics try its holes, and returns the errors and goals that remain. Helpers may be left as holes. A proof that turns out complete is submitted at once.",
      Offer,
      (offer) => checkOffer(offer, "check", task, checker, effort),
    ),
    tool("submit", "Submits a complete proof or value. If it does not check, you get the errors.", Offer, (offer) =>
      checkOffer(offer, "submit", task, checker, effort),
    ),
    tool(
      "split",
      "Ends your task with a complete proof from helpers that you only state, each with a hole for its body. Others prove them, in parallel.",
      Offer.extend({ helpers: Code.min(1).describe("The stated lemmas, and any proved ones.") }),
      (offer) => checkOffer(offer, "split", task, checker, effort),
    ),
    tool<{ proof: string }, ProofConclusion>(
      "refute",
      "Shows that the statement is false, by a proof of the negation of the whole statement, binders included.",
      z.object({ proof: Code.min(1) }),
      async ({ proof }) => {
        const outcome = await checker.refute(proof);
        if (outcome.kind !== "checked")
          return complain(await explainFailure(outcome, checker, ASSISTANTS[task.assistant]));
        return end({ kind: "refuted", proof }, "the checker passed a refutation");
      },
    ),
    tool<{ reason: string }, ProofConclusion>(
      "give_up",
      "Ends your task unproved. The next prover reads the reason: say what you tried, what worked and where it sticks.",
      z.object({ reason: z.string().min(1) }),
      async ({ reason }) => end({ kind: "gave-up", reason }, "the model gave up"),
    ),
  ];
}
