// The three roles that change no file. Triage closes the issues that are settled. The scan reads all definitions, the
// progress check reads the targets beside their source, and both file issues for what they find.
import { z } from "zod";
import { itemsOf } from "../../../core/formalize/book.js";
import type { AuditedTree } from "../../../core/formalize/change-context.js";
import { namedDefinitions } from "../../../core/formalize/generated-names.js";
import type { Role, Turn } from "../../../core/formalize/schema.js";
import { declarationsIn } from "../../formalize/branch-build.js";
import { libraryAfter } from "../../formalize/library.js";
import { quote } from "../../formalize/quotes.js";
import type { TurnContext } from "../../formalize/turn-context.js";
import { clip, tagged } from "../text.js";
import { complain, end, type Tool, tool } from "../tool.js";
import {
  describeConventions,
  describeEntry,
  describeIssue,
  describeItem,
  describeNotions,
  listEntries,
  WITHOUT_PROOF,
} from "../tools/describe.js";
import { converseAs, type RoleHandler } from "./turn.js";

/** In characters. What does not fit is left to `read_source` and `read_file`. */
const LONGEST_SURVEY = 200_000;
const LONGEST_LEFT_OUT = 50_000;

const Summary = z.object({ summary: z.string().min(1).max(4000) });
const Settled = z.object({
  settled: z.array(z.object({ number: z.int(), resolution: z.string().min(1).max(2000) })).describe("It may be empty."),
});

const finishTool = tool<z.infer<typeof Summary>, Turn>(
  "finish",
  "Ends your task, once you have filed what you found.",
  Summary,
  async ({ summary }) => end({ kind: "concluded", closed: [] }, summary),
);

function closeIssuesTool({ brief }: TurnContext): Tool<Turn> {
  return tool<z.infer<typeof Settled>, Turn>(
    "close_issues",
    "Closes the issues that are settled, and ends your task.",
    Settled,
    async ({ settled }) => {
      const stray = settled.find(({ number }) => !brief.issues.some((issue) => issue.number === number));
      if (stray) return complain(`#${stray.number} is not one of your issues.`);
      return end({ kind: "concluded", closed: settled }, `issues closed: ${settled.length}`);
    },
  );
}

function baselineTree({ baseline }: TurnContext): AuditedTree {
  return { ...baseline, declarations: declarationsIn(baseline.indexes) };
}

/** The book's modules that exist so far. */
function sketchedModules({ changeContext, baseline }: TurnContext): string[] {
  const planned = new Set(changeContext.book.pieces.map(({ module }) => module));
  return [...planned].filter((name) => baseline.audited.has(name));
}

function triageTask({ brief }: TurnContext): string[] {
  return [...tagged("changes", brief.mends.join("\n")), ...brief.issues.flatMap(describeIssue)];
}

async function scanTask(turnContext: TurnContext): Promise<string[]> {
  const ids = namedDefinitions(turnContext.baseline.audit).map(({ id }) => id);
  const quotes = await quote(turnContext, baselineTree(turnContext), ids, false);
  const definitions = Object.entries(quotes).map(([id, text]) => `-- ${id}\n${text}`);
  return [
    ...tagged("modules", sketchedModules(turnContext).join("\n")),
    ...tagged("definitions", clip(definitions.join("\n\n"), LONGEST_SURVEY)),
  ];
}

async function progressTask(turnContext: TurnContext): Promise<string[]> {
  const { book, entries } = turnContext.changeContext;
  const targets = entries.flatMap((entry) => {
    const item = itemsOf(book).get(entry.item);
    return item?.target ? [{ item, entry }] : [];
  });
  const ids = targets.flatMap(({ entry }) => entry.declarations);
  const quotes = await quote(turnContext, baselineTree(turnContext), ids, true);
  const described = targets.map(({ item, entry }) => {
    const statements = entry.declarations.flatMap((id) => quotes[id] ?? []);
    const stated = statements.flatMap((text) => tagged("stated_as", text));
    return describeItem(book, item, [describeEntry(entry), ...stated], WITHOUT_PROOF);
  });
  const leftOut = entries.filter(({ disposition }) => disposition === "not-applicable" || disposition === "assumed");
  const items = targets.map(({ item }) => item);
  return [
    ...describeConventions(items),
    ...describeNotions(book, entries, items),
    clip(described.join("\n\n"), LONGEST_SURVEY),
    ...tagged("left_out", clip(listEntries(leftOut), LONGEST_LEFT_OUT)),
  ];
}

async function inspectorTask(turnContext: TurnContext, role: Role): Promise<string[]> {
  if (role === "triage") return triageTask(turnContext);
  return role === "scan" ? scanTask(turnContext) : progressTask(turnContext);
}

export const inspect: RoleHandler = (turnContext, turn) => {
  const isTriage = turn.role === "triage";
  return converseAs(turnContext, turn, {
    prompts: [turn.role],
    task: () => inspectorTask(turnContext, turn.role),
    tools: [isTriage ? closeIssuesTool(turnContext) : finishTool],
    library: libraryAfter(turnContext, [...turnContext.brief.imports, ...sketchedModules(turnContext)]),
    entries: turnContext.changeContext.entries,
    mayFileIssues: !isTriage,
  });
};
