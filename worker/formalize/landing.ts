/**
 * A change was written on an earlier trunk, so landing merges it into the trunk as that is now, and builds and judges it
 * there. One that fails is returned to its author. After the user has edited the project, all that the run did before
 * is carried over in the same way; that has no author to return to, so a failure is an error for the user.
 */
import { InputError } from "../../core/errors.js";
import { itemsOf } from "../../core/formalize/book.js";
import type { TurnBrief } from "../../core/formalize/brief.js";
import { type Change, emptyChange } from "../../core/formalize/change.js";
import { entriesAfter } from "../../core/formalize/change-context.js";
import { definitionsReached } from "../../core/formalize/meaning.js";
import { judgeCarry, judgeChange } from "../../core/formalize/rules.js";
import type { Merged, Turn } from "../../core/formalize/schema.js";
import { readTrunk } from "../../core/judge/trunk.js";
import type { Declaration } from "../../core/project.js";
import { type Baseline, publish } from "../../workspace/snapshots.js";
import type { JobContext } from "../jobs/job.js";
import { adoption } from "./adoption.js";
import { buildBranch, indexEdited, treeOf } from "./branch-build.js";
import { mergeEdits } from "./merge.js";
import { quote } from "./quotes.js";
import { type Stranded, strandedEdits } from "./stranded.js";
import { type TurnContext, withTurnContext } from "./turn-context.js";

const LONGEST_REASON = 8000;

/** Why a change did not land, in words for its author. */
interface NotLanded {
  kind: "not-landed";
  reason: string;
}

function notLanded(reason: string): NotLanded {
  return { kind: "not-landed", reason };
}

/** Puts a run's earlier work on the branch. Where the user has edited the same lines, their file stands. */
async function mergeStranded(turnContext: TurnContext, stranded: Stranded): Promise<void> {
  const { branch } = turnContext;
  const conflicts = await mergeEdits(turnContext, await strandedEdits(turnContext, stranded));
  for (const path of conflicts) await branch.write(path, await branch.original(path));
}

/** The baseline's indexes of the modules whose files have not changed. */
function unchangedIndexes(baseline: Baseline, changed: readonly string[]): [string, readonly Declaration[]][] {
  const unchanged = baseline.manifest.modules.filter(({ file }) => !changed.includes(file));
  const names = new Set(unchanged.map(({ name }) => name));
  return [...baseline.indexes].filter(([name]) => names.has(name));
}

/** The ids of the declarations that state the targets and the source's definitions, once the change has landed. */
function exhibitedDeclarations({ changeContext }: TurnContext, change: Change): string[] {
  return [...entriesAfter(changeContext, change).values()]
    .filter((entry) => {
      const item = itemsOf(changeContext.book).get(entry.item);
      return item?.target || item?.kind === "definition";
    })
    .flatMap(({ declarations }) => declarations);
}

async function mergeAndJudge(
  turnContext: TurnContext,
  change: Change,
  stranded: Stranded | null,
): Promise<Merged | NotLanded> {
  const { job, branch, baseline, changeContext, brief } = turnContext;
  const { blobs } = job;
  const started = performance.now();
  if (stranded) {
    await mergeStranded(turnContext, stranded);
  } else {
    const conflicts = await mergeEdits(turnContext, change.files);
    if (conflicts.length > 0)
      return notLanded(
        `It conflicts with a change that landed first, in ${conflicts.join(", ")}. Resolve the conflict.`,
      );
  }

  const built = await buildBranch(turnContext);
  if (built.kind === "refused") return notLanded(`It does not build on the trunk as that is now:\n${built.reason}`);
  const indexes = await indexEdited(turnContext, built.build);
  const changed = branch.edits().map(({ path }) => path);
  const tree = treeOf(built.build, new Map([...unchangedIndexes(baseline, changed), ...indexes]));
  const carried = stranded && (await readTrunk(stranded.trunk.manifest, blobs.read));
  const ruling = carried
    ? judgeCarry(baseline.audit, tree.audit, carried.audit, changeContext)
    : judgeChange(baseline.audit, tree, change, changeContext);
  if (!ruling.accepted) return notLanded(`It is refused on the trunk as that is now:\n${ruling.objections.join("\n")}`);

  const exhibited = exhibitedDeclarations(turnContext, change);
  const quotes = await quote(turnContext, tree, [...exhibited, ...definitionsReached(tree.audit, exhibited)], true);
  const trunk = await publish(branch.workspace, built.build, { from: baseline, changed, indexes, share: true }, blobs);
  branch.forget();
  return {
    kind: "merged",
    parent: brief.base.commit,
    trunk,
    seconds: (performance.now() - started) / 1000,
    change: brief.change ?? (await blobs.write(change)),
    quotes: await blobs.write(quotes),
  };
}

export function land(brief: TurnBrief, job: JobContext): Promise<Merged | Turn> {
  return withTurnContext(brief, job, async (turnContext) => {
    const { kind, id } = brief.work;
    job.machine.announce(`building and judging ${id}`);
    const change = turnContext.change ?? (kind === "adopt" ? await adoption(turnContext) : emptyChange(""));
    const outcome = await mergeAndJudge(turnContext, change, kind === "carry" ? brief.stranded : null);
    if (outcome.kind === "merged") return outcome;
    if (kind !== "carry") return { kind: "returned", reason: outcome.reason.slice(0, LONGEST_REASON) };
    throw new InputError(
      `the project has changed, and the run's work so far does not fit it. Undo the edit, merge the run's branch, or start again with --new. ${outcome.reason}`,
    );
  });
}
