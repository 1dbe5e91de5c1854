// Gives a book what the assistant's table says of it. The table speaks of HOL Light's core, so a row is given only to a
// name that has the core's meaning.
import { ASSISTANTS } from "../../assistants/index.js";
import type { Book, Item } from "../../core/formalize/book.js";
import { isDerived } from "../../sources/hol-light/statements.js";
import { freeWords } from "../../sources/hol-light/terms.js";
import type { Destination } from "./destination.js";
import type { CoreNames } from "./hol-core.js";

export async function withCounterparts(
  book: Book,
  core: CoreNames,
  { assistant, imports }: Destination,
): Promise<Book> {
  const table = await ASSISTANTS[assistant].scaffold.counterparts?.(book.format, imports);
  if (!table) return book;
  const items = book.items.map((item): Item => {
    const coreName = item.foreign ? core.theorems.get(item.id) : undefined;
    const counterpart = coreName && table.theorems.get(coreName);
    return counterpart ? { ...item, counterpart } : item;
  });
  const toState = items.filter((item) => !item.counterpart && !isDerived(item));
  const words = new Set(toState.flatMap(({ statement }) => freeWords(statement)));
  const glossary = [...table.constants]
    .filter(([constant]) => words.has(constant) && !core.rebound.has(constant))
    .map(([constant, counterpart]) => ({ constant, ...counterpart }));
  return { ...book, items, glossary };
}
