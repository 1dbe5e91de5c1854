/**
 * Takes workers' results from their queue, in order. A result leaves the queue only once what it caused is in the log,
 * so after a crash it comes again, and taking one twice must change nothing.
 */
import { messageOf } from "../core/errors.js";
import type { EndedResult, ResultMessage } from "../core/job.js";
import { currentJob } from "../core/log/jobs.js";
import type { Job } from "../core/log/run.js";
import type { Run } from "../core/log/state.js";
import { proverLabel } from "../core/settings.js";
import type { Queues } from "../transport/queues.js";
import type { Journal } from "./journal.js";
import type { LatestResults } from "./latest-results.js";
import type { Leases } from "./leases.js";
import type { Planner } from "./planner.js";
import { hasFormerProver } from "./releases.js";
import { concerns, obstacle, type Roster, type WorkerSession } from "./roster.js";
import { workflowOf } from "./workflows/index.js";
import { theoremResultEvents } from "./workflows/proving/results.js";

/** With more results than this in the queue, a job's own may be seconds away. */
const LONG_QUEUE = 1000;

/** Whether results may be waiting behind others: the queue is long, or one result is being judged. */
export interface Intake {
  isBehind: boolean;
}

export interface ResultDeps {
  intake: Intake;
  journal: Journal;
  roster: Roster;
  planner: Planner;
  leases: Leases;
  queues: Pick<Queues, "results">;
  latestResults: LatestResults;
  ended: AbortSignal;
  isTakingOver(): boolean;
}

/** Keeps jobs like this one from its worker for a while. */
function takeRefusal({ roster, leases }: ResultDeps, run: Run, job: Job, { how, detail }: EndedResult): void {
  const worker = job.holder && roster.workers.get(job.holder.session);
  if (worker) {
    const prover = how === "denied" && job.prover ? proverLabel(job.prover) : null;
    const others = worker.refusals.filter((refusal) => refusal.run !== run.id || refusal.prover !== prover);
    worker.refusals = [...others, { run: run.id, prover, detail, at: Date.now() }];
  }
  leases.release(run, job, "unable", detail);
}

/** Whether some worker may yet do the job, since it has what the job needs and has not refused one like it. */
function hasUntriedWorker({ roster }: ResultDeps, run: Run, job: Job): boolean {
  const hasRefused = ({ refusals }: WorkerSession): boolean => refusals.some((one) => concerns(one, run, job));
  return roster.expected().some((worker) => !hasRefused(worker) && !obstacle(worker, run, job));
}

function takeEnding(deps: ResultDeps, run: Run, message: ResultMessage, ending: EndedResult): void {
  const { journal, roster, leases } = deps;
  const { how, detail } = ending;
  const job = currentJob(run, message);
  if (!job?.holder) return;
  if (how !== "done" && hasFormerProver(run, job)) {
    // Whatever was wrong with that prover, the run no longer needs it.
    leases.release(run, job, "handed-back", detail);
    return;
  }
  const failRun = (): void => {
    roster.forgetRefusals(run.id);
    void journal.record({ type: "state-set", run: run.id, state: "failed", reason: detail, input: true });
  };
  switch (how) {
    case "done":
      leases.noteSuccess(run, job);
      void journal.record({ type: "settled", run: run.id, job: job.id, attempt: job.attempt });
      return;
    case "fatal":
      failRun();
      return;
    case "unable":
      takeRefusal(deps, run, job, ending);
      // On a laptop no other kind of worker will ever come.
      if (run.attended) failRun();
      return;
    case "denied":
      takeRefusal(deps, run, job, ending);
      // A laptop's workers all have the same key. Where every worker is refused, the model's name may be what is wrong.
      if (run.attended || !(deps.isTakingOver() || hasUntriedWorker(deps, run, job))) failRun();
      return;
    default:
      leases.release(run, job, how, detail);
  }
}

/** A result that cannot be judged, as when a blob is damaged or the judge refuses it, is a fault of its job. */
async function handToWorkflow(deps: ResultDeps, run: Run, message: ResultMessage): Promise<void> {
  const { journal, planner, leases, ended } = deps;
  try {
    const events = await workflowOf(run).handleResult(run, message, planner.contextOf(run));
    const job = currentJob(run, message);
    if (job && events.some(({ type }) => type === "settled")) leases.noteSuccess(run, job);
    void journal.record(...events);
  } catch (error) {
    const job = currentJob(run, message);
    if (job && !ended.aborted) leases.release(run, job, "fault", messageOf(error));
  }
}

async function take(deps: ResultDeps, message: ResultMessage): Promise<void> {
  const { journal, planner } = deps;
  const { finding: result } = message;
  const run = journal.state.runs.get(message.run);
  if (!run) return;
  deps.latestResults.note(run, message);
  switch (result.kind) {
    // These come by the thousand and need no blob, so they do not wait for the run's lock.
    case "theorem":
      void journal.record(...theoremResultEvents(run, message, result));
      return;
    case "checkpoint": {
      const { member, prover, transcript, at } = result;
      void journal.record({ type: "conversation-saved", run: run.id, member, prover, transcript, savedAt: at });
      return;
    }
    case "ended":
      takeEnding(deps, run, message, result);
      return;
    default:
      deps.intake.isBehind = true;
      await planner.exclusively(run.id, () => handToWorkflow(deps, run, message));
  }
}

export async function takeResults(deps: ResultDeps): Promise<void> {
  for await (const { value, waiting, done } of deps.queues.results(deps.ended)) {
    await take(deps, value);
    deps.intake.isBehind = waiting > LONG_QUEUE;
    // A failed append ends this coordinator's time in charge, and the next one gets the result again.
    deps.journal.record().then(done, () => {});
  }
}
