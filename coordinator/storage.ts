/**
 * What the coordinator keeps in NATS, and when it lets go of it.
 *
 * An append becomes a checkpoint once the entries since the last one outnumber twice what is live, so writing checkpoints
 * takes a fixed share of the time, and a restart reads little more than the state. Removing a run makes one at once. What
 * a checkpoint has replaced is then discarded. Nothing is discarded or removed while a backup is being taken.
 */
import pLimit from "p-limit";
import type { Logger } from "pino";
import { messageOf } from "../core/errors.js";
import { encodeState, splitRun } from "../core/log/checkpoint.js";
import type { LogAppend } from "../core/log/format.js";
import { type MarkStore, markOf } from "../core/log/mark.js";
import type { Replay } from "../core/log/replay.js";
import type { FleetState, Run } from "../core/log/state.js";
import type { BlobStore } from "../transport/blobs.js";
import { packDocumentNow } from "../transport/documents.js";
import type { CheckpointSource, EventLog } from "../transport/log.js";
import type { Queues } from "../transport/queues.js";

export const CHECKPOINTS = { leastEntries: 5000, entriesPerLiveItem: 2, theoremsPerBlob: 10_000 };
const SLOW_APPEND_SECONDS = 30;

export interface StorageDeps {
  blobs: BlobStore;
  queues: Pick<Queues, "sweep">;
  marks: MarkStore;
  /** Has the disk take in all that the coordinator's own NATS has written, which NATS may put off for minutes. */
  flush?(): Promise<void>;
  log: Logger;
}

function liveItemsOf(run: Run): number {
  const members = "proving" in run ? run.proving.theorems.size : run.eval.trials.size;
  return members + run.ledger.lines.size + run.conversations.size;
}

/** A measure of the state's size. */
export function liveItems({ runs }: FleetState): number {
  return [...runs.values()].reduce((sum, run) => sum + liveItemsOf(run), 0);
}

export class Storage {
  private readonly removals = pLimit(1);
  /** Ids of the runs that are as they were in the last checkpoint that was written here. */
  private unchanged = new Set<string>();
  private entriesSinceCheckpoint: number;
  /** The first checkpoint converts a log of an earlier format. It discards nothing, so that version can say what it meets. */
  private isOutdated: boolean;
  private appendingSince?: number;

  constructor(
    private readonly state: FleetState,
    private readonly eventLog: EventLog,
    replay: Replay,
    private readonly deps: StorageDeps,
  ) {
    this.entriesSinceCheckpoint = replay.entriesSinceCheckpoint;
    this.isOutdated = replay.isOutdated;
  }

  /** Why nothing moves, if NATS is the cause. */
  get trouble(): string | undefined {
    const seconds = Math.floor((Date.now() - (this.appendingSince ?? Date.now())) / 1000);
    if (seconds < SLOW_APPEND_SECONDS) return undefined;
    return `NATS has stored nothing for ${seconds} s, so all runs wait. See that it is up and has disk space.`;
  }

  /** When this is called, the state must hold exactly the events that are in the log or in this append. */
  async append(append: Pick<LogAppend, "writer" | "entries">): Promise<void> {
    const { eventLog, state } = this;
    const events = append.entries.map(({ event }) => event);
    for (const event of events) if ("run" in event) this.unchanged.delete(event.run);
    this.entriesSinceCheckpoint += events.length;
    const keepsPast = this.isOutdated || events.some(({ type }) => type === "recovered");
    const isDue = keepsPast || this.hasGrown() || events.some(({ type }) => type === "removed");
    const mark = markOf(state);
    this.appendingSince = Date.now();
    await eventLog.append(append, isDue ? this.checkpointSource() : undefined);
    this.appendingSince = undefined;
    this.deps.marks.write({ sequence: eventLog.sequence, checkpoint: eventLog.checkpoint, ...mark });
    if (isDue && !keepsPast) void this.discardPast();
  }

  /** Runs `work` after the removals that are under way, and holds later ones back until it ends. */
  withoutRemovals<T>(work: () => Promise<T>): Promise<T> {
    return this.removals(work);
  }

  private hasGrown(): boolean {
    if (this.entriesSinceCheckpoint < CHECKPOINTS.leastEntries) return false;
    return this.entriesSinceCheckpoint >= CHECKPOINTS.entriesPerLiveItem * liveItems(this.state);
  }

  private checkpointSource(): CheckpointSource {
    const { state } = this;
    const changed = [...state.runs.values()].filter(({ id }) => !this.unchanged.has(id));
    this.unchanged = new Set(state.runs.keys());
    this.entriesSinceCheckpoint = 0;
    this.isOutdated = false;
    const splits = changed.map((run) => splitRun(run, CHECKPOINTS.theoremsPerBlob));
    const rests = splits.map(({ rest }) => rest);
    const pieces = new Map(splits.map((split) => [split.rest.id, split.pieces.map(packDocumentNow)]));
    return { runs: [...state.runs.keys()], changed: encodeState(state, rests), pieces };
  }

  /** A failure costs only space, until the next checkpoint. */
  private async discardPast(): Promise<void> {
    const { flush, queues, log } = this.deps;
    const discard = this.eventLog.discarding();
    try {
      await this.removals(async () => {
        await flush?.();
        await discard();
        await queues.sweep();
      });
    } catch (error) {
      log.warn({ error: messageOf(error) }, "cannot discard the log's past");
    }
  }
}
