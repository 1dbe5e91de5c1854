/**
 * What the log holds. An event is either a fact, such as a worker's result, or a decision that the coordinator has
 * taken, such as to park a theorem. Whatever depends on a limit or a choice is a decision, and the event spells it out.
 */
import { z } from "zod";
import { EVAL_EVENTS } from "../eval/events.js";
import { EvalSpec } from "../eval/schema.js";
import { FormalizeEvent } from "../formalize/events.js";
import { FormalizeSpec } from "../formalize/schema.js";
import { IssueDraft } from "../issue.js";
import { Identifier, JobPlan } from "../job.js";
import { Nanodollars, Tokens } from "../money.js";
import { BlobId, Origin } from "../project.js";
import { PROVING_EVENTS } from "../prove/events.js";
import { SharedLemma } from "../prove/patch.js";
import { ProveSpec } from "../prove/state.js";
import { Settings } from "../settings.js";
import { GrantedReservation, OwnerMoney, RunMoney } from "./ledger.js";
import { Awaited, LimitReached, Priority, RunState } from "./run.js";
import { fleetEvent, runEvent } from "./schemas.js";

/** What makes a run the run that it is. `project` is a path on the submitter's machine, which only it uses. */
export const RunSpec = z.discriminatedUnion("command", [EvalSpec, ProveSpec, FormalizeSpec]);
export type RunSpec = z.infer<typeof RunSpec>;

export const ReleaseCause = z.enum(["lost", "fault", "unable", "handed-back", "requeued", "silent", "stalled"]);
export type ReleaseCause = z.infer<typeof ReleaseCause>;

const lease = { job: Identifier, attempt: z.int() };

export const Event = z.discriminatedUnion("type", [
  fleetEvent("claimed", { coordinator: z.string() }),
  fleetEvent("resigned", {}),
  fleetEvent("drain-set", { worker: z.string(), draining: z.boolean() }),
  fleetEvent("rate-limited", { model: z.string(), until: z.number() }),
  /** The log goes on from an earlier state than it had reached. `losses` were committed in what is gone. */
  fleetEvent("recovered", { notice: z.string(), losses: z.array(RunMoney), ownerLosses: z.array(OwnerMoney) }),

  /** Starts a run, or resumes it. */
  runEvent("submitted", {
    key: Identifier,
    spec: RunSpec,
    origin: Origin,
    settings: Settings,
    attended: z.boolean(),
    /** Another run, whose proofs this one starts from. */
    carry: Identifier.optional(),
    /** The name of the token that starts it. A run that is resumed keeps its owner. */
    owner: z.string().optional(),
    /** Without it, a new run has 0 and one that is resumed keeps its own. */
    priority: Priority.optional(),
    setupId: Identifier.optional(),
  }),
  runEvent("priority-set", { priority: Priority }),
  /** `input` blames the user's files or settings for a failure, rather than the fleet. */
  runEvent("state-set", {
    state: RunState,
    reason: z.string().nullable(),
    waitingFor: Awaited.optional(),
    input: z.boolean().optional(),
  }),
  runEvent("removed", {}),

  runEvent("queued", { jobs: z.array(JobPlan) }),
  runEvent("assigned", { ...lease, worker: z.string(), session: z.string() }),
  /** The job goes back to the queue, with this count of faults, and rests until `notBefore`. */
  runEvent("released", { ...lease, cause: ReleaseCause, detail: z.string(), faults: z.int(), notBefore: z.number() }),
  runEvent("settled", lease),
  runEvent("jobs-dropped", { jobs: z.array(Identifier) }),
  /** These members leave the jobs that have them, without a result. */
  runEvent("withdrawn", { members: z.array(z.string()) }),
  runEvent("conversation-saved", { member: z.string(), prover: z.string(), transcript: BlobId, savedAt: z.number() }),

  runEvent("budget-set", { nanodollars: Nanodollars }),
  runEvent("budget-exhausted", {}),
  runEvent("limit-reached", LimitReached.shape),
  runEvent("limit-lifted", {}),
  runEvent("reserved", { reservation: GrantedReservation }),
  /** Without tokens the cost is unknown, and the reservation stays charged. */
  runEvent("used", { call: z.string(), tokens: Tokens.nullable() }),

  runEvent("lemma-published", { lemma: SharedLemma }),
  runEvent("issue-filed", { issue: IssueDraft }),
  runEvent("issue-closed", { number: z.int(), resolution: z.string() }),

  ...PROVING_EVENTS,
  ...EVAL_EVENTS,
  FormalizeEvent,
]);
export type Event = z.infer<typeof Event>;
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;
export type RunEvent = Extract<Event, { run: string }>;
