import LemmafleetTool.Goals
/-! What the search needs to know of a goal to choose its moves. -/
namespace LemmafleetTool
open Lean Meta

def shortName (name : Name) : MetaM String :=
  return toString (privateToUserName (← unresolveNameGlobal name))

def inductiveOf (type : Expr) : MetaM (Option InductiveVal) := do
  let some name := (← whnfR type).getAppFn.constName? | return none
  let some (.inductInfo info) := (← getEnv).find? name | return none
  return some info

/-- For a structure: which of its fields are equations, since those can be substituted away. -/
def equationFields (info : InductiveVal) : MetaM (Option (Array Bool)) := do
  let [constructor] := info.ctors | return none
  if info.isRec || info.numIndices > 0 then return none
  forallTelescope (← getConstInfo constructor).type fun binders _ =>
    (binders.extract info.numParams).mapM fun field => return (← inferType field).isEq

/-- A library gives a type that is not inductive, such as `Finset`, an induction principle under one of these names. -/
def inductionPrincipleOf (type : Expr) : MetaM (Option String) := do
  let some name := type.cleanupAnnotations.getAppFn.constName? | return none
  let env ← getEnv
  ([`induction_on, `induction].map (name ++ ·) |>.find? env.contains).mapM shortName

def binderKind (type : Expr) : MetaM (Option String) := do
  let .forallE _ domain _ info ← whnfR type | return none
  if info.isInstImplicit then return "instance"
  if ← isProp domain then return "proof"
  match ← whnfR domain with
  | .sort level => return if level.isZero then "Prop" else "Type"
  | .forallE .. => return "function"
  | other => return toString (other.getAppFn.constName?.getD .anonymous)

partial def introducible : Expr → List String
  | .forallE name _ body _ => toString name.eraseMacroScopes :: introducible body
  | .mdata _ inner => introducible inner
  | _ => []

def unfoldable (name : Name) : MetaM Bool := do
  let some (.defnInfo info) := (← getEnv).find? name | return false
  let isInstance := (← isClass? info.type).isSome
  return !(isInstance || (← isProjectionFn name) || (← isMatcher name) || isAuxRecursor (← getEnv) name
    || (privateToUserName name).isInternalDetail || [``Not, ``Ne, ``ite, ``dite, ``autoParam, ``optParam].contains name)

/-- A type such as `Set` loses all its lemmas when it is unfolded. -/
def isLibraryType (name : Name) : MetaM Bool := do
  let result := (← getConstInfo name).type.getForallBody
  return result.isSort && !result.isProp

/-- The definitions in these terms, then those of the project that they unfold to. -/
def definitionsIn (terms : Array Expr) (ownModules : Array Name) (lemmasOn : Name → Nat) : MetaM (Array Json) := do
  let env ← getEnv
  let isOwn (name : Name) := (env.getModuleIdxFor? name).all fun i => ownModules.contains env.header.moduleNames[i.toNat]!
  let named (name : Name) := (((env.find? name).bind (·.value?)).map (·.getUsedConstants)).getD #[]
  let mut names : Array Name := #[]
  for name in terms.flatMap (·.getUsedConstants) do
    if !names.contains name && (← unfoldable name) && (isOwn name || !(← isLibraryType name)) then names := names.push name
  let direct := names.size
  -- The body of a recursive definition stands in an auxiliary, which is looked through but not listed.
  let mut reached := names.filter isOwn
  for i in [0:40] do
    let some outer := reached[i]? | break
    for name in named outer do
      if !isOwn name || reached.contains name then continue
      if ← unfoldable name then names := names.push name else unless outer.isPrefixOf name do continue
      reached := reached.push name
  names.mapIdxM fun i name => do
    let short ← shortName name
    return json% {
      name: $short, own: $(isOwn name), direct: $(decide (i < direct)), lemmas: $(if isOwn name then lemmasOn name else 0),
      recursive: $(← isRecursiveDefinition name), predicate: $((← getConstInfo name).type.getForallBody.isProp) }

def hypotheses : MetaM (Array LocalDecl) :=
  return (← getLCtx).decls.toArray.filterMap id |>.filter (!·.isImplementationDetail)

def facts : MetaM (Array Expr) := do
  (← (← hypotheses).filterM (isProp ·.type)).mapM (instantiateMVars ·.type)

/-- A proposition with its outermost definitions unfolded, as `intro` and `obtain` see it. -/
def unfolded (type : Expr) : MetaM Expr := within 50 type (whnf type)

def headName (term : Expr) : String := toString (term.cleanupAnnotations.getAppFn.constName?.getD .anonymous)

def hasBranches (env : Environment) (term : Expr) : Bool :=
  (term.find? fun part => part.isIte || part.isDIte || isMatcherAppCore env part).isSome

/-- The text of a term, if it is short and can be typed again. -/
def shortText (term : Expr) : MetaM (Option String) := do
  let text := toString (← ppExpr term)
  return if text.length ≤ 60 && !text.toList.any "✝⋯?;\n".toList.contains then some text else none

/-- The parts of these terms that pass a test and hold no bound variable, outermost first. -/
def textsOfParts (terms : Array Expr) (limit : Nat) (test : Expr → MetaM Bool) : MetaM (Array String) := do
  let found ← IO.mkRef (#[] : Array String)
  within 100 () <| terms.forM fun term => term.forEach fun part => do
    if part.hasLooseBVars || part.isRawNatLit || (← found.get).size ≥ limit || !(← test part) then return
    let some text ← shortText part | return
    found.modify fun texts => if texts.contains text then texts else texts.push text
  found.get

/-- For a target that asks for a value: the variables of its type, and then other terms of the goal that have it. -/
def witnessesFor (target : Expr) (terms : Array Expr) : MetaM (Array String) := do
  let_expr Exists type _ := target | return #[]
  let variables := (← hypotheses).reverse.map (·.toExpr)
  textsOfParts (variables ++ terms) 6 fun part => do withReducible (isDefEq (← inferType part) type)

/-- Goals that read the same have the same key. -/
def goalKey (target : Expr) : MetaM String := do
  let locals ← hypotheses
  let variables := locals.map (·.toExpr)
  let hashes ← locals.mapM fun one => do
    return mixHash (hash one.userName.eraseMacroScopes) ((← instantiateMVars one.type).abstract variables).hash
  return s!"{hash hashes} {(target.cleanupAnnotations.abstract variables).hash}"

def describe (goal : MVarId) (ownModules : Array Name) (lemmasOn : Name → Nat) : MetaM Json := goal.withContext do
  let target ← instantiateMVars (← goal.getType)
  let scope ← getLCtx
  let locals ← (← hypotheses).mapM fun hypothesis => do
    let type ← instantiateMVars hypothesis.type
    let shape ← if (← isClass? type).isSome then pure none else inductiveOf type
    let visible := !hypothesis.userName.hasMacroScopes &&
      (scope.findFromUserName? hypothesis.userName).any (·.fvarId == hypothesis.fvarId)
    return json% {
      name: $(toString hypothesis.userName.eraseMacroScopes), visible: $visible, fact: $(← isProp type),
      inTarget: $(target.containsFVar hypothesis.fvarId), type: $(shape.map (toString ·.name)),
      recursive: $(shape.any (·.isRec)), constructors: $((shape.map (·.ctors.length)).getD 0),
      fields: $(← shape.bindM equationFields), binder: $(← binderKind type), principle: $(← inductionPrincipleOf type),
      head: $(headName type), unfoldsTo: $(headName (← if ← isProp type then unfolded type else pure type)),
      branches: $(hasBranches (← getEnv) type), sort: $(if (← isType hypothesis.toExpr) || (← isClass? type).isSome then none else some (toString type.hash)) }
  let terms := #[target] ++ (← facts)
  let opened ← unfolded target
  return json% {
    locals: $locals, binders: $(introducible target), head: $(headName target),
    constructors: $(((← inductiveOf target).map (·.ctors.length)).getD 0), branches: $(hasBranches (← getEnv) target),
    hiddenBinders: $(introducible opened), unfoldsTo: $(headName opened), witnesses: $(← witnessesFor opened terms),
    key: $(← goalKey target), size: $(← terms.foldlM (fun sum term => return sum + (← term.numObjs)) 0),
    definitions: $(← definitionsIn terms ownModules lemmasOn) }

end LemmafleetTool
