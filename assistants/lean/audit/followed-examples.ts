// An `example` leaves nothing in its module's built file. So that the judge sees what a patch does to one, the checker
// copies those that a run follows into a small module of their own, which is audited like any other. The checker runs
// the project's code, as a build does, and is believed as little: the kernel replays its file in a fresh process.
import { join } from "node:path";
import { declarationId, type Module } from "../../../core/project.js";
import { hashOf } from "../../../workspace/hash.js";
import { removePlain, writePlain } from "../../../workspace/plain-files.js";
import { type LeanSite, OLEANS } from "../site.js";
import { type KernelReplay, type Replays, replayAll, takeReplay } from "./replay.js";

const NAME_HASH_LENGTH = 16;

export interface KeptExamples {
  module: Module;
  /** What `tool/LemmafleetTool/Forgotten.lean` made of the module. */
  built: Buffer;
}

function holderOf(module: Module): string {
  return `LemmafleetExamples_${hashOf(module.name).slice(0, NAME_HASH_LENGTH)}`;
}

function pathOf(module: Module): string {
  return join(OLEANS, `${holderOf(module)}.olean`);
}

function withOwnIds(module: Module, replayed: KernelReplay): KernelReplay {
  const ids = new Map(
    module.examples?.map(({ ordinal, name }) => [
      declarationId(holderOf(module), `LemmafleetExample.n${ordinal}`),
      declarationId(module.name, name),
    ]),
  );
  const renamed = (id: string): string => ids.get(id) ?? id;
  const records = replayed.records
    .filter(({ id }) => ids.has(id))
    .map((record) => ({ ...record, id: renamed(record.id), holes: record.holes.map(renamed) }));
  return { ...replayed, records, writtenHoles: [] };
}

/** By module. The records have the examples' own ids. */
export async function replayExamples(site: LeanSite, kept: readonly KeptExamples[]): Promise<Replays> {
  const modules = kept.map(({ module }) => module);
  try {
    for (const { module, built } of kept) writePlain(site.root, pathOf(module), built);
    const replays = await replayAll(site, modules.map(holderOf));
    return new Map(modules.map((module) => [module.name, withOwnIds(module, takeReplay(replays, holderOf(module)))]));
  } finally {
    for (const module of modules) removePlain(site.root, pathOf(module));
  }
}
