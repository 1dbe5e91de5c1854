import Lean
/-! The bodies of a command, which are what a patch replaces, and the holes that are written in them. -/
namespace LemmafleetTool
open Lean

def isBody (stx : Syntax) : Bool :=
  [``Parser.Command.declValSimple, ``Parser.Command.declValEqns, ``Parser.Command.whereStructInst].contains stx.getKind

def holdsStructure (holder : Syntax) : Bool := holder.isOfKind ``Parser.Command.structure

partial def defaultsIn (stx : Syntax) : Array Syntax :=
  if stx.isOfKind ``Parser.Term.binderDefault then #[stx] else stx.getArgs.flatMap defaultsIn

/-- The body of a structure reaches from the first default of a field to the last. -/
def fieldDefaults (holder : Syntax) : Option Syntax := do
  let defaults := defaultsIn (← holder.find? (·.isOfKind ``Parser.Command.structFields))
  if defaults.isEmpty then none else mkNullNode defaults

partial def apartFromDefaults (stx : Syntax) : Syntax :=
  if stx.isOfKind ``Parser.Term.binderDefault then .missing else stx.modifyArgs (·.map apartFromDefaults)

/-- Each body with the node that holds it. Looking for bodies, not for `theorem`, also finds a project's own `lemma`. -/
partial def bodies (stx : Syntax) : Array (Syntax × Syntax) :=
  if stx.isQuot then #[]
  else if holdsStructure stx then (fieldDefaults stx).toArray.map (stx, ·)
  else stx.getArgs.flatMap fun child =>
    if isBody child then #[(stx, child)]
    -- The body of an `opaque` is optional.
    else if child.isOfKind nullKind && child.getNumArgs == 1 && isBody child[0] then #[(stx, child[0])]
    else bodies child

def isHole (stx : Syntax) : Bool :=
  [``Parser.Term.sorry, ``Parser.Tactic.tacticSorry, ``Parser.Tactic.tacticAdmit].contains stx.getKind

partial def holesIn (stx : Syntax) : Array Syntax :=
  if isHole stx then #[stx] else if stx.isQuot then #[] else stx.getArgs.flatMap holesIn

def holdsExample (holder : Syntax) : Bool := holder.isOfKind ``Parser.Command.example

end LemmafleetTool
