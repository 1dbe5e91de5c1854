/**
 * Gets one conversation its replies, within the budget.
 *
 * Every HTTP request, a retry included, is reserved at its worst case before it is sent, and is settled exactly once:
 * at its usage, at nothing if it cannot have been billed, and in full if nobody can tell.
 *
 * A request is made again in four cases, each with its own wait. When the server is busy, the whole fleet backs off, so
 * the wait is in the next reservation, and there is no limit on tries. When the request broke, this caller alone
 * pauses, and gives up after `MOST_BROKEN_REQUESTS`. When the prompt is too long, it asks at once for a shorter reply.
 * When the client has adapted to the server, it asks again at once.
 *
 * A call that goes into a batch outlives its worker. Its reservation stays open meanwhile, and whoever gets the result
 * settles it.
 */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, MachineFault, ModelAccessError } from "../../core/errors.js";
import { type CallTerms, costOf, noTokens, type Price, priceUnder, ratesUpTo } from "../../core/money.js";
import { Reasoning } from "../../core/settings.js";
import { callsOf, type PendingCall, type Reply, textOf } from "../../core/transcript.js";
import type { ModelContext } from "../provers/prover.js";
import { withCacheWarming } from "./cache-warming.js";
import type { ModelClient, ModelError, ModelResponse, Prompt } from "./models/client.js";
import { connect } from "./models/providers.js";
import { mostTokens } from "./prompt-size.js";
import { scrub } from "./text.js";

/** The longest reply allowed, thinking included. It is reserved for every call, so it grows only when it must. */
const REPLY_TOKENS = { least: 2_000, usual: 16_000, most: 64_000 };
const FIRST_REPLY_TOKENS = { low: 16_000, medium: 16_000, high: 32_000, xhigh: 64_000, max: 64_000 };
/** The usual cache lasts five minutes from the start of a request. After a turn this long, the next may well miss it. */
const LONG_TURN_MILLISECONDS = 240_000;
const MOST_BROKEN_REQUESTS = 6;
const FIRST_PAUSE_SECONDS = 0.5;
const LONGEST_PAUSE_SECONDS = 60;
/** Each pause is shortened at random by up to this share, so that callers do not retry in step. */
const PAUSE_JITTER = 0.25;
/** The longest wait that a server's `Retry-After` can ask for. */
const LONGEST_BACK_OFF_SECONDS = 600;

type BudgetExhausted = { kind: "exhausted"; budget: "run" | "theorem" };
type Draining = { kind: "draining" };
type Reservation = { kind: "granted"; id: string; maxTokens: number; worstCase: number };

/** How a call that goes into a batch is found again. */
export interface Batching {
  /** This very call, if an earlier attempt has submitted it. */
  pending?: PendingCall;
  /** False where only that call is to be collected, and others go the usual way. */
  submits: boolean;
  save(pending: PendingCall): Promise<void>;
}

/** The server will not take this prompt, although it may take a simpler one. */
export type RequestRefused = Extract<ModelError, { kind: "too-long" | "no-tools" | "invalid" | "filtered" }>;

export type CallOutcome =
  { kind: "replied"; reply: Reply; seconds: number } | BudgetExhausted | Draining | RequestRefused;

/** The pause doubles with each failure. */
function pauseSeconds(failures: number): number {
  const full = Math.min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS * 2 ** (failures - 1));
  return full * (1 - PAUSE_JITTER + PAUSE_JITTER * Math.random());
}

export class ModelCaller {
  private readonly model: string;
  private readonly client: ModelClient;
  private readonly price: Price;
  private maxTokens: number;
  private reasoning: Reasoning | undefined;
  private hasLongTurns: boolean;
  private lastSentAt?: number;

  constructor(
    private readonly role: string,
    private readonly context: ModelContext,
  ) {
    const { model, client } = connect(context);
    const price = context.prices[model];
    if (!price) throw new InputError(`no price is known for the model ${model}. Give it in a file with --prices.`);
    this.model = model;
    this.client = client;
    this.price = price;
    this.reasoning = context.choice.reasoning;
    this.maxTokens = this.reasoning ? FIRST_REPLY_TOKENS[this.reasoning] : REPLY_TOKENS.usual;
    this.hasLongTurns = this.maxTokens === REPLY_TOKENS.most;
  }

  /** Throws `InputError` where only the user can help, and `MachineFault` where requests keep breaking. */
  async call(prompt: Prompt, batching?: Batching): Promise<CallOutcome> {
    let pending = batching?.pending;
    const { meter, signal, draining, log, setup } = this.context;
    let busyWithoutAdvice = 0;
    let brokenRequests = 0;
    for (;;) {
      signal.throwIfAborted();
      if (draining.aborted) return { kind: "draining" };
      const outcome = await (pending ? this.collect(pending) : this.requestOnce(prompt, batching));
      pending = undefined;
      if ("detail" in outcome) outcome.detail = scrub(outcome.detail, setup.env);
      switch (outcome.kind) {
        case "replied":
          if (outcome.reply.stop === "cut-off") this.makeRoom(outcome.reply);
          return outcome;
        case "denied":
          throw new ModelAccessError(outcome.detail);
        case "adapted":
          break;
        case "busy": {
          if (outcome.seconds === undefined) busyWithoutAdvice++;
          const seconds = outcome.seconds ?? pauseSeconds(busyWithoutAdvice);
          meter.backOff(this.model, Math.min(seconds, LONGEST_BACK_OFF_SECONDS));
          break;
        }
        case "broken":
          signal.throwIfAborted();
          brokenRequests++;
          if (brokenRequests === MOST_BROKEN_REQUESTS) {
            throw new MachineFault(`${outcome.detail} (${brokenRequests} times in a row)`);
          }
          log.warn({ model: this.model }, outcome.detail);
          await sleep(pauseSeconds(brokenRequests) * 1000, undefined, { signal });
          break;
        case "too-long":
          if (this.maxTokens <= REPLY_TOKENS.least) {
            this.maxTokens = REPLY_TOKENS.usual;
            return outcome;
          }
          this.maxTokens /= 2;
          break;
        default:
          return outcome;
      }
    }
  }

  /** A reply that was cut off while it thought has bought nothing. The next gets all the room, or else thinks less. */
  private makeRoom(reply: Reply): void {
    const isWasted = callsOf(reply).length === 0 && !textOf(reply).trim();
    if (isWasted && this.maxTokens === REPLY_TOKENS.most && this.reasoning)
      this.reasoning = Reasoning.options[Math.max(0, Reasoning.options.indexOf(this.reasoning) - 2)];
    this.maxTokens = isWasted ? REPLY_TOKENS.most : Math.min(this.maxTokens * 2, REPLY_TOKENS.most);
  }

  private termsOf(isBatched: boolean): CallTerms {
    const now = performance.now();
    this.hasLongTurns ||= now - (this.lastSentAt ?? now) > LONG_TURN_MILLISECONDS;
    if (isBatched) return { batch: true };
    return this.hasLongTurns && this.client.batches ? { hourCache: true } : {};
  }

  /** Reserves one request, sends it and settles it. */
  private async requestOnce(prompt: Prompt, batching: Batching | undefined): Promise<CallOutcome | ModelError> {
    const { signal, draining } = this.context;
    const batches = batching?.submits && this.client.batches;
    const terms = this.termsOf(Boolean(batches));
    const reservation = await this.reserve(mostTokens(prompt), terms);
    if (reservation.kind === "exhausted") return reservation;
    const { id, maxTokens, worstCase } = reservation;
    const sending = {
      maxTokens,
      reasoning: this.reasoning,
      hourCache: terms.hourCache,
      signal,
      onStart: (): void => {},
    };
    if (batches) {
      const answer = await batches.submit(id, prompt, sending);
      if (answer.kind !== "submitted") return this.settle(reservation, answer, terms, 0);
      const pending = { call: id, batch: answer.batch, worstCase };
      await batching.save(pending);
      return this.collect(pending);
    }

    const started = performance.now();
    this.lastSentAt = started;
    const response = await withCacheWarming<ModelResponse | Draining>(this.model, prompt, async (onStart) => {
      // The wait for the reservation or for the cache may have been long.
      if (signal.aborted || draining.aborted) return { kind: "draining" };
      return this.client.send(prompt, { ...sending, onStart });
    });
    return this.settle(reservation, response, terms, (performance.now() - started) / 1000);
  }

  /** The wait for a batch is not counted as the model's time. */
  private async collect({ call, batch, worstCase }: PendingCall): Promise<CallOutcome | ModelError> {
    const { draining, tell } = this.context;
    const drained = once(draining, "abort").then(() => undefined);
    while (!draining.aborted) {
      tell(`waiting for a batch of ${this.model}`);
      const response = await Promise.race([this.client.batches?.result(batch, call), drained]);
      if (response) return this.settle({ id: call, worstCase }, response, { batch: true }, 0);
    }
    return { kind: "draining" };
  }

  private settle(
    { id, worstCase }: Pick<Reservation, "id" | "worstCase">,
    response: ModelResponse | Draining,
    terms: CallTerms,
    seconds: number,
  ): CallOutcome | ModelError {
    const { meter, signal, log } = this.context;
    if (response.kind !== "reply") {
      const costIsUnknown = response.kind === "broken" && response.billed;
      meter.settle(id, costIsUnknown ? null : noTokens());
      signal.throwIfAborted();
      return response;
    }
    meter.settle(id, response.tokens);
    const cost = response.tokens ? costOf(response.tokens, priceUnder(this.price, terms)) : worstCase;
    if (cost > worstCase) log.warn({ model: this.model, cost, worstCase }, "a call was billed above its worst case");
    return { kind: "replied", reply: { ...response, cost }, seconds };
  }

  /** Where the budget does not cover the longest reply, this settles for a shorter one. */
  private async reserve(promptTokens: number, terms: CallTerms): Promise<Reservation | BudgetExhausted> {
    const { model, role } = this;
    const price = dearestRates(priceUnder(this.price, terms), promptTokens);
    let maxTokens = this.maxTokens;
    // Others may take what was left before this asks again, so it asks for less each time.
    for (;;) {
      const id = randomUUID();
      const worstCase = worstCaseCost(price, promptTokens, maxTokens);
      const answer = await this.context.meter.reserve({ id, model, role, worstCase, terms });
      if (answer.kind === "granted") return { kind: "granted", id, maxTokens, worstCase };
      const leftForReply = answer.left - worstCaseCost(price, promptTokens, 0);
      const affordableTokens = Math.floor(leftForReply / worstCaseCost(price, 0, 1));
      // Free output makes the quotient infinite or not a number, and neither passes this test.
      const isWorthAsking = affordableTokens >= REPLY_TOKENS.least && affordableTokens < maxTokens;
      if (!isWorthAsking) return { kind: "exhausted", budget: answer.budget };
      maxTokens = affordableTokens;
    }
  }
}

/** It counts on no cache hit: the whole prompt is at the dearest of the rates for input, in any tier that it may reach. */
function dearestRates(price: Price, promptTokens: number): Price {
  const reached = ratesUpTo(price, promptTokens);
  const input = Math.max(...reached.flatMap((rates) => [rates.input, rates.cacheRead, rates.cacheWrite]));
  return { input, output: Math.max(...reached.map(({ output }) => output)), cacheRead: input, cacheWrite: input };
}

function worstCaseCost(rates: Price, promptTokens: number, replyTokens: number): number {
  return costOf({ ...noTokens(), input: promptTokens, output: replyTokens }, rates);
}
