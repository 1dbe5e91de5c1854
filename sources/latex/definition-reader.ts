/** Reads the definitions of macros and environments whole, so that nothing in their bodies is taken for text. */
import { withJoinedParameters } from "./calls.js";
import { NEW_ENVIRONMENT, NEW_MACRO } from "./commands.js";
import type { Declarations } from "./declarations.js";
import type { Evaluator } from "./evaluator.js";
import type { Definition } from "./macros.js";
import { countedParameters, MANDATORY, type Parameter, specifiedParameters, texParameters } from "./parameters.js";
import { type LatexToken, type Scanner, textOf, tokensAt } from "./tokens.js";

/** The next `{...}`, or the single command that stands in its place. */
function groupOrCommand(scanner: Scanner): LatexToken[] {
  const group = scanner.group();
  if (group) return group;
  const command = scanner.take(({ kind }) => kind === "command");
  return command ? [command] : [];
}

/** The name that a declaration is about to declare. */
function readName(scanner: Scanner): string {
  scanner.star();
  return textOf(groupOrCommand(scanner)).trim();
}

/** Each way of declaring writes the parameters differently. */
function readParameters(scanner: Scanner, token: LatexToken): Parameter[] | undefined {
  if (token.text.includes("Document")) return specifiedParameters(scanner.argument() ?? "");
  if (!token.text.endsWith("def")) return countedParameters(scanner.option(), scanner.option());
  const written = scanner.until("{");
  if (!written) return undefined;
  scanner.putBack(tokensAt(token, "{"));
  return texParameters(textOf(written));
}

function definitionOf(token: LatexToken, parameters: Parameter[] | undefined, body: LatexToken[]): Definition {
  const isGenerated = token.depth > 0 && !token.isPassed;
  // What the author defines in an argument is a macro like any other, whose text takes the place of its call.
  const tokens = isGenerated ? body : body.map((inner) => (inner.isPassed ? { ...inner, isPassed: false } : inner));
  return { parameters, body: textOf(body), tokens: withJoinedParameters(tokens), isGenerated };
}

export class DefinitionReader {
  private followsGlobal = false;

  constructor(
    private readonly declarations: Declarations,
    private readonly evaluator: Evaluator,
  ) {}

  /** If `token` defines something, reads the whole definition. */
  read(scanner: Scanner, token: LatexToken): boolean {
    const command = token.text;
    const isGlobal = this.followsGlobal || /[gx]def$/.test(command);
    this.followsGlobal = command === "\\global" || (this.followsGlobal && command === "\\long");
    if (NEW_ENVIRONMENT.test(command)) this.readEnvironment(scanner, token);
    else if (NEW_MACRO.test(command)) this.readMacro(scanner, token, isGlobal);
    else if (command === "\\let") this.readLet(scanner, isGlobal);
    else if (command === "\\DeclareMathOperator") this.readOperator(scanner, token);
    else if (command === "\\DeclarePairedDelimiter") this.readDelimiters(scanner, token);
    else return this.followsGlobal;
    return true;
  }

  private readEnvironment(scanner: Scanner, token: LatexToken): void {
    scanner.star();
    const name = this.evaluator.argument(scanner) ?? "";
    const parameters = readParameters(scanner, token);
    const opening = definitionOf(token, parameters, groupOrCommand(scanner));
    const closing = token.text.endsWith("Environ") ? scanner.between("[", "]") : scanner.group();
    this.declarations.declareEnvironment(name, opening, definitionOf(token, [], closing ?? []));
  }

  private readMacro(scanner: Scanner, token: LatexToken, isGlobal: boolean): void {
    const { macros } = this.declarations;
    const command = token.text;
    const name = /^\\(?:cs|@name)/.test(command) ? `\\${this.evaluator.argument(scanner)}` : readName(scanner);
    const parameters = readParameters(scanner, token);
    const written = groupOrCommand(scanner);
    if (/provide/i.test(command) && macros.current(name)) return;
    const body = /^\\(?:cs)?[ex]def$/.test(command) ? this.evaluator.expandFully(written) : written;
    macros.define(name, definitionOf(token, parameters, body), isGlobal);
  }

  private readLet(scanner: Scanner, isGlobal: boolean): void {
    const { macros, counters, conditions } = this.declarations;
    const name = scanner.single()?.text;
    scanner.takeCharacter("=");
    const original = scanner.single();
    if (!name || original?.kind !== "command") return;
    const condition = conditions.get(original.text);
    if (condition !== undefined) conditions.set(name, condition);
    // `\c@equation` is the register of the counter `equation`.
    else if (name.startsWith("\\c@")) counters.share(name.slice("\\c@".length), original.text.slice("\\c@".length));
    else macros.copy(name, original, isGlobal);
  }

  private readOperator(scanner: Scanner, token: LatexToken): void {
    const star = scanner.star() ? "*" : "";
    const name = readName(scanner);
    const body = `\\operatorname${star}{${textOf(groupOrCommand(scanner))}}`;
    this.declarations.macros.define(name, definitionOf(token, [], tokensAt(token, body)));
  }

  private readDelimiters(scanner: Scanner, token: LatexToken): void {
    const name = readName(scanner);
    const left = textOf(groupOrCommand(scanner)) || ".";
    const right = textOf(groupOrCommand(scanner)) || ".";
    const body = `\\left${left} #1 \\right${right}`;
    this.declarations.macros.define(name, definitionOf(token, [MANDATORY], tokensAt(token, body)));
  }
}
