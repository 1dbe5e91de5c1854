import { join } from "node:path";
import { expect, it } from "vitest";
import { layout as agda } from "../../../../assistants/agda/layout.js";
import { layout as lean } from "../../../../assistants/lean/layout.js";
import { outputTimes, storePortion } from "../../../../worker/jobs/integrate/portions.js";
import { unpackArchive } from "../../../../workspace/archive.js";
import { listPlain } from "../../../../workspace/plain-files.js";
import { scratch, writeFiles } from "../../../support/lean.js";

/** The outputs that a portion hands over, where its folder had the `old` ones and its build wrote the `written` ones. */
async function handedOver(layout, old: string[], written: string[]) {
  const workspace = { root: scratch("portion"), layout };
  const write = (paths: string[]) =>
    writeFiles(join(workspace.root, layout.outputs), Object.fromEntries(paths.map((path) => [path, path])));
  write(old);
  const before = outputTimes(workspace);
  write(written);
  const { outputs } = await storePortion(workspace, before, [], { put: async (bytes) => bytes, write: async () => "" });
  const other = scratch("whole");
  await unpackArchive(outputs, other, layout.outputs);
  return listPlain(other, layout.outputs).sort();
}

it("hands over no Agda module's facts without the copy that they are about", async () => {
  const old = ["copies/Demo.agda", "copies/Demo/B.agda", "facts/Demo.B.json", "facts/Demo.json"];
  const written = ["copies/Demo/A.agda", "facts/Demo.A.json"];
  expect(await handedOver(agda, old, written)).toEqual(written);
});

it("hands over a Lean module's trace together with its built files", async () => {
  const built = ["lib/lean/Demo/A.olean", "lib/lean/Demo/A.olean.hash"];
  const trace = "lib/lean/Demo/A.trace";
  expect(await handedOver(lean, [...built, "lib/lean/Demo/B.olean"], [trace])).toEqual([...built, trace]);
});
