/** What the summary and the full report say about a formalization: its catalogue, its targets and what holds it up. */
import {
  type CatalogueRow,
  type Exhibit,
  FormalizeReport,
  type Notion,
  namesOf,
  type Quoted,
} from "../../core/formalize/report.js";
import { placeOf } from "../../core/graph/graph.js";
import { groupBy } from "../../core/group-by.js";
import type { RunReport } from "../../core/report.js";
import { counted, figure, firstFew } from "../text.js";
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

function indented(text: string): string {
  return text.trim().replace(/^/gm, "    ");
}

/** A definition of the source, and under it what stands for it. */
function notionLines({ item, place, text, ours, library }: Notion, definitions: readonly Quoted[]): string[] {
  const lines = [`The source defines ${item} (${place}):`, indented(text)];
  for (const definition of definitions.filter(({ name }) => ours.includes(name))) {
    lines.push(`Ours is ${definition.name} (${placeOf(definition)}):`, indented(definition.text));
  }
  for (const { name, type } of library) lines.push(`The library's is ${name}:`, indented(type));
  if (ours.length + library.length === 0) lines.push("Nothing in the project stands for it.");
  return lines;
}

/** Each target under its source, with the conventions and definitions that apply. Each is shown only the first time. */
export function exhibitListings(
  exhibits: readonly Exhibit[],
  { definitions, notions }: FormalizeReport,
): CodeListing[] {
  const shown = new Set<string>();
  return exhibits.map((exhibit) => {
    const { item, place, source, statements, reaches, conventions } = exhibit;
    const applying = [...conventions.map((one) => one.place), ...exhibit.notions, ...reaches];
    const above = applying.filter((name) => shown.has(name));
    const lines = ["The source says:", indented(source), "The project says:", ...statements.map(indented)];
    if (exhibit.retelling)
      lines.push("A model that has not seen the source reads that as:", indented(exhibit.retelling));
    for (const convention of conventions.filter((one) => !shown.has(one.place))) {
      lines.push(`A convention holds (${convention.place}):`, indented(convention.text));
    }
    for (const notion of notions.filter((one) => exhibit.notions.includes(one.item) && !shown.has(one.item))) {
      lines.push(...notionLines(notion, definitions));
      for (const name of notion.ours) shown.add(name);
    }
    for (const definition of definitions.filter(({ name }) => reaches.includes(name) && !shown.has(name))) {
      lines.push(`It reaches ${definition.name} (${placeOf(definition)}):`, indented(definition.text));
    }
    if (above.length > 0) lines.push(`These apply too, and are shown above: ${above.join(", ")}.`);
    for (const name of applying) shown.add(name);
    return { caption: `${item} (${place})`, code: lines.join("\n") };
  });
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
  const { awaiting, design } = formalization;
  const sections: ReportSection[] = [
    { title: "The source", paragraphs: [...verdictLines(formalization), ...obstacleLines(formalization)] },
  ];
  if (awaiting.length > 0) {
    sections.push({ title: "Targets that await approval", listings: exhibitListings(awaiting, formalization) });
  }
  if (design) sections.push({ title: "Design", listings: [{ caption: "What every role was told", code: design }] });
  return [...sections, ...catalogueSections(formalization)];
}
