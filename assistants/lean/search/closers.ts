// The tactics that may finish a goal with no lemma picked for them. A tactic that a module's imports do not offer fails
// at once, so Mathlib's simply stand among the others. Those of one price are tried in the order of their list.
import type { Action } from "./action.js";
import { abbreviations, definitionNames, hasTheory } from "./names.js";
import type { GoalShape } from "./session.js";

export const QUICK = 1200;
export const SLOW = 2500;
/** The slower tactics are tried with only the first sets of definitions. */
const SLOW_UNFOLDINGS = 2;
/** What `simp` leaves is often a step nearer, and so is searched too. */
export const SIMPLIFIED_TOLL = 0.6;

export function plain(price: number, heartbeats: number, heads: readonly string[]): Action[] {
  return heads.map((head) => ({ head, heartbeats, price }));
}

/** The tactic once for each list that is not empty. */
export function withLists(price: number, heartbeats: number, head: string, lists: readonly string[][]): Action[] {
  const filled = lists.filter((names) => names.length > 0);
  return filled.map((names) => ({ head, names: [...new Set(names)], heartbeats, price }));
}

/** `grind` knows fewer lemmas than `simp`, and so often finishes what that has begun. */
export function goingOn(actions: readonly Action[]): Action[] {
  return actions.map((action) => ({ ...action, toll: SIMPLIFIED_TOLL, next: () => plain(0.3, SLOW, ["grind"]) }));
}

export function hasFacts({ locals }: GoalShape): boolean {
  return locals.some(({ fact }) => fact);
}

export function simpFor(shape: GoalShape): string {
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

/** These mostly end soon. */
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
