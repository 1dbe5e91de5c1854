import { beforeAll, expect, it } from "vitest";
import { textOf } from "../../../assistants/lean/search/action.js";
import { openLean } from "../../support/lean.js";

// The constants are opaque, so that only the named facts can prove anything of them.
const MAIN = `opaque Below : Nat → Nat → Prop
opaque Good : Nat → Prop
opaque f : Nat → Nat
opaque g : Nat → Nat
inductive Path (r : Nat → Nat → Prop) : Nat → Nat → Prop
  | refl (a) : Path r a a
  | tail {a b c} : Path r a b → r b c → Path r a c
theorem Path.single {r a b} (h : r a b) : Path r a b := sorry
theorem Path.head {r a b c} (h : r a b) (p : Path r b c) : Path r a c := sorry
theorem below_trans {a b c} (h : Below a b) (k : Below b c) : Below a c := sorry
theorem below_f (a) : Below a (f a) := sorry
theorem chained {a b} (h : Below a b) : Below a (f b) := sorry
theorem witness (a : Nat) : ∃ b, Below (g a) b ∧ b = f (g a) := sorry
theorem early : Good 1 := sorry
theorem late : Good 1 := sorry
`;

let demo: Awaited<ReturnType<typeof openLean>>;
beforeAll(async () => {
  demo = await openLean({ "Demo/Main.lean": MAIN });
});

async function proofOf(name: string, rules = {}, effort = 1) {
  return (await (await demo.checker(name, rules)).search(effort))?.body;
}

it("applies a type's constructors, also under an induction", async () => {
  expect(await proofOf("Path.single")).toBeDefined();
  expect(await proofOf("Path.head")).toContain("induction p");
});

it("takes the middle term of a transitivity from a hypothesis", async () => {
  expect(await proofOf("chained")).toMatch(/below_trans.*below_f|below_f.*below_trans/s);
});

it("takes a witness from the goal's own terms", async () => {
  expect(await proofOf("witness")).toContain("below_f");
});

it("uses an earlier theorem by name, and never itself, a later one or a forbidden one", async () => {
  expect(await proofOf("late")).toBe(":= by exact early");
  expect(await proofOf("early", {}, 0.2)).toBeUndefined();
  expect(await proofOf("late", { forbidden: ["early"] }, 0.2)).toBeUndefined();
});

it("keeps an empty list that is part of a term", () => {
  expect(textOf({ head: "refine ⟨[], ?_⟩" })).toBe("refine ⟨[], ?_⟩");
  expect(textOf({ head: "simp_all []; omega", names: [] })).toBe("simp_all; omega");
  expect(textOf({ head: "simp_all []; omega", names: ["f", "g"] })).toBe("simp_all [f, g]; omega");
});
