// Picks the names that the search puts into its tactics.
import type { GoalSession, GoalShape, Lemma, Local } from "./session.js";

const MOST_DEFINITIONS = 10;
const LEMMAS_OF_A_THEORY = 6;
const RENAMING_HEARTBEATS = 500;

export type Definition = GoalShape["definitions"][number];

/** With so many lemmas a definition is better served by those than by unfolding it, or by an induction. */
export function hasTheory({ lemmas }: Definition): boolean {
  return lemmas >= LEMMAS_OF_A_THEORY;
}

/** The first of the goal's definitions that pass the test. */
export function definitionNames(shape: GoalShape, test: (definition: Definition) => boolean): string[] {
  return shape.definitions
    .filter(test)
    .slice(0, MOST_DEFINITIONS)
    .map(({ name }) => name);
}

/** The project's definitions that are not recursive, and so can be unfolded wherever they stand. */
export function abbreviations(shape: GoalShape): string[] {
  return definitionNames(shape, ({ own, recursive }) => own && !recursive);
}

/** The first `count` lemmas that pass the test. */
export function lemmaNames(
  lemmas: readonly Lemma[],
  count: number,
  test: (lemma: Lemma) => boolean = () => true,
): string[] {
  return lemmas
    .filter(test)
    .slice(0, count)
    .map(({ name }) => name);
}

/** A name for each hint that the goal does not use yet, and that is not `reserved`. A hint that could not be typed becomes `h`. */
export function freshNames(shape: GoalShape, hints: readonly string[], reserved: readonly string[] = []): string[] {
  const taken = new Set([...shape.locals.filter(({ visible }) => visible).map(({ name }) => name), ...reserved]);
  return hints.map((hint) => {
    const stem = /^[\p{L}][\p{L}\p{N}_']*$/u.test(hint) ? hint : "h";
    let name = stem;
    for (let n = 1; taken.has(name); n++) name = `${stem}${n}`;
    taken.add(name);
    return name;
  });
}

/** A goal whose variables and hypotheses can all be named in a tactic. */
export interface NamedGoal {
  goal: number;
  shape: GoalShape;
  /** What `rename_i` was given to make it so. */
  newNames: string[];
}

function hintFor({ name, fact }: Local): string {
  if (/ih\d*$/.test(name)) return "ih";
  return fact && !name.startsWith("h") ? "h" : name;
}

/** Names what `induction`, `cases` and their kin have left without a name. Types and instances need none. */
export async function withNames(session: GoalSession, goal: number, shape: GoalShape): Promise<NamedGoal> {
  const hidden = shape.locals.filter(({ visible }) => !visible);
  const wanted = hidden.filter(({ sort }) => sort !== null);
  const [first] = wanted;
  if (!first) return { goal, shape, newNames: [] };
  const fresh = freshNames(shape, wanted.map(hintFor));
  const nameOf = (local: Local): string | undefined => fresh[wanted.indexOf(local)];
  const newNames = hidden.slice(hidden.indexOf(first)).map((local) => nameOf(local) ?? "_");
  const renamed = (await session.step(goal, `rename_i ${newNames.join(" ")}`, RENAMING_HEARTBEATS)).goals?.[0];
  if (renamed === undefined) return { goal, shape, newNames: [] };
  const locals = shape.locals.map((local) => {
    const name = nameOf(local);
    return name === undefined ? local : { ...local, name, visible: true };
  });
  return { goal: renamed, shape: { ...shape, locals }, newNames };
}
