import { errorAt, type SourceFile } from "../source.js";

/** `literal` is `\verb|...|` or a `\url{...}`, in which `%` and `\` mean nothing. */
export interface LatexToken {
  kind: "command" | "comment" | "literal" | "bracket" | "space" | "text";
  text: string;
  start: number;
}

const TOKEN =
  /(\\verb\*?([^A-Za-z\s*]).*?\2|\\(?:url|href)\{[^{}\n]*\})|(\\(?:[A-Za-z@]+|[\s\S])?)|(%.*\n?[ \t]*)|([{}[\]])|(\s+)|[^\\%{}[\]]+/y;

/** The kind of token that a match of `TOKEN` is. The second group is the delimiter of a `\verb`. */
function kindOf(match: RegExpExecArray): LatexToken["kind"] {
  const [, literal, , command, comment, bracket, space] = match;
  if (literal) return "literal";
  if (command) return "command";
  if (comment) return "comment";
  if (bracket) return "bracket";
  return space ? "space" : "text";
}

/** A comment, or space that does not end a paragraph. */
function isBlank({ kind, text }: LatexToken): boolean {
  return kind === "comment" || (kind === "space" && !/\n\s*\n/.test(text));
}

/**
 * Reads a file token by token, in linear time. A parser of whole documents cannot do this job: it does not know which
 * environments the document hides, and unified-latex takes half a minute and 3 GB for a book of 2 MB.
 */
export class Scanner {
  offset = 0;

  constructor(readonly file: SourceFile) {}

  next(): LatexToken | undefined {
    const start = this.offset;
    TOKEN.lastIndex = start;
    const match = TOKEN.exec(this.file.text);
    if (!match) return undefined;
    this.offset = TOKEN.lastIndex;
    return { kind: kindOf(match), text: match[0], start };
  }

  /** Takes the next token that is not blank, if it passes the test. Like TeX, it does not look past a paragraph's end. */
  take(accepts: (token: LatexToken) => boolean): LatexToken | undefined {
    const from = this.offset;
    let token = this.next();
    while (token && isBlank(token)) token = this.next();
    if (token && accepts(token)) return token;
    this.offset = from;
    return undefined;
  }

  /** Takes what `pattern`, which is sticky, matches here. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const text = pattern.exec(this.file.text)?.[0];
    this.offset += text?.length ?? 0;
    return text;
  }

  /** Takes the `*` of a starred command, and says whether there was one. */
  star(): boolean {
    return this.match(/\*/y) !== undefined;
  }

  /** The source from `start` to here. */
  textSince(start: number): string {
    return this.file.text.slice(start, this.offset);
  }

  /** The text of the next `{...}`, without comments. */
  argument(): string | undefined {
    return this.delimited("{", "}");
  }

  /** The text of the next `[...]`. An interval such as `[0,1)` that never closes is no option. */
  option(): string | undefined {
    return this.delimited("[", "]");
  }

  skipOptions(): void {
    let option = this.option();
    while (option !== undefined) option = this.option();
  }

  private delimited(open: string, close: string): string | undefined {
    const from = this.offset;
    const opener = this.take(({ text }) => text === open);
    if (!opener) return undefined;
    let depth = 0;
    let content = "";
    for (let token = this.next(); token && depth >= 0; token = this.next()) {
      if (depth === 0 && token.text === close) return content;
      if (open === "[" && depth === 0 && token.text === "\\end") break;
      if (token.text === "{") depth++;
      if (token.text === "}") depth--;
      if (token.kind !== "comment") content += token.text;
      // Without its comment, `\alpha%` would run into a letter on the next line.
      else if (/\\[A-Za-z]+$/.test(content.slice(-40))) content += " ";
    }
    if (open === "{") throw errorAt(this.file, opener.start, "this { is never closed. Add its }.");
    this.offset = from;
    return undefined;
  }

  /** Passes over an environment whose content is not LaTeX, and returns that content with its `\end`. */
  rawUntilEnd(name: string, start: number): string {
    const end = `\\end{${name}}`;
    const at = this.file.text.indexOf(end, this.offset);
    if (at < 0) throw errorAt(this.file, start, `\\begin{${name}} is never closed. Add ${end}.`);
    const raw = this.file.text.slice(this.offset, at + end.length);
    this.offset = at + end.length;
    return raw;
  }
}
