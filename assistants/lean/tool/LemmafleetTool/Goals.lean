import LemmafleetTool.Check
/-! The goals at a declaration's holes, and single tactic steps from them. The search itself is the worker's. -/
namespace LemmafleetTool
open Lean Elab Meta

/-- The names are never used twice, so that an instance is not taken for that of another goal's variable. -/
structure Memory where
  names : NameGenerator := { namePrefix := `_search }
  cache : Meta.Cache := {}

structure Goal where
  id : MVarId
  context : Core.Context
  core : Core.State
  mctx : MetavarContext
  declaration : Option Name
  /-- All goals that come of one hole share these. Finding instances again would be most of a step's work on Mathlib. -/
  memory : IO.Ref Memory

structure Session where
  goals : IO.Ref (Array Goal)
  /-- What was in scope before the declaration. -/
  base : Environment
  forbidden : Std.HashSet String
  /-- Where the declaration stands in its module. -/
  line : Nat

def Goal.run (goal : Goal) (action : MetaM α) (cancel : Option IO.CancelToken := none) (heartbeats := 0) :
    IO (α × Core.State × MetavarContext) := do
  let context := { goal.context with cancelTk? := cancel, maxHeartbeats := heartbeats * 1000 }
  let { names, cache } ← goal.memory.get
  let remembering : MetaM α := try action finally
    goal.memory.set { names := ← getNGen, cache := { synthInstance := (← get).cache.synthInstance } }
  let ((result, state), core) ←
    (remembering.run Command.mkMetaContext { mctx := goal.mctx, cache }).toIO context { goal.core with ngen := names }
  return (result, core, state.mctx)

def Session.add (session : Session) (goal : Goal) : IO Nat :=
  session.goals.modifyGet fun goals => (goals.size, goals.push goal)

def Session.get (session : Session) (number : Nat) : IO Goal := do
  (← session.goals.get)[number]?.getDM (throw <| IO.userError s!"no goal {number}")

/-- Copies a constant that the declaration itself made, such as a matcher in its statement. -/
partial def adopt (source : Environment) (name : Name) : MetaM Unit := do
  if (← getEnv).contains name then return
  let some info := source.find? name | throwError "unknown constant"
  for used in info.type.getUsedConstants ++ ((info.value? (allowOpaque := true)).map (·.getUsedConstants)).getD #[] do
    adopt source used
  match info with
  | .defnInfo value => addDecl (.defnDecl value)
  | .thmInfo value => addDecl (.thmDecl value)
  | _ => throwError "not a definition"
  (Match.Extension.getMatcherInfo? source name).forM (Match.addMatcherInfo name)
  enableRealizationsForConst name

/-- An info tree's environment already holds the theorem, and `simp` or `exact?` would prove it by itself. -/
def rewind (base : Environment) (goal : MVarId) : MetaM Unit := goal.withContext do
  let source ← getEnv
  let locals := (← getLCtx).decls.toArray.filterMap id
  let terms := #[← goal.getType] ++ locals.flatMap fun one => #[one.type] ++ one.value?.toArray
  try
    setEnv (base.setExporting false)
    for term in terms do (← instantiateMVars term).getUsedConstants.forM (adopt source)
  catch _ => setEnv source

def goalAt (base : Environment) (site : Site) : IO Goal := do
  let { context, mctx, scope, type, .. } := site
  let draft : Goal := {
    id := default, mctx, declaration := context.parentDecl?, memory := ← IO.mkRef {}
    context := {
      fileName := "goal", fileMap := context.fileMap, options := context.options
      currNamespace := context.currNamespace, openDecls := context.openDecls }
    core := {
      env := context.env
      auxDeclNGen := { namePrefix := (context.parentDecl?.getD .anonymous) ++ `search } } }
  let (id, core, mctx) ← draft.run <| withLCtx scope #[] <| withLocalInstances (scope.decls.toList.filterMap id) do
    let id := (← mkFreshExprSyntheticOpaqueMVar (← instantiateMVars (← type))).mvarId!
    rewind base id
    return id
  return { draft with id, core, mctx }

structure OpenRequest where
  place : Place
  text : String
  /-- What comes before it are helpers. -/
  commandStart : Option Nat
  bodyStart : Nat
  forbidden : Array String
  deriving FromJson

def openSession (module : Loaded) (request : OpenRequest) (cancel : IO.CancelToken) : IO (Session × Json) := do
  let input := Parser.mkInputContext request.text "goal"
  let (parser, before) ← afterCommandsBefore (request.commandStart.getD 0) input (← module.stateAt request.place) cancel
  let before := withInfo before
  let stx := (parseNext input parser before).1
  let after ← elaborate input stx before cancel
  let line := (module.fileMap.toPosition ⟨request.place.offset⟩).line
  let session : Session := { goals := ← IO.mkRef #[], base := before.env, forbidden := .ofArray request.forbidden, line }
  let own := (bodies stx).filter fun (_, body) => (span body).1 == request.bodyStart
  let holes ← (← own.flatMapM (holesOf (treesOf after) ·.2)).mapM fun hole => do
    let goals ← hole.sites.mapM (goalAt before.env)
    let texts ← goals.mapM fun goal => return toString (← goal.run (ppGoal goal.id)).1
    return json% {
      span: $(span hole.stx), tactic: $(hole.isTactic), data: $(← hole.isData), goal: $(← hole.goal),
      goals: $(← goals.mapM session.add), texts: $texts }
  return (session, toJson holes)

/-- Looks through the auxiliary lemmas that tactics add. -/
partial def Session.allows (session : Session) (env : Environment) (term : Expr) : Bool :=
  term.getUsedConstants.all fun name =>
    name != ``sorryAx && !session.forbidden.contains (toString (privateToUserName name)) &&
      (session.base.contains name || ((env.find? name).bind (·.value? (allowOpaque := true))).all (session.allows env))

/-- The constants of a proof, and those of the auxiliary lemmas that tactics added for it. -/
partial def Session.cited (session : Session) (env : Environment) (term : Expr) : Array Name :=
  term.getUsedConstants.flatMap fun name =>
    let value := if session.base.contains name then none else (env.find? name).bind (·.value? (allowOpaque := true))
    ((value.map (session.cited env)).getD #[]).push name

/-- Gives `fallback` if the action fails, or needs more than so many thousand heartbeats. -/
def within (heartbeats : Nat) (fallback : α) (action : MetaM α) : MetaM α :=
  let limited := withTheReader Core.Context ({ · with maxHeartbeats := heartbeats * 1000 }) (withCurrHeartbeats action)
  tryCatchRuntimeEx limited fun _ => pure fallback

/-- Adds to an answer what it cost, in thousands of heartbeats. -/
def withCost (action : MetaM Json) : MetaM Json := do
  let started ← IO.getNumHeartbeats
  let result ← action
  return json% { result: $result, cost: $(((← IO.getNumHeartbeats) - started) / 1000) }

structure StepRequest where
  goal : Nat
  tactic : String
  /-- In thousands, as `maxHeartbeats` counts them. -/
  heartbeats : Nat
  /-- Printing a failure can cost more than the tactic did. -/
  explain : Bool
  deriving FromJson

partial def withoutGoals : MessageData → MessageData
  | .ofGoal _ | .trace .. => .nil
  | .compose left right => .compose (withoutGoals left) (withoutGoals right)
  | .nest _ inner | .group inner | .tagged _ inner => withoutGoals inner
  | .withContext context inner => .withContext context (withoutGoals inner)
  | .withNamingContext context inner => .withNamingContext context (withoutGoals inner)
  | other => other

def step (session : Session) (request : StepRequest) (cancel : IO.CancelToken) : IO Json := do
  let goal ← session.get request.goal
  let .ok tactic := Parser.runParserCategory goal.core.env `tactic s!"({request.tactic})"
    | return json% { goals: null, cost: 0, said: "", code: "unknown-tactic" }
  let attempt : MetaM (List MVarId) := Term.TermElabM.run' (ctx := { declName? := goal.declaration, errToSorry := false }) do
    let left ← Tactic.run goal.id (Tactic.withoutRecover (Tactic.evalTactic tactic))
    if (← getThe Core.State).messages.hasErrors then throwError "the tactic reported an error"
    let proof ← instantiateMVars (.mvar goal.id)
    unless session.allows (← getEnv) proof do throwError "the proof uses what it may not"
    if left.isEmpty && proof.hasExprMVar then throwError "the proof is not complete"
    -- Goals are solved one by one, which is only right when they share no unknown.
    for id in left do
      if (← instantiateMVars (← id.getType)).hasExprMVar || !(← id.withContext do isProp (← id.getType)) then
        throwError "a goal has unknowns"
    return left
  let brief := tryCatchRuntimeEx attempt fun error =>
    throw (.error .missing (if request.explain then withoutGoals error.toMessageData else .nil))
  let started ← IO.getNumHeartbeats
  let (_, outcome) ← IO.FS.withIsolatedStreams (goal.run brief cancel request.heartbeats).toBaseIO
  let cost := ((← IO.getNumHeartbeats) - started) / 1000
  match outcome with
  | .error e => return json% { goals: null, cost: $cost, said: $(toString ((toString e).take 300)) }
  | .ok (left, core, mctx) =>
    let said ← (if request.explain then core.messages.toList else []).mapM (·.data.toString)
    let core := { core with messages := {} }
    let goals ← left.mapM fun id => session.add { goal with id, core, mctx }
    let cited := if left.isEmpty then session.cited core.env (instantiateMVarsCore mctx (.mvar goal.id)).1 else #[]
    return json% { goals: $goals, cost: $cost, said: $("\n".intercalate said), cited: $(userNames cited) }

end LemmafleetTool
