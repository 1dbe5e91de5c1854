import { type Command, Option } from "commander";

export interface Flag {
  about: string;
  /** What its value is called. Without one, it is a switch. */
  value?: string;
  repeats?: boolean;
  /** Whether the project's own `lemmafleet.yaml` may set it. */
  project?: boolean;
}

/** Every flag that is also a variable and a key of a settings file. `settings.ts` parses their values. */
export const FLAGS = {
  json: { about: "print one JSON document" },
  config: { value: "file", about: "a YAML file of settings, named like these flags" },
  stateDir: { value: "dir", about: "where runs and workspaces are kept" },
  cacheDir: { value: "dir", about: "where what is built once per machine is kept" },
  logLevel: { value: "level", about: "debug, info, warn, error or silent" },

  coordinator: { value: "host:port", about: "the fleet to talk to; list standbys with commas" },
  tokenFile: { value: "file", about: "holds the fleet's token (or set LEMMAFLEET_TOKEN)" },
  tls: { about: "reach the coordinator over TLS" },
  tlsCa: { value: "file", about: "the authority that signed its certificate" },

  target: { value: "name", repeats: true, project: true, about: "work only on what NAME needs" },
  only: { value: "glob", repeats: true, project: true, about: "keep only these names, modules or paths" },
  exclude: { value: "glob", repeats: true, project: true, about: "leave out these names, modules or paths" },
  keepGoing: { project: true, about: "leave what does not compile as it is, and work on the rest" },
  repair: { about: "also mend the proofs that no longer compile" },
  allowAxiom: { value: "name", repeats: true, project: true, about: "let proofs rest on this axiom" },
  allowChange: { value: "glob", repeats: true, about: "accept and list a restatement, rename or removal of these" },
  allowUpgrade: { about: "accept and list another toolchain and other dependencies" },

  prover: { value: "list", repeats: true, project: true, about: "tactics, anthropic[:MODEL], openai:MODEL, command" },
  model: { value: "id", project: true, about: "the model where --prover names none" },
  budget: { value: "usd", about: "the run's total, in dollars; no paid call is made without it" },
  theoremBudget: { value: "usd", about: "the most for one theorem with its lemmas" },
  prices: { value: "file", about: "JSON of dollars per million tokens, by model" },
  maxTurns: { value: "n", about: "the most turns of a model on one theorem (default: 40)" },
  theoremSeconds: { value: "seconds", about: "the most time of a model or command on one theorem (default: 1800)" },
  checkSeconds: { value: "seconds", project: true, about: "the most time for one check (default: 120)" },
  effort: { value: "factor", project: true, about: "scales how long tactics search (default: 1)" },

  workers: { value: "n", about: "workers of the local fleet (default: 1)" },
  new: { about: "start another run, rather than resume" },
  priority: { value: "n", about: "of two runs, the higher number goes first (default: 0, or the run's own)" },
  detach: { about: "return at once, and leave the run going" },
  dryRun: { about: "list holes, shards and a cost range, and spend nothing" },
  keepWarm: { value: "seconds", about: "how long checkers outlive the command (default: 600 for a file, else 0)" },
  apply: { about: "also write the result into the working tree" },

  command: { value: "shell", about: "the command prover: it gets a task on standard input, and prints a proof" },
  endpoint: { value: "model=url", repeats: true, about: "where a model is served" },
  slots: { value: "n", about: "theorems that a worker has in hand at once (default: 4 for each core)" },
  cpus: { value: "n", about: "cores for checking (default: the cgroup's)" },
  memory: { value: "size", about: "memory for checking, as in 16Gi (default: the cgroup's)" },
  sandbox: { value: "mode", about: "auto or off" },
  offline: { about: "download no toolchain or dependency" },
  cacheLimit: { value: "size", about: "the most that the cache may keep (default: 50Gi)" },
  name: { value: "name", about: "what `workers` and `drain` call it (default: host and process id)" },
  grace: { value: "seconds", about: "time to finish or checkpoint when drained (default: 60)" },
  idleExit: { value: "seconds", about: "exit after this long without a job" },

  reasoning: { value: "level", about: "how hard models think: low, medium, high, xhigh or max (default: their own)" },
  guidance: { value: "file", about: "advice that every model reads (default: the project's LEMMAFLEET.md)" },
  polish: { about: "have tactics shorten the run's proofs" },
  batch: { about: "call Anthropic's models through Message Batches: half the price, and up to a day's wait" },

  listen: { value: "host:port", about: "where gRPC is served (default: 127.0.0.1:7420)" },
  metrics: { value: "host:port", about: "serve /metrics, /healthz and /readyz there" },
  owners: { value: "file", about: "YAML of named tokens, each with a spending limit and its own runs" },
  tlsCert: { value: "file", about: "serve gRPC, and its own NATS, over TLS" },
  tlsKey: { value: "file", about: "the certificate's key" },
  nats: { value: "url", about: "NATS servers, with commas (default: the coordinator's own)" },
  natsListen: { value: "host:port", about: "where its own NATS listens (default: a free port beside --listen)" },
  replicas: { value: "n", about: "copies of each stream in a NATS cluster (default: 1)" },
  natsCreds: { value: "file", about: "NATS credentials (or set LEMMAFLEET_NATS_TOKEN)" },
  natsCa: { value: "file", about: "the authority that signed the certificate of NATS" },
  natsCert: { value: "file", about: "a client certificate for NATS" },
  natsKey: { value: "file", about: "that certificate's key" },
} satisfies Record<string, Flag>;

export type FlagName = keyof typeof FLAGS;

/** Flags that commands take together, by the heading that `--help` gives them. */
export const GROUPS = {
  Scope: ["target", "only", "exclude"],
  Provers: [
    "prover",
    "model",
    "reasoning",
    "budget",
    "theoremBudget",
    "prices",
    "allowAxiom",
    "maxTurns",
    "theoremSeconds",
    "checkSeconds",
    "effort",
  ],
  Run: ["new", "priority", "detach", "dryRun", "workers"],
  Workers: ["command", "endpoint", "slots", "cacheLimit"],
  Machine: ["cpus", "memory", "sandbox", "offline"],
  Fleet: ["coordinator", "tokenFile", "tls", "tlsCa"],
  NATS: ["nats", "natsCreds", "natsCa", "natsCert", "natsKey"],
  General: ["json", "config", "stateDir", "cacheDir", "logLevel"],
} as const satisfies Record<string, readonly FlagName[]>;

export type FlagOrGroup = FlagName | keyof typeof GROUPS;

/** `stateDir` becomes `state-dir`. */
export function dashed(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeats)`).argParser((value, earlier: string[] = []) => [
    ...earlier,
    value,
  ]);
}

function optionOf(name: FlagName): Option {
  const { about, value, repeats }: Flag = FLAGS[name];
  const flags = `--${dashed(name)}${value ? ` <${value}>` : ""}`;
  return repeats ? repeatable(flags, about) : new Option(flags, about);
}

function isFlag(name: FlagOrGroup): name is FlagName {
  return name in FLAGS;
}

/** Adds flags and groups of flags, and then the general ones. */
export function withFlags(command: Command, ...names: FlagOrGroup[]): Command {
  for (const name of [...names, "General" as const]) {
    if (isFlag(name)) command.addOption(optionOf(name));
    else for (const flag of GROUPS[name]) command.addOption(optionOf(flag).helpGroup(`${name}:`));
  }
  return command;
}
