// An action is a tactic that the search may try on a goal. Its price and its toll say how unpromising it is, on a
// logarithmic scale: one more stands for a few times the work for each proof found. The search goes by their sums.
import type { GoalShape, Use } from "./session.js";

export interface Action {
  /** The list of names goes at its end, or in place of a `[]` in it. */
  head: string;
  /** A proof that is found is then tried with fewer of these. */
  names?: string[];
  /** Its limit, in thousands. */
  heartbeats: number;
  /** How long it waits before it is tried. */
  price: number;
  /** How much longer the goals that it leaves wait. Without one it is a closer, and must leave none. */
  toll?: number;
  /** What to try first on each of those goals, where the move's maker knows. */
  next?(shape: GoalShape): Action[];
  /** It loses nothing. Once it is made, whatever else waits on its goal would mostly do the same work in other words. */
  supersedes?: boolean;
}

export function textOf({ head, names }: Pick<Action, "head" | "names">): string {
  // Without a list, a `[]` is part of a term.
  if (!names) return head;
  if (names.length === 0) return head.replace(" []", "");
  const list = `[${names.join(", ")}]`;
  return head.includes("[]") ? head.replace("[]", () => list) : `${head} ${list}`;
}

/** A fact that scores this much fits the goal as well as can be told. */
const GOOD_SCORE = 0.9;

/** What a use of a fact costs for its place among the others, for fitting the goal only loosely, and for going against its grain. */
export function priceOfUse({ score, rule }: Use, place: number): number {
  const backwards = rule.startsWith("←") ? 0.4 : 0;
  return 0.5 * Math.log(1 + place) + 3 * Math.max(0, GOOD_SCORE - score) + backwards;
}

/** The price of the one at this place in a list that has the likeliest first. */
export function ranked(first: number, place: number): number {
  return first + 0.8 * Math.log(1 + place);
}
