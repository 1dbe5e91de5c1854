// Both reviewers, of a change or of a proof. A reviewer reads the project as the change leaves it. Only a call of the
// `verdict` tool approves: neither words nor silence do.
import { z } from "zod";
import { type CatalogueEntry, type Change, emptyChange } from "../../../core/formalize/change.js";
import { entriesAfter } from "../../../core/formalize/change-context.js";
import { hasGeneratedName } from "../../../core/formalize/generated-names.js";
import { Prose, type Role, type Turn } from "../../../core/formalize/schema.js";
import { moduleOf, nameOf } from "../../../core/project.js";
import { diffOf } from "../../../workspace/merge-text.js";
import { libraryAfter } from "../../formalize/library.js";
import { mergeEdits } from "../../formalize/merge.js";
import type { TurnContext } from "../../formalize/turn-context.js";
import { clip, tagged } from "../text.js";
import { complain, end, tool } from "../tool.js";
import { describeIssue, describeItemsBehind, WITHOUT_PROOF } from "../tools/describe.js";
import { converseAs, type RoleHandler } from "./turn.js";

/** In characters. */
const LONGEST_DIFF = 200_000;
const LONGEST_SOURCE_PROOF = 20_000;

const ReviewDecision = z.object({
  decision: z.enum(["approve", "revise"]),
  findings: z
    .array(z.string().min(1).max(2000))
    .max(40)
    .default([])
    .describe("What must change, each with its place. An approval has none."),
});

const decisionTool = tool<z.infer<typeof ReviewDecision>, Turn>(
  "verdict",
  "Gives your verdict, and ends your task.",
  ReviewDecision,
  async ({ decision, findings }) => {
    const approved = decision === "approve";
    if (approved && findings.length > 0) {
      return complain("Findings are what must change. Ask for a revision, or approve with none.");
    }
    if (!approved && findings.length === 0) return complain("Say in the findings what must change.");
    return end({ kind: "reviewed", review: { approved, findings } }, approved ? "approved" : "a revision is asked for");
  },
);

async function changeTask(
  { job, brief, changeContext }: TurnContext,
  role: Role,
  change: Change,
  entries: readonly CatalogueEntry[],
): Promise<string[]> {
  const altered = change.altered.filter((id) => !hasGeneratedName(id));
  const subjects = [
    ...change.entries.map(({ item }) => item),
    ...altered,
    ...brief.issues.flatMap(({ about }) => about),
  ];
  const retold = role === "mathematical-reviewer" ? brief.retelling : undefined;
  return [
    brief.work.kind === "polish"
      ? "The change polishes proofs. Its statements are known to be unchanged."
      : "The change builds.",
    ...brief.issues.flatMap(describeIssue),
    ...tagged("summary", change.summary),
    ...describeItemsBehind(changeContext, entries, subjects, WITHOUT_PROOF),
    ...tagged("support", change.support.map(({ id, item }) => `${nameOf(id)}, for ${item}`).join("\n")),
    ...tagged("restated_or_removed", altered.map(nameOf).join("\n")),
    ...tagged("near_matches", change.likenesses.join("\n\n")),
    ...tagged("diff", clip(await diffOf(change.files), LONGEST_DIFF)),
    ...tagged("evidence", (change.evidence ?? []).join("\n\n")),
    ...tagged("retelling", retold ? (await job.blobs.read(retold, Prose)).text : ""),
    ...tagged("earlier_feedback", brief.feedback.join("\n\n")),
  ];
}

function proofTask({ brief, changeContext }: TurnContext): string[] {
  const { about, proof } = brief.work;
  const theorem = about.map((id) => `${nameOf(id)}, in ${moduleOf(id)}`).join();
  return [
    `This is a proof of ${theorem}. It checks, and its statement is not under review.`,
    ...describeItemsBehind(changeContext, changeContext.entries, about, LONGEST_SOURCE_PROOF),
    ...(proof === null ? [] : tagged("new_proof", clip(proof, LONGEST_DIFF))),
  ];
}

/** The modules in which a reviewer can look names up: those under review, and all that they import. */
function reviewedModules({ brief, baseline, syntax }: TurnContext, change: Change): string[] {
  const { work } = brief;
  const written = change.files.flatMap(({ path, after }) => (after === null ? [] : [{ path, text: after }]));
  const known = work.module ? [...baseline.manifest.modules, work.module] : baseline.manifest.modules;
  const edited = known.filter(({ file }) => written.some(({ path }) => path === file));
  const modules = [
    ...brief.imports,
    ...written.flatMap(({ text }) => syntax.importsOf(text)),
    ...edited.map(({ name }) => name),
    ...(work.kind === "proof" ? work.about.map(moduleOf) : []),
  ];
  return [...new Set(modules)];
}

export const review: RoleHandler = async (turnContext, turn) => {
  const change = turnContext.change ?? emptyChange("");
  await mergeEdits(turnContext, change.files);
  const entries = [...entriesAfter(turnContext.changeContext, change).values()];
  const isOfProof = turnContext.brief.work.kind === "proof";
  return converseAs(turnContext, turn, {
    prompts: [turn.role, "reviewer"],
    task: async () => (isOfProof ? proofTask(turnContext) : changeTask(turnContext, turn.role, change, entries)),
    tools: [decisionTool],
    library: libraryAfter(turnContext, reviewedModules(turnContext, change)),
    entries,
    mayFileIssues: false,
  });
};
