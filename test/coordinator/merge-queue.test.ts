import { describe, expect, it } from "vitest";
import { proveWorkflow } from "../../coordinator/workflows/prove.js";
import { BATCH_TEXT, nextBatch } from "../../coordinator/workflows/proving/merge-queue.js";
import { MachineFault } from "../../core/errors.js";
import { theorem } from "../core/formalize/samples.js";
import { assigned, folded, queued, reported, started } from "../support/runs.js";
import { SimulatedWorkers } from "../support/simulation/workers.js";

const IDS = ["M:a", "M:b"];
const open = (id: string, more = {}) => theorem(id, { statement: "s", ...more });
const filled = (id: string, more = {}) => open(id, { hole: false, ...more });

/** A run of two theorems, with hand-made audits in the place of a worker's. */
function merging() {
  const workers = new SimulatedWorkers(([first]) => first);
  const origin = workers.snapshot(IDS.map((id) => open(id)));
  const [submitted, indexed, enlisted] = started("r", IDS);
  const state = folded([submitted, { ...indexed, trunk: origin }, { ...enlisted, commit: origin.commit }]);
  const run = state.runs.get("r");
  const context = (now = 0) => ({
    now,
    slots: 1,
    builders: 1,
    blobs: { read: workers.get },
    trunk: async ({ manifest }) => workers.get(manifest),
  });

  /** A prover finds a proof, or with `outcome` something else. */
  function find(id: string, outcome = (found) => found) {
    const job = `prove-${run.jobsMade + 1}`;
    const event = reported("r", job, 1, id, true);
    event.result.outcome = outcome(event.result.outcome);
    folded(
      [queued("r", { [job]: [id] }), assigned("r", job, 1), event, { type: "settled", run: "r", job, attempt: 1 }],
      state,
    );
  }

  /** A worker is given a batch, and says that these records are what it built. */
  async function integrate(records, result = {}, lease = {}) {
    const id = `integrate-${run.jobsMade + 1}`;
    const job = { id, kind: "integrate", lane: "build", group: "", members: [], prover: null };
    folded([{ type: "queued", run: "r", jobs: [job] }, assigned("r", id, 1)], state);
    const nothing = { landed: [], rejected: [], refuted: [], warnings: [], seconds: 10 };
    const finding = {
      kind: "integrated",
      parent: run.proving.trunk.commit,
      trunk: workers.snapshot(records),
      ...nothing,
      ...result,
    };
    const events = await proveWorkflow.handleResult(
      run,
      { run: "r", job: id, attempt: 1, ...lease, finding },
      context(),
    );
    folded(events, state);
    return events.map(({ type }) => type);
  }

  const planned = async (now: number) =>
    (await proveWorkflow.plan(run, context(now))).flatMap(({ jobs = [] }) => jobs.map(({ kind }) => kind));
  return { workers, state, run, origin, find, integrate, planned, a: run.proving.theorems.get("M:a") };
}

const rejection = (retry: string) => ({ rejected: [{ id: "M:a", reason: "it breaks M.b", retry }] });
const UNCHANGED = IDS.map((id) => open(id));

it("moves the trunk on an honest batch, and leaves the snapshot where provers work", async () => {
  const { run, origin, find, integrate, a } = merging();
  find("M:a");
  expect(await integrate([filled("M:a"), open("M:b")], { landed: ["M:a"] })).toEqual(["verdict", "settled"]);
  expect(run.proving.trunk).not.toEqual(origin);
  expect([run.proving.snapshot, a.found.stage]).toEqual([origin, "landed"]);
});

it.each([
  ["still has its hole", [open("M:a"), open("M:b")], /\ba: /],
  ["has another statement", [filled("M:a", { statement: "weaker", digest: "weaker" }), open("M:b")], /\ba: /],
  ["changes another theorem", [filled("M:a"), open("M:b", { statement: "other", digest: "other" })], /\bb: /],
  ["removes another theorem", [filled("M:a")], /\bb: /],
  ["rests on a new axiom", [filled("M:a", { axioms: ["cheat"] }), open("M:b")], /cheat/],
])("refuses a batch that its worker passed, where the patch %s", async (_, records, detail) => {
  const { run, origin, find, integrate, a } = merging();
  find("M:a");
  const refusal = await integrate(records, { landed: ["M:a"] }).catch((error) => error);
  expect(refusal).toBeInstanceOf(MachineFault);
  expect(refusal.message).toMatch(detail);
  expect([run.proving.trunk, a.found.stage]).toEqual([origin, "waiting"]);
});

it.each([
  ["of an earlier attempt", {}, { attempt: 0 }],
  ["that was built on another trunk", { parent: "f".repeat(40) }, {}],
])("ignores a batch %s", async (_, result, lease) => {
  const { find, integrate } = merging();
  find("M:a");
  expect(await integrate([filled("M:a"), open("M:b")], { landed: ["M:a"], ...result }, lease)).toEqual([]);
});

it("cuts a snapshot when a split lands, so that its lemmas can be proved", async () => {
  const { run, find, integrate } = merging();
  find("M:a", ({ patch }) => ({ kind: "proved", patch: { ...patch, helperNames: ["step"], lemmas: ["step"] } }));
  await integrate([open("M:step"), filled("M:a", { uses: ["M:step"] }), open("M:b")], { landed: ["M:a"] });
  expect(run.proving.snapshot).toEqual(run.proving.trunk);
});

describe("a patch that the worker rejects", () => {
  it("is checked again on a new snapshot, where it may pass there", async () => {
    const { find, integrate, a } = merging();
    find("M:a");
    expect(await integrate(UNCHANGED, rejection("snapshot"))).toContain("snapshot-cut");
    expect(a).toMatchObject({ found: null, candidates: [{ body: ":= proof1" }], checkedOn: null, refused: [] });
  });

  it("is held, where only a person can let it land", async () => {
    const { find, integrate, a } = merging();
    find("M:a");
    await integrate(UNCHANGED, rejection("never"));
    expect(a).toMatchObject({ found: { stage: "held" }, notes: ["it breaks M.b"] });
  });

  it("goes back to its prover twice, and then that prover's turn is over", async () => {
    const { find, integrate, a } = merging();
    const failedBy = [];
    for (let round = 0; round < 3; round++) {
      find("M:a");
      await integrate(UNCHANGED, rejection("prover"));
      failedBy.push(a.failedBy.map(({ kind }) => kind));
    }
    expect(failedBy).toEqual([[], [], ["tactics"]]);
    expect(a.refused).toMatchObject(Array(3).fill({ reason: "it breaks M.b" }));
  });
});

it.each([
  ["rests on nothing open", [], true],
  ["rests on an open theorem", ["M:b"], false],
])("judges a refutation that %s", async (_, uses, accepted) => {
  const { workers, run, find, integrate, a } = merging();
  find("M:a", () => ({ kind: "refuted", refutation: { id: "M:a", statement: "s", prover: "p", proof: "by decide" } }));
  const audit = workers.put({ records: [filled("M:not_a", { refutes: "M:a", uses })], rejected: [] });
  await integrate(UNCHANGED, { refuted: [{ id: "M:a", audit }] });
  expect([run.proving.refuted.has("M:a"), a.refutation !== null]).toEqual([accepted, accepted]);
});

it("keeps for the next batch what one message could not hold", async () => {
  const { run, find, integrate } = merging();
  const body = "x".repeat(BATCH_TEXT.most);
  for (const id of IDS) find(id);
  run.proving.theorems.get("M:a").found.patch.body = body;
  const next = () => nextBatch(run, {}).patches.map(({ id }) => id);
  expect(next()).toEqual(["M:a"]);
  await integrate([filled("M:a"), open("M:b")], { landed: ["M:a"] });
  expect(next()).toEqual(["M:b"]);
});

it("lets patches gather while provers work, and sends them at once when none does", async () => {
  const { state, find, planned } = merging();
  find("M:a");
  folded([queued("r", { busy: ["M:b"] }), assigned("r", "busy", 1)], state);
  expect([await planned(19_000), await planned(20_000)]).toEqual([[], ["integrate"]]);
  folded([reported("r", "busy", 1, "M:b", true), { type: "settled", run: "r", job: "busy", attempt: 1 }], state);
  expect(await planned(0)).toEqual(["integrate"]);
});

it.each([
  ["tactics", 100_000],
  ["command", 30_000],
])("pauses after a build of ten seconds, while %s works, for %i ms", async (kind, pause) => {
  const { state, run, find, planned } = merging();
  run.proving.lastBuild.seconds = 10;
  find("M:a");
  folded([queued("r", { busy: ["M:b"] }, "M", { kind }), assigned("r", "busy", 1)], state);
  expect([await planned(pause - 1000), await planned(pause)]).toEqual([[], ["integrate"]]);
});
