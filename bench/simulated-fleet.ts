/** Workers that run no Lean and answer at once, over real gRPC and NATS, so that only the coordinator is measured. */

import pino from "pino";
import type { Assignment } from "../core/job.js";
import { FleetClient } from "../transport/client.js";
import type { Lease } from "../transport/contract.js";
import type { Queues } from "../transport/queues.js";
import { Link, type LinkOwner } from "../worker/link.js";
import { TOKEN } from "./fleet.js";
import { atEnd } from "./rig.js";
import type { SimulatedProject } from "./simulated-project.js";

const SLOTS = 16;
const SILENT = pino({ level: "silent" });

/** Each worker has a gRPC stream and a job queue of its own. */
export async function simulateWorker(
  session: string,
  address: string,
  queues: Queues,
  projectOf: (key: string) => SimulatedProject,
  signal: AbortSignal,
): Promise<void> {
  const client = new FleetClient({ addresses: [address], token: TOKEN });
  const leases = new Set<Lease>();
  const abilities = { toolchains: [], lacks: {}, commandVariant: "", sendsAudits: false, buildsPortions: true };
  const quiet = { modules: [], checks: [], activity: "", leaving: false, jobs: [], building: false };
  const owner: LinkOwner = {
    hello: async () => ({ name: session, session, slots: SLOTS, ...abilities }),
    welcomed: async () => {},
    heartbeat: () => ({ leases: [...leases], ...quiet }),
    recall: () => {},
    removed: () => {},
  };
  const link = new Link(client, owner, SILENT);
  void link.run();
  signal.addEventListener("abort", () => void link.leave());
  atEnd(() => client.close());

  const work = async (assignment: Assignment): Promise<void> => {
    const lease = { run: assignment.run, job: assignment.job, attempt: assignment.attempt };
    leases.add(lease);
    const results = await projectOf(assignment.key).answer(assignment);
    await Promise.all(results.map((result) => queues.publishResult({ ...lease, finding: result })));
    await queues.publishResult({ ...lease, finding: { kind: "ended", how: "done", detail: "" } });
    leases.delete(lease);
  };
  const lastAttempts = new Map<string, number>();
  for await (const { value: assignment, done } of queues.jobs(session, signal)) {
    done();
    const job = `${assignment.run}/${assignment.job}`;
    if (lastAttempts.get(job) !== assignment.attempt) void work(assignment);
    lastAttempts.set(job, assignment.attempt);
  }
}
