/**
 * A checkpoint is the whole state at one place in the log, so that a reader need not fold what came before. Each run is
 * a blob of its own: no document has to hold the whole fleet, and damage to one costs only that run. The theorems of a
 * large run lie in further blobs, since no text could hold them all.
 */
import { z } from "zod";
import { BlobMissing, type RunBlobs } from "../blobs.js";
import { BlobId } from "../project.js";
import { Theorem } from "../prove/state.js";
import { indexJobs } from "./jobs.js";
import { emptyState, type FleetState, type Run, StoredFleet, StoredRun } from "./state.js";

const Part = z.looseObject({});
const Theorems = z.array(Theorem);
/** The blobs stand in the place of the list, so a version that does not know of them refuses the run. */
const RunInPieces = z.looseObject({ proving: z.looseObject({ theorems: z.object({ pieces: z.array(BlobId) }) }) });

/** Ids of the blobs that hold the state. A fleet without runs is held in place, so that NATS can free its last file of blobs. */
export const StateCheckpoint = z.object({ fleet: z.union([BlobId, Part]), runs: z.array(BlobId) });
export type StateCheckpoint = z.infer<typeof StateCheckpoint>;

/** The state as JSON, which shares nothing with the live state. */
export interface EncodedState {
  fleet: object;
  runs: { id: string; proving?: object }[];
}

/** With `runs`, the state's other runs are left out. */
export function encodeState(state: FleetState, runs: Iterable<Run> = state.runs.values()): EncodedState {
  return {
    fleet: z.encode(StoredFleet, state),
    runs: [...runs].map((run) => z.encode(StoredRun, run)),
  };
}

/** Parts a run that has more than so many theorems from them. The pieces are the live theorems, and no copies. */
export function splitRun(run: Run, pieceSize: number): { rest: Run; pieces: Theorem[][] } {
  if (!("proving" in run) || run.proving.theorems.size <= pieceSize) return { rest: run, pieces: [] };
  const theorems = [...run.proving.theorems.values()];
  const pieces: Theorem[][] = [];
  for (let start = 0; start < theorems.length; start += pieceSize)
    pieces.push(theorems.slice(start, start + pieceSize));
  return { rest: { ...run, proving: { ...run.proving, theorems: new Map() } }, pieces };
}

/** The rest of a split run, as it is stored. */
export function namingPieces(rest: EncodedState["runs"][number], pieces: readonly BlobId[]): object {
  return pieces.length === 0 ? rest : { ...rest, proving: { ...rest.proving, theorems: { pieces } } };
}

function decodeRun(encoded: object): Run {
  const run = StoredRun.parse(encoded);
  return { ...run, ...indexJobs(run.jobs.values()) };
}

export function decodeState({ fleet, runs }: { fleet: object; runs: object[] }): FleetState {
  return { ...StoredFleet.parse(fleet), runs: new Map(runs.map(decodeRun).map((run) => [run.id, run])) };
}

function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error) => {
    if (error instanceof BlobMissing) return undefined;
    throw error;
  });
}

/** What `read` gives is shared and the state is changed in place, so the run is decoded from it as a copy. */
async function readRun(id: BlobId, blobs: RunBlobs): Promise<Run> {
  const stored = await blobs.read(id, Part);
  const split = RunInPieces.safeParse(stored).data;
  if (!split) return decodeRun(stored);
  const run = decodeRun({ ...split, proving: { ...split.proving, theorems: [] } });
  if (!("proving" in run)) throw new Error(`the checkpoint of ${run.id} has theorems, and its kind of run has none`);
  for (const piece of split.proving.theorems.pieces) {
    for (const theorem of Theorems.parse(await blobs.read(piece, z.array(z.unknown()))))
      run.proving.theorems.set(theorem.id, theorem);
  }
  return run;
}

/** Gives what can be read of it, and how many of its parts are missing. */
export async function readCheckpoint(
  checkpoint: StateCheckpoint,
  blobs: RunBlobs,
): Promise<{ state: FleetState; missing: number }> {
  const [fleet, runs] = await Promise.all([
    typeof checkpoint.fleet === "string" ? unlessMissing(blobs.read(checkpoint.fleet, Part)) : checkpoint.fleet,
    Promise.all(checkpoint.runs.map((id) => unlessMissing(readRun(id, blobs)))),
  ]);
  const state = fleet ? decodeState({ fleet, runs: [] }) : emptyState();
  for (const run of runs) if (run) state.runs.set(run.id, run);
  return { state, missing: [fleet, ...runs].filter((part) => !part).length };
}
