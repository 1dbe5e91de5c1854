/** Applies events to the state of proving. `state.ts` tells the life of a theorem. */
import type { EventOf, RunEvent } from "../log/event.js";
import { finishMember, jobAwaiting, withdrawMember } from "../log/jobs.js";
import { endConversations, wake } from "../log/run.js";
import type { Run } from "../log/state.js";
import type { WorkflowFold } from "../log/workflow-fold.js";
import { isExampleName, moduleOf, nameOf } from "../project.js";
import { type ProverChoice, proverLabel } from "../settings.js";
import { isPart, withParts } from "./parts.js";
import { type Candidate, type KeptCandidate, type Patch, type Refutation, sameCandidate } from "./patch.js";
import {
  descendants,
  emptyProvingState,
  newTheorem,
  type ProveRun,
  type ProvingRun,
  type Theorem,
  theoremsNamed,
} from "./state.js";

function addCandidates(theorem: Theorem, candidates: readonly Omit<KeptCandidate, "prover">[], prover: string): void {
  const fresh = candidates.map(({ body, helpers, replaces }) => ({ body, helpers, prover, replaces }));
  const older = theorem.candidates.filter((old) => !fresh.some((one) => sameCandidate(one, old)));
  theorem.candidates = [...fresh, ...older];
}

function keepAsCandidate(theorem: Theorem, patch: Patch): void {
  addCandidates(theorem, [patch], patch.prover);
}

function addNote(theorem: Theorem, text: string): void {
  theorem.notes = [...theorem.notes.filter((old) => old !== text), text];
}

function dropRefutation(run: ProvingRun, theorem: Theorem): void {
  theorem.refutation = null;
  run.proving.refuted.delete(theorem.id);
}

/** Takes a theorem off the list, as when the tree under it changes. Its proof becomes its first candidate. */
export function unlist(run: ProvingRun, theorem: Theorem): void {
  const { found, parts } = theorem;
  if (parts && found?.stage !== "undoing") keepAsCandidate(theorem, parts);
  if (found && found.stage !== "undoing") keepAsCandidate(theorem, withParts(parts, found.patch));
  // What tactics have filled of it may not fit the next tree, and they can fill it again for free.
  if (parts) theorem.failedBy = theorem.failedBy.filter(({ kind }) => kind !== "tactics");
  theorem.parts = undefined;
  // A refutation is cheap to find again. If a model found it, its conversation replays for free.
  dropRefutation(run, theorem);
  theorem.listed = false;
  theorem.found = null;
  theorem.checkedOn = null;
  theorem.refused = [];
  theorem.rejections = 0;
}

/** A theorem whose statement has changed starts again, with its old proofs as candidates. */
function restated(run: ProvingRun, old: Theorem, statement: string): Theorem {
  unlist(run, old);
  withdrawMember(run, old.id);
  endConversations(run, old.id);
  return { ...newTheorem(old.id, statement), candidates: old.candidates, heard: old.heard };
}

/** An example is named by its line, so after an edit above it, only its module and its statement tell which it was. */
function proofsOfExamples({ proving }: ProvingRun): Map<string, Theorem["candidates"]> {
  const proofs = new Map<string, Theorem["candidates"]>();
  for (const { id, statement, listed, candidates } of proving.theorems.values()) {
    const key = `${moduleOf(id)} ${statement}`;
    if (!listed && isExampleName(nameOf(id))) proofs.set(key, [...(proofs.get(key) ?? []), ...candidates]);
  }
  return proofs;
}

/** Provers that have failed on a theorem try again once its author has given it holes with other goals. */
function takeGoals(theorem: Theorem, goals: string[] | undefined): void {
  const known = theorem.goals;
  if (!goals) return;
  if (known && goals.some((goal) => !known.includes(goal))) theorem.failedBy = [];
  theorem.goals = [...new Set([...(known ?? []), ...goals])];
}

function enlist(run: ProvingRun, { commit, holes }: EventOf<"enlisted">): void {
  const { theorems } = run.proving;
  run.proving.enlistedAt = commit;
  const ofExamples = holes.length > 0 ? proofsOfExamples(run) : undefined;
  for (const { id, statement, data, parent, goals } of holes) {
    const known = theorems.get(id) ?? newTheorem(id, statement);
    const theorem = known.statement === statement ? known : restated(run, known, statement);
    const inherited = isExampleName(nameOf(id)) ? ofExamples?.get(`${moduleOf(id)} ${statement}`) : undefined;
    for (const candidate of inherited?.toReversed() ?? []) addCandidates(theorem, [candidate], candidate.prover);
    takeGoals(theorem, goals);
    theorem.listed = true;
    theorem.data = data;
    theorem.parent = parent ?? null;
    theorems.set(id, theorem);
  }
}

function takeFailure(
  run: ProvingRun,
  theorem: Theorem,
  prover: ProverChoice,
  { reason, candidates, tried }: { reason: string; candidates: Candidate[]; tried?: Theorem["tried"] },
): void {
  theorem.failedBy.push(prover);
  if (tried) theorem.tried = tried;
  addCandidates(theorem, candidates, proverLabel(prover));
  addNote(theorem, `${proverLabel(prover)}: ${reason}`);
  endConversations(run, theorem.id);
}

/** Notes that this lease has offered a patch or a refutation, and says whether the theorem still wants it. */
function hear(theorem: Theorem, lease: { job: string; attempt: number }, offer: Patch | Refutation): boolean {
  if (theorem.heard.some(({ job, attempt }) => job === lease.job && attempt === lease.attempt)) return false;
  theorem.heard = theorem.heard.concat({ job: lease.job, attempt: lease.attempt });
  if (offer.statement !== theorem.statement) return false;
  // A whole proof that comes while a part is on its way is checked again once that has landed.
  if ("body" in offer && theorem.found && isPart(theorem.found.patch)) keepAsCandidate(theorem, offer);
  return !theorem.found && !theorem.refutation;
}

/** A part that was made on an older snapshot would undo those that have landed since, so it is checked again first. */
function takePart(theorem: Theorem, patch: Patch): void {
  const isCurrent = theorem.listed && (!theorem.parts || theorem.parts.body === patch.replaces);
  if (isCurrent) theorem.found = { patch, by: null, stage: "waiting" };
  else keepAsCandidate(theorem, patch);
}

/** A late answer spares the work of a job that no worker has started on. */
function leaveQueuedJob(run: ProvingRun, id: string): void {
  if (run.jobOfMember.get(id)?.holder === null) withdrawMember(run, id);
}

/** A run keeps a patch for every theorem, so it is spared a second copy of the texts that the two have alike. */
function sharingTexts(patch: Patch, { id, statement }: Theorem): Patch {
  return patch.id === id && patch.statement === statement ? { ...patch, id, statement } : patch;
}

/** A late failure changes nothing. A late proof of the same statement is taken: it is paid for. */
function takeResult(run: ProvingRun, event: EventOf<"theorem-reported">, at: number): void {
  const { id, snapshot, outcome } = event.result;
  const theorem = run.proving.theorems.get(id);
  if (!theorem) return;
  const job = jobAwaiting(run, event, id);
  if (job) {
    finishMember(run, job, id);
    run.progressAt = at;
  }
  if (outcome.kind === "failed" && job) {
    theorem.checkedOn = snapshot;
    if (job.prover) takeFailure(run, theorem, job.prover, outcome);
  }
  if (outcome.kind === "failed" && outcome.part && hear(theorem, event, outcome.part)) {
    takePart(theorem, outcome.part);
    leaveQueuedJob(run, id);
  }
  if (outcome.kind === "refuted" && hear(theorem, event, outcome.refutation)) {
    if (theorem.listed) theorem.refutation = outcome.refutation;
    leaveQueuedJob(run, id);
  }
  if (outcome.kind === "proved" && hear(theorem, event, outcome.patch)) {
    const stage = theorem.data ? "proposed" : "waiting";
    if (theorem.listed) theorem.found = { patch: sharingTexts(outcome.patch, theorem), by: job?.prover ?? null, stage };
    else keepAsCandidate(theorem, outcome.patch);
    leaveQueuedJob(run, id);
  }
  if (theorem.found?.stage === "waiting") wake(run);
}

function land(run: ProvingRun, theorem: Theorem): void {
  const { found, parts } = theorem;
  if (!found) return;
  if (found.stage !== "undoing" && isPart(found.patch)) {
    theorem.parts = withParts(parts, found.patch);
    theorem.candidates = theorem.candidates.filter((candidate) => !sameCandidate(candidate, found.patch));
    theorem.found = null;
    theorem.rejections = 0;
    return;
  }
  theorem.candidates = [];
  theorem.parts = undefined;
  if (found.stage !== "undoing") {
    theorem.found = { ...found, patch: withParts(parts, found.patch), stage: "landed" };
    return;
  }
  theorem.found = null;
  for (const lemma of descendants(run, theorem.id)) unlist(run, lemma);
}

function takePortion({ proving: { division } }: ProvingRun, portion: EventOf<"portion-built">): void {
  if (!division) return;
  if (portion.built) division.built.push(portion.built);
  division.rejected = [...division.rejected, ...portion.rejected];
  division.seconds = Math.max(division.seconds, portion.seconds);
}

function takeVerdict(run: ProvingRun, verdict: EventOf<"verdict">, at: number): void {
  const { proving } = run;
  if (proving.trunk?.commit !== verdict.parent) return;
  proving.trunk = verdict.trunk;
  delete proving.division;
  proving.lastBuild = { endedAt: at, seconds: verdict.seconds };
  run.progressAt = at;
  for (const theorem of theoremsNamed(run, verdict.landed)) land(run, theorem);
  for (const { id, message } of verdict.warnings) {
    const patch = proving.theorems.get(id)?.found?.patch;
    if (patch && !patch.warnings.includes(message)) patch.warnings = [...patch.warnings, message];
  }
  for (const { id, refutation } of theoremsNamed(run, verdict.refuted)) {
    if (refutation) proving.refuted.add(id);
  }
}

function sendBack(run: ProvingRun, theorem: Theorem, { reason, disposal }: EventOf<"sent-back">): void {
  const { found } = theorem;
  addNote(theorem, reason);
  endConversations(run, theorem.id);
  wake(run);
  if (disposal === "drop-refutation") {
    dropRefutation(run, theorem);
    theorem.rejections++;
    return;
  }
  if (!found) return;
  // A part that cannot land, or be taken out, does not keep provers from the whole.
  if (isPart(found.patch) && (disposal === "hold" || disposal === "keep-landed")) {
    theorem.found = null;
    return;
  }
  if (disposal === "hold" || disposal === "keep-landed") {
    found.stage = disposal === "hold" ? "held" : "landed";
    return;
  }
  const { patch } = found;
  theorem.found = null;
  theorem.rejections++;
  if (disposal === "recheck") {
    keepAsCandidate(theorem, patch);
    theorem.checkedOn = null;
  } else {
    theorem.candidates = theorem.candidates.filter((candidate) => !sameCandidate(candidate, patch));
    theorem.refused.push({ body: patch.body, helpers: patch.helpers, reason });
  }
}

function reopen(run: ProvingRun, theorem: Theorem, reason: string): void {
  if (theorem.found?.stage === "landed") theorem.found.stage = "undoing";
  else if (theorem.parts && !theorem.found) theorem.found = { patch: theorem.parts, by: null, stage: "undoing" };
  else return;
  addNote(theorem, reason);
  endConversations(run, theorem.id);
}

function revive(theorem: Theorem): void {
  theorem.failedBy = [];
  theorem.parked = null;
  theorem.deaths = 0;
  theorem.rejections = 0;
}

export function applyToProving(run: ProvingRun, event: RunEvent, at: number): void {
  const { proving } = run;
  switch (event.type) {
    case "indexed":
      proving.trunk = event.trunk;
      proving.snapshot = event.trunk;
      proving.lastBuild = { endedAt: at, seconds: event.seconds };
      return;
    case "enlisted":
      enlist(run, event);
      return;
    case "theorem-reported":
      takeResult(run, event, at);
      return;
    case "batch-divided":
      proving.division = { patches: event.patches, built: [], rejected: [], seconds: 0 };
      return;
    case "portion-built":
      takePortion(run, event);
      return;
    case "verdict":
      takeVerdict(run, event, at);
      return;
    case "snapshot-cut":
      proving.snapshot = proving.trunk;
      return;
    case "sent-back":
      for (const theorem of theoremsNamed(run, [event.id])) sendBack(run, theorem, event);
      return;
    case "turn-ended":
      for (const theorem of theoremsNamed(run, [event.id])) {
        theorem.failedBy.push(event.prover);
        theorem.rejections = 0;
      }
      return;
    case "reopened":
      for (const theorem of theoremsNamed(run, event.ids)) reopen(run, theorem, event.reason);
      return;
    case "blamed":
      for (const theorem of theoremsNamed(run, event.ids)) theorem.deaths++;
      return;
    case "parked":
      for (const theorem of theoremsNamed(run, [event.id])) theorem.parked = event.reason;
      return;
    case "revived":
      for (const theorem of theoremsNamed(run, event.ids)) revive(theorem);
      wake(run);
      return;
    case "approved":
      for (const { found } of theoremsNamed(run, event.ids)) {
        if (found?.stage === "proposed") found.stage = "waiting";
      }
      wake(run);
      return;
  }
}

/** The trunk grew from the old origin, so it is gone. Its proofs stay, as candidates. */
export function leaveProvingOrigin(run: ProvingRun): void {
  run.proving.trunk = null;
  run.proving.snapshot = null;
  run.proving.enlistedAt = null;
  delete run.proving.division;
  for (const theorem of run.proving.theorems.values()) unlist(run, theorem);
}

/** Starts again on the same tree. So refutations, and values that a person has seen, need only the judge again. */
export function checkProofsAgain(run: ProvingRun): void {
  const before = [...run.proving.theorems.values()].map((theorem) => ({ ...theorem, theorem }));
  leaveProvingOrigin(run);
  for (const { theorem, refutation, found, data } of before) {
    theorem.refutation = refutation;
    if (data && found?.stage === "landed") theorem.found = { ...found, stage: "waiting" };
  }
}

/** Another run's proofs become this one's candidates. */
export function carryProofs(run: ProvingRun, source: Run): void {
  if (!("proving" in source)) return;
  for (const { id, statement, found, parts } of source.proving.theorems.values()) {
    const theorem = run.proving.theorems.get(id) ?? newTheorem(id, statement);
    const patch = found && found.stage !== "undoing" ? withParts(parts, found.patch) : (found?.patch ?? parts);
    if (patch && !theorem.found) keepAsCandidate(theorem, patch);
    theorem.checkedOn = null;
    run.proving.theorems.set(id, theorem);
  }
}

export const proveFold: WorkflowFold<ProveRun> = {
  start: (base, spec) => ({ ...base, command: "prove", spec, proving: emptyProvingState(base.createdAt) }),
  leaveOrigin: leaveProvingOrigin,
  carry: carryProofs,
  apply: applyToProving,
};
