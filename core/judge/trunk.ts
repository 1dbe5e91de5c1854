import { z } from "zod";
import { type BlobId, Declaration, Manifest, type Module } from "../project.js";
import { type Audit, joinAudits, ModuleAudit } from "./audit.js";

/** One judged commit, with its blobs read. */
export interface Trunk {
  manifest: Manifest;
  audit: Audit;
  /** Of the indexed modules, in source order. */
  declarations: ReadonlyMap<string, Declaration>;
}

/** The blobs of a snapshot as they are stored, module by module. */
export interface SnapshotContents {
  manifest: Manifest;
  modules: { module: Module; audit: ModuleAudit; index: Declaration[] | null }[];
}

/** Where each declaration of a module stands in its file. */
export const Index = z.array(Declaration);

/** Reads a blob of JSON. */
export type ReadDocument = <T extends object>(id: BlobId, schema: z.ZodType<T>) => Promise<T>;

function withImports({ modules }: Manifest, names: readonly string[]): Manifest["modules"] {
  const importsOf = new Map(modules.map(({ name, imports }) => [name, imports]));
  const reached = new Set(names);
  for (const name of reached) for (const imported of importsOf.get(name) ?? []) reached.add(imported);
  return modules.filter(({ name }) => reached.has(name));
}

interface ReadOptions {
  /** Just these modules are read, and all that they import. */
  only?: readonly string[];
  /** It is given each module as soon as that has been read. */
  onModule?(module: SnapshotContents["modules"][number]): void;
}

export async function readSnapshot(
  manifestId: BlobId,
  read: ReadDocument,
  { only, onModule }: ReadOptions = {},
): Promise<SnapshotContents> {
  const manifest = await read(manifestId, Manifest);
  const wanted = only ? withImports(manifest, only) : manifest.modules;
  const modules = await Promise.all(
    wanted.map(async ({ audit: auditId, index: indexId, warnings: _, ...module }) => {
      const [audit, index] = await Promise.all([read(auditId, ModuleAudit), indexId ? read(indexId, Index) : null]);
      onModule?.({ module, audit, index });
      return { module, audit, index };
    }),
  );
  return { manifest, modules };
}

export function trunkOf({ manifest, modules }: SnapshotContents): Trunk {
  const declarations = new Map<string, Declaration>();
  for (const { index } of modules) {
    for (const declaration of index ?? []) declarations.set(declaration.id, declaration);
  }
  return { manifest, audit: joinAudits(modules.map(({ audit }) => audit)), declarations };
}

export async function readTrunk(manifestId: BlobId, read: ReadDocument): Promise<Trunk> {
  return trunkOf(await readSnapshot(manifestId, read));
}
