// An audit does not record whether an author chose a declaration's name, so that is guessed from the name. The
// coordinator needs the guess to judge a change, and cannot ask an assistant. An assistant marks a name of its own
// making by putting a space in it. `instFoo`, `term_+_` and the `below` of a recursive inductive predicate, which a
// kernel holds under those names, count as well.
import type { Audit, AuditRecord } from "../judge/audit.js";
import { nameOf } from "../project.js";

const GENERATED_NAME = /\s|(^|\.)«?(inst[A-Z]|term[^a-z])|\.below(_\d+)?$/;

/** Whether the assistant made the name up, as for an instance, a notation or a module's header. */
export function hasGeneratedName(id: string): boolean {
  return GENERATED_NAME.test(nameOf(id));
}

/** The definitions that an author named, in the audit's order. */
export function namedDefinitions({ records }: Audit): AuditRecord[] {
  return [...records.values()].filter(({ id, shape }) => shape !== undefined && !hasGeneratedName(id));
}
