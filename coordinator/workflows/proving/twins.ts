/**
 * Provers work side by side, so two of them may bring the same lemma to one module, or two lemmas of one name. The patch
 * that stands higher in the file lands first. The other is then checked again, for free, on a snapshot that has it, where
 * the checker drops the copy or renames the namesake.
 */
import { groupBy } from "../../../core/group-by.js";
import type { Trunk } from "../../../core/judge/trunk.js";
import type { Event } from "../../../core/log/event.js";
import { moduleOf } from "../../../core/project.js";
import { listedTheorems, type ProvingRun, type Theorem } from "../../../core/prove/state.js";
import type { ProvingRules } from "./rules.js";

interface Twins {
  /** Their twins have landed. */
  outdated: Theorem[];
  /** Their twins are about to. */
  held: Set<Theorem>;
}

function twinsOf(run: ProvingRun, { audit }: Trunk, rules: ProvingRules): Twins {
  const twins: Twins = { outdated: [], held: new Set() };
  const isWaiting = (theorem: Theorem): boolean =>
    theorem.found?.stage === "waiting" && (rules.mayLand?.(theorem) ?? true);
  const withHelpers = listedTheorems(run).filter(({ found }) => found?.patch.helperNames.length);
  if (!withHelpers.some(isWaiting)) return twins;
  const lineOf = ({ id }: Theorem): number => audit.records.get(id)?.line ?? 0;
  for (const theorems of groupBy(withHelpers, ({ id }) => moduleOf(id)).values()) {
    const landed = theorems.filter(({ found }) => found?.stage === "landed");
    const landedAnywhere = landed.flatMap(({ found }) => found?.patch.helperNames ?? []);
    const marks = { landed: new Set(landedAnywhere), waiting: new Set<string>() };
    for (const theorem of theorems.sort((a, b) => lineOf(a) - lineOf(b))) {
      const { helperNames = [], helperKeys = [] } = theorem.found?.patch ?? {};
      const own = [...helperNames, ...helperKeys];
      if (theorem.found?.stage === "landed") for (const mark of own) marks.landed.add(mark);
      if (!isWaiting(theorem)) continue;
      // One that has been sent back before is not held up again.
      if (theorem.rejections === 0 && own.some((mark) => marks.waiting.has(mark))) twins.held.add(theorem);
      else if (theorem.rejections === 0 && own.some((mark) => marks.landed.has(mark))) twins.outdated.push(theorem);
      else for (const mark of own) marks.waiting.add(mark);
    }
  }
  return twins;
}

/** The rules, with the patches held back whose twins go first. */
export function holdingTwins(run: ProvingRun, trunk: Trunk, rules: ProvingRules): ProvingRules {
  const { held, outdated } = twinsOf(run, trunk, rules);
  const behind = new Set([...held, ...outdated]);
  if (behind.size === 0) return rules;
  const mayLand = (theorem: Theorem): boolean => !behind.has(theorem) && (rules.mayLand?.(theorem) ?? true);
  return { ...rules, mayLand };
}

export function recheckTwins(run: ProvingRun, trunk: Trunk, rules: ProvingRules): Event[] {
  const reason = "one of its lemmas has landed with another proof";
  const { outdated } = twinsOf(run, trunk, rules);
  const events = outdated.map(({ id }): Event => ({ type: "sent-back", run: run.id, id, reason, disposal: "recheck" }));
  return events.length > 0 ? [...events, { type: "snapshot-cut", run: run.id }] : [];
}
