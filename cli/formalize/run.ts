import { realpathSync } from "node:fs";
import type { Command } from "commander";
import { ASSISTANTS } from "../../assistants/index.js";
import { InputError } from "../../core/errors.js";
import { counted } from "../../reports/text.js";
import { packOrigin } from "../../workspace/origin.js";
import { findProject } from "../../workspace/user-project.js";
import { conclude } from "../run/conclude.js";
import { guidanceOf, proversOf, runKey, runSettings, scopeOf } from "../run/settings.js";
import { type Launch, submitAndFollow, withRunFleet } from "../run/submit.js";
import { projectSettings, readOptions } from "../settings.js";
import { say, warn } from "../terminal.js";
import { type LoadedBook, loadBook } from "./book.js";
import { createProject, destinationRoot, surveyDestination } from "./destination.js";
import { dryRun } from "./dry-run.js";
import { choicesOf, type FormalizeFlags } from "./flags.js";
import { outsideLines } from "./outside.js";

function announce({ book, outside }: LoadedBook): void {
  const modules = new Set(book.pieces.map(({ module }) => module)).size;
  const headline = `${counted(book.items.length, "item")} of ${book.format}, for ${counted(modules, "module")}.`;
  say([headline, ...outsideLines(outside, book)].join("\n"));
}

/** The same files give the same list, and so resume the same run, however they are named and ordered. */
function canonicalPaths(paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => realpathSync(path)))].sort();
}

export async function formalize(sources: string[], command: Command): Promise<void> {
  const flags = command.opts<FormalizeFlags>();
  const root = destinationRoot(flags);
  const options = await readOptions(command, projectSettings(root));
  if (options.budget === undefined && !options.dryRun) {
    throw new InputError(
      "formalize needs a model to write the statements, and no paid call is made without --budget USD. Set ANTHROPIC_API_KEY and give a budget; --dry-run estimates one. Without a key, `lemmafleet graph` shows the source, and `lemmafleet prove` fills holes with tactics.",
    );
  }
  const provers = proversOf({ ...options, budget: options.budget ?? 0 });
  const choices = choicesOf(flags, options, provers);
  const roleModels = Object.values(choices.models);
  const settings = { ...runSettings(options, provers, roleModels), guidance: guidanceOf(root, options) };
  const destination = await surveyDestination(root, flags, options.cacheDir);
  const target = options.target.length > 0 ? options.target : undefined;
  const loaded = await loadBook(
    sources,
    { ...options, target, targets: flags.targets },
    flags.assume ?? [],
    destination,
  );
  for (const warning of loaded.warnings) warn(warning);
  if (options.dryRun) return dryRun(loaded, choices, settings, options);

  announce(loaded);
  const key = runKey(root, "formalize", canonicalPaths(sources), canonicalPaths(flags.targets ?? []), scopeOf(options));
  // This runs only once the fleet is known to have all that it needs, so that a refusal leaves no project behind.
  const prepare: Launch["prepare"] = async (blobs) => {
    if (Object.keys(destination.missing).length > 0) {
      const { scaffold } = ASSISTANTS[destination.assistant];
      if (!options.coordinator) await scaffold.prepareForNewProject?.({ ...options, announce: say });
      // The machine may have a better toolchain now than at the first survey.
      await createProject(await surveyDestination(root, flags, options.cacheDir));
      say(`Created the project ${root}.`);
    }
    const project = await findProject(ASSISTANTS, root);
    const upload = await packOrigin(project, warn);
    if (!options.coordinator) await project.layout.offerDependencies?.(root, options.cacheDir, key, warn);
    const book = await blobs.write({ ...loaded.book, text: await blobs.write(loaded.text) });
    const spec = { project: root, book, imports: destination.imports, ...choices };
    return { spec: { command: "formalize", ...spec }, origin: await upload(blobs.put) };
  };
  await withRunFleet(options, { settings, others: roleModels }, async (fleet) => {
    const last = await submitAndFollow(fleet, options, {
      key,
      settings,
      others: roleModels,
      prepare,
    });
    if (last) process.exitCode = (await conclude(fleet, options, last.run, root)).exitStatus;
  });
}
