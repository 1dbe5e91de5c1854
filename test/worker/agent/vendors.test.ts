import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { converse } from "../../../worker/agent/loop.js";
import { modelErrorOfException } from "../../../worker/agent/models/errors.js";
import { answer, end, tool } from "../../../worker/agent/tool.js";
import { modelTrouble } from "../../../worker/setup.js";
import { modelContext } from "../../support/model-context.js";
import { call, faults, think, turns } from "../../support/model-server/index.js";

const OPEN = { kind: "openai", model: "test-model" };
const claude = (model: string, reasoning?: string) => ({ kind: "anthropic", model, reasoning });
const tools = [
  tool("look", "Looks.", z.object({}), async () => answer("seen")),
  tool("done", "Ends.", z.object({}), async () => end(true, "done")),
];
const LOOK_THEN_END = turns(call("look"), call("done"));

async function talk(script, options = {}, { own = "A task.", env = {}, host = "127.0.0.1" } = {}) {
  const world = await modelContext(script, options);
  const { url } = world.server;
  const elsewhere = url.replace("127.0.0.1", host);
  Object.assign(world.context.setup.env, env, { ANTHROPIC_BASE_URL: elsewhere, OPENAI_BASE_URL: `${elsewhere}/v1` });
  const conversation = { role: "r", system: "Work.", tools, task: { shared: "", own }, subject: "", checkpoint: null };
  return { ...world, ending: await converse(conversation, world.context), requests: world.server.requests };
}

it.each([
  [claude("claude-opus-4-8"), { effort: undefined, thinks: false, maxTokens: 16_000, hourCache: false }],
  [claude("claude-opus-4-8", "high"), { effort: "high", thinks: true, maxTokens: 32_000, hourCache: false }],
  [claude("claude-opus-5-5", "max"), { effort: "max", maxTokens: 64_000, hourCache: true }],
  [claude("claude-haiku-4-5", "low"), { effort: undefined, thinks: true }],
  [{ ...OPEN, reasoning: "low" }, { effort: "low" }],
])("asks %j to think as hard as it is told, and counts what the server bills", async (choice, expected) => {
  const { requests, meter, server } = await talk(LOOK_THEN_END, { choice }, { own: "A task. ".repeat(999) });
  expect(requests).toMatchObject([expected, expected]);
  expect(meter.charged).toBe(server.bill().nanodollars);
});

it("gives a reply that was cut off in thought all the room at once, and then asks for less thought", async () => {
  const script = ({ effort }) => [think(effort === "high" ? 70_000 : 10), call("done")];
  const { requests, ending } = await talk(script, { choice: claude("claude-opus-5-5", "high") });
  expect(requests.map(({ maxTokens, effort }) => `${maxTokens} ${effort}`)).toEqual([
    "32000 high",
    "64000 high",
    "64000 low",
  ]);
  expect(ending.kind).toBe("result");
});

it("reserves and pays a long prompt at its own tier", async () => {
  const options = { choice: claude("claude-haiku-5-5"), bytesPerToken: 1 };
  const { meter, server } = await talk(() => call("done"), options, { own: "x".repeat(110_000) });
  expect(meter.charged).toBe(server.bill().nanodollars);
  expect(meter.charged).toBeGreaterThan(110_000 * 500);
  expect(meter.calls[0].worstCase).toBeGreaterThanOrEqual(meter.charged);
});

it("pays nothing for an overload that comes inside a stream before any token, and backs off", async () => {
  let tries = 0;
  const { meter, server } = await talk(() => (tries++ === 0 ? faults.stream("overloaded-at-once") : call("done")));
  expect([meter.backOffs.length, meter.charged]).toEqual([1, server.bill().nanodollars]);
});

it.each(["ENETUNREACH", "EHOSTUNREACH"])("pays nothing for %s", (code) => {
  const cause = new AggregateError([Object.assign(new Error("unreachable"), { code })]);
  const error = new Error("fetch failed", { cause });
  expect(modelErrorOfException({ url: "https://example.invalid" }, error)).toMatchObject({ billed: false });
});

it("ends only its own task at a filter's 400, and the run at a setting that the server refuses", async () => {
  const { ending } = await talk(() => faults.status(400, "Output blocked by content filtering policy"));
  expect(ending).toMatchObject({ kind: "limit", words: expect.stringContaining("content filtering") });
  await expect(talk(() => faults.status(400, "This model does not support effort"))).rejects.toThrow("--reasoning");
  await expect(talk(() => faults.status(400, "This organization has been disabled."))).rejects.toThrow("disabled");
});

it.each(["responses", "reasoning"])(
  "keeps its tools and its reasoning on a server with the quirk %s",
  async (quirk) => {
    const { ending, requests, meter, server } = await talk(LOOK_THEN_END, { choice: OPEN, quirks: [quirk] });
    expect([ending.kind, requests.at(-1).tools, requests.at(-1).last]).toEqual(["result", ["look", "done"], "seen"]);
    expect(meter.charged).toBe(server.bill().nanodollars);
  },
);

it.each([claude("claude-opus-5-5"), OPEN])(
  "reaches %j through the proxy that the environment names, unless it is on this machine",
  async (choice) => {
    const tunnels = [];
    const proxy = createServer().on("connect", ({ url }, socket) => {
      tunnels.push(socket);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      const onward = connect(Number(url.split(":")[1]), "127.0.0.1").on("error", () => {});
      socket
        .on("error", () => {})
        .pipe(onward)
        .pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const env = { HTTP_PROXY: `127.0.0.1:${proxy.address().port}` };
    const direct = await talk(LOOK_THEN_END, { choice }, { env });
    expect([direct.ending.kind, tunnels.length]).toEqual(["result", 0]);
    const { ending } = await talk(LOOK_THEN_END, { choice }, { env, host: "models.invalid" });
    expect([ending.kind, tunnels.length > 0]).toEqual(["result", true]);
    await expect(talk(LOOK_THEN_END, { choice }, { env: { HTTP_PROXY: "socks5://x" } })).rejects.toThrow("HTTP_PROXY");
  },
);

it.each([claude("claude-opus-5-5"), OPEN])("tries the key and the name of %j without a call", async (choice) => {
  const { context, server } = await modelContext(() => expect.unreachable());
  const wrongKey = { ...server.env, ANTHROPIC_API_KEY: "wrong", OPENAI_API_KEY: "wrong" };
  expect(await modelTrouble(choice, context.setup)).toBeUndefined();
  expect(await modelTrouble({ ...choice, model: "nine" }, context.setup)).toMatch(/the model nine/);
  expect(await modelTrouble(choice, { endpoints: {}, env: wrongKey })).toMatch(/refused the key/);
});
