import { once } from "node:events";
import { expect, it, vi } from "vitest";
import { openLean, testMachine } from "../../support/lean.js";

const FILES = {
  "Demo/Base.lean": "def one := 1\n",
  "Demo/Middle.lean": "import Demo.Base\ndef two := one + one\n",
  "Demo/Main.lean": "import Demo.Middle\nimport Demo.Base\ntheorem less : one < two := sorry\n",
};

it("keeps a module's index while thousands of others are opened", async () => {
  const { project, machine, audited, declaration } = await openLean(FILES);
  const { module } = audited.find((one) => one.module.name === "Demo.Main");
  await machine.residents.stop();
  for (let count = 0; count < 2000; count++)
    await project.checker({ ...module, scope: `another ${count}` }, declaration("less"), {});
  expect((await project.index(module)).map(({ name }) => name)).toEqual(["less"]);
  expect(machine.residents.modules()).toEqual([]);
});

it("loads a module with holes before its audit, in the process that then serves it", async () => {
  const { project, machine, audited, checker } = await openLean(FILES);
  await machine.residents.stop();
  machine.cpus = 2;
  await project.build(audited.map(({ module }) => module.name));
  const start = vi.spyOn(machine.sandbox, "start");
  await project.prepareIndexes();
  expect(machine.residents.modules()).toEqual(["Demo.Main"]);
  expect((await (await checker("less")).check({ helpers: "", body: ":= by decide" })).kind).toBe("checked");
  expect(start.mock.calls.map(([{ argv }]) => argv.at(-1))).toEqual(["serve"]);
});

/** A project that has just been built, on a machine with many cores and room for one checker. */
async function crowded() {
  const machine = await testMachine({ cpus: 4, megabytes: 4000 });
  const { project, audited } = await openLean({ ...FILES, "Demo/Other.lean": "theorem t : True := sorry\n" }, machine);
  await machine.residents.stop();
  await project.build(audited.map(({ module }) => module.name));
  return { project, machine };
}

it("loads no more modules early than it can keep", async () => {
  const { project, machine } = await crowded();
  await project.prepareIndexes();
  expect(machine.residents.modules()).toEqual(["Demo.Main"]);
});

it("runs no Lake for an early load, whatever happens while it waits for room", async () => {
  const { project, machine } = await crowded();
  const room = new EventTarget();
  const other = { key: "other", module: "Other", start: async () => ({ usable: () => true, stop: async () => {} }) };
  const holding = machine.residents.use(other, () => once(room, "made"));
  const use = vi.spyOn(machine.residents, "use");
  const loading = project.prepareIndexes();
  await vi.waitUntil(() => use.mock.calls.length > 0, { timeout: 60_000 });
  await project.setUpFile("Demo/Base.lean", new AbortController().signal);
  const run = vi.spyOn(machine.sandbox, "run");
  room.dispatchEvent(new Event("made"));
  await Promise.all([holding, loading]);
  expect(run.mock.calls.map(([{ argv }]) => argv)).toEqual([]);
});
