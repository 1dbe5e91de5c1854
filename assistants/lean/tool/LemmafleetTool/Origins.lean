import LemmafleetTool.Version
/-! Sorts the constants of an audited environment: from outside, written in the project, or generated there. -/
namespace LemmafleetTool
open Lean

structure Origins where
  env : Environment
  /-- The module under audit. -/
  current : Name
  /-- By module index. -/
  inProject : Array Bool
  moduleNames : Array Name
  ranges : Std.HashMap Name DeclarationRanges
  /-- The modules of the project's constants that the environment holds without having imported them. -/
  homes : Std.HashMap Name Name := {}

/-- Read from the file's data. Asking the environment would mean running the project's extensions. -/
unsafe def rangesOf (data : ModuleData) : Array (Name × DeclarationRanges) :=
  data.entries.flatMap fun (extension, entries) => if extension == ``declRangeExt then unsafeCast entries else #[]

/-- The kernel computes with these by name, whatever their definitions say. A `prelude` file can declare its own. -/
def primitives : List Name :=
  [``Nat, ``Bool, ``List, ``Char, ``String, stringFromCharacters, ``Char.ofNat] ++
    [`add, `sub, `mul, `div, `mod, `gcd, `pow, `log2, `beq, `ble, `land, `lor, `xor, `shiftLeft, `shiftRight].map (`Nat ++ ·)

namespace Origins

def moduleOf (origins : Origins) (name : Name) : Name :=
  match origins.homes[name]?, origins.env.getModuleIdxFor? name with
  | some module, _ => module
  | none, some index => origins.moduleNames[index.toNat]!
  | none, none => origins.current

def isOutside (origins : Origins) (name : Name) : Bool :=
  !origins.homes.contains name && (origins.env.getModuleIdxFor? name).any (!origins.inProject[·.toNat]!)

/-- Constructors, fields and `where` lemmas come and go with the declaration that encloses them. -/
def isNested (origins : Origins) (name : Name) (own : DeclarationRange) : Bool :=
  let parent := name.getPrefix
  [parent, privateToUserName parent].any fun parent => origins.ranges[parent]?.any fun outer =>
    origins.moduleOf parent == origins.moduleOf name && !own.pos.lt outer.range.pos && !outer.range.endPos.lt own.endPos

/-- Whether a constant has an audit record. A name alone cannot tell: people do call theorems `proof_1`. -/
def isRecorded (origins : Origins) (name : Name) : Bool :=
  !origins.isOutside name && match origins.env.find? name with
    | some (.axiomInfo _) | some (.inductInfo _) => true
    | some (.ctorInfo _) | some (.recInfo _) | none => primitives.contains name
    | _ => primitives.contains name || origins.ranges[name]?.any fun ranges =>
      let generated := name.hasMacroScopes || name.components.any (·.toString (escape := false) |>.startsWith "_aux_")
      !generated && !origins.isNested name ranges.range

/-- The recorded declaration that a constant is, or is named after. What a `mutual` block shares has none. -/
def owner? (origins : Origins) (name : Name) : Option Name :=
  if origins.isRecorded name then name else
    match name with
    | .str _ "_mutual" | .anonymous => none
    | .str parent _ | .num parent _ => (some (privateToUserName parent)).filter origins.isRecorded <|> origins.owner? parent

/-- The name that people write, unless that would make two constants of one module look alike. -/
def shownName (origins : Origins) (name : Name) : Name :=
  let shown := privateToUserName name
  let module := origins.moduleOf name
  let taken := origins.env.contains shown && origins.moduleOf shown == module
  if mkPrivateNameCore module shown == name && !taken then shown else name

def id (origins : Origins) (name : Name) : String := s!"{origins.moduleOf name}:{origins.shownName name}"

/-- A mutual block of inductive types with all its constructors: the one cycle that safe constants can form. -/
def family (origins : Origins) (info : InductiveVal) : Array ConstantInfo :=
  info.all.toArray.filterMap origins.env.find? |>.flatMap fun member =>
    #[member] ++ (match member with | .inductInfo member => member.ctors.toArray.filterMap origins.env.find? | _ => #[])

end Origins
end LemmafleetTool
