/**
 * What travels between a coordinator and its workers over NATS: an assignment goes out, and results come back. Workers
 * of earlier versions read and write these too, so the names of fields stay, although `order` is a `JobSpec` and
 * `finding` is a `JobResult`.
 */
import { z } from "zod";
import { OnBroken } from "./broken.js";
import { EvalJobSpec, TrialResult } from "./eval/schema.js";
import { FormalizeJobSpec, FormalizeResult } from "./formalize/schema.js";
import { BlobId, CommitId, Origin, Snapshot } from "./project.js";
import { Candidate, KeptCandidate, Patch, Refutation } from "./prove/patch.js";
import { ProverChoice, Settings } from "./settings.js";

/** Run ids and keys also name branches, folders and NATS subjects. */
export const Identifier = z.string().regex(/^[A-Za-z0-9][\w-]{0,99}$/);

/** A job as the log holds it. What the worker needs beyond this is added when it is assigned. */
export const JobPlan = z.object({
  id: Identifier,
  kind: z.string(),
  /** `slots`: each member takes one of a worker's slots. `build`: the job takes the worker's one build slot. */
  lane: z.enum(["slots", "build"]),
  /** The module that it loads. */
  group: z.string(),
  members: z.array(z.string()),
  prover: ProverChoice.nullable(),
  /** Its members were there when workers died, so a worker gets one such job at a time. */
  suspect: z.boolean().optional(),
});
export type JobPlan = z.infer<typeof JobPlan>;

/** In a formalization: a theorem's statement and proof in the source, and our names for what that proof cites. */
export const SourceProof = z.object({
  statement: z.string(),
  proof: z.string(),
  cites: z.array(z.string()),
  /** Where the rest is: the `Book`, and what the designer settled. */
  from: z.object({ book: BlobId, design: BlobId.optional() }).optional(),
});
export type SourceProof = z.infer<typeof SourceProof>;

/** One theorem of a shard, with what earlier attempts at it have left. */
export const Task = z.object({
  id: z.string(),
  statement: z.string(),
  /** The theorem whose budget pays: itself, or the one that it was split from. */
  account: z.string(),
  candidates: z.array(KeptCandidate),
  refused: z.array(Candidate.extend({ reason: z.string() })),
  notes: z.array(z.string()),
  /** By the key of a goal: what the search has tried there. */
  tried: z.record(z.string(), z.string()).optional(),
  source: SourceProof.nullable(),
  /** How many stated lemmas a split may still add. */
  lemmasLeft: z.int(),
  /** Nobody has looked for a counterexample yet. */
  unexamined: z.boolean(),
  /** The transcript of this prover's unfinished conversation. */
  checkpoint: BlobId.nullable(),
});
export type Task = z.infer<typeof Task>;

/** Builds, audits and indexes the origin. */
export const IndexJobSpec = z.object({
  kind: z.literal("index"),
  /** Modules that match may fail to build. */
  exclude: z.array(z.string()),
  /** It is absent for a command that has no flags for it, and stops. */
  onBroken: OnBroken.optional(),
  /** Examples count as holes. */
  followsExamples: z.boolean().optional(),
  /** Only this module and its imports are built. */
  file: z.string().optional(),
});
export type IndexJobSpec = z.infer<typeof IndexJobSpec>;

/** Without a prover, only the tasks' candidates are checked. */
export const ProveJobSpec = z.object({
  kind: z.literal("prove"),
  snapshot: Snapshot,
  /** The last judged commit, for a model to read, if that is a later one. */
  trunk: Snapshot.optional(),
  module: z.string(),
  prover: ProverChoice.nullable(),
  forbidden: z.array(z.string()),
  tasks: z.array(Task),
});

/** A landed patch to take out again: the body from before it, and the ids of its helpers. */
export const Undo = z.object({ id: z.string(), body: z.string(), helpers: z.array(z.string()) });
export type Undo = z.infer<typeof Undo>;

/** What was built of one portion of a batch: an archive of build outputs, and a list of modules with their audits. */
export const BuiltPortion = z.object({ outputs: BlobId, audits: BlobId });
export type BuiltPortion = z.infer<typeof BuiltPortion>;

export const IntegrateJobSpec = z.object({
  kind: z.literal("integrate"),
  trunk: Snapshot,
  patches: z.array(Patch),
  /** Of the patches, those whose values a person approved. */
  approved: z.array(z.string()),
  undo: z.array(Undo),
  refutations: z.array(Refutation),
  /** Workers may soon need this commit, so its build outputs are to be shared. */
  share: z.boolean(),
  /** What other workers have built of this batch. */
  portions: z.array(BuiltPortion).optional(),
});
export type IntegrateJobSpec = z.infer<typeof IntegrateJobSpec>;

/** Builds and audits these modules of a batch and their imports, with all of the batch's patches to them. */
export const PortionJobSpec = IntegrateJobSpec.pick({ trunk: true, patches: true, approved: true }).extend({
  kind: z.literal("portion"),
  modules: z.array(z.string()),
});
export type PortionJobSpec = z.infer<typeof PortionJobSpec>;

export const JobSpec = z.discriminatedUnion("kind", [
  IndexJobSpec,
  ProveJobSpec,
  IntegrateJobSpec,
  PortionJobSpec,
  EvalJobSpec,
  FormalizeJobSpec,
]);
export type JobSpec = z.infer<typeof JobSpec>;

const lease = { run: Identifier, job: Identifier, attempt: z.int() };

/** One attempt at a job, as a worker receives it. */
export const Assignment = z.object({
  ...lease,
  /** The run's blobs are stored under its key. */
  key: Identifier,
  lane: JobPlan.shape.lane,
  origin: Origin,
  settings: Settings,
  order: JobSpec,
});
export type Assignment = z.infer<typeof Assignment>;

export const TheoremResult = z.object({
  kind: z.literal("theorem"),
  id: z.string(),
  snapshot: CommitId,
  outcome: z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("proved"), patch: Patch }),
    z.object({ kind: z.literal("refuted"), refutation: Refutation }),
    z.object({
      kind: z.literal("failed"),
      reason: z.string(),
      candidates: z.array(KeptCandidate.omit({ prover: true })),
      /** It fills some of the holes. */
      part: Patch.optional(),
      /** By the key of each goal that a search has left: what was tried there. */
      tried: z.record(z.string(), z.string()).optional(),
    }),
    z.object({ kind: z.literal("out-of-budget") }),
  ]),
});
export type TheoremResult = z.infer<typeof TheoremResult>;

/** A conversation so far, saved so that another attempt can go on from it. `at` orders those that come twice or late. */
export const CheckpointResult = z.object({
  kind: z.literal("checkpoint"),
  member: z.string(),
  prover: z.string(),
  transcript: BlobId,
  at: z.number(),
});

/** `retry` says where it may yet succeed: on the next snapshot, as another proof, or only after a person's edit. */
export const Rejection = z.object({
  id: z.string(),
  reason: z.string(),
  retry: z.enum(["snapshot", "prover", "never"]),
});
export type Rejection = z.infer<typeof Rejection>;

export const IntegratedResult = z.object({
  kind: z.literal("integrated"),
  parent: CommitId,
  /** The parent again, where nothing could land. */
  trunk: Snapshot,
  landed: z.array(z.string()),
  rejected: z.array(Rejection),
  /** For each refutation that built: the audit of its module, with the refutation in it. */
  refuted: z.array(z.object({ id: z.string(), audit: BlobId })),
  /** What the build says that it did not say before. */
  warnings: z.array(z.object({ id: z.string(), message: z.string() })),
  seconds: z.number(),
});
export type IntegratedResult = z.infer<typeof IntegratedResult>;

export const PortionResult = IntegratedResult.pick({ parent: true, rejected: true, seconds: true }).extend({
  kind: z.literal("portion"),
  /** It is null where no patch passed. */
  built: BuiltPortion.nullable(),
});
export type PortionResult = z.infer<typeof PortionResult>;

/**
 * The last word on an attempt. `unable`: this worker cannot do the run's work. `denied`: its key or endpoint does not
 * work for the job's model. `fatal`: no worker can do the work, until the user mends something.
 */
export const EndedResult = z.object({
  kind: z.literal("ended"),
  how: z.enum(["done", "handed-back", "fault", "unable", "denied", "fatal"]),
  detail: z.string(),
});

export type EndedResult = z.infer<typeof EndedResult>;

export const JobResult = z.discriminatedUnion("kind", [
  TrialResult,
  TheoremResult,
  CheckpointResult,
  z.object({ kind: z.literal("indexed"), origin: CommitId, trunk: Snapshot, seconds: z.number() }),
  IntegratedResult,
  PortionResult,
  EndedResult,
  FormalizeResult,
]);
export type JobResult = z.infer<typeof JobResult>;

/** `seconds` is how long the member that it is about had been in hand. */
export const ResultMessage = z.object({ ...lease, finding: JobResult, seconds: z.number().optional() });
export type ResultMessage = z.infer<typeof ResultMessage>;
