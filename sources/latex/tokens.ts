import { errorAt, type SourceFile } from "../source.js";

/** `literal` is `\verb|...|` or a `\url{...}`, in which `%` and `\` mean nothing. */
export interface LatexToken {
  kind: "command" | "comment" | "literal" | "bracket" | "space" | "text";
  text: string;
  /** Where it is written. A token of a macro's body has the place of the call. */
  file: SourceFile;
  start: number;
  end: number;
  /** How many macro calls it has come through. */
  depth: number;
  /** Whether it came as an argument of a macro, and so has kept its own place. */
  isPassed: boolean;
}

const TOKEN =
  /(\\verb\*?([^A-Za-z@\s*]).{0,1000}?\2|\\verb\*?@[^@\s]*@|\\(?:url|href|lstinline)\{[^{}\n]*\})|(\\(?:[A-Za-z@]+|[\s\S])?)|(%.*\n?[ \t]*)|([{}[\]])|(\s+)|[^\\%{}[\]]+/y;
/** The search for a closer that may never come, such as the `]` of `[0,1)`, gives up after this many tokens. */
const LONGEST_SEARCH = 2000;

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
export function isBlank({ kind, text }: LatexToken): boolean {
  return kind === "comment" || (kind === "space" && !/\n\s*\n/.test(text));
}

/** Whether a letter after this token would be taken for a part of its name. */
export function isControlWord(token: LatexToken | undefined): boolean {
  return token?.kind === "command" && /[A-Za-z]$/.test(token.text);
}

export function textOf(tokens: readonly LatexToken[]): string {
  const runsOn = (text: string, at: number): boolean => isControlWord(tokens[at - 1]) && /^[A-Za-z]/.test(text);
  return tokens.map(({ text }, at) => (runsOn(text, at) ? ` ${text}` : text)).join("");
}

/** A copy of a token at the place of another. Expansion makes millions, and spreading an object is far slower. */
export function placed(
  { kind, text }: LatexToken,
  { file, start, end }: LatexToken,
  depth: number,
  isPassed: boolean,
): LatexToken {
  return { kind, text, file, start, end, depth, isPassed };
}

/** The tokens of a text that is written nowhere, at the place of the token that gave rise to it. */
export function tokensAt(origin: LatexToken, text: string): LatexToken[] {
  const scanner = new Scanner({ path: origin.file.path, text });
  const tokens: LatexToken[] = [];
  for (let token = scanner.next(); token; token = scanner.next()) {
    tokens.push(placed(token, origin, origin.depth, false));
  }
  return tokens;
}

/** A part of a token of text. */
export function partOf(token: LatexToken, from: number, to = token.text.length): LatexToken {
  const text = token.text.slice(from, to);
  const kind = /\S/.test(text) ? "text" : "space";
  const isAsWritten = token.depth === 0 || token.isPassed;
  return isAsWritten
    ? { ...token, kind, text, start: token.start + from, end: token.start + to }
    : { ...token, kind, text };
}

/**
 * Reads a file token by token, in linear time. What a macro expands to is put back in front of the rest. A parser of
 * whole documents cannot do this job: it does not know which environments the document hides, and unified-latex takes
 * half a minute and 3 GB for a book of 2 MB.
 */
export class Scanner {
  /** Where the last thing that was taken ends. */
  end = 0;
  private offset = 0;
  /** The tokens that come before the rest of the file, the next one last. */
  private readonly pending: LatexToken[] = [];

  /** A lenient scanner takes the end of its input for the end of whatever is still open. */
  constructor(
    readonly file: SourceFile,
    private readonly isLenient = false,
  ) {}

  /** A scanner of these tokens alone. What they leave open may be closed elsewhere, so it is no error. */
  static of(file: SourceFile, tokens: readonly LatexToken[]): Scanner {
    const scanner = new Scanner(file, true);
    scanner.stop();
    scanner.putBack(tokens);
    return scanner;
  }

  next(): LatexToken | undefined {
    if (this.pending.length > 0) return this.pending.pop();
    const { file, offset: start } = this;
    TOKEN.lastIndex = start;
    const match = TOKEN.exec(file.text);
    if (!match) return undefined;
    this.offset = TOKEN.lastIndex;
    return { kind: kindOf(match), text: match[0], file, start, end: this.offset, depth: 0, isPassed: false };
  }

  putBack(tokens: readonly LatexToken[]): void {
    for (const token of tokens.toReversed()) this.pending.push(token);
  }

  /** Leaves the rest of the file unread. */
  stop(): void {
    this.offset = this.file.text.length;
  }

  /** Refuses a file in which something is never closed. */
  refuseUnclosed(opener: LatexToken, message: string): void {
    if (!this.isLenient) throw errorAt(opener.file, opener.start, message);
  }

  /** Takes the next token that is not blank, if it passes the test. Like TeX, it does not look past a paragraph's end. */
  take(accepts: (token: LatexToken) => boolean): LatexToken | undefined {
    const seen: LatexToken[] = [];
    for (let token = this.next(); token; token = this.next()) {
      seen.push(token);
      if (isBlank(token)) continue;
      if (!accepts(token)) break;
      this.end = token.end;
      return token;
    }
    this.putBack(seen);
    return undefined;
  }

  /** Takes the start of the next token of text, if `pattern` matches it. The pattern begins with `^`. */
  takeText(pattern: RegExp): LatexToken | undefined {
    const token = this.take(({ kind, text }) => kind === "text" && pattern.test(text));
    return token && this.cut(token, pattern.exec(token.text)?.[0].length ?? 0);
  }

  takeCharacter(character: string): boolean {
    const token = this.take(({ kind, text }) => kind !== "command" && text.startsWith(character));
    if (token) this.cut(token, character.length);
    return token !== undefined;
  }

  /** Whether the next token that is not blank is this command, or starts with this character. */
  comesNext(wanted: string): boolean {
    const token = this.take(({ kind, text }) => (kind === "text" ? text.startsWith(wanted) : text === wanted));
    if (token) this.putBack([token]);
    return token !== undefined;
  }

  /** Takes the `*` of a starred command, and says whether there was one. */
  star(): boolean {
    return this.takeCharacter("*");
  }

  /** Takes one command or character. */
  single(): LatexToken | undefined {
    return this.takeText(/^\s*./su) ?? this.take(({ kind, text }) => kind !== "space" && text !== "}");
  }

  /** The tokens of the next `{...}`, without comments. */
  group(): LatexToken[] | undefined {
    const opener = this.take(({ text }) => text === "{");
    if (!opener) return undefined;
    const tokens: LatexToken[] = [];
    let depth = 0;
    for (let token = this.next(); token; token = this.next()) {
      if (token.text === "{") depth++;
      if (token.text === "}" && depth-- === 0) {
        this.end = token.end;
        return withoutComments(tokens);
      }
      tokens.push(token);
    }
    this.refuseUnclosed(opener, "this { is never closed. Add its }.");
    return withoutComments(tokens);
  }

  /** What TeX takes for a macro's argument: a group, or else one command or character. */
  operand(): LatexToken[] | undefined {
    const group = this.group();
    if (group) return group;
    // Where a last argument is forgotten, TeX takes the end of the paragraph for it.
    const token = this.single() ?? this.take(({ kind }) => kind === "space");
    return token && [token];
  }

  /** The tokens between two characters, such as `[` and `]`, if the next is the first and the second is near. */
  between(open: string, close: string): LatexToken[] | undefined {
    const { end } = this;
    const opener = this.take(({ kind, text }) => kind !== "command" && text.startsWith(open));
    if (!opener) return undefined;
    const first = this.cut(opener, open.length);
    const tokens = this.until(close);
    if (!tokens) {
      this.putBack([first]);
      this.end = end;
    }
    return tokens;
  }

  /** Takes all up to a character or command that stands outside braces, and that too. If none is near, it takes nothing. */
  until(delimiter: string): LatexToken[] | undefined {
    const seen: LatexToken[] = [];
    let depth = 0;
    for (let token = this.next(); token; token = this.next()) {
      const at = token.kind === "text" || token.text === delimiter ? token.text.indexOf(delimiter) : -1;
      if (depth === 0 && at >= 0) {
        if (at > 0) seen.push(partOf(token, 0, at));
        this.cut(token, at + delimiter.length);
        return withoutComments(seen);
      }
      seen.push(token);
      if (token.text === "{") depth++;
      if (token.text === "}") depth--;
      if (depth < 0 || (depth === 0 && token.text === "\\end") || seen.length > LONGEST_SEARCH) break;
    }
    this.putBack(seen);
    return undefined;
  }

  /** The text of the next `{...}`, without comments. */
  argument(): string | undefined {
    const tokens = this.group();
    return tokens && textOf(tokens);
  }

  /** The text of the next `[...]`. An interval such as `[0,1)` that never closes is no option. */
  option(): string | undefined {
    const tokens = this.between("[", "]");
    return tokens && textOf(tokens);
  }

  /** Passes over an environment whose content is not LaTeX, and returns that content with its `\end`. */
  rawUntilEnd(name: string, opener: LatexToken): string {
    const end = `\\end{${name}}`;
    let raw = "";
    let tail = "";
    for (let token = this.pending.pop(); token; token = this.pending.pop()) {
      raw += token.text;
      tail = (tail + token.text).slice(-end.length);
      if (tail === end) return raw;
    }
    // A look ahead may have taken the start of the `\end` already.
    const taken = tail.includes("\\") ? tail.slice(tail.lastIndexOf("\\")) : "";
    const from = this.offset;
    const at = this.file.text.indexOf(end, this.file.text.endsWith(taken, from) ? from - taken.length : from);
    if (at < 0) this.refuseUnclosed(opener, `\\begin{${name}} is never closed. Add ${end}.`);
    else this.offset = at + end.length;
    return raw + this.file.text.slice(from, this.offset);
  }

  /** Takes the first characters of a token, and puts the rest back. */
  private cut(token: LatexToken, length: number): LatexToken {
    const isWhole = length >= token.text.length;
    const first = isWhole ? token : partOf(token, 0, length);
    if (!isWhole) this.pending.push(partOf(token, length));
    this.end = first.end;
    return first;
  }
}

/** Without its comment, `\alpha%` would run into a letter on the next line, so a space takes the comment's place. */
function withoutComments(tokens: LatexToken[]): LatexToken[] {
  if (!tokens.some(({ kind }) => kind === "comment")) return tokens;
  return tokens.flatMap((token, at) => {
    if (token.kind !== "comment") return token;
    return isControlWord(tokens[at - 1]) ? { ...token, kind: "space" as const, text: " " } : [];
  });
}
