import { readFileSync } from "node:fs";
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
theorem f_choice (a) : f a = a ∨ f a = a + 2 := sorry
theorem by_choice (a) (h : Good a) (k : Good (a + 2)) : Good (f a) := sorry
opaque Bag : Type
opaque Bag.size : Bag → Nat
opaque Bag.Empty : Bag → Prop
opaque Bag.Grows : Bag → Bag → Prop
@[elab_as_elim] theorem Bag.induction_on {P : Bag → Prop} (b) (empty : ∀ b, b.Empty → P b) (grow : ∀ a b, a.Grows b → P a → P b) : P b := sorry
theorem bag_even (e : ∀ b : Bag, b.Empty → b.size = 0) (s : ∀ a b : Bag, a.Grows b → b.size = a.size + 2) (b : Bag) : b.size % 2 = 0 := sorry
class Order (α : Type) where below : α → α → Prop
def Dual (α : Type) := α
postfix:max "ᵒᵈ" => Dual
instance {α} [o : Order α] : Order αᵒᵈ := ⟨fun a b => o.below b a⟩
theorem has_upper {α} [Order α] (a : α) : ∃ b, Order.below a b := sorry
theorem has_lower {α} [Order α] (a : α) : ∃ b, Order.below b a := sorry
opaque Fine : Nat → Prop
opaque Fair : Nat → Prop
opaque Fit : Nat → Prop
axiom fit_of_fine {a} (h : Fine a) : Fit a
theorem fair_of_fine {a} (h : Fine a) : Fair a := sorry
theorem fit_of_fair {a} (h : Fair a) : Fit a := sorry
theorem fit_again (a) : Fine a → Fit a := sorry
opaque Raw : Nat → Prop
opaque Ripe : Nat → Prop
opaque Ready : Nat → Prop
opaque Served : Nat → Prop
theorem raw_all (a) : Raw a := sorry
theorem ripe_of_raw {a} (h : Raw a) : Ripe a := sorry
theorem ready_of_ripe {a} (h : Ripe a) : Ready a := sorry
theorem served_iff_ready {a} : Served a ↔ Ready a := sorry
axiom served_of_ready {a} (h : Ready a) : Served a
theorem served_of (a) : Served a := sorry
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

it("splits on a lemma that lists the values of a term", async () => {
  expect(await proofOf("by_choice")).toContain("f_choice");
});

it("inducts by a type's own principle", async () => {
  expect(await proofOf("bag_even")).toContain("induction b using Bag.induction_on");
});

it("proves a statement about an order by its mirror image", async () => {
  expect(await proofOf("has_lower")).toContain("has_upper (α := αᵒᵈ)");
});

it("uses an earlier theorem by name, and never itself, a later one or a forbidden one", async () => {
  expect(await proofOf("late")).toBe(":= by exact early");
  expect(await proofOf("early", {}, 0.2)).toBeUndefined();
  expect(await proofOf("late", { forbidden: ["early"] }, 0.2)).toBeUndefined();
});

it("looks further below its first move when a proof is turned down", async () => {
  expect(await proofOf("fit_again", { allowAxioms: ["fit_of_fine"] })).toContain("fit_of_fine");
  expect(await proofOf("fit_again")).toContain("fit_of_fair");
});

it("reaches a proved goal by another move when the first is turned down", async () => {
  expect(await proofOf("served_of", { allowAxioms: ["served_of_ready"] })).toContain("served_of_ready");
  expect(await proofOf("served_of")).toContain("served_iff_ready");
});

it("unfolds a definition that has many lemmas, beside a recursive one that has few", async () => {
  const exampleText = (name: string) =>
    readFileSync(`examples/lean/Example/${name}.lean`, "utf8").replaceAll("import Example.", "import Demo.");
  const example = await openLean({ "Demo/Lists.lean": exampleText("Lists"), "Demo/Trees.lean": exampleText("Trees") });
  expect(await (await example.checker("Example.Tree.toList_mirror")).search(1)).toBeDefined();
});

it("keeps an empty list that is part of a term", () => {
  expect(textOf({ head: "refine ⟨[], ?_⟩" })).toBe("refine ⟨[], ?_⟩");
  expect(textOf({ head: "simp_all []; omega", names: [] })).toBe("simp_all; omega");
  expect(textOf({ head: "simp_all []; omega", names: ["f", "g"] })).toBe("simp_all [f, g]; omega");
});
