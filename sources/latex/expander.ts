/**
 * Turns a LaTeX document into events, as LaTeX would meet it: includes are followed, and comments, declarations, hidden
 * environments and the false branches of conditionals are left out. A macro is expanded only if its role asks for that,
 * so that notation stays as the author wrote it.
 */
import { join } from "node:path";
import { errorAt, type Includes, messageAt, type SourceFile, stemOf } from "../source.js";
import type { Budget } from "./budget.js";
import { readCall } from "./calls.js";
import {
  ANNOTATION_WITH_ARGUMENT,
  BARE_ANNOTATION,
  EXTERNAL_DOCUMENT,
  HEADING,
  INCLUDE,
  MENTIONS,
  PACKAGE,
  REFERENCE,
} from "./commands.js";
import { DeclarationReader } from "./declaration-reader.js";
import type { Declarations } from "./declarations.js";
import { DefinitionReader } from "./definition-reader.js";
import { Evaluator } from "./evaluator.js";
import { type LatexEvent, splitNames } from "./events.js";
import { Groups } from "./groups.js";
import { DocumentFiles } from "./inclusion.js";
import { isControlWord, type LatexToken, Scanner, textOf } from "./tokens.js";

const VERBATIM = /^(?:[vV]erbatim\*?|lstlisting|minted|alltt|filecontents\*?)$/;
const BEGIN_DOCUMENT = /^[^%\n]*?\\begin\s*\{document\}/m;
const PICTURE = /\.(?:(?:pdf|eps|ps)_tex|pdf_t|pstex_t|pgf|tikz)$/;
const DEEPEST_INCLUDE = 100;

/** What all the documents of a source share. */
export interface ExpanderDeps {
  declarations: Declarations;
  includes: Includes;
  budget: Budget;
  /** It is told of each `\externaldocument[prefix]{...}`, with the key of that document. */
  onExternal: (prefix: string, key: string) => void;
}

/** Which part of a file is wanted. A subfile gives its body, and the main file of a subfile its preamble. */
type Part = "whole" | "preamble" | "body";

export function hasDocumentBody({ text }: SourceFile): boolean {
  return BEGIN_DOCUMENT.test(text);
}

export class Expander {
  /** The files that are open, outermost first. */
  private readonly open: { path: string; part: Part }[] = [];
  private readonly declarations: Declarations;
  private readonly files: DocumentFiles;
  private readonly evaluator: Evaluator;
  private readonly definitionReader: DefinitionReader;
  private readonly declarationReader: DeclarationReader;
  private readonly groups: Groups;
  /** The events of the macro that is being run aside, if one is. */
  private aside: LatexEvent[] | undefined;
  private inPreamble = false;
  private hasBegun = false;
  /** The token that was last emitted, if the last event was text. */
  private lastText: LatexToken | undefined;
  /** The environment that the open `restatable` stands for. */
  private restated = "";

  constructor(
    private readonly root: SourceFile,
    private readonly deps: ExpanderDeps,
    private readonly onEvent: (event: LatexEvent) => void,
  ) {
    this.declarations = deps.declarations;
    this.files = new DocumentFiles(root, deps.includes);
    const job = { name: stemOf(root.path), fileExists: (name: string) => this.files.exists(name) };
    this.evaluator = new Evaluator(this.declarations, deps.budget, job);
    this.definitionReader = new DefinitionReader(this.declarations, this.evaluator);
    this.declarationReader = new DeclarationReader(this.declarations, this.evaluator);
    this.groups = new Groups(this.declarations.macros);
  }

  expand(): void {
    this.readFile(this.root, "whole");
  }

  private readFile(file: SourceFile, part: Part, cause?: LatexToken): void {
    this.deps.budget.open(file, cause);
    this.open.push({ path: file.path, part });
    const scanner = new Scanner(file);
    if (part === "body") skipPreamble(scanner);
    this.readAll(scanner);
    this.open.pop();
  }

  private readAll(scanner: Scanner): void {
    for (let token = scanner.next(); token; token = scanner.next()) {
      if (token.kind === "command") this.readCommand(scanner, token);
      else if (token.kind !== "comment") this.emitText(token);
      // Without its comment, `\alpha%` would run into a letter on the next line.
      else if (isControlWord(this.lastText)) this.emitText({ ...token, kind: "space", text: " " });
    }
  }

  /** Runs some tokens for what they declare, and gives their events, which are not emitted. No file is read. */
  private runAside(file: SourceFile, tokens: readonly LatexToken[]): LatexEvent[] {
    const { aside, lastText } = this;
    const events: LatexEvent[] = [];
    this.aside = events;
    this.readAll(Scanner.of(file, tokens));
    this.aside = aside;
    this.lastText = lastText;
    return events;
  }

  private emit(event: LatexEvent): void {
    this.lastText = undefined;
    if (this.aside) this.aside.push(event);
    else this.onEvent(event);
  }

  private emitText(token: LatexToken): void {
    const { file, start, text } = token;
    if (!this.aside) this.groups.accept(token);
    const runsOn = isControlWord(this.lastText) && /^[A-Za-z]/.test(text);
    this.emit({ kind: "text", file, start, text: runsOn ? ` ${text}` : text });
    this.lastText = token;
  }

  private readCommand(scanner: Scanner, token: LatexToken): void {
    const isRead =
      this.evaluator.expandPrimitive(scanner, token) ||
      this.definitionReader.read(scanner, token) ||
      this.declarationReader.read(scanner, token) ||
      this.readBuiltIn(scanner, token) ||
      this.readMacro(scanner, token);
    if (!isRead) this.emitText(token);
  }

  /** Like the methods that it calls, it says whether it read the command. One without its argument is only mentioned. */
  private readBuiltIn(scanner: Scanner, token: LatexToken): boolean {
    const command = token.text;
    if (command === "\\begin") return this.readBegin(scanner, token);
    if (command === "\\end") return this.readEnd(scanner, token);
    if (HEADING.test(command)) return this.readHeading(scanner, token);
    if (REFERENCE.test(command)) return this.readReference(scanner, token);
    if (ANNOTATION_WITH_ARGUMENT.test(command) || BARE_ANNOTATION.test(command))
      return this.readAnnotation(scanner, token);
    if (MENTIONS.has(command)) return this.readMention(scanner, token);
    if (command === "\\begingroup") this.declarations.macros.beginGroup();
    else if (command === "\\endgroup") this.declarations.macros.endGroup();
    else return !this.aside && this.readFileCommand(scanner, token);
    return true;
  }

  private readFileCommand(scanner: Scanner, token: LatexToken): boolean {
    const command = token.text;
    if (INCLUDE.test(command)) return this.readInclude(scanner, token);
    if (command === "\\InputIfFileExists") this.readOptionalInclude(scanner, token);
    else if (PACKAGE.test(command)) this.readPackages(scanner, token);
    else if (command === "\\documentclass") this.readClass(scanner, token);
    else if (EXTERNAL_DOCUMENT.test(command)) this.readExternalDocument(scanner);
    else if (command !== "\\endinput") return false;
    else if (!this.evaluator.conditionals.isUndecided(scanner)) scanner.stop();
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
    const { file, start } = token;
    const events = this.runAside(file, this.evaluator.expansionOf(call, definition));
    if (events.every((event) => event.kind === "text" && /^\s*(?:\\relax)?$/.test(event.text))) return true;
    const names = events.flatMap((event) => (event.kind === "reference" ? event.names : []));
    if (names.length > 0) this.emit({ kind: "reference", file, start, names, text: "" });
    scanner.putBack(call.written);
    return false;
  }

  /** `\titleformat\section` and its like name a command without running it. */
  private readMention(scanner: Scanner, token: LatexToken): boolean {
    scanner.star();
    const operands = Array.from({ length: 1 + (MENTIONS.get(token.text) ?? 0) }, () => scanner.operand() ?? []);
    const text = token.text + operands.map((tokens) => `{${textOf(tokens)}}`).join("");
    this.emit({ kind: "text", file: token.file, start: token.start, text });
    return true;
  }

  private readBegin(scanner: Scanner, token: LatexToken): boolean {
    const { file, start } = token;
    const name = this.evaluator.argument(scanner);
    if (name === undefined) return false;
    if (name === "document") {
      this.beginDocument(scanner, token);
    } else if (this.declarations.isHidden(name)) {
      scanner.rawUntilEnd(name, token);
    } else if (VERBATIM.test(name)) {
      this.emit({ kind: "text", file, start, text: `\\begin{${name}}${scanner.rawUntilEnd(name, token)}` });
    } else {
      this.beginEnvironment(scanner, token, name);
    }
    return true;
  }

  private beginDocument(scanner: Scanner, { file, start }: LatexToken): void {
    if (this.open.at(-1)?.part === "preamble") {
      scanner.stop();
      return;
    }
    this.inPreamble = false;
    this.hasBegun = true;
    this.emit({ kind: "begin", file, start, name: "document", title: "", text: "\\begin{document}", end: scanner.end });
  }

  private beginEnvironment(scanner: Scanner, token: LatexToken, written: string): void {
    const { file, start } = token;
    this.declarations.macros.beginGroup();
    const opening = this.runOpening(scanner, token, written);
    if (opening.some((event) => event.kind === "text" && event.text === "\\comment")) {
      scanner.rawUntilEnd(written, token);
      this.declarations.macros.endGroup();
      return;
    }
    const isRestatable = /^restatable\*?$/.test(written);
    const inner = opening.find((event) => event.kind === "begin" && this.declarations.isStatementOrProof(event.name));
    const takesTitle = isRestatable || (!inner && this.declarations.isStatementOrProof(written));
    const title = (inner?.kind === "begin" ? inner.title : undefined) ?? (takesTitle ? scanner.option() : undefined);
    if (isRestatable) {
      this.restated = scanner.argument() ?? "";
      scanner.group();
    }
    const name = isRestatable ? this.restated : written;
    const text = `\\begin{${name}}${title ? `[${title}]` : ""}`;
    this.emit({ kind: "begin", file, start, name, title: title ?? "", text, end: scanner.end });
    for (const event of opening) {
      if (event.kind === "annotation") this.emit(event);
    }
  }

  /**
   * Runs the start of an environment of the author's, where that may hide it, or may give a statement its title or
   * label. In the usual wrapper, whose only argument is the title, there is nothing more to learn.
   */
  private runOpening(scanner: Scanner, token: LatexToken, name: string): LatexEvent[] {
    const opening = this.declarations.openingOf(name);
    if (!opening?.parameters || token.depth > DEEPEST_INCLUDE) return [];
    const mayHide =
      opening.tokens.some(({ text }) => text === "\\comment") &&
      !this.declarations.macros.current("\\comment")?.parameters?.length;
    const hasArguments = opening.parameters.some(({ kind }) => kind === "mandatory");
    if (!mayHide && !(hasArguments && this.declarations.isStatementOrProof(name))) return [];
    const call = readCall(scanner, { ...token, end: scanner.end }, opening.parameters);
    if (!call) return [];
    const events = this.runAside(token.file, this.evaluator.expansionOf(call, opening));
    // The environments that it leaves open end with this one.
    for (const { kind } of events) {
      if (kind === "begin") this.declarations.macros.endGroup();
    }
    const isDisarmed = this.declarations.macros.current("\\comment") !== undefined;
    return events.filter((event) => !isDisarmed || event.kind !== "text");
  }

  private readEnd(scanner: Scanner, { file, start }: LatexToken): boolean {
    const written = this.evaluator.argument(scanner);
    if (written === undefined) return false;
    const name = /^restatable\*?$/.test(written) ? this.restated : written;
    if (name === "document") scanner.stop();
    else this.declarations.macros.endGroup();
    const endsSubfile = name === "document" && this.open.at(-1)?.part === "body";
    if (!endsSubfile) this.emit({ kind: "end", file, start, name, text: `\\end{${name}}` });
    return true;
  }

  private readHeading(scanner: Scanner, { text: command, file, start }: LatexToken): boolean {
    if (this.inPreamble) return false;
    const starred = scanner.star();
    // The options are short titles, for the table of contents and the page's head.
    scanner.option();
    scanner.option();
    const title = scanner.group();
    if (title)
      this.emit({ kind: "heading", file, start, level: command.slice(1), starred, title: this.evaluator.title(title) });
    return title !== undefined;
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
    this.emit({
      kind: "annotation",
      file,
      start,
      command,
      argument,
      text: isBare ? command : `${command}{${argument}}`,
    });
    return true;
  }

  private readClass(scanner: Scanner, token: LatexToken): void {
    const options = this.evaluator.option(scanner) ?? "";
    const name = this.evaluator.argument(scanner) ?? "";
    if (this.hasBegun) return;
    this.inPreamble = hasDocumentBody(scanner.file) || hasDocumentBody(this.root);
    if (name === "subfiles") this.include(scanner, token, options, "preamble");
    else this.declarations.counters.useClass(name);
  }

  private readExternalDocument(scanner: Scanner): void {
    const prefix = this.evaluator.option(scanner) ?? "";
    scanner.option();
    const name = this.evaluator.argument(scanner) ?? "";
    scanner.option();
    this.deps.onExternal(prefix, this.files.keyOf(name));
  }

  private readPackages(scanner: Scanner, token: LatexToken): void {
    scanner.option();
    for (const name of splitNames(this.evaluator.argument(scanner) ?? "")) {
      const file = this.files.newPackage(name);
      if (file) this.readFile(file, "whole", token);
    }
  }

  private readInclude(scanner: Scanner, token: LatexToken): boolean {
    scanner.star();
    const takesFolder = /(?:import|from)$/.test(token.text);
    const folder = takesFolder ? this.evaluator.argument(scanner) : "";
    const name = this.evaluator.argument(scanner) ?? this.evaluator.valueOf(unbracedPath(scanner));
    if (folder === undefined || name === "") return false;
    const path = join(folder, name.replace(/^"(.*)"$/, "$1"));
    if (PICTURE.test(path)) this.emit({ kind: "text", file: token.file, start: token.start, text: `\\input{${path}}` });
    else this.include(scanner, token, path, "whole");
    return true;
  }

  private readOptionalInclude(scanner: Scanner, token: LatexToken): void {
    const name = this.evaluator.argument(scanner) ?? "";
    const found = scanner.group() ?? [];
    const missing = scanner.group() ?? [];
    const exists = this.files.exists(name);
    scanner.putBack(exists ? found : missing);
    if (exists) this.include(scanner, token, name, "whole");
  }

  private include(scanner: Scanner, token: LatexToken, name: string, part: Part): void {
    const { text: command, file, start } = token;
    const folders = this.files.foldersFor(command, scanner.file);
    const included = this.files.find(name, folders);
    if (!included) {
      const message = `cannot find "${name}", so nothing in it is read. Paths start at ${folders[0]}.`;
      this.emit({ kind: "warning", file, start, text: messageAt(file, start, message) });
    } else if (this.open.some(({ path }) => path === included.path)) {
      throw errorAt(file, start, `${included.path} includes itself. Remove this ${command}.`);
    } else if (this.open.length >= DEEPEST_INCLUDE) {
      throw errorAt(file, start, `includes are nested beyond the limit of ${DEEPEST_INCLUDE}. Flatten them.`);
    } else {
      // A subfile's own preamble is only for reading it alone.
      const isSubfile =
        this.hasBegun && /\\documentclass.*\{subfiles\}/.test(included.text) && hasDocumentBody(included);
      this.readFile(included, isSubfile ? "body" : part, token);
    }
  }
}

/** The argument of `\input chapter` or `\input \root/chapter`. */
function unbracedPath(scanner: Scanner): LatexToken[] {
  const macro = scanner.take(({ kind, text }) => kind === "command" && text !== "\\relax");
  const rest = scanner.takeText(/^\S+/);
  return [macro, rest].filter((token) => token !== undefined);
}

function skipPreamble(scanner: Scanner): void {
  for (let token = scanner.next(); token; token = scanner.next()) {
    if (token.text === "\\begin" && scanner.argument() === "document") return;
  }
}
