import type { Candidate } from "../core/prove/patch.js";
import type { Checker } from "./assistant/checker.js";

/** All that code outside `assistants/` may know of an assistant's language. */
export interface Syntax {
  /** The modules that a file imports. */
  importsOf(text: string): string[];
  /** The text with which a new module starts. */
  newModuleText(module: string, imports: readonly string[]): string;
  /** A module with these imports and one trivial declaration, where a checker can be opened to search the library. */
  probeModuleText(module: string, imports: readonly string[]): string;
  /** How the name of a source file ends, with the dot. */
  extension: string;
  /** The text of a library's root file, with an import of a new module added. */
  withImport(root: string, module: string): string;
  /** What the library has under this name, or why it cannot be used. `unproved` is the type of what only lacks a proof. */
  lookUp(
    checker: Pick<Checker, "snippet">,
    name: string,
  ): Promise<{ type: string } | { error: string; unproved?: string }>;
  /**
   * Models often write the whole declaration, or a whole file, where a body is asked for. This takes the body from
   * `code`, and adds the lemmas before it to `helpers`. A restated statement is dropped, so that the body is always
   * checked against the real `statement`.
   */
  candidateFrom(code: string, statement: string, helpers: string): Candidate;
  /** A guess at which declaration has this line, in words that edits elsewhere in the text leave as they are. */
  declarationAt?(text: string, line: number): string | undefined;
  /** Finds every comment, with its words in groups. */
  comment: RegExp;
  /** Every line keeps its number. */
  /** Edits of a proof's body that may silence this warning. */
  quieterBodies?: (body: string, warning: string) => string[];
  withoutComments(text: string): string;
  /** Of the text above a declaration: the commands, such as variables and notation, that have a say in what it means. */
  contextOf(declaration: string, above: string): string[];
  /** Matches a blank line, a comment or the like at the very end of a text: it belongs to the next declaration. */
  trailer: RegExp;
}
