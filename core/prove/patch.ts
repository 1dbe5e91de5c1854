import { z } from "zod";

/** Far above any real proof, and far below what a message may hold. */
export const LONGEST_PROOF = 250_000;

/** A proof as a prover offers it: the declaration's whole new body, and private lemmas to stand before it. */
export const Candidate = z.object({ body: z.string().max(LONGEST_PROOF), helpers: z.string().max(LONGEST_PROOF) });
export type Candidate = z.infer<typeof Candidate>;

/** A candidate that a run keeps, with the body that it was made for, where that is known. */
export const KeptCandidate = Candidate.extend({ prover: z.string(), replaces: z.string().optional() });
export type KeptCandidate = z.infer<typeof KeptCandidate>;

/** A candidate that the checker passed. */
export const Proof = Candidate.extend({
  /** Full names of its helpers. */
  helperNames: z.array(z.string()),
  /** A hash of each one's statement, where the assistant gives one. */
  helperKeys: z.array(z.string()).optional(),
  /** Those of its helpers that are only stated. They become holes of their own: the proof is a split. */
  lemmas: z.array(z.string()),
  /** Messages that it adds to the build. */
  warnings: z.array(z.string()),
  /** It fills some of the declaration's holes for proofs, and leaves so many holes as they were. */
  holesLeft: z.int().positive().optional(),
});
export type Proof = z.infer<typeof Proof>;

export const Patch = Proof.extend({
  /** The declaration's id. */
  id: z.string(),
  /** The hash of the statement that was proved. */
  statement: z.string(),
  prover: z.string(),
  /** The body that it replaces, by which it is undone. */
  replaces: z.string(),
});
export type Patch = z.infer<typeof Patch>;

export const LONGEST_LEMMA = 20_000;

/** A lemma that a prover has published, with its whole `text`. */
export const SharedLemma = z.object({ name: z.string(), statement: z.string(), text: z.string(), module: z.string() });
export type SharedLemma = z.infer<typeof SharedLemma>;

/** A hole that a search has left. */
export interface OpenHole {
  goal: string;
  /** What was tried, and whether more effort could help, in whole sentences. */
  note: string;
  /** Why a proof that was found could not be used, as a sentence without a capital or a full stop. */
  refusal?: string;
}

/** A checked proof of a statement's negation. */
export const Refutation = z.object({ id: z.string(), statement: z.string(), prover: z.string(), proof: z.string() });
export type Refutation = z.infer<typeof Refutation>;

export function sameCandidate(a: Candidate, b: Candidate): boolean {
  return a.body === b.body && a.helpers === b.helpers;
}

/** A proof as a person or a reviewer sees it. */
export function proofText({ helpers, body }: Candidate): string {
  return `${helpers}\n\n${body}`.trim();
}
