import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Price, Tokens } from "../../../core/money.js";
import { KNOWN_PRICES } from "../../../core/prices.js";
import { chatProtocol } from "./chat.js";
import { generate } from "./generate.js";
import { messagesProtocol } from "./messages.js";
import { demand, type Exchange, type Protocol, Refusal, requireModel, type ServerOptions } from "./protocol.js";
import { responsesProtocol } from "./responses.js";
import { call, type Fault, type ModelRequest, type Script } from "./script.js";

export const TEST_KEY = "sk-test-0123456789-not-a-real-key";
/** For `--prices`: a model for the OpenAI protocol. */
export const TEST_PRICES: Record<string, Price> = {
  "test-model": { input: 2, output: 8, cacheRead: 0.5, cacheWrite: 2 },
};

/** A request that was well formed, and what became of it. */
export interface Served extends ModelRequest {
  /** When it arrived, by `Date.now()`. */
  at: number;
  fault?: Fault;
  /** What was billed. */
  tokens?: Tokens;
}

function readJson(body: string): unknown {
  return JSON.parse(body, (_name, value) => {
    demand(typeof value !== "string" || !/\p{Surrogate}/u.test(value), "the body is not valid JSON: a lone surrogate");
    return value;
  });
}

/**
 * A model's server on a free loopback port, for the real SDKs. It speaks the Messages protocol and OpenAI's chat
 * completions, refuses what they refuse, and keeps the bill. Only the replies are scripted.
 */
export class ModelServer {
  readonly requests: Served[] = [];
  /** Malformed requests and scripts that threw. `close` throws if there are any. */
  readonly violations: string[] = [];
  readonly batches: { size: number; lines?: string[] }[] = [];
  /** Requests that are being answered now, and the most that there have been. */
  inFlight = 0;
  mostInFlight = 0;
  private readonly http = createServer((request, response) => void this.serve(request, response));
  private readonly protocols: Record<string, Protocol>;

  private constructor(
    /** A test may replace it between runs. */
    public script: Script,
    readonly options: ServerOptions,
  ) {
    this.protocols = {
      "/v1/messages": messagesProtocol(options),
      "/v1/chat/completions": chatProtocol(options),
      "/v1/responses": responsesProtocol(options),
    };
    // Closing an idle connection races with a client that reuses it, which would count as a broken call.
    this.http.keepAliveTimeout = 0;
  }

  static async start(script: Script, options: Partial<ServerOptions> = {}) {
    const server = new ModelServer(script, {
      prices: { ...KNOWN_PRICES, ...TEST_PRICES },
      bytesPerToken: 3,
      contextWindow: 1_000_000,
      caching: true,
      quirks: [],
      ...options,
    });
    await once(server.http.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  get url() {
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
  }

  /** The variables that point a worker at this server. */
  get env() {
    return {
      ANTHROPIC_API_KEY: TEST_KEY,
      ANTHROPIC_BASE_URL: this.url,
      OPENAI_API_KEY: TEST_KEY,
      OPENAI_BASE_URL: `${this.url}/v1`,
    };
  }

  /** Worked out here from the prices, without the product's own arithmetic. */
  bill(which: (request: Served) => boolean = () => true) {
    const tokens: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    let nanodollars = 0;
    for (const request of this.requests.filter(which)) {
      for (const [kind, count] of Object.entries(request.tokens ?? {}) as [keyof Tokens, number][]) {
        tokens[kind] += count;
        nanodollars += count * Math.round(this.rateOf(request, kind) * 1000);
      }
    }
    return { tokens, nanodollars, usd: nanodollars / 1e9 };
  }

  async close() {
    this.http.closeAllConnections();
    await new Promise((resolve) => this.http.close(resolve));
    if (this.violations.length > 0) throw new Error(`the model server saw:\n${this.violations.join("\n")}`);
  }

  private rateOf({ model, tokens, hourCache, batched }: Served, kind: keyof Tokens) {
    const price = this.options.prices[model];
    const rates =
      price.tiers?.findLast(({ above }) => tokens.input + tokens.cacheRead + tokens.cacheWrite > above) ?? price;
    return (kind === "cacheWrite" && hourCache ? 2 * rates.input : rates[kind]) / (batched ? 2 : 1);
  }

  /** The calls that stream nothing. Gives nothing for any other. */
  private async answerPlainly(incoming: IncomingMessage): Promise<string | undefined> {
    const { url = "", headers } = incoming;
    if (!/^\/v1\/(models|messages\/)/.test(url)) return undefined;
    const protocol = this.protocols["/v1/messages"];
    if (protocol.keyOf(headers) !== TEST_KEY) throw new Refusal(401, "invalid key", false);
    if (url === "/v1/models") return JSON.stringify({ data: Object.keys(this.options.prices).map((id) => ({ id })) });
    if (url === "/v1/messages/count_tokens") {
      requireModel(JSON.parse(await text(incoming)).model, this.options);
      return JSON.stringify({ input_tokens: 8 });
    }
    if (incoming.method === "POST") {
      const { requests } = JSON.parse(await text(incoming));
      const batch = { size: requests.length, lines: undefined };
      const results = requests.map(async ({ custom_id, params }) => {
        const exchange = protocol.accept({ ...params, stream: true }, headers);
        const served = this.note(exchange, true);
        const { tokens, whole } = exchange.respond(
          generate([await this.script(served)].flat(), served.maxTokens, this.options),
        );
        served.tokens = tokens;
        return JSON.stringify({ custom_id, result: { type: "succeeded", message: whole } });
      });
      void Promise.all(results).then((lines) => Object.assign(batch, { lines: lines.reverse() }));
      return JSON.stringify({ id: String(this.batches.push(batch) - 1), processing_status: "in_progress" });
    }
    const [id, part] = url.split("/").slice(4);
    const { lines } = this.batches[Number(id)];
    if (part) return lines.join("\n");
    return JSON.stringify({
      id,
      processing_status: lines ? "ended" : "in_progress",
      results_url: `${this.url}${url}/results`,
    });
  }

  private note({ request }: Exchange, batched = false) {
    const served: Served = {
      ...request,
      batched,
      theorem: /^Your declaration is (.+?), at line/m.exec(request.task)?.[1],
      part: (name) => new RegExp(`<${name}>\n([^]*?)\n</${name}>`).exec(request.task)?.[1],
      at: Date.now(),
    };
    this.requests.push(served);
    return served;
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse) {
    try {
      const plain = await this.answerPlainly(incoming);
      if (plain !== undefined) return void response.writeHead(200, { "content-type": "application/json" }).end(plain);
    } catch ({ status = 400, message }) {
      return fail(this.protocols["/v1/messages"], response, { kind: "status", status, message });
    }
    const protocol = this.protocols[incoming.url ?? ""];
    if (!protocol || incoming.method !== "POST") return void response.writeHead(404).end();
    this.inFlight++;
    this.mostInFlight = Math.max(this.mostInFlight, this.inFlight);
    try {
      await this.answer(protocol, incoming, response);
    } catch (error) {
      // A client that is killed while it sends has done nothing wrong.
      if (!incoming.complete) return;
      const refusal = error instanceof Refusal ? error : new Refusal(400, `the script failed: ${error}`);
      if (refusal.violation) this.violations.push(refusal.message);
      fail(protocol, response, { kind: "status", status: refusal.status, message: refusal.message });
    } finally {
      this.inFlight--;
    }
  }

  private async answer(protocol: Protocol, incoming: IncomingMessage, response: ServerResponse) {
    const body = await text(incoming);
    const key = protocol.keyOf(incoming.headers);
    if (key !== TEST_KEY && !this.options.quirks.includes("no-key"))
      throw new Refusal(401, `invalid key ${key}`, false);
    const exchange = protocol.accept(readJson(body), incoming.headers);
    const served = this.note(exchange);
    const scripted = await this.script(served);
    const pieces = [scripted].flat().map((piece) => {
      if (typeof piece === "string" || (piece.kind !== "status" && piece.kind !== "stream")) return piece;
      served.fault = piece;
      return call("submit", { proof: "by this reply never arrives whole, and so it must never be used".repeat(3) });
    });
    const { fault } = served;
    if (fault?.kind === "status") return fail(protocol, response, fault);

    const limit = this.options.quirks.includes("reasoning-beyond-limit") ? Infinity : served.maxTokens;
    const { tokens, events } = exchange.respond(generate(pieces, limit, this.options));
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (fault?.how === "overloaded-at-once") return void response.end(events[0] + protocol.overloadedEvent);
    served.tokens = tokens;
    if (!fault) return void response.end(events.join(""));
    await new Promise((resolve) => response.write(events.slice(0, -4).join(""), resolve));
    if (fault.how === "cut") response.destroy();
    if (fault.how === "end") response.end();
    if (fault.how === "overloaded") response.end(protocol.overloadedEvent);
  }
}

function fail(protocol: Protocol, response: ServerResponse, fault: Extract<Fault, { kind: "status" }>) {
  const { status, message = STATUS_CODES[status] ?? "Overloaded", code, retryAfter } = fault;
  response
    .writeHead(status, { "content-type": "application/json", ...(retryAfter && { "retry-after": String(retryAfter) }) })
    .end(JSON.stringify(protocol.errorBody(status, message, code)));
}
