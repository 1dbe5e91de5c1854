import LemmafleetTool.Uses
/-!
Facts that say what the goal says in other words, and the rules that lead from the goal's words to theirs. A library mostly
proves a lemma about one of its functions from the same lemma about the function that the first is defined by, or is equal to.
-/
namespace LemmafleetTool
open Lean Meta

/-- A way to say one function of the goal in other words: by its definition, or by an equation with it alone on one side. -/
structure Translation where
  function : Name
  /-- The function itself stands for its definition. -/
  rule : Name
  /-- The function is on the right side. -/
  back : Bool
  spot : Spot
  words : Array Name

structure Analogy where
  name : String
  /-- The fact with the hypotheses that fit its premises. -/
  applied : String
  /-- The rules by their names alone, and as `simp` takes them to lead from the goal to the fact, and the other way. -/
  rules : Array String
  towardsFact : Array String
  towardsGoal : Array String
  score : Float
  deriving ToJson

/-- The constants that say what a statement is about. Classes, instances and the lemmas in its proofs do not. -/
def Query.telling (query : Query) (env : Environment) (symbols : Array Name) : Array Name :=
  symbols.filter fun symbol => query.library.weights.getD symbol 0 > 0 && !isClass env symbol &&
    (env.find? symbol).any (!·.isTheorem)

def Query.mass (query : Query) (symbols : Array Name) : Float :=
  symbols.foldl (fun sum symbol => sum + query.library.weights.getD symbol 0) 0

def Query.translations (query : Query) (spot : Spot) : MetaM (Array Translation) := do
  let env ← getEnv
  let some function := spot.term.getAppFn.constName? | return #[]
  if [``Iff, ``Eq].contains function || env.find? function matches some (.ctorInfo _) then return #[]
  let definition ← if (← unfoldable function) && !(← isRecursiveDefinition function) then pure (env.find? function |>.bind (·.value?)) else pure none
  let own := ((env.find? function).map (·.type.getUsedConstants)).getD #[] |>.push function
  let equations := (query.library.patterns.getD function #[]).filterMap fun pattern => do
    let item := query.library.items[pattern.item]!
    guard ((pattern.part == .left || pattern.part == .right) && query.sees item && (premisesOf item.type).length ≤ 1)
    guard (pattern.term.getAppArgs.all fun argument => argument.isBVar || (query.telling env argument.getUsedConstants).all own.contains)
    let (left, right) ← sidesOf item.type.getForallBody.consumeMData
    return (item.name, pattern.part == .right, if pattern.part == .right then left else right)
  return (definition.toArray.map (function, false, ·) ++ equations).filterMap fun (rule, back, other) => do
    let words := query.telling env other.getUsedConstants
    guard (!words.contains function)
    return { function, rule, back, spot, words }

/-- For each function of the goal that a fact lacks, the translation that brings most of the fact's words and fewest others. -/
def Query.bridging (query : Query) (translations : Array Translation) (ours theirs : Array Name) : Array Translation :=
  let gainOf (one : Translation) : Float :=
    let (found, others) := (one.words.filter (!ours.contains ·)).partition theirs.contains
    if found.isEmpty then 0 else query.mass found / (1 + query.mass others / 10) + (if one.rule == one.function then 0.01 else 0)
  (ours.filter (!theirs.contains ·)).filterMap fun function =>
    (translations.filter fun one => one.function == function && gainOf one > 0).getMax? (gainOf · < gainOf ·)

/-- Up to 1 for a fact that has just the words of the translated goal. -/
def Query.agreement (query : Query) (bridges : Array Translation) (ours theirs : Array Name) : Float :=
  let kept := ours.filter fun word => !bridges.any (·.function == word)
  let shared := theirs.filter fun word => kept.contains word || bridges.any (·.words.contains word)
  query.mass shared / (0.1 + query.mass theirs + query.mass (kept.filter (!theirs.contains ·)))

/-- Each premise gets the first known fact that fits it. The others are left to be found when the goal is known. -/
def Instance.applied (fact : Instance) (known : Array Known) : MetaM String := do
  let premises ← fact.premises
  let met ← premises.filterM fun premise => do
    let wanted := (← instantiateMVars (← inferType premise)).headBeta
    let some one ← known.findM? fun one => pure !wanted.getAppFn.isMVar <&&> isDefEq wanted one.type | return false
    premise.mvarId!.assign one.proof
    return true
  return " ".intercalate ((← fact.words known met).map fun word => if word == "?_" then "_" else word)

def Query.analogy (query : Query) (known : Array Known) (name : Name) (bridges : Array Translation) (score : Float) : MetaM Analogy := do
  let rules ← bridges.mapM (shortName ·.rule)
  let arrow (back : Bool) : String := if back then "← " else ""
  let towardsFact ← (bridges.zip rules).mapM fun (one, rule) => do
    unless one.back do return rule
    -- The other side may hold a proof, which `simp` cannot find for itself.
    let uses ← withLCtx' one.spot.scope <| query.trying one.rule fun fact => Option.toList <$> rewriting fact known one.spot true false 0
    return (uses.head?.map (·.rule)).getD ("← " ++ rule)
  let towardsGoal := (bridges.zip rules).map fun (one, rule) => arrow (!one.back && one.rule != one.function) ++ rule
  let short ← shortName name
  let applied ← within 150 short <| withNewMCtxDepth do (← Instance.of (pure short) (← mkConstWithFreshMVarLevels name)).applied known
  return { name := short, applied, rules, towardsFact, towardsGoal, score }

/-- The likeliest come first. -/
def Library.analogies (library : Library) (session : Session) (goal : Goal) (limit : Nat) : MetaM Json :=
  goal.id.withContext <| withCost <| withReducibleAndInstances do
  let env ← getEnv
  let query ← library.query session goal
  let known ← knownFacts
  let terms := #[← instantiateMVars (← goal.id.getType)] ++ (← facts)
  let spots ← (terms.extract 0 5).flatMapM (spotsIn · none)
  let firsts := spots.foldl (init := #[]) fun (kept : Array Spot) spot =>
    if kept.any (·.term.getAppFn.constName? == spot.term.getAppFn.constName?) then kept else kept.push spot
  let translations := (← firsts.flatMapM query.translations).filter (!session.forbids ·.rule)
  let ours := query.telling env (terms.flatMap (·.getUsedConstants)).toList.eraseDups.toArray
  let scored ← (← query.ranked 40).mapM fun name => do
    let theirs := query.telling env (← getConstInfo name).type.getUsedConstants
    let bridges := query.bridging translations ours theirs
    return (name, bridges, query.agreement bridges ours theirs + 0.5 * query.nameLikeness name - 0.04 * bridges.size.toFloat)
  let chosen := (scored.insertionSort (·.2.2 > ·.2.2)).extract 0 limit
  toJson <$> chosen.mapM fun (name, bridges, score) => query.analogy known name bridges score

end LemmafleetTool
