import { describe, expect, it } from "vitest";
import { cluster, git, leanProject, machine, until } from "../support/fleet.js";
import { atEnd, scratch, writeFiles } from "../support/lean.js";
import { call, faults, ModelServer, type Served, think } from "../support/model-server/index.js";

const COUNT = 32;
const source = Array.from({ length: COUNT }, (_, i) => `theorem t${i} (a : Nat) : a ≤ a + ${i} := sorry\n`).join("");
const project = leanProject({ "Demo/Main.lean": source });

const numberOf = ({ theorem }: Served) => Number(theorem!.slice(1));
const turnOf = ({ theorem, turn }: Served) => `${theorem} ${turn}`;
/** By the last of a budget. If it held only thinking, the server sees the same turn again. */
const wasCutShort = ({ tokens, maxTokens }: Served) => tokens?.output === maxTokens;
const reply = ({ turn }: Served, turns: number, thinking: number) => [
  think(thinking),
  turn < turns ? call("snippet", { code: `#check ${turn}` }) : call("submit", { proof: "Nat.le_add_right .." }),
];

describe("on one machine", async () => {
  const server = await ModelServer.start((request) => reply(request, 1 + (numberOf(request) % 4) * 2, 2000));
  atEnd(() => server.close());
  const laptop = machine(server.env);
  const command = ["prove", project, "--slots", String(COUNT), "--json", "--prover", "anthropic"];
  const prove = (flags: string[], env = {}) => laptop.run([...command, ...flags], { env });
  const lastLine = ({ stderr }) => stderr.split("\n").at(-1);

  it("stops with one line for a wrong key, a model without a price, and one that the server does not know", async () => {
    const wrongKey = await prove(["--budget", "4"], { ANTHROPIC_API_KEY: "sk-wrong-0123456789" });
    const unpriced = await prove(["--budget", "4", "--model", "claude-nine"]);
    const prices = `${writeFiles(scratch(), { "p.json": '{"claude-nine": {"input": 1, "output": 5}}' })}/p.json`;
    const unknown = await prove(["--budget", "4", "--model", "claude-nine", "--prices", prices]);
    expect([wrongKey, unpriced, unknown].map((result) => [result.exitCode, lastLine(result)])).toEqual([
      [2, `lemmafleet: ${server.url} refused the key. Set ANTHROPIC_API_KEY to a valid one where the workers run.`],
      [2, "lemmafleet: no price is known for the model claude-nine. Give it in a file with --prices."],
      [2, `lemmafleet: ${server.url} does not know the model claude-nine. Check its name and the endpoint's path.`],
    ]);
    expect(server.requests).toEqual([]);
  });

  it("uses 80% of a budget that runs out, lands what it has, and goes on with more without paying twice", async () => {
    const short = await prove(["--budget", "4"]);
    const { usd, tokens } = server.bill();
    expect([short.exitCode, short.json.state]).toEqual([4, "waiting"]);
    expect(short.json.cost).toMatchObject({ usd, tokens, unconfirmedUsd: 0 });
    expect(usd).toBeGreaterThanOrEqual(0.8 * 4);
    expect(usd).toBeLessThanOrEqual(4);
    const open = short.json.theorems.filter(({ status }) => status !== "proved");
    expect(new Set(open.map(({ reason }) => reason))).toEqual(new Set(["the budget ran out before it was done"]));
    expect(open.length).toBeLessThan(COUNT);
    expect(git(project, "show", `${short.json.branch}:Demo/Main.lean`).match(/sorry/g)).toHaveLength(open.length);
    expect(short.json.cost.forecastUsd).toBeGreaterThan(0);

    // Ctrl-C, while a reply is on its way.
    const { script } = server;
    const interrupted = laptop.daemon([...command, "--budget", "20"]);
    server.script = async (request) => {
      server.script = script;
      interrupted.child.kill("SIGINT");
      await interrupted.logged("Waiting for the answers that are paid for");
      return script(request);
    };
    const stopped = await interrupted.child;
    expect(stopped.exitCode, stopped.stderr).toBe(130);

    const enough = await prove(["--budget", "20"]);
    expect([enough.exitCode, enough.json.run, enough.json.counts.proved]).toEqual([0, short.json.run, COUNT]);
    expect(enough.json.cost).toMatchObject({ usd: server.bill().usd, tokens: server.bill().tokens, unconfirmedUsd: 0 });
    expect(enough.json.cost.byModel).toMatchObject([{ calls: server.requests.length }]);
    const paid = server.requests.filter((request) => !wasCutShort(request)).map(turnOf);
    expect(paid).toEqual([...new Set(paid)]);
  });
});

it("stays within its budget through 429s, 529s, cut streams and the death of a worker and the coordinator", async () => {
  const [TURNS, BUDGET, REST_SECONDS] = [5, 64, 2];
  /** Requests of these turns wait until the test lets them through. */
  const closed = new Set([2, 3, 4]);
  const held = new Set<Served>();
  let limitedAt = 0;
  const script = async (request: Served) => {
    const { turn } = request;
    const tries = server.requests.filter((other) => turnOf(other) === turnOf(request)).length;
    if (turn === 1 && tries <= 7) return faults.rateLimit(0.05);
    if (turn === 1 && tries === 8 && numberOf(request) % 8 === 0) return faults.overloaded();
    if (turn === 1 && tries === 8 && numberOf(request) % 4 === 1)
      return faults.stream((["cut", "end", "overloaded"] as const)[numberOf(request) % 3]);
    held.add(request);
    if (turnOf(request) === "t0 2" && tries === 1) {
      await until(() => held.size === COUNT && [...held].every((other) => other.turn === 2));
      held.delete(request);
      limitedAt = Date.now();
      return faults.rateLimit(REST_SECONDS);
    }
    await until(() => !closed.has(turn));
    held.delete(request);
    return reply(request, TURNS, 15_000);
  };
  // The dearest server that there could be, so that the bill comes close to what is reserved.
  const server = await ModelServer.start(script, { bytesPerToken: 1, caching: false });
  atEnd(() => server.close());
  const waitingAt = (turn: number) => [...held].filter((request) => request.turn === turn);

  const fleet = await cluster();
  const enlist = (name: string) => fleet.worker(name, ["--slots", String(COUNT / 2), "--cpus", "1"], server.env);
  const [doomed] = await Promise.all([enlist("doomed"), enlist("survivor")]);
  // One turn to spare, for a reply that the last of the budget cuts short. None for the faults.
  const flags = ["--prover", "anthropic", "--max-turns", String(TURNS + 1), "--budget", String(BUDGET), "--json"];
  const proving = fleet.user.run(["prove", project, ...flags]);

  // One conversation meets a rate limit while all the others are being answered, and none may go on.
  await until(() => server.requests.some(({ turn, fault }) => turn === 2 && fault));
  const turnedAway = server.requests.filter(({ fault }) => fault?.kind === "status").length;
  await until(async () => new RegExp(`rate_limits_total.* ${turnedAway}\n`).test(await fleet.metrics()));
  closed.delete(2);
  await until(() => waitingAt(3).length === COUNT);
  const resumed = Math.min(...waitingAt(3).map(({ at }) => at));
  expect(resumed - limitedAt).toBeGreaterThanOrEqual(1000 * REST_SECONDS);

  doomed.child.kill("SIGKILL");
  await fleet.coordinator.logged("a worker is lost");
  closed.delete(3);
  await until(() => waitingAt(4).length === COUNT / 2);
  fleet.coordinator.child.kill("SIGKILL");
  await fleet.coordinator.child;
  closed.delete(4);
  fleet.home.daemon(["coordinator", "--listen", fleet.address, "--metrics", `127.0.0.1:${fleet.metricsPort}`]);

  const short = await proving;
  expect([short.exitCode, short.json.state, server.mostInFlight]).toEqual([4, "waiting", COUNT]);
  expect(turnedAway).toBeGreaterThan(200);
  expect(server.bill().usd).toBeLessThanOrEqual(short.json.cost.usd + short.json.cost.unconfirmedUsd);
  expect(short.json.cost.usd + short.json.cost.unconfirmedUsd).toBeLessThanOrEqual(BUDGET);

  await fleet.user.run(["budget", short.json.run, "200"]);
  const { counts, cost } = (await fleet.user.run(["watch", short.json.run, "--json"])).json;
  expect(counts.proved).toBe(COUNT);
  const whole = server.requests.filter(({ fault }) => !fault);
  const latest = new Map(whole.map((request) => [turnOf(request), request]));
  const received = new Set([...latest.values(), ...whole.filter(wasCutShort)]);
  const lost = whole.filter((request) => !received.has(request));
  expect(lost.map(({ turn }) => turn)).toEqual(Array(COUNT / 2).fill(3));
  expect(server.bill((request) => received.has(request))).toMatchObject({ usd: cost.usd, tokens: cost.tokens });
  expect(server.bill((request) => !received.has(request)).usd).toBeLessThanOrEqual(cost.unconfirmedUsd);
  expect(await fleet.metrics()).toMatch(`cost_usd_total{model="${whole[0].model}",role="prover"} ${cost.usd}\n`);
});
