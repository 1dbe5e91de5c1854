import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { cluster, git, lakeBuild, leanProject, statuses, until } from "../support/fleet.js";
import { atEnd } from "../support/lean.js";
import { byTheorem, call, fenced, ModelServer, TEST_KEY, think, turns } from "../support/model-server/index.js";

const [CHEAP, DEAR] = ["claude-sonnet-5", "claude-opus-5-5"];
const LONG = ["long_a", "long_b", "long_c"];
const SOURCE = `def double (n : Nat) : Nat := n + n

def width : Nat := sorry

theorem repaired (xs ys : List Nat) : (xs ++ ys).reverse = ys.reverse ++ xs.reverse := sorry

theorem divided (n : Nat) : double n = 2 * n ∧ n ≤ double n := sorry

theorem escalated (a b : Nat) : a + b = b + a := sorry

theorem moved (a : Nat) : a < a + 1 := sorry

theorem nosy (a : Nat) : a ≤ a + 2 := sorry

theorem costly (a : Nat) : 0 ≤ a := sorry

theorem untrue : ∀ f : Nat → Nat, ∃ a, f a = a := sorry

${LONG.map((name, i) => `theorem ${name} (a : Nat) : a ≤ a + ${i + 3} := sorry`).join("\n\n")}
`;

const omega = call("submit", { proof: "by omega" });
const look = (turn: number) => [think(300), call("snippet", { code: `#reduce ${turn} * ${turn}` })];
let recalled = false;

const script = byTheorem({
  repaired: turns(
    [think(200), call("submit", { proof: "by exact (List.reverse_apend).2" })],
    call("search", { name: "reverse append", constants: ["List.reverse"] }),
    ({ last }) => fenced(`by exact ${/^List\.reverse_append\b/m.exec(last)![0]}`),
  ),
  divided: call("split", {
    helpers:
      "theorem divided_eq (n : Nat) : double n = 2 * n := sorry\ntheorem divided_le (n : Nat) : n ≤ double n := sorry",
    proof: "⟨divided_eq n, divided_le n⟩",
  }),
  escalated: ({ model }) => (model === CHEAP ? call("submit", { proof: "by rfl" }) : omega),
  moved: turns(look(1), () => until(() => recalled && look(2)), omega),
  nosy: turns(
    [
      call("snippet", { code: '#eval IO.getEnv "ANTHROPIC_API_KEY"' }),
      call("read_file", { path: "/proc/self/environ" }),
      call("file_issue", { title: "The bound is loose", body: "It holds with 0 for 2." }),
    ],
    omega,
  ),
  costly: [
    think(15_000),
    call("split", { helpers: "theorem costly_aux (a : Nat) : 0 ≤ a := sorry", proof: "costly_aux a" }),
  ],
  costly_aux: ({ turn }) => [think(10_000), call("snippet", { code: `#check ${turn}` })],
  untrue: call("refute", { proof: "by\n  intro h\n  obtain ⟨a, e⟩ := h (· + 1)\n  omega" }),
  width: ({ task }) => call("submit", { proof: task.includes("it should be even") ? "8" : "7" }),
  ...Object.fromEntries(LONG.map((name) => [name, ({ turn }) => (turn < 20 ? look(turn) : omega)])),
  "*": call("submit", { proof: "by unfold double; omega" }),
});

const project = leanProject({ "Demo/Main.lean": SOURCE });
const money = ["--budget", "50", "--theorem-budget", "0.5"];
const prove = ["prove", project, "--prover", `anthropic:${CHEAP},anthropic:${DEAR}`, ...money];
let server: ModelServer;
let fleet: Awaited<ReturnType<typeof cluster>>;
let workers: Awaited<ReturnType<typeof fleet.worker>>[];
let dryRun: { text: string; requests: number };
let first: Awaited<ReturnType<typeof fleet.user.run>>;
let run: string;

const requestsOf = (name: string) => server.requests.filter(({ theorem }) => theorem === name);
const theorem = (report, wanted: string) => report.theorems.find(({ name }) => name === wanted);
const ask = async (...words: string[]) => (await fleet.user.run(words, { cwd: project })).stdout;

beforeAll(async () => {
  server = await ModelServer.start(script);
  atEnd(() => server.close());
  fleet = await cluster([], { LEMMAFLEET_LOG_LEVEL: "debug" });
  const enlist = (name: string) => fleet.worker(name, ["--slots", "16", "--cpus", "1"], server.env);
  workers = [await enlist("first")];
  dryRun = { text: await ask(...prove, "--dry-run"), requests: server.requests.length };

  const proving = fleet.user.run([...prove, "--json"]);
  await until(() => requestsOf("moved").length === 2);
  workers.push(await enlist("second"));
  const draining = fleet.user.run(["drain", "first"]);
  await workers[0].logged("the job is recalled");
  recalled = true;
  expect((await draining).exitCode).toBe(0);
  first = await proving;
  run = first.json.run;
});

it("prices a dry run, and calls no model for it", () => {
  expect(dryRun.requests).toBe(0);
  expect(dryRun.text).toMatch(/11 holes in \d+ shards\. Nothing was spent\.\nCost: \$[\d.]+ to \$[\d.]+\. \w/);
});

it("lands the proof of an agent that fails, reads the error, searches and repairs", () => {
  const [, afterFailure, afterSearch] = requestsOf("repaired");
  expect(afterFailure.last).toMatch(/unknown (constant|identifier).*nearest names.*List\.reverse_append/is);
  expect(afterSearch.last).toContain("List.reverse_append : ");
  expect(theorem(first.json, "repaired")).toMatchObject({ status: "proved", prover: `anthropic:${CHEAP}` });
  expect(git(project, "show", `${first.json.branch}:Demo/Main.lean`)).toContain("exact List.reverse_append");
});

it("proves the lemmas of a split, and with them their parent", () => {
  const family = Object.entries(statuses(first.json)).filter(([name]) => name.includes("divided"));
  expect(family.map(([, status]) => status)).toEqual(["proved", "proved", "proved"]);
  expect(family.map(([name]) => requestsOf(name).length)).toEqual([1, 1, 1]);
});

it("stops an agent that repeats itself, and gives the second model only what the first failed, with the reason", () => {
  expect(requestsOf("escalated").map(({ model }) => model)).toEqual([CHEAP, CHEAP, CHEAP, CHEAP, DEAR]);
  const dear = server.requests.filter(({ model, theorem }) => model === DEAR && theorem !== "costly_aux");
  expect(dear.map((request) => request.theorem)).toEqual(["escalated"]);
  expect(dear[0].part("earlier_attempt")).toContain("kept repeating itself");
  expect(theorem(first.json, "escalated")).toMatchObject({ status: "proved", prover: `anthropic:${DEAR}` });
});

it("caps a theorem together with its lemmas", () => {
  const { usd } = server.bill(({ theorem }) => theorem.startsWith("costly"));
  expect(usd).toBeGreaterThan(0.4);
  expect(usd).toBeLessThanOrEqual(0.5);
  expect(statuses(first.json)).toMatchObject({ costly: "conditional", costly_aux: "open" });
  expect(theorem(first.json, "costly_aux").reason).toContain("--theorem-budget");
});

it("has the judge confirm a model's refutation", () => {
  expect(theorem(first.json, "untrue")).toMatchObject({ status: "refuted", prover: `anthropic:${CHEAP}` });
});

it("resumes a drained worker's conversation on another, and pays for each turn once", () => {
  expect(requestsOf("moved").map(({ turn }) => turn)).toEqual([1, 2, 3]);
  expect(requestsOf("moved")[2].last).toContain("4");
  expect(first.json.cost.byWorker.map(({ name }) => name).sort()).toEqual(["first", "second"]);
  expect(statuses(first.json).moved).toBe("proved");
});

it("keeps a ledger that equals the server's bill, in all, by model and by theorem", () => {
  const { cost, theorems } = first.json;
  const { usd, tokens } = server.bill();
  expect(cost).toMatchObject({ usd, tokens, unconfirmedUsd: 0 });
  expect(cost.byModel).toHaveLength(2);
  for (const { name, usd, tokens } of cost.byModel)
    expect(server.bill(({ model }) => model === name)).toMatchObject({ usd, tokens });
  for (const { name, usd } of theorems) expect(usd, name).toBe(server.bill(({ theorem }) => theorem === name).usd);
});

it("reads at least 85% of the input of 20-turn conversations from the cache", () => {
  expect(LONG.map((name) => requestsOf(name).length)).toEqual([20, 20, 20]);
  const { input, cacheRead, cacheWrite } = server.bill(({ theorem }) => LONG.includes(theorem)).tokens;
  expect(cacheRead / (input + cacheRead + cacheWrite)).toBeGreaterThanOrEqual(0.85);
});

it("shows a conversation, an agent's issue and where the money went", async () => {
  const transcript = await ask("transcript", run, "repaired");
  const issues = await ask("issues", run);
  const report = await ask("report", run);
  expect(transcript).toMatch(/List\.reverse_apend.*nearest names.*search.*the checker passed the proof/s);
  expect(issues).toContain("#1 The bound is loose (open, from the prover)\n    About nosy.");
  expect(report).toMatch(/Prompt caching saved \$.*Cost by model.*Cost by worker.*Dearest theorems/s);
});

it("fills a hole for data only with approval, and tells the model why a value was rejected", async () => {
  expect(first.exitCode).toBe(4);
  expect(theorem(first.json, "width")).toMatchObject({ status: "open", awaitsApproval: true, proof: ":= 7" });
  expect(git(project, "show", `${first.json.branch}:Demo/Main.lean`)).toContain("def width : Nat := sorry");

  expect(await ask("reject", run, "width", "--reason", "it should be even")).toBe("Rejected width.");
  const second = JSON.parse(await ask("watch", run, "--json"));
  expect(theorem(second, "width")).toMatchObject({ status: "open", awaitsApproval: true, proof: ":= 8" });

  expect(await ask("approve", run)).toBe("Approved width.");
  const last = await fleet.user.run([...prove, "--json"]);
  expect(last.json).toMatchObject({ state: "finished", counts: { proved: 11, conditional: 1, open: 1, refuted: 1 } });
  expect(git(project, "show", `${last.json.branch}:Demo/Main.lean`)).toContain("def width : Nat := 8");
  const polished = await fleet.user.run([...prove, "--polish", "--json"]);
  expect(polished.json).toMatchObject({ state: "finished", counts: last.json.counts });
  const built = await lakeBuild(project, last.json.branch);
  expect([built.exitCode, built.all.match(/declaration uses .sorry/g)?.length]).toEqual([0, 2]);
});

it("lets the key reach no log, no file of NATS or a worker, no prompt and no Lean process", () => {
  const heard = requestsOf("nosy")[1].last;
  expect(heard).toMatch(/Not in a snippet.*is not in the workspace/s);
  const files = [fleet.home, ...workers.map(({ host }) => host)].flatMap(({ stateDir }) =>
    readdirSync(stateDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1")),
  );
  // Transcripts are stored as plain text, so a key in one would show.
  expect(files.some((text) => text.includes("/proc/self/environ"))).toBe(true);
  const logs = [fleet.coordinator, ...workers].map(({ lines }) => JSON.stringify(lines));
  const sent = server.requests.flatMap(({ system, task, last }) => [system, task, last]);
  const checkers = workers
    .flatMap(({ host }) => host.processes())
    .flatMap((pid) => ["cmdline", "environ"].map((part) => readFileSync(`/proc/${pid}/${part}`, "latin1")));
  expect(checkers.join()).toContain("--unshare-all");
  const all = [...files, ...logs, ...sent, ...checkers, first.stdout, first.stderr];
  expect(all.filter((text) => text.includes(TEST_KEY))).toEqual([]);
});
