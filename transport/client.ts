// The gRPC client of a fleet. A fleet may have several coordinators, of which one is in charge. The client talks to one
// address until it finds nobody in charge there, and then moves on to the next.
import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import * as grpc from "@grpc/grpc-js";
import pRetry from "p-retry";
import { InputError, MachineFault } from "../core/errors.js";
import type { BlobId } from "../core/project.js";
import { Unreachable } from "./address.js";
import {
  chunksOf,
  codecsOf,
  LARGEST_MESSAGE,
  type Method,
  type Request,
  type Response,
  type StreamingMethod,
  type UnaryMethod,
} from "./contract.js";
import { FLEET_SERVICE } from "./definition.js";

const CALL_SECONDS = 120;
const NOT_ON_SOCKET =
  "your own is not running, or is standing by. To reach another one there, set LEMMAFLEET_TOKEN or --token-file";

const CHANNEL_OPTIONS = {
  "grpc.max_receive_message_length": LARGEST_MESSAGE,
  // A coordinator that is frozen or cut off closes nothing, so it is pinged.
  "grpc.keepalive_time_ms": 5000,
  "grpc.keepalive_timeout_ms": 10_000,
  "grpc.use_local_subchannel_pool": 1,
  "grpc.enable_http_proxy": 0,
};

export interface ClientOptions {
  /** Of any number of coordinators, of which one is in charge. */
  addresses: readonly string[];
  token?: string;
  /** Without `ca`, the system's authorities are trusted. */
  tls?: { ca?: Buffer };
  /** The Unix socket to use in place of an address, if there is one. It is asked for each new connection. */
  socketOf?(address: string): string | undefined;
}

/** A worker's end of its long stream. */
export interface JoinStream {
  /** What is sent after the stream has ended is dropped. */
  send(message: Request<"Join">): void;
  end(): void;
  messages: AsyncIterable<Response<"Join">>;
}

export class FleetClient {
  private readonly metadata = new grpc.Metadata();
  private channel?: grpc.Client;
  private isOnSocket = false;
  private addressIndex = 0;

  constructor(private readonly options: ClientOptions) {
    if (options.token) this.metadata.set("authorization", `Bearer ${options.token}`);
  }

  get address(): string {
    const address = this.options.addresses[this.addressIndex];
    if (address === undefined) throw new InputError("no coordinator is named. Give --coordinator HOST:PORT.");
    return address;
  }

  /** Tries each address once. `seconds` bounds each try. */
  call<M extends UnaryMethod>(method: M, request: Request<M>, seconds = CALL_SECONDS): Promise<Response<M>> {
    return pRetry(() => this.callOnce(method, request, seconds), {
      retries: this.options.addresses.length - 1,
      minTimeout: 0,
      shouldRetry: ({ error }) => error instanceof Unreachable,
    });
  }

  /** Tries the current address alone. After `signal`, the stream ends without an error. */
  stream<M extends StreamingMethod>(method: M, request: Request<M>, signal?: AbortSignal): AsyncIterable<Response<M>> {
    const channel = this.open();
    const { path, requestSerialize, responseDeserialize } = FLEET_SERVICE[method];
    const wire = codecsOf(method).request.encode(request);
    const call = channel.makeServerStreamRequest(path, requestSerialize, responseDeserialize, wire, this.metadata);
    return this.read(method, channel, call, signal);
  }

  join(signal?: AbortSignal): JoinStream {
    const channel = this.open();
    const { path, requestSerialize, responseDeserialize } = FLEET_SERVICE.Join;
    const call = channel.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, this.metadata);
    return {
      send(message): void {
        if (call.writable) call.write(codecsOf("Join").request.encode(message));
      },
      end: () => call.end(),
      messages: this.read("Join", channel, call, signal),
    };
  }

  async putBlob(key: string, bytes: Buffer): Promise<BlobId> {
    const { path, requestSerialize, responseDeserialize } = FLEET_SERVICE.PutBlob;
    const { id } = await this.awaitReply("PutBlob", (channel, done) => {
      const call = channel.makeClientStreamRequest(path, requestSerialize, responseDeserialize, this.metadata, done);
      for (const chunk of chunksOf(key, bytes)) call.write(chunk);
      call.end();
    });
    return id;
  }

  restore(pieces: AsyncIterable<Buffer>, replace: boolean): Promise<Response<"Restore">> {
    const { path, requestSerialize, responseDeserialize } = FLEET_SERVICE.Restore;
    async function* parts(): AsyncGenerator<Request<"Restore">> {
      for await (const bytes of pieces) yield { bytes, replace };
    }
    return this.awaitReply("Restore", (channel, done) => {
      const call = channel.makeClientStreamRequest(path, requestSerialize, responseDeserialize, this.metadata, done);
      pipeline(Readable.from(parts()), call as Writable).catch(() => call.cancel());
    });
  }

  async getBlob(key: string, id: BlobId): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const { bytes } of this.stream("GetBlob", { key, id })) chunks.push(bytes);
    return Buffer.concat(chunks);
  }

  /** Unlike GetReport, it is not limited to the size of one message. */
  async getReport(run: string): Promise<Response<"GetReport">> {
    const parts: Buffer[] = [];
    for await (const { bytes } of this.stream("StreamReport", { run })) parts.push(bytes);
    return codecsOf("GetReport").response.decode(FLEET_SERVICE.GetReport.responseDeserialize(Buffer.concat(parts)));
  }

  close(): void {
    this.channel?.close();
    this.channel = undefined;
  }

  private open(): grpc.Client {
    if (this.channel) return this.channel;
    const { tls, socketOf } = this.options;
    const socket = socketOf?.(this.address);
    this.isOnSocket = socket !== undefined;
    this.channel = new grpc.Client(
      socket ? `unix:${socket}` : this.address,
      tls && !socket ? grpc.credentials.createSsl(tls.ca) : grpc.credentials.createInsecure(),
      CHANNEL_OPTIONS,
    );
    return this.channel;
  }

  private callOnce<M extends UnaryMethod>(method: M, request: Request<M>, seconds: number): Promise<Response<M>> {
    const { path, requestSerialize, responseDeserialize } = FLEET_SERVICE[method];
    const wire = codecsOf(method).request.encode(request);
    const deadline = Date.now() + seconds * 1000;
    return this.awaitReply(method, (channel, done) =>
      channel.makeUnaryRequest(path, requestSerialize, responseDeserialize, wire, this.metadata, { deadline }, done),
    );
  }

  private async awaitReply<M extends Method>(
    method: M,
    start: (channel: grpc.Client, done: grpc.requestCallback<object>) => void,
  ): Promise<Response<M>> {
    const channel = this.open();
    const wire = await new Promise<object>((resolve, reject) => {
      start(channel, (error, reply) =>
        error ? reject(this.handleFailure(method, error, channel)) : resolve(reply as object),
      );
    });
    return codecsOf(method).response.decode(wire);
  }

  private async *read<M extends Method>(
    method: M,
    channel: grpc.Client,
    call: grpc.ClientReadableStream<object>,
    signal?: AbortSignal,
  ): AsyncGenerator<Response<M>> {
    const cancel = (): void => call.cancel();
    signal?.addEventListener("abort", cancel);
    // Cancelling raises an error after the loop below has stopped listening.
    call.on("error", () => {});
    try {
      for await (const wire of call) yield codecsOf(method).response.decode(wire);
    } catch (error) {
      if (!signal?.aborted) throw this.handleFailure(method, error as grpc.ServiceError, channel);
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancel();
    }
  }

  /** Gives our own error for gRPC's. Where nobody was in charge, it also moves on to the next address. */
  private handleFailure(method: Method, { code, details, message }: grpc.ServiceError, channel: grpc.Client): Error {
    const { address, isOnSocket } = this;
    switch (code) {
      case grpc.status.INVALID_ARGUMENT:
      case grpc.status.PERMISSION_DENIED:
        return new InputError(details);
      case grpc.status.UNAUTHENTICATED:
        if (!this.options.socketOf?.(address)) return new InputError(details);
        // The coordinator has made its socket since this channel was opened.
        this.abandon(channel);
        return new Unreachable(`the coordinator at ${address} has only just started. Try again`);
      case grpc.status.UNIMPLEMENTED:
        return new MachineFault(
          `the coordinator at ${address} is of an older version of Lemmafleet, which has no ${method} call. ` +
            "Restart it with this version, or use the command line of its own version.",
        );
      case grpc.status.UNAVAILABLE:
      case grpc.status.DEADLINE_EXCEEDED:
      case grpc.status.CANCELLED:
        this.abandon(channel);
        return new Unreachable(`no coordinator is in charge at ${address}: ${isOnSocket ? NOT_ON_SOCKET : details}`);
      default:
        return new MachineFault(`the coordinator at ${address} failed: ${details ?? message}`);
    }
  }

  /** Even the same address gets a new connection, since a load balancer pins each connection to one coordinator. */
  private abandon(channel: grpc.Client): void {
    // Another call may have failed on the same channel first.
    if (this.channel !== channel) return;
    this.close();
    this.addressIndex = (this.addressIndex + 1) % this.options.addresses.length;
  }
}
