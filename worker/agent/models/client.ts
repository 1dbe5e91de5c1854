import type { Reasoning } from "../../../core/settings.js";
import type { Answer, Reply, ToolSpec } from "../../../core/transcript.js";
import type { ProverSetup } from "../../provers/prover.js";

/** A reply of the model, or our answer to one. */
export type PromptMessage = Reply | Answer;

/** One request, in no provider's terms. */
export interface Prompt {
  system: string;
  tools: ToolSpec[];
  /** The texts that open the conversation. The first is the same for many conversations, and may be empty. */
  opening: [shared: string, ...own: string[]];
  messages: PromptMessage[];
  /** It is sent only over OpenAI's protocol. Left out, it is the server's default. */
  temperature?: number;
}

export type ModelError =
  /** A rate limit or an overload. `seconds` is how long the server asked us to wait, if it did. */
  | { kind: "busy"; seconds: number | undefined }
  /** The request failed on the way, or in the server. `billed` says that it may have cost something. */
  | { kind: "broken"; billed: boolean; detail: string }
  /** The prompt and the longest reply allowed do not fit the model. */
  | { kind: "too-long"; detail: string }
  /** The server was not set up for tools. */
  | { kind: "no-tools"; detail: string }
  /** The server will not take this request, though it may take another. */
  | { kind: "invalid"; detail: string }
  /** The server objects to what this one request says, as a filter of content does. */
  | { kind: "filtered"; detail: string }
  /** No request will do until the user acts: the key, the model's name or the account. */
  | { kind: "denied"; detail: string }
  /** The client learned how this server spells a parameter, so the same call can be made again at once. */
  | { kind: "adapted" };

export type ModelResponse = Omit<Reply, "cost"> | ModelError;

export interface SendOptions {
  maxTokens: number;
  reasoning?: Reasoning;
  /** The prompt is cached for an hour, rather than for five minutes. */
  hourCache?: boolean;
  signal: AbortSignal;
  /** Called when the response begins, which is when its prompt enters the cache. */
  onStart(): void;
}

/** `send` makes exactly one HTTP request, so that each has its own reservation. */
export interface ModelClient {
  send(prompt: Prompt, sending: SendOptions): Promise<ModelResponse>;
  /** Has the server say, for free, whether it takes the key and knows the model. Gives nothing if it does. */
  probe(): Promise<ModelError | undefined>;
  /** Only a provider that offers batches, and with them a cache for an hour, has this. */
  batches?: {
    submit(
      call: string,
      prompt: Prompt,
      sending: SendOptions,
    ): Promise<{ kind: "submitted"; batch: string } | ModelError>;
    /** Waits a while for the call's result, and gives nothing if it has not come by then. */
    result(batch: string, call: string): Promise<ModelResponse | undefined>;
  };
}

export interface Provider {
  /** A stream that is silent for `stallSeconds` counts as broken. */
  connect(model: string, setup: ProverSetup, stallSeconds?: number): ModelClient;
}

/** Node's `fetch` gives up on a silent response after this long, so no more can be had. */
export const STALL_SECONDS = 300;
export const PROBE_MILLISECONDS = 15_000;
