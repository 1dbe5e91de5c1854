import type { Item } from "../../../core/formalize/book.js";
import { nameOf } from "../../../core/project.js";
import { type FormalizeView, type NewWork, unfinishedWorks, worksOfKind } from "./view.js";

/** What a blueprint names and the project has already, and what a shipped table has a row for. It needs no model. */
export function adoptions({ run, book, trunk }: FormalizeView): NewWork[] {
  const named = book.items.filter(
    ({ id, blueprint, counterpart }) => (blueprint?.lean.length || counterpart) && !run.formalize.catalogue.has(id),
  );
  if (named.length === 0) return [];
  const tried = new Set([...worksOfKind(run, "adopt"), ...unfinishedWorks(run)].flatMap(({ about }) => about));
  const untried = named.filter(({ id }) => !tried.has(id));
  if (untried.length === 0) return [];
  const names = new Set([...trunk.audit.records.keys()].map(nameOf));
  // Only a worker can tell whether the library has a row's names.
  const mayBeThere = ({ blueprint, counterpart }: Item): boolean =>
    Boolean(counterpart || blueprint?.lean.every((one) => names.has(one)));
  const about = untried.filter(mayBeThere).map(({ id }) => id);
  return about.length > 0 ? [{ kind: "adopt", about }] : [];
}
