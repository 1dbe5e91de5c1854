import { readFileSync } from "node:fs";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { importsAcross } from "../../assistants/lean/syntax/imports.js";
import { formalOf, fullName, problemSyntax } from "../../assistants/lean/syntax/problem.js";
import { parseFieldMap } from "../../sources/problems/fields.js";
import { findJsonFault } from "../../sources/problems/json-fault.js";
import { readProblems } from "../../sources/problems/read.js";
import { sourceFile } from "../../sources/source.js";

const read = (path: string, text: string, ...fields: string[]) =>
  readProblems(sourceFile(path, new TextDecoder().decode(Buffer.from(text))), {
    fields: parseFieldMap(fields),
    header: "",
    syntax: problemSyntax,
  });
const lines = (...rows: object[]) => rows.map((row) => JSON.stringify(row)).join("\n");
const content = (path: string, text: string) => read(path, text).problems.map(({ line: _line, ...rest }) => rest);
const one = (row: object, ...fields: string[]) => read("p.jsonl", lines(row), ...fields).problems[0]!;
const T = "theorem t (n : Nat) : n = n";

describe("statements", () => {
  it.each([
    "",
    " :=",
    " := by\n",
    ":= by sorry",
    " :=\n  sorry",
    " := by\n  sorry -- to do\n",
    " sorry",
    " := rfl",
    " := by\n  have h : 1 = 1 := by sorry\n  rfl",
  ])("end before %j", (ending) => expect(formalOf("", T + ending)).toEqual({ header: "", statement: T, theorem: "t" }));

  it.each([
    "theorem t (n : Nat := 3) : let m := n; m = n",
    'theorem t : "a := -- b".length = 9',
    "theorem t (x : Nat) -- x := 1\n  : x = x",
    "open Nat in\ntheorem t : '(' ≠ ')'",
    "noncomputable def t.{u} (G : Type u) : G → G",
  ])("stay whole: %s", (statement) => {
    for (const ending of ["", " :=", " := by sorry"])
      expect(formalOf("", statement + ending)).toMatchObject({ statement, theorem: "t" });
  });

  it("are cut from a whole file", () => {
    const formal = formalOf(
      "",
      `import Std\nnamespace A.B\nsection\ntheorem s : True := trivial\nend\n/-- theorem u -/\n${T} := sorry\nend A.B\n`,
    )!;
    expect(formal).toMatchObject({
      header: "import Std\nnamespace A.B\nsection\ntheorem s : True := trivial\nend",
      statement: T,
    });
    expect(fullName(formal)).toBe("A.B.t");
    expect(formalOf("", "example : True := by")?.statement).toBe("theorem problem : True");
    expect(importsAcross(["import Mathlib.A\nimport B", "-- import B\nimport Mathlib.C"]).essential).toEqual([
      "Mathlib.A",
      "Mathlib.C",
    ]);
  });
});

describe("fields", () => {
  it("are known as the public sets name them", () => {
    const header = "import Mathlib\nset_option maxHeartbeats 0\n\n";
    const { problems, notes } = read(
      "p.jsonl",
      lines(
        {
          name: "a",
          split: "test",
          informal_prefix: "/-- Why? -/\n",
          formal_statement: `${T} := by\n`,
          goal: "⊢",
          header,
        },
        { full_name: "a", prop_defn: `${T}:= by sorry`, deps: "import Mathlib", score: 5 },
      ),
    );
    expect(problems).toMatchObject([
      {
        name: "a",
        split: "test",
        informal: "Why?",
        formal: { header: "import Mathlib\nset_option maxHeartbeats 400000", statement: T },
      },
      { name: "a#2", formal: { header: "import Mathlib", statement: T } },
    ]);
    expect(notes).toEqual([expect.stringContaining("a#2"), expect.stringContaining("maxHeartbeats")]);
  });

  it("are mapped with --field, into nested objects too", () => {
    const row = { Code: { text: T }, statement: "In words.", result: 0 };
    expect(one(row, "statement=code.text", "informal=statement", "answer=result")).toMatchObject({
      informal: "In words.",
      answer: "0",
      formal: { statement: T },
    });
    expect(() => one(row, "statement=lean")).toThrow(
      "names no column. The file's columns are: Code, statement, result.",
    );
    expect(() => one(row, "proof=Code")).toThrow("FIELD is one of name,");
    expect(() => one(row)).toThrow(/p.jsonl:1: its statement declares no theorem.*--field informal=/);
  });

  it.each([
    { choices: ["x", "y"], correct: "b" },
    { choices: ["A. x", "B. y"], answer: "y" },
    { options: { B: "y", A: "x" }, correct: 2 },
    { options: "(A) x (B) y", correct: "(B)" },
    { options: "['x', \"y\"]", correct: "B" },
    { options: "x | y", correct: "B" },
    { "Option A": "x", "Option B": "y", Answer: "B" },
  ])("hold choices as %j", (row) => {
    expect(one({ question: "?", ...row })).toMatchObject({ answer: null, choice: { options: ["x", "y"], correct: 1 } });
  });

  it("count choices as the whole file does, and never by a guess", () => {
    const row = (correct: number) => ({ question: "?", choices: ["x", "y", "z"], correct });
    expect(read("p.jsonl", lines(row(1), row(0))).problems[0]?.choice?.correct).toBe(1);
    expect(read("p.jsonl", lines(row(1), row(3))).problems[0]?.choice?.correct).toBe(0);
    expect(() => one(row(1))).toThrow("may count from 0 or from 1");
  });

  it("pair twins from the same row or another", () => {
    const twin = { formal: { header: "open Nat", statement: "theorem u : True" } };
    const row = { name: "a", header: "open Nat", statement: T };
    expect(one({ ...row, transformed_formal_statement: "theorem u : True" }).twin).toMatchObject(twin);
    expect(
      read("p.jsonl", lines({ ...row, name: "b", statement: "theorem u : True", twin_of: "a" }, row)).problems,
    ).toMatchObject([{ name: "a", twin }]);
  });
});

describe("files as people save them", () => {
  const rows = [
    {
      name: "a",
      header: "def f := 1\n\ndef g := [1, 2]",
      formal_statement: "theorem a : f = 1 := by\n",
      informal_statement: 'Is "f" 1; or not?',
      answer: "1.5",
    },
    {
      name: "b",
      header: "",
      formal_statement: "theorem b (n : Nat) : ∀ m, m ≤ n + m",
      informal_statement: "",
      answer: "",
    },
  ];
  const csv = (options = {}) => stringify(rows, { header: true, ...options });
  const shouting = csv().replace(/.*/, (names) => names.toUpperCase().replaceAll("_", " ").replaceAll(",", ", "));

  it.each([
    ["p.jsonl", `\ufeff\r\n${lines(...rows).replace("\n", "\r\n\r\n")}\r\n`],
    ["p.json", lines(...rows)],
    ["p.json", JSON.stringify(rows, null, 2)],
    ["p.json", JSON.stringify({ title: "Mine [v2]", tags: ["x"], problems: rows })],
    ["p.csv", csv()],
    ["p.csv", `\ufeff${csv().replaceAll("\n", "\r\n")}\r\n,,,,\r\n`],
    ["p.csv", `sep=;\n${csv({ delimiter: ";" })}`],
    ["p.tsv", csv({ delimiter: "\t", quoted: true })],
    ["p.CSV", `Problem,,,,\nMy "best" set, 2nd try\n\n${shouting}`],
    ["p.csv", `[Draft] problems\n${csv()}`],
  ])("read the same: %s %#", (path, text) => expect(content(path, text)).toEqual(content("p.jsonl", lines(...rows))));

  it.each([
    [
      "p.jsonl",
      `${lines(rows[0]!)}\n\n{"name": \n[1]\n{"name": "c"}`,
      /:3: this is not valid JSON.*\n.*:4: a problem is a JSON object.*\n.*:5: it has no statement/,
    ],
    ["p.json", JSON.stringify([rows[0], { name: "c" }], null, 1), /^p.json:9: it has no statement/],
    ["p.json", '[\n{"name": "a"}\n{"name": "b"}\n]', /^p.json:3: this is not valid JSON[^\n]*$/],
    ["p.csv", `Title\n${csv()}\nc,,theorem c : f 1,2 = 3,x,y\n`, /^p.csv:9: it has 6 cells for 5 columns/],
    ["p.csv", `${csv()}c,"open\n`, /^p.csv:7: a quote/],
    ["p.csv", "problem;answer\nHalf?;0,5", /^p.csv:2: its answer 0,5 may have a decimal comma/],
    ["p.csv", "x,y\n1,2", /no row names a column.*--field statement=/],
    ["p.jsonl", '{"problem": "?", "answer": 12345678901234567890}', /Put it in quotes/],
    ["p.jsonl", lines({ statement: T, twin_of: "z" }), /:1: it is a twin of z, but no row has that name/],
    ["p.jsonl", "\n", /is empty/],
  ])("or name the line and the cause: %s %#", (path, text, message) => expect(() => read(path, text)).toThrow(message));
});

it("has every task in the bundled set", () => {
  const { problems } = read("sampler.jsonl", readFileSync("examples/problems/sampler.jsonl", "utf8"));
  expect(
    problems.filter(({ formal, choice, answer, twin }) => formal && choice && answer && twin?.formal && twin.answer),
  ).toHaveLength(6);
});

it("takes domains that differ only in case or spacing for one, and splits that differ in case", () => {
  const rows = ["algebra,test", "Number theory,Test", "Algebra,test-2", "number_theory,test_2", "C,TEST", "C++,test"];
  const { problems, notes } = read("p.csv", ["domain,split,statement", ...rows.map((row) => `${row},${T}`)].join("\n"));
  expect([...new Set(problems.map(({ domain }) => domain))]).toEqual(["algebra", "Number theory", "C", "C++"]);
  expect([...new Set(problems.map(({ split }) => split))]).toEqual(["test", "test-2", "test_2"]);
  expect(notes).toContainEqual(expect.stringContaining("Algebra is algebra"));
});

describe("broken JSON", () => {
  it.each([
    ['{"a": 1},\n\n]', "a comma comes before the closing ]"],
    ['{"a": 1,\n}]', "a comma comes before the closing }"],
    ['{"a": True}]', "expected a value, but found True"],
    ["{'a': 1}]", "expected a key in double quotes, but found 'a'"],
    ['{"a" 1}]', "expected a colon"],
    ['{"a": "\\sum"}]', "a string has a tab or a bad escape"],
    ['{"a": "one\ntwo"}]', "a string is not closed on its line"],
    ["// why\n{}]", "expected a value, but found //"],
    ['{"a": [1}]', "expected a comma or a closing bracket, but found }"],
    ["{}] []", "expected the end of the file"],
    ['{"a": 1}\n\n', "expected a comma or a closing bracket, but the text ends here"],
  ])("is reported at its line: %j", (rest, problem) => {
    expect(() => read("p.json", `[\n{"a": "],"},\n${rest}`)).toThrow(`p.json:3: this is not valid JSON: ${problem}`);
  });

  it("is never blamed on the valid text before the fault", () => {
    const property = fc.property(fc.jsonValue(), (value) => {
      const valid = `[${JSON.stringify(value, null, 1)}, `;
      expect(findJsonFault(`${valid}?]`).offset).toBe(valid.length);
    });
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});
