import { Counters } from "./counters.js";
import { type Definition, MacroTable } from "./macros.js";
import { type TheoremStyle, usualStyle } from "./styles.js";

const PROOF_ENVIRONMENT = /^(?:proof\*?|IEEEproof|pf)$/;
const NUMBERED_DISPLAY = /(?:subequations|equation|multline|dmath|gather|flalign|alignat|align|eqnarray)$/;
/** How a definition opens an environment: `\begin{name}`, `\csname name\endcsname` or `\name`. */
const OPENER = /\\begin\s*\{([^{}]*)\}|\\csname\s*([^\\]*)\\endcsname|\\([A-Za-z]+)/g;
/** An environment is followed through at most this many others. */
const MOST_WRAPPED = 50;

/** A `\newenvironment`. */
interface Environment {
  /** What it does at its start. */
  opening: Definition;
  closing: Definition;
  opens: string[];
}

/** What a source has declared so far. */
export class Declarations {
  readonly macros = new MacroTable();
  readonly counters = new Counters(this.macros);
  /** The environments that `\excludecomment` hides. */
  readonly hidden = new Set(["comment"]);
  /** The values of `\newif`'s conditionals, by their names: `\ifdraft`. */
  readonly conditions = new Map([
    ["\\iffalse", false],
    ["\\iftrue", true],
  ]);
  /** The values of etoolbox's toggles. */
  readonly toggles = new Map<string, boolean>();
  private readonly styles = new Map<string, TheoremStyle>();
  private readonly environments = new Map<string, Environment>();

  /** It changes whenever a macro may have come to do something else. */
  get version(): number {
    return this.macros.version + this.styles.size + this.environments.size + this.conditions.size;
  }

  declareTheorem(name: string, style: TheoremStyle): void {
    this.styles.set(name, style);
  }

  declareEnvironment(name: string, opening: Definition, closing: Definition): void {
    const opens = Array.from(opening.body.matchAll(OPENER), ([, begun, built, bare]) => {
      // Most commands open nothing, so a bare one counts only if it is known as an environment.
      const isEnvironment =
        bare && (bare === "proof" || this.isDeclared(bare) || NUMBERED_DISPLAY.exec(bare)?.index === 0);
      return begun ?? built ?? (isEnvironment ? bare : []);
    });
    this.environments.set(name, { opening, closing, opens: [...new Set(opens.flat())].slice(0, MOST_WRAPPED) });
  }

  /** The conditional that a command sets, as `\drafttrue` sets `\ifdraft`. */
  conditionSetBy(command: string): string | undefined {
    const [, name] = /^\\(.+)(?:true|false)$/.exec(command) ?? [];
    return name && this.conditions.has(`\\if${name}`) ? `\\if${name}` : undefined;
  }

  isDeclared(environment: string): boolean {
    return this.styles.has(environment) || this.environments.has(environment);
  }

  openingOf(environment: string): Definition | undefined {
    return this.environments.get(environment)?.opening;
  }

  closingOf(environment: string): Definition | undefined {
    return this.environments.get(environment)?.closing;
  }

  /** Whether its content is not printed. `\let\proof\comment` hides proofs. */
  isHidden(environment: string): boolean {
    const command = this.macros.current(`\\${environment}`);
    return this.hidden.has(environment) || command?.body === "\\comment";
  }

  styleOf(environment: string): TheoremStyle | undefined {
    const opened = this.openedBy(environment);
    const [declared] = opened.flatMap((name) => this.styles.get(name) ?? []);
    return declared ?? opened.map(usualStyle).find(Boolean);
  }

  isProof(environment: string): boolean {
    return this.openedBy(environment).some(
      (name) => PROOF_ENVIRONMENT.test(name) || this.styles.get(name)?.word === "proof",
    );
  }

  isStatementOrProof(environment: string): boolean {
    return this.styleOf(environment) !== undefined || this.isProof(environment);
  }

  /**
   * The numbered display, such as `align`, that an environment is or opens. One that is declared in a file that is not
   * read is taken for what its name ends in: `widealign`.
   */
  displayOf(environment: string): string | undefined {
    const displays = this.openedBy(environment).flatMap((name) => {
      const display = NUMBERED_DISPLAY.exec(name)?.[0];
      return display && (display === name || !this.isDeclared(name)) ? display : [];
    });
    return displays[0];
  }

  /** The environment itself, and all that it opens, directly or through others. */
  private openedBy(environment: string): string[] {
    const names = new Set([environment]);
    for (const name of names) {
      if (names.size > MOST_WRAPPED) break;
      for (const inner of this.environments.get(name)?.opens ?? []) names.add(inner);
    }
    return [...names];
  }
}
