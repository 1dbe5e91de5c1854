// A checker reads a module's commands one after another, and the audit leaves cores idle too. So the modules that take
// longest to load begin to do so beside the audit. That is a guess: a checker whose module the audit finds otherwise is
// never asked anything.
import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Module } from "../../core/project.js";
import { readSource } from "../../workspace/sources.js";
import { artifactOf, scopeOf } from "./audit/audit.js";
import type { ListedModule } from "./lake-project.js";
import type { LeanSite } from "./site.js";

/** The longest of the candidates, as their audits will give them: one for each core but that of the audit, if so many can be kept. */
export async function earlyModules(
  site: LeanSite,
  candidates: readonly ListedModule[],
  listed: readonly ListedModule[],
): Promise<Module[]> {
  const byName = new Map(listed.map((module) => [module.name, module]));
  const known = new Map<string, Module>();
  async function asBuilt(module: ListedModule): Promise<Module> {
    const imported: Module[] = [];
    for (const one of new Set(module.imports.flatMap((name) => byName.get(name) ?? [])))
      imported.push(known.get(one.name) ?? (await asBuilt(one)));
    await letOthersRun();
    const built = { ...module, artifact: artifactOf(site, module.name), scope: scopeOf(site, imported) };
    known.set(module.name, built);
    return built;
  }

  const most = Math.min(site.machine.cpus - 1, site.machine.residents.size);
  const sized = candidates.map((module) => ({ module, bytes: readSource(site.root, module.file).length }));
  const longest = sized.sort((a, b) => b.bytes - a.bytes).slice(0, most);
  const early: Module[] = [];
  for (const { module } of longest) early.push(await asBuilt(module));
  return early;
}
