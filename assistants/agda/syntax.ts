import { describeFailure } from "../../core/outcome.js";
import { paragraphs } from "../../core/paragraphs.js";
import type { Candidate } from "../../core/prove/patch.js";
import type { Checker } from "../../workspace/assistant/checker.js";
import type { Syntax } from "../../workspace/syntax.js";
import { endOfRestatement } from "../restatement.js";
import { AgdaSource } from "./source/source.js";

const QUALIFIED_NAME = /^[^\s.;{}()@"]+(\.[^\s.;{}()@"]+)+$/;
/** A snippet's answers about a term each start with a label for the reader. */
const LABEL = /^\w+: /;

const COMMENT = /(?<!\S)--(.*)|\{-([\s\S]*?)-\}|\{!([\s\S]*?)!\}/g;
/** A block of variables, or the header of a module with parameters. */
const CONTEXT = /^(?:(?:private )?variable\b|module \S+ +(?!where)).*(?:\r?\n[ \t]+\S.*)*/gm;
const WORD = /[^\s.;{}()@"]+/g;

/** Agda generalizes only the variables that a declaration mentions, so a block without one is left out. */
function contextOf(declaration: string, above: string): string[] {
  const mentioned = new Set(declaration.match(WORD));
  const kept: string[] = [];
  for (const command of (above.match(CONTEXT) ?? []).reverse()) {
    const declared = command.replace(/ :.*/g, "").match(WORD) ?? [];
    if (!command.startsWith("module") && !declared.some((name) => mentioned.has(name))) continue;
    for (const word of command.match(WORD) ?? []) mentioned.add(word);
    kept.unshift(command);
  }
  return kept;
}

const COMMENT_START = /(?<!\S)--.*|\{-|\{![\s\S]*?!\}/g;

/** Block comments nest. One that is never closed takes the rest of the text. */
function endOfBlockComment(text: string, start: number): number {
  let depth = 0;
  for (const mark of text.slice(start).matchAll(/\{-|-\}/g)) {
    depth += mark[0] === "{-" ? 1 : -1;
    if (depth === 0) return start + mark.index + mark[0].length;
  }
  return text.length;
}

/** What a hole holds goes too. */
function withoutComments(text: string): string {
  const lineBreaksOf = (part: string): string => part.replace(/[^\n]/g, "");
  const parts: string[] = [];
  let read = 0;
  while (read < text.length) {
    COMMENT_START.lastIndex = read;
    const start = COMMENT_START.exec(text);
    if (!start) break;
    const end = start[0] === "{-" ? endOfBlockComment(text, start.index) : start.index + start[0].length;
    parts.push(
      text.slice(read, start.index),
      start[0].startsWith("{!") ? "?" : "",
      lineBreaksOf(text.slice(start.index, end)),
    );
    read = end;
  }
  return parts.join("") + text.slice(read);
}

function importLines(modules: readonly string[]): string {
  return modules.map((module) => `open import ${module}\n`).join("");
}

function registered(root: string, module: string): string {
  const gap = /^import /m.test(root) ? "" : "\n";
  return `${root.trimEnd()}\n${gap}import ${module}\n`;
}

async function lookUp(checker: Pick<Checker, "snippet">, name: string): ReturnType<Syntax["lookUp"]> {
  if (!QUALIFIED_NAME.test(name)) return { error: "give it in full, after its module's name" };
  const outcome = await checker.snippet(name);
  if (outcome.kind !== "ran") return { error: describeFailure(outcome) };
  const error = outcome.diagnostics.find(({ severity }) => severity === "error");
  // A term is answered with its type, and then with its value.
  const [type] = outcome.diagnostics.filter(({ severity }) => severity === "info");
  if (error || !type) return { error: error?.message ?? "Agda says nothing of it" };
  return { type: `${name} : ${type.message.replace(LABEL, "")}` };
}

function candidateFrom(code: string, statement: string, helpers: string): Candidate {
  const [name] = statement.trim().split(/\s/, 1);
  const signatureStart = `\n${code}`.lastIndexOf(`\n${name} :`);
  const bodyStart = signatureStart === -1 ? undefined : endOfRestatement(code, signatureStart, statement);
  if (bodyStart === undefined) return { body: code, helpers };
  return { body: code.slice(bodyStart).trim(), helpers: paragraphs(helpers, code.slice(0, signatureStart).trim()) };
}

export const agdaSyntax: Syntax = {
  importsOf: (text) => [...new AgdaSource(text).imports],
  newModuleText: (module, imports) => `{-# OPTIONS --safe #-}\n\nmodule ${module} where\n\n${importLines(imports)}`,
  probeModuleText: (module, imports) =>
    `module ${module} where\n\n${importLines(imports)}\nlemmafleet-probe : Set₁\nlemmafleet-probe = Set\n`,
  extension: ".agda",
  withImport: registered,
  lookUp,
  candidateFrom,
  comment: COMMENT,
  withoutComments,
  contextOf,
  trailer: /(?:^|\n)(?:[ \t]*|[ \t]*--.*|\{-(?:(?!-\})[\s\S])*-\})$/,
};
