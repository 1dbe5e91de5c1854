import { errorAt, type SourceFile } from "../source.js";
import type { LatexToken } from "./tokens.js";

const FREE_TOKENS = 500_000;
const TOKENS_PER_CHARACTER = 5;
/** Finding and opening a file takes as long as this many tokens do. */
const TOKENS_PER_FILE = 200;
/** A long run of text is one token, but counts as one for each so many characters. */
const CHARACTERS_PER_TOKEN = 20;

export function sizeOf(tokens: readonly LatexToken[]): number {
  return tokens.reduce((size, { text }) => size + Math.ceil(text.length / CHARACTERS_PER_TOKEN), 0);
}

/** Keeps the work that macros and repeated includes cause in proportion to the size of the source. */
export class Budget {
  private left = FREE_TOKENS;
  private readonly paths = new Set<string>();

  /** A file adds to the budget when it is first read, and draws on it after that. */
  open(file: SourceFile, cause?: LatexToken): void {
    if (!this.paths.has(file.path)) this.left += file.text.length * TOKENS_PER_CHARACTER;
    else if (cause) this.spend(file.text.length + TOKENS_PER_FILE, cause);
    this.paths.add(file.path);
  }

  hasRead(path: string): boolean {
    return this.paths.has(path);
  }

  spend(tokens: number, cause: LatexToken): void {
    this.left -= tokens;
    if (this.left >= 0) return;
    const limit = `${FREE_TOKENS} tokens, and ${TOKENS_PER_CHARACTER} for each character of the source`;
    throw errorAt(cause.file, cause.start, `${cause.text} expands beyond the limit of ${limit}. Simplify it.`);
  }
}
