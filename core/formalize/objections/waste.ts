import { type Audit, type AuditRecord, closure } from "../../judge/audit.js";
import { moduleOf, nameOf } from "../../project.js";
import { itemsOf } from "../book.js";
import type { CatalogueEntry, Change } from "../change.js";
import { type ChangeContext, entriesAfter, landedHelpers } from "../change-context.js";
import { hasGeneratedName, namedDefinitions } from "../generated-names.js";

/** A definition has its basic lemmas wherever it is from. A theorem has lemmas only if it is proved here. */
function mayHaveLemmas({ item, disposition }: CatalogueEntry, { book }: ChangeContext): boolean {
  return disposition === "implemented" || (disposition === "library" && itemsOf(book).get(item)?.kind === "definition");
}

/** Every added declaration stands for an item or supports one, so that no money goes to a proof that nothing needs. */
export function unneededObjections(
  change: Change,
  changeContext: ChangeContext,
  added: readonly AuditRecord[],
  after: Audit,
): string[] {
  const entries = entriesAfter(changeContext, change);
  const objections: string[] = [];
  for (const { id, item } of change.support) {
    const entry = entries.get(item);
    if (!entry) {
      objections.push(
        `${nameOf(id)} is said to support ${item}, which is no catalogued item that the targets need. An item that is not sketched yet brings its own support.`,
      );
    } else if (!mayHaveLemmas(entry, changeContext) && after.records.get(id)?.hole) {
      objections.push(`${nameOf(id)} would have to be proved for ${item}, which is not worked on.`);
    }
  }

  const claimed = new Set([
    ...[...entries.values()].flatMap(({ declarations }) => declarations),
    ...[...changeContext.support, ...change.support].map(({ id }) => id),
  ]);
  for (const { id, kind, hole } of added) {
    if (claimed.has(id) || kind === "axiom" || (hasGeneratedName(id) && !hole)) continue;
    objections.push(`No item needs ${nameOf(id)}. Remove it, or list it as support for the item that does.`);
  }

  const used = closure(after, claimed);
  for (const id of landedHelpers(changeContext)) {
    if (after.records.get(id)?.hole && !used.has(id)) objections.push(`No proof uses ${nameOf(id)} now. Remove it.`);
  }
  return objections;
}

/** No definition that the change wrote equals another one up to renaming. */
export function duplicateObjections(written: ReadonlySet<string>, after: Audit): string[] {
  const definitions = namedDefinitions(after);
  const idByShape = new Map(definitions.filter(({ id }) => !written.has(id)).map(({ id, shape }) => [shape, id]));
  const own = definitions.filter(({ id }) => written.has(id)).sort((a, b) => a.line - b.line);
  const objections: string[] = [];
  for (const { id, shape } of own) {
    const twin = idByShape.get(shape);
    if (twin) {
      objections.push(`${nameOf(id)} equals ${nameOf(twin)} of ${moduleOf(twin)}, up to renaming. Use that one.`);
    } else {
      idByShape.set(shape, id);
    }
  }
  return objections;
}
