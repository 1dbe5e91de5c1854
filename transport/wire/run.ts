// Codecs of what a run is: its submission, and the artifacts that it leaves.
import { z } from "zod";
import type { EvalSpec } from "../../core/eval/schema.js";
import type { FormalizeSpec } from "../../core/formalize/schema.js";
import { Identifier } from "../../core/job.js";
import { RunSpec } from "../../core/log/event.js";
import { Priority } from "../../core/log/run.js";
import { AssistantName, Origin } from "../../core/project.js";
import { RunArtifacts } from "../../core/report.js";
import { type ProverChoice, Reasoning, type Scope, Settings } from "../../core/settings.js";
import type * as proto from "../../proto/generated/fleet.js";
import {
  type Codec,
  decodeField,
  enumeration,
  flag,
  keyedList,
  list,
  map,
  message,
  nullable,
  number,
  oneof,
  optional,
  optionalList,
  text,
  texts,
  validated,
  word,
} from "./codec.js";
import { protocol } from "./common.js";

export const Submission = z.object({
  key: Identifier,
  spec: RunSpec,
  origin: Origin,
  settings: Settings,
  attended: z.boolean(),
  /** Start another run, even if one with this key exists. */
  fresh: z.boolean(),
  /** Another run, whose proofs this one starts from. */
  carry: Identifier.optional(),
  priority: Priority.optional(),
  setupId: Identifier.optional(),
});
export type Submission = z.infer<typeof Submission>;

const proverChoice = message<ProverChoice, proto.ProverChoice>({
  kind: enumeration({
    tactics: "KIND_TACTICS",
    command: "KIND_COMMAND",
    anthropic: "KIND_ANTHROPIC",
    openai: "KIND_OPENAI",
  }),
  model: optional(text),
  variant: optional(text),
  reasoning: optional(word(Reasoning)),
});

type Models = FormalizeSpec["models"];
type Advisers = Pick<Models, "designer" | "reteller">;
/** The spec as the proto has it, with the advisers beside the other roles' models. */
type SplitSpec = Omit<FormalizeSpec, "command" | "models"> & Advisers & { models: Omit<Models, keyof Advisers> };

const splitSpec = message<SplitSpec, proto.FormalizeSpec>({
  project: text,
  book: text,
  models: keyedList({
    key: enumeration({
      sketcher: "ROLE_SKETCHER",
      maintainer: "ROLE_MAINTAINER",
      polisher: "ROLE_POLISHER",
      "mathematical-reviewer": "ROLE_MATHEMATICAL_REVIEWER",
      "engineering-reviewer": "ROLE_ENGINEERING_REVIEWER",
      triage: "ROLE_TRIAGE",
      scan: "ROLE_SCAN",
      progress: "ROLE_PROGRESS",
    }),
    value: proverChoice,
  }),
  imports: texts,
  yes: flag,
  stopAfter: nullable(enumeration({ sketch: "STAGE_SKETCH" })),
  review: enumeration({ changes: "REVIEW_CHANGES", all: "REVIEW_ALL" }),
  revisions: number,
  polish: flag,
  designer: optional(proverChoice),
  reteller: optional(proverChoice),
});

const formalizeSpec: Codec<Omit<FormalizeSpec, "command">, proto.FormalizeSpec> = {
  encode: ({ models: { designer, reteller, ...models }, ...spec }) =>
    splitSpec.encode({ ...spec, models, designer, reteller }),
  decode(wire): Omit<FormalizeSpec, "command"> {
    const { designer, reteller, ...spec } = splitSpec.decode(wire);
    return { ...spec, models: { ...spec.models, ...(designer && { designer }), ...(reteller && { reteller }) } };
  },
};

const reviewers: Codec<[ProverChoice, ProverChoice], proto.EvalSpec_Reviewers> = {
  encode: ([first, second]) => ({ first: proverChoice.encode(first), second: proverChoice.encode(second) }),
  decode: ({ first, second }) => [
    decodeField("first", proverChoice, first),
    decodeField("second", proverChoice, second),
  ],
};

const evalSpec = message<Omit<EvalSpec, "command">, proto.EvalSpec>({
  project: text,
  file: text,
  set: text,
  tasks: list(enumeration({ proof: "TASK_PROOF", choice: "TASK_CHOICE", answer: "TASK_ANSWER" })),
  protocols: list(protocol),
  hints: enumeration({ without: "HINTS_WITHOUT", with: "HINTS_WITH", both: "HINTS_BOTH" }),
  temperature: optional(number),
  grader: nullable(proverChoice),
  reviewers: nullable(reviewers),
});

const scope = message<Scope, proto.Scope>({
  targets: texts,
  only: texts,
  exclude: texts,
  place: optional(message({ file: text, line: optional(number) })),
});

const runSpec = oneof<"command", RunSpec, proto.RunSpec>("command", {
  prove: message({ project: text, scope }),
  formalize: formalizeSpec,
  eval: evalSpec,
});

const origin = message<Origin, proto.Origin>({
  assistant: word(AssistantName),
  toolchain: text,
  commit: text,
  bundle: text,
  dependencies: list(message({ name: text, archive: text })),
  head: nullable(text),
  untracked: texts,
});

const RATES = {
  input: number,
  output: number,
  cacheRead: number,
  cacheWrite: number,
  cacheWriteHour: optional(number),
};

const settings = message<Settings, proto.Settings>({
  provers: list(proverChoice),
  budget: nullable(number),
  theoremBudget: nullable(number),
  prices: map(message({ ...RATES, tiers: optionalList(message({ ...RATES, above: number })) })),
  allowAxioms: texts,
  limits: message({ turns: number, seconds: number, checkSeconds: number, effort: number }),
  onBroken: optional(
    enumeration({ stop: "ON_BROKEN_STOP", "keep-going": "ON_BROKEN_KEEP_GOING", repair: "ON_BROKEN_REPAIR" }),
  ),
  guidance: optional(text),
  polish: optional(flag),
  batch: optional(flag),
});

export const submission = validated(
  Submission,
  message<Submission, proto.Submission>({
    key: text,
    spec: runSpec,
    origin,
    settings,
    attended: flag,
    fresh: flag,
    carry: optional(text),
    priority: optional(number),
    setupId: optional(text),
  }),
);

export const runArtifacts = validated(
  RunArtifacts,
  message<RunArtifacts, proto.RunArtifacts>({
    run: text,
    key: text,
    spec: runSpec,
    origin,
    settings,
    trunk: nullable(message({ commit: text, manifest: text })),
    conversations: list(message({ member: text, prover: text, transcript: text })),
  }),
);
