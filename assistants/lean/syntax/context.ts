// Which of the commands above a declaration apply to it. People approve a statement by reading it with these, so one that
// does not apply misleads as much as one that is missing. Where the text leaves a doubt, the command is kept.
import { masked, withoutComments } from "./mask.js";

/** A command that starts at the margin, with its indented lines. */
const COMMAND = /^\S.*(?:\n[ \t]+\S.*)*/gm;
const OPENS_SCOPE = /^(?:@\[.*?\]\s*)?(?:(?:noncomputable|public|meta) )*(?:section|namespace|mutual)\b/;
const CLOSES_SCOPE = /^end\b/;
const LOCAL = /^(?:variable|include|omit|open|attribute \[local)\b/;
const NOTATION = /^(?:@\[.*?\]\s*)?(local |scoped )?(?:notation3?|infix[lr]?|prefix|postfix)\b/;
/** It holds for the next command alone. */
const FOR_NEXT = /\bin$/;
const WORD = /[\p{L}_][\p{L}\p{N}_'!?]*|«[^»]*»/gu;
const OPENING = "({[⦃";
const CLOSING = ")}]⦄";

/** The commands that are still in force at the end of a text. */
function commandsInForce(above: string): string[] {
  const text = withoutComments(above);
  const commands = [...masked(above).matchAll(COMMAND)];
  const plainLines = text.split("\n");
  const inForce: { command: string; depth: number }[] = [];
  let depth = 0;
  let line = 0;
  let read = 0;
  for (const { 0: hidden, index } of commands) {
    for (; read < index; read++) if (above[read] === "\n") line++;
    const command = plainLines
      .slice(line, line + hidden.split("\n").length)
      .join("\n")
      .trim();
    while (FOR_NEXT.test(inForce.at(-1)?.command ?? "") && !FOR_NEXT.test(command) && !command.startsWith("@["))
      inForce.pop();
    const notation = NOTATION.exec(command);
    if (OPENS_SCOPE.test(command)) depth++;
    else if (CLOSES_SCOPE.test(command)) depth--;
    else if (notation) inForce.push({ command, depth: notation[1] === "local " ? depth : 0 });
    else if (LOCAL.test(command)) inForce.push({ command, depth });
    if (CLOSES_SCOPE.test(command)) inForce.splice(0, inForce.length, ...inForce.filter((one) => one.depth <= depth));
  }
  return inForce.map(({ command }) => command);
}

interface Binder {
  text: string;
  /** The variables that it declares, and the words of their type. */
  names: string[];
  words: string[];
}

function binderOf(text: string): Binder {
  const [head = "", ...type] = text.split(":");
  const isAnonymous = text.startsWith("[") && type.length === 0;
  const names = isAnonymous ? [] : (head.match(WORD) ?? []);
  return { text, names, words: (isAnonymous ? head : type.join(":")).match(WORD) ?? [] };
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
    if (binder.words.every((word) => !declared.has(word) || mentioned.has(word))) used.add(binder);
  }
  return new Map([...used].map((binder) => [binder, narrowed(binder, mentioned)]));
}

function usesNotation(declaration: string, command: string): boolean {
  const [pattern = ""] = command.split("=>");
  return [...pattern.matchAll(/"([^"]*)"/g)].every(([, token = ""]) => declaration.includes(token.trim()));
}

export function contextOf(declaration: string, above: string): string[] {
  const inForce = commandsInForce(above);
  const variables = new Map(inForce.filter((one) => one.startsWith("variable")).map((one) => [one, bindersOf(one)]));
  const binders = [...variables.values()].flat();
  const code = withoutComments(declaration);
  const withBinders = [code, ...binders.map(({ text }) => text)].join("\n");
  const commands = inForce.filter((one) => !NOTATION.test(one) || usesNotation(withBinders, one));
  const mentioning = commands.filter((one) => one.startsWith("include") || NOTATION.test(one));
  const used = bindersUsed(binders, new Set([code, ...mentioning].join("\n").match(WORD)));
  return commands.flatMap((command) => {
    const kept = variables.get(command)?.flatMap((binder) => used.get(binder) ?? []);
    if (!kept) return [command];
    return kept.length > 0 ? [`variable ${kept.join(" ")}`] : [];
  });
}
