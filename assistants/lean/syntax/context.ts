// Which of the commands above a declaration apply to it. People approve a statement by reading it with these, so one that
// does not apply misleads as much as one that is missing. Where the text leaves a doubt, the command is kept.
import { masked, withoutComments } from "./mask.js";

const OPENING = "({[⦃";
const CLOSING = ")}]⦄";
const WORD = /[\p{L}_][\p{L}\p{N}_'!?]*|«[^»]*»/gu;
/** A word after a dot is a field, and no variable. */
const LEADING_WORD = new RegExp(`(?<![\\p{L}\\p{N}_'!?.])(?:${WORD.source})`, "gu");

const OPENS_SCOPE = /^(?:section|namespace|mutual)\b/;
const CLOSES_SCOPE = /^end\b/;
/** An `open` that has more after its `in` was for that term or tactic alone. */
const LOCAL = /^(?:variable|include|omit|open(?![\s\S]*\sin\s)|attribute\s+\[local)\b/;
const NOTATION = /^(?:(local)\s+|scoped\s+)?(?:notation3?|infix[lr]?|prefix|postfix)\b/;
const MODIFIER = /^(?:@\[|(?:private|protected|noncomputable)$)/;
/** It holds for the next command alone. */
const FOR_NEXT = /\bin$/;

/** Lean's layout is free, so each of these starts a command wherever it stands outside brackets. */
const KEYWORDS = [
  "variable|include|omit|open|attribute|section|namespace|mutual|end|universe|export|set_option",
  "theorem|lemma|def|abbrev|instance|example|structure|class|inductive|axiom|opaque|private|protected|noncomputable",
  NOTATION.source.slice(1),
].join("|");
const KEYWORD = `(?<![\\p{L}\\p{N}_'!?.«])(?:${KEYWORDS})(?![\\p{L}\\p{N}_'!?.])`;
const START_OR_BRACKET = new RegExp(`${KEYWORD}|^[#a-z]|@(?=\\[)|[({[⦃)}\\]⦄]`, "gmu");

function commandsOf(text: string): string[] {
  const starts: number[] = [];
  let brackets = 0;
  for (const { 0: found, index } of masked(text).matchAll(START_OR_BRACKET)) {
    // Notation may leave a bracket open, as in `[0, 1[`. A keyword at the margin ends that.
    if (found.length > 1 && text[index - 1] === "\n") brackets = 0;
    if (OPENING.includes(found)) brackets++;
    else if (CLOSING.includes(found)) brackets = Math.max(0, brackets - 1);
    else if (brackets === 0) starts.push(index);
  }
  return starts.map((start, at) => withoutComments(text.slice(start, starts[at + 1])).trim());
}

/** How many scopes a command opens or closes: `namespace A.B` opens two. */
function scopesOf(command: string): number {
  const [, name = ""] = command.split(/\s+/);
  return name.split(".").length;
}

/** The commands that are still in force at the end of a text. */
function commandsInForce(above: string): string[] {
  let inForce: { command: string; depth: number }[] = [];
  let depth = 0;
  for (const command of commandsOf(above)) {
    const isNext = !FOR_NEXT.test(command) && !MODIFIER.test(command);
    while (isNext && FOR_NEXT.test(inForce.at(-1)?.command ?? "")) inForce.pop();
    const notation = NOTATION.exec(command);
    if (OPENS_SCOPE.test(command)) {
      depth += scopesOf(command);
    } else if (CLOSES_SCOPE.test(command)) {
      depth = Math.max(0, depth - scopesOf(command));
      inForce = inForce.filter((one) => one.depth <= depth);
    } else if (notation) {
      inForce.push({ command, depth: notation[1] ? depth : 0 });
    } else if (LOCAL.test(command)) {
      inForce.push({ command, depth });
    }
  }
  return inForce.map(({ command }) => command);
}

interface Binder {
  text: string;
  /** The variables that it declares, and the words of their type. */
  names: string[];
  words: string[];
  /** Its type may bind names of its own, as `∀ i, Field (R i)` does, which are then no variables. */
  mayBind: boolean;
}

const NAMED_INSTANCE = new RegExp(`^\\[\\s*(?:${WORD.source})\\s*:`, "u");

function binderOf(text: string): Binder {
  const isAnonymous = text.startsWith("[") && !NAMED_INSTANCE.test(text);
  const [head = "", ...rest] = isAnonymous ? ["", text] : text.split(":");
  const type = rest.join(":");
  const names = (head.match(WORD) ?? []).filter((name) => name !== "_");
  return { text, names, words: type.match(LEADING_WORD) ?? [], mayBind: /[,:|↦]|=>/.test(type) };
}

function bindersOf(command: string): Binder[] {
  const binders: Binder[] = [];
  let depth = 0;
  let text = "";
  for (const character of command) {
    if (OPENING.includes(character)) depth++;
    if (depth > 0) text += character;
    if (!CLOSING.includes(character) || --depth > 0) continue;
    binders.push(binderOf(text.replace(/\s+/g, " ")));
    text = "";
  }
  return binders;
}

/** The binder without the variables that are not mentioned: `{r s : T}` may become `{r : T}`. */
function narrowed({ text, names }: Binder, mentioned: ReadonlySet<string>): string {
  const kept = names.filter((name) => mentioned.has(name));
  const colon = text.indexOf(":");
  return kept.length === 0 || colon < 0 ? text : `${text[0]}${kept.join(" ")} ${text.slice(colon)}`;
}

/** Lean takes the variables that are mentioned, those that their types mention, and each instance on these alone. */
function bindersUsed(binders: readonly Binder[], mentioned: Set<string>): Map<Binder, string> {
  const declared = new Set(binders.flatMap(({ names }) => names));
  const used = new Set<Binder>();
  for (const binder of binders.toReversed()) {
    if (!binder.names.some((name) => mentioned.has(name))) continue;
    used.add(binder);
    for (const word of binder.words) mentioned.add(word);
  }
  for (const binder of binders.filter(({ text }) => text.startsWith("["))) {
    const variables = binder.words.filter((word) => declared.has(word));
    if (!binder.mayBind && !variables.every((word) => mentioned.has(word))) continue;
    used.add(binder);
    for (const name of binder.names) mentioned.add(name);
  }
  return new Map([...used].map((binder) => [binder, narrowed(binder, mentioned)]));
}

function usesNotation(declaration: string, command: string): boolean {
  const [pattern = ""] = command.split("=>");
  return [...pattern.matchAll(/"([^"]*)"/g)].every(([, token = ""]) => declaration.includes(token.trim()));
}

/** Leaves out the notations that are used neither in the text nor by a later notation that is. */
function withoutIdleNotation(commands: readonly string[], text: string): string[] {
  const kept: string[] = [];
  let using = text;
  for (const command of commands.toReversed()) {
    if (NOTATION.test(command)) {
      if (!usesNotation(using, command)) continue;
      using += `\n${command}`;
    }
    kept.push(command);
  }
  return kept.reverse();
}

export function contextOf(declaration: string, above: string): string[] {
  const inForce = commandsInForce(above);
  const variables = new Map(inForce.filter((one) => one.startsWith("variable")).map((one) => [one, bindersOf(one)]));
  const binders = [...variables.values()].flat();
  const code = withoutComments(declaration);
  const withBinders = [code, ...binders.map(({ text }) => text)].join("\n");
  const commands = withoutIdleNotation(inForce, withBinders);
  const mentioning = commands.filter((one) => one.startsWith("include") || NOTATION.test(one));
  const used = bindersUsed(binders, new Set([code, ...mentioning].join("\n").match(WORD)));
  return commands.flatMap((command) => {
    const kept = variables.get(command)?.flatMap((binder) => used.get(binder) ?? []);
    if (!kept) return [command];
    return kept.length > 0 ? [`variable ${kept.join(" ")}`] : [];
  });
}
