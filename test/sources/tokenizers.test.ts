import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../core/errors.js";
import { readHolLight } from "../../sources/hol-light/read.js";
import { tokenize as tokenizeHol } from "../../sources/hol-light/tokens.js";
import { readLatex } from "../../sources/latex/read.js";
import { Scanner } from "../../sources/latex/tokens.js";
import { readMizar } from "../../sources/mizar/read.js";
import { tokenize as tokenizeMizar } from "../../sources/mizar/tokens.js";
import { readTexts } from "./texts.js";

fc.configureGlobal({ seed: 1905, numRuns: 400 });

const soup = (pieces: string, between = "") =>
  fc
    .array(
      fc.oneof(
        { weight: 9, arbitrary: fc.constantFrom(...pieces.split(" "), " ", "\n") },
        fc.string({ unit: "grapheme", maxLength: 2 }),
      ),
      { size: "medium" },
    )
    .map((parts) => parts.join(between));
const LATEX =
  "\\begin{lemma} \\end{lemma} \\begin{proof} \\end{proof} \\label{a} \\uses{a} \\ref \\section \\newtheorem \\def \\def\\a#1{#1\\label{#1}} \\a \\let \\csname \\endcsname \\expandafter \\ifx \\else \\iffalse \\fi \\verb \\ { } [ ] % $ |";

describe("the tokenizers", () => {
  it("HOL Light: recovers any sequence of tokens, whatever comments and terms hold", () => {
    const inside = fc
      .array(fc.constantFrom("let", ";;", "x'", "\n", "'", "*", ")"), { maxLength: 5 })
      .map((parts) => parts.join(" "));
    const { comment } = fc.letrec<{ comment: string }>((tie) => ({
      comment: fc
        .array(fc.oneof({ maxDepth: 2 }, inside, fc.constantFrom("`", '"*)"'), tie("comment")), { maxLength: 3 })
        .map((parts) => `(* ${parts.join(" ")} *)`),
    }));
    const token = fc.oneof(
      comment,
      inside.map((text) => `\`(* " ${text.replaceAll(";;", "")}\``),
      inside.map((text) => `"(* \` \\" ${text}"`),
      fc.constantFrom("let", "A_B'", "List.map", "12", `'"'`, "'`'", ";;", "(", "->"),
    );
    fc.assert(
      fc.property(fc.array(token), (tokens) => {
        expect(tokenizeHol({ path: "a.ml", text: tokens.join(" ") }).map(({ text }) => text)).toEqual(tokens);
      }),
    );
  });

  it("Mizar: keeps all but white space and comments, each token where it says", () => {
    fc.assert(
      fc.property(soup("theorem A1 : :: ; by x' , 12 [: :]"), (text) => {
        const tokens = tokenizeMizar(text);
        expect(tokens.map((token) => text.slice(token.start, token.start + token.text.length))).toEqual(
          tokens.map((token) => token.text),
        );
        expect(
          tokens
            .filter(({ kind }) => kind !== "pragma")
            .map((token) => token.text)
            .join(""),
        ).toBe(text.replace(/::.*|\s/g, ""));
      }),
    );
  });

  it("LaTeX: loses no character", () => {
    fc.assert(
      fc.property(soup(LATEX), (text) => {
        const scanner = new Scanner({ path: "a.tex", text });
        let joined = "";
        for (let token = scanner.next(); token; token = scanner.next()) joined += token.text;
        expect(joined).toBe(text);
      }),
    );
  });

  it.each([
    ["HOL Light", readHolLight, soup('let A = prove define in and fun -> ;; ( ) [ ] , (* *) `a` ` " needs', " ")],
    [
      "Mizar",
      readMizar,
      soup("theorem scheme definition means proof end ; ; then by from A : 1 def , ( ::$CT canceled", " ").map(
        (text) => `begin ${text}`,
      ),
    ],
    ["LaTeX", readLatex, soup(LATEX)],
  ])("%s: any text gives a graph or a message with file and line", (_, read, texts) => {
    fc.assert(
      fc.property(texts, (text) => {
        try {
          const { nodes } = readTexts(read, { "a.x": text });
          const ids = new Set(nodes.map(({ id }) => id));
          expect(ids.size).toBe(nodes.length);
          expect(nodes.flatMap(({ uses }) => uses).filter((id) => !ids.has(id))).toEqual([]);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          expect(error.message).toMatch(/^a\.x:\d+: /);
        }
      }),
    );
  });
});
