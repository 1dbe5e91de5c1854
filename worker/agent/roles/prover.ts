// The model prover: one conversation about one declaration.
import { ASSISTANTS } from "../../../assistants/index.js";
import { Book } from "../../../core/formalize/book.js";
import { Candidate, sameCandidate } from "../../../core/prove/patch.js";
import { argumentsOf, callsOf, repliesOf, type Transcript, textOf } from "../../../core/transcript.js";
import type { ProofTask, ProverContext, ProverOutcome } from "../../provers/prover.js";
import { converse } from "../loop.js";
import { fencedCode } from "../proof-text.js";
import { clip, prompt } from "../text.js";
import { fileTools } from "../tools/files.js";
import { fileIssueTool, listIssuesTool } from "../tools/issues.js";
import { publishTool, withPublished } from "../tools/lemmas.js";
import { libraryTools } from "../tools/library.js";
import { candidateOf, checkOffer, Offer, type ProofConclusion, proofTools, siblingTool } from "../tools/proof.js";
import { sourceTools } from "../tools/source.js";
import { proverTask } from "./prover-task.js";

const ROLE = "prover";
const LONGEST_NOTE = 2_000;
const KEPT_CANDIDATES = 3;

/** What the model offered, the latest first. They are read from the transcript so that they outlive a worker. */
function lastCandidates(transcript: Transcript, task: ProofTask, { checker }: ProverContext): Candidate[] {
  const offers = repliesOf(transcript.entries).flatMap((reply): unknown[] => {
    const calls = callsOf(reply);
    if (calls.length === 0) return [{ proof: fencedCode(textOf(reply), task.assistant) }];
    return calls.filter(({ name }) => name === "check" || name === "submit").map(argumentsOf);
  });
  return offers
    .reverse()
    .flatMap((offer) => Offer.safeParse(offer).data ?? [])
    .flatMap((offer) => Candidate.safeParse(candidateOf(offer, task, checker)).data ?? [])
    .filter((candidate, at, all) => all.findIndex((other) => sameCandidate(candidate, other)) === at)
    .slice(0, KEPT_CANDIDATES);
}

/** What the next prover can learn from a conversation that ran out: the last thing that went wrong. */
function lastError({ entries: steps }: Transcript): string {
  const errors = steps.flatMap((step) => {
    if (step.kind !== "answer") return [];
    // An answer without results either asks for something, or says why a proof given as plain text failed.
    if (step.results.length === 0) return step.asks ? [] : [step.text];
    return step.results.filter(({ isError }) => isError).map(({ text }) => text);
  });
  return errors.length > 0 ? `. The last error was:\n${errors.at(-1)}` : "";
}

export async function prove(task: ProofTask, context: ProverContext): Promise<ProverOutcome> {
  const { project, issues, siblings, landed } = context;
  const checker = withPublished(context);
  const effort = context.limits.effort;
  const assistant = ASSISTANTS[task.assistant];
  const about = [task.declaration.id];
  const book = task.source?.from && (await context.blobs.read(task.source.from.book, Book));
  const ending = await converse<ProofConclusion>(
    {
      role: ROLE,
      system: prompt("prover", assistant.prompts.prover),
      tools: [
        ...proofTools(task, checker, effort),
        siblingTool(task, context),
        publishTool(task, context),
        ...libraryTools(checker, assistant),
        ...fileTools({ root: project.root, libraries: project.libraries, landed }),
        ...(book ? sourceTools(book, null, context.blobs) : []),
        listIssuesTool(issues, about),
        fileIssueTool(issues, ROLE, about),
      ],
      task: () => proverTask(task, context),
      onAnswer: siblings?.release,
      subject: checker.statement,
      checkpoint: task.checkpoint,
      async onText(text) {
        const proof = fencedCode(text, task.assistant);
        return proof === undefined ? undefined : checkOffer({ proof, helpers: "" }, "submit", task, checker, effort);
      },
    },
    context,
  );
  const failed = (reason: string): ProverOutcome => ({
    kind: "failed",
    reason: clip(reason, LONGEST_NOTE),
    candidates: lastCandidates(ending.transcript, task, context),
  });
  switch (ending.kind) {
    case "stopped":
      return { kind: "stopped", cause: ending.cause };
    case "limit":
      return failed(ending.words + lastError(ending.transcript));
    case "result":
      return ending.result.kind === "gave-up" ? failed(`${ending.words}: ${ending.result.reason}`) : ending.result;
  }
}
