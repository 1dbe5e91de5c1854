/**
 * The graph holds one definition of each macro, the last. A statement that was written under another says so in a
 * convention, or its readers would take `\K` for the rationals where the author meant the integers.
 */
import { describeMacro } from "../../../core/formalize/macros.js";
import type { Convention, GraphNode, Macro } from "../../../core/graph/graph.js";
import { asMacro, type MacroTable } from "../macros.js";
import type { Macros } from "./formula.js";

const COMMAND = /\\[A-Za-z@]+/g;
/** Of one statement, with those that their definitions use. */
const MOST_MACROS = 200;
const LONGEST_BODY = 500;

/** Notes what the macros of some text stand for now. */
export function noteMacros(text: string, table: MacroTable, noted: Map<string, Macro | undefined>): void {
  for (const [name] of text.matchAll(COMMAND)) {
    const definition = table.current(name);
    if (!definition || noted.has(name) || noted.size === MOST_MACROS) continue;
    noted.set(name, asMacro(name, definition));
    noteMacros(definition.body.slice(0, LONGEST_BODY), table, noted);
  }
}

/** A convention for each of the noted macros whose last definition is another. */
export function redefinitions(
  { file, line }: GraphNode,
  noted: ReadonlyMap<string, Macro | undefined>,
  last: Macros,
): Convention[] {
  return [...noted.values()].flatMap((macro) => {
    const other = macro && last.get(macro.name);
    if (!macro || !other || other.body === macro.body || macro.body.length > LONGEST_BODY) return [];
    const meaning = describeMacro(macro).replace(/\s+/g, " ");
    return [{ file, line, text: `The source redefines a macro. In this statement, \\verb§${meaning}§.` }];
  });
}
