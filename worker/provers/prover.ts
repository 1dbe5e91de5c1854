import type { Logger } from "pino";
import type { RunBlobs } from "../../core/blobs.js";
import type { Issue, IssueDraft } from "../../core/issue.js";
import type { SourceProof } from "../../core/job.js";
import type { CallTerms, Price, Tokens } from "../../core/money.js";
import type { AssistantName, BlobId, Declaration } from "../../core/project.js";
import type { Candidate, OpenHole, Proof, SharedLemma } from "../../core/prove/patch.js";
import type { Limits, ProverChoice } from "../../core/settings.js";
import type { Checker, Project } from "../../workspace/assistant.js";

export interface ProofTask {
  toolchain?: string;
  assistant: AssistantName;
  declaration: Declaration;
  /** Why earlier attempts failed, and why the judge refused any. */
  notes: string[];
  /** By the key of a goal: what the search has tried there. */
  tried?: Record<string, string>;
  /** Names that the proof may not use, because they are refuted or rest on something that is. */
  forbidden: string[];
  /** In a formalization: the source's statement and proof, and our names for what that proof cites. */
  source: SourceProof | null;
  /** How many stated lemmas a split may still add. At zero, there is no splitting. */
  lemmasLeft: number;
  /** The last checkpoint of an unfinished conversation of this prover on this theorem. */
  checkpoint: BlobId | null;
}

/** One HTTP request to a model. A retry is another call, with another id. */
export interface ModelCall {
  id: string;
  model: string;
  role: string;
  /** The most that it can cost, in nanodollars. */
  worstCase: number;
  terms: CallTerms;
}

/** The run's ledger, as one theorem or task sees it. */
export interface Meter {
  /**
   * Resolves once the reservation is in the log. It waits while the coordinator is away, while the fleet backs off
   * from this model, and while calls in flight may yet free enough money. `left` is what could still be reserved.
   */
  reserve(
    call: ModelCall,
  ): Promise<{ kind: "granted" } | { kind: "exhausted"; budget: "run" | "theorem"; left: number }>;
  /** What the call used: no tokens, if it was refused. With null the cost is unknown, and stays charged in full. */
  settle(id: string, tokens: Tokens | null): void;
  /** Makes the whole fleet wait before it calls this model again. */
  backOff(model: string, seconds: number): void;
}

/** What belongs to the worker and never to a run. */
export interface ProverSetup {
  /** The `command` prover's shell command, and the folder where it runs. */
  command?: { line: string; cwd: string };
  /** Base URLs by model. */
  endpoints: Record<string, string>;
  /** Holds the keys. */
  env: NodeJS.ProcessEnv;
}

/** What any conversation with a model needs, whatever its role. */
export interface ModelContext {
  choice: ProverChoice;
  setup: ProverSetup;
  limits: Limits;
  prices: Record<string, Price>;
  /** The project's own advice. */
  guidance?: string;
  /** An evaluation's calls go into batches. */
  batch?: boolean;
  /** Shows those who watch the run what it is doing. */
  tell(activity: string): void;
  meter: Meter;
  blobs: RunBlobs;
  /** Tells the coordinator, durably, where the conversation stands. It is also what `transcript` shows. */
  saveCheckpoint(transcript: BlobId): Promise<void>;
  issues: { list(): Promise<Issue[]>; file(draft: IssueDraft): Promise<Issue> };
  /** The worker is draining: start no other turn, and stop. */
  draining: AbortSignal;
  /** The job is over: stop at once, by throwing. */
  signal: AbortSignal;
  log: Logger;
}

/** Another small declaration, which a conversation may prove beside its own. */
export interface Sibling {
  declaration: Declaration;
  checker: Checker;
  /** It has no prover of its own yet. */
  isWaiting(): boolean;
  accept(proof: Proof): Promise<void>;
  /** Its own prover reads the note. */
  reject(note: string): void;
}

/** The lemmas that the run's provers have published. */
export interface SharedLemmas {
  list(): Promise<SharedLemma[]>;
  /** Gives the lemma that the run keeps: this one, or an earlier one with its name or its statement. */
  publish(lemma: SharedLemma): Promise<SharedLemma>;
}

export interface ProverContext extends ModelContext {
  lemmas: SharedLemmas;
  /** The texts of the project's definitions that the statement reaches. */
  definitions(): Promise<string[]>;
  /** A file of the project with the proofs that have landed. */
  landed?(path: string): Promise<string | null>;
  /** After `release`, they get provers of their own. */
  siblings?: { others: Sibling[]; release(): void };
  checker: Checker;
  project: Pick<Project, "root" | "libraries">;
}

export type ProverOutcome =
  /** `proof` is what the checker returned. */
  | { kind: "proved"; proof: Proof }
  /** `proof` has passed `checker.refute`. */
  | { kind: "refuted"; proof: string }
  /** The best `candidates` are checked again, for free, on later snapshots. `part` fills some of the holes. */
  | { kind: "failed"; reason: string; candidates: Candidate[]; part?: Proof; open?: OpenHole[] }
  /** No attempt is used up: the theorem goes on from its checkpoint, elsewhere or with more money. */
  | { kind: "stopped"; cause: "budget" | "drain" };

/**
 * An `InputError` from `attempt` (a wrong key, an unknown model) stops the whole run with its message. Any other
 * error is a fault of the machine: the theorem is tried again.
 */
export interface Prover {
  /** What a worker so set up lacks for it, or nothing. */
  lacks(setup: ProverSetup): string | undefined;
  attempt(task: ProofTask, context: ProverContext): Promise<ProverOutcome>;
}
