// What a model may be shown of the project around its theorem, beyond the snapshot's own files.
import type { RunBlobs } from "../../../core/blobs.js";
import { type AuditRecord, ModuleAudit } from "../../../core/judge/audit.js";
import { Manifest, moduleOf, type Snapshot } from "../../../core/project.js";
import { readSource } from "../../../workspace/sources.js";
import type { Workspace } from "../../../workspace/workspaces.js";

const MOST_DEFINITIONS = 24;
/** A definition is taken to end at a blank line that is followed by one which is not indented. */
const END_OF_COMMAND = /\n\s*\n(?=\S)/;

/** The texts of the project's definitions that these statements reach, the nearest first. */
export async function definitionsReachedBy(
  ids: readonly string[],
  manifest: Manifest,
  root: string,
  blobs: RunBlobs,
): Promise<string[]> {
  const modules = new Map(manifest.modules.map((module) => [module.name, module]));
  const recordOf = async (wanted: string): Promise<AuditRecord | undefined> => {
    const module = modules.get(moduleOf(wanted));
    return module && (await blobs.read(module.audit, ModuleAudit)).records.find((record) => record.id === wanted);
  };
  const statements = await Promise.all(ids.map(recordOf));
  const reached = new Set(statements.flatMap((record) => record?.reaches ?? []));
  const texts = new Set<string>();
  for (const other of reached) {
    if (texts.size === MOST_DEFINITIONS) break;
    const record = await recordOf(other);
    const file = modules.get(moduleOf(other))?.file;
    if (!record || !file || record.kind === "theorem") continue;
    for (const next of record.reaches) reached.add(next);
    const lines = readSource(root, file).toString().split("\n");
    const [text = ""] = lines
      .slice(record.line - 1)
      .join("\n")
      .split(END_OF_COMMAND, 1);
    // A constructor or a field is a part of a definition that is there already.
    if (![...texts].some((earlier) => earlier.includes(text.trim()))) texts.add(text.trim());
  }
  return [...texts];
}

/** A file's text with the proofs that had landed when the job was given out. Gives nothing if the trunk has no such file. */
export async function landedText(
  path: string,
  trunk: Snapshot,
  { repository }: Workspace,
  blobs: RunBlobs,
): Promise<string | null> {
  const { commit, bundles } = await blobs.read(trunk.manifest, Manifest);
  await repository.absorb(bundles, blobs.get);
  return repository.show(commit, path);
}
