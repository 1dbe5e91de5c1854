import { z } from "zod";
import { BlobId, CommitId, Snapshot } from "../project.js";
import { ProverChoice } from "../settings.js";

export const Author = z.enum(["sketcher", "maintainer", "polisher"]);
export type Author = z.infer<typeof Author>;
export const Reviewer = z.enum(["mathematical-reviewer", "engineering-reviewer"]);
export type Reviewer = z.infer<typeof Reviewer>;
export const Inspector = z.enum(["triage", "scan", "progress"]);
export type Inspector = z.infer<typeof Inspector>;
/** A run goes without each of these unless it names a model for it. */
export const Adviser = z.enum(["designer", "reteller"]);
/** Every role but the prover's, which `--prover` fills. */
export const Role = z.enum([...Author.options, ...Reviewer.options, ...Inspector.options, ...Adviser.options]);
export type Role = z.infer<typeof Role>;

const RoleModels = z.object({
  sketcher: ProverChoice,
  maintainer: ProverChoice,
  polisher: ProverChoice,
  "mathematical-reviewer": ProverChoice,
  "engineering-reviewer": ProverChoice,
  triage: ProverChoice,
  scan: ProverChoice,
  progress: ProverChoice,
  designer: ProverChoice.optional(),
  reteller: ProverChoice.optional(),
});
type RoleModels = z.infer<typeof RoleModels>;

/** An adviser that has lost its model, to a command of an earlier version, finishes its turn with the sketcher's. */
export function modelOf(models: RoleModels, role: Role): ProverChoice {
  return models[role] ?? models.sketcher;
}

export const FormalizeSpec = z.object({
  command: z.literal("formalize"),
  project: z.string(),
  /** A `Book`. */
  book: BlobId,
  models: RoleModels,
  /** The library's modules that sketches start from. */
  imports: z.array(z.string()),
  /** Nobody is asked to approve the targets. */
  yes: z.boolean(),
  stopAfter: z.enum(["sketch"]).nullable(),
  review: z.enum(["changes", "all"]),
  /** How often reviewers may send one change back. */
  revisions: z.int().nonnegative(),
  polish: z.boolean(),
});
export type FormalizeSpec = z.infer<typeof FormalizeSpec>;

const ids = z.array(z.string());

/**
 * One thing to get done, through as many jobs as it takes. `adopt` catalogues what a blueprint or a shipped table
 * names. `carry` brings the run's files over to a new origin. `proof` is the review of one patch.
 */
export const WorkPlan = z.object({
  id: z.string(),
  kind: z.enum(["sketch", "issue", "polish", "adopt", "carry", "proof", "design", ...Inspector.options]),
  /** The items, for `sketch` and `adopt`; the theorem, for `proof`. */
  about: ids,
  /** The one module that its author may edit. */
  module: z.object({ name: z.string(), file: z.string() }).nullable(),
  issue: z.int().nullable(),
  /** For `proof`: the patch's text. */
  proof: z.string().nullable(),
  /** Each revision is retold before the mathematical reviewer reads it. */
  isRetold: z.boolean().optional(),
});
export type WorkPlan = z.infer<typeof WorkPlan>;

export const Prose = z.object({ text: z.string() });

export const Review = z.object({ approved: z.boolean(), findings: z.array(z.string()) });
export type Review = z.infer<typeof Review>;

/** `brief` is a `TurnBrief`, which can be larger than a message. It is null for a turn that is over. */
export const FormalizeJobSpec = z.object({ kind: z.literal("formalize"), brief: BlobId.nullable() });

/** How a role's conversation ended. */
export const Turn = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("written"), change: BlobId }),
  z.object({ kind: z.literal("reviewed"), review: Review }),
  /** Both blobs are `Prose`. There is no retelling where there is nothing to retell, or the model gave none. */
  z.object({ kind: z.literal("designed"), design: BlobId }),
  z.object({ kind: z.literal("retold"), retelling: BlobId.nullable() }),
  /** It is finished, and no change comes of it. */
  z.object({ kind: z.literal("concluded"), closed: z.array(z.object({ number: z.int(), resolution: z.string() })) }),
  z.object({ kind: z.literal("gave-up"), reason: z.string(), draft: BlobId.nullable() }),
  /** It met a limit. */
  z.object({ kind: z.literal("lapsed"), reason: z.string(), draft: BlobId.nullable() }),
  z.object({ kind: z.literal("out-of-budget") }),
  /** The change did not merge, build or pass the judge on the trunk. */
  z.object({ kind: z.literal("returned"), reason: z.string() }),
]);
export type Turn = z.infer<typeof Turn>;

export const Merged = z.object({
  kind: z.literal("merged"),
  parent: CommitId,
  trunk: Snapshot,
  /** The `Change` that was merged, and the `Quotes` of the new trunk. */
  change: BlobId,
  quotes: BlobId,
  seconds: z.number(),
});
export type Merged = z.infer<typeof Merged>;

/** `member` names the work, the role and the turn, so a result counts once, however late it comes. */
export const FormalizeResult = z.object({
  kind: z.literal("formalize"),
  member: z.string(),
  outcome: z.union([Turn, Merged]),
});
export type FormalizeResult = z.infer<typeof FormalizeResult>;
