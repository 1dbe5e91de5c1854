/**
 * What comes of taking a job from its worker. No cause counts as a failed attempt at a theorem: the job goes back to the
 * queue. But a job that keeps meeting faults is not tried for ever. A shard's theorems are then parked, a portion
 * is left to the worker of its whole batch, and any other job fails its run, since the run cannot go on without it.
 */
import { modelOf, Role } from "../core/formalize/schema.js";
import type { Event, ReleaseCause } from "../core/log/event.js";
import type { Job } from "../core/log/run.js";
import type { Run } from "../core/log/state.js";
import { type ProvingRun, theoremsNamed } from "../core/prove/state.js";
import { isSameProver } from "../core/settings.js";
import { POLICY } from "./policy.js";
import { dropJobs, isPaid } from "./workflows/workflow.js";

export interface Release {
  cause: ReleaseCause;
  detail: string;
  now: number;
}

/** Whether the run was resumed with other provers or models since this job was planned. */
export function hasFormerProver({ spec, settings }: Run, { kind, prover }: Job): boolean {
  if (!prover) return false;
  const role = spec.command === "formalize" && Role.safeParse(kind).data;
  const present = role ? [modelOf(spec.models, role)] : settings.provers;
  return !present.some((other) => isSameProver(other, prover));
}

/** Any one of a shard's theorems may have killed its worker or made it hang, and with it the others. */
function isDeath(cause: ReleaseCause): boolean {
  return cause === "lost" || cause === "stalled";
}

function restMilliseconds(faults: number): number {
  return 1000 * Math.min(POLICY.longestRestSeconds, 2 ** (faults - 2));
}

function whyParked(deaths: number, faults: number, { cause, detail }: Release): string | undefined {
  if (faults >= POLICY.mostFaults) return `it met ${faults} faults of the machine, the last: ${detail}`;
  if (!isDeath(cause) || deaths < POLICY.parkingDeaths) return undefined;
  return `${deaths} workers ${cause === "lost" ? "died" : "hung or died"} while they held it`;
}

/** `breaksUp` says that the shard must be cut anew, without its parked theorems and with its suspects apart. */
function shardSetbacks(
  run: ProvingRun,
  shard: Job,
  faults: number,
  release: Release,
): { events: Event[]; breaksUp: boolean } {
  const theorems = theoremsNamed(run, shard.members);
  const hasDied = isDeath(release.cause);
  const events: Event[] = hasDied ? [{ type: "blamed", run: run.id, ids: theorems.map(({ id }) => id) }] : [];
  let breaksUp = false;
  for (const theorem of theorems) {
    const deaths = theorem.deaths + (hasDied ? 1 : 0);
    const reason = whyParked(deaths, faults, release);
    if (reason) events.push({ type: "parked", run: run.id, id: theorem.id, reason });
    if (reason || theorem.parked || (hasDied && deaths >= POLICY.suspectDeaths)) breaksUp = true;
  }
  return { events, breaksUp };
}

export function decideRelease(run: Run, job: Job, release: Release): Event[] {
  const { cause, detail, now } = release;
  const isShard = job.kind === "prove";
  // A death is counted against each of a shard's theorems instead, so that the guilty one can be found.
  const isFault = cause === "fault" || (isDeath(cause) && !isShard);
  const faults = job.faults + (isFault ? 1 : 0);
  const notBefore = cause === "fault" ? now + restMilliseconds(faults) : job.notBefore;
  const released: Event = {
    type: "released",
    run: run.id,
    job: job.id,
    attempt: job.attempt,
    cause,
    detail,
    faults,
    notBefore,
  };
  const isGivenUp = job.kind === "portion" && faults >= POLICY.mostFaults;
  if (isGivenUp || hasFormerProver(run, job)) return [released, ...dropJobs(run, [job])];
  if (!isShard && faults >= POLICY.mostFaults) {
    const reason = `the ${job.kind} job failed ${faults} times, at last with: ${detail}`;
    return [released, { type: "state-set", run: run.id, state: "failed", reason }];
  }

  const setbacks = isShard && "proving" in run ? shardSetbacks(run, job, faults, release) : undefined;
  const hasNothingToDo = job.lane === "slots" && (job.members.size === 0 || (run.exhausted && isPaid(job)));
  const dropped = hasNothingToDo || setbacks?.breaksUp ? [job] : [];
  return [released, ...(setbacks?.events ?? []), ...dropJobs(run, dropped)];
}
