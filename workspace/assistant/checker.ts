import type { CheckOutcome, Failure, ProcessFailure } from "../../core/outcome.js";
import type { Diagnostic } from "../../core/project.js";
import type { Candidate, OpenHole, Proof, SharedLemma } from "../../core/prove/patch.js";

/** What a run asks of a candidate, beyond that it checks. */
export interface CheckRules {
  /** Full names that a proof may not mention: refuted statements and what rests on them. */
  forbidden: readonly string[];
  /** Candidates that checked alone but that the judge refused. */
  refused: readonly (Candidate & { reason: string })[];
  allowAxioms: readonly string[];
  seconds: number;
  signal: AbortSignal;
}

export interface KnownDeclaration {
  name: string;
  type: string;
}

export interface SearchOptions {
  /** Where only some of the holes close, the search gives a proof with `holesLeft`, rather than nothing. */
  partly?: boolean;
  /** Is told of each hole that stays open. */
  onOpenHole?(hole: OpenHole): void;
}

export interface CheckOptions {
  /** Helpers may be left as holes. */
  split?: boolean;
  /** Helpers need not be named after the declaration. */
  anyName?: boolean;
  /** For `complete`: steps that fail go to the search too, and not only the draft's own holes. */
  replacesSteps?: boolean;
}

/** What the search has made of a draft. */
export interface Completion {
  outcome: CheckOutcome;
  /** The draft with the mends and the proofs that were found, and holes for the rest. */
  body: string;
}

/** A lemma that holds, with its text as a helper. */
export type CheckedLemma = Omit<SharedLemma, "module"> & { kind: "lemma" };

/** The fast checker, at one declaration. It advises; only the judge says "proved". */
export interface Checker {
  /** The declaration's text up to its body. */
  statement: string;
  /** Its body as it stands, with the holes. */
  body: string;
  /** The file up to the declaration. */
  preamble: string;
  /** The goal at each hole. */
  goals(): Promise<string[]>;
  /** `body` is a whole body or a bare term or `by` block; the proof that comes back holds it as a whole body. */
  check(candidate: Candidate, options?: CheckOptions): Promise<CheckOutcome>;
  /** Mends a draft that does not check where that is cheap, and has the search fill its holes. Gives nothing if neither helps. */
  complete?(draft: Candidate, effort: number, options?: CheckOptions): Promise<Completion | undefined>;
  /** Gives a shorter proof, or the same. */
  polish?(proof: Proof, effort: number): Promise<Proof>;
  /** Checks one whole lemma before the declaration, after the helpers that it needs. */
  checkLemma?(text: string, needed: string): Promise<CheckedLemma | Failure | ProcessFailure>;
  /** Checks a term or `by` block as a proof of the statement's negation that rests on nothing open. */
  refute(proof: string): Promise<CheckOutcome>;
  /** Runs commands in the declaration's scope, for their messages alone. */
  snippet(text: string): Promise<{ kind: "ran"; diagnostics: Diagnostic[] } | ProcessFailure>;
  /** Declarations in scope whose name holds every word of `name` and whose type mentions all `constants`. */
  find(query: { name?: string; constants?: string[]; limit: number }): Promise<KnownDeclaration[]>;
  /** The names in scope that are nearest to one that does not exist. */
  nearest(name: string, limit: number): Promise<KnownDeclaration[]>;
  /** The facts in scope that have most to do with the first goal. An assistant that cannot tell has no such method. */
  relevant?(limit: number): Promise<KnownDeclaration[]>;
  /** The keyless search: a checked proof, or nothing. */
  search(effort: number, options?: SearchOptions): Promise<Proof | undefined>;
  /** Tries small counterexamples: a proof that `refute` passed, or nothing. */
  counterexample(): Promise<string | undefined>;
  /** Tries to show that the statement's hypotheses cannot all hold: the tactic that does, or nothing. */
  contradiction?(): Promise<string | undefined>;
}
