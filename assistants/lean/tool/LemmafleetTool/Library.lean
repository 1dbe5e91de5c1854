import LemmafleetTool.Describe
import LemmafleetTool.Patterns
/-! Looks declarations up by relevance to a goal, by name, and by the constants in their types. -/
namespace LemmafleetTool
open Lean Meta

structure LibraryItem where
  name : Name
  type : Expr
  symbols : Array Name
  isFact : Bool
  isLocal : Bool
  /-- Where it stands, if it is of this module. -/
  line : Nat
  deriving Inhabited

structure Library where
  items : Array LibraryItem := #[]
  /-- For each constant, the items whose type mentions it. -/
  mentions : Std.HashMap Name (Array Nat) := {}
  /-- How much each constant says about a statement, and the sum of that for each item. -/
  weights : Std.HashMap Name Float := {}
  masses : FloatArray := .empty
  /-- The facts' patterns, by the constant that each applies. -/
  patterns : Std.HashMap Name (Array Pattern) := {}
  /-- The facts by the last part of their names, and those of this module by their `mirrorKey` too. -/
  twins : Std.HashMap String (Array Nat) := {}

def wordsOf (name : Name) : List String := (lastPart name).splitOn "_"

def mirroredWords : List (String × String) :=
  [("max", "min"), ("Max", "Min"), ("sup", "inf"), ("Sup", "Inf"), ("top", "bot"), ("Top", "Bot"), ("upper", "lower"), ("right", "left")]

/-- A statement and its mirror image mostly have the same, as `le_max_left` and `min_le_left` do. -/
def mirrorKey (name : Name) : String :=
  let words := (wordsOf name).map fun word => mirroredWords.foldl (fun word (one, other) => word.replace one other) word
  " ".intercalate ("" :: words.mergeSort)

def generatedSuffixes : List String :=
  ["injEq", "inj", "sizeOf_spec", "eq_def", "eq_unfold", "noConfusion", "noConfusionType", "congr_simp", "induct",
   "induct_unfolding", "fun_cases", "fun_cases_unfolding", "brecOn", "below", "ctorIdx", "ctorElim", "ctorElimType"]

def isListed (env : Environment) (name : Name) : Bool :=
  let shown := privateToUserName name
  let generated := match shown with | .str _ last => generatedSuffixes.contains last | _ => true
  !generated && !shown.isInternalDetail && shown.getRoot != `Lean && !Linter.isDeprecated env name
    && !(isPrivateName name && (env.getModuleIdxFor? name).isSome)

def Library.add (env : Environment) : Library → Name → ConstantInfo → Library :=
  fun ⟨items, mentions, weights, masses, patterns, twins⟩ name info =>
    if !isListed env name then ⟨items, mentions, weights, masses, patterns, twins⟩ else
    let symbols := info.type.getUsedConstants
    let isFact := info matches .thmInfo _ | .axiomInfo _ | .ctorInfo _
    let mentions := symbols.foldl (init := mentions) fun mentions symbol =>
      mentions.alter symbol fun known => (known.getD #[]).push items.size
    let patterns := (if isFact then patternsOf items.size info.type else []).foldl (init := patterns) fun patterns pattern =>
      patterns.alter pattern.head fun known => (known.getD #[]).push pattern
    let isLocal := (env.getModuleIdxFor? name).isNone
    let line := if isLocal then ((declRangeExt.find? (level := .server) env name).map (·.range.pos.line)).getD 0 else 0
    let keys := if !isFact then [] else if isLocal then [lastPart name, mirrorKey name] else [lastPart name]
    let twins := keys.foldl (init := twins) fun twins key => twins.alter key fun known => (known.getD #[]).push items.size
    ⟨items.push { name, type := info.type, symbols, isFact, isLocal, line }, mentions, weights, masses, patterns, twins⟩

/-- Rare constants say more than common ones. An instance says nothing, and a class little: both follow from the types. -/
def weightOf (env : Environment) (symbol : Name) (share : Float) : Float :=
  let result := (env.find? symbol).bind (·.type.getForallBody.getAppFn.constName?)
  if result.any (isClass env) then 0 else if isClass env symbol then -0.2 * share.log else -share.log

/-- Built once, over the whole loaded module. A query leaves out what is not yet in its scope. -/
def Library.of (env : Environment) : Library :=
  let library := env.constants.fold (Library.add env) {}
  let weights := library.mentions.map fun symbol items => weightOf env symbol (items.size.toFloat / library.items.size.toFloat)
  let masses := library.items.foldl (init := .empty) fun (masses : FloatArray) item =>
    masses.push (item.symbols.foldl (fun sum symbol => sum + weights.getD symbol 0) 0)
  { library with weights, masses }

def best (scored : Array (Float × Name)) (limit : Nat) : Array Name :=
  (scored.qsort fun a b => a.1 > b.1 || (a.1 == b.1 && a.2.lt b.2)).extract 0 limit |>.map (·.2)

/-- How a fact could be used on a goal. Each way is tried by unification, since shared constants alone mislead. -/
structure Fit where
  /-- Its conclusion is the goal. -/
  applies := false
  /-- Its left side is in the goal, or in a hypothesis; its right side is in the goal. -/
  rewrites := false
  rewritesFact := false
  rewritesBack := false
  /-- `simp` can use it without looping on it alone. -/
  simplifies := false
  /-- A hypothesis that is its first explicit premise, and can be given to it. -/
  premise : Option String := none
  deriving ToJson

def fitOf (name : Name) (target : Expr) (known : Array LocalDecl) : MetaM Fit := withNewMCtxDepth <| withReducible do
  let (binders, kinds, conclusion) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels name))
  let occurs (pattern term : Expr) : MetaM Bool := withoutModifyingMCtx do
    if pattern.getAppFn.isMVar then return false
    return (← kabstract term pattern).hasLooseBVars
  let sides := (conclusion.eq?.map (·.2)) <|> conclusion.iff?
  let (left, right) := sides.getD (conclusion.not?.getD conclusion, mkConst ``True)
  let bound := (left.collectMVars {}).result
  let isBound ← (right.collectMVars {}).result.allM fun id => do
    return bound.contains id || (← isProof (.mvar id)) || (← isClass? (← id.getType)).isSome
  let first ← (binders.zip kinds).findM? fun (binder, kind) => do return kind.isExplicit && (← isProof binder)
  let premise ← first.bindM fun (binder, _) => do
    let wanted ← inferType binder
    let fitting ← known.findM? fun fact => withoutModifyingMCtx do
      return !fact.userName.hasMacroScopes && !wanted.getAppFn.isMVar && (← isDefEq wanted fact.type)
    return fitting.map (toString ·.userName)
  return {
    applies := ← withoutModifyingMCtx (return !conclusion.getAppFn.isMVar && (← isDefEq conclusion target))
    rewrites := sides.isSome && (← occurs left target)
    rewritesFact := sides.isSome && (← known.anyM fun fact => do occurs left (← instantiateMVars fact.type))
    rewritesBack := sides.isSome && (← occurs right target)
    simplifies := !left.getAppFn.isMVar && isBound && (right.find? (· == left)).isNone
    premise }

/-- What facts are ranked against. -/
structure Query where
  library : Library
  session : Session
  /-- The weight of each constant of the goal, and their sum. -/
  wanted : Std.HashMap Name Float
  total : Float
  /-- The words of the declaration's name. -/
  words : List String
  /-- The facts that have the declaration's name in another namespace, or the name of its mirror image. -/
  twins : Array Nat

def Library.query (library : Library) (session : Session) (goal : Goal) : MetaM Query := do
  let mut wanted : Std.HashMap Name Float := {}
  let parts := (← facts).map (·, 0.7) |>.push (← instantiateMVars (← goal.id.getType), 1)
  for (term, share) in parts do
    for symbol in term.getUsedConstants do wanted := wanted.insert symbol (share * library.weights.getD symbol 0)
  let total := wanted.fold (fun sum _ weight => sum + weight) 0.1
  let name := goal.declaration.getD .anonymous
  -- A name such as `map` or `trans` is in too many namespaces to say anything.
  let twinsUnder (key : String) := (library.twins[key]?.filter (·.size ≤ 12)).getD #[]
  return { library, session, wanted, total, words := wordsOf name, twins := twinsUnder (lastPart name) ++ twinsUnder (mirrorKey name) }

/-- The share of their words that a fact's name and the declaration's have in common. -/
def Query.nameLikeness (query : Query) (name : Name) : Float :=
  let theirs := wordsOf name
  (theirs.filter query.words.contains).length.toFloat / (max theirs.length query.words.length).toFloat

/-- Up to 1 for a fact that shares the goal's rare constants and brings few others. -/
def Query.likeness (query : Query) (number : Nat) (shared : Float) : Float :=
  shared / (0.4 * query.total + 0.6 * shared + 0.5 * (query.library.masses[number]! - shared))

/-- The likeness, with a nudge for a like name, and one for a neighbour that grows with its nearness. -/
def Query.score (query : Query) (number : Nat) : Float :=
  let item := query.library.items[number]!
  let shared := item.symbols.foldl (fun sum symbol => sum + query.wanted.getD symbol 0) 0
  let likeness := query.likeness number shared
  let alike := if query.twins.contains number then 1.5 else if likeness > 0.25 || item.isLocal then query.nameLikeness item.name else 0
  let nearness := if item.isLocal then 0.1 + 3 / (12 + (query.session.line - item.line).toFloat) else 0
  likeness + 0.35 * alike + nearness

/-- Only a declaration of this module can be out of scope, since it may stand later. -/
def Session.sees (session : Session) (item : LibraryItem) : Bool := !item.isLocal || session.base.contains item.name

def Query.sees (query : Query) (item : LibraryItem) : Bool := query.session.sees item

/-- How many facts in scope mention a constant. -/
def Library.lemmasOn (library : Library) (session : Session) (name : Name) : Nat :=
  (library.mentions.getD name #[]).countP fun number => library.items[number]!.isFact && session.sees library.items[number]!

def Session.forbids (session : Session) (name : Name) : Bool := session.forbidden.contains (toString (privateToUserName name))

/-- The facts in scope that score highest. -/
def Query.ranked (query : Query) (limit : Nat) : MetaM (Array Name) := do
  let library := query.library
  let mut shared : FloatArray := ⟨Array.replicate library.items.size 0⟩
  for (symbol, weight) in query.wanted do
    if weight == 0 then continue
    for item in library.mentions.getD symbol #[] do shared := shared.set! item (shared[item]! + weight)
  let mut alike := query.twins.toList.eraseDups.toArray
  for number in [0:library.items.size] do
    if shared[number]! < 0.15 * query.total || query.twins.contains number then continue
    let item := library.items[number]!
    if item.isFact && (item.isLocal || query.likeness number shared[number]! > 0.25) then alike := alike.push number
  let scored := (alike.filter (query.sees library.items[·]!)).map fun number => (query.score number, library.items[number]!.name)
  let allowed := (best scored (2 * limit)).filter (!query.session.forbids ·)
  (allowed.extract 0 limit).filterM fun name => do isProp (← getConstInfo name).type

def Library.relevant (library : Library) (session : Session) (goal : Goal) (limit : Nat) : MetaM Json :=
  goal.id.withContext <| withCost do
  let query ← library.query session goal
  let facts ← query.ranked limit
  let target ← instantiateMVars (← goal.id.getType)
  let known ← (← hypotheses).filterM (isProp ·.type)
  let isOwn := fun name => (session.base.getModuleIdxFor? name).isNone
  toJson <$> facts.mapM fun name => do
    let fit ← within 200 {} (fitOf name target known)
    let simp := (← getSimpTheorems).isLemma (.decl name)
    let twin := query.twins.any (library.items[·]!.name == name)
    return (toJson fit).mergeObj (json% { name: $(← shortName name), simp: $simp, own: $(isOwn name), twin: $twin })

def namesWithTypes (names : Array Name) : MetaM Json :=
  toJson <$> names.mapM fun name => do
    return json% { name: $(toString (privateToUserName name)), type: $(toString (← ppExpr (← getConstInfo name).type)) }

structure FindRequest where
  place : Place
  words : Array String
  constants : Array String
  limit : Nat
  deriving FromJson

def Library.find (library : Library) (request : FindRequest) : MetaM Json := do
  let env ← getEnv
  let meanings ← request.constants.mapM fun text => do
    return (← resolveGlobalName text.toName).filterMap fun (name, fields) => if fields.isEmpty then some name else none
  let scored := library.items.filterMap fun item => do
    guard (meanings.all (·.any item.symbols.contains))
    let text := (toString (privateToUserName item.name)).toLower
    guard (request.words.all (fun word => (text.splitOn word.toLower).length > 1) && env.contains item.name)
    return ((if item.isLocal then 20 else 0) - (text.length + item.symbols.size).toFloat, item.name)
  namesWithTypes (best scored request.limit)

structure NearestRequest where
  place : Place
  name : String
  limit : Nat
  deriving FromJson

def Library.nearest (library : Library) (request : NearestRequest) : MetaM Json := do
  let env ← getEnv
  let wanted := request.name.toName
  let cutoff := (lastPart wanted).length / 2 + 2
  let scored := library.items.filterMap fun item => do
    let name := privateToUserName item.name
    let distance ← EditDistance.levenshtein (lastPart wanted) (lastPart name) cutoff
    guard (distance ≤ cutoff && env.contains item.name)
    return ((if wanted.getPrefix.isSuffixOf name.getPrefix then 1.5 else 0) - distance.toFloat, item.name)
  namesWithTypes (best scored request.limit)

end LemmafleetTool
