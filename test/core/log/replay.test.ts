import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { POLICY } from "../../../coordinator/policy.js";
import { decodeState, encodeState } from "../../../core/log/checkpoint.js";
import { Event } from "../../../core/log/event.js";
import { apply } from "../../../core/log/fold.js";
import { emptyState } from "../../../core/log/state.js";
import { LEAST_SAVING } from "../../../core/prove/portions.js";
import { COMMANDS, simulateRun } from "../../support/simulation/run.js";

const USUAL_POLICY = { ...POLICY };
const USUAL_SAVING = { ...LEAST_SAVING };
const CASES = COMMANDS.flatMap((command) => [1, 2, 3, 4].map((seed) => ({ command, seed })));
const STEPS = 120;

const simulate = ({ command, seed }) => simulateRun(command, seed, STEPS);
const stored = (value) => JSON.parse(JSON.stringify(value));

function replayed(entries, state = emptyState()) {
  for (const { event, at } of entries) apply(state, structuredClone(event), at);
  return state;
}

let runs;
beforeAll(async () => {
  // The simulated project has two modules, and its batches are then divided too.
  LEAST_SAVING.modules = 1;
  runs = await Promise.all(CASES.map(simulate));
});
afterAll(() => {
  Object.assign(LEAST_SAVING, USUAL_SAVING);
});
afterEach(() => {
  Object.assign(POLICY, USUAL_POLICY);
});

it("simulates nearly every kind of event", () => {
  const seen = new Set(runs.flatMap(({ entries }) => entries.map(({ event }) => event.type)));
  const all = Event.options.map(({ shape }) => shape.type.value);
  const unseen = [
    "claimed",
    "resigned",
    "drain-set",
    "rate-limited",
    "recovered",
    "priority-set",
    "removed",
    "withdrawn",
    "limit-reached",
    "limit-lifted",
    "lemma-published",
    "issue-filed",
  ];
  expect(all.filter((type) => !seen.has(type))).toEqual(unseen);
});

it.each(Object.keys(POLICY))("changes what new runs do with %s, and replays old ones as they were", async (name) => {
  POLICY[name] = USUAL_POLICY[name] > 1 ? 1 : 2;
  for (const { entries, state } of runs) expect(replayed(entries)).toEqual(state);

  let differs = false;
  for (const [i, one] of CASES.entries()) {
    const { entries, specs } = await simulate(one);
    differs = JSON.stringify([entries, specs]) !== JSON.stringify([runs[i].entries, runs[i].specs]);
    if (differs) break;
  }
  expect(differs).toBe(true);
});

it("goes on from a checkpoint at any place in a log to the state of the whole log", () => {
  for (const { entries, state } of runs) {
    for (let place = 0; place <= entries.length; place += 97) {
      const restored = decodeState(stored(encodeState(replayed(entries.slice(0, place)))));
      const ended = replayed(entries.slice(place), restored);
      expect(ended).toEqual(state);
      // Sets and maps are equal in any order, and the order of the queue matters.
      expect([...ended.runs.get("r").queued]).toEqual([...state.runs.get("r").queued]);
    }
  }
});

it("takes a checkpoint that later events do not change", () => {
  for (const { entries } of runs) {
    const half = Math.floor(entries.length / 2);
    const state = replayed(entries.slice(0, half));
    const encoded = encodeState(state);
    const text = JSON.stringify(encoded);
    replayed(entries.slice(half), state);
    replayed(entries.slice(half), decodeState(encoded));
    expect(JSON.stringify(encoded)).toBe(text);
  }
});
