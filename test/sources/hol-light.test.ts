import { describe, expect, it } from "vitest";
import { loadGraph } from "../../cli/graph/load.js";
import { findNeighbours } from "../../cli/graph/neighbours.js";
import { readHolLight } from "../../sources/hol-light/read.js";
import { fixture, idsOf, nodeOf, readTexts, usesOf } from "./texts.js";

const read = (text: string) => readTexts(readHolLight, { "a.ml": text });
const { graph } = await loadGraph([fixture("hol-light/Parity")]);

describe("the HOL Light reader", () => {
  it("follows loads once each, and gives a rebound name to its last binding", () => {
    expect(usesOf(graph)).toEqual({
      double_def: [],
      evens_RULES: [],
      DOUBLE_0: ["double_def"],
      DOUBLE_SUC: ["double_def"],
      EVENS_DOUBLE: ["evens_RULES"],
      "EVENS_SUM#1": ["EVENS_DOUBLE", "double_def"],
      EVENS_SUM: ["double_def", "EVENS_SUM#1"],
    });
    expect(graph.warnings).toEqual([]);
  });

  it("keeps statement, proof, place, section and use beyond it", () => {
    expect(nodeOf(graph, "EVENS_SUM#1")).toMatchObject({
      name: "EVENS_SUM",
      statement: "!m n. evens (double m + double n)",
      proof: expect.stringContaining("REWRITE_TAC[double_def; ADD_AC]"),
      file: expect.stringMatching(/Parity\/sums\.ml$/),
      line: 12,
      group: "sums/SECTION B",
      external: ["ADD_AC"],
      usedBeyondGroup: false,
    });
    expect(nodeOf(graph, "EVENS_DOUBLE")).toMatchObject({ group: "sums", usedBeyondGroup: true });
  });

  it("makes a theorem of each conjunct in a tuple, and one definition of a definer's tuple", () => {
    expect(nodeOf(graph, "DOUBLE_SUC").statement).toBe("!n. double (SUC n) = double n + 2");
    expect(nodeOf(graph, "evens_RULES")).toMatchObject({
      kind: "definition",
      aliases: ["evens_INDUCT", "evens_CASES", "evens"],
    });
    const listed = read(
      "let [A; _; C] = (CONJUNCTS o prove) (`(a) /\\ (b) /\\ (c)`, X_TAC);; let [D; E] = map lift [A; C];;",
    );
    expect(idsOf(listed)).toEqual(["A", "C", "D", "E"]);
    expect(nodeOf(listed, "C").statement).toBe("c");
  });

  it("records constants in a statement, and what a tactic cites, as weak edges", () => {
    expect(nodeOf(graph, "EVENS_DOUBLE").weakUses).toEqual(["double_def", "DOUBLE_0", "DOUBLE_SUC"]);
    const text =
      'parse_as_infix("<<<",(12,"right"));; let below = define `x <<< y <=> x < y`;; let f = define `f = 1`;;';
    expect(nodeOf(read(`${text} let T = prove(\`!f. f <<< f\`, X_TAC);;`), "T").weakUses).toEqual(["below"]);
  });

  it("knows a definer by its definition or, if that is elsewhere, by its use", () => {
    expect(nodeOf(graph, "double_def").kind).toBe("definition");
    const { nodes } = read(
      'let mine = theirs "pkg";; let one = mine `one = 1`;; let two_def = mine `two = 2`;; let N = ARITH_RULE `1 = 1`;;',
    );
    expect(nodes.map(({ id, kind }) => `${id} ${kind}`)).toEqual(["one definition", "two_def definition", "N theorem"]);
  });

  it("takes no tactic, rule, term or list for a theorem", () => {
    const programs =
      "let T1 = REWRITE_TAC[A] THEN X_TAC;; let R = MATCH_MP A;; let t = `x`;; let l = [A];; let f x = prove(x, T1);;";
    expect(
      idsOf(read(`let A = prove(\`a\`, X_TAC);; ${programs} let B = R A;; let C = prove(\`c\`, X_TAC) in store C;;`)),
    ).toEqual(["A", "B"]);
  });

  it.each([
    ["a lifting rule", "let lift = lift_theorem tybij (R,S,T) [th];; let NEW = lift BASE;;"],
    ["an unknown function", "let lift = make_lifter tybij;; let NEW = lift BASE;;"],
    ["a function of the source's", "let lift th = transfer th;; let NEW = lift BASE;;"],
  ])("keeps a theorem that %s derives, between what it uses and what uses it", (_how, text) => {
    const base = `let BASE = prove(\`1 = 1\`, REFL_TAC);; ${text}`;
    const top = "let TOP = prove(`2 = 2`, REWRITE_TAC[NEW]);;";
    expect(usesOf(read(`${base} ${top}`))).toEqual({ BASE: [], NEW: ["BASE"], TOP: ["NEW"] });
    expect(idsOf(read(base))).toEqual(["BASE", "NEW"]);
  });

  it("tells a theorem by how it is cited, or by its being another name for one from outside", () => {
    const theorems = "let fact = fetch 3;; let MY_SYM = ADD_SYM;; let A = prove(`a`, MP_TAC fact);;";
    const programs = "let ALL = ref [A];; let MY_TAC = ALL_TAC;; let join th = fun t -> go th t;; let JOIN = join A;;";
    expect(idsOf(read(theorems + programs))).toEqual(["fact", "MY_SYM", "A"]);
  });

  it("does not cite what a local name hides, or what terms and strings mention", () => {
    const hidden = 'let B = let A = prove(`A`, X_TAC) in prove(`b`, MP_TAC A THEN LABEL_TAC "A");;';
    expect(
      usesOf(read(`let A = prove(\`a\`, X_TAC);; ${hidden} let C = prove(\`c\`, DISCH_THEN (fun A -> MP_TAC A));;`)),
    ).toEqual({ A: [], B: [], C: [] });
  });

  it("reads modules, `and`, and bindings with no ;; between them", () => {
    const text =
      "module Ab = struct let A = prove(`a`, X_TAC) and B = prove(`b`, X_TAC) let C = prove(`c`, MP_TAC B) end;;";
    expect(usesOf(read(`${text} let D = prove(\`d\`, MP_TAC Ab.A);;`))).toEqual({ A: [], B: [], C: ["B"], D: ["A"] });
  });

  it("loses no binding to stray text before it", () => {
    expect(idsOf(read("to do!\nlet A = TAUT `a`;; go (); let L = TAUT `l` in store L;;"))).toEqual(["A"]);
  });

  it("warns of a missing include, and reads files that load each other", () => {
    const both = readTexts(readHolLight, {
      "a.ml": 'needs "b.ml";;\nneeds "gone.ml";;',
      "b.ml": 'needs "a.ml";; let B = TAUT `b`;;',
    });
    expect(idsOf(both)).toEqual(["B"]);
    expect(both.warnings).toEqual([expect.stringMatching(/^a\.ml:2: cannot find "gone\.ml"/)]);
  });

  it.each([
    ["comment", "\n(* open (* inner *)\nlet A = TAUT `a`;;"],
    ["string", '\nneeds "a.ml;;\n'],
    ["term", "\nlet A = TAUT `a;;\nlet B = TAUT `b`;;\nlet C = TAUT `c;;"],
    ["(", "\nlet A = prove(`a`,\nX_TAC;;"],
  ])("names the line of an unclosed %s", (what, text) => {
    expect(() => read(text)).toThrow(`a.ml:2: this ${what} is never closed`);
  });

  it("finds the neighbouring file that defines external names", async () => {
    const alone = { nodes: [{ ...nodeOf(graph, "EVENS_DOUBLE"), external: ["evens_CASES", "ADD_AC"] }], warnings: [] };
    const { neighbours } = await findNeighbours(alone);
    expect(neighbours.map(({ file, defines }) => [file, [...defines.keys()]])).toEqual([
      [expect.stringMatching(/base\.ml$/), ["evens_CASES"]],
    ]);
  });
});
