import { statfsSync } from "node:fs";
import { expect, it } from "vitest";
import { fullDiskMessage } from "../../cli/fleet/full-disk.js";

it.runIf(process.platform === "linux")("does not take a file system that states no size for a full one", () => {
  expect(statfsSync("/proc")).toMatchObject({ blocks: 0, bavail: 0 });
  expect(fullDiskMessage("/proc")).toBeUndefined();
});
