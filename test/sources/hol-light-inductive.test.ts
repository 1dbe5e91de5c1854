import { describe, expect, it } from "vitest";
import { readHolLight } from "../../sources/hol-light/read.js";
import { nodeOf, readTexts } from "./texts.js";

function definedBy(text: string) {
  const node = nodeOf(readTexts(readHolLight, { "a.ml": text }), "FIRST");
  const stated = Object.fromEntries((node.theorems ?? []).map(({ role, statement }) => [role, statement]));
  return { node, ...stated } as { node: typeof node } & Record<string, string>;
}

const relation = (rules: string, before = "") =>
  definedBy(`${before} let FIRST,IND,CASES = new_inductive_definition \`${rules}\`;;`);
const type = (specification: string) => definedBy(`let FIRST,REC = define_type "${specification}";;`);
const infix = (name: string) => `parse_as_infix("${name}",(12,"right"));;`;

describe("an inductive relation", () => {
  it("keeps its rules as its statement, and holds its parameters fixed in the induction", () => {
    const rules = "(!x y. R x y ==> Flip R x y) /\\ (!x:A y. Flip R x y ==> Flip R y x)";
    expect(relation(rules)).toMatchObject({
      node: { sourceKind: "inductive definition", statement: rules, aliases: ["IND", "CASES", "Flip"] },
      induction:
        "!R Flip'. ((!x y. R x y ==> Flip' x y) /\\ (!x:A y. Flip' x y ==> Flip' y x)) ==> !a0 a1. Flip R a0 a1 ==> Flip' a0 a1",
      cases: "!R. !a0 a1. Flip R a0 a1 <=> (R a0 a1) \\/ (Flip R a1 a0)",
    });
  });

  it.each([
    ["ev 0 /\\ !n. ev n ==> ev (n + 2)", "", "!a. ev a <=> (a = 0) \\/ (?n. a = (n + 2) /\\ ev n)"],
    ["ok [] /\\ !l:A list x. ok l ==> ok (x :: l)", "", "!a. ok a <=> (a = []) \\/ (?l x. a = (x :: l) /\\ ok l)"],
    ["!x. (!y. y << x ==> acc(<<) y) ==> acc(<<) x", "", "!(<<). !a. acc (<<) a <=> !y. y << a ==> acc(<<) y"],
    [
      "(!p. p IN G ==> G |-_a p) /\\ (!p. G |-_a p ==> G |-_a box p)",
      infix("|-_a"),
      "!G. !a. G |-_a a <=> (a IN G) \\/ (?p. a = (box p) /\\ G |-_a p)",
    ],
    [
      "ev 0 /\\ (!n. od n ==> ev (SUC n)) /\\ (!n. ev n ==> od (SUC n))",
      "",
      "(!a. ev a <=> (a = 0) \\/ (?n. a = (SUC n) /\\ od n)) /\\ (!a. od a <=> ?n. a = (SUC n) /\\ ev n)",
    ],
  ])("has the cases of %s", (rules, before, cases) => {
    expect(relation(rules, before).cases).toBe(cases);
  });

  it.each([
    ["two infixes in a conclusion", "!x. x +++ x --> x", infix("+++") + infix("-->")],
    ["rules that are too long", `${"ev 0 /\\ ".repeat(2000)}ev 2`, ""],
  ])("names its theorems and does not guess at them, given %s", (_what, rules, before) => {
    expect(relation(rules, before)).toMatchObject({ induction: "", cases: "" });
  });
});

describe("an inductive type", () => {
  it("has its induction and recursion theorems", () => {
    expect(type("tree = Leaf | Node (A list) tree")).toMatchObject({
      node: { sourceKind: "inductive type" },
      induction: "!P. (P Leaf) /\\ (!a0 a1. P a1 ==> P (Node a0 a1)) ==> !x. P x",
      recursion: "!f0 f1. ?fn. (fn Leaf = f0) /\\ (!a0 a1. fn (Node a0 a1) = f1 a0 a1 (fn a1))",
    });
    expect(type("box = Box num").induction).toBe("!P. (!a. P (Box a)) ==> !x. P x");
  });

  it("leaves them unstated where it is nested in another type", () => {
    expect(type("rose = Rose (rose list)")).toMatchObject({ induction: "", recursion: "" });
  });
});
