/** What a theorem or a definition states, and which constants it defines. */
import type { GraphNode } from "../../core/graph/graph.js";
import { resultOf } from "./expression.js";
import type { PlacedBinding } from "./load.js";
import { declaredNames, definedConstants } from "./terms.js";
import { endOf, type OcamlToken, unquoted } from "./tokens.js";
import { PROVERS } from "./vocabulary.js";

/** Rules that take their goal as a term: `ARITH_RULE goal` or `MESON[...] goal`, but not `SPEC` or `BETA_CONV`. */
const DECISION_PROCEDURE = /^(?:MESON|METIS|I?TAUT|\w+_(?:RULE|ARITH|RING|FIELD))$/;

/** The source text to the right of the binding's `=`. */
export function expressionText({ file, body }: PlacedBinding): string {
  const first = body[0];
  const last = body.at(-1);
  return first && last ? file.text.slice(first.start, endOf(last)) : "";
}

function operandsOf({ body }: PlacedBinding): OcamlToken[] {
  return resultOf(body).filter(({ kind }) => kind !== "symbol");
}

/** The term that a theorem's expression sets out to prove, if it has one. */
function goalOf(operands: OcamlToken[]): OcamlToken | undefined {
  const callee = operands[0]?.text ?? "";
  const prover = operands.findIndex(({ text }) => PROVERS.has(text));
  // `prove (goal, ...)`, `time prove (goal, ...)` or `(CONJ_PAIR o prove) (goal, ...)`.
  const isWrapped = prover > 0 && (callee === "time" || operands[prover - 1]?.text === "o");
  if (prover === 0 || isWrapped) return operands[prover + 1];
  const hasOneTerm = operands.filter(({ kind }) => kind === "term").length === 1;
  return DECISION_PROCEDURE.test(callee) && hasOneTerm ? operands.at(-1) : undefined;
}

/** A theorem that a rule derives from others states nothing, so its expression stands for its statement. */
export function theoremStatement(binding: PlacedBinding): string {
  const goal = goalOf(operandsOf(binding));
  return goal?.kind === "term" ? unquoted(goal) : expressionText(binding);
}

/** Whether the node's statement is only the expression that derives it. */
export function isDerived({ statement, proof }: Pick<GraphNode, "statement" | "proof">): boolean {
  return statement === proof;
}

/** The names in the list of `map rule [A; B]`. Any other expression has none. */
export function mappedPremises(expression: string): string[] {
  if (!/\bmap\b/.test(expression) || !expression.endsWith("]")) return [];
  const list = expression.slice(expression.lastIndexOf("[") + 1, -1);
  return list.split(";").map((name) => name.trim());
}

/** A definition's only term. Where it quotes anything more or less, its expression stands for its statement. */
export function definitionStatement(binding: PlacedBinding): string {
  const [first, ...others] = operandsOf(binding).filter(({ kind }) => kind === "term" || kind === "string");
  return first?.kind === "term" && others.length === 0 ? unquoted(first) : expressionText(binding);
}

/** The HOL constants and types that a definition introduces. */
export function constantsOf({ body }: PlacedBinding, infixes: ReadonlySet<string>): string[] {
  const result = resultOf(body);
  const strings = result.filter(({ kind }) => kind === "string");
  if (strings.length > 0) return strings.flatMap((token) => declaredNames(unquoted(token)));
  const term = result.find(({ kind }) => kind === "term") ?? body.find(({ kind }) => kind === "term");
  return term ? definedConstants(unquoted(term), infixes) : [];
}
