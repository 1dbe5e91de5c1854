import { setTimeout as sleep } from "node:timers/promises";
import { MachineFault } from "../../core/errors.js";
import type { Progress } from "../../core/report.js";
import { describeInHand, describeResult, listInHand } from "../../reports/run/in-hand.js";
import { dollars, duration, figure, printable } from "../../reports/text.js";
import { Unreachable } from "../../transport/address.js";
import type { Fleet } from "../fleet/connect.js";
import { say, setFooter, terminalColumns } from "../terminal.js";

/** Off a terminal: the least time between two lines that differ only in their figures. */
const PLAIN_MILLISECONDS = 10_000;
/** A local worker takes a moment to join, and that is no news. */
const SETTLING_MILLISECONDS = 5000;
const RETRY_MILLISECONDS = 500;
/** In columns. `beside` is kept for a bar's label and figures. */
const BAR_WIDTH = { least: 10, most: 40, beside: 30 };
const LABEL_WIDTH = 7;
/** How many theorems in hand, and how many results, are named at once. */
const MOST_NAMED = 4;

function bar(label: string, done: number, total: number): string {
  const width = Math.max(BAR_WIDTH.least, Math.min(BAR_WIDTH.most, terminalColumns() - BAR_WIDTH.beside));
  const filled = Math.floor((width * done) / Math.max(1, total));
  return `${label.padEnd(LABEL_WIDTH)}${"█".repeat(filled)}${"░".repeat(width - filled)} ${figure(done)}/${figure(total)}`;
}

function spent({ usd, budgetUsd }: Progress): string[] {
  return budgetUsd ? [`${dollars(usd)} of ${dollars(budgetUsd)}`] : [];
}

function isUnderWay({ state }: Progress): boolean {
  return state === "running" || state === "paused";
}

/** What the run is doing, in a few words, or why it is doing nothing. */
function describeActivity({ state, reason, activity }: Progress, elapsedMilliseconds: number): string {
  if (state !== "running") return reason || state;
  if (reason && elapsedMilliseconds > SETTLING_MILLISECONDS) return reason;
  return activity[0] ?? "";
}

type Display = (progress: Progress, activity: string, elapsedMilliseconds: number) => void;

/** Lines that start under the bars, the first of them with a label. */
function labelled(label: string, lines: readonly string[]): string[] {
  return lines.map((line, i) => `${(i === 0 ? label : "").padEnd(LABEL_WIDTH)}${line}`);
}

function detailLines({ inHand, inHandCount, latest }: Progress): string[] {
  const named = inHand.slice(0, MOST_NAMED).map((one) => `${describeInHand(one)} on ${one.worker}`);
  const more = inHandCount > named.length ? [`and ${figure(inHandCount - named.length)} more`] : [];
  const results = latest.slice(-MOST_NAMED).map(describeResult);
  return [...labelled("now", [...named, ...more]), ...labelled("latest", results)];
}

/** On a terminal: bars that are redrawn in place. */
const liveDisplay: Display = (progress, activity, elapsedMilliseconds) => {
  const { run, total, tried, found, landed } = progress;
  const head = [run, duration(elapsedMilliseconds / 1000), ...spent(progress), activity].filter(Boolean).join(" · ");
  const bars = [bar("tried", tried, total), bar("found", found, total), bar("judged", landed, total)];
  const lines = [head, ...(total > 0 ? bars : []), ...detailLines(progress)];
  // Lines that have scrolled out of the terminal cannot be redrawn.
  setFooter(lines.slice(0, process.stderr.rows ? process.stderr.rows - 1 : undefined));
};

/** Off a terminal: a line when the activity changes, and now and then when only the figures do. */
function plainDisplay(): Display {
  let last = { activity: "", figures: "", at: 0 };
  return (progress, activity) => {
    const { total, tried, found, landed } = progress;
    const counts = `${figure(tried)} of ${figure(total)} tried, ${figure(found)} found, ${figure(landed)} judged`;
    const figures = total > 0 ? [counts, ...spent(progress)].join(", ") : "";
    const areFiguresDue = figures !== last.figures && Date.now() - last.at >= PLAIN_MILLISECONDS;
    const isActivityNew = activity !== "" && activity !== last.activity && isUnderWay(progress);
    if (!areFiguresDue && !isActivityNew) return;
    say([figures, activity].filter(Boolean).join("; "));
    last = { activity, figures, at: figures ? Date.now() : 0 };
  };
}

/** Off a terminal, for one who came to watch: also each result, and now and then what is in hand. */
function detailedDisplay(): Display {
  const plain = plainDisplay();
  let lastResultAt = 0;
  let inHandAt = 0;
  return (progress, activity, elapsedMilliseconds) => {
    const { inHand, inHandCount, latest } = progress;
    for (const result of latest.filter(({ at }) => at > lastResultAt)) {
      say(printable(describeResult(result)));
      lastResultAt = result.at;
    }
    plain(progress, activity, elapsedMilliseconds);
    if (inHandCount === 0 || Date.now() - inHandAt < PLAIN_MILLISECONDS) return;
    say(printable(`working on ${listInHand(inHand, MOST_NAMED, inHandCount)}`));
    inHandAt = Date.now();
  };
}

/**
 * Shows a run's progress until it stops by itself, and gives its last progress. After `signal` it gives nothing.
 * With `attend`, this command is the one that keeps a local run going.
 */
export async function follow(
  fleet: Fleet,
  run: string,
  attend: boolean,
  signal: AbortSignal,
  { detailed = false }: { detailed?: boolean } = {},
): Promise<Progress | undefined> {
  const lineDisplay = detailed ? detailedDisplay() : plainDisplay();
  const display = process.stderr.isTTY ? liveDisplay : lineDisplay;
  const startedAt = Date.now();
  let isCoordinatorAway = false;
  try {
    while (!signal.aborted) {
      try {
        for await (const progress of fleet.client.stream("Watch", { run, attend }, signal)) {
          isCoordinatorAway = false;
          const elapsed = Date.now() - startedAt;
          display(progress, describeActivity(progress, elapsed), elapsed);
          if (!isUnderWay(progress)) return progress;
        }
        if (signal.aborted) break;
      } catch (error) {
        if (!(error instanceof Unreachable)) throw error;
        if (fleet.local)
          throw new MachineFault(
            "the local coordinator has died, or its log has been replaced. Run the same command again: it goes on from what is stored.",
          );
        if (!isCoordinatorAway) say(`${error.message}. Waiting for one.`);
        isCoordinatorAway = true;
      }
      await sleep(RETRY_MILLISECONDS);
    }
    return undefined;
  } finally {
    setFooter([]);
  }
}
