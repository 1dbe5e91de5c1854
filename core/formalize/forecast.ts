import { conversationCost, costRange } from "../forecast.js";
import { costOf, noTokens } from "../money.js";
import type { Settings } from "../settings.js";
import { type Book, type Item, itemsOf, needsDesign, type Piece } from "./book.js";
import { type FormalizeSpec, Reviewer, type Role } from "./schema.js";

/** Turns of one conversation. They are assumptions, and are printed with every forecast. */
const TURNS = { sketcher: { low: 2, high: 12 }, reviewer: { low: 1, high: 5 } };
const CHARACTERS_PER_TOKEN = 3;

/** In nanodollars. */
export interface CostRange {
  low: number;
  high: number;
}

export interface FormalizeForecast {
  sketch: CostRange;
  review: CostRange;
  prove: CostRange;
  /** What the figures rest on, in words. */
  assumptions: string;
}

type ForecastChoices = Pick<FormalizeSpec, "models" | "revisions" | "stopAfter">;

/** Whether the item becomes a hole, unless the library turns out to have it. */
export function needsProof({ kind, assumable, counterpart }: Item): boolean {
  return kind !== "definition" && !assumable && !counterpart;
}

/** The items of a piece that a model has to state. Those of a shipped table are free. */
export function itemsToSketch(book: Book, piece: Pick<Piece, "items">): Item[] {
  return piece.items.flatMap((id) => itemsOf(book).get(id) ?? []).filter(({ counterpart }) => !counterpart);
}

function statementTokens(items: readonly Item[]): number {
  return Math.ceil(items.reduce((sum, { statement }) => sum + statement.length, 0) / CHARACTERS_PER_TOKEN);
}

/** What a role costs over the whole book, with one conversation of so many turns for each piece. */
function roleCost(book: Book, role: Role, turns: number, price: Settings["prices"][string]): number {
  let total = 0;
  for (const piece of book.pieces) {
    const items = itemsToSketch(book, piece);
    if (items.length === 0) continue;
    const source = statementTokens(items);
    // Each role reads the source's statements and a translation of the same length, which the sketcher writes.
    // A retelling is as long again.
    const read = 2 * source;
    const output = role === "sketcher" || role === "reteller" ? source : 0;
    const tokens = { ...noTokens(), cacheWrite: read, cacheRead: read * (turns - 1), output };
    total += conversationCost(turns, price) + costOf(tokens, price);
  }
  return total;
}

/** What a formalization may cost, by stage, before anything is known about how hard it is. */
export function forecast(book: Book, choices: ForecastChoices, settings: Settings): FormalizeForecast {
  const { provers, prices, limits, theoremBudget } = settings;
  const versions = 1 + choices.revisions;
  const priceOf = (role: Role): Settings["prices"][string] => prices[choices.models[role]?.model ?? ""] ?? noTokens();
  const cost = (role: Role, turns: number): number =>
    roleCost(book, role, Math.min(turns, limits.turns), priceOf(role));
  const designCost = (turns: number): number =>
    needsDesign(book) ? conversationCost(Math.min(turns, limits.turns), priceOf("designer")) : 0;
  const stageCost = (roles: readonly Role[], turns: { low: number; high: number }): CostRange => ({
    low: roles.reduce((sum, role) => sum + cost(role, turns.low), 0),
    high: roles.reduce((sum, role) => sum + versions * cost(role, turns.high), 0),
  });

  const theorems = choices.stopAfter ? [] : book.items.filter(needsProof);
  const ownTheorems = theorems.filter(({ foreign }) => !foreign);
  const provingOwn = costRange(ownTheorems.length, provers, prices, limits, theoremBudget);
  const provingAll = costRange(theorems.length, provers, prices, limits, theoremBudget);

  const { sketcher, reviewer } = TURNS;
  const assumptions = [
    `A piece takes ${sketcher.low} turns to sketch and ${reviewer.low} for each review or, at most, ${sketcher.high} and ${reviewer.high}`,
    `in each of ${versions} versions. The low figure finds all that is cited from outside in the library, and the high one none.`,
    "Each version is retold in one turn, and a large source's design takes as many as a sketch.",
    "Mending, inspections and polish cost extra.",
  ];
  if (book.items.some(({ counterpart }) => counterpart)) {
    assumptions.push("Both take the names of the shipped table to be in scope, and so free.");
  }
  if (!choices.stopAfter) assumptions.push(`Proofs: ${provingAll.assumptions}`);
  const sketching = stageCost(["sketcher"], sketcher);
  const reviewing = stageCost(Reviewer.options, reviewer);
  const retelling = stageCost(["reteller"], { low: 1, high: 1 });
  return {
    sketch: { low: sketching.low + designCost(sketcher.low), high: sketching.high + designCost(sketcher.high) },
    review: { low: reviewing.low + retelling.low, high: reviewing.high + retelling.high },
    prove: { low: provingOwn.low, high: provingAll.high },
    assumptions: assumptions.join(" "),
  };
}
