import { expect, it } from "vitest";
import { agdaSyntax } from "../../assistants/agda/syntax.js";
import { leanSyntax } from "../../assistants/lean/syntax/index.js";
import { quote } from "../../worker/formalize/quotes.js";
import { auditOf, definition } from "../core/formalize/samples.js";

it.each([
  ["Lean", leanSyntax, "/-- The source\nsays secret. -/ def f :=\n  1 -- secret", "def f := 1"],
  ["Agda", agdaSyntax, "{- The source\nsays secret. -} f = {- a {- b -} secret -}\n  {! secret !} -- secret", "f = ?"],
])("leaves the reteller no part of a comment in %s", async (_, syntax, text, bare) => {
  const tree = {
    audit: auditOf([{ ...definition("A:f"), line: 2 }]),
    manifest: { modules: [{ name: "A", file: "A" }] },
  };
  const quotes = await quote({ branch: { read: async () => text }, syntax }, tree, ["A:f"], true, true);
  expect(quotes["A:f"].trim().replace(/\s+/g, " ")).toBe(bare);
});
