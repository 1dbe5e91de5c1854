import type { Command } from "commander";
import { packOrigin } from "../../workspace/origin.js";
import { withFleet } from "../fleet/connect.js";
import { keepWarmSeconds, projectSettings, readOptions } from "../settings.js";
import { warn } from "../terminal.js";
import { conclude } from "./conclude.js";
import { dryRun, dryRunKey } from "./dry-run.js";
import { identityOf, subjectOf } from "./place.js";
import { guidanceOf, onBrokenOf, proversOf, runKey, runSettings, scopeOf, withEffort } from "./settings.js";
import { type Launch, submitAndFollow, withRunFleet } from "./submit.js";

export async function proveOnFleet(path: string | undefined, command: Command): Promise<void> {
  const { project, place } = await subjectOf(path);
  const { root, layout } = project;
  const options = await readOptions(command, projectSettings(root));
  const scope = { ...scopeOf(options), place };
  const provers = withEffort(proversOf(options), options);
  const guidance = provers.some(({ model }) => model) ? guidanceOf(root, options) : undefined;
  const settings = {
    ...runSettings(options, provers),
    onBroken: onBrokenOf(options, scope),
    guidance,
    polish: options.polish || undefined,
  };
  const packing = packOrigin(project, warn);
  // Packing goes on while the fleet starts. A failure is reported where it is awaited, and must not count as unhandled.
  packing.catch(() => {});
  const key = options.dryRun ? dryRunKey() : runKey(root, "prove", { ...scope, place: identityOf(project, place) });
  if (!options.coordinator) await layout.offerDependencies?.(root, options.cacheDir, key, warn);
  const launch: Launch = {
    key,
    settings,
    keepWarmSeconds: keepWarmSeconds(options, place ? "file" : "project"),
    showsSteps: Boolean(place),
    prepare: async ({ put }) => {
      const upload = await packing;
      return { spec: { command: "prove", project: root, scope }, origin: await upload(put) };
    },
  };
  if (options.dryRun) return withFleet(options, (fleet) => dryRun(fleet, options, launch));
  await withRunFleet(options, launch, async (fleet) => {
    const last = await submitAndFollow(fleet, options, launch);
    if (last) process.exitCode = (await conclude(fleet, options, last.run, root)).exitStatus;
  });
}
