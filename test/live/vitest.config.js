import { defineConfig } from "vitest/config";

// The files here are not named *.test.ts, so that `npm test` can never spend money.
export default defineConfig({
  test: { include: ["test/live/*.live.ts"], setupFiles: ["test/support/each-file.ts"], testTimeout: 1_800_000 },
});
