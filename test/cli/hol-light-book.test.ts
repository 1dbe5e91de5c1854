import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadBook } from "../../cli/formalize/book.js";
import type { Destination } from "../../cli/formalize/destination.js";
import { itemsOf } from "../../core/formalize/book.js";
import { emptyChange } from "../../core/formalize/change.js";
import { itemsToSketch, needsProof } from "../../core/formalize/forecast.js";
import { catalogueObjections } from "../../core/formalize/objections/catalogue.js";
import { describeGlossary, describeItem } from "../../worker/agent/tools/describe.js";
import { tableEntries } from "../../worker/formalize/adoption.js";
import { hashOf } from "../../workspace/hash.js";
import { scratch, writeFiles } from "../support/lean.js";

const CORE = {
  "fusion.ml": "",
  "hol.ml": 'loads "arith.ml";;',
  "arith.ml": `
    let ADD_SYM = prove(\`!m n. m + n = n + m\`, X_TAC);;
    let LE_REFL = prove(\`!n. n <= n\`, X_TAC);;
    let MOD_ZERO = prove(\`!n. n MOD 0 = n\`, X_TAC);;
    let SUBSET_REFL = prove(\`!s. s SUBSET s\`, X_TAC);;
    let RARE = prove(\`!n. n DIV 1 = n\`, X_TAC);;
    let [ONE_SYM; ONE_REFL] = map lift [ADD_SYM; LE_REFL];;
    let od_RULES,od_INDUCT,od_CASES = new_inductive_definition \`od 1 /\\ !n. od n ==> od (n + 2)\`;;`,
};
const citing = (names: string, statement = "p") => `let TOP = prove(\`${statement}\`, REWRITE_TAC[${names}]);;`;

async function bookOf(files: Record<string, string>, more: Partial<Destination> = {}, assume: string[] = []) {
  const root = writeFiles(scratch(), files);
  const home = { prefix: "Hol", directory: "", extension: ".lean" };
  const destination: Destination = { root, assistant: "lean", imports: [], home, missing: {}, ...more };
  const { book } = await loadBook([join(root, "Work/top.ml")], {}, assume, destination);
  const adopted = book.items.filter(({ counterpart }) => counterpart).map(({ id }) => id);
  return { book, items: Object.fromEntries(itemsOf(book)), adopted };
}

it("shows an inductive definition with its theorems, which are no part of its fingerprint", async () => {
  const rules = "ev 0 /\\ !n. ev n ==> ev (n + 2)";
  const definition = `let ev_RULES,ev_INDUCT,ev_CASES = new_inductive_definition \`${rules}\`;;`;
  const { book, items } = await bookOf({ "Work/top.ml": definition + citing("ev_CASES") });
  const shown = describeItem(book, items.ev_RULES, [], 0);
  expect(shown).toContain("kind: inductive definition");
  expect(shown).toMatch(/ev_INDUCT \(its induction theorem: !ev'\..*\nev_CASES \(its cases theorem: !a\. ev a <=>/);
  expect(describeItem(book, items.TOP, [], 100)).toContain("prove(`...`, REWRITE_TAC[ev_CASES])");
  expect(items.ev_RULES.fingerprint).toBe(hashOf(rules.replaceAll(" ", "")).slice(0, 16));
});

it("finds the core's statements in a folder above, and those behind a theorem that a rule derives", async () => {
  const { items } = await bookOf({ ...CORE, "Work/top.ml": citing("RARE; od_CASES; ONE_REFL; UNKNOWN") });
  expect(items.RARE).toMatchObject({ foreign: true, place: "arith.ml:6", statement: "!n. n DIV 1 = n" });
  expect(items.od_CASES).toMatchObject({ kind: "theorem", statement: expect.stringMatching(/^!a\. od a <=>/) });
  expect(items.ONE_REFL.context).toBe("It is derived from LE_REFL: !n. n <= n");
  expect(items.UNKNOWN.statement).toBe("");
});

it("keeps a name of the core apart from the source's later binding of it", async () => {
  const later = "let ADD_SYM = prove(`other`, X_TAC);; let LAST = prove(`q`, MP_TAC ADD_SYM);;";
  const { items, adopted } = await bookOf({ ...CORE, "Work/top.ml": citing("ADD_SYM") + later });
  expect([items.TOP.cites, items.LAST.cites]).toEqual([["ADD_SYM#0"], ["ADD_SYM"]]);
  expect([items["ADD_SYM#0"].statement, items.ADD_SYM.statement]).toEqual(["!m n. m + n = n + m", "other"]);
  expect(adopted).toEqual(["ADD_SYM#0"]);
});

it("lets --assume name a definition of the core, which is still to be stated", async () => {
  const { items } = await bookOf({ ...CORE, "Work/top.ml": citing("od_RULES") }, {}, ["od_RULES"]);
  expect(items.od_RULES).toMatchObject({ kind: "definition", assumable: false });
});

it("prefers the core to a neighbour that nothing loads", async () => {
  const other = "let RARE = prove(`other`, X_TAC);; let NEAR = prove(`near`, X_TAC);;";
  const { items } = await bookOf({ ...CORE, "Work/other.ml": other, "Work/top.ml": citing("RARE; NEAR") });
  expect([items.RARE.place, items.NEAR.place]).toEqual(["arith.ml:6", "Work/other.ml:1"]);
});

describe("the shipped table", () => {
  const top = citing("ADD_SYM; LE_REFL; MOD_ZERO; RARE");

  it("makes its items free, whether or not the core is at hand", async () => {
    const { book, items, adopted } = await bookOf({ ...CORE, "Work/top.ml": top });
    expect(items.ADD_SYM.counterpart?.names).toEqual(["Nat.add_comm"]);
    expect(book.items.filter(needsProof).map(({ id }) => id)).toEqual(["RARE", "TOP"]);
    expect(itemsToSketch(book, book.pieces[0]).map(({ id }) => id)).toEqual(["RARE", "TOP"]);
    expect((await bookOf({ "Work/top.ml": top })).adopted).toEqual(adopted);
  });

  it.each([
    ["states otherwise", "let ADD_SYM = prove(`!x y:complex. x + y = y + x`, X_TAC);;", ["LE_REFL", "MOD_ZERO"]],
    ["only repeats", "let ADD_SYM = prove(`!m n. m+n = n+m`, X_TAC);;", ["ADD_SYM", "LE_REFL", "MOD_ZERO"]],
    ["is about a constant of", "let mod_def = new_definition `MOD m n = 0`;;", ["ADD_SYM", "LE_REFL"]],
    ["may be in a missing file of", 'needs "gone.ml";;', []],
  ])("minds a name that it %s what make.ml loads first", async (_what, base, expected) => {
    const make = 'loads "Work/base.ml";; loads "Work/top.ml";;';
    const { adopted } = await bookOf({ ...CORE, "Work/make.ml": make, "Work/base.ml": base, "Work/top.ml": top });
    expect(adopted).toEqual(expected);
  });

  it("follows a name to the theorem that it renames", async () => {
    const { items } = await bookOf({
      ...CORE,
      "Work/make.ml": 'loads "Work/base.ml";; loads "Work/top.ml";;',
      "Work/base.ml": "let MINE = LE_REFL;; let ADD_SYM = MINE;;",
      "Work/top.ml": citing("ADD_SYM"),
    });
    expect(items.ADD_SYM.counterpart?.names).toEqual(["Nat.le_refl"]);
  });

  it("gives a glossary of the constants that are used and not defined again", async () => {
    const own = "let EXP = new_definition `EXP m n = m`;;";
    const { book } = await bookOf({ "Work/top.ml": own + citing("EXP", "EXP m 1 DIV 1 = m") });
    expect(describeGlossary(book).join("")).toMatch(/^<glossary>\nDIV: Nat.div\..*m \/ 0 = 0.*\n<\/glossary>$/);
  });

  it("has Mathlib's rows only where Mathlib is imported, and leaves a row whose names the project lacks", async () => {
    const files = { ...CORE, "Work/top.ml": citing("ADD_SYM; SUBSET_REFL") };
    expect((await bookOf(files)).adopted).toEqual(["ADD_SYM"]);
    const { book, adopted } = await bookOf(files, { imports: ["Mathlib.Logic.Basic"] });
    expect(adopted).toEqual(["ADD_SYM", "SUBSET_REFL"]);

    const entries = tableEntries(book.items, new Map([["Nat.add_comm", "its type"]]));
    expect(entries).toMatchObject([{ item: "ADD_SYM", reason: expect.stringContaining("model-labelled") }]);
    const objections = (kind: string) => {
      const changeContext = { book, work: { kind, about: adopted }, entries: [] };
      return catalogueObjections({ ...emptyChange(""), entries }, changeContext, { records: new Map() });
    };
    expect(objections("adopt")).toEqual([]);
    expect(objections("sketch")).toEqual([expect.stringContaining("SUBSET_REFL is skipped")]);
  });

  it("has nothing for Agda", async () => {
    expect((await bookOf({ ...CORE, "Work/top.ml": top }, { assistant: "agda" })).adopted).toEqual([]);
  });
});
