import { EnvHttpProxyAgent, fetch } from "undici";
import { ModelAccessError } from "../../../core/errors.js";

/** For a proxy, these names would mean its own machine. */
const THIS_MACHINE = "localhost,127.0.0.1,[::1]";

function proxyUrl(env: NodeJS.ProcessEnv, variable: string): string {
  const given = env[variable.toLowerCase()] || env[variable];
  if (!given) return "";
  const url = given.includes("://") ? given : `http://${given}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return url;
  throw new ModelAccessError(`${variable} must be an address such as http://proxy.example:3128.`);
}

/** Node's own `fetch` takes no notice of `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. Without a proxy, this gives nothing. */
export function fetchThroughProxy(env: NodeJS.ProcessEnv): typeof globalThis.fetch | undefined {
  const httpProxy = proxyUrl(env, "HTTP_PROXY");
  const httpsProxy = proxyUrl(env, "HTTPS_PROXY");
  if (!httpProxy && !httpsProxy) return undefined;
  const exempt = env.no_proxy || env.NO_PROXY || "";
  if (exempt === "*") return undefined;
  const noProxy = `${exempt},${THIS_MACHINE}`;
  const key = JSON.stringify([httpProxy, httpsProxy, noProxy]);
  const dispatcher = dispatchers.get(key) ?? new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy });
  dispatchers.set(key, dispatcher);
  // The package's types are a copy of the global ones, which the compiler takes for others.
  return ((url: string, options: object) => fetch(url, { ...options, dispatcher })) as typeof globalThis.fetch;
}

const dispatchers = new Map<string, EnvHttpProxyAgent>();
