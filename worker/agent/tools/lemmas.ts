// Lemmas that provers share. One that is published is kept by the coordinator with its proof, and a candidate that names it
// gets that text as a helper. So it can be used at once, on any snapshot, and the judge sees a patch like any other.
import { z } from "zod";
import { ASSISTANTS } from "../../../assistants/index.js";
import { type Candidate, LONGEST_LEMMA, type SharedLemma } from "../../../core/prove/patch.js";
import type { Checker, Completion, KnownDeclaration } from "../../../workspace/assistant.js";
import type { ProofTask, ProverContext } from "../../provers/prover.js";
import { answer, complain, type Tool, tool } from "../tool.js";
import { explainFailure } from "./library.js";

const MOST_OFFERED = 8;

function wordsOf(text: string): Set<string> {
  const names = text.match(/[\p{L}\p{N}_'!?.]+/gu) ?? [];
  // A name may be followed by a projection.
  return new Set(names.flatMap((name) => name.split(".").map((_, at, parts) => parts.slice(0, at + 1).join("."))));
}

/** The texts of the lemmas that this text names and does not declare, and of those that they name, oldest first. */
function neededBy(text: string, lemmas: readonly SharedLemma[]): string[] {
  const words = wordsOf(text);
  const needed: string[] = [];
  for (const lemma of lemmas.toReversed()) {
    if (!words.has(lemma.name) || text.includes(`theorem ${lemma.name} `)) continue;
    needed.unshift(lemma.text);
    for (const word of wordsOf(lemma.text)) words.add(word);
  }
  return needed;
}

async function holdsHere(checker: Checker, text: string, all: readonly SharedLemma[]): Promise<boolean> {
  return (await checker.checkLemma?.(text, neededBy(text, all).join("\n\n")))?.kind === "lemma";
}

/** Those of the lemmas that hold here, with their statements. */
async function usable(
  checker: Checker,
  wanted: readonly SharedLemma[],
  all: readonly SharedLemma[],
): Promise<KnownDeclaration[]> {
  const found: KnownDeclaration[] = [];
  for (const { name, statement, text } of wanted.slice(-MOST_OFFERED)) {
    if (await holdsHere(checker, text, all)) found.push({ name, type: statement });
  }
  return found;
}

/** The latest that were published in this declaration's module. */
export async function publishedNearby(
  { declaration }: ProofTask,
  { checker, lemmas }: ProverContext,
): Promise<KnownDeclaration[]> {
  const all = await lemmas.list();
  return usable(
    checker,
    all.filter(({ module }) => module === declaration.module),
    all,
  );
}

/** A checker for which the published lemmas are in scope. */
export function withPublished({ checker, lemmas }: ProverContext): Checker {
  /** A word may also be a local name, or that of a lemma which does not hold here. */
  const completed = async (candidate: Candidate): Promise<{ candidate: Candidate; anyName: boolean }> => {
    const all = await lemmas.list();
    const named = neededBy(`${candidate.helpers}\n${candidate.body}`, all);
    const needsNone = named.length === 0 || (await checker.check(candidate, { split: true })).kind === "checked";
    if (needsNone) return { candidate, anyName: false };
    const holding = await Promise.all(named.map((text) => holdsHere(checker, text, all)));
    const needed = named.filter((_, place) => holding[place]);
    const helpers = [...needed, candidate.helpers].join("\n\n");
    return { candidate: { ...candidate, helpers }, anyName: needed.length > 0 };
  };
  const overrides: Pick<Checker, "check" | "complete" | "find"> = {
    async check(given, options): ReturnType<Checker["check"]> {
      const { candidate, anyName } = await completed(given);
      return checker.check(candidate, { ...options, anyName });
    },
    async complete(given, effort, options): Promise<Completion | undefined> {
      const { candidate, anyName } = await completed(given);
      return checker.complete?.(candidate, effort, { ...options, anyName });
    },
    async find(query): Promise<KnownDeclaration[]> {
      const all = await lemmas.list();
      const words = (query.name ?? "").toLowerCase().split(/\s+/);
      const shortNames = (query.constants ?? []).map((constant) => constant.slice(constant.lastIndexOf(".") + 1));
      const matches = ({ name, statement }: SharedLemma): boolean =>
        words.every((word) => name.toLowerCase().includes(word)) && shortNames.every((one) => statement.includes(one));
      const inScope = await checker.find(query);
      const fresh = all.filter((lemma) => matches(lemma) && !inScope.some(({ name }) => name.endsWith(lemma.name)));
      return [...(await usable(checker, fresh, all)), ...inScope];
    },
  };
  return Object.create(checker, Object.getOwnPropertyDescriptors(overrides));
}

export function publishTool(task: ProofTask, { checker, lemmas }: ProverContext): Tool<never> {
  const publish = tool(
    "publish",
    "Checks one general lemma with its whole proof, and offers it to every prover. You and they then use it by its name, without repeating it.",
    z.object({
      lemma: z.string().min(1).max(LONGEST_LEMMA).describe("One theorem, named as a library would name it."),
    }),
    async ({ lemma }) => {
      const outcome = await checker.checkLemma?.(lemma, neededBy(lemma, await lemmas.list()).join("\n\n"));
      if (!outcome) return complain("Lemmas cannot be published in this project. Give it as a helper.");
      if (outcome.kind !== "lemma") return complain(await explainFailure(outcome, checker, ASSISTANTS[task.assistant]));
      const { name, statement, text } = outcome;
      const kept = await lemmas.publish({ name, statement, text, module: task.declaration.module });
      if (kept.statement !== statement) return complain(`That name is taken by ${kept.name} : ${kept.statement}`);
      return answer(kept.name === name ? `Published ${name}.` : `It is published already, as ${kept.name}. Use that.`);
    },
  );
  return { ...publish, goesFirst: true };
}
