import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** The tests that take longest start first, and the short ones fill the gaps. */
const LONGEST_FIRST = [/\/test\/e2e\//, /\/test\/(assistants|cli|deploy|worker\/eval)\//, /./];

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => LONGEST_FIRST.findIndex((folder) => folder.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

/** These replace a module, the clock or a library's settings, so each needs a process of its own. */
const ALONE = [
  "test/cli/local-start.test.ts",
  "test/coordinator/**/*.test.ts",
  "test/sources/tokenizers.test.ts",
  "test/worker/agent/outage.test.ts",
];

export default defineConfig({
  test: {
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 3,
    setupFiles: ["test/support/each-file.ts"],
    sequence: { sequencer: LongestFirst },
    projects: [
      { extends: true, test: { name: "shared", include: ["test/**/*.test.ts"], exclude: ALONE, isolate: false } },
      { extends: true, test: { name: "alone", include: ALONE } },
    ],
  },
});
