/** Finds the files that a document includes. */
import { dirname, join, relative, resolve, sep } from "node:path";
import { findInclude, type Includes, type SourceFile } from "../source.js";

const TEX_FILE = /\.(?:tex|ltx|sty|cls|def|bbl)$/i;

export function hasDocumentBody({ text }: SourceFile): boolean {
  return /^[^%\n]*?\\begin\s*\{document\}/m.test(text);
}

/** Whether a file is for the `subfiles` package, which can read it within its main file or alone. */
export function isSubfile({ text }: SourceFile): boolean {
  return /^[ \t]*\\documentclass.*\{subfiles\}/m.test(text);
}

export class DocumentFiles {
  private readonly rootFolder: string;
  private readonly includes: Includes;
  private readonly packages = new Set<string>();

  constructor(
    readonly root: SourceFile,
    includes: Includes,
  ) {
    this.rootFolder = dirname(root.path);
    this.includes = { ...includes, read: (path) => (this.mayRead(path) ? includes.read(path) : undefined) };
  }

  /** What is included is shown to models and on pages, so another's document must not be able to name a user's keys. */
  mayRead(path: string): boolean {
    const steps = relative(this.rootFolder, path).split(sep);
    return TEX_FILE.test(path) || !steps.some((step) => step.startsWith("."));
  }

  /** The folders in which a command of the file `from` looks, in order. `inputPath` is a list such as `{a/}{b/}`. */
  foldersFor(command: string, from: SourceFile, inputPath: string): string[] {
    const ownFolder = dirname(from.path);
    if (command.startsWith("\\subfile")) return [ownFolder, this.rootFolder];
    if (command.startsWith("\\sub")) return [ownFolder];
    const listed = Array.from(inputPath.matchAll(/\{([^{}]*)\}/g), ([, folder = ""]) => join(this.rootFolder, folder));
    return [this.rootFolder, ...listed, ownFolder];
  }

  find(name: string, folders: string[]): SourceFile | undefined {
    return findInclude([`${name}.tex`, name], folders, this.includes);
  }

  /** The files that a document asks for by name. One that is not LaTeX, such as a picture, is not opened. */
  exists(name: string): boolean {
    const isText = /(?:^|\/)[^.]*$|\.(?:tex|ltx|sty|cls|cfg|def)$/.test(name);
    return isText && [`${name}.tex`, name].some((path) => this.includes.read(join(this.rootFolder, path)));
  }

  /** A package is read once, and only if it lies with the document, since only such a one can declare its theorems. */
  newPackage(name: string): SourceFile | undefined {
    if (this.packages.has(name)) return undefined;
    this.packages.add(name);
    return this.includes.read(join(this.rootFolder, `${name}.sty`));
  }

  /** The key of the document that `\externaldocument` names. */
  keyOf(name: string): string {
    return documentKey(resolve(this.rootFolder, name));
  }
}

/** What tells documents apart: the path of the main file, without its extension. */
export function documentKey(path: string): string {
  return resolve(path).replace(/\.(?:tex|ltx|aux)$/, "");
}
