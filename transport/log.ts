/**
 * The event log: one JetStream stream, with one append to a message. Each append is conditional on the stream's last
 * sequence number, so of two coordinators only one can write. Reads go to the stream's leader, because a replica may be
 * behind. Every append says where the latest checkpoint is, so a reader looks at the last one and starts from there, and
 * all that comes before that checkpoint can be discarded.
 */
import { BlobMissing, type RunBlobs } from "../core/blobs.js";
import { type EncodedState, namingPieces, type StateCheckpoint } from "../core/log/checkpoint.js";
import { FORMAT_VERSION, type LogAppend, parseAppend, type StoredAppend } from "../core/log/format.js";
import type { PlacedCheckpoint } from "../core/log/mark.js";
import { type BlobStore, idOf } from "./blobs.js";
import { packDocument } from "./documents.js";
import { LOG_OVERFLOW, seal, unseal } from "./envelope.js";
import { API_ERROR, apiError, LOG, type Nats, withRetry } from "./nats.js";

const READ_AHEAD = 128;
const HEARTBEAT = "lemmafleet.heartbeat";

/** Another coordinator has written to the log. */
export class Deposed extends Error {}

/** What a checkpoint is made from. */
export interface CheckpointSource {
  /** The ids of all runs. */
  runs: string[];
  /** It need hold only the runs that have changed since this writer's last checkpoint. */
  changed: EncodedState;
  /** By the id of each of those that was split: its theorems, as documents. */
  pieces?: ReadonlyMap<string, readonly Buffer[]>;
}

interface PackedRun {
  rest: Buffer;
  pieces: readonly Buffer[];
}

export class EventLog {
  /** The sequence number of the last append that was read or written. */
  sequence = 0;
  /** That of the stream's last message when it was last read. It is beyond `sequence` if an append was unreadable. */
  end = 0;
  checkpoint?: PlacedCheckpoint;
  readonly checkpoints: RunBlobs;
  /** The message at `sequence`, by which a reader tells that the log is still the one that it has read. */
  private lastRead?: Buffer;
  /** By id: the runs of the last checkpoint that was written here. */
  private packedRuns = new Map<string, PackedRun>();
  /** No blob that lies before this position is needed from that checkpoint on. */
  private blobsFrom = 0;

  constructor(
    private readonly nats: Nats,
    private readonly blobs: BlobStore,
  ) {
    this.checkpoints = blobs.ofRun(LOG_OVERFLOW.key);
  }

  /** The appends from `sequence` or a later checkpoint on, to the end of the log or to the first that is unreadable. */
  async *catchUp(): AsyncGenerator<StoredAppend> {
    const { state } = await withRetry(this.nats, () => this.nats.manager.streams.info(LOG.name));
    this.end = state.last_seq;
    const start = await this.latestStart(state.first_seq);
    if (start > this.sequence) this.sequence = start - 1;
    else if (this.lastRead && !(await this.read(this.sequence))?.equals(this.lastRead))
      throw new Error("the log has been replaced, or has lost its end");
    while (this.sequence < this.end) {
      const count = Math.min(READ_AHEAD, this.end - this.sequence);
      const messages = await Promise.all(Array.from({ length: count }, (_, i) => this.read(this.sequence + 1 + i)));
      for (const bytes of messages) {
        const append = await this.parse(bytes);
        if (!append) return;
        this.sequence++;
        this.lastRead = bytes;
        if (append.version === FORMAT_VERSION && append.checkpoint)
          this.checkpoint = { ...append.checkpoint, sequence: this.sequence };
        yield append;
      }
    }
  }

  /** Gives up on what could not be read. The next append must be a checkpoint. */
  skipToEnd(): void {
    this.sequence = this.end;
  }

  /**
   * Appends only if nobody else has. With `source`, which must be of the state after these entries, the append is a
   * checkpoint. An append that timed out may have been stored, so a conflict is read back.
   */
  async append({ writer, entries }: Pick<LogAppend, "writer" | "entries">, source?: CheckpointSource): Promise<void> {
    const blobsFrom = source ? await this.blobs.position() : this.blobsFrom;
    const checkpoint = source && (await this.writeCheckpoint(source));
    const startAt = checkpoint ? this.sequence + 1 : (this.checkpoint?.sequence ?? 1);
    const append: LogAppend = { version: FORMAT_VERSION, writer, entries, checkpoint, startAt };
    const bytes = await seal(append, this.blobs, LOG_OVERFLOW);
    try {
      await withRetry(this.nats, () =>
        this.nats.jetstream.publish(LOG.subject, bytes, { expect: { lastSequence: this.sequence } }),
      );
    } catch (error) {
      if (apiError(error) !== API_ERROR.wrongSequence) throw error;
      if (!(await this.read(this.sequence + 1))?.equals(bytes))
        throw new Deposed("another coordinator has claimed the log, or the log has lost its end");
    }
    this.sequence++;
    this.blobsFrom = blobsFrom;
    if (checkpoint) this.checkpoint = { ...checkpoint, sequence: this.sequence };
  }

  /** Gives a function that removes all that comes before the last checkpoint which has been written here so far. */
  discarding(): () => Promise<void> {
    const { checkpoint, blobsFrom, nats, blobs } = this;
    return async () => {
      // To NATS, the first sequence number means all.
      if (checkpoint && checkpoint.sequence > 1)
        await withRetry(nats, () => nats.manager.streams.purge(LOG.name, { seq: checkpoint.sequence }));
      await blobs.removeBefore(LOG_OVERFLOW.key, blobsFrom);
    };
  }

  /** Says that the writer is alive, and how far it has written. Heartbeats are not stored. */
  beat(): void {
    if (!this.nats.connection.isClosed()) this.nats.connection.publish(HEARTBEAT, String(this.sequence));
  }

  /** Hears every writer's heartbeats, until the returned function is called. */
  listen(heard: (sequence: number) => void): () => void {
    const subscription = this.nats.connection.subscribe(HEARTBEAT, {
      callback: (error, message) => {
        if (!error) heard(Number(message.string()));
      },
    });
    return () => subscription.unsubscribe();
  }

  /** Every blob is stored anew, so that those of earlier checkpoints can be told by their positions. */
  private async writeCheckpoint(source: CheckpointSource): Promise<StateCheckpoint> {
    const { runs, changed } = source;
    const packed = new Map(this.packedRuns);
    for (const run of changed.runs) {
      const pieces = source.pieces?.get(run.id) ?? [];
      packed.set(run.id, { rest: await packDocument(namingPieces(run, pieces.map(idOf))), pieces });
    }
    this.packedRuns = new Map([...packed].filter(([id]) => runs.includes(id)));
    const put = (bytes: Buffer): Promise<string> => this.blobs.put(LOG_OVERFLOW.key, bytes, { anew: true });
    const putRun = async (run: PackedRun | undefined): Promise<string> => {
      if (!run) throw new Error("a run is missing from the checkpoint");
      await Promise.all(run.pieces.map(put));
      return put(run.rest);
    };
    const fleet = runs.length === 0 ? { ...changed.fleet } : await put(await packDocument(changed.fleet));
    return { fleet, runs: await Promise.all(runs.map((id) => putRun(packed.get(id)))) };
  }

  /** Where a reader may start, by the word of the last append that can be read. */
  private async latestStart(first: number): Promise<number> {
    for (let sequence = this.end; sequence >= first && sequence > this.sequence; sequence--) {
      const append = await this.parse(await this.read(sequence));
      if (append) return append.version === FORMAT_VERSION ? append.startAt : 1;
    }
    return 1;
  }

  private async parse(bytes: Buffer | undefined): Promise<StoredAppend | undefined> {
    try {
      return bytes && parseAppend(await unseal(bytes, this.blobs));
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof BlobMissing) return undefined;
      throw error;
    }
  }

  /** Gives nothing where NATS answers that it has no such message, or cannot read it. */
  private async read(seq: number): Promise<Buffer | undefined> {
    try {
      const { data } = await withRetry(this.nats, () => this.nats.manager.streams.getMessage(LOG.name, { seq }));
      return Buffer.from(data.buffer, data.byteOffset, data.length);
    } catch (error) {
      if (apiError(error) === API_ERROR.noMessage) return undefined;
      throw error;
    }
  }
}
