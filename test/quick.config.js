import { defineConfig } from "vitest/config";

/** The tests that need no server, no proof assistant, no browser and no build: only Node and git. */
export default defineConfig({
  test: {
    include: [
      "test/{core,coordinator,editor,sources,proto,support}/**/*.test.ts",
      "test/assistants/{boundary,toolchain,lean/syntax}.test.ts",
      "test/grafana/dashboards.test.ts",
      "test/reports/{eval,latex,paths,verify}.test.ts",
      "test/transport/wire.test.ts",
      "test/worker/{housekeeping,agent/files,agent/proof-text,jobs/integrate/bisect}.test.ts",
      "test/workspace/{*,delivery/*}.test.ts",
    ],
    setupFiles: ["test/support/each-file.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
