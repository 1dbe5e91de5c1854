import { randomBytes } from "node:crypto";
import { costRange } from "../../core/forecast.js";
import { toUsd } from "../../core/money.js";
import { DEFAULT_MODEL, KNOWN_PRICES } from "../../core/prices.js";
import { declarationId, nameOf } from "../../core/project.js";
import { planShards } from "../../core/prove/shards.js";
import type { RunReport } from "../../core/report.js";
import {
  type CostEstimate,
  describeDryRun,
  freeCostLine,
  type PlannedShard,
  paidCostLine,
} from "../../reports/run/dry-run.js";
import { defaultSlots, resourcesOf } from "../../workspace/machine.js";
import type { Fleet } from "../fleet/connect.js";
import type { Options } from "../settings.js";
import { show } from "../terminal.js";
import { type Launch, submitAndFollow } from "./submit.js";

const KEY_BYTES = 4;

async function removeRun({ client }: Fleet, run: string): Promise<void> {
  const { runs } = await client.call("ListRuns", {});
  const listed = runs.find((summary) => summary.run === run);
  if (!listed) return;
  if (listed.state === "running") await client.call("ControlRun", { run, action: { kind: "cancel" } });
  await client.call("ControlRun", { run, action: { kind: "remove" } });
}

/** A dry run has a key of its own, so that it never joins a real one. */
export function dryRunKey(): string {
  return `dry-run-${randomBytes(KEY_BYTES).toString("hex")}`;
}

/** Has the fleet build and index a project with no prover, and then forgets that run. */
async function findHoles(fleet: Fleet, options: Options, launch: Launch): Promise<RunReport | undefined> {
  const run = launch.key;
  const settings = { ...launch.settings, provers: [], budget: null };
  try {
    const last = await submitAndFollow(
      fleet,
      { ...options, detach: false, json: false },
      { prepare: launch.prepare, key: run, settings },
    );
    return last ? await fleet.client.getReport(run) : undefined;
  } finally {
    await removeRun(fleet, run);
  }
}

/** The slots of the workers that have joined, and of those that a real run on a local fleet would start. */
async function countSlots(fleet: Fleet, options: Options): Promise<number> {
  const { workers } = await fleet.client.call("ListWorkers", {});
  const joined = workers.reduce((sum, { slots }) => sum + slots, 0);
  if (!fleet.local) return joined;
  const slotsEach = options.slots ?? defaultSlots(resourcesOf(options).cpus / options.workers);
  return joined + slotsEach * options.workers;
}

function shardsOf({ theorems }: RunReport, slots: number): PlannedShard[] {
  const nodes = theorems.map(({ name, module }) => ({ id: declarationId(module, name), group: module, uses: [] }));
  const open = new Set(nodes.map(({ id }) => id));
  return planShards(nodes, open, slots).map(({ group, members }) => ({ module: group, theorems: members.map(nameOf) }));
}

function estimateCost(holes: number, { provers, prices, limits, theoremBudget }: Launch["settings"]): CostEstimate {
  const { low, high, assumptions } = costRange(holes, provers, prices, limits, theoremBudget);
  return { lowUsd: toUsd(low), highUsd: toUsd(high), assumptions };
}

function costLine(holes: number, settings: Launch["settings"]): string {
  if (settings.provers.some(({ model }) => model)) return paidCostLine(estimateCost(holes, settings));
  const withModel = estimateCost(holes, {
    ...settings,
    provers: [{ kind: "anthropic", model: DEFAULT_MODEL }],
    prices: KNOWN_PRICES,
  });
  return freeCostLine(DEFAULT_MODEL, withModel);
}

export async function dryRun(fleet: Fleet, options: Options, launch: Launch): Promise<void> {
  const report = await findHoles(fleet, options, launch);
  if (!report) return;
  const holes = report.theorems.length;
  const shards = shardsOf(report, await countSlots(fleet, options));
  const estimate = estimateCost(holes, launch.settings);
  show(options, { ...report, run: null, branch: null, dryRun: true, shards, estimate }, () =>
    describeDryRun(report, shards, costLine(holes, launch.settings)),
  );
}
