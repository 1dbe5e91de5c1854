/** What the summary and the full report say about a formalization: its catalogue, its targets and what holds it up. */
import { type CatalogueRow, type Exhibit, FormalizeReport, namesOf } from "../../core/formalize/report.js";
import { placeOf } from "../../core/graph/graph.js";
import { groupBy } from "../../core/group-by.js";
import type { RunReport } from "../../core/report.js";
import { counted, figure, firstFew } from "../text.js";
import { ExhibitWriter } from "./exhibits.js";
import { type CodeListing, type ReportSection, tableSection } from "./section.js";

/** A summary shows this many targets that await approval. The full report shows them all. */
const MOST_EXHIBITS = 5;
const MOST_LISTED = 10;

const DISPOSITION_WORDS: Record<CatalogueRow["disposition"], string> = {
  implemented: "implemented",
  library: "in the library",
  "not-applicable": "not applicable",
  assumed: "assumed",
  pending: "not sketched yet",
};

export function formalizationOf(report: RunReport): FormalizeReport | undefined {
  return report.command === "formalize" ? FormalizeReport.parse(report.formalization) : undefined;
}

/** A sentence that names the rows' items, or none if there are no rows. */
function itemsSentence(lead: string, rows: CatalogueRow[] | undefined, most = MOST_LISTED): string[] {
  if (!rows) return [];
  const items = rows.map(({ item }) => item);
  return [`${lead}: ${firstFew(items, most)}.`];
}

/** What every account of a formalization says. Whatever is assumed is always named in full. */
export function verdictLines({ catalogue }: FormalizeReport): string[] {
  const byDisposition = groupBy(catalogue, ({ disposition }): string => disposition);
  const byApproval = groupBy(catalogue, ({ approval }) => approval);
  const counts = Object.entries(DISPOSITION_WORDS).flatMap(([disposition, words]) => {
    const rows = byDisposition.get(disposition);
    return rows ? [`${figure(rows.length)} ${words}`] : [];
  });
  return [
    `${counted(catalogue.length, "item")} of the source: ${counts.join(", ")}.`,
    ...itemsSentence("Assumed without proof", byDisposition.get("assumed"), Number.POSITIVE_INFINITY),
    ...itemsSentence("Targets approved by a person", byApproval.get("approved")),
    ...itemsSentence("Targets not approved by a person", byApproval.get("not approved by a person")),
    ...itemsSentence("Targets that await approval", byApproval.get("awaiting")),
    ...itemsSentence("Targets rejected", byApproval.get("rejected")),
  ];
}

/** The work that is stuck and the issues that are open, up to `most` of each. */
function obstacleLines({ stuck, openIssues }: FormalizeReport, most = Number.POSITIVE_INFINITY): string[] {
  return [
    ...stuck.slice(0, most).map(({ work, about, reason }) => `${work} (${about}) is stuck: ${reason}`),
    ...openIssues.slice(0, most).map(({ number, title }) => `Issue #${number} is open: ${title}`),
  ];
}

export const DESIGN_CAPTION = "The design that authors, reviewers and provers were given";

export function designSections({ design }: FormalizeReport): ReportSection[] {
  return design ? [{ title: "Design", listings: [{ caption: DESIGN_CAPTION, code: design }] }] : [];
}

/** Each target under its source, with the conventions and definitions that apply. Each is shown only the first time. */
export function exhibitListings(exhibits: readonly Exhibit[], formalization: FormalizeReport): CodeListing[] {
  const writer = new ExhibitWriter(formalization);
  return exhibits.map((exhibit) => ({ caption: `${exhibit.item} (${exhibit.place})`, code: writer.write(exhibit) }));
}

/** The part of the summary on a terminal. */
export function formalizationLines(report: RunReport): string[] {
  const formalization = formalizationOf(report);
  if (!formalization) return [];
  const { awaiting } = formalization;
  const listings = exhibitListings(awaiting.slice(0, MOST_EXHIBITS), formalization);
  const lines = listings.flatMap(({ caption, code }) => ["", `Target ${caption}`, code.replace(/^/gm, "  ")]);
  const hidden = awaiting.length - listings.length;
  if (hidden > 0) lines.push("", `The report shows ${counted(hidden, "more target")}.`);
  if (listings.length > 0) lines.push("");
  return [...lines, ...verdictLines(formalization), ...obstacleLines(formalization, MOST_LISTED)];
}

export function catalogueSections({ catalogue, support }: FormalizeReport): ReportSection[] {
  const headings = ["Item", "Source", "Is", "Status", "Names", "Place", "Reason"];
  const rows = catalogue.map((row) => [
    row.item,
    row.place,
    DISPOSITION_WORDS[row.disposition],
    row.status ?? "",
    namesOf(row).join(", "),
    row.declarations.map(placeOf).join(", "),
    row.reason ?? "",
  ]);
  const supportRows = support.map((row) => [row.name, placeOf(row), row.item, row.status]);
  return [
    { title: "Catalogue", folded: true, table: [headings, ...rows] },
    ...tableSection("Support", ["Name", "Place", "Needed by", "Status"], supportRows, { folded: true }),
  ];
}

/** The part of the full report, in any format. */
export function formalizationSections(report: RunReport): ReportSection[] {
  const formalization = formalizationOf(report);
  if (!formalization) return [];
  const { awaiting } = formalization;
  const sections: ReportSection[] = [
    { title: "The source", paragraphs: [...verdictLines(formalization), ...obstacleLines(formalization)] },
  ];
  if (awaiting.length > 0) {
    sections.push({ title: "Targets that await approval", listings: exhibitListings(awaiting, formalization) });
  }
  return [...sections, ...designSections(formalization), ...catalogueSections(formalization)];
}
