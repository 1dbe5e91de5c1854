import { expect, it } from "vitest";
import { POLICY } from "../../coordinator/policy.js";
import { proveWorkflow } from "../../coordinator/workflows/prove.js";
import { MachineFault } from "../../core/errors.js";
import { decodeState, encodeState } from "../../core/log/checkpoint.js";
import { theorem } from "../core/formalize/samples.js";
import { assigned, folded, queued, release, reported, started } from "../support/runs.js";
import { SimulatedWorkers } from "../support/simulation/workers.js";

const FOUND = ["A", "B", "C", "D", "E", "F"].map((module) => `${module}:t`);
const LATE = "A:late";
const IDS = [...FOUND, LATE];
const idsIn = ({ patches }) => patches.map(({ id }) => id);

/** A run of six independent modules on two workers, whose batch has just been divided. A prover still has one theorem. */
async function divided() {
  const workers = new SimulatedWorkers(([first]) => first);
  const snapshotWith = (filled: string[], more = {}) =>
    workers.snapshot(IDS.map((id) => theorem(id, { statement: "s", hole: !filled.includes(id), ...more })));
  const origin = snapshotWith([]);
  const [submitted, indexed, enlisted] = started("r", IDS);
  const start = [submitted, { ...indexed, trunk: origin }, { ...enlisted, commit: origin.commit }];
  const found = FOUND.map((id) => reported("r", "shard", 1, id, true));
  const state = folded([...start, queued("r", { shard: IDS }), assigned("r", "shard", 1), ...found]);
  const run = state.runs.get("r");
  const context = { now: 1e6, slots: 2, builders: 2, trunk: async ({ manifest }) => workers.get(manifest) };

  /** Gives the builds that wait afterwards. */
  async function plan(change = {}) {
    const step = () => proveWorkflow.plan(run, { ...context, ...change });
    for (let events = await step(); events.length > 0; events = await step()) folded(events, state);
    return [...run.queued].filter(({ lane }) => lane === "build");
  }

  function assign(job) {
    folded([assigned("r", job.id, job.attempt + 1)], state);
    return proveWorkflow.jobSpec(run, job, context);
  }

  async function answer(job, result, attempt = job.attempt) {
    const finding = { parent: origin.commit, rejected: [], seconds: 10, ...result };
    folded(await proveWorkflow.handleResult(run, { run: "r", job: job.id, attempt, finding }, context), state);
  }

  const builtBy = (job) => ({ outputs: workers.put(job.id), audits: workers.put([]) });
  async function build(job, result = {}) {
    const spec = await assign(job);
    await answer(job, { kind: "portion", built: builtBy(job), ...result });
    return spec;
  }

  const join = (job, landed: string[], more = {}) =>
    answer(job, { kind: "integrated", trunk: snapshotWith(landed, more), landed, refuted: [], warnings: [] });
  const stageOf = (id: string) => run.proving.theorems.get(id).found?.stage;
  return { state, run, origin, portions: await plan(), plan, assign, answer, build, builtBy, join, stageOf };
}

it("joins the portions in one batch, which alone moves the trunk, and keeps a later patch for the next", async () => {
  const { state, run, origin, portions, plan, assign, build, builtBy, join, stageOf } = await divided();
  folded([reported("r", "shard", 1, LATE, true)], state);
  expect(idsIn(await build(portions[0]))).toEqual(FOUND.slice(0, 3));
  expect(await plan()).toEqual([portions[1]]);
  expect(idsIn(await build(portions[1], { seconds: 30 }))).toEqual(FOUND.slice(3));
  expect(run.proving.trunk).toEqual(origin);
  expect(decodeState(encodeState(state)).runs.get("r").proving.division).toEqual(run.proving.division);

  const [whole] = await plan({ now: 0 });
  const spec = await assign(whole);
  expect([idsIn(spec), spec.portions]).toEqual([FOUND, portions.map(builtBy)]);
  await join(whole, FOUND);
  expect([stageOf("F:t"), stageOf(LATE), run.proving.lastBuild.seconds]).toEqual(["landed", "waiting", 40]);
  expect(idsIn(await assign((await plan())[0]))).toEqual([LATE]);
});

it("judges the whole, though every portion passed", async () => {
  const { run, origin, portions, plan, assign, build, join } = await divided();
  for (const portion of portions) await build(portion);
  const [whole] = await plan();
  await assign(whole);
  await expect(join(whole, FOUND, { axioms: ["cheat"] })).rejects.toThrow(MachineFault);
  expect(run.proving.trunk).toEqual(origin);
});

it("leaves out what portions rejected, and sends it back once, with a snapshot of what landed", async () => {
  const { run, portions, plan, assign, build, join } = await divided();
  const rejected = [{ id: "A:t", reason: "it clashes", retry: "snapshot" }];
  for (const portion of portions) await build(portion, { rejected });
  const [whole] = await plan();
  expect(await assign(whole)).toMatchObject({ patches: FOUND.slice(1).map((id) => ({ id })), share: true });
  await join(whole, FOUND.slice(1));
  expect(run.proving.theorems.get("A:t")).toMatchObject({ found: null, rejections: 1, notes: ["it clashes"] });
  expect(run.proving.snapshot).toEqual(run.proving.trunk);
});

it("ends a division in which nothing passed", async () => {
  const { run, portions, plan, assign, build, join, stageOf } = await divided();
  const rejected = FOUND.map((id) => ({ id, reason: "it changes a pinned message", retry: "never" }));
  for (const portion of portions) await build(portion, { built: null, rejected });
  const [whole] = await plan();
  await assign(whole);
  await join(whole, []);
  expect([run.proving.division, stageOf("A:t"), await plan()]).toEqual([undefined, "held", []]);
});

it("takes nothing from a worker that has lost its portion, and does without one that keeps failing", async () => {
  const { state, portions, plan, assign, answer, build, builtBy } = await divided();
  const [failing, sound] = portions;
  await build(sound);
  for (let fault = 0; fault < POLICY.mostFaults; fault++) {
    await assign(failing);
    folded(release(state, "r", failing.id), state);
    await answer(failing, { kind: "portion", built: builtBy(failing) });
  }
  const spec = await assign((await plan())[0]);
  expect([idsIn(spec), spec.portions]).toEqual([FOUND, [builtBy(sound)]]);
});

it("waits for workers, and has the batch built whole if those that come are of an earlier version", async () => {
  const { portions, plan } = await divided();
  expect(await plan({ builders: 0, slots: 0 })).toEqual(portions);
  expect(await plan({ builders: 0 })).toMatchObject([{ kind: "integrate" }]);
});

it("forgets the portions when the project is edited", async () => {
  const { state, run, portions, build } = await divided();
  await build(portions[0]);
  folded(started("r", [], 1).slice(0, 1), state);
  expect([run.proving.division, run.jobs.size]).toEqual([undefined, 0]);
});
