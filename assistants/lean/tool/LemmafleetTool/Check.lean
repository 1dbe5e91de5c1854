import LemmafleetTool.Additions
/-! Elaborates one candidate in the state that was kept for its place. -/
namespace LemmafleetTool
open Lean Elab

structure CheckRequest where
  place : Place
  /-- The helpers, then the whole command with the candidate's body in it. -/
  text : String
  commandStart : Nat
  body : Nat × Nat
  /-- The last part of the declaration's name. -/
  owner : String
  policy : Policy
  deriving FromJson

/-- The constants that these use, apart from one another. An axiom among them counts as used. -/
def mentioned (constants : Array ConstantInfo) : NameSet :=
  let all := constants.foldl (init := {}) fun (names : NameSet) info => names ++ info.getUsedConstantsAsSet
  constants.foldl (init := all) fun names info => if info matches .axiomInfo _ then names else names.erase info.name

/-- Across a `module` boundary every theorem looks like an axiom, so the look alone does not decide. -/
def axiomsAmong (state : Command.State) (names : NameSet) : IO (Array Name) :=
  inScope state <| names.toArray.filterM fun name => do
    return (state.env.find? name) matches some (.axiomInfo _) && (← collectAxioms name).contains name

/-- Whether the declaration used this axiom before, or its statement speaks of an object that the axiom declares. -/
def hadAxiom (step : Step) (info : ConstantInfo) (name : Name) : IO Bool := do
  if (mentioned (addedConstants step.before.env step.after.env)).contains name then return true
  let some declared := step.before.env.find? name | return false
  inScope step.before <| notM (Meta.isProp declared.type) <&&> info.type.getUsedConstants.anyM fun used =>
    return (← collectAxioms used).contains name

def userNames (names : Array Name) : Array String := names.map (toString <| privateToUserName ·)

/--
The text at its place in the file, with lines counted from its own start. At byte 0, the linters would take the
`variable`s above it for a part of it.
-/
def placed (module : Loaded) (offset : Nat) (text : String) : Parser.InputContext :=
  let source := between module.fileMap.source 0 offset ++ text
  let positions := (FileMap.ofString text).positions.map fun position => ⟨position.byteIdx + offset⟩
  .mk source "candidate" (fileMap := { source, positions })

/-- What the person's text declared may stay, and its hole for data may be filled with data. -/
def allowanceOf (step : Step) : IO Allowance := do
  let declared := addedConstants step.before.env step.after.env
  return { declared, data := ← inScope step.after (declared.anyM hasDataHole) }

/--
Elaborates the declaration with a candidate's body. What the person's own text declared or ran there may stay. Where
the module has no such declaration, that text is the statement with a hole.
-/
def elaborateBody (module : Loaded) (request : CheckRequest) (original : Option Step) (input : Parser.InputContext)
    (stx : Syntax) (before : Command.State) (cancel : IO.CancelToken) : IO (Except String Command.State) := do
  let allowance : Allowance := (← original.mapM allowanceOf).getD { data := false }
  let outcome ← elaborateGuarded module allowance input stx before cancel
  if outcome matches .ok _ then return outcome
  -- It takes one more elaboration to learn what their text ran, so that waits for an objection.
  match original with
  | some step =>
    let compiled ← compiledBy module (Parser.mkInputContext module.fileMap.source module.file) step.stx step.before cancel
    if compiled.isEmpty then return outcome
    elaborateGuarded module { allowance with compiled } input stx before cancel
  | none =>
    let head := between input.fileMap.source request.commandStart request.body.1
    let statement := Parser.mkInputContext (head ++ ":= sorry") module.file
    let theirs := (parseNext statement {} before).1
    let compiled ← compiledBy module statement theirs before cancel
    let posed ← allowanceOf { stx := theirs, before, after := ← elaborate statement theirs before cancel }
    elaborateGuarded module { posed with compiled } input stx before cancel

/-- A definition takes those of its section's variables that its body uses, proofs included. -/
def signatureRefusal (step : Step) (info : ConstantInfo) : IO (Option Refusal) := do
  let some old := step.after.env.find? info.name | return none
  if isExampleName info.name || (← allowanceOf step).data then return none
  let (before, now) := (old.type.getForallBinderNames.map (·.eraseMacroScopes), info.type.getForallBinderNames.map (·.eraseMacroScopes))
  let name := privateToUserName info.name
  let remedy := "Prove it without, or let a person add it to the statement."
  if let some extra := (before.foldl List.erase now).head? then
    let message := s!"The proof uses the section's variable `{extra}`, which would change the signature of `{name}`. {remedy}"
    return some { code := "changes-signature", message, culprit := toString extra }
  return (now.foldl List.erase before).head?.map fun lost =>
    { code := "changes-signature", message := s!"Without the section's variable `{lost}`, the signature of `{name}` would change." }

/-- Where the arguments of `simp` stand that Lean finds unused. -/
def unusedArguments (fileMap : FileMap) (log : MessageLog) : Array (Nat × Nat) :=
  log.toArray.filterMap fun message => do
    guard (message.data.hasTag (· == `linter.unusedSimpArgs))
    return ((fileMap.ofPosition message.pos).byteIdx, (fileMap.ofPosition (← message.endPos)).byteIdx)

/-- The step with its example's constants, which say what the person's own text declared and used. -/
def Loaded.keeping (module : Loaded) (step : Step) : IO Step := do
  if (bodies step.stx).any (holdsExample ·.1) then return { step with after := ← module.again step } else return step

/-- A theorem of this module that has this very statement. -/
def theoremStating (env : Environment) (type : Expr) : Option Name :=
  env.constants.foldStage2 (s := none) fun found name info =>
    if info matches .thmInfo _ && info.type == type && !(privateToUserName name).isInternalDetail then some name else found

/-- Each command is guarded before the next is parsed: first the helpers, then the declaration. -/
def check (module : Loaded) (request : CheckRequest) (cancel : IO.CancelToken) : IO Json := do
  let start := withInfo (← module.stateAt request.place)
  let original ← (if request.place.after then none else module.step? request.place).mapM module.keeping
  let shift := request.place.offset
  let input := placed module shift request.text
  let request := { request with commandStart := request.commandStart + shift, body := request.body.map (· + shift) (· + shift) }
  let mut state := start
  let mut parser := parserAt shift
  let mut log : MessageLog := {}
  let mut helpers : Array Name := #[]
  let mut lemmas : Array Name := #[]
  let mut keys : Array String := #[]
  let mut twins : Array Json := #[]
  repeat
    let (stx, next, syntaxErrors) := parseNext input parser state
    if syntaxErrors.hasErrors then return ← failed syntaxErrors
    parser := next
    let isHelper := (span stx).1 < request.commandStart
    let own := (bodies stx).find? fun (_, body) => (span body).1 == request.body.1
    if isHelper then
      if (span stx).2 > request.commandStart then return refuse <| .malformed "The last helper is not complete."
      if let .error refusal := guardHelper request.policy stx request.owner then return refuse refusal
    else
      let some (holder, body) := own
        | return refuse <| .malformed "The body must start with `:=`, `|` or `where`, and keep the statement."
      let whole := (span stx).1 == request.commandStart && (parseNext input next state).1.isOfKind ``Parser.Command.eoi
      let spill := (stx.find? fun node => (span body).2 ≤ (span node).1 && (span node).1 < request.body.2).isSome
      if !whole || spill || (span body).2 > request.body.2 then
        return refuse <| .notAllowed "A patch holds proofs only: nothing may follow the body. Lemmas go among the helpers."
      if holdsStructure holder && !original.any ((apartFromDefaults stx).structEq <| apartFromDefaults ·.stx) then
        return refuse <| .notAllowed "Only the defaults of a structure's fields may change. Write a tactic there as `(by ...)`."
      if let .error refusal := guardBody request.policy body (original.map (·.stx)) then return refuse refusal
    let before := state
    let outcome ← if isHelper then elaborateGuarded module { data := false } input stx before cancel
      else elaborateBody module request original input stx before cancel
    match outcome with
    | .error objection => return refuse <| .notAllowed s!"A patch holds proofs only: {objection}."
    | .ok after => state := keepingExample stx before after
    log := log ++ state.messages
    if log.hasErrors then return ← failed log
    let added := addedConstants before.env state.env
    if isHelper then
      let some info := namedBetween input.fileMap state.env added (span stx).1 (span stx).2
        | return refuse <| .malformed "A helper declared nothing."
      let name := (namedBetween input.fileMap state.env added (span stx).1 (span (withoutScopes stx)[1][2]).1).getD info |>.name
      if added.any (·.type.hasSorry) then return refuse <| .hole "The statement of a helper has a hole."
      helpers := helpers.push name
      let type := ((state.env.find? name).getD info).type
      keys := keys.push (toString type.hash)
      if let some twin := theoremStating before.env type then
        -- A helper that is proved does not give way to a theorem that is not.
        if added.any hasSorry || !(← inScope before (collectAxioms twin)).contains ``sorryAx then
          twins := twins.push (json% { span: $((span stx).map (· - shift) (· - shift)), twin: $(toString (privateToUserName twin)) })
      if added.any hasSorry then lemmas := lemmas.push name
      continue
    let some (holder, body) := own | break
    let some info := ownerOf input.fileMap state.env added holder body
      | return refuse <| .malformed "The declaration was not added."
    if let some refusal ← original.bindM (signatureRefusal · info) then return refuse refusal
    let holes ← if added.any hasSorry then holesOf (treesOf state) body else pure #[]
    -- In a `mutual` block, the others' holes show in this one's constants too.
    let hole := if (bodies stx).size > 1 then !holes.isEmpty else added.any hasSorry
    let uses := mentioned (addedConstants start.env state.env)
    let axioms ← if request.place.after then inScope state (collectAxioms info.name)
      else (← axiomsAmong state (uses.erase ``sorryAx)).filterM fun name => return !(← original.toList.anyM (hadAxiom · info name))
    return json% {
      kind: "elaborated", diagnostics: $(← messagesJson log), hole: $hole, bodyEnd: $((span body).2 - shift),
      goals: $(← holes.mapM (·.goal)), unused: $((unusedArguments input.fileMap log).map (·.map (· - shift) (· - shift))),
      keys: $keys, twins: $twins,
      helpers: $(userNames helpers), lemmas: $(userNames lemmas), uses: $(userNames uses.toArray), axioms: $(userNames axioms) }
  return refuse <| .malformed "The declaration was not reached."

end LemmafleetTool
