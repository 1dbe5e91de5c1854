import { endsOperand, readPattern, startsOperand } from "./phrases.js";
import type { OcamlToken } from "./tokens.js";
import { isCombinator, LAMBDAS, takesTheorem, takesTheorems } from "./vocabulary.js";

/** A name that an expression takes from outside itself. */
export interface FreeName {
  name: string;
  /** It is given arguments or joined by a tactical here, so it is no theorem. */
  usedAsProgram: boolean;
  /** It stands where only a theorem can, as in `MP_TAC name` or `REWRITE_TAC[name]`. */
  usedAsTheorem: boolean;
}

/** The words after which a pattern runs up to `->`. */
const STARTS_CASE = new Set([...LAMBDAS, "with", "|"]);

function tokensUntil(body: OcamlToken[], start: number, end: string): OcamlToken[] {
  let stop = start;
  while (stop < body.length && body[stop]?.text !== end) stop++;
  return body.slice(start, stop);
}

function joins(token: OcamlToken | undefined): boolean {
  return token?.kind === "keyword" && isCombinator(token.text);
}

function isUsedAsProgram(before: OcamlToken | undefined, after: OcamlToken | undefined): boolean {
  const isArgument = endsOperand(before);
  return !isArgument && (startsOperand(after) || joins(before) || joins(after));
}

/** `opener` is the function before the innermost open bracket. */
function isUsedAsTheorem(before: OcamlToken | undefined, after: OcamlToken | undefined, opener: string): boolean {
  if (!before) return false;
  const isElement = (before.text === "[" || before.text === ";") && (after?.text === "]" || after?.text === ";");
  return isElement ? takesTheorems(opener) : takesTheorem(before.text);
}

/** The names that an expression takes from outside itself, once each: not those that its own `let`s and `fun`s bind. */
export function freeNamesOf(body: OcamlToken[], parameters: readonly string[]): FreeName[] {
  const free = new Map<string, FreeName>();
  /** For each local name, the depth of the brackets that it lasts to the end of. */
  const bound = new Map(parameters.map((name) => [name, 0]));
  /** For each open `let`, the names that it binds once its `in` comes. */
  const awaitingIn: string[][] = [];
  /** By depth, the token before the bracket that opened it. */
  const openers: string[] = [];
  let depth = 0;
  const bind = (names: string[]): void => {
    for (const name of names) {
      if (!bound.has(name)) bound.set(name, depth);
    }
  };
  for (let at = 0; at < body.length; at++) {
    const { kind, text, nesting } = body[at] as OcamlToken;
    depth += nesting;
    if (nesting > 0) openers[depth] = body[at - 1]?.text ?? "";
    if (kind === "name") {
      if (bound.has(text)) continue;
      const found = free.get(text) ?? { name: text, usedAsProgram: false, usedAsTheorem: false };
      found.usedAsProgram ||= isUsedAsProgram(body[at - 1], body[at + 1]);
      found.usedAsTheorem ||= isUsedAsTheorem(body[at - 1], body[at + 1], openers[depth] ?? "");
      free.set(text, found);
    } else if (nesting < 0 && bound.size > 0) {
      for (const [name, lastsTo] of bound) {
        if (lastsTo > depth) bound.delete(name);
      }
    } else if (text === "let" || text === "and") {
      const pattern = tokensUntil(body, at + 1, "=");
      const local = readPattern(pattern);
      if (pattern[0]?.text === "rec") bind(local.names);
      bind(local.parameters);
      const siblings = text === "and" ? awaitingIn.pop() : undefined;
      awaitingIn.push([...(siblings ?? []), ...local.names]);
      at += pattern.length;
    } else if (text === "in") {
      bind(awaitingIn.pop() ?? []);
    } else if (STARTS_CASE.has(text)) {
      const pattern = tokensUntil(body, at + 1, "->");
      bind(pattern.map((token) => token.text));
      at += pattern.length;
    }
  }
  return [...free.values()];
}

/** The tokens outside all brackets. A bracketed part leaves only its closing bracket. */
export function outerTokens(body: OcamlToken[]): OcamlToken[] {
  let depth = 0;
  return body.filter(({ nesting }) => {
    depth += nesting;
    return depth === 0;
  });
}

/**
 * The expression that gives a body its value: what follows its local `let`s, without enclosing brackets. It is empty
 * where a `fun` follows an `in`, since the value is then a function.
 */
export function resultOf(body: OcamlToken[]): OcamlToken[] {
  let result = body;
  while (result[0]?.text === "let" || result[0]?.text === "(") {
    const outer = outerTokens(result);
    const lastIn = outer.findLast(({ text }) => text === "in");
    if (result[0].text === "let" && lastIn) {
      const isFunction = outer.some(({ text }, at) => text === "in" && LAMBDAS.has(outer[at + 1]?.text ?? ""));
      if (isFunction) return [];
      result = result.slice(result.indexOf(lastIn) + 1);
    } else if (result[0].text === "(" && outer.length === 1) {
      result = result.slice(1, -1);
    } else {
      break;
    }
  }
  return result;
}
