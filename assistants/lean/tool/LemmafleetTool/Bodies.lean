import LemmafleetTool.Load
/-! The constants that the bodies of a command belong to. -/
namespace LemmafleetTool
open Lean Elab

def hasSorry (info : ConstantInfo) : Bool :=
  info.type.hasSorry || (info.value? (allowOpaque := true)).any (·.hasSorry)

def hasDataHole (info : ConstantInfo) : MetaM Bool := do
  let found ← IO.mkRef false
  let look (root : Expr) : MetaM Unit := Meta.forEachExpr' root fun e => do
    if !e.hasSorry || (← Meta.isProof e) then return false
    if e.getAppFn.isConstOf ``sorryAx then found.set true
    return true
  look info.type
  if let some value := info.value? (allowOpaque := true) then
    unless info matches .thmInfo _ do look value
  found.get

/-- The constant that is named last between two offsets. Those that attributes generate are named before it, or are longer. -/
def namedBetween (fileMap : FileMap) (env : Environment) (added : Array ConstantInfo) (start stop : Nat) :
    Option ConstantInfo :=
  let placed := added.filterMap fun info => do
    let ranges ← declRangeExt.find? (level := .server) env info.name
    let offset := (fileMap.ofPosition ranges.selectionRange.pos).byteIdx
    guard (start ≤ offset && offset < stop && !info.name.hasMacroScopes)
    return (offset, (privateToUserName info.name).getNumParts, info)
  placed.getMax? (fun a b => a.1 < b.1 || (a.1 == b.1 && a.2.1 > b.2.1)) |>.map (·.2.2)

/-- The name that Lean gives an `example` while it checks it. -/
def isExampleName (name : Name) : Bool := (privateToUserName name).eraseMacroScopes matches .str _ "_example"

/-- The constant that a body belongs to. -/
def ownerOf (fileMap : FileMap) (env : Environment) (added : Array ConstantInfo) (holder body : Syntax) : Option ConstantInfo :=
  if holdsExample holder then added.find? (isExampleName ·.name)
  else namedBetween fileMap env added (span holder).1 (if holdsStructure holder then (span holder[1]).2 else (span body).1)

/-- A command must have been elaborated `withInfo` to have any. -/
def treesOf (state : Command.State) : Array InfoTree :=
  state.infoState.trees.toArray.map (·.substitute state.infoState.assignment)

/-- The environment that holds an `example`, which Lean forgets when the command ends. Its info tree still has it. -/
partial def exampleEnvironment (before : Environment) : InfoTree → Option Environment
  | .context (.commandCtx context) inner =>
    if (addedConstants before context.env).any (isExampleName ·.name) then context.env else exampleEnvironment before inner
  | .context _ inner => exampleEnvironment before inner
  | .node _ children => children.findSome? (exampleEnvironment before)
  | .hole _ => none

/-- The state after a command, with the constants of an `example` kept in it. -/
def keepingExample (stx : Syntax) (before after : Command.State) : Command.State :=
  if !(bodies stx).any (holdsExample ·.1) then after
  else { after with env := ((treesOf after).findSome? (exampleEnvironment before.env)).getD after.env }

/-- The state after one of the module's own commands, with info trees. It is elaborated again unless they were kept. -/
def Loaded.again (module : Loaded) (step : Step) : IO Command.State := do
  let input := Parser.mkInputContext module.fileMap.source module.file
  return keepingExample step.stx step.before (← step.informed.getDM (elaborate input step.stx (withInfo step.before)))

end LemmafleetTool
