import { expect, it } from "vitest";
import { retoldByName } from "../../../core/formalize/retelling.js";

const NAMES = ["Book.sum", "Book.sum_comm", "Book.Left.unit", "Book.Right.unit"];

it.each([
  ["Book.sum: Adds.", "sum_comm (a theorem): It commutes,\nsum or not.", "\n\n"],
  ["**`sum`** — Adds.", "**sum_comm.** It commutes.\n\nThis is trivial.", "\n\n"],
  ["- `sum`: Adds.", "- `sum_comm`: It commutes.", "\n"],
  ["1. **sum**: Adds.", "2. **sum_comm**: It commutes.", "\n"],
  ["### def sum\n\nAdds.", "### theorem `Book.sum_comm`\n\nIt commutes.", "\n\n"],
])("finds the paragraphs of a reply that starts %j", (first, second, gap) => {
  const retold = retoldByName(["Here they are.", first, second].join(gap), NAMES);
  expect(Object.fromEntries(retold)).toEqual({ "Book.sum": first, "Book.sum_comm": second });
});

it("gives to none a paragraph whose name fits several declarations", () => {
  const retold = retoldByName("sum: Adds.\n\nunit: Which?\n\nLeft.unit: This one.", NAMES);
  expect(Object.fromEntries(retold)).toEqual({ "Book.sum": "sum: Adds.", "Book.Left.unit": "Left.unit: This one." });
});
