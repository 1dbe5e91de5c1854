/**
 * States the theorems that `new_inductive_definition` proves of the rules that it is given. Leading arguments that no
 * rule quantifies, as `R` in `RC R x y`, are parameters: they stay fixed in the induction.
 */
import {
  type Atom,
  atomsOf,
  bindsTightly,
  clausesOf,
  freshName,
  joined,
  leadOf,
  nameIn,
  numberedNames,
  quantified,
  type Rule,
  ruleOf,
  spacedWords,
  splitAt,
  textOf,
  type Word,
} from "./clauses.js";

/** In words, with their types. */
const LONGEST_PARAMETERS = 200;

/** A rule whose conclusion is read as a relation and its arguments. */
interface RelationRule extends Rule {
  relation: string;
  isInfix: boolean;
  operands: Atom[][];
}

interface Relation {
  name: string;
  isInfix: boolean;
  rules: RelationRule[];
  /** The name of the property that the induction theorem proves of it. */
  property: string;
  /** Names for its arguments after the parameters. */
  variables: string[];
}

export interface InductiveRelations {
  constants: string[];
  /** Missing where the relation is not always written with its parameters. */
  induction: string | undefined;
  cases: string;
}

function readConclusion(rule: Rule, infixes: ReadonlySet<string>): RelationRule | undefined {
  const { conclusion } = rule;
  const [infix, ...otherInfixes] = conclusion.map(leadOf).filter((word) => infixes.has(word));
  if (otherInfixes.length > 0) return undefined;
  if (infix) return { ...rule, relation: infix, isInfix: true, operands: splitAt(conclusion, infix) };
  const relation = nameIn(conclusion.slice(0, 1));
  if (!relation || conclusion.some((atom) => !/^[\w([{]/.test(leadOf(atom)))) return undefined;
  return { ...rule, relation, isInfix: false, operands: conclusion.slice(1).map((atom) => [atom]) };
}

function parametersOf(rules: readonly RelationRule[]): string[] {
  const parameters: string[] = [];
  for (const [at, operand] of (rules[0]?.operands ?? []).entries()) {
    const name = nameIn(operand);
    const isFixed = ({ operands, variables }: RelationRule): boolean =>
      nameIn(operands[at] ?? []) === name && !variables.some((variable) => variable === name);
    if (!name || !rules.every(isFixed)) break;
    parameters.push(name);
  }
  return parameters;
}

function applied(name: string, isInfix: boolean, operands: readonly string[]): string {
  return isInfix ? operands.join(` ${name} `) : [name, ...operands].join(" ");
}

/** The rules, with each relation and its parameters replaced by its property. An infix keeps its parameters. */
function rulesForProperties(words: Word[], relations: Relation[], parameters: string[]): string | undefined {
  const properties = new Map(relations.map(({ name, property }) => [name, property]));
  const infixes = new Set(relations.filter(({ isInfix }) => isInfix).map(({ name }) => name));
  const replaced: Word[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as Word;
    const property = properties.get(word.text);
    replaced.push({ ...word, text: property ?? word.text });
    if (!property || parameters.length === 0 || infixes.has(word.text)) continue;
    const given = atomsOf(words.slice(at + 1, at + 1 + LONGEST_PARAMETERS)).slice(0, parameters.length);
    if (parameters.some((name, position) => nameIn(given.slice(position, position + 1)) !== name)) return undefined;
    at += given.flat().length;
  }
  return textOf(replaced);
}

function inductionTheorem(words: Word[], relations: Relation[], parameters: string[]): string | undefined {
  const closed = rulesForProperties(words, relations, parameters);
  if (closed === undefined) return undefined;
  const conclusions = relations.map(({ name, isInfix, property, variables }) => {
    const holds = applied(name, isInfix, [...parameters, ...variables]);
    const follows = applied(property, isInfix, isInfix ? [...parameters, ...variables] : variables);
    return quantified("!", variables, `${holds} ==> ${follows}`);
  });
  const properties = relations.map(({ property, isInfix }) => (isInfix ? `(${property})` : property));
  return quantified("!", [...parameters, ...properties], `(${closed}) ==> ${joined(conclusions, "/\\")}`);
}

/** When one rule gives the relation of `names`. An argument that is a variable of the rule needs no equation. */
function caseOf({ variables, premise, operands }: RelationRule, names: readonly string[]): string {
  const renamed = new Map<string, string>();
  const equations: { name: string; value: Atom[] }[] = [];
  for (const [at, value] of operands.slice(operands.length - names.length).entries()) {
    const name = names[at] as string;
    const variable = nameIn(value);
    const isPlain = variable && /^\w/.test(variable) && variables.includes(variable);
    if (isPlain && !renamed.has(variable)) renamed.set(variable, name);
    else equations.push({ name, value });
  }
  const show = (atoms: Atom[]): string =>
    textOf(atoms.flat().map((word) => ({ ...word, text: renamed.get(word.text) ?? word.text })));
  const parts = equations.map(({ name, value }) => `${name} = ${value.length > 1 ? `(${show(value)})` : show(value)}`);
  if (premise.length > 0)
    parts.push(bindsTightly(premise) || parts.length === 0 ? show(premise) : `(${show(premise)})`);
  const left = variables.filter((variable) => !renamed.has(variable));
  return quantified("?", left, parts.join(" /\\ ") || "T");
}

function casesTheorem(relations: Relation[], parameters: string[]): string {
  const equivalences = relations.map(({ name, isInfix, rules, variables }) => {
    const cases = rules.map((rule) => caseOf(rule, variables));
    const holds = applied(name, isInfix, [...parameters, ...variables]);
    return quantified("!", variables, `${holds} <=> ${joined(cases, "\\/")}`);
  });
  return quantified("!", parameters, joined(equivalences, "/\\"));
}

/** Gives `undefined` unless every rule plainly concludes with a relation and all its arguments. */
export function readRelations(term: string, infixes: ReadonlySet<string>): InductiveRelations | undefined {
  const words = spacedWords(term);
  const clauses = clausesOf(atomsOf(words));
  const rules = clauses.flatMap((clause) => readConclusion(ruleOf(clause), infixes) ?? []);
  if (rules.length < clauses.length) return undefined;
  const parameters = parametersOf(rules);
  const taken = new Set(words.map(({ text }) => text));
  const relations = new Map<string, Relation>();
  for (const rule of rules) {
    const { relation: name, isInfix } = rule;
    const arity = rule.operands.length - parameters.length;
    const variables = numberedNames("a", arity, taken);
    const relation = relations.get(name) ?? { name, isInfix, rules: [], property: freshName(name, taken), variables };
    if (relation.variables.length !== arity) return undefined;
    relation.rules.push(rule);
    relations.set(name, relation);
    taken.add(relation.property);
  }
  return {
    constants: [...relations.keys()],
    induction: inductionTheorem(words, [...relations.values()], parameters),
    cases: casesTheorem([...relations.values()], parameters),
  };
}
