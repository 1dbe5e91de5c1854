import { beforeAll, expect, it } from "vitest";
import { loopMoves } from "../../../assistants/lean/search/loops.js";
import type { NamedGoal } from "../../../assistants/lean/search/names.js";
import { CONTINUED, firstOf, linesOf, oneLine } from "../../../assistants/lean/search/script.js";
import type { GoalSession } from "../../../assistants/lean/search/session.js";
import { openLean } from "../../support/lean.js";

const MAIN = `def weigh : List Nat → Nat → Nat
  | [], total => total
  | x :: xs, total => weigh xs (total + 2 * x)
theorem weigh_eq (xs : List Nat) : weigh xs 0 = 2 * xs.sum := sorry

def peak (f : Nat → Nat) (n i best : Nat) : Nat := if i < n then peak f n (i + 1) (max best (f i)) else best
theorem le_peak (f : Nat → Nat) (n : Nat) : ∀ j < n, f j ≤ peak f n 0 0 := sorry
theorem entry_le (f : Nat → Nat) (n j : Nat) (h : j < n) : f j ≤ peak f n 0 0 := sorry
theorem peak_le (f : Nat → Nat) (n : Nat) : ∀ j < n, peak f n 0 0 ≤ f j := sorry

def seek (p : Nat → Bool) (n i : Nat) : Bool := if i < n then (if p i then true else seek p n (i + 1)) else false
theorem seek_iff (p : Nat → Bool) (n : Nat) : seek p n 0 = true ↔ ∃ j, j < n ∧ p j = true := sorry

def crest (f : Nat → Nat) (n «the index» best? : Nat) (inv : Bool) : Nat :=
  if «the index» < n then crest f n («the index» + 1) (max best? (f «the index»)) (!inv) else best?
theorem le_crest (f : Nat → Nat) (n : Nat) (b : Bool) : ∀ j < n, f j ≤ crest f n 0 0 (!b) := sorry

theorem two_loops (xs ys : List Nat) : weigh xs 0 = 2 * xs.sum ∧ weigh ys 0 = 2 * ys.sum := sorry

def wrap : Nat → (Nat → String) → String
  | 0, k => k 0
  | n + 1, k => wrap n fun m => k (m + 1)
theorem wrap_eq (n : Nat) : wrap n toString = "" := sorry

theorem without_lemmas (a : Array Nat) (h : 0 < a.size) : (a.eraseIdx! 0).size = a.size - 1 := sorry
`;

let demo: Awaited<ReturnType<typeof openLean>>;
beforeAll(async () => {
  demo = await openLean({ "Demo/Main.lean": MAIN });
});

async function proofOf(name: string, rules = {}, effort = 1) {
  return (await (await demo.checker(name, rules)).search(effort))?.body;
}

it("generalizes an accumulator before an induction", async () => {
  expect(await proofOf("weigh_eq")).toMatch(/suffices ∀ \((\w+) : Nat\), weigh xs \1 = \1 \+/);
});

it("finds the invariant of an accumulator in what the goal says of the result", async () => {
  expect(await proofOf("le_peak")).toMatch(/k < i → k < n → f k ≤ best.*fun_induction peak/s);
  expect(await proofOf("entry_le", { forbidden: ["le_peak"] })).toContain("j < i → f j ≤ best");
});

it("finds the invariant of a search", async () => {
  expect(await proofOf("seek_iff")).toMatch(/k < i → ¬.*fun_induction seek/s);
});

it("proves nothing from a guess that a turn of the loop breaks", async () => {
  expect(await proofOf("peak_le", {}, 0.2)).toBeUndefined();
});

it("does not fail on a start that is named like a member of every object", async () => {
  expect(await proofOf("wrap_eq", {}, 0.5)).toBeUndefined();
});

it("takes a loop's variables and starts however they are spelt", async () => {
  expect(await proofOf("le_crest")).toMatch(/from this 0 0 \(!b\).*intro «the index» best\? inv inv1/s);
});

it("generalizes each loop of a conjunction in its own part", async () => {
  expect(await proofOf("two_loops", { forbidden: ["weigh_eq"] })).toMatch(/suffices.*weigh xs.*suffices.*weigh ys/s);
});

it("tries no more guesses once the search's heartbeats are spent", async () => {
  let steps = 0;
  const step = async () => ({ goals: null, cost: ++steps, said: "" });
  const goal = { goal: 0, shape: { definitions: [{ name: "f", own: true }] } } as NamedGoal;
  const loop = { name: "f", changing: [], call: "f", claim: "p", guesses: ["a", "b", "c"], equation: null };
  expect(await loopMoves({ step } as unknown as GoalSession, goal, loop, () => steps >= 1)).toEqual([]);
  expect(steps).toBe(1);
});

it("gives a long alternative of `first` its own lines", () => {
  const long = `suffices ${"p ∧ ".repeat(20)}q by simp_all`;
  const short = { tactic: "omega", cases: [] };
  const lines = firstOf([short, { tactic: long, cases: [short] }, short]);
  expect(lines).toEqual(["first", "| omega; done", `| ${long}`, "  omega", "  done"]);
});

it("unfolds a library's definition that has no lemmas", async () => {
  expect(await proofOf("without_lemmas")).toContain("Array.eraseIdx!");
});

it("breaks a long tactic's lines only where it is written down, and closes an open `by` on one line", () => {
  const script = { tactic: `suffices p →${CONTINUED}q by simp_all`, cases: [{ tactic: "grind", cases: [] }] };
  expect(linesOf(script)).toEqual(["suffices p →", "    q by simp_all", "grind"]);
  expect(oneLine(script)).toBe("(suffices p → q by simp_all); grind");
});
