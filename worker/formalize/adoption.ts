import { itemsOf } from "../../core/formalize/book.js";
import { type CatalogueEntry, type Change, emptyChange } from "../../core/formalize/change.js";
import { nameOf } from "../../core/project.js";
import type { TurnContext } from "./turn-context.js";

/** A change that only catalogues the items whose `\lean` names the project has. */
export function adoption({ brief, changeContext, baseline }: TurnContext): Change {
  const idsByName = new Map([...baseline.audit.records.keys()].map((id) => [nameOf(id), id]));
  const entries = brief.work.about
    .flatMap((id) => itemsOf(changeContext.book).get(id) ?? [])
    .map(({ id, blueprint, fingerprint }): CatalogueEntry => {
      const declarations = (blueprint?.lean ?? []).flatMap((name) => idsByName.get(name) ?? []);
      return { item: id, disposition: "implemented", declarations, library: [], reason: "", fingerprint };
    });
  return { ...emptyChange("The project has what the blueprint names."), entries };
}
