// The codec of a run's report. What only one kind of run reports has a file of its own.
import { AssistantName } from "../../core/project.js";
import type {
  BrokenReport,
  CommonReport,
  CostReport,
  EvalAdditions,
  RunReport,
  Share,
  TheoremReport,
} from "../../core/report.js";
import type * as proto from "../../proto/generated/fleet.js";
import {
  type Codec,
  decodeField,
  enumeration,
  flag,
  list,
  message,
  nullable,
  number,
  optional,
  required,
  text,
  texts,
  textsIfAny,
  word,
} from "./codec.js";
import { runState, status, tokens } from "./common.js";
import { evalReport } from "./eval-report.js";
import { formalizeReport } from "./formalize-report.js";

/** The report's `oneof`: the kind of run, with what only that kind reports. */
type WireCommand = Pick<proto.RunReport, RunReport["command"]>;

const theoremReport = message<TheoremReport, proto.TheoremReport>({
  name: text,
  module: text,
  file: text,
  line: number,
  kind: enumeration({ proof: "KIND_PROOF", data: "KIND_DATA" }),
  status,
  prover: nullable(text),
  reason: nullable(text),
  holes: list(message({ line: number, column: number, goal: text, filled: flag, note: optional(text) })),
  axioms: textsIfAny,
  proof: optional(text),
  warnings: textsIfAny,
  parked: optional(flag),
  awaitsApproval: optional(flag),
  usd: optional(number),
});

const brokenReport = message<BrokenReport, proto.BrokenReport>({
  file: text,
  line: number,
  name: nullable(text),
  message: text,
  kind: enumeration({ proof: "KIND_PROOF", command: "KIND_COMMAND", module: "KIND_MODULE" }),
  column: optional(number),
  inScope: flag,
});

const shares = list(message<Share, proto.CostReport_Share>({ name: text, usd: number, calls: number, tokens }));

const costReport = message<CostReport, proto.CostReport>({
  usd: number,
  unconfirmedUsd: number,
  tokens,
  budgetUsd: nullable(number),
  savedByCachingUsd: number,
  forecastUsd: nullable(number),
  byModel: shares,
  byRole: shares,
  byWorker: shares,
  overbilled: textsIfAny,
});

const commonReport = message<Omit<CommonReport, "command">, Omit<proto.RunReport, keyof WireCommand>>({
  run: text,
  state: runState,
  reason: nullable(text),
  waitingFor: optional(enumeration({ budget: "AWAITED_BUDGET", approval: "AWAITED_APPROVAL", limit: "AWAITED_LIMIT" })),
  owner: nullable(text),
  priority: number,
  branch: text,
  counts: message({ proved: number, conditional: number, open: number, refuted: number, assumed: number }),
  theorems: list(theoremReport),
  cost: costReport,
  unbuilt: texts,
  broken: list(brokenReport),
  judgedBy: optional(message({ assistant: word(AssistantName), toolchain: text })),
});

function encodeCommand(report: RunReport): WireCommand {
  switch (report.command) {
    case "prove":
      return { prove: {} };
    case "formalize":
      return { formalize: formalizeReport.encode(required(report.formalization)) };
    case "eval":
      return { eval: evalReport.encode(report as EvalAdditions) };
  }
}

function decodeCommand(wire: WireCommand): Pick<RunReport, "command"> & Partial<RunReport> {
  if (wire.prove) return { command: "prove" };
  if (wire.formalize)
    return { command: "formalize", formalization: decodeField("formalize", formalizeReport, wire.formalize) };
  if (wire.eval) return { command: "eval", ...decodeField("eval", evalReport, wire.eval) };
  throw new Error("the report is of a kind of run that this version of Lemmafleet does not know");
}

export const runReport: Codec<RunReport, proto.RunReport> = {
  encode: (report) => ({ ...commonReport.encode(report), ...encodeCommand(report) }),
  decode(wire): RunReport {
    const { run, ...common } = commonReport.decode(wire);
    const { command, ...additions } = decodeCommand(wire);
    return { run, command, ...common, ...additions };
  },
};
