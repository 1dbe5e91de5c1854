import { createHmac, randomUUID } from "node:crypto";
import { type Block, checkTurns, joinTurns, MessagesRequest } from "./messages-request.js";
import { PrefixCache, type PromptBlock, prefixes } from "./prefix-cache.js";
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

/** The API adds instructions of its own where there are tools. */
const TOOL_PREAMBLE = 500;
const FRAMING = 4;
const STOPS = { done: "end_turn", tools: "tool_use", length: "max_tokens", refusal: "refusal" };
const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const event = (type: string, rest: object = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;

function textOf(block: Block) {
  if (block.type === "tool_use") return block.name + JSON.stringify(block.input);
  if (block.type === "tool_result") return block.content;
  return block.type === "text" ? block.text : block.thinking;
}

function blockEvents(piece: Generated, index: number, sign: (tokens: number) => string) {
  const stream = (content_block: object, deltas: object[]) => [
    event("content_block_start", { index, content_block }),
    ...deltas.map((delta) => event("content_block_delta", { index, delta })),
    event("content_block_stop", { index }),
  ];
  switch (piece.kind) {
    case "think":
      return stream({ type: "thinking", thinking: "", signature: "" }, [
        { type: "signature_delta", signature: sign(piece.tokens) },
      ]);
    case "text":
      return stream(
        { type: "text", text: "", citations: null },
        fragments(piece.text).map((text) => ({ type: "text_delta", text })),
      );
    case "call":
      return stream(
        { type: "tool_use", id: piece.id, name: piece.name, input: {}, caller: { type: "direct" } },
        fragments(piece.json).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      );
  }
}

/** Anthropic's Messages API. A thinking block is signed together with all that came before its message. */
export function messagesProtocol(options: ServerOptions): Protocol {
  const cache = new PrefixCache();
  const secret = randomUUID();
  const signature = (prefix: string, thinking: string, tokens: number) =>
    `${tokens}.${createHmac("sha256", secret).update(`${prefix} ${tokens} ${thinking}`).digest("base64")}`;
  const promptBlock = (role: string, whole: object, tokens: number): PromptBlock => {
    const { cache_control, ...rest } = whole as { cache_control?: object };
    return { content: role + JSON.stringify(rest), tokens: tokens + FRAMING, breakpoint: Boolean(cache_control) };
  };

  return {
    keyOf: (headers) => headers["x-api-key"]?.toString() ?? headers.authorization?.replace("Bearer ", ""),
    errorBody: (status, message, code) => ({
      type: "error",
      error: { type: ERROR_TYPES[status] ?? "api_error", message, ...(code && { details: { error_code: code } }) },
    }),
    overloadedEvent: event("error", { error: { type: "overloaded_error", message: "Overloaded" } }),

    accept(body, headers) {
      demand(headers["anthropic-version"], "anthropic-version: header is required");
      const { model, max_tokens, system, tools, messages, thinking, output_config } = parse(MessagesRequest, body);
      requireModel(model, options);
      demand(
        thinking?.type !== "adaptive" || !model.includes("-4-5"),
        "adaptive thinking is not supported on this model",
      );
      demand(
        thinking?.type !== "enabled" || thinking.budget_tokens < max_tokens,
        "max_tokens must exceed budget_tokens",
      );
      demand(new Set(tools.map(({ name }) => name)).size === tools.length, "tools: tool names must be unique");
      const turns = joinTurns(messages);
      checkTurns(turns);

      const blocks = [
        ...tools.map((tool, at) => {
          const tokens = countTokens(JSON.stringify(tool), options);
          return promptBlock("tool", tool, tokens + (at === 0 ? TOOL_PREAMBLE : 0));
        }),
        ...system.map((block) => promptBlock("system", block, countTokens(block.text, options))),
      ];
      const signed: { before: number; thinking: string; given: string }[] = [];
      for (const { role, content } of turns) {
        const before = blocks.length - 1;
        for (const block of content) {
          if (block.type === "thinking") signed.push({ before, thinking: block.thinking, given: block.signature });
          const hidden = block.type === "thinking" ? Number.parseInt(block.signature, 10) : 0;
          blocks.push(promptBlock(role, block, hidden + countTokens(textOf(block), options)));
        }
      }
      const hashes = prefixes(model, blocks).map(({ hash }) => hash);
      for (const { before, thinking, given } of signed) {
        const expected = signature(hashes[before]!, thinking, Number.parseInt(given, 10));
        demand(given === expected, "invalid signature in thinking block: it, or what precedes it, was altered");
      }
      const breakpoints = blocks.filter(({ breakpoint }) => breakpoint).length;
      demand(breakpoints <= 4, `a maximum of 4 blocks with cache_control may be provided. Found ${breakpoints}`);
      const prompt = cache.look(model, blocks, options.caching);
      if (prompt.total > options.contextWindow) {
        throw new Refusal(400, `prompt is too long: ${prompt.total} tokens > ${options.contextWindow} maximum`, false);
      }

      const said = (at: number) => turns.at(at)!.content.map(textOf).join("\n\n");
      return {
        request: {
          protocol: "anthropic",
          model,
          system: system.map(({ text }) => text).join("\n\n"),
          tools: tools.map(({ name }) => name),
          maxTokens: max_tokens,
          effort: output_config?.effort,
          thinks: Boolean(thinking),
          hourCache: JSON.stringify(body).includes('"ttl":"1h"'),
          task: said(0),
          turn: (turns.length + 1) / 2,
          last: turns.length > 1 ? said(-1) : "",
        },
        respond({ pieces, stop, output }) {
          prompt.commit();
          const { input, cacheRead, cacheWrite } = prompt.tokens;
          const usage = {
            input_tokens: input,
            output_tokens: 1,
            cache_read_input_tokens: cacheRead || null,
            cache_creation_input_tokens: cacheWrite || null,
            cache_creation: { ephemeral_5m_input_tokens: cacheWrite, ephemeral_1h_input_tokens: 0 },
          };
          const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, content: [], usage };
          const events = [
            event("message_start", { message: { ...message, stop_reason: null, stop_sequence: null } }),
            event("ping"),
            ...pieces.flatMap((piece, at) => blockEvents(piece, at, (tokens) => signature(hashes.at(-1)!, "", tokens))),
            event("message_delta", {
              delta: { stop_reason: STOPS[stop], stop_sequence: null },
              usage: { output_tokens: output },
            }),
            event("message_stop"),
          ];
          const content = pieces.flatMap((piece) => (piece.kind === "text" ? { type: "text", text: piece.text } : []));
          const whole = { ...message, content, stop_reason: STOPS[stop], usage: { ...usage, output_tokens: output } };
          return { tokens: { ...prompt.tokens, output }, events, whole };
        },
      };
    },
  };
}
