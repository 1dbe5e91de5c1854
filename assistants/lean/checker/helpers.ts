// Keeps one lemma from being stated twice, and two lemmas from having one name. All of this is done on the look of the text,
// so whatever comes of it is checked again.
import type { Span } from "../../../core/project.js";
import type { Candidate } from "../../../core/prove/patch.js";
import { bareAssignments, headsOf } from "../syntax/declarations.js";
import { masked } from "../syntax/mask.js";

/** A helper with the very statement of a theorem before it. `span` is its place among the helpers, in bytes. */
export interface Twin {
  span: Span;
  twin: string;
}

function renamed({ helpers, body }: Candidate, name: string, replacement: string): Candidate {
  const quoted = name.replace(/[.?]/g, "\\$&");
  const word = new RegExp(`(?<![\\p{L}\\p{N}_'.])${quoted}(?![\\p{L}\\p{N}_'!?])`, "gu");
  return { helpers: helpers.replace(word, () => replacement), body: body.replace(word, () => replacement) };
}

/** Primes each helper whose name the file has given to something else. */
export function withFreeNames(candidate: Candidate, file: string): Candidate {
  const names = headsOf(candidate.helpers).flatMap(({ name }) =>
    name && /^[\p{L}\p{N}_'.]+$/u.test(name) ? name : [],
  );
  if (!names.some((name) => file.includes(name))) return candidate;
  const taken = new Set(headsOf(file).map(({ name }) => name));
  let result = candidate;
  for (const name of names.filter((one) => taken.has(one))) {
    let free = `${name}'`;
    while (taken.has(free) || names.includes(free)) free += "'";
    result = renamed(result, name, free);
  }
  return result;
}

/** Drops these helpers, and has the rest use their twins. */
export function withoutTwins(candidate: Candidate, twins: readonly Twin[]): Candidate {
  let helpers = Buffer.from(candidate.helpers);
  const renamings: [name: string, twin: string][] = [];
  for (const { span, twin } of twins.toReversed()) {
    const name = headsOf(helpers.toString("utf8", ...span))[0]?.name;
    if (!name || !/^[\p{L}\p{N}_'.]+$/u.test(name)) continue;
    renamings.push([name, twin]);
    helpers = Buffer.from(helpers.toString("utf8", 0, span[0]) + helpers.toString("utf8", span[1]).trimStart());
  }
  let result = { body: candidate.body, helpers: helpers.toString().trim() };
  for (const [name, twin] of renamings) result = renamed(result, name, twin);
  return result;
}

/** One lemma as a helper must be written, with its name and its statement. Gives nothing unless the text holds just one. */
export function asHelper(text: string): { name: string; statement: string; text: string } | undefined {
  const [head, ...others] = headsOf(text);
  if (!head?.name || others.length > 0) return undefined;
  const rest = text.slice(head.end);
  const bodyStart = Math.min(bareAssignments(masked(rest))[0] ?? rest.length, masked(rest).search(/\n\s*\|\s|$/));
  const statement = rest.slice(0, bodyStart).trim().replace(/^:\s*/, "");
  const opening = text.slice(head.start, head.end).replace(/^(?:private +)?(?:theorem|lemma)\b/, "private theorem");
  return { name: head.name, statement, text: `${text.slice(0, head.start)}${opening}${rest}`.trim() };
}
