import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { leanSyntax } from "../../../assistants/lean/syntax/index.js";
import { joinAudits } from "../../../core/judge/audit.js";
import { judge, refutes } from "../../../core/judge/judge.js";
import { describeFailure } from "../../../core/outcome.js";
import { splice } from "../../../core/prove/splice.js";
import { quieted } from "../../../worker/jobs/prove/quiet.js";
import { openLean, testMachine, writeFiles } from "../../support/lean.js";

const BASE = "def limit : Nat := 5\n";
const MAIN = `import Demo.Base
axiom known {P : Prop} : P
axiom constant : Nat
noncomputable def shifted := constant + 1
theorem cited : 2 < 3 := known
theorem target (n : Nat) : n ≤ n + 1 := sorry
theorem given {P : Prop} (h : P) : P := sorry
theorem small : limit < 6 := sorry
theorem above : 0 < shifted := sorry
theorem lavish : True := by
  set_option pp.all true in sorry
@[simp] theorem lie (n : Nat) : n + 7 = 0 := sorry
theorem honest : 0 + 7 ≠ 0 := sorry
theorem untrue (n : Nat) : n < n * n := sorry
namespace Inner
  variable {α : Type} {β : α → Type}
  theorem indented (xs : List α) : xs = xs := sorry -- stays
end Inner
def halve (n : Nat) : Nat := if n = 0 then 0 else halve (n / 2)
decreasing_by sorry
theorem halve_zero : halve 0 = 0 := sorry
theorem roomy (n : Nat) (idle : 0 < n) : n ≤ n + 1 := sorry
`;

let demo: Awaited<ReturnType<typeof openLean>>;
beforeAll(async () => {
  demo = await openLean({ "Demo/Base.lean": BASE, "Demo/Main.lean": MAIN });
});

const check = async (name: string, body: string, helpers = "", rules = {}) =>
  (await demo.checker(name, rules)).check({ body, helpers });
async function refusal(...words: Parameters<typeof check>) {
  const outcome = await check(...words);
  expect(outcome.kind).toBe("failed");
  return describeFailure(outcome);
}

it.each([":= by\n  exact Nat.le_succ n", ":= by exact Nat.le_succ n", ":= Nat.le_succ n"])(
  "silences the warning on a hypothesis that %j does without",
  async (body) => {
    const { proof } = await check("roomy", body);
    expect(proof.warnings).toEqual([expect.stringContaining("`idle`")]);
    const quiet = await quieted(proof, await demo.checker("roomy"), leanSyntax);
    expect([quiet.warnings, quiet.body]).toEqual([[], expect.stringContaining("have _ := idle")]);
  },
);

describe("the checker", () => {
  it("accepts a proof that is its hypothesis", async () => {
    expect(await check("given", "by exact h")).toMatchObject({ kind: "checked", proof: { body: ":= by exact h" } });
  });

  it.each([
    ["applies the theorem itself", "target n", /termination/],
    ["leaves a `?_`", "by refine Nat.le_trans ?_ (Nat.le_refl _)", /unsolved goals/],
    ["has a hole", "by admit", /still has a `sorry`.*n ≤ n \+ 1/s],
    ["spells out the hole's axiom", "sorryAx _ false", /still has a `sorry`/],
    ["applies the project's axiom", "known", /rests on the axiom known/],
  ])("refuses a proof that %s", async (_, body, why) => {
    expect(await refusal("target", body)).toMatch(why);
  });

  it("lets a proof use a cited theorem, and name an object that its statement is about", async () => {
    expect(await check("target", "(fun _ => Nat.le_succ n) cited")).toMatchObject({ kind: "checked" });
    expect(await check("above", "Nat.succ_pos constant")).toMatchObject({ kind: "checked" });
    expect(await check("target", "known", "", { allowAxioms: ["known"] })).toMatchObject({ kind: "checked" });
  });

  it("refuses a proof that uses a refuted statement", async () => {
    expect(await refusal("honest", "nomatch lie 0", "", { forbidden: ["lie"] })).toMatch(/uses lie/);
  });

  it("reports the warnings that a proof adds, and no others", async () => {
    expect((await check("target", "by simpa")).proof.warnings).toEqual([expect.stringMatching(/instead of .simpa/)]);
    const long = `by\n    ${"skip\n    ".repeat(100)}rfl`;
    expect((await check("Inner.indented", long)).proof.warnings).toEqual([]);
  });

  it("reads 200 KB of Unicode whole, both ways", async () => {
    const text = "𝔸≤".repeat(30_000);
    const { proof } = await check("target", `by trace "${text}"; omega`);
    expect(proof.warnings).toEqual([text]);
  });

  it("answers from its cache, until an imported module changes", async () => {
    const files = { "Demo/Base.lean": "def limit : Nat := 6\n", "Demo/Main.lean": MAIN };
    const other = await openLean(files, demo.machine);
    await check("small", "by decide");
    expect(await check("small", "by decide")).toMatchObject({ kind: "checked" });
    expect(await (await other.checker("small")).check({ body: "by decide", helpers: "" })).toMatchObject({
      kind: "failed",
    });
    expect(demo.machine.checks.slice(-3).map(({ cached }) => cached)).toEqual([false, true, false]);
  });
});

describe("a patch", () => {
  const helper = "private theorem target_step : True := trivial";

  it.each([
    ["by\n  run_tac pure ()\n  omega", "", /`run_tac` runs code/],
    ["by_elab pure default", "", /`by_elab` runs code/],
    ['(fun _ => Nat.le_succ n) (include_str "secret")', "", /`include_str` runs code/],
    ["(fun _ => Nat.le_succ n) (unsafe 1)", "", /`unsafe` runs code/],
    ["by first | native_decide | omega", "", /native evaluation/],
    ["by first | decide +native | omega", "", /native evaluation/],
    ["by simp (maxSteps := Id.run (pure 100))", "", /must be a literal/],
    ["by set_option debug.skipKernelTC true in omega", "", /`set_option debug.skipKernelTC`/],
    ["step where @[simp] step : n ≤ n + 1 := by omega", "", /attributes/],
    ["by omega\n#eval 1", "", /nothing may follow the body/],
    ["by omega\ninstance : LE Nat := ⟨fun _ _ => True⟩", "", /nothing may follow the body/],
    ["by omega", "#eval 1", /not allowed in a patch/],
    ["by omega", "#exit", /not allowed in a patch/],
    ["by omega", 'macro "omega" : tactic => `(tactic| sorry)', /not allowed in a patch/],
    ["by omega", "instance : LE Nat := ⟨fun _ _ => True⟩", /not allowed in a patch/],
    ["by omega", "attribute [simp] Nat.add_comm", /not allowed in a patch/],
    ["by omega", "private axiom target_step : False", /not allowed in a patch/],
    ["by omega", "variable (h : False)\ninclude h", /not allowed in a patch/],
    ["by omega", `set_option debug.skipKernelTC true in\n${helper}`, /not allowed in a patch/],
    ["by omega", `@[simp] ${helper}`, /without attributes/],
    ["by omega", helper.replace("private ", ""), /`private theorem`/],
    ["by omega", helper.replace("target_", ""), /starts with `target`/],
    ["by omega", helper.replace("trivial", "sorry"), /target_step has a `sorry`/],
    ["by omega -/", `${helper} /-`, /./],
  ])("may not be %j with the helpers %j", async (body, helpers, why) => {
    expect(await refusal("target", body, helpers)).toMatch(why);
  });

  it.each([
    ["target", "by set_option maxRecDepth 900 in open Nat in exact le_succ n"],
    ["target", "by simp +arith (maxSteps := 10 ^ 3) (config := { decide := true })"],
    ["target", "by rw (occs := .pos [1]) [← Nat.add_zero n]; omega"],
    ["target", "by -- neither run_tac nor #eval\n  omega"],
    ["lavish", "by\n  set_option pp.all true in trivial"],
  ])("for %s may be %j", async (name, body) => {
    expect(await check(name, body)).toMatchObject({ kind: "checked" });
  });

  it("may ask in a snippet, but not run", async () => {
    const checker = await demo.checker("target");
    expect((await checker.snippet("#check limit")).diagnostics).toMatchObject([{ message: "limit : Nat" }]);
    expect((await checker.snippet("#eval 1")).diagnostics).toMatchObject([{ severity: "error" }]);
  });
});

describe("a check that gives no answer", () => {
  const outcomes = (machine) => machine.checks.map(({ outcome, cached }) => `${outcome}${cached ? " cached" : ""}`);

  it("times out, is not cached, and harms no other", async () => {
    const loop = () => check("target", "by set_option maxHeartbeats 0 in repeat skip", "", { seconds: 0.3 });
    await loop();
    await Promise.all([loop(), check("target", "by exact Nat.le_succ n")]);
    expect(outcomes(demo.machine).slice(-3).sort()).toEqual(["checked", "timed-out", "timed-out"]);
  });

  it("is out of memory or crashed, is not cached, and the next one works", async () => {
    const source = `import Lean.Elab.Tactic.Basic
elab "vanish" : tactic => IO.Process.exit 0
elab "gorge" : tactic => do
  let mut kept := #[]
  for size in [0:40] do kept := kept.push (Array.replicate (4000000 + size) size)
  IO.sleep 60000
  IO.println kept.size
theorem target : True := sorry
`;
    const machine = await testMachine();
    const hungry = await openLean({ "Demo/Main.lean": source }, machine);
    await machine.residents.stop();
    machine.megabytesEach = 700;
    const checker = await hungry.checker("target");
    for (const body of ["by gorge", "by vanish", "by vanish", "trivial"]) await checker.check({ body, helpers: "" });
    expect(outcomes(machine)).toEqual(["out-of-memory", "crashed", "crashed", "checked"]);
  });
});

describe("the judge, after the checker", () => {
  const whole = (modules) => joinAudits(modules.map(({ audit }) => audit));
  async function audit(source: Buffer | string) {
    writeFiles(demo.root, { "Demo/Main.lean": source });
    const built = await demo.project.build(["Demo.Main"]);
    expect(built).toMatchObject({ kind: "built" });
    return demo.project.audit(built.modules, new Map(demo.audited.map((one) => [one.module.name, one])));
  }

  it("refutes nothing by means of a false `simp` lemma that is open", async () => {
    const cheat = "by simp only [lie, ne_eq, not_true_eq_false, not_false_eq_true]";
    const outcome = await (await demo.checker("honest")).refute(cheat);
    expect(describeFailure(outcome)).toMatch(/may not rest on anything that has a `sorry`/);
    const { proof } = await (await demo.checker("untrue")).refute("fun h => nomatch h 0");
    const [honest, untrue] = [demo.declaration("honest"), demo.declaration("untrue")];
    const texts = demo.project.refutationText(honest, `:= ${cheat}`) + demo.project.refutationText(untrue, proof.body);
    const after = whole(await audit(MAIN + texts));
    const isRefuted = ({ id }) => refutes(after, id, whole(demo.audited).records.get(id).statement, []);
    expect([isRefuted(honest), isRefuted(untrue)]).toEqual([false, true]);
  });

  it("accepts what was checked, and audits only the module that changed", async () => {
    const helpers = "/-- A step. -/\nprivate theorem indented_step (xs : List α) : xs = xs := by\n  rfl";
    const proofs = new Map([
      ["Demo.Main:Inner.indented", (await check("Inner.indented", "indented_step xs -- cut", helpers)).proof],
      ["Demo.Main:halve_zero", (await check("halve_zero", "by rw [halve]; rfl")).proof],
      ["Demo.Main:above", (await check("above", "Nat.succ_pos constant")).proof],
    ]);
    const after = await audit(splice(Buffer.from(MAIN), demo.declarations, proofs).source);
    expect(readFileSync(join(demo.root, "Demo/Main.lean"), "utf8")).toContain(":= indented_step xs -- stays\n");
    expect(judge(whole(demo.audited), whole(after), { allowAxioms: [], filled: [...proofs.keys()] })).toEqual({
      accepted: true,
    });
    expect(after.filter((one) => demo.audited.includes(one)).map(({ module }) => module.name)).toEqual(["Demo.Base"]);
    expect(whole(after).records.get("Demo.Main:halve_zero")).toMatchObject({ hole: false, uses: ["Demo.Main:halve"] });
  });
});
