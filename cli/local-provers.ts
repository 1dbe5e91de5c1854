// What the provers would have, and lack, on a worker that is started on this machine with the given options.
import type { ProverChoice, ProverKind } from "../core/settings.js";
import { commandVariant, modelTrouble, type ProverSetup, proverLacks } from "../worker/setup.js";
import { hashOf } from "../workspace/hash.js";
import type { Options } from "./settings.js";

const SETUP_ID_LENGTH = 16;
/** The variables that say how, where and as whom a model is called. */
const MODEL_VARIABLES = /^(ANTHROPIC|OPENAI)_|_PROXY$|^NODE_EXTRA_CA_CERTS$/i;

export function proverSetup({ command, endpoint }: Options): ProverSetup {
  return {
    command: command === undefined ? undefined : { line: command, cwd: process.cwd() },
    endpoints: Object.fromEntries(endpoint.map((pair) => pair.split(/=(.*)/s, 2))),
    env: process.env,
  };
}

/** Why this kind of prover cannot run here, or nothing if it can. */
export function localLack(kind: ProverKind, options: Options): string | undefined {
  return proverLacks(proverSetup(options))[kind];
}

export function localModelTrouble(choice: ProverChoice, options: Options): Promise<string | undefined> {
  return modelTrouble(choice, proverSetup(options));
}

/** What tells the local `--command` from other commands. On a cluster, each worker has a command of its own. */
export function localCommandVariant({ command, coordinator }: Options): string | undefined {
  return command && !coordinator ? commandVariant(command) : undefined;
}

/**
 * Is the same for two commands only if the workers of one can stand in for those of the other. A `--command` sees its
 * folder and every variable. The id is a hash, since all of this may hold secrets.
 */
export function localSetupId(options: Options, paid: boolean): string {
  const { command, endpoints, env } = proverSetup(options);
  const matters = (name: string): boolean => command !== undefined || (paid && MODEL_VARIABLES.test(name));
  const variables = Object.keys(env)
    .filter(matters)
    .sort()
    .map((name) => [name, env[name]]);
  const setup = [command, paid && endpoints, variables, options.sandbox, options.offline];
  return hashOf(JSON.stringify(setup)).slice(0, SETUP_ID_LENGTH);
}
