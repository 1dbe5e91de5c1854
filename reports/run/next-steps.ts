/** What a user can do next about a run, for the end of its summary. */
import { relative } from "node:path";
import type { Delivery } from "../../core/delivery.js";
import type { RunReport } from "../../core/report.js";
import { quoted } from "../text.js";
import { formalizationOf } from "./formalization.js";

export interface SummaryContext {
  /** The run is on the command's own fleet, which stops when the command does. */
  local: boolean;
  delivery?: Delivery;
  /** The project's folder. */
  root?: string;
}

type NextStep = [command: string, effect: string];

const APPLY = "the same command with --apply";

/** `thenGoesOn` ends the effect of a command after which a local run must be started again. */
function formalizationSteps(report: RunReport, thenGoesOn: string): NextStep[] {
  const formalization = formalizationOf(report);
  if (!formalization) return [];
  const { run } = report;
  const steps: NextStep[] = [];
  if (formalization.awaiting.length > 0) {
    steps.push([`lemmafleet report ${run} --approval --format html > approval.html`, "shows them all as a page"]);
    steps.push([`lemmafleet approve ${run} [NAME...]`, `approves these targets, or all${thenGoesOn}`]);
    steps.push([`lemmafleet reject ${run} NAME --reason TEXT`, "has a maintainer restate one"]);
  }
  if (formalization.stuck.length > 0) {
    steps.push([`lemmafleet requeue ${run} --failed`, `tries what is stuck again${thenGoesOn}`]);
  }
  if (formalization.openIssues.length > 0) steps.push([`lemmafleet issues ${run}`, "shows the issues"]);
  return steps;
}

function deliverySteps({ delivery, root = "." }: SummaryContext): NextStep[] {
  if (!delivery || delivery.changed.length === 0) return [];
  const wasAppliedWhole = delivery.clashes?.length === 0;
  if (wasAppliedWhole) return [];
  if (delivery.outsideGit) return [[APPLY, "writes the proofs into your files"]];
  const isElsewhere = relative(process.cwd(), root).startsWith("..") || !process.cwd().startsWith(delivery.repository);
  const git = isElsewhere ? `git -C ${quoted(root)}` : "git";
  return [
    [`${git} diff ...${delivery.branch}`, "shows the proofs"],
    [delivery.uncommitted ? APPLY : `${git} merge ${delivery.branch}`, "takes them"],
  ];
}

export function nextSteps(report: RunReport, context: SummaryContext): NextStep[] {
  const { run, state, counts, theorems, cost } = report;
  const thenGoesOn = context.local ? ", and the same command then goes on" : "";
  const steps = [...formalizationSteps(report, thenGoesOn), ...deliverySteps(context)];
  const hasProofs =
    counts.proved + counts.conditional + counts.assumed > 0 ||
    theorems.some(({ holes }) => holes.some(({ filled }) => filled));
  if (hasProofs && !context.delivery) steps.push([`lemmafleet fetch ${run}`, "delivers the branch"]);
  if (theorems.some(({ awaitsApproval }) => awaitsApproval)) {
    steps.push([`lemmafleet approve ${run}`, `accepts the proposed values${thenGoesOn}`]);
  }
  if (report.waitingFor === "budget") {
    const command = context.local ? "the same command with a larger --budget" : `lemmafleet budget ${run} USD`;
    steps.push([command, "goes on; the amount is the total"]);
  }
  if (theorems.some(({ parked }) => parked)) {
    steps.push([`lemmafleet requeue ${run} --failed`, `tries the parked theorems again${thenGoesOn}`]);
  }
  if (state === "finished" && counts.open > 0 && !cost.budgetUsd) {
    steps.push(["the same command with --budget 5", "lets Claude try the rest, for at most $5"]);
  }
  if (theorems.some(({ status, warnings }) => status !== "proved" || warnings)) {
    steps.push([`lemmafleet report ${run}`, "gives every theorem, with reasons and open goals"]);
  }
  return steps;
}
