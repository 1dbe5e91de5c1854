import type { IntegrateJobSpec } from "../job.js";
import { type Declaration, declarationId, moduleOf } from "../project.js";
import { isPart } from "../prove/parts.js";
import type { Proof } from "../prove/patch.js";
import type { JudgeOptions } from "./comparison.js";

/** The options with which these of a batch's members are judged. The worker and the coordinator use the same. */
export function batchJudgeOptions(
  spec: Pick<IntegrateJobSpec, "approved" | "undo"> & { patches: readonly (Proof & { id: string })[] },
  members: ReadonlySet<string>,
  declarations: readonly Declaration[],
  allowAxioms: readonly string[],
): JudgeOptions {
  const patches = spec.patches.filter(({ id }) => members.has(id));
  const undone = spec.undo.filter(({ id }) => members.has(id)).flatMap(({ id, helpers }) => [id, ...helpers]);
  // Theorems of one `mutual` block share their proofs' constants, so none is filled until all are.
  const commandOf = ({ module, command }: Declaration): string => `${module} ${command[0]}`;
  const parts = new Set(patches.filter(isPart).map(({ id }) => id));
  const edited = new Set(patches.map(({ id }) => moduleOf(id)));
  const nearby = declarations.filter(({ module }) => edited.has(module));
  const unfinished = nearby.filter(({ id, hole }) => hole && (!members.has(id) || parts.has(id)));
  const unfinishedCommands = new Set(unfinished.map(commandOf));
  const waiting = new Set(
    nearby.filter((declaration) => unfinishedCommands.has(commandOf(declaration))).map(({ id }) => id),
  );
  const filled = patches.flatMap(({ id, helperNames, lemmas }) => [
    ...(waiting.has(id) ? [] : [id]),
    ...helperNames.filter((name) => !lemmas.includes(name)).map((name) => declarationId(moduleOf(id), name)),
  ]);
  return { allowAxioms, filled, mayAlter: new Set([...undone, ...spec.approved.filter((id) => members.has(id))]) };
}
