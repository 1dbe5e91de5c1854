import pino from "pino";
import { afterEach, expect, it, vi } from "vitest";
import { Leadership } from "../../coordinator/leadership.js";
import { Replay } from "../../core/log/replay.js";
import { NO_OWNERS } from "../../core/owners.js";
import { assigned, queued, started } from "../support/runs.js";

afterEach(() => {
  vi.useRealTimers();
});

it.each([
  ["soon takes the job of a worker whose stream breaks", 0, false],
  ["gives that worker longer where it has itself stood still", 30_000, true],
])("%s", async (_, stall, keepsJob) => {
  vi.useFakeTimers();
  const eventLog = { append: async () => {}, listen: () => () => {}, beat() {} };
  const blobs = { ofRun: () => ({ read: () => new Promise(() => {}) }) };
  const parts = { blobs, marks: { write() {} }, queues: { async *results() {} }, log: pino({ level: "silent" }) };
  const leadership = new Leadership({ name: "c", owners: () => NO_OWNERS, ...parts }, new Replay(), eventLog);
  await leadership.begin([]);
  await vi.advanceTimersByTimeAsync(60_000);
  await leadership.journal.record(...started("r", ["M:a"]), queued("r", { j: ["M:a"] }), assigned("r", "j", 1));
  leadership.roster.join({ name: "w", session: "w" }, null);
  const { running } = leadership.journal.state.runs.get("r");

  vi.setSystemTime(Date.now() + stall);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(running.size).toBe(keepsJob ? 1 : 0);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(running.size).toBe(0);
  leadership.end(new Error("the test is over"));
});
