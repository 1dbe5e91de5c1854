import { join } from "node:path";
import { expect, it } from "vitest";
import { loadBook } from "../../cli/formalize/book.js";
import { wasEditedSince } from "../../core/formalize/book.js";
import { scratch, writeFiles } from "../support/lean.js";

async function theoremAfter(prose: string) {
  const theorem = String.raw`\begin{theorem}\label{t}Then $n^2 > 0$.\end{theorem}`;
  const root = writeFiles(scratch(), { "book.tex": `\\section{One}\n${prose}\n\n${theorem}` });
  const home = { prefix: "Book", directory: "", extension: ".lean" };
  const destination = { root, assistant: "lean", imports: [], home, missing: {} };
  return (await loadBook([join(root, "book.tex")], {}, [], destination)).book.items[0];
}

it("takes an item for edited when it gains its first convention or loses its last, and not for other prose", async () => {
  const plain = await theoremAfter("Squares are old.");
  const fixed = await theoremAfter("Throughout this section, $n$ denotes a positive integer.");
  expect(wasEditedSince(plain.fingerprint, fixed)).toBe(true);
  expect(wasEditedSince(fixed.fingerprint, plain)).toBe(true);
  expect(wasEditedSince(plain.fingerprint, await theoremAfter("Squares are new."))).toBe(false);
});
