import LemmafleetTool.Canonical
import LemmafleetTool.Imports
import LemmafleetTool.Replay
/-! Audits built modules. Each file is read as data and replayed in the kernel: none of the project's code runs. -/
namespace LemmafleetTool
open Lean Meta

/-- What a constant rests on, as far as the next recorded declarations. -/
structure Support where
  uses : NameSet := {}
  axioms : NameSet := {}
  /-- The project's constants that hold a hole. -/
  holes : NameSet := {}
  deriving Inhabited

abbrev SupportM := ReaderT Origins (StateM (Std.HashMap Name Support))

def mentionedBy (origins : Origins) : ConstantInfo → Array Name
  | .ctorInfo constructor => #[constructor.induct]
  | .recInfo recursor => recursor.all.toArray
  | .inductInfo type =>
    let family := origins.family type
    family.flatMap (·.type.getUsedConstants) |>.filter fun name => !family.any (·.name == name)
  | info => info.type.getUsedConstants ++ ((info.value? (allowOpaque := true)).map (·.getUsedConstants)).getD #[]

partial def supportOf (name : Name) : SupportM Support := do
  if let some known := (← get)[name]? then return known
  let origins ← read
  let some info := origins.env.find? name | return { holes := NameSet.empty.insert .anonymous }
  let outside := origins.isOutside name
  -- Two modules may hold the same theorem. If the copies that were picked prove each other, that is no proof.
  modify (·.insert name { holes := if info matches .thmInfo _ then NameSet.empty.insert .anonymous else {} })
  let mut support : Support := { axioms := if outside && info matches .axiomInfo _ then NameSet.empty.insert name else {} }
  for used in mentionedBy origins info do
    if used == ``sorryAx && !outside then support := { support with holes := support.holes.insert name }
    else if origins.isRecorded used then support := { support with uses := support.uses.insert used }
    else
      let more ← supportOf used
      support := { uses := support.uses ++ more.uses, axioms := support.axioms ++ more.axioms, holes := support.holes ++ more.holes }
  modify (·.insert name support)
  return support

/-- `X.refutation` refutes `X` when its type is the negation of `X`'s, at some universes. -/
def refuted (origins : Origins) (info : ConstantInfo) : MetaM (Option Name) := do
  let (.str stem "refutation", some negated) := (privateToUserName info.name, info.type.not?) | return none
  [mkPrivateNameCore origins.current stem, stem].findM? fun name => do
    let some target := origins.env.find? name | return false
    withReducible (isDefEq negated (target.instantiateTypeLevelParams (← mkFreshLevelMVars target.numLevelParams)))

def isApart (info : ConstantInfo) : Bool := info.name matches .str _ "_default" || info.isUnsafe || info.isPartial

/-- By declaration: what the defaults of its fields rest on, or its body if it is `partial`. Its constant rests on neither. -/
def supportsApart (constants : Array ConstantInfo) : SupportM (Std.HashMap Name Support) := do
  let origins ← read
  constants.foldlM (init := {}) fun found info => do
    let some owner := if isApart info && !origins.isRecorded info.name then origins.owner? info.name else none | return found
    let (known, more) := (found.getD owner {}, ← supportOf info.name)
    return found.insert owner { uses := (known.uses ++ more.uses).erase owner, axioms := known.axioms ++ more.axioms }

/-- The forms of a structure's defaults that are data. A default is no part of the type, and yet says what users get. -/
def dataDefaults (origins : Origins) (info : ConstantInfo) : MetaM (Array String) := do
  let .inductInfo { ctors := [constructor], numParams, .. } := info | return #[]
  let fields := (← getConstInfo constructor).type.getForallBinderNames.drop numParams
  fields.toArray.filterMapM fun field => do
    let some given := origins.env.find? (info.name ++ field ++ `_default) | return none
    if ← isProp given.type then return none
    return s!"{quoted field}\n{(← canonicalForm origins given).text}"

def record (origins : Origins) (info : ConstantInfo) (support apart : Support) : MetaM Json := do
  let form ← canonicalForm origins info
  let bare ← if !form.hasProofDefault then pure Json.null else
    let bare ← canonicalForm origins info (erasesProofDefaults := true)
    pure (json% { form: $(bare.text), reaches: $(bare.reaches.map origins.id) })
  let kind ← if info matches .axiomInfo _ then pure "axiom" else pure (if ← isProp info.type then "theorem" else "definition")
  let holes := support.holes.toArray.map fun holder => origins.id ((origins.owner? holder).getD info.name)
  -- An unsafe proof may apply itself, and the kernel lets it.
  let unchecked := if kind == "theorem" && (info.isUnsafe || info.isPartial) then #["unsafe"] else #[]
  return json% {
    id: $(origins.id info.name), kind: $kind, line: $((origins.ranges[info.name]?.map (·.selectionRange.pos.line)).getD 0),
    form: $(form.text), reaches: $(form.reaches.map origins.id), bare: $bare, "private": $(isPrivateName info.name),
    uses: $((support.uses.erase info.name).toArray.map origins.id),
    axioms: $(support.axioms.toArray.map toString ++ unchecked), holes: $holes, primitive: $(primitives.contains info.name),
    refutes: $((← refuted origins info).map origins.id), defaults: $(← dataDefaults origins info),
    apart: { uses: $((apart.uses.toArray.filter (!support.uses.contains ·)).map origins.id),
      axioms: $((apart.axioms.toArray.filter (!support.axioms.contains ·)).map toString) } }

/-- To reduce `Lean.reduceBool c`, the kernel runs the compiled code of `c`, which could then answer in our place. -/
def callsCompiler (info : ConstantInfo) : SupportM Bool := do
  let outside := info.getUsedConstantsAsSet.toArray.filter (← read).isOutside
  outside.anyM fun name => return (← supportOf name).axioms.contains `Lean.trustCompiler

/-- What a constant of the project rests on is mostly known by now, which saves a walk over its value. -/
def holdsHole (info : ConstantInfo) : SupportM Bool := do
  if (← read).moduleOf info.name == (← read).current && (info matches .thmInfo _ | .defnInfo _) then
    return (← supportOf info.name).holes.contains info.name
  return info.getUsedConstantsAsSet.contains ``sorryAx

/--
Every hole of the module, with the declaration that it is written in. A record shows only the holes that its constant
rests on, which leaves out a field's default and the body of a `partial def`. `shown` are those that records show.
-/
def writtenHoles (constants : Array ConstantInfo) (shown : NameSet) : SupportM (Array Json) := do
  let origins ← read
  let holders := NameSet.ofArray <| (← constants.filterM holdsHole).map (·.name)
  let entry (name : Name) (field : Option Name) : Json := json% {
    id: $(origins.id name), line: $((origins.ranges[name]?.map (·.selectionRange.pos.line)).getD 0), field: $field }
  let mut entries := #[]
  for holder in holders do
    match origins.owner? holder with
    | some owner => entries := entries.push (entry owner none)
    | none => unless shown.contains holder do entries := entries.push (entry holder none)
  if holders.isEmpty then return entries
  for info in constants do
    let (.str (.str _ field) "_default", some owner) := (info.name, origins.owner? info.name) | continue
    if (← supportOf info.name).holes.any (origins.owner? · == owner) then entries := entries.push (entry owner (Name.mkSimple field))
  return entries

/-- The kernel and this audit know these by name. A theorem could stand in for one of the axioms among them. -/
def reservedNames : List Name := [`Lean.reduceBool, `Lean.reduceNat, `Lean.trustCompiler, ``sorryAx]

/--
Lean's usual way to unfold a recursive definition needs an extension, and none is loaded here. It then fails on a type that
is computed by recursion. Stored digests were made that way, so the plain way comes second.
-/
def orUnfoldingPlainly (action : MetaM α) : MetaM α :=
  try action catch _ => do
    resetCache
    withOptions (smartUnfolding.set · false) action

def recordsOf (origins : Origins) (known : Std.HashMap Name Support) (imported : Environment) (data : ModuleData) :
    IO (Array Json × Array Json) := do
  let env := origins.env
  let recorded := data.constNames.filter (fun name => !imported.contains name && origins.isRecorded name) |>.filterMap env.find?
  let (supports, known) := (recorded.mapM (supportOf ·.name) |>.run origins |>.run known).run
  let (apart, known) := (supportsApart data.constants |>.run origins |>.run known).run
  let context : Core.Context := { fileName := "", fileMap := default, maxHeartbeats := 0, options := maxRecDepth.set {} 100000 }
  -- A `where` lemma's hole is its declaration's, even if nothing uses the lemma.
  let unfinished := NameSet.ofArray <| data.constants.filterMap fun info =>
    if origins.ranges.contains info.name && !origins.isRecorded info.name && info.getUsedConstantsAsSet.contains ``sorryAx
    then origins.owner? info.name else none
  let records ← (recorded.zip supports).mapM fun (info, support) =>
    let support := if unfinished.contains info.name then { support with holes := support.holes.insert info.name } else support
    return (← (orUnfoldingPlainly (record origins info support (apart.getD info.name {}))).run'.toIO context { env }).1
  let shown := supports.foldl (· ++ ·.holes) {}
  return (records, (writtenHoles data.constants shown |>.run origins |>.run' known).run)

/-- What the modules of one process share. -/
structure Shared where
  base : Base
  /-- What the constants of the base rest on, as far as an audit has found that out. -/
  supports : IO.Ref (Std.HashMap Name Support)

/-- A module that waits for its audit. -/
structure Subject where
  module : Name
  raw : Array ModuleData
  reached : Reached

unsafe def subjectOf (outputs : Outputs) (module : Name) : AuditM Subject := do
  unless ← outputs.holds module do reject module s!"{module} has the name of a module of a dependency"
  let raw ← outputs.parts module
  return { module, raw, reached := ← outputs.reach (← importsOf module raw) }

unsafe def auditSubject (shared : Shared) (subject : Subject) : AuditM Json := do
  let { module, reached, raw } := subject
  let base := shared.base
  let built ← rebuild module raw
  let data := built.whole
  let imports := data.imports.map (·.module) |>.filter (!reached.outside.contains ·)
  if reached.seen.contains module || base.imports.contains module then reject module "it imports itself"
  if let some name := data.constNames.find? reservedNames.contains then reject name "only Lean may declare this name"
  let beneath ← base.beneath reached.own
  let imported := base.holding beneath data.imports
  checkSecondCopies imported data.constants
  let whole ← beneath.add module data
  let inBase := (base.env.header.moduleData.zip base.inProject).filter (·.2) |>.map (·.1)
  let own := inBase ++ reached.own.map (·.2) |>.push data
  let origins : Origins := {
    env := .ofKernelEnv (base.holding whole data.imports), current := module, homes := whole.homes
    inProject := base.inProject, moduleNames := base.moduleNames, ranges := .ofArray (own.flatMap rangesOf) }
  let mayShare := !whole.hidesBase && inBase.isEmpty
  let known ← if mayShare then shared.supports.get else pure {}
  let (native, known) := (data.constants.findM? callsCompiler |>.run origins |>.run known).run
  if let some info := native then
    let detail := "it rests on the axiom Lean.trustCompiler: only its compiled code could check it"
    throw { culprit := info.name, reason := "axiom", detail : Rejection }
  if mayShare then shared.supports.set (known.filter fun name _ => origins.isOutside name)
  discard <| (replay imported built).adapt fun (rejection : Rejection) =>
    { rejection with culprit := (origins.owner? rejection.culprit).getD rejection.culprit }
  let (records, holes) ← recordsOf origins known (.ofKernelEnv imported) data
  return json% { imports: $(imports.map toString), records: $records, writtenHoles: $holes }

def Rejection.json (rejection : Rejection) : Json :=
  json% { rejected: { name: $(toString (privateToUserName rejection.culprit)), reason: $(rejection.reason), detail: $(rejection.detail) } }

/--
One answer for each module. The first that can be read settles the base, and those that need another are answered with
`null`. The modules are audited side by side.
-/
unsafe def audit (folder : String) (modules : List Name) : IO Json := do
  let outputs : Outputs := { folder, read := ← IO.mkRef {} }
  let subjects ← modules.toArray.mapM (subjectOf outputs · |>.run)
  let first := (subjects.findSome? (·.toOption)).elim {} (·.reached)
  let shared : Shared := { base := ← Runtime.markPersistent (← Base.load outputs first), supports := ← IO.mkRef {} }
  let answer : Except Rejection Subject → IO Json
    | .error rejection => pure rejection.json
    | .ok subject => do
      unless shared.base.fits subject.reached do return .null
      match ← (auditSubject shared subject).run with
      | .ok records => return records
      | .error rejection => return rejection.json
  let tasks ← subjects.mapM fun subject => (IO.asTask (answer subject) : BaseIO _)
  return .arr (← tasks.mapM (IO.ofExcept ·.get))

end LemmafleetTool
