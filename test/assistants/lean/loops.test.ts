import { beforeAll, expect, it } from "vitest";
import { CONTINUED, linesOf, oneLine } from "../../../assistants/lean/search/script.js";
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

it("unfolds a library's definition that has no lemmas", async () => {
  expect(await proofOf("without_lemmas")).toContain("Array.eraseIdx!");
});

it("breaks a long tactic's lines only where it is written down, and closes an open `by` on one line", () => {
  const script = { tactic: `suffices p →${CONTINUED}q by simp_all`, cases: [{ tactic: "grind", cases: [] }] };
  expect(linesOf(script)).toEqual(["suffices p →", "    q by simp_all", "grind"]);
  expect(oneLine(script)).toBe("(suffices p → q by simp_all); grind");
});
