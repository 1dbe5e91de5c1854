import type { Macro } from "../../core/graph/graph.js";
import type { Parameter } from "./parameters.js";
import type { LatexToken } from "./tokens.js";

export interface Definition {
  /** There are none where the way that it takes its arguments is not understood. */
  parameters: Parameter[] | undefined;
  body: string;
  /** The body again, as it is expanded. */
  tokens: readonly LatexToken[];
  /** Whether a macro made it, and not the author's own text. */
  isGenerated: boolean;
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

/**
 * The macros of a source. The graph gets the last definition of each. Expansion needs the one in force, which ends with
 * its group or its document.
 */
export class MacroTable {
  /** It changes whenever the author's own text changes what is in force. */
  version = 0;
  private readonly definitions = new Map<string, Definition>();
  private readonly inForce = new Map<string, Definition | undefined>();
  /** For each open group, the definitions that come back at its end. */
  private groups: Map<string, Definition | undefined>[] = [];
  /** The names whose last definition was global. */
  private readonly globals = new Set<string>();
  /** The names that macros use as variables. They are no notation. */
  private readonly variables = new Set<string>();
  /** For each name that `\let` gave to a command of LaTeX's own, that command. */
  private readonly saved = new Map<string, string>();

  /** The last definition. */
  get(name: string): Definition | undefined {
    return this.definitions.get(name);
  }

  current(name: string): Definition | undefined {
    return this.inForce.get(name);
  }

  define(name: string, definition: Definition, isGlobal = false): void {
    const last = this.definitions.get(name);
    if (definition.isGenerated && last?.isGenerated && last.body !== definition.body) this.variables.add(name);
    this.definitions.set(name, definition);
    this.bind(name, definition, isGlobal);
  }

  /** `\let\name\original`. */
  copy(name: string, original: LatexToken, isGlobal: boolean): void {
    const { text, depth, isPassed } = original;
    const definition = this.current(text);
    const copied = definition ?? {
      parameters: [],
      body: text,
      tokens: [{ ...original, isPassed: false }],
      isGenerated: depth > 0 && !isPassed,
    };
    if (/^\\(?:@?undefined|relax)$/.test(text)) {
      this.definitions.delete(name);
      this.bind(name, text === "\\relax" ? copied : undefined, isGlobal);
    } else if (copied.body === name) {
      // The name gets back the meaning that LaTeX gives it.
      this.definitions.delete(name);
      this.bind(name, undefined, isGlobal);
    } else {
      this.define(name, copied, isGlobal);
    }
    if (!definition) this.saved.set(name, text);
  }

  /** Gives a name the meaning that LaTeX has for it. */
  reset(name: string): void {
    this.bind(name, undefined, true);
  }

  beginGroup(): void {
    this.groups.push(new Map());
  }

  endGroup(): void {
    for (const [name, outer] of this.groups.pop() ?? []) {
      if (!this.globals.has(name)) this.putInForce(name, outer);
    }
  }

  beginDocument(): void {
    this.inForce.clear();
    this.groups = [];
    this.version++;
  }

  private bind(name: string, definition: Definition | undefined, isGlobal: boolean): void {
    const group = this.groups.at(-1);
    const wasGlobal = this.globals.delete(name);
    if (isGlobal) this.globals.add(name);
    else if (wasGlobal || !group?.has(name)) group?.set(name, this.current(name));
    this.putInForce(name, definition);
  }

  private putInForce(name: string, definition: Definition | undefined): void {
    if (definition?.isGenerated === false || this.current(name)?.isGenerated === false) this.version++;
    this.inForce.set(name, definition);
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
      .filter((macro) => /^\\(?:[A-Za-z@]+|.)$/.test(macro.name) && !isCircular(macro))
      .filter(({ name }) => !this.variables.has(name));
  }
}
