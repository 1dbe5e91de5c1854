import { z } from "zod";
import { Issue } from "../issue.js";
import { Undo } from "../job.js";
import { BlobId, CommitId, Snapshot } from "../project.js";
import { ProverChoice } from "../settings.js";
import { CatalogueEntry, Support } from "./change.js";
import { Role, WorkPlan } from "./schema.js";

/** All that a worker needs for one turn at one work. */
export const TurnBrief = z.object({
  member: z.string(),
  work: WorkPlan,
  /** Null for the merge queue's turn. */
  turn: z.object({ role: Role, model: ProverChoice, checkpoint: BlobId.nullable() }).nullable(),
  /** The trunk, or the commit that the work branched from. */
  base: Snapshot,
  book: BlobId,
  /** What the designer settled, and the retelling of the work's change. Each blob is `Prose`. */
  design: BlobId.optional(),
  retelling: BlobId.optional(),
  imports: z.array(z.string()),
  entries: z.array(CatalogueEntry),
  support: z.array(Support),
  /** The proofs that the run has landed. */
  proofs: z.array(Undo),
  /** The work's last `Change`, and why it came back. */
  change: BlobId.nullable(),
  feedback: z.array(z.string()),
  /** The work's issue, or those that triage is to look at. */
  issues: z.array(Issue),
  /** Ids of the refuted statements that the work's issue is about. */
  refuted: z.array(z.string()),
  /** Summaries of the changes that mended issues, the latest last. */
  mends: z.array(z.string()),
  /** For `carry`: the earlier origin, indexed, and the last trunk that grew from it. */
  stranded: z.object({ origin: CommitId, trunk: Snapshot }).nullable(),
});
export type TurnBrief = z.infer<typeof TurnBrief>;
