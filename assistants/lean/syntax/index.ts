import { HOLE_AXIOM } from "../../../core/judge/audit.js";
import { describeFailure } from "../../../core/outcome.js";
import type { Checker } from "../../../workspace/assistant/checker.js";
import type { Syntax } from "../../../workspace/syntax.js";
import { candidateFrom } from "./candidate.js";
import { contextOf } from "./context.js";
import { declarationAt } from "./declarations.js";
import { importLines, importsOf, libraryOf, withImport } from "./imports.js";
import { withoutComments } from "./mask.js";
import { quieterBodies } from "./quieter.js";

const NAME = /^(?:[\p{L}_][\p{L}\p{N}_'!?]*|«[^»\n]+»)(?:\.(?:[\p{L}_][\p{L}\p{N}_'!?]*|«[^»\n]+»))*$/u;

/** None of these can be the end of a declaration. An `open ... in` can, if a term follows on its line. */
const BETWEEN_DECLARATIONS = [
  /[ \t]*|--.*|\/-(?:(?!-\/)[\s\S])*-\/|@\[.*\]/,
  /(?:end|namespace|(?:noncomputable )?section)\b.*/,
  /(?:variable|include|omit|universe|attribute) .*(?:\n[ \t]+\S.*)*/,
  /open (?!.*\bin\s+\S).*/,
];
const TRAILER = new RegExp(`(?:^|\\n)(?:${BETWEEN_DECLARATIONS.map(({ source }) => source).join("|")})$`);

function opening(module: string, imports: readonly string[]): string {
  const namespace = libraryOf(module);
  return `${importLines(imports)}\nnamespace ${namespace}\n\nend ${namespace}\n`.trimStart();
}

async function lookUp(checker: Pick<Checker, "snippet">, name: string): ReturnType<Syntax["lookUp"]> {
  if (!NAME.test(name)) return { error: "that is not a declaration's name" };
  const outcome = await checker.snippet(`#check ${name}\n#print axioms ${name}`);
  if (outcome.kind !== "ran") return { error: describeFailure(outcome) };
  const [type, axioms] = outcome.diagnostics.filter(({ severity }) => severity === "info");
  const error = outcome.diagnostics.find(({ severity }) => severity === "error");
  if (error || !type || !axioms) return { error: error?.message ?? "Lean says nothing of it" };
  if (axioms.message.includes(HOLE_AXIOM)) return { error: "it rests on a `sorry`", unproved: type.message };
  return { type: type.message };
}

export const leanSyntax: Syntax = {
  importsOf,
  newModuleText: opening,
  probeModuleText: (_module, imports) => `${importLines(imports)}\ntheorem lemmafleetProbe : True := trivial\n`,
  extension: ".lean",
  withImport: withImport,
  lookUp,
  candidateFrom,
  declarationAt,
  comment: /--(.*)|\/-([\s\S]*?)-\//g,
  withoutComments,
  contextOf,
  quieterBodies,
  trailer: TRAILER,
};
