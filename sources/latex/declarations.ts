import { type Definition, MacroTable } from "./macros.js";
import { countedParameters, MANDATORY, type Parameter, specifiedParameters, texParameters } from "./parameters.js";
import { makeStyle, type TheoremStyle, usualStyle } from "./styles.js";
import type { Scanner } from "./tokens.js";

const NEW_THEOREM = /^\\(?:sp)?new(?:md)?(?:tcb|shaded)?theorem(?:env)?$/;
const NEW_ENVIRONMENT = /^\\(?:(?:re)?newenvironment|(?:New|Renew|Declare)DocumentEnvironment)$/;
const NEW_MACRO =
  /^\\(?:(?:(?:re)?new|provide)command|[gex]?def|(?:New|Renew|Provide|Declare)(?:Document|Robust)Command)$/;
const HIDES = /^\\exclude(?:comment|version)$/;
const SHOWS = /^\\include(?:comment|version)$/;
/** What follows `\let`: `\new = \old`. */
const LET_OPERANDS = /\s*\\(?:[A-Za-z@]+|.)\s*=?\s*(?:\\(?:[A-Za-z@]+|.))?/y;
const PROOF_ENVIRONMENT = /^(?:proof\*?|IEEEproof|pf)$/;
const REFERENCE_COMMANDS = "ref eqref cref Cref autoref Autoref vref Vref thref nameref labelcref zcref".split(" ");

/** The next `{...}`, or the single command that stands in its place. */
function argumentOrCommand(scanner: Scanner): string {
  return scanner.argument() ?? scanner.take(({ kind }) => kind === "command")?.text ?? "";
}

/** The name that a declaration is about to declare. */
function readName(scanner: Scanner): string {
  scanner.star();
  return argumentOrCommand(scanner).trim();
}

/** Each way of declaring writes the parameters differently. */
function readParameters(command: string, scanner: Scanner): Parameter[] | undefined {
  if (command.includes("Document")) return specifiedParameters(scanner.argument() ?? "");
  if (command.endsWith("def")) return texParameters(scanner.match(/[^{%\n]*/y) ?? "");
  return countedParameters(scanner.option(), scanner.option());
}

function readDefinition(command: string, scanner: Scanner): Definition {
  return { parameters: readParameters(command, scanner), body: argumentOrCommand(scanner) };
}

/** What a document has declared so far. */
export class Declarations {
  readonly macros = new MacroTable();
  private readonly styles = new Map<string, TheoremStyle>();
  /** For each `\newenvironment`, the environments that it opens. */
  private readonly wrappers = new Map<string, string[]>();
  /** For each counter, the sectioning level that resets it. It is empty if none does. */
  readonly resetLevels = new Map<string, string>();
  /** The environments whose content is not printed. */
  readonly hidden = new Set(["comment"]);
  /** The conditionals whose value is known. */
  readonly conditions = new Map([
    ["\\iffalse", false],
    ["\\iftrue", true],
  ]);
  /** Macros that stand for one `\begin{...}` or `\end{...}`. */
  readonly shorthands = new Map<string, { command: string; name: string }>();
  /** Commands that refer to a label, with the prefix that each puts before its argument. */
  readonly references = new Map(REFERENCE_COMMANDS.map((name) => [`\\${name}`, ""]));

  styleOf(environment: string): TheoremStyle | undefined {
    const [declared] = this.openedBy(environment).flatMap((name) => this.styles.get(name) ?? []);
    return declared ?? usualStyle(environment);
  }

  isProof(environment: string): boolean {
    return this.openedBy(environment).some(
      (name) => PROOF_ENVIRONMENT.test(name) || this.styles.get(name)?.word === "proof",
    );
  }

  isStatementOrProof(environment: string): boolean {
    return this.styleOf(environment) !== undefined || this.isProof(environment);
  }

  /** If `command` declares something, reads the whole declaration, so that nothing in its body is taken for text. */
  read(command: string, scanner: Scanner): boolean {
    // `\drafttrue` sets `\ifdraft`.
    const [, switched, value] = /^\\(\w+)(true|false)$/.exec(command) ?? [];
    if (switched && this.conditions.has(`\\if${switched}`)) this.conditions.set(`\\if${switched}`, value === "true");
    else if (command === "\\newif") this.conditions.set(readName(scanner), false);
    else if (NEW_THEOREM.test(command)) this.readNewTheorem(command, scanner);
    else if (command === "\\declaretheorem") this.readDeclareTheorem(scanner);
    else if (command === "\\numberwithin") this.readNumberWithin(scanner);
    else if (HIDES.test(command)) this.hidden.add(scanner.argument() ?? "");
    else if (SHOWS.test(command)) this.hidden.delete(scanner.argument() ?? "");
    else if (NEW_ENVIRONMENT.test(command)) this.readEnvironment(command, scanner);
    else if (NEW_MACRO.test(command)) this.readMacro(command, scanner);
    else if (command === "\\let") this.readLet(scanner);
    else if (command === "\\DeclareMathOperator") this.readOperator(scanner);
    else if (command === "\\DeclarePairedDelimiter") this.readDelimiters(scanner);
    else return false;
    return true;
  }

  /** The environment itself, and all that it opens, directly or through others. */
  private openedBy(environment: string): string[] {
    const names = new Set([environment]);
    for (const name of names) {
      for (const inner of this.wrappers.get(name) ?? []) names.add(inner);
    }
    return [...names];
  }

  /** `\newtheorem{name}[shared counter]{Title}[reset level]`, and its likes from other packages. */
  private readNewTheorem(command: string, scanner: Scanner): void {
    const starred = scanner.star();
    scanner.option();
    const name = scanner.argument() ?? "";
    const sharedCounter = scanner.option();
    const title = scanner.argument() ?? name;
    const resetLevel = scanner.option() ?? "";
    this.styles.set(name, makeStyle(title, starred ? undefined : (sharedCounter ?? name)));
    if (!starred && !sharedCounter && command === "\\newtheorem") this.resetLevels.set(name, resetLevel);
  }

  /** thmtools' `\declaretheorem[options]{name}[options]`. */
  private readDeclareTheorem(scanner: Scanner): void {
    const before = scanner.option();
    const name = scanner.argument() ?? "";
    const after = scanner.option();
    const options = [before, after].join(",");
    const option = (keys: string): string | undefined =>
      new RegExp(`\\b(?:${keys})\\s*=\\s*([^,]*)`).exec(options)?.[1]?.trim();
    const counter = option("numbered") === "no" ? undefined : (option("sibling|numberlike|sharenumber") ?? name);
    this.styles.set(name, makeStyle(option("name|title|heading") ?? name, counter));
    if (counter === name) this.resetLevels.set(name, option("numberwithin|parent|within") ?? "");
  }

  private readNumberWithin(scanner: Scanner): void {
    const counter = scanner.argument() ?? "";
    const level = scanner.argument() ?? "";
    this.resetLevels.set(counter, level);
  }

  private readEnvironment(command: string, scanner: Scanner): void {
    const name = readName(scanner);
    const openers = readDefinition(command, scanner).body.matchAll(/\\begin\s*\{([^{}]*)\}|\\proof\b/g);
    const opened = Array.from(openers, ([, environment = "proof"]) => environment);
    this.wrappers.set(name, opened);
    // What the environment does at its end is passed over.
    scanner.argument();
  }

  private readLet(scanner: Scanner): void {
    const [name, original] = scanner.match(LET_OPERANDS)?.match(/\\(?:[A-Za-z@]+|.)/g) ?? [];
    if (name && original) this.macros.copy(name, original);
  }

  private readOperator(scanner: Scanner): void {
    const star = scanner.star() ? "*" : "";
    const name = readName(scanner);
    this.macros.define(name, { parameters: [], body: `\\operatorname${star}{${argumentOrCommand(scanner)}}` });
  }

  private readDelimiters(scanner: Scanner): void {
    const name = readName(scanner);
    const left = argumentOrCommand(scanner) || ".";
    const right = argumentOrCommand(scanner) || ".";
    this.macros.define(name, { parameters: [MANDATORY], body: `\\left${left} #1 \\right${right}` });
  }

  private readMacro(command: string, scanner: Scanner): void {
    const macro = readName(scanner);
    const definition = readDefinition(command, scanner);
    const { body } = definition;
    if (/provide/i.test(command) && this.macros.get(macro)) return;
    this.macros.define(macro, definition);

    const [, beginOrEnd, name] = /^\s*(\\begin|\\end)\s*\{([^{}#]*)\}\s*$/.exec(body) ?? [];
    if (beginOrEnd && name) this.shorthands.set(macro, { command: beginOrEnd, name });

    // A body such as `Lemma~\ref{lem:#1}` makes the macro a reference with the prefix `lem:`.
    const unstyled = body.replace(/\\(?:text\w+|emph)/g, "");
    const [, inner, prefix = ""] = /(\\[A-Za-z]+)\*?\{([^{}#]*)#1\}/.exec(unstyled) ?? [];
    const isBlueprintMacro = /^\\(?:uses|proves|lean)$/.test(macro);
    if (inner && this.references.has(inner) && !isBlueprintMacro) this.references.set(macro, prefix);
  }
}
