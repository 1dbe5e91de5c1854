import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { beforeAll, describe, expect, it } from "vitest";
import { ASSISTANTS } from "../../../assistants/index.js";
import { OLEANS } from "../../../assistants/lean/site.js";
import { obtainToolchain } from "../../../assistants/lean/toolchain.js";
import { joinAudits } from "../../../core/judge/audit.js";
import { judge } from "../../../core/judge/judge.js";
import { nameOf } from "../../../core/project.js";
import { withUnauditedHoles } from "../../../workspace/build-and-audit.js";
import { judgedReport } from "../../../workspace/verify/report.js";
import { Revision } from "../../../workspace/verify/revision.js";
import { TOOLCHAIN, testMachine } from "../../support/lean.js";
import { leanProject } from "./project.js";

const fixture = (name: string) => fileURLToPath(new URL(`../../fixtures/audit/${name}.lean`, import.meta.url));
const source = (name: string) => readFileSync(fixture(name), "utf8");

const FINISHED = `structure Pair where
  left : 0 < 1 := Nat.one_pos
  right : 0 < 2 := sorry
partial def loop (n : Nat) : Fin 3 := if n = 0 then ⟨1, by decide⟩ else loop (n - 1)
opaque chosen : Fin 3 := ⟨1, by decide⟩
axiom first : 1 = 1
axiom second : 2 = 2
theorem middle : 2 = 2 := second
theorem both : 1 = 1 ∧ 2 = 2 := ⟨first, middle⟩
theorem later : 1 = 1 ∧ 2 = 2 := sorry
`;

let lean;
let machine;
let modules;
beforeAll(async () => {
  machine = await testMachine();
  lean = await leanProject(machine);
  modules = await lean.edit({
    ...Object.fromEntries(["Honest", "Holes", "Hidden"].map((name) => [`Demo/${name}.lean`, source(name)])),
    "Demo/Parts.lean": `module\npublic section\n${source("Honest")}`,
    "Demo/Macros.lean": 'macro "claim " t:term : command => `(example : $t := sorry)\n',
    "Demo/Claims.lean": "import Demo.Macros\nclaim 2 = 3\n",
    "Demo/Wide.lean": "import Std.Time.Duration\ndef wait := Std.Time.Duration.ofSeconds 1\n",
    "Demo/Narrow.lean": "def Std.Time.Duration := 1\n",
    "Demo/Left.lean": "theorem same : True := sorry\n",
    "Demo/Right.lean": "theorem same : True := trivial\n",
    "Demo/AboveLeft.lean": "import Demo.Left\ntheorem above : True := same\n",
    "Demo/Assumes.lean": "axiom leap : 1 < 2\n",
    "Demo/AssumesToo.lean": "axiom leap : 1 < 2\n",
    "Demo/AboveBoth.lean": "import Demo.Assumes\nimport Demo.AssumesToo\ntheorem leapt : 1 < 2 := leap\n",
    "Demo/Edited.lean": FINISHED,
    "Demo/Reopened.lean": FINISHED.replace("Nat.one_pos", "sorry").replaceAll("by decide", "sorry"),
    "Demo/Closed.lean": FINISHED.replace("2 := sorry", "2 := Nat.two_pos").replace(":= sorry", ":= both"),
  });
});

function buildOf(audited) {
  return { kind: "audited" as const, audited, audit: joinAudits(audited.map(({ audit }) => audit)), warnings: [] };
}
const built = (...names: string[]) => buildOf(modules.filter(({ module }) => names.includes(module.name.slice(5))));

describe("a built file that was altered", () => {
  const FORGERIES = [
    ["Quotient", "lie", "four constants make up the quotient"],
    ["Stowaway", "lie", "already been declared"],
    ["Flag", "Two", "Two that is not what the kernel made"],
    ["UnsafeConstructor", "lie", "lie that is not what the kernel made"],
    ["Partial", "lie", "type mismatch"],
    ["NoRecursor", "Never", "the kernel made Never.rec, but the built file lacks it"],
    ["Circle", "lie", "unknown constant"],
    ["SecondAxiom", "Lean.ofReduceBool", "has declared it already"],
    ["SecondConstructor", "True.intro", "has declared it already"],
    ["SecondTheorem", "trivial", "it rests on itself"],
    ["Export", "lie", "exports is not what the kernel checked"],
    ["BoxedNumber", "lie", "malformed number"],
    ["NegativeNumber", "lie", "malformed number"],
    ["NameHash", "lie", "malformed name"],
    ["VariableRange", "lie", "malformed term"],
    ["LevelData", "lie", "malformed universe level"],
    ["Text", "lie", "malformed string"],
    ["FieldIndex", "lie", "malformed index"],
    ["Binder", "lie", "malformed flag"],
  ];
  const HONEST = ["Copy", "HonestSecondTheorem", "HonestExport"];

  // They are audited together, so none may have a say in another's verdict.
  let audited;
  beforeAll(async () => {
    const { prefix } = await obtainToolchain(TOOLCHAIN, machine);
    await execa(join(prefix, "bin/lean"), ["--run", fixture("Forge"), join(lean.root, OLEANS, "Demo")]);
    const names = [...FORGERIES.map(([name]) => name), ...HONEST];
    const listed = names.map((name) => ({ name: `Demo.${name}`, file: `Demo/${name}.lean` }));
    audited = await lean.project.audit(listed, new Map());
  });
  const auditOf = (name: string) => audited.find(({ module }) => module.name === `Demo.${name}`).audit;

  it("is refused if it cannot be read, and does not take the others of its process with it", async () => {
    writeFileSync(join(lean.root, OLEANS, "Demo/Garbage.olean"), "not a module");
    const listed = ["Copy", "Garbage"].map((name) => ({ name: `Demo.${name}`, file: `Demo/${name}.lean` }));
    const both = await lean.project.audit(listed, new Map());
    expect(both.map(({ audit }) => audit.rejected.length)).toEqual([0, 1]);
  });

  it.each(FORGERIES)("is refused for %s, naming %s", (name, culprit, detail) => {
    expect(auditOf(name).rejected).toEqual([
      { id: `Demo.${name}:${culprit}`, reason: "kernel-rejected", detail: expect.stringContaining(detail) },
    ]);
  });

  it.each(HONEST)("is accepted for %s", (name) => {
    expect(auditOf(name).rejected).toEqual([]);
  });
});

it("shows a module its own imports alone, whichever modules are audited with it", () => {
  const { records, rejected } = built("Wide", "Narrow", "Left", "Right", "AboveLeft").audit;
  expect(rejected).toEqual([]);
  expect(records.get("Demo.Narrow:Std.Time.Duration")).toMatchObject({ kind: "definition" });
  expect(records.get("Demo.Left:same")).toMatchObject({ hole: true });
  expect(records.get("Demo.Right:same")).toMatchObject({ hole: false, axioms: [] });
  expect(records.get("Demo.AboveLeft:above").uses).toEqual(["Demo.Left:same"]);
});

it("lets two imports assume the same fact, as Lean does", () => {
  const { records, rejected } = built("Assumes", "AssumesToo", "AboveBoth").audit;
  expect(rejected).toEqual([]);
  expect(records.get("Demo.AboveBoth:leapt").uses).toEqual(["Demo.Assumes:leap"]);
});

it("accepts a `module` file, whose first part shows most constants as axioms", () => {
  const { records, rejected } = built("Parts").audit;
  expect(rejected).toEqual([]);
  expect(records.has("Demo.Parts:halve")).toBe(true);
});

it("marks the records of private declarations, and no others", () => {
  const { records, rejected } = built("Honest").audit;
  expect(rejected).toEqual([]);
  expect([...records.values()].filter((record) => record.private).map(({ id }) => nameOf(id))).toEqual(["greeting"]);
});

/** What `verify` says of two builds of the one project. */
function verifyReport(before, after, judgeOptions) {
  const { root } = lean.project;
  const revisionOf = (build) => new Revision(ASSISTANTS.lean, { top: root, root, files: [] }, build);
  const { syntax } = ASSISTANTS.lean;
  return judgedReport({
    before: revisionOf(before),
    after: revisionOf(after),
    judgeOptions,
    allowChange: [],
    isUpgrade: false,
    syntax,
  });
}

describe("with `complete`", () => {
  async function problemsIn(...names: string[]) {
    const build = built(...names);
    const searched = await withUnauditedHoles(lean.project, build);
    expect(verifyReport(build, searched, { allowAxioms: [] }).accepted).toBe(true);
    const { problems } = verifyReport(build, searched, { allowAxioms: [], complete: true });
    return problems.map(({ name, reason, line }) => `${line} ${reason} ${name}`);
  }

  it("names every declaration that uses `sorry`", async () => {
    expect(await problemsIn("Holes")).toEqual([
      "5 open viaTactic",
      "6 open viaTerm",
      "7 open viaAx",
      "8 open viaStop",
      "14 open example@Demo/Holes.lean:14",
      "16 open Gauge",
      "20 open positive",
      "22 open spin",
      "24 open mixed",
      "29 open unknown",
      "30 open about_unknown",
      "32 open viaCommand",
    ]);
  });

  it("names them when the warning is silenced, or a macro writes them, and names nothing else", async () => {
    expect(await problemsIn("Hidden", "Macros", "Claims", "Honest")).toEqual([
      "2 open example@Demo/Claims.lean:2",
      "4 open example@Demo/Hidden.lean:4",
      "7 open example@Demo/Hidden.lean:7",
      "8 open example@Demo/Hidden.lean:8",
      "10 open Sized",
      "12 open climb",
      "13 open idle",
      "15 open risky",
    ]);
  });
});

describe("an edit, here a move to another module", () => {
  it("has regressed where it puts a hole in a default, a `partial def` or an `opaque`", () => {
    const { problems } = verifyReport(built("Edited"), built("Reopened"), { allowAxioms: [] });
    expect(problems.map(({ name, reason, detail }) => `${reason} ${name}: ${detail}`).sort()).toEqual([
      "regressed Pair: it was finished, and now has a hole in the default of left",
      "regressed chosen: it had a proof, and now has a hole",
      "regressed loop: it was finished, and now has a hole",
    ]);
  });

  it("has not regressed against an audit that did not look for such holes", () => {
    const { audit } = built("Holes");
    const records = [...audit.records.values()].map((record) => ({ ...record, writtenHoles: undefined }));
    expect(judge(joinAudits([{ records, rejected: [] }]), audit, { allowAxioms: [] }).accepted).toBe(true);
  });

  it("is told every axiom that a newly closed theorem rests on", () => {
    const renamed = JSON.parse(JSON.stringify(built("Closed").audited).replaceAll("Demo.Closed", "Demo.Edited"));
    expect(verifyReport(built("Edited"), buildOf(renamed), { allowAxioms: [] }).closed).toEqual([
      { name: "later", status: "assumed", restsOn: "first, second", axioms: ["first", "second"] },
    ]);
  });
});
