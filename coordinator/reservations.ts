/**
 * Answers a worker that asks to start a model call. A granted call's worst case is in the log before the answer leaves,
 * so whoever dies after that, the money stays accounted for. An answer can be lost, so asking twice reserves once.
 */
import { currentJob } from "../core/log/jobs.js";
import type { Reservation } from "../core/log/ledger.js";
import type { Run } from "../core/log/state.js";
import { costOf, noTokens, type Price, priceUnder } from "../core/money.js";
import type { Owners } from "../core/owners.js";
import type { Request, Response } from "../transport/contract.js";
import { type Allowance, admit } from "./admission.js";
import type { Journal } from "./journal.js";
import type { Leases } from "./leases.js";
import { allowanceOf } from "./limits.js";
import { workflowOf } from "./workflows/index.js";

/** How soon to ask again, while calls in flight may yet give money back. */
const RETRY_SECONDS = 0.25;
const LONGEST_REASONING_TOKENS = 128_000;

interface ReservationDeps {
  journal: Journal;
  leases: Pick<Leases, "isWanted">;
  owners(): Owners;
}

/**
 * Some vendors that speak OpenAI's protocol bill reasoning beyond a reply's limit, and no short reply shows which. So their
 * calls overlap only while the money would cover the longest reasoning in each.
 */
function mustGoAlone(run: Run, { nanodollars }: Reservation, price: Price, allowance: Allowance): boolean {
  const excessAt = (rates: Price): number => costOf({ ...noTokens(), output: LONGEST_REASONING_TOKENS }, rates);
  const others = [...run.ledger.open.values()].filter(
    (other) => !other.unknown && currentJob(run, other)?.prover?.kind === "openai",
  );
  const excess = others.reduce((sum, other) => sum + excessAt(other.price), excessAt(price));
  const left = Math.min((run.settings.budget ?? 0) - run.ledger.committed, allowance.left);
  return others.length > 0 && excess > 0 && nanodollars + excess > left;
}

function decide({ journal, leases, owners }: ReservationDeps, run: Run, reservation: Reservation): Response<"Reserve"> {
  const { call, model, theorem, terms = {} } = reservation;
  if (run.ledger.open.has(call)) return { kind: "granted" };
  const price = run.settings.prices[model];
  if (!price || !leases.isWanted({ run: run.id, ...reservation })) return { kind: "recalled" };
  const job = currentJob(run, reservation);
  if (job?.settledCalls.has(call)) return { kind: "granted" };
  // Its statement has changed, or it has been proved elsewhere, so its conversation ends here.
  if (job?.kind === "prove" && !job.members.has(theorem)) return { kind: "exhausted", budget: "theorem", left: 0 };
  const restMilliseconds = (journal.state.backOff.get(model) ?? 0) - Date.now();
  if (restMilliseconds > 0) return { kind: "wait", seconds: restMilliseconds / 1000 };

  // A server that has billed beyond a reply's limit may do so again, whatever limit is asked for.
  const margin = run.ledger.overbilled.get(model) ?? 0;
  const nanodollars = reservation.nanodollars + margin;
  const account = workflowOf(run).accountOf(run, reservation);
  const allowance = allowanceOf(journal.state, owners(), run);
  if (job?.prover?.kind === "openai" && mustGoAlone(run, reservation, price, allowance))
    return { kind: "wait", seconds: RETRY_SECONDS };
  const admission = admit(run, account, nanodollars, allowance);
  if (admission.kind === "wait") return { kind: "wait", seconds: RETRY_SECONDS };
  if (admission.kind === "granted") {
    const granted = {
      ...reservation,
      nanodollars,
      account: account.name,
      share: account.share?.name ?? null,
      price: priceUnder(price, terms),
    };
    void journal.record({ type: "reserved", run: run.id, reservation: granted });
    return admission;
  }
  const { budget, left } = admission;
  if (budget !== "limit") return { kind: "exhausted", budget, left: Math.max(0, left - margin) };
  const { reason } = allowance;
  if (run.limitReached?.left !== left || run.limitReached.reason !== reason)
    void journal.record({ type: "limit-reached", run: run.id, left, reason });
  // A worker need not know why the run has no more to spend.
  return { kind: "exhausted", budget: "run", left: Math.max(0, left - margin) };
}

export async function reserve(
  deps: ReservationDeps,
  { run: id, ...reservation }: Request<"Reserve">,
): Promise<Response<"Reserve">> {
  const run = deps.journal.state.runs.get(id);
  if (!run) return { kind: "recalled" };
  const answer = decide(deps, run, reservation);
  if (answer.kind === "granted") await deps.journal.record();
  return answer;
}
