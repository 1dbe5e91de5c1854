import { describe, expect, it } from "vitest";
import { EvalReport } from "../../core/eval/report.js";
import { proofResult, scoreContestant } from "../../core/eval/score.js";
import { makeNode } from "../../core/graph/graph.js";
import { noTokens } from "../../core/money.js";
import { renderApprovalPage } from "../../reports/approval/html.js";
import { approvalOutline } from "../../reports/approval/outline.js";
import { renderHtml as renderEvalPage } from "../../reports/eval/html.js";
import { renderHtml as renderGraphPage } from "../../reports/graph/html.js";
import { SECTION_FORMATS } from "../../reports/run/formats.js";
import { boxesOn, formulasOn, usePages } from "../support/pages.js";
import { runReport, theoremReport } from "./samples.js";

const open = usePages();
const MARKUP = '</script></latex-text><img src="x" onerror="alert(1)">';
const macros = [
  { name: "\\K", parameters: 0, body: "\\mathbb{K}" },
  { name: "\\evil", parameters: 0, body: `\\href{javascript:alert(1)}{${MARKUP}}` },
];

describe("the graph of a LaTeX source", () => {
  const place = { kind: "theorem", group: "One", file: "book.tex", line: 1 } as const;
  const pageOf = (statement: string) => {
    const conventions = [{ file: "book.tex", line: 1, text: "Fix a ring $\\K$." }];
    const nodes = [
      makeNode({ ...place, id: "def:a", aliases: ["Definition 1.2"], title: "Power series" }),
      makeNode({ ...place, id: "b", statement, conventions, proof: "Clearly \\[1=1.\\]" }),
    ];
    return renderGraphPage({ nodes, warnings: [], macros }, { title: "Book" });
  };

  it("is typeset with the author's macros and the page's own fonts, and its references are links", async () => {
    const page = await open(
      pageOf("By \\ref{def:a}, $\\overrightarrow{x} \\in \\K$, but $a^b^c$ and $\\odd+1$."),
      "#node=b",
    );
    expect(await formulasOn(page)).toEqual(["\\overrightarrow{x} \\in \\mathbb{K}", "\\odd+1"]);
    expect(await page.locator(".as-written").allTextContents()).toEqual(["$a^b^c$"]);
    expect(await page.evaluate(async () => (await document.fonts.load("1em KaTeX_AMS")).length)).toBe(1);

    await page.click("text=1 convention in force");
    await page.click("text=Source proof");
    await expect.poll(() => formulasOn(page, "details")).toEqual(["\\mathbb{K}", "1=1."]);
    await page.click("a.reference:text-is('1.2')");
    await expect.poll(() => page.textContent("#panel h2")).toBe("Power series");
  });

  it("lets hostile LaTeX run nothing and load nothing, and stays usable", async () => {
    const formulas = [
      "\\evil",
      "\\includegraphics{picture.png}",
      "\\url{javascript:alert(1)}",
      "\\htmlStyle{position:fixed}{x}",
      "\\message{x}",
      "\\kern-999em\\raisebox{999em}{\\rule{999em}{999em}}",
      "\\sqrt[a]".repeat(1500),
      `${"\\left(".repeat(900)}${"\\right)".repeat(900)}`,
    ];
    const prose = `${MARKUP} \\evil \\url{javascript:alert(1)} \\ref{${MARKUP}} \\begin{img}x\\end{img}`;
    const page = await open(pageOf(`${prose} ${formulas.map((tex) => `$${tex}$`).join(" ")} $\\K$`), "#node=b");
    expect(await page.locator("img, #panel a, #panel script, [style*=fixed]").count()).toBe(0);
    expect(await page.textContent(".statement")).toContain(MARKUP);
    expect((await formulasOn(page)).at(-1)).toBe("\\mathbb{K}");
    await page.click("#home");
    expect(await page.textContent("#panel h2")).toBe("Overview");
  });

  it("alone carries the typesetter", () => {
    const nodes = [makeNode({ ...place, id: "a", statement: "f $ x $ y" })];
    expect(renderGraphPage({ nodes, warnings: [] }, { title: "Code" })).not.toContain("KaTeX");
  });
});

describe("approval", () => {
  const convention = { place: "/home/ann/book/one.tex:3", text: "Fix a ring $\\K$." };
  const exhibit = (item: string, more: object) => ({
    item,
    place: "/home/ann/book/one.tex:20",
    source: "Then $f g = g f$, by \\ref{def:series}.",
    statements: [`theorem comm (f g : Series ℚ) -- ${MARKUP}`],
    reaches: ["Series"],
    notions: ["def:series"],
    ...more,
  });
  const formalization = {
    format: "LaTeX",
    sketchOnly: false,
    catalogue: [],
    support: [],
    awaiting: [
      exhibit("thm:comm", {
        conventions: [convention],
        retelling: "comm: Series over the rationals commute.",
        notions: ["def:series", "def:ring", "def:unused"],
        reaches: ["Series", "helper"],
      }),
      exhibit("it's $(odd)", {}),
    ],
    definitions: ["Series", "helper"].map((name) => ({ name, file: "A.lean", line: 2, text: `def ${name} := 0` })),
    notions: [
      { item: "def:series", place: "one.tex:5", text: "A series is $(a_n)$.", ours: ["Series"], library: [] },
      { item: "def:ring", place: "one.tex:1", text: "A ring.", ours: [], library: [{ name: "Ring", type: "Type" }] },
      { item: "def:unused", place: "one.tex:2", text: "A unit.", ours: [], library: [] },
    ],
    macros,
    design: "Series are functions.",
    stuck: [],
    openIssues: [],
  };
  const report = (more = {}) => runReport({ command: "formalize", formalization: { ...formalization, ...more } });

  it("sets each target, its conventions and its definitions beside the project's", async () => {
    const html = renderApprovalPage(report());
    expect(html).not.toContain("/home/ann");
    const page = await open(html);
    const first = "article:first-of-type";
    expect(await formulasOn(page, `${first} .source`)).toEqual(["f g = g f", "\\mathbb{K}", "(a_n)"]);
    expect(await page.locator(`${first} .project`).allTextContents()).toEqual([
      expect.stringMatching(/theorem comm .*<img src.*Retold.*over the rationals/s),
      expect.stringMatching(/Ours: Series.*A\.lean:2.*def Series := 0/s),
      expect.stringMatching(/The library's: Ring.*Type/s),
      "Nothing in the project stands for it.",
      expect.stringContaining("def helper := 0"),
    ]);
    const [source, project] = await boxesOn(page, ".source, .project");
    expect([source.top, source.right <= project.left]).toEqual([project.top, true]);

    expect(await page.locator("code").nth(2).textContent()).toBe("lemmafleet approve run-1 'it'\\''s $(odd)'");
    await page.click(".above >> text=def:series");
    expect(await page.textContent(":target")).toContain("def Series");
    await page.setViewportSize({ width: 360, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  it("shows another source as it is written, with no script", () => {
    const html = renderApprovalPage(report({ format: "HOL Light" }));
    expect(html).toContain("<pre>Then $f g = g f$");
    expect(html).not.toContain("<script");
  });

  it("shows a retelling as it was written", () => {
    const retelling = "For all $n$, s \\ {0} is empty.";
    const html = renderApprovalPage(report({ awaiting: [exhibit("a", { retelling })] }));
    expect(html).toContain(`<div class="informal">${retelling}</div>`);
  });

  it("takes nothing for shown already in text because something else has its name or its line", () => {
    const second = { ...convention, text: "Fix a prime." };
    const awaiting = [
      exhibit("a", { conventions: [convention], notions: ["helper"], reaches: [] }),
      exhibit("b", { conventions: [convention, second], notions: [], reaches: ["helper"] }),
    ];
    const notions = [{ item: "helper", place: "one.tex:2", text: "A helper.", ours: [], library: [] }];
    const text = SECTION_FORMATS.text(approvalOutline(report({ awaiting, notions })));
    expect(text).toMatch(/Fix a prime.*It reaches helper.*shown above: \S+one\.tex:3\.$/ms);
  });

  it("says the same in text, covers values for holes, and says when nothing waits", () => {
    const text = (of) => SECTION_FORMATS.text(approvalOutline(of));
    expect(text(report())).toMatch(/2 targets await.*are functions.*over the rationals.*Fix a ring.*approve run-1/s);
    const proposed = runReport({ theorems: [theoremReport("size", { awaitsApproval: true, proof: ":= 42" })] });
    for (const shown of [text(proposed), renderApprovalPage(proposed)]) expect(shown).toMatch(/1 value awaits.*:= 42/s);
    expect(text(report({ awaiting: [] }))).toMatch(/-\nNothing awaits approval\.$/);
  });
});

it("shows the statement and the reason of an evaluation's failure, with no click", async () => {
  const outcomes = {
    easy: { kind: "proved", proof: "by simp", turns: 1 },
    hard: { kind: "failed", class: "invented-name", reason: `unknown identifier ${MARKUP}` },
    broken: { kind: "not-run", reason: "unexpected token" },
  };
  const results = Object.entries(outcomes).map(([name, outcome], line) => ({
    ...proofResult([outcome]),
    name,
    line,
    domain: "all",
    choice: null,
    answer: name === "easy" ? { given: "3", expected: "4", right: false, by: "rule" } : null,
    twin: null,
  }));
  const contestant = {
    name: "m",
    prover: "m",
    protocol: { kind: "whole", attempts: 1, turns: 1 },
    hints: false,
    cost: { usd: 0, tokens: noTokens(), usdPerSolved: null },
    ...scoreContestant(results, 1),
  };
  const run = { run: "r", state: "finished", reason: null, file: "/home/ann/my sets/set.jsonl", problems: 3 };
  const report = EvalReport.parse({ ...run, provers: [contestant], comparisons: [], drafts: null });
  const problems = Object.keys(outcomes).map((name) => ({
    name,
    informal: name === "hard" ? "Show that 50% of $n^2$ is even." : "It costs $5 or $6.",
    formal: { header: "", statement: `theorem ${name} : P` },
  }));
  const html = renderEvalPage(report, problems);
  expect(html).not.toContain("my sets");
  const page = await open(html);
  expect(await page.locator("article").allTextContents()).toEqual([
    expect.stringMatching(/^easy.*It costs \$5 or \$6.*wrong answer.*Given: 3\nRight: 4/s),
    expect.stringMatching(/^hard.*50% of.*is even.*theorem hard : P.*invented name.*unknown identifier <\/script>/s),
    expect.stringMatching(/^broken.*theorem broken : P.*does not compile.*unexpected token/s),
  ]);
  expect(await formulasOn(page)).toEqual(["n^2"]);
  expect(await page.textContent("latex-text + details pre")).toBe("Show that 50% of $n^2$ is even.");
  await page.click("a.failed");
  expect(await page.textContent(":target h3")).toMatch(/^hard/);
});
