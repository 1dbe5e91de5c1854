// A snapshot's index is the assistant's, corrected by the audit and joined with what the run knows from before.
import { type Breakage, restored } from "../core/broken.js";
import { type Audit, hasOwnHole } from "../core/judge/audit.js";
import type { Declaration, Hole } from "../core/project.js";
import { hashOf } from "./hash.js";

const GOAL_KEY_LENGTH = 8;

export interface IndexContext {
  audit: Audit;
  /** The module's index in the snapshot before this one. */
  earlier: readonly Declaration[];
  source: Buffer;
  /** What was set aside in the module. */
  breakages: readonly Breakage[];
  /** Whether a whole command was set aside in a module that it imports. */
  importsBrokenCommand: boolean;
}

/** The audit, and not the index, has the last word on what is still a hole. No patch can be judged where it has no record. */
function withAuditedHole(declaration: Declaration, audit: Audit): Declaration {
  const record = audit.records.get(declaration.id);
  if (record) return hasOwnHole(record) ? declaration : { ...declaration, hole: null };
  if (!declaration.hole) return declaration;
  return { ...declaration, obstacle: declaration.obstacle ?? "it leaves nothing that the judge could audit" };
}

/** The earlier holes, of which those are marked as filled whose goals are no longer open. */
function withFilled(earlier: readonly Hole[], open: readonly Hole[]): Hole[] {
  const unmatched = [...open];
  const holes = earlier.map(
    (hole) => (unmatched[0]?.goal === hole.goal && unmatched.shift()) || { ...hole, filled: true },
  );
  return unmatched.length === 0 ? holes : [...open];
}

function holesOf({ hole, holes }: Declaration, earlier: Declaration | undefined): Hole[] | undefined {
  const open = hole ? holes?.filter(({ filled }) => !filled) : [];
  const keyed = open?.map((one) => ({ ...one, key: hashOf(one.goal).slice(0, GOAL_KEY_LENGTH) }));
  const all = keyed && withFilled(earlier?.holes ?? [], keyed);
  return all?.length ? all : undefined;
}

function brokenOf({ body }: Declaration, { source, breakages }: IndexContext): Declaration["broken"] {
  if (breakages.length === 0) return undefined;
  const text = source.toString("utf8", ...body);
  const own = breakages.find(({ cuts }) => cuts.some(({ standIn }) => text.includes(standIn)));
  return own && { breakage: own.id, body: restored(text, [own]), error: own.message };
}

/**
 * Without an `open` or a type that was set aside, a name in a statement may stand for a variable. A proof of that holds of
 * what was meant too, but a refutation would not.
 */
function mayMeanOther({ line }: Declaration, { breakages, importsBrokenCommand }: IndexContext): boolean {
  return importsBrokenCommand || breakages.some((one) => one.kind === "command" && one.line < line);
}

/** Gives the line of an offset, without reading the text again for each. */
function lineFinder(source: Buffer): (offset: number) => number {
  const lineEnds = [...source.toString("latin1").matchAll(/\n/g)].map(({ index }) => index);
  return (offset) => {
    let [low, high] = [0, lineEnds.length];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if ((lineEnds[middle] ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

export function storedIndex(index: readonly Declaration[], context: IndexContext): Declaration[] {
  const lineOf = lineFinder(context.source);
  const earlier = new Map(context.earlier.map((declaration) => [declaration.id, declaration]));
  return index.map((listed) => {
    const declaration = withAuditedHole(listed, context.audit);
    const holes = holesOf(declaration, earlier.get(declaration.id));
    if (!declaration.hole) return { ...declaration, holes, broken: undefined };
    const { command, body } = declaration;
    const lines: Declaration["originLines"] = earlier.get(declaration.id)?.originLines ?? [
      lineOf(command[0]),
      lineOf(body[1]),
    ];
    const reference = mayMeanOther(declaration, context) ? undefined : declaration.reference;
    return { ...declaration, holes, reference, broken: brokenOf(declaration, context), originLines: lines };
  });
}
