import LemmafleetTool.Describe
import LemmafleetTool.Patterns
/-!
A loop is a call of a recursive function with starting values, such as a counter at 0 and an empty accumulator. An
induction needs the goal stated for any values. This states it so, and guesses what may hold of them at each turn.
The guesses come mostly from the goal itself: what it says of the result and a whole range may be true of the
accumulator and the part that the counter has passed. The worker finds out which of them hold.
-/
namespace LemmafleetTool
open Lean Meta

/-- An argument that changes from one call to the next. -/
structure Changing where
  value : Expr
  start : Expr
  type : Expr

structure Loop where
  /-- The call as it stands in the goal, and with a variable for each changing argument. -/
  call : Expr
  general : Expr
  changing : Array Changing
  /-- The function's body at those variables. -/
  body : Expr

def subtermsOf (term : Expr) (test : Expr → Bool) : MetaM (Array Expr) := do
  let found ← IO.mkRef (#[] : Array Expr)
  term.forEach fun part => do if test part then found.modify (·.push part)
  found.get

def replacing (term old new : Expr) : Expr := term.replace fun part => if part == old then some new else none

/-- Runs `action` with the call's changing arguments as variables. It does nothing for a call that lacks arguments. -/
def withLoop (call : Expr) (action : Loop → MetaM Unit) : MetaM Unit := do
  let .const name levels := call.getAppFn | return
  let some rule ← getUnfoldEqnFor? name (nonRec := true) | return
  let equation ← inferType (.const rule levels)
  let changes ← forallTelescope equation fun parameters statement => do
    let calls ← subtermsOf statement.appArg! (·.isAppOfArity name parameters.size)
    return parameters.mapIdx fun place parameter => calls.any (·.getAppArgs[place]! != parameter)
  unless changes.size == call.getAppNumArgs do return
  let rec go (rest : Expr) (changing : Array Changing) : List (Expr × Bool) → MetaM Unit
    | [] => action { call, general := rest.appFn!.appArg!, changing, body := rest.appArg! }
    | (start, false) :: others => go (rest.bindingBody!.instantiate1 start) changing others
    | (start, true) :: others => do
      let hint := if rest.bindingName!.hasMacroScopes then `x else rest.bindingName!
      withLocalDeclD ((← getLCtx).getUnusedName hint) rest.bindingDomain! fun value =>
        go (rest.bindingBody!.instantiate1 value) (changing.push { value, start, type := rest.bindingDomain! }) others
  go equation #[] (call.getAppArgs.zip changes).toList

def Loop.counters (loop : Loop) : Array Changing := loop.changing.filter (·.type.isConstOf ``Nat)

/-- A counter that starts at a numeral mostly counts up, and any other down. -/
def Changing.rises (counter : Changing) : Bool := counter.start.nat?.isSome

def Changing.hasPassed (counter : Changing) (index : Expr) : MetaM Expr :=
  if counter.rises then mkLT index counter.value else mkLE counter.value index

def isSize (term : Expr) : Bool := term.isAppOfArity ``Array.size 2 || term.isAppOfArity ``List.length 2

/-- A counter stays on one side of its start, and within the bound that the body compares it with. Two may move in step. -/
def Loop.bounds (loop : Loop) : MetaM (Array Expr) := do
  let comparisons ← subtermsOf loop.body fun part => (plainly part).isAppOfArity ``LT.lt 4 || (plainly part).isAppOfArity ``LE.le 4
  let mut guesses := #[]
  for { value, start, .. } in loop.counters do
    if start.nat? != some 0 then guesses := guesses.push (← mkLE start value)
    if start.nat?.isNone then guesses := guesses.push (← mkLE value start)
    for comparison in comparisons.map plainly do
      let (left, right) := (comparison.appFn!.appArg!, comparison.appArg!)
      if comparison.hasLooseBVars then continue
      if left == value then guesses := guesses.push (← mkLE value right)
      if right == value && left.nat?.isNone then guesses := guesses.push (← mkLE value left)
  if let #[first, second] := loop.counters then
    guesses := guesses.push (← mkEq (← mkAdd first.value second.value) (← mkAdd first.start second.start))
  return guesses

/-- An array that is changed in place keeps its size, and the entries that the counter has not reached. -/
def Loop.untouched (loop : Loop) : MetaM (Array Expr) :=
  (loop.changing.filter (·.type.isAppOfArity ``Array 1)).flatMapM fun { value, start, .. } => do
    unless start.isFVar do return #[]
    let entries ← loop.counters.mapM fun counter => withLocalDeclD `k counter.type fun k => do
      let unreached ← if counter.rises then mkLE counter.value k else mkLT k counter.value
      let same ← mkEq (← mkAppM ``GetElem?.getElem? #[value, k]) (← mkAppM ``GetElem?.getElem? #[start, k])
      mkForallFVars #[k] (← mkArrow unreached same)
    return entries.push (← mkEq (← mkAppM ``Array.size #[value]) (← mkAppM ``Array.size #[start]))

partial def conjunctsOf (statement : Expr) : Array Expr :=
  match statement.and? with
  | some (left, right) => conjunctsOf left ++ conjunctsOf right
  | none => #[statement]

/-- A statement without the premises that mention the loop's result. -/
partial def Loop.unconditional (loop : Loop) (statement : Expr) : Expr :=
  match statement with
  | .forallE name premise rest info =>
    if rest.hasLooseBVars then statement
    else if loop.call.occurs premise then loop.unconditional rest
    else .forallE name premise (loop.unconditional rest) info
  | _ => statement

/-- A statement about all numbers, or about some, for those that the counter has passed. `denied` says that there is none. -/
def Loop.soFar (loop : Loop) (counter : Changing) (statement : Expr) (denied := false) : MetaM (Option Expr) := do
  let isExistence := statement.isAppOfArity ``Exists 2
  let binder := if isExistence then statement.appArg! else statement
  unless binder.isBinding && binder.bindingDomain!.isConstOf ``Nat do return none
  withLocalDeclD `k binder.bindingDomain! fun k => do
    let passed ← counter.hasPassed k
    let claim := binder.bindingBody!.instantiate1 k
    if isExistence && !denied then mkAppM ``Exists #[← mkLambdaFVars #[k] (mkAnd passed claim)]
    else mkForallFVars #[k] (← mkArrow passed (if isExistence then mkNot claim else loop.unconditional claim))

/-- What the goal says of the result may hold of an accumulator: as it is, for the range so far, or with the counter for a size. -/
def Loop.partialResults (loop : Loop) (target : Expr) : MetaM (Array Expr) := do
  let resultType ← inferType loop.call
  let mut guesses := #[]
  for accumulator in ← loop.changing.filterM (isDefEq ·.type resultType) do
    for part in (conjunctsOf target).filter (loop.call.occurs ·) do
      let claim := replacing part loop.call accumulator.value
      guesses := guesses.push claim
      for counter in loop.counters.filter (·.value != accumulator.value) do
        let counted := claim.replace fun term => if isSize term && !accumulator.value.occurs term then counter.value else none
        let indices ← (← subtermsOf part (·.isFVar)).filterM fun one => do
          return !one.occurs loop.call && (← inferType one) == counter.type
        guesses := guesses ++ (← loop.soFar counter claim).toArray ++ if claim.isForall then #[] else #[counted]
        guesses := guesses ++ (← indices.mapM fun index => do mkArrow (← counter.hasPassed index) claim)
  return guesses

/-- A search has found nothing in the range that it has passed. -/
def Loop.searched (loop : Loop) (target : Expr) : MetaM (Array Expr) := do
  let quantified ← subtermsOf target fun part => !part.hasLooseBVars && (part.isForall || part.isAppOfArity ``Exists 2)
  let guesses ← loop.counters.flatMapM fun counter => quantified.filterMapM (loop.soFar counter · (denied := true))
  return guesses.filter (!loop.call.occurs ·)

/-- A statement in which each `if` takes the branch that holds the loop. -/
partial def Loop.whereReached (loop : Loop) (statement : Expr) : Expr := statement.replace fun part => do
  let_expr ite _ _ _ yes no := part | none
  loop.whereReached <$> [yes, no].find? (loop.call.occurs ·)

/-- The text of a term on one line, if it can be typed again. -/
def typedText (term : Expr) : MetaM (Option String) := do
  let spelt := fun (options : Options) => (options.setBool `pp.funBinderTypes true).setBool `pp.coercions.types true
  let text := (← withOptions spelt (ppExpr term)).pretty 100000
  return if text.toList.any "✝⋯;\n".toList.contains then none else some text

/-- For a target that equates the call with a value: that value, and the call with variables for its fixed starts alone. -/
def Loop.equation (loop : Loop) (target : Expr) : MetaM (Option Json) := do
  let some (_, left, right) := target.eq? | return none
  unless left == loop.call || right == loop.call do return none
  let some value ← typedText (if left == loop.call then right else left) | return none
  let free := loop.changing.filter (·.start.isFVar)
  let some call ← typedText (loop.general.replaceFVars (free.map (·.value)) (free.map (·.start))) | return none
  return json% { call: $call, value: $value }

def Loop.describe (loop : Loop) (target : Expr) : MetaM (Option Json) := do
  let reached := loop.whereReached target
  let guesses := (← loop.bounds) ++ (← loop.untouched) ++ (← loop.partialResults reached) ++ (← loop.searched reached)
  let texts ← (← guesses.filterM fun guess => isTypeCorrect guess).filterMapM typedText
  let some claim ← typedText (replacing target loop.call loop.general) | return none
  let some call ← typedText loop.general | return none
  let changing ← loop.changing.mapM fun { value, start, type } => do
    let #[some name, some type, some text] ← #[value, type, start].mapM typedText | throwError "it cannot be typed"
    return json% { name: $name, type: $type, start: $text, isFree: $(start.isFVar) }
  let name ← shortName loop.call.getAppFn.constName!
  return json% {
    name: $name, call: $call, claim: $claim, changing: $changing, guesses: $(texts.toList.eraseDups),
    equation: $(← loop.equation target) }

/-- The target's loops. A call on variables alone is none, since an induction takes it as it is. -/
def loops (goal : MVarId) : MetaM Json := goal.withContext <| withCost do
  let target := (← instantiateMVars (← goal.getType)).cleanupAnnotations
  let found ← IO.mkRef (#[] : Array Json)
  for call in ← subtermsOf target fun part => part.isApp && part.getAppFn.isConst && !part.hasLooseBVars do
    if (← found.get).size ≥ 2 || !(← isRecursiveDefinition call.getAppFn.constName!) then continue
    within 2000 () <| withLoop call fun loop => do
      if loop.changing.all (·.start.isFVar) then return
      (← loop.describe target).forM fun one => found.modify (·.push one)
  return toJson (← found.get)

end LemmafleetTool
