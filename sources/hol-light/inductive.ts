/** An inductive definition binds several theorems at once, none of which the source states. */
import type { GivenTheorem } from "../../core/graph/graph.js";
import { resultOf } from "./expression.js";
import { readRelations } from "./inductive-relations.js";
import { readTypes } from "./inductive-types.js";
import type { PlacedBinding } from "./load.js";
import { WILDCARD } from "./phrases.js";
import { unquoted } from "./tokens.js";

/** In characters. The theorems of a longer definition are named, and not stated. */
const LONGEST_DEFINITION = 10_000;

export interface InductiveDefinition {
  sourceKind: string;
  theorems: GivenTheorem[];
  /** What it defines, where its rules could be read. */
  constants?: string[] | undefined;
}

/** The names of a pattern take the theorems in order. A lone name holds them all, and so is none of them. */
function named(names: readonly string[], statements: [GivenTheorem["role"], string | undefined][]): GivenTheorem[] {
  if (names.length !== statements.length) return [];
  return statements
    .map(([role, statement = ""], at) => ({ name: names[at] as string, role, statement }))
    .filter(({ name }) => name !== WILDCARD);
}

/** Reads a source's inductive definitions, which must be given in order. */
export class InductiveDefinitions {
  private readonly typeOperators = new Set(["list", "option"]);

  constructor(private readonly infixes: ReadonlySet<string>) {}

  /** Gives `undefined` for any other kind of definition. */
  read({ names, body }: PlacedBinding): InductiveDefinition | undefined {
    const [callee, ...operands] = resultOf(body).filter(({ kind }) => kind !== "symbol");
    const [operand] = operands;
    const isQuoted = operands.length === 1 && (operand?.kind === "term" || operand?.kind === "string");
    const text = isQuoted && operand.text.length <= LONGEST_DEFINITION ? unquoted(operand) : undefined;
    switch (callee?.text) {
      case "define_type":
        return this.types(names, text);
      case "new_inductive_definition":
      case "new_inductive_set":
        return this.relations(names, text, callee.text === "new_inductive_set");
      default:
        return undefined;
    }
  }

  private relations(names: string[], rules: string | undefined, isSet: boolean): InductiveDefinition {
    const read = rules && !isSet ? readRelations(rules, this.infixes) : undefined;
    const theorems = named(names, [
      ["rules", rules],
      ["induction", read?.induction],
      ["cases", read?.cases],
    ]);
    return { sourceKind: "inductive definition", theorems, constants: read?.constants };
  }

  private types(names: string[], specification: string | undefined): InductiveDefinition {
    // A backslash at the end of a line continues an OCaml string.
    const read = specification ? readTypes(specification.replaceAll("\\\n", ""), this.typeOperators) : undefined;
    for (const operator of read?.operators ?? []) this.typeOperators.add(operator);
    const theorems = named(names, [
      ["induction", read?.induction],
      ["recursion", read?.recursion],
    ]);
    return { sourceKind: "inductive type", theorems };
  }
}
