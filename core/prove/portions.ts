/**
 * Cuts the build of a batch into portions, which different workers can build and audit at the same time.
 *
 * A batch makes stale the modules that it edits and all that import them. A portion is a set of stale modules that has
 * every stale module which one of them imports, so each is built just as the whole batch would have it. Portions may
 * overlap. What is in none, such as a root that imports everything, is left to the worker that then builds the whole batch.
 */
import { groupBy } from "../group-by.js";
import type { Module } from "../project.js";

type Importer = Pick<Module, "name" | "imports">;
/** By stale module: the stale modules that it imports. Each comes after those. */
type StaleImports = ReadonlyMap<string, readonly string[]>;

/** Each portion costs its worker a checkout and the outputs of the trunk. */
const MOST_PORTIONS = 64;
/** Dividing costs a second round of jobs, so it must spare so many builds of a module, and this share of all. */
export const LEAST_SAVING = { modules: 3, share: 0.25 };

function staleImports(modules: readonly Importer[], edited: ReadonlySet<string>): StaleImports {
  const edges = modules.flatMap(({ name, imports }) => imports.map((imported) => ({ name, imported })));
  const edgesInto = groupBy(edges, ({ imported }) => imported);
  const unseenImports = new Map(modules.map(({ name, imports }) => [name, imports.length]));
  const importsOf = new Map(modules.map(({ name, imports }) => [name, imports]));
  const ready = modules.filter(({ imports }) => imports.length === 0).map(({ name }) => name);
  const stale = new Map<string, string[]>();
  for (const name of ready) {
    const imports = importsOf.get(name)?.filter((imported) => stale.has(imported)) ?? [];
    if (edited.has(name) || imports.length > 0) stale.set(name, imports);
    for (const { name: importer } of edgesInto.get(name) ?? []) {
      const left = (unseenImports.get(importer) ?? 0) - 1;
      unseenImports.set(importer, left);
      if (left === 0) ready.push(importer);
    }
  }
  return stale;
}

/** Modules at the same depth do not import each other. Of all depths, this gives the one with the most. */
function widestLayer(stale: StaleImports): string[] {
  const depths = new Map<string, number>();
  for (const [name, imports] of stale) {
    const deepest = imports.reduce((most, imported) => Math.max(most, depths.get(imported) ?? 0), 0);
    depths.set(name, deepest + 1);
  }
  const layers = [...groupBy([...stale.keys()], (name) => depths.get(name)).values()];
  return layers.reduce((widest, layer) => (layer.length > widest.length ? layer : widest), []);
}

function withImports(names: readonly string[], stale: StaleImports): Set<string> {
  const reached = new Set(names);
  for (const name of reached) for (const imported of stale.get(name) ?? []) reached.add(imported);
  return reached;
}

/** The modules of each portion, for so many workers. There are none where one worker would do about as well. */
export function planPortions(modules: readonly Importer[], edited: ReadonlySet<string>, workers: number): string[][] {
  if (workers < 2) return [];
  const stale = staleImports(modules, edited);
  // Modules with neighbouring names tend to have the same imports, which are then built less often.
  const layer = widestLayer(stale).sort();
  const count = Math.min(workers, layer.length, MOST_PORTIONS);
  if (count < 2) return [];
  const boundary = (place: number): number => Math.ceil((place * layer.length) / count);
  const portions = Array.from({ length: count }, (_, at) =>
    withImports(layer.slice(boundary(at), boundary(at + 1)), stale),
  );

  let leftOver = 0;
  for (const [name, imports] of stale) {
    if (portions.some((portion) => portion.has(name))) continue;
    const fitting = portions.filter((portion) => imports.every((imported) => portion.has(imported)));
    const [smallest] = fitting.sort((a, b) => a.size - b.size);
    if (smallest) smallest.add(name);
    else leftOver++;
  }
  const saving = stale.size - leftOver - Math.max(...portions.map(({ size }) => size));
  const isWorthwhile = saving >= LEAST_SAVING.modules && saving >= LEAST_SAVING.share * stale.size;
  return isWorthwhile ? portions.map((portion) => [...portion]) : [];
}
