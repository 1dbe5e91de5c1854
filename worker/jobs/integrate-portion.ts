import type { PortionJobSpec } from "../../core/job.js";
import { readBaseline } from "../../workspace/snapshots.js";
import { Batch } from "./integrate/batch.js";
import { bisectBatch } from "./integrate/bisect.js";
import { outputTimes, storePortion } from "./integrate/portions.js";
import type { Handler } from "./job.js";

/** Builds and audits some modules of a batch with their patches, and drops what does not hold. Nothing is committed. */
export const portionJob: Handler<PortionJobSpec> = (spec, job) =>
  job.workspaces.edit(spec.trunk, async (workspace) => {
    const { blobs, machine } = job;
    const started = performance.now();
    const baseline = await readBaseline(spec.trunk, blobs, spec.modules);
    const batch = await Batch.open({ ...spec, undo: [] }, workspace, baseline, baseline.audited, job);
    machine.announce("building and auditing a portion of a batch");

    const before = outputTimes(workspace);
    const { passed, rejected } = await bisectBatch(batch, machine.announce);
    const fresh = passed?.build.audited.filter((audited) => audited !== baseline.audited.get(audited.module.name));
    const built = fresh ? await storePortion(workspace, before, fresh, blobs) : null;
    // The next job in this folder finds the files as its commit has them.
    await batch.write([]);
    const seconds = (performance.now() - started) / 1000;
    await job.report({ kind: "portion", parent: spec.trunk.commit, built, rejected, seconds });
  });
