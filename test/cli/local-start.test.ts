import { expect, it, onTestFinished } from "vitest";
import { localFleet } from "../../cli/fleet/local.js";
import { scratch } from "../support/lean.js";

// Vitest fails the run on a rejection that nothing handles, which would end a command with a stack trace.
it("gives its caller the error of a coordinator that cannot be spawned", async () => {
  const stateDir = scratch("state");
  const { execPath } = process;
  onTestFinished(() => {
    process.execPath = execPath;
  });
  process.execPath = `${stateDir}/missing`;
  await expect(localFleet({ stateDir, cacheDir: stateDir, logLevel: "silent" })).rejects.toThrow("ENOENT");
});
