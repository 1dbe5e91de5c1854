import { beforeAll, expect, it } from "vitest";
import { openLean } from "../../support/lean.js";

// The constants are opaque, so that only the named facts can prove anything of them.
const MAIN = `opaque Sorted : List Nat → Prop
opaque Holds : Nat → List Nat → Prop
opaque least (l : List Nat) (he : l ≠ []) : Nat
opaque leastD (l : List Nat) (fallback : Nat) : Nat
theorem least_eq_leastD {l he fallback} : least l he = leastD l fallback := sorry
theorem holds_least {l} (hs : Sorted l) {he} : Holds (least l he) l := sorry
theorem holds_leastD {l} (hs : Sorted l) (he : l ≠ []) {fallback} : Holds (leastD l fallback) l := sorry

opaque minOf {α} [Ord α] (a : α) (l : List α) : α := a
abbrev maxOf {α} [o : Ord α] (a : α) (l : List α) : α := @minOf α o.opposite a l
theorem minOf_le_self {α} [Ord α] (a : α) (l) : (compare (minOf a l) a).isLE := sorry
theorem self_le_maxOf {α} [Ord α] (a : α) (l) : (compare a (maxOf a l)).isLE := sorry
opaque lowest {β α} [Ord α] (b : β) (a : α) : α := a
abbrev highest {β α} [o : Ord α] (b : β) (a : α) : α := @lowest β α o.opposite b a
theorem min_bound {β α} [Ord α] (b : β) (a : α) : (compare (lowest b a) a).isLE := sorry
theorem max_bound {β α} [Ord α] (b : β) (a : α) : (compare a (highest b a)).isLE := sorry

opaque Below : Nat → Nat → Prop
opaque Small : Nat → Prop
opaque scale : Nat → Nat → Nat
def Rising (f : Nat → Nat) := ∀ ⦃a b⦄, Below a b → Below (f a) (f b)
theorem scale_below {a b c d} (h : Below a b) (k : Below c d) (s : Small a) (t : Small d) : Below (scale a c) (scale b d) := sorry
theorem rising_scale {f g} (hf : Rising f) (hg : Rising g) (sf : ∀ x, Small (f x)) (sg : ∀ x, Small (g x))
  {a b} (h : Below a b) : Below ((fun x => scale (f x) (g x)) a) ((fun x => scale (f x) (g x)) b) := sorry

opaque Reaches : Nat → Nat → Prop
opaque next : Nat → Nat
instance : Trans Reaches Reaches Reaches := ⟨sorry⟩
theorem reaches_next (a) : Reaches a (next a) := sorry
theorem reaches_next_next (a) : Reaches a (next (next a)) := sorry

opaque Bag : Type
opaque Bag.Has : Bag → Nat → Prop
opaque Bag.Within : Bag → Bag → Prop
instance : LE Bag := ⟨Bag.Within⟩
opaque Heap : Type
opaque Heap.Has : Heap → Nat → Prop
opaque Heap.Within : Heap → Heap → Prop
instance : LE Heap := ⟨Heap.Within⟩
theorem Bag.subset_iff {a b : Bag} : a ≤ b ↔ ∀ x, a.Has x → b.Has x := sorry
theorem Heap.subset_def {a b : Heap} : a ≤ b ↔ ∀ x, a.Has x → b.Has x := sorry
theorem heap_le_heap (heap : Bag → Heap) (has : ∀ a x, (heap a).Has x ↔ a.Has x) {a b} : heap a ≤ heap b ↔ a ≤ b := sorry
`;

let demo: Awaited<ReturnType<typeof openLean>>;
beforeAll(async () => {
  demo = await openLean({ "Demo/Main.lean": MAIN });
});

async function proofOf(name: string, effort = 1) {
  return (await (await demo.checker(name)).search(effort))?.body;
}

it("proves a lemma from its like about another function, through an equation that takes a proof", async () => {
  expect(await proofOf("holds_leastD", 0.1)).toMatch(/least_eq_leastD.*holds_least/s);
});

it("proves a statement about a comparison by its mirror image", async () => {
  expect(await proofOf("self_le_maxOf")).toContain("minOf_le_self");
});

it("turns round the order of a type that is not the first", async () => {
  expect(await proofOf("max_bound")).toContain("min_bound (α := α)");
});

it("proves a lemma's premises by hypotheses that are applied to one another", async () => {
  expect(await proofOf("rising_scale")).toContain("exact scale_below (hf h) (hg h) (sf _) (sg _)");
});

it("chains facts about a relation", async () => {
  expect(await proofOf("reaches_next_next")).toContain("Trans.trans");
});

it("compares two collections element by element", async () => {
  expect(await proofOf("heap_le_heap")).toMatch(/Heap.subset_def, Bag.subset_iff/);
});
