// Turns what the search has found into the script that is written down, without what the proof does not need.
import { type Action, textOf } from "./action.js";
import { oneLine, type Script } from "./script.js";
import type { GoalSession } from "./session.js";

/** An action on a goal, and a derivation for each goal that it leaves. */
export interface Derivation {
  goal: number;
  /** What `rename_i` was given to make the goal. */
  newNames?: readonly string[];
  action: Action;
  cases: Derivation[];
  /** The constants of a closer's proof. */
  cited?: readonly string[];
}

const CHECK_HEARTBEATS = 20_000;
/** What closes every case of a move may close its goal as well, and the move is then left out. */
const NEEDLESS_SPLIT_HEARTBEATS = 2500;

async function closes(session: GoalSession, goal: number, tactic: string, heartbeats: number): Promise<boolean> {
  return (await session.step(goal, tactic, heartbeats)).goals?.length === 0;
}

/** Keeps the names that the proof cites, if they are enough, and then drops each that it does not need. */
async function shortened(session: GoalSession, { goal, action, cited = [] }: Derivation): Promise<string> {
  const { head, heartbeats } = action;
  if (!action.names) return head;
  let names = action.names;
  const tryWith = async (fewer: string[]): Promise<void> => {
    if (fewer.length < names.length && (await closes(session, goal, textOf({ head, names: fewer }), heartbeats)))
      names = fewer;
  };
  const isCited = (name: string): boolean =>
    cited.some((constant) => `.${constant}.`.includes(`.${name.replace("← ", "").replace(/ .*/s, "")}.`));
  if (names.length > 2) await tryWith(names.filter(isCited));
  for (const name of names.toReversed()) await tryWith(names.filter((other) => other !== name));
  return textOf({ head, names });
}

/** The search names every variable that a move brings in, and a proof mentions few of them. */
function withNeededNames(names: readonly string[], script: Script): Script {
  const words = new Set(oneLine(script).split(/[^\p{L}\p{N}_']+/u));
  const needed = names.map((name) => (words.has(name) ? name : "_"));
  const first = needed.findIndex((name) => name !== "_");
  return first === -1 ? script : { tactic: `rename_i ${needed.slice(first).join(" ")}`, cases: [script] };
}

/** Two rewrites in a row become one. */
function joined(tactic: string, cases: Script[]): Script {
  const [next, ...others] = cases;
  const rulesOf = (text: string): string | undefined => /^rw \[(.*)\]$/.exec(text)?.[1];
  if (!next || others.length > 0 || !rulesOf(tactic) || !rulesOf(next.tactic)) return { tactic, cases };
  return { tactic: `rw [${rulesOf(tactic)}, ${rulesOf(next.tactic)}]`, cases: next.cases };
}

/** A closer that ends one case is tried on the case before, since cases with one proof are written as one. */
async function scriptOf(session: GoalSession, derivation: Derivation): Promise<Script> {
  const cases: Script[] = [];
  for (const one of derivation.cases.toReversed()) {
    const [next] = cases;
    const isShared = next?.cases.length === 0 && (await closes(session, one.goal, next.tactic, one.action.heartbeats));
    cases.unshift(isShared ? next : await scriptOf(session, one));
  }
  const [first] = cases;
  const isOneCloser = first?.cases.length === 0 && cases.length > 1 && cases.every((one) => one === first);
  if (isOneCloser && (await closes(session, derivation.goal, first.tactic, NEEDLESS_SPLIT_HEARTBEATS)))
    return withNeededNames(derivation.newNames ?? [], first);
  const tactic = cases.length === 0 ? await shortened(session, derivation) : textOf(derivation.action);
  return withNeededNames(derivation.newNames ?? [], joined(tactic, cases));
}

function verbatim({ action, cases, newNames = [] }: Derivation): Script {
  const script = { tactic: textOf(action), cases: cases.map(verbatim) };
  return newNames.length === 0 ? script : { tactic: `rename_i ${newNames.join(" ")}`, cases: [script] };
}

/** Leaving a variable without a name can change what a later `rename_i` means, so such a script is run again. */
export async function writtenDown(session: GoalSession, goal: number, derivation: Derivation): Promise<Script> {
  const script = await scriptOf(session, derivation);
  const text = oneLine(script);
  const isSound = !text.includes("rename_i") || (await closes(session, goal, text, CHECK_HEARTBEATS));
  return isSound ? script : verbatim(derivation);
}
