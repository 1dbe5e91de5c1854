// People and models judge a statement by its text. A quotation runs from a declaration's line to the start of the next
// declaration, so that nothing of it can be missed, except that a theorem's stops at its proof.
import type { Quotes } from "../../core/formalize/change.js";
import type { AuditedTree } from "../../core/formalize/change-context.js";
import { moduleOf } from "../../core/project.js";
import type { Syntax } from "../../workspace/syntax.js";
import type { TurnContext } from "./turn-context.js";

function withoutTrailer(text: string, { trailer }: Syntax): string {
  let rest = text.trimEnd();
  while (rest && trailer.test(rest)) rest = rest.replace(trailer, "").trimEnd();
  return rest;
}

/**
 * The text of these declarations, as the branch has them. With `inContext`, the variables and notation come first. With
 * `isBare`, the comments are taken out before the cut, since one may end on a declaration's line.
 */
export async function quote(
  { branch, syntax }: TurnContext,
  tree: AuditedTree,
  ids: Iterable<string>,
  inContext: boolean,
  isBare = false,
): Promise<Quotes> {
  const wanted = new Set(ids);
  const modules = new Set([...wanted].map(moduleOf));
  const quotes: Quotes = {};
  const linesOf = (text: string): string[] => (isBare ? syntax.withoutComments(text) : text).split(/\r?\n/);
  for (const { name, file } of tree.manifest.modules.filter((module) => modules.has(module.name))) {
    const text = (await branch.read(file)) ?? "";
    const bytes = Buffer.from(text);
    const lines = linesOf(text);
    const records = [...tree.audit.records.values()]
      .filter(({ id }) => moduleOf(id) === name)
      .sort((a, b) => a.line - b.line);
    const starts = records.map(({ line }) => line);
    for (const { id, kind, line } of records.filter((record) => wanted.has(record.id))) {
      const proofStart = kind === "theorem" ? tree.declarations.get(id)?.body[0] : undefined;
      const nextLine = starts.find((start) => start > line) ?? lines.length + 1;
      const upToEnd =
        proofStart === undefined ? lines.slice(0, nextLine - 1) : linesOf(bytes.toString("utf8", 0, proofStart));
      const own = withoutTrailer(upToEnd.slice(line - 1).join("\n"), syntax);
      const context = inContext ? syntax.contextOf(own, lines.slice(0, line - 1).join("\n")) : [];
      quotes[id] = [...context, own].join("\n");
    }
  }
  return quotes;
}
