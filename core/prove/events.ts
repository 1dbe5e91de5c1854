import { z } from "zod";
import { Identifier, PortionResult, TheoremResult } from "../job.js";
import { VerdictEvent } from "../judge/move-trunk.js";
import { runEvent } from "../log/schemas.js";
import { CommitId, Snapshot } from "../project.js";
import { ProverChoice } from "../settings.js";

const id = z.string();
const ids = z.array(id);

/** What becomes of a patch or a refutation that was not accepted. */
export const Disposal = z.enum([
  /** The patch is checked again on the next snapshot, for free. */
  "recheck",
  /** The patch is given up, and provers are told not to offer it again. */
  "refuse",
  /** The patch is kept, and cannot land until a person edits the project. */
  "hold",
  /** The patch could not be taken out of the trunk, so it stays there. */
  "keep-landed",
  "drop-refutation",
]);
export type Disposal = z.infer<typeof Disposal>;

export const PROVING_EVENTS = [
  runEvent("indexed", { trunk: Snapshot, seconds: z.number() }),
  /** The holes in scope at a commit that were not in scope before. */
  runEvent("enlisted", {
    commit: CommitId,
    holes: z.array(
      z.object({ id, statement: z.string(), data: z.boolean(), parent: id.optional(), goals: ids.optional() }),
    ),
  }),
  runEvent("theorem-reported", { job: Identifier, attempt: z.int(), result: TheoremResult }),
  /** The next batch has the patches of these theorems, and is first built in portions. */
  runEvent("batch-divided", { patches: ids }),
  runEvent("portion-built", PortionResult.pick({ built: true, rejected: true, seconds: true }).shape),
  VerdictEvent,
  /** Provers work on the trunk as it is now. */
  runEvent("snapshot-cut", {}),
  runEvent("sent-back", { id, reason: z.string(), disposal: Disposal }),
  /** The prover has had its chances at the theorem, and the next one gets it. */
  runEvent("turn-ended", { id, prover: ProverChoice }),
  /** Their landed proofs are to be taken out again. */
  runEvent("reopened", { ids, reason: z.string() }),
  /** A worker's death is counted against each of these. */
  runEvent("blamed", { ids }),
  runEvent("parked", { id, reason: z.string() }),
  /** Every prover may try these again. */
  runEvent("revived", { ids }),
  /** A person has approved the values that were proposed for these. */
  runEvent("approved", { ids }),
] as const;
