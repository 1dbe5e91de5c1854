import { expect, it } from "vitest";
import { obstacle, Roster } from "../../coordinator/roster.js";
import { schedule } from "../../coordinator/scheduler.js";
import { folded, formalizeSpec, modelsFor, queued, started } from "../support/runs.js";

function shardsOf(run: string, count: number, group = "M") {
  const shards = Array.from({ length: count }, (_, i) => [`${group}${i}`, [`${group}:t${i}`]]);
  return queued(run, Object.fromEntries(shards), group);
}

function assignments(events, workers) {
  const state = folded(events);
  const roster = new Roster(state, false);
  for (const { name, slots, modules = [], lacks = {}, sendsAudits = false } of workers) {
    roster.join(
      { name, session: name, slots, toolchains: [], lacks, commandVariant: "", sendsAudits },
      () => {},
    ).heartbeat.modules = modules;
  }
  const input = {
    runs: [...state.runs.values()],
    workers: [...roster.workers.values()],
    heldJobs: roster.heldJobs(),
  };
  return schedule({ ...input, now: 0, builders: new Map(), takenFrom: new WeakMap() });
}

it("shares the slots between a large run and a small one that came later", () => {
  const events = [...started("large", []), shardsOf("large", 100), ...started("small", []), shardsOf("small", 10)];
  const given = assignments(events, [
    { name: "a", slots: 4 },
    { name: "b", slots: 4 },
  ]);
  expect(given.map(({ run }) => run).sort()).toEqual([...Array(4).fill("large"), ...Array(4).fill("small")]);
});

it("gives a run with a higher priority all the slots that it can use", () => {
  const events = [...started("usual", []), shardsOf("usual", 9), ...started("urgent", []), shardsOf("urgent", 3)];
  const given = assignments(
    [...events, { type: "priority-set", run: "urgent", priority: 1 }],
    [{ name: "a", slots: 4 }],
  );
  expect(given.map(({ run }) => run)).toEqual(["urgent", "urgent", "urgent", "usual"]);
});

it("gives a worker the module that it has loaded, and others a module that nobody has", () => {
  const events = [...started("r", []), ...["A", "B", "C"].map((group) => shardsOf("r", 4, group))];
  const given = assignments(events, [
    { name: "a", slots: 2, modules: ["C"] },
    { name: "b", slots: 2 },
    { name: "c", slots: 2 },
  ]);
  expect(given.map(({ worker, job }) => worker + job).sort()).toEqual(["aC0", "aC1", "bA0", "bA1", "cB0", "cB1"]);
});

it("gives nothing to a worker that lacks the prover", () => {
  const given = assignments(
    [...started("r", []), shardsOf("r", 2)],
    [
      { name: "a", slots: 4, lacks: { tactics: "no" } },
      { name: "b", slots: 1 },
    ],
  );
  expect(given.map(({ worker }) => worker)).toEqual(["b"]);
});

it.each([
  [[], ["sketcher", "land", "prove"]],
  [["designer"], ["prove"]],
  [["reteller"], ["prove"]],
])("gives a worker of an earlier version no turn that it cannot take, with the advisers %j", (advisers, taken) => {
  const spec = formalizeSpec("");
  const run = { spec: { ...spec, models: { ...spec.models, ...modelsFor(advisers) } } };
  const takes = (hello) =>
    ["reteller", "sketcher", "land", "prove"].filter((kind) => !obstacle({ hello, refusals: [] }, run, { kind }));
  expect(takes({})).toEqual(taken);
  expect(takes({ readsWholeSource: true })).toHaveLength(4);
});

it("gives trials only to a worker that sends their audits", () => {
  const shards = shardsOf("r", 2);
  const trials = { ...shards, jobs: shards.jobs.map((job) => ({ ...job, kind: "eval" })) };
  const given = assignments(
    [...started("r", []), trials],
    [
      { name: "old", slots: 4 },
      { name: "new", slots: 1, sendsAudits: true },
    ],
  );
  expect(given.map(({ worker }) => worker)).toEqual(["new"]);
});
