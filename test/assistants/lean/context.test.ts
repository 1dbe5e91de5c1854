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
