/**
 * The state of a formalization, beside its state of proving.
 *
 * All that roles do is a work. A work is `writing` while its author has the turn, `reviewing` until all its reviewers
 * have spoken, `landing` in the merge queue, and then `done`. A refusal or a failed merge sends it back to `writing`. A
 * work that keeps failing is stuck, and stays where it is until a person revives it. What lands fills the catalogue,
 * which says what became of each item of the source.
 */
import { z } from "zod";
import { Undo } from "../job.js";
import { type JobIndexes, StoredRunBase } from "../log/run.js";
import { keyedBy, mapOf } from "../log/schemas.js";
import { BlobId, CommitId, declarationId, moduleOf, Snapshot } from "../project.js";
import { descendants, ProvingState } from "../prove/state.js";
import { CatalogueEntry } from "./change.js";
import { FormalizeSpec, WorkPlan } from "./schema.js";
import { Work } from "./work.js";

const ids = z.array(z.string());

const FormalizeState = z.object({
  works: keyedBy(Work, ({ id }) => id),
  /** By item. */
  catalogue: keyedBy(CatalogueEntry, ({ item }) => item),
  /** By declaration that the source does not have: the item that needs it. */
  support: mapOf(z.string(), z.string()),
  /** The `Quotes` of the trunk. */
  quotes: BlobId.nullable(),
  /** What the designer has settled for all roles. */
  design: BlobId.optional(),
  /** By target: the meaning that a person approved. */
  approvals: mapOf(z.string(), z.string()),
  /** By target: the issue that a person's rejection became. */
  rejections: mapOf(z.string(), z.int()),
  /** By issue: the refuted statements that it is about, and the definitions that they all reach. */
  traces: mapOf(z.int(), z.object({ refuted: ids, suspects: ids })),
  /** By theorem: how often it was refuted and then restated. */
  mends: mapOf(z.string(), z.int()),
  /** How many issues there were when a maintainer's change last landed. */
  issuesAtLastMend: z.int(),
  /** Ids of the works that have landed, in order. */
  landed: ids,
  /** By kind of work: how many works had landed when one of this kind was last opened. */
  inspected: mapOf(WorkPlan.shape.kind, z.int()),
  /** Set while the run's files are in a trunk whose origin the user's tree has since left. */
  stranded: z.object({ origin: CommitId, trunk: Snapshot }).nullable(),
  /** The proofs that landed on earlier origins. */
  carried: z.array(Undo),
});

export const StoredFormalizeRun = StoredRunBase.extend({
  command: z.literal("formalize"),
  spec: FormalizeSpec,
  proving: ProvingState,
  formalize: FormalizeState,
});
export type FormalizeRun = z.infer<typeof StoredFormalizeRun> & JobIndexes;

export function emptyFormalizeState(): FormalizeRun["formalize"] {
  return {
    works: new Map(),
    catalogue: new Map(),
    support: new Map(),
    quotes: null,
    approvals: new Map(),
    rejections: new Map(),
    traces: new Map(),
    mends: new Map(),
    issuesAtLastMend: 0,
    landed: [],
    inspected: new Map(),
    stranded: null,
    carried: [],
  };
}

/** How to take out each proof that the run has landed, on this origin or an earlier one. */
export function landedProofs(run: FormalizeRun): Undo[] {
  const proofs = new Map(run.formalize.carried.map((proof) => [proof.id, proof]));
  for (const theorem of run.proving.theorems.values()) {
    const { id, found } = theorem;
    if (found?.stage !== "landed" && found?.stage !== "undoing") continue;
    const lemmas = found.patch.lemmas.length > 0 ? descendants(run, id) : [];
    const helperNames = [theorem, ...lemmas].flatMap((one) => one.found?.patch.helperNames ?? []);
    const helpers = helperNames.map((name) => declarationId(moduleOf(id), name));
    proofs.set(id, { id, body: found.patch.replaces, helpers });
  }
  return [...proofs.values()];
}
