/** Finds the members of a batch that an error, a warning or a verdict points at. */
import { groupBy } from "../../../core/group-by.js";
import type { IntegratedResult, Rejection } from "../../../core/job.js";
import type { Violation } from "../../../core/judge/violation.js";
import { type Declaration, type Diagnostic, describeDiagnostic, type Manifest, nameOf } from "../../../core/project.js";
import { lineAt } from "../../../core/prove/splice.js";
import { warningKey } from "../../../workspace/snapshots.js";

/** The lines of a file that a member wrote, both ends included. */
export interface MemberLines {
  id: string;
  file: string;
  first: number;
  last: number;
}

export function linesOfMembers(
  source: Buffer,
  index: readonly Declaration[],
  members: ReadonlySet<string>,
): MemberLines[] {
  const own = index.filter(({ id }) => members.has(id)).sort((a, b) => a.helpers[0] - b.helpers[0]);
  // Each line is counted on from the member before, so that the file is read once.
  let offset = 0;
  let first = 1;
  return own.map(({ id, file, helpers: [start], command }) => {
    first += lineAt(source, start, offset) - 1;
    offset = start;
    return { id, file, first, last: first + lineAt(source, command[1], start) - 1 };
  });
}

/** Finds the members that wrote a diagnostic's line. */
function ownerFinder(written: readonly MemberLines[]): (diagnostic: Diagnostic) => string[] {
  const owned = written.flatMap(({ id, file, first, last }) =>
    Array.from({ length: last - first + 1 }, (_, below) => ({ id, place: `${file}:${first + below}` })),
  );
  const byPlace = groupBy(owned, ({ place }) => place);
  return ({ file, line }) => byPlace.get(`${file}:${line}`)?.map(({ id }) => id) ?? [];
}

/** Where several members could be meant, none is blamed, and bisection decides. */
function blameSole(suspects: readonly string[], reason: string): Rejection[] {
  return suspects.length === 1 ? suspects.map((id) => ({ id, reason, retry: "snapshot" })) : [];
}

export function blameErrors(errors: readonly Diagnostic[], written: readonly MemberLines[]): Rejection[] {
  const ownersOf = ownerFinder(written);
  return errors.flatMap((error) =>
    blameSole(ownersOf(error), `it checked alone, but not in the build: ${describeDiagnostic(error)}`),
  );
}

/** Whatever uses a culprit shares most of its violations, so only those of a declaration's own text count. */
export function blameViolations(violations: readonly Violation[], members: readonly string[]): Rejection[] {
  const byName = groupBy(members, nameOf);
  return violations
    .filter(({ reason }) => reason === "open" || reason === "kernel-rejected")
    .flatMap(({ name, detail }) => blameSole(byName.get(name) ?? [], `the judge refused it: ${detail}`));
}

/** The warnings on members' lines that the snapshot with this manifest did not have. */
export function blameNewWarnings(
  warnings: readonly Diagnostic[],
  manifest: Manifest,
  written: readonly MemberLines[],
): IntegratedResult["warnings"] {
  const known = new Map(manifest.modules.map((module) => [module.file, module.warnings]));
  const ownersOf = ownerFinder(written);
  return warnings
    .filter((warning) => warning.file && !known.get(warning.file)?.includes(warningKey(warning)))
    .flatMap((warning) => ownersOf(warning).map((id) => ({ id, message: warning.message })));
}
