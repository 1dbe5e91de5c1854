import LemmafleetTool.Built
import LemmafleetTool.Origins
/-!
Spares a checker the proofs that its module's build has checked already.

Such a theorem is declared with a stand-in for its proof: a term that the kernel is not shown, and that names what the
built proof names. So the theorem rests on the same axioms and holes, and still tells which lemmas served it. The judge
never sees a stand-in, since it builds the module's text.
-/
namespace LemmafleetTool
open Lean Elab

/-- What the module's own build has made. -/
structure Finished where
  constants : Std.HashMap Name ConstantInfo
  /-- By the line on which their names stand. -/
  byLine : Std.HashMap Nat (Array ConstantInfo)
  /-- The lines at which the build warned of `sorry`, if they are known. Only they tell that an example is finished. -/
  warnedLines : Option (Array Nat)
  /-- The theorems whose proofs the kernel may have to unfold. -/
  unfolded : NameSet

def namedInValue (info : ConstantInfo) : Array Name := (info.value? (allowOpaque := true)).elim #[] (·.getUsedConstants)

/-- A definition can take a proof of one of these apart, and the kernel then needs that proof to compute its value. -/
def isTakenApart (info : ConstantInfo) : Bool :=
  info matches .thmInfo _ && [``And, ``Acc, ``WellFounded].any info.type.getForallBody.isAppOf

/-- The theorems that a definition may take apart, and all of the module that their proofs name. -/
def unfoldedAmong (constants : Std.HashMap Name ConstantInfo) : NameSet := Id.run do
  let named := constants.valuesArray.filter (· matches .defnInfo _) |>.flatMap namedInValue
  let mut waiting := named.filter fun name => constants[name]?.any isTakenApart
  let mut found : NameSet := {}
  while !waiting.isEmpty do
    let name := waiting.back!
    waiting := waiting.pop
    if found.contains name then continue
    found := found.insert name
    waiting := waiting ++ constants[name]?.elim #[] namedInValue
  return found

unsafe def Finished.read (module : Name) (warnedLines : Option (Array Nat)) : IO Finished := do
  let some data := (← readParts module).back? | throw <| IO.userError s!"{module} is not built"
  let constants : Std.HashMap Name ConstantInfo := .ofList (data.constNames.zip data.constants).toList
  let byLine := (rangesOf data).foldl (init := {}) fun (byLine : Std.HashMap Nat (Array ConstantInfo)) (name, ranges) =>
    let line := ranges.selectionRange.pos.line
    byLine.insert line (byLine.getD line #[] ++ constants[name]?.toArray)
  return { constants, byLine, warnedLines, unfolded := unfoldedAmong constants }

def standInKind : SyntaxNodeKind := `lemmafleetStandIn

/-- It must be called before the imports are loaded. -/
def installStandIn : IO Unit :=
  let elaborator : Term.TermElab := fun stx expected => do
    let some type := expected | throwError "a stand-in needs its statement"
    let named := stx.getArgs.map fun name => mkConst name.getId
    return mkApp2 (mkConst ``id [.zero]) type (mkAppN (mkConst ``True.intro) named)
  Term.termElabAttribute.tableRef.modify (·.insert standInKind [{ key := standInKind, declName := standInKind, isBuiltin := true, value := elaborator }])

/-- What a proof names, with the names of each auxiliary's own value in its place. It fails at a hole, or at an axiom that the proof declares. -/
partial def Finished.namedBy (finished : Finished) (env : Environment) (proof : Expr) : StateT NameSet Option Unit :=
  proof.getUsedConstants.forM fun name => do
    if (← get).contains name then return
    guard (name != ``sorryAx)
    modify (·.insert name)
    if env.contains name then return
    let some value := finished.constants[name]?.bind (·.value? (allowOpaque := true)) | failure
    finished.namedBy env value

/-- Lean treats a theorem differently if its proof is reflexivity, which is cheap anyway. -/
def isReflexivity : Expr → Bool
  | .lam _ _ body _ | .mdata _ body => isReflexivity body
  | proof => [``rfl, ``Eq.refl, ``Iff.rfl].any proof.isAppOf

def linesOf (fileMap : FileMap) (stx : Syntax) : List Nat :=
  let line (offset : Option Offset) := (fileMap.toPosition (offset.getD 0)).line
  List.range' (line stx.getPos?) (line stx.getTailPos? + 1 - line stx.getPos?)

/-- The command with a stand-in for its body, and the built theorem that it should declare. -/
def Finished.shortened (finished : Finished) (fileMap : FileMap) (env : Environment) (stx holder body : Syntax) :
    Option (Syntax × ConstantInfo) := do
  guard (["theorem", "lemma"].contains holder[0].getAtomVal)
  -- A `where` or a `let rec` declares more, and so does an attribute that derives one proof from another.
  let #[info@(.thmInfo built)] := (linesOf fileMap stx).toArray.flatMap (finished.byLine.getD · #[]) | none
  guard !(isReflexivity built.value || finished.unfolded.contains built.name)
  let (_, names) ← (finished.namedBy env built.value).run {}
  let standIn := mkNode standInKind (names.toArray.filter env.contains |>.map (mkIdent · |>.raw))
  let noHints := mkNode ``Parser.Termination.suffix #[mkNullNode, mkNullNode]
  let short := mkNode ``Parser.Command.declValSimple #[mkAtomFrom body ":=", standIn, noHints, mkNullNode]
  let isBody (node : Syntax) := node.getKind == body.getKind && node.getPos? == body.getPos?
  return (Id.run (stx.replaceM fun node => pure (if isBody node then some short.raw else none)), info)

def Finished.hasNoWarning (finished : Finished) (fileMap : FileMap) (stx : Syntax) : Bool :=
  finished.warnedLines.any fun warned => !(linesOf fileMap stx).any warned.contains

end LemmafleetTool
