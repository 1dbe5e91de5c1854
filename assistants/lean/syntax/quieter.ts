/** Small edits of a finished proof that may each silence one warning. Only a check can tell whether one does. */
import { isUnusedVariableWarning } from "./messages.js";

const NEEDLESS_FOCUS = /^Used `tac1 <;> tac2`/;
const FOCUS = / <;> /g;
/** What stands before a body's first tactic, or before its term. */
const OPENING = /^\s*:=\s*(?:by\s+)?/;

/** A statement keeps every hypothesis of its source, though a proof may do without one. */
function mentioning(body: string, name: string): string[] {
  const opening = OPENING.exec(body)?.[0];
  if (opening === undefined) return [];
  const separator = /\n[ ]*$/.exec(opening)?.[0] ?? "; ";
  return [`${opening}have _ := ${name}${separator}${body.slice(opening.length)}`];
}

function withoutOneFocus(body: string): string[] {
  return [...body.matchAll(FOCUS)].map(
    ({ index, 0: focus }) => `${body.slice(0, index)}; ${body.slice(index + focus.length)}`,
  );
}

export function quieterBodies(body: string, warning: string): string[] {
  if (NEEDLESS_FOCUS.test(warning)) return withoutOneFocus(body);
  const name = isUnusedVariableWarning(warning) ? /`([^`]+)`/.exec(warning)?.[1] : undefined;
  return name === undefined ? [] : mentioning(body, name);
}
