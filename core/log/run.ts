/**
 * What every kind of run has, whatever its workflow.
 *
 * A run is `running` from when it is submitted. Its planner brings it to rest, as `waiting` or `finished`, or fails it.
 * A person pauses, resumes or cancels it. An event that gives a resting run something to do wakes it, and its planner
 * then looks again.
 */
import { z } from "zod";
import { Issue, type IssueDraft } from "../issue.js";
import { Identifier, JobPlan } from "../job.js";
import { Nanodollars } from "../money.js";
import { BlobId, Origin } from "../project.js";
import { SharedLemma } from "../prove/patch.js";
import { LARGEST_PRIORITY, Settings } from "../settings.js";
import { Ledger } from "./ledger.js";
import { keyedBy, mapOf, StringSet } from "./schemas.js";

/** Stands for the latest run wherever a run is named. */
export const LAST_RUN = "last";

export const RunState = z.enum(["running", "waiting", "paused", "finished", "cancelled", "failed"]);
export type RunState = z.infer<typeof RunState>;

/** What a waiting run needs from a person. */
export const Awaited = z.enum(["budget", "approval", "limit"]);
export type Awaited = z.infer<typeof Awaited>;

/** Of two runs, the one with the higher number goes first. */
export const Priority = z.int().min(-LARGEST_PRIORITY).max(LARGEST_PRIORITY);

/** A call was refused by a cap from outside the run, such as its owner's limit, under which so much was `left`. */
export const LimitReached = z.object({ left: Nanodollars, reason: z.string() });

export const Job = JobPlan.extend({
  /** Those of its members that have no result yet. `size` counts those that it started with. */
  members: StringSet,
  size: z.int(),
  attempt: z.int(),
  holder: z.object({ worker: z.string(), session: z.string() }).nullable(),
  /** When it was queued, or last changed hands. */
  since: z.number(),
  /** No worker is given it before this time. */
  notBefore: z.number(),
  faults: z.int(),
  /** The calls of its present attempt that are paid for, so that a repeated request does not reserve one again. */
  settledCalls: StringSet,
});
export type Job = z.infer<typeof Job>;

export const SavedConversation = z.object({
  prover: z.string(),
  transcript: BlobId,
  /** The worker's clock, which orders saves that arrive twice or late. */
  at: z.number(),
  /** The next attempt of the same prover goes on from it. */
  resumable: z.boolean(),
});
export type SavedConversation = z.infer<typeof SavedConversation>;

export const StoredRunBase = z.object({
  id: Identifier,
  /** Stands for the command, the project and the scope. Runs with one key share their blobs. */
  key: Identifier,
  /** The name of the token that started it. The fleet's own token has none. */
  owner: z.string().nullable().default(null),
  priority: Priority.default(0),
  origin: Origin,
  settings: Settings,
  /** It is worked on only while its command is there to watch. */
  attended: z.boolean(),
  /** Stands for the command, keys and endpoints of the workers that its command started. It uses no others. */
  setupId: Identifier.nullable().default(null),
  state: RunState,
  /** Why it is in that state, in words for a person. */
  reason: z.string().nullable(),
  waitingFor: Awaited.nullable(),
  /** Its failure is the fault of the user's files or settings. */
  inputFault: z.boolean(),
  createdAt: z.number(),
  /** When its command was last given, if that was after it was created. */
  resubmittedAt: z.number().nullable().default(null),
  progressAt: z.number(),
  /** Its unsettled jobs, in the order in which they last changed hands. */
  jobs: keyedBy(Job, ({ id }) => id),
  jobsMade: z.int(),
  /** By the member of a job that they are about. */
  conversations: mapOf(z.string(), z.array(SavedConversation)),
  ledger: Ledger,
  /** A call was refused for lack of money, and the budget has not been set since. */
  exhausted: z.boolean(),
  limitReached: LimitReached.nullable().default(null),
  issues: z.array(Issue),
  /** What its provers have published, oldest first. */
  lemmas: z.array(SharedLemma).default(() => []),
});

/** Other ways into a run's `jobs`. Only `jobs.ts` changes them, and a checkpoint leaves them out. */
export interface JobIndexes {
  queued: Set<Job>;
  running: Set<Job>;
  /** The job of the `slots` lane that has each member. A member is in one such job at most. */
  jobOfMember: Map<string, Job>;
}

export type RunBase = z.infer<typeof StoredRunBase> & JobIndexes;

export function wake(run: RunBase): void {
  if (run.state !== "waiting" && run.state !== "finished") return;
  run.state = "running";
  run.reason = null;
  run.waitingFor = null;
}

export function saveConversation(run: RunBase, member: string, saved: Omit<SavedConversation, "resumable">): void {
  const earlier = run.conversations.get(member) ?? [];
  if (earlier.some(({ prover, at }) => prover === saved.prover && at >= saved.at)) return;
  const others = earlier.filter(({ prover, resumable }) => prover !== saved.prover || !resumable);
  run.conversations.set(member, [...others, { ...saved, resumable: true }]);
}

/** The next attempt starts a new conversation, rather than being handed this one's ending again. */
export function endConversations(run: RunBase, member: string): void {
  for (const conversation of run.conversations.get(member) ?? []) conversation.resumable = false;
}

/** Issues are numbered from 1. */
export function issueOf(run: RunBase, number: number | null | undefined): Issue | undefined {
  return number ? run.issues[number - 1] : undefined;
}

export function isOpenIssue(run: RunBase, number: number | null | undefined): boolean {
  return issueOf(run, number)?.state === "open";
}

/** Gives the new issue's number. */
export function fileIssue(run: RunBase, draft: IssueDraft): number {
  const number = run.issues.length + 1;
  run.issues.push({ ...draft, number, state: "open", resolution: null });
  return number;
}

export function closeIssue(run: RunBase, number: number, resolution: string): void {
  const issue = issueOf(run, number);
  if (!issue) return;
  issue.state = "closed";
  issue.resolution = resolution;
}
