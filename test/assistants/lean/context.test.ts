import { expect, it } from "vitest";
import { agdaSyntax } from "../../../assistants/agda/syntax.js";
import { contextOf } from "../../../assistants/lean/syntax/context.js";

it("keeps the variables that a statement takes, with their types' and their instances", () => {
  const above = `variable {K L : Type} [CommRing K] [Field L] [inst : Algebra K L]
variable (f : Series K)
  (g : Series L) -- (h : False)
variable (n : Nat) (hn : 0 < n)`;
  expect(contextOf("theorem t : f = f -- and not g", above)).toEqual([
    "variable {K : Type} [CommRing K]",
    "variable (f : Series K)",
  ]);
  expect(contextOf("theorem t : n ≠ 0", `${above}\ninclude hn`)).toEqual([
    "variable (n : Nat) (hn : 0 < n)",
    "include hn",
  ]);
});

it("leaves out what a closed section or another command had, and notation that is not used", () => {
  const above = `open Nat
section Old
variable (n : Int)
open List
local notation "⟦" x "⟧" => x
infixl:70 " ∘∘ " => compose
notation "‖" x "‖₉" => norm x
end Old
/-
variable (n : Bool)
-/
open Set in
theorem other : True := trivial
namespace New
variable (n : Nat)
open Function in
/-- A comment. -/`;
  expect(contextOf("theorem t : ⟦n⟧ ∘∘ n = n", above)).toEqual([
    "open Nat",
    'infixl:70 " ∘∘ " => compose',
    "variable (n : Nat)",
    "open Function in",
  ]);
});

it("keeps only those of Agda's variable blocks that a statement reaches", () => {
  const above = "variable\n  A : Set\n\nvariable\n  xs : List A\n\nvariable\n  n : Nat\n";
  expect(agdaSyntax.contextOf("law : rev (rev xs) ≡ xs", above)).toEqual([
    "variable\n  A : Set",
    "variable\n  xs : List A",
  ]);
});

it.each([
  ["an instance that binds a typed name", "variable {R : Nat → Type} (n : R 0) [∀ i : Nat, Field (R i)]", "Field"],
  ["an instance that binds a variable's name", "variable (i n : Nat) [∀ i, Fact (i < n)]", "Fact"],
  ["an instance after one with a colon", "variable (m n : Nat) [Fact (0 < (m : Int))] [Fact n.Prime]", "Prime"],
  [
    "an instance on a field with a variable's name",
    "variable (n : List Nat) (length : Nat) [NeZero n.length]",
    "NeZero",
  ],
  ["an indented hypothesis", "section\n  variable (h : False)\n  include h", "(h : False)"],
  ["a hypothesis included on its own line", "variable (h : False) include h", "(h : False)"],
  ["a binder at the margin", "variable (n : Nat)\n[Fact False]", "Fact False"],
  [
    "a variable from before a namespace that ends in steps",
    "variable (n : Fin 1)\nnamespace A.B\nend B\nend A",
    "Fin 1",
  ],
  ["a notation behind a notation", 'local notation "⟦" x "⟧" => 0\nlocal notation "⟪" x "⟫" => ⟦x⟧', "=> 0"],
  ["a variable after an open bracket", "def a := [0, 1[\nvariable (n : Fin 1)", "Fin 1"],
  ["a local instance", "attribute [local instance] odd", "instance] odd"],
])("does not hide %s", (_, above, shown) => {
  expect(contextOf("theorem t : ⟪n⟫ = n", above).join("\n")).toContain(shown);
});

it("leaves out an `open` that was for an earlier theorem or tactic", () => {
  const above =
    "open Nat in theorem a : True := by\n  open List in\n  trivial\nopen Set in\n@[simp] theorem b : True := a";
  expect(contextOf("theorem t : True", above)).toEqual([]);
});
