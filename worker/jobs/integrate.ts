import type { IntegrateJobSpec } from "../../core/job.js";
import { publish, readBaseline } from "../../workspace/snapshots.js";
import { Batch } from "./integrate/batch.js";
import { bisectBatch } from "./integrate/bisect.js";
import { takePortions } from "./integrate/portions.js";
import { auditRefutations } from "./integrate/refutations.js";
import type { Handler } from "./job.js";

/** Splices a batch into the trunk, builds and audits it, and drops from it what does not hold. */
export const integrateJob: Handler<IntegrateJobSpec> = (spec, job) =>
  job.workspaces.edit(spec.trunk, async (workspace) => {
    const { blobs, machine } = job;
    const started = performance.now();
    const baseline = await readBaseline(spec.trunk, blobs);
    const ofPortions = await takePortions(spec.portions ?? [], workspace, job);
    const batch = await Batch.open(spec, workspace, baseline, new Map([...baseline.audited, ...ofPortions]), job);
    const count = spec.patches.length + spec.undo.length + spec.refutations.length;
    machine.announce(`building and judging ${count === 1 ? "a proof" : `${count} proofs`}`);

    const { passed, rejected } = await bisectBatch(batch, machine.announce);
    // What was rejected is tried again on the new snapshot, so workers will need its outputs.
    const share = spec.share || rejected.length > 0;
    const trunk = passed
      ? await publish(
          workspace,
          passed.build,
          { from: baseline, changed: passed.changed, indexes: passed.indexes, share },
          blobs,
        )
      : spec.trunk;
    const refutations = await auditRefutations(spec.refutations, workspace, trunk, job);
    await job.report({
      kind: "integrated",
      parent: spec.trunk.commit,
      trunk,
      landed: passed?.members ?? [],
      rejected: [...batch.outdated, ...rejected, ...refutations.rejected],
      refuted: refutations.refuted,
      warnings: passed?.warnings ?? [],
      seconds: (performance.now() - started) / 1000,
    });
  });
