import { ASSISTANTS } from "../../assistants/index.js";
import { Book, withPulled } from "../../core/formalize/book.js";
import type { TurnBrief } from "../../core/formalize/brief.js";
import { Change } from "../../core/formalize/change.js";
import type { ChangeContext } from "../../core/formalize/change-context.js";
import { type Baseline, readBaseline } from "../../workspace/snapshots.js";
import type { Syntax } from "../../workspace/syntax.js";
import type { JobContext } from "../jobs/job.js";
import { Branch } from "./branch.js";

/** What one turn needs, whether a role takes it or the merge queue does. */
export interface TurnContext {
  job: JobContext;
  brief: TurnBrief;
  changeContext: ChangeContext;
  /** The commit that the branch starts from. */
  baseline: Baseline;
  branch: Branch;
  syntax: Syntax;
  /** The change that was last proposed for this work, if any. */
  change: Change | null;
}

/** Runs a turn on a branch of the brief's base. Whatever it leaves edited there is undone afterwards. */
export async function withTurnContext<T>(
  brief: TurnBrief,
  job: JobContext,
  takeTurn: (turnContext: TurnContext) => Promise<T>,
): Promise<T> {
  const { blobs, assignment } = job;
  const [book, baseline, change] = await Promise.all([
    blobs.read(brief.book, Book),
    readBaseline(brief.base, blobs),
    brief.change === null ? null : blobs.read(brief.change, Change),
  ]);
  const changeContext = {
    ...brief,
    book: withPulled(book, brief.entries),
    allowAxioms: assignment.settings.allowAxioms,
  };
  return job.workspaces.edit(brief.base, (workspace) => {
    const branch = new Branch(workspace);
    const { syntax } = ASSISTANTS[assignment.origin.assistant];
    return branch.tentatively(() => takeTurn({ job, brief, changeContext, baseline, branch, syntax, change }));
  });
}
