import { describe, expect, it } from "vitest";
import { loadGraph } from "../../cli/graph/load.js";
import { readLatex } from "../../sources/latex/read.js";
import { fixture, idsOf, nodeOf, readTexts, usesOf } from "./texts.js";

const read = (...lines: string[]) => readTexts(readLatex, { "a.tex": lines.join("\n") });
const lemma = (label: string, body = "") => `\\begin{lemma}\\label{${label}}${body}\\end{lemma}`;
const proof = (body: string) => `\\begin{proof}${body}\\end{proof}`;
const { graph } = await loadGraph([fixture("blueprint")]);

describe("the LaTeX reader", () => {
  it("follows includes, declarations and wrappers, and not comments", () => {
    expect(usesOf(graph)).toEqual({
      "def:double": [],
      "lem:even": ["def:double"],
      "lem:add": [],
      "thm:sum": ["lem:add", "lem:even"],
      "remark@sums:16": [],
    });
    expect(graph.nodes.map(({ kind }) => kind)).toEqual(["definition", "theorem", "theorem", "theorem", "note"]);
    expect(nodeOf(graph, "thm:sum").weakUses).toEqual(["def:double"]);
    expect(graph.warnings).toEqual([]);
  });

  it("makes one node of a label that stands for several declarations", () => {
    expect(nodeOf(graph, "lem:even")).toMatchObject({
      aliases: ["lem:even-again", "Lemma 1.2"],
      title: "Doubles are even",
      group: "Doubles à la mode",
      statement: "In 100\\% of cases, \\begin{equation}\\label{eq:even} 2 \\mid n + n. \\end{equation}",
      proof: "Take $n$ as the witness.",
      blueprint: {
        lean: ["double_even", "double_even'"],
        statementOk: true,
        proofOk: true,
        statementAt: { file: expect.stringMatching(/doubles\.tex$/), line: 7, column: 37 },
        proofAt: { file: expect.stringMatching(/sums\.tex$/), line: 20, column: 14 },
      },
    });
  });

  it("calls a \\leanok proof that rests on an open lemma conditional, never proved", () => {
    expect(graph.nodes.map(({ status }) => status)).toEqual(["proved", "proved", "open", "conditional", undefined]);
    expect(nodeOf(graph, "thm:sum").reason).toContain("lem:add");
    const done = (label: string, used: string) => lemma(label, "\\leanok") + proof(`\\leanok\\uses{${used}}`);
    const far = read(lemma("a"), done("b", "a"), done("c", "b"), done("d", "unknown"));
    expect(far.nodes.map(({ status }) => status)).toEqual(["open", "conditional", "conditional", "conditional"]);
  });

  it("does not take the \\leanok of an inner proof for the whole", () => {
    expect(nodeOf(read(lemma("a", "\\leanok"), proof(proof("\\leanok"))), "a").status).toBe("open");
  });

  it("refuses a cycle of \\uses, and prints it with files and lines", () => {
    const cyclic = () => read(lemma("a", "\\uses{c}"), lemma("b", "\\uses{a}"), lemma("c", "\\uses{b}"));
    expect(cyclic).toThrow(/cycle.*\n {2}a\.tex:1: a uses c\n {2}a\.tex:3: c uses b\n {2}a\.tex:2: b uses a$/);
  });

  it("refuses a proof that \\uses its own lemma", () => {
    expect(() => read("", lemma("a") + proof("\\uses{a}"))).toThrow(/^a\.tex:2: a statement uses itself/);
  });

  it("breaks a cycle of \\refs at the one that looks ahead, with a warning", () => {
    const { nodes, warnings } = read(lemma("a") + proof("\\ref{b}"), lemma("b") + proof("\\cref{a,b}"));
    expect(nodes.map(({ weakUses }) => weakUses)).toEqual([[], ["a"]]);
    expect(warnings).toEqual([expect.stringMatching(/^a\.tex:1: .* a -> b -> a\.$/)]);
  });

  it("gives a proof to the statement that its heading names, and an inner proof to the outer one's", () => {
    const later = proof(`\n[Proof of Lemma \\ref{b}.] ${proof("[Proof of the claim] \\ref{a}")}`);
    const book = read(lemma("a"), lemma("b"), lemma("c"), later, proof("[Proof using \\ref{a}] \\ref{b}"));
    expect(book.nodes.map(({ weakUses }) => weakUses)).toEqual([[], ["a"], ["b"]]);
  });

  it("passes over what LaTeX would not print", () => {
    const hidden = read(
      `\\excludecomment{draft}\\begin{draft}${lemma("x1")}\\end{draft}`,
      `\\iffalse \\ifx ab \\fi $a \\iff b$ ${lemma("x2")} \\else ${lemma("a")} \\fi`,
      `\\newif\\iflong \\longtrue \\iflong ${lemma("b")} \\else ${lemma("x3")} \\fi`,
      `\\begin{verbatim}${lemma("x4")}\\end{verbatim} \\verb|\\begin{lemma}%| \\url{a%20b} ${lemma("c")}`,
      `\\newcommand{\\spare}{${lemma("x5")}} \\end{document} ${lemma("x6")}`,
    );
    expect(idsOf(hidden)).toEqual(["a", "b", "c"]);
  });

  it("drops comments without joining a command to the next line", () => {
    expect(nodeOf(read(lemma("a", "$\\alpha% why\n  b + c%\nd$")), "a").statement).toBe("$\\alpha b + cd$");
  });

  it("understands thmtools and a document's own shorthands", () => {
    const preamble =
      "\\declaretheorem[name=D\\'efinition]{df}\\def\\bd{\\begin{df}}\\def\\ed{\\end{df}}\\newcommand{\\dref}[1]{Def.~\\ref{d:#1}}";
    const own = read(preamble, "\\bd\\label{d:x} $[0,1)$ \\ed", lemma("a") + proof("[0,1) is \\dref{x}"));
    expect(nodeOf(own, "d:x").kind).toBe("definition");
    expect(nodeOf(own, "a").weakUses).toEqual(["d:x"]);
  });

  it("warns with file and line of a missing include, an unknown label and a repeated one", () => {
    const flawed = read("\\input{gone}", lemma("a", "\n\\uses{typo}"), lemma("a"));
    expect(flawed.warnings.map((warning) => warning.slice(0, 27))).toEqual([
      'a.tex:1: cannot find "gone"',
      "a.tex:4: the label a is alr",
      "a.tex:3: \\uses names typo, ",
    ]);
    expect(idsOf(flawed)).toEqual(["a", "a#2"]);
    expect(nodeOf(flawed, "a").external).toEqual(["typo"]);
  });

  it.each([
    ["\\begin{lemma} x \\end{document}", "\\begin{lemma} is never closed"],
    ["\\begin{lemma} x \n\\end{theorem}", "\\begin{lemma} is never closed"],
    ["\\end{proof}", "\\end{proof} closes nothing"],
    ["\\begin{comment}", "\\begin{comment} is never closed"],
    ["\\iffalse", "this \\iffalse is never closed"],
    ["\\begin{lemma}\\uses{a", "this { is never closed"],
    ["\\input{a}", "a.tex includes itself"],
  ])("names the line of %j", (text, message) => {
    expect(() => read("", text)).toThrow(`a.tex:2: ${message}`);
  });
});

describe("the author's macros", () => {
  const macrosOf = (...lines: string[]) => read(...lines, lemma("a")).macros;

  it.each([
    ["\\newcommand{\\x}{\\mathbb{R}}", { parameters: 0, body: "\\mathbb{R}" }],
    ["\\newcommand*\\x[2][n]{#2_{#1}}", { parameters: 2, optional: "n", body: "#2_{#1}" }],
    ["\\newcommand\\x{a}\\renewcommand\\x{b}\\providecommand\\x{c}", { parameters: 0, body: "b" }],
    ["\\def\\x#1#2% why\n{\\alpha% how\n  b#1#2}", { parameters: 2, body: "\\alpha b#1#2" }],
    ["\\let\\x=\\varphi", { parameters: 0, body: "\\varphi" }],
    ["\\DeclareMathOperator*{\\x}{arg\\,max}", { parameters: 0, body: "\\operatorname*{arg\\,max}" }],
    ["\\DeclarePairedDelimiter\\x{\\lvert}\\rvert", { parameters: 1, body: "\\left\\lvert #1 \\right\\rvert" }],
    ["\\DeclareRobustCommand{\\x}[1]{(#1)}", { parameters: 1, body: "(#1)" }],
    ["\\NewDocumentCommand \\x { O{2} m }{#2^#1}", { parameters: 2, optional: "2", body: "#2^#1" }],
  ])("come from %j", (text, macro) => {
    expect(macrosOf(text)).toEqual([{ name: "\\x", ...macro }]);
  });

  it("come from included files and the document's own packages", () => {
    const texts = {
      "a.tex": "\\usepackage{own}\\input{b}",
      "own.sty": "\\def\\x{1}",
      "b.tex": "\\let\\y\\x\\def\\x{2}",
    };
    expect(readTexts(readLatex, texts).macros).toEqual([
      { name: "\\x", parameters: 0, body: "2" },
      { name: "\\y", parameters: 0, body: "1" },
    ]);
  });

  it("leave out those that take their arguments in other ways, and those that would seem to use themselves", () => {
    const macros = macrosOf(
      "\\def\\pair(#1,#2){#1}\\def\\upto#1.{#1}\\NewDocumentCommand\\starred{s m}{#2}",
      "\\let\\oldsqrt\\sqrt\\renewcommand\\sqrt[1]{\\oldsqrt{#1\\,}} \\let\\oldP\\P\\def\\P{\\mathbb P}",
    );
    expect(macros?.map(({ name }) => name)).toEqual(["\\oldsqrt", "\\oldP", "\\P"]);
  });
});
