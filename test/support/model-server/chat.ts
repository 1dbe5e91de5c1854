import { randomUUID } from "node:crypto";
import { z } from "zod";
import { prefixes } from "./prefix-cache.js";
import {
  countTokens,
  demand,
  fragments,
  type Generated,
  type Protocol,
  parse,
  Refusal,
  requireModel,
  type ServerOptions,
} from "./protocol.js";

const FRAMING = 4;
const CACHE = { shortest: 1024, step: 128 };
const STOPS = { done: "stop", tools: "tool_calls", length: "length", refusal: "content_filter" };

const JsonObject = z.string().refine((text) => {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}, "arguments must be a JSON object");

const Message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.enum(["system", "user"]), content: z.string() }),
  z.strictObject({ role: z.literal("tool"), content: z.string(), tool_call_id: z.string() }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.string().nullable(),
    reasoning_content: z.string().optional(),
    reasoning: z.string().optional(),
    tool_calls: z
      .array(
        z.strictObject({
          id: z.string(),
          type: z.literal("function"),
          function: z.strictObject({ name: z.string(), arguments: JsonObject }),
        }),
      )
      .min(1)
      .optional(),
  }),
]);

const ChatRequest = z.strictObject({
  model: z.string(),
  messages: z.array(Message).min(1),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
  temperature: z.number().min(0).max(2).optional(),
  reasoning_effort: z.string().optional(),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  tools: z
    .array(
      z.strictObject({
        type: z.literal("function"),
        function: z.strictObject({
          name: z.string().regex(/^[\w-]{1,64}$/),
          description: z.string().max(1024).optional(),
          parameters: z.looseObject({ type: z.literal("object") }),
        }),
      }),
    )
    .min(1)
    .optional(),
});

function checkOrder(messages: z.infer<typeof Message>[]) {
  let awaited = new Set<string>();
  for (const [at, message] of messages.entries()) {
    if (message.role === "tool") {
      demand(awaited.delete(message.tool_call_id), `messages.${at}: a tool message must answer a preceding tool call`);
      continue;
    }
    demand(awaited.size === 0, `messages.${at}: tool calls must be followed by a tool message for each`);
    demand(message.role !== "system" || at === 0, `messages.${at}: a system message must come first`);
    // Many chat templates insist on this.
    demand(message.role !== messages[at - 1]?.role, `messages.${at}: conversation roles must alternate`);
    if (message.role !== "assistant") continue;
    demand(message.content !== null || message.tool_calls, `messages.${at}: content or tool_calls is required`);
    awaited = new Set(message.tool_calls?.map(({ id }) => id));
  }
  demand(awaited.size === 0 && messages.at(-1)!.role !== "assistant", "the last reply has not been answered");
}

function deltasOf(piece: Generated, index: number, showsReasoning: boolean): object[] {
  if (piece.kind === "think") return showsReasoning ? [{ reasoning: "Let me see." }] : [];
  if (piece.kind === "text") return fragments(piece.text).map((content) => ({ content }));
  return [
    { tool_calls: [{ index, id: piece.id, type: "function", function: { name: piece.name, arguments: "" } }] },
    ...fragments(piece.json).map((text) => ({ tool_calls: [{ index, function: { arguments: text } }] })),
  ];
}

const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;

/** OpenAI's chat completions. Prefixes are cached without being asked for, and writing them is free. */
export function chatProtocol(options: ServerOptions): Protocol {
  const cached = new Set<string>();
  const has = (quirk: ServerOptions["quirks"][number]) => options.quirks.includes(quirk);
  return {
    keyOf: (headers) => headers.authorization?.replace("Bearer ", ""),
    errorBody: (_status, message, code) => ({ error: { message, type: "invalid_request_error", code: code ?? null } }),
    overloadedEvent: data({ error: { message: "The server is overloaded", type: "server_error" } }),

    accept(body) {
      const { model, messages, tools = [], stream_options, ...limits } = parse(ChatRequest, body);
      requireModel(model, options);
      checkOrder(messages);
      if (has("no-tools") && tools.length > 0) {
        throw new Refusal(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser', false);
      }
      if (has("responses") && tools.length > 0)
        throw new Refusal(
          400,
          "Function tools are not supported in /v1/chat/completions. Please use /v1/responses instead.",
          false,
        );
      const isReasoningBack = messages.every((message) => !("tool_calls" in message) || message.reasoning);
      demand(!has("reasoning") || isReasoningBack, "the reasoning that led to a call must come back with it");
      if (has("max_completion_tokens") && limits.max_tokens) {
        throw new Refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", false);
      }
      const maxTokens = has("max_completion_tokens") ? limits.max_completion_tokens : limits.max_tokens;
      demand(maxTokens, "this server would let the reply run without a limit");

      const blocks = [...tools, ...messages].map((part) => {
        const content = JSON.stringify(part);
        const text = "role" in part && part.role !== "assistant" ? part.content : content;
        return { content, tokens: countTokens(text, options) + FRAMING, breakpoint: false };
      });
      const all = prefixes(model, blocks);
      const total = all.at(-1)!.tokens;
      if (total + maxTokens > options.contextWindow) {
        const asked = `you requested ${total + maxTokens} tokens`;
        throw new Refusal(400, `This model's maximum context length is ${options.contextWindow}, but ${asked}`, false);
      }
      const known = (options.caching && all.findLast(({ hash }) => cached.has(hash))?.tokens) || 0;
      const cacheRead = known < CACHE.shortest ? 0 : known - (known % CACHE.step);

      const replies = messages.flatMap(({ role }, at) => (role === "assistant" ? [at] : []));
      const said = (some: typeof messages) => some.map(({ content }) => content).join("\n\n");
      return {
        request: {
          protocol: "openai",
          model,
          system: said(messages.filter(({ role }) => role === "system")),
          tools: tools.map((tool) => tool.function.name),
          maxTokens,
          temperature: limits.temperature,
          effort: limits.reasoning_effort,
          task: said(messages.slice(0, replies[0]).filter(({ role }) => role === "user")),
          turn: replies.length + 1,
          last: replies.length > 0 ? said(messages.slice(replies.at(-1)! + 1)) : "",
        },
        respond({ pieces, stop, output }) {
          for (const { hash } of all) cached.add(hash);
          const head = { id: `chatcmpl-${randomUUID()}`, object: "chat.completion.chunk", created: 0, model };
          const chunk = (delta: object, finish_reason: string | null = null) =>
            data({ ...head, choices: [{ index: 0, delta, finish_reason }] });
          const usage = {
            prompt_tokens: total,
            completion_tokens: output,
            total_tokens: total + output,
            prompt_tokens_details: { cached_tokens: cacheRead },
          };
          const calls: Generated[] = pieces.filter(({ kind }) => kind === "call");
          const events = [
            chunk({ role: "assistant", content: "" }),
            ...pieces
              .flatMap((piece) => deltasOf(piece, calls.indexOf(piece), has("reasoning")))
              .map((delta) => chunk(delta)),
            chunk({}, STOPS[stop]),
            ...(stream_options?.include_usage && !has("no-usage") ? [data({ ...head, choices: [], usage })] : []),
            "data: [DONE]\n\n",
          ];
          return { tokens: { input: total - cacheRead, output, cacheRead, cacheWrite: 0 }, events };
        },
      };
    },
  };
}
