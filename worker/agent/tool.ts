import { z } from "zod";
import { argumentsOf, type ToolCall, type ToolSpec } from "../../core/transcript.js";

/** Ends the conversation. `words` say how, in its transcript. */
export interface ToolEnding<Result> {
  kind: "end";
  result: Result;
  words: string;
}

export type ToolOutcome<Result> = { kind: "answer"; text: string; isError: boolean } | ToolEnding<Result>;

/** Whatever `run` throws is a fault of the machine. What is the model's fault goes back to it with `complain`. */
export interface Tool<Result> {
  spec: ToolSpec;
  /** It runs before the other calls of a reply, one of which may end the conversation. */
  goesFirst?: boolean;
  run(input: unknown): Promise<ToolOutcome<Result>>;
}

export function answer(text: string): ToolOutcome<never> {
  return { kind: "answer", text, isError: false };
}

/** An answer that tells the model what was wrong with its call. */
export function complain(text: string): ToolOutcome<never> {
  return { kind: "answer", text, isError: true };
}

export function end<Result>(result: Result, words: string): ToolOutcome<Result> {
  return { kind: "end", result, words };
}

/**
 * Keep the description and the schema the same from task to task: they are the start of the prompt that servers cache.
 */
export function tool<Input, Result = never>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  run: (input: Input) => Promise<ToolOutcome<Result>>,
): Tool<Result> {
  const { $schema: _dialect, ...input } = z.toJSONSchema(schema, { io: "input" });
  return {
    spec: { name, description, input },
    async run(given): Promise<ToolOutcome<Result>> {
      const parsed = schema.safeParse(given);
      return parsed.success ? run(parsed.data) : complain(`Wrong arguments:\n${z.prettifyError(parsed.error)}`);
    },
  };
}

export async function runCall<Result>(tools: readonly Tool<Result>[], call: ToolCall): Promise<ToolOutcome<Result>> {
  const chosen = tools.find(({ spec }) => spec.name === call.name);
  if (!chosen) {
    const names = tools.map(({ spec }) => spec.name).join(", ");
    return complain(`There is no tool ${call.name}. Use ${names}.`);
  }
  const input = argumentsOf(call);
  if (!input) return complain("The arguments are not a JSON object.");
  // Some models write null for an argument that they mean to leave out.
  const given = Object.entries(input).filter(([, value]) => value !== null);
  return chosen.run(Object.fromEntries(given));
}
