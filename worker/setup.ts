// The worker's second entry point, beside `main.ts`. It answers what the command line asks about provers before any
// worker has started, and so loads no job handler, and a model's SDK only to call it.
import type { ProverChoice, ProverKind } from "../core/settings.js";
import { PROVERS } from "./provers/index.js";
import type { ProverSetup } from "./provers/prover.js";

export { commandVariant } from "./provers/command.js";
export type { ProverSetup };

/** What a worker so set up lacks, in words, by kind of prover. The kinds that it can run are absent. */
export function proverLacks(setup: ProverSetup): Partial<Record<ProverKind, string>> {
  const lacks = Object.entries(PROVERS).map(([kind, prover]) => [kind, prover.lacks(setup)]);
  return Object.fromEntries(lacks.filter(([, lack]) => lack));
}

/** Asks a model's server, for free, whether it takes the key and knows the model. Gives what is wrong, if anything is. */
export async function modelTrouble(choice: ProverChoice, setup: ProverSetup): Promise<string | undefined> {
  const [{ connect }, { scrub }] = await Promise.all([
    import("./agent/models/providers.js"),
    import("./agent/text.js"),
  ]);
  const failure = await connect({ choice, setup }).client.probe();
  return failure && scrub("detail" in failure ? failure.detail : "its server is busy", setup.env);
}
