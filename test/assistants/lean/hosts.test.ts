import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { getCachedBuilds } from "../../../assistants/lean/mathlib-cache.js";
import { networkSettings } from "../../../assistants/lean/network.js";
import { selfTestFailure } from "../../../assistants/lean/self-test.js";
import { obtainTool } from "../../../assistants/lean/tool.js";
import { findToolchain } from "../../../assistants/lean/toolchain.js";
import { oncePerMachine } from "../../../workspace/once.js";
import { parseTop } from "../../../workspace/process/memory.js";
import { namespaceAdvice } from "../../../workspace/process/namespaces.js";
import { CACHE, lakeFiles, openLean, scratch, TOOLCHAIN, writeFiles } from "../../support/lean.js";

afterEach(() => vi.unstubAllEnvs());

it("builds and audits a project whose lakefile moves its outputs", async () => {
  const moved = `buildDir = "out"\nenableArtifactCache = true\n${lakeFiles()["lakefile.toml"]}`;
  const { audited } = await openLean({ "lakefile.toml": moved, "Demo/A.lean": "theorem t : True := trivial\n" });
  expect(audited[0].audit).toMatchObject({ rejected: [], records: [{ id: "Demo.A:t" }] });
});

it("fails the self-test of a tool whose audit passes a forged proof", async () => {
  const toolchain = await findToolchain(TOOLCHAIN, CACHE);
  const { argv } = await obtainTool(toolchain, { cacheDir: CACHE, announce() {} });
  const lenient = ["sh", "-c", `[ "$3" = Forged ] && echo "[{}]" || exec ${argv.join(" ")} "$@"`, "tool"];
  expect(await selfTestFailure(lenient, toolchain)).toContain("does not refuse a proof that the kernel never checked");
});

// Mathlib's cache needs the internet, so this scripts how Lake ends.
it("asks Mathlib's cache again after a failure, with the downloads that the user has", async () => {
  vi.stubEnv("MATHLIB_CACHE_DIR", writeFiles(scratch(), { "1.ltar": "theirs" }));
  const home = scratch();
  const codes = [1, 1, 1, 1, 0];
  const lake = async (_, { env }) => {
    expect(readFileSync(join(env.MATHLIB_CACHE_DIR, "1.ltar"), "utf8")).toBe("theirs");
    return { kind: "exited", code: codes.shift(), stdout: "", stderr: "error: 3 downloads failed" };
  };
  expect(await getCachedBuilds(home, lake)).toContain("3 downloads failed");
  expect(await getCachedBuilds(home, lake)).toBeUndefined();
  expect(await getCachedBuilds(home, lake)).toBeUndefined();
  expect(codes).toEqual([]);
});

it("tells lakefiles how to reach the network, and gives them no credentials", () => {
  const bundle = join(writeFiles(scratch(), { "ca.pem": "" }), "ca.pem");
  vi.stubEnv("CURL_CA_BUNDLE", bundle);
  vi.stubEnv("MATHLIB_CACHE_GET_URL", "https://cache.example.invalid");
  vi.stubEnv("GITHUB_TOKEN", "secret");
  const { env, readable } = networkSettings();
  expect(env).toMatchObject({ CURL_CA_BUNDLE: bundle, MATHLIB_CACHE_GET_URL: "https://cache.example.invalid" });
  expect(Object.values(env)).not.toContain("secret");
  expect(readable).toContain(bundle);
});

it("fills a folder of the cache again when one of its files has been deleted", async () => {
  const folder = join(scratch(), "entry");
  const fill = vi.fn(async () => {
    writeFileSync(join(folder, "checker"), "");
    return ["checker"];
  });
  await oncePerMachine(folder, fill);
  await oncePerMachine(folder, fill);
  rmSync(join(folder, "checker"));
  await oncePerMachine(folder, fill);
  expect(fill).toHaveBeenCalledTimes(2);
});

it("names the setting of the kernel that keeps the sandbox from starting", () => {
  const advice = (value: string) =>
    namespaceAdvice(writeFiles(scratch(), { "kernel/apparmor_restrict_unprivileged_userns": value }));
  expect(advice("1\n")).toContain("sysctl -w kernel.apparmor_restrict_unprivileged_userns=0");
  expect(advice("0\n")).toBeUndefined();
});

it("reads the footprints that macOS's top prints", () => {
  const output =
    "Processes: 512 total\nPhysMem: 15G used\n\nPID    PPID  MEM  \n4242   4240  612M+\n77     1     1536K\n";
  expect(parseTop(output)).toEqual([
    { pid: 4242, parent: 4240, kilobytes: 612 * 1024 },
    { pid: 77, parent: 1, kilobytes: 1536 },
  ]);
});
