import { beforeAll, describe, expect, it } from "vitest";
import type { ProverChoice } from "../../../core/settings.js";
import { modelProver } from "../../../worker/provers/model.js";
import type { ProofTask } from "../../../worker/provers/prover.js";
import { openLean } from "../../support/lean.js";
import { CLAUDE, modelContext, OPENAI } from "../../support/model-context.js";
import { call, fenced, type Script, turns } from "../../support/model-server/index.js";

const SOURCE = `namespace Demo

def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

/-- Doubling is adding. -/
theorem double_eq (n : Nat) : double n = n + n := sorry

theorem reversed (xs ys : List Nat) : (xs ++ ys).reverse = ys.reverse ++ xs.reverse := sorry

theorem wrong (n : Nat) : double n = n := sorry

def answer : Nat := sorry

${"-- A long module.\n".repeat(1_200)}
def far := 3

theorem far_eq : far = 3 := sorry

end Demo
`;
const BY_INDUCTION = "by\n  induction n with\n  | zero => rfl\n  | succ n ih => simp only [double, ih]; omega";

let lean: Awaited<ReturnType<typeof openLean>>;
beforeAll(async () => {
  lean = await openLean({ "Demo/A.lean": SOURCE });
});

interface Options extends Partial<ProofTask> {
  choice?: ProverChoice;
  turns?: number;
  seconds?: number;
}

async function attempt(
  name: string,
  script: Script,
  { choice = CLAUDE, turns, seconds = 120, ...changes }: Options = {},
) {
  const world = await modelContext(script, { choice, limits: { turns } });
  const task: ProofTask = {
    assistant: "lean",
    declaration: lean.declaration(`Demo.${name}`),
    notes: [],
    forbidden: [],
    source: null,
    lemmasLeft: 2,
    checkpoint: null,
    ...changes,
  };
  const checker = await lean.checker(`Demo.${name}`, { seconds });
  const prover = modelProver(choice.kind);
  const result = await prover.attempt(task, { ...world.context, checker, project: lean.project });
  return { ...world, result, heard: world.server.requests.slice(1).map(({ last }) => last) };
}

const giveUp = call("give_up", { reason: "It is beyond me." });

describe("the prover, on real Lean", () => {
  it("is given the statement, the goal, the source and what went wrong before", async () => {
    const source = { statement: "Twice n is n + n.", proof: "Induct on $n$.", cites: ["Nat.add_succ"] };
    const given = { source, notes: ["simp loops"], forbidden: ["Demo.bad"] };
    const { server, result } = await attempt("double_eq", () => giveUp, given);
    const { part, theorem } = server.requests[0]!;
    expect(theorem).toBe("Demo.double_eq");
    expect(part("statement")).toContain("theorem double_eq (n : Nat) : double n = n + n");
    expect(part("goal")).toBe("n : Nat\n⊢ double n = n + n");
    expect(["source_proof", "source_cites", "earlier_attempt", "forbidden"].map(part)).toEqual([
      "Induct on $n$.",
      "Nat.add_succ",
      "simp loops",
      "Demo.bad",
    ]);
    expect(result).toEqual({ kind: "failed", reason: "the model gave up: It is beyond me.", candidates: [] });
  });

  it("shares the start of a long module with its neighbours, and sees the lines above its own theorem", async () => {
    const near = await attempt("double_eq", () => giveUp);
    const far = await attempt("far_eq", () => giveUp);
    expect((await far.saved()).task.shared).toBe((await near.saved()).task.shared);
    expect((await far.saved()).task.shared).toContain("def double");
    expect(far.server.requests[0]!.part("lines_above")).toContain("def far := 3");
  });

  it.each([CLAUDE, OPENAI])("is told the real names nearest to one that it made up, over $kind", async (choice) => {
    const script = turns(
      call("submit", { proof: "(List.reverse_apend).2" }),
      call("check", { proof: "double_equ 1" }),
      call("submit", { proof: "List.reverse_append" }),
    );
    const { heard, result } = await attempt("reversed", script, { choice });
    expect(heard[0]).toMatch(/nearest names in scope:\nList.reverse_append : /);
    expect(heard[1]).toMatch(/nearest names in scope:\nDemo.double_eq : /);
    expect(result).toMatchObject({ kind: "proved", proof: { body: ":= List.reverse_append" } });
  });

  it("searches, runs snippets, greps the library and sees remaining goals", async () => {
    const library = Object.keys(lean.project.libraries)[0];
    const script = turns(
      call("search", { constants: ["List.reverse", "HAppend.hAppend"], name: "append" }),
      call("snippet", { code: "#check double" }),
      call("grep", { pattern: "theorem reverse_append ", path: `@${library}/Init/Data/List` }),
      call("check", { proof: "by\n  induction n\n  · rfl" }),
      giveUp,
    );
    const { heard } = await attempt("double_eq", script);
    expect(heard[0]).toContain("List.reverse_append : ");
    expect(heard[1]).toContain("Demo.double : Nat → Nat");
    expect(heard[2]).toMatch(/^@.*Lemmas.lean:\d+:.*theorem reverse_append/);
    expect(heard[3]).toMatch(/unsolved goals[\s\S]*⊢ double \(n✝ \+ 1\)/);
  });

  it("has a fenced file taken as its submission, against the real statement", async () => {
    const weakened = fenced("theorem double_eq (n : Nat) : True := trivial");
    const whole = `import Mathlib\n\nlemma double_eq_aux (n : Nat) : double n = n + n := ${BY_INDUCTION}\n\ntheorem double_eq (n : Nat) :\n    double n = n + n := double_eq_aux n`;
    const { heard, result } = await attempt("double_eq", turns(weakened, `Here:\n${fenced(whole, "lean4")}`));
    expect(heard[0]).toMatch(/mismatch/i);
    expect(result).toMatchObject({
      kind: "proved",
      proof: { body: ":= double_eq_aux n", helperNames: ["Demo.double_eq_aux"], lemmas: [] },
    });
  });

  it("leaves lemmas stated only by a split, and only as many as it may", async () => {
    const lemma = (name: string) => `private theorem double_eq_${name} (n : Nat) : double n = n + n := sorry`;
    const one = { proof: "double_eq_a n", helpers: lemma("a") };
    const script = turns(
      call("submit", one),
      call("check", one),
      call("split", { ...one, helpers: `${lemma("a")}\n${lemma("b").replace("n + n", "2 * n")}` }),
      call("split", one),
    );
    const { heard, result } = await attempt("double_eq", script, { lemmasLeft: 1 });
    expect(heard).toEqual([
      expect.stringContaining("has a `sorry`"),
      expect.stringContaining("only stated: Demo.double_eq_a"),
      expect.stringContaining("only 1 lemmas may be left"),
    ]);
    expect(result).toMatchObject({ kind: "proved", proof: { lemmas: ["Demo.double_eq_a"] } });
  });

  it("refutes a false statement, and files one issue about it", async () => {
    const report = call("file_issue", { title: "wrong is false", body: "At n = 1." });
    const proof = "fun h => absurd (h 1) (by decide)";
    const script = turns(
      [report, report, call("list_issues")],
      call("refute", { proof: "by simp" }),
      call("refute", { proof }),
    );
    const { heard, result, issues } = await attempt("wrong", script);
    expect(heard[0]).toContain("#1 wrong is false\nAt n = 1.");
    expect(issues).toMatchObject([{ author: "prover", about: ["Demo.A:Demo.wrong"] }]);
    expect(result).toEqual({ kind: "refuted", proof });
  });

  it("ends on a check that passes, unless a value was asked for", async () => {
    expect((await attempt("double_eq", turns(call("check", { proof: BY_INDUCTION })))).result.kind).toBe("proved");
    const { result, server } = await attempt(
      "answer",
      turns(call("check", { proof: "0" }), call("submit", { proof: "42" })),
    );
    expect(server.requests[0]!.task).toContain("asks for a value");
    expect(result).toMatchObject({ kind: "proved", proof: { body: ":= 42" } });
  });

  it("hands on its last candidates and error when its turns run out", async () => {
    const script = turns(
      call("submit", { proof: "trivial" }),
      fenced("double_eq n"),
      call("check", { proof: "by omega" }),
    );
    const { result } = await attempt("double_eq", script, { turns: 3 });
    expect(result).toEqual({
      kind: "failed",
      reason: expect.stringMatching(/limit of 3 turns[\s\S]*omega could not prove/),
      candidates: ["by omega", "double_eq n", "trivial"].map((body) => ({ body, helpers: "" })),
    });
  });

  it("is told of a time-out as such", async () => {
    const endless = "set_option maxHeartbeats 0 in by\n  repeat (first | rw [Nat.add_comm] | done)";
    const { heard } = await attempt("double_eq", turns(call("check", { proof: endless }), giveUp), { seconds: 2 });
    expect(heard[0]).toContain("timed out after 2 s");
  });
});
