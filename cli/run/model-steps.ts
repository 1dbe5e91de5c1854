// Shows a model's steps as they happen, for a command that works on so few theorems that a person can follow them.
import { setTimeout as sleep } from "node:timers/promises";
import { type BlobId, nameOf } from "../../core/project.js";
import { readTranscript } from "../../core/transcript-store.js";
import { briefSteps } from "../../reports/transcript.js";
import { Unreachable } from "../../transport/address.js";
import type { Fleet } from "../fleet/connect.js";
import { say } from "../terminal.js";

const POLL_MILLISECONDS = 500;

export class ModelSteps {
  /** By theorem and prover: the last save that was read, and how many of its steps have been shown. */
  private readonly shown = new Map<string, { save: BlobId; count: number }>();

  constructor(
    private readonly fleet: Fleet,
    private readonly run: string,
  ) {}

  /** Goes on until the work ends, and then shows what is left. What an earlier command has shown is passed over. */
  async during<T>(work: Promise<T>): Promise<T> {
    let isOver = false;
    const ended = Promise.allSettled([work]).then(() => {
      isOver = true;
    });
    await this.look(() => {});
    while (!isOver) {
      await Promise.race([ended, sleep(POLL_MILLISECONDS)]);
      await this.look(say);
    }
    return work;
  }

  private async look(tell: (line: string) => void): Promise<void> {
    const artifacts = await this.fleet.client.call("GetRunArtifacts", { run: this.run }).catch(unlessUnreachable);
    if (!artifacts) return;
    const latest = new Map(artifacts.conversations.map((one) => [`${one.member} ${one.prover}`, one]));
    for (const [key, { member, transcript: save }] of latest) {
      const known = this.shown.get(key);
      if (known?.save === save) continue;
      const { entries } = await readTranscript(save, this.fleet.blobs(artifacts.key));
      const from = known && known.count <= entries.length ? known.count : 0;
      for (const line of briefSteps(entries.slice(from))) tell(`${nameOf(member)}: ${line}`);
      this.shown.set(key, { save, count: entries.length });
    }
  }
}

/** Whoever follows the run says that its coordinator is away. */
function unlessUnreachable(error: unknown): undefined {
  if (error instanceof Unreachable) return undefined;
  throw error;
}
