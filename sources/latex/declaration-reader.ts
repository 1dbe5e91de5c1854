/** Reads the commands that declare theorems, counters and switches into `Declarations`. */
import { COUNTER, NEW_THEOREM, SWITCH, VISIBILITY } from "./commands.js";
import type { Declarations } from "./declarations.js";
import type { Evaluator } from "./evaluator.js";
import { makeStyle } from "./styles.js";
import { type LatexToken, type Scanner, tokensAt } from "./tokens.js";

export class DeclarationReader {
  constructor(
    private readonly declarations: Declarations,
    private readonly evaluator: Evaluator,
  ) {}

  /** If `token` declares something, reads the whole declaration. */
  read(scanner: Scanner, token: LatexToken): boolean {
    const command = token.text;
    const condition = this.declarations.conditionSetBy(command);
    if (condition) this.declarations.conditions.set(condition, command.endsWith("true"));
    else if (SWITCH.test(command)) this.readSwitch(scanner, command);
    else if (NEW_THEOREM.test(command)) this.readNewTheorem(scanner, command);
    else if (command === "\\declaretheorem") this.readDeclareTheorem(scanner, token);
    else if (COUNTER.test(command)) this.readCounter(scanner, command);
    else if (VISIBILITY.test(command)) this.readVisibility(scanner, command);
    else return false;
    return true;
  }

  private name(scanner: Scanner): string {
    return this.evaluator.argument(scanner) ?? "";
  }

  private readVisibility(scanner: Scanner, command: string): void {
    const { hidden } = this.declarations;
    if (command.startsWith("\\exclude")) hidden.add(this.name(scanner));
    else hidden.delete(this.name(scanner));
  }

  /** `\newif`, and the toggles and booleans of etoolbox and ifthen. A boolean is a `\newif` by another name. */
  private readSwitch(scanner: Scanner, command: string): void {
    const { conditions, toggles } = this.declarations;
    if (command === "\\newif") {
      conditions.set(scanner.operand()?.[0]?.text ?? "", false);
      return;
    }
    const values = command.includes("toggle") ? toggles : conditions;
    const name = (values === toggles ? "" : "\\if") + this.name(scanner);
    if (command.startsWith("\\set")) values.set(name, this.name(scanner) === "true");
    else if (!command.startsWith("\\provide") || !values.has(name)) values.set(name, command.endsWith("true"));
  }

  /** `\newtheorem{name}[shared counter]{Title}[parent counter]`, and its likes from other packages. */
  private readNewTheorem(scanner: Scanner, command: string): void {
    const starred = scanner.star();
    scanner.option();
    const name = this.name(scanner);
    const shared = this.evaluator.option(scanner);
    const title = scanner.group();
    const parent = this.evaluator.option(scanner);
    const word = title ? this.evaluator.title(title) : name;
    const [only, ...others] = title ?? [];
    const titleMacro = only?.kind === "command" && others.length === 0 ? only.text : undefined;
    this.declarations.declareTheorem(name, makeStyle(word, starred ? undefined : name, titleMacro));
    if (starred) return;
    if (shared) this.declarations.counters.share(name, shared);
    else if (command === "\\newtheorem") this.declarations.counters.declare(name, parent);
  }

  /** thmtools' `\declaretheorem[options]{names}[options]`. */
  private readDeclareTheorem(scanner: Scanner, token: LatexToken): void {
    const before = scanner.option();
    const names = this.name(scanner).split(",");
    const options = [before, scanner.option()].join(",");
    const option = (keys: string): string | undefined => {
      const [, braced, bare] = new RegExp(`\\b(?:${keys})\\s*=\\s*(?:\\{([^{}]*)\\}|([^,]*))`).exec(options) ?? [];
      return (braced ?? bare)?.trim();
    };
    const isNumbered = option("numbered") !== "no" && !/(?:^|,)\s*unnumbered\b/.test(options);
    const shared = option("sibling|numberlike|sharenumber");
    const parent = option("numberwithin|parent|within");
    const heading = option("name|title|heading");
    for (const name of names.map((written) => written.trim())) {
      const title = this.evaluator.title(tokensAt(token, heading ?? name));
      this.declarations.declareTheorem(name, makeStyle(title, isNumbered ? name : undefined));
      if (shared) this.declarations.counters.share(name, shared);
      else this.declarations.counters.declare(name, parent);
    }
  }

  private readCounter(scanner: Scanner, command: string): void {
    const { counters } = this.declarations;
    const starred = scanner.star();
    scanner.option();
    const name = this.name(scanner);
    if (command.endsWith("stepcounter")) {
      counters.step(name);
      counters.hasOwnAnchor ||= command === "\\refstepcounter";
    } else if (command === "\\newcounter") {
      counters.declare(name);
      counters.resetWith(name, this.evaluator.option(scanner) ?? "");
    } else {
      const other = this.name(scanner);
      if (command === "\\setcounter") counters.set(name, this.numberOf(other));
      else if (command === "\\addtocounter") counters.set(name, counters.valueOf(name) + this.numberOf(other));
      else if (command === "\\newaliascnt") counters.share(name, other);
      else if (command === "\\counterwithout") counters.numberWithout(name, other);
      else if (command === "\\@addtoreset" || starred) counters.resetWith(name, other);
      else counters.numberWithin(name, other);
    }
  }

  /** A whole number, or the `\value` of a counter. Anything else is NaN. */
  private numberOf(text: string): number {
    const [, counter] = /^\\(?:value|arabic)\s*\{([^{}]*)\}$/.exec(text) ?? [];
    if (counter) return this.declarations.counters.valueOf(counter);
    return /^[+-]?\d+$/.test(text) ? Number(text) : Number.NaN;
  }
}
