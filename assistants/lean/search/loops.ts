// Moves that state a goal about a loop for any values of the loop's variables, so that an induction can prove it. The
// tool's `Loops.lean` finds the loops and guesses at their invariants. Here the guesses that fail at the start are dropped,
// and then those that a turn of the loop does not keep, until the rest keep one another.
import type { Action } from "./action.js";
import { freshNames, type NamedGoal, withNames } from "./names.js";
import { CONTINUED } from "./script.js";
import type { GoalSession, GoalShape, Loop } from "./session.js";

const MOVE_HEARTBEATS = 3000;
const GUESS_HEARTBEATS = 2500;
const CASE_HEARTBEATS = 10_000;
const MOST_GUESSES = 16;
/** Invariants that hold are seldom beside the point, so their cases go before all else. */
const INVARIANT_TOLL = -0.3;
const AT_START = ["omega", "simp", "grind"];
const AT_A_TURN = ["omega", "grind"];

/** How an accumulator may have joined the result, by the value that it starts with. */
const JOININGS = new Map<string, ((accumulator: string, result: string) => string)[]>([
  ["0", [(accumulator, result) => `${accumulator} + ${result}`]],
  ["1", [(accumulator, result) => `${accumulator} * ${result}`]],
  ["#[]", [(accumulator, result) => `${accumulator} ++ ${result}`]],
  ['""', [(accumulator, result) => `${accumulator} ++ ${result}`]],
  [
    "[]",
    [
      (accumulator, result) => `${result} ++ ${accumulator}`,
      (accumulator, result) => `${accumulator} ++ ${result}`,
      (accumulator, result) => `${accumulator}.reverse ++ ${result}`,
    ],
  ],
]);

interface Guess {
  text: string;
  /** The tactic that proves it of the starting values. */
  atStart: string;
}

function bindersOf(variables: Loop["changing"]): string {
  return variables.map(({ name, type }) => `(${name} : ${type})`).join(" ");
}

/** As arguments: a name, a numeral and an empty collection need no brackets. */
function startsOf({ changing }: Loop): string[] {
  return changing.map(({ start }) => (/^([\p{L}\p{N}_'.]+|#?\[\]|"")$/u.test(start) ? start : `(${start})`));
}

/** The call at its starting values. It reads the same in every goal, whatever names the variables get there. */
function startingCall({ call, changing }: Loop): string {
  const starts = new Map(changing.map(({ name, start }) => [name, start]));
  return call.replace(/[^\s()]+/g, (word) => starts.get(word) ?? word);
}

/** The loops that one search has met. A function's is generalized in the first goal that shows it, as the most general. */
export class MetLoops {
  private readonly functions = new Set<string>();
  /** The calls that were met beside another loop. An induction serves one, so each has a second go where it is alone. */
  private readonly crowdedCalls = new Set<string>();

  /** Takes all the loops of one goal, and gives those to generalize there. */
  admit(loops: readonly Loop[]): Loop[] {
    const isAlone = loops.length === 1;
    const unmet = loops.filter(({ name }) => !this.functions.has(name));
    for (const loop of isAlone ? [] : unmet) this.crowdedCalls.add(startingCall(loop));
    const admitted: Loop[] = [];
    for (const loop of loops) {
      const hasSecondGo = isAlone && this.crowdedCalls.delete(startingCall(loop));
      if (hasSecondGo || !this.functions.has(loop.name)) admitted.push(loop);
      this.functions.add(loop.name);
    }
    return admitted;
  }
}

/** Only a statement with a binder or an arrow of its own needs brackets before an arrow. */
function asPremise(text: string): string {
  return /[∀∃→↔]|\b(match|if)\b/.test(text) ? `(${text})` : text;
}

/** For a goal that equates a loop with a value, where the loop's one fixed start is neutral. */
function accumulatorMoves({ changing, equation }: Loop): Action[] {
  const [accumulator, ...others] = changing.filter(({ isFree }) => !isFree);
  if (!equation || !accumulator || others.length > 0) return [];
  const { name, start } = accumulator;
  const result = /^[\p{L}\p{N}_'. ]+$/u.test(equation.value) ? equation.value : `(${equation.value})`;
  return (JOININGS.get(start) ?? []).map((joined, place) => ({
    head: `suffices ∀ ${bindersOf([accumulator])}, ${equation.call} = ${joined(name, result)} by simp_all`,
    heartbeats: MOVE_HEARTBEATS,
    price: 0.2 * place,
    toll: 0,
  }));
}

/** Where the loop goes on, this leaves each guess to prove of the next values. `grind` would spend much on the hypothesis. */
function nextTurn({ locals }: GoalShape): string | undefined {
  const name = locals.findLast(({ name, visible }) => visible && /^ih\d*$/.test(name))?.name;
  return name && `apply ${name} <;> clear ${name}`;
}

function caseClosers(shape: GoalShape): Action[] {
  const turn = nextTurn(shape);
  const heads = turn ? [`${turn} <;> grind`] : ["grind", "and_intros <;> grind"];
  return heads.map((head) => ({ head, heartbeats: CASE_HEARTBEATS, price: 0 }));
}

class InvariantSearch {
  constructor(
    private readonly session: GoalSession,
    private readonly goal: NamedGoal,
    private readonly loop: Loop,
    private readonly isSpent: () => boolean,
  ) {}

  async move(): Promise<Action[]> {
    let guesses = await this.trueAtStart();
    while (guesses.length > 0 && !this.isSpent()) {
      const head = this.inductionWith(guesses);
      const { goals } = await this.session.step(this.goal.goal, head, MOVE_HEARTBEATS);
      if (!goals) return [];
      const kept = await this.keptBy(goals, guesses);
      if (kept.length === guesses.length)
        return [{ head, heartbeats: MOVE_HEARTBEATS, price: 0, toll: INVARIANT_TOLL, next: caseClosers }];
      guesses = kept;
    }
    return [];
  }

  private async trueAtStart(): Promise<Guess[]> {
    const { changing, guesses } = this.loop;
    const starts = startsOf(this.loop).join(" ");
    const found: Guess[] = [];
    for (const text of guesses.slice(0, MOST_GUESSES)) {
      if (this.isSpent()) return [];
      const tactic = `refine (fun (_ : (fun ${bindersOf(changing)} => ${text}) ${starts}) => ?_) ?_`;
      const claim = (await this.session.step(this.goal.goal, tactic, GUESS_HEARTBEATS)).goals?.[1];
      const atStart = claim === undefined ? undefined : await this.closerOf(claim, AT_START);
      if (atStart) found.push({ text, atStart });
    }
    return found;
  }

  private inductionWith(guesses: readonly Guess[]): string {
    const { changing, claim, call } = this.loop;
    const statement = [...guesses.map(({ text }) => asPremise(text)), asPremise(claim)].join(` →${CONTINUED}`);
    const given = [...startsOf(this.loop), ...guesses.map(({ atStart }) => `(by ${atStart})`)];
    const variables = changing.map(({ name }) => name);
    const hints = guesses.map(() => "inv");
    return [
      `suffices ∀ ${bindersOf(changing)}, ${statement}${CONTINUED}from this ${given.join(" ")}`,
      `intro ${[...variables, ...freshNames(this.goal.shape, hints, variables)].join(" ")}`,
      `fun_induction ${call}`,
    ].join("; ");
  }

  private async keptBy(cases: readonly number[], guesses: readonly Guess[]): Promise<Guess[]> {
    const kept = new Set(guesses);
    for (const one of cases) {
      if (this.isSpent()) return [];
      const shape = await this.session.describe(one);
      const named = shape && (await withNames(this.session, one, shape));
      const turn = named && nextTurn(named.shape);
      if (!turn) continue;
      const { goals } = await this.session.step(named.goal, turn, MOVE_HEARTBEATS);
      if (goals?.length !== guesses.length) continue;
      for (const [place, guess] of guesses.entries()) {
        if (kept.has(guess) && !(await this.closerOf(goals[place] as number, AT_A_TURN))) kept.delete(guess);
      }
    }
    return [...kept];
  }

  private async closerOf(goal: number, tactics: readonly string[]): Promise<string | undefined> {
    for (const tactic of tactics) {
      if (this.isSpent()) break;
      if ((await this.session.step(goal, tactic, GUESS_HEARTBEATS)).goals?.length === 0) return tactic;
    }
    return undefined;
  }
}

/** A library's function has its lemmas, so only the project's own loops are given invariants. */
export async function loopMoves(
  session: GoalSession,
  goal: NamedGoal,
  loop: Loop,
  isSpent: () => boolean,
): Promise<Action[]> {
  const isOwn = goal.shape.definitions.some(({ name, own }) => own && name === loop.name);
  return [...accumulatorMoves(loop), ...(isOwn ? await new InvariantSearch(session, goal, loop, isSpent).move() : [])];
}
