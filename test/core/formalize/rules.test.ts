import { describe, expect, it } from "vitest";
import { emptyChange } from "../../../core/formalize/change.js";
import { judgeChange } from "../../../core/formalize/rules.js";
import { auditOf, definition, entry, item, theorem } from "./samples.js";

const items = [
  item("def", { kind: "definition" }),
  item("old"),
  item("cited", { foreign: true, assumable: true }),
  item("main", { target: true, cites: ["old"] }),
];
const trunk = [definition("A:f"), theorem("A:old", { reaches: ["A:f"] })];
const main = entry("main", ["B:main"]);

function objections({
  added = [theorem("B:main")],
  kept = trunk,
  change = {},
  work = {},
  imports = ["A"],
  declarations = [],
  ...setting
}) {
  const modules = [{ name: "B", file: "B.lean", imports }];
  const after = {
    audit: auditOf([...kept, ...added]),
    declarations: new Map(declarations.map((one) => [one.id, one])),
    manifest: { modules },
  };
  const ruling = judgeChange(
    auditOf(trunk),
    after,
    { ...emptyChange(""), entries: [main], ...change },
    {
      book: { format: "LaTeX", named: true, items, pieces: [] },
      work: { kind: "sketch", about: ["main"], ...work },
      entries: [entry("def", ["A:f"]), entry("old", ["A:old"])],
      support: [],
      proofs: [],
      refuted: [],
      allowAxioms: [],
      ...setting,
    },
  );
  return ruling.accepted ? "accepted" : ruling.objections.join("\n");
}

describe("a sketch", () => {
  const withLemma = [theorem("B:main"), theorem("B:lemma")];
  const supporting = (id: string) => ({ support: [{ id: "B:lemma", item: id }] });

  it("is accepted with support that names its item", () => {
    expect(objections({ added: withLemma, change: supporting("main") })).toBe("accepted");
  });

  it("may add lemmas to a definition that the library has, but none to its theorem", () => {
    const entries = ["def", "old"].map((id) => entry(id, [], { disposition: "library" }));
    expect(objections({ added: withLemma, change: supporting("def"), entries })).toBe("accepted");
    expect(objections({ added: withLemma, change: supporting("old"), entries })).toContain("which is not worked on");
  });

  it.each([
    ["skips an item", { added: [], change: { entries: [] } }, "The item main is skipped"],
    ["gives an item twice", { change: { entries: [main, main] } }, "has two entries"],
    [
      "recatalogues another's item",
      { change: { entries: [main, entry("old", ["B:main"])] } },
      "old is not one of your items",
    ],
    [
      "leaves a target out",
      { added: [], change: { entries: [entry("main", [], { disposition: "not-applicable", reason: "Hard." })] } },
      "it is a target",
    ],
    [
      "assumes without leave",
      { change: { entries: [{ ...main, disposition: "assumed" }] } },
      "has not allowed it to be assumed",
    ],
    ["adds what no item needs", { added: withLemma }, "No item needs lemma"],
    [
      "supports what the targets do not need",
      { added: withLemma, change: supporting("fermat") },
      "no catalogued item that the targets need",
    ],
    ["defines a notion again", { added: [theorem("B:main"), definition("B:g", "A:f")] }, "g equals f of A"],
    [
      "defines one notion twice",
      { added: [theorem("B:main"), definition("B:g", "s"), definition("B:h", "s")] },
      "h equals g of B",
    ],
    ["restates what is frozen", { kept: [trunk[0], theorem("A:old", { digest: "weaker" })] }, "changes or removes old"],
    ["leaves a cited lemma out of scope", { imports: [] }, "Import A"],
    [
      "leaves a hole for data",
      { declarations: [{ id: "B:main", name: "main", hole: "data" }] },
      "a hole that is not for a proof",
    ],
    [
      "adds an axiom",
      { added: [theorem("B:main"), theorem("B:cheat", { kind: "axiom", hole: false })] },
      "cheat: it is a new axiom",
    ],
  ])("is refused when it %s", (_, sketch, words) => {
    expect(objections(sketch)).toContain(words);
  });
});

describe("a cited theorem that may be assumed", () => {
  const axiom = (digest: string) => theorem("B:axiom", { kind: "axiom", hole: false, digest });
  const wrapper = theorem("B:cited", { hole: false, digest: "P", uses: ["B:axiom"] });
  const assuming = (added, change = {}) =>
    objections({
      work: { about: ["cited"] },
      added,
      change: { entries: [entry("cited", ["B:cited"], { disposition: "assumed" })], ...change },
    });

  it("rests on an axiom that says the same, and no more", () => {
    expect(assuming([axiom("P"), wrapper])).toBe("accepted");
    expect(assuming([axiom("False"), wrapper])).toContain("an axiom with its very statement");
  });

  it("is never worked on", () => {
    const support = [{ id: "B:step", item: "cited" }];
    expect(assuming([axiom("P"), wrapper, theorem("B:step")], { support })).toContain("cited, which is not worked on");
    expect(assuming([theorem("B:cited")], { entries: [entry("cited", ["B:cited"])] })).toContain("is not to be proved");
  });
});

describe("a mend", () => {
  const mended = [definition("A:f", "right"), { ...trunk[1], statement: "new" }];
  const mend = (change, more = {}) =>
    objections({
      work: { kind: "issue", about: [] },
      refuted: ["A:old"],
      added: [],
      kept: mended,
      change: { entries: [], ...change },
      ...more,
    });

  it("may alter what its reviewers saw it alter, and nothing else", () => {
    expect(mend({ altered: ["A:f"] })).toBe("accepted");
    expect(mend({})).toContain("also changes f, which review has not seen");
  });

  it("must change what was refuted, and cannot just delete it", () => {
    expect(mend({}, { kept: trunk })).toContain("leaves old as false as before");
    expect(mend({ altered: ["A:old"] }, { kept: [trunk[0]] })).toContain("old stands for the item old, and is gone");
  });
});
