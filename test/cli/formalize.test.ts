import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { surveyDestination } from "../../cli/formalize/destination.js";
import { withMarks } from "../../workspace/delivery/blueprint.js";
import { machine } from "../support/fleet.js";
import { holLightPath } from "../support/hol-light.js";
import { CACHE, scratch, writeFiles } from "../support/lean.js";

const CHAPTER = fileURLToPath(new URL("../../examples/chapter", import.meta.url));
const user = machine();

it("plans the whole Jordan curve theorem, says what it cites and from where, and creates nothing", async () => {
  const root = join(scratch(), "jordan");
  const source = join(await holLightPath(), "Jordan/jordan_curve_theorem.ml");
  const { json } = await user.run(["formalize", source, "--into", root, "--dry-run", "--json"]);
  expect(json.stages.map(({ stage }) => stage)).toEqual(["adopt", "sketch", "review", "approve", "prove"]);
  expect(new Set(json.pieces.map(({ module }) => module)).size).toBe(30);
  expect(json.pieces.flatMap(({ items }) => items)).toHaveLength(json.items);
  expect(json.shards.flatMap(({ theorems }) => theorems)).toContain("JORDAN_CURVE_THEOREM");
  expect(json.outside.find(({ file }) => file?.endsWith("metric_spaces.ml")).names).toContain("closure_subset");
  expect(json.estimate.lowUsd).toBeGreaterThan(10);
  expect(json.estimate.highUsd).toBeGreaterThan(json.estimate.lowUsd);
  expect(existsSync(root)).toBe(false);
});

it.each([
  [[], "needs a model to write the statements"],
  [["--budget", "5"], "ANTHROPIC_API_KEY"],
  [["--budget", "5", "--role", "editor=anthropic"], "The roles are sketcher"],
  [["--budget", "5", "--role", "scan=openai:unknown"], "no price is known for the model unknown"],
  [["--dry-run", "--target", "thm:teon"], "Did you mean thm:theon"],
  [["--dry-run", "--assume", "lem:hook"], "matches no theorem that is cited without a proof"],
])("refuses %j, and creates nothing", async (flags, words) => {
  const root = join(scratch(), "pebbles");
  const { exitCode, stderr } = await user.run(["formalize", CHAPTER, "--into", root, ...flags]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(existsSync(root)).toBe(false);
});

it.each([
  ["lakefile.toml", 'name = "p"\n\n[[lean_lib]]\nglobs = ["Book.+"]\nname = "Book"\nsrcDir = "src"\n', "src"],
  [
    "lakefile.lean",
    'import Lake\nopen Lake DSL\npackage p where\n  srcDir := "lean"\n@[default_target]\nlean_lib «Book» where\n',
    "lean",
  ],
  ["book.agda-lib", "include: agda\n", "agda"],
])("finds the library's name and folder in %s", async (file, text, directory) => {
  const root = writeFiles(join(scratch(), file.includes("agda") ? "book" : "folder"), { [file]: text });
  expect(await surveyDestination(root, {}, CACHE)).toMatchObject({ home: { prefix: "Book", directory }, missing: {} });
});

it("puts a blueprint's marks in place after a byte order mark", () => {
  const marks = [14, 28].map((column) => ({ at: { line: 1, column }, text: "\\leanok" }));
  expect(withMarks("\uFEFF\\begin{lemma}𝕜\\begin{pf}\n", marks.slice(0, 1))).toBe(
    "\uFEFF\\begin{lemma}\\leanok 𝕜\\begin{pf}\n",
  );
  expect(withMarks("\\begin{lemma} \\begin{proof}\n", marks)).toBe("\\begin{lemma}\\leanok \\begin{proof}\\leanok\n");
});
