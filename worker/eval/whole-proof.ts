import { candidateForProblem, comparableText } from "../../assistants/lean/syntax/candidate.js";
import { endsInLoop } from "../../core/eval/failures.js";
import type { Candidate } from "../../core/prove/patch.js";
import { fencedCode } from "../agent/proof-text.js";
import { prompt, tagged } from "../agent/text.js";
import { attemptWithCommand } from "../provers/command.js";
import type { ModelContext } from "../provers/prover.js";
import type { Thread } from "./dialogue.js";
import { checkAndJudge, type Failed, failed, type Proved, type ProvingTask, problemParts } from "./proving.js";

/** Gives the next proof, having heard why the last one failed, or says why it has none. */
export type Proposer = (feedback: string | undefined) => Promise<Candidate | Failed>;

function isCandidate(proposal: Candidate | Failed): proposal is Candidate {
  return "body" in proposal;
}

/** One attempt: up to `turns` whole proofs, each after Lean's messages on the one before. */
export async function wholeProof({ posed, turns }: ProvingTask, propose: Proposer): Promise<Proved | Failed> {
  const earlierTexts = new Set<string>();
  let feedback: string | undefined;
  for (let turn = 1; ; turn++) {
    const proposal = await propose(feedback);
    const outcome = isCandidate(proposal) ? await checkAndJudge(posed, proposal, turn) : proposal;
    if (outcome.kind === "proved") return outcome;
    const text = isCandidate(proposal) ? comparableText(proposal) : "";
    const isRepeat = text !== "" && earlierTexts.has(text);
    if (turn >= turns) return isRepeat ? { ...outcome, class: "repetition" } : outcome;
    earlierTexts.add(text);
    feedback = outcome.reason;
  }
}

export function modelProposer(task: ProvingTask, thread: Thread): Proposer {
  return async (feedback) => {
    const parts =
      feedback === undefined
        ? [prompt("eval-proof"), ...problemParts(task)]
        : [...tagged("lean_says", feedback), prompt("eval-again")];
    const reply = await thread.say(parts);
    const code = fencedCode(reply, "lean");
    if (code) return candidateForProblem(code, task.posed.formal);
    return failed(endsInLoop(reply) ? "repetition" : "no-proof", "The reply holds no whole block of Lean code.");
  };
}

/** The command runs once a turn. It finds the hint and Lean's messages among its task's notes. */
export function commandProposer({ posed, informal, hint }: ProvingTask, context: ModelContext): Proposer {
  const { declaration, checker, project } = posed;
  const notes = hint ? [`Hint: ${hint}`] : [];
  const source = informal ? { statement: informal, proof: "", cites: [] } : null;
  return async (feedback) => {
    if (feedback) notes.push(feedback);
    const attempt = await attemptWithCommand(
      { assistant: "lean", declaration, notes, source, forbidden: [], lemmasLeft: 0, checkpoint: null },
      { ...context, checker, project },
    );
    if (attempt.kind === "proved") return { helpers: attempt.proof.helpers, body: attempt.proof.body };
    if (attempt.kind === "failed") return attempt.candidates[0] ?? failed("no-proof", attempt.reason);
    return failed("no-proof", "");
  };
}
