// The tactics that may finish a goal. A tactic that a module's imports do not offer fails at once, so Mathlib's simply
// stand among the others. Those of one price are tried in the order of their list.
import { type Action, priceOfUse, ranked } from "./action.js";
import { abbreviations, definitionNames, hasTheory, lemmaNames } from "./names.js";
import type { Analogy, GoalShape, Lemma, Use } from "./session.js";

const QUICK = 1200;
const SLOW = 2500;
/** The slower tactics are tried with only the first sets of definitions. */
const SLOW_UNFOLDINGS = 2;
/** How many lemmas are tried one by one, or in one list. */
const LEMMAS = { fitting: 6, fewRules: 4, manyRules: 12, elimination: 8, mostRelevant: 5, forGrind: 24 };
const MOST_DUAL_TYPES = 3;
const MOST_SINGLE_RULES = 12;
/** What `simp` leaves is often a step nearer, and so is searched too. */
const SIMPLIFIED_TOLL = 0.6;

function plain(price: number, heartbeats: number, heads: readonly string[]): Action[] {
  return heads.map((head) => ({ head, heartbeats, price }));
}

/** The tactic once for each list that is not empty. */
function withLists(price: number, heartbeats: number, head: string, lists: readonly string[][]): Action[] {
  const filled = lists.filter((names) => names.length > 0);
  return filled.map((names) => ({ head, names: [...new Set(names)], heartbeats, price }));
}

/** `grind` knows fewer lemmas than `simp`, and so often finishes what that has begun. */
function goingOn(actions: readonly Action[]): Action[] {
  return actions.map((action) => ({ ...action, toll: SIMPLIFIED_TOLL, next: () => plain(0.3, SLOW, ["grind"]) }));
}

export function hasFacts({ locals }: GoalShape): boolean {
  return locals.some(({ fact }) => fact);
}

function simpFor(shape: GoalShape): string {
  return hasFacts(shape) ? "simp_all" : "simp";
}

function ownDefinitions(shape: GoalShape): string[] {
  return definitionNames(shape, ({ own }) => own);
}

/** Sets of definitions to unfold: the project's that the goal names, all of the project's, and all that it names. */
function unfoldings(shape: GoalShape): string[][] {
  const sets = [
    definitionNames(shape, ({ own, direct }) => own && direct),
    ownDefinitions(shape),
    definitionNames(shape, ({ direct }) => direct),
  ];
  return sets.filter((set, i) => set.length > 0 && !sets.slice(0, i).some((earlier) => earlier.join() === set.join()));
}

/** These cost less than the move that made their goal, and so never wait. */
export function instantClosers(shape: GoalShape): Action[] {
  return plain(0, QUICK / 3, ["rfl", ...(hasFacts(shape) ? ["assumption"] : []), "omega"]);
}

/** Tactics that need no lemma to be picked for them, and mostly end soon. */
export function cheapClosers(shape: GoalShape): Action[] {
  const ifFacts = (...heads: string[]): string[] => (hasFacts(shape) ? heads : []);
  const isConstructed = shape.constructors > 0 && shape.head !== "Eq";
  const sets = unfoldings(shape);
  const own = ownDefinitions(shape);
  const bare = definitionNames(shape, (one) => one.own && !hasTheory(one));
  // A library's definition is mostly better served by its lemmas.
  const priceOf = (names: readonly string[]): number => {
    if (!names.every((name) => own.includes(name))) return 2.2;
    return names.some((name) => bare.includes(name)) ? 0.5 : 1.3;
  };
  return [
    ...plain(0, QUICK / 3, ["rfl", ...ifFacts("assumption")]),
    ...plain(0.5, QUICK / 3, [...ifFacts("contradiction"), "decide", "omega"]),
    ...goingOn(plain(hasFacts(shape) ? 1 : 0.4, QUICK, ["simp"])),
    ...goingOn(plain(0.6, QUICK, ifFacts("simp_all"))),
    ...plain(2, QUICK, ifFacts("simp [*]")),
    ...plain(1, QUICK / 3, isConstructed ? ["constructor <;> assumption"] : []),
    ...plain(2, QUICK, ["norm_num", "ring", "linarith", "positivity"]),
    ...sets.flatMap((names) => goingOn(withLists(priceOf(names), QUICK, simpFor(shape), [names]))),
    ...plain(1, SLOW, ["grind"]),
    ...sets.slice(0, SLOW_UNFOLDINGS).flatMap((names) => withLists(priceOf(names) + 0.6, SLOW, "grind", [names])),
  ];
}

/** A specification is mostly a conjunction behind definitions, whose parts `grind` closes more easily one by one. */
function specificationClosers(shape: GoalShape): Action[] {
  const names = abbreviations(shape);
  return withLists(3, 4 * SLOW, "simp only [] at *; and_intros <;> grind", names.length > 1 ? [names] : []);
}

export function costlyClosers(shape: GoalShape): Action[] {
  const sets = unfoldings(shape).slice(0, SLOW_UNFOLDINGS);
  return [
    ...plain(3, SLOW, ["aesop", "nlinarith", "tauto", "field_simp; ring", "ring_nf; simp"]),
    ...plain(3, QUICK, ["gcongr", "ac_rfl", "order", "abel", "solve_by_elim"]),
    ...goingOn(plain(3, QUICK, ["norm_cast"])),
    ...withLists(3, QUICK, "simp_all []; omega", sets),
    ...specificationClosers(shape),
  ];
}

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

/** Mathlib proves a statement about an order by its mirror image, which is mostly a neighbour with the same variables. */
function dualClosers({ locals }: GoalShape, lemmas: readonly Lemma[]): Action[] {
  if (!locals.some(({ sort, head }) => sort === null && /Order|[Ll]attice/.test(head))) return [];
  const types = locals.filter(({ sort, visible }) => sort === null && visible).slice(0, MOST_DUAL_TYPES);
  const neighbours = lemmaNames(lemmas, LEMMAS.fitting, ({ own }) => own);
  const heads = neighbours.flatMap((lemma) =>
    types.map(({ name }) => `apply ${lemma} (${name} := ${name}ᵒᵈ) <;> assumption`),
  );
  return plain(0.4, QUICK / 6, heads);
}

/** Lean's own library turns an order round by means of its instance, which takes effect only if it is given first. */
function oppositeClosers({ locals }: GoalShape, lemmas: readonly Lemma[]): Action[] {
  if (!locals.some(({ head }) => head === "Ord")) return [];
  const type = locals.find(({ sort, visible }) => sort === null && visible)?.name;
  const twins = type === undefined ? [] : lemmaNames(lemmas, LEMMAS.fewRules, ({ own, twin }) => own && twin);
  const heads = twins.map(
    (twin) => `let _ : Ord ${type} := .opposite inferInstance; apply ${twin} (${type} := ${type}) <;> assumption`,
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
  const own = definitionNames(shape, (one) => one.own && !(hasTheory(one) && (one.recursive || !one.direct)));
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
