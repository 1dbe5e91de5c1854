// What `doctor` looks for whichever assistant a project uses. Each assistant's `Installer` has the rest.

import { messageOf } from "../../core/errors.js";
import { type ProverChoice, proverLabel } from "../../core/settings.js";
import { type InstallHost, type ProbeResult, programRequirement, type Requirement } from "../../workspace/assistant.js";
import { Sandbox } from "../../workspace/process/sandbox.js";
import { localLack, localModelTrouble } from "../local-provers.js";
import { proverChoice, proversOf } from "../run/settings.js";
import type { Options } from "../settings.js";
import { installNats } from "./install.js";

const GIT = { name: "git", purpose: "holds the proofs", packages: { "apt-get": "git", dnf: "git", brew: "git" } };
const NATS = { name: "nats-server", purpose: "carries jobs and keeps runs", packages: {} };
const MODEL_PROVIDERS = ["anthropic", "openai"] as const;

/** The sandbox is required only where installing bubblewrap may yet provide it. */
function sandboxRequirement({ sandbox }: Options, host: InstallHost): Requirement {
  const probe = async (): Promise<ProbeResult> => {
    const { state, detail } = await Sandbox.probe(sandbox);
    if (state !== "unavailable") return { ok: true, detail: state === "on" ? "bubblewrap starts" : "turned off" };
    return { ok: false, detail: `${detail}. Tactics run without it; other provers need --sandbox off.` };
  };
  const canInstall = process.platform === "linux" && !host.findProgram("bwrap");
  if (!canInstall) return { name: "sandbox", optional: true, probe };
  return { name: "sandbox", probe, install: () => host.installPackage({ "apt-get": "bubblewrap", dnf: "bubblewrap" }) };
}

export function fleetRequirements(options: Options, host: InstallHost): Requirement[] {
  return [
    programRequirement(GIT, host),
    { ...programRequirement(NATS, host), install: () => installNats(host.cacheDir) },
    sandboxRequirement(options, host),
  ];
}

async function probeModel(choice: ProverChoice, options: Options): Promise<ProbeResult> {
  const trouble = await localModelTrouble(choice, options).catch(messageOf);
  return trouble
    ? { ok: false, isWarning: true, detail: trouble }
    : { ok: true, detail: "its server takes the key and knows it" };
}

/** Tries the models that are named, those that have an endpoint, or else the default one. */
export function modelRequirements(options: Options): Requirement[] {
  const providers = MODEL_PROVIDERS.map((name): Requirement => {
    const lack = localLack(name, options);
    return { name, optional: true, probe: async () => ({ ok: !lack, detail: lack ?? "set up" }) };
  });
  const named = proversOf(options).filter(({ model }) => model);
  const served = options.endpoint.map((pair) => proverChoice(`openai:${pair.split("=", 1)}`, options));
  const models = named.length > 0 ? named : [proverChoice("anthropic", options), ...served];
  const reachable = models.filter(({ kind }) => !options.offline && !localLack(kind, options));
  const probes = reachable.map((choice) => ({
    name: proverLabel(choice),
    optional: true,
    probe: () => probeModel(choice, options),
  }));
  return [...providers, ...probes];
}
