import { beforeAll, expect, it, vi } from "vitest";
import { PATIENCE } from "../../coordinator/stalls.js";
import { CHECKPOINTS } from "../../coordinator/storage.js";
import { toNanodollars } from "../../core/money.js";
import { LEAST_SAVING } from "../../core/prove/portions.js";
import { FAULTS, FLAWS, simulateFleet } from "../support/simulation/fleet.js";

// Compression would end on another thread, at a moment that no seed decides.
vi.mock("node:zlib", async (original) => {
  const { gzipSync, gunzipSync } = await original();
  const atOnce = (work) => (input, options, done) => done(null, work(input, options));
  return { gzip: atOnce(gzipSync), gunzip: atOnce(gunzipSync), gzipSync };
});

const SEEDS = Array.from({ length: Number(process.env.SIMULATION_SEEDS ?? 40) }, (_, i) => i + 1);
const statusesOf = ({ theorems }) => Object.fromEntries(theorems.map(({ name, status }) => [name, status]));
const met = new Set();
let calm;
let seedsWithPortions = 0;

beforeAll(async () => {
  // A run this short then meets stalls, checkpoints in pieces and divided batches too.
  PATIENCE.leastSeconds = 20;
  CHECKPOINTS.leastEntries = 30;
  CHECKPOINTS.theoremsPerBlob = 5;
  LEAST_SAVING.modules = 1;
  calm = await simulateFleet(0);
});

it("proves what can be proved when nothing goes wrong", () => {
  expect(calm.report.counts).toMatchObject({ proved: 9, open: 3 });
  expect(toNanodollars(calm.report.cost.usd)).toBe(calm.billed);
});

it.each(SEEDS)("ends with the calm result, and accounts for all that was billed: seed %i", async (seed) => {
  const { report, billed, budget, met: faults, joins, unportioned } = await simulateFleet(seed);
  for (const fault of faults) met.add(fault);
  if (joins > 0) seedsWithPortions++;
  expect(unportioned, faults.join("; ")).toEqual([]);
  expect(statusesOf(report), faults.join("; ")).toEqual(statusesOf(calm.report));
  const counted = toNanodollars(report.cost.usd + report.cost.unconfirmedUsd);
  expect(counted, faults.join("; ")).toBeGreaterThanOrEqual(billed);
  expect(counted).toBeLessThanOrEqual(budget);
});

it("has divided batches wherever it had the workers, which is in most seeds", () => {
  expect(calm.joins).toBe(0);
  expect(seedsWithPortions).toBeGreaterThan(SEEDS.length / 2);
});

it("has met every kind of fault", () => {
  expect(met).toEqual(new Set([...FLAWS, ...Object.keys(FAULTS)]));
});
