/** A call of a macro: its arguments, and its body with those in place. */
import type { Parameter } from "./parameters.js";
import { type LatexToken, partOf, placed, type Scanner, tokensAt } from "./tokens.js";

/** What xparse passes for an optional argument that is left out, and for a flag. */
export const NO_VALUE = "-NoValue-";
export const FLAG_SET = "\\BooleanTrue";
const FLAG_UNSET = "\\BooleanFalse";

export interface Call {
  /** The macro's name. It ends where its last argument does. */
  token: LatexToken;
  values: LatexToken[][];
  /** The arguments with their brackets, to be put back if the call is to stay in the text. */
  written: () => LatexToken[];
}

interface Argument {
  value: LatexToken[];
  written: () => LatexToken[];
}

function passed(tokens: readonly LatexToken[]): LatexToken[] {
  return tokens.map((token) => (token.depth === 0 ? placed(token, token, 0, true) : token));
}

export function enclosed(origin: LatexToken, open: string, tokens: readonly LatexToken[], close: string): LatexToken[] {
  return [...tokensAt(origin, open), ...tokens, ...tokensAt(origin, close)];
}

function readArgument(scanner: Scanner, origin: LatexToken, parameter: Parameter): Argument | undefined {
  const argument = (open: string, tokens: LatexToken[] | undefined, close: string): Argument | undefined =>
    tokens && { value: passed(tokens), written: () => enclosed(origin, open, tokens, close) };
  switch (parameter.kind) {
    case "mandatory": {
      const group = scanner.group();
      return group ? argument("{", group, "}") : argument(" ", scanner.operand(), "");
    }
    case "delimited":
      return argument("", scanner.until(parameter.delimiter), parameter.delimiter);
    case "optional": {
      const { open, close, fallback = NO_VALUE } = parameter;
      return (
        argument(open, scanner.between(open, close), close) ?? { value: tokensAt(origin, fallback), written: () => [] }
      );
    }
    case "flag": {
      const isSet = scanner.takeCharacter(parameter.character);
      const written = (): LatexToken[] => (isSet ? tokensAt(origin, parameter.character) : []);
      return { value: tokensAt(origin, isSet ? FLAG_SET : FLAG_UNSET), written };
    }
  }
}

/** Reads the arguments after `token`. If one is missing, the macro is only mentioned, and nothing is taken. */
export function readCall(scanner: Scanner, token: LatexToken, parameters: readonly Parameter[]): Call | undefined {
  const found: Argument[] = [];
  scanner.end = token.end;
  for (const parameter of parameters) {
    const argument = readArgument(scanner, token, parameter);
    if (!argument) break;
    found.push(argument);
  }
  const written = (): LatexToken[] => found.flatMap((argument) => argument.written());
  if (found.length < parameters.length) {
    scanner.putBack(written());
    return undefined;
  }
  return { token: { ...token, end: scanner.end }, values: found.map(({ value }) => value), written };
}

/** A token of a body that has a `#`, with the arguments for its `#1` to `#9`, and `#` for its `##`. */
function withArguments(token: LatexToken, values: readonly LatexToken[][]): LatexToken[][] {
  return Array.from(token.text.matchAll(/#[#1-9]?|[^#]+/g), ({ 0: text, index }) => {
    const value = /^#\d$/.test(text) ? values[Number(text[1]) - 1] : undefined;
    return value ?? [partOf(token, index, index + (text === "##" ? 1 : text.length))];
  });
}

/** The body with the call's arguments in place. `spend` is told of each piece before it is copied. */
export function substitute(
  { token: call, values }: Call,
  body: readonly LatexToken[],
  spend: (piece: readonly LatexToken[]) => void,
): LatexToken[] {
  const depth = call.depth + 1;
  const expansion: LatexToken[] = [];
  spend(body);
  for (const written of body) {
    const token = placed(written, written.isPassed ? written : call, depth, written.isPassed);
    if (token.kind !== "text" || !token.text.includes("#")) {
      expansion.push(token);
      continue;
    }
    for (const piece of withArguments(token, values)) {
      spend(piece);
      for (const inner of piece) expansion.push(placed(inner, inner, depth, inner.isPassed));
    }
  }
  return expansion;
}

/** Joins the `#` that a `##` left with the digit after it, so that a macro that a macro defines has its parameters. */
export function withJoinedParameters(body: readonly LatexToken[]): LatexToken[] {
  const joined: LatexToken[] = [];
  for (const token of body) {
    const last = joined.at(-1);
    if (last?.text === "#" && token.kind === "text") joined[joined.length - 1] = { ...last, text: `#${token.text}` };
    else joined.push(token);
  }
  return joined;
}
