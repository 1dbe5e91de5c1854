// The tactics that turn a goal into other goals.
import { type Action, priceOfUse, ranked } from "./action.js";
import { abbreviations, type Definition, freshNames, hasTheory } from "./names.js";
import type { Analogy, GoalShape, Local, Use } from "./session.js";

const HEARTBEATS = 1500;
/** How many moves of each kind are tried on one goal. */
const MOST_MOVES = { induction: 3, functionInduction: 2, cases: 4, functionCases: 2, comparison: 3, use: 24 };
const MOST_UNFOLDED = 4;
/** Taking apart anything larger than these gives more than the search can use. */
const MOST_FIELDS = 4;
const MOST_CONSTRUCTORS = 6;
const TOLL = 0.3;
/** An induction's cases mostly yield to a plain closer or not at all, and a search of them costs much. */
const INDUCTION_TOLL = 0.7;

/** Moves of one kind, the likeliest first. */
function moves(price: number, heads: readonly string[]): Action[] {
  return heads.map((head, place) => ({
    head,
    heartbeats: HEARTBEATS,
    price: ranked(price, place),
    toll: price === 0 ? 0 : TOLL,
  }));
}

function moveIf(condition: boolean, price: number, head: string): Action[] {
  return moves(price, condition ? [head] : []);
}

function intro(shape: GoalShape, hints: readonly string[]): string {
  return `intro ${freshNames(shape, hints).join(" ")}`;
}

/** A goal that starts with a binder has no other move. */
export function introduction(shape: GoalShape): Action[] {
  return moveIf(shape.binders.length > 0, 0, intro(shape, shape.binders));
}

type Structure = Local & { fields: boolean[] };

function isSmallStructure(local: Local): local is Structure {
  return local.fields !== null && local.fields.length > 0 && local.fields.length <= MOST_FIELDS;
}

/** Takes the structures apart, and substitutes the equations among their fields. */
function destruction(shape: GoalShape, structures: readonly Structure[]): string {
  const hints = structures.flatMap(({ name, fields }) => fields.map(() => `${name}'`));
  const unusedNames = freshNames(shape, hints);
  const seenTypes = new Set<Local["type"]>();
  const steps = structures.map(({ name, type, fields }) => {
    // Two values of one type tend to pin the same variable, which only the first can substitute away.
    const maySubstitute = !seenTypes.has(type);
    seenTypes.add(type);
    const names = unusedNames.splice(0, fields.length);
    const patterns = fields.map((isEquation, at) => (isEquation && maySubstitute ? "rfl" : names[at]));
    return `obtain ⟨${patterns.join(", ")}⟩ := ${name}`;
  });
  return steps.join("; ");
}

/** A function that the project defines by recursion may have few lemmas, and a number is in most goals. */
function priceOfInduction(subjects: readonly Local[], recursiveFunctions: readonly Definition[]): number {
  if (recursiveFunctions.some((one) => one.own && !hasTheory(one))) return 0.1;
  if (subjects.some(({ fact }) => fact)) return 0.5;
  // A number beside a function on lists is mostly an index.
  const others = recursiveFunctions.filter(({ name }) => !/^(List|Array)\./.test(name));
  return others.length > 0 || subjects.some(({ type }) => type !== "Nat") ? 1 : 2;
}

function inductions(facts: readonly Local[], data: readonly Local[], functions: readonly Definition[]): Action[] {
  const subjects = [...facts, ...data].filter(({ recursive }) => recursive).slice(0, MOST_MOVES.induction);
  const recursiveFunctions = functions.filter(({ recursive }) => recursive).slice(0, MOST_MOVES.functionInduction);
  const plain = subjects.map(({ name }) => `induction ${name}`);
  const byFunction = recursiveFunctions.map(({ name }) => `fun_induction ${name}`);
  const generalizing = subjects
    .filter(({ fact }) => !fact)
    .flatMap(({ name }) => {
      const others = data.filter((other) => other.name !== name && other.inTarget).map((other) => other.name);
      return others.length > 0 ? [`induction ${name} generalizing ${others.join(" ")}`] : [];
    });
  const price = priceOfInduction(subjects, recursiveFunctions);
  const all = [...moves(price, plain), ...moves(price + 0.2, byFunction), ...moves(price + 0.4, generalizing)];
  return all.map((move) => ({ ...move, toll: INDUCTION_TOLL }));
}

/** Inductions on a value of no recursive type, such as a finite set. */
function principledInductions(locals: readonly Local[]): Action[] {
  const subjects = locals.filter(({ principle, recursive, inTarget }) => principle && !recursive && inTarget);
  const heads = subjects
    .slice(0, MOST_MOVES.induction)
    .map(({ name, principle }) => `induction ${name} using ${principle}`);
  return moves(1, heads).map((move) => ({ ...move, toll: INDUCTION_TOLL }));
}

/** The target is a predicate that the project has defined. */
function isSpecification({ head, definitions }: GoalShape): boolean {
  return definitions.some(({ name, own, recursive }) => own && !recursive && `.${head}`.endsWith(`.${name}`));
}

function lossless(head: string): Action {
  return { head, heartbeats: HEARTBEATS, price: 0, toll: 0, supersedes: true };
}

function unfoldingAll(shape: GoalShape): Action[] {
  const names = abbreviations(shape);
  return names.length > 0 ? [lossless(`simp only [${names.join(", ")}] at *`)] : [];
}

/** Unfolds a specification, or splits the conjunction that this showed. A hypothesis that the target named takes a second go. */
export function exposure(shape: GoalShape): Action[] {
  if (abbreviations(shape).length > 1 && isSpecification(shape))
    return unfoldingAll(shape).map((move) => ({ ...move, next: unfoldingAll }));
  return shape.head === "And" ? [lossless("and_intros")] : [];
}

/** Moves that the target's own form asks for. */
function targetMoves(shape: GoalShape): Action[] {
  const { head, unfoldsTo, hiddenBinders, constructors } = shape;
  const names = abbreviations(shape);
  const witnesses = shape.witnesses.map((witness) => `refine ⟨${witness}, ?_⟩`);
  return [
    ...moveIf(names.length > 1, 1.5, `simp only [${names.join(", ")}] at *`),
    ...moveIf(hiddenBinders.length > 0, ["Not", "Ne"].includes(head) ? 0.4 : 0.6, intro(shape, hiddenBinders)),
    ...moveIf(shape.branches, 0.7, "split"),
    ...moveIf(constructors === 1 && !["Eq", "Exists", "And"].includes(head), head === "Iff" ? 0.3 : 0.8, "constructor"),
    ...moveIf(unfoldsTo === "And" && head !== "And", 1.2, "constructor"),
    ...moveIf(head === "Eq", 0.5, "ext"),
    ...moves(2, head === "Eq" ? ["congr 1", "apply le_antisymm"] : []),
    ...moves(2, head === "Or" ? ["left", "right"] : []),
    ...moves(1.2, unfoldsTo === "Exists" ? ["refine ⟨_, rfl, ?_⟩", ...witnesses] : []),
    ...moveIf(["LE.le", "LT.lt", "HasSubset.Subset"].includes(head), 2.5, "gcongr"),
    ...moveIf(head !== "False", 3.5, `by_contra ${freshNames(shape, ["h"]).join()}`),
  ];
}

/** Takes a hypothesis apart that is, or unfolds to, a conjunction or a claim of existence. */
function unpackings(shape: GoalShape, facts: readonly Local[]): Action[] {
  const packed = facts.filter(({ unfoldsTo }) => ["Exists", "And"].includes(unfoldsTo));
  const heads = packed.slice(0, MOST_MOVES.cases).flatMap(({ name, head, unfoldsTo }) => {
    const [first, second] = freshNames(shape, [unfoldsTo === "Exists" ? "w" : name, name]);
    const named = `obtain ⟨${first}, ${second}⟩ := ${name}`;
    return head === "Dvd.dvd" ? [`obtain ⟨${first}, rfl⟩ := ${name}`, named] : [named];
  });
  const isPlain = packed.some(({ head, unfoldsTo }) => head === unfoldsTo || head === "Dvd.dvd");
  return moves(isPlain ? 0.9 : 1.6, heads);
}

/** Asks whether two variables of one type are equal, or which is larger, and the same of one variable and zero. */
function comparisons(shape: GoalShape, data: readonly Local[]): Action[] {
  const values = data.filter(({ inTarget, sort }) => inTarget && sort !== null);
  const pairs = values.flatMap((a, place) =>
    values.slice(place + 1).flatMap((b) => (a.sort === b.sort ? [[a.name, b.name]] : [])),
  );
  const withZero = values.filter(({ type }) => type === null || type === "Int").map(({ name }) => [name, "0"]);
  const compared = [...pairs.slice(0, MOST_MOVES.comparison), ...withZero.slice(0, MOST_MOVES.comparison)];
  const [h] = freshNames(shape, ["h"]);
  const byOrder = compared.map(([a, b]) => `rcases le_total ${a} ${b} with ${h} | ${h}`);
  const byEquality = compared.map(([a, b]) => `by_cases ${h} : ${a} = ${b}`);
  return [...moves(2, byOrder), ...moves(2.3, byEquality)];
}

/** Ways to break a goal up, chosen from its own variables and constants. */
export function structuralMoves(shape: GoalShape, mayInduct: boolean): Action[] {
  const named = shape.locals.filter(({ visible }) => visible);
  const locals = named.filter(({ type }) => type !== null && type !== "Eq");
  const data = locals.filter(({ fact }) => !fact).sort((a, b) => Number(b.inTarget) - Number(a.inTarget));
  const facts = locals.filter(({ fact, type }) => fact && !["Nat.le", "Exists", "And", "Iff"].includes(type ?? ""));
  const hypotheses = named.filter(({ fact }) => fact);
  const structures = data.filter(isSmallStructure);
  const isPinned = structures.some(({ fields }) => fields.includes(true));
  const functions = shape.definitions.filter(({ direct }) => direct).sort((a, b) => Number(b.own) - Number(a.own));
  const predicates = functions.filter(({ predicate }) => predicate).slice(0, MOST_UNFOLDED);
  const unfoldings = predicates.map(({ name }) => `simp only [${name}] at *`);
  const ownFunctions = functions.filter(({ own }) => own).map(({ name }) => name);
  const splittable = [...facts, ...data].filter(
    ({ constructors, fields }) => constructors <= MOST_CONSTRUCTORS && !(fields && structures.length > 0),
  );
  const cases = splittable.slice(0, MOST_MOVES.cases).map(({ name }) => `cases ${name}`);
  const functionCases = ownFunctions.slice(0, MOST_MOVES.functionCases).map((name) => `fun_cases ${name}`);
  const splits = hypotheses.filter(({ branches }) => branches).map(({ name }) => `split at ${name}`);
  const variables = named.filter(({ fact }) => !fact);
  return [
    ...moveIf(structures.length > 0, isPinned ? 0.8 : 1.8, destruction(shape, structures)),
    ...targetMoves(shape),
    ...unpackings(shape, hypotheses),
    ...moveIf(
      hypotheses.some(({ head }) => head === "Eq"),
      1,
      "subst_vars",
    ),
    ...(mayInduct ? [...inductions(facts, data, functions), ...principledInductions(variables)] : []),
    ...moveIf(ownFunctions.length > 0, 1.4, `unfold ${ownFunctions.slice(0, MOST_UNFOLDED).join(" ")}`),
    ...moves(1.5, unfoldings),
    ...moves(1.8, cases),
    ...moves(1.5, splits.slice(0, MOST_MOVES.cases)),
    ...moves(2, functionCases),
    ...comparisons(shape, variables),
  ];
}

/** Moves that turn the goal into another by means of one fact. One that leaves nothing to prove is tried at once. */
export function applications(uses: readonly Use[]): Action[] {
  return uses.slice(0, MOST_MOVES.use).map((use, place) => ({
    head: use.tactic,
    heartbeats: HEARTBEATS,
    price: use.premises === 0 ? 0 : priceOfUse(use, place),
    toll: 1.5 * TOLL * use.premises,
  }));
}

/** A fact that resembles a goal about an order, or another relation, may be the first or the last link of a chain. */
export function chainings({ head }: GoalShape, analogies: readonly Analogy[]): Action[] {
  if (["Eq", "Iff", "And", "Or", "Not", "Ne", "Exists", "False"].includes(head)) return [];
  // Lean looks for no instance of `Trans` until it knows the relations of both links.
  return analogies.flatMap(({ applied }, place) =>
    moves(ranked(0.2, place), [
      `refine Trans.trans (s := ${head}) (${applied}) ?_`,
      `refine Trans.trans (r := ${head}) ?_ (${applied})`,
    ]),
  );
}

/** A rewrite whose conditions are still to be proved is mostly the wrong one. */
export function rewrites(uses: readonly Use[]): Action[] {
  return uses.slice(0, MOST_MOVES.use).map((use, place) => ({
    head: use.tactic,
    heartbeats: HEARTBEATS,
    price: priceOfUse(use, place),
    toll: TOLL + 0.5 * use.premises,
  }));
}

/** Unfolding a definition loses nothing if it has next to no lemmas. */
export function definitionMoves(uses: readonly Use[]): Action[] {
  return uses.map((use, place) => {
    const toll = priceOfUse(use, place);
    return { ...lossless(use.tactic), toll, supersedes: toll === 0 };
  });
}

/** Each case knows the value of a term, which `simp` can put in its place. */
export function splittings(uses: readonly Use[]): Action[] {
  const next = (): Action[] => [{ head: "simp_all", heartbeats: HEARTBEATS, price: -TOLL }];
  return uses.map((use, place) => ({
    head: use.tactic,
    heartbeats: HEARTBEATS,
    price: priceOfUse(use, place),
    toll: TOLL,
    next,
  }));
}

/** A conclusion that is drawn from the hypotheses may be the target, but for what `simp` does. */
export function derivations(shape: GoalShape, uses: readonly Use[]): Action[] {
  const [name] = freshNames(shape, ["h"]);
  return uses.slice(0, MOST_MOVES.use / 2).flatMap((use, place) => [
    { head: `simpa using ${use.rule}`, heartbeats: HEARTBEATS / 2, price: priceOfUse(use, place) },
    { head: `have ${name} := ${use.rule}`, heartbeats: HEARTBEATS, price: priceOfUse(use, place), toll: TOLL },
  ]);
}
