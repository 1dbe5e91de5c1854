/** Whose turn it is at each theorem. Provers go in the order of `--prover`, and each gets what the earlier ones failed. */
import type { Trunk } from "../../../core/judge/trunk.js";
import type { ProvingRun, Theorem } from "../../../core/prove/state.js";
import { isSameProver, type ProverChoice, proverLabel } from "../../../core/settings.js";
import { isPaid } from "../workflow.js";
import { obstacleTo } from "./obstacles.js";
import type { ProvingRules } from "./rules.js";

/** The theorems that one prover is to try now. Without a prover, their old candidates are checked again, for free. */
export interface ProverTurn {
  prover: ProverChoice | null;
  theorems: Theorem[];
}

export function isOpen({ found, refutation, parked }: Theorem): boolean {
  return !found && !refutation && !parked;
}

/** The first prover that has not failed on it. Tactics fill no hole for data: they would take whatever has the type. */
export function nextProver(run: ProvingRun, { failedBy, data, goals = [] }: Theorem): ProverChoice | undefined {
  const isOnlyData = data && goals.length === 0;
  return run.settings.provers.find(
    (prover) => !failedBy.some((failed) => isSameProver(failed, prover)) && !(isOnlyData && prover.kind === "tactics"),
  );
}

/** Whether the commit has the hole, and nothing there keeps provers from it. */
export function isReachable(run: ProvingRun, { id, statement }: Theorem, trunk: Trunk): boolean {
  const declaration = trunk.declarations.get(id);
  if (!declaration?.hole || trunk.audit.records.get(id)?.statement !== statement) return false;
  return !obstacleTo(declaration, trunk, run.settings);
}

/** A prover that has failed leaves its drafts as candidates. Any other candidate was a proof on an earlier tree. */
function hadProof({ candidates, failedBy }: Theorem): boolean {
  return candidates.some(({ prover }) => !failedBy.some((failed) => proverLabel(failed) === prover));
}

/**
 * The turns at all open theorems that no job has. An old proof may need a lemma that comes with another, so nobody is paid
 * for a new one while a later snapshot is to come.
 */
export function dueTurns(
  run: ProvingRun,
  snapshot: Trunk,
  rules: ProvingRules,
  isSnapshotToCome: boolean,
): ProverTurn[] {
  const turns = new Map<ProverChoice | null, ProverTurn>();
  for (const theorem of run.proving.theorems.values()) {
    if (!theorem.listed || !isOpen(theorem) || run.jobOfMember.has(theorem.id)) continue;
    if (!isReachable(run, theorem, snapshot)) continue;
    const hasUnchecked = theorem.candidates.length > 0 && theorem.checkedOn !== snapshot.manifest.commit;
    const prover = hasUnchecked ? null : nextProver(run, theorem);
    if (prover === undefined || rules.mayProve?.(theorem, isPaid({ prover })) === false) continue;
    if (isSnapshotToCome && isPaid({ prover }) && hadProof(theorem)) continue;
    const turn = turns.get(prover) ?? { prover, theorems: [] };
    turn.theorems.push(theorem);
    turns.set(prover, turn);
  }
  return [...turns.values()];
}
