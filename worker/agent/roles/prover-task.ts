// What a prover is told. One part is the same for all declarations of a module, and comes first so that the provider can
// cache it. The other holds what a model would otherwise spend its first turns on looking up.
import { ASSISTANTS } from "../../../assistants/index.js";
import { withoutMarks } from "../../../core/broken.js";
import { Book } from "../../../core/formalize/book.js";
import type { Transcript } from "../../../core/transcript.js";
import { readSource } from "../../../workspace/sources.js";
import type { ProofTask, ProverContext } from "../../provers/prover.js";
import { clip, prompt, tagged, within } from "../text.js";
import { describeDesign, describeMacros } from "../tools/describe.js";
import { publishedNearby } from "../tools/lemmas.js";
import { listDeclarations } from "../tools/library.js";
import { libraryPaths } from "../tools/paths.js";

/** In characters. A module's start shows its imports and definitions, and the lines above a theorem show its style. */
const FILE_START = 16_000;
const LINES_ABOVE = 4_000;
const LONGEST_DEFINITIONS = 6_000;
const LONGEST_CITATIONS = 6_000;
const LONGEST_LEMMAS = 3_000;
const LONGEST_NOTE = 2_000;
const MOST_LEMMAS = 12;
const MOST_CITED = 30;
const MOST_NOTES = 8;
const MOST_FORBIDDEN = 100;
/** That sentence is for the user, since a model has no flags. */
const ADVICE_ON_EFFORT = / [^.]*--effort[^.]*\./;

function sharedPart(file: string, { declaration, toolchain }: ProofTask, { project }: ProverContext): string {
  const shown =
    file.length <= FILE_START
      ? tagged("file", file)
      : tagged("start_of_file", file.slice(0, file.lastIndexOf("\n", FILE_START) + 1));
  return [
    `Module ${declaration.module}, in the file ${declaration.file}.`,
    ...tagged("toolchain", toolchain ?? ""),
    ...tagged("libraries", libraryPaths(project).join(" ")),
    ...shown,
  ].join("\n\n");
}

/** The last whole lines before the declaration, unless the shared part has shown them. */
function linesAbove(preamble: string): string {
  if (preamble.length <= FILE_START) return "";
  return preamble.slice(preamble.indexOf("\n", preamble.length - LINES_ABOVE));
}

/** The comments in the body, and on the rest of its last line. */
function hintsOf(source: Buffer, { assistant, declaration }: ProofTask, { checker }: ProverContext): string {
  const [restOfLine] = source.toString("utf8", declaration.body[1]).split("\n", 1);
  const comments = withoutMarks(checker.body + restOfLine).matchAll(ASSISTANTS[assistant].syntax.comment);
  return [...comments].map(([, ...groups]) => groups.join("").trim()).join("\n");
}

/** Each line of `cites` is an item of the source and, after a colon, our names for it. */
async function citedStatements({ assistant, source }: ProofTask, { checker }: ProverContext): Promise<string> {
  const lists = (source?.cites ?? []).filter((line) => !line.endsWith(")"));
  const names = new Set(lists.flatMap((line) => line.slice(line.lastIndexOf(": ") + 2).split(", ")));
  const found = await Promise.all(
    [...names].slice(0, MOST_CITED).map((name) => ASSISTANTS[assistant].syntax.lookUp(checker, name)),
  );
  return within(
    LONGEST_CITATIONS,
    found.flatMap((one) => ("type" in one ? one.type : (one.unproved ?? []))),
    "\n",
  );
}

/** The informal statement and proof that the declaration came from. */
async function sourceParts(task: ProofTask, context: ProverContext): Promise<string[]> {
  const { source } = task;
  if (!source) return [];
  const book = source.from && (await context.blobs.read(source.from.book, Book));
  const told = [...tagged("source_statement", source.statement), ...tagged("source_proof", source.proof)];
  return [
    ...told,
    ...(book ? describeMacros(book, told.join("\n")) : []),
    ...tagged("source_cites", source.cites.join("\n")),
    ...tagged("cited_statements", await citedStatements(task, context)),
  ];
}

async function libraryParts(shown: string, task: ProofTask, context: ProverContext): Promise<string[]> {
  const definitions = (await context.definitions()).filter((text) => !shown.includes(text));
  const ranked = (await context.checker.relevant?.(MOST_LEMMAS)) ?? [];
  return [
    ...tagged("definitions", within(LONGEST_DEFINITIONS, definitions, "\n\n")),
    ...tagged(
      "related_lemmas",
      within(
        LONGEST_LEMMAS,
        ranked.map((one) => listDeclarations([one])),
        "\n",
      ),
    ),
    ...tagged("published_lemmas", listDeclarations(await publishedNearby(task, context))),
  ];
}

/** What the search has said of a goal stands with it. */
function goalParts(goals: readonly string[], { declaration, tried = {} }: ProofTask): string[] {
  const notes = new Set(
    declaration.holes?.flatMap(({ key }) => (key && tried[key]?.replace(ADVICE_ON_EFFORT, "")) || []),
  );
  return [...goals.flatMap((goal) => tagged("goal", goal)), ...tagged("tactics_tried", [...notes].join("\n"))];
}

function siblingParts({ siblings }: ProverContext): string[] {
  const listed = (siblings?.others ?? []).flatMap(({ declaration, checker }) =>
    tagged("other", `${declaration.name}, at line ${declaration.line}:\n${checker.statement}${checker.body}`),
  );
  return listed.length > 0 ? [prompt("siblings"), ...listed] : [];
}

export async function proverTask(task: ProofTask, context: ProverContext): Promise<Transcript["task"]> {
  const { checker, limits, project } = context;
  const { declaration, notes, forbidden, lemmasLeft } = task;
  const source = readSource(project.root, declaration.file);
  const design = await describeDesign(task.source?.from?.design, context.blobs);
  const shared = [...design, sharedPart(source.toString(), task, context)].join("\n\n");
  const above = linesAbove(checker.preamble);
  const lemmas = lemmasLeft > 0 ? `A split may leave up to ${lemmasLeft} lemmas stated.` : "You cannot split it.";
  const own = [
    `Your declaration is ${declaration.name}, at line ${declaration.line}. You have ${limits.turns} turns. ${lemmas}`,
    ...(declaration.hole === "data" ? [prompt("data")] : []),
    ...tagged("lines_above", above),
    ...tagged("statement", checker.statement),
    ...tagged("body_now", checker.body),
    ...tagged("authors_hint", clip(hintsOf(source, task, context), LONGEST_NOTE)),
    ...goalParts(await checker.goals(), task),
    ...(await libraryParts(shared + above, task, context)),
    ...(await sourceParts(task, context)),
    ...tagged("forbidden", forbidden.slice(0, MOST_FORBIDDEN).join("\n")),
    ...notes.slice(-MOST_NOTES).flatMap((note) => tagged("earlier_attempt", clip(note, LONGEST_NOTE))),
    ...siblingParts(context),
  ];
  return { shared, own: own.join("\n\n") };
}
