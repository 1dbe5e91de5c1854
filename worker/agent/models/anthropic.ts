import Anthropic, { APIError, NotFoundError } from "@anthropic-ai/sdk";
import { ModelAccessError } from "../../../core/errors.js";
import { Tokens } from "../../../core/money.js";
import { argumentsOf, type Reply, type ReplyBlock, type ToolSpec } from "../../../core/transcript.js";
import { MessageBatches } from "./anthropic-batches.js";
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
import { fetchThroughProxy } from "./proxy.js";

const DEFAULT_URL = "https://api.anthropic.com";
const LEAST_THINKING_TOKENS = 1024;
const THINKING_SHARES = { low: 0.125, medium: 0.25, high: 0.5, xhigh: 0.5, max: 0.75 };
const BAD_REQUEST = 400;

/** By address, key and model. */
const batchesByAccount = new Map<string, MessageBatches>();

type RequestBody = Pick<Anthropic.MessageCreateParams, "system" | "tools" | "messages">;
type Params = Anthropic.MessageCreateParamsNonStreaming;
type UserBlock = Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam;

/** The API refuses a text block that is blank. */
function textBlocks(...texts: string[]): Anthropic.TextBlockParam[] {
  return texts.filter((text) => text.trim() !== "").map((text) => ({ type: "text", text }));
}

function blockParams(block: ReplyBlock): Anthropic.ContentBlockParam[] {
  switch (block.kind) {
    case "text":
      return textBlocks(block.text);
    case "thinking":
      return block.signature ? [{ type: "thinking", thinking: block.text, signature: block.signature }] : [];
    case "redacted":
      return [{ type: "redacted_thinking", data: block.data }];
    case "call":
      return [{ type: "tool_use", id: block.id, name: block.name, input: argumentsOf(block) ?? {} }];
  }
}

function messageParam(message: PromptMessage): Anthropic.MessageParam {
  if (message.kind === "answer") {
    const results = message.results.map(
      ({ id, text, isError }): UserBlock => ({
        type: "tool_result",
        tool_use_id: id,
        content: text,
        is_error: isError,
      }),
    );
    return { role: "user", content: [...results, ...textBlocks(message.text)] };
  }
  // A reply that was cut off may end in thinking, which the API does not take back.
  const blocks = message.blocks.flatMap(blockParams);
  const lastVisible = blocks.findLastIndex(({ type }) => type === "text" || type === "tool_use");
  return { role: "assistant", content: blocks.slice(0, lastVisible + 1) };
}

function toolParam({ name, description, input }: ToolSpec): Anthropic.Tool {
  return { name, description, input_schema: { ...input, type: "object" } };
}

/** Asks the server to cache the prompt up to the end of these blocks. */
function setCacheBreakpoint(blocks: readonly UserBlock[], hourCache: boolean | undefined): void {
  const last = blocks.at(-1);
  if (last) last.cache_control = { type: "ephemeral", ttl: hourCache ? "1h" : undefined };
}

/**
 * The API allows four cache breakpoints. They go after the system prompt, which a whole role shares; after the shared
 * text, which a shard shares; where the last request ended; and at the end. The third is needed because the cache looks
 * back only 20 blocks from a breakpoint, which one turn with many calls would pass.
 */
function requestBody(prompt: Prompt, hourCache: boolean | undefined): RequestBody {
  const [sharedText, ...ownTexts] = prompt.opening;
  const system = textBlocks(prompt.system);
  const shared = textBlocks(sharedText);
  const opening: Anthropic.MessageParam = { role: "user", content: [...shared, ...textBlocks(...ownTexts)] };
  const messages = [opening, ...prompt.messages.map(messageParam)].filter(({ content }) => content.length > 0);
  const userTurns = messages.filter(({ role }) => role === "user").map(({ content }) => content as UserBlock[]);
  for (const blocks of [system, shared, ...userTurns.slice(-2)]) setCacheBreakpoint(blocks, hourCache);
  return {
    system: system.length > 0 ? system : undefined,
    tools: prompt.tools.length > 0 ? prompt.tools.map(toolParam) : undefined,
    messages,
  };
}

/** Some models think only when they are asked to. Those of 4.5 take a number of tokens for it, and no effort. */
function thinkingParams(
  model: string,
  { reasoning, maxTokens }: SendOptions,
): Pick<Params, "thinking" | "output_config"> {
  if (!reasoning) return {};
  if (!/-4-5\b/.test(model)) return { thinking: { type: "adaptive" }, output_config: { effort: reasoning } };
  const budget = Math.max(LEAST_THINKING_TOKENS, Math.floor(maxTokens * THINKING_SHARES[reasoning]));
  return { thinking: { type: "enabled", budget_tokens: budget } };
}

function paramsOf(model: string, prompt: Prompt, sending: SendOptions): Params {
  return {
    model,
    max_tokens: sending.maxTokens,
    ...thinkingParams(model, sending),
    ...requestBody(prompt, sending.hourCache),
  };
}

function blocksOf(block: Anthropic.ContentBlock): ReplyBlock[] {
  switch (block.type) {
    case "text":
      return [{ kind: "text", text: block.text }];
    case "thinking":
      return [{ kind: "thinking", text: block.thinking, signature: block.signature }];
    case "redacted_thinking":
      return [{ kind: "redacted", data: block.data }];
    case "tool_use":
      return [{ kind: "call", id: block.id, name: block.name, input: JSON.stringify(block.input) }];
    default:
      // The other kinds come from server-side tools, and none is offered.
      return [];
  }
}

const STOP_REASONS: Partial<Record<Anthropic.StopReason, Reply["stop"]>> = {
  max_tokens: "cut-off",
  model_context_window_exceeded: "cut-off",
  refusal: "refused",
};

function replyOf({ content, stop_reason, usage }: Anthropic.Message): ModelResponse {
  const tokens = Tokens.safeParse({
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite: usage.cache_creation_input_tokens ?? 0,
  });
  const stop = stop_reason ? STOP_REASONS[stop_reason] : undefined;
  return { kind: "reply", blocks: content.flatMap(blocksOf), stop: stop ?? "done", tokens: tokens.data ?? null };
}

function modelErrorOf(endpoint: Endpoint, error: unknown): ModelError {
  if (!(error instanceof APIError) || error.status === undefined) return modelErrorOfException(endpoint, error);
  const serverMessage = `${error.apiMessage ?? error.message} ${error.errorCode ?? ""}`;
  return modelErrorOfStatus(endpoint, error.status, serverMessage, error.headers);
}

/** Only a request that has succeeded is billed. */
function responseOf(result: Anthropic.Messages.MessageBatchResult | undefined, endpoint: Endpoint): ModelResponse {
  if (result?.type === "succeeded") return replyOf(result.message);
  if (!result) return { kind: "broken", billed: true, detail: "its batch has no result for a request" };
  if (result.type !== "errored")
    return { kind: "broken", billed: false, detail: `a request of a batch was ${result.type}` };
  const { type, message } = result.error.error;
  if (type === "invalid_request_error") return modelErrorOfStatus(endpoint, BAD_REQUEST, message, undefined);
  return { kind: "broken", billed: false, detail: `a request of a batch failed: ${message}` };
}

class AnthropicClient implements ModelClient {
  readonly batches: ModelClient["batches"];

  constructor(
    private readonly sdk: Anthropic,
    private readonly endpoint: Endpoint,
    batches: MessageBatches,
  ) {
    this.batches = {
      submit: (call, prompt, sending) =>
        batches.submit({ custom_id: call, params: paramsOf(endpoint.model, prompt, sending) }).then(
          (batch) => ({ kind: "submitted", batch }),
          (error) => modelErrorOf(endpoint, error),
        ),
      result: (batch, call) =>
        batches.results(batch).then(
          (results) => results && responseOf(results.get(call), endpoint),
          (error): ModelResponse | undefined => {
            // The batch goes on whatever became of this look at it, unless it is no longer to be found.
            if (error instanceof NotFoundError)
              return { kind: "broken", billed: true, detail: `the batch ${batch} is gone` };
            const failure = modelErrorOf(endpoint, error);
            if (failure.kind === "denied") throw new ModelAccessError(failure.detail);
            return undefined;
          },
        ),
    };
  }

  async send(prompt: Prompt, sending: SendOptions): Promise<ModelResponse> {
    let hasContent = false;
    try {
      const stream = this.sdk.messages.stream(paramsOf(this.endpoint.model, prompt, sending), {
        signal: sending.signal,
      });
      stream.on("streamEvent", ({ type }) => {
        if (type === "message_start") sending.onStart();
        else hasContent = true;
      });
      return replyOf(await stream.finalMessage());
    } catch (error) {
      // An overload may be told inside a stream. Before the first token, it is like the status that says the same.
      const isBusy = error instanceof APIError && ["overloaded_error", "rate_limit_error"].includes(error.type ?? "");
      if (isBusy && error.status === undefined && !hasContent) return { kind: "busy", seconds: undefined };
      return modelErrorOf(this.endpoint, error);
    }
  }

  probe(): Promise<ModelError | undefined> {
    const request = { model: this.endpoint.model, messages: [{ role: "user" as const, content: "Hello" }] };
    return this.sdk.messages.countTokens(request, { timeout: PROBE_MILLISECONDS }).then(
      () => undefined,
      (error) => modelErrorOf(this.endpoint, error),
    );
  }
}

export const anthropic: Provider = {
  connect(model, { env, endpoints }, stallSeconds = STALL_SECONDS): ModelClient {
    const apiKey = readKey(env, "ANTHROPIC_API_KEY");
    const authToken = apiKey ? undefined : readKey(env, "ANTHROPIC_AUTH_TOKEN");
    if (!apiKey && !authToken) throw new ModelAccessError(`${NO_KEY.anthropic}. Set it where the workers run.`);
    const url = endpoints[model] ?? (env.ANTHROPIC_BASE_URL?.trim() || DEFAULT_URL);
    const endpoint = parseEndpoint(url, model, apiKey ? "ANTHROPIC_API_KEY" : "ANTHROPIC_AUTH_TOKEN");
    const client = new Anthropic({
      baseURL: url,
      apiKey,
      authToken,
      // A retry is a request of its own, with its own reservation, so the SDK may make none.
      maxRetries: 0,
      timeout: stallSeconds * 1000,
      streamIdleTimeout: stallSeconds * 1000,
      logLevel: "off",
      fetch: fetchThroughProxy(env),
    });
    const account = JSON.stringify([url, apiKey, authToken, model]);
    const batches = batchesByAccount.get(account) ?? new MessageBatches(client);
    batchesByAccount.set(account, batches);
    return new AnthropicClient(client, endpoint, batches);
  },
};
