import { expect, it, vi } from "vitest";
import { openLean } from "../../support/lean.js";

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
