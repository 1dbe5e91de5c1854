import type { Audit } from "../../judge/audit.js";
import { nameOf } from "../../project.js";
import { type Book, type Item, isSpare, itemsOf } from "../book.js";
import { type CatalogueEntry, type Change, namesOfEntry } from "../change.js";
import { type ChangeContext, entriesAfter } from "../change-context.js";

/** What is wrong with one entry, if anything. */
function entryObjection(entry: CatalogueEntry, item: Item, book: Book, { records }: Audit): string | undefined {
  const { disposition, declarations, library, reason } = entry;
  const names = [...declarations.map(nameOf), ...namesOfEntry(entry)];
  const dropped = (item.blueprint?.lean ?? []).filter((name) => !names.includes(name));
  if (dropped.length > 0) return `the blueprint calls it ${dropped.join(" and ")}, so its entry must too.`;
  if (disposition === "not-applicable") {
    if (item.target && book.named) return "it is a target, so it cannot be left out.";
    return reason.trim() ? undefined : "give the reason why it is not applicable.";
  }
  const standIns = disposition === "library" ? library : declarations;
  if (standIns.length === 0) return "name what stands for it.";
  if (disposition === "assumed" && !item.assumable) {
    return "the user has not allowed it to be assumed. State it, to be proved.";
  }
  const open = declarations.find((id) => records.get(id)?.hole);
  if (open && item.assumable) return `it is only cited, and is not to be proved. Assume ${nameOf(open)}.`;
  return undefined;
}

/**
 * A sketch catalogues its own items, and spare ones that it pulls into the plan. Any other work may also give a
 * catalogued item a new entry.
 */
function ownershipObjection(
  { work, entries, book }: ChangeContext,
  { item, pulled }: CatalogueEntry,
): string | undefined {
  if (work.about.includes(item)) return undefined;
  if (pulled && work.kind !== "polish" && isSpare(book, item)) return undefined;
  const earlier = entries.find((entry) => entry.item === item);
  if (!earlier) return `${item} is not one of your items.`;
  if (work.kind !== "sketch") return undefined;
  const names = namesOfEntry(earlier).join(", ") || "not applicable";
  return `${item} is not one of your items. It is in the catalogue already, as ${names}: use that, and remove yours.`;
}

/** Each of the work's items has exactly one sound entry, and no entry names a declaration that is gone. */
export function catalogueObjections(change: Change, changeContext: ChangeContext, after: Audit): string[] {
  const { work, book } = changeContext;
  const given = change.entries.map(({ item }) => item);
  // What cannot be adopted is left to a sketcher.
  const skipped = work.kind === "adopt" ? [] : work.about.filter((id) => !given.includes(id));
  const objections = skipped.map((id) => `The item ${id} is skipped. Every item needs an entry.`);
  for (const [position, entry] of change.entries.entries()) {
    const item = itemsOf(book).get(entry.item);
    const notOwn = ownershipObjection(changeContext, entry);
    if (!item || notOwn) {
      objections.push(notOwn ?? `${entry.item} is not one of your items.`);
    } else if (given.indexOf(item.id) < position) {
      objections.push(`The item ${item.id} has two entries.`);
    } else {
      const objection = entryObjection(entry, item, book, after);
      if (objection) objections.push(`${item.id}: ${objection}`);
    }
  }
  for (const { item, declarations } of entriesAfter(changeContext, change).values()) {
    for (const id of declarations.filter((one) => !after.records.has(one))) {
      objections.push(`${nameOf(id)} stands for the item ${item}, and is gone. Keep it, or give the item a new entry.`);
    }
  }
  return objections;
}
