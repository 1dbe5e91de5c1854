/** Which of a formalization's theorems are proved, which may be paid for now, and what provers are told of the source. */
import { givenTheorems, type Item, itemsOf, needsOf } from "../../../core/formalize/book.js";
import { namesOfEntry } from "../../../core/formalize/change.js";
import type { FormalizeRun } from "../../../core/formalize/state.js";
import type { SourceProof } from "../../../core/job.js";
import { closure } from "../../../core/judge/audit.js";
import type { Trunk } from "../../../core/judge/trunk.js";
import type { Event } from "../../../core/log/event.js";
import { type Declaration, nameOf } from "../../../core/project.js";
import { ancestry, type Theorem, theoremsNamed } from "../../../core/prove/state.js";
import type { ProvingRules } from "../proving/rules.js";
import { isPaid } from "../workflow.js";
import { targetsOf } from "./approval.js";
import { isApproved, patchReviewFinder } from "./patch-reviews.js";
import { underSuspicion } from "./tracing.js";
import { catalogued, type FormalizeView } from "./view.js";

/** Finds why no money goes to a theorem now, if that is so. */
export function spendingHoldFinder(view: FormalizeView): (theorem: Theorem) => string | undefined {
  const held = targetsOf(view).filter(({ approval }) => approval === "awaiting" || approval === "rejected");
  const approvals = new Map(held.flatMap(({ entry, approval }) => entry.declarations.map((id) => [id, approval])));
  const suspicion = underSuspicion(view);
  return (theorem) => {
    const { root } = ancestry(view.run, theorem);
    const suspect = suspicion.get(theorem.id) ?? suspicion.get(root.id);
    if (suspect) return `spending on it is paused: it reaches ${nameOf(suspect)}, as a refuted statement does`;
    if (!approvals.has(root.id)) return undefined;
    return approvals.get(root.id) === "awaiting" ? "its statement awaits approval" : "its statement is rejected";
  };
}

/** Our names for all that an item needs. */
function citedNames({ run, book }: FormalizeView, item: Item): string[] {
  return needsOf(item).flatMap((cited) => {
    const entry = run.formalize.catalogue.get(cited);
    if (!entry) return [];
    const names = namesOfEntry(entry);
    const source = itemsOf(book).get(cited);
    const given = source ? givenTheorems(source) : [];
    return [`${cited}: ${names.join(", ") || `(not applicable here: ${entry.reason})`}`, ...given];
  });
}

function sourceOf(view: FormalizeView, theorem: Theorem): SourceProof | null {
  const { run, book } = view;
  const { root } = ancestry(run, theorem);
  const statedItem = catalogued(view).find(({ declarations }) => declarations.includes(root.id))?.item;
  const itemId = statedItem ?? run.formalize.support.get(root.id);
  const item = itemId === undefined ? undefined : itemsOf(book).get(itemId);
  if (!item) return null;
  const lead = statedItem && root === theorem ? "" : "Your declaration is a step towards this:";
  const conventions = (item.conventions ?? []).map(({ text }) => text);
  const statement = [lead, ...conventions, item.context, item.statement].filter(Boolean).join("\n");
  const from = { book: run.spec.book, design: run.formalize.design };
  return { statement, proof: item.proof, cites: citedNames(view, item), from };
}

/** The holes in all that the catalogue's declarations and their supports need. */
function wantedHoles(view: FormalizeView, { audit, declarations }: Trunk): Declaration[] {
  const entries = catalogued(view);
  const items = new Set(entries.map(({ item }) => item));
  const support = [...view.run.formalize.support].filter(([, item]) => items.has(item)).map(([id]) => id);
  const needed = closure(audit, [...entries.flatMap((entry) => entry.declarations), ...support]);
  return [...declarations.values()].filter(({ id, hole }) => hole && needed.has(id));
}

export function provingRulesOf(view: FormalizeView): ProvingRules {
  const { spec } = view.run;
  const holdOn = spendingHoldFinder(view);
  const reviewOf = patchReviewFinder(view.run);
  return {
    indexing: { exclude: [] },
    wanted: (trunk) => wantedHoles(view, trunk),
    mayProve: (theorem, paid) => !spec.stopAfter && !(paid && holdOn(theorem)),
    mayLand({ found }): boolean {
      if (spec.review !== "all") return true;
      const review = found ? reviewOf(found.patch) : undefined;
      return review !== undefined && isApproved(review);
    },
    source: (theorem) => sourceOf(view, theorem),
  };
}

/** Shards are queued well ahead, so a hold must also reach into those. Conversations that have begun go on. */
export function withdrawals(run: FormalizeRun, rules: ProvingRules): Event[] {
  const members = [...run.queued]
    .filter((job) => job.kind === "prove" && isPaid(job))
    .flatMap((shard) => theoremsNamed(run, shard.members))
    .filter((theorem) => rules.mayProve?.(theorem, true) === false)
    .map(({ id }) => id);
  return members.length > 0 ? [{ type: "withdrawn", run: run.id, members }] : [];
}
