import { groupBy } from "../group-by.js";
import { nameOf } from "../project.js";
import { type Audit, type AuditRecord, apartFromProofDefaults } from "./audit.js";
import { type ProofStatus, proofStatuses } from "./status.js";

export interface JudgeOptions {
  allowAxioms: readonly string[];
  /** Ids that a reviewed or approved change may alter, add as axioms, reopen or remove. */
  mayAlter?: ReadonlySet<string>;
  /** Ids that must be there afterwards without a hole of their own. */
  filled?: readonly string[];
  /** Nothing at all may be or rest on a hole. */
  complete?: boolean;
  /**
   * Earlier ids that a person lets the edit restate, rename or remove. Unlike `mayAlter`, this excuses no axiom and no
   * reopened proof.
   */
  mayRestate?: ReadonlySet<string>;
  /** A private declaration may be removed or renamed. A public one may then not become private. */
  mayDropPrivate?: boolean;
}

/** What every guarantee looks at. */
export interface Comparison {
  before: Audit;
  after: Audit;
  /** The earlier record of each declaration that is still there, by its present id. */
  earlier: ReadonlyMap<string, AuditRecord>;
  /** Of the declarations as they are afterwards. */
  statuses: ReadonlyMap<string, ProofStatus>;
  allowAxioms: readonly string[];
  mayAlter: ReadonlySet<string>;
  filled: ReadonlySet<string>;
  complete: boolean;
  mayRestate: ReadonlySet<string>;
  mayDropPrivate: boolean;
}

/** The earlier record of each declaration, by its present id. A declaration may have moved to another module. */
function matchUp(before: Audit, after: Audit, { mayDropPrivate }: JudgeOptions): Map<string, AuditRecord> {
  const reached = new Set(mayDropPrivate ? [...before.records.values()].flatMap(({ reaches }) => reaches) : []);
  const moved = new Map<string, AuditRecord>();
  for (const [id, record] of before.records) {
    // Private names repeat from module to module, so a namesake of a lemma that may go need not be that lemma.
    const mayGo = mayDropPrivate && record.private && record.kind === "theorem" && !reached.has(id);
    if (!after.records.has(id) && !mayGo) moved.set(nameOf(id), record);
  }
  const earlier = new Map<string, AuditRecord>();
  for (const [id, now] of after.records) {
    const record = before.records.get(id) ?? moved.get(nameOf(id));
    if (record) earlier.set(id, apartFromProofDefaults(record, now));
  }
  return earlier;
}

/**
 * Of the declarations that may be renamed, those that are gone and that a new one states again, by the new id. So the
 * other guarantees follow a declaration to its new name. An axiom or a primitive is its name, and is never renamed.
 */
function matchRenamed(
  before: Audit,
  after: Audit,
  matched: ReadonlyMap<string, AuditRecord>,
  { mayRestate, mayDropPrivate }: JudgeOptions,
): Map<string, AuditRecord> {
  const renamed = new Map<string, AuditRecord>();
  if (!mayRestate && !mayDropPrivate) return renamed;
  const kept = new Set([...matched.values()].map(({ id }) => id));
  const gone = [...before.records.values()]
    .filter((old) => !kept.has(old.id) && old.kind !== "axiom" && !old.primitive)
    .filter((old) => mayRestate?.has(old.id) || (mayDropPrivate && old.private));
  const contentOf = ({ kind, statement, shape }: AuditRecord): string => `${kind} ${statement} ${shape}`;
  const goneByContent = groupBy(gone, contentOf);
  if (gone.length === 0) return renamed;
  for (const now of after.records.values()) {
    const old = matched.has(now.id) ? undefined : goneByContent.get(contentOf(now))?.shift();
    if (old) renamed.set(now.id, old);
  }
  return renamed;
}

export function comparisonOf(before: Audit, after: Audit, options: JudgeOptions): Comparison {
  const earlier = matchUp(before, after, options);
  for (const [id, old] of matchRenamed(before, after, earlier, options)) earlier.set(id, old);
  return {
    before,
    after,
    earlier,
    statuses: proofStatuses(after, options.allowAxioms),
    allowAxioms: options.allowAxioms,
    mayAlter: options.mayAlter ?? new Set(),
    filled: new Set(options.filled),
    complete: options.complete ?? false,
    mayRestate: options.mayRestate ?? new Set(),
    mayDropPrivate: options.mayDropPrivate ?? false,
  };
}
