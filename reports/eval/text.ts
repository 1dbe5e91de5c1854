import type { DraftReport, EvalReport } from "../../core/eval/report.js";
import { kernelLines } from "../kernel.js";
import { escapeMarkdown, markdownTable } from "../markdown.js";
import { counted, printable, table } from "../text.js";
import { sectionsOf } from "./tables.js";

export function headline({ file, problems, run, state, reason }: EvalReport): string {
  const because = reason ? `: ${reason.replace(/\.$/, "")}` : "";
  return `${counted(problems, "problem")} of ${file}. Run ${run} is ${state}${because}.`;
}

/** All that a person needs in order to approve a draft. */
export function describeDraft({ informal, header, statement, reviews }: DraftReport): string {
  const checks = reviews.map(({ check, model, reason }) => `${check} by ${model}: ${reason}`);
  return [informal, `${header}\n\n${statement}`, checks.join("\n")].join("\n\n");
}

export function awaitingDrafts({ drafts }: Partial<Pick<EvalReport, "drafts">>): DraftReport[] {
  return drafts?.filter(({ state }) => state === "awaiting") ?? [];
}

export function renderText(report: EvalReport): string {
  const { run } = report;
  const drafts = awaitingDrafts(report).map(
    (draft) => `${draft.name}\n${describeDraft(draft).replace(/^(?=.)/gm, "  ")}`,
  );
  const sections = sectionsOf(report).map(({ title, rows, note }) =>
    [title, table(rows), note].filter(Boolean).join("\n"),
  );
  const parts = [headline(report), ...drafts, ...sections, ...kernelLines(report)];
  if (drafts.length > 0) {
    parts.push(`Next: lemmafleet approve ${run} [NAME...], or lemmafleet reject ${run} NAME --reason TEXT`);
  }
  return parts.join("\n\n");
}

export function renderMarkdown(report: EvalReport): string {
  const parts = [headline(report), ...kernelLines(report)].map((line) => escapeMarkdown(printable(line)));
  for (const { title, rows, note } of sectionsOf(report)) {
    const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
    parts.push(`### ${title}`, markdownTable(cells));
    if (note) parts.push(note);
  }
  return parts.join("\n\n");
}
