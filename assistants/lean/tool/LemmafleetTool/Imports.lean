import LemmafleetTool.Built
/-!
The environment that a module under audit has imported. Most of an audit's time would go to listing the constants of its
dependencies, so modules that reach the very same dependencies share one such list, the base. The constants of the
project's own modules are laid over a copy of it, for each module anew.
-/
namespace LemmafleetTool
open Lean

/-- A structure with one field replaced, even if its constructor is private. -/
elab "replacing% " record:term:max field:ident value:term:max : term => do
  let record ← Elab.Term.elabTerm record none
  let .const type _ ← Meta.whnf (← Meta.inferType record) | throwError "a structure without parameters is needed"
  let env ← getEnv
  let parts ← (getStructureFields env type).mapIdxM fun place name => do
    let old := Expr.proj type place record
    if name == field.getId then Elab.Term.elabTermEnsuringType value (← Meta.inferType old) else pure old
  return mkAppN (.const (getStructureCtor env type).name []) parts

/-- The project's built files, each of which is mapped once. -/
structure Outputs where
  folder : String
  read : IO.Ref (Std.HashMap Name (Array ModuleData))

def Outputs.holds (outputs : Outputs) (module : Name) : IO Bool :=
  return (← findOLean module).toString.startsWith outputs.folder

def Outputs.parts (outputs : Outputs) (module : Name) : IO (Array ModuleData) := do
  if let some known := (← outputs.read.get)[module]? then return known
  let parts ← readParts module
  outputs.read.modify (·.insert module parts)
  return parts

/-- What a module imports, directly or not, as far as the first module of a dependency on each path. -/
structure Reached where
  /-- The project's modules, each after those that it imports. -/
  own : Array (Name × ModuleData) := #[]
  outside : Array Name := #[]
  seen : NameSet := {}

partial def Outputs.reach (outputs : Outputs) (imports : Array Import) (reached : Reached := {}) : IO Reached :=
  imports.foldlM (init := reached) fun reached { module, .. } => do
    if reached.seen.contains module then return reached
    let reached := { reached with seen := reached.seen.insert module }
    unless ← outputs.holds module do return { reached with outside := reached.outside.push module }
    let parts ← outputs.parts module
    -- An importer reads the later parts only if the first says that there are some.
    let some data := parts[0]?.bind fun first => if first.isModule then parts.back? else some first
      | throw <| IO.userError s!"the module {module} is not built"
    let reached ← outputs.reach data.imports reached
    return { reached with own := reached.own.push (module, data) }

structure Base where
  env : Environment
  moduleNames : Array Name
  /-- By module index. Nothing forbids a dependency to import a module of the project. -/
  inProject : Array Bool
  imports : Std.HashMap Name (Array Import)

def Base.load (outputs : Outputs) (reached : Reached) : IO Base := do
  let imports : Array Import := reached.outside.map ({ module := · })
  let (_, loaded) ← (importModulesCore imports).run
  let env ← finalizeImport loaded imports {} (leakEnv := true) (loadExts := false)
  let moduleNames := env.header.moduleNames
  let imports := .ofList (moduleNames.zip (env.header.moduleData.map (·.imports))).toList
  return { env, moduleNames, imports, inProject := ← moduleNames.mapM outputs.holds }

/-- Whether it holds all that a module reaches of the dependencies, and nothing more. -/
def Base.fits (base : Base) (reached : Reached) : Bool := Id.run do
  let mut seen : NameSet := {}
  let mut count := 0
  let mut waiting := reached.outside
  while !waiting.isEmpty do
    let module := waiting.back!
    waiting := waiting.pop
    if seen.contains module then continue
    let some imports := base.imports[module]? | return false
    seen := seen.insert module
    count := count + 1
    waiting := waiting ++ imports.map (·.module)
  return count == base.moduleNames.size

/-- The constants of a base, and of some of the project's modules. -/
structure Layered where
  constants : Std.HashMap Name ConstantInfo
  /-- The module of each constant that the base lacks. -/
  homes : Std.HashMap Name Name := {}
  /-- A module's copy of a theorem has taken the place of the base's. -/
  hidesBase : Bool := false

/-- Whether an importer takes the first of two constants that have one name. Only those that state the same fact may share it. -/
def supersedes : ConstantInfo → ConstantInfo → Bool
  | .thmInfo new, .thmInfo old => new.toConstantVal == old.toConstantVal
  | .thmInfo new, .axiomInfo old => new.toConstantVal == old.toConstantVal && !old.isUnsafe
  | .axiomInfo new, .axiomInfo old => new == old
  | _, _ => false

def Layered.add (layered : Layered) (module : Name) (data : ModuleData) : AuditM Layered := do
  let ⟨constants, homes, hidesBase⟩ := layered
  let mut (constants, homes, hidesBase) := (constants, homes, hidesBase)
  for name in data.constNames, info in data.constants do
    match constants[name]? with
    | none =>
      constants := constants.insert name info
      homes := homes.insert name module
    | some old =>
      if supersedes info old then
        constants := constants.insert name info
        hidesBase := hidesBase || !homes.contains name
      else unless supersedes old info do reject name s!"{module} and another of the imported modules both declare it"
  return { constants, homes, hidesBase }

def Base.beneath (base : Base) (modules : Array (Name × ModuleData)) : AuditM Layered :=
  modules.foldlM (init := { constants := base.env.constants.map₁ }) fun layered (module, data) =>
    if base.imports.contains module then pure layered else layered.add module data

/-- As Lean does, it takes the quotient for declared in any module that imports another. -/
def Base.holding (base : Base) (layered : Layered) (imports : Array Import) : Kernel.Environment :=
  let env : Kernel.Environment := base.env.toKernelEnv
  let env : Kernel.Environment := replacing% env constants (SMap.fromHashMap layered.constants false)
  replacing% env quotInit (!imports.isEmpty)

end LemmafleetTool
