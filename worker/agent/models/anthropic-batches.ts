/**
 * Anthropic's Message Batches, which cost half and may take a day. Requests that a worker makes at about the same time go
 * into one batch, and one poll of a batch serves all who wait for it. A batch's id and a request's are all that it takes to
 * get the result, so any worker with the same account can.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type Anthropic from "@anthropic-ai/sdk";
import { LRUCache } from "lru-cache";

const GATHERING_MILLISECONDS = 1000;
/** Well below the API's limits, which are 100,000 requests and 256 MB. */
const MOST = { requests: 10_000, bytes: 64 * 2 ** 20 };
const POLL_MILLISECONDS = { first: 500, most: 60_000 };
const KEPT_BATCHES = 200;

type Request = Anthropic.Messages.BatchCreateParams.Request;
type Results = Map<string, Anthropic.Messages.MessageBatchResult>;

interface Gathering {
  requests: Request[];
  bytes: number;
  batch: Promise<string>;
}

interface Poll {
  pause: number;
  isOver: boolean;
  results: Promise<Results | undefined>;
}

export class MessageBatches {
  private gathering?: Gathering;
  private readonly polls = new LRUCache<string, Poll>({ max: KEPT_BATCHES });

  constructor(private readonly client: Anthropic) {}

  /** Gives the id of the batch that has taken the request. */
  submit(request: Request): Promise<string> {
    const gathering = this.gathering ?? this.startGathering();
    gathering.requests.push(request);
    gathering.bytes += Buffer.byteLength(JSON.stringify(request));
    const isFull = gathering.requests.length >= MOST.requests || gathering.bytes >= MOST.bytes;
    this.gathering = isFull ? undefined : gathering;
    return gathering.batch;
  }

  /** Waits a while, which grows from one call to the next. Gives nothing if the batch has not ended by then. */
  results(batch: string): Promise<Results | undefined> {
    const last = this.polls.get(batch);
    if (last && !last.isOver) return last.results;
    const pause = last ? Math.min(POLL_MILLISECONDS.most, 2 * last.pause) : POLL_MILLISECONDS.first;
    const poll: Poll = { pause, isOver: false, results: sleep(pause).then(() => this.read(batch)) };
    const end = (results?: Results): void => {
      poll.isOver = !results;
    };
    poll.results.then(end, () => end());
    this.polls.set(batch, poll);
    return poll.results;
  }

  private startGathering(): Gathering {
    const requests: Request[] = [];
    const send = async (): Promise<string> => {
      await sleep(GATHERING_MILLISECONDS);
      if (this.gathering?.requests === requests) this.gathering = undefined;
      return (await this.client.messages.batches.create({ requests })).id;
    };
    return { requests, bytes: 0, batch: send() };
  }

  private async read(batch: string): Promise<Results | undefined> {
    const { batches } = this.client.messages;
    if ((await batches.retrieve(batch)).processing_status !== "ended") return undefined;
    const results: Results = new Map();
    for await (const { custom_id, result } of await batches.results(batch)) results.set(custom_id, result);
    return results;
  }
}
