import { MachineFault } from "../core/errors.js";

/** No coordinator is in charge at the address that was tried. Another call tries the next. */
export class Unreachable extends MachineFault {}

export function splitAddress(address: string): { host: string; port: number } {
  const colon = address.lastIndexOf(":");
  return { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
}

/** A host as a socket takes it: an IPv6 address loses the brackets that it has beside a port. */
export function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, "");
}
