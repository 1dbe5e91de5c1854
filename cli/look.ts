// The commands that show how runs and workers stand, and change nothing.

import { InputError } from "../core/errors.js";
import { EvalReport } from "../core/eval/report.js";
import { nameOf } from "../core/project.js";
import { readTranscript } from "../core/transcript-store.js";
import { approvalOutline } from "../reports/approval/outline.js";
import { EVAL_RENDERERS } from "../reports/eval/render.js";
import { ownerList } from "../reports/owners.js";
import { REPORT_FORMATS, SECTION_FORMATS } from "../reports/run/formats.js";
import { listInHand } from "../reports/run/in-hand.js";
import { runList } from "../reports/run/list.js";
import { summary } from "../reports/run/summary.js";
import { duration, printable, table } from "../reports/text.js";
import { renderTranscript } from "../reports/transcript.js";
import type { WorkerRow } from "../transport/contract.js";
import type { FleetCommand, RunCommand } from "./commands/on-fleet.js";
import { follow } from "./run/follow.js";
import { fetchReport } from "./run/report.js";
import { show } from "./terminal.js";

const MOST_SUGGESTIONS = 10;
const MOST_IN_HAND = 3;

async function listRuns({ fleet, options }: FleetCommand): Promise<void> {
  const { runs } = await fleet.client.call("ListRuns", {});
  show(options, { runs }, () => runList(runs, Date.now()));
}

export async function status(command: FleetCommand): Promise<void> {
  const { fleet, options, words } = command;
  const [run] = words;
  if (run === undefined) return listRuns(command);
  const runReport = await fetchReport(fleet, run);
  if (runReport.command === "eval") show(options, runReport, () => EVAL_RENDERERS.text(EvalReport.parse(runReport)));
  else show(options, runReport, () => summary(runReport, { local: Boolean(fleet.local) }));
}

export async function watch(command: RunCommand): Promise<void> {
  await follow(command.fleet, command.words[0], false, new AbortController().signal, { detailed: true });
  await status(command);
}

export async function report(
  command: RunCommand<{ format: "text" | "markdown" | "html"; approval?: boolean }>,
): Promise<void> {
  const { fleet, options, words, flags } = command;
  const { format, approval } = flags;
  const runReport = await fetchReport(fleet, words[0]);
  const textFormat = format === "markdown" ? "markdown" : "text";
  if (format === "html" && !options.json && approval) {
    const { renderApprovalPage } = await import("../reports/approval/html.js");
    process.stdout.write(renderApprovalPage(runReport));
  } else if (format === "html" && !options.json) {
    const { reportPage } = await import("./report/page.js");
    process.stdout.write(await reportPage(fleet, runReport));
  } else if (approval) {
    show(options, runReport, () => SECTION_FORMATS[textFormat](approvalOutline(runReport)));
  } else if (runReport.command === "eval") {
    show(options, runReport, () => EVAL_RENDERERS[textFormat](EvalReport.parse(runReport)));
  } else {
    show(options, runReport, () => REPORT_FORMATS[textFormat](runReport));
  }
}

function doing({ activity, inHand }: Pick<WorkerRow, "activity" | "inHand">): string {
  return [activity, listInHand(inHand, MOST_IN_HAND)].filter(Boolean).join("; ");
}

/** What keeps work from a worker, in lines of their own, since these are whole sentences. */
function problemsOf({ name, setAside, refusals }: WorkerRow): string[] {
  const aside = setAside ? [`${name} is set aside, since ${setAside}`] : [];
  return [...aside, ...refusals.map((refusal) => `${name} cannot do some jobs: ${refusal}`)].map(printable);
}

export async function workers({ fleet, options }: FleetCommand): Promise<void> {
  const listed = await fleet.client.call("ListWorkers", {});
  const rows = listed.workers.map(({ name, state, busy, slots, jobs, provers, toolchains, ...worker }) => [
    name,
    worker.setAside ? `${state}, set aside` : state,
    `${busy}/${slots}`,
    jobs.length,
    provers.join(","),
    toolchains.join(","),
    doing(worker),
  ]);
  const head = ["NAME", "STATE", "SLOTS", "JOBS", "PROVERS", "TOOLCHAINS", "DOING"];
  const text = (): string => [table([head, ...rows]), ...listed.workers.flatMap(problemsOf)].join("\n");
  show(options, listed, () => (rows.length > 0 ? text() : "No worker has joined."));
}

export async function owners({ fleet, options }: FleetCommand): Promise<void> {
  const listed = await fleet.client.call("ListOwners", {});
  show(options, listed, () => ownerList(listed.owners));
}

export async function shards({ fleet, options, words: [run] }: RunCommand): Promise<void> {
  const listed = await fleet.client.call("ListShards", { run });
  const rows = listed.shards.map(({ id, state, module, prover, left, size, worker, attempt, seconds, ...shard }) => [
    id,
    state,
    module,
    prover ?? "",
    `${left}/${size}`,
    worker ?? "",
    attempt,
    duration(seconds),
    doing(shard),
  ]);
  const head = ["SHARD", "STATE", "MODULE", "PROVER", "LEFT", "WORKER", "ATTEMPT", "FOR", "DOING"];
  show(options, listed, () => (rows.length > 0 ? table([head, ...rows]) : "No shard is queued or running."));
}

export async function transcript({
  fleet,
  options,
  words: [run, name],
}: FleetCommand<object, [run: string, name: string]>): Promise<void> {
  const { key, conversations } = await fleet.client.call("GetRunArtifacts", { run });
  const wanted = conversations.filter(({ member }) => member === name || nameOf(member) === name);
  if (wanted.length === 0) {
    const others = [...new Set(conversations.map(({ member }) => nameOf(member)))].slice(0, MOST_SUGGESTIONS);
    const hint = others.length > 0 ? `There are some about ${others.join(", ")}.` : "Only models have them.";
    throw new InputError(`${run} has no conversation about ${name}. ${hint}`);
  }
  const transcripts = await Promise.all(wanted.map((saved) => readTranscript(saved.transcript, fleet.blobs(key))));
  show(options, { transcripts }, () => transcripts.map(renderTranscript).join("\n\n"));
}
