/** Workers that run no Lean and answer at once, over real gRPC and NATS, so that only the coordinator is measured. */

import type { Assignment } from "../core/job.js";
import { FleetClient } from "../transport/client.js";
import type { Lease } from "../transport/contract.js";
import type { Queues } from "../transport/queues.js";
import { TOKEN } from "./fleet.js";
import { atEnd } from "./rig.js";
import type { SimulatedProject } from "./simulated-project.js";

const SLOTS = 16;
const HEARTBEAT_MILLISECONDS = 1000;

/** Each worker has a gRPC stream and a job queue of its own. */
export async function simulateWorker(
  session: string,
  address: string,
  queues: Queues,
  projectOf: (key: string) => SimulatedProject,
  signal: AbortSignal,
): Promise<void> {
  const client = new FleetClient({ addresses: [address], token: TOKEN });
  const stream = client.join(signal);
  const leases = new Set<Lease>();
  const beat = (): void =>
    stream.send({
      heartbeat: {
        leases: [...leases],
        modules: [],
        checks: [],
        activity: "",
        leaving: false,
        jobs: [],
        building: false,
      },
    });
  stream.send({
    hello: {
      name: session,
      session,
      slots: SLOTS,
      toolchains: [],
      lacks: {},
      commandVariant: "",
      sendsAudits: false,
      buildsPortions: true,
    },
  });
  await stream.messages[Symbol.asyncIterator]().next();
  const timer = setInterval(beat, HEARTBEAT_MILLISECONDS);
  signal.addEventListener("abort", () => clearInterval(timer));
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
