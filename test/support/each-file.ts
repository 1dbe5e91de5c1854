// Test files share their processes, so each leaves nothing behind for the next.
import { afterAll, vi } from "vitest";
import { cleanUp } from "./cleanups.js";

afterAll(async () => {
  await cleanUp();
  vi.unstubAllEnvs();
});
