// The tactics that may finish a goal by means of lemmas that have been picked for it.
import { type Action, priceOfUse, ranked } from "./action.js";
import { goingOn, plain, QUICK, SIMPLIFIED_TOLL, SLOW, simpFor, withLists } from "./closers.js";
import { type Definition, definitionNames, hasTheory, lemmaNames } from "./names.js";
import type { Analogy, GoalShape, Lemma, Local, Use } from "./session.js";

/** How many lemmas are tried one by one, or in one list. */
const LEMMAS = { fitting: 6, fewRules: 4, manyRules: 12, elimination: 8, mostRelevant: 5, forGrind: 24 };
const MOST_DUAL_TYPES = 3;
const MOST_SINGLE_RULES = 12;

/** `names` are those that an earlier proof of the goal used. */
export function hintedClosers(shape: GoalShape, names: string[]): Action[] {
  const locals = new Set(shape.locals.map(({ name }) => name));
  const global = names.filter((name) => !locals.has(name));
  return [
    ...withLists(0, QUICK, "simp", [names]),
    ...withLists(0, QUICK, "simp_all", [global]),
    ...withLists(0, SLOW, "grind", [global]),
    ...withLists(0, SLOW, "simp_all []; omega", [global]),
  ];
}

function matchesGoal({ applies, rewrites, rewritesFact }: Lemma): boolean {
  return applies || rewrites || rewritesFact;
}

function takesFact({ premise }: Lemma): boolean {
  return Boolean(premise);
}

/** A goal's shape does not say which of its types has the order, so the first few are tried. */
function typeNames(locals: readonly Local[]): string[] {
  const types = locals.filter(({ sort, visible }) => sort === null && visible);
  return types.slice(0, MOST_DUAL_TYPES).map(({ name }) => name);
}

/** Mathlib proves a statement about an order by its mirror image, which is mostly a neighbour with the same variables. */
function dualClosers({ locals }: GoalShape, lemmas: readonly Lemma[]): Action[] {
  if (!locals.some(({ sort, head }) => sort === null && /Order|[Ll]attice/.test(head))) return [];
  const neighbours = lemmaNames(lemmas, LEMMAS.fitting, ({ own }) => own);
  const heads = neighbours.flatMap((lemma) =>
    typeNames(locals).map((type) => `apply ${lemma} (${type} := ${type}ᵒᵈ) <;> assumption`),
  );
  return plain(0.4, QUICK / 6, heads);
}

/** Lean's own library turns an order round by means of its instance, which takes effect only if it is given first. */
function oppositeClosers({ locals }: GoalShape, lemmas: readonly Lemma[]): Action[] {
  if (!locals.some(({ head }) => head === "Ord")) return [];
  const twins = lemmaNames(lemmas, LEMMAS.fewRules, ({ own, twin }) => own && twin);
  const heads = twins.flatMap((twin) =>
    typeNames(locals).map(
      (type) => `let _ : Ord ${type} := .opposite inferInstance; apply ${twin} (${type} := ${type}) <;> assumption`,
    ),
  );
  return plain(0, QUICK / 3, heads);
}

export function analogyClosers(shape: GoalShape, analogies: readonly Analogy[]): Action[] {
  return analogies.flatMap(({ name, applied, rules, towardsFact, towardsGoal }, place) => {
    const price = ranked(0, place) / 2;
    return [
      ...withLists(price, QUICK, simpFor(shape), [[...towardsFact, name]]),
      { head: `simpa [] using ${applied}`, names: towardsGoal, heartbeats: QUICK / 2, price },
      ...withLists(price, SLOW, "grind", [[...rules, name]]),
    ];
  });
}

export function pointwiseClosers(shape: GoalShape, uses: readonly Use[]): Action[] {
  return goingOn(withLists(0, QUICK, simpFor(shape), [uses.map(({ rule }) => rule)]));
}

/** `lemmas` come in order of relevance. */
export function lemmaClosers(shape: GoalShape, lemmas: readonly Lemma[]): Action[] {
  const simp = simpFor(shape);
  // What a recursive definition without lemmas unfolds to is mostly in terms that the others must be unfolded to meet.
  const unfoldsAll = shape.definitions.some((one) => one.own && one.direct && one.recursive && !hasTheory(one));
  const isWorthUnfolding = (one: Definition): boolean =>
    unfoldsAll || !hasTheory(one) || (one.direct && !one.recursive);
  const own = definitionNames(shape, (one) => one.own && isWorthUnfolding(one));
  const predicates = definitionNames(shape, ({ direct, predicate }) => direct && predicate);
  const matchingOwn = lemmaNames(lemmas, LEMMAS.fewRules, (lemma) => lemma.own && matchesGoal(lemma));
  const rules = lemmas.filter((lemma) => lemma.simplifies && !lemma.simp);
  const matchingRules = lemmaNames(rules, LEMMAS.fitting, matchesGoal);
  const fewRules = lemmaNames(rules, LEMMAS.fewRules);
  const manyRules = lemmaNames(rules, LEMMAS.manyRules);
  const appliedToFacts = lemmas
    .filter(takesFact)
    .slice(0, LEMMAS.fitting)
    .map(({ name, premise }) => `${name} ${premise}`);
  const eliminating = lemmaNames(lemmas, LEMMAS.elimination, (lemma) => lemma.applies || takesFact(lemma) || lemma.own);
  const fitting = lemmaNames(lemmas, LEMMAS.fitting, (lemma) => matchesGoal(lemma) || takesFact(lemma));
  return [
    ...withLists(0, QUICK, simp, [matchingRules, fewRules]),
    ...withLists(0, SLOW, "grind", [
      matchingOwn,
      [...own, ...lemmaNames(lemmas, LEMMAS.mostRelevant, (lemma) => lemma.own)],
    ]),
    ...withLists(0.2, SLOW, "grind", [[...own, ...fitting, ...lemmaNames(lemmas, LEMMAS.mostRelevant)]]),
    ...withLists(0.5, QUICK, simp, [
      [...own, ...fewRules],
      [...matchingRules, ...manyRules],
    ]),
    ...withLists(0.5, QUICK, "simp", [appliedToFacts]),
    ...dualClosers(shape, lemmas),
    ...oppositeClosers(shape, lemmas),
    ...withLists(0.7, SLOW, "grind", [[...predicates, ...fitting]]),
    ...withLists(0.5, QUICK / 3, "solve_by_elim", [eliminating]),
    ...withLists(1, 2 * SLOW, "grind", [lemmaNames(lemmas, LEMMAS.forGrind)]),
  ];
}

/** `simp` takes one rule further than `rw` does: to every place where it fits, and on to the normal form. */
export function ruleClosers(shape: GoalShape, rewrites: readonly Use[]): Action[] {
  const locals = new Set(shape.locals.map(({ name }) => name));
  const ruleOf = ({ rule }: Use): string => rule.replace(/(?<!←) .*/s, "");
  const distinct = rewrites.filter(
    (use, place) => !locals.has(ruleOf(use)) && rewrites.findIndex((other) => ruleOf(other) === ruleOf(use)) === place,
  );
  return distinct.slice(0, MOST_SINGLE_RULES).map((use, place) => ({
    head: simpFor(shape),
    names: [ruleOf(use)],
    heartbeats: QUICK,
    price: 0.2 + priceOfUse(use, place),
    toll: SIMPLIFIED_TOLL,
  }));
}
