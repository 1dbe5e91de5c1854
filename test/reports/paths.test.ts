import { expect, it } from "vitest";
import { shortPathsAmong } from "../../cli/formalize/places.js";
import { makeNode } from "../../core/graph/graph.js";
import { renderHtml } from "../../reports/graph/html.js";
import { pathShortener } from "../../reports/paths.js";

const shorten = pathShortener([
  "/home/ann/My (old) book/a.tex",
  "/home/ann/My (old) book/two/b.tex",
  "/usr/share/hol/x.ml",
]);

it.each([
  ["/home/ann/My (old) book/two/b.tex:3: see /usr/share/hol/x.ml", "two/b.tex:3: see x.ml"],
  ["\\includegraphics{/Users/zoë/figures/plot.pdf}", "\\includegraphics{plot.pdf}"],
  ["/srv/jobs/7/Main.lagda.md:3, /srv/jobs/7/lakefile.toml", "Main.lagda.md:3, lakefile.toml"],
  ['cannot find "/home/bob/My Notes/part one.tex"', 'cannot find "part one.tex"'],
  ['needs "/opt/hol/Library/prime.ml"', 'needs "prime.ml"'],
])("takes the folders out of %s", (text, shortened) => {
  expect(shorten(text)).toBe(shortened);
});

it.each(["p /\\ q", "/-- a/b -/", "G /N/H.card", "https://example.org/usr/share/hol/a.pdf", "two/b.tex"])(
  "leaves %s as it is",
  (text) => expect(shorten(text)).toBe(text),
);

it("gives a formalization's places no part of the way to files that lie far apart", () => {
  const named = (files: string[]) => files.map(shortPathsAmong(files));
  expect(named(["/home/ann/hol/arith.ml", "/home/ann/hol/Work/top.ml"])).toEqual(["arith.ml", "Work/top.ml"]);
  expect(named(["/usr/share/hol/arith.ml", "/home/ann/secret/work/top.ml"])).toEqual(["hol/arith.ml", "work/top.ml"]);
});

it("leaves no absolute path anywhere in a graph's page", () => {
  const file = "/home/ann/secret plans/chapters/one.tex";
  const at = { file, line: 1, column: 1 };
  const node = makeNode({
    id: "a",
    kind: "theorem",
    group: "One",
    file,
    line: 1,
    conventions: [{ file: "/home/ann/secret plans/intro.tex", line: 2, text: "Fix $K$." }],
    blueprint: { lean: [], statementOk: true, proofOk: false, statementAt: at, proofAt: at },
  });
  const warnings = ["/home/ann/secret plans/web.tex:4: cannot find /home/ann/elsewhere/x.tex"];
  const macros = [{ name: "\\logo", parameters: 0, body: "\\input{/home/ann/art/logo.tex}" }];
  const page = renderHtml({ nodes: [node], warnings, macros }, { title: "Book" });
  expect(page.match(/\/home\/|secret plans/g)).toBeNull();
  expect(page).toContain('"file":"chapters/one.tex"');
  expect(page).toContain("web.tex:4: cannot find x.tex");
});
