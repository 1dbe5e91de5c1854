import { z } from "zod";
import { demand } from "./protocol.js";

const cache_control = z.strictObject({ type: z.literal("ephemeral"), ttl: z.literal("1h").optional() }).optional();
const Text = z.strictObject({
  type: z.literal("text"),
  text: z.string().regex(/\S/, "text content blocks must contain non-whitespace text"),
  cache_control,
});
const Id = z.string().regex(/^[\w-]+$/);
const Block = z.discriminatedUnion("type", [
  Text,
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({
    type: z.literal("tool_use"),
    id: Id,
    name: z.string().min(1),
    input: z.record(z.string(), z.unknown()),
    cache_control,
  }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: Id,
    content: z.string(),
    is_error: z.boolean().optional(),
    cache_control,
  }),
]);
export type Block = z.infer<typeof Block>;

const asBlocks = (value: unknown) => (typeof value === "string" ? [{ type: "text", text: value }] : value);

/** The part of the Messages API that this server speaks. Any other field is refused, as `temperature` really is. */
export const MessagesRequest = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1).max(64_000),
  stream: z.literal(true),
  thinking: z
    .union([
      z.strictObject({ type: z.literal("adaptive") }),
      z.strictObject({ type: z.literal("enabled"), budget_tokens: z.int().min(1024) }),
    ])
    .optional(),
  output_config: z.strictObject({ effort: z.enum(["low", "medium", "high", "xhigh", "max"]) }).optional(),
  system: z.preprocess(asBlocks, z.array(Text)).default([]),
  tools: z
    .array(
      z.strictObject({
        name: z.string().regex(/^[\w-]{1,128}$/),
        description: z.string().optional(),
        input_schema: z.looseObject({ type: z.literal("object") }),
        cache_control,
      }),
    )
    .default([]),
  tool_choice: z.strictObject({ type: z.enum(["auto", "none"]) }).optional(),
  messages: z
    .array(
      z.strictObject({ role: z.enum(["user", "assistant"]), content: z.preprocess(asBlocks, z.array(Block).min(1)) }),
    )
    .min(1),
});
export type MessagesRequest = z.infer<typeof MessagesRequest>;

/** The API joins neighbouring messages of one role. */
export function joinTurns(messages: MessagesRequest["messages"]) {
  const turns: MessagesRequest["messages"] = [];
  for (const { role, content } of messages) {
    if (turns.at(-1)?.role === role) turns.at(-1)!.content.push(...content);
    else turns.push({ role, content: [...content] });
  }
  return turns;
}

export function checkTurns(turns: MessagesRequest["messages"]) {
  demand(turns[0]!.role === "user", "the first message must use the user role");
  demand(turns.at(-1)!.role === "user", "this model does not support assistant message prefill");
  const seen = new Set<string>();
  let awaited: string[] = [];
  for (const [at, { role, content }] of turns.entries()) {
    const allowed = role === "user" ? ["text", "tool_result"] : ["text", "thinking", "tool_use"];
    for (const { type } of content) demand(allowed.includes(type), `messages.${at}: ${type} is not for the ${role}`);
    if (role === "assistant") {
      demand(content.at(-1)!.type !== "thinking", `messages.${at}: the final block cannot be thinking`);
      awaited = content.flatMap((block) => (block.type === "tool_use" ? [block.id] : []));
      for (const id of awaited) demand(!seen.has(id) && seen.add(id), `messages.${at}: tool_use ids must be unique`);
      continue;
    }
    const results = content.filter((block) => block.type === "tool_result");
    for (const { tool_use_id, content: text, is_error } of results) {
      demand(awaited.includes(tool_use_id), `messages.${at}: unexpected tool_use_id ${tool_use_id} in a tool_result`);
      demand(text || !is_error, `messages.${at}: content cannot be empty if is_error is true`);
    }
    const leading = content.slice(0, awaited.length).map((block) => block.type === "tool_result" && block.tool_use_id);
    demand(
      results.length === awaited.length && awaited.every((id) => leading.includes(id)),
      `messages.${at}: tool_use ids were found without one tool_result block each immediately after`,
    );
  }
}
