import { beforeAll, describe, expect, it } from "vitest";
import { git, lakeBuild, leanProject, machine, statuses, until } from "../support/fleet.js";
import { atEnd, scratch, writeFiles } from "../support/lean.js";
import { byTheorem, call, ModelServer, TEST_PRICES, think, turns } from "../support/model-server/index.js";

/** A docstring of this length keeps a theorem from sharing a conversation. */
const LONG = `/-- ${"It is long. ".repeat(60)}-/\n`;
const SOURCE = `import Demo.Base

theorem first (n : Nat) : n ≤ n + 1 := sorry -- Count on.
theorem second (n : Nat) : n ≤ n + two := sorry
theorem third (xs : List Nat) : xs.reverse.reverse = xs := sorry

${LONG}theorem outlined (n : Nat) : ∃ k, double n = 2 * k := sorry
${LONG}theorem publisher : double 3 = 2 * 3 := sorry
${LONG}theorem reader : double 4 = 2 * 4 := sorry
${LONG}theorem upper (n : Nat) : n ≤ double n ∧ True := sorry
${LONG}theorem lower (n : Nat) : True ∧ n ≤ double n := sorry
`;
/** Nobody proves the two general theorems, and nothing here can use the published lemma. */
const APART = `def Good (n : Nat) : Prop := ∃ a b : Nat, 1 < a ∧ 1 < b ∧ a * b = n
${LONG}theorem general (n : Nat) (h : 10402 < n) : Good n := sorry
${LONG}theorem special : Good 10403 := sorry
${LONG}theorem four : Good 4 := sorry
${LONG}theorem besideFour : Good 4 ∧ True := sorry
${LONG}theorem namesake (n : Nat) : n ≤ n + 1 := sorry
${LONG}theorem wrong (n : Nat) : n * n ≠ 152399025 := sorry
`;
const UNPROVED = { general: "open", four: "open", wrong: "refuted" };
const unproved = (report) => Object.fromEntries(Object.entries(statuses(report)).filter(([, is]) => is !== "proved"));
const LEMMA = "theorem double_eq_two_mul (n : Nat) : double n = 2 * n := by\n  unfold double\n  omega";
const look = call("snippet", { code: "#check double" });
const stated = (name: string) => `open Nat in\nprivate theorem ${name} (m : Nat) : m ≤ double m := sorry`;

describe("a model with the fleet's help", () => {
  const root = leanProject({
    "Demo/Base.lean": "def unrelated := 0\n\ndef two := 2\n\ndef double (n : Nat) : Nat :=\n  n + n\n",
    "Demo/Main.lean": SOURCE,
    "Demo/Apart.lean": APART,
    "LEMMAFLEET.md": "\uFEFFPrefer omega.\r\n",
  });
  let server: ModelServer;
  let laptop: ReturnType<typeof machine>;
  let report;
  const requestsOf = (name: string) => server.requests.filter(({ theorem }) => theorem === name);
  const prove = (...flags: string[]) =>
    laptop.run(["prove", root, "--prover", "anthropic", "--budget", "20", "--slots", "8", "--json", ...flags]);
  const delivered = ({ branch }) => git(root, "show", `${branch}:Demo/Main.lean`);

  beforeAll(async () => {
    const wordy = "by\n  have a : n ≤ n := Nat.le_refl n\n  have b : 0 < 1 := by decide\n  exact Nat.le_succ_of_le a";
    const script = byTheorem({
      first: [
        call("submit", { proof: wordy }),
        call("submit_other", { name: "second", proof: "by omega" }),
        call("submit_other", { name: "third", proof: "List.reverse_revers xs" }),
      ],
      outlined: call("submit", { proof: "by\n  refine ⟨n, ?_⟩\n  sorry" }),
      publisher: [call("submit", { proof: "double_eq_two_mul 3" }), call("publish", { lemma: LEMMA })],
      reader: turns(look, call("search", { name: "two_mul", constants: ["double"] }), ({ last }) =>
        call("submit", { proof: `${last.split(" ")[0]} 4` }),
      ),
      upper: call("split", { helpers: stated("upper_le"), proof: "⟨upper_le n, trivial⟩" }),
      lower: turns(look, call("split", { helpers: stated("lower_le"), proof: "⟨trivial, lower_le n⟩" })),
      general: call("give_up", { reason: "no" }),
      four: call("give_up", { reason: "no" }),
      special: call("submit", {
        proof:
          "by\n  refine ⟨101, 103, ?_, ?_, ?_⟩\n  · exact of_decide_eq_true rfl\n  · exact of_decide_eq_true rfl\n  · rfl",
      }),
      besideFour: call("submit", {
        helpers: "private theorem besideFour_aux : Good 4 := ⟨2, 2, by decide⟩",
        proof: "⟨besideFour_aux, trivial⟩",
      }),
      namesake: turns(
        look,
        call("submit", { proof: "by\n  have double_eq_two_mul := Nat.le_succ n\n  exact double_eq_two_mul" }),
      ),
      wrong: call("refute", { proof: "fun h => h 12345 (by decide)" }),
      "*": call("submit", { proof: "by unfold double; omega" }),
    });
    server = await ModelServer.start(async (request) => {
      // Of two patches with one lemma, the lower finds the upper's only if that is there first.
      const after = { reader: "publisher", namesake: "publisher", lower: "upper" }[request.theorem];
      if (after && request.turn === 2) await until(() => hasResult(after));
      return script(request);
    });
    atEnd(() => server.close());
    laptop = machine(server.env);
    report = (await prove()).json;
  });

  async function hasResult(name: string) {
    const shown = await laptop.run(["transcript", "last", name, "--json"]);
    return shown.exitCode === 0 && shown.json.transcripts[0].ending !== null;
  }

  it("proves outright all that it has a proof of, and the branch builds", async () => {
    expect(unproved(report)).toEqual(UNPROVED);
    expect((await lakeBuild(root, report.branch)).exitCode).toBe(0);
  });

  it("is told the project's advice, the author's hint, the definitions that it needs and the nearest lemmas", () => {
    const [first, outlined] = [requestsOf("first")[0], requestsOf("outlined")[0]];
    expect([first.part("project_guidance"), first.part("authors_hint")]).toEqual(["Prefer omega.", "Count on."]);
    expect(first.part("related_lemmas")).toMatch(/^Nat\.\w+ : ∀/m);
    expect(first.part("toolchain")).toMatch(/^leanprover\/lean4:v4/);
    expect(first.part("definitions")).toBe("def two := 2");
    expect(outlined.part("definitions")).toBe("def double (n : Nat) : Nat :=\n  n + n");
  });

  it("proves three small siblings in one call, with a misspelt name mended", () => {
    expect(["first", "second", "third"].map((name) => requestsOf(name).length)).toEqual([1, 0, 0]);
    expect(delivered(report)).toContain("List.reverse_reverse xs");
  });

  it("has tactics finish a right outline, without another call", () => {
    expect(requestsOf("outlined")).toHaveLength(1);
    expect(delivered(report)).toContain("refine ⟨n, ?_⟩\n  ");
  });

  it("lands a published lemma once, and has a lemma that two splits state proved once", () => {
    const text = delivered(report);
    expect([requestsOf("reader").length, text.match(/theorem double_eq_two_mul/g).length]).toEqual([3, 1]);
    expect([requestsOf("upper_le").length, requestsOf("lower_le").length]).toEqual([1, 0]);
    expect(text).toContain("⟨trivial, upper_le n⟩");
  });

  it("has the proofs that have landed shortened by --polish, for free", async () => {
    const calls = server.requests.length;
    expect(delivered(report)).toContain("have b");
    const { json } = await laptop.run(["prove", root, "--polish", "--json"]);
    expect([json.counts.conditional, server.requests.length]).toEqual([0, calls]);
    expect(statuses(json)).toMatchObject({ special: "proved", wrong: "refuted" });
    expect(delivered(json)).not.toContain("have b");
  });
});

it("reserves more once a server has billed beyond a reply's limit, says so, and keeps the budget", async () => {
  let calls = 0;
  const server = await ModelServer.start(
    () => [think(calls++ === 0 ? 100 : 100_000), call("submit", { proof: "by omega" })],
    {
      quirks: ["reasoning-beyond-limit"],
    },
  );
  atEnd(() => server.close());
  const source = Array.from({ length: 16 }, (_, i) => `${LONG}theorem t${i} (a : Nat) : a ≤ a + ${i} := sorry\n`);
  const prices = `${writeFiles(scratch(), { prices: JSON.stringify(TEST_PRICES) })}/prices`;
  const flags = ["--prover", "openai:test-model", "--prices", prices, "--budget", "4", "--slots", "16"];
  const { exitCode, stdout } = await machine(server.env).run([
    "prove",
    leanProject({ "Demo/Main.lean": source.join("") }),
    ...flags,
  ]);
  expect([exitCode, server.requests.length > 2]).toEqual([4, true]);
  expect(server.bill().usd).toBeLessThanOrEqual(4);
  expect(stdout).toContain("test-model billed more than a reply's limit allows");
});

// The budget covers the worst case of two calls at half the price, so the third waits for what they give back.
it.each([
  { flags: ["--batch"], batched: 3 },
  { flags: [], batched: 2 },
])("evaluates through a batch, and collects it after a restart with the flags $flags", async ({ flags, batched }) => {
  let isReady = false;
  const server = await ModelServer.start(() => until(() => isReady && "The answer is \\boxed{4}."));
  atEnd(() => server.close());
  const rows = ["2 + 2", "8 / 2", "1 + 2"].map((sum, id) =>
    JSON.stringify({ id, problem: `What is ${sum}?`, answer: id < 2 ? "4" : "3" }),
  );
  const file = `${writeFiles(scratch(), { "set.jsonl": rows.join("\n") })}/set.jsonl`;
  const laptop = machine(server.env);
  const command = ["eval", file, "--prover", "anthropic", "--budget", "0.35", "--json"];
  const first = laptop.daemon([...command, "--batch"]);
  await first.logged("waiting for a batch");
  first.child.kill("SIGINT");
  await first.child;
  isReady = true;
  const [{ cost, results }] = (await laptop.run([...command, ...flags])).json.provers;
  expect([
    results.filter(({ answer }) => answer.right).length,
    server.requests.length,
    server.requests.filter(({ batched }) => batched).length,
  ]).toEqual([2, 3, batched]);
  expect(cost.usd).toBe(server.bill().usd);
});
