import escapeHtml from "escape-html";
import type { RunReport } from "../../core/report.js";
import { escapeMarkdown, markdownCode, markdownTable } from "../markdown.js";
import { table } from "../text.js";
import { outlineOf } from "./outline.js";
import type { ReportSection } from "./section.js";

/** Tables and listings in Markdown are cut, because GitHub refuses a pull request's text beyond 65,536 characters. */
const MOST_MARKDOWN_ROWS = 150;
const LONGEST_MARKDOWN_CELL = 160;
const LONGEST_MARKDOWN_LISTINGS = 15_000;

function textSection({ title, paragraphs = [], table: rows, listings = [] }: ReportSection): string {
  const parts = [title, "-".repeat(title.length), ...paragraphs];
  if (rows) parts.push(table(rows));
  for (const { caption, code } of listings) parts.push(caption, code.replace(/^/gm, "    "));
  return parts.join("\n");
}

function cutCell(cell: string): string {
  return cell.length > LONGEST_MARKDOWN_CELL ? `${cell.slice(0, LONGEST_MARKDOWN_CELL)}…` : cell;
}

function markdownBody({ paragraphs = [], table = [], listings = [] }: ReportSection): string {
  const parts = paragraphs.map(escapeMarkdown);
  const shown = table.slice(0, 1 + MOST_MARKDOWN_ROWS);
  if (shown.length > 0) parts.push(markdownTable(shown.map((row) => row.map(cutCell))));
  if (table.length > shown.length) parts.push(`And ${table.length - shown.length} more.`);
  let length = 0;
  const fitting = listings.filter(({ caption, code }, position) => {
    length += caption.length + code.length;
    return position === 0 || length <= LONGEST_MARKDOWN_LISTINGS;
  });
  for (const { caption, code } of fitting) parts.push(escapeMarkdown(caption), markdownCode(code));
  if (listings.length > fitting.length) parts.push(`And ${listings.length - fitting.length} more.`);
  return parts.join("\n\n");
}

function markdownSection(section: ReportSection, position: number): string {
  const body = markdownBody(section);
  if (section.folded) return `<details><summary>${escapeHtml(section.title)}</summary>\n\n${body}\n\n</details>`;
  const level = position === 0 ? "##" : "###";
  return `${level} ${escapeMarkdown(section.title)}\n\n${body}`;
}

export const SECTION_FORMATS = {
  text: (sections: readonly ReportSection[]): string => sections.map(textSection).join("\n\n"),
  markdown: (sections: readonly ReportSection[]): string => sections.map(markdownSection).join("\n\n"),
};

export const REPORT_FORMATS = {
  text: (report: RunReport): string => SECTION_FORMATS.text(outlineOf(report)),
  markdown: (report: RunReport): string => SECTION_FORMATS.markdown(outlineOf(report)),
};
