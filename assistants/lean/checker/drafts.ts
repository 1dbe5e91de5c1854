// What the search can do for text that a prover has written: finish a draft, or shorten a proof.
import { HOLE_AXIOM } from "../../../core/judge/audit.js";
import { refusal } from "../../../core/outcome.js";
import type { Candidate, Proof } from "../../../core/prove/patch.js";
import type { Checker, CheckOptions, Completion } from "../../../workspace/assistant/checker.js";
import { type BodySearch, completeBody } from "../search/body-search.js";
import { polishBody } from "../search/polish.js";

/** The search elaborates without the guard. So it gets a prover's text only once a check has run that very text. */
function guarded(search: BodySearch): BodySearch {
  return {
    ...search,
    withGoals: async (body, work) =>
      (await search.tryBody(body)).kind === "checked" ? search.withGoals(body, work) : undefined,
    async faults(body): ReturnType<BodySearch["faults"]> {
      const outcome = await search.tryBody(body);
      const hasPassed = outcome.kind === "checked" || (outcome.kind === "failed" && outcome.code === undefined);
      return hasPassed ? search.faults(body) : undefined;
    },
  };
}

/** `search` is of the draft, after its helpers. Those must check, or the guard would not get as far as the body. */
export async function completeDraft(
  checker: Checker,
  search: BodySearch,
  draft: Candidate,
  options: CheckOptions,
): Promise<Completion | undefined> {
  if (draft.helpers && (await search.tryBody(checker.body)).kind !== "checked") return undefined;
  const body = await completeBody(guarded(search), options.replacesSteps ?? false);
  if (body === undefined || body === draft.body) return undefined;
  return { body, outcome: await checker.check({ ...draft, body }, options) };
}

/** How a proof that has been checked before is checked again. */
export const AS_BEFORE: CheckOptions = { split: true, anyName: true };

async function mayRestOnHole(checker: Checker, names: readonly string[]): Promise<boolean> {
  if (names.length === 0) return false;
  const shown = await checker.snippet(names.map((name) => `#print axioms _root_.${name}`).join("\n"));
  return shown.kind !== "ran" || shown.diagnostics.some(({ message }) => message.includes(HOLE_AXIOM));
}

/** A shorter proof is no gain if it leans on an open theorem that the longer one did without. */
function withoutNewHoles(checker: Checker, search: BodySearch, known: readonly string[]): BodySearch {
  return {
    ...search,
    async tryBody(body): ReturnType<BodySearch["tryBody"]> {
      const outcome = await search.tryBody(body);
      if (outcome.kind !== "checked") return outcome;
      const fresh = outcome.uses.filter((name) => !known.includes(name) && name !== HOLE_AXIOM);
      return (await mayRestOnHole(checker, fresh)) ? refusal("hole", "It uses an open theorem.") : outcome;
    },
  };
}

export async function polishProof(checker: Checker, search: BodySearch, proof: Proof): Promise<Proof> {
  const given = await search.tryBody(proof.body);
  if (given.kind !== "checked") return proof;
  const body = await polishBody(withoutNewHoles(checker, guarded(search), given.uses), proof.body);
  for (const helpers of new Set(["", proof.helpers])) {
    const outcome = await checker.check({ body, helpers }, AS_BEFORE);
    if (outcome.kind === "checked") return outcome.proof;
  }
  return proof;
}
