// Turns a command's options into what the coordinator is told of a run: its key, scope, provers and settings.
import { basename } from "node:path";
import { z } from "zod";
import type { OnBroken } from "../../core/broken.js";
import { InputError, messageOf } from "../../core/errors.js";
import { type Price, ratesUpTo, TOKEN_KINDS, toNanodollars } from "../../core/money.js";
import { DEFAULT_MODEL, GivenPrice, KNOWN_PRICES } from "../../core/prices.js";
import {
  Limits,
  LONGEST_GUIDANCE,
  type ProverChoice,
  ProverKind,
  proverLabel,
  Reasoning,
  type Scope,
  type Settings,
} from "../../core/settings.js";
import { hashOf } from "../../workspace/hash.js";
import { readSourceIfAny } from "../../workspace/sources.js";
import { localCommandVariant } from "../local-provers.js";
import { type Options, proverNames, readUserText } from "../settings.js";

const GUIDANCE_FILE = "LEMMAFLEET.md";
/** A run's key is the start of its project's name, and so much of a hash. */
const KEY_LENGTHS = { name: 24, hash: 8 };

/** The same command on the same things has the same key, and so resumes the same run. */
export function runKey(project: string, ...identity: unknown[]): string {
  const words = basename(project)
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["run"];
  const name = words.join("-").slice(0, KEY_LENGTHS.name).replace(/-$/, "");
  const hash = hashOf(project, JSON.stringify(identity)).slice(0, KEY_LENGTHS.hash);
  return `${name}-${hash}`;
}

export function scopeOf({ target, only, exclude }: Options): Scope {
  const sortedSet = (texts: string[]): string[] => [...new Set(texts)].sort();
  return { targets: sortedSet(target), only: sortedSet(only), exclude: sortedSet(exclude) };
}

export function onBrokenOf({ repair, keepGoing }: Options, { targets, only, place }: Scope): OnBroken {
  if (repair) return "repair";
  return keepGoing || place || targets.length + only.length > 0 ? "keep-going" : "stop";
}

/** With another effort, tactics get another turn at what they have failed on. */
export function withEffort(provers: readonly ProverChoice[], { effort = 1 }: Options): ProverChoice[] {
  return provers.map((one) => (one.kind === "tactics" && effort !== 1 ? { ...one, variant: `effort ${effort}` } : one));
}

/** Reads `KIND[:MODEL][@LEVEL]`. A model's name may hold colons, and an `@` before anything but a level. */
export function proverChoice(text: string, options: Options): ProverChoice {
  const [name = "", level] = text.trim().split(new RegExp(`@(${Reasoning.options.join("|")})$`));
  const reasoning = Reasoning.safeParse(level).data;
  const [word, given] = name.split(/:(.*)/s);
  const kind = ProverKind.safeParse(word).data;
  if (!kind) throw new InputError(`${text} is no prover. The kinds are ${ProverKind.options.join(", ")}.`);
  if (kind === "anthropic" || kind === "openai") {
    const model = given || options.model || (kind === "anthropic" ? DEFAULT_MODEL : undefined);
    if (!model) throw new InputError("the openai prover needs a model. Write openai:MODEL, or give --model.");
    const chosen = reasoning ?? options.reasoning;
    return chosen ? { kind, model, reasoning: chosen } : { kind, model };
  }
  if (given || level) throw new InputError(`the ${kind} prover takes no model, and is given ${given ?? level}.`);
  const variant = kind === "command" ? localCommandVariant(options) : undefined;
  return variant ? { kind, variant } : { kind };
}

export function proversOf(options: Options): ProverChoice[] {
  const choices = proverNames(options).map((text) => proverChoice(text, options));
  return [...new Map(choices.map((choice) => [proverLabel(choice), choice])).values()];
}

function readPrices(file: string): Record<string, Price> {
  const content = readUserText(file);
  try {
    return z.record(z.string(), GivenPrice).parse(JSON.parse(content));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const example = '{"ID": {"input": 2, "output": 10, "cacheRead": 0.2, "cacheWrite": 2.5}}';
    const mistake = issue ? `${issue.path.join(".")}: ${issue.message}` : messageOf(error);
    throw new InputError(`${file}: ${mistake}. Write prices as ${example}.`);
  }
}

/** What `--guidance` names, or else the project's own file, which may not lead out of the project. */
export function guidanceOf(root: string, { guidance: file }: Options): string | undefined {
  const text = file ? readUserText(file) : new TextDecoder().decode(readSourceIfAny(root, GUIDANCE_FILE) ?? undefined);
  if (text.includes("\0")) throw new InputError(`${file ?? GUIDANCE_FILE} is not UTF-8 text. Save it as UTF-8.`);
  if (text.length > LONGEST_GUIDANCE)
    throw new InputError(
      `${file ?? GUIDANCE_FILE} has more than ${LONGEST_GUIDANCE} characters, which every call would pay for.`,
    );
  return text.replaceAll("\r\n", "\n").trim() || undefined;
}

/** `others` are models that the run calls in other roles than proving. */
export function runSettings(options: Options, provers: ProverChoice[], others: readonly ProverChoice[] = []): Settings {
  const { budget, theoremBudget, maxTurns, theoremSeconds, checkSeconds, effort } = options;
  const known = new Map(Object.entries({ ...KNOWN_PRICES, ...(options.prices && readPrices(options.prices)) }));
  const prices: Record<string, Price> = {};
  for (const { model } of [...provers, ...others]) {
    if (model === undefined) continue;
    const price = known.get(model);
    if (!price) throw new InputError(`no price is known for the model ${model}. Give it in a file with --prices.`);
    const isFree = ratesUpTo(price, Number.POSITIVE_INFINITY).every((rates) =>
      TOKEN_KINDS.every((kind) => rates[kind] === 0),
    );
    if (budget === undefined && !isFree && !options.dryRun)
      throw new InputError(`${model} costs money, and no paid call is made without --budget USD.`);
    prices[model] = price;
  }
  // Models that cost nothing fit a budget of nothing, and a run without models has no budget.
  const impliedBudget = Object.keys(prices).length > 0 ? 0 : null;
  return {
    provers,
    prices,
    budget: budget === undefined ? impliedBudget : toNanodollars(budget),
    theoremBudget: theoremBudget === undefined ? null : toNanodollars(theoremBudget),
    allowAxioms: options.allowAxiom,
    limits: Limits.parse({ turns: maxTurns, seconds: theoremSeconds, checkSeconds, effort }),
  };
}
