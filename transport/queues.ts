// The work queues: jobs go to each worker's own subject, and results come back on one. A message stays in its queue
// until its reader says that it is done with it, so it may come twice. Leases are the coordinator's business, not theirs.
import { setTimeout as sleep } from "node:timers/promises";
import { AckPolicy, type Consumer, type ConsumerConfig, type JsMsg, nanos } from "nats";
import type { Logger } from "pino";
import type { z } from "zod";
import { BlobMissing } from "../core/blobs.js";
import { messageOf } from "../core/errors.js";
import { Assignment, ResultMessage } from "../core/job.js";
import type { BlobStore } from "./blobs.js";
import { overflowOf, QUEUE_OVERFLOW, seal, unseal } from "./envelope.js";
import {
  API_ERROR,
  apiError,
  JOB_LIFETIME_MILLISECONDS,
  JOBS,
  type Nats,
  RESULTS,
  SET_ASIDE,
  withRetry,
} from "./nats.js";

const RESULTS_CONSUMER = "coordinator";
const MOST_UNLOGGED_RESULTS = 20_000;
/** NATS forgets the consumer of a worker that has not read for so long. */
const WORKER_GONE_MILLISECONDS = 300_000;
/** A message that is not done with after so long comes again. */
const REDELIVERY_MILLISECONDS = 10_000;
const RETRY_MILLISECONDS = 500;
const MESSAGES_PER_PULL = 1000;
const PULL_MILLISECONDS = 4000;
const LONGEST_LOGGED_ERROR = 500;

/** `done` removes the message from its queue. Until then it may come again. */
export interface QueueMessage<T> {
  value: T;
  /** How many more were waiting when NATS sent it. */
  waiting: number;
  done(): void;
}

export class Queues {
  constructor(
    private readonly nats: Nats,
    private readonly blobs: BlobStore,
    private readonly log: Logger,
    private readonly onMalformed: () => void = () => {},
  ) {}

  publishJob(session: string, assignment: Assignment): Promise<void> {
    return this.publish(`${JOBS.subject}.${session}`, assignment);
  }

  publishResult(result: ResultMessage): Promise<void> {
    return this.publish(RESULTS.subject, result);
  }

  jobs(session: string, signal: AbortSignal): AsyncIterable<QueueMessage<Assignment>> {
    const consumer = {
      durable_name: session,
      filter_subject: `${JOBS.subject}.${session}`,
      inactive_threshold: nanos(WORKER_GONE_MILLISECONDS),
    };
    return this.consume(JOBS.name, consumer, Assignment, signal);
  }

  /** Starts over, so that what an earlier coordinator received but never logged comes first, and in order. */
  async *results(signal: AbortSignal): AsyncGenerator<QueueMessage<ResultMessage>> {
    await withRetry(this.nats, () => this.nats.manager.consumers.delete(RESULTS.name, RESULTS_CONSUMER)).catch(
      (error) => {
        if (apiError(error) !== API_ERROR.noConsumer) throw error;
      },
    );
    yield* this.consume(
      RESULTS.name,
      { durable_name: RESULTS_CONSUMER, max_ack_pending: MOST_UNLOGGED_RESULTS },
      ResultMessage,
      signal,
    );
  }

  /** How many results are not yet in the log. */
  async resultsWaiting(): Promise<number> {
    return (await withRetry(this.nats, () => this.nats.manager.streams.info(RESULTS.name))).state.messages;
  }

  /** Removes the blobs of long messages that nobody has read, or whose readers are of an earlier version. */
  async sweep(): Promise<void> {
    const { state } = await withRetry(this.nats, () => this.nats.manager.streams.info(RESULTS.name));
    const oldestResult = state.messages > 0 ? Date.parse(state.first_ts) : Date.now();
    await this.blobs.removeIfOlder(QUEUE_OVERFLOW.key, oldestResult - JOB_LIFETIME_MILLISECONDS);
  }

  private async publish(subject: string, value: object): Promise<void> {
    const bytes = await seal(value, this.blobs, QUEUE_OVERFLOW);
    await withRetry(this.nats, () => this.nats.jetstream.publish(subject, bytes));
  }

  private async *consume<T>(
    stream: string,
    config: Partial<ConsumerConfig>,
    schema: z.ZodType<T>,
    signal: AbortSignal,
  ): AsyncGenerator<QueueMessage<T>> {
    const { connection } = this.nats;
    while (!signal.aborted && !connection.isClosed()) {
      try {
        yield* this.pull(await this.consumerOf(stream, config), schema, signal);
      } catch (error) {
        if (signal.aborted || connection.isClosed()) return;
        this.log.warn({ stream, error: messageOf(error) }, "cannot read from NATS; trying again");
        await sleep(RETRY_MILLISECONDS);
      }
    }
  }

  /** Every idle worker comes here every few seconds, and to add a consumer NATS compares it with all the others. */
  private async consumerOf(stream: string, config: Partial<ConsumerConfig>): Promise<Consumer> {
    const { manager, jetstream } = this.nats;
    try {
      return await jetstream.consumers.get(stream, config.durable_name);
    } catch (error) {
      if (apiError(error) !== API_ERROR.noConsumer) throw error;
    }
    const acknowledgement = { ack_policy: AckPolicy.Explicit, ack_wait: nanos(REDELIVERY_MILLISECONDS) };
    await manager.consumers.add(stream, { ...config, ...acknowledgement });
    return jetstream.consumers.get(stream, config.durable_name);
  }

  /** Ends at the first pull that brings nothing. A restart may have swallowed the consumer, so it is then looked for. */
  private async *pull<T>(
    consumer: Consumer,
    schema: z.ZodType<T>,
    signal: AbortSignal,
  ): AsyncGenerator<QueueMessage<T>> {
    while (!signal.aborted) {
      const messages = await consumer.fetch({ max_messages: MESSAGES_PER_PULL, expires: PULL_MILLISECONDS });
      const stop = (): void => messages.stop();
      signal.addEventListener("abort", stop);
      try {
        for await (const message of messages) {
          const value = await this.parse(message, schema);
          if (value && !signal.aborted)
            yield { value, waiting: message.info.pending, done: () => this.acknowledge(message) };
        }
      } finally {
        signal.removeEventListener("abort", stop);
      }
      if (messages.getProcessed() === 0) return;
    }
  }

  private acknowledge(message: JsMsg): void {
    if (this.nats.connection.isClosed()) return;
    message.ack();
    const blob = overflowOf(message.data);
    // What stays behind is swept later.
    if (blob?.key === QUEUE_OVERFLOW.key) this.blobs.remove(blob.key, blob.id).catch(() => {});
  }

  /** Gives nothing for a malformed message, which is set aside. */
  private async parse<T>(message: JsMsg, schema: z.ZodType<T>): Promise<T | undefined> {
    try {
      return schema.parse(await unseal(message.data, this.blobs));
    } catch (error) {
      if (this.nats.connection.isClosed()) throw error;
      if (error instanceof BlobMissing) {
        this.log.info({ subject: message.subject }, "a long message has come again after its blob was removed");
        message.ack();
        return undefined;
      }
      this.log.error(
        { subject: message.subject, error: messageOf(error).slice(0, LONGEST_LOGGED_ERROR) },
        `a malformed message is set aside in ${SET_ASIDE.name}`,
      );
      await this.nats.jetstream.publish(SET_ASIDE.subject, message.data);
      this.onMalformed();
      message.ack();
      return undefined;
    }
  }
}
