/**
 * Reads a passage of LaTeX into a tree of text, elements and formulas. Nothing that prints is lost: a command, formula or
 * environment that is not understood is kept as it was written. Tags and classes come from the tables here, never from
 * the passage.
 *
 * @typedef {import("./commands.js").Vocabulary} Vocabulary
 * @typedef {{ tag: string, className?: string, href?: string, children: Piece[] }} Markup
 * @typedef {{ written: string, display: boolean, tex: string, labels: string[] }} Formula
 * @typedef {string | Markup | Formula} Piece
 */
import { macroNamed, REFERENCES, readReferences, SILENT, SILENT_WITH_ARGUMENT } from "./commands.js";
import { isProgramming, prepareFormula } from "./formula.js";
import { ACCENTS, STYLE_COMMANDS, STYLE_SWITCHES, SYMBOLS, withLigatures } from "./symbols.js";
import { Budget, isControlWord, isSpace, spell, TokenStream, tokenize, Untypesettable } from "./tokens.js";

const LONGEST_PASSAGE = 200_000;
const PASSAGE_BUDGET = 500_000;
const DEEPEST_NESTING = 40;

const MATH_CLOSERS = new Map([
  ["$", "$"],
  ["\\(", "\\)"],
  ["\\[", "\\]"],
]);
const DISPLAY_ENVIRONMENT = /^(?:equation|displaymath|align|flalign|alignat|gather|multline|eqnarray)\*?$/;
/** Authors name their own variants of those after them. */
const OWN_DISPLAY_ENVIRONMENT = /^(?!subequations).*(?:equation|multline|eqnarray|dmath)/;
/** Environments whose contents are not prose. */
const DRAWN_ENVIRONMENT = /tikz|picture|tabular|verbatim|listing|minted|tree|^xy|tableau|mathpar|algorithm|^CD$/i;
/** What an option of a list looks like if it says how to number or space the items, and so prints nothing. */
const LIST_SETTINGS = /=|\\(?:roman|alph|arabic)|^\W*(?:\w\W*)?$|sep$|^resume/i;
const LIST_TAGS = new Map([
  ["itemize", "ul"],
  ["enumerate", "ol"],
  ["description", "ul"],
]);

/** @type {(text: string, isBlock?: boolean) => Markup} */
const asWritten = (text, isBlock = false) => ({
  tag: "span",
  className: isBlock ? "as-written block" : "as-written",
  children: [text],
});

/** @type {(className: string, children?: Piece[]) => Markup} */
const span = (className, children = []) => ({ tag: "span", className, children });

class ProseReader {
  /**
   * @param {string[]} tokens
   * @param {Vocabulary} vocabulary
   * @param {Budget} budget
   * @param {number} depth
   */
  constructor(tokens, vocabulary, budget, depth) {
    if (depth > DEEPEST_NESTING) throw new Untypesettable();
    this.stream = new TokenStream(tokens, budget);
    this.vocabulary = vocabulary;
    this.depth = depth;
  }

  /** @returns {Piece[]} */
  read() {
    /** @type {Piece[]} */
    const pieces = [];
    for (let token = this.stream.next(); token !== undefined; token = this.stream.next()) {
      for (const piece of this.#piecesOf(token)) {
        const last = pieces.at(-1);
        if (typeof piece === "string" && typeof last === "string") pieces[pieces.length - 1] = last + piece;
        else pieces.push(piece);
      }
    }
    return pieces.map((piece) => (typeof piece === "string" ? withLigatures(piece) : piece));
  }

  /**
   * @param {string[]} tokens
   * @returns {Piece[]}
   */
  #inner(tokens) {
    return new ProseReader(tokens, this.vocabulary, this.stream.budget, this.depth + 1).read();
  }

  /**
   * @param {string} token
   * @returns {Piece[]}
   */
  #piecesOf(token) {
    const { stream } = this;
    if (isSpace(token)) return [token.indexOf("\n") === token.lastIndexOf("\n") ? " " : span("paragraph")];
    if (MATH_CLOSERS.has(token)) return [this.#delimitedFormula(token)];
    if (token === "~") return ["\u00a0"];
    if (token === "{") {
      stream.insert([token]);
      return this.#inner(stream.argument());
    }
    if (token[0] !== "\\") return [token];
    const macro = macroNamed(token, this.vocabulary, "prose");
    if (!macro) return this.#command(token);
    stream.budget.spend(macro.body.length);
    if (tokenize(macro.body).some(isProgramming)) return [this.#unknown(token)];
    stream.expand(macro);
    return [];
  }

  /**
   * @param {string} token
   * @returns {Piece[]}
   */
  #command(token) {
    const { stream } = this;
    if (SILENT.has(token)) return [];
    if (SILENT_WITH_ARGUMENT.has(token) || token === "\\hspace") {
      stream.accept("*");
      stream.argument();
      return token === "\\hspace" ? [" "] : [];
    }
    if (REFERENCES.has(token)) return this.#references(token);
    const symbol = SYMBOLS.get(isSpace(token.slice(1)) ? "\\ " : token);
    if (symbol !== undefined) {
      if (isControlWord(token) && stream.peek() === " ") stream.next();
      return [symbol];
    }
    const accent = ACCENTS.get(token);
    if (accent) return [`${spell(stream.argument()).replace(/^\\(?=[ij]$)/, "")}${accent}`.normalize()];
    const style = STYLE_COMMANDS.get(token);
    if (style !== undefined) return [span(style, this.#inner(stream.argument()))];
    const switched = STYLE_SWITCHES.get(token);
    if (switched !== undefined) return [span(switched, this.#inner(this.#takeUntil(() => false).tokens))];
    return this.#structure(token);
  }

  /**
   * @param {string} token
   * @returns {Piece[]}
   */
  #structure(token) {
    const { stream } = this;
    switch (token) {
      case "\\begin":
        return [this.#environment(spell(stream.argument()))];
      case "\\par":
        return [span("paragraph")];
      case "\\\\":
      case "\\newline":
        if (stream.peek() === "[") stream.option();
        return [{ tag: "br", children: [] }];
      case "\\ensuremath": {
        const tokens = stream.argument();
        return [this.#formula(tokens, `$${spell(tokens)}$`, false)];
      }
      case "\\texorpdfstring": {
        const printed = this.#inner(stream.argument());
        stream.argument();
        return printed;
      }
      case "\\href":
        stream.argument();
        return this.#inner(stream.argument());
      case "\\url":
        return [asWritten(spell(stream.argument()))];
      case "\\verb": {
        const delimiter = stream.next();
        return [asWritten(spell(this.#takeUntil((next) => next === delimiter).tokens))];
      }
      case "\\cite":
      case "\\citep":
      case "\\citet": {
        const where = stream.option();
        return ["[", spell(stream.argument()), ...(where ? [", ", ...this.#inner(where)] : []), "]"];
      }
      default:
        return [this.#unknown(token)];
    }
  }

  /**
   * A command with the groups that follow it, which may be its arguments.
   * @param {string} token
   * @returns {Markup}
   */
  #unknown(token) {
    const children = /** @type {Piece[]} */ ([asWritten(token)]);
    while (this.stream.peek() === "{") {
      children.push(asWritten("{"), span("", this.#inner(this.stream.argument())), asWritten("}"));
    }
    return span("", children);
  }

  /**
   * @param {string} command
   * @returns {Piece[]}
   */
  #references(command) {
    return readReferences(command, this.stream, this.vocabulary).flatMap(({ text, href }, at) => [
      at > 0 ? ", " : "",
      { tag: href ? "a" : "span", className: "reference", href, children: [text] },
    ]);
  }

  /**
   * Takes tokens up to one that `isEnd`, which is dropped, or else all that are left. A macro that stands for the end of a
   * formula or an environment is expanded on the way.
   * @param {(token: string, braces: number) => boolean} isEnd
   * @returns {{ tokens: string[], ended: boolean }}
   */
  #takeUntil(isEnd) {
    const tokens = [];
    let braces = 0;
    for (let token = this.stream.next(); token !== undefined; token = this.stream.next()) {
      const macro = macroNamed(token, this.vocabulary, "prose");
      if (macro?.parameters === 0 && /^\\(?:begin\b|end\b|[\])])/.test(macro.body)) {
        this.stream.expand(macro);
        continue;
      }
      if (isEnd(token, braces)) return { tokens, ended: true };
      if (token === "{") braces++;
      if (token === "}") braces--;
      tokens.push(token);
    }
    return { tokens, ended: false };
  }

  /**
   * @param {string[]} tokens
   * @param {string} written
   * @param {boolean} display
   * @returns {Piece}
   */
  #formula(tokens, written, display) {
    try {
      return { written, display, ...prepareFormula(tokens, this.vocabulary, this.stream.budget) };
    } catch (error) {
      if (error instanceof Untypesettable) return asWritten(written, display);
      throw error;
    }
  }

  /**
   * @param {string} opener
   * @returns {Piece}
   */
  #delimitedFormula(opener) {
    const second = opener === "$" && this.stream.accept("$") ? "$" : "";
    const closer = MATH_CLOSERS.get(opener);
    const { tokens, ended } = this.#takeUntil((token, braces) => token === closer && braces <= 0);
    const start = opener + second + spell(tokens);
    if (!ended) return asWritten(start);
    if (second) this.stream.accept("$");
    return this.#formula(tokens, start + closer + second, opener === "\\[" || second !== "");
  }

  /**
   * @param {string} name
   * @returns {Piece}
   */
  #environment(name) {
    let open = 1;
    const { tokens, ended } = this.#takeUntil((token) => {
      if (token === "\\begin") open++;
      if (token === "\\end") open--;
      return open === 0;
    });
    const start = `\\begin{${name}}${spell(tokens)}`;
    if (!ended) return asWritten(start, true);
    const written = `${start}\\end{${spell(this.stream.argument())}}`;
    if (DISPLAY_ENVIRONMENT.test(name)) return this.#formula(tokenize(written), written, true);
    if (name === "math") return this.#formula(tokens, written, false);
    if (OWN_DISPLAY_ENVIRONMENT.test(name)) {
      return this.#formula(tokenize(`\\begin{aligned}{}${spell(tokens)}\\end{aligned}`), written, true);
    }
    if (DRAWN_ENVIRONMENT.test(name)) return asWritten(written, true);
    const tag = LIST_TAGS.get(name.replace("*", ""));
    if (!tag) return span("block", this.#inner(tokens));
    return new ProseReader(tokens, this.vocabulary, this.stream.budget, this.depth + 1).#list(tag);
  }

  /**
   * Takes all up to the next `\item` of this list.
   * @returns {{ tokens: string[], ended: boolean }}
   */
  #takeItem() {
    let open = 0;
    return this.#takeUntil((token, braces) => {
      if (token === "\\begin") open++;
      if (token === "\\end") open--;
      return token === "\\item" && open === 0 && braces === 0;
    });
  }

  /**
   * @param {string} tag
   * @returns {Markup}
   */
  #list(tag) {
    const numbering = spell(this.stream.option() ?? []);
    let item = this.#takeItem();
    const children = item.tokens.every(isSpace) ? [] : this.#inner(item.tokens);
    if (!LIST_SETTINGS.test(numbering)) children.unshift(asWritten(`[${numbering}]`));
    while (item.ended) {
      const label = this.stream.option();
      item = this.#takeItem();
      const marker = label ? [span("marker", this.#inner(label)), " "] : [];
      children.push({ tag: "li", className: label && "marked", children: [...marker, ...this.#inner(item.tokens)] });
    }
    if (/\\roman|^\W*i\W*$/.test(numbering)) return { tag, className: "roman", children };
    return { tag, className: /\\alph|^\W*a\W*$/.test(numbering) ? "lettered" : "", children };
  }
}

/** @type {(passage: string, vocabulary: Vocabulary) => Piece[]} */
export const readProse = (passage, vocabulary) => {
  if (passage.length > LONGEST_PASSAGE) return [asWritten(passage, true)];
  try {
    return new ProseReader(tokenize(passage.trim()), vocabulary, new Budget(PASSAGE_BUDGET), 0).read();
  } catch (error) {
    if (error instanceof Untypesettable) return [asWritten(passage, true)];
    throw error;
  }
};
