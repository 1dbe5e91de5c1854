import type { JobSpec } from "../../core/job.js";
import { indexJob } from "./index-origin.js";
import { integrateJob } from "./integrate.js";
import { portionJob } from "./integrate-portion.js";
import type { Handler, JobContext } from "./job.js";
import { proveJob } from "./prove.js";

const HANDLERS: { [K in JobSpec["kind"]]: Handler<Extract<JobSpec, { kind: K }>> } = {
  index: indexJob,
  prove: proveJob,
  integrate: integrateJob,
  portion: portionJob,
  // These bring the models' SDKs, which a run with no key should not wait for.
  eval: async (spec, job) => (await import("./eval.js")).evalJob(spec, job),
  formalize: async (spec, job) => (await import("./formalize.js")).formalizeJob(spec, job),
};

export function handleJob(job: JobContext): Promise<void> {
  const spec = job.assignment.order;
  return (HANDLERS[spec.kind] as Handler<JobSpec>)(spec, job);
}
