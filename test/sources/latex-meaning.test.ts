import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { TheoremGraph } from "../../core/graph/graph.js";
import { applyScope } from "../../core/graph/scope.js";
import { readLatex } from "../../sources/latex/read.js";
import { sourceFile } from "../../sources/source.js";
import { idsOf, nodeOf, readTexts } from "./texts.js";

const tex = String.raw;
const PREAMBLE = tex`\newtheorem{convention}{Convention}\newtheorem{situation}{Situation}`;
const read = (...lines: string[]) => readTexts(readLatex, { "a.tex": PREAMBLE + lines.join("\n") });
const environment = (name: string) => (label: string, body: string) =>
  `\\begin{${name}}\\label{${label}}${body}\\end{${name}}`;
const definition = environment("definition");
const lemma = environment("lemma");
const convention = environment("convention");
const needs = (graph: TheoremGraph, id: string) => nodeOf(graph, id).weakUses.toSorted();
const carried = (graph: TheoremGraph, id: string) => (nodeOf(graph, id).conventions ?? []).map(({ text }) => text);
const carriers = (graph: TheoremGraph) => graph.nodes.filter((node) => node.conventions).map(({ id }) => id);

describe("the definitions that a LaTeX statement uses", () => {
  it.each([
    ["a plural", tex`A \emph{gadget} is a list.`, "All gadgets are short."],
    ["an irregular plural", tex`A \emph{magic matrix} is a table.`, "Magic matrices commute."],
    ["an abbreviation", tex`A \emph{tame word list} (or \emph{TWL}) is a list.`, "Two TWLs agree."],
    ["a term without its optional part", tex`A \emph{(plane) tangle} is a drawing.`, "Each tangle is flat."],
    ["a term in old italics", tex`A {\it braid word} is a list.`, "Each braid\nword is short."],
    ["a term with a parameter", tex`An $n$\emph{-ladder} is a graph.`, "Each $3$-ladder is planar."],
    ["a term with an accent", tex`An \emph{\'etude} is a list.`, tex`Each \'{e}tude is short.`],
    ["a term in a formula", tex`A \emph{gadget} is a list.`, tex`$\#\{\text{all gadgets}\} = 1$.`],
    ["a term that a formula splits", tex`An $n$-\emph{ladder} is a graph.`, tex`$G\text{ is a }3\text{-ladder}$`],
    ["an operator", tex`We set $\operatorname{wid}(w) := 1$.`, tex`We have $\mathrm{wid}\, u = 2$.`],
    ["an indexed letter", "Let $n > 0$. Let $T_n$ denote the sum.", "We have $T_{k+1} > 0$."],
    ["brackets", tex`For $R \in C$, write $R[[t]]$ for the lists.`, tex`$A\left[\left[t\right]\right]$ is big.`],
    ["a relation", tex`For $a, b \in X$ we write $a \prec b$ if it is so.`, tex`We have $1 \prec 2$.`],
    ["a constant", "Let $t$ denote the list $(0, 1)$.", "We have $(1 + t)^2 = 1$."],
    ["a reference", "It is so.", tex`All is as in Definition~\ref{d}.`],
  ])("are found by %s", (_, defining, using) => {
    expect(needs(read(definition("d", defining), lemma("l", using)), "l")).toEqual(["d"]);
  });

  it.each([
    ["a longer word", tex`A \emph{net} is a list.`, "Each network is planar."],
    ["a modified term", tex`A space is \emph{tidy} if it is so.`, "Each space is locally tidy."],
    ["an everyday word", tex`The \emph{sum} of two gadgets is a list.`, "The sum of two angles is small."],
    ["a word that is only stressed", tex`A \emph{gadget} is \textbf{never} empty.`, "A gadfly is never late."],
    ["the name of an axiom", tex`A \emph{gadget} has \emph{Closure}: it is shut.`, "Closure holds."],
    ["a letter that the statement binds", "Let $t$ denote the list $(0, 1)$.", tex`For all $t \in X$, $t = t$.`],
    ["a letter that is bound in Unicode", "Let $β$ denote the list $(0, 1)$.", "If $β ∈ X$, then $β = β$."],
    ["a letter with an index", "Let $t$ denote the list $(0, 1)$.", "We have $t_1 = t_2$."],
    ["a variable of the definition", tex`The \emph{core} of $G$ means its middle.`, "We have $G = 1$."],
    ["a letter that is part of a word", "We define the $n$-th list to be empty.", "We have $n = 1$."],
    ["a sign that all formulas have", "For lists $a$ and $b$, we set $a + b := b$.", "We have $x + y = 1$."],
    ["a comment or a label", tex`A \emph{gadget} is a list.`, "It is so. % gadget\n\\eqref{gadget}"],
  ])("are not taken from %s", (_, defining, using) => {
    expect(needs(read(definition("d", defining), lemma("l", using)), "l")).toEqual([]);
  });

  it("are found by the author's macros for terms, for defining and for notation", () => {
    const graph = read(
      tex`\newcommand{\term}[1]{\textbf{#1}}\newcommand{\is}{\mathrel{:=}}\newcommand{\hull}[1]{\mathsf{H}(#1)}`,
      definition("term", tex`A \term{gadget} is a list that is \emph{really} short.`),
      definition("macro", tex`\[ \hull{X} \is X \cup X \]`),
      lemma("l", tex`Each gadget lies in $\hull Y$.`),
      lemma("m", "Lists are really short."),
    );
    expect(needs(graph, "l")).toEqual(["macro", "term"]);
    expect(needs(graph, "m")).toEqual([]);
  });

  it("are found by the title of a definition that emphasises nothing", () => {
    const graph = read(tex`\begin{definition}[Gadget]\label{d}A list.\end{definition}`, lemma("l", "Gadgets exist."));
    expect(needs(graph, "l")).toEqual(["d"]);
  });

  it("are those of the longest term, and of the sense that the statement speaks of", () => {
    const graph = read(
      definition("graph", tex`A graph is called \emph{tidy} if it is so.`),
      definition("word", tex`Let $w$ be a word. We say that $w$ is \emph{tidy} if it is so.`),
      definition("cover", tex`A \emph{tidy cover} is a list.`),
      lemma("graphs", "Every finite graph is tidy."),
      lemma("words", "Tidy words are short."),
      lemma("covers", "Every graph has a tidy cover."),
    );
    expect(["graphs", "words", "covers"].map((id) => needs(graph, id))).toEqual([["graph"], ["word"], ["cover"]]);
  });

  it("are neither later ones, nor those of a proof", () => {
    const graph = read(
      lemma("early", "Gadgets exist."),
      tex`\begin{proof}${definition("inner", tex`A \emph{widget} is a list.`)}\end{proof}`,
      definition("late", tex`A \emph{gadget} is a list.`),
      lemma("after", "Widgets exist."),
    );
    expect(needs(graph, "early")).toEqual(["inner"]);
    expect(needs(graph, "after")).toEqual([]);
  });

  it("do not include a constant of another chapter", () => {
    const graph = read(
      tex`\chapter{Lists}`,
      definition("t", "Let $t$ denote the list $(0, 1)$."),
      tex`\chapter{Time}`,
      lemma("l", "We have $t > 0$."),
    );
    expect(needs(graph, "l")).toEqual([]);
  });

  it("come into a target's scope, with what they use in turn", () => {
    const graph = read(
      definition("tape", tex`A \emph{tape} is a sequence.`),
      definition("other", tex`A \emph{gadget} is a list.`),
      definition("t", "Let $t$ denote the tape $(0, 1)$."),
      lemma("l", "We have $(1 + t)^2 = 1$."),
    );
    const scoped = applyScope(graph, { targets: [{ name: "l" }], only: [], exclude: [], weak: false });
    expect(idsOf(scoped.graph)).toEqual(["tape", "t", "l"]);
  });

  it("are not added to a blueprint, which still gets its conventions", () => {
    const graph = read(
      "Throughout this paper, all lists are finite.",
      definition("d", tex`A \emph{gadget} is a list.`),
      lemma("l", tex`Gadgets exist, by Definition~\ref{d}.`),
      lemma("m", tex`\uses{l}Gadgets abound.`),
    );
    expect(graph.nodes.flatMap(({ weakUses }) => weakUses)).toEqual([]);
    expect(carried(graph, "m")).toEqual(["Throughout this paper, all lists are finite."]);
  });

  it("are found in the document that another rests on, whichever is given first", () => {
    const document = (preamble: string, ...body: string[]) =>
      tex`\documentclass{article}${preamble}\begin{document}${body.join("\n")}\end{document}`;
    const files = [
      sourceFile(
        "advanced.tex",
        document(
          tex`\externaldocument[basic-]{basic}`,
          definition("widget", tex`A \emph{long widget} is a list.`),
          lemma("big", "Short gadgets abound."),
          tex`\begin{proof}By \ref{basic-small}.\end{proof}`,
        ),
      ),
      sourceFile(
        "basic.tex",
        document(
          "",
          definition("gadget", tex`A \emph{short gadget} is a list.`),
          lemma("small", "Long widgets exist."),
        ),
      ),
    ];
    for (const roots of [files, files.toReversed()]) {
      const graph = readLatex(roots, { read: () => undefined, searchPath: [] });
      expect(needs(graph, "big")).toEqual(["gadget", "small"]);
      expect(needs(graph, "small")).toEqual([]);
    }
  });

  it("always stand earlier, whatever the statements hold", () => {
    const fragments = tex`$ $$ \[ \] \emph{gadget} \emph{} gadgets Let denote $t$ := _ ^ ( ) . \item Fix \ref{s0}`;
    const body = fc.array(fc.constantFrom(...fragments.split(" ")), { maxLength: 12 }).map((parts) => parts.join(" "));
    const statement = fc.tuple(fc.constantFrom(definition, lemma, convention), body, body);
    const property = fc.property(fc.array(statement, { maxLength: 6 }), (statements) => {
      const { nodes } = read(...statements.map(([make, text, prose], at) => `${prose} ${make(`s${at}`, text)}`));
      for (const [at, { weakUses }] of nodes.entries()) {
        const earlier = nodes.slice(0, at).filter(({ kind }) => kind === "definition");
        expect(earlier.map(({ id }) => id)).toEqual(expect.arrayContaining(weakUses));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("the conventions that a LaTeX statement carries", () => {
  /** A book with `text` in the first subsection of its first chapter. */
  const book = (text: string) =>
    read(
      tex`\chapter{One}\label{one}\section{First}\subsection{Start}`,
      lemma("before", "It is so."),
      text,
      lemma("subsection", "It is so."),
      tex`\subsection{More}`,
      lemma("section", "It is so."),
      tex`\section{Second}`,
      lemma("chapter", "It is so."),
      tex`\chapter{Two}`,
      lemma("book", "It is so."),
    );
  const EXTENTS = ["subsection", "section", "chapter", "book"];

  it.each([
    ["In this subsection, $k$ denotes a field.", "subsection"],
    ["Throughout this section, we assume that $k$ is finite.", "section"],
    ["For the rest of the chapter, fix a field $k$.", "chapter"],
    ["From now on, all rings are commutative.", "chapter"],
    ["Throughout this book, $k$ is a field.", "book"],
    ["Throughout this book, $k$ is a field, for example the reals.", "book"],
    ["Unless stated otherwise, modules are left modules.", "chapter"],
    ["In this section, by a ring we always mean a commutative one.", "section"],
    [convention("c", "Fix a field $k$."), "section"],
    [convention("c", tex`Throughout Chapter~\ref{one}, lists are short.`), "chapter"],
    [tex`Until the end of Chapter \ref{one}, we keep to this: ${convention("c", "Fix a field $k$.")}`, "chapter"],
  ])("hold as far as they say: %s", (text, extent) => {
    expect(carriers(book(text))).toEqual(EXTENTS.slice(0, EXTENTS.indexOf(extent) + 1));
  });

  it.each([
    "In this section we show that all rings are commutative.",
    "For the rest of this proof, we assume that $k$ is finite.",
    "The material in this chapter is classical.",
    "% Throughout this chapter, $k$ is a field.",
    tex`\begin{proof}From now on, we assume that $k$ is finite.\end{proof}`,
  ])("are not taken from: %s", (text) => {
    expect(carriers(book(text))).toEqual([]);
  });

  it("are single sentences, with their place", () => {
    const graph = read(
      "",
      "Lists matter. % Truly.",
      tex`\noindent`,
      "Throughout, $k$ is",
      "a field. So.",
      lemma("l", "So."),
    );
    expect(nodeOf(graph, "l").conventions).toEqual([{ file: "a.tex", line: 4, text: "Throughout, $k$ is a field." }]);
  });

  it("are not cut at an abbreviation", () => {
    const sentence = tex`Throughout, $k$ is a field, cf. \cite{x}, and is finite.`;
    expect(carried(read(sentence, lemma("l", "So.")), "l")).toEqual([sentence]);
  });

  it("end with their part of a book", () => {
    const graph = read(
      tex`\part{One}Throughout this part, $k$ is a field.\chapter{A}`,
      lemma("inside", "So."),
      tex`\part{Two}\chapter{B}`,
      lemma("outside", "So."),
    );
    expect(carriers(graph)).toEqual(["inside"]);
  });

  it("outlast a picture that is a document of its own", () => {
    const graph = readTexts(readLatex, {
      "a.tex": tex`\begin{document}Throughout, $k$ is a field. \input{b}${lemma("l", "So.")}\end{document}`,
      "b.tex": tex`\documentclass{standalone}\begin{document}\end{document}`,
    });
    expect(carriers(graph)).toEqual(["l"]);
  });

  it("follow an author who calls sections chapters", () => {
    const graph = read(
      tex`\section{One}\label{one}Chapter \ref{one} is short. Throughout this chapter, $k$ is a field.`,
      lemma("inside", "It is so."),
      tex`\section{Two}`,
      lemma("outside", "It is so."),
    );
    expect(carriers(graph)).toEqual(["inside"]);
  });

  it("include what a section opens by fixing, and later only where its letter is free", () => {
    const graph = read(
      tex`\chapter{One}\section{First}Fix a commutative ring $R$.`,
      lemma("silent", "Tapes commute."),
      tex`\section{Second}`,
      lemma("free", "Tapes over $R$ commute."),
      lemma("bound", "Let $R$ be a field. Tapes over $R$ commute."),
      lemma("unrelated", "It is so."),
    );
    expect(carriers(graph)).toEqual(["silent", "free"]);
  });

  it("include the latest sentence that says what a free letter is", () => {
    const graph = read(
      tex`\section{Groups}Let $G$ be a group. Let $H$ be a monoid.`,
      lemma("group", "$G$ is small."),
      "Let $G$ be a graph.",
      lemma("graph", "$G$ is small."),
      tex`\section{Other}`,
      lemma("other", "$G$ is small."),
    );
    expect(["group", "graph", "other"].map((id) => carried(graph, id))).toEqual([
      ["Let $G$ be a group."],
      ["Let $G$ be a graph."],
      [],
    ]);
  });

  it("include a section of conventions, whose notation goes only where it is used", () => {
    const graph = read(
      tex`\section{Introduction}\subsection{Notation}\begin{itemize}\item All rings are commutative.`,
      tex`\item The symbol $\mathbb{N}$ denotes the positive integers.\end{itemize}\section{Results}`,
      lemma("numbers", tex`Each $n \in \mathbb{N}$ is small.`),
      lemma("rings", "Rings are small."),
    );
    expect(carried(graph, "numbers")).toEqual([
      "All rings are commutative.",
      tex`The symbol $\mathbb{N}$ denotes the positive integers.`,
    ]);
    expect(carried(graph, "rings")).toEqual(["All rings are commutative."]);
  });

  it("include a setting that the statement cites, with the definitions that it uses", () => {
    const graph = read(
      definition("d", tex`A \emph{gadget} is a list.`),
      environment("situation")("s", "Here $g$ is a gadget."),
      lemma("cites", tex`In Situation \ref{s}, $g$ is short.`),
      lemma("borrows", tex`With the notation of Lemma \ref{cites}, $g$ is empty.`),
      lemma("silent", "It is so."),
    );
    expect(carried(graph, "cites")).toEqual(["Here $g$ is a gadget."]);
    expect(carried(graph, "borrows")).toEqual(["Here $g$ is a gadget.", tex`In Situation \ref{s}, $g$ is short.`]);
    expect(["cites", "borrows", "silent"].map((id) => needs(graph, id))).toEqual([["d"], ["d"], []]);
    expect(carried(graph, "silent")).toEqual([]);
  });

  it("are at most the eight latest", () => {
    const sentences = Array.from({ length: 12 }, (_, at) => `From now on, we assume that $n > ${at}$.`);
    expect(carried(read(...sentences, lemma("l", "It is so.")), "l")).toEqual(sentences.slice(4));
  });
});

it("tells a statement what a macro stood for, where the source redefines it later", () => {
  const graph = read(
    tex`\newcommand{\K}{\mathbb{Z}}\newcommand{\KK}{\K^2}\newcommand{\same}{1}`,
    lemma("direct", tex`$\same \in \K$`),
    lemma("indirect", tex`$x \in \KK$`),
    lemma("neither", tex`$\same = 1$`),
    tex`\renewcommand{\K}{\mathbb{Q}}\renewcommand{\same}{1}`,
    lemma("later", tex`$x \in \K$`),
  );
  expect(carriers(graph)).toEqual(["direct", "indirect"]);
  expect(carried(graph, "indirect")).toEqual([expect.stringContaining(tex`\K = \mathbb{Z}`)]);
});
