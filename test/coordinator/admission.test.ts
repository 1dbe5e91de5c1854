import fc from "fast-check";
import { expect, it } from "vitest";
import { coordinatorParts } from "../support/coordinator.js";
import { assigned, formalizeSpec, queued, started } from "../support/runs.js";

/** At this price an input token costs one nanodollar. */
const PRICE = { input: 0.001, output: 0, cacheRead: 0, cacheWrite: 0 };
const IDS = ["M:a", "M:b", "M:c"];
const GRANTED = { kind: "granted" };
const WAIT = { kind: "wait", seconds: expect.any(Number) };

function funded(settings, spec = {}, events = []) {
  const [submitted, ...rest] = started("r", IDS);
  const parts = coordinatorParts([
    {
      ...submitted,
      spec: { ...submitted.spec, ...spec },
      settings: { ...submitted.settings, prices: { m: PRICE }, ...settings },
    },
    ...rest,
    ...events,
    queued("r", { j: IDS }, "M", settings.provers?.[0]),
    assigned("r", "j", 1),
  ]);
  const ask = (call: string, nanodollars: number, theorem = "M:a", more = {}) => {
    const payer = { run: "r", job: "j", attempt: 1, worker: "w", theorem, account: theorem };
    return parts.reserve({ ...payer, call, role: "prover", model: "m", nanodollars, ...more });
  };
  const use = (call: string, input: number | null) => {
    const tokens = input === null ? null : { input, output: 0, cacheRead: 0, cacheWrite: 0 };
    return parts.journal.record({ type: "used", run: "r", call, tokens });
  };
  return { ...parts, ask, use };
}

it("grants a call only once its reservation is in the log", async () => {
  const { ask, stored } = funded({ budget: 100 });
  expect(await ask("one", 100)).toEqual(GRANTED);
  expect(stored.at(-1)).toMatchObject({ type: "reserved", reservation: { call: "one", nanodollars: 100 } });
});

it("grants nothing without a budget", async () => {
  expect(await funded({ budget: null }).ask("one", 1)).toEqual({ kind: "exhausted", budget: "run", left: 0 });
});

it("has a call wait for what others may give back, and refuses it once none can", async () => {
  const { ask, use } = funded({ budget: 100 });
  await ask("one", 80);
  expect(await ask("two", 50, "M:b")).toEqual(WAIT);
  await use("one", 30);
  expect(await ask("two", 50, "M:b")).toEqual(GRANTED);
  await use("two", 50);
  expect(await ask("three", 21)).toEqual({ kind: "exhausted", budget: "run", left: 20 });
});

it("reserves a call once, however often it is asked for and paid for", async () => {
  const { ask, use, run } = funded({ budget: 100 });
  expect([await ask("one", 80), await ask("one", 80)]).toEqual([GRANTED, GRANTED]);
  await use("one", 30);
  await use("one", 30);
  await ask("one", 60);
  expect([run.ledger.committed, run.ledger.open.size]).toEqual([30, 0]);
});

it.each([
  ["its cost is unknown", ({ use }) => use("one", null)],
  ["its lease has ended", ({ journal }) => journal.record(assigned("r", "j", 2))],
])("keeps a call charged, and does not wait for it, when %s", async (_, lose) => {
  const parts = funded({ budget: 100 });
  await parts.ask("one", 80);
  await lose(parts);
  const attempt = parts.run.jobs.get("j").attempt;
  expect(await parts.ask("two", 50, "M:a", { attempt })).toEqual({ kind: "exhausted", budget: "run", left: 20 });
});

it("caps each theorem by itself, and waits only for that theorem's calls", async () => {
  const { ask, use } = funded({ budget: 1000, theoremBudget: 100 });
  await ask("one", 80);
  expect([await ask("two", 50), await ask("other", 100, "M:b")]).toEqual([WAIT, GRANTED]);
  await use("one", 70);
  expect(await ask("two", 50)).toEqual({ kind: "exhausted", budget: "theorem", left: 30 });
});

it("does not apply the cap on a theorem to a formalization's roles", async () => {
  const { ask } = funded({ budget: 1000, theoremBudget: 100 }, formalizeSpec("b".repeat(64)));
  expect(await ask("one", 200, "M:a", { role: "sketcher" })).toEqual(GRANTED);
  expect(await ask("two", 200, "M:b")).toMatchObject({ kind: "exhausted", budget: "theorem" });
});

it("keeps each of an evaluation's contestants within its own share", async () => {
  const protocols = [{ kind: "whole", attempts: 1, turns: 1 }];
  const spec = { command: "eval", file: "", set: "b".repeat(64), tasks: ["proof"], protocols, hints: "without" };
  const trial = (member: string, contestant: string, problem: string) => ({
    member,
    contestant,
    problem,
    task: "proof",
    twin: false,
    attempt: 1,
  });
  const { ask, use } = funded(
    { budget: 200, theoremBudget: 70, provers: ["m", "n"].map((model) => ({ kind: "anthropic", model })) },
    { ...spec, grader: null, reviewers: null },
    [
      {
        type: "trials-planned",
        run: "r",
        trials: [trial("M:a", "m", "p"), trial("M:b", "m", "q"), trial("M:c", "n", "p")],
      },
    ],
  );
  await ask("one", 70, "M:a");
  await use("one", 70);
  expect(await ask("same problem, other contestant", 70, "M:c")).toEqual(GRANTED);
  expect(await ask("other problem", 31, "M:b")).toEqual({ kind: "exhausted", budget: "run", left: 30 });
  expect(await ask("same problem", 1, "M:a")).toEqual({ kind: "exhausted", budget: "theorem", left: 0 });
});

it("refuses the next call about a theorem that has left its job, as one does whose statement changes", async () => {
  const { ask, journal } = funded({ budget: 100 });
  await journal.record({
    type: "enlisted",
    run: "r",
    commit: "0".repeat(40),
    holes: [{ id: "M:a", statement: "new", data: false }],
  });
  expect([(await ask("stale", 1, "M:a")).kind, (await ask("other", 1, "M:b")).kind]).toEqual(["exhausted", "granted"]);
});

it.each([
  ["an attempt that is over", { attempt: 2 }],
  ["a model without a price", { model: "other" }],
  ["a run that is gone", { run: "other" }],
])("recalls a call for %s", async (_, request) => {
  const { ask, run } = funded({ budget: 100 });
  expect([await ask("one", 1, "M:a", request), run.ledger.committed]).toEqual([{ kind: "recalled" }, 0]);
});

it("holds every call back while the model is rate limited", async () => {
  const { ask, journal, run } = funded({ budget: 100 });
  await journal.record({ type: "rate-limited", model: "m", until: Date.now() + 3_600_000 });
  expect([await ask("one", 1), run.ledger.committed]).toEqual([WAIT, 0]);
});

it("commits no more than any cap, in whatever order calls start and end", async () => {
  const step = fc.record({ call: fc.nat(11), size: fc.nat(60), percent: fc.option(fc.nat(100)), asks: fc.boolean() });
  const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 60 }), async (steps) => {
    const { ask, use, run } = funded({ budget: 200, theoremBudget: 90 });
    for (const { call, size, percent, asks } of steps) {
      const reserved = run.ledger.open.get(String(call))?.nanodollars ?? 0;
      if (asks) await ask(String(call), size, IDS[call % IDS.length]);
      else await use(String(call), percent === null ? null : Math.floor((reserved * percent) / 100));
      const amounts = [...run.ledger.open.values(), ...run.ledger.lines.values()].map((one) => one.nanodollars);
      expect(run.ledger.committed).toBe(amounts.reduce((sum, amount) => sum + amount, 0));
      expect(run.ledger.committed).toBeLessThanOrEqual(200);
      expect(Math.max(0, ...run.ledger.accounts.values())).toBeLessThanOrEqual(90);
    }
  });
  await fc.assert(property, { seed: 21, numRuns: 60 });
});
