/**
 * Decides which of the author's macros are expanded. Most are notation, which must stay as it is written. What matters
 * is what a macro does, itself or through the macros that it uses.
 */
import type { Budget } from "./budget.js";
import { BUILT_IN, DECLARES, REFERENCE, SHAPES_DOCUMENT } from "./commands.js";
import type { Declarations } from "./declarations.js";
import type { Definition } from "./macros.js";
import type { LatexToken } from "./tokens.js";

export type Role =
  /** It makes statements, labels, headings or includes, or chooses or hides text. Its expansion takes its place. */
  | "structure"
  /** It declares something, or refers to a label. It is run for that, and stays in the text if it prints anything. */
  | "effect"
  | "notation"
  /** It uses itself. Its end would depend on conditions that are not worked out, so it is never expanded. */
  | "recursive";

const SWITCH_TEST = /^\\(?:if|not)(?:toggle|bool)$|^\\boolean$/;
const PRINTS_NOTHING = /^\s*(?:\\(?:relax|ignorespaces|unskip)\s*)*$/;
const ENVIRONMENT_EDGE = /\\(begin|end)\s*\{([^{}]*)\}/g;

export class Roles {
  private readonly known = new Map<Definition, Role>();
  private version = 0;

  constructor(
    private readonly declarations: Declarations,
    private readonly budget: Budget,
  ) {}

  of(token: LatexToken, definition: Definition): Role {
    if (this.version !== this.declarations.version) this.known.clear();
    this.version = this.declarations.version;
    const role = this.known.get(definition) ?? this.workOut(token, definition);
    this.known.set(definition, role);
    return role;
  }

  private workOut(token: LatexToken, definition: Definition): Role {
    const { conditions, macros } = this.declarations;
    const reached = new Set([definition]);
    const commands = new Set<string>();
    for (const { tokens } of reached) {
      this.budget.spend(tokens.length, token);
      for (const { kind, text, isPassed } of tokens) {
        if (kind !== "command" || isPassed || commands.has(text)) continue;
        commands.add(text);
        const used = BUILT_IN.test(text) && !macros.isTakenOver(text) ? undefined : macros.current(text);
        if (used === definition) return "recursive";
        // What a macro has defined may be a variable, whose value here says nothing of its value then.
        if (used && !used.isGenerated) reached.add(used);
      }
    }
    const uses = (test: (command: string) => boolean): boolean =>
      [...commands].some((command) => test(command) && !macros.isTakenOver(command));
    const takesText = definition.parameters?.length !== 0;
    const choosesText = takesText && uses((command) => SWITCH_TEST.test(command) || conditions.has(command));
    const picksArgument = /^\\@(?:first|second)oftwo$/.test(definition.body);
    const makesEnvironment = [...reached].some(({ body }) => this.makesEnvironment(body));
    const hidesText = takesText && PRINTS_NOTHING.test(definition.body);
    // After `\let\see\ref`, the label is no argument of the macro itself.
    const leavesLabel = REFERENCE.test(definition.tokens.at(-1)?.text ?? "");
    if (choosesText || picksArgument || hidesText || leavesLabel || makesEnvironment) return "structure";
    if (uses((command) => SHAPES_DOCUMENT.test(command))) return "structure";
    const setsCondition = (command: string): boolean => this.declarations.conditionSetBy(command) !== undefined;
    const hasEffect = uses((command) => DECLARES.test(command) || REFERENCE.test(command) || setsCondition(command));
    return hasEffect ? "effect" : "notation";
  }

  /** Whether a body has an environment that is counted, or one that it does not both open and close. */
  private makesEnvironment(body: string): boolean {
    const edges = [...body.matchAll(ENVIRONMENT_EDGE)];
    const opened = edges.filter(([, edge]) => edge === "begin");
    const isCounted = (name: string): boolean =>
      name.includes("#") ||
      this.declarations.isStatementOrProof(name) ||
      this.declarations.displayOf(name) !== undefined;
    return opened.length * 2 !== edges.length || opened.some(([, , name = ""]) => isCounted(name));
  }
}
