import { setMaxListeners } from "node:events";
import { readFileSync } from "node:fs";
import pRetry from "p-retry";
import pino from "pino";
import { BlobStore } from "../transport/blobs.js";
import { connectNats, JOBS } from "../transport/nats.js";
import { Queues } from "../transport/queues.js";
import { cluster, TOKEN } from "./fleet.js";
import { atMost, type Benchmark, cleanUp, scratch, seconds, under, until } from "./rig.js";
import { simulateWorker } from "./simulated-fleet.js";
import { SimulatedProject, submissionOf } from "./simulated-project.js";

const RUN = "scale";
const POLL_MILLISECONDS = 250;
const JOINING_AT_ONCE = 50;

function peakMegabytesOf(pid: number): number {
  return Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** `rate` is in results a second, from when the holes are listed until all have a proof. */
async function runOf(
  size: number,
  workers: number,
): Promise<{ taken: number; rate: number; megabytes: number; replay: number }> {
  const stateDir = scratch();
  const fleet = await cluster(stateDir);
  const { natsPort } = await fleet.coordinator.logged("started NATS");
  const nats = await connectNats({ urls: [`127.0.0.1:${natsPort}`], token: TOKEN });
  const store = new BlobStore(nats);
  const queues = new Queues(nats, store, pino({ level: "silent" }));
  const project = new SimulatedProject(size, store.ofRun(RUN));
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const consumers = async (): Promise<number> => (await nats.manager.streams.info(JOBS.name)).state.consumer_count;
  for (let count = 1; count <= workers; count++) {
    void simulateWorker(`w${count}`, fleet.address, queues, () => project, stop.signal);
    if (count % JOINING_AT_ONCE === 0) await until(async () => (await consumers()) === count);
  }
  await until(async () => (await fleet.client.call("ListWorkers", {})).workers.length === workers, 1500);

  const bundle = await store.ofRun(RUN).put(Buffer.alloc(0));
  let listedAt = 0;
  let foundAt = 0;
  const taken = await seconds(async () => {
    await fleet.client.call("SubmitRun", submissionOf(RUN, bundle));
    await until(async () => {
      // A machine that is busy with all of these workers may drop the connection.
      const { total, found, landed, state } = await pRetry(fleet.progress);
      if (listedAt === 0 && total > 0) listedAt = performance.now();
      if (foundAt === 0 && found === size) foundAt = performance.now();
      if (state !== "running" && landed !== size) throw new Error(`the run is ${state}, with ${landed} landed`);
      return state !== "running";
    }, POLL_MILLISECONDS);
  });
  const megabytes = peakMegabytesOf(fleet.coordinator.pid);
  stop.abort();
  await nats.connection.close();
  await fleet.coordinator.stop();
  const replay = await seconds(() => cluster(stateDir));
  await cleanUp();
  return { taken, rate: (1000 * size) / (foundAt - listedAt), megabytes, replay };
}

function inMegabytes(megabytes: number): string {
  return `${megabytes.toFixed(0)} MB`;
}

export const scale: Benchmark = async () => {
  const small = await runOf(10_000, 200);
  const large = await runOf(100_000, 200);
  return [
    atMost("100,000 theorems on 200 simulated workers, and 10,000", large.taken, small.taken, 12),
    {
      what: "Results a second",
      measured: large.rate.toFixed(0),
      baseline: small.rate.toFixed(0),
      result: "",
      goal: "1,000",
      holds: large.rate >= 1000,
    },
    under("The coordinator's memory", large.megabytes, 1024, inMegabytes),
    under("A restart, with the replay of that log", large.replay, 10),
  ];
};

export const million: Benchmark = async () => {
  const small = await runOf(100_000, 200);
  const large = await runOf(1_000_000, 1000);
  return [
    atMost("1,000,000 theorems on 1,000 simulated workers, and 100,000 on 200", large.taken, small.taken, 12),
    under("The coordinator's memory", large.megabytes, 4096, inMegabytes),
    under("A restart, with the replay of that log", large.replay, 12 * small.replay),
  ];
};
