import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { collectDefaultMetrics, Registry } from "prom-client";
import { InputError, messageOf } from "../core/errors.js";
import { splitAddress, withoutBrackets } from "./address.js";

export interface Probes {
  ready(): boolean;
  /** Beside Node's own, in Prometheus's text format. */
  metrics?(): Promise<string>;
}

/** Serves `/metrics`, `/healthz` and `/readyz`. */
export async function serveProbes(listen: string, probes: Probes): Promise<{ port: number; close(): void }> {
  const nodeMetrics = new Registry();
  collectDefaultMetrics({ register: nodeMetrics });
  const answer = async (path?: string): Promise<[status: number, body: string]> => {
    if (path === "/metrics") return [200, `${await nodeMetrics.metrics()}\n${(await probes.metrics?.()) ?? ""}`];
    if (path === "/readyz") return probes.ready() ? [200, "ready\n"] : [503, "not ready\n"];
    return path === "/healthz" ? [200, "alive\n"] : [404, "try /metrics, /healthz or /readyz\n"];
  };
  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request.url?.split("?")[0]).catch((error) => [500, messageOf(error)] as const);
    response.writeHead(status, { "content-type": nodeMetrics.contentType }).end(body);
  });
  const { host, port } = splitAddress(listen);
  await once(server.listen(port, withoutBrackets(host)), "listening").catch((error) => {
    throw new InputError(`cannot listen on ${listen}: ${messageOf(error)}`);
  });
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
