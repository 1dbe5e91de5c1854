/** How a run stands, in one screen. The full report and the page share its sentences. */

import type { Delivery } from "../../core/delivery.js";
import { placeOf } from "../../core/graph/graph.js";
import { Status } from "../../core/judge/status.js";
import type { CostReport, RunReport, TheoremReport } from "../../core/report.js";
import { kernelLines } from "../kernel.js";
import { counted, dollars, figure, firstFew, table } from "../text.js";
import { formalizationLines } from "./formalization.js";
import { brokenLines, partlyFilledLines } from "./holes.js";
import { nextSteps, type SummaryContext } from "./next-steps.js";

const MOST_THEOREMS = 10;
const MOST_UNBUILT_FILES = 3;
const LONGEST_REASON = 100;

const STATE_WORDS: Record<RunReport["state"], string> = {
  running: "is running",
  waiting: "is waiting",
  paused: "is paused",
  finished: "has finished",
  cancelled: "was cancelled",
  failed: "has failed",
};
const MOST_URGENT_FIRST: Status[] = ["refuted", "open", "assumed", "conditional"];

export function headline({ run, state, reason }: RunReport): string {
  const because = reason ? `: ${reason.replace(/\.$/, "")}` : "";
  return `${run} ${STATE_WORDS[state]}${because}.`;
}

export function countsLine({ counts, theorems, state }: RunReport): string {
  if (theorems.length === 0) return state === "finished" ? "There are no holes to fill." : "No holes are known yet.";
  const parts = Status.options
    .filter((status) => counts[status] > 0)
    .map((status) => `${figure(counts[status])} ${status}`);
  return `${counted(theorems.length, "hole")}: ${parts.join(", ")}.`;
}

/** One line, or none for a run that has no budget and has spent nothing. */
export function costLines(cost: CostReport): string[] {
  const { usd, budgetUsd, unconfirmedUsd, forecastUsd, savedByCachingUsd, overbilled } = cost;
  if (!budgetUsd && usd === 0) return [];
  const ofBudget = budgetUsd === null ? "" : ` of ${dollars(budgetUsd)}`;
  const sentences = [`Spent ${dollars(usd)}${ofBudget}.`];
  if (unconfirmedUsd > 0) sentences.push(`Another ${dollars(unconfirmedUsd)} is held for calls whose bill never came.`);
  if (savedByCachingUsd > 0) sentences.push(`Prompt caching saved ${dollars(savedByCachingUsd)}.`);
  if (forecastUsd) sentences.push(`At this rate, finishing costs about ${dollars(forecastUsd)} more.`);
  if (overbilled)
    sentences.push(`${overbilled.join(", ")} billed more than a reply's limit allows, so each call now reserves more.`);
  return [sentences.join(" ")];
}

/** Says nothing of a run of the fleet's own token at the usual priority. */
function ownerLines({ owner, priority }: RunReport): string[] {
  const sentences = [
    ...(owner ? [`It belongs to ${owner}.`] : []),
    ...(priority ? [`Its priority is ${priority}.`] : []),
  ];
  return sentences.length > 0 ? [sentences.join(" ")] : [];
}

export function unbuiltNote(files: readonly string[]): string[] {
  if (files.length === 0) return [];
  return [`Outside the default targets, and left alone, there may be holes in ${firstFew(files, MOST_UNBUILT_FILES)}.`];
}

/** A list of axioms is never cut. */
function shortReason({ status, reason }: TheoremReport): string {
  const line = (reason ?? "").replace(/\s+/g, " ");
  return status !== "assumed" && line.length > LONGEST_REASON ? `${line.slice(0, LONGEST_REASON - 1)}…` : line;
}

function indentedTable(rows: string[][]): string {
  return table(rows).replace(/^/gm, "  ");
}

function urgencyRank({ status, proof, parked }: TheoremReport): number {
  const needsPerson = proof || parked;
  return needsPerson ? 0 : MOST_URGENT_FIRST.indexOf(status) + 1;
}

function unfinishedLines(theorems: readonly TheoremReport[]): string[] {
  const unfinished = theorems
    .filter(({ status }) => status !== "proved")
    .sort((a, b) => urgencyRank(a) - urgencyRank(b));
  if (unfinished.length === 0) return [];
  const shown = unfinished.slice(0, MOST_THEOREMS);
  const rows = shown.map((theorem) => [theorem.status, theorem.name, placeOf(theorem), shortReason(theorem)]);
  const more = unfinished.length > shown.length ? [`  and ${figure(unfinished.length - shown.length)} more`] : [];
  return ["", indentedTable(rows), ...more, ""];
}

function warningLines(theorems: readonly TheoremReport[]): string[] {
  const count = theorems.filter(({ warnings }) => warnings).length;
  if (count === 0) return [];
  return [`${counted(count, "proof")} ${count === 1 ? "adds" : "add"} a warning to the build.`];
}

function deliveryLines(delivery: Delivery | undefined): string[] {
  if (!delivery || delivery.changed.length === 0) return [];
  const { branch, repository, outsideGit, changed, clashes } = delivery;
  const where = outsideGit
    ? `The project is not in git, so the branch ${branch} is in ${repository}.`
    : `Delivered the branch ${branch}.`;
  if (!clashes) return [where];
  return [`${where} Wrote ${counted(changed.length - clashes.length, "file")} into the working tree.`];
}

/** How a run stands, and what to do next. */
export function summary(report: RunReport, context: SummaryContext): string {
  const lines = [
    `${headline(report)} ${countsLine(report)}`,
    ...unfinishedLines(report.theorems),
    ...partlyFilledLines(report),
    ...brokenLines(report),
    ...warningLines(report.theorems),
    ...formalizationLines(report),
    ...unbuiltNote(report.unbuilt),
    ...ownerLines(report),
    ...costLines(report.cost),
    ...kernelLines(report),
    ...deliveryLines(context.delivery),
  ];
  const steps = nextSteps(report, context);
  if (steps.length > 0) lines.push("Next:", indentedTable(steps));
  return lines.join("\n").trimEnd();
}
