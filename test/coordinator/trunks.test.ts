import { expect, it, vi } from "vitest";
import { SimulatedProject } from "../../bench/simulated-project.js";
import { Trunks } from "../../coordinator/trunks.js";
import { readTrunk } from "../../core/judge/trunk.js";
import { hashOf } from "../../workspace/hash.js";

/** Two commits of three modules, which differ in the proofs of one. */
async function twoCommits() {
  const texts = new Map();
  const blobs = {
    async write(value) {
      const text = JSON.stringify(value);
      texts.set(hashOf(text), text);
      return hashOf(text);
    },
    read: vi.fn(async (id, schema) => schema.parse(JSON.parse(texts.get(id)))),
  };
  const project = new SimulatedProject(6, blobs, 2);
  const [{ trunk: first }] = await project.answer({ order: { kind: "index" } });
  const patches = [0, 1].map((place) => ({ id: `Library.Chapter1:Library.Chapter1.theorem_${place}` }));
  const [{ trunk: second }] = await project.answer({ order: { kind: "integrate", trunk: first, patches } });
  const trunks = new Trunks(() => blobs);
  async function readsFor(snapshot) {
    blobs.read.mockClear();
    await trunks.read("r", snapshot);
    return blobs.read.mock.calls.length;
  }
  return { blobs, trunks, first, second, readsFor };
}

it("reads only the manifest and the module that changed, and gives each commit as it is stored", async () => {
  const { blobs, trunks, first, second, readsFor } = await twoCommits();
  expect([await readsFor(first), await readsFor(second)]).toEqual([7, 3]);
  for (const snapshot of [first, second])
    expect(await trunks.read("r", snapshot)).toEqual(await readTrunk(snapshot.manifest, blobs.read));
});

it("lets go of the commits that a run has left behind, and of no other run's", async () => {
  const { trunks, first, second, readsFor } = await twoCommits();
  await readsFor(first);
  await readsFor(second);
  trunks.keepOnly("other", []);
  trunks.keepOnly("r", [second, null]);
  expect([await readsFor(second), await readsFor(first)]).toEqual([0, 3]);
});
