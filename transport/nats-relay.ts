// A NATS server listens only on a port, which anybody may take once the server has died, and a NATS client reconnects
// by itself and logs in to whatever answers. So a coordinator's own server is reached through these, which hand over no
// connection before they know that the server is at its other end.
import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { MachineFault, messageOf } from "../core/errors.js";
import { splitAddress, withoutBrackets } from "./address.js";
import { connectWitness, type NatsOptions } from "./nats.js";
import type { Dial } from "./nats-dial.js";

async function connected(socket: Socket): Promise<Socket> {
  await once(socket, "connect");
  return socket;
}

export function dialSocket(path: () => string): Dial {
  return async () => connected(connect(path()));
}

/**
 * Call this as soon as the server has started, to open a connection that is never renewed. If the server answers on
 * that after a new connection has been made, it still held its port, and so the new connection is to it as well.
 */
export async function dialWhileAlive(
  address: string,
  options: NatsOptions,
): Promise<{ dial: Dial; close(): Promise<void> }> {
  const { host, port } = splitAddress(address);
  const witness = await connectWitness(options);
  async function dial(): Promise<Socket> {
    const socket = await connected(connect({ host: withoutBrackets(host), port, noDelay: true }));
    // Whoever is handed the socket learns of a failure from its closing.
    socket.on("error", () => {});
    const isAlive = await Promise.race([
      witness.flush().then(
        () => true,
        () => false,
      ),
      witness.closed().then(() => false),
    ]);
    if (isAlive && !socket.destroyed) return socket;
    socket.destroy();
    throw new MachineFault(`the NATS server at ${address} has ended`);
  }
  return { dial, close: () => witness.close() };
}

/** Joins each caller of a Unix socket to a connection of its own to the server. It gives what stops it listening. */
export async function relayNats(path: string, dial: Dial): Promise<() => void> {
  const server = createServer((caller) => {
    // Either end may go away at any time. The other is then closed, and the client calls again.
    const hangUp = (): void => void caller.destroy();
    caller.on("error", hangUp);
    dial().then((upstream) => pipeline(caller, upstream, caller, () => upstream.destroy()), hangUp);
  });
  await once(server.listen(path), "listening").catch((error) => {
    throw new MachineFault(`cannot listen on a Unix socket: ${messageOf(error)}`);
  });
  return () => void server.close();
}
