// Codecs of what a worker and its coordinator say to each other.
import { z } from "zod";
import { Identifier } from "../../core/job.js";
import { Reservation } from "../../core/log/ledger.js";
import { Nanodollars, Tokens } from "../../core/money.js";
import type * as proto from "../../proto/generated/fleet.js";
import {
  type Codec,
  empty,
  flag,
  list,
  message,
  nullable,
  number,
  optional,
  text,
  texts,
  unchanged,
  validated,
  word,
} from "./codec.js";
import { tokens } from "./common.js";

const LONGEST_WORKER_NAME = 200;

export type Lease = proto.Lease;
export type JobStatus = proto.WorkerMessage_JobStatus;
export type Hello = proto.WorkerMessage_Hello;
export type Welcome = proto.CoordinatorMessage_Welcome;

export const CheckOutcomeKind = z.enum(["checked", "failed", "timed-out", "out-of-memory", "crashed"]);

export interface Heartbeat extends proto.WorkerMessage_Heartbeat {
  checks: (proto.WorkerMessage_Check & { outcome: z.infer<typeof CheckOutcomeKind> })[];
}

export interface Usage extends proto.WorkerMessage_Usage {
  tokens: Tokens | null;
}

export interface WorkerMessage {
  hello?: Hello;
  heartbeat?: Heartbeat;
  usage?: Usage;
  rateLimit?: proto.WorkerMessage_RateLimit;
  goodbye?: proto.Empty;
}

export type CoordinatorMessage = proto.CoordinatorMessage;

const HelloLimits = z.object({
  name: z.string().min(1).max(LONGEST_WORKER_NAME),
  session: Identifier,
  slots: z.int().positive(),
});

const heartbeat = message<Heartbeat, proto.WorkerMessage_Heartbeat>({
  leases: unchanged(),
  modules: texts,
  checks: list(message({ outcome: word(CheckOutcomeKind), seconds: validated(z.number(), number), cached: flag })),
  activity: text,
  leaving: flag,
  jobs: unchanged(),
  building: flag,
});

export const workerMessage = message<WorkerMessage, proto.WorkerMessage>({
  hello: optional(validated(HelloLimits, unchanged<Hello>())),
  heartbeat: optional(heartbeat),
  usage: optional(message({ run: text, call: text, tokens: nullable(validated(Tokens, tokens)) })),
  rateLimit: optional(message({ model: text, seconds: validated(z.number().nonnegative(), number) })),
  goodbye: optional(empty),
});

export const reservation = validated(
  Reservation,
  message<Reservation & { run: string }, proto.Reservation>({
    call: text,
    job: text,
    attempt: number,
    worker: text,
    theorem: text,
    account: text,
    role: text,
    model: text,
    nanodollars: number,
    terms: optional(message({ hourCache: optional(flag), batch: optional(flag) })),
    run: text,
  }),
);

const Admission = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["granted", "recalled"]) }),
  z.object({ kind: z.literal("wait"), seconds: z.number() }),
  z.object({ kind: z.literal("exhausted"), budget: z.enum(["run", "theorem"]), left: Nanodollars }),
]);

/** On the wire it is one flat message, in which each kind uses only its own fields. */
export const admission: Codec<z.infer<typeof Admission>, proto.Admission> = {
  encode: (value) => ({ seconds: 0, budget: "", left: 0, ...value }),
  decode: (wire) => Admission.parse(wire),
};
