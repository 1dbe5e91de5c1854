import OpenAI, { APIError } from "openai";
import { ModelAccessError } from "../../../core/errors.js";
import { noTokens, Tokens } from "../../../core/money.js";
import {
  argumentsOf,
  callsOf,
  type Reply,
  type ReplyBlock,
  type ToolCall,
  type ToolSpec,
  textOf,
} from "../../../core/transcript.js";
import {
  type ModelClient,
  type ModelError,
  type ModelResponse,
  PROBE_MILLISECONDS,
  type Prompt,
  type PromptMessage,
  type Provider,
  type SendOptions,
  STALL_SECONDS,
} from "./client.js";
import { type Endpoint, parseEndpoint, readKey } from "./endpoint.js";
import { modelErrorOfException, modelErrorOfStatus } from "./errors.js";
import { NO_KEY } from "./keys.js";
import { readResponse, responsesRequest } from "./openai-responses.js";
import { fetchThroughProxy } from "./proxy.js";

type RequestBody = Pick<OpenAI.ChatCompletionCreateParams, "messages" | "tools" | "temperature">;
/** Neither name is part of OpenAI's own API, but other servers of its protocol use one or the other. */
type Reasoning = { reasoning_content?: string; reasoning?: string };

const DEFAULT_URL = "https://api.openai.com/v1";
const FINISH_REASONS: Record<string, Reply["stop"]> = { length: "cut-off", content_filter: "refused" };
const ASKS_FOR_RESPONSES = /v1\/responses|responses api/i;
const ASKS_FOR_NEW_LIMIT_NAME = /use .?max_completion_tokens/i;

/**
 * The servers, each with its model, that refused `max_tokens` for its newer name. The old name goes first because a
 * server that does not know the new one ignores it, and a reply without a limit could pass its reservation.
 */
const serversWantingNewLimitName = new Set<string>();
/** Those that have refused chat completions for the Responses API. */
const serversWantingResponses = new Set<string>();

function messageParams(message: PromptMessage): OpenAI.ChatCompletionMessageParam[] {
  if (message.kind === "reply") return [replyParam(message)];
  const params: OpenAI.ChatCompletionMessageParam[] = [];
  for (const { id, text } of message.results) params.push({ role: "tool", tool_call_id: id, content: text });
  if (message.text) params.push({ role: "user", content: message.text });
  return params;
}

function replyParam(reply: Reply): OpenAI.ChatCompletionAssistantMessageParam & Reasoning {
  const calls = callsOf(reply).map((call) => ({
    id: call.id,
    type: "function" as const,
    // Servers parse the arguments of earlier calls, and refuse broken ones.
    function: { name: call.name, arguments: JSON.stringify(argumentsOf(call) ?? {}) },
  }));
  if (calls.length === 0) return { role: "assistant", content: textOf(reply) };
  // Servers that send their reasoning want it back with the calls that it led to, under the name that it came by.
  const thinking = reply.blocks.find((block) => block.kind === "thinking");
  const field = thinking?.signature || "reasoning_content";
  return { role: "assistant", content: textOf(reply) || null, tool_calls: calls, [field]: thinking?.text };
}

function toolParam({ name, description, input }: ToolSpec): OpenAI.ChatCompletionTool {
  return { type: "function", function: { name, description, parameters: input } };
}

function requestBody(prompt: Prompt): RequestBody {
  const messages: OpenAI.ChatCompletionMessageParam[] = [];
  if (prompt.system) messages.push({ role: "system", content: prompt.system });
  messages.push({ role: "user", content: prompt.opening.filter(Boolean).join("\n\n") });
  messages.push(...prompt.messages.flatMap(messageParams));
  return {
    messages,
    temperature: prompt.temperature,
    tools: prompt.tools.length > 0 ? prompt.tools.map(toolParam) : undefined,
  };
}

/** Null where the figures make no sense, so that the call stays charged in full. */
function tokensOf(usage: OpenAI.CompletionUsage): Tokens | null {
  const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  const input = usage.prompt_tokens - cacheRead - cacheWrite;
  // Some vendors count reasoning in the total alone, and bill it as output. Others send no total.
  const outputByTotal = usage.total_tokens - usage.prompt_tokens || 0;
  const output = Math.max(usage.completion_tokens, outputByTotal);
  return Tokens.safeParse({ input, output, cacheRead, cacheWrite }).data ?? null;
}

/** Puts a streamed reply together. Throws if the stream ends before the reply does. */
async function readStream(
  chunks: AsyncIterable<OpenAI.ChatCompletionChunk>,
  onChunk: () => void,
): Promise<ModelResponse> {
  let text = "";
  let thinking = "";
  let thinkingField = "";
  let refused = false;
  let finishReason: string | undefined;
  let tokens: Tokens | null = null;
  const calls = new Map<number, ToolCall>();
  for await (const { choices, usage } of chunks) {
    onChunk();
    const choice = choices?.[0];
    finishReason = choice?.finish_reason ?? finishReason;
    // Usage that comes before the end is only a running count.
    if (usage && finishReason) tokens = tokensOf(usage);
    const delta: OpenAI.ChatCompletionChunk.Choice.Delta & Reasoning = choice?.delta ?? {};
    text += (delta.content ?? "") + (delta.refusal ?? "");
    thinking += delta.reasoning ?? delta.reasoning_content ?? "";
    if (delta.reasoning) thinkingField = "reasoning";
    if (delta.refusal) refused = true;
    for (const part of delta.tool_calls ?? []) {
      const call = calls.get(part.index) ?? { kind: "call", id: part.id ?? `call_${part.index}`, name: "", input: "" };
      call.name ||= part.function?.name ?? "";
      call.input += part.function?.arguments ?? "";
      calls.set(part.index, call);
    }
  }
  if (!finishReason) throw new Error("the stream ended or fell silent before the reply was whole");

  const blocks: ReplyBlock[] = [];
  if (thinking) blocks.push({ kind: "thinking", text: thinking, signature: thinkingField });
  if (text) blocks.push({ kind: "text", text });
  blocks.push(...calls.values());
  const stop = refused ? "refused" : FINISH_REASONS[finishReason];
  return { kind: "reply", blocks, stop: stop ?? "done", tokens };
}

class OpenAiClient implements ModelClient {
  constructor(
    private readonly sdk: OpenAI,
    private readonly endpoint: Endpoint,
    private readonly stallSeconds: number,
  ) {}

  async send(prompt: Prompt, sending: SendOptions): Promise<ModelResponse> {
    const { maxTokens, reasoning, signal, onStart } = sending;
    const { endpoint } = this;
    const { model } = endpoint;
    const server = `${endpoint.url} ${model}`;
    const limitName = serversWantingNewLimitName.has(server) ? "max_completion_tokens" : "max_tokens";
    const stalled = new AbortController();
    const stallTimer = setTimeout(() => stalled.abort(), this.stallSeconds * 1000);
    const usesResponses = serversWantingResponses.has(server);
    const options = { signal: AbortSignal.any([signal, stalled.signal]) };
    const onChunk = (): void => {
      onStart();
      stallTimer.refresh();
    };
    try {
      if (usesResponses)
        return await readResponse(
          await this.sdk.responses.create(responsesRequest(model, prompt, sending), options),
          onChunk,
        );
      const chunks = await this.sdk.chat.completions.create(
        {
          model,
          ...requestBody(prompt),
          [limitName]: maxTokens,
          reasoning_effort: reasoning,
          stream: true,
          stream_options: { include_usage: true },
        },
        options,
      );
      return await readStream(chunks, onChunk);
    } catch (error) {
      if (!(error instanceof APIError) || error.status === undefined) return modelErrorOfException(endpoint, error);
      if (!usesResponses && ASKS_FOR_RESPONSES.test(error.message)) {
        serversWantingResponses.add(server);
        return { kind: "adapted" };
      }
      if (limitName === "max_tokens" && ASKS_FOR_NEW_LIMIT_NAME.test(error.message)) {
        serversWantingNewLimitName.add(server);
        return { kind: "adapted" };
      }
      if (error.code === "invalid_prompt" || error.code === "content_filter") {
        return { kind: "reply", blocks: [], stop: "refused", tokens: noTokens() };
      }
      return modelErrorOfStatus(endpoint, error.status, `${error.message} ${error.code ?? ""}`, error.headers);
    } finally {
      clearTimeout(stallTimer);
    }
  }

  async probe(): Promise<ModelError | undefined> {
    const { endpoint } = this;
    try {
      const { data } = await this.sdk.models.list({ timeout: PROBE_MILLISECONDS });
      if (data.some(({ id }) => id === endpoint.model)) return undefined;
      return { kind: "denied", detail: `${new URL(endpoint.url).origin} does not list the model ${endpoint.model}` };
    } catch (error) {
      if (!(error instanceof APIError) || error.status === undefined) return modelErrorOfException(endpoint, error);
      return modelErrorOfStatus(endpoint, error.status, error.message, error.headers);
    }
  }
}

export const openai: Provider = {
  connect(model, { env, endpoints }, stallSeconds = STALL_SECONDS): ModelClient {
    const key = readKey(env, "OPENAI_API_KEY");
    const givenUrl = endpoints[model] ?? env.OPENAI_BASE_URL?.trim();
    if (!key && !givenUrl) throw new ModelAccessError(`${NO_KEY.openai} for ${model}. Set one where the workers run.`);
    const endpoint = parseEndpoint(givenUrl || DEFAULT_URL, model, "OPENAI_API_KEY");
    const sdk = new OpenAI({
      baseURL: endpoint.url,
      // The SDK insists on a key, though a server of one's own may want none.
      apiKey: key ?? "none",
      // A retry is a request of its own, with its own reservation, so the SDK may make none.
      maxRetries: 0,
      logLevel: "off",
      fetch: fetchThroughProxy(env),
    });
    return new OpenAiClient(sdk, endpoint, stallSeconds);
  },
};
