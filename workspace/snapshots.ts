/**
 * A snapshot is a judged commit with a manifest, which names the blobs that hold its history, its build outputs and
 * each module's audit and index. A new snapshot is published from the one before it, and a module that has not changed
 * keeps its blobs, so the cost of publishing follows the size of the edit.
 */
import { isDeepStrictEqual } from "node:util";
import type { RunBlobs } from "../core/blobs.js";
import { InputError, MachineFault } from "../core/errors.js";
import { findUnjudgedSources, type SourceRecords } from "../core/judge/guarantees/8-delivery.js";
import { readSnapshot, type Trunk, trunkOf } from "../core/judge/trunk.js";
import type { BlobId, Declaration, Diagnostic, Manifest, Module, Snapshot } from "../core/project.js";
import { packArchive } from "./archive.js";
import type { AuditedModule } from "./assistant.js";
import type { AuditedBuild, EarlierAudits } from "./build-and-audit.js";
import { hashOf } from "./hash.js";
import { listPlain } from "./plain-files.js";
import { inScratch } from "./scratch.js";
import { readSource, recordSources } from "./sources.js";
import { type IndexContext, storedIndex } from "./stored-index.js";
import type { Workspace } from "./workspaces.js";

const WARNING_KEY_LENGTH = 8;

type ManifestModule = Manifest["modules"][number];

/** The trunk that an edit starts from, with its audits and indexes by module name as well. */
export interface Baseline extends Trunk {
  audited: EarlierAudits;
  indexes: ReadonlyMap<string, readonly Declaration[]>;
}

export interface Publication {
  /** Without a baseline, the workspace's commit is the origin, and `bundle` holds it. */
  from: Baseline | ({ bundle: BlobId } & Pick<Manifest, "unbuilt" | "broken">);
  /** The files that differ from the workspace's commit. */
  changed: readonly string[];
  /** By module: indexes that fit the changed files. Other changed modules are indexed anew. */
  indexes?: ReadonlyMap<string, readonly Declaration[]>;
  /** Whether workers will need this commit's build outputs. */
  share: boolean;
}

/** With `only`, it has just those modules and all that they import. */
export async function readBaseline(snapshot: Snapshot, blobs: RunBlobs, only?: readonly string[]): Promise<Baseline> {
  const contents = await readSnapshot(snapshot.manifest, blobs.read, { only });
  const audited = new Map<string, AuditedModule>();
  const indexes = new Map<string, readonly Declaration[]>();
  for (const { module, audit, index } of contents.modules) {
    audited.set(module.name, { module, audit });
    if (index) indexes.set(module.name, index);
  }
  return { ...trunkOf(contents), audited, indexes };
}

/** The short hash by which a manifest remembers a warning. */
export function warningKey({ message }: Diagnostic): string {
  return hashOf(message).slice(0, WARNING_KEY_LENGTH);
}

/** Commits a workspace that holds this build, and stores all that others need to judge it and to work on it. */
export async function publish(
  workspace: Workspace,
  build: AuditedBuild,
  publication: Publication,
  blobs: RunBlobs,
): Promise<Snapshot> {
  const { from, changed, share } = publication;
  const earlier = "manifest" in from ? from.manifest : { ...from, bundles: [from.bundle], outputs: null };
  // An edit to a linked module was made in the file that the link leads to.
  const files = changed.map((path) => build.sources.get(path)?.file ?? path);
  const [modules, outputs, history] = await Promise.all([
    storeModules(workspace, build, publication, blobs),
    share ? storeOutputs(workspace, blobs) : null,
    commitChanges(workspace, files, earlier.bundles, blobs),
  ]);
  await requireAuditedSources(workspace, history.commit, newSources(build, from, files));
  const { unbuilt, broken } = earlier;
  const manifest: Manifest = { ...history, outputs: outputs ?? earlier.outputs, modules, unbuilt, broken };
  return { commit: history.commit, manifest: await blobs.write(manifest) };
}

/** The build's sources, but for those that the baseline's commit was found to hold and that are not committed anew. */
function newSources({ sources }: AuditedBuild, from: Publication["from"], committed: readonly string[]): SourceRecords {
  const known = new Map("manifest" in from ? from.manifest.modules.map(({ file, source }) => [file, source]) : []);
  return new Map(
    [...sources].filter(
      ([path, source]) => committed.includes(source.file) || !isDeepStrictEqual(known.get(path), source),
    ),
  );
}

/** The commit is read back from git, since the folder that was built may hold what no commit does. */
function requireAuditedSources({ repository }: Workspace, commit: string, sources: SourceRecords): Promise<void> {
  return inScratch(async (copy) => {
    await repository.exportSources(commit, sources, copy);
    const [unjudged] = findUnjudgedSources(sources, recordSources(copy, sources.keys()));
    if (!unjudged) return;
    if (unjudged.reason !== "missing") throw new MachineFault(`${unjudged.path} is not committed as it was audited`);
    throw new InputError(
      `${unjudged.path} is built, but is no file of the project, so no branch could hold it. If the build generates it, commit it among the sources instead.`,
    );
  });
}

function storeModules(
  { root, project }: Workspace,
  build: AuditedBuild,
  { from, changed, indexes }: Publication,
  blobs: RunBlobs,
): Promise<ManifestModule[]> {
  const baseline = "manifest" in from ? from : undefined;
  const stored = new Map(baseline?.manifest.modules.map((module) => [module.name, module]));

  /** A module is indexed once it holds a hole, and from then on. */
  async function indexOf({ module, audit }: AuditedModule): Promise<readonly Declaration[] | undefined> {
    const isEdited = changed.includes(module.file);
    const known = indexes?.get(module.name) ?? (isEdited ? undefined : baseline?.indexes.get(module.name));
    if (known) return known;
    const isWanted =
      Boolean(stored.get(module.name)?.index) || module.examples || audit.records.some(({ hole }) => hole);
    return isWanted ? project.index(module) : undefined;
  }

  function contextOf({ name, file, imports }: Module): IndexContext {
    const { broken = [] } = "manifest" in from ? from.manifest : from;
    const reached = new Set(imports);
    for (const other of broken.length > 0 ? reached : []) {
      for (const further of build.audited.find(({ module }) => module.name === other)?.module.imports ?? [])
        reached.add(further);
    }
    return {
      importsBrokenCommand: broken.some(({ kind, module }) => kind === "command" && reached.has(module)),
      audit: build.audit,
      earlier: baseline?.indexes.get(name) ?? [],
      source: readSource(root, file),
      breakages: broken.filter(({ module }) => module === name),
    };
  }

  async function store(audited: AuditedModule): Promise<ManifestModule> {
    const { module, audit } = audited;
    const old = stored.get(module.name);
    const isUntouched =
      !changed.includes(module.file) && !indexes?.has(module.name) && audited === baseline?.audited.get(module.name);
    const source = build.sources.get(module.file);
    if (old && isUntouched) return { ...old, source };
    const index = await indexOf(audited);
    return {
      ...module,
      source,
      audit: await blobs.write(audit),
      index: index ? await blobs.write(storedIndex(index, contextOf(module))) : null,
      warnings: [...new Set(build.warnings.filter(({ file }) => file === module.file).map(warningKey))],
    };
  }

  return Promise.all(build.audited.map(store));
}

/** Gives null where the build left no outputs. */
async function storeOutputs({ root, layout }: Workspace, blobs: RunBlobs): Promise<BlobId | null> {
  const files = listPlain(root, layout.outputs);
  return files.length > 0 ? blobs.put(await packArchive(root, layout.outputs, files)) : null;
}

async function commitChanges(
  { root, repository, commit: parent }: Workspace,
  changed: readonly string[],
  bundles: BlobId[],
  blobs: RunBlobs,
): Promise<Pick<Manifest, "commit" | "bundles">> {
  if (changed.length === 0) return { commit: parent, bundles };
  const commit = await repository.commit(root, changed, parent, "A judged batch");
  const bundle = await blobs.put(await repository.bundle(commit, parent));
  return { commit, bundles: [...bundles, bundle] };
}
