import Lean
/-!
A quick test of whether a fact may fit a term, by their constants alone. It needs no elaboration, so indexing a library
for it takes a fraction of the time that a discrimination tree does. Unification then decides on the few that pass.
-/
namespace LemmafleetTool
open Lean Meta

/-- A part of a fact: its conclusion, a side of that, its first hypothesis, or the term whose values it lists. -/
inductive Part where
  | conclusion | left | right | premise | subject
  deriving BEq, Inhabited

structure Pattern where
  /-- The fact's number in the library. -/
  item : Nat
  part : Part
  /-- The fact's variables are loose in it. -/
  term : Expr
  deriving Inhabited

def Pattern.head (pattern : Pattern) : Name := pattern.term.getAppFn.constName?.getD .anonymous

/-- Spells `≥`, `>` and `≠` as `≤`, `<` and `¬ =`. -/
def plainly (term : Expr) : Expr :=
  match term.consumeMData with
  | .app (.app (.app (.app (.const ``GE.ge levels) type) inst) a) b => mkApp4 (.const ``LE.le levels) type inst b a
  | .app (.app (.app (.app (.const ``GT.gt levels) type) inst) a) b => mkApp4 (.const ``LT.lt levels) type inst b a
  | .app (.app (.app (.const ``Ne levels) type) a) b => mkNot (mkApp3 (.const ``Eq levels) type a b)
  | other => other

def sidesOf (statement : Expr) : Option (Expr × Expr) := (statement.eq?.map (·.2)) <|> statement.iff?

/-- The explicit arguments that nothing after them depends on, which in a theorem are its hypotheses. -/
def premisesOf : Expr → List Expr
  | .forallE _ domain body info => if info.isExplicit && !body.hasLooseBVar 0 then domain :: premisesOf body else premisesOf body
  | _ => []

/-- What the first alternative of a disjunction gives the value of, as `|a|` in `|a| = a ∨ |a| = -a`. -/
def listedTerm (statement : Expr) : Option Expr := do
  let_expr Or first _ := statement | none
  (sidesOf (first.and?.map (·.1) |>.getD first)).map (·.1)

def patternsOf (item : Nat) (type : Expr) : List Pattern :=
  let rigid (parts : List (Part × Expr)) : List Pattern :=
    parts.filterMap fun (part, term) => if (plainly term).getAppFn.isConst then some ⟨item, part, plainly term⟩ else none
  let conclusion := type.getForallBody.consumeMData
  let sides := rigid <| (sidesOf conclusion).toList.flatMap fun (left, right) => [(.left, left), (.right, right)]
  let others := (premisesOf type).head?.toList.map (.premise, ·) ++ (listedTerm conclusion).toList.map (.subject, ·)
  rigid others ++ if sides.isEmpty then rigid [(.conclusion, conclusion)] else sides

/-- A term of a goal, as patterns are compared with it. -/
inductive Outline where
  /-- An instance or a proof, which may be spelt in many ways. -/
  | anything
  /-- A variable or a binder, which only a pattern's variable fits. -/
  | other
  | number (value : Nat)
  | applied (head : Name) (arguments : Array Outline)
  deriving Inhabited

def Outline.of (term : Expr) : (depth : Nat := 5) → MetaM Outline
  | 0 => return .anything
  | depth + 1 => do
    let term := plainly term
    if let some value := term.rawNatLit? then return .number value
    let some head := term.getAppFn.constName? | return .other
    let parameters := (← getFunInfoNArgs term.getAppFn term.getAppNumArgs).paramInfo
    .applied head <$> term.getAppArgs.mapIdxM fun place argument =>
      if parameters[place]?.any fun one => one.isInstImplicit || one.isProp then pure .anything else Outline.of argument depth

/-- Zero if the pattern cannot fit, and otherwise one more than the number of its constants that were compared. -/
partial def Outline.fit (outline : Outline) (pattern : Expr) : Nat :=
  let pattern := plainly pattern
  match pattern.getAppFn, outline with
  | _, .anything => 1
  | .lit (.natVal wanted), .number value => if wanted == value then 1 else 0
  | .const name _, .applied head arguments =>
    if name == head && pattern.getAppNumArgs == arguments.size then fitAll arguments pattern arguments.size 2 else 0
  | .const .., _ => 0
  | _, _ => 1
where
  fitAll (arguments : Array Outline) : Expr → Nat → Nat → Nat
    | .app function argument, place + 1, sum =>
      match arguments[place]!.fit argument with
      | 0 => 0
      | found + 1 => fitAll arguments function place (sum + found)
    | _, _, sum => sum

end LemmafleetTool
