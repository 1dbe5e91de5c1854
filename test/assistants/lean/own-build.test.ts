import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { offerBuild, takeOfferedBuild } from "../../../assistants/lean/own-build.js";
import { OLEANS } from "../../../assistants/lean/site.js";
import { listPlain } from "../../../workspace/plain-files.js";
import { buildInPlace, leanProject } from "../../support/fleet.js";
import { lakeFiles, scratch, writeFiles } from "../../support/lean.js";

it("takes no module that Lake has fetched from its cache, since that has lost its warnings", async () => {
  const root = leanProject({
    "lakefile.toml": `enableArtifactCache = true\nrestoreAllArtifacts = true\n${lakeFiles()["lakefile.toml"]}`,
    "Demo/Fetched.lean": "example : 1 < 2 := sorry\n",
  });
  vi.stubEnv("LAKE_CACHE_DIR", scratch("artifacts"));
  await buildInPlace(root);
  rmSync(join(root, ".lake"), { recursive: true });
  writeFiles(root, { "Demo/Built.lean": "example : 2 < 3 := sorry\n" });
  await buildInPlace(root);
  expect(listPlain(root, OLEANS)).toContain("Demo/Fetched.olean");

  const [cache, copy] = [scratch("cache"), scratch("copy")];
  await offerBuild(cache, "run", root);
  await takeOfferedBuild(cache, "run", copy, ["Demo.Built", "Demo.Fetched"]);
  expect(listPlain(copy, OLEANS).filter((path) => path.endsWith(".olean"))).toEqual(["Demo/Built.olean"]);
});
