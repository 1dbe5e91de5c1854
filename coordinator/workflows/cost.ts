import { Role } from "../../core/formalize/schema.js";
import { unconfirmedOf } from "../../core/log/jobs.js";
import { addSpending, type Spending, total } from "../../core/log/ledger.js";
import type { RunBase } from "../../core/log/run.js";
import { noTokens, TOKEN_KINDS, type Tokens, toUsd } from "../../core/money.js";
import type { CostReport, Share } from "../../core/report.js";

/** A run's spending, summed by a key such as the model, the dearest first. */
export function spendingBy(lines: Iterable<Spending>, keyOf: (line: Spending) => string): Share[] {
  const sums = new Map<string, Spending>();
  for (const line of lines) addSpending(sums, keyOf(line), line);
  return [...sums]
    .map(([name, { nanodollars, calls, tokens }]) => ({ name, usd: toUsd(nanodollars), calls, tokens }))
    .sort((a, b) => b.usd - a.usd);
}

export function tokensOf(lines: Iterable<Spending>): Tokens {
  const sum = noTokens();
  for (const { tokens } of lines) {
    for (const kind of TOKEN_KINDS) sum[kind] += tokens[kind];
  }
  return sum;
}

/** `left` counts what a model has yet to finish with, and `done` what one has finished with. */
export function costReport(run: RunBase, work: { left: number; done: number }): CostReport {
  const lines = [...run.ledger.lines.values()];
  const spent = total(lines);
  const { budget } = run.settings;
  // What a formalization paid for its statements says nothing of what a proof costs.
  const forTheWork = total(lines.filter(({ role }) => !Role.safeParse(role).success));
  const costOfOne = forTheWork / Math.max(1, work.done);
  return {
    usd: toUsd(spent),
    unconfirmedUsd: toUsd(unconfirmedOf(run)),
    tokens: tokensOf(lines),
    budgetUsd: budget === null ? null : toUsd(budget),
    savedByCachingUsd: toUsd(lines.reduce((sum, { saved }) => sum + saved, 0)),
    forecastUsd: costOfOne > 0 ? toUsd(Math.round(costOfOne * work.left)) : null,
    byModel: spendingBy(lines, ({ model }) => model),
    byRole: spendingBy(lines, ({ role }) => role),
    byWorker: spendingBy(lines, ({ worker }) => worker),
    overbilled: run.ledger.overbilled.size > 0 ? [...run.ledger.overbilled.keys()] : undefined,
  };
}
