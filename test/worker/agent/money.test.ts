import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../core/errors.js";
import { converse } from "../../../worker/agent/loop.js";
import { anthropic } from "../../../worker/agent/models/anthropic.js";
import { openai } from "../../../worker/agent/models/openai.js";
import { CLAUDE, modelContext, OPENAI } from "../../support/model-context.js";
import { afterFaults, faults, TEST_KEY, think, turns } from "../../support/model-server/index.js";
import { echo, errand, finish } from "./errand.js";

describe.each([CLAUDE, OPENAI])("money over $kind", (choice) => {
  const keyName = `${choice.kind.toUpperCase()}_API_KEY`;

  it("is settled as the server bills it, to the token", async () => {
    const { context, meter, server } = await modelContext(turns(echo("a", 900), echo("b"), finish()), { choice });
    await converse(errand(), context);
    expect(meter.calls.map(({ tokens }) => tokens)).toEqual(server.requests.map(({ tokens }) => tokens));
    expect(meter.charged).toBe(server.bill().nanodollars);
    expect(server.bill().tokens.cacheRead).toBeGreaterThan(0);
  });

  it("never passes a reservation, with a token for each byte, no cache hit and the longest replies", async () => {
    const { context, meter, server } = await modelContext(() => finish(), { choice, bytesPerToken: 1, caching: false });
    const text = fc.string({ unit: fc.constantFrom(...'a \n"\\∀𝕜'), maxLength: 300, size: "max" });
    const step = fc.array(fc.tuple(text, fc.integer({ min: 0, max: 20 })), { minLength: 1, maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(text, fc.array(step, { minLength: 1, maxLength: 4 }), async (own, steps) => {
        server.script = ({ turn }) => [...steps[turn - 1]!.map((each) => echo(...each)), think(100_000)];
        const role = errand({ task: { shared: own.repeat(50), own: `Task: ${own}` } });
        await converse(role, { ...context, limits: { ...context.limits, turns: steps.length } });
      }),
      { seed: 4, numRuns: 10 },
    );
    expect(server.requests.every(({ tokens, maxTokens }) => tokens?.output === maxTokens)).toBe(true);
    for (const [at, request] of server.requests.entries()) {
      expect(server.bill((each) => each === request).nanodollars).toBeLessThanOrEqual(meter.calls[at]!.worstCase);
    }
  });

  it("is not used by rate limits and overloads, and nor are turns", async () => {
    const storm = [...Array(200).fill(faults.rateLimit(7)), faults.overloaded(), faults.status(503)];
    const { context, meter, server } = await modelContext(afterFaults(storm, finish()), {
      choice,
      limits: { turns: 1 },
    });
    expect((await converse(errand(), context)).kind).toBe("result");
    expect([meter.calls.length, server.requests.length, meter.backOffs.length]).toEqual([203, 203, 202]);
    expect(meter.backOffs[0]).toBe(7);
    expect(meter.charged).toBe(server.bill().nanodollars);
  });

  it.each(["cut", "end", "overloaded"] as const)("stays charged in full for a stream's fault: %s", async (how) => {
    const { context, meter, server } = await modelContext(afterFaults([faults.stream(how)], finish()), {
      choice,
      limits: { turns: 1 },
    });
    expect((await converse(errand(), context)).kind).toBe("result");
    expect(meter.calls.map(({ tokens }) => tokens)).toEqual([null, server.requests[1]!.tokens]);
  });

  it("counts a stream that falls silent as broken and billed", async () => {
    const { context } = await modelContext(() => faults.stream("stall"), { choice });
    const client = (choice === CLAUDE ? anthropic : openai).connect(choice.model!, context.setup, 0.3);
    const response = await client.send(
      { system: "", tools: [], opening: ["", "Go."], messages: [] },
      { maxTokens: 1000, signal: context.signal, onStart() {} },
    );
    expect(response).toMatchObject({ kind: "broken", billed: true });
  });

  it("stays charged for a call that the job's end cuts short", async () => {
    const { context, meter, job } = await modelContext(
      () => {
        job.abort(new Error("the lease is over"));
        return faults.stream("stall");
      },
      { choice },
    );
    await expect(converse(errand(), context)).rejects.toThrow("the lease is over");
    expect(meter.calls.map(({ tokens }) => tokens)).toEqual([null]);
  });

  it.each([
    { what: "a wrong key", key: "sk-wrong-and-secret", words: `refused the key. Set ${keyName}` },
    { what: "a key with a line break", key: "sk-wrong\nand-secret", words: `${keyName} holds a line break` },
    { what: "an unknown model", fault: faults.status(404), words: `does not know the model ${choice.model}` },
    {
      what: "a spending limit",
      fault: faults.status(429, "No", "enforced_spend_limit_reached"),
      words: "spending limit",
    },
    { what: "an empty account", fault: faults.status(400, "Your credit balance is too low"), words: "out of credit" },
    {
      what: "a refused setting",
      fault: faults.status(400, `unsupported effort\nkey ${TEST_KEY}`),
      words: "effort key [key]",
    },
  ])("stops at once, in one line, for $what", async ({ key = TEST_KEY, fault, words }) => {
    const { context, meter } = await modelContext(() => fault ?? finish(), { choice });
    context.setup.env[keyName] = key;
    const error = await converse(errand(), context).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(words);
    expect(error.message).not.toMatch(/\n|sk-/);
    expect(meter.calls.length).toBeLessThanOrEqual(1);
    expect(meter.charged).toBe(0);
  });
});

describe("a budget", () => {
  const thinker = ({ turn }: { turn: number }) => [think(1_500), echo(`${turn}`)];

  it("is used up by shorter replies, and resumes where it stopped", async () => {
    const { context, meter, server, checkpoints } = await modelContext(thinker);
    meter.budget = 600_000_000;
    expect(await converse(errand(), context)).toMatchObject({ kind: "stopped", cause: "budget" });
    expect(server.requests.at(-1)!.maxTokens).toBeLessThan(server.requests[0]!.maxTokens);
    expect(server.bill().nanodollars).toBeLessThanOrEqual(meter.budget);

    const paid = server.requests.length;
    meter.budget *= 2;
    server.script = () => finish();
    expect((await converse(errand({ checkpoint: checkpoints.at(-1)! }), context)).kind).toBe("result");
    expect(server.requests.at(-1)!.turn).toBe(paid + 1);
  });

  it("of one theorem ends its conversation", async () => {
    const { context, meter } = await modelContext(thinker);
    Object.assign(meter, { budget: 300_000_000, of: "theorem" });
    expect(await converse(errand(), context)).toMatchObject({ kind: "limit", limit: "theorem-budget" });
  });

  it("is charged whole reservations where the server reports no usage", async () => {
    const { context, meter } = await modelContext(turns(echo("a"), finish()), { choice: OPENAI, quirks: ["no-usage"] });
    expect((await converse(errand(), context)).kind).toBe("result");
    expect(meter.calls.map(({ tokens }) => tokens)).toEqual([null, null]);
  });

  it("is never used on a model without a price", async () => {
    const { context, server } = await modelContext(() => finish());
    await expect(converse(errand(), { ...context, prices: {} })).rejects.toThrow(/no price .* --prices/);
    expect(server.requests).toEqual([]);
  });
});

it("writes a shard's shared prefix to the cache once, though its conversations start together", async () => {
  const { context, server } = await modelContext(() => sleep(30, finish()));
  const shard = (own: number) =>
    errand({ task: { shared: "One shard's module. ".repeat(500), own: `Theorem ${own}` } });
  await Promise.all([1, 2, 3, 4, 5, 6].map((own) => converse(shard(own), context)));
  expect(server.requests.map(({ tokens }) => tokens!.cacheWrite > 100)).toEqual([true, ...Array(5).fill(false)]);
});

it("keeps a key out of blobs, logs and prompts", async () => {
  const script = afterFaults([faults.status(500, `no ${TEST_KEY}`)], turns(echo("a"), finish()));
  const { context, server, blobs, logged } = await modelContext(script);
  const role = errand({ task: { shared: `-- key: ${TEST_KEY}`, own: "Go." } });
  role.tools[0] = { ...role.tools[0]!, run: async () => ({ kind: "answer", text: `KEY=${TEST_KEY}`, isError: false }) };
  await converse(role, context);
  for (const texts of [[...blobs.values()], logged, server.requests.map(({ task, last }) => task + last)]) {
    expect(texts.join()).toContain("[key]");
    expect(texts.join()).not.toContain(TEST_KEY);
  }
});
