import { z } from "zod";
import { BlobId, Snapshot } from "../project.js";
import { Review, Reviewer, Role, WorkPlan } from "./schema.js";

/** Whoever takes a turn at a work: a role, or the merge queue. */
export const Actor = z.enum([...Role.options, "land"]);
export type Actor = z.infer<typeof Actor>;

export const WorkStage = z.enum(["writing", "reviewing", "landing", "done"]);
export type WorkStage = z.infer<typeof WorkStage>;

/** Reviewers sent it back, the merge queue did, or a conversation met a limit. */
export const Setback = z.enum(["refused", "returned", "lapsed"]);
export type Setback = z.infer<typeof Setback>;

export const Work = WorkPlan.extend({
  stage: WorkStage,
  /** Why nobody goes on with it, until `requeue --failed`. */
  stuck: z.string().nullable(),
  /** The trunk as it was when the present revision began. */
  base: Snapshot.nullable(),
  /** How many works had landed by then. */
  landedBefore: z.int().optional(),
  /** Its latest `Change`. */
  change: BlobId.nullable(),
  /** Of the present revision. */
  reviews: z.partialRecord(Reviewer, Review),
  /** Of the present revision. It is absent until the reteller has had its turn. */
  retelling: BlobId.nullable().optional(),
  /** Why it came back. The latest is last. */
  feedback: z.array(z.string()),
  /** How many turns each actor has finished. */
  turns: z.partialRecord(Actor, z.int()),
  setbacks: z.record(Setback, z.int()),
});
export type Work = z.infer<typeof Work>;

export function noSetbacks(): Work["setbacks"] {
  return { refused: 0, returned: 0, lapsed: 0 };
}
