import LemmafleetTool.Index
/-! What a model's text may hold, as far as its syntax tree shows. This is decided before anything in it is elaborated. -/
namespace LemmafleetTool
open Lean

/-- Why a text is refused. The worker goes by the code, which is a `FailureCode` of `core/outcome.ts`. -/
structure Refusal where
  code : String
  message : String
  /-- The name of what is at fault, for a prover that can do without it. -/
  culprit : Option String := none

/-- The text holds something that is not allowed. -/
def Refusal.notAllowed (message : String) : Refusal := { code := "not-allowed", message }

/-- The text does not have the parts that it must have. -/
def Refusal.malformed (message : String) : Refusal := { code := "malformed", message }

/-- The text has a hole where none may be. -/
def Refusal.hole (message : String) : Refusal := { code := "hole", message }

def refuse (refusal : Refusal) (line : Option Nat := none) : Json :=
  let diagnostic := json% { severity: "error", message: $(refusal.message) }
  let answer := json% { kind: "failed", code: $(refusal.code), diagnostics: [$(diagnostic.mergeObj (.mkObj (Json.opt "line" line)))] }
  answer.mergeObj (.mkObj (Json.opt "culprit" refusal.culprit))

def failed (log : MessageLog) : IO Json :=
  return json% { kind: "failed", diagnostics: $(← messagesJson log) }

/-- Each request brings these lists, which `assistants/lean/syntax/policy.ts` holds and explains. -/
structure Policy where
  elaborated : Array String
  compiled : Array String
  evaluators : Array String
  commands : Array String
  notations : Array String
  attributes : Array String
  deriving FromJson

def lastPart : Name → String
  | .str _ last => last
  | _ => ""

/-- The first token, apart from a declaration's modifiers. -/
partial def firstWord : Syntax → String
  | .atom _ word => trimmed word
  | .ident _ _ name _ => toString name.eraseMacroScopes
  | stx =>
    let parts := stx.getArgs.filter fun part => ![``Parser.Command.declModifiers, ``Parser.Command.docComment].contains part.getKind
    (parts.map firstWord |>.find? (!·.isEmpty)).getD ""

/-- Tactics evaluate their options, some as unsafe code. So a value holds literals, names and constructors only. -/
partial def isPlain (stx : Syntax) : Bool :=
  match stx with
  | .atom _ word => ["(", ")", "{", "}", "[", "]", ",", ".", ":=", "with", "+", "-", "*", "^"].contains word
  | .node _ kind arguments =>
    let applies := kind == ``Parser.Term.app && !stx[0].isOfKind ``Parser.Term.dotIdent && stx[0].getId != `some
    isLitKind kind || (!applies && arguments.all isPlain)
  | _ => true

/-- Limits that only make elaboration go on for longer. -/
def harmlessOptions : List Name :=
  [`maxHeartbeats, `maxRecDepth, `synthInstance.maxHeartbeats, `synthInstance.maxSize, `exponentiation.threshold]

def isHarmlessOption (stx : Syntax) : Bool :=
  let option := stx[1].getId.eraseMacroScopes
  let switchesOff := stx.getArgs.any (·.getAtomVal == "false")
  harmlessOptions.contains option || (switchesOff && [`autoImplicit, `relaxedAutoImplicit].contains option)

/-- Why this one node is not allowed, whatever its children are. Only the given attributes are. -/
def objection (policy : Policy) (attributes : Array String) (stx : Syntax) : Option String :=
  match stx with
  | .node _ kind arguments =>
    let word := trimmed (arguments[0]?.getD Syntax.missing).getAtomVal
    let last := lastPart kind
    if kind == nullKind then none
    else if policy.elaborated.contains last || policy.elaborated.contains word then
      some s!"`{if word.isEmpty then last else word}` runs code when the file is built"
    else if policy.compiled.contains word || (last.endsWith "ConfigItem" && (stx.find? (·.getId == `native)).isSome) then
      some "native evaluation runs compiled code, and rests on an axiom of its own"
    else if last == "valConfigItem" && !isPlain stx then
      some "the value of a tactic's option is run as code, so it must be a literal"
    else if word == "set_option" then
      if isHarmlessOption stx then none else some s!"`set_option {stx[1].getId.eraseMacroScopes}` changes how the file is checked"
    else if kind == ``Parser.Term.attrInstance && !attributes.contains (firstWord stx[1]) then
      some s!"attributes change how later code is read, and `{firstWord stx[1]}` is not one that is allowed here"
    else none
  | .ident _ _ name _ =>
    (name.eraseMacroScopes.components.map lastPart).find? policy.evaluators.contains
      |>.map (s!"`{·}` runs code when the file is built, namely that of the constant which it is given")
  | _ => none

partial def objections (policy : Policy) (attributes : Array String) (stx : Syntax) : Array (String × Syntax) :=
  ((objection policy attributes stx).map (·, stx)).toArray ++ stx.getArgs.flatMap (objections policy attributes)

/-- What the person had written in the declaration may stay. -/
def guardBody (policy : Policy) (body : Syntax) (original : Option Syntax) : Except Refusal Unit := do
  let theirs := (original.map (objections policy #[])).getD #[]
  for (reason, stx) in objections policy #[] body do
    let same := fun (earlier, written) => earlier == reason && (written.structEq stx || stx[0].getAtomVal == "set_option")
    unless theirs.any same do throw <| Refusal.notAllowed s!"A patch holds proofs only: {reason}."

/-- The command after any `open ... in`, `omit ... in` and `include ... in`, which hold for it alone. -/
partial def withoutScopes (stx : Syntax) : Syntax :=
  let isScope := [``Parser.Command.open, ``Parser.Command.omit, ``Parser.Command.include].contains stx[0].getKind
  if stx.isOfKind ``Parser.Command.in && isScope then withoutScopes stx[2] else stx

/-- Gives the helper's name as written. -/
def guardHelper (policy : Policy) (whole : Syntax) (owner : String) : Except Refusal Name := do
  let command := withoutScopes whole
  let shape := s!"A helper is a `private theorem` without attributes whose name starts with `{owner}`"
  unless command.isOfKind ``Parser.Command.declaration && command[1].isOfKind ``Parser.Command.theorem do
    throw <| Refusal.notAllowed s!"{shape}. Definitions, instances, macros, notation and other commands are not allowed in a patch."
  let modifiers := command[0].getArgs.flatMap (·.getArgs) |>.map (·.getKind) |>.filter (· != ``Parser.Command.docComment)
  let name := command[1][1][0].getId
  unless modifiers == #[``Parser.Command.private] && name.components.any (·.toString (escape := false) |>.startsWith owner) do
    throw <| Refusal.notAllowed s!"{shape}; `{name}` is not."
  guardBody policy whole none
  return name

end LemmafleetTool
