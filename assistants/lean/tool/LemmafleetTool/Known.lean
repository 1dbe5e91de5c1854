import LemmafleetTool.Describe
/-! What a goal's hypotheses say, at once or after one small step. These are what a fact's premises are proved by. -/
namespace LemmafleetTool
open Lean Meta

/-- Something that is known in a goal, and the text of its proof. -/
structure Known where
  text : String
  proof : Expr
  type : Expr

def Known.of (text : String) (proof : Expr) : MetaM Known :=
  return { text, proof, type := (← Core.betaReduce (← instantiateMVars (← inferType proof))).cleanupAnnotations }

/-- The parts of a conjunction, an equation turned round, and what a strict inequality gives where the library says so. -/
def Known.fields (one : Known) : MetaM (Array Known) := do
  let rules := match_expr one.type with
    | And _ _ => #[("1", ``And.left), ("2", ``And.right)]
    | Eq _ _ _ => #[("symm", ``Eq.symm)]
    | Ne _ _ _ => #[("symm", ``Ne.symm)]
    | LT.lt _ _ _ _ => #[("le", `LT.lt.le), ("ne'", `LT.lt.ne')]
    | _ => #[]
  rules.filterMapM fun (field, rule) => do
    unless (← getEnv).contains rule do return none
    within 60 none do Known.of s!"{one.text}.{field}" (← mkAppM rule #[one.proof])

/-- A hypothesis whose only explicit argument is a premise, as that of `Monotone f` is, applied to each other that fits. -/
def Known.appliedTo (one : Known) (others : Array Known) : MetaM (Array Known) := do
  let .forallE _ _ _ kind ← withDefault (unfolded one.type) | return #[]
  if kind.isExplicit then return #[]
  others.filterMapM fun other => within 20 none <| withNewMCtxDepth do
    let (arguments, kinds, _) ← forallMetaTelescope (← withDefault (unfolded one.type))
    let #[(premise, _)] := (arguments.zip kinds).filter (·.2.isExplicit) | return none
    unless ← isProof premise <&&> isDefEq premise other.proof do return none
    let proof ← instantiateMVars (mkAppN one.proof arguments)
    if proof.hasExprMVar then return none
    withDefault (Known.of s!"({one.text} {other.text})" proof)

/-- The hypotheses that have a name, the latest first, and then what follows from them in one step. -/
def knownFacts : MetaM (Array Known) := do
  let named ← (← hypotheses).reverse.filterM fun one => pure !one.userName.hasMacroScopes <&&> isProp one.type
  let stated ← (named.extract 0 12).mapM fun one => Known.of (toString one.userName) one.toExpr
  return stated ++ (← stated.flatMapM (·.fields)) ++ ((← stated.flatMapM (·.appliedTo stated)).extract 0 6)

/-- Its proof of a statement. One that holds of all values, with no condition, is taken at those that the statement has. -/
def Known.proving (one : Known) (wanted : Expr) : MetaM (Option Expr) := do
  if ← isDefEq wanted one.type then return one.proof
  unless one.type.isForall do return none
  let (arguments, _, conclusion) ← forallMetaTelescope one.type
  if conclusion.getAppFn.isMVar || (← arguments.anyM isProof) || !(← isDefEq wanted conclusion) then return none
  let proof ← instantiateMVars (mkAppN one.proof arguments)
  return if proof.hasExprMVar then none else some proof

def explicitCount : Expr → Nat
  | .forallE _ _ body kind => explicitCount body + kind.isExplicit.toNat
  | _ => 0

/-- The text of a proof that `Known.proving` gave. -/
def textOfKnown (known : Array Known) (proof : Expr) : Option String :=
  (known.find? (·.proof == proof)).map (·.text) <|> (known.find? (·.proof == proof.getAppFn)).map fun one =>
    s!"({" ".intercalate (one.text :: List.replicate (explicitCount one.type) "_")})"

end LemmafleetTool
