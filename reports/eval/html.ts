import { basename } from "node:path";
import type { Problem } from "../../core/eval/problem.js";
import type { EvalReport, ProblemResult } from "../../core/eval/report.js";
import { headed, renderDocument } from "../document.js";
import { kernelLines } from "../kernel.js";
import { escaped } from "../page.js";
import { mapStrings, pathShortener } from "../paths.js";
import { domainChart, failureChart, passChart, taskChart } from "./charts.js";
import { draftEntry } from "./drafts.js";
import { failureAnchor, failureEntries } from "./failures.js";
import { type EvalSection, provingContestants, sectionsOf } from "./tables.js";
import { awaitingDrafts, headline } from "./text.js";

const CHARTS: Partial<Record<EvalSection["id"], (report: EvalReport) => string>> = {
  proofs: passChart,
  questions: taskChart,
  domains: domainChart,
  failures: failureChart,
};

/** The cells are markup already. */
function htmlTable([headings = [], ...rows]: readonly string[][]): string {
  const line = (cells: readonly string[], name: string): string =>
    `<tr>${cells.map((cell) => `<${name}>${cell}</${name}>`).join("")}</tr>`;
  return `<div class="wide"><table>${line(headings, "th")}${rows.map((row) => line(row, "td")).join("\n")}</table></div>`;
}

function resultCell(result: ProblemResult | undefined, row: number): string {
  if (!result?.status) return "";
  const { status, successes, attempts, proof } = result;
  const words = status === "notRun" ? "not run" : `${status} ${successes}/${attempts}`;
  if (proof) return `<details><summary class="${status}">${words}</summary><pre>${escaped(proof)}</pre></details>`;
  return result.reason === null ? words : `<a class="${status}" href="#${failureAnchor(row)}">${words}</a>`;
}

function problemTable(report: EvalReport): string {
  const contestants = provingContestants(report);
  const [first] = contestants;
  if (!first) return "";
  const headings = ["problem", ...contestants.map(({ name }) => escaped(name))];
  const rows = first.results.map(({ name }, row) => [
    escaped(name),
    ...contestants.map(({ results }) => resultCell(results[row], row)),
  ]);
  return `<h2>Every problem</h2>${htmlTable([headings, ...rows])}`;
}

function htmlSection(report: EvalReport, { id, title, rows, note }: EvalSection): string {
  const chart = CHARTS[id]?.(report) ?? "";
  const table = htmlTable(rows.map((row) => row.map(escaped)));
  return [`<h2>${title}</h2>`, chart, table, note ? `<p>${note}</p>` : ""].join("\n");
}

/** One file that needs no network. It has a script only if a problem's prose has formulas to typeset. */
export function renderHtml(whole: EvalReport, problems: readonly Problem[]): string {
  const report = mapStrings(whole, pathShortener([whole.file]));
  const title = `Evaluation of ${basename(report.file)}`;
  const body = [
    `<h1>${escaped(title)}</h1>`,
    ...[headline(report), ...kernelLines(report)].map((line) => `<p>${escaped(line)}</p>`),
    ...sectionsOf(report).map((section) => htmlSection(report, section)),
    ...headed("Drafts that await approval", awaitingDrafts(report).map(draftEntry)),
    problemTable(report),
    ...headed("What went wrong", failureEntries(report, problems)),
  ].join("\n");
  return renderDocument(title, body, new URL("./page.css", import.meta.url));
}
