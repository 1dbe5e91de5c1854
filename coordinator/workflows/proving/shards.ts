/** Makes a prover's turn into jobs, and a job into the tasks that its worker receives. */
import type { JobSpec, Task } from "../../../core/job.js";
import type { Trunk } from "../../../core/judge/trunk.js";
import type { Job } from "../../../core/log/run.js";
import { moduleOf, nameOf, type Snapshot } from "../../../core/project.js";
import { MOST_SIBLINGS, planShards, type ShardNode } from "../../../core/prove/shards.js";
import { ancestry, listedTheorems, type ProvingRun, type Theorem, theoremsNamed } from "../../../core/prove/state.js";
import { proverLabel } from "../../../core/settings.js";
import { POLICY } from "../../policy.js";
import { isPaid, type NewJob } from "../workflow.js";
import { leaningOnRefuted } from "./holes.js";
import type { ProvingRules } from "./rules.js";
import type { ProverTurn } from "./turns.js";

/** Bounds on splitting: how deep, and how many lemmas one original theorem may grow in all. */
const DEEPEST_SPLIT = 3;
const MOST_LEMMAS = 24;

function inSourceOrder(a: ShardNode & { line: number }, b: ShardNode & { line: number }): number {
  if (a.group === b.group) return a.line - b.line;
  return a.group < b.group ? -1 : 1;
}

/** A theorem that workers died holding gets a shard of its own, so that the guilty one shows. */
export function shardsOf({ prover, theorems }: ProverTurn, { audit }: Trunk, slots: number): NewJob[] {
  const isSuspect = ({ deaths }: Theorem): boolean => deaths >= POLICY.suspectDeaths;
  const open = new Set(theorems.filter((theorem) => !isSuspect(theorem)).map(({ id }) => id));
  const nodes = [...audit.records.values()]
    .filter(({ id, uses }) => open.has(id) || uses.some((used) => open.has(used)))
    .map(({ id, uses, line }) => ({ id, uses, line, group: moduleOf(id) }))
    .sort(inSourceOrder);
  const suspects = theorems.filter(isSuspect).map(({ id }) => ({ group: moduleOf(id), members: [id], suspect: true }));
  const shards = [...planShards(nodes, open, slots, isPaid({ prover }) ? MOST_SIBLINGS : 1), ...suspects];
  return shards.map((shard) => ({ ...shard, kind: "prove", lane: "slots", prover }));
}

/** By a run's trunk. Lemmas come and go only as that moves and its holes are enlisted, and every paid job asks. */
const knownLemmaCounts = new WeakMap<Snapshot, Map<Theorem, number>>();

/** How many lemmas have been split from each original theorem. */
function countLemmas(run: ProvingRun): Map<Theorem, number> {
  const { trunk, enlistedAt } = run.proving;
  const known = trunk && knownLemmaCounts.get(trunk);
  if (known) return known;
  const counts = new Map<Theorem, number>();
  if (trunk?.commit === enlistedAt) knownLemmaCounts.set(trunk, counts);
  for (const lemma of listedTheorems(run).filter(({ parent }) => parent)) {
    const { root } = ancestry(run, lemma);
    counts.set(root, (counts.get(root) ?? 0) + 1);
  }
  return counts;
}

function tasksOf(run: ProvingRun, job: Job, rules: ProvingRules): Task[] {
  const label = job.prover && proverLabel(job.prover);
  const lemmaCounts = isPaid(job) ? countLemmas(run) : undefined;
  return theoremsNamed(run, job.members).map((theorem) => {
    const { id, statement, refused, failedBy, data } = theorem;
    const { root, depth } = ancestry(run, theorem);
    const maySplit = depth < DEEPEST_SPLIT && !data;
    const conversation = run.conversations.get(id)?.find(({ prover, resumable }) => resumable && prover === label);
    return {
      id,
      statement,
      account: root.id,
      candidates: job.prover ? [] : theorem.candidates.slice(0, POLICY.recheckedCandidates),
      refused,
      notes: theorem.notes.slice(-POLICY.shownNotes),
      tried: isPaid(job) ? theorem.tried : undefined,
      source: rules.source?.(theorem) ?? null,
      lemmasLeft: maySplit ? Math.max(0, MOST_LEMMAS - (lemmaCounts?.get(root) ?? 0)) : 0,
      unexamined: failedBy.length === 0 && !conversation && !data,
      checkpoint: conversation?.transcript ?? null,
    };
  });
}

/** Names that a proof may not use. The run's own proofs, done or in this job, are taken out or made anew instead. */
function forbiddenNames(run: ProvingRun, job: Job, trunk: Trunk): string[] {
  const isForbidden = (id: string): boolean => {
    const theorem = run.proving.theorems.get(id);
    return !theorem?.found && (!job.members.has(id) || Boolean(theorem?.refutation));
  };
  return [...leaningOnRefuted(run, trunk).keys()].filter(isForbidden).map(nameOf);
}

export function proveJobSpec(
  run: ProvingRun,
  job: Job,
  { snapshot, trunk }: { snapshot: Snapshot; trunk: Trunk },
  rules: ProvingRules,
): JobSpec {
  const latest = run.proving.trunk;
  return {
    kind: "prove",
    snapshot,
    trunk: isPaid(job) && latest && latest.commit !== snapshot.commit ? latest : undefined,
    module: job.group,
    prover: job.prover,
    forbidden: forbiddenNames(run, job, trunk),
    tasks: tasksOf(run, job, rules),
  };
}
