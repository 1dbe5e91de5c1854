import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { buildAndAudit } from "../../workspace/build-and-audit.js";
import { inScratch } from "../../workspace/scratch.js";

const moduleOf = (name: string) => ({ name, file: `${name}.lean` });

/** Builds `Main` in a project that has these sources, and whose audit covers these modules. */
function buildMain(sources: string[], audited: string[]) {
  return inScratch((root) => {
    for (const name of sources) writeFileSync(join(root, moduleOf(name).file), "");
    const project = {
      root,
      build: async (names) => ({ kind: "built", modules: names.map(moduleOf), warnings: [] }),
      audit: async () => audited.map((name) => ({ module: moduleOf(name), audit: { records: [], rejected: [] } })),
    };
    return buildAndAudit(project, ["Main"], new Map());
  });
}

it("gives the audits of a module and its imports, in order of name", async () => {
  expect(await buildMain(["Main", "Base"], ["Main", "Base"])).toMatchObject({
    kind: "audited",
    audited: [{ module: { name: "Base" } }, { module: { name: "Main" } }],
  });
});

it("fails a build that imported the outputs of a deleted module", async () => {
  expect(await buildMain(["Main"], ["Main", "Base"])).toMatchObject({
    kind: "failed",
    diagnostics: [{ message: "Base is imported, but has no source file." }],
  });
});

it("blames the machine for an audit that leaves a module out", async () => {
  await expect(buildMain(["Main"], [])).rejects.toThrow("The audit left out Main");
});

it("audits a module that was added after the folder last listed its modules", async () => {
  const files = { Main: "src/Main.lean", Added: "src/Added.lean" };
  const build = await inScratch((root) => {
    mkdirSync(join(root, "src"));
    for (const file of Object.values(files)) writeFileSync(join(root, file), "");
    let listed = [{ name: "Main", file: files.Main }];
    const project = {
      root,
      modules: async () => {
        listed = Object.entries(files).map(([name, file]) => ({ name, file }));
        return listed;
      },
      build: async () => ({ kind: "built", modules: listed, warnings: [] }),
      audit: async (modules) => modules.map((module) => ({ module, audit: { records: [], rejected: [] } })),
    };
    return buildAndAudit(project, ["Main", "Added"], new Map());
  });
  expect(build.audited.map(({ module }) => module.file)).toEqual([files.Added, files.Main]);
});

it("forgets a module that an earlier job left in the folder's listing, and took away", async () => {
  const build = await inScratch((root) => {
    writeFileSync(join(root, "Main.lean"), "");
    let listed = ["Main", "Probe"].map(moduleOf);
    const project = {
      root,
      modules: async () => {
        listed = [moduleOf("Main")];
        return listed;
      },
      build: async () => ({ kind: "built", modules: listed, warnings: [] }),
      audit: async (modules) => modules.map((module) => ({ module, audit: { records: [], rejected: [] } })),
    };
    return buildAndAudit(project, ["Main"], new Map());
  });
  expect(build).toMatchObject({ kind: "audited", audited: [{ module: { name: "Main" } }] });
});
