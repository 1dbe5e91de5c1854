/**
 * The part of TeX that turns tokens into other tokens: the author's macros, conditionals, `\csname`, `\expandafter` and
 * loops over lists. Each step reads a command's arguments from a scanner, and puts the result back in front of it.
 */
import { type Budget, sizeOf } from "./budget.js";
import { type Call, enclosed, readCall, substitute } from "./calls.js";
import { CHOICES, type Choice, type Facts } from "./choices.js";
import { BUILT_IN } from "./commands.js";
import { Conditionals } from "./conditionals.js";
import type { Declarations } from "./declarations.js";
import { type Definition, NOTHING } from "./macros.js";
import { MANDATORY } from "./parameters.js";
import { Roles } from "./roles.js";
import { isBlank, type LatexToken, Scanner, textOf, tokensAt } from "./tokens.js";

/** A macro that has come through this many others stays as it is, and so does an argument within this many others. */
export const DEEPEST = 100;

/** What the evaluator knows of the files around the document. */
export interface Job {
  /** The stem of the document's own file. */
  name: string;
  fileExists: (name: string) => boolean;
}

export class Evaluator {
  readonly conditionals: Conditionals;
  readonly roles: Roles;
  private readonly facts: Facts;
  private nesting = 0;

  constructor(
    private readonly declarations: Declarations,
    private readonly budget: Budget,
    private readonly job: Job,
  ) {
    this.conditionals = new Conditionals(declarations);
    this.roles = new Roles(declarations, budget);
    this.facts = {
      valueOf: (tokens) => this.valueOf(tokens),
      isDefined: (command) => this.isDefined(command),
      condition: (name) => declarations.conditions.get(`\\if${name}`),
      toggle: (name) => declarations.toggles.get(name),
      fileExists: job.fileExists,
    };
  }

  /** The definition of a macro of the author's that can be expanded. */
  definitionOf(token: LatexToken): Definition | undefined {
    const { macros } = this.declarations;
    const definition = macros.current(token.text);
    if (!definition?.parameters || token.depth >= DEEPEST) return undefined;
    if (BUILT_IN.test(token.text) && !macros.isTakenOver(token.text)) return undefined;
    return this.roles.of(token, definition) === "recursive" ? undefined : definition;
  }

  expansionOf(call: Call, { tokens }: Definition): LatexToken[] {
    return substitute(call, tokens, (piece) => this.budget.spend(sizeOf(piece) + 1, call.token));
  }

  /** Replaces a call of the author's macro by its expansion. Like the next method, it says whether it did. */
  expandMacro(scanner: Scanner, token: LatexToken): boolean {
    const definition = this.definitionOf(token);
    const call = definition?.parameters && readCall(scanner, token, definition.parameters);
    if (call) scanner.putBack(this.expansionOf(call, definition));
    return call !== undefined;
  }

  /** Carries out a command of TeX or of a package that only yields tokens. */
  expandPrimitive(scanner: Scanner, token: LatexToken): boolean {
    const choice = CHOICES.get(token.text);
    if (choice) return this.choose(scanner, token, choice);
    switch (token.text) {
      case "\\else":
      case "\\fi":
        return this.conditionals.continue(scanner, token);
      case "\\csname":
        return this.putCommand(scanner, token, scanner.until("\\endcsname"));
      case "\\csuse":
      case "\\@nameuse":
        return this.putCommand(scanner, token, scanner.group());
      case "\\expandafter":
        return this.expandAfter(scanner);
      case "\\@ifstar":
        return this.chooseByNext(scanner, token, () => scanner.star());
      case "\\@ifnextchar": {
        const wanted = scanner.single()?.text ?? "";
        return this.chooseByNext(scanner, token, () => scanner.comesNext(wanted));
      }
      case "\\docsvlist":
        return this.loop(scanner, token, tokensAt(token, "\\do"));
      case "\\forcsvlist":
        return this.loop(scanner, token, scanner.operand() ?? []);
      case "\\jobname":
        scanner.putBack([{ ...token, kind: "text", text: this.job.name }]);
        return true;
      case "\\unless": {
        const opener = scanner.take(({ text }) => this.conditionals.opens(text));
        if (!opener) return false;
        const value = this.decide(scanner, opener);
        this.conditionals.begin(scanner, opener, value === undefined ? undefined : !value);
        return true;
      }
      default:
        if (!this.conditionals.opens(token.text)) return false;
        this.conditionals.begin(scanner, token, this.decide(scanner, token));
        return true;
    }
  }

  /** Expands all that can be expanded, as `\edef` does. */
  expandFully(tokens: readonly LatexToken[]): LatexToken[] {
    const command = tokens.find(({ kind }) => kind === "command");
    if (!command || this.nesting >= DEEPEST) return [...tokens];
    this.budget.spend(tokens.length, command);
    this.nesting++;
    // TeX skips the space that ends a macro's name.
    const isMacro = (token: LatexToken | undefined): boolean =>
      this.declarations.macros.current(token?.text ?? "") !== undefined;
    const scanner = Scanner.of(
      command.file,
      tokens.filter((token, at) => !isBlank(token) || !isMacro(tokens[at - 1])),
    );
    const result: LatexToken[] = [];
    for (let token = scanner.next(); token; token = scanner.next()) {
      if (token.text === "\\noexpand") result.push(scanner.next() ?? token);
      else if (token.kind !== "command" || !this.expandOnce(scanner, token)) result.push(token);
    }
    this.nesting--;
    return result;
  }

  /** The name, label or path that some tokens spell. */
  valueOf(tokens: readonly LatexToken[]): string {
    return textOf(this.expandFully(tokens)).trim();
  }

  /** The value of the next `{...}`. */
  argument(scanner: Scanner): string | undefined {
    const tokens = scanner.group();
    return tokens && this.valueOf(tokens);
  }

  /** The value of the next `[...]`. */
  option(scanner: Scanner): string | undefined {
    const tokens = scanner.between("[", "]");
    return tokens && this.valueOf(tokens);
  }

  /** A title in plain words, if its macros come to that, and otherwise as it is written. */
  title(tokens: readonly LatexToken[]): string {
    const expanded = this.expandFully(tokens);
    return textOf(expanded.some(({ kind }) => kind === "command") ? tokens : expanded);
  }

  private expandOnce(scanner: Scanner, token: LatexToken): boolean {
    return this.expandPrimitive(scanner, token) || this.expandMacro(scanner, token);
  }

  /** The commands of packages that are not read count as undefined. A label (`\r@name`) may come later, so it counts. */
  private isDefined(command: string): boolean {
    const { counters, conditions } = this.declarations;
    const name = command.slice(1);
    if (name === "chapter" || name === "c@chapter") return counters.hasChapters;
    if (name.startsWith("c@")) return !Number.isNaN(counters.valueOf(name.slice("c@".length)));
    const definition = this.declarations.macros.current(command);
    if (definition) return !NOTHING.test(definition.body);
    return (
      name.startsWith("r@") || BUILT_IN.test(command) || conditions.has(command) || this.declarations.isDeclared(name)
    );
  }

  /** Reads the test of a conditional, if it is one that can be worked out. */
  private decide(scanner: Scanner, { text: command }: LatexToken): boolean | undefined {
    if (command === "\\ifdefined") return this.isDefined(scanner.single()?.text ?? "");
    if (command === "\\ifx") return this.compare(scanner);
    if (command === "\\ifnum") return this.compareNumbers(scanner);
    if (command === "\\if") return this.compareDigits(scanner);
    if (command !== "\\ifcsname") return this.declarations.conditions.get(command);
    const name = scanner.until("\\endcsname");
    return name && this.isDefined(`\\${this.valueOf(name)}`);
  }

  /** Takes a number that `pattern` matches, whether it is written out or a macro stands for it. */
  private takeNumber(scanner: Scanner, pattern: RegExp): number | undefined {
    const bodyOf = ({ text }: LatexToken): string => this.declarations.macros.current(text)?.body.trim() ?? "";
    const macro = scanner.take((token) => pattern.exec(bodyOf(token))?.[0] === bodyOf(token));
    const written = macro ? bodyOf(macro) : scanner.takeText(pattern)?.text;
    return written === undefined ? undefined : Number(written);
  }

  /** `\ifnum\draft=1`. */
  private compareNumbers(scanner: Scanner): boolean | undefined {
    const left = this.takeNumber(scanner, /^\s*-?\d+/);
    if (left === undefined) return undefined;
    const relation = scanner.takeText(/^\s*[<=>]/)?.text.trim();
    const right = relation ? this.takeNumber(scanner, /^\s*-?\d+/) : undefined;
    return right === undefined ? undefined : relation === "<=>"[Math.sign(left - right) + 1];
  }

  /** `\if1\blind`, and the `\if0` that puts text out of use because no other 0 comes after it. */
  private compareDigits(scanner: Scanner): boolean | undefined {
    const left = this.takeNumber(scanner, /^\d/);
    if (left === undefined) return undefined;
    const right = this.takeNumber(scanner, /^\d/);
    if (right !== undefined) return left === right;
    const next = scanner.next();
    if (next) scanner.putBack([next]);
    return next?.kind === "command" && !BUILT_IN.test(next.text) ? undefined : false;
  }

  private compare(scanner: Scanner): boolean | undefined {
    const first = scanner.single()?.text ?? "";
    const second = scanner.single()?.text ?? "";
    if (first === second) return true;
    if (!first.startsWith("\\") || !second.startsWith("\\")) return false;
    if (NOTHING.test(first)) return !this.isDefined(second);
    if (NOTHING.test(second)) return !this.isDefined(first);
    const [one, other] = [first, second].map((name) =>
      /^\\@?empty$/.test(name) ? "" : this.declarations.macros.current(name)?.body,
    );
    return one === undefined || other === undefined ? undefined : one === other;
  }

  private choose(scanner: Scanner, token: LatexToken, { operands, branches, test }: Choice): boolean {
    const call = readCall(scanner, token, Array(operands + branches.length).fill(MANDATORY));
    if (!call) return false;
    this.budget.spend(
      call.values.reduce((size, value) => size + value.length, 0),
      token,
    );
    const outcome = test(call.values.slice(0, operands), this.facts);
    if (outcome === undefined) scanner.putBack(call.written());
    else if (branches.includes(outcome)) scanner.putBack(call.values[operands + branches.indexOf(outcome)] ?? []);
    return outcome !== undefined;
  }

  /** Chooses between two arguments by what comes after them. */
  private chooseByNext(scanner: Scanner, token: LatexToken, test: () => boolean): boolean {
    const ifTrue = scanner.operand() ?? [];
    const ifFalse = scanner.operand() ?? [];
    this.budget.spend(ifTrue.length + ifFalse.length, token);
    scanner.putBack(test() ? ifTrue : ifFalse);
    return true;
  }

  private putCommand(scanner: Scanner, token: LatexToken, name: LatexToken[] | undefined): boolean {
    if (name) scanner.putBack([{ ...token, text: `\\${this.valueOf(name)}`, depth: token.depth + 1 }]);
    return name !== undefined;
  }

  private expandAfter(scanner: Scanner): boolean {
    if (this.nesting >= DEEPEST) return false;
    const first = scanner.take(() => true);
    const second = scanner.take(({ kind }) => kind === "command");
    this.nesting++;
    if (second && !this.expandOnce(scanner, second)) scanner.putBack([second]);
    this.nesting--;
    if (first) scanner.putBack([first]);
    return true;
  }

  /** Puts `handler{item}` for each item of the comma-separated list that comes next. */
  private loop(scanner: Scanner, token: LatexToken, handler: LatexToken[]): boolean {
    const list = Scanner.of(token.file, [...(scanner.group() ?? []), ...tokensAt(token, ",")]);
    const calls: LatexToken[][] = [];
    for (let item = list.until(","); item; item = list.until(",")) {
      const text = textOf(item).trim();
      this.budget.spend(handler.length + item.length + 1, token);
      if (text) calls.push([...handler, ...enclosed(token, "{", tokensAt(token, text), "}")]);
    }
    scanner.putBack(calls.flat());
    return true;
  }
}
