import { InputError } from "../../../core/errors.js";
import { type ProverKind, proverLabel } from "../../../core/settings.js";
import type { ModelContext } from "../../provers/prover.js";
import { anthropic } from "./anthropic.js";
import type { ModelClient, Provider } from "./client.js";
import { openai } from "./openai.js";

const PROVIDERS: Partial<Record<ProverKind, Provider>> = { anthropic, openai };

export function connect({ choice, setup }: Pick<ModelContext, "choice" | "setup">): {
  model: string;
  client: ModelClient;
} {
  const provider = PROVIDERS[choice.kind];
  if (!provider || !choice.model) {
    throw new InputError(`${proverLabel(choice)} is not a model. Name one as anthropic:MODEL or openai:MODEL.`);
  }
  return { model: choice.model, client: provider.connect(choice.model, setup) };
}
