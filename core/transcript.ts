/**
 * A conversation with a model, as it is stored. After the task, replies and answers take turns. When the conversation
 * grows too long, a restart sums it up, and the model sees only the task and what follows the last restart.
 */
import { z } from "zod";
import { Nanodollars, Tokens } from "./money.js";

export const ToolSpec = z.object({
  name: z.string(),
  description: z.string(),
  /** A JSON Schema. */
  input: z.record(z.string(), z.unknown()),
});
export type ToolSpec = z.infer<typeof ToolSpec>;

/** `input` is the JSON text that the model wrote, which may be broken. */
const ToolCall = z.object({ kind: z.literal("call"), id: z.string(), name: z.string(), input: z.string() });
export type ToolCall = z.infer<typeof ToolCall>;

const ReplyBlock = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("text"), text: z.string() }),
  z.object({ kind: z.literal("thinking"), text: z.string(), signature: z.string() }),
  z.object({ kind: z.literal("redacted"), data: z.string() }),
  ToolCall,
]);
export type ReplyBlock = z.infer<typeof ReplyBlock>;

const Reply = z.object({
  kind: z.literal("reply"),
  blocks: z.array(ReplyBlock),
  stop: z.enum(["done", "cut-off", "refused"]),
  /** Null where the server did not say. The cost is then the call's whole reservation. */
  tokens: Tokens.nullable(),
  cost: Nanodollars,
});
export type Reply = z.infer<typeof Reply>;

/** What goes back to the model: one result for each call of the reply before it, and perhaps some words. */
const Answer = z.object({
  kind: z.literal("answer"),
  results: z.array(z.object({ id: z.string(), text: z.string(), isError: z.boolean() })),
  text: z.string(),
  /** Set where the words ask for a summary, or for anything at all after a reply that did nothing. */
  asks: z.enum(["summary", "action"]).optional(),
});
export type Answer = z.infer<typeof Answer>;

/** A new conversation starts here, from the task and this summary. */
const Restart = z.object({ kind: z.literal("restart"), summary: z.string() });

const TranscriptStep = z.discriminatedUnion("kind", [Reply, Answer, Restart]);
export type TranscriptStep = z.infer<typeof TranscriptStep>;

/** A call that waits in a provider's batch. */
export const PendingCall = z.object({ call: z.string(), batch: z.string(), worstCase: Nanodollars });
export type PendingCall = z.infer<typeof PendingCall>;

/**
 * All that it takes to go on with a conversation on another worker. It keeps its own prompt and tools, because
 * the model's thinking is valid only after the very bytes that preceded it.
 */
export const Transcript = z.object({
  format: z.literal(1),
  role: z.string(),
  prover: z.string(),
  /** What it is about. It is resumed only for the same role, prover and subject. */
  subject: z.string(),
  system: z.string(),
  tools: z.array(ToolSpec),
  /** `shared` is the same for many conversations, and is cached for them all. */
  task: z.object({ shared: z.string(), own: z.string() }),
  entries: z.array(TranscriptStep),
  /** The time spent on replies and tools. Waiting for money or for a rate limit does not count. */
  seconds: z.number(),
  /** How it ended, in words. */
  ending: z.string().nullable(),
  /** `request` is a hash of what the call asks. */
  pending: PendingCall.extend({ request: z.string() }).optional(),
});
export type Transcript = z.infer<typeof Transcript>;

export function repliesOf(steps: readonly TranscriptStep[]): Reply[] {
  return steps.filter((step) => step.kind === "reply");
}

export function callsOf(reply: Pick<Reply, "blocks">): ToolCall[] {
  return reply.blocks.filter((block) => block.kind === "call");
}

export function textOf(reply: Pick<Reply, "blocks">): string {
  return reply.blocks.flatMap((block) => (block.kind === "text" ? [block.text] : [])).join("\n\n");
}

/** A call's arguments, or nothing where they are not a JSON object. */
export function argumentsOf(call: ToolCall): Record<string, unknown> | undefined {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(call.input || "{}"));
  } catch {
    return undefined;
  }
}

export function promptTokens({ input, cacheRead, cacheWrite }: Tokens): number {
  return input + cacheRead + cacheWrite;
}

function indent(text: string): string {
  return text.replace(/^(?=.)/gm, "  ");
}

function renderBlock(block: ReplyBlock): string[] {
  switch (block.kind) {
    case "text":
      return [block.text];
    case "thinking":
      return block.text ? [`(thinking)\n${indent(block.text)}`] : [];
    case "redacted":
      return [];
    case "call": {
      const fields = Object.entries(argumentsOf(block) ?? { "broken arguments": block.input }).map(([name, value]) => {
        const text = typeof value === "string" ? value : JSON.stringify(value);
        return indent(text.includes("\n") ? `${name}:\n${indent(text)}` : `${name}: ${text}`);
      });
      return [[`> ${block.name}`, ...fields].join("\n")];
    }
  }
}

/** A step as plain text, for a person or for a model that is reminded of it. */
export function renderStep(step: TranscriptStep): string {
  switch (step.kind) {
    case "reply":
      return step.blocks.flatMap(renderBlock).join("\n\n") || "(an empty reply)";
    case "answer":
      return [...step.results, { text: step.text, isError: false }]
        .filter(({ text }) => text !== "")
        .map(({ text, isError }) => `< ${isError ? "error" : "answer"}\n${indent(text)}`)
        .join("\n\n");
    case "restart":
      return `=== A new conversation starts, from the task and this summary\n\n${step.summary}`;
  }
}
