/** Landing on many workers. The builds wait rather than compute, so that one machine can stand in for all of them. */
import { setTimeout as sleep } from "node:timers/promises";
import { cluster, runCommand } from "./fleet.js";
import { makeProject } from "./project.js";
import { type Benchmark, cleanUp, faster } from "./rig.js";

const MODULES = 64;
const WORKERS = 8;
const BUILD_SECONDS = 15;
const SPEED_UP_GOAL = 6;
const POLL_MILLISECONDS = 250;

/** It waits only once its file has no hole, so that the origin's build and the checks are soon over. */
function waitingModule(name: string): string {
  return `theorem t${name} : 1 < 2 := sorry
#eval do
  let text ← IO.FS.readFile "Corpus/${name}.lean"
  if (text.splitOn ("sor" ++ "ry")).length == 1 then IO.sleep ${1000 * BUILD_SECONDS}
`;
}

/** The time during which a batch is on its way. The root imports every module. */
async function landingSeconds(workers: number): Promise<number> {
  const names = Array.from({ length: MODULES }, (_, at) => `M${at}`);
  const root = await makeProject({
    ...Object.fromEntries(names.map((name) => [name, waitingModule(name)])),
    Root: names.map((name) => `import Corpus.${name}\n`).join(""),
  });
  const fleet = await cluster();
  const flags = ["--cpus", "1", "--command", "echo by decide"];
  await Promise.all(Array.from({ length: workers }, () => fleet.worker(...flags).logged("joined")));
  await runCommand(["prove", root, "--coordinator", fleet.address, "--prover", "command", "--detach"]);
  const started = performance.now();
  let idle = 0;
  for (let polled = started; ; polled = performance.now()) {
    const { run, state, landed } = await fleet.progress();
    if (landed === MODULES) break;
    if (state !== "running") throw new Error(`the run is ${state}, with ${landed} landed`);
    const { shards } = await fleet.client.call("ListShards", { run });
    await sleep(POLL_MILLISECONDS);
    if (!shards.some(({ kind }) => kind === "portion" || kind === "integrate")) idle += performance.now() - polled;
  }
  const taken = (performance.now() - started - idle) / 1000;
  await cleanUp();
  return taken;
}

export const portions: Benchmark = async () => {
  const together = await landingSeconds(WORKERS);
  const alone = await landingSeconds(1);
  const what = `Landing in ${MODULES} independent modules on ${WORKERS} workers, and on one`;
  return [faster(what, together, alone, SPEED_UP_GOAL)];
};
