/** The commands of LaTeX, xparse, etoolbox and ifthen that choose between two arguments: `\iftoggle{name}{yes}{no}`. */
import { FLAG_SET, NO_VALUE } from "./calls.js";
import { type LatexToken, Scanner, textOf } from "./tokens.js";

/** What a test can ask. */
export interface Facts {
  /** The text of an argument, with its macros expanded. */
  valueOf: (tokens: readonly LatexToken[]) => string;
  isDefined: (command: string) => boolean;
  condition: (name: string) => boolean | undefined;
  toggle: (name: string) => boolean | undefined;
  fileExists: (name: string) => boolean;
}

export interface Choice {
  /** How many arguments come before the branches. */
  operands: number;
  /** For each branch in turn, the outcome that chooses it. */
  branches: boolean[];
  /** It gives `undefined` where the outcome is not known. */
  test: (operands: LatexToken[][], facts: Facts) => boolean | undefined;
}

function choice(test: (operand: LatexToken[], facts: Facts) => boolean | undefined, branches = [true, false]): Choice {
  return { operands: 1, branches, test: ([operand = []], facts) => test(operand, facts) };
}

function negated({ branches, ...rest }: Choice): Choice {
  return { ...rest, branches: branches.map((outcome) => !outcome) };
}

function written(tokens: readonly LatexToken[]): string {
  return textOf(tokens).trim();
}

/** `\IfValueTF`, `\IfValueT` and `\IfValueF`, and the same for xparse's other tests. */
function xparse(name: string, test: (operand: string) => boolean): [string, Choice][] {
  return ["TF", "T", "F"].map((letters) => {
    const branches = Array.from(letters, (letter) => letter === "T");
    return [`\\If${name}${letters}`, choice((operand) => test(written(operand)), branches)];
  });
}

/** The tests of `\ifthenelse` that are worked out: one boolean, or one comparison of texts. */
function ifThenTest(operand: LatexToken[], facts: Facts): boolean | undefined {
  const [start] = operand;
  if (!start) return undefined;
  const scanner = Scanner.of(start.file, operand);
  const test = scanner.single()?.text;
  const first = facts.valueOf(scanner.group() ?? []);
  const second = facts.valueOf(scanner.group() ?? []);
  if (scanner.single()) return undefined;
  if (test === "\\boolean") return facts.condition(first);
  // A command that is left after expansion could stand for any text, though hardly for none.
  const isPlain = !first || !second || !`${first}${second}`.includes("\\");
  return (test === "\\equal" || test === "\\isempty") && isPlain ? first === second : undefined;
}

const toggle = choice((name, facts) => facts.toggle(facts.valueOf(name)));
const boolean = choice((name, facts) => facts.condition(facts.valueOf(name)));
const defined = choice((command, facts) => facts.isDefined(written(command)));
const nameDefined = choice((name, facts) => facts.isDefined(`\\${facts.valueOf(name)}`));
const first: Choice = { operands: 0, branches: [true, false], test: () => true };

export const CHOICES = new Map<string, Choice>([
  ...xparse("NoValue", (operand) => operand === NO_VALUE),
  ...xparse("Value", (operand) => operand !== NO_VALUE),
  ...xparse("Boolean", (operand) => operand === FLAG_SET),
  ["\\iftoggle", toggle],
  ["\\nottoggle", negated(toggle)],
  ["\\ifbool", boolean],
  ["\\notbool", negated(boolean)],
  ["\\ifdef", defined],
  ["\\ifundef", negated(defined)],
  ["\\ifcsdef", nameDefined],
  ["\\ifcsundef", negated(nameDefined)],
  ["\\@ifundefined", negated(nameDefined)],
  ["\\ifstrempty", choice((text) => text.length === 0)],
  ["\\ifblank", choice((text) => written(text) === "")],
  ["\\ifthenelse", choice(ifThenTest)],
  ["\\IfFileExists", choice((name, facts) => facts.fileExists(facts.valueOf(name)))],
  ["\\@firstoftwo", first],
  ["\\@secondoftwo", negated(first)],
  // Packages are taken to be up to date.
  ["\\@ifpackagelater", { ...first, operands: 2 }],
]);
