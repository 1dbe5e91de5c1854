import { expect, it } from "vitest";
import { BlobMissing } from "../../../core/blobs.js";
import { decodeState, encodeState, namingPieces, readCheckpoint, splitRun } from "../../../core/log/checkpoint.js";
import { hashOf } from "../../../workspace/hash.js";
import { assigned, folded, queued, reported, started } from "../../support/runs.js";

const IDS = ["M:a", "M:b", "M:c", "M:d", "M:e"];

function inPieces() {
  const state = folded([
    ...started("r", IDS),
    queued("r", { j: IDS }),
    assigned("r", "j", 1),
    reported("r", "j", 1, "M:c", true),
  ]);
  const texts = new Map();
  const store = (value) => {
    const text = JSON.stringify(value);
    texts.set(hashOf(text), text);
    return hashOf(text);
  };
  const read = async (id, schema) =>
    texts.has(id) ? schema.parse(JSON.parse(texts.get(id))) : Promise.reject(new BlobMissing(id));
  const { rest, pieces } = splitRun(state.runs.get("r"), 2);
  const { fleet, runs } = encodeState(state, [rest]);
  const pieceIds = pieces.map(store);
  const run = namingPieces(runs[0], pieceIds);
  return { state, texts, pieceIds, fleet, run, read: () => readCheckpoint({ fleet, runs: [store(run)] }, { read }) };
}

it("reads a run whose theorems lie in several blobs as it was, in their order", async () => {
  const { state, pieceIds, read } = inPieces();
  const found = await read();
  expect([pieceIds.length, found]).toEqual([3, { state, missing: 0 }]);
  expect([...found.state.runs.get("r").proving.theorems.keys()]).toEqual(IDS);
});

it("never takes such a run for one with fewer theorems", async () => {
  const { texts, pieceIds, fleet, run, read } = inPieces();
  expect(() => decodeState({ fleet, runs: [run] })).toThrow("theorems");
  texts.delete(pieceIds[1]);
  const { state, missing } = await read();
  expect([state.runs.size, missing]).toEqual([0, 1]);
});
