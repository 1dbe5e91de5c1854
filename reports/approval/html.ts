/** The page on which a person reads what awaits approval. It only shows: the commands on it approve and reject. */
import type { RunReport } from "../../core/report.js";
import { headed, plainMarkup, renderDocument } from "../document.js";
import { draftEntry } from "../eval/drafts.js";
import { awaitingDrafts } from "../eval/text.js";
import { escaped } from "../page.js";
import { mapStrings, pathShortener } from "../paths.js";
import { DESIGN_CAPTION, formalizationOf } from "../run/formalization.js";
import { approvalIntroduction, approvalTitle, HEADINGS, proposalListings } from "./outline.js";
import { TargetWriter } from "./targets.js";

/** More targets than this get a table of contents. */
const FEW_TARGETS = 3;

function sourceFilesOf(report: RunReport): string[] {
  const { awaiting = [], notions = [] } = report.formalization ?? {};
  const excerpts = [...awaiting, ...awaiting.flatMap(({ conventions }) => conventions), ...notions];
  return excerpts.map(({ place }) => place);
}

export function renderApprovalPage(whole: RunReport): string {
  const report = mapStrings(whole, pathShortener(sourceFilesOf(whole)));
  const title = approvalTitle(report);
  const { sentence, commands } = approvalIntroduction(report);
  const parts = [`<h1>${escaped(title)}</h1>`, `<p>${escaped(sentence)}</p>`];
  if (commands.length > 0) parts.push(`<pre>${escaped(commands.join("\n"))}</pre>`);

  const formalization = formalizationOf(report);
  const writer = formalization?.awaiting.length ? new TargetWriter(report.run, formalization) : undefined;
  if (formalization?.design && writer) {
    const summary = `<summary>${escaped(DESIGN_CAPTION)}</summary>`;
    parts.push(`<details class="design">${summary}${plainMarkup(formalization.design)}</details>`);
  }
  const targets = writer?.entries() ?? [];
  if (writer && targets.length > FEW_TARGETS) targets.unshift(writer.contents());
  const values = proposalListings(report).map(
    ({ caption, code }) => `<article><h3>${escaped(caption)}</h3><pre>${escaped(code)}</pre></article>`,
  );
  const body = [
    ...parts,
    ...headed(HEADINGS.targets, targets),
    ...headed(HEADINGS.values, values),
    ...headed(HEADINGS.drafts, awaitingDrafts(report).map(draftEntry)),
  ].join("\n");
  const latex = { macros: formalization?.macros ?? [], references: writer?.references() ?? [] };
  return renderDocument(title, body, new URL("./page.css", import.meta.url), latex);
}
