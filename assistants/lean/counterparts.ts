// Reads the tables in `tables/`, each of which opens by saying how it was made and what a row means.
import { readFileSync } from "node:fs";
import { z } from "zod";
import type { Counterpart, CounterpartTable } from "../../core/formalize/counterparts.js";
import { libraryOf } from "./syntax/imports.js";

const Names = z.array(z.string());
const Row = z.union([
  Names.min(1).transform((names): Counterpart => ({ names, note: "" })),
  z.strictObject({ names: Names, note: z.string() }),
  z.strictObject({ omit: z.string() }).transform(({ omit }): Counterpart => ({ names: [], note: omit })),
]);
const Table = z.strictObject({ constants: z.record(z.string(), Row), theorems: z.record(z.string(), Row) });

/** The YAML parser is loaded on demand, because every command that knows Lean loads this file. */
async function readTable(name: string): Promise<z.infer<typeof Table>> {
  const { parse } = await import("yaml");
  return Table.parse(parse(readFileSync(new URL(`tables/${name}.yaml`, import.meta.url), "utf8")));
}

/** Where Mathlib is imported, its rows are added, and replace those of Lean's own library. */
export async function counterparts(format: string, imports: readonly string[]): Promise<CounterpartTable | undefined> {
  if (format !== "HOL Light") return undefined;
  const tables = [await readTable("hol-light")];
  if (imports.some((module) => libraryOf(module) === "Mathlib")) tables.push(await readTable("hol-light-mathlib"));
  return {
    constants: new Map(tables.flatMap(({ constants }) => Object.entries(constants))),
    theorems: new Map(tables.flatMap(({ theorems }) => Object.entries(theorems))),
  };
}
