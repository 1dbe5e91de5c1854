import { beforeAll, describe, expect, it } from "vitest";
import { openLean } from "../../support/lean.js";

const FINISHED = `axiom leap : 1 < 2
def double (n : Nat) := n + n
@[simp] theorem double_eq (n : Nat) : double n = 2 * n := by unfold double; omega
theorem by_rfl (n : Nat) : double n = n + n := rfl
theorem assumed : 1 < 2 ∧ 2 < 3 := ⟨by have := leap; omega, by decide⟩
theorem unfinished : 2 < 1 := sorry
theorem resting : 2 ≤ 1 := by have := unfinished; omega
theorem recursive : ∀ n, 0 + n = n
  | 0 => rfl
  | n + 1 => by rw [← Nat.add_assoc, recursive n]
theorem local_lemma : 0 < 1 := inner where inner : 0 < 1 := by decide
macro "later" : tactic => \`(tactic| sorry)
theorem hidden : 3 < 4 := by later
example : 4 < 5 := by later
example : 5 < 6 := by decide
theorem descends : WellFounded (fun a b : Nat => a < b) := by exact Nat.lt_wfRel.wf
theorem ends : WellFounded (fun a b : Nat => a < b) := by exact descends
def count : Nat → Nat := ends.fix fun | 0, _ => 0 | n + 1, below => below n n.lt_succ_self + 1
theorem pair : 0 < 1 ∧ 1 < 2 := by constructor <;> decide
def three : Nat := let ⟨_, _⟩ := pair; 3
theorem goal (n : Nat) : double n = 2 * n := sorry
`;
const READ_LATER = `theorem shown : 0 < 1 := Nat.one_pos
/--
info: theorem shown : 0 < 1 :=
Nat.one_pos
-/
#guard_msgs in #print shown
theorem other : True := sorry
`;

let demo;
beforeAll(async () => {
  demo = await openLean({ "Demo/Finished.lean": FINISHED, "Demo/ReadLater.lean": READ_LATER });
});

async function printed(command: string, at = "goal") {
  const { diagnostics } = await (await demo.checker(at)).snippet(command);
  return diagnostics.map(({ message }) => message).join("\n");
}

describe("a checker, which skips the proofs that the build has checked", () => {
  it("has not run their tactics", async () => {
    expect(await printed("#print double_eq")).toContain("True.intro");
    expect(await printed("#print recursive")).toContain("True.intro");
  });

  it("knows what each rests on", async () => {
    expect(await printed("#print axioms assumed")).toContain("leap");
    expect(await printed("#print axioms resting")).toContain("sorryAx");
    expect(await printed("#print axioms double_eq")).not.toMatch(/leap|sorryAx/);
  });

  it.each(["by simp", "by dsimp only [by_rfl]; have := local_lemma.inner; omega"])(
    "lets a proof use them as it could in the build: %s",
    async (proof) => {
      const checker = await demo.checker("goal");
      expect(await checker.check({ helpers: "", body: `:= ${proof}` })).toMatchObject({ kind: "checked" });
    },
  );

  it.each(["count 2 = 2", "three = 3"])("keeps the proofs that the kernel needs to compute: %s", async (claim) => {
    expect(await printed(`example : ${claim} := by decide +kernel`)).toBe("");
  });

  it("still finds the holes that a macro writes", async () => {
    const holes = demo.declarations.filter(({ hole, module }) => hole && module === "Demo.Finished");
    expect(holes.map(({ name }) => name)).toEqual(["unfinished", "hidden", "goal"]);
    const [{ module }] = await demo.project.followExamples(demo.audited);
    expect(module.examples.map(({ ordinal }) => ordinal)).toEqual([0]);
  });

  it("skips none in a module that reads one of its proofs", async () => {
    expect(await printed("#print shown", "other")).toContain("Nat.one_pos");
    expect(await printed("#print shown", "other")).not.toContain("True.intro");
  });
});
