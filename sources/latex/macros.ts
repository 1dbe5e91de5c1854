import type { Macro } from "../../core/graph/graph.js";
import { MENTIONS, REFERENCE } from "./commands.js";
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

/** What a command is `\let` to be in order to have no meaning. */
export const NOTHING = /^\\(?:@?undefined|relax)$/;

/** Commands of packages that take an argument, and whose names an author may well give to a sign or a word. */
const EVERYDAY_NAME = /^\\(?:uses|proves|lean|discussion|import)$/;

/**
 * Whether an author's definition gives a command another job, as `\def\proves{\vdash}` does. Most only change how it
 * looks, or supply it where its package is missing.
 */
function takesOver(command: string, { parameters, tokens, body }: Definition): boolean {
  if (command === "\\part" || MENTIONS.has(command)) return true;
  if (EVERYDAY_NAME.test(command)) return parameters?.length === 0 && /^(?!\\@gobble)\S/.test(body.trim());
  // The author's own `\eqref` may put a prefix before the label.
  const wrapsRef = (): boolean => Boolean(parameters?.length) && tokens.some(({ text }) => text === "\\ref");
  return command !== "\\ref" && command !== "\\hyperref" && REFERENCE.test(command) && wrapsRef();
}

/** A definition as the graph holds it, if only its first parameter is optional, and that one has a default. */
export function asMacro(name: string, { parameters, body }: Definition): Macro | undefined {
  if (!parameters) return undefined;
  const [first] = parameters;
  const optional = first?.kind === "optional" ? first.fallback : undefined;
  const others = parameters.slice(optional === undefined ? 0 : 1);
  if (others.some(({ kind }) => kind !== "mandatory")) return undefined;
  return { name, parameters: parameters.length, ...(optional === undefined ? {} : { optional }), body: body.trim() };
}

/**
 * The macros of a source. Expansion needs the definition in force, which ends with its group or its document. The graph
 * gets the last definition of each, but not one that only hid another for the length of a group.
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

  current(name: string): Definition | undefined {
    return this.inForce.get(name);
  }

  /** Whether a command that the reader would act on is now a macro like any other. */
  isTakenOver(name: string): boolean {
    const definition = this.current(name);
    return definition !== undefined && takesOver(name, definition);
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
    if (NOTHING.test(text)) {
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
      if (this.globals.has(name)) continue;
      this.putInForce(name, outer);
      if (outer && !NOTHING.test(outer.body)) this.definitions.set(name, outer);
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
