// `prove` of a file goes to the warm server where tactics may be all that it needs. Everything else is a run of the fleet.
// The first case must start quickly, so this file imports the second only when it comes to it.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { keepWarmSeconds, type Options, PROJECT_FILE, projectSettings, proverNames, readOptions } from "../settings.js";
import { proveOnServer } from "../warm/client.js";
import { showFileResult } from "./file-result.js";

function hasSettingsAbove(path: string): boolean {
  const folder = dirname(path);
  return existsSync(join(folder, PROJECT_FILE)) || (folder !== path && hasSettingsAbove(folder));
}

/** Finding the project takes every assistant's code, and matters here only if the project may have settings. */
async function optionsFor(place: string, command: Command): Promise<Options> {
  if (!hasSettingsAbove(place)) return readOptions(command);
  const { project } = await (await import("./place.js")).subjectOf(place);
  return readOptions(command, projectSettings(project.root));
}

/** Says whether it has done the whole job. */
async function proveWarm(place: string, command: Command): Promise<boolean> {
  const options = await optionsFor(place, command);
  const [first, ...successors] = proverNames(options);
  const needsRun =
    options.coordinator ||
    options.detach ||
    options.dryRun ||
    options.repair ||
    options.polish ||
    options.target.length > 0;
  if (needsRun || first !== "tactics") return false;
  if (successors.length > 0) {
    // A mistake in the other provers' flags is said now, and not only on the day when tactics fail.
    const { proversOf, runSettings } = await import("./settings.js");
    runSettings(options, proversOf(options));
  }
  const { cacheDir, cpus, memory, sandbox, offline, only, exclude, apply, effort, checkSeconds } = options;
  const job = {
    place,
    machine: { cacheDir, cpus, memory, sandbox, offline },
    only,
    exclude,
    effort,
    checkSeconds,
    allowAxioms: options.allowAxiom,
    apply,
    hasSuccessors: successors.length > 0,
  };
  const result = await proveOnServer(options, job, keepWarmSeconds(options, "file"));
  if (result.kind === "for-the-fleet") return false;
  process.exitCode = showFileResult(options, result.report, result.difference);
  return true;
}

export async function prove(argument: string | undefined, command: Command): Promise<void> {
  const path = resolve(argument ?? ".");
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  if (!isFolder && (await proveWarm(path, command))) return;
  await (await import("./prove-on-fleet.js")).proveOnFleet(argument, command);
}
