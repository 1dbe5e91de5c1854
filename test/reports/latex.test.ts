import fc from "fast-check";
import katex from "katex";
import { expect, it } from "vitest";
import { readProse } from "../../reports/latex/browser/prose.js";

const MACROS = [
  { name: "\\R", parameters: 0, body: "\\mathbb{R}" },
  { name: "\\norm", parameters: 2, optional: "2", body: "\\lVert#2\\rVert_{#1}" },
  { name: "\\term", parameters: 1, body: "\\index{#1}\\emph{#1}" },
  { name: "\\be", parameters: 0, body: "\\begin{equation}" },
  { name: "\\ee", parameters: 0, body: "\\end{equation}" },
  { name: "\\all", parameters: 1, body: "\\forall #1\\@ifnextchar\\bgroup{\\all}{.}" },
  { name: "\\loop", parameters: 0, body: "x\\loop" },
  { name: "\\idle", parameters: 0, body: "\\idle" },
  { name: "\\twice", parameters: 1, body: "#1#1" },
  { name: "\\grow", parameters: 1, body: "\\grow{#1#1}" },
  { name: "\\label", parameters: 1, body: "lost" },
  { name: "\\proves", parameters: 0, body: "\\vdash" },
  { name: "\\-", parameters: 0, body: "\\setminus" },
  { name: "\\uses", parameters: 1, body: "\\phantom{#1}" },
];
const vocabulary = {
  macros: new Map(MACROS.map((macro) => [macro.name, macro])),
  references: new Map([["a", { label: "a", name: "Lemma 2.3", number: "2.3", href: "#node=a" }]]),
};

/** A formula stands between ⟦ and ⟧, once KaTeX has taken it, and a class or a tag before its contents. */
function outline(piece): string {
  if (typeof piece === "string") return piece;
  if ("tex" in piece) {
    katex.renderToString(piece.tex, { displayMode: piece.display, strict: "ignore" });
    return `⟦${piece.tex}⟧`;
  }
  const contents = piece.children.map(outline).join("");
  const name = piece.className || (piece.tag === "span" ? "" : piece.tag);
  return name ? `${name}(${contents})` : contents;
}

const read = (latex: string) => readProse(latex, vocabulary).map(outline).join("");

it.each([
  [
    "A \\term{norm} on $\\R$: \\(\\norm x\\), $\\norm[p]{y}$",
    "A italic(norm) on ⟦\\mathbb{R}⟧: ⟦\\lVert x\\rVert_{2}⟧, ⟦\\lVert y\\rVert_{p}⟧",
  ],
  ["$a$$b$ $$c$$ $\\text{if $d$}$", "⟦a⟧⟦b⟧ ⟦c⟧ ⟦\\text{if $d$}⟧"],
  ["\\be x\\label{e}\\nonumber\\ee", "⟦\\begin{equation*} x\\end{equation*}⟧"],
  ["$\\all{x}{y} P$", "⟦\\forall x\\forall y.P⟧"],
  ["\\begin{eqnarray}a&=&b\\end{eqnarray}", "⟦\\begin{darray}{rcl}a&=&b\\end{darray}⟧"],
  ["$\\begin{array}\n[c]{@{}c|p{2cm}}a&b\\end{array}$", "⟦\\begin{array}{c|l}a&b\\end{array}⟧"],
  ["\\[\\begin{aligned}[a,b]&=0\\end{aligned}\\]", "⟦\\begin{aligned}[a,b]&=0\\end{aligned}⟧"],
  ["\\begin{alignat}{999999999}a&b\\end{alignat}", "⟦\\begin{align*}a&b\\end{align*}⟧"],
  ["Erd\\H{o}s--Ko, ``5\\%'' % not this\n  {\\bf so}.\n\nNext", "Erdős–Ko, “5%” bold( so).paragraph()Next"],
  ["\\ref{a}, \\cref{a,b} $\\eqref{c_1}$", "reference(2.3), reference(Lemma 2.3), reference(b) ⟦\\text{(c\\_1)}⟧"],
  [
    "\\begin{enumerate}\\item a\\begin{itemize}\\item b\\end{itemize}\\item[(*)]c\\end{enumerate}",
    "ol(li( aul(li( b)))marked(marker((*)) c))",
  ],
  ["\\strange{a $b$}", "as-written(\\strange)as-written({)a ⟦b⟧as-written(})"],
  ["\\begin{tikzcd}A\\ar[r]&B\\end{tikzcd}", "as-written block(\\begin{tikzcd}A\\ar[r]&B\\end{tikzcd})"],
  ["$a\\ensuremath{\\to}b_\\ensuremath{cd}$", "⟦a\\to b_{cd}⟧"],
  ["\\begin{widemultline}a\\\\b\\end{widemultline}", "⟦\\begin{aligned}{}a\\\\b\\end{aligned}⟧"],
  ["\\uses{a}$G \\proves A\\-B$", "⟦G \\vdash A\\setminus B⟧"],
  ["fine $x + 1", "fine as-written($x + 1)"],
])("reads %s", (latex, expected) => {
  expect(read(latex)).toBe(expected);
});

it.each([
  ["loops", "\\loop"],
  ["loops and makes nothing", "\\idle"],
  ["doubles for ever", "\\grow{x}"],
  ["doubles thirty times", `${"\\twice{".repeat(30)}x${"}".repeat(30)}`],
  ["doubles a long token", `${"\\twice{".repeat(8)}${" ".repeat(1000)}${"}".repeat(8)}`],
  ["defines its own macro", "\\def\\a#1{\\a{#1#1}}\\a x"],
  ["hides the name of its environment", "\\begin{align{}at}{999999999}\\end{align{}at}"],
  ["nests without end", `${"{".repeat(999)}${"}".repeat(999)}`],
])("keeps as written a formula that %s, and typesets the next", (_, formula) => {
  expect(read(`$${formula}$ $\\R$`)).toBe(`as-written($${formula}$) ⟦\\mathbb{R}⟧`);
});

it.each([
  ["loops", "a \\idle"],
  ["doubles for ever", "a \\grow{x}"],
  ["nests without end", "\\bf a".repeat(999)],
  ["is too long", "a".repeat(200_001)],
])("keeps as written a passage that %s", (_, passage) => {
  expect(read(passage)).toBe(`as-written block(${passage})`);
});

it("loses no word of any passage", () => {
  const marks = [
    "$",
    "$$",
    "\\[",
    "\\]",
    "{",
    "}",
    "[",
    "]",
    "\\emph",
    "\\item",
    "\\odd",
    "\\bf",
    "\\R",
    "\\be",
    "\\ee",
    "&",
  ];
  const edges = ["itemize", "align", "center"].flatMap((name) => [`\\begin{${name}}`, `\\end{${name}}`]);
  const passages = fc.array(fc.constantFrom(...marks, ...edges, "word", "word", "word"), {
    maxLength: 14,
    size: "max",
  });
  const shown = (piece): string =>
    typeof piece === "string" ? piece : (piece.tex ?? piece.children.map(shown).join(""));
  const isWhole = (parts: string[]) => {
    const text = readProse(parts.join(" "), vocabulary).map(shown).join("");
    expect(text.split("word").length - 1).toBe(parts.filter((part) => part === "word").length);
  };
  const listOption = ["\\begin{itemize}", "[", "word", "]", "\\end{itemize}"];
  fc.assert(fc.property(passages, isWhole), { seed: 1, numRuns: 2000, examples: [[listOption]] });
});
