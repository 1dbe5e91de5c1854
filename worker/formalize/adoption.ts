import { type Item, itemsOf } from "../../core/formalize/book.js";
import { type CatalogueEntry, type Change, emptyChange } from "../../core/formalize/change.js";
import { reasonFor } from "../../core/formalize/counterparts.js";
import { nameOf } from "../../core/project.js";
import { libraryAfter } from "./library.js";
import type { TurnContext } from "./turn-context.js";

function blueprintEntries({ baseline }: TurnContext, items: readonly Item[]): CatalogueEntry[] {
  const idsByName = new Map([...baseline.audit.records.keys()].map((id) => [nameOf(id), id]));
  return items.flatMap(({ id, blueprint, fingerprint }): CatalogueEntry[] => {
    if (!blueprint) return [];
    const declarations = blueprint.lean.flatMap((name) => idsByName.get(name) ?? []);
    return [{ item: id, disposition: "implemented", declarations, library: [], reason: "", fingerprint }];
  });
}

/** A row is taken only if the library has given a type for each of its names. Any other item is left to a sketcher. */
export function tableEntries(items: readonly Item[], types: ReadonlyMap<string, string>): CatalogueEntry[] {
  return items.flatMap(({ id, counterpart, fingerprint }): CatalogueEntry[] => {
    if (!counterpart) return [];
    const library = counterpart.names.flatMap((name) => {
      const type = types.get(name);
      return type === undefined ? [] : [{ name, type }];
    });
    if (library.length < counterpart.names.length) return [];
    const disposition = library.length > 0 ? "library" : "not-applicable";
    return [{ item: id, disposition, declarations: [], library, reason: reasonFor(counterpart), fingerprint }];
  });
}

/** A change that only catalogues items: those whose `\lean` names the project has, and those of a shipped table. */
export async function adoption(turnContext: TurnContext): Promise<Change> {
  const { brief, changeContext } = turnContext;
  const items = brief.work.about.flatMap((id) => itemsOf(changeContext.book).get(id) ?? []);
  const wanted = new Set(items.flatMap(({ counterpart }) => counterpart?.names ?? []));
  const types = await libraryAfter(turnContext, brief.imports).typesOf([...wanted]);
  const entries = [...blueprintEntries(turnContext, items), ...tableEntries(items, types)];
  return { ...emptyChange("The project or its library has these already."), entries };
}
