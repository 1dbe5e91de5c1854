import { z } from "zod";
import { OnBroken } from "./broken.js";
import { Nanodollars, Price } from "./money.js";

export const LARGEST_PRIORITY = 1_000_000;

export const LONGEST_GUIDANCE = 30_000;

export const ProverKind = z.enum(["tactics", "command", "anthropic", "openai"]);
export type ProverKind = z.infer<typeof ProverKind>;

/** How hard a model thinks, from least to most. */
export const Reasoning = z.enum(["low", "medium", "high", "xhigh", "max"]);
export type Reasoning = z.infer<typeof Reasoning>;

export const ProverChoice = z.object({
  kind: ProverKind,
  /** Set for the kinds that call a model, and only for them. */
  model: z.string().optional(),
  /** Makes it count as another prover: for `command` on a local fleet a hash of the command, and for `tactics` its effort. */
  variant: z.string().optional(),
  /** Without it, the model's own default holds. */
  reasoning: Reasoning.optional(),
});
export type ProverChoice = z.infer<typeof ProverChoice>;

/** As users write and read it: `tactics`, `anthropic:claude-opus-5-5`, `openai:prover@high`. */
export function proverLabel({ kind, model, reasoning }: ProverChoice): string {
  const level = reasoning ? `@${reasoning}` : "";
  return model ? `${kind}:${model}${level}` : kind;
}

/** Whether two choices are one prover, so that a failure of one is a failure of the other. */
export function isSameProver(a: ProverChoice, b: ProverChoice): boolean {
  return a.kind === b.kind && a.model === b.model && a.variant === b.variant && a.reasoning === b.reasoning;
}

/** What one prover may use on one theorem. */
export const Limits = z.object({
  /** Of a model's conversation. */
  turns: z.int().positive().default(40),
  seconds: z.number().positive().default(1800),
  /** Of one check. */
  checkSeconds: z.number().positive().default(120),
  /** Scales the work that `tactics` may do. */
  effort: z.number().positive().default(1),
});
export type Limits = z.infer<typeof Limits>;

/** What a run may be given anew each time that it is resumed. */
export const Settings = z.object({
  provers: z.array(ProverChoice),
  budget: Nanodollars.nullable(),
  theoremBudget: Nanodollars.nullable(),
  /** Of every model that the run may call. */
  prices: z.record(z.string(), Price),
  allowAxioms: z.array(z.string()),
  limits: Limits,
  /** Only `prove` has this. */
  onBroken: OnBroken.optional(),
  /** The project's own advice, which every model reads. */
  guidance: z.string().max(LONGEST_GUIDANCE).optional(),
  /** Proofs are shortened before they land. */
  polish: z.boolean().optional(),
  /** An evaluation calls Anthropic's models through Message Batches. */
  batch: z.boolean().optional(),
});
export type Settings = z.infer<typeof Settings>;

export const Scope = z.object({
  targets: z.array(z.string()),
  only: z.array(z.string()),
  exclude: z.array(z.string()),
  /** One file of the project, or the declaration at one of its lines. */
  place: z.object({ file: z.string(), line: z.int().positive().optional() }).optional(),
});
export type Scope = z.infer<typeof Scope>;
