/** Follows a document through its files: its class, packages, includes and subfiles, and the bounds of its body. */
import { join, resolve } from "node:path";
import { errorAt, messageAt, type SourceFile } from "../source.js";
import type { Budget } from "./budget.js";
import { EXTERNAL_DOCUMENT, INCLUDE, PACKAGE } from "./commands.js";
import type { ReadingContext } from "./context.js";
import { splitNames } from "./events.js";
import { type DocumentFiles, hasDocumentBody, isSubfile } from "./inclusion.js";
import { type LatexToken, Scanner } from "./tokens.js";

const PICTURE = /\.(?:(?:pdf|eps|ps)_tex|pdf_t|pstex_t|pgf|tikz)$/;
const ONLY_TEX = "A file that is hidden, or outside the document's folder, must have one of TeX's extensions.";
const DEEPEST_INCLUDE = 100;
const MOST_EXTERNAL_DOCUMENTS = 1000;

/** Which part of a file is wanted. A subfile gives its body, and the main file of a subfile its preamble. */
type Part = "whole" | "preamble" | "body";

/** The argument of `\input chapter` or `\input \root/chapter`. */
function unbracedPath(scanner: Scanner): LatexToken[] {
  const macro = scanner.take(({ kind }) => kind === "command");
  const rest = scanner.takeText(/^\S+/);
  return [macro, rest].filter((token) => token !== undefined);
}

function skipPreamble(scanner: Scanner): void {
  for (let token = scanner.next(); token; token = scanner.next()) {
    if (token.text === "\\begin" && scanner.argument() === "document") return;
  }
}

export class FileReader {
  inPreamble = false;
  private hasBegun = false;
  private externalDocuments = 0;
  /** The files that are open, outermost first. */
  private readonly open: { path: string; part: Part }[] = [];

  constructor(
    private readonly context: ReadingContext,
    private readonly files: DocumentFiles,
    private readonly budget: Budget,
    private readonly onExternal: (prefix: string, key: string) => void,
  ) {}

  readFile(file: SourceFile, part: Part, cause?: LatexToken): void {
    this.budget.open(file, cause);
    this.open.push({ path: file.path, part });
    // A package may use tricks of TeX that only look unbalanced, and its reader cannot be asked to mend those.
    const scanner = new Scanner(file, file.path.endsWith(".sty"));
    if (part === "body") skipPreamble(scanner);
    this.context.readAll(scanner);
    this.open.pop();
  }

  /** If `token` is a command about files, reads it and what it includes. */
  read(scanner: Scanner, token: LatexToken): boolean {
    const command = token.text;
    if (INCLUDE.test(command)) return this.readInclude(scanner, token);
    if (command === "\\InputIfFileExists") this.readOptionalInclude(scanner, token);
    else if (PACKAGE.test(command)) this.readPackages(scanner, token);
    else if (command === "\\documentclass") this.readClass(scanner, token);
    else if (EXTERNAL_DOCUMENT.test(command)) this.readExternalDocument(scanner, token);
    else if (command !== "\\endinput") return false;
    else if (!this.context.evaluator.conditionals.isUndecided(scanner)) scanner.stop();
    return true;
  }

  beginDocument(scanner: Scanner, { file, start }: LatexToken): void {
    const innermost = this.open.at(-1);
    if (innermost?.part === "preamble") {
      scanner.stop();
      return;
    }
    // A document within a document, such as a `standalone` picture, is a part of it.
    if (innermost && this.hasBegun && this.open.length > 1) {
      innermost.part = "body";
      return;
    }
    this.inPreamble = false;
    this.hasBegun = true;
    const text = "\\begin{document}";
    this.context.emit({ kind: "begin", file, start, name: "document", title: "", text, end: scanner.end });
  }

  endDocument(scanner: Scanner, { file, start }: LatexToken): void {
    scanner.stop();
    if (this.open.at(-1)?.part === "body") return;
    this.context.emit({ kind: "end", file, start, name: "document", text: "\\end{document}" });
  }

  private readClass(scanner: Scanner, token: LatexToken): void {
    const { evaluator, declarations } = this.context;
    const options = evaluator.option(scanner) ?? "";
    const name = evaluator.argument(scanner) ?? "";
    if (this.hasBegun) return;
    this.inPreamble = hasDocumentBody(scanner.file) || hasDocumentBody(this.files.root);
    if (name === "subfiles") this.include(scanner, token, options, "preamble");
    else declarations.counters.useClass(name);
  }

  /** `\externaldocument[prefix][nocite]{document}[address]`. */
  private readExternalDocument(scanner: Scanner, { file, start }: LatexToken): void {
    if (++this.externalDocuments > MOST_EXTERNAL_DOCUMENTS) {
      throw errorAt(file, start, `external documents are beyond the limit of ${MOST_EXTERNAL_DOCUMENTS}. Name fewer.`);
    }
    const prefix = this.context.evaluator.option(scanner) ?? "";
    scanner.option();
    const name = this.context.evaluator.argument(scanner) ?? "";
    scanner.option();
    this.onExternal(prefix, this.files.keyOf(name));
  }

  private readPackages(scanner: Scanner, token: LatexToken): void {
    scanner.option();
    for (const name of splitNames(this.context.evaluator.argument(scanner) ?? "")) {
      const file = this.files.newPackage(name);
      if (file) this.readFile(file, "whole", token);
    }
  }

  private readInclude(scanner: Scanner, token: LatexToken): boolean {
    const { evaluator, emit } = this.context;
    scanner.star();
    const folder = /(?:import|from)$/.test(token.text) ? evaluator.argument(scanner) : "";
    if (folder === undefined) return false;
    const name = evaluator.argument(scanner) ?? evaluator.valueOf(unbracedPath(scanner));
    if (name === "") return false;
    const path = join(folder, name.replace(/^"(.*)"$/, "$1"));
    if (PICTURE.test(path)) emit({ kind: "text", file: token.file, start: token.start, text: `\\input{${path}}` });
    else this.include(scanner, token, path, "whole");
    return true;
  }

  private readOptionalInclude(scanner: Scanner, token: LatexToken): void {
    const name = this.context.evaluator.argument(scanner) ?? "";
    const ifFound = scanner.group() ?? [];
    const ifMissing = scanner.group() ?? [];
    const exists = this.files.exists(name);
    scanner.putBack(exists ? ifFound : ifMissing);
    if (exists) this.include(scanner, token, name, "whole");
  }

  private include(scanner: Scanner, token: LatexToken, name: string, part: Part): void {
    const { text: command, file, start } = token;
    const inputPath = this.context.declarations.macros.current("\\input@path")?.body ?? "";
    const folders = this.files.foldersFor(command, scanner.file, inputPath);
    const included = this.files.find(name, folders);
    if (!included) {
      const rule = this.files.mayRead(resolve(folders[0] as string, name)) ? "" : ` ${ONLY_TEX}`;
      const message = `cannot find "${name}", so nothing in it is read. Paths start at ${folders[0]}.${rule}`;
      this.context.emit({ kind: "warning", file, start, text: messageAt(file, start, message) });
      return;
    }
    if (this.open.some(({ path }) => path === included.path)) {
      throw errorAt(file, start, `${included.path} includes itself. Remove this ${command}.`);
    }
    if (this.open.length >= DEEPEST_INCLUDE) {
      throw errorAt(file, start, `includes are nested beyond the limit of ${DEEPEST_INCLUDE}. Flatten them.`);
    }
    // A subfile's own preamble is only for reading it alone.
    const givesBody = part === "whole" && isSubfile(included) && hasDocumentBody(included);
    this.readFile(included, givesBody ? "body" : part, token);
  }
}
