/**
 * Reads LaTeX as tokens, and expands the author's macros in it. A token is a command, a run of white space, a parameter
 * such as `#1`, or one character. Macros can loop or double their input, so every expansion is paid for from a budget.
 * @typedef {import("../../../core/graph/graph.js").Macro} Macro
 */

/** Says that some LaTeX cannot be typeset, and is to be shown as it was written. */
export class Untypesettable extends Error {}

const COMMENT_OR_TOKEN = /%[^\n]*\n?[ \t]*|\\[A-Za-z@]+|\\.|#[1-9#]|\s+|./gsu;

/** @type {(text: string) => string[]} */
export const tokenize = (text) => (text.match(COMMENT_OR_TOKEN) ?? []).filter((token) => token[0] !== "%");

/** @type {(token: string | undefined) => boolean} */
export const isSpace = (token) => token?.trim() === "";

/** @type {(token: string | undefined) => boolean} */
export const isControlWord = (token) => /^\\[A-Za-z@]/.test(token ?? "");

/**
 * The text of some tokens. A space keeps a command apart from a letter that an expansion has put after it.
 * @type {(tokens: string[]) => string}
 */
export const spell = (tokens) =>
  tokens.map((token, at) => (isControlWord(tokens[at - 1]) && /^[A-Za-z@]/.test(token) ? ` ${token}` : token)).join("");

/** How many more characters may be made. What is spent from a part of a budget is spent from the whole too. */
export class Budget {
  /**
   * @param {number} characters
   * @param {Budget} [whole]
   */
  constructor(characters, whole) {
    this.left = characters;
    this.whole = whole;
  }

  /**
   * @param {number} characters
   * @returns {void}
   */
  spend(characters) {
    this.left -= characters;
    if (this.left < 0) throw new Untypesettable();
    this.whole?.spend(characters);
  }
}

export class TokenStream {
  /** The next token is the last. */
  #stack;

  /**
   * @param {string[]} tokens
   * @param {Budget} budget
   */
  constructor(tokens, budget) {
    this.#stack = tokens.toReversed();
    this.budget = budget;
  }

  /** @returns {string | undefined} */
  next() {
    return this.#stack.pop();
  }

  /** @returns {string | undefined} */
  peek() {
    return this.#stack.at(-1);
  }

  /**
   * Has these tokens be read next.
   * @param {string[]} tokens
   * @returns {void}
   */
  insert(tokens) {
    this.budget.spend(tokens.reduce((sum, token) => sum + token.length, 1));
    for (const token of tokens.toReversed()) this.#stack.push(token);
  }

  /**
   * Takes the next token if it is this one.
   * @param {string} token
   * @returns {boolean}
   */
  accept(token) {
    return this.peek() === token && this.next() === token;
  }

  /** @returns {void} */
  skipSpace() {
    while (isSpace(this.peek())) this.next();
  }

  /**
   * Takes all up to a `closer` that stands outside braces, and drops the closer.
   * @param {string} closer
   * @returns {string[]}
   */
  #until(closer) {
    const tokens = [];
    let depth = 0;
    for (let token = this.next(); token !== closer || depth > 0; token = this.next()) {
      if (token === undefined) throw new Untypesettable();
      if (token === "{") depth++;
      if (token === "}") depth--;
      tokens.push(token);
    }
    return tokens;
  }

  /**
   * Takes one token, or a group without its braces.
   * @returns {string[]}
   */
  argument() {
    this.skipSpace();
    const token = this.next();
    if (token === undefined || token === "}") throw new Untypesettable();
    return token === "{" ? this.#until("}") : [token];
  }

  /**
   * Takes an argument in square brackets, if one follows.
   * @returns {string[] | undefined}
   */
  option() {
    if (isSpace(this.peek()) && this.#stack.at(-2) === "[") this.next();
    return this.accept("[") ? this.#until("]") : undefined;
  }

  /**
   * Replaces the arguments of a macro, whose name has been taken, with its body.
   * @param {Macro} macro
   * @returns {void}
   */
  expand({ parameters, optional, body }) {
    this.budget.spend(body.length + (optional?.length ?? 0));
    const values = optional === undefined ? [] : [this.option() ?? tokenize(optional)];
    while (values.length < parameters) values.push(this.argument());
    for (const token of tokenize(body).reverse()) {
      const value = token[0] === "#" ? values[Number(token[1]) - 1] : undefined;
      this.insert(value ?? [token]);
    }
  }
}
