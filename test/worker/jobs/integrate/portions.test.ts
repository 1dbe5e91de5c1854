import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { ASSISTANTS } from "../../../../assistants/index.js";
import { layout } from "../../../../assistants/lean/layout.js";
import { BlobMissing } from "../../../../core/blobs.js";
import { proofStatuses } from "../../../../core/judge/status.js";
import { readTrunk } from "../../../../core/judge/trunk.js";
import { handleJob } from "../../../../worker/jobs/index.js";
import { packOrigin } from "../../../../workspace/origin.js";
import { Workspaces } from "../../../../workspace/workspaces.js";
import { lakeFiles, scratch, testMachine, writeFiles } from "../../../support/lean.js";
import { started } from "../../../support/runs.js";

/** Each build of such a module leaves a file among the outputs, under a name of its own. */
const stamped = (name: string, text: string) =>
  `${text}\n#eval show IO Unit from do IO.FS.writeFile s!".lake/build/built-${name}-{← IO.monoNanosNow}" ""\n`;

const FILES = {
  "Demo/A.lean": stamped("A", "theorem a : 1 < 2 := sorry\ntheorem wrong : 2 < 3 := sorry"),
  "Demo/B.lean": stamped("B", "theorem b : 3 < 4 := sorry"),
  "Demo/Root.lean": "import Demo.A\nimport Demo.B\ntheorem both : 1 < 2 ∧ 3 < 4 := ⟨a, b⟩\n",
};

const stored = new Map<string, Buffer>();
const blobs = {
  async put(bytes: Buffer) {
    const id = createHash("sha256").update(bytes).digest("hex");
    stored.set(id, bytes);
    return id;
  },
  get: async (id: string) => stored.get(id) ?? Promise.reject(new BlobMissing(id)),
  write: (value) => blobs.put(Buffer.from(JSON.stringify(value))),
  read: async (id: string, schema) => schema.parse(JSON.parse(String(await blobs.get(id)))),
};

/** A worker's folders and its real handlers. */
function workerOn(machine, origin) {
  const directory = scratch("worker");
  const folders = new Workspaces(directory, machine, ASSISTANTS);
  const [{ settings }] = started("r", []);
  async function work(order) {
    const assignment = { key: "r", origin, settings, order };
    const results = [];
    const parts = { blobs, machine, log: machine.log, signal: new AbortController().signal };
    await handleJob({
      ...parts,
      assignment,
      workspaces: folders.of(assignment, blobs),
      report: (one) => results.push(one),
    });
    return results[0];
  }
  const stampsOf = (name: string) => {
    const files = readdirSync(directory, { recursive: true }).map((path) => basename(path));
    return [...new Set(files.filter((file) => file.startsWith(`built-${name}-`)))].sort();
  };
  return { work, stampsOf };
}

let first;
let second;
let portions;
let integrate;

beforeAll(async () => {
  const root = writeFiles(scratch("project"), { ...lakeFiles(), ...FILES });
  const origin = await (await packOrigin({ root, layout, assistant: "lean" }, () => {}))(blobs.put);
  const machine = await testMachine();
  first = workerOn(machine, origin);
  second = workerOn(machine, origin);
  const { trunk } = await first.work({ kind: "index", exclude: [] });
  const { records } = (await readTrunk(trunk.manifest, blobs.read)).audit;
  const patchOf = (id: string) => {
    const body = id.endsWith("wrong") ? ":= rfl" : ":= by decide";
    return { id, statement: records.get(id).statement, body, helpers: "", helperNames: [], lemmas: [] };
  };
  const portion = (module: string, ids: string[]) => ({
    kind: "portion",
    trunk,
    modules: [module],
    patches: ids.map(patchOf),
    approved: [],
  });
  portions = await Promise.all([
    first.work(portion("Demo.A", ["Demo.A:a", "Demo.A:wrong"])),
    second.work(portion("Demo.B", ["Demo.B:b"])),
  ]);
  integrate = async (ids: string[], built) => {
    const batch = { trunk, patches: ids.map(patchOf), approved: [], undo: [], refutations: [], share: false };
    const result = await first.work({ kind: "integrate", ...batch, portions: built });
    const { audit } = await readTrunk(result.trunk.manifest, blobs.read);
    return Object.fromEntries([...proofStatuses(audit, [])].map(([id, { status }]) => [id.split(":")[1], status]));
  };
});

it("rejects a proof that fails in its portion", () => {
  expect(portions.map(({ rejected }) => rejected.map(({ id }) => id))).toEqual([["Demo.A:wrong"], []]);
});

it("builds no portion's module again, and judges the root that imports them", async () => {
  const stamps = [first.stampsOf("A"), second.stampsOf("B")];
  const built = portions.map((portion) => portion.built);
  const statuses = await integrate(["Demo.A:a", "Demo.B:b"], built);
  expect(statuses).toEqual({ a: "proved", wrong: "open", b: "proved", both: "proved" });
  expect([first.stampsOf("A"), first.stampsOf("B")]).toEqual(stamps);
});

it("believes no portion that was built with another proof, and does without one that is lost", async () => {
  const lost = { outputs: "0".repeat(64), audits: "0".repeat(64) };
  const statuses = await integrate(["Demo.A:a"], [lost, portions[1].built]);
  expect(statuses).toEqual({ a: "proved", wrong: "open", b: "open", both: "conditional" });
});
