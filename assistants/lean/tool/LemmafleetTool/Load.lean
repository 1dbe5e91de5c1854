import LemmafleetTool.BodySyntax
import LemmafleetTool.Finished
import LemmafleetTool.Watchers
/-! Elaborates a module once, and keeps the state around each of its commands. -/
namespace LemmafleetTool
open Lean Elab

structure Step where
  stx : Syntax
  before : Command.State
  after : Command.State
  /-- Lean said that it uses `sorry`. -/
  warned : Bool := false
  /-- The state after it with its info trees, which are kept where its text has a hole. -/
  informed : Option Command.State := none

structure Loaded where
  file : String
  fileMap : FileMap
  steps : Array Step
  last : Command.State
  watchers : Watchers

def span (stx : Syntax) : Nat × Nat :=
  ((stx.getPos?.getD 0).byteIdx, (stx.getTailPos?.getD 0).byteIdx)

def parseNext (input : Parser.InputContext) (parser : Parser.ModuleParserState) (state : Command.State) :=
  let scope := state.scopes.head!
  let context : Parser.ParserModuleContext :=
    { env := state.env, options := scope.opts, currNamespace := scope.currNamespace, openDecls := scope.openDecls }
  Parser.parseCommand input context parser {}

/-- The state that comes back holds this command's messages and info trees, and no earlier ones. -/
def elaborate (input : Parser.InputContext) (stx : Syntax) (state : Command.State)
    (cancel : Option IO.CancelToken := none) : IO Command.State := do
  let cell ← IO.mkRef { state with messages := {} }
  let context : Command.Context := {
    fileName := input.fileName, fileMap := input.fileMap, snap? := none, cancelTk? := cancel
    cmdPos := stx.getPos?.getD 0 }
  let (printed, outcome) ← IO.FS.withIsolatedStreams (Command.elabCommandTopLevel stx |>.run context cell).toBaseIO
  if let .error e := outcome then throw <| IO.userError (← e.toMessageData.toString)
  let state ← cell.get
  if printed.isEmpty then return state
  let note : Message := { fileName := input.fileName, pos := ⟨1, 0⟩, severity := .information, data := printed }
  return { state with messages := state.messages.add note }

def withInfo (state : Command.State) : Command.State := { state with infoState.enabled := true }

def addedConstants (before after : Environment) : Array ConstantInfo :=
  let known := before.constants
  after.constants.foldStage2 (s := #[]) fun added name info => if known.contains name then added else added.push info

def messagesJson (log : MessageLog) : IO (Array Json) :=
  log.toArray.filter (!·.isSilent) |>.mapM fun message => do
    let severity := match message.severity with | .error => "error" | .warning => "warning" | .information => "info"
    return json% { severity: $severity, line: $(message.pos.line), message: $(← message.data.toString) }

/-- The state after a command whose proof is finished and need not be elaborated. Any other gives nothing. -/
def skipProof (finished : Finished) (input : Parser.InputContext) (stx : Syntax) (state : Command.State) :
    IO (Option Command.State) := do
  let #[(holder, body)] := bodies stx | return none
  unless (holesIn stx).isEmpty do return none
  if holdsExample holder then
    let isPlain := stx.isOfKind ``Parser.Command.declaration && warn.sorry.get state.scopes.head!.opts
    return if isPlain && finished.hasNoWarning input.fileMap stx then some state else none
  let some (short, built) := finished.shortened input.fileMap state.env stx holder body | return none
  let scopes := state.scopes.modifyHead fun scope => { scope with opts := debug.skipKernelTC.set scope.opts true }
  let after ← elaborate input short { state with scopes }
  let isAsBuilt := (after.env.find? built.name).any (·.toConstantVal == built.toConstantVal)
  let keepsScopes := after.scopes.length == state.scopes.length
  return if isAsBuilt && keepsScopes && !after.messages.hasErrors then some { after with scopes := state.scopes, messages := {} } else none

/-- Elaborates a trusted text to its end. Gives nothing if, with finished proofs skipped, a command fails. -/
def stepsSkipping (finished : Option Finished) (input : Parser.InputContext) (parser : Parser.ModuleParserState)
    (state : Command.State) : IO (Option (Array Step)) := do
  let mut state := state
  let mut parser := parser
  let mut steps := #[]
  repeat
    let (stx, next, _) := parseNext input parser state
    if Parser.isTerminalCommand stx then break
    let skipped ← finished.bindM (skipProof · input stx state)
    let hasHole := !(holesIn stx).isEmpty
    let elaborated ← skipped.getDM (elaborate input stx (if hasHole then withInfo state else state))
    if finished.isSome && elaborated.messages.hasErrors then return none
    let after := { elaborated with messages := {}, infoState := state.infoState }
    let warned := elaborated.messages.toArray.any (·.data.hasTag (· == `hasSorry))
    steps := steps.push { stx, before := state, after, warned, informed := if hasHole then some elaborated else none }
    state := after
    parser := next
  return some steps

/-- A later command may read a proof, as `attribute [to_additive]` does. It then fails, and nothing is skipped. -/
def stepsFrom (input : Parser.InputContext) (parser : Parser.ModuleParserState) (state : Command.State)
    (finished : Option Finished := none) : IO (Array Step) := do
  if let some steps ← stepsSkipping finished input parser state then return steps
  return (← stepsSkipping none input parser state).getD #[]

structure LoadRequest where
  /-- With line feeds alone, since that is how Lean reads a file. All offsets are into this text. -/
  source : String
  file : String
  /-- What `lake setup-file` printed. -/
  setup : ModuleSetup
  /-- For a text that is not yet trusted: none of its commands is elaborated. -/
  importsOnly : Option Bool
  /-- The module's built files were made from this very text. -/
  isBuilt : Option Bool
  /-- As in `Finished`. -/
  warnedLines : Option (Array Nat)
  deriving FromJson

unsafe def load (request : LoadRequest) : IO Loaded := do
  let setup := request.setup
  let input := Parser.mkInputContext request.source request.file
  let (header, start, log) ← Parser.parseHeader input
  setup.dynlibs.forM loadDynlib
  installStandIn
  let (env, log) ← importHeader header setup log input
  if let some message := log.toArray.find? (·.severity matches .error) then
    throw <| IO.userError (← message.data.toString)
  let (watchers, env) ← Watchers.install env
  -- With asynchronous elaboration, a command returns before its proof is checked.
  let options := Elab.async.set (← Language.Lean.reparseOptions setup.options.toOptions) false
  let first := { Command.mkState env {} options with infoState.enabled := false }
  -- The project has built, or is about to be, so its linters have nothing new to say about this text.
  let linters ← Command.lintersRef.swap #[]
  let mut steps := #[]
  unless request.importsOnly == some true do
    let finished ← if request.isBuilt == some true then some <$> Finished.read setup.name request.warnedLines else pure none
    steps ← stepsFrom input start first finished
    Command.lintersRef.set linters
  -- Threads share persistent objects without counting references.
  let (fileMap, kept, last) ← Runtime.markPersistent (input.fileMap, steps, (steps.back?.map (·.after)).getD first)
  return { file := request.file, fileMap, steps := kept, last, watchers }

/-- A request's place in the module: the command that starts at `offset`. -/
structure Place where
  offset : Nat
  /-- After that command rather than instead of it. -/
  after : Bool
  deriving FromJson

def Loaded.step? (module : Loaded) (place : Place) : Option Step :=
  module.steps.find? fun step => (span step.stx).1 == place.offset

def Loaded.stateAt (module : Loaded) (place : Place) : IO Command.State :=
  match module.step? place with
  | some step => pure (if place.after then step.after else step.before)
  | none =>
    if place.offset ≥ module.fileMap.source.utf8ByteSize then pure module.last
    else throw <| IO.userError s!"no command starts at byte {place.offset}"

/-- Runs `action` with the names, options and constants of a command's state. -/
def inScope (state : Command.State) (action : MetaM α) : IO α := do
  let scope := state.scopes.head!
  let context : Core.Context := {
    fileName := "", fileMap := default, options := scope.opts, maxHeartbeats := 0
    currNamespace := scope.currNamespace, openDecls := scope.openDecls }
  return (← action.run'.toIO context { env := state.env }).1

/-- Elaborates the commands that start before an offset, as a candidate's helpers do. -/
partial def afterCommandsBefore (offset : Nat) (input : Parser.InputContext) (state : Command.State) (cancel : IO.CancelToken)
    (parser : Parser.ModuleParserState := {}) : IO (Parser.ModuleParserState × Command.State) := do
  let (stx, next, _) := parseNext input parser state
  if offset == 0 || Parser.isTerminalCommand stx || (span stx).1 ≥ offset then return (parser, state)
  afterCommandsBefore offset input (← elaborate input stx state cancel) cancel next

end LemmafleetTool
