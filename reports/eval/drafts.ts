import type { DraftReport } from "../../core/eval/report.js";
import { informalMarkup } from "../document.js";
import { escaped } from "../page.js";

/** A drafted statement under its problem, with what the checks said of it. */
export function draftEntry({ name, informal, header, statement, reviews }: DraftReport): string {
  const checks = reviews.map(({ check, model, reason }) => `<p>${escaped(`${check} by ${model}: ${reason}`)}</p>`);
  const code = `<pre>${escaped(`${header}\n\n${statement}`.trim())}</pre>`;
  return `<article><h3>${escaped(name)}</h3>${informalMarkup(informal)}${code}${checks.join("")}</article>`;
}
