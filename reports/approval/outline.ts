/** What a run waits for a person to approve: a formalization's targets, values for holes, or an evaluation's drafts. */
import { placeOf } from "../../core/graph/graph.js";
import type { RunReport, TheoremReport } from "../../core/report.js";
import { awaitingDrafts, describeDraft } from "../eval/text.js";
import { designSections, exhibitListings, formalizationOf } from "../run/formalization.js";
import type { CodeListing, ReportSection } from "../run/section.js";
import { counted } from "../text.js";

export const HEADINGS = { targets: "Targets", values: "Values for holes", drafts: "Drafted statements" };

function proposals({ theorems }: RunReport): TheoremReport[] {
  return theorems.filter(({ awaitsApproval }) => awaitsApproval);
}

export function proposalListings(report: RunReport): CodeListing[] {
  return proposals(report).map((theorem) => {
    const goals = theorem.holes.filter(({ filled }) => !filled).map(({ goal }) => goal);
    return {
      caption: `${theorem.name} (${placeOf(theorem)})`,
      code: [...goals, theorem.proof].filter(Boolean).join("\n\n"),
    };
  });
}

export function approvalTitle({ run }: RunReport): string {
  return `Approval for ${run}`;
}

/** How much awaits approval, and the commands that give or refuse it. */
export function approvalIntroduction(report: RunReport): { sentence: string; commands: string[] } {
  const { run, formalization } = report;
  const counts = {
    target: formalization?.awaiting.length ?? 0,
    value: proposals(report).length,
    draft: awaitingDrafts(report).length,
  };
  const awaiting = Object.entries(counts).filter(([, count]) => count > 0);
  if (awaiting.length === 0) return { sentence: "Nothing awaits approval.", commands: [] };
  const verb = awaiting.reduce((sum, [, count]) => sum + count, 0) === 1 ? "awaits" : "await";
  return {
    sentence: `${awaiting.map(([noun, count]) => counted(count, noun)).join(" and ")} ${verb} approval.`,
    commands: [`lemmafleet approve ${run} [NAME...]`, `lemmafleet reject ${run} NAME --reason TEXT`],
  };
}

export function approvalOutline(report: RunReport): ReportSection[] {
  const { sentence, commands } = approvalIntroduction(report);
  const overview = { title: approvalTitle(report), paragraphs: [sentence] };
  if (commands.length === 0) return [overview];
  const formalization = formalizationOf(report);
  const drafts = awaitingDrafts(report).map((draft) => ({ caption: draft.name, code: describeDraft(draft) }));
  const sections: ReportSection[] = [
    ...(formalization ? designSections(formalization) : []),
    { title: HEADINGS.targets, listings: formalization ? exhibitListings(formalization.awaiting, formalization) : [] },
    { title: HEADINGS.values, listings: proposalListings(report) },
    { title: HEADINGS.drafts, listings: drafts },
    { title: "Next", listings: [{ caption: "Approve some or all, or reject one:", code: commands.join("\n") }] },
  ];
  return [overview, ...sections.filter(({ listings }) => listings?.length)];
}
