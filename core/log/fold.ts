/**
 * The fold: how each event changes the state. It applies and never decides. It has no limits or thresholds, reads no
 * clock and does no I/O, so a log replays to the very same state under any later policy. Its only conditions are
 * fences: an event about a lease, a trunk or a run that is no longer the present one changes nothing.
 *
 * This file has what all runs share. Each workflow's own state has a fold of its own, which sees each event next.
 */
import { evalFold } from "../eval/fold.js";
import { formalizeFold } from "../formalize/fold.js";
import type { Origin } from "../project.js";
import { checkProofsAgain, proveFold } from "../prove/fold.js";
import { countBatch } from "./batches.js";
import type { Event, EventOf, RunEvent } from "./event.js";
import { currentJob, dropJob, handOver, indexJobs, queueJob, withdrawMember } from "./jobs.js";
import { addSpending, chargeLoss, emptyLedger, type RunMoney, reserve, settle } from "./ledger.js";
import { chargeOwner } from "./owners.js";
import { closeIssue, fileIssue, type RunBase, saveConversation, wake } from "./run.js";
import { type FleetState, type Run, totalsKey } from "./state.js";
import type { WorkflowFold } from "./workflow-fold.js";

const FOLDS: Record<Run["command"], WorkflowFold<Run>> = {
  prove: proveFold,
  formalize: formalizeFold,
  eval: evalFold,
};

/** Applies one event in place. `at` is when the coordinator recorded it. */
export function apply(state: FleetState, event: Event, at: number): void {
  switch (event.type) {
    case "claimed":
      state.coordinator = event.coordinator;
      return;
    case "resigned":
      state.coordinator = null;
      return;
    case "drain-set":
      if (event.draining) state.draining.add(event.worker);
      else state.draining.delete(event.worker);
      return;
    case "rate-limited":
      state.backOff.set(event.model, Math.max(event.until, state.backOff.get(event.model) ?? 0));
      count(state.totals.rateLimits, event.model);
      return;
    case "recovered":
      state.notice = { text: event.notice, at };
      for (const loss of event.losses) takeLoss(state, loss);
      for (const { owner, nanodollars } of event.ownerLosses) chargeOwner(state.owners, owner, nanodollars, 0);
      for (const run of state.runs.values()) renumberJobs(run, at);
      return;
    case "submitted":
      submit(state, event, at);
      return;
    default: {
      const run = state.runs.get(event.run);
      if (!run) return;
      applyToRun(state, run, event, at);
      FOLDS[run.command].apply(run, event, at);
    }
  }
}

function count<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function takeLoss({ runs, lostRuns }: FleetState, loss: RunMoney): void {
  const { run: id, nanodollars } = loss;
  const run = runs.get(id);
  if (run) chargeLoss(run.ledger, nanodollars);
  else lostRuns.set(id, { ...loss, nanodollars: nanodollars + (lostRuns.get(id)?.nanodollars ?? 0) });
}

/** Workers may yet answer for jobs that the log has forgotten. Numbers that go on from the clock are none of theirs. */
function renumberJobs(run: Run, at: number): void {
  for (const job of run.jobs.values()) dropJob(run, job);
  run.jobsMade = Math.max(run.jobsMade, Math.floor(at));
}

function inheritLoss({ lostRuns }: FleetState, run: Run, at: number): void {
  const loss = lostRuns.get(run.id);
  if (!loss) return;
  lostRuns.delete(run.id);
  chargeLoss(run.ledger, loss.nanodollars);
  renumberJobs(run, at);
}

function newRunBase(event: EventOf<"submitted">, at: number): RunBase {
  const { run: id, key, owner = null, priority = 0, origin, settings, attended } = event;
  return {
    id,
    key,
    owner,
    priority,
    origin,
    settings,
    attended,
    setupId: event.setupId ?? null,
    state: "running",
    reason: null,
    waitingFor: null,
    inputFault: false,
    createdAt: at,
    resubmittedAt: null,
    progressAt: at,
    jobs: new Map(),
    ...indexJobs([]),
    jobsMade: 0,
    conversations: new Map(),
    ledger: emptyLedger(),
    exhausted: false,
    limitReached: null,
    issues: [],
    lemmas: [],
  };
}

function isSameTree(a: Origin, b: Origin): boolean {
  return a.commit === b.commit && JSON.stringify(a.dependencies) === JSON.stringify(b.dependencies);
}

function resubmit(run: Run, event: EventOf<"submitted">, at: number): void {
  // Proofs are polished as they are checked. So those that have landed are checked again, as on another tree.
  const startsPolishing = event.settings.polish && !run.settings.polish;
  if (isSameTree(run.origin, event.origin) && !startsPolishing) {
    // The jobs that wait may have been planned for other provers.
    for (const job of run.queued) dropJob(run, job);
    // The trunk's bundles were cut from the first copy of the origin.
    run.origin = { ...event.origin, bundle: run.origin.bundle };
  } else {
    for (const job of run.jobs.values()) dropJob(run, job);
    if (run.command === "prove" && isSameTree(run.origin, event.origin)) checkProofsAgain(run);
    else FOLDS[run.command].leaveOrigin(run);
    run.origin = event.origin;
  }
  run.spec = event.spec;
  run.settings = event.settings;
  run.attended = event.attended;
  run.setupId = event.setupId ?? null;
  run.priority = event.priority ?? run.priority;
  run.resubmittedAt = at;
  run.exhausted = false;
  setState(run, { state: "running", reason: null }, at);
}

function submit(state: FleetState, event: EventOf<"submitted">, at: number): void {
  const fold = FOLDS[event.spec.command];
  let run = state.runs.get(event.run);
  if (!run) {
    run = fold.start(newRunBase(event, at), event.spec);
    state.runs.set(run.id, run);
    count(state.runsMade, run.key);
    inheritLoss(state, run, at);
  } else if (run.command === event.spec.command) {
    resubmit(run, event, at);
  } else {
    return;
  }
  const source = event.carry === undefined ? undefined : state.runs.get(event.carry);
  if (source) fold.carry(run, source);
}

function setState(run: Run, change: Omit<EventOf<"state-set">, "type" | "run">, at: number): void {
  run.state = change.state;
  run.reason = change.reason;
  run.waitingFor = change.waitingFor ?? null;
  run.inputFault = change.input ?? false;
  run.progressAt = at;
  if (run.state !== "cancelled" && run.state !== "failed") return;
  for (const job of run.jobs.values()) dropJob(run, job);
}

function assign(run: Run, { job: id, attempt, worker, session }: EventOf<"assigned">, at: number): void {
  const job = run.jobs.get(id);
  if (!job) return;
  job.attempt = attempt;
  handOver(run, job, { worker, session }, at);
}

function release(state: FleetState, run: Run, event: EventOf<"released">, at: number): void {
  const job = currentJob(run, event);
  if (!job) return;
  job.faults = event.faults;
  job.notBefore = event.notBefore;
  handOver(run, job, null, at);
  count(state.totals.requeues, event.cause);
}

function takeReservation(state: FleetState, run: Run, { reservation }: EventOf<"reserved">): void {
  const before = run.ledger.committed;
  reserve(run.ledger, reservation);
  chargeOwner(state.owners, run.owner, run.ledger.committed - before, 0);
}

function takeUsage(state: FleetState, run: Run, { call, tokens }: EventOf<"used">): void {
  const reservation = run.ledger.open.get(call);
  if (!reservation) return;
  if (!tokens) {
    reservation.unknown = true;
    return;
  }
  const job = currentJob(run, reservation);
  job?.settledCalls.add(call);
  if (!job && reservation.terms?.batch) run.ledger.refunded = true;
  const spending = settle(run.ledger, reservation, tokens);
  const cost = spending?.nanodollars ?? 0;
  chargeOwner(state.owners, run.owner, cost - reservation.nanodollars, cost);
  if (spending) addSpending(state.totals.spending, totalsKey(spending), spending);
}

function applyToRun(state: FleetState, run: Run, event: RunEvent, at: number): void {
  switch (event.type) {
    case "state-set":
      setState(run, event, at);
      return;
    case "priority-set":
      run.priority = event.priority;
      return;
    case "removed":
      state.runs.delete(run.id);
      return;
    case "queued":
      for (const plan of event.jobs) queueJob(run, plan, at);
      return;
    case "assigned":
      assign(run, event, at);
      return;
    case "released":
      release(state, run, event, at);
      return;
    case "settled": {
      const job = currentJob(run, event);
      if (job) dropJob(run, job);
      return;
    }
    case "jobs-dropped":
      for (const job of event.jobs.flatMap((id) => run.jobs.get(id) ?? [])) dropJob(run, job);
      return;
    case "withdrawn":
      for (const member of event.members) withdrawMember(run, member);
      return;
    case "conversation-saved":
      saveConversation(run, event.member, { prover: event.prover, transcript: event.transcript, at: event.savedAt });
      return;
    case "budget-set":
      run.settings = { ...run.settings, budget: event.nanodollars };
      run.exhausted = false;
      if (run.state === "waiting") wake(run);
      return;
    case "budget-exhausted":
      run.exhausted = true;
      return;
    case "limit-reached":
      run.limitReached = { left: event.left, reason: event.reason };
      return;
    case "limit-lifted":
      run.limitReached = null;
      run.exhausted = false;
      run.ledger.refunded = false;
      if (run.state === "waiting") wake(run);
      return;
    case "reserved":
      takeReservation(state, run, event);
      return;
    case "used":
      takeUsage(state, run, event);
      return;
    case "lemma-published":
      run.lemmas.push(event.lemma);
      return;
    case "issue-filed":
      fileIssue(run, event.issue);
      return;
    case "issue-closed":
      closeIssue(run, event.number, event.resolution);
      return;
    case "verdict":
      if ("proving" in run && run.proving.trunk?.commit === event.parent)
        countBatch(state.totals.batches, event.landed.length, event.seconds);
      return;
  }
}
