/** Reads `\begin` and `\end`. Each environment is a group, so what is defined in it ends with it. */
import { readCall } from "./calls.js";
import { COUNTER } from "./commands.js";
import type { ReadingContext } from "./context.js";
import type { BeginEvent, EndEvent, LatexEvent } from "./events.js";
import type { Definition } from "./macros.js";
import type { LatexToken, Scanner } from "./tokens.js";

const VERBATIM = /^(?:[vV]erbatim\*?|lstlisting|minted|alltt|filecontents\*?)$/;
/** thmtools' `\begin{restatable}[title]{theorem}{name}`. */
const RESTATABLE = /^restatable\*?$/;

/** What the start of an environment of the author's does. */
interface Opening {
  hides: boolean;
  /** The title that it gives to the statement or proof that it begins, if it begins one. */
  title?: string;
  /** Its labels and other annotations, and the text that it takes from its arguments. */
  content: LatexEvent[];
}

const PLAIN: Opening = { hides: false, content: [] };

/** Whether it sets a counter, or defines how one is printed. */
function affectsNumbers({ tokens, body }: Definition): boolean {
  return tokens.some(({ text }) => COUNTER.test(text)) || /\\(?:def|renewcommand)\*?[\s{]*\\the[A-Za-z]/.test(body);
}

export class EnvironmentReader {
  /** The environment that the open `restatable` stands for. */
  private restated = "";
  private lastEdge: BeginEvent | EndEvent | undefined;

  constructor(private readonly context: ReadingContext) {}

  begin(scanner: Scanner, token: LatexToken, name: string): void {
    const { declarations, emit } = this.context;
    const { file, start } = token;
    if (declarations.isHidden(name)) {
      scanner.rawUntilEnd(name, token);
      return;
    }
    if (VERBATIM.test(name)) {
      emit({ kind: "text", file, start, text: `\\begin{${name}}${scanner.rawUntilEnd(name, token)}` });
      return;
    }
    declarations.macros.beginGroup();
    const opening = this.runOpening(scanner, token, name);
    if (opening.hides) scanner.rawUntilEnd(name, token);
    if (opening.hides || !this.emitEdge(this.readHead(scanner, token, name, opening))) declarations.macros.endGroup();
    else for (const event of opening.content) emit(event);
  }

  end(token: LatexToken, written: string): void {
    const { file, start } = token;
    const name = RESTATABLE.test(written) ? this.restated : written;
    const isEmitted = this.emitEdge({ kind: "end", file, start, name, text: `\\end{${name}}` });
    if (!isEmitted) return;
    this.runClosing(token, name);
    this.context.declarations.macros.endGroup();
  }

  private readHead(scanner: Scanner, { file, start }: LatexToken, written: string, opening: Opening): BeginEvent {
    const isRestatable = RESTATABLE.test(written);
    const title = isRestatable ? (scanner.option() ?? "") : opening.title || this.readTitle(scanner, written);
    if (isRestatable) this.restated = scanner.argument() ?? "";
    const restating = isRestatable ? { restatedBy: `\\${scanner.argument()?.trim()}` } : {};
    const name = isRestatable ? this.restated : written;
    const text = title ? `\\begin{${name}}[${title}]` : `\\begin{${name}}`;
    return { kind: "begin", file, start, name, title, text, end: scanner.end, ...restating };
  }

  /** A proof's title is never shown. Its macros are expanded, since they may build the label of what it proves. */
  private readTitle(scanner: Scanner, name: string): string {
    const { declarations, evaluator } = this.context;
    const { macros } = declarations;
    if (declarations.isProof(name))
      return evaluator.option(scanner) ?? evaluator.valueOf(macros.current("\\proofname")?.tokens ?? []);
    const style = declarations.styleOf(name);
    if (!style) return "";
    const given = macros.current(style.titleMacro ?? "");
    return scanner.option() ?? (given?.isGenerated ? given.body : "");
  }

  /**
   * Where one call of a macro begins or ends a statement twice running, it does so in both branches of a condition that
   * is not worked out. The second is not emitted.
   */
  private emitEdge(edge: BeginEvent | EndEvent): boolean {
    const last = this.lastEdge;
    const isRepeat = last?.start === edge.start && last.file === edge.file && last.kind === edge.kind;
    if (isRepeat && last.name === edge.name && this.context.declarations.isStatementOrProof(edge.name)) return false;
    this.lastEdge = edge;
    this.context.emit(edge);
    return true;
  }

  /**
   * Runs the start of an environment of the author's, where that may hide it, may affect numbers, or may give a statement
   * its title or label. In the usual wrapper, whose only argument is the optional title, there is nothing more to learn.
   */
  private runOpening(scanner: Scanner, token: LatexToken, name: string): Opening {
    const { declarations, evaluator, runAside } = this.context;
    const definition = declarations.openingOf(name);
    if (!definition?.parameters) return PLAIN;
    // The verbatim package's `\comment` hides the rest of the environment, unless it has been given another meaning.
    const isArmed = (): boolean => declarations.macros.current("\\comment") === undefined;
    const mayHide = definition.tokens.some(({ text }) => text === "\\comment") && isArmed();
    const hasArguments = definition.parameters.some(({ kind }) => kind === "mandatory");
    const mayName = hasArguments && declarations.isStatementOrProof(name);
    if (!mayHide && !mayName && !affectsNumbers(definition)) return PLAIN;
    const call = readCall(scanner, { ...token, end: scanner.end }, definition.parameters);
    if (!call) return PLAIN;

    const events = runAside(token, evaluator.expansionOf(call, definition));
    const begun = events.filter((event) => event.kind === "begin");
    const unended = begun.length - events.filter(({ kind }) => kind === "end").length;
    for (let count = 0; count < unended; count++) declarations.macros.endGroup();
    return {
      hides: isArmed() && events.some((event) => event.kind === "text" && event.text === "\\comment"),
      title: begun.find((event) => declarations.isStatementOrProof(event.name))?.title,
      content: events.filter(({ kind, start }) => kind === "annotation" || start > token.start),
    };
  }

  /** Runs the end of an environment of the author's, where that may affect numbers. */
  private runClosing(token: LatexToken, name: string): void {
    const { declarations, evaluator, runAside } = this.context;
    const definition = declarations.closingOf(name);
    if (!definition || !affectsNumbers(definition)) return;
    // The groups of the environments that it ends were not kept open.
    for (const { text } of definition.tokens) {
      if (text === "\\end" || text === "\\endgroup") declarations.macros.beginGroup();
    }
    runAside(token, evaluator.expansionOf({ token, values: [], written: () => [] }, definition));
  }
}
