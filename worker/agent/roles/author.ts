// The sketcher, the maintainer and the polisher. Each edits files on a branch, which starts with the edits of the
// work's last change if there is one, and ends by proposing them, by giving up, or by finding that no change is needed.
import { z } from "zod";
import { itemsOf, needsOf } from "../../../core/formalize/book.js";
import { emptyChange } from "../../../core/formalize/change.js";
import { namedDefinitions } from "../../../core/formalize/generated-names.js";
import { definitionsReached } from "../../../core/formalize/meaning.js";
import type { Turn } from "../../../core/formalize/schema.js";
import { moduleOf } from "../../../core/project.js";
import { assess } from "../../formalize/assessment.js";
import { libraryAfter } from "../../formalize/library.js";
import { mergeEdits } from "../../formalize/merge.js";
import { Proposal } from "../../formalize/proposal.js";
import type { TurnContext } from "../../formalize/turn-context.js";
import { clip, tagged } from "../text.js";
import { complain, end, type Tool, tool } from "../tool.js";
import { editingTools, replayEdits } from "../tools/branch.js";
import { commandTools } from "../tools/commands.js";
import {
  describeConventions,
  describeDeclaration,
  describeIssue,
  describeItem,
  describeItemsBehind,
  describeNotions,
  listEntries,
} from "../tools/describe.js";
import { converseAs, type RoleHandler } from "./turn.js";

/** In characters. `read_file` and `read_source` show the rest. */
const LONGEST_FILE = 30_000;
const LONGEST_PROOF = 800;
const MOST_DEFINITIONS = 400;

const Reason = z.object({ reason: z.string().min(1).max(4000) });
type Reason = z.infer<typeof Reason>;

/** What a sketcher is told beyond what every author is: its module, what that builds on, and its items. */
async function sketchTask(turnContext: TurnContext, { name, file }: { name: string; file: string }): Promise<string[]> {
  const { brief, changeContext, baseline, branch, syntax } = turnContext;
  const { book } = changeContext;
  const items = brief.work.about.flatMap((id) => itemsOf(book).get(id) ?? []);
  const needed = new Set(items.flatMap(needsOf));
  const earlier = changeContext.entries.filter(({ item }) => needed.has(item));
  const pulled = changeContext.entries.filter((entry) => entry.pulled && !needed.has(entry.item));
  const cited = earlier.flatMap(({ declarations }) => declarations);
  const citedModules = [...definitionsReached(baseline.audit, cited).reverse(), ...cited].map(moduleOf);
  const imports = [...new Set([...brief.imports, ...citedModules])].filter((module) => module !== name);
  const definitions = namedDefinitions(baseline.audit).slice(-MOST_DEFINITIONS);

  const mustImport = imports.length > 0 ? ` It must import ${imports.join(", ")}.` : "";
  const parts = [`Your module is ${name}, in the file ${file}.${mustImport}`];
  if ((await branch.read(file)) === null)
    parts.push(...tagged("suggested_opening", syntax.newModuleText(name, imports)));
  parts.push(
    ...tagged("earlier_items", listEntries([...earlier, ...pulled])),
    ...tagged("definitions_so_far", definitions.map(({ id }) => describeDeclaration(id)).join("\n")),
    ...describeConventions(items),
    ...describeNotions(book, changeContext.entries, items),
    ...items.map((item) => describeItem(book, item, [], LONGEST_PROOF)),
  );
  return parts;
}

async function authorTask(turnContext: TurnContext, conflicts: string[]): Promise<string[]> {
  const { brief, changeContext, branch, change } = turnContext;
  const { work, issues, feedback } = brief;
  const { module } = work;
  const edited = branch.edits().map(({ path }) => path);
  const text = module && (await branch.read(module.file));
  const subjects = issues.flatMap(({ about }) => about);

  const parts: string[] = [];
  if (module && work.kind === "sketch") parts.push(...(await sketchTask(turnContext, module)));
  if (module && work.kind === "polish") parts.push(`Your module is ${module.name}, in the file ${module.file}.`);
  parts.push(
    ...issues.flatMap(describeIssue),
    ...describeItemsBehind(changeContext, changeContext.entries, subjects, LONGEST_PROOF),
  );
  if (text) parts.push(...tagged("file", clip(text, LONGEST_FILE)));
  if (change) {
    parts.push(
      `This is a revision. Your earlier edits are on your branch: ${edited.join(", ") || "none"}.`,
      ...tagged("earlier_entries", listEntries(change.entries)),
    );
  }
  return [...parts, ...tagged("conflicts", conflicts.join("\n")), ...tagged("feedback", feedback.join("\n\n"))];
}

function proposeTool(turnContext: TurnContext): Tool<Turn> {
  const { job, brief, branch } = turnContext;
  return tool<Proposal, Turn>(
    "propose",
    "Builds and checks your branch and, if nothing is wrong, sends it to review. After a refusal, give the entries and the support again.",
    Proposal,
    async (proposal) => {
      const isEmpty = branch.edits().length === 0 && proposal.items.length === 0;
      if (isEmpty && brief.work.kind !== "sketch") return complain("You have changed nothing.");
      const assessment = await assess(turnContext, proposal);
      if (assessment.kind === "refused") return complain(assessment.objections.join("\n"));
      return end({ kind: "written", change: await job.blobs.write(assessment.change) }, "the change goes to review");
    },
  );
}

function giveUpTool(saveDraft: () => Promise<string>): Tool<Turn> {
  return tool<Reason, Turn>(
    "give_up",
    "Ends your task undone. A person reads the reason: say what stands in the way.",
    Reason,
    async ({ reason }) => end({ kind: "gave-up", reason, draft: await saveDraft() }, "the model gave up"),
  );
}

function noChangeTool({ brief }: TurnContext): Tool<Turn> {
  const { issue } = brief.work;
  return tool<Reason, Turn>(
    "no_change",
    "Ends your task with no change, because none is called for. An issue is closed with your reason.",
    Reason,
    async ({ reason }) => {
      if (brief.refuted.length > 0) return complain("A refuted statement cannot stay. Mend it, or give up.");
      const closed = issue === null ? [] : [{ number: issue, resolution: reason }];
      return end({ kind: "concluded", closed }, "no change is called for");
    },
  );
}

export const write: RoleHandler = async (turnContext, turn) => {
  const { job, brief, branch, changeContext } = turnContext;
  const last = turnContext.change ?? emptyChange("");
  const conflicts = await mergeEdits(turnContext, last.files);
  const library = libraryAfter(turnContext, brief.imports);
  const editing = editingTools(turnContext);
  const saveDraft = (): Promise<string> => job.blobs.write({ ...last, files: branch.edits() });
  const endings = [proposeTool(turnContext), giveUpTool(saveDraft)];
  if (brief.work.kind !== "sketch") endings.push(noChangeTool(turnContext));
  return converseAs(turnContext, turn, {
    prompts: [turn.role, "author"],
    task: () => authorTask(turnContext, conflicts),
    tools: [...endings, ...editing, ...commandTools(turnContext)],
    restore: (transcript) => replayEdits(editing, transcript),
    library,
    saveDraft,
    entries: changeContext.entries,
    mayFileIssues: true,
  });
};
