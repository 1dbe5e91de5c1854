// The coordinator's Prometheus metrics. Nearly all are computed from the state at each scrape, so they are right after
// a restart and a removed run leaves no series behind. Only `Observations` counts as things happen.
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { Status } from "../core/judge/status.js";
import { BATCH_BUCKETS } from "../core/log/batches.js";
import { ReleaseCause } from "../core/log/event.js";
import { unconfirmedOf } from "../core/log/jobs.js";
import { total } from "../core/log/ledger.js";
import { RunState } from "../core/log/run.js";
import type { Run } from "../core/log/state.js";
import { TOKEN_KINDS, toUsd } from "../core/money.js";
import type { RunReport } from "../core/report.js";
import { WorkerState } from "../transport/contract.js";
import type { Leadership } from "./leadership.js";
import { ownerRows, spentWithoutOwner } from "./limits.js";
import { metricConfig } from "./observations.js";
import { workflowOf } from "./workflows/index.js";

/** Of the runs that are over, so many keep their series. */
const RECENT_RUNS = 5;
const JOB_KINDS = ["index", "prove", "portion", "integrate"];
/** The label of the fleet's own token. No owner can have this name. */
const NO_OWNER = "(fleet)";

type Sample = [labels: Record<string, string>, value: number];

/** As Prometheus's convention has it, a name that ends in `_total` is a counter. A lone number has no labels. */
function addMetric(registry: Registry, name: string, help: string, values: Sample[] | number): void {
  const samples: Sample[] = typeof values === "number" ? [[{}, values]] : values;
  const [first] = samples;
  if (!first) return;
  const config = { ...metricConfig(registry, name, help), labelNames: Object.keys(first[0]) };
  const metric = name.endsWith("_total") ? new Counter(config) : new Gauge(config);
  for (const [labels, value] of samples) metric.inc(labels, value);
}

/** How many items have each value of a label. The `expected` values get a series even when no item has them. */
function countBy<T>(
  label: string,
  expected: readonly string[],
  items: readonly T[],
  labelOf: (item: T) => string,
): Sample[] {
  const values = new Set([...expected, ...items.map(labelOf)]);
  return [...values].map((value) => [{ [label]: value }, items.filter((item) => labelOf(item) === value).length]);
}

function sum<T>(items: readonly T[], amountOf: (item: T) => number): number {
  return items.reduce((sofar, item) => sofar + amountOf(item), 0);
}

function isOver({ state }: Run): boolean {
  return state === "finished" || state === "cancelled" || state === "failed";
}

function waitingPatches(run: Run): number {
  if (!("proving" in run)) return 0;
  return [...run.proving.theorems.values()].filter(({ found }) => found?.stage === "waiting").length;
}

type StatusCounts = RunReport["counts"];

/** A report takes seconds for a large run, and the counts of `prove` change only with its trunk, its holes and its settings. */
const knownCounts = new WeakMap<Run, { basis: string; counts: StatusCounts }>();

async function countsOf({ planner }: Leadership, run: Run): Promise<StatusCounts> {
  const count = async (): Promise<StatusCounts> => (await workflowOf(run).report(run, planner.contextOf(run))).counts;
  if (run.command !== "prove") return count();
  const { trunk, enlistedAt, refuted } = run.proving;
  const basis = JSON.stringify([trunk, enlistedAt, refuted.size, run.resubmittedAt]);
  const known = knownCounts.get(run);
  const counts = known?.basis === basis ? known.counts : await count();
  knownCounts.set(run, { basis, counts });
  return counts;
}

async function theoremSamples(leadership: Leadership, runs: readonly Run[]): Promise<Sample[]> {
  // A run whose blobs are damaged has failed, and must not take the other series with it.
  const counted = await Promise.allSettled(
    runs.map(async (run) => ({ run: run.id, counts: await countsOf(leadership, run) })),
  );
  return counted.flatMap((outcome): Sample[] => {
    if (outcome.status === "rejected") return [];
    const { run, counts } = outcome.value;
    return Status.options.map((status) => [{ run, status }, counts[status]]);
  });
}

function addBudgets(registry: Registry, runs: readonly Run[]): void {
  const budgets: Sample[] = [];
  const remainders: Sample[] = [];
  for (const { id, settings, ledger } of runs) {
    if (settings.budget === null) continue;
    budgets.push([{ run: id }, toUsd(settings.budget)]);
    remainders.push([{ run: id }, toUsd(Math.max(0, settings.budget - ledger.committed))]);
  }
  addMetric(registry, "budget_usd", "The run's budget", budgets);
  addMetric(registry, "budget_left_usd", "What the run may still spend", remainders);
}

async function addRuns(registry: Registry, leadership: Leadership): Promise<void> {
  const all = [...leadership.journal.state.runs.values()];
  const over = all.filter(isOver).sort((a, b) => b.progressAt - a.progressAt);
  const runs = [...all.filter((run) => !isOver(run)), ...over.slice(0, RECENT_RUNS)];
  const addPerRun = (name: string, help: string, measure: (run: Run) => number): void => {
    const samples = runs.map((run): Sample => [{ run: run.id }, measure(run)]);
    addMetric(registry, name, help, samples);
  };

  const states = countBy("state", RunState.options, all, ({ state }) => state);
  addMetric(registry, "runs", "Runs by state", states);
  addPerRun("run_running", "1 while the run is running", (run) => Number(leadership.isActive(run)));
  addPerRun("run_last_progress_timestamp_seconds", "When the run last moved", ({ progressAt }) => progressAt / 1000);
  addPerRun("merge_queue_patches", "Patches waiting for the judge", waitingPatches);
  addPerRun("run_cost_usd", "What the run has spent", ({ ledger }) => toUsd(total(ledger.lines.values())));
  addPerRun("run_unconfirmed_usd", "Reserved for lost calls", (run) => toUsd(unconfirmedOf(run)));
  addBudgets(registry, runs);
  addMetric(registry, "theorems", "The run's holes by status", await theoremSamples(leadership, runs));
}

function addFleet(registry: Registry, leadership: Leadership): void {
  const active = [...leadership.journal.state.runs.values()].filter((run) => leadership.isActive(run));
  const queued = active.flatMap((run) => [...run.queued]);
  const jobs = active.flatMap((run) => [...run.jobs.values()]);
  const workers = leadership.roster.rows();
  const working = workers.filter(({ state }) => state === "idle" || state === "busy");
  const oldest = queued.reduce((first, { since }) => Math.min(first, since), Date.now());
  const backlog = sum(jobs, ({ lane, members }) => (lane === "slots" ? members.size : 1));

  addMetric(
    registry,
    "queue_depth",
    "Jobs waiting for a worker",
    countBy("kind", JOB_KINDS, queued, ({ kind }) => kind),
  );
  addMetric(registry, "queue_oldest_age_seconds", "How long the oldest job has waited", (Date.now() - oldest) / 1000);
  addMetric(registry, "backlog_theorems", "Theorems in queued or running jobs", backlog);
  addMetric(
    registry,
    "workers",
    "Workers by state",
    countBy("state", WorkerState.options, workers, ({ state }) => state),
  );
  addMetric(registry, "slots", "Slots by state", [
    [{ state: "busy" }, sum(workers, ({ busy }) => busy)],
    [{ state: "free" }, sum(working, ({ slots, busy }) => slots - busy)],
  ]);
}

/** Sums over all runs that ever were. */
function addTotals(registry: Registry, leadership: Leadership): void {
  const { spending, requeues, rateLimits, batches } = leadership.journal.state.totals;
  const lines = [...spending.values()];
  const tokens = lines.flatMap(({ model, role, tokens }): Sample[] =>
    TOKEN_KINDS.map((kind) => [{ model, role, kind }, tokens[kind]]),
  );
  const costs = lines.map(({ model, role, nanodollars }): Sample => [{ model, role }, toUsd(nanodollars)]);
  const models = new Set([...lines.map(({ model }) => model), ...rateLimits.keys()]);
  addMetric(registry, "tokens_total", "Tokens used", tokens);
  addMetric(registry, "cost_usd_total", "Dollars spent", costs);
  addMetric(
    registry,
    "rate_limits_total",
    "Calls turned away",
    [...models].map((model) => [{ model }, rateLimits.get(model) ?? 0]),
  );
  addMetric(
    registry,
    "requeues_total",
    "Jobs taken back",
    ReleaseCause.options.map((reason) => [{ reason }, requeues.get(reason) ?? 0]),
  );
  const sizes = new Histogram({
    ...metricConfig(registry, "batch_size", "Patches in a batch"),
    buckets: BATCH_BUCKETS.size,
  });
  const times = new Histogram({
    ...metricConfig(registry, "batch_duration_seconds", "Time to build and audit a batch"),
    buckets: BATCH_BUCKETS.seconds,
  });
  for (const { size, seconds, count } of batches) {
    for (let observed = 0; observed < count; observed++) {
      sizes.observe(size / count);
      times.observe(seconds / count);
    }
  }
}

function addOwners(registry: Registry, { journal, deps }: Leadership): void {
  const owners = ownerRows(journal.state, deps.owners());
  const costs: Sample[] = [[{ owner: NO_OWNER }, toUsd(spentWithoutOwner(journal.state))]];
  const limits: Sample[] = [];
  const remainders: Sample[] = [];
  for (const { name: owner, usd, limitUsd, leftUsd } of owners) {
    costs.push([{ owner }, usd]);
    if (limitUsd === null) continue;
    limits.push([{ owner }, limitUsd]);
    remainders.push([{ owner }, leftUsd]);
  }
  addMetric(registry, "owner_cost_usd_total", "Dollars spent by the owner's runs", costs);
  addMetric(registry, "owner_limit_usd", "The owner's spending limit", limits);
  addMetric(registry, "owner_left_usd", "What the owner may still spend", remainders);
}

/** In Prometheus's text format. A coordinator that stands by has no leadership. */
export async function metricsOf(leadership?: Leadership): Promise<string> {
  const registry = new Registry();
  addMetric(registry, "coordinator_active", "1 on the coordinator in charge", leadership ? 1 : 0);
  if (!leadership) return registry.metrics();
  addFleet(registry, leadership);
  addTotals(registry, leadership);
  addOwners(registry, leadership);
  await addRuns(registry, leadership);
  return Registry.merge([registry, leadership.deps.observations.registry]).metrics();
}
