// What reviewers get besides the change itself. Both searches are free, and what they find is checked. They try small
// values and quick tactics only, so finding nothing proves nothing.
import { MachineFault } from "../../core/errors.js";
import type { Change } from "../../core/formalize/change.js";
import type { AuditedTree } from "../../core/formalize/change-context.js";
import { hasGeneratedName } from "../../core/formalize/generated-names.js";
import { affectedBy, definitionsReached } from "../../core/formalize/meaning.js";
import { type Declaration, type Module, moduleOf } from "../../core/project.js";
import { tagged } from "../agent/text.js";
import { lookUpRules } from "./library.js";
import { quote } from "./quotes.js";
import type { TurnContext } from "./turn-context.js";

/** Ids of the declarations that are new, or mean something else now. */
function writtenBy({ baseline }: TurnContext, change: Change, tree: AuditedTree): string[] {
  const affected = affectedBy(change.altered, baseline.audit);
  return [...tree.audit.records.keys()].filter((id) => !baseline.audit.records.has(id) || affected.has(id));
}

async function findingsAt(turnContext: TurnContext, module: Module, declaration: Declaration): Promise<string[]> {
  const { name } = declaration;
  try {
    const checker = await turnContext.branch.workspace.project.checker(module, declaration, lookUpRules(turnContext));
    const refutation = await checker.counterexample();
    if (refutation) return [`${name} is FALSE. This proof of its negation checks:\n${refutation}`];
    const tactic = await checker.contradiction?.();
    return tactic ? [`${name} is VACUOUS. Its hypotheses contradict each other, as this shows: ${tactic}`] : [];
  } catch (error) {
    if (!(error instanceof MachineFault)) throw error;
    return [`${name} could not be searched: ${error.message}`];
  }
}

/** The workspace must be as it was built. */
export async function evidenceOn(
  turnContext: TurnContext,
  change: Change,
  tree: AuditedTree,
  modules: readonly Module[],
): Promise<string[]> {
  const holes = writtenBy(turnContext, change, tree)
    .flatMap((id) => tree.declarations.get(id) ?? [])
    .filter(({ hole }) => hole === "proof");
  if (holes.length === 0) return [];
  const findings: string[] = [];
  for (const declaration of holes) {
    const module = modules.find(({ name }) => name === moduleOf(declaration.id));
    if (module) findings.push(...(await findingsAt(turnContext, module, declaration)));
  }
  return [
    `Statements searched for a counterexample or a contradiction: ${holes.length}. Findings: ${findings.length}.`,
    ...findings,
  ];
}

/** The change's declarations and the definitions that they reach, as the reteller is to see them. */
export async function bareText(turnContext: TurnContext, change: Change, tree: AuditedTree): Promise<string> {
  const entries = [...turnContext.changeContext.entries, ...change.entries];
  const stating = new Set(entries.flatMap(({ declarations }) => declarations));
  const own = writtenBy(turnContext, change, tree).filter((id) => stating.has(id) && !hasGeneratedName(id));
  const reached = definitionsReached(tree.audit, own);
  const bare = async (ids: readonly string[]): Promise<string> => {
    const quotes = Object.values(await quote(turnContext, tree, ids, true, true));
    return quotes.map((text) => text.replace(/\n\s*\n/g, "\n").trim()).join("\n\n");
  };
  if (own.length === 0) return "";
  return [...tagged("background", await bare(reached)), ...tagged("to_retell", await bare(own))].join("\n\n");
}
