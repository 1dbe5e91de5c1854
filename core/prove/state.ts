/**
 * The state of proving, which `prove` and `formalize` runs both have.
 *
 * A hole is enlisted as a theorem, and provers take turns at it. What one finds is a patch or a refutation. A patch is
 * `waiting` for the merge queue, or first `proposed` to a person if it is a value. The judge's verdict makes it `landed`
 * or sends it back: to be checked again, to be proved anew, or to be `held` until a person edits the project. A landed
 * patch that turns out to lean on something refuted is `undoing` until the merge queue has taken it out again. A patch
 * that fills only some of the holes takes the same way, and leaves the theorem open when it lands: see `parts.ts`.
 *
 * A theorem's status is not here. That comes from the audit of the trunk.
 */
import { z } from "zod";
import { BuiltPortion, Identifier, Rejection } from "../job.js";
import { type JobIndexes, type RunBase, StoredRunBase } from "../log/run.js";
import { keyedBy, StringSet } from "../log/schemas.js";
import { CommitId, Snapshot } from "../project.js";
import { ProverChoice, Scope } from "../settings.js";
import { Candidate, KeptCandidate, Patch, Refutation } from "./patch.js";

export const ProveSpec = z.object({ command: z.literal("prove"), project: z.string(), scope: Scope });

/** What has happened to one hole. */
export const Theorem = z.object({
  id: z.string(),
  /** The hash of its statement. */
  statement: z.string(),
  /** It is a hole for a value, rather than for a proof. */
  data: z.boolean(),
  /** The keys of the goals that its holes for proofs have had. An index may lack them. */
  goals: z.array(z.string()).optional(),
  /** By the key of a goal: what the search tried there. */
  tried: z.record(z.string(), z.string()).optional(),
  /** The parts that have landed while it is still open, as one patch. */
  parts: Patch.optional(),
  /** False for a hole of an earlier origin, whose proofs are kept in case it comes back. */
  listed: z.boolean(),
  /** The theorem that it was split from. */
  parent: z.string().nullable(),
  /** The provers whose turn at this statement is over. */
  failedBy: z.array(ProverChoice),
  /** To be checked again, for free, on a snapshot other than `checkedOn`. The latest is first. */
  candidates: z.array(KeptCandidate),
  checkedOn: z.string().nullable(),
  /** Proofs that the judge or a reviewer has turned down. */
  refused: z.array(Candidate.extend({ reason: z.string() })),
  /** Why attempts failed. The latest is last. */
  notes: z.array(z.string()),
  /** A patch on its way to the trunk, and the prover whose turn it used. */
  found: z
    .object({
      patch: Patch,
      by: ProverChoice.nullable(),
      stage: z.enum(["proposed", "waiting", "held", "landed", "undoing"]),
    })
    .nullable(),
  refutation: Refutation.nullable(),
  /** How often what was found has been sent back in the present prover's turn. */
  rejections: z.int(),
  /** The leases whose patch or refutation has been taken in, so that none is taken twice. */
  heard: z.array(z.object({ job: Identifier, attempt: z.int() })),
  /** How many workers died while they held it. */
  deaths: z.int(),
  /** Why no prover is given it, until `requeue --failed`. */
  parked: z.string().nullable(),
});
export type Theorem = z.infer<typeof Theorem>;

/** A batch that is being built in portions. It lasts until the next verdict, or until the trunk is gone. */
const Division = z.object({
  /** Ids of the theorems whose patches it has. */
  patches: z.array(z.string()),
  built: z.array(BuiltPortion),
  /** They are sent back with the verdict, since some are to be checked again on the commit that it is about. */
  rejected: z.array(Rejection),
  /** The time of its slowest portion. */
  seconds: z.number(),
});

export const ProvingState = z.object({
  /** The last judged commit, and the one that provers work on. Both are null until the origin is indexed. */
  trunk: Snapshot.nullable(),
  snapshot: Snapshot.nullable(),
  /** The commit whose holes have been enlisted. */
  enlistedAt: CommitId.nullable(),
  lastBuild: z.object({ endedAt: z.number(), seconds: z.number() }),
  division: Division.optional(),
  theorems: keyedBy(Theorem, ({ id }) => id),
  /** Ids of the theorems whose refutation the judge has accepted. */
  refuted: StringSet,
});
export type ProvingState = z.infer<typeof ProvingState>;

/** Any run that proves theorems. */
export type ProvingRun = RunBase & { proving: ProvingState };

export const StoredProveRun = StoredRunBase.extend({
  command: z.literal("prove"),
  spec: ProveSpec,
  proving: ProvingState,
});
export type ProveRun = z.infer<typeof StoredProveRun> & JobIndexes;

export function emptyProvingState(createdAt: number): ProvingState {
  return {
    trunk: null,
    snapshot: null,
    enlistedAt: null,
    lastBuild: { endedAt: createdAt, seconds: 0 },
    theorems: new Map(),
    refuted: new Set(),
  };
}

export function newTheorem(id: string, statement: string): Theorem {
  return {
    id,
    statement,
    data: false,
    listed: false,
    parent: null,
    failedBy: [],
    candidates: [],
    checkedOn: null,
    refused: [],
    notes: [],
    found: null,
    refutation: null,
    rejections: 0,
    heard: [],
    deaths: 0,
    parked: null,
  };
}

export function listedTheorems({ proving }: ProvingRun): Theorem[] {
  return [...proving.theorems.values()].filter(({ listed }) => listed);
}

/** Those of the ids that the run has theorems for. */
export function theoremsNamed({ proving }: ProvingRun, ids: Iterable<string>): Theorem[] {
  return [...ids].flatMap((id) => proving.theorems.get(id) ?? []);
}

/** Whether it has a refutation that the judge has yet to see. */
export function hasUnjudgedRefutation({ proving }: ProvingRun, { id, refutation }: Theorem): boolean {
  return refutation !== null && !proving.refuted.has(id);
}

/** The theorem that a lemma was first split from, and how many splits lie between. */
export function ancestry(run: ProvingRun, theorem: Theorem): { root: Theorem; depth: number } {
  const parent = theorem.parent === null ? undefined : run.proving.theorems.get(theorem.parent);
  if (!parent) return { root: theorem, depth: 0 };
  const { root, depth } = ancestry(run, parent);
  return { root, depth: depth + 1 };
}

/** The lemmas that were split from a theorem, and theirs in turn. */
export function descendants(run: ProvingRun, id: string): Theorem[] {
  const children = listedTheorems(run).filter(({ parent }) => parent === id);
  return children.flatMap((child) => [child, ...descendants(run, child.id)]);
}
