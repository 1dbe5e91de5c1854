import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { buildInPlace, leanProject, machine, statuses } from "../support/fleet.js";
import { writeFiles } from "../support/lean.js";

/** It compiles only for its owner, since the sandbox passes on no variable. */
const OWNERS_ALONE = `#eval show IO Unit from do
  unless (← IO.getEnv "IS_OWNER").isSome do throw (IO.userError "built again")
def size := 1
`;

it("takes what is current of the user's own build, and builds the rest", async () => {
  const root = leanProject({
    "Demo/Base.lean": OWNERS_ALONE,
    "Demo/Main.lean": "import Demo.Base\ntheorem old : size = 2 := sorry\n",
  });
  vi.stubEnv("IS_OWNER", "yes");
  expect((await buildInPlace(root)).exitCode).toBe(0);
  writeFiles(root, { "Demo/Main.lean": "import Demo.Base\ntheorem edited : size = 1 := sorry\n" });
  const laptop = machine();
  expect(statuses((await laptop.run(["prove", root, "--json"])).json)).toEqual({ edited: "proved" });
  expect((await laptop.run(["prove", root, "--dry-run"])).stdout).toContain("1 hole");

  // A file that is newer than Lake's record of it is not taken.
  const later = new Date(Date.now() + 60_000);
  utimesSync(join(root, ".lake/build/lib/lean/Demo/Base.olean"), later, later);
  expect((await laptop.run(["prove", root, "--dry-run"])).stderr).toContain("built again");
});
