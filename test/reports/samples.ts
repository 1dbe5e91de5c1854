import { noTokens } from "../../core/money.js";
import { countStatuses, RunReport, TheoremReport } from "../../core/report.js";

/** An open theorem of the module `Main`, unless `more` says otherwise. */
export function theoremReport(name: string, more: Partial<TheoremReport> = {}): TheoremReport {
  const place = { module: "Main", file: "Main.lean", line: 1 };
  return TheoremReport.parse({ name, ...place, kind: "proof", status: "open", prover: null, reason: null, ...more });
}

export function runReport({ theorems = [], ...more }: { theorems?: TheoremReport[]; [field: string]: unknown }) {
  const amounts = { usd: 0, unconfirmedUsd: 0, savedByCachingUsd: 0, budgetUsd: null, forecastUsd: null };
  return RunReport.parse({
    run: "run-1",
    command: "prove",
    state: "finished",
    reason: null,
    branch: "",
    counts: countStatuses(theorems),
    theorems,
    cost: { ...amounts, tokens: noTokens(), byModel: [], byRole: [], byWorker: [] },
    unbuilt: [],
    ...more,
  });
}
