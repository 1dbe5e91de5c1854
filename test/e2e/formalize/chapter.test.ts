import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { git, statuses, until } from "../../support/fleet.js";
import { scratch } from "../../support/lean.js";
import { chapterScript } from "./chapter-script.js";
import { expectComplete, userWith } from "./support.js";

const CHAPTER = fileURLToPath(new URL("../../../examples/chapter", import.meta.url));

it("takes the bundled chapter through refusals, a duplicate, a conflict, a wrong definition and approval", async () => {
  const { server, asked, user } = await userWith(
    chapterScript(() => until(async () => (await issues())[3].title.startsWith("2 refuted"))),
  );
  const root = join(scratch(), "pebbles");
  const targets = ["--target", "thm:theon", "--target", "Nicomachus"];
  const models = ["--budget", "20", "--prover", "anthropic", "--role", "reviewer=anthropic:claude-sonnet-5"];
  const formalize = (...flags: string[]) =>
    user.run(["formalize", CHAPTER, "--into", root, ...targets, ...models, ...flags]);

  const sketched = await formalize("--stop-after", "sketch", "--json");
  expect(sketched.json).toMatchObject({ state: "finished", reason: null, counts: { open: 5, proved: 0 } });
  expect(sketched.exitCode).toBe(0);
  const { run, branch } = sketched.json;
  const issues = async () => (await user.run(["issues", run, "--json"])).json.issues;

  const [first, skipping, misnaming] = asked("sketcher sketch-1");
  expect(first.tools).toEqual(expect.arrayContaining(["search_source", "read_passage"]));
  expect(skipping.last).toContain("The item lem:mul-comm is skipped");
  expect(skipping.last).toContain("No item needs fermat");
  expect(misnaming.last).toContain("The library has no Nat.mul_commute");
  expect(asked("mathematical-reviewer sketch-1")[0].task).toContain("Nat.mul_comm (n m : Nat) : n * m = m * n");
  expect(new Set(asked("engineering-reviewer").map(({ model }) => model))).toEqual(new Set(["claude-sonnet-5"]));
  expect(asked("mathematical-reviewer sketch-3")[1].last).toContain("36");
  expect(asked("sketcher sketch-3").at(-1)?.part("feedback")).toContain(
    "Pebbles.sq equals Pebbles.square of Pebbles.Squares",
  );
  expect(asked("maintainer").filter((request) => request.turn === 1 && request.part("conflicts"))).toHaveLength(1);
  expect(asked("prover")).toEqual([]);

  const waiting = await formalize();
  expect(waiting.exitCode).toBe(4);
  expect(waiting.stdout).toContain("2 targets await approval");
  for (const shown of [
    "$T_n + T_{n+1} = G_{n+1}$",
    "(h : 0 < n) : triangle n",
    "| n + 1 => triangle n + (n + 1)",
    "def square",
  ])
    expect(waiting.stdout).toContain(shown);
  const approvalPage = (await user.run(["report", run, "--approval", "--format", "html"])).stdout;
  expect(approvalPage).toMatch(/<article id="item=thm:theon">.*<latex-text>[^<]*G_\{n\+1\}.*\(h : 0 &lt; n\)/s);
  const [counted, named, brief, traced, ...others] = await issues();
  expect([counted, named, brief].map(({ resolution }) => resolution)).toEqual([
    "mended by issue-1",
    "mended by issue-2",
    "It is longer now.",
  ]);
  expect(others).toEqual([]);
  expect(traced).toMatchObject({ state: "closed", title: "2 refuted statements share Pebbles.triangle" });
  const mendedAt = asked("engineering-reviewer issue-4")[0].at;
  const early = asked("prover").filter(({ at }) => at < mendedAt);
  expect(early.map(({ theorem }) => theorem).filter((name) => name !== "Pebbles.oddSum_eq_square")).toEqual([]);
  const onTargets = () => asked("prover").filter(({ theorem }) => /cubeSum_eq|triangle_add/.test(theorem!));
  expect(onTargets()).toEqual([]);

  await user.run(["approve", run]);
  await user.run(["reject", run, "thm:theon", "--reason", "The source does not ask for 0 < n."]);
  const restated = await formalize("--json");
  expect(restated.json.formalization.awaiting).toMatchObject([
    { item: "thm:theon", statements: [expect.not.stringContaining("0 < n")] },
  ]);
  expect(onTargets().map(({ theorem }) => theorem)).toEqual(["Pebbles.cubeSum_eq"]);
  expect(onTargets()[0].part("source_proof")).toContain("By induction on $n$");
  expect(onTargets()[0].part("cited_statements")).toContain("Pebbles.square_triangle_succ (");
  expect(onTargets()[0].part("source_cites")).toContain("lem:hook: Pebbles.square_triangle_succ");

  await user.run(["approve", run, "Pebbles.triangle_add_triangle"]);
  const finished = await formalize("--polish", "--json");
  expect(finished.exitCode).toBe(0);
  expect(new Set(Object.values(statuses(finished.json)))).toEqual(new Set(["proved"]));
  expect(asked("prover").filter(({ theorem }) => theorem === "Pebbles.oddSum_eq_square")).toHaveLength(1);
  expect(asked("polisher polish-1")[1].last).toContain("Pebbles.cubeSum_eq. Those are frozen");
  expect(finished.json.cost.usd).toBeCloseTo(server.bill().usd, 6);

  expect(git(root, "status", "--porcelain")).toBe("");
  const clone = await expectComplete(user, root, branch);
  const read = (path: string) => readFileSync(join(clone, path), "utf8");
  expect(read("Pebbles/Cubes.lean")).toContain("rw [square_triangle_succ, ← ih, cubeSum]");
  expect(read("STATUS.md")).toContain("Targets approved by a person: thm:theon, thm:nicomachus.");
  const rows = parse(read("catalogue.csv"), { columns: true });
  expect(rows).toHaveLength(9);
  expect(rows.find(({ item }) => item === "lem:mul-comm")).toMatchObject({
    disposition: "library",
    names: "Nat.mul_comm",
  });
  const hook = rows.find(({ item }) => item === "lem:hook");
  expect(hook).toMatchObject({ disposition: "implemented", status: "proved", source: "chapter.tex:71" });
  expect(read(hook.file).split("\n")[hook.line - 1]).toMatch(/^theorem square_triangle_succ/);
}, 900_000);
