import { InputError } from "../../core/errors.js";
import { groupBy } from "../../core/group-by.js";
import type { IndexJobSpec } from "../../core/job.js";
import { nameOf } from "../../core/project.js";
import { type AuditedBuild, withExamples } from "../../workspace/build-and-audit.js";
import { copyPlain, firstLink } from "../../workspace/plain-files.js";
import { publish } from "../../workspace/snapshots.js";
import { readSource } from "../../workspace/sources.js";
import type { Workspace } from "../../workspace/workspaces.js";
import { type OriginBuild, OriginBuilder } from "./build-origin.js";
import type { Handler, JobContext } from "./job.js";

/** A proof in a file that links make into two modules would land in both, though it was checked in one. */
function requireOwnFiles({ audited, sources }: AuditedBuild): void {
  for (const [file, sharing] of groupBy(audited, ({ module }) => sources.get(module.file)?.file)) {
    if (sharing.length === 1 || !sharing.some(({ audit }) => audit.records.some(({ hole }) => hole))) continue;
    const paths = sharing.map(({ module }) => module.file).join(" and ");
    throw new InputError(
      `symbolic links make ${paths} one file, ${file}, which has a hole. Give each module a file of its own.`,
    );
  }
}

/** The source files that are not built, and that seem to hold a hole. */
async function unbuiltHoles(
  { root, commit, layout, repository }: Workspace,
  { build, breakages }: OriginBuild,
): Promise<string[]> {
  const built = new Set([...build.sources.values(), ...breakages].map(({ file }) => file));
  const found: string[] = [];
  for (const file of await repository.files(commit)) {
    if (built.has(file) || !layout.isSource(file) || layout.isConfiguration(file)) continue;
    // A link may lead nowhere, or out of the project.
    if (firstLink(root, file)) continue;
    if (layout.mentionsHole(readSource(root, file).toString())) found.push(file);
  }
  return found;
}

/** Says whether it has done the job. In a shared workspace it gives up where something must be set aside. */
async function indexIn(workspace: Workspace, spec: IndexJobSpec, job: JobContext, mayEdit: boolean): Promise<boolean> {
  const { machine, blobs, signal, assignment } = job;
  const started = performance.now();
  const origin = await new OriginBuilder(workspace, spec, mayEdit, signal).build();
  if (!origin) return false;
  const seconds = (performance.now() - started) / 1000;
  const { breakages, changed } = origin;
  const [refusal] = origin.build.audit.rejected;
  if (refusal)
    throw new InputError(`the kernel refuses ${nameOf(refusal.id)}, before any proof is tried: ${refusal.detail}`);
  requireOwnFiles(origin.build);
  machine.announce("finding the holes");
  const build = spec.followsExamples ? await withExamples(workspace.project, origin.build) : origin.build;
  const from = {
    bundle: assignment.origin.bundle,
    unbuilt: spec.file === undefined ? await unbuiltHoles(workspace, origin) : [],
    broken: breakages.length > 0 ? breakages : undefined,
  };
  const trunk = await publish(workspace, build, { from, changed, share: true }, blobs);
  await job.report({ kind: "indexed", origin: workspace.commit, trunk, seconds });
  return true;
}

/** Builds, audits and indexes the user's own revision, which makes it the trunk's first commit. */
export const indexJob: Handler<IndexJobSpec> = async (spec, job) => {
  const { machine, workspaces } = job;
  machine.announce("building the project");
  const isDone = await workspaces.read(null, (shared) => {
    // The folder for the first batch gets ready meanwhile. What fails there fails here too, or in that batch.
    const indexing = indexIn(shared, spec, job, false);
    const ready = workspaces.edit(null, async ({ project }) => project.learnFrom?.(shared.project)).catch(() => {});
    return indexing.finally(() => ready);
  });
  if (isDone) return;
  machine.announce("setting aside what does not compile");
  await workspaces.read(null, (shared) =>
    workspaces.edit(null, async (own) => {
      const { outputs } = own.layout;
      copyPlain({ root: shared.root, folder: outputs }, { root: own.root, folder: outputs });
      await indexIn(own, spec, job, true);
    }),
  );
};
