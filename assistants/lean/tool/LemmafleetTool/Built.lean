import LemmafleetTool.Rebuild
/-! Reads a module's built files. All that the audit takes from them is rebuilt first, as `Rebuild.lean` explains. -/
namespace LemmafleetTool
open Lean

/-- Why a module fails its audit. The culprit is one of its constants, or else the module. -/
structure Rejection where
  culprit : Name
  detail : String
  reason := "kernel-rejected"

abbrev AuditM := ExceptT Rejection IO

def reject (culprit : Name) (detail : String) : AuditM α := throw { culprit, detail : Rejection }

namespace Rebuild

unsafe def part (raw : α) (remake : α → RebuildM α) : RebuildM α := object "declaration" .other raw remake

unsafe def signature (raw : ConstantVal) : RebuildM ConstantVal := part raw fun ⟨constant, parameters, type⟩ =>
  return ⟨← name constant, ← names parameters, ← term type⟩

unsafe def hints (raw : ReducibilityHints) : RebuildM ReducibilityHints := padded "declaration" raw (fieldless := [0, 1]) fun
  | .regular height => pure (.regular height)
  | .abbrev => pure .abbrev
  | .opaque => pure .opaque

unsafe def rule (raw : RecursorRule) : RebuildM RecursorRule := part raw fun ⟨constructor, fields, result⟩ =>
  return ⟨← name constructor, ← number fields, ← term result⟩

unsafe def constant (raw : ConstantInfo) : RebuildM ConstantInfo := part raw fun
  | .axiomInfo info => .axiomInfo <$> part info fun ⟨head, isUnsafe⟩ => return ⟨← signature head, ← flag isUnsafe⟩
  | .defnInfo info => .defnInfo <$> part info fun ⟨head, value, unfolding, safety, all⟩ =>
    return ⟨← signature head, ← term value, ← hints unfolding, ← member 3 safety, ← names all⟩
  | .thmInfo info => .thmInfo <$> part info fun ⟨head, value, all⟩ => return ⟨← signature head, ← term value, ← names all⟩
  | .opaqueInfo info => .opaqueInfo <$> part info fun ⟨head, value, isUnsafe, all⟩ =>
    return ⟨← signature head, ← term value, ← flag isUnsafe, ← names all⟩
  | .quotInfo info => .quotInfo <$> part info fun ⟨head, kind⟩ => return ⟨← signature head, ← member 4 kind⟩
  | .inductInfo info => .inductInfo <$> part info fun ⟨head, parameters, indices, all, constructors, nested, isRec, isUnsafe, isReflexive⟩ =>
    return ⟨← signature head, ← number parameters, ← number indices, ← names all, ← names constructors, ← number nested,
      ← flag isRec, ← flag isUnsafe, ← flag isReflexive⟩
  | .ctorInfo info => .ctorInfo <$> part info fun ⟨head, type, place, parameters, fields, isUnsafe⟩ =>
    return ⟨← signature head, ← name type, ← number place, ← number parameters, ← number fields, ← flag isUnsafe⟩
  | .recInfo info => .recInfo <$> part info fun ⟨head, all, parameters, indices, motives, minors, rules, k, isUnsafe⟩ =>
    return ⟨← signature head, ← names all, ← number parameters, ← number indices, ← number motives, ← number minors,
      ← list .other rule rules, ← flag k, ← flag isUnsafe⟩

unsafe def place (raw : Position) : RebuildM Position := part raw fun ⟨line, column⟩ => return ⟨← number line, ← number column⟩

unsafe def range (raw : DeclarationRange) : RebuildM DeclarationRange := part raw fun ⟨start, startUnits, stop, stopUnits⟩ =>
  return ⟨← place start, ← number startUnits, ← place stop, ← number stopUnits⟩

unsafe def ranges (raw : DeclarationRanges) : RebuildM DeclarationRanges := part raw fun ⟨whole, selected⟩ =>
  return ⟨← range whole, ← range selected⟩

/-- Of the extensions' data, the audit reads the places of declarations alone. -/
unsafe def extension (raw : Name × Array EnvExtensionEntry) : RebuildM (Name × Array EnvExtensionEntry) :=
  object "pair" .other raw fun (title, entries) => do
    let title ← name title
    if title != ``declRangeExt then return (title, entries)
    return (title, unsafeCast (← array (pair name ranges) (unsafeCast entries)))

unsafe def importLine (raw : Import) : RebuildM Import := padded "import" raw fun ⟨module, all, isExported, isMeta⟩ =>
  return ⟨← name module, ← flag all, ← flag isExported, ← flag isMeta⟩

/-- The constants are left as they are, so that each can be blamed by its name. -/
unsafe def outline (raw : ModuleData) : RebuildM ModuleData :=
  object "header" .other raw fun ⟨isModule, imports, constNames, constants, extraNames, entries⟩ =>
    return ⟨← flag isModule, ← array importLine imports, ← array name constNames, ← array pure constants,
      ← array name extraNames, ← array extension entries⟩

end Rebuild

def blaming (culprit : Name) (context : Rebuild.Context) (rebuild : Rebuild.RebuildM α) : AuditM α := do
  match ← (rebuild context).toBaseIO with
  | .ok copy => return copy
  | .error what => reject culprit s!"its built file holds a malformed {what}, which Lean cannot have written"

unsafe def rebuildPart (module : Name) (context : Rebuild.Context) (raw : ModuleData) : AuditM ModuleData := do
  let data ← blaming module context (Rebuild.outline raw)
  unless data.constNames.size == data.constants.size do reject module "constants are filed under other names"
  let constants ← (data.constNames.zip data.constants).mapM fun (name, info) => do
    let info ← blaming name context (Rebuild.constant info)
    unless info.name == name do reject name "another constant is filed under this name"
    return info
  return { data with constants }

/-- A `module` file is built in three parts, and only the last holds the proofs. -/
structure Built where
  whole : ModuleData
  /-- The constants of the earlier parts, which are what Lean shows to another `module` file. -/
  exported : Array ConstantInfo

/-- A module's built files as they are mapped, with nothing checked. -/
def readParts (module : Name) : IO (Array ModuleData) := do
  let file ← findOLean module
  let files ← #[file, OLeanLevel.server.adjustFileName file, OLeanLevel.private.adjustFileName file].filterM (·.pathExists)
  return (← readModuleDataParts files).map (·.1)

unsafe def importsOf (module : Name) (raw : Array ModuleData) : AuditM (Array Import) := do
  let some whole := raw.back? | reject module "it is not built"
  return (← blaming module { copies := ← IO.mkRef {} } (Rebuild.outline whole)).imports

unsafe def rebuild (module : Name) (raw : Array ModuleData) : AuditM Built := do
  let context : Rebuild.Context := { copies := ← IO.mkRef {} }
  let parts ← raw.mapM (rebuildPart module context)
  let some whole := parts.back? | reject module "it is not built"
  -- An importer reads the other parts only if the first says so. We must replay what importers get.
  let isConsistent := parts.all fun part => part.isModule == whole.isModule && part.imports == whole.imports
  unless isConsistent && parts.size == (if whole.isModule then 3 else 1) do reject module "its built parts do not belong together"
  -- Like the file's own objects, the copies then cost no reference counting.
  Runtime.markPersistent { whole, exported := parts.pop.flatMap (·.constants) }

end LemmafleetTool
