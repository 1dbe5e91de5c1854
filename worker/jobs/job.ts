import type { Logger } from "pino";
import type { RunBlobs } from "../../core/blobs.js";
import type { Assignment, JobResult } from "../../core/job.js";
import type { ProverChoice } from "../../core/settings.js";
import type { Machine } from "../../workspace/machine.js";
import type { RunWorkspaces } from "../../workspace/workspaces.js";
import type { ModelContext, ProverSetup, SharedLemmas } from "../provers/prover.js";

/** A member of a job: its name, a task or a trial. */
export type Member = string | { id: string } | { member: string };

/** All that one attempt at a job may use. */
export interface JobContext {
  assignment: Assignment;
  blobs: RunBlobs;
  machine: Machine;
  workspaces: RunWorkspaces;
  setup: ProverSetup;
  log: Logger;
  /** Start nothing more: finish or checkpoint what has started. */
  draining: AbortSignal;
  /** Stop at once, by throwing. */
  signal: AbortSignal;
  /**
   * Works on each member in one of the worker's slots. Members that have not started when the job is recalled are left
   * out. One member's fault is thrown once the others have ended; an `InputError` also keeps the rest from starting.
   */
  eachInSlot<T extends Member>(members: readonly T[], work: (member: T) => Promise<void>): Promise<void>;
  /** For a conversation about `member`, which `account` pays for. Its checkpoints are filed under `member`. */
  model(choice: ProverChoice, about: { member: string; account: string }): ModelContext;
  lemmas: SharedLemmas;
  /** Resolves once the result is stored. */
  report(result: JobResult): Promise<void>;
}

/**
 * Returning ends the attempt: as done, or as handed back if it was recalled. An `InputError` fails the whole run, and any
 * other error is a fault of the machine, after which the job runs again.
 */
export type Handler<Spec> = (spec: Spec, job: JobContext) => Promise<void>;
