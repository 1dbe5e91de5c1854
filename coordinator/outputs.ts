import type { Logger } from "pino";
import { messageOf } from "../core/errors.js";
import { type BlobId, Manifest } from "../core/project.js";
import type { ProvingRun } from "../core/prove/state.js";
import type { BlobStore } from "../transport/blobs.js";
import type { Journal } from "./journal.js";

/** A run's manifests and portions at the last sweep, and the archives that they named. */
interface LastSweep {
  key: string;
  archives: BlobId[];
}

/**
 * Removes archives of build outputs that a run's trunk, its snapshot and its divided batch no longer name. Over days they
 * would fill NATS, and a worker that misses one only builds for itself.
 */
export class OutputSweeper {
  private readonly lastSweeps = new WeakMap<ProvingRun, LastSweep>();

  constructor(private readonly deps: { blobs: BlobStore; journal: Journal; log: Logger }) {}

  async sweep(run: ProvingRun): Promise<void> {
    const { blobs, journal, log } = this.deps;
    const manifests = [run.proving.trunk, run.proving.snapshot].flatMap((snapshot) => snapshot?.manifest ?? []);
    const last = this.lastSweeps.get(run);
    const archives = run.proving.division?.built.map(({ outputs }) => outputs) ?? [];
    const key = [...manifests, ...archives].join();
    if (last?.key === key) return;
    this.lastSweeps.set(run, { key, archives });
    try {
      await journal.record();
      for (const id of manifests) {
        const { outputs } = await blobs.ofRun(run.key).read(id, Manifest);
        if (outputs) archives.push(outputs);
      }
      for (const id of last?.archives ?? []) {
        if (!archives.includes(id)) await blobs.remove(run.key, id);
      }
    } catch (error) {
      log.warn({ run: run.id, error: messageOf(error) }, "cannot remove old build outputs");
    }
  }
}
