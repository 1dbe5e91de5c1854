import type { GoalSession } from "./session.js";

const NUMBERS = ["0", "1", "2"];
/** Small values, by the kind of argument that the statement takes next. */
const VALUES: Record<string, string[]> = {
  Type: ["Nat", "Int"],
  Prop: ["True", "False"],
  instance: ["inferInstance"],
  proof: ["(by decide)"],
  function: ["(fun x => x)", "(fun _ => default)"],
  Nat: [...NUMBERS, "3"],
  Int: [...NUMBERS, "(-1)"],
  Bool: ["false", "true"],
  List: ["[]", "[0]", "[0, 1]", "[1, 0, 0]", "[default]"],
  Array: ["#[]", "#[0]", "#[0, 1]"],
  Option: ["none", "(some 0)"],
  String: ['""', '"a"'],
};
/** Ways to find a contradiction in `h`, the statement with all its arguments given. */
const FINISHES = ["revert h; decide", "omega", "norm_num at h"];
const MOST_STEPS = 150;
const HEARTBEATS = 300;

/** Applies the statement to small values, and asks whether what is left is plainly false. */
export async function findCounterexample(
  session: GoalSession,
  passes: (proof: string) => Promise<boolean>,
): Promise<string | undefined> {
  let stepsLeft = MOST_STEPS;

  /** The goals that a tactic leaves, or null if it fails. */
  async function step(goal: number, tactic: string): Promise<number[] | null> {
    if (stepsLeft === 0) return null;
    stepsLeft--;
    return (await session.step(goal, tactic, HEARTBEATS)).goals;
  }

  /** Tries all ways to give the claim further arguments after `values`, depth first. */
  async function explore(withClaim: number, values: readonly string[]): Promise<string | undefined> {
    const application = `have h := ${["@claim", ...values].join(" ")}`;
    const goal = (await step(withClaim, application))?.[0];
    if (goal === undefined) return undefined;
    const binder = (await session.describe(goal))?.locals.at(-1)?.binder;
    if (!binder) return contradict(goal, application);
    for (const value of VALUES[binder] ?? [...NUMBERS, "default"]) {
      const proof = await explore(withClaim, [...values, value]);
      if (proof) return proof;
    }
    return undefined;
  }

  async function contradict(goal: number, application: string): Promise<string | undefined> {
    for (const finish of FINISHES) {
      const proof = [":= by", "intro claim", application, ...finish.split("; ")].join("\n  ");
      const isClosed = (await step(goal, finish))?.length === 0;
      if (isClosed && (await passes(proof))) return proof;
    }
    return undefined;
  }

  const negation = session.holes[0]?.goals[0];
  if (negation === undefined) return undefined;
  const withClaim = (await step(negation, "intro claim"))?.[0];
  return withClaim === undefined ? undefined : explore(withClaim, []);
}
