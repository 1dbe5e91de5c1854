import type { RunBlobs } from "../../core/blobs.js";
import { InputError, MachineFault } from "../../core/errors.js";
import type { Progress } from "../../core/report.js";
import type { ProverChoice, Settings } from "../../core/settings.js";
import type { Submission } from "../../transport/contract.js";
import { Sandbox } from "../../workspace/process/sandbox.js";
import { type Fleet, withFleet } from "../fleet/connect.js";
import { stopSignals } from "../fleet/daemon.js";
import { requireRoom, untilFull } from "../fleet/full-disk.js";
import { prepareLocalFolder } from "../fleet/local.js";
import { LocalWorkers } from "../fleet/local-workers.js";
import { localLack } from "../local-provers.js";
import type { Options } from "../settings.js";
import { say, show, warn } from "../terminal.js";
import { follow } from "./follow.js";
import { ModelSteps } from "./model-steps.js";
import { fetchReport } from "./report.js";

const INTERRUPTED_EXIT_STATUS = 130;

/** What `prove`, `formalize` and `eval` each supply to start their kind of run. */
export interface Launch {
  key: string;
  settings: Settings;
  /** Models that it calls in other roles than proving. */
  others?: readonly ProverChoice[];
  /** How long local workers outlive the command, with their checkers. */
  keepWarmSeconds?: number;
  /** A model's steps are shown as they happen. */
  showsSteps?: boolean;
  /** Stores the run's blobs, and says what the run is. */
  prepare(blobs: RunBlobs): Promise<Pick<Submission, "spec" | "origin" | "carry">>;
}

/** What decides which workers a run needs. */
type Needs = Pick<Launch, "settings" | "others" | "keepWarmSeconds">;

/** A fleet, with the local workers that have been started for the run to come. */
type RunFleet = Fleet & { workers?: LocalWorkers };

/** What the local workers would lack is said now, rather than after the first build. */
async function checkLocally(options: Options, provers: readonly ProverChoice[]): Promise<void> {
  for (const { kind } of provers) {
    const lack = localLack(kind, options);
    if (lack) throw new InputError(`the ${kind} prover cannot run: ${lack}.`);
  }
  const sandbox = await Sandbox.probe(options.sandbox);
  const refusal = sandbox.refusal(provers);
  if (refusal) throw new InputError(refusal);
  if (sandbox.state === "unavailable") warn(`the sandbox cannot start, so tactics run without it: ${sandbox.detail}`);
}

function detachedHint(run: string, { command }: Submission["spec"]): string {
  const then =
    command === "eval" ? `report with \`lemmafleet report ${run}\`` : `branch with \`lemmafleet fetch ${run}\``;
  return `Started ${run}. Follow it with \`lemmafleet watch ${run}\`, and get its ${then}.`;
}

function failureOf({ inputFault, reason }: Progress): Error {
  const message = reason ?? "the run failed";
  return inputFault ? new InputError(message) : new MachineFault(message);
}

function proversOf({ settings, others = [] }: Needs): ProverChoice[] {
  return [...settings.provers, ...others];
}

function isPaid(needs: Needs): boolean {
  return proversOf(needs).some(({ model }) => model);
}

function warmSecondsOf(workers: LocalWorkers, { keepWarmSeconds = 0 }: Needs): number {
  return workers.mayBeKeptWarm ? keepWarmSeconds : 0;
}

/** The workers of a local run. Those that end with this command are started now, and the others once their fleet is up. */
async function localWorkersFor(options: Options, needs: Needs): Promise<LocalWorkers> {
  requireRoom(options.stateDir);
  if (options.workers > 0) await checkLocally(options, proversOf(needs));
  prepareLocalFolder(options);
  const workers = new LocalWorkers(options, isPaid(needs));
  if (!options.detach && warmSecondsOf(workers, needs) === 0) workers.start();
  return workers;
}

/** As `withFleet`, for a command that will submit a run. Local workers start side by side with their coordinator. */
export async function withRunFleet(
  options: Options,
  needs: Needs,
  work: (fleet: RunFleet) => Promise<void>,
): Promise<void> {
  const workers = options.coordinator ? undefined : await localWorkersFor(options, needs);
  try {
    await withFleet(options, (fleet) => work({ ...fleet, workers }));
  } finally {
    await workers?.stop();
  }
}

/**
 * Submits a run, with local workers where the fleet is local, and follows it until it finishes, waits or is cancelled.
 * Gives nothing after `--detach` or Ctrl-C, when all that there is to say has been said. A failed run throws.
 */
export async function submitAndFollow(
  fleet: RunFleet,
  options: Options,
  launch: Launch,
): Promise<Progress | undefined> {
  const { client, local } = fleet;
  const { key, settings } = launch;
  if (!local && options.command) throw new InputError("on a cluster, --command is a flag of `lemmafleet worker`.");
  const paid = isPaid(launch);
  const workers = local ? (fleet.workers ?? (await localWorkersFor(options, launch))) : undefined;
  const warmSeconds = workers ? warmSecondsOf(workers, launch) : 0;
  if (local && !options.detach && warmSeconds > 0) workers?.keepWarm(local, warmSeconds);
  const ended = new AbortController();
  try {
    const attended = Boolean(local) && !options.detach;
    const prepared = await launch.prepare(fleet.blobs(key));
    const { new: fresh, priority } = options;
    const setupId = workers?.setupId;
    const { run } = await client.call("SubmitRun", { ...prepared, key, settings, attended, fresh, priority, setupId });
    if (options.detach) {
      if (local) await workers?.startDetached(local, launch.keepWarmSeconds ?? 0);
      show(options, await fetchReport(fleet, run), () => detachedHint(run, prepared.spec));
      return undefined;
    }

    const { leave, hurry } = stopSignals();
    hurry.addEventListener("abort", () => void workers?.stop());
    const mishaps = workers ? [workers.broken, untilFull(options.stateDir, ended.signal)] : [];
    const following = Promise.race([follow(fleet, run, attended, AbortSignal.any([leave, ended.signal])), ...mishaps]);
    const last = await (paid && launch.showsSteps ? new ModelSteps(fleet, run).during(following) : following);
    if (last?.state === "failed") throw failureOf(last);
    if (last) return last;

    if (local && paid) say("Waiting for the answers that are paid for. Press Ctrl-C again to stop at once.");
    await workers?.stop();
    say(
      local
        ? "Stopped. The same command goes on from here."
        : `The run goes on. Stop it with \`lemmafleet pause ${run}\`.`,
    );
    if (options.json) show(options, await fetchReport(fleet, run), () => "");
    process.exitCode = INTERRUPTED_EXIT_STATUS;
    return undefined;
  } finally {
    ended.abort();
    await workers?.stop();
  }
}
