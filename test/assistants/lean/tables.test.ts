import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { counterparts } from "../../../assistants/lean/counterparts.js";
import { findToolchain } from "../../../assistants/lean/toolchain.js";
import { holLightPath } from "../../support/hol-light.js";
import { CACHE, scratch, TOOLCHAIN, writeFiles } from "../../support/lean.js";

it("names only what Lean has without any import, and nothing that is deprecated", async () => {
  const { constants, theorems } = (await counterparts("HOL Light", []))!;
  const names = new Set([...constants.values(), ...theorems.values()].flatMap((row) => row.names));
  const root = writeFiles(scratch(), { "Names.lean": [...names].map((name) => `#check @${name}`).join("\n") });
  const { prefix } = (await findToolchain(TOOLCHAIN, CACHE))!;
  const { stdout } = await execa(join(prefix, "bin/lean"), ["--json", "Names.lean"], { cwd: root, reject: false });
  const messages = stdout.split("\n").map((line) => JSON.parse(line));
  expect(messages.filter(({ severity }) => severity !== "information").map(({ data }) => data)).toEqual([]);
  expect(messages).toHaveLength(names.size);
});

it("has rows only for theorems that HOL Light's own database lists", async () => {
  const database = readFileSync(join(await holLightPath(), "database.ml"), "utf8");
  const { theorems } = (await counterparts("HOL Light", ["Mathlib"]))!;
  expect(theorems.has("REAL_LE_TRANS")).toBe(true);
  expect([...theorems.keys()].filter((name) => !database.includes(`"${name}",`))).toEqual([]);
});
