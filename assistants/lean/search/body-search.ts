// The keyless search for one declaration's body: it fills the holes that the body has, or mends a body that is broken.
import { withoutMarks } from "../../../core/broken.js";
import { isIdleSimpaWarning } from "../syntax/messages.js";
import { type FilledBody, fillHoles } from "./fill.js";
import type { FillTask } from "./hole-search.js";
import { namesUsedBy, outlineFrom, type RepairTask } from "./repair.js";
import type { GoalSession } from "./session.js";

export interface BodySearch extends FillTask, RepairTask {
  /** Opens the goals at the holes of a body. It gives nothing if the checker dies under the work. */
  withGoals<T>(body: string, work: (session: GoalSession) => Promise<T>): Promise<T | undefined>;
}

export function fillBody(search: BodySearch): Promise<FilledBody | undefined> {
  return search.withGoals(search.body, (session) => fillHoles(session, search));
}

/** Gives a draft as far as small mends and the search have got it. */
export async function completeBody(search: BodySearch, replacesSteps: boolean): Promise<string | undefined> {
  const outline = await outlineFrom(search.body, search, true);
  const holesIn = (body: string): number => body.split("sorry").length;
  if (outline && !replacesSteps && holesIn(outline) > holesIn(search.body)) return undefined;
  const filled = outline && (await fillBody({ ...search, body: outline, hints: namesUsedBy(search.body) }));
  return filled ? filled.body : undefined;
}

/** Gives a body without holes, or else the body as it was: an outline with holes would take the place of the author's proof. */
export async function mendBody(search: BodySearch, broken: string): Promise<FilledBody | undefined> {
  const hints = namesUsedBy(broken);
  const outlines = [
    () => outlineFrom(broken, search, true),
    () => outlineFrom(broken, search, false),
    async () => withoutMarks(search.body),
  ];
  const tried = new Set<string>();
  let filled: FilledBody | undefined;
  for (const outline of outlines) {
    const body = await outline();
    if (body === undefined || tried.has(body)) continue;
    tried.add(body);
    filled = await fillBody({ ...search, body, hints });
    const outcome = filled?.open.length === 0 ? await search.tryBody(filled.body) : undefined;
    // A `simpa` that needs no term never reads it, and the term may be what is broken.
    if (outcome?.kind === "checked" && !outcome.proof.warnings.some(isIdleSimpaWarning)) return filled;
  }
  return filled && { body: search.body, open: filled.open };
}
