import type { Macro } from "../../core/graph/graph.js";
import type { Parameter } from "./parameters.js";

export interface Definition {
  /** There are none where the way that it takes its arguments is not understood. */
  parameters: Parameter[] | undefined;
  body: string;
}

/** A definition as the graph holds it, if only its first parameter is optional, and that one has a default. */
function asMacro(name: string, { parameters, body }: Definition): Macro | undefined {
  if (!parameters) return undefined;
  const [first] = parameters;
  const optional = first?.kind === "optional" ? first.fallback : undefined;
  const others = parameters.slice(optional === undefined ? 0 : 1);
  if (others.some(({ kind }) => kind !== "mandatory")) return undefined;
  return { name, parameters: parameters.length, ...(optional === undefined ? {} : { optional }), body: body.trim() };
}

/** The macros that a document has defined so far. */
export class MacroTable {
  private readonly definitions = new Map<string, Definition>();
  /** For each name that `\let` gave to a command of LaTeX's own, that command. */
  private readonly saved = new Map<string, string>();

  get(name: string): Definition | undefined {
    return this.definitions.get(name);
  }

  define(name: string, definition: Definition): void {
    this.definitions.set(name, definition);
  }

  /** `\let\name\original`. */
  copy(name: string, original: string): void {
    const definition = this.get(original);
    if (/^\\(?:relax|@?undefined)$/.test(original)) this.definitions.delete(name);
    else if (name !== original) this.define(name, definition ?? { parameters: [], body: original });
    if (!definition) this.saved.set(name, original);
  }

  /**
   * The macros for the graph. After `\let\oldsqrt\sqrt`, a new `\sqrt` that uses `\oldsqrt` would seem to use itself,
   * so it is left out, and keeps the meaning that LaTeX gives it.
   */
  list(): Macro[] {
    const replaced = [...this.saved].filter(([, original]) => this.definitions.has(original));
    const originals = new Set(replaced.map(([, original]) => original));
    const circular = new Set(replaced.flat());
    const isCircular = ({ name, body }: Macro): boolean =>
      originals.has(name) && (body.match(/\\[A-Za-z@]+/g) ?? []).some((command) => circular.has(command));
    return [...this.definitions]
      .flatMap(([name, definition]) => asMacro(name, definition) ?? [])
      .filter((macro) => /^\\(?:[A-Za-z@]+|.)$/.test(macro.name) && !isCircular(macro));
  }
}
