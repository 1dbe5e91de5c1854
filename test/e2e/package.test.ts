import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { commitAll, git, leanProject, machine } from "../support/fleet.js";
import { scratch, writeFiles } from "../support/lean.js";

/** Installs a package into an empty folder, and gives its program. */
async function install(source: string) {
  const home = writeFiles(scratch("installed"), { "package.json": "{}" });
  await execa("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", source], { cwd: home });
  return home;
}

const filesIn = (home: string) => readdirSync(join(home, "node_modules/lemmafleet/dist"), { recursive: true }).sort();

/** The working tree as a fresh clone would hold it: with no build and no packages. */
async function gitUrl() {
  const clone = scratch("clone");
  const files = git(".", "ls-files", "--cached", "--others", "--exclude-standard", "--", ":!test");
  await execa("tar", ["-xC", clone], {
    input: (await execa("tar", ["-c", "--ignore-failed-read", "-T-"], { input: files, encoding: "buffer" })).stdout,
  });
  return `git+file://${commitAll(clone)}`;
}

async function tarball() {
  const packed = scratch("packed");
  await execa("npm", ["pack", "--ignore-scripts", "--pack-destination", packed]);
  return join(packed, readdirSync(packed)[0]);
}

// From a git URL, npm installs the tools and builds everything again, which takes minutes. `npm run test:install` asks for it.
const FROM_GIT = process.env.INSTALL_FROM === "git";

it(`proves a theorem when installed from ${FROM_GIT ? "a git URL" : "a tarball"}`, { timeout: 420_000 }, async () => {
  const home = await install(await (FROM_GIT ? gitUrl() : tarball()));
  const root = leanProject({ "Demo/Main.lean": "theorem easy (n : Nat) : n ≤ n + 1 := sorry\n" });
  const { stdout } = await execa(join(home, "node_modules/.bin/lemmafleet"), ["prove", "--json"], {
    cwd: root,
    env: machine().env,
    extendEnv: false,
  });
  expect(JSON.parse(stdout).counts.proved).toBe(1);
  expect(filesIn(home)).toEqual(
    expect.arrayContaining([
      "proto/fleet.proto",
      "worker/agent/prompts/prover.md",
      "reports/graph/browser/body.html",
      "bundle/NOTICES.txt",
    ]),
  );
});
