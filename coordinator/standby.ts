// A coordinator that is not in charge follows the log, so that it can take over at once.
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { type MarkStore, markOf } from "../core/log/mark.js";
import type { Replay } from "../core/log/replay.js";
import type { EventLog } from "../transport/log.js";
import { TICK_MILLISECONDS } from "./leadership.js";
import { currentMark, damageOf } from "./recovery.js";
import { liveItems } from "./storage.js";

/** Ticks without a heartbeat, after which a standby claims the log. */
const STALE_TICKS = 5;
/** Judging a batch or writing a checkpoint keeps the writer silent, for longer in a larger fleet. So many items add a tick. */
const ITEMS_PER_TICK = 25_000;

export interface StandbyOptions {
  /** No other coordinator can be in charge. */
  isAlone: boolean;
  marks: MarkStore;
  log: Logger;
  signal: AbortSignal;
}

function patienceOf(replay: Replay): number {
  return STALE_TICKS + (replay.isOutdated ? 0 : Math.floor(liveItems(replay.state()) / ITEMS_PER_TICK));
}

/**
 * Returns once nobody is in charge of the log. A log may only seem damaged, while its writer discards its past or NATS
 * elects a leader. So a damaged one is read again for as long as a silent writer would be waited for.
 */
export async function standBy(replay: Replay, eventLog: EventLog, options: StandbyOptions): Promise<void> {
  const { isAlone, marks, log, signal } = options;
  let quietTicks = 0;
  let isWriterAlive = false;
  const unlisten = eventLog.listen((sequence) => {
    if (sequence < eventLog.sequence) return;
    quietTicks = 0;
    isWriterAlive = true;
  });
  try {
    for (let first = true; ; first = false) {
      for await (const append of eventLog.catchUp()) {
        await replay.take(append);
        quietTicks = 0;
      }
      // The log of a living writer is the true one, even if a backup has made it shorter than the mark.
      if (isWriterAlive && !damageOf(eventLog, replay, undefined)) {
        const { sequence, checkpoint } = eventLog;
        marks.write({ sequence, checkpoint, ...markOf(replay.state()) });
      }
      isWriterAlive = false;
      quietTicks++;
      const hasResigned = replay.coordinator === null && !damageOf(eventLog, replay, currentMark(marks.read(), replay));
      if (hasResigned || isAlone || quietTicks > patienceOf(replay)) return;
      if (first) log.info("standing by");
      await sleep(TICK_MILLISECONDS, undefined, { signal });
    }
  } finally {
    unlisten();
  }
}
