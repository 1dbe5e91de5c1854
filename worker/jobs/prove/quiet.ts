/** A formalization delivers a project of our own making, so its build should have no warning. */
import type { Proof } from "../../../core/prove/patch.js";
import type { Checker } from "../../../workspace/assistant.js";
import type { Syntax } from "../../../workspace/syntax.js";

const MOST_CHECKS = 12;

/** The proof with those small edits that check, and leave it fewer warnings. */
export async function quieted(
  proof: Proof,
  checker: Pick<Checker, "check">,
  { quieterBodies }: Syntax,
): Promise<Proof> {
  const editsOf = ({ body, warnings }: Proof): string[] => warnings.flatMap((one) => quieterBodies?.(body, one) ?? []);
  let best = proof;
  let edits = editsOf(best);
  for (let checks = 0; checks < MOST_CHECKS; checks++) {
    const body = edits.shift();
    if (body === undefined) break;
    const outcome = await checker.check({ body, helpers: best.helpers });
    if (outcome.kind !== "checked" || outcome.proof.warnings.length >= best.warnings.length) continue;
    best = { ...best, body: outcome.proof.body, warnings: outcome.proof.warnings };
    edits = editsOf(best);
  }
  return best;
}
