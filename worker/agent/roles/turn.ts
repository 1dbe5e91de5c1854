// Every role of a formalization takes its turn as one conversation. What the roles share is here: the frame of the
// system prompt, the tools that only read, and what becomes of a conversation that ends without a result.
import { ASSISTANTS } from "../../../assistants/index.js";
import { MachineFault } from "../../../core/errors.js";
import { subjectOf } from "../../../core/formalize/book.js";
import type { TurnBrief } from "../../../core/formalize/brief.js";
import type { CatalogueEntry } from "../../../core/formalize/change.js";
import type { Role, Turn } from "../../../core/formalize/schema.js";
import type { LibraryLookup } from "../../formalize/library.js";
import type { TurnContext } from "../../formalize/turn-context.js";
import { type Conversation, converse } from "../loop.js";
import { prompt, tagged } from "../text.js";
import { complain, type Tool, type ToolOutcome } from "../tool.js";
import { describeDesign, describeGlossary, describeMacros } from "../tools/describe.js";
import { fileTools } from "../tools/files.js";
import { fileIssueTool, listIssuesTool } from "../tools/issues.js";
import { libraryTools } from "../tools/library.js";
import { libraryPaths } from "../tools/paths.js";
import { sourceTools } from "../tools/source.js";

/** What the user is told that each role is doing. */
const ACTIVITIES: Record<Role, string> = {
  designer: "running",
  reteller: "retelling",
  sketcher: "sketching",
  maintainer: "mending",
  polisher: "polishing",
  "mathematical-reviewer": "reviewing",
  "engineering-reviewer": "reviewing",
  triage: "running",
  scan: "running",
  progress: "running",
};

/** Whose turn it is, with which model, and from which checkpoint. */
export type RoleTurn = NonNullable<TurnBrief["turn"]>;

/** Takes a role's turn. It gives nothing if its worker drains, and another worker then goes on from the checkpoint. */
export type RoleHandler = (turnContext: TurnContext, turn: RoleTurn) => Promise<Turn | undefined>;

/** What sets one role's conversation apart from the others'. */
export interface RoleSetup extends Pick<Conversation<Turn>, "tools" | "restore"> {
  /** The names of its own prompts, in `prompts/formalize/`. */
  prompts: string[];
  /** The paragraphs of its task. They are not asked for when a conversation is resumed. */
  task(): Promise<string[]>;
  library: LibraryLookup;
  /** The catalogue as the role is to see it. */
  entries: readonly CatalogueEntry[];
  mayFileIssues: boolean;
  /** Stores what an author has written so far, and gives the blob's id. */
  saveDraft?(): Promise<string>;
}

/** A library that does not load is no reason to lose the conversation. A real fault shows again in the next build. */
function toleratingFaults({ spec, run }: Tool<never>): Tool<never> {
  const refuse = (error: unknown): ToolOutcome<never> => {
    if (!(error instanceof MachineFault)) throw error;
    return complain(`That cannot be answered here: ${error.message}`);
  };
  return { spec, run: (input) => run(input).catch(refuse) };
}

export function announceTurn({ job, brief, changeContext }: TurnContext, role: Role): void {
  const { work } = brief;
  const stated = `${changeContext.entries.length} of ${changeContext.book.items.length} items stated`;
  job.machine.announce(`${stated}; ${ACTIVITIES[role]} ${work.module?.name ?? work.id}`);
}

export async function converseAs(
  turnContext: TurnContext,
  { role, model, checkpoint }: RoleTurn,
  setup: RoleSetup,
): Promise<Turn | undefined> {
  const { job, brief, changeContext, branch } = turnContext;
  const { member, work } = brief;
  const { book } = changeContext;
  const { project } = branch.workspace;
  const assistant = ASSISTANTS[job.assignment.origin.assistant];
  const context = job.model(model, { member, account: member });

  const format = book.format.toLowerCase().replace(" ", "-");
  const prompts = ["project", ...setup.prompts, `from-${format}`].map((name) => `formalize/${name}`);
  const subjects = work.kind === "sketch" ? work.about.map(subjectOf) : work.about;
  const tools = [
    ...setup.tools,
    ...fileTools(project),
    ...libraryTools(setup.library, assistant).map(toleratingFaults),
    ...sourceTools(book, setup.entries, job.blobs),
    listIssuesTool(context.issues, subjects),
  ];
  if (setup.mayFileIssues) tools.push(fileIssueTool(context.issues, role, subjects));
  const task = async (): Promise<{ shared: string; own: string }> => {
    const shared = [
      `The source is in ${book.format}.`,
      ...tagged("libraries", libraryPaths(project).join(" ")),
      ...describeGlossary(book),
      ...(await describeDesign(brief.design, job.blobs)),
    ];
    const parts = await setup.task();
    const own = [
      `You are the ${role} of ${work.id}. You have ${context.limits.turns} turns.`,
      ...describeMacros(book, parts.join("\n")),
      ...parts,
    ];
    return { shared: shared.join("\n\n"), own: own.join("\n\n") };
  };

  announceTurn(turnContext, role);
  const ending = await converse<Turn>(
    {
      role,
      system: prompt(...prompts, assistant.prompts.formalize),
      tools,
      task,
      subject: `${member} ${brief.base.commit}`,
      checkpoint,
      restore: setup.restore,
    },
    context,
  );
  if (ending.kind === "result") return ending.result;
  if (ending.kind === "stopped") return ending.cause === "budget" ? { kind: "out-of-budget" } : undefined;
  return { kind: "lapsed", reason: ending.words, draft: (await setup.saveDraft?.()) ?? null };
}
