import LemmafleetTool.Known
import LemmafleetTool.Library
/-!
The ways to use one fact on a goal, as tactics: to apply it, to rewrite with it, or to draw a conclusion from a hypothesis.
The facts are the goal's hypotheses and those of the library whose patterns fit. Their own hypotheses are taken from the
goal's where those unify, which also settles a variable that the conclusion leaves open, as in transitivity.
-/
namespace LemmafleetTool
open Lean Meta

structure Use where
  tactic : String
  /-- The fact as `simp` and `grind` would be given it. -/
  rule : String
  /-- How many of the fact's hypotheses are left to prove. -/
  premises : Nat
  score : Float
  /-- Uses that leave the same goals have the same. -/
  effect : Nat
  deriving ToJson

/-- A fact with an unknown for each of its arguments. -/
structure Instance where
  /-- Shortening a name takes time, and most facts turn out not to fit. -/
  name : MetaM String
  arguments : Array (Expr × BinderInfo)
  conclusion : Expr

def Instance.of (name : MetaM String) (proof : Expr) : MetaM Instance := do
  let (arguments, kinds, conclusion) ← forallMetaTelescope (← instantiateMVars (← inferType proof)).cleanupAnnotations
  return { name, arguments := arguments.zip kinds, conclusion := conclusion.cleanupAnnotations }

def isOpen (argument : Expr) : MetaM Bool := notM argument.mvarId!.isAssigned

/-- False if the types lack a class that the fact needs. One that cannot be looked for yet is left open. -/
def Instance.findClasses (fact : Instance) : MetaM Bool :=
  fact.arguments.allM fun (argument, kind) => do
    unless kind.isInstImplicit && (← isOpen argument) do return true
    match ← trySynthInstance (← inferType argument) with
    | .some found => withDefault (isDefEq argument found)
    | .none => return false
    | .undef => return true

def Instance.premises (fact : Instance) : MetaM (List Expr) :=
  fact.arguments.toList.filterMapM fun (argument, kind) => do
    return if !kind.isInstImplicit && (← isOpen argument) && (← isProof argument) then some argument else none

/-- Proves all but `most` of the premises by known facts, so that no other unknown is left. Gives those that remain. -/
def Instance.settle (fact : Instance) (known : Array Known) (most : Nat) :
    (premises : List Expr) → (left : Array Expr := #[]) → MetaM (Option (Array Expr))
  | [], left => do
    unless ← fact.findClasses do return none
    let isSettled ← fact.arguments.allM fun (argument, _) => pure (left.contains argument) <||> notM (isOpen argument)
    return if isSettled then some left else none
  | premise :: others, left => do
    let wanted := (← instantiateMVars (← inferType premise)).headBeta
    let before ← getMCtx
    for one in if wanted.getAppFn.isMVar then #[] else known do
      if let some proof ← one.proving wanted then
        premise.mvarId!.assign proof
        if let some found ← fact.settle known most others left then return found
      setMCtx before
    if left.size ≥ most || !fact.arguments.contains (premise, .default) then return none
    fact.settle known most others (left.push premise)

def argumentText (known : Array Known) (spelt : Bool) (argument : Expr) : MetaM String := do
  let value ← instantiateMVars argument
  if value.isMVar then return "?_"
  if let some text := textOfKnown known value then return text
  let some text ← if spelt then shortText value else pure none | return "_"
  return if text.contains ' ' || text.startsWith "-" then s!"({text})" else text

/-- The fact with its explicit arguments and its premises. Those that are no proofs are `_`, unless they are to be `spelt`. -/
def Instance.words (fact : Instance) (known : Array Known) (premises : List Expr) (spelt := false) : MetaM (List String) := do
  let arguments ← fact.arguments.toList.filterMapM fun (argument, kind) => do
    if kind.isExplicit then return some (← argumentText known spelt argument)
    unless premises.contains argument do return none
    return some s!"({(← argument.mvarId!.getDecl).userName} := {← argumentText known false argument})"
  return (← fact.name) :: arguments

def isBlank (word : String) : Bool := word == "_" || word == "?_"

/-- The ways in which a conclusion may prove a target: as it is, turned round, or as one direction of an equivalence. -/
def readingsOf (conclusion : Expr) : List (String × Expr × Option Expr) :=
  ("", conclusion, none) :: match_expr conclusion with
    | Iff left right => [(".symm", mkIff right left, none), (".mpr", left, some right), (".mp", right, some left)]
    | Eq _ left right => [(".symm", mkApp2 conclusion.appFn!.appFn! right left, none)]
    | Ne _ left right => [(".symm", mkApp2 conclusion.appFn!.appFn! right left, none)]
    | And left right => [(".1", left, none), (".2", right, none)]
    | _ => []

def applications (fact : Instance) (known : Array Known) (target : Expr) (most : Nat) (score : Float) : MetaM (List Use) :=
  (readingsOf fact.conclusion).filterMapM fun (field, statement, given) => withoutModifyingMCtx do
    if statement.getAppFn.isMVar || !(← isDefEq statement target) || !(← fact.findClasses) then return none
    let extra ← given.toList.mapM fun type => mkFreshExprMVar (some type)
    let premises ← fact.premises
    let whole := { fact with arguments := fact.arguments ++ extra.map (·, BinderInfo.default) }
    let some left ← whole.settle known most (premises ++ extra) | return none
    let rule ← fact.name
    let words ← fact.words known premises
    let last ← extra.mapM (argumentText known false)
    let inner := " ".intercalate words
    let term := " ".intercalate ((if field != "" && words.length > 1 then s!"({inner}){field}" else inner ++ field) :: last)
    let tactic := if left.isEmpty then s!"exact {term}"
      else if field == "" && words.tail.all isBlank then s!"apply {rule}"
      else s!"refine {term}"
    let supplied := (words.tail ++ last).countP (!isBlank ·)
    let effect ← left.mapM fun premise => do return (← instantiateMVars (← inferType premise)).hash
    return some { tactic, rule, premises := left.size, score := score + 0.05 * supplied.toFloat, effect := (hash effect).toNat }

/-- A part of the goal that a fact may rewrite. -/
structure Spot where
  term : Expr
  scope : LocalContext
  /-- It holds a bound variable, so that `rw` cannot reach it. -/
  isBound : Bool
  /-- The hypothesis that it stands in, if it is not in the target. -/
  hypothesis : Option String

/-- The parts of a term that are neither types, instances nor proofs, outermost first. -/
def spotsIn (term : Expr) (hypothesis : Option String) : MetaM (Array Spot) := do
  let outer ← getLCtx
  let found ← IO.mkRef (#[] : Array Spot)
  let seen ← IO.mkRef ({} : ExprSet)
  within 200 () <| forEachExpr' term fun part => do
    let spots ← found.get
    if spots.size ≥ 40 || (← isProof part) then return false
    if (← isType part <&&> notM (isProp part)) || (← isClass? (← inferType part)).isSome then return false
    if !(← seen.get).contains part && (part.isApp || part.isConst || part.isFVar) then
      found.set (spots.push { term := part, scope := ← getLCtx, isBound := part.hasAnyFVar (!outer.contains ·), hypothesis })
    if part.isApp then seen.modify (·.insert part.appFn!)
    return true
  found.get

/-- `spelt` names the fact's arguments, for a spot that `rw` would not come to first. -/
def rewriting (fact : Instance) (known : Array Known) (spot : Spot) (back spelt : Bool) (score : Float) : MetaM (Option Use) := do
  let some (left, right) := sidesOf fact.conclusion | return none
  let (source, result) := if back then (right, left) else (left, right)
  if source.getAppFn.isMVar || source.toHeadIndex != spot.term.toHeadIndex then return none
  unless (← isDefEq source spot.term) && (← fact.findClasses) do return none
  let wanted ← fact.premises
  let some premises ← fact.settle known 1 wanted | return none
  let result ← instantiateMVars result
  if result == spot.term then return none
  let words := (← fact.words known wanted (spelt && !spot.isBound)).map fun word => if isBlank word then "_" else word
  let rule := (if back then "← " else "") ++ " ".intercalate (words.reverse.dropWhile isBlank).reverse
  let place := (spot.hypothesis.map (" at " ++ ·)).getD ""
  let growth := ((← result.numObjs).toFloat / (← spot.term.numObjs).toFloat).log
  return some {
    tactic := s!"{if spot.isBound then "simp only" else "rw"} [{rule}]{place}", rule, premises := premises.size
    effect := (hash (spot.term, result, spot.hypothesis)).toNat
    score := score - 0.25 * growth - 0.25 * premises.size.toFloat + 0.1 * (words.tail.countP fun word => known.any (·.text == word)).toFloat }

/-- What follows from a hypothesis that is the fact's first, where the known facts settle all the rest. -/
def consequence (fact : Instance) (known : Array Known) (given : Known) (score : Float) : MetaM (Option Use) := do
  let first :: others ← fact.premises | return none
  unless (← isDefEq (← inferType first) given.type) && (← fact.findClasses) do return none
  first.mvarId!.assign given.proof
  let some #[] ← fact.settle known 0 others | return none
  let conclusion ← instantiateMVars fact.conclusion
  if known.any (·.type == conclusion) then return none
  let rule := " ".intercalate (← fact.words known (first :: others))
  return some { tactic := s!"have := {rule}", rule, premises := 0, score, effect := conclusion.hash.toNat }

/-- The cases that a fact lists for a term of the goal, where the known facts settle all its premises. -/
def alternatives (fact : Instance) (known : Array Known) (term : Expr) (score : Float) : MetaM (Option Use) := do
  let some subject := listedTerm fact.conclusion | return none
  unless (← isDefEq subject term) && (← fact.findClasses) do return none
  let premises ← fact.premises
  let some #[] ← fact.settle known 0 premises | return none
  let rule := " ".intercalate (← fact.words known premises (spelt := true))
  return some { tactic := s!"cases {rule}", rule, premises := 0, score, effect := (← instantiateMVars fact.conclusion).hash.toNat }

structure Candidate (α : Type) where
  name : Name
  part : Part
  place : α
  score : Float

/-- The facts in scope with a pattern that fits the term and gets a bonus. A pattern that says more scores higher. -/
def Query.fitting (query : Query) (parts : List Part) (term : Expr) (place : α) (bonusOf : Pattern → Option Float) :
    MetaM (Array (Candidate α)) := do
  let outline ← Outline.of term
  let .applied head _ := outline | return #[]
  return (query.library.patterns.getD head #[]).filterMap fun pattern => do
    guard (parts.contains pattern.part)
    let fit := outline.fit pattern.term
    guard (fit > 0 && query.sees query.library.items[pattern.item]!)
    let bonus ← bonusOf pattern
    let name := query.library.items[pattern.item]!.name
    let score := 0.7 * query.score pattern.item + 0.25 * fit.toFloat.log + bonus
    return { name, part := pattern.part, place, score := if pattern.part == .right then score - 0.15 else score }

def highest (candidates : Array (Candidate α)) (limit : Nat) : Array (Candidate α) :=
  (candidates.qsort fun a b => a.score > b.score || (a.score == b.score && a.name.lt b.name)).extract 0 limit

def isInternalToTactic (name : Name) : Bool := name.getPrefix.components.any [`Tactic, `Meta].contains

/-- Tries a use of a fact, and leaves no trace. -/
def Query.trying (query : Query) (name : Name) (use : Instance → MetaM (List Use)) : MetaM (List Use) := do
  let uses ← within 40 [] <| withNewMCtxDepth do use (← Instance.of (shortName name) (← mkConstWithFreshMVarLevels name))
  return if uses.isEmpty || query.session.forbids name || isInternalToTactic name then [] else uses

def tryingKnown (one : Known) (use : Instance → MetaM (List Use)) : MetaM (List Use) :=
  within 40 [] <| withNewMCtxDepth do use (← Instance.of (pure one.text) one.proof)

/-- The facts whose conclusion may be the target. Each of their premises that no known fact fits counts against them. -/
def Query.concluding (query : Query) (known : Array Known) (target : Expr) (most : Nat) : MetaM (Array (Candidate Unit)) := do
  let given ← known.mapM fun one => forallTelescope one.type fun _ conclusion => Outline.of conclusion
  let bonusOf (premises : List Expr) : Option Float := do
    let unmet := premises.countP fun premise => !given.any (·.fit premise > 0)
    guard (unmet ≤ most)
    return 0.15 * (premises.length - unmet).toFloat - 0.05 * unmet.toFloat
  let statementOf (pattern : Pattern) : Expr := query.library.items[pattern.item]!.type
  let otherSideOf (pattern : Pattern) : Option Expr := do
    let (left, right) ← sidesOf (statementOf pattern).getForallBody.consumeMData
    if pattern.part == .left then right else if pattern.part == .right then left else none
  let mut candidates ← query.fitting [.conclusion, .left, .right] target () fun pattern =>
    bonusOf ((otherSideOf pattern).toList ++ premisesOf (statementOf pattern))
  -- An equation is indexed by its sides, so the other side is compared here.
  if let some (left, right) := sidesOf target then
    for (side, other) in [(left, right), (right, left)] do
      let outline ← Outline.of other
      candidates := candidates ++ (← query.fitting [.left, .right] side () fun pattern => do
        guard (outline.fit (← otherSideOf pattern) > 0)
        return 0.2 + (← bonusOf (premisesOf (statementOf pattern))))
  return candidates

/-- Each use may leave `most` premises to prove. One that leaves none ends the look. -/
def Query.applying (query : Query) (known : Array Known) (target : Expr) (most : Nat) : MetaM (Array Use) := do
  let mut uses := #[]
  let mut tried : NameSet := {}
  for one in known do uses := uses ++ (← tryingKnown one (applications · known target most 1))
  for { name, score, .. } in highest (← query.concluding known target most) 30 do
    if uses.size ≥ 20 || uses.any (·.premises == 0) then break
    unless tried.contains name do uses := uses ++ (← query.trying name (applications · known target most score))
    tried := tried.insert name
  return uses

/-- Facts that prove the goal only once definitions are unfolded. No pattern finds those, so the most relevant are tried. -/
def Query.unfolding (query : Query) (known : Array Known) (target : Expr) : MetaM (Array Use) := withDefault do
  let mut uses := #[]
  let mut score := 1.0
  for one in known do uses := uses ++ (← tryingKnown one (applications · known target 2 1))
  for name in ← query.ranked 40 do
    if uses.any (·.premises == 0) then break
    uses := uses ++ (← query.trying name (applications · known target 2 score))
    score := 0.97 * score
  return uses

def Query.rewritings (query : Query) (known : Array Known) (target : Expr) : MetaM (Array Use) := do
  let stated := (known.filter (·.proof.isFVar)).extract 0 4
  let spots := (← spotsIn target none) ++ (← stated.flatMapM fun one => spotsIn one.type one.text)
  let bonus (spot : Spot) : Float := if spot.hypothesis.isSome then -0.2 else 0
  let mut uses := #[]
  for one in known do
    if !one.proof.isFVar || (sidesOf one.type.getForallBody).isNone then continue
    for (back, score) in [(false, 1.2), (true, 1.0)] do
      for spot in spots.filter (·.hypothesis.isNone) do
        uses := uses ++ (← withLCtx' spot.scope <| tryingKnown one fun fact => Option.toList <$> rewriting fact known spot back false score)
  let candidates ← spots.flatMapM fun spot => withLCtx' spot.scope (query.fitting [.left, .right] spot.term spot fun _ => some (bonus spot))
  let mut used : Array (Name × Part × Option String) := #[]
  for { name, part, place, score } in highest candidates 80 do
    if used.size ≥ 28 then break
    let spelt := used.contains (name, part, place.hypothesis)
    let found ← withLCtx' place.scope <| query.trying name fun fact => Option.toList <$> rewriting fact known place (part == .right) spelt score
    unless found.isEmpty do used := used.push (name, part, place.hypothesis)
    uses := uses ++ found
  return uses

def Query.consequences (query : Query) (known : Array Known) : MetaM (Array Use) := do
  let candidates ← known.flatMapM fun one => query.fitting [.premise] one.type one fun _ => some 0
  let mut uses := #[]
  for one in known.filter (·.type.isForall) do
    for given in known do
      uses := uses ++ (← tryingKnown one fun fact => Option.toList <$> consequence fact known given 1.2)
  for { name, place, score, .. } in highest candidates 40 do
    uses := uses ++ (← query.trying name fun fact => Option.toList <$> consequence fact known place score)
  return uses

def Query.splittings (query : Query) (known : Array Known) (target : Expr) : MetaM (Array Use) := do
  let spots := (← spotsIn target none).filter (!·.isBound)
  let candidates ← spots.flatMapM fun spot => query.fitting [.subject] spot.term spot.term fun _ => some 0.2
  (highest candidates 8).flatMapM fun { name, place, score, .. } =>
    List.toArray <$> query.trying name fun fact => Option.toList <$> alternatives fact known place score

/--
A library's definition that hardly any lemma mentions can only be unfolded, or replaced by its successor if it is
deprecated. The fewer lemmas there are, the higher it scores.
-/
def Query.bareDefinitions (query : Query) (terms : Array Expr) : MetaM (Array Use) :=
  (terms.flatMap (·.getUsedConstants)).filterMapM fun name => do
    let lemmas := (query.library.mentions.getD name #[]).size
    let isImported := ((← getEnv).getModuleIdxFor? name).isSome
    if lemmas > 6 || !isImported || (lastPart name).startsWith "panic" then return none
    unless (← unfoldable name) && !(← isRecursiveDefinition name) do return none
    let short ← shortName name
    let successor ← (Linter.getDeprecatedNewName (← getEnv) name).mapM shortName
    let rule := (successor.map (s!"show @{short} = @{·} from rfl")).getD short
    let tactic := s!"simp only [{rule}]{if terms.size > 1 then " at *" else ""}"
    return some { tactic, rule, premises := 0, score := 1 - 0.05 * lemmas.toFloat, effect := (hash name).toNat }

/-- The library's lemmas that say what an equation or an inclusion in the goal means, element by element. -/
def Query.pointwise (query : Query) (terms : Array Expr) : MetaM (Array Use) := do
  let spots ← terms.flatMapM (spotsIn · none)
  let names ← spots.flatMapM fun spot => withLCtx' spot.scope do
    let isInclusion := [``HasSubset.Subset, ``LE.le].any spot.term.isAppOf
    let endings := if spot.term.isEq then #[`ext_iff] else if isInclusion then #[`subset_iff, `subset_def] else #[]
    let some type := spot.term.getAppArgs[0]? | return #[]
    if spot.term.isEq && type.isForall then return #[``funext_iff]
    let heads := [type, ← if endings.isEmpty then pure type else whnfD type].filterMap (·.getAppFn.constName?)
    return (heads.flatMap (fun head => endings.toList.map (head ++ ·)) |>.find? query.session.base.contains).toArray
  (names.toList.eraseDups.toArray.filter (!query.session.forbids ·)).mapM fun name => do
    let rule ← shortName name
    return { tactic := s!"simp only [{rule}]", rule, premises := 0, score := 1, effect := (hash name).toNat }

/-- The uses of one kind, the likeliest first. -/
def Library.uses (library : Library) (session : Session) (goal : Goal) (kind : String) : MetaM Json :=
  goal.id.withContext <| withCost <| withReducibleAndInstances do
  let query ← library.query session goal
  let known ← knownFacts
  let target := (← Core.betaReduce (← instantiateMVars (← goal.id.getType))).cleanupAnnotations
  let uses ← match kind with
    | "exact" => query.applying known target 0
    | "apply" => query.applying known target 2
    | "unfold" => query.unfolding known target
    | "rewrite" => query.rewritings known target
    | "define" => query.bareDefinitions (#[target] ++ (← facts))
    | "pointwise" => query.pointwise (#[target] ++ (← facts))
    | "split" => query.splittings known target
    | "derive" => query.consequences known
    | other => throwError "unknown kind of use {other}"
  let sorted := uses.insertionSort (·.score > ·.score)
  return toJson <| sorted.foldl (init := #[]) fun (kept : Array Use) use => if kept.any (·.effect == use.effect) then kept else kept.push use

end LemmafleetTool
