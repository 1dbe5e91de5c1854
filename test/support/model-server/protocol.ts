import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import type { Price, Tokens } from "../../../core/money.js";
import type { ModelRequest, Piece } from "./script.js";

export interface ServerOptions {
  /** The models that exist. By default, the known Claude models and `test-model`. */
  prices: Record<string, Price>;
  /** The server's tokenizer. At 1, prompts are as dear as any tokenizer could make them. */
  bytesPerToken: number;
  contextWindow: number;
  /** Without it, every prompt is billed as if its cache entries had expired. */
  caching: boolean;
  /** Ways in which OpenAI-compatible servers differ. */
  quirks: (
    | "no-tools"
    | "no-usage"
    | "no-key"
    | "max_completion_tokens"
    | "responses"
    | "reasoning"
    | "reasoning-beyond-limit"
  )[];
}

/** A request that the real API would refuse. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** False where a correct client could not have known: a wrong key, a small context window. */
    readonly violation = true,
  ) {
    super(message);
  }
}

export function demand(holds: unknown, message: string): asserts holds {
  if (!holds) throw new Refusal(400, message);
}

export function parse<T>(schema: z.ZodType<T>, body: unknown): T {
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw new Refusal(400, z.prettifyError(parsed.error));
  return parsed.data;
}

/** A piece as generated: a call has its id and its JSON text, which the token limit may have cut short. */
export type Generated =
  Exclude<Piece, { kind: "call" | "refuse" }> | { kind: "call"; id: string; name: string; json: string };

export interface Generation {
  pieces: Generated[];
  stop: "done" | "tools" | "length" | "refusal";
  output: number;
}

export interface Exchange {
  request: Omit<ModelRequest, "theorem" | "part">;
  /** Called when the response begins. Only then does the prompt enter the cache. */
  respond(generation: Generation): { tokens: Tokens; events: string[]; whole?: object };
}

export interface Protocol {
  keyOf(headers: IncomingHttpHeaders): string | undefined;
  accept(body: unknown, headers: IncomingHttpHeaders): Exchange;
  errorBody(status: number, message: string, code?: string): object;
  overloadedEvent: string;
}

export function countTokens(text: string, { bytesPerToken }: ServerOptions) {
  return Math.ceil(Buffer.byteLength(text) / bytesPerToken);
}

/** Pieces of a few characters, as a stream delivers them. */
export function fragments(text: string): string[] {
  return text.match(/[\s\S]{1,40}/gu) ?? [];
}

export function requireModel(model: string, { prices }: ServerOptions) {
  if (!prices[model]) throw new Refusal(404, `model: ${model}`, false);
}
