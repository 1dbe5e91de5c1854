import { describe, expect, it } from "vitest";
import { loadGraph } from "../../cli/graph/load.js";
import { findNeighbours } from "../../cli/graph/neighbours.js";
import { readMizar } from "../../sources/mizar/read.js";
import { fixture, idsOf, nodeOf, readTexts, usesOf } from "./texts.js";

const read = (body: string) => readTexts(readMizar, { "a.miz": `environ begin\n${body}` });
const { graph } = await loadGraph([fixture("mizar")]);

describe("the Mizar reader", () => {
  it("numbers by position, and resolves labels in their scope, `then` and other articles", () => {
    expect(Object.entries(usesOf(graph))).toEqual([
      ["TWICE:def 1", []],
      ["TWICE:3", ["TWICE:def 1"]],
      ["TWICE:Lm1", []],
      ["TWICE:Lm2", ["TWICE:Lm1", "TWICE:3"]],
      ["TWICE:sch 1", []],
      ["TWICE:4", ["TWICE:Lm2", "TWICE:sch 1"]],
      ["FOURFOLD:1", ["TWICE:3", "TWICE:def 1"]],
    ]);
    expect(graph.warnings).toEqual([]);
  });

  it("expands lists of references across lines, and keeps other articles' as external", () => {
    expect(nodeOf(graph, "TWICE:Lm1").external).toEqual(["XREAL_1:3", "XREAL_1:4", "XREAL_1:def 2", "NAT_1:7"]);
    expect(nodeOf(graph, "TWICE:sch 1").external).toEqual(["NAT_1:sch 2"]);
  });

  it("keeps statement, proof, title and the reservations that the statement needs", () => {
    expect(nodeOf(graph, "TWICE:4")).toMatchObject({
      statement: "for n holds n <= twice n",
      proof: expect.stringMatching(/^proof\n[\s\S]*\nend$/),
      title: "Growth of doubles",
      context: "reserve m, n for Nat, x for set;",
      line: 34,
    });
    expect(nodeOf(graph, "TWICE:def 1").statement).toBe("let n be Nat;\nfunc twice n -> Nat equals\n:Def1: n + n");
    expect(nodeOf(graph, "TWICE:3")).toMatchObject({ aliases: ["TWICE:Th1"], proof: "by Def1", usedBeyondGroup: true });
  });

  it.each([
    ["pragmas", "::$CT\n::$CT 2\ntheorem 1 = 1;\ndefinition\n::$CD 2\nfunc f equals 1; end;"],
    ["`canceled`", "canceled; canceled 2; theorem 1 = 1; definition canceled 2; func f equals 1; end;"],
  ])("skips numbers cancelled by %s", (_, body) => {
    expect(idsOf(read(body))).toEqual(["A:4", "A:def 3"]);
  });

  it("passes what an unlabelled statement cites on to the `then` after it", () => {
    expect(nodeOf(read("theorem T: 1 = 1; 2 = 2 by T; then L: 3 = 3;"), "A:L").uses).toEqual(["A:1"]);
  });

  it("numbers each definition of a block, but no `defpred`, and closes a scheme that has no `proof`", () => {
    const block = "definition defpred P[] means 1 = 1; func f equals :D: 1; pred p means 1 = 1; correctness by D; end;";
    expect(usesOf(read(`scheme S {} : 1 = 1; thus thesis; end; ${block}`))).toEqual({
      "A:sch 1": [],
      "A:def 1": [],
      "A:def 2": ["A:def 1"],
    });
  });

  it("warns of a label or number that does not exist", () => {
    expect(read("theorem 1 = 1 by Nope, A:7;").warnings).toEqual([
      "a.miz:2: no earlier statement is labelled Nope.",
      expect.stringMatching(/^a\.miz:2: A:1 cites A:7, which is cancelled or missing/),
    ]);
  });

  it("names the line of a block that is never closed", () => {
    expect(() => read("theorem 1 = 1\nproof thus thesis;\ntheorem 2 = 2;")).toThrow(
      "a.miz:3: this `proof` has no `end`",
    );
    expect(() => readTexts(readMizar, { "a.miz": "let A = 1;;" })).toThrow("a.miz:1: this is not a Mizar article");
  });

  it("finds the neighbouring article that defines external names", async () => {
    const { neighbours } = await findNeighbours((await loadGraph([fixture("mizar/fourfold.miz")])).graph);
    expect(neighbours.map(({ defines }) => [...defines.keys()])).toEqual([["TWICE:def 1", "TWICE:3"]]);
  });
});
