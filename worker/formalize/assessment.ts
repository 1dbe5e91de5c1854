// Before any reviewer is paid to read a proposal, code says all that it can against it. The steps go from cheap to
// dear, and the first that objects ends the assessment.
import { citationOf, itemsOf } from "../../core/formalize/book.js";
import type { Change } from "../../core/formalize/change.js";
import type { AuditedTree } from "../../core/formalize/change-context.js";
import { namedDefinitions } from "../../core/formalize/generated-names.js";
import { judgeChange } from "../../core/formalize/rules.js";
import { describeDiagnostic, moduleOf, nameOf } from "../../core/project.js";
import { type BuiltBranch, buildBranch, indexEdited, treeOf } from "./branch-build.js";
import { bareText, evidenceOn } from "./evidence.js";
import { likenesses } from "./likeness.js";
import { type Proposal, resolveProposal } from "./proposal.js";
import { quote } from "./quotes.js";
import type { TurnContext } from "./turn-context.js";

export type Assessment = { kind: "passed"; change: Change } | { kind: "refused"; objections: string[] };

const refused = (objections: string[]): Assessment => ({ kind: "refused", objections });

function ruleObjections({ baseline, changeContext }: TurnContext, change: Change, tree: AuditedTree): string[] {
  const verdict = judgeChange(baseline.audit, tree, change, changeContext);
  return verdict.accepted ? [] : verdict.objections;
}

/** The file of an item's first new declaration must cite the item. */
async function citationObjections(turnContext: TurnContext, change: Change, tree: AuditedTree): Promise<string[]> {
  const { baseline, branch, changeContext } = turnContext;
  const objections: string[] = [];
  for (const entry of change.entries) {
    const item = itemsOf(changeContext.book).get(entry.item);
    const added = entry.declarations.find((id) => !baseline.audit.records.has(id));
    if (!item || !added) continue;
    const module = tree.manifest.modules.find(({ name }) => name === moduleOf(added));
    if (!module) continue;
    const text = await branch.read(module.file);
    if (!text?.includes(citationOf(item))) {
      objections.push(`The comment at ${nameOf(added)} must cite its source, as: ${citationOf(item)}`);
    }
  }
  return objections;
}

/** A warning on a line that the author wrote would be in every later build. */
function warningObjections({ build, edits }: BuiltBranch): string[] {
  return edits.flatMap(({ path, before, after }) => {
    const earlierLines = new Set(before?.split("\n"));
    const lines = after?.split("\n") ?? [];
    return build.warnings
      .filter(({ file, line }) => file === path && !earlierLines.has(lines[(line ?? 0) - 1] ?? ""))
      .map((warning) => `Mend this, so that the build has no warning: ${describeDiagnostic(warning)}`);
  });
}

async function likenessesIn(turnContext: TurnContext, tree: AuditedTree): Promise<string[]> {
  const definitions = namedDefinitions(tree.audit).map(({ id }) => id);
  const added = definitions.filter((id) => !turnContext.baseline.audit.records.has(id));
  if (added.length === 0) return [];
  return likenesses(added, await quote(turnContext, tree, definitions, false));
}

async function assessBranch(turnContext: TurnContext, proposal: Proposal): Promise<Assessment> {
  const built = await buildBranch(turnContext);
  if (built.kind === "refused") return refused([built.reason]);
  const { change, objections: unresolved } = await resolveProposal(turnContext, proposal, built);
  if (unresolved.length > 0) return refused(unresolved);

  // Indexing elaborates a module once more, so the rules are first applied without an index.
  const unindexed = treeOf(built.build);
  const objections = [
    ...ruleObjections(turnContext, change, unindexed),
    ...(await citationObjections(turnContext, change, unindexed)),
    ...warningObjections(built),
  ];
  if (objections.length > 0) return refused(objections);
  const tree = treeOf(built.build, await indexEdited(turnContext, built.build));
  const verdict = judgeChange(turnContext.baseline.audit, tree, change, turnContext.changeContext);
  if (!verdict.accepted) return refused(verdict.objections);

  const modules = built.build.audited.map(({ module }) => module);
  const forReviewers = {
    likenesses: await likenessesIn(turnContext, tree),
    evidence: await evidenceOn(turnContext, change, tree, modules),
    bare: await bareText(turnContext, change, tree),
  };
  return { kind: "passed", change: { ...change, ...forReviewers } };
}

/** The branch is left as its author had it. */
export function assess(turnContext: TurnContext, proposal: Proposal): Promise<Assessment> {
  return turnContext.branch.tentatively(() => assessBranch(turnContext, proposal));
}
