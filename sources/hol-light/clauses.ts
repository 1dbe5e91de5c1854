/** Takes the clauses of a defining term apart. Nothing here knows types, so it goes by brackets and by precedence. */
import { nestingOf } from "../../core/brackets.js";
import { BINDERS, WORD } from "./terms.js";

export interface Word {
  text: string;
  /** White space comes before it. */
  spaced: boolean;
}

/** A single word, or all the words of a bracketed part. */
export type Atom = Word[];

/** `!variables. premise ==> conclusion`. The premise may be empty. */
export interface Rule {
  variables: string[];
  premise: Atom[];
  conclusion: Atom[];
}

/** Deeper brackets than this around a conjunction are not opened. */
const DEEPEST = 50;
/** `::` and `:=` start no type, and an underscore joins a symbol to a name, as in `|--_axiom`. */
const WHOLE_WORD = new RegExp(`:[:=]|(?:${WORD.source})(?:(?<=[-<=>|&])_\\w+)?`, "g");
const STARTS_TYPE = /^(?:->|[:#+^])$/;
const WEAKER_THAN_AND = new Set(["==>", "<=>", "\\/"]);

export function spacedWords(term: string): Word[] {
  const text = term.replace(/\/\/.*/g, "");
  return [...text.matchAll(WHOLE_WORD)].map((match) => ({
    text: match[0],
    spaced: /\s/.test(text.charAt(match.index - 1)),
  }));
}

export function textOf(words: readonly Word[]): string {
  return words.map(({ text, spaced }, at) => (spaced && at > 0 ? ` ${text}` : text)).join("");
}

export function atomsOf(words: readonly Word[]): Atom[] {
  const atoms: Atom[] = [];
  let depth = 0;
  for (const word of words) {
    if (depth === 0) atoms.push([]);
    atoms.at(-1)?.push(word);
    depth += nestingOf(word.text);
  }
  return atoms;
}

/** The atom's first word, which is a bracket if it has more. */
export function leadOf(atom: Atom | undefined): string {
  return atom?.[0]?.text ?? "";
}

export function splitAt(atoms: readonly Atom[], separator: string): Atom[][] {
  const parts: Atom[][] = [[]];
  for (const atom of atoms) {
    if (leadOf(atom) === separator) parts.push([]);
    else parts.at(-1)?.push(atom);
  }
  return parts;
}

function unbracketed(atoms: Atom[]): Atom[] {
  let inner = atoms;
  for (let depth = 0; depth < DEEPEST && inner.length === 1 && leadOf(inner[0]) === "("; depth++) {
    inner = atomsOf(inner.flat().slice(1, -1));
  }
  return inner;
}

/** The name in `x`, `(x)` or `(x:A)`. That of an operator keeps its brackets, as in `(<<)`. */
export function nameIn(atoms: Atom[]): string | undefined {
  const [name, next] = unbracketed(atoms).map(leadOf);
  if (!name || (next !== undefined && next !== ":")) return undefined;
  if (/^[A-Za-z_]/.test(name)) return name;
  return leadOf(atoms[0]) === "(" && /^[-+*/<=>@^|&~#%$]/.test(name) ? `(${name})` : undefined;
}

/** Where the first binder stands, whose body runs to the end. */
function firstBinder(atoms: readonly Atom[]): number {
  const at = atoms.findIndex((atom) => BINDERS.has(leadOf(atom).replace(/^~/, "")));
  return at < 0 ? atoms.length : at;
}

/** Whether the term can stand beside `/\` without brackets. */
export function bindsTightly(atoms: readonly Atom[]): boolean {
  return firstBinder(atoms) === atoms.length && !atoms.some((atom) => WEAKER_THAN_AND.has(leadOf(atom)));
}

export function clausesOf(term: Atom[], depth = 0): Atom[][] {
  const atoms = unbracketed(term);
  const binder = firstBinder(atoms);
  const before = atoms.slice(0, binder);
  const parts = splitAt(before, "/\\");
  if (parts.length === 1 || depth > DEEPEST || !bindsTightly(before)) return [atoms];
  const last = [...(parts.pop() ?? []), ...atoms.slice(binder)];
  return [...parts, last].flatMap((part) => clausesOf(part, depth + 1));
}

/** The words of a term, without those of the types that it is annotated with in brackets, as in `(l:A list)`. */
function untypedWords(atoms: readonly Atom[]): Set<string> {
  const words = new Set<string>();
  let depth = 0;
  let typeDepth = Number.POSITIVE_INFINITY;
  for (const { text } of atoms.flat()) {
    depth += nestingOf(text);
    if (depth < typeDepth || (depth === typeDepth && text === ",")) typeDepth = Number.POSITIVE_INFINITY;
    if (text === ":" && depth > 0) typeDepth = Math.min(typeDepth, depth);
    if (depth < typeDepth) words.add(text);
  }
  return words;
}

/**
 * The variables of a binder such as `x:A y (z:B)`. A word after a type is a variable if the body uses it as one, and
 * otherwise a type operator, as in `l:A list`.
 */
function boundNames(binders: readonly Atom[], body: readonly Atom[]): string[] {
  const used = untypedWords(body);
  let mayBeType = false;
  return binders.flatMap((atom, at) => {
    const isType = STARTS_TYPE.test(leadOf(binders[at - 1]));
    const name = nameIn([atom]);
    mayBeType ||= isType;
    return name && !isType && (!mayBeType || used.has(name)) ? [name] : [];
  });
}

export function ruleOf(clause: Atom[]): Rule {
  const variables: string[] = [];
  let body = unbracketed(clause);
  for (let depth = 0; depth < DEEPEST && leadOf(body[0]) === "!"; depth++) {
    const dot = body.findIndex((atom) => leadOf(atom) === ".");
    const binders = body.slice(1, dot);
    body = unbracketed(body.slice(dot + 1));
    variables.push(...boundNames(binders, body));
  }
  const arrow = body.findIndex((atom) => leadOf(atom) === "==>");
  const premise = unbracketed(body.slice(0, Math.max(0, arrow)));
  return { variables, premise, conclusion: unbracketed(body.slice(arrow + 1)) };
}

/** The name, with as many primes as it takes to be none of those taken. */
export function freshName(name: string, taken: ReadonlySet<string>): string {
  let fresh = name;
  while (taken.has(fresh)) fresh += "'";
  return fresh;
}

/** HOL Light calls one thing `a`, and several `a0`, `a1` and so on. */
export function numberedNames(stem: string, count: number, taken: ReadonlySet<string>): string[] {
  return Array.from({ length: count }, (_, at) => freshName(count === 1 ? stem : `${stem}${at}`, taken));
}

export function quantified(binder: "!" | "?", variables: readonly string[], body: string): string {
  return variables.length > 0 ? `${binder}${variables.join(" ")}. ${body}` : body;
}

/** Each part is bracketed if it is one of several. */
export function joined(parts: readonly string[], connective: "/\\" | "\\/"): string {
  return parts.map((part) => (parts.length > 1 ? `(${part})` : part)).join(` ${connective} `);
}
