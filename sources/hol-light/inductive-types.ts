/** States the theorems that `define_type` proves of a specification such as `tree = Leaf | Node A tree tree`. */
import { type Atom, atomsOf, joined, leadOf, numberedNames, quantified, spacedWords, splitAt } from "./clauses.js";

interface Constructor {
  name: string;
  /** The position of its type among those that are defined together. */
  type: number;
  /** The words of each argument's type. */
  fields: string[][];
}

export interface InductiveTypes {
  /** Those of the types that take a type as an argument, as `list` does. */
  operators: string[];
  /** Both are missing where a type occurs inside another, as in `Node (tree list)`. */
  induction?: string;
  recursion?: string;
}

const TYPE_VARIABLE = /^[A-Z]\d*$/;
const JOINS_TYPES = /^(?:->|[#+^])$/;

/** `A list`, `(A,B)map` and `A->B` are each one type. */
function fieldsOf(atoms: readonly Atom[], operators: ReadonlySet<string>): string[][] {
  const fields: string[][] = [];
  for (const [at, atom] of atoms.entries()) {
    const lead = leadOf(atom);
    const before = leadOf(atoms[at - 1]);
    const isOperator = operators.has(lead) || (before === "(" && /^\w/.test(lead) && !atom[0]?.spaced);
    const continues = isOperator || JOINS_TYPES.test(lead) || JOINS_TYPES.test(before);
    if (!continues || at === 0) fields.push([]);
    fields.at(-1)?.push(...atom.map(({ text }) => text).filter((text) => !/[()]/.test(text)));
  }
  return fields;
}

function theoremsOf(
  types: string[],
  constructors: Constructor[],
  taken: ReadonlySet<string>,
): Omit<InductiveTypes, "operators"> {
  const properties = numberedNames("P", types.length, taken);
  const functions = numberedNames("fn", types.length, taken);
  const handlers = numberedNames("f", constructors.length, taken);
  const steps: string[] = [];
  const equations: string[] = [];
  for (const [position, { name, type, fields }] of constructors.entries()) {
    const variables = numberedNames("a", fields.length, taken);
    const value = variables.length > 0 ? `(${name} ${variables.join(" ")})` : name;
    const ofSmaller = (names: string[]): string[] =>
      fields.flatMap(([word = ""], at) =>
        types.includes(word) ? `${names[types.indexOf(word)]} ${variables[at]}` : [],
      );
    const hypotheses = ofSmaller(properties).join(" /\\ ");
    steps.push(quantified("!", variables, `${hypotheses && `${hypotheses} ==> `}${properties[type]} ${value}`));
    const result = [handlers[position], ...variables, ...ofSmaller(functions).map((call) => `(${call})`)].join(" ");
    equations.push(quantified("!", variables, `${functions[type]} ${value} = ${result}`));
  }
  const everywhere = properties.map((property) => `!x. ${property} x`);
  return {
    induction: quantified(
      "!",
      properties,
      `${steps.map((step) => `(${step})`).join(" /\\ ")} ==> ${joined(everywhere, "/\\")}`,
    ),
    recursion: quantified("!", handlers, quantified("?", functions, joined(equations, "/\\"))),
  };
}

/** `operators` are the type operators that are known so far. */
export function readTypes(specification: string, operators: ReadonlySet<string>): InductiveTypes {
  const words = spacedWords(specification);
  const definitions = splitAt(atomsOf(words), ";").filter((atoms) => atoms.length > 0);
  const types = definitions.map(([name]) => leadOf(name));
  const constructors = definitions.flatMap((atoms, type) =>
    splitAt(atoms.slice(2), "|").map(([name, ...rest]) => ({
      name: leadOf(name),
      type,
      fields: fieldsOf(rest, operators),
    })),
  );
  const fields = constructors.flatMap((one) => one.fields);
  const isNested = fields.some((field) => field.length > 1 && field.some((word) => types.includes(word)));
  const isGeneric = fields.flat().some((word) => TYPE_VARIABLE.test(word));
  const theorems = isNested ? {} : theoremsOf(types, constructors, new Set(words.map(({ text }) => text)));
  return { operators: isGeneric ? types : [], ...theorems };
}
