import picomatch from "picomatch";
import { problemSyntax } from "../../assistants/lean/syntax/problem.js";
import { InputError } from "../../core/errors.js";
import type { Problem } from "../../core/eval/problem.js";
import { parseFieldMap } from "../../sources/problems/fields.js";
import { domainKey, MOST_PROBLEMS, readProblems } from "../../sources/problems/read.js";
import { errorAt, type SourceFile } from "../../sources/source.js";
import { readSourceFile } from "../graph/files.js";
import { say } from "../terminal.js";
import { type EvalFlags, wholeNumber } from "./method.js";

/** A replacement character is what is left of a symbol that the file's encoding lost, so its statement is another. */
function checkEncoding(file: SourceFile): void {
  const lost = file.text.indexOf("\ufffd");
  const isJson = /^\s*[[{]/.test(file.text);
  if (lost >= 0 && !isJson) throw errorAt(file, lost, "this is not UTF-8 text. Save it as CSV UTF-8.");
}

function inSplit(problems: Problem[], split: string | undefined, file: SourceFile): Problem[] {
  if (split === undefined) return problems;
  const chosen = problems.filter((problem) => problem.split.toLowerCase() === split.toLowerCase());
  if (chosen.length > 0) return chosen;
  const known = [...new Set(problems.map((problem) => problem.split))].filter(Boolean);
  throw new InputError(`${file.path} has no split ${split}. It has ${known.join(", ") || "none"}.`);
}

function matching(problems: Problem[], globs: readonly string[], file: SourceFile): Problem[] {
  if (globs.length === 0) return problems;
  const fits = picomatch(globs.filter(Boolean), { bash: true, dot: true });
  const fitsDomain = picomatch(globs.map(domainKey).filter(Boolean), { bash: true, dot: true });
  const chosen = problems.filter(({ name, domain }) => fits(name) || fits(domain) || fitsDomain(domainKey(domain)));
  if (chosen.length > 0) return chosen;
  throw new InputError(`no name or domain in ${file.path} matches ${globs.join(" or ")}.`);
}

/** The problems of a file that the flags choose. */
export function loadProblems(path: string, { field = [], header, split, match = [], limit }: EvalFlags): Problem[] {
  const file = readSourceFile(path);
  checkEncoding(file);
  const { problems, notes } = readProblems(file, {
    fields: parseFieldMap(field),
    header: header ? readSourceFile(header).text.trim() : "",
    syntax: problemSyntax,
  });
  for (const note of notes) say(note);
  const chosen = matching(inSplit(problems, split, file), match, file);
  return limit === undefined ? chosen : chosen.slice(0, wholeNumber(limit, "--limit", MOST_PROBLEMS));
}
