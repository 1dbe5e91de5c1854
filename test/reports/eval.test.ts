import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { EvalReport } from "../../core/eval/report.js";
import { compareContestants, proofResult, scoreContestant } from "../../core/eval/score.js";
import { noTokens } from "../../core/money.js";
import { EVAL_RENDERERS } from "../../reports/eval/render.js";

const HOSTILE = '=1+1</pre><script>"|\u001b[2J';

function wording(successes: number, attempts: number, right: boolean) {
  const outcomes = Array.from({ length: attempts }, (_, at) =>
    at < successes
      ? { kind: "proved", proof: HOSTILE, turns: 1 }
      : { kind: "failed", class: ["incomplete", "invented-name", "syntax"][at % 3], reason: HOSTILE },
  );
  const answer = { given: HOSTILE, expected: "2", right, by: "rule" };
  return { ...proofResult(outcomes), choice: answer, answer };
}

/** Of 40 problems it solves the first `solved`, and the twins of the second to the eleventh. */
function entry(name: string, attempts: number, solved: number) {
  const results = Array.from({ length: 40 }, (_, at) => ({
    ...wording(at < solved ? 1 + (at % 4) : 0, attempts, at < 30),
    name: `${HOSTILE}${at}`,
    line: at + 1,
    domain: ["algebra", "constructor", HOSTILE][at % 3],
    twin: wording(at >= 1 && at <= 10 ? 1 : 0, attempts, at < 25),
  }));
  const cost = { usd: 12, tokens: noTokens(), usdPerSolved: 12 / solved };
  return {
    name,
    prover: name,
    protocol: { kind: "whole", attempts, turns: 1 },
    hints: false,
    cost,
    ...scoreContestant(results, attempts),
  };
}

const provers = [entry("openai:a 48x1", 48, 20), entry(`openai:${HOSTILE}`, 16, 10)];
const report = EvalReport.parse({
  run: "r",
  state: "finished",
  reason: null,
  file: HOSTILE,
  problems: 40,
  provers,
  comparisons: compareContestants(provers),
  drafts: null,
});

it("sets provers side by side, and twins in a two-by-two table", () => {
  const text = EVAL_RENDERERS.text(report);
  // pass@1 is 5 × (1 + 2 + 3 + 4) / 48 / 40, and p is 2 / 2^10.
  expect(text).toMatch(/a 48x1 +20\/40 +0 +2\.6% .* 50\.0% \(35–65\) +\$12\.00 +\$0\.60/);
  expect(text).toMatch(/a 48x1 +proof +right +10 +10 +0\.002\n +wrong +0 +20/);
  expect(report.comparisons).toMatchObject([{ both: 10, onlyFirst: 10, onlySecond: 0, neither: 20 }]);
});

it("scores each domain by itself", () => {
  expect(Object.values(report.provers[0]!.byDomain).map(({ scored }) => scored)).toEqual([14, 13, 13]);
});

it("keeps the text of sets and models as text", () => {
  for (const format of ["html", "markdown"])
    expect(EVAL_RENDERERS[format](report, [])).not.toMatch(/(?<!\\)<script|\p{Cc}\[2J/u);
  const rows = parse(EVAL_RENDERERS.csv(report));
  expect(rows).toHaveLength(1 + 2 * 80);
  expect(rows.flat().filter((cell) => cell.startsWith("="))).toEqual([]);
});
