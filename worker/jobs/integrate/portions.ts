/**
 * What the worker of a portion hands to the worker of the whole batch: the outputs that its build wrote, and the audits that
 * it made. Neither is believed to fit. The whole batch is built, which passes over only the outputs that are of its own
 * sources, and audited, which keeps only the audits that are of the very files in its folder.
 */
import { join } from "node:path";
import { z } from "zod";
import { BlobMissing, type RunBlobs } from "../../../core/blobs.js";
import type { BuiltPortion } from "../../../core/job.js";
import { ModuleAudit } from "../../../core/judge/audit.js";
import { BlobId, Module } from "../../../core/project.js";
import { packArchive, unpackArchive } from "../../../workspace/archive.js";
import type { AuditedModule } from "../../../workspace/assistant.js";
import { byModuleName, type EarlierAudits } from "../../../workspace/build-and-audit.js";
import { listPlain, statPlain } from "../../../workspace/plain-files.js";
import type { Workspace } from "../../../workspace/workspaces.js";
import type { JobContext } from "../job.js";

const StoredAudits = z.array(z.object({ module: Module, audit: BlobId }));

/** By path: when each of a workspace's outputs was last written. */
export type OutputTimes = ReadonlyMap<string, number | undefined>;

export function outputTimes({ root, layout }: Workspace): OutputTimes {
  const paths = listPlain(root, layout.outputs);
  return new Map(paths.map((path) => [path, statPlain(root, join(layout.outputs, path))?.ctimeMs]));
}

/** A module's outputs go together or not at all, so that no record of a build stands beside another's file. */
function writtenSince(before: OutputTimes, workspace: Workspace): string[] {
  const stemOf = (path: string): string => workspace.layout.outputStem?.(path) ?? path;
  const now = outputTimes(workspace);
  const paths = [...now.keys()];
  const written = new Set(paths.filter((path) => now.get(path) !== before.get(path)).map(stemOf));
  return paths.filter((path) => written.has(stemOf(path)));
}

/** Stores these audits, and the outputs that have been written since `before`. */
export async function storePortion(
  workspace: Workspace,
  before: OutputTimes,
  audited: readonly AuditedModule[],
  blobs: RunBlobs,
): Promise<BuiltPortion> {
  const written = writtenSince(before, workspace);
  const outputs = await blobs.put(await packArchive(workspace.root, workspace.layout.outputs, written));
  const stored = audited.map(async ({ module, audit }) => ({ module, audit: await blobs.write(audit) }));
  return { outputs, audits: await blobs.write(await Promise.all(stored)) };
}

async function readAudits(id: BlobId, blobs: RunBlobs): Promise<AuditedModule[]> {
  const stored = await blobs.read(id, StoredAudits);
  return Promise.all(
    stored.map(async ({ module, audit }) => ({ module, audit: await blobs.read(audit, ModuleAudit) })),
  );
}

/** Puts the portions' outputs into the workspace, and gives their audits. One whose blobs are gone is built here again. */
export async function takePortions(
  portions: readonly BuiltPortion[],
  { root, layout }: Workspace,
  { blobs, log }: JobContext,
): Promise<EarlierAudits> {
  const audited: AuditedModule[][] = [];
  for (const { outputs, audits } of portions) {
    try {
      await unpackArchive(await blobs.get(outputs), root, layout.outputs);
      audited.push(await readAudits(audits, blobs));
    } catch (error) {
      if (!(error instanceof BlobMissing)) throw error;
      log.info({ error: error.message }, "building a portion again");
    }
  }
  return byModuleName(audited.flat());
}
