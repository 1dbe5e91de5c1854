import { z } from "zod";
import { Breakage, BrokenKind } from "./broken.js";
import { EvalReport } from "./eval/report.js";
import { FormalizeReport } from "./formalize/report.js";
import { Identifier } from "./job.js";
import { Status } from "./judge/status.js";
import { RunSpec } from "./log/event.js";
import { Awaited, Priority, RunState } from "./log/run.js";
import { Tokens } from "./money.js";
import { BlobId, Origin, Snapshot } from "./project.js";
import { Settings } from "./settings.js";

export const HoleReport = z.object({
  line: z.int(),
  /** In characters, from 0. */
  column: z.int(),
  goal: z.string(),
  filled: z.boolean(),
  /** What the search tried there, and whether more effort could help. */
  note: z.string().optional(),
});
export type HoleReport = z.infer<typeof HoleReport>;

/** Text that does not compile, and is left as it is. */
export const BrokenReport = Breakage.pick({ file: true, line: true, name: true, message: true }).extend({
  kind: BrokenKind,
  /** In characters, from 0. Only `prove FILE` with tactics alone knows it. */
  column: z.int().optional(),
  inScope: z.boolean(),
});
export type BrokenReport = z.infer<typeof BrokenReport>;

export const TheoremReport = z.object({
  name: z.string(),
  module: z.string(),
  file: z.string(),
  line: z.int(),
  kind: z.enum(["proof", "data"]),
  status: Status,
  prover: z.string().nullable(),
  reason: z.string().nullable(),
  holes: z.array(HoleReport).default([]),
  /** Every axiom beyond the standard three that it rests on, allowed or not. */
  axioms: z.array(z.string()).min(1).optional(),
  /** A refutation, a value that waits for approval, or a proof that cannot land until a person edits the project. */
  proof: z.string().optional(),
  warnings: z.array(z.string()).min(1).optional(),
  parked: z.boolean().optional(),
  awaitsApproval: z.boolean().optional(),
  usd: z.number().optional(),
});
export type TheoremReport = z.infer<typeof TheoremReport>;

const Share = z.object({ name: z.string(), usd: z.number(), calls: z.int(), tokens: Tokens });
export type Share = z.infer<typeof Share>;

export const CostReport = z.object({
  usd: z.number(),
  /** Reserved for calls whose bill is not known. It counts against the budget. */
  unconfirmedUsd: z.number(),
  tokens: Tokens,
  budgetUsd: z.number().nullable(),
  savedByCachingUsd: z.number(),
  /** To finish, at what a theorem has cost so far. */
  forecastUsd: z.number().nullable(),
  byModel: z.array(Share),
  byRole: z.array(Share),
  byWorker: z.array(Share),
  /** The models whose servers have billed a call above the worst case that was reserved for it. */
  overbilled: z.array(z.string()).min(1).optional(),
});
export type CostReport = z.infer<typeof CostReport>;

export const Counts = z.object({
  proved: z.int(),
  conditional: z.int(),
  open: z.int(),
  refuted: z.int(),
  assumed: z.int(),
});
export type Counts = z.infer<typeof Counts>;

export function countStatuses(theorems: readonly TheoremReport[]): Counts {
  const counts: Counts = { proved: 0, conditional: 0, open: 0, refuted: 0, assumed: 0 };
  for (const { status } of theorems) counts[status]++;
  return counts;
}

/** What every kind of run reports. */
export const CommonReport = z.object({
  run: z.string(),
  command: z.enum(["prove", "formalize", "eval"]),
  state: RunState,
  reason: z.string().nullable(),
  /** Only a waiting run has this. */
  waitingFor: Awaited.optional(),
  /** The name of the token that started it, or null for the fleet's own token. */
  owner: z.string().nullable().default(null),
  priority: Priority.default(0),
  branch: z.string(),
  counts: Counts,
  theorems: z.array(TheoremReport),
  cost: CostReport,
  /** Files that mention a hole but lie outside the default targets. */
  unbuilt: z.array(z.string()),
  broken: z.array(BrokenReport).default([]),
  /** The assistant and toolchain of the run's origin. A change of either discards every verdict so far. */
  judgedBy: Origin.pick({ assistant: true, toolchain: true }).optional(),
});
export type CommonReport = z.infer<typeof CommonReport>;

/** The fields that the report of an `eval` run has beside the common ones. */
export const EvalAdditions = z.object(EvalReport.shape).omit({ run: true, state: true, reason: true });
export type EvalAdditions = z.infer<typeof EvalAdditions>;

/**
 * What `prove`, `formalize`, `status RUN` and `report RUN` print with `--json`. A `formalize` run has `formalization`,
 * and an `eval` run has all of `EvalAdditions`. A field that is not named here does not reach the command line.
 */
export const RunReport = CommonReport.extend({
  formalization: FormalizeReport.optional(),
  ...EvalAdditions.partial().shape,
});
/** The command line adds `kernelWarning`, where the kernel that judged has or may have published bugs. */
export type RunReport = z.infer<typeof RunReport> & { kernelWarning?: string };

/** A theorem, trial or turn that a worker is working on now. It has no prover where candidates are checked again. */
export const InHand = z.object({
  name: z.string(),
  prover: z.string().nullable(),
  worker: z.string(),
  seconds: z.number(),
});
export type InHand = z.infer<typeof InHand>;

/** What a worker has reported, before the judge has seen it. `at` is greater for each later result of a run. */
export const LatestResult = z.object({
  at: z.number(),
  name: z.string(),
  outcome: z.string(),
  prover: z.string().nullable(),
  seconds: z.number().nullable(),
});
export type LatestResult = z.infer<typeof LatestResult>;

/** A run in brief, small enough to send several times a second. */
export const Progress = z.object({
  run: z.string(),
  command: z.string(),
  project: z.string(),
  owner: z.string().nullable(),
  priority: Priority,
  state: RunState,
  reason: z.string().nullable(),
  inputFault: z.boolean(),
  createdAt: z.number(),
  /** What workers are busy with, in words. */
  activity: z.array(z.string()),
  /** Of the run's theorems or problems: all; those that no prover has to try any more; those solved; those judged. */
  total: z.int(),
  tried: z.int(),
  found: z.int(),
  landed: z.int(),
  usd: z.number(),
  budgetUsd: z.number().nullable(),
  /** The few that have been in hand longest, and how many there are in all. */
  inHand: z.array(InHand),
  inHandCount: z.int(),
  /** The latest is last. */
  latest: z.array(LatestResult),
});
export type Progress = z.infer<typeof Progress>;

/** What the command line needs to deliver a run or to show its conversations. */
export const RunArtifacts = z.object({
  run: Identifier,
  key: Identifier,
  spec: RunSpec,
  origin: Origin,
  settings: Settings,
  trunk: Snapshot.nullable(),
  conversations: z.array(z.object({ member: z.string(), prover: z.string(), transcript: BlobId })),
});
export type RunArtifacts = z.infer<typeof RunArtifacts>;

/** A named token's money, over all the runs that it ever had. `Owner` in the proto says what each field means. */
export interface OwnerRow {
  name: string;
  limitUsd: number | null;
  usd: number;
  reservedUsd: number;
  leftUsd: number;
}
