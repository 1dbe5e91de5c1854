/** The part of an evaluation's page that shows each problem that somebody failed at: what was asked, and what went wrong. */
import { FAILURE_WORDS } from "../../core/eval/failures.js";
import { letterOf, type Problem, type Wording } from "../../core/eval/problem.js";
import type { EvalReport, WordingResult } from "../../core/eval/report.js";
import { groupBy } from "../../core/group-by.js";
import { informalMarkup } from "../document.js";
import { escaped } from "../page.js";
import { counted } from "../text.js";

interface Failure {
  contestant: string;
  what: string;
  detail: string;
}

export function failureAnchor(row: number): string {
  return `problem-${row + 1}`;
}

function proofFailure({ status, attempts, failures }: WordingResult): string {
  if (status === "notRun") return "not run, since the statement does not compile";
  const classes = [...groupBy(failures, (kind) => FAILURE_WORDS[kind])].map(([words, { length }]) =>
    attempts > 1 ? `${words} (${length})` : words,
  );
  const soFar = status === "pending" ? " so far" : "";
  const first = attempts > 1 ? ". The first of them" : "";
  return `${counted(attempts, "attempt")} failed${soFar}: ${classes.join(", ")}${first}`;
}

function failuresOf(contestant: string, result: WordingResult | null | undefined): Failure[] {
  if (!result) return [];
  const failures = result.reason === null ? [] : [{ contestant, what: proofFailure(result), detail: result.reason }];
  for (const task of ["choice", "answer"] as const) {
    const answered = result[task];
    if (!answered || answered.right) continue;
    const detail = `Given: ${answered.given || "nothing"}\nRight: ${answered.expected}`;
    failures.push({ contestant, what: `wrong ${task}`, detail });
  }
  return failures;
}

function wordingMarkup({ informal, formal, choice }: Wording): string[] {
  const parts = [informalMarkup(informal)];
  if (choice) {
    const options = choice.options.map((option, at) => `(${letterOf(at)}) ${option}`);
    parts.push(informalMarkup([choice.question, ...options].join("\n\n").trim()));
  }
  if (formal?.header.trim()) {
    parts.push(`<details><summary>Header</summary><pre>${escaped(formal.header.trim())}</pre></details>`);
  }
  if (formal) parts.push(`<pre class="statement">${escaped(formal.statement.trim())}</pre>`);
  return parts;
}

function failureMarkup({ contestant, what, detail }: Failure): string {
  return `<div class="failure"><b>${escaped(contestant)}</b>: ${escaped(what)}<pre>${escaped(detail)}</pre></div>`;
}

function wordingEntry(heading: string, wording: Wording | null | undefined, failures: readonly Failure[]): string[] {
  if (failures.length === 0) return [];
  return [`<h3>${heading}</h3>`, ...(wording ? wordingMarkup(wording) : []), ...failures.map(failureMarkup)];
}

/** Every contestant lists the same problems in the same order. */
export function failureEntries({ provers }: EvalReport, problems: readonly Problem[]): string[] {
  const byName = new Map(problems.map((problem) => [problem.name, problem]));
  return (provers[0]?.results ?? []).flatMap(({ name, line }, row) => {
    const problem = byName.get(name);
    const own = provers.flatMap((contestant) => failuresOf(contestant.name, contestant.results[row]));
    const twin = provers.flatMap((contestant) => failuresOf(contestant.name, contestant.results[row]?.twin));
    const parts = [
      ...wordingEntry(`${escaped(name)} <small>line ${line}</small>`, problem, own),
      ...wordingEntry(`${escaped(name)} <small>its twin</small>`, problem?.twin, twin),
    ];
    return parts.length > 0 ? [`<article id="${failureAnchor(row)}">${parts.join("\n")}</article>`] : [];
  });
}
