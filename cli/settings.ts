// Reads a command's options. Each may be given as a flag, as a LEMMAFLEET_ variable, in the file that `--config` names,
// or in the project's own `lemmafleet.yaml`, and the first of these that has it wins. The project's file may come from
// a stranger, so it can set only what `flags.ts` allows it to.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import envPaths from "env-paths";
import { z } from "zod";
import { InputError, messageOf } from "../core/errors.js";
import { LARGEST_PRIORITY, Reasoning } from "../core/settings.js";
import { dashed, FLAGS, type Flag, type FlagName } from "./flags.js";
import { warn } from "./terminal.js";

export const PROJECT_FILE = "lemmafleet.yaml";
const LARGEST_BUDGET = 1_000_000;
const LARGEST_AMOUNT = 1_000_000;
const USUAL_WARM_SECONDS = { file: 600, project: 0 };
const LARGEST_PORT = 65_535;
const MEGABYTES = { M: 1, G: 2 ** 10, T: 2 ** 20 };
const folders = envPaths("lemmafleet", { suffix: "" });
export const USUAL_STATE_DIR = process.platform === "linux" ? folders.log : folders.data;

const text = z.union([z.string().min(1), z.number().transform(String)], "must be some text");
const path = text.transform((name) => resolve(name));
const list = z.union([text.transform((one) => [one]), z.array(text)], "must be text or a list").default([]);
const toggle = z.union([z.boolean(), z.stringbool()], "must be true or false").default(false);
const address = text.refine(
  (value) => /^(\[[\da-f:]+\]|[\w.-]+):\d+$/i.test(value) && Number(value.split(":").at(-1)) <= LARGEST_PORT,
  "must be HOST:PORT",
);
const commas = text.transform((value) => value.split(",").map((part) => part.trim()));

function numeric(pattern: RegExp, least: number, most: number, expected: string): z.ZodType<number> {
  return text
    .refine((value) => pattern.test(value), `must be ${expected}`)
    .transform((value) => Number(value.replace("$", "")))
    .refine((value) => value >= least && value <= most, `must be ${expected}, from ${least} to ${most}`);
}

const count = (least: number, most: number): z.ZodType<number> => numeric(/^\d+$/, least, most, "a whole number");
const amount = (least: number): z.ZodType<number> => numeric(/^\d*\.?\d+$/, least, LARGEST_AMOUNT, "a number");
export const Dollars = numeric(/^\$?\d*\.?\d+$/, 0, LARGEST_BUDGET, "dollars, as in 25 or 0.50");

/** Reads `8Gi`, `512M` or a bare number of megabytes. What is no size counts as 0. */
function megabytesOf(typed: string): number {
  const parts = /^(\d*\.?\d+) ?([MGT])?(?:i?B?)$/i.exec(typed);
  if (!parts) return 0;
  const [, number, unit = "M"] = parts;
  return Math.floor(Number(number) * MEGABYTES[unit.toUpperCase() as keyof typeof MEGABYTES]);
}

const size = text.transform(megabytesOf).refine((megabytes) => megabytes >= 1, "must be a size, as in 8Gi or 512Mi");

const Options = z.object({
  json: toggle,
  config: path.optional(),
  stateDir: path.default(USUAL_STATE_DIR),
  cacheDir: path.default(folders.cache),
  logLevel: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  coordinator: commas
    .pipe(z.array(z.string().refine((one) => address.safeParse(one).success, "must be HOST:PORT")))
    .optional(),
  tokenFile: path.optional(),
  tls: toggle,
  tlsCa: path.optional(),
  target: list,
  only: list,
  exclude: list,
  allowAxiom: list.refine((names) => !names.includes("sorryAx"), "cannot allow sorryAx, which is a hole"),
  keepGoing: toggle,
  repair: toggle,
  allowChange: list,
  allowUpgrade: toggle,
  prover: list,
  model: text.optional(),
  reasoning: z.enum(Reasoning.options, `must be one of ${Reasoning.options.join(", ")}`).optional(),
  guidance: path.optional(),
  polish: toggle,
  batch: toggle,
  budget: Dollars.optional(),
  theoremBudget: Dollars.optional(),
  prices: path.optional(),
  maxTurns: count(1, 10_000).optional(),
  theoremSeconds: amount(0.1).optional(),
  checkSeconds: amount(0.1).optional(),
  effort: amount(0.01).optional(),
  workers: count(0, 256).default(1),
  new: toggle,
  priority: numeric(/^[-+]?\d+$/, -LARGEST_PRIORITY, LARGEST_PRIORITY, "a whole number").optional(),
  detach: toggle,
  dryRun: toggle,
  keepWarm: amount(0).optional(),
  apply: toggle,
  command: text.optional(),
  endpoint: list.refine((all) => all.every((one) => /^[^=]+=https?:\/\/./.test(one)), "must be MODEL=URL"),
  slots: count(1, 4096).optional(),
  cpus: amount(0.01).transform(Math.ceil).optional(),
  memory: size.optional(),
  sandbox: z.enum(["auto", "off"]).default("auto"),
  offline: toggle,
  cacheLimit: size.default(50 * MEGABYTES.G),
  name: text.refine((name) => name.length <= 200, "may have 200 characters").optional(),
  grace: amount(0).default(60),
  idleExit: amount(0).optional(),
  listen: address.default("127.0.0.1:7420"),
  metrics: address.optional(),
  owners: path.optional(),
  tlsCert: path.optional(),
  tlsKey: path.optional(),
  nats: commas.optional(),
  natsListen: address.optional(),
  replicas: count(1, 5).default(1),
  natsCreds: path.optional(),
  natsCa: path.optional(),
  natsCert: path.optional(),
  natsKey: path.optional(),
} satisfies Record<FlagName, z.ZodType>);
export type Options = z.output<typeof Options>;

/** A value, and where it was given, for the message if it is wrong. */
type Given = Partial<Record<FlagName, { value: unknown; place: string }>>;
export interface SettingsFile {
  path: string;
  text: string;
}

export function readUserFile(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new InputError(`cannot read ${file}: ${messageOf(error)}`);
  }
}

export function readUserText(file: string): string {
  const content = new TextDecoder().decode(readUserFile(file));
  if (content.includes("\0")) throw new InputError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  return content;
}

export function projectSettings(root: string): SettingsFile | undefined {
  const file = join(root, PROJECT_FILE);
  return existsSync(file) ? { path: file, text: readUserText(file) } : undefined;
}

async function fromFile(file: SettingsFile, isProjectFile: boolean): Promise<Given> {
  const { parseDocument } = await import("yaml");
  const document = parseDocument(file.text);
  const [mistake] = document.errors;
  if (mistake) throw new InputError(`${file.path}: ${mistake.message.split("\n")[0]?.replace(/:$/, "")}`);
  const content = z.record(z.string(), z.unknown()).safeParse(document.toJS() ?? {});
  if (!content.success) throw new InputError(`${file.path} must hold lines such as "prover: tactics".`);
  const given: Given = {};
  for (const [key, value] of Object.entries(content.data)) {
    const name = (Object.keys(FLAGS) as FlagName[]).find((known) => dashed(known) === dashed(key).replaceAll("_", "-"));
    if (!name) throw new InputError(`${file.path}: ${key} is no setting. Settings are named like the flags.`);
    const flag: Flag = FLAGS[name];
    const isPath = typeof value === "string" && (flag.value === "file" || flag.value === "dir");
    if (isProjectFile && !flag.project)
      warn(`${file.path} may not set ${key}, so that is ignored. Give --${dashed(name)}.`);
    else if (value !== null)
      given[name] = { value: isPath ? resolve(dirname(file.path), value) : value, place: `${file.path}: ${key}` };
  }
  return given;
}

function fromFlagsAndVariables(command: Command, names: readonly FlagName[]): Given {
  const given: Given = {};
  for (const name of names) {
    const variable = `LEMMAFLEET_${dashed(name).replaceAll("-", "_").toUpperCase()}`;
    const fromFlag = command.getOptionValue(name);
    const fromVariable = process.env[variable];
    const { repeats }: Flag = FLAGS[name];
    if (fromFlag !== undefined) given[name] = { value: fromFlag, place: `--${dashed(name)}` };
    else if (fromVariable) given[name] = { value: repeats ? fromVariable.split(",") : fromVariable, place: variable };
  }
  return given;
}

/**
 * An option that the command has no flag for keeps its default, wherever else it is set. `configText` stands in for the
 * text of the `--config` file.
 */
export async function readOptions(
  command: Command,
  project?: SettingsFile,
  { configText }: { configText?: string } = {},
): Promise<Options> {
  const names = command.options.map((option) => option.attributeName()).filter((name) => name in FLAGS) as FlagName[];
  const direct = fromFlagsAndVariables(command, names);
  const config = direct.config && resolve(String(direct.config.value));
  const fromProject = project ? await fromFile(project, true) : {};
  const fromConfig = config ? await fromFile({ path: config, text: configText ?? readUserText(config) }, false) : {};
  const given: Given = { ...fromProject, ...fromConfig, ...direct };
  const parsed = Options.safeParse(Object.fromEntries(names.map((name) => [name, given[name]?.value])));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const { place, value } = given[issue?.path[0] as FlagName] ?? {};
  const complaint = issue?.code === "invalid_value" ? `must be one of ${issue.values.join(", ")}` : issue?.message;
  throw new InputError(`${place} ${complaint}, and is ${JSON.stringify(value)}.`);
}

/** The entries of `--prover`, or else the usual ones. */
export function proverNames({ prover, budget }: Options): string[] {
  const named = prover
    .flatMap((list) => list.split(","))
    .map((name) => name.trim())
    .filter(Boolean);
  if (named.length > 0) return named;
  return budget === undefined ? ["tactics"] : ["tactics", "anthropic"];
}

export function keepWarmSeconds({ keepWarm }: Options, subject: keyof typeof USUAL_WARM_SECONDS): number {
  return keepWarm ?? USUAL_WARM_SECONDS[subject];
}

export function tokenOf({ tokenFile }: Options): string | undefined {
  const token = (tokenFile ? readUserText(tokenFile) : (process.env.LEMMAFLEET_TOKEN ?? "")).trim();
  if (tokenFile && !token) throw new InputError(`${tokenFile} is empty, and should hold the fleet's token.`);
  if (!/^[ -~]*$/.test(token)) throw new InputError("the token must be one line of ASCII.");
  return token || undefined;
}
