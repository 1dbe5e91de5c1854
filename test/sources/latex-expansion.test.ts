import { describe, expect, it } from "vitest";
import type { TheoremGraph } from "../../core/graph/graph.js";
import { readLatex } from "../../sources/latex/read.js";
import { idsOf, nodeOf, readTexts } from "./texts.js";

const read = (...lines: string[]) => readTexts(readLatex, { "a.tex": lines.join("\n") });
const env = (name: string, body = "") => `\\begin{${name}}${body}\\end{${name}}`;
const lemma = (label: string, body = "") => env("lemma", `\\label{${label}}${body}`);
const proof = (body: string) => env("proof", body);
const document = (...lines: string[]) => `\\documentclass{article}\n${env("document", lines.join("\n"))}`;
const numbersOf = ({ nodes }: TheoremGraph) => nodes.map(({ aliases }) => aliases.at(-1));
const edgesOf = ({ nodes }: TheoremGraph) =>
  nodes.flatMap(({ id, weakUses }) => weakUses.map((used) => `${id} > ${used}`));

/** Reads the files that are named, of all those that are given. */
function readRoots(texts: Record<string, string>, ...roots: string[]): TheoremGraph {
  const filesOf = (includes: Parameters<typeof readLatex>[1]) => roots.flatMap((path) => includes.read(path) ?? []);
  return readTexts((_, includes) => readLatex(filesOf(includes), includes), texts);
}

describe("printed numbers", () => {
  it.each([
    "\\titleformat{\\chapter}[display]{\\Large}{\\thechapter}{1em}{}",
    "\\titleformat\\chapter{\\Large}{}{0pt}{} \\titlespacing*\\chapter{0pt}{0pt}{0pt}",
    "\\titleformat{name=\\chapter,numberless}{}{}{0pt}{}",
    "\\pretocmd\\chapter{\\section{x}}{}{} \\patchcmd{\\chapter}{\\chapter{a}}{b}{}{}",
    "\\let\\oldchapter\\chapter \\renewcommand\\chapter{\\clearpage\\oldchapter}",
    "\\texttt{\\string\\chapter{x}} \\unknown{\\chapter}",
  ])("do not count a heading that is only mentioned: %s", (mention) => {
    const body = `\\chapter{One}${lemma("a")}${mention}\\chapter{Two}${lemma("b")}`;
    const book = read("\\documentclass{book}\\newtheorem{lemma}{Lemma}[chapter]", mention, env("document", body));
    expect(numbersOf(book)).toEqual(["Lemma 1.1", "Lemma 2.1"]);
    expect(book.nodes.map(({ group }) => group)).toEqual(["One", "Two"]);
  });

  const x = env("lemma");
  it.each([
    [`\\setcounter{section}{4}\\section{A}${x}\\addtocounter{lemma}{2}${x}\\stepcounter{section}${x}`, "5.1 5.4 6.1"],
    [`\\section{A}${x}\\section*{B}${x}\\appendix\\section{C}${x}`, "1.1 1.2 A.1"],
    [`\\frontmatter\\chapter{P}\\mainmatter\\chapter{A}\\section{B}${x}\\chapter{C}${x}`, "1.1.1 2.0.1"],
    [`\\renewcommand\\thesection{\\Roman{section}}\\setcounter{section}{13}\\section{A}${x}`, "XIV.1"],
    [`\\section{A}${x} {\\renewcommand{\\thelemma}{\\Alph{lemma}}${x}} ${x}`, "1.1 B 1.3"],
    [`\\counterwithout{lemma}{section}\\section{A}${x}\\section{B}${x}`, "1 2"],
    [`\\newtheorem{fact}[subsection]{Lemma}\\section{A}\\subsection{B}${env("fact")}`, "1.2"],
    [`\\documentclass{amsbook}\\chapter{A}\\chapter{B}\\section{C}${x}`, "1.1"],
    [`\\section{A}${x}${env("appendices", `\\section{B}${x}`)}`, "1.1 A.1"],
    [`\\declaretheorem[name={Lemma},within={section}]{fact}\\section{A}${env("fact")}`, "1.1"],
    [`\\newenvironment{task}{\\refstepcounter{lemma}}{}\\section{A}${env("task")}${x}`, "1.2"],
    [
      `\\newenvironment{own}{\\def\\thelemma{X}\\begin{lemma}}{\\end{lemma}\\addtocounter{lemma}{-1}}\\section{A}${env("own")}${x}`,
      "X 1.1",
    ],
    [`\\newcommand\\topic[1]{\\section{#1}}\\topic{A}\\topic{B}${x}`, "2.1"],
  ])("follow the counters: %s", (text, numbers) => {
    const graph = read("\\newtheorem{lemma}{Lemma}[section]", text);
    expect(numbersOf(graph)).toEqual(numbers.split(" ").map((number) => `Lemma ${number}`));
  });

  it("are left out where a counter is set in a way that is not understood", () => {
    const graph = read("\\newtheorem{lemma}{Lemma}", x, "\\setcounter{lemma}{\\numexpr 2*3}", x);
    expect(numbersOf(graph)).toEqual(["Lemma 1", undefined]);
  });

  it.each([
    [env("equation") + env("equation*") + env("equation", "\\tag{a}"), 1],
    [env("align", "a \\\\ b \\notag \\\\ c \\tag{x} \\\\ d \\nn \\\\ e"), 2],
    [env("gather", `${env("cases", "a \\\\ b")} \\substack{a \\\\ b} \\\\ c`), 2],
    [env("multline", "a \\\\ b"), 1],
    [env("subequations", env("align", "a \\\\ b")), 1],
    [`\\newenvironment{wide}{\\csname equation\\endcsname}{\\endequation}${env("wide")}`, 1],
    ["\\def\\be{\\begin{equation}}\\def\\ee{\\end{equation}}\\be a \\ee", 1],
  ])("count the equations of %s", (text, count) => {
    for (const shared of ["[equation]{Lemma}", "{Lemma}\\let\\c@equation\\c@lemma"]) {
      const graph = read(`\\def\\nn{\\nonumber}\\newtheorem{lemma}${shared}`, text, x);
      expect(numbersOf(graph)).toEqual([`Lemma ${count + 1}`]);
    }
  });
});

describe("macros", () => {
  it.each([
    "\\def\\defthm#1#2{\\newtheorem{#1}[thm]{#2}} \\defthm{lem}{Lemma}\\defthm{axiom}{Axiom}",
    "\\newcommand\\one[2][thm]{\\two{#1}#2}\\def\\two#1#2/#3;{\\newtheorem{#2}[#1]{#3}}\\one{lem/Lemma;}\\one{axiom/Axiom;}",
    "\\def\\d#1#2{\\newaliascnt{#1}{thm}\\newtheorem{#1}[#1]{#2}\\aliascntresetthe{#1}}\\d{lem}{Lemma}\\d{axiom}{Axiom}",
    "\\NewDocumentCommand\\d{m o}{\\declaretheorem[sibling=thm,name=#2]{#1}}\\d{lem}[Lemma]\\d{axiom}[Axiom]",
    "\\def\\d#1{\\newtheorem{#1}[thm]{\\csname #1word\\endcsname}}\\def\\lemword{Lemma}\\def\\axiomword{Axiom}\\forcsvlist\\d{lem, axiom}",
  ])("declare environments: %s", (preamble) => {
    const graph = read(
      "\\newtheorem{thm}{Theorem}[section]",
      preamble,
      "\\section{One}",
      env("axiom", "\\label{ax}") + env("lem", "\\label{l}") + env("thm", "\\label{t}"),
      proof("By \\ref{ax} and \\ref{l}."),
    );
    expect(numbersOf(graph)).toEqual(["Axiom 1.1", "Lemma 1.2", "Theorem 1.3"]);
    expect(edgesOf(graph)).toEqual(["t > ax", "t > l"]);
    expect(graph.warnings).toEqual([]);
  });

  it.each([
    "\\newcommand{\\root}{.}\\input{\\root/parts/b}",
    "\\def\\root{parts/}\\def\\name{b}\\include{\\root \\name}",
    "\\def\\root{parts}\\input \\root/b ",
    "\\newcommand\\load[2][parts]{\\input{#1/#2}}\\load{b}",
    "\\def\\root{par}\\edef\\root{\\root ts}\\import{\\root/}{b}",
    "\\IfFileExists{gone}{\\input{gone}}{\\InputIfFileExists{parts/b}{}{}}",
    "\\def\\root{parts}\\begingroup\\def\\root{gone}\\endgroup\\input{\\root/b}",
    "\\def\\input@path{{other/}{parts/}}\\input{b}",
  ])("name paths: %s", (text) => {
    const graph = readTexts(readLatex, { "a.tex": text, "parts/b.tex": lemma("b") });
    expect(graph).toMatchObject({ nodes: [{ id: "b", file: "parts/b.tex" }], warnings: [] });
  });

  it("make statements, which keep the lines that they are written on", () => {
    const graph = read(
      "\\newcommand\\state[2]{\\begin{lemma}\\label{#1}#2\\end{lemma}}\\newif\\iflong\\newcommand\\short[1]{\\iflong\\else#1\\fi}",
      "\\newenvironment{named}[2]{\\begin{lemma}[#1]\\label{#2}}{\\end{lemma}}",
      "\\state{a}{Text.}\\short{",
      `${lemma("b")}}`,
      env("named", "{Title}{c}More."),
      env("restatable", "[Again]{lemma}{again}\\label{d}"),
    );
    expect(graph.nodes).toMatchObject([
      { id: "a", line: 3, statement: "Text." },
      { id: "b", line: 4, blueprint: { statementAt: { line: 4, column: 14 } } },
      { id: "c", line: 5, title: "Title", statement: "More." },
      { id: "d", line: 6, title: "Again", statement: "" },
    ]);
  });

  it.each([
    "\\ifx\\relax#1\\relax\\begin{lemma}\\else\\begin{lemma}[#1]\\fi",
    "\\ifthenelse{\\equal{#1}{}}{\\begin{lemma}}{\\begin{lemma}[#1]}",
    "\\ifnum\\unknown>0 \\begin{lemma}[#1]\\else\\begin{lemma}\\fi",
  ])("begin one statement by %s", (opening) => {
    const graph = read(`\\newcommand\\state[1][]{${opening}\\label{a}\\end{lemma}}`, "\\state[A \\emph{title}]");
    expect(graph.nodes).toMatchObject([{ id: "a", title: "A title" }]);
  });

  it("look ahead for a star, and take a paragraph's end for a forgotten argument", () => {
    const graph = read(
      "\\newtheorem{lemma}{Lemma}[section]\\def\\topic{\\@ifstar{\\section*}{\\section}}",
      "\\newtoggle{off}\\newcommand\\when[3]{\\iftoggle{#1}{#2}{#3}}",
      `\\topic{A}\\topic*{B}\\when{off}{${lemma("x")}}\n\n${lemma("a")}`,
    );
    expect(graph.nodes).toMatchObject([{ id: "a", aliases: ["Lemma 1.1"] }]);
  });

  it("give a wrapper's arguments to its statement, as its number or its text", () => {
    const graph = read(
      "\\newtheorem{inner}{Theorem}\\newenvironment{again}[1]{\\renewcommand\\theinner{#1}\\inner}{\\endinner}",
      "\\newenvironment{given}[1]{\\begin{inner}\\itshape #1}{\\end{inner}}",
      env("again", "{7b}One.") + env("given", "{Let $x$ be real. }Two."),
    );
    expect(numbersOf(graph)).toEqual(["Theorem 7b", "Theorem 2"]);
    expect(graph.nodes.map(({ statement }) => statement)).toEqual(["One.", "Let $x$ be real. Two."]);
  });

  it("build labels and references from variables, and leave notation as it is written", () => {
    const graph = read(
      "\\newcommand\\unit[1]{\\renewcommand\\here{#1}}\\newcommand\\tagged[1]{\\label{\\here:#1}}",
      "\\NewDocumentCommand\\see{o m}{\\cref{\\IfNoValueTF{#1}{\\here}{#1}:#2}}\\def\\R{\\mathbb R}",
      "\\def\\pair#1{\\def\\tmp{#1}(\\tmp)}\\def\\mat#1{\\begin{pmatrix}#1\\end{pmatrix}}",
      `\\unit{x}${env("lemma", "\\tagged{a}")}\\unit{y}${env("lemma", "\\tagged{a}")}`,
      env("lemma", "\\tagged{b}$\\R \\pair{1} \\mat{2}$") + proof("\\see{a}, \\see[x]{a}"),
    );
    expect(edgesOf(graph)).toEqual(["y:b > y:a", "y:b > x:a"]);
    expect(nodeOf(graph, "y:b")).toMatchObject({
      statement: "$\\R \\pair{1} \\mat{2}$",
      proof: "\\see{a}, \\see[x]{a}",
    });
  });

  it("choose and hide text by switches", () => {
    const graph = read(
      "\\newtoggle{on}\\toggletrue{on}\\newtoggle{off}\\newboolean{long}",
      "\\newcommand\\any[3]{\\def\\pick{#3}\\def\\do##1{\\iftoggle{##1}{\\def\\pick{#2}}{}}\\docsvlist{#1}\\pick}",
      "\\newenvironment{when}[1]{\\iftoggle{#1}{\\let\\comment\\relax}{}\\comment}{\\endcomment}",
      `\\any{off,on}{${lemma("a", "\\any{off}{No.}{Yes.}")}}{${lemma("x1")}}`,
      env("when", `{on}${lemma("b")}`) + env("when", `{off}${lemma("x2")}`),
      `\\ifthenelse{\\boolean{long}}{${lemma("x3")}}{${lemma("c")}} \\ifdefined\\gone ${lemma("x4")}\\fi`,
      `\\let\\kept\\lemma\\let\\lemma\\comment ${lemma("x5")}\\let\\lemma\\kept ${lemma("d")}`,
      `\\def\\full{1}\\ifnum\\full=1 ${lemma("e")}\\else ${lemma("x6")}\\fi \\ifnum \\full > 1 ${lemma("x7")}\\fi`,
    );
    expect(idsOf(graph)).toEqual(["a", "b", "c", "d", "e"]);
    expect(nodeOf(graph, "a").statement).toBe("Yes.");
  });

  it.each([
    `\\newcommand\\ignore[1]{}\\ignore{${lemma("x")}}${lemma("a")}`,
    `\\if0\n${lemma("x")}\\fi \\if0%\n${lemma("y")}\\else ${lemma("a")}\\fi`,
    `\\def\\blind{1}\\if0\\blind ${lemma("x")}\\fi \\if1\\blind ${lemma("a")}\\fi`,
    `\\ifnum 0=1 ${lemma("x")}\\fi \\if1\\unknown ${lemma("a")}\\fi`,
    `\\newif\\iflong\\unless\\iflong ${lemma("a")}\\else ${lemma("x")}\\fi`,
    `\\iftrue\\ifCLASSOPTIONdraft\\else\\fi ${lemma("a")}\\else ${lemma("x")}\\fi`,
  ])("put statements out of use: %j", (text) => {
    expect(idsOf(read(text))).toEqual(["a"]);
  });

  it("stay notation where they take the name of another's command", () => {
    const statement = "$\\undef$, $\\show(x)$, $A \\proves {B}$, $\\part{f}{x}$ in \\lean{}";
    const preamble = "\\def\\undef{0}\\def\\show{s}\\def\\proves{\\vdash}\\def\\part#1#2{d#1/d#2}\\def\\lean{Lean}";
    expect(nodeOf(read(preamble, lemma("a", statement)), "a").statement).toBe(statement);
  });

  it.each([
    ["\\newcommand\\cref[1]{Corollary~\\ref{c:#1}}", "\\cref{a}"],
    ["\\newcommand\\see[1]{\\ref{c:#1}}", "\\see{a}"],
    ["\\let\\see\\ref", "\\see{c:a}"],
  ])("refer to a label, in a proof and in its heading: %s", (preamble, reference) => {
    const later = env("proof", `[Proof of ${reference}]Later.`);
    const graph = read(preamble, lemma("c:a"), lemma("b"), proof(reference), later);
    expect(edgesOf(graph)).toEqual(["b > c:a"]);
    expect(nodeOf(graph, "c:a").proof).toBe("Later.");
  });

  it("keep their meaning in the graph when a picture borrows their name", () => {
    const { macros } = read("\\def\\R{\\mathbb R}", env("tikzpicture", "\\def\\R{2cm}"), lemma("a"));
    expect(macros).toMatchObject([{ name: "\\R", body: "\\mathbb R" }]);
  });

  it("that use themselves are left alone", () => {
    const loops = "\\def\\a{\\label{x}\\b}\\def\\b{\\a\\a}\\def\\c#1{\\stepcounter{x}#1#1}";
    expect(nodeOf(read(loops, lemma("a", "\\a"), "\\c\\c"), "a").statement).toBe("\\a");
  });

  it("are refused where they would expand without measure, and so are includes", () => {
    const names = [..."abcdefghijklmnopqrstuvwxyz"];
    const doubling = names.slice(1).map((name, at) => `\\def\\m${name}{\\m${names[at]}\\m${names[at]}}`);
    const start = `\\def\\ma{${"x".repeat(2000)}}`;
    expect(() => read(start + doubling.join(""), "\\input{\\mz}")).toThrow(/^a\.tex:2: .* beyond the limit/);
    const nested = `${"\\@ifstar{}{".repeat(1000)}${"}".repeat(1000)}`;
    expect(() => read(nested)).toThrow(/beyond the limit/);
    expect(() => read("\\externaldocument{b}".repeat(1001))).toThrow(/beyond the limit/);
    const files = names.map((name, at) => [`${name}.tex`, `\\input{${names[at + 1]}}`.repeat(2)]);
    expect(() => readTexts(readLatex, Object.fromEntries(files))).toThrow(/\\input expands beyond the limit/);
  });
});

describe("several documents", () => {
  const chapter = (name: string, cited: string) => document(lemma("flat"), lemma(`main-${name}`), proof(cited));

  it("have each their own labels and numbers", () => {
    const preamble = "\\newtheorem{lemma}{Lemma}";
    const texts = {
      "a.tex": preamble + chapter("a", "\\ref{flat}"),
      "b.tex": preamble + chapter("b", "\\ref{flat}\\ref{main-a}"),
    };
    const graph = readRoots(texts, "a.tex", "b.tex");
    expect(edgesOf(graph)).toEqual(["main-a > flat", "main-b > flat#2", "main-b > main-a"]);
    expect(numbersOf(graph)).toEqual(["Lemma 1", "Lemma 2", "Lemma 1", "Lemma 2"]);
    expect(graph.warnings).toEqual([]);
  });

  it("do not take another's statement for a section of their own", () => {
    const texts = {
      "a.tex": document(lemma("x")),
      "b.tex": document("\\section{X}\\label{x}", lemma("y"), proof("\\ref{x}")),
    };
    expect(edgesOf(readRoots(texts, "a.tex", "b.tex"))).toEqual([]);
  });

  const linked = {
    "shared.tex": "\\externaldocument[a-]{a}\\externaldocument[a-b-]{b}",
    "a.tex": `\\input{shared}${chapter("a", "\\ref{a-b-flat}")}`,
    "b.tex": `\\input{shared}${chapter("b", "\\ref{flat}, \\ref{a-flat}")}`,
  };

  it("see each other's labels behind the prefixes of xr", () => {
    const graph = readRoots(linked, "a.tex", "b.tex", "shared.tex");
    expect(edgesOf(graph)).toEqual(["main-a > a-b-flat", "main-b > a-b-flat", "main-b > a-flat"]);
    expect(nodeOf(graph, "main-a").aliases).toEqual(["a-main-a"]);
  });

  it("give a statement the definitions that it cites from another", () => {
    const texts = {
      "a.tex": `\\externaldocument[b-]{b}${document(lemma("a", "See \\ref{b-d}."))}`,
      "b.tex": document(env("definition", "\\label{d}")),
    };
    expect(edgesOf(readRoots(texts, "a.tex", "b.tex"))).toEqual(["a > d"]);
  });

  it("are asked for where a proof refers to one that is not read", () => {
    expect(readRoots(linked, "b.tex").warnings).toEqual([expect.stringMatching(/^b\.tex:4: .* not read: a\. /)]);
  });

  it("make one node of a statement that they both include", () => {
    const texts = {
      "print.tex": document("\\input{body}"),
      "web.tex": document("\\input{body}", lemma("extra"), proof("\\ref{a}")),
      "body.tex": lemma("a") + proof("Once."),
    };
    const graph = readRoots(texts, "print.tex", "web.tex");
    expect(graph.nodes).toMatchObject([
      { id: "a", proof: "Once." },
      { id: "extra", weakUses: ["a"] },
    ]);
  });

  it("may be subfiles, which are read within their main file, or alone with its preamble", () => {
    const subfile = (body: string) => `\\documentclass[../main]{subfiles}\n${env("document", body)}`;
    const texts = {
      "main.tex": `\\newtheorem{fact}{Fact}${document("\\subfile{part/all}", lemma("last"))}`,
      "intro.tex": lemma("other"),
      "part/all.tex": subfile("\\subfile{intro}"),
      "part/intro.tex": subfile(env("fact", "\\label{first}")),
    };
    expect(idsOf(readRoots(texts, "part/intro.tex", "main.tex"))).toEqual(["first", "last"]);
    expect(numbersOf(readRoots(texts, "part/intro.tex"))).toEqual(["Fact 1"]);
  });
});

describe("an unknown environment with a label", () => {
  const labelled = (name: string) => env(name, "\\label{x}");

  it("gets one warning for its name", () => {
    const { warnings } = read(lemma("a"), labelled("satz"), labelled("satz"));
    expect(warnings).toEqual([expect.stringMatching(/^a\.tex:2: the environment satz .*\(2 in all\)/)]);
  });

  it("gets none if it is a figure, a list, a display or a part of a statement", () => {
    const usual = ["figure*", "enumerate", "align", "subfigure", "aside"].map(labelled);
    expect(read("\\newenvironment{aside}{}{}", ...usual, lemma("a", labelled("parts")), env("satz")).warnings).toEqual(
      [],
    );
  });

  it("is counted with the rest beyond five names", () => {
    const { warnings } = read(...Array.from({ length: 40 }, (_, at) => labelled(`satz${at}`)));
    expect(warnings).toHaveLength(6);
    expect(warnings.at(-1)).toBe("a.tex:6: satz5 and 34 more unknown environments have labels too.");
  });
});

it("gives a proof to the theorem before a remark, unless that has its proof", () => {
  const graph = read(lemma("a"), env("remark"), proof("First."), env("remark"), proof("Second."));
  expect(graph.nodes.map((node) => node.proof)).toEqual(["First.", "", "Second."]);
  const blueprint = read(lemma("a"), lemma("b"), env("remark"), proof("\\uses{a}"));
  expect(blueprint.nodes.map(({ uses }) => uses)).toEqual([[], [], ["a"]]);
});

it.each([
  [env("restatable", "{lemma}{main}\\label{a}"), `\\main*${proof("Later.")}`],
  [lemma("a"), `{\\renewcommand\\proofname{Proof of \\ref{a}}${proof("Later.")}}`],
  [
    `\\newtheorem*{rep@}{\\rep@title}\\newenvironment{again}[1]{\\def\\rep@title{Lemma \\ref{#1}}\\begin{rep@}}{\\end{rep@}}${lemma("a")}`,
    env("again", "{a}") + proof("Later."),
  ],
])("gives a postponed proof to its statement: %s", (first, later) => {
  const theorems = read(first, lemma("b"), proof("Now."), later).nodes.filter(({ kind }) => kind === "theorem");
  expect(theorems.map((node) => `${node.id} ${node.proof}`)).toEqual(["a Later.", "b Now."]);
});

it("reads no hidden or outside file that is not TeX's", () => {
  const graph = readTexts(readLatex, {
    "book/a.tex": lemma("a", "\\input{/home/key}\\input{../key}\\input{.env}\\input{rows.txt}\\input{../shared}"),
    "/home/key": "Secret.",
    key: "Secret.",
    "book/.env": "Secret.",
    "book/rows.txt": "Rows.",
    "shared.tex": "Shared.",
  });
  expect(nodeOf(graph, "a").statement).toBe("Rows.Shared.");
  expect(graph.warnings).toEqual(Array(3).fill(expect.stringContaining("must have one of TeX's extensions")));
});

it("names a statement by its label after a formula that counts its constants", () => {
  const graph = read("\\newcounter{c}\\def\\C{\\refstepcounter{c}C_\\thec}", env("lemma", "$\\C$ \\label{a}"));
  expect(idsOf(graph)).toEqual(["a"]);
});

it("does not name a statement by the label of another counter", () => {
  const graph = read("\\newcounter{sign}\\def\\sign#1{\\refstepcounter{sign}\\label{#1}}", env("lemma", "\\sign{x}"));
  expect(idsOf(graph)).toEqual(["lemma@a:2"]);
});

it("neither shows nor refuses the inner workings of a package that lies with the document", () => {
  const workings = "\\def\\cite#1{\\@tempswafalse\\@firstoftwo{[#1]}{}} \\catcode`\\[=1 \\def\\brace[{]";
  const graph = readTexts(readLatex, { "a.tex": `\\usepackage{own}${lemma("a", "\\cite{x}")}`, "own.sty": workings });
  expect(nodeOf(graph, "a").statement).toBe("\\cite{x}");
});
