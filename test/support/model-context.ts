import { createHash } from "node:crypto";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import type { Issue } from "../../core/issue.js";
import { costOf, type Price, priceUnder, type Tokens } from "../../core/money.js";
import { DEFAULT_MODEL } from "../../core/prices.js";
import { Limits, type ProverChoice } from "../../core/settings.js";
import { readTranscript } from "../../core/transcript-store.js";
import type { Meter, ModelCall, ModelContext } from "../../worker/provers/prover.js";
import { ModelServer, type Script } from "./model-server/index.js";

export const CLAUDE: ProverChoice = { kind: "anthropic", model: DEFAULT_MODEL };
export const OPENAI: ProverChoice = { kind: "openai", model: "test-model" };

/** Stands in for the coordinator's ledger where one conversation is tested alone. It never waits. */
export class RecordingMeter implements Meter {
  readonly calls: (ModelCall & { tokens?: Tokens | null; cost: number })[] = [];
  readonly backOffs: number[] = [];

  constructor(
    private readonly prices: Record<string, Price>,
    public budget = Number.POSITIVE_INFINITY,
    public of: "run" | "theorem" = "run",
  ) {}

  get charged() {
    return this.calls.reduce((sum, { cost }) => sum + cost, 0);
  }

  async reserve(call: ModelCall) {
    const left = this.budget - this.charged;
    if (call.worstCase > left) return { kind: "exhausted" as const, budget: this.of, left };
    this.calls.push({ ...call, cost: call.worstCase });
    return { kind: "granted" as const };
  }

  settle(id: string, tokens: Tokens | null) {
    const call = this.calls.find((each) => each.id === id);
    if (!call || call.tokens !== undefined) throw new Error(`call ${id} was not reserved, or is settled twice`);
    call.tokens = tokens;
    if (tokens) call.cost = costOf(tokens, priceUnder(this.prices[call.model], call.terms));
  }

  backOff(_model: string, seconds: number) {
    this.backOffs.push(seconds);
  }
}

/** A model server that closes with the test, and the context of a conversation with it. */
export async function modelContext(
  script: Script,
  {
    choice = CLAUDE,
    limits = {},
    ...options
  }: { choice?: ProverChoice; limits?: Partial<Limits> } & Parameters<typeof ModelServer.start>[1] = {},
) {
  const server = await ModelServer.start(script, options);
  onTestFinished(() => server.close());
  const meter = new RecordingMeter(server.options.prices);
  const drain = new AbortController();
  const job = new AbortController();
  const blobs = new Map<string, Buffer>();
  const checkpoints: string[] = [];
  const issues: Issue[] = [];
  const logged: string[] = [];
  const context: ModelContext = {
    choice,
    setup: { endpoints: {}, env: server.env },
    limits: Limits.parse(limits),
    prices: server.options.prices,
    meter,
    blobs: {
      async put(bytes) {
        const id = createHash("sha256").update(bytes).digest("hex");
        blobs.set(id, bytes);
        return id;
      },
      get: async (id) => blobs.get(id)!,
    },
    saveCheckpoint: async (id) => void checkpoints.push(id),
    lemmas: { list: async () => [] },
    definitions: async () => [],
    tell: (activity: string) => logged.push(activity),
    issues: {
      list: async () => [...issues],
      async file(draft) {
        issues.push({ ...draft, number: issues.length + 1, state: "open", resolution: null });
        return issues.at(-1)!;
      },
    },
    draining: drain.signal,
    signal: job.signal,
    log: pino({}, { write: (line) => logged.push(line) }),
  };
  const saved = (at = -1) => readTranscript(checkpoints.at(at)!, context.blobs);
  return { server, context, meter, drain, job, blobs, checkpoints, saved, issues, logged };
}
