/**
 * Turns a LaTeX document into events, as LaTeX would meet it: includes are followed, and comments, declarations, hidden
 * environments and the false branches of conditionals are left out. A macro is expanded only if its role asks for that,
 * so that notation stays as the author wrote it.
 */
import { type Includes, type SourceFile, stemOf } from "../source.js";
import type { Budget } from "./budget.js";
import { readCall } from "./calls.js";
import { ANNOTATION_WITH_ARGUMENT, BARE_ANNOTATION, HEADING, MENTIONS, REFERENCE } from "./commands.js";
import type { ReadingContext } from "./context.js";
import { DeclarationReader } from "./declaration-reader.js";
import type { Declarations } from "./declarations.js";
import { DefinitionReader } from "./definition-reader.js";
import { EnvironmentReader } from "./environment-reader.js";
import { DEEPEST, Evaluator } from "./evaluator.js";
import { type LatexEvent, splitNames } from "./events.js";
import { FileReader } from "./file-reader.js";
import { Groups } from "./groups.js";
import { DocumentFiles } from "./inclusion.js";
import { isControlWord, type LatexToken, Scanner, textOf } from "./tokens.js";

/** What all the documents of a source share. */
export interface ExpanderDeps {
  declarations: Declarations;
  includes: Includes;
  budget: Budget;
  onEvent: (event: LatexEvent) => void;
  /** It is told of each `\externaldocument[prefix]{...}`, with the key of that document. */
  onExternal: (prefix: string, key: string) => void;
}

/** Each method that reads a command says whether it did. If none does, the command is text. */
export class Expander {
  private readonly evaluator: Evaluator;
  private readonly definitionReader: DefinitionReader;
  private readonly declarationReader: DeclarationReader;
  private readonly environmentReader: EnvironmentReader;
  private readonly fileReader: FileReader;
  private readonly groups: Groups;
  /** The events of the macro that is being run aside, if one is. */
  private aside: LatexEvent[] | undefined;
  /** The token that was last emitted, if the last event was text. */
  private lastText: LatexToken | undefined;

  constructor(
    private readonly root: SourceFile,
    private readonly deps: ExpanderDeps,
  ) {
    const { declarations, includes, budget, onExternal } = deps;
    const files = new DocumentFiles(root, includes);
    const job = { name: stemOf(root.path), fileExists: (name: string) => files.exists(name) };
    this.evaluator = new Evaluator(declarations, budget, job);
    const context: ReadingContext = {
      declarations,
      evaluator: this.evaluator,
      emit: (event) => this.emit(event),
      readAll: (scanner) => this.readAll(scanner),
      runAside: (cause, tokens) => this.runAside(cause, tokens),
    };
    this.definitionReader = new DefinitionReader(declarations, this.evaluator);
    this.declarationReader = new DeclarationReader(declarations, this.evaluator);
    this.environmentReader = new EnvironmentReader(context);
    this.fileReader = new FileReader(context, files, budget, onExternal);
    this.groups = new Groups(declarations.macros);
  }

  expand(): void {
    this.fileReader.readFile(this.root, "whole");
  }

  private readAll(scanner: Scanner): void {
    for (let token = scanner.next(); token; token = scanner.next()) {
      if (token.kind === "comment") {
        // Without its comment, `\alpha%` would run into a letter on the next line.
        if (isControlWord(this.lastText)) this.emitText({ ...token, kind: "space", text: " " });
      } else if (token.kind === "command" && this.readCommand(scanner, token)) {
        this.groups.endArguments();
      } else {
        this.emitText(token);
      }
    }
  }

  private runAside(cause: LatexToken, tokens: readonly LatexToken[]): LatexEvent[] {
    if (cause.depth >= DEEPEST) return [];
    const { aside, lastText } = this;
    const events: LatexEvent[] = [];
    this.aside = events;
    this.readAll(Scanner.of(cause.file, tokens));
    this.aside = aside;
    this.lastText = lastText;
    return events;
  }

  private emit(event: LatexEvent): void {
    this.lastText = undefined;
    if (this.aside) this.aside.push(event);
    else this.deps.onEvent(event);
  }

  private emitText(token: LatexToken): void {
    const { file, start, text } = token;
    if (!this.aside) this.groups.accept(token);
    const runsOn = isControlWord(this.lastText) && /^[A-Za-z]/.test(text);
    this.emit({ kind: "text", file, start, text: runsOn ? ` ${text}` : text });
    this.lastText = token;
  }

  private readCommand(scanner: Scanner, token: LatexToken): boolean {
    if (this.deps.declarations.macros.isTakenOver(token.text)) return this.readMacro(scanner, token);
    return (
      this.evaluator.expandPrimitive(scanner, token) ||
      this.definitionReader.read(scanner, token) ||
      this.declarationReader.read(scanner, token) ||
      this.readBuiltIn(scanner, token) ||
      (!this.aside && this.fileReader.read(scanner, token)) ||
      this.readMacro(scanner, token)
    );
  }

  /** A command that lacks its argument is only mentioned, and is not read. */
  private readBuiltIn(scanner: Scanner, token: LatexToken): boolean {
    const command = token.text;
    if (command === "\\begin" || command === "\\end") return this.readEdge(scanner, token);
    if (HEADING.test(command)) return this.readHeading(scanner, token);
    if (REFERENCE.test(command)) return this.readReference(scanner, token);
    if (ANNOTATION_WITH_ARGUMENT.test(command) || BARE_ANNOTATION.test(command)) {
      return this.readAnnotation(scanner, token);
    }
    if (MENTIONS.has(command)) this.readMention(scanner, token);
    else if (command === "\\begingroup") this.deps.declarations.macros.beginGroup();
    else if (command === "\\endgroup") this.deps.declarations.macros.endGroup();
    else return false;
    return true;
  }

  private readMacro(scanner: Scanner, token: LatexToken): boolean {
    const definition = this.evaluator.definitionOf(token);
    if (!definition?.parameters) return false;
    const role = this.evaluator.roles.of(token, definition);
    const isVariable = definition.isGenerated && token.depth > 0 && !token.isPassed;
    if (role === "structure" || isVariable || (role === "effect" && this.aside)) {
      return this.evaluator.expandMacro(scanner, token);
    }
    const call = role === "effect" && readCall(scanner, token, definition.parameters);
    if (!call) return false;
    const events = this.runAside(token, this.evaluator.expansionOf(call, definition));
    const printsNothing = events.every((event) => event.kind === "text" && /^\s*(?:\\relax)?$/.test(event.text));
    if (printsNothing) return true;
    const names = events.flatMap((event) => (event.kind === "reference" ? event.names : []));
    if (names.length > 0) this.emit({ kind: "reference", file: token.file, start: token.start, names, text: "" });
    scanner.putBack(call.written());
    return false;
  }

  /** `\titleformat\section` and its like name a command without running it. */
  private readMention(scanner: Scanner, token: LatexToken): void {
    scanner.star();
    const operands = Array.from({ length: 1 + (MENTIONS.get(token.text) ?? 0) }, () => scanner.operand() ?? []);
    const text = token.text + operands.map((tokens) => `{${textOf(tokens)}}`).join("");
    this.emit({ kind: "text", file: token.file, start: token.start, text });
  }

  private readEdge(scanner: Scanner, token: LatexToken): boolean {
    const name = this.evaluator.argument(scanner);
    if (name === undefined) return false;
    const begins = token.text === "\\begin";
    if (name === "document" && begins) this.fileReader.beginDocument(scanner, token);
    else if (name === "document") this.fileReader.endDocument(scanner, token);
    else if (begins) this.environmentReader.begin(scanner, token, name);
    else this.environmentReader.end(token, name);
    return true;
  }

  private readHeading(scanner: Scanner, { text: command, file, start }: LatexToken): boolean {
    if (this.fileReader.inPreamble) return false;
    const starred = scanner.star();
    // The options are short titles, for the table of contents and the page's head.
    scanner.option();
    scanner.option();
    const title = scanner.group();
    if (!title) return false;
    this.emit({ kind: "heading", file, start, level: command.slice(1), starred, title: this.evaluator.title(title) });
    return true;
  }

  private readReference(scanner: Scanner, { text: command, file, start }: LatexToken): boolean {
    const star = scanner.star() ? "*" : "";
    const isBracketed = command === "\\hyperref";
    const list = isBracketed ? this.evaluator.option(scanner) : this.evaluator.argument(scanner);
    if (list === undefined) return false;
    const text = isBracketed ? `${command}[${list}]` : `${command}${star}{${list}}`;
    this.emit({ kind: "reference", file, start, names: splitNames(list), text });
    return true;
  }

  private readAnnotation(scanner: Scanner, { text: command, file, start }: LatexToken): boolean {
    if (command === "\\label") scanner.option();
    const isBare = BARE_ANNOTATION.test(command);
    const argument = isBare ? "" : this.evaluator.argument(scanner);
    if (argument === undefined) return false;
    const text = isBare ? command : `${command}{${argument}}`;
    this.emit({ kind: "annotation", file, start, command, argument, text });
    return true;
  }
}
