// The four calls that the released command line makes: Submit, Report, Holdings and Control. Each is decoded here, and
// the server has its successor answer it, so a coordinator implements only the successors.
import { z } from "zod";
import { RunState } from "../../core/log/run.js";
import { Nanodollars } from "../../core/money.js";
import { RunArtifacts } from "../../core/report.js";
import type * as proto from "../../proto/generated/fleet.js";
import { type Codec, flag, message, number, text, texts, validated, word } from "./codec.js";
import { type ControlRunReply, parseIssueNumber, Reason, type RunAction } from "./control.js";

const Action = z.enum(["pause", "resume", "cancel", "remove", "budget", "requeue", "approve", "reject", "close-issue"]);

interface ControlRequest extends proto.ControlRequest {
  action: z.infer<typeof Action>;
}

export function jsonDocument<Value>(schema: z.ZodType<Value>): Codec<Value, proto.Document> {
  return {
    encode: (value) => ({ json: JSON.stringify(value) }),
    decode: ({ json }) => schema.parse(JSON.parse(json)),
  };
}

/** A client of these calls refuses a spec with a role that it does not know. */
function withoutAdvisers(artifacts: RunArtifacts): RunArtifacts {
  if (artifacts.spec.command !== "formalize") return artifacts;
  const { designer: _designer, reteller: _reteller, ...models } = artifacts.spec.models;
  return { ...artifacts, spec: { ...artifacts.spec, models } };
}

const artifactsDocument = jsonDocument(RunArtifacts);

export const holdings: Codec<RunArtifacts, proto.Document> = {
  encode: (artifacts) => artifactsDocument.encode(withoutAdvisers(artifacts)),
  decode: artifactsDocument.decode,
};

export const controlRequest = message<ControlRequest, proto.ControlRequest>({
  run: text,
  action: word(Action),
  names: texts,
  reason: validated(Reason, text),
  nanodollars: validated(Nanodollars, number),
  failed: flag,
});

export const controlReply = message<ControlRunReply, proto.ControlReply>({
  run: text,
  state: word(RunState),
  affected: texts,
});

/** What a request to Control asks for, as ControlRun takes it. */
export function runActionOf({ run, action, names, reason, nanodollars, failed }: ControlRequest): RunAction {
  switch (action) {
    case "budget":
      return { kind: "setBudget", nanodollars };
    case "requeue":
      return { kind: "requeue", shards: names, failed };
    case "approve":
      return { kind: "approve", names };
    case "reject":
      return { kind: "reject", names, reason };
    case "close-issue":
      return { kind: "closeIssue", number: parseIssueNumber(run, String(names[0])), resolution: reason };
    default:
      return { kind: action };
  }
}
