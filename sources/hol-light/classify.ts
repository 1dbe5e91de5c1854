/**
 * Decides what each top-level binding of a HOL Light source is. OCaml's types would say, but reading them takes OCaml,
 * so this goes by the shape of the binding's expression, by HOL Light's naming conventions, and by how the rest of the
 * source uses its name. The rules in `classify` are tried in order, from the surest to the weakest.
 */
import { type FreeName, outerTokens, resultOf } from "./expression.js";
import { type Binding, isValueName, WILDCARD } from "./phrases.js";
import { isEquationFor } from "./terms.js";
import { type OcamlToken, unquoted } from "./tokens.js";
import {
  CARRIERS,
  DEFINERS,
  isCombinator,
  isProgramName,
  isRuleName,
  isTactic,
  isTacticName,
  LAMBDAS,
  PROVERS,
} from "./vocabulary.js";

const IN_CAPITALS = /^[A-Z][A-Z0-9_']*$/;

/** A `definer` makes definitions, a `rule` makes theorems, and a `program` is any other OCaml value. */
export type BindingKind = "theorem" | "definition" | "definer" | "rule" | "program";

/** The names that the whole source shows to be programs, theorems or definers, wherever they are bound. */
export interface ObservedNames {
  programs: ReadonlySet<string>;
  theorems: ReadonlySet<string>;
  definers: ReadonlySet<string>;
  /** Functions that give another function. */
  curried: ReadonlySet<string>;
}

export interface ScannedBinding extends Binding {
  freeNames: FreeName[];
}

/** A call of a definer shows within this many tokens. */
const DEFINER_CALL_TOKENS = 8;

/**
 * The function that a binding calls, if the call shows it to be a definer. A definer turns the lone term `c x = ...`
 * into a value named `c`, or a type and a name into a pair.
 */
function definerCalledBy({ names, body }: Binding, infixes: ReadonlySet<string>): string | undefined {
  const [callee, term, ...more] = body.slice(0, DEFINER_CALL_TOKENS).filter((token) => token.kind !== "symbol");
  if (callee?.kind !== "name" || term?.kind !== "term" || isRuleName(callee.text)) return undefined;
  const definesType = names.length === 2 && unquoted(term).startsWith(":") && more[0]?.kind === "string";
  const definesConstant = more.length === 0 && isEquationFor(unquoted(term), names[0] ?? "", infixes);
  return definesType || definesConstant ? callee.text : undefined;
}

export function observeNames(bindings: readonly ScannedBinding[], infixes: ReadonlySet<string>): ObservedNames {
  const programs = new Set<string>();
  const theorems = new Set<string>();
  const definers = new Set(DEFINERS);
  const curried = new Set<string>();
  for (const binding of bindings) {
    for (const { name, usedAsProgram, usedAsTheorem } of binding.freeNames) {
      if (usedAsProgram) programs.add(name);
      if (usedAsTheorem) theorems.add(name);
    }
    const definer = definerCalledBy(binding, infixes);
    if (definer) definers.add(definer);
    const [name] = binding.names;
    if (name && binding.parameters.length > 0 && LAMBDAS.has(resultOf(binding.body)[0]?.text ?? "")) curried.add(name);
  }
  return { programs, theorems, definers, curried };
}

/** The expression that gives a binding its value. */
interface ResultExpression {
  tokens: OcamlToken[];
  /** The names in it, in order. */
  names: string[];
  /** The first of them that does more than hand on its argument, or the empty string. */
  callee: string;
  /** The text of each token that is outside all brackets. */
  outer: string[];
}

function resultExpressionOf(body: OcamlToken[]): ResultExpression {
  const tokens = resultOf(body);
  const names = tokens.filter(isValueName).map(({ text }) => text);
  return {
    tokens,
    names,
    callee: names.find((name) => !CARRIERS.has(name)) ?? "",
    outer: outerTokens(tokens).map(({ text }) => text),
  };
}

/** `prove (goal, tactic)`, or `CONJ_PAIR (prove (goal, tactic))`. */
function callsProver({ names, callee }: ResultExpression): boolean {
  if (PROVERS.has(callee) && names.length > 1) return true;
  return names.length > 2 && callee.startsWith("CONJ") && PROVERS.has(names[1] ?? "");
}

function isList({ tokens, names, outer }: ResultExpression): boolean {
  if (tokens[0]?.text === "[" || names[0] === "map" || names[0] === "CONJUNCTS") return true;
  return outer.includes("@") || outer.includes("::");
}

/** By HOL Light's convention, an unknown function in capitals is an inference rule. */
function appliesUnknownRule({ tokens, callee }: ResultExpression): boolean {
  return IN_CAPITALS.test(callee) && tokens.length > 1;
}

/** `let th = prove (...) in th`: the result is a local name, and a prover is called on the way to it. */
function provesLocally({ callee }: ResultExpression, freeNames: readonly FreeName[]): boolean {
  const isLocal = callee !== "" && !freeNames.some(({ name }) => name === callee);
  return isLocal && freeNames.some(({ name }) => PROVERS.has(name));
}

/** `let LIFTED = my_lift BASE`: a name in capitals for what some function makes of a theorem. */
function derivesFromFact({ names }: ResultExpression, bound: string[], isFact: (name: string) => boolean): boolean {
  return bound.every((name) => IN_CAPITALS.test(name)) && names.slice(1).some(isFact);
}

/** `let MY_SYM = ADD_SYM`: a name in capitals for another, which is bound elsewhere and is not named as a program. */
function renamesOutsideFact({ tokens, callee }: ResultExpression, bound: string[], observed: ObservedNames): boolean {
  const isProgram = observed.programs.has(callee) || isProgramName(callee);
  return tokens.length === 1 && !isProgram && [callee, ...bound].every((name) => IN_CAPITALS.test(name));
}

function kindOfFunction(defines: boolean, proves: boolean): BindingKind {
  if (defines) return "definer";
  return proves ? "rule" : "program";
}

/** `kindOf` gives the kind of a name's latest binding so far. */
export function classify(
  { names, parameters, body, freeNames }: ScannedBinding,
  observed: ObservedNames,
  kindOf: (name: string) => BindingKind | undefined,
): BindingKind {
  const isDefiner = (name: string): boolean => observed.definers.has(name) || kindOf(name) === "definer";
  const isFact = (name: string): boolean => kindOf(name) === "theorem" || kindOf(name) === "definition";
  const result = resultExpressionOf(body);
  const { callee } = result;
  const defines = freeNames.some(({ name }) => isDefiner(name));
  const proves = PROVERS.has(callee) || isRuleName(callee) || kindOf(callee) === "rule";

  const isFunction =
    parameters.length > 0 || result.tokens.length === 0 || result.outer.some((text) => LAMBDAS.has(text));
  if (isFunction) return kindOfFunction(defines, proves);
  if (names.every((name) => name === WILDCARD)) return "program";

  const quotesTerm = body.some((token) => token.kind === "term");
  if (quotesTerm && callsProver(result)) return "theorem";
  if (quotesTerm && isDefiner(callee)) return "definition";

  const namedAsFunction = names.some((name) => observed.programs.has(name) || isTacticName(name) || isRuleName(name));
  if (namedAsFunction) return kindOfFunction(defines, proves);
  if (result.outer.some(isCombinator) || isTactic(callee)) return "program";
  // A list of theorems is a program's value, unless the pattern takes it apart.
  if (names.length === 1 && isList(result)) return "program";

  // A lone name only gives its function another name.
  const isAlias = result.tokens.length === 1;
  if (defines) return isAlias && isDefiner(callee) ? "definer" : "definition";
  if (proves) return isAlias ? "rule" : "theorem";

  const mapsFacts = names.length > 1 && result.names[0] === "map" && result.names.some(isFact);
  if (isFact(callee) || mapsFacts) return "theorem";
  if (appliesUnknownRule(result) || provesLocally(result, freeNames)) return "theorem";
  // What is left is told by its names alone. OCaml's own references and modules hold no theorem.
  if (callee === "ref" || callee.includes(".")) return "program";
  const isOutside = kindOf(callee) === undefined && freeNames.some(({ name }) => name === callee);
  if (isOutside && renamesOutsideFact(result, names, observed)) return "theorem";
  const isCited = names.some((name) => observed.theorems.has(name));
  const isDerived = !observed.curried.has(callee) && derivesFromFact(result, names, isFact);
  return isCited || isDerived ? "theorem" : "program";
}
