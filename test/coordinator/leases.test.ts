import { describe, expect, it, vi } from "vitest";
import { coordinatorParts } from "../support/coordinator.js";
import { until } from "../support/fleet.js";
import { assigned, folded, queued, release, reported, started } from "../support/runs.js";

const IDS = ["M:a", "M:b"];
const QUEUED = [...started("r", IDS), queued("r", { j: IDS })];
const HELD = [...QUEUED, assigned("r", "j", 1)];
const LEASE = { run: "r", job: "j", attempt: 1 };

function holding(options = {}) {
  const parts = coordinatorParts(HELD, options);
  const { worker, sent } = parts.join("w");
  worker.heartbeat.leases = [LEASE];
  return { ...parts, worker, sent, job: parts.run.jobs.get("j") };
}

const causes = ({ journal }) => Object.fromEntries(journal.state.totals.requeues);

it("publishes a job only once its assignment is in the log", async () => {
  const { join, leases, published } = coordinatorParts(QUEUED);
  join("w");
  leases.assignSoon();
  const { stored, ...job } = await until(() => published[0]);
  expect(job).toMatchObject({ session: "w", ...LEASE });
  expect(stored.at(-1)).toEqual(assigned("r", "j", 1));
});

it("leaves a job with a worker that keeps saying that it has it", () => {
  const { tick, worker, job, published } = holding();
  tick(100, { heard: [worker] });
  expect([job.holder, published]).toEqual([{ worker: "w", session: "w" }, []]);
});

it.each([
  ["falls silent", 15, false],
  ["loses its stream", 5, true],
])("takes a job from a worker that %s, and gives it to another as a new attempt", async (_, patience, broken) => {
  const parts = holding();
  const { tick, worker, job, join, leases, published } = parts;
  if (broken) worker.send = null;
  tick(patience);
  expect(job.holder).not.toBeNull();
  tick(1);
  expect([job.holder, causes(parts)]).toEqual([null, { lost: 1 }]);
  join("other");
  leases.assignSoon();
  expect(await until(() => published[0])).toMatchObject({ session: "other", job: "j", attempt: 2 });
  expect([leases.isWanted(LEASE), leases.isWanted({ ...LEASE, attempt: 2 })]).toEqual([false, true]);
});

it("lets workers keep their jobs until a takeover is over", () => {
  const { tick, run } = coordinatorParts(HELD);
  tick(100, { isTakingOver: true });
  expect(run.running.size).toBe(1);
  tick(1);
  expect(run.running.size).toBe(0);
});

it("sends a job again while its worker does not list it, and then takes it back", async () => {
  const parts = holding();
  const { tick, worker, job, published } = parts;
  worker.heartbeat.leases = [];
  tick(29, { heard: [worker] });
  await until(() => published.length === 3);
  expect(published).toMatchObject([LEASE, LEASE, LEASE]);
  tick(1, { heard: [worker] });
  expect([job.holder, causes(parts)]).toEqual([null, { silent: 1 }]);
});

it("neither sends again nor takes back a job whose results may be waiting behind others", () => {
  const { tick, worker, job, planner } = holding();
  const sending = vi.spyOn(planner, "jobSpec");
  worker.heartbeat.leases = [];
  tick(100, { heard: [worker], areResultsBehind: true });
  expect(job.holder).not.toBeNull();
  expect(sending).not.toHaveBeenCalled();
});

it("gives a requeued job to another worker than the one that it was taken from", async () => {
  const { leases, run, job, join, published } = holding();
  join("other");
  leases.release(run, job, "requeued", "");
  leases.assignSoon();
  expect(await until(() => published[0])).toMatchObject({ session: "other" });
});

it("blames no theorem where a laptop's workers ended with their command", () => {
  const parts = coordinatorParts([{ ...HELD[0], attended: true }, ...HELD.slice(1)], { local: true });
  parts.tick(1);
  expect([causes(parts), parts.run.proving.theorems.get("M:a").deaths]).toEqual([{ "handed-back": 1 }, 0]);
});

it.each([
  ["its run is paused", { type: "state-set", run: "r", state: "paused", reason: null }],
  ["its worker is drained", { type: "drain-set", worker: "w", draining: true }],
  ["it is assigned anew", assigned("r", "j", 2, "other")],
])("recalls a job when %s", (_, event) => {
  const { leases, journal, worker, sent } = holding();
  leases.recall(worker);
  expect(sent).toEqual([]);
  void journal.record(event);
  leases.recall(worker);
  expect(sent).toEqual([{ recall: LEASE }]);
});

it("counts a job that cannot be described as a fault, and publishes nothing", async () => {
  const parts = coordinatorParts(QUEUED);
  parts.planner.jobSpec = () => Promise.reject(new Error("a blob is missing"));
  parts.join("w");
  parts.leases.assignSoon();
  const released = await until(() => parts.stored.find(({ type }) => type === "released"));
  expect([released, parts.published]).toMatchObject([{ cause: "fault", detail: "a blob is missing", faults: 1 }, []]);
});

describe("what comes of a release", () => {
  function releaseRepeatedly(events, times: number, cause: string) {
    const state = folded(events);
    const run = state.runs.get("r");
    const rests = [];
    for (let attempt = 1; attempt <= times; attempt++) {
      folded([assigned("r", "j", attempt)], state);
      const decided = release(state, "r", "j", cause, "the disk is full");
      rests.push(decided[0].notBefore);
      folded(decided, state);
    }
    return { run, rests, theorem: run.proving.theorems.get("M:a") };
  }
  const INDEXING = [
    ...started("r", IDS),
    {
      type: "queued",
      run: "r",
      jobs: [{ id: "j", kind: "index", lane: "build", group: "", members: [], prover: null }],
    },
  ];

  it("rests a job longer after each fault, and parks its theorems at the sixth", () => {
    const five = releaseRepeatedly(QUEUED, 5, "fault");
    expect([five.rests, five.run.queued.size, five.theorem.parked]).toEqual([[500, 1000, 2000, 4000, 8000], 1, null]);
    const { run, theorem } = releaseRepeatedly(QUEUED, 6, "fault");
    expect(theorem).toMatchObject({
      parked: "it met 6 faults of the machine, the last: the disk is full",
      failedBy: [],
    });
    expect([run.state, run.jobs.size]).toEqual(["running", 0]);
  });

  it.each(["fault", "lost"])("fails the run when a build is released six times as %s", (cause) => {
    expect(releaseRepeatedly(INDEXING, 5, cause).run.state).toBe("running");
    expect(releaseRepeatedly(INDEXING, 6, cause).run).toMatchObject({
      state: "failed",
      reason: "the index job failed 6 times, at last with: the disk is full",
      inputFault: false,
    });
  });

  it("breaks a shard up once three workers have died with it", () => {
    expect(releaseRepeatedly(QUEUED, 2, "lost").run.jobs.size).toBe(1);
    const { run, theorem } = releaseRepeatedly(QUEUED, 3, "lost");
    expect([run.jobs.size, run.jobOfMember.size, theorem.deaths, theorem.parked]).toEqual([0, 0, 3, null]);
  });

  it.each(["handed-back", "requeued", "unable", "silent"])("holds nothing against a job that is %s", (cause) => {
    const { run, theorem } = releaseRepeatedly(QUEUED, 20, cause);
    expect([run.jobs.get("j").faults, theorem.deaths, theorem.parked]).toEqual([0, 0, null]);
  });

  it("blames and requeues only the theorems that had no result yet", () => {
    const state = folded([...HELD, reported("r", "j", 1, "M:a", true)]);
    const run = folded(release(state, "r", "j"), state).runs.get("r");
    expect([...run.jobs.get("j").members]).toEqual(["M:b"]);
    expect(IDS.map((id) => run.proving.theorems.get(id).deaths)).toEqual([0, 1]);
  });
});
