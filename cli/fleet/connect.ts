import type { z } from "zod";
import type { RunBlobs } from "../../core/blobs.js";
import { InputError, MachineFault } from "../../core/errors.js";
import type { BlobId } from "../../core/project.js";
import type { FleetClient } from "../../transport/client.js";
import { packDocument, unpackDocument } from "../../transport/documents.js";
import type { Options } from "../settings.js";
import { warn } from "../terminal.js";
import { clientOptions } from "./daemon.js";
import { fullDiskMessage } from "./full-disk.js";
import { type LocalFleet, localFleet, openClient } from "./local.js";

const FIRST_CALL_SECONDS = 10;

export interface Fleet {
  client: FleetClient;
  /** Null where `--coordinator` names the fleet. */
  local: LocalFleet | null;
  /** The blobs under a run's key, through the coordinator. */
  blobs(key: string): RunBlobs;
}

function blobsThrough(client: FleetClient, key: string): RunBlobs {
  return {
    put: (bytes) => client.putBlob(key, bytes),
    get: (id) => client.getBlob(key, id),
    write: async (value) => client.putBlob(key, await packDocument(value)),
    read: async <T extends object>(id: BlobId, schema: z.ZodType<T>): Promise<T> =>
      schema.parse(JSON.parse(await unpackDocument(await client.getBlob(key, id)))),
  };
}

async function useFleet<T>(options: Options, work: (fleet: Fleet) => Promise<T>): Promise<T> {
  const local = options.coordinator ? null : await localFleet(options);
  const client = local?.client ?? (await openClient(clientOptions(options, options.coordinator ?? [])));
  try {
    // Streams try one address alone, so a call goes first and finds the coordinator in charge.
    const { notices } = await client.call("ListNotices", {}, local ? undefined : FIRST_CALL_SECONDS);
    for (const notice of notices) warn(notice);
    return await work({ client, local, blobs: (key) => blobsThrough(client, key) });
  } finally {
    if (local) await local.detach();
    else client.close();
  }
}

/** Talks to the fleet that `--coordinator` names, or else to the local one. */
export async function withFleet<T>(options: Options, work: (fleet: Fleet) => Promise<T>): Promise<T> {
  try {
    return await useFleet(options, work);
  } catch (error) {
    const isDisksFault = !options.coordinator && !(error instanceof InputError);
    const message = isDisksFault ? fullDiskMessage(options.stateDir) : undefined;
    throw message ? new MachineFault(message) : error;
  }
}
