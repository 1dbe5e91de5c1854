// OpenAI's Responses API, which some of its models need for tools. Nothing is stored on the server, so each request holds
// the whole conversation, with the model's reasoning as the encrypted items that it came in.
import type OpenAI from "openai";
import { Tokens } from "../../../core/money.js";
import { argumentsOf, type ReplyBlock } from "../../../core/transcript.js";
import type { ModelResponse, Prompt, PromptMessage, SendOptions } from "./client.js";

type InputItem = OpenAI.Responses.ResponseInputItem;

function itemsOfBlock(block: ReplyBlock): InputItem[] {
  switch (block.kind) {
    case "text":
      return [{ role: "assistant", content: block.text }];
    case "redacted":
      return [JSON.parse(block.data)];
    case "thinking":
      return [];
    case "call":
      return [
        {
          type: "function_call",
          call_id: block.id,
          name: block.name,
          arguments: JSON.stringify(argumentsOf(block) ?? {}),
        },
      ];
  }
}

function itemsOf(message: PromptMessage): InputItem[] {
  if (message.kind === "answer") {
    const results = message.results.map(
      ({ id, text }): InputItem => ({ type: "function_call_output", call_id: id, output: text }),
    );
    return message.text ? [...results, { role: "user", content: message.text }] : results;
  }
  // The API refuses reasoning that nothing follows.
  const lastVisible = message.blocks.findLastIndex(({ kind }) => kind === "text" || kind === "call");
  return message.blocks.slice(0, lastVisible + 1).flatMap(itemsOfBlock);
}

export function responsesRequest(
  model: string,
  { system, tools, opening, messages, temperature }: Prompt,
  { maxTokens, reasoning }: SendOptions,
): OpenAI.Responses.ResponseCreateParamsStreaming {
  return {
    model,
    instructions: system || undefined,
    input: [{ role: "user", content: opening.filter(Boolean).join("\n\n") }, ...messages.flatMap(itemsOf)],
    tools: tools.map(({ name, description, input }) => ({
      type: "function",
      name,
      description,
      parameters: input,
      strict: false,
    })),
    reasoning: reasoning && { effort: reasoning },
    temperature,
    max_output_tokens: maxTokens,
    include: ["reasoning.encrypted_content"],
    store: false,
    stream: true,
  };
}

function blocksOf(item: OpenAI.Responses.ResponseOutputItem): ReplyBlock[] {
  switch (item.type) {
    case "reasoning":
      return item.encrypted_content ? [{ kind: "redacted", data: JSON.stringify(item) }] : [];
    case "function_call":
      return [{ kind: "call", id: item.call_id, name: item.name, input: item.arguments }];
    case "message":
      return item.content.map((part) => ({ kind: "text", text: part.type === "refusal" ? part.refusal : part.text }));
    default:
      return [];
  }
}

function replyOf({ output, usage, incomplete_details }: OpenAI.Responses.Response): ModelResponse {
  const cacheRead = usage?.input_tokens_details?.cached_tokens ?? 0;
  const counts = usage && {
    input: usage.input_tokens - cacheRead,
    output: usage.output_tokens,
    cacheRead,
    cacheWrite: 0,
  };
  const hasRefusal = output.some(
    (item) => item.type === "message" && item.content.some(({ type }) => type === "refusal"),
  );
  const isRefused = hasRefusal || incomplete_details?.reason === "content_filter";
  const ending = incomplete_details ? "cut-off" : "done";
  const tokens = Tokens.safeParse(counts).data ?? null;
  return { kind: "reply", blocks: output.flatMap(blocksOf), stop: isRefused ? "refused" : ending, tokens };
}

/** The last event holds the whole reply. Throws if the stream ends before it. */
export async function readResponse(
  events: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
  onEvent: () => void,
): Promise<ModelResponse> {
  for await (const event of events) {
    onEvent();
    if (event.type === "response.completed" || event.type === "response.incomplete") return replyOf(event.response);
    if (event.type === "response.failed") throw new Error(event.response.error?.message ?? "the response failed");
  }
  throw new Error("the stream ended or fell silent before the reply was whole");
}
