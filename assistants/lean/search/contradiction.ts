import type { GoalSession } from "./session.js";

const CLOSERS = ["omega", "contradiction", "simp_all", "linarith", "grind"];
const HEARTBEATS = 5000;

/** A tactic that derives `False` from the statement's hypotheses alone, without its conclusion. */
export async function findContradiction(session: GoalSession): Promise<string | undefined> {
  const goalAfter = async (goal: number | undefined, tactic: string): Promise<number | undefined> =>
    goal === undefined ? undefined : (await session.step(goal, tactic, HEARTBEATS)).goals?.[0];

  const conclusion = await goalAfter(session.holes[0]?.goals[0], "intros");
  if (conclusion === undefined) return undefined;
  const shape = await session.describe(conclusion);
  // A statement that concludes `False` says outright that its hypotheses contradict each other.
  if (!shape || shape.head === "False" || !shape.locals.some(({ fact }) => fact)) return undefined;
  const absurdity = await goalAfter(conclusion, "exfalso");
  if (absurdity === undefined) return undefined;
  for (const closer of CLOSERS) {
    if ((await session.step(absurdity, closer, HEARTBEATS)).goals?.length === 0) return `intros; exfalso; ${closer}`;
  }
  return undefined;
}
