import pino from "pino";
import { afterEach, expect, it, vi } from "vitest";
import { Planner } from "../../coordinator/planner.js";
import { Roster } from "../../coordinator/roster.js";
import { proveWorkflow } from "../../coordinator/workflows/prove.js";
import { assigned, folded, queued, reported, started } from "../support/runs.js";

afterEach(() => {
  vi.restoreAllMocks();
});

function planning() {
  const state = folded([...started("r", ["M:a"]), queued("r", { j: ["M:a"] })]);
  const roster = new Roster(state, false);
  const planner = new Planner({
    journal: { state },
    roster,
    blobs: { ofRun: () => ({}) },
    log: pino({ level: "silent" }),
    ended: AbortSignal.abort(),
    isActive: () => true,
  });
  const record = (event) => {
    folded([event], state);
    planner.notice(event);
  };
  const run = state.runs.get("r");
  return { planner, roster, run, record, tally: () => planner.tally(run) };
}

it("counts a run again after a result, and not after a tick, an assignment or a saved conversation", async () => {
  const counting = vi.spyOn(proveWorkflow, "tally");
  const { planner, record, tally } = planning();
  await tally();
  planner.touch("r");
  record(assigned("r", "j", 1));
  record({ type: "conversation-saved", run: "r", member: "M:a", prover: "p", transcript: "t", savedAt: 1 });
  expect(await tally()).toMatchObject({ total: 1, found: 0 });
  expect(counting).toHaveBeenCalledTimes(1);
  record(reported("r", "j", 1, "M:a", true));
  expect(await tally()).toMatchObject({ total: 1, found: 1 });
});

it("keeps neither a count that a result overtook nor one that failed", async () => {
  const { record, tally } = planning();
  const overtaken = tally();
  record(reported("r", "j", 1, "M:a", true));
  await overtaken;
  vi.spyOn(proveWorkflow, "tally").mockRejectedValueOnce(new Error("a blob is damaged"));
  expect(await tally()).toMatchObject({ total: 0 });
  expect(await tally()).toMatchObject({ total: 1, found: 1 });
});

it.each([
  ["cannot do the run's work", { run: "r", prover: null }, 0],
  ["cannot do another run's work", { run: "other", prover: null }, 1],
  ["lacks the key of a prover", { run: "r", prover: "agent" }, 1],
])("counts on portions only from those that can build them, where a worker %s", (_, refusal, builders) => {
  const { planner, roster, run } = planning();
  const join = (name: string, buildsPortions: boolean) =>
    roster.join({ name, session: name, slots: 1, buildsPortions }, () => {});
  Object.assign(join("earlier", false), { ready: true });
  Object.assign(join("present", true), { ready: true, refusals: [{ ...refusal, detail: "no", at: 0 }] });
  expect(planner.contextOf(run)).toMatchObject({ builders, slots: 2 });
});
