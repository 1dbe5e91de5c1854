import { expect, it } from "vitest";
import { wasEditedSince } from "../../../core/formalize/book.js";
import { describeMacro, macrosUsedIn } from "../../../core/formalize/macros.js";
import { readPassage, searchSource } from "../../../worker/agent/tools/source-text.js";
import { item } from "../../core/formalize/samples.js";

const files = [
  { path: "a.tex", text: "First.\nFix a commutative\n  ring $K$, a ring.\n$K[[x]]$ (a+b)*" },
  { path: "b.tex", text: "A RING\n".repeat(30) },
];
const spare = [
  item("thm:late", { statement: "Every ring" }),
  item("def:ring", { kind: "definition", place: "a.tex:9" }),
];
const book = { format: "LaTeX", named: true, items: [], pieces: [], spare };

it("finds text across line breaks and case, and takes it for no pattern", () => {
  expect(searchSource(book, files, "Commutative ring", 0)).toMatch(/^a\.tex:2: First\. Fix a commutative ring/);
  expect(searchSource(book, files, "K[[x]]$ (a+b)*", 0)).toMatch(/^a\.tex:4: /);
  expect(searchSource(book, files, "F.x", 0)).toBe("No match.");
});

it("lists items that are not in the plan, definitions first, and pages through the lines", () => {
  const places = (found: string) => found.match(/^\w\.tex:\d+/gm);
  const first = searchSource(book, files, "ring", 0);
  expect(first).toMatch(/^def:ring .*\nthm:late /);
  expect(places(first).slice(0, 2)).toEqual(["a.tex:3", "b.tex:1"]);
  expect(first).toContain("skip 20");
  expect(places(searchSource(book, files, "ring", 20))).toHaveLength(11);
});

it("reads a passage, and nothing outside the source", () => {
  expect(readPassage(files, "a.tex:2", 2).text).toBe("a.tex, lines 2 to 3:\nFix a commutative\n  ring $K$, a ring.");
  expect(readPassage(files, "a.tex:5", 2).reason).toBe("a.tex has only 4 lines.");
  expect(readPassage(files, "../c.tex:1", 2).reason).toBe("The source has no file ../c.tex. It has: a.tex, b.tex.");
});

it("gives the macros that a text uses, through others and through a loop", () => {
  const macros = [
    { name: "\\set", parameters: 2, optional: "x", body: "\\{#1 \\st #2\\}" },
    { name: "\\st", parameters: 0, body: "\\set" },
    { name: "\\s", parameters: 0, body: "s" },
  ];
  expect(macrosUsedIn("$\\set{P}$ \\\\s", macros).map(describeMacro)).toEqual([
    "\\set[#1=x]{#2} = \\{#1 \\st #2\\}",
    "\\st = \\set",
  ]);
});

it("notices an edited convention, but not one that a stored entry never had", () => {
  const now = item("a", { fingerprint: "s+new" });
  expect(["s+new", "s", "s+old", "t"].map((earlier) => wasEditedSince(earlier, now))).toEqual([
    false,
    false,
    true,
    true,
  ]);
  const readByEarlierVersion = item("a", { fingerprint: "s" });
  expect(["s+new", "t+new"].map((earlier) => wasEditedSince(earlier, readByEarlierVersion))).toEqual([false, true]);
});
