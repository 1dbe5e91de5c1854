import fc from "fast-check";
import { admit } from "../../../coordinator/admission.js";
import { decideRelease } from "../../../coordinator/releases.js";
import { workflowOf } from "../../../coordinator/workflows/index.js";
import { theoremResultEvents } from "../../../coordinator/workflows/proving/results.js";
import { InputError, MachineFault } from "../../../core/errors.js";
import { Event } from "../../../core/log/event.js";
import { apply } from "../../../core/log/fold.js";
import { currentJob } from "../../../core/log/jobs.js";
import { emptyState } from "../../../core/log/state.js";
import { definition, item, theorem } from "../../core/formalize/samples.js";
import { commit, formalizeSpec, started } from "../runs.js";
import { SimulatedWorkers } from "./workers.js";

export const COMMANDS = ["prove", "formalize", "eval"] as const;

const MODEL = { kind: "anthropic", model: "m" };
const PRICE = { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25 };
const CAUSES = ["fault", "fault", "fault", "lost", "lost", "lost", "handed-back"];

function specOf(command: string, workers: SimulatedWorkers, pick) {
  if (command === "prove") return started("r", [])[0].spec;
  if (command === "formalize") {
    const items = [
      item("f", { kind: "definition" }),
      item("a", { target: true }),
      item("b", { cites: ["f"] }),
      item("c", { cites: ["f"] }),
    ];
    const pieces = [
      ["A", "f", "a"],
      ["B", "b", "c"],
    ].map(([module, ...ids]) => ({ module, file: module, items: ids }));
    const book = workers.put({ format: "LaTeX", named: true, items, pieces });
    return formalizeSpec(book, { review: pick(["changes", "all"]), polish: true, revisions: pick([1, 9]) });
  }
  const reviewers = pick([null, null, [MODEL, MODEL]]);
  const formal = reviewers ? null : { header: "", statement: "theorem t : True", theorem: "t" };
  const wording = { header: "", informal: "True.", formal, choice: null, answer: null };
  const problems = ["p", "q: r"].map((name) => ({ name, line: 1, domain: "", ...wording, twin: null, digest: name }));
  const protocols = [{ kind: "whole", attempts: 2, turns: 1 }];
  const set = workers.put({ problems });
  return { command, project: "", file: "", set, tasks: ["proof"], protocols, hints: "both", grader: null, reviewers };
}

/**
 * One run, on the real planners and the real fold, with workers that answer, fail and die at random and a user who keeps
 * interfering. `entries` is its log, and `specs` all that its workers were told.
 */
export async function simulateRun(command: string, seed: number, steps: number) {
  const dice = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat()))), { seed, numRuns: 1 })[0];
  const pick = <T>(choices: readonly T[]): T => choices[dice.next().value % choices.length];
  const workers = new SimulatedWorkers(pick);
  const state = emptyState();
  const entries = [];
  const specs = [];
  const late = [];
  let now = 0;
  const record = (...events) => {
    for (const event of events) {
      const stored = Event.parse({ run: "r", ...event });
      entries.push({ at: now, event: stored });
      apply(state, structuredClone(stored), now);
    }
  };
  const context = () => ({
    now,
    slots: 2,
    builders: 2,
    blobs: { read: async (id) => workers.get(id), write: async (value) => workers.put(value) },
    trunk: async ({ manifest }) => workers.get(manifest),
  });

  const spec = specOf(command, workers, pick);
  const holes = [{ ...definition("A:value"), hole: true }, ...["A:a", "A:b", "B:c"].map((id) => theorem(id))];
  const submit = (origin: number) => {
    const [submitted] = started("r", [], origin);
    const provers = spec.reviewers ? [MODEL] : [{ kind: "tactics" }, MODEL];
    record({ ...submitted, spec, settings: { ...submitted.settings, provers, budget: 1e9, prices: { m: PRICE } } });
  };
  submit(0);
  const run = state.runs.get("r");
  const workflow = workflowOf(run);
  const release = (job, cause: string) =>
    record(...decideRelease(run, job, { cause, detail: "the disk is full", now }));

  async function deliver(message) {
    if (message.finding.kind === "theorem") return record(...theoremResultEvents(run, message, message.finding));
    try {
      record(...(await workflow.handleResult(run, message, context())));
    } catch (error) {
      if (!(error instanceof MachineFault)) throw error;
      const job = currentJob(run, message);
      if (job) release(job, "fault");
    }
  }

  function pay(job) {
    const [member] = job.members;
    const payer = { job: job.id, attempt: job.attempt, worker: "w", theorem: member, account: member };
    const reservation = { ...payer, call: `call ${now}`, role: "prover", model: "m", nanodollars: 1e6 };
    const account = workflow.accountOf(run, reservation);
    if (admit(run, account, reservation.nanodollars).kind !== "granted") return;
    const booked = { account: account.name, share: account.share?.name ?? null, price: PRICE };
    record({ type: "reserved", reservation: { ...reservation, ...booked } });
    const tokens = { input: 100, output: 10, cacheRead: 1000, cacheWrite: 0 };
    record({ type: "used", call: reservation.call, tokens: pick([tokens, tokens, null]) });
    record({ type: "conversation-saved", member, prover: "anthropic:m", transcript: workers.put(now), savedAt: now });
  }

  async function work(job) {
    const lease = { run: "r", job: job.id, attempt: job.attempt + 1 };
    record({ type: "assigned", ...lease, worker: "w", session: "s" });
    const jobSpec = await workflow.jobSpec(run, job, context());
    specs.push(structuredClone(jobSpec.brief ? workers.get(jobSpec.brief) : jobSpec));
    if (job.prover?.model) pay(job);
    const results = workers.answer(jobSpec, run.origin.commit, command === "prove" ? holes : []);
    const messages = results.map((finding) => ({ ...lease, finding }));
    if (pick([true, false, false, false, false])) {
      late.push(...messages);
      return release(job, pick(CAUSES));
    }
    for (const message of messages) await deliver(message);
    record({ type: "settled", ...lease });
  }

  /** One job meets the same trouble again and again. */
  function plague(job) {
    const cause = pick(CAUSES);
    for (let left = pick([3, 5, 6]); left > 0 && run.queued.has(job); left--) {
      record({ type: "assigned", job: job.id, attempt: job.attempt + 1, worker: "w", session: "s" });
      release(job, cause);
    }
  }

  async function interfere() {
    const action = pick(["approve", "approve", "reject", "requeue", "requeue", "budget", "resume", "resume", "edit"]);
    if (action === "budget") return record({ type: "budget-set", nanodollars: run.settings.budget + 1e6 });
    if (action === "resume") return submit(Number(run.origin.commit));
    if (action === "edit") return submit(Number(run.origin.commit === commit(0)));
    // Only a rejection by name takes back the approval of a target.
    const names = action === "reject" && command === "formalize" ? pick([[], ["a"]]) : [];
    try {
      record(...(await workflow.control(run, { action, names, reason: `objection ${now}` }, context())).events);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }

  for (let step = 0; step < steps; step++) {
    now += 7000;
    for (let planned = true; planned && run.state === "running"; ) {
      const events = await workflow.plan(run, context());
      record(...events);
      planned = events.length > 0;
    }
    const roll = pick([...Array(20).keys()]);
    if (run.queued.size === 0 || roll === 0) await interfere();
    else if (roll === 1) plague(pick([...run.queued]));
    else if (roll === 2 && late.length > 0) await deliver(pick(late));
    else await work(pick([...run.queued]));
  }
  return {
    state,
    entries,
    specs,
    report: await workflow.report(run, context()),
    tally: await workflow.tally(run, context()),
  };
}
