import { z } from "zod";
import { describeFailure, type Failure, type ProcessFailure } from "../../../core/outcome.js";
import { LONGEST_PROOF } from "../../../core/prove/patch.js";
import type { Assistant, Checker, KnownDeclaration } from "../../../workspace/assistant.js";
import { clip } from "../text.js";
import { answer, complain, type Tool, type ToolOutcome, tool } from "../tool.js";

export const MOST_FOUND = 20;
const MOST_NEAREST = 5;
const MOST_UNKNOWN = 3;
/** In characters. */
const LONGEST_TYPE = 500;

export function listDeclarations(declarations: KnownDeclaration[]): string {
  return declarations.map(({ name, type }) => `${name} : ${clip(type, LONGEST_TYPE)}`).join("\n");
}

function unknownNamesIn(message: string, { unknownName }: Assistant): string[] {
  const names = [...message.matchAll(unknownName)].flatMap(([, ...groups]) => groups.filter(Boolean));
  return [...new Set(names)];
}

/** Why something did not check, with the real names nearest to any that the model made up. */
export async function explainFailure(
  outcome: Failure | ProcessFailure,
  checker: Pick<Checker, "nearest">,
  assistant: Assistant,
): Promise<string> {
  const text = describeFailure(outcome);
  const parts = [text];
  for (const name of unknownNamesIn(text, assistant).slice(0, MOST_UNKNOWN)) {
    const nearest = await checker.nearest(name, MOST_NEAREST);
    parts.push(`${name} is not in scope. If a library has it, this file does not import that part.`);
    if (nearest.length > 0) parts.push(`The nearest names in scope:\n${listDeclarations(nearest)}`);
  }
  return parts.join("\n\n");
}

/** What a name's words and some constants find or, failing that, the names that are nearest. */
export async function searchLibrary(
  checker: Pick<Checker, "find" | "nearest">,
  name: string,
  constants: string[],
): Promise<{ found: KnownDeclaration[]; text: string }> {
  const found = await checker.find({ name: name || undefined, constants, limit: MOST_FOUND });
  const caveat = found.length === MOST_FOUND ? "\n[There may be more. Narrow the search.]" : "";
  if (found.length > 0) return { found, text: listDeclarations(found) + caveat };
  const nearest = name ? await checker.nearest(name, MOST_NEAREST) : [];
  if (nearest.length === 0) return { found, text: "Nothing matches." };
  return { found, text: `Nothing matches. The nearest names:\n${listDeclarations(nearest)}` };
}

async function search(
  checker: Pick<Checker, "find" | "nearest">,
  name: string,
  constants: string[],
): Promise<ToolOutcome<never>> {
  if (!name && constants.length === 0) return complain("Give a name, constants or both.");
  return answer((await searchLibrary(checker, name, constants)).text);
}

/** Ways to look at what is in scope at one declaration. */
export function libraryTools(
  checker: Pick<Checker, "find" | "nearest" | "snippet">,
  assistant: Assistant,
): Tool<never>[] {
  return [
    tool(
      "search",
      "Finds declarations in scope, with their types, by words of their name and by constants that their type mentions.",
      z.object({
        name: z.string().max(200).default("").describe("Words that the name must all hold, such as: reverse append"),
        constants: z.array(z.string().max(200)).max(8).default([]).describe("Full names, such as List.reverse"),
      }),
      ({ name, constants }) => search(checker, name.trim(), constants),
    ),
    tool(
      "snippet",
      "Runs commands in the scope of your task, and returns their messages. Nothing that they declare is kept.",
      z.object({ code: z.string().min(1).max(LONGEST_PROOF) }),
      async ({ code }) => {
        const ran = await checker.snippet(code);
        if (ran.kind !== "ran") return complain(await explainFailure(ran, checker, assistant));
        const text = await explainFailure({ kind: "failed", diagnostics: ran.diagnostics }, checker, assistant);
        const failed = ran.diagnostics.some(({ severity }) => severity === "error");
        return failed ? complain(text) : answer(text || "It checks, with no messages.");
      },
    ),
  ];
}
