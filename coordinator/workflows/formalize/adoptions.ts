import { nameOf } from "../../../core/project.js";
import { type FormalizeView, type NewWork, unfinishedWorks, worksOfKind } from "./view.js";

/** What a blueprint names, where the project has it already. It needs no model. */
export function adoptions({ run, book, trunk }: FormalizeView): NewWork[] {
  const named = book.items.filter(({ id, blueprint }) => blueprint?.lean.length && !run.formalize.catalogue.has(id));
  if (named.length === 0) return [];
  const tried = new Set([...worksOfKind(run, "adopt"), ...unfinishedWorks(run)].flatMap(({ about }) => about));
  const names = new Set([...trunk.audit.records.keys()].map(nameOf));
  const about = named.filter(({ id, blueprint }) => !tried.has(id) && blueprint?.lean.every((one) => names.has(one)));
  return about.length > 0 ? [{ kind: "adopt", about: about.map(({ id }) => id) }] : [];
}
