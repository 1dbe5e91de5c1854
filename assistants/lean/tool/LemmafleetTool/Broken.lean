import LemmafleetTool.Index
/-!
Reads text that does not compile. `survey` finds the least that must be set aside for a file to build, and `faults` says
where one proof goes wrong. Neither is guarded: they are given the person's own text, and the search's edits of it.
-/
namespace LemmafleetTool.Broken
open Lean Elab

partial def outermost (wanted : Syntax → Bool) (stx : Syntax) : Array Syntax :=
  if wanted stx then #[stx] else if stx.isQuot then #[] else stx.getArgs.flatMap (outermost wanted)

def errorsOf (log : MessageLog) : Array Message := log.toArray.filter (·.severity matches .error)

def offsetOf (input : Parser.InputContext) (position : Position) : Nat := (input.fileMap.ofPosition position).byteIdx

def columnOf (input : Parser.InputContext) (offset : Nat) : Nat := (input.fileMap.toPosition ⟨offset⟩).column

/-- One command, or text that should have been one. -/
structure Piece where
  /-- It may lack parts, or be missing altogether. -/
  stx : Syntax
  start : Nat
  /-- Where the next piece starts. -/
  stop : Nat
  /-- The parser has read all of it. -/
  whole : Bool
  errors : Array Message
  after : Command.State

/-- What takes the place of some text: a hole of some form, or nothing. -/
structure Cut where
  span : Nat × Nat
  standIn : String
  deriving ToJson, BEq

structure SurveyRequest where
  /-- Where a command may start: the first words of lines. They say how far text reaches that Lean cannot parse. -/
  lineStarts : Array Nat
  /-- What the imported modules would have defined, had they compiled. -/
  missing : Array String
  deriving FromJson

/-- Gives nothing at the end of the file. -/
def readPiece (input : Parser.InputContext) (lineStarts : Array Nat) (start : Nat) (state : Command.State) :
    IO (Option Piece) := do
  let (stx, next, log) := parseNext input (parserAt start) state
  let stopFrom (offset : Nat) : Nat :=
    (lineStarts.find? fun line => offset ≤ line && columnOf input line ≤ columnOf input start).getD
      input.fileMap.source.utf8ByteSize
  if log.hasErrors then
    -- The parser skips what starts no command, and gives the next command that it finds.
    let isSkipped := (span stx).1 != start
    let stop := if isSkipped then min (stopFrom (start + 1)) (max (span stx).1 (start + 1)) else stopFrom next.pos.byteIdx
    let errors := (errorsOf log).extract 0 1
    return some { stx := if isSkipped then .missing else stx, start, stop, whole := false, errors, after := state }
  if Parser.isTerminalCommand stx then return none
  let after ← elaborate input stx state
  let piece : Piece := { stx, start, stop := next.pos.byteIdx, whole := true, errors := errorsOf after.messages, after }
  if piece.errors.isEmpty then return some piece
  -- A proof may seem to end early, where the parser does not know how it goes on.
  let (following, _, followingLog) := parseNext input next state
  let isCommand := (span following).1 == piece.stop && (stopFrom piece.stop == piece.stop || !(bodies following).isEmpty)
  if !followingLog.hasErrors || isCommand then return some piece
  let stop := stopFrom (max (piece.stop + 1) (span following).1)
  return some { piece with stop, whole := false, errors := (errorsOf followingLog).extract 0 1 }

def isDecreasingBy (stx : Syntax) : Bool := stx.isOfKind ``Parser.Termination.decreasingBy

def isTacticBlock (stx : Syntax) : Bool :=
  stx.isOfKind ``Parser.Term.byTactic || stx.isOfKind ``Parser.Term.byTactic' || isDecreasingBy stx

def isTheorem (stx : Syntax) : Bool :=
  (stx.find? fun node => node.isAtom && ["theorem", "lemma"].contains node.getAtomVal).isSome

def mostGuessedEnds : Nat := 40

/-- Lean cannot tell where a proof ends that it cannot parse, so each later bracket, comma and end of a line is tried. -/
def guessedCuts (input : Parser.InputContext) (piece : Piece) (block : Cut) : List (Array Cut) :=
  let start := (piece.errors[0]?.map (offsetOf input ·.pos)).getD piece.stop
  let (_, ends) := (between input.fileMap.source start piece.stop).foldl (init := (start, #[])) fun (offset, ends) next =>
    (offset + next.utf8Size, if ['⟩', ')', '}', ']', ',', '\n'].contains next then ends.push offset else ends)
  (ends.toList.take mostGuessedEnds).map fun stop => #[{ block with span := (block.span.1, stop) }]

/-- Ways to make a piece compile, least first. A definition keeps its value if only the proofs in it are broken. -/
def ladder (input : Parser.InputContext) (piece : Piece) : List (Array Cut) :=
  let found := (bodies piece.stx).map (·.2)
  let failing (cuts : Array Cut) := cuts.filter fun cut =>
    piece.errors.any fun error => cut.span.1 ≤ offsetOf input error.pos && offsetOf input error.pos < cut.span.2
  let blocks : Array Cut := (found.flatMap (outermost isTacticBlock)).map fun block =>
    { span := span block, standIn := if isDecreasingBy block then "decreasing_by all_goals sorry" else "by sorry" }
  let wholeBodies : Array Cut := found.map fun body => { span := span body, standIn := ":= sorry" }
  let ways := if piece.whole then [failing blocks, blocks, failing wholeBodies, wholeBodies]
    else (if isTheorem piece.stx then [] else blocks.back?.toList.flatMap (guessedCuts input piece)) ++
      (wholeBodies.back?.map fun last => #[{ last with span := (last.span.1, piece.stop) }]).toList
  (ways.filter (!·.isEmpty)).eraseDups

/-- The state after the piece with these cuts made, if it then compiles. -/
def tryCuts (input : Parser.InputContext) (piece : Piece) (cuts : Array Cut) (state : Command.State) :
    IO (Option Command.State) := do
  let cut (cut : Cut) (text : ByteArray) := text.extract 0 cut.span.1 ++ cut.standIn.toUTF8 ++ text.extract cut.span.2 text.size
  let text := cuts.foldr cut (input.fileMap.source.toUTF8.extract 0 piece.stop)
  let edited := Parser.mkInputContext (String.fromUTF8! text) input.fileName
  let (stx, next, log) := parseNext edited (parserAt piece.start) state
  if log.hasErrors || next.pos.byteIdx < text.size then return none
  let after ← elaborate edited stx state
  return if after.messages.hasErrors then none else some after

/-- The full names that a command gives. -/
def declaredBy (stx : Syntax) (state : Command.State) : Array Name :=
  (outermost (·.isOfKind ``Parser.Command.declId) stx).map fun id =>
    let name := id[0].getId
    if name.getRoot == `_root_ then name.replacePrefix `_root_ .anonymous else state.scopes.head!.currNamespace ++ name

/-- The names that later statements may need of a command. No statement needs a theorem's. -/
def definedBy (stx : Syntax) (state : Command.State) : Array Name :=
  if stx.isOfKind ``Parser.Command.variable then
    stx[1].getArgs.flatMap fun binder => (binder[1].getArgs.filter (·.isIdent)).map (·.getId)
  else if isTheorem stx then #[]
  else declaredBy stx state

/--
Without a definition, a statement that names it may still compile, and then says something else: the name is bound
automatically, or is found in another namespace. So the piece is tried again with the name declared, to see if it is meant.
-/
def missingNeed (input : Parser.InputContext) (piece : Piece) (cuts : Array Cut) (missing : Array Name)
    (state : Command.State) : IO (Option Name) := do
  for name in missing do
    let isMention (node : Syntax) := node.isIdent && node.getId.components.any (·.isSuffixOf name)
    if state.env.contains name || (piece.stx.find? isMention).isNone then continue
    let stub := Declaration.axiomDecl { name, levelParams := [], type := .sort .zero, isUnsafe := false }
    let env ← inScope state (addDecl stub *> getEnv)
    let some after ← tryCuts input piece cuts { state with env } | return some name
    if (addedConstants env after.env).any (·.getUsedConstantsAsSet.contains name) then return some name
  return none

/--
Elaborates the file as it will be once it is cut, so that what breaks only because of an earlier cut is found too. The
process has loaded the imports alone.
-/
def survey (module : Loaded) (request : SurveyRequest) : IO Json := do
  let input := Parser.mkInputContext module.fileMap.source module.file
  let (imports, header, _) ← Parser.parseHeader input
  let lineOf (offset : Nat) := (input.fileMap.toPosition ⟨offset⟩).line
  let mut position := header.pos.byteIdx
  let isStrict := warningAsError.get module.last.scopes.head!.opts || (input.fileMap.source.splitOn "warningAsError").length > 1
  -- Where warnings are errors, so is every hole, unless Lean is told to say nothing of them.
  let quiet (scope : Command.Scope) := { scope with opts := scope.opts.setBool `warn.sorry false }
  let mut state := if isStrict then { module.last with scopes := module.last.scopes.map quiet } else module.last
  let mut missing := request.missing.map String.toName
  let mut rows : Array Json := #[]
  repeat
    let some piece ← readPiece input request.lineStarts position state | break
    position := piece.stop
    let mut kept := if piece.errors.isEmpty then some (#[], piece.after) else none
    for cuts in ladder input piece do
      if kept.isNone then kept := (← tryCuts input piece cuts state).map (cuts, ·)
    let need ← kept.bindM fun (cuts, _) => missingNeed input piece cuts missing state
    if need.isSome then kept := none
    let defined := if kept.isSome then #[] else definedBy piece.stx state
    missing := missing ++ defined
    let errors ← piece.errors.mapM fun error => return json% { line: $(error.pos.line), message: $(← error.data.toString) }
    if kept.isNone || !errors.isEmpty then
      let cuts : Array Cut := (kept.map (·.1)).getD #[{ span := (piece.start, piece.stop), standIn := "" }]
      rows := rows.push <| json% {
        line: $(lineOf piece.start), errors: $errors, cuts: $cuts, needs: $(need.map toString),
        name: $((declaredBy piece.stx state)[0]?.map toString), defines: $(defined.map toString) }
    if let some (_, after) := kept then state := after
  return json% { rows: $rows, quietFrom: $(if isStrict then some (span imports).2 else none) }

structure FaultsRequest where
  /-- What comes before it are helpers. -/
  commandStart : Option Nat
  place : Place
  /-- One whole command. -/
  text : String
  deriving FromJson

/-- The steps of each sequence of tactics, outer ones first. -/
partial def sequencesIn (stx : Syntax) : Array (Array (Nat × Nat)) :=
  let steps := if stx.isOfKind ``Parser.Tactic.tacticSeq1Indented then stx[0].getSepArgs
    else if stx.isOfKind ``Parser.Tactic.tacticSeqBracketed then stx[1].getSepArgs else #[]
  let spans := (steps.filter (·.getPos?.isSome)).map span
  (if spans.isEmpty then #[] else #[spans]) ++ stx.getArgs.flatMap sequencesIn

def faults (module : Loaded) (request : FaultsRequest) (cancel : IO.CancelToken) : IO Json := do
  let input := Parser.mkInputContext request.text "candidate"
  let (parser, state) ← afterCommandsBefore (request.commandStart.getD 0) input (← module.stateAt request.place) cancel
  let (stx, next, ownLog) := parseNext input parser state
  let syntaxLog := if ownLog.hasErrors then ownLog else (parseNext input next state).2.2
  let log ← if syntaxLog.hasErrors then pure syntaxLog else (·.messages) <$> elaborate input stx state cancel
  let errors ← (errorsOf log).mapM fun error => do
    let range := (offsetOf input error.pos, offsetOf input (error.endPos.getD error.pos))
    return json% { span: $range, message: $(← error.data.toString) }
  return json% { parsed: $(!syntaxLog.hasErrors), errors: $errors, sequences: $(sequencesIn stx) }

end LemmafleetTool.Broken
