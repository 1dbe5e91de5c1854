/** What the reteller said of the declarations as they now stand. An account of an earlier meaning is never shown. */
import type { RunBlobs } from "../../../core/blobs.js";
import { Change } from "../../../core/formalize/change.js";
import { affectedBy } from "../../../core/formalize/meaning.js";
import { retoldByName } from "../../../core/formalize/retelling.js";
import { Prose } from "../../../core/formalize/schema.js";
import type { Work } from "../../../core/formalize/work.js";
import { nameOf } from "../../../core/project.js";
import type { PlanningContext } from "../workflow.js";
import { awaitingTargets } from "./approval.js";
import type { FormalizeView } from "./view.js";

/** Ids of what was altered by the mends that landed while this work's last revision was on its branch. */
async function alteredMeanwhile({ run }: FormalizeView, work: Work, blobs: RunBlobs): Promise<string[]> {
  const { works, landed } = run.formalize;
  const overtaking = landed.slice(work.landedBefore, landed.indexOf(work.id)).flatMap((id) => works.get(id) ?? []);
  const mends = overtaking.flatMap(({ kind, change }) => (kind === "issue" && change ? [change] : []));
  const changes = await Promise.all(mends.map((id) => blobs.read(id, Change)));
  return changes.flatMap(({ altered }) => altered);
}

/** By id, for the declarations of the targets that await approval. Each is from the last change to write or affect it. */
export async function retellingsOf(view: FormalizeView, { blobs }: PlanningContext): Promise<Map<string, string>> {
  const { works, landed } = view.run.formalize;
  const { audit } = view.trunk;
  const wanted = new Set(awaitingTargets(view).flatMap(({ entry }) => entry.declarations));
  const retellings = new Map<string, string>();
  for (const work of landed.toReversed().flatMap((id) => works.get(id) ?? [])) {
    // The user's own edits come in with a carry, and nobody retells those.
    if (wanted.size === 0 || work.kind === "carry") break;
    if (!work.change) continue;
    const { entries, altered } = await blobs.read(work.change, Change);
    const written = affectedBy(altered, audit);
    for (const id of entries.flatMap(({ declarations }) => declarations)) written.add(id);
    const reply = work.retelling ? (await blobs.read(work.retelling, Prose)).text : "";
    const retold = retoldByName(reply, [...written].map(nameOf));
    const outdated = affectedBy(reply ? await alteredMeanwhile(view, work, blobs) : [], audit);
    for (const id of written) {
      const text = retold.get(nameOf(id));
      if (wanted.delete(id) && text && !outdated.has(id)) retellings.set(id, text);
    }
  }
  return retellings;
}
