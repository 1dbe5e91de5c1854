/** Sorts the ways in which a request can fail by what the caller can do about them, and by whether they cost money. */
import type { ModelError } from "./client.js";
import type { Endpoint } from "./endpoint.js";

/** Codes of failures that come before any byte of the request is sent. */
const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|^UNABLE_TO_VERIFY/;
const OUT_OF_CREDIT = /spend_limit|insufficient_quota|credit balance|usage limits/i;
const TOO_LONG = /too long|context.(length|window|limit|size)|max_(completion_|model_)?(tokens|len)|reduce the length/i;
const NO_TOOLS = /tool.(choice|call.parser)|not support (tools|function)|tools.* not supported/i;
/** A setting that every request has, so that no other would fare better. */
const BAD_SETTING =
  /(?:effort|adaptive|thinking\.type|reasoning|temperature)\b.*(?:not supported|unsupported|not permitted|invalid)|(?:unsupported|not support|unknown|unrecognized).*\b(?:effort|thinking|reasoning|temperature)/i;
const ABOUT_CONTENT = /filter|flagged|moderat|safety|policy|invalid.prompt|inappropriate|sensitive|surrogate/i;
const LONGEST_DETAIL = 400;

const STATUS = {
  unauthorized: 401,
  paymentRequired: 402,
  forbidden: 403,
  notFound: 404,
  requestTimeout: 408,
  conflict: 409,
  contentTooLarge: 413,
  tooManyRequests: 429,
  clientClosedRequest: 499,
  internalError: 500,
  unavailable: 503,
  overloaded: 529,
};
const BUSY_STATUSES = [STATUS.tooManyRequests, STATUS.unavailable, STATUS.overloaded];

function retryAfterSeconds(headers: Headers | undefined): number | undefined {
  const milliseconds = Number(headers?.get("retry-after-ms"));
  const seconds = milliseconds ? milliseconds / 1000 : Number(headers?.get("retry-after"));
  return seconds > 0 ? seconds : undefined;
}

/**
 * An error status, which both protocols use alike. `serverMessage` holds the server's words and its code for the cause.
 */
export function modelErrorOfStatus(
  { model, url, keyName }: Endpoint,
  status: number,
  serverMessage: string,
  headers: Headers | undefined,
): ModelError {
  const { origin } = new URL(url);
  const excerpt = serverMessage.replace(/\s+/g, " ").trim().slice(0, LONGEST_DETAIL);
  const denied = (detail: string): ModelError => ({ kind: "denied", detail });
  if (status === STATUS.unauthorized) {
    return denied(`${origin} refused the key. Set ${keyName} to a valid one where the workers run.`);
  }
  if (status === STATUS.paymentRequired || OUT_OF_CREDIT.test(serverMessage)) {
    return denied(`the account at ${origin} is out of credit or at its spending limit (${excerpt}). Raise it there.`);
  }
  if (status === STATUS.forbidden) {
    return denied(`${origin} does not let the key in ${keyName} use ${model}: ${excerpt}`);
  }
  if (status === STATUS.notFound) {
    return denied(`${origin} does not know the model ${model}. Check its name and the endpoint's path.`);
  }
  if (BUSY_STATUSES.includes(status)) return { kind: "busy", seconds: retryAfterSeconds(headers) };

  const detail = `${origin} answered a request for ${model} with status ${status}: ${excerpt}`;
  if (status === STATUS.conflict || status === STATUS.internalError) return { kind: "broken", billed: false, detail };
  // A gateway that gave up does not know what the model behind it went on to do.
  if (status === STATUS.requestTimeout || status >= STATUS.clientClosedRequest) {
    return { kind: "broken", billed: true, detail };
  }
  if (status === STATUS.contentTooLarge || TOO_LONG.test(serverMessage)) return { kind: "too-long", detail };
  if (NO_TOOLS.test(serverMessage)) return { kind: "no-tools", detail };
  if (ABOUT_CONTENT.test(serverMessage)) return { kind: "filtered", detail };
  return BAD_SETTING.test(serverMessage)
    ? denied(`${detail}. Check --reasoning and --temperature.`)
    : { kind: "invalid", detail };
}

/** Anything else that ends a request early: no connection, a cut or silent stream, an error inside the stream. */
export function modelErrorOfException({ url }: Endpoint, error: unknown): ModelError {
  const { code, message } = rootCauseOf(error);
  const excerpt = message.slice(0, LONGEST_DETAIL);
  const { origin } = new URL(url);
  if (NEVER_SENT.test(code)) return { kind: "broken", billed: false, detail: `cannot reach ${origin}: ${excerpt}` };
  return { kind: "broken", billed: true, detail: `the reply from ${origin} broke off: ${excerpt}` };
}

/** The SDKs and `fetch` wrap the system's error in their own. `code` is empty where it has none. */
function rootCauseOf(error: unknown): { code: string; message: string } {
  if (!(error instanceof Error)) return { code: "", message: String(error) };
  if (error.cause instanceof Error) return rootCauseOf(error.cause);
  // A host with several addresses fails once for each.
  if (error instanceof AggregateError) return rootCauseOf(error.errors.at(-1));
  const code = "code" in error ? String(error.code) : "";
  return { code, message: error.message || code };
}
