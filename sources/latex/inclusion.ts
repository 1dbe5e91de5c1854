/** Finds the files that a document includes. */
import { dirname, join, resolve } from "node:path";
import { findInclude, type Includes, type SourceFile } from "../source.js";

export class DocumentFiles {
  private readonly rootFolder: string;
  private readonly packages = new Set<string>();

  constructor(
    root: SourceFile,
    private readonly includes: Includes,
  ) {
    this.rootFolder = dirname(root.path);
  }

  /** The folders in which a command of the file `from` looks, in order. */
  foldersFor(command: string, from: SourceFile): string[] {
    const ownFolder = dirname(from.path);
    if (command.startsWith("\\subfile")) return [ownFolder, this.rootFolder];
    return command.startsWith("\\sub") ? [ownFolder] : [this.rootFolder, ownFolder];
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
