// Audits built Lean modules. The replay of each also says what it imports, and those of the project are audited
// in turn. A module's records are made only after those of its imports, because its statement
// hashes are made from theirs. An earlier audit is kept if neither the module's built files nor its scope have changed.
import { join } from "node:path";
import { setImmediate as letOthersRun } from "node:timers/promises";
import { ANYWHERE, type AuditRecord, type ModuleAudit } from "../../../core/judge/audit.js";
import { declarationId, isExampleName, type Module, nameOf } from "../../../core/project.js";
import type { AuditedModule } from "../../../workspace/assistant.js";
import { hashOf } from "../../../workspace/hash.js";
import { readPlain } from "../../../workspace/plain-files.js";
import { withStatements } from "../../statements.js";
import { type LeanSite, modulePath, OLEANS } from "../site.js";
import { withoutLibraryHomes } from "./library-homes.js";
import { type KernelReplay, replayAll, takeReplay } from "./replay.js";

/** A hash of the module's built files. Its source would not do: one module's build can overwrite another's outputs. */
export function artifactOf(site: LeanSite, name: string): string {
  const parts = ["", ".server", ".private"].map((part) => join(OLEANS, `${modulePath(name)}.olean${part}`));
  return hashOf(...parts.map((path) => readPlain(site.root, path) ?? ""));
}

/** A hash of a definition that renaming it does not change. Only an inductive type has its own names in its form. */
function shapeOf(form: string): string {
  const names = /^declaration .* inductive .*/m.exec(form)?.[0].match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  return hashOf(names.reduce((text, name, place) => text.replaceAll(name, `#${place}`), form));
}

/** Adds the hashes that leave out the defaults of proofs. `records` are those of `replayed`, in the same order. */
function withBareHashes(
  records: readonly AuditRecord[],
  replayed: KernelReplay,
  upstream: ReadonlyMap<string, AuditRecord>,
): AuditRecord[] {
  const bareForms = records.map((record, i) => {
    const bare = replayed.records[i]?.bare;
    return bare ? { ...record, digest: hashOf(bare.form), reaches: bare.reaches } : record;
  });
  const bareRecords = withStatements(bareForms, (id) => (upstream.get(id)?.bare ?? upstream.get(id))?.statement);
  return records.map((record, i) => {
    const { digest, statement } = bareRecords[i] ?? record;
    return statement === record.statement ? record : { ...record, bare: { digest, statement } };
  });
}

function writtenHolesById({ writtenHoles }: KernelReplay): Map<string, Set<string>> {
  const places = new Map<string, Set<string>>();
  for (const { id, field } of writtenHoles)
    places.set(id, (places.get(id) ?? new Set<string>()).add(field ?? ANYWHERE));
  return places;
}

/** `upstream` has the records of all that the module imports. */
function moduleAuditOf(name: string, replayed: KernelReplay, upstream: ReadonlyMap<string, AuditRecord>): ModuleAudit {
  const withOwnHole = new Set(replayed.records.filter(({ id, holes }) => holes.includes(id)).map(({ id }) => id));
  const written = writtenHolesById(replayed);
  const records = replayed.records.map(({ form, defaults, bare: _, holes, uses, ...rest }) => {
    // A hole in another declaration's `where` lemma or termination proof is that one's, if its record shows it.
    const holesOfOthers = holes.filter((id) => id !== rest.id && (withOwnHole.has(id) || upstream.get(id)?.hole));
    return {
      ...rest,
      digest: hashOf(form),
      keeps: defaults.length > 0 ? defaults.map((one) => hashOf(one)) : undefined,
      shape: rest.kind === "definition" ? shapeOf(form) : undefined,
      uses: [...new Set([...uses, ...holesOfOthers])],
      hole: holesOfOthers.length < holes.length,
      writtenHoles: [...(written.get(rest.id) ?? [])],
    };
  });
  const rejected = (replayed.rejected ? [replayed.rejected] : []).map(({ name: culprit, reason, detail }) => ({
    id: declarationId(name, culprit),
    reason,
    detail,
  }));
  const recorded = new Set(records.map(({ id }) => id));
  // The equations of an imported definition repeat its hole.
  const looseHoles = replayed.writtenHoles
    .filter(({ id }) => !recorded.has(id) && !upstream.get(id)?.hole)
    .map(({ id, line }) => ({ id, line }));
  const hashed = withStatements(records, (id) => upstream.get(id)?.statement);
  return { records: withBareHashes(hashed, replayed, upstream), rejected, looseHoles };
}

/**
 * Adds the records of a module's examples to its audit. `all` has the module and all that it imports. Where the kernel
 * refuses an example, none has a record: the judge then misses those that had one, and no prover is given the others.
 */
export function withExampleRecords(
  { module, audit }: AuditedModule,
  replayed: KernelReplay,
  all: readonly AuditedModule[],
): AuditedModule {
  const upstream = new Map(all.flatMap((one) => one.audit.records.map((record) => [record.id, record])));
  const { records } = moduleAuditOf(module.name, replayed, upstream);
  const named = audit.records.filter(({ id }) => !isExampleName(nameOf(id)));
  return { module, audit: { ...audit, records: [...named, ...records] } };
}

/** A hash of all that a module sees through its imports. */
export function scopeOf(site: LeanSite, imported: readonly Module[]): string {
  return hashOf(site.key, ...imported.flatMap(({ name, artifact, scope }) => [name, artifact, scope]));
}

/** Audits the listed modules, and all of the project's that they import. */
export async function auditModules(
  site: LeanSite,
  listed: readonly Pick<Module, "name" | "file">[],
  earlier: ReadonlyMap<string, AuditedModule>,
): Promise<AuditedModule[]> {
  const files = new Map(listed.map(({ name, file }) => [name, file]));
  const started = new Map<string, Promise<AuditedModule>>();
  const upstream = new Map<string, AuditRecord>();

  const artifacts = new Map<string, string>();
  const kept = new Map<string, AuditedModule | undefined>();

  function artifactOnce(name: string): string {
    const artifact = artifacts.get(name) ?? artifactOf(site, name);
    artifacts.set(name, artifact);
    return artifact;
  }

  /** The module's earlier audit, if that still holds, as do those of all that it imports. */
  function keptAudit(name: string): AuditedModule | undefined {
    if (kept.has(name)) return kept.get(name);
    kept.set(name, undefined);
    const old = earlier.get(name);
    if (old?.module.artifact !== artifactOnce(name)) return undefined;
    const imported = old.module.imports.flatMap((one) => keptAudit(one)?.module ?? []);
    if (imported.length === old.module.imports.length && scopeOf(site, imported) === old.module.scope)
      kept.set(name, old);
    return kept.get(name);
  }

  // Hashing a large build takes a while, and a worker that is silent for long loses its jobs.
  for (const name of files.keys()) {
    artifactOnce(name);
    await letOthersRun();
  }
  const changed = [...files.keys()].filter((name) => !keptAudit(name));
  const replays = await replayAll(site, changed);

  async function auditModule(name: string): Promise<AuditedModule> {
    const old = keptAudit(name);
    if (old) {
      await Promise.all(old.module.imports.map(auditOnce));
      return old;
    }
    // A built file may import a module that its source does not.
    const replayed = takeReplay(replays.has(name) ? replays : await replayAll(site, [name]), name);
    const imports = [...new Set(replayed.imports)];
    const imported = (await Promise.all(imports.map(auditOnce))).map(({ module }) => module);
    const scope = scopeOf(site, imported);
    const artifact = artifactOnce(name);
    await letOthersRun();
    return {
      module: { name, file: files.get(name) ?? `${modulePath(name)}.lean`, imports, artifact, scope },
      audit: moduleAuditOf(name, site.acrossUpgrade ? withoutLibraryHomes(replayed) : replayed, upstream),
    };
  }

  function auditOnce(name: string): Promise<AuditedModule> {
    const audited =
      started.get(name) ??
      // The module is noted as started before its audit can lead back to it.
      Promise.resolve(name)
        .then(auditModule)
        .then((result) => {
          for (const record of result.audit.records) upstream.set(record.id, record);
          return result;
        });
    started.set(name, audited);
    return audited;
  }

  await Promise.all(listed.map(({ name }) => auditOnce(name)));
  return Promise.all(started.values());
}
