import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { headers, type StoredMsg } from "nats";
import pLimit from "p-limit";
import type { z } from "zod";
import { BlobMissing, type RunBlobs } from "../core/blobs.js";
import { InputError } from "../core/errors.js";
import type { BlobId } from "../core/project.js";
import { packDocument, unpackDocument } from "./documents.js";
import { API_ERROR, apiError, BLOBS, type Nats, withRetry } from "./nats.js";

/** A chunk comes back in base64, and must still fit a message of 1 MiB. */
const CHUNK_BYTES = 512 * 1024;
export const LARGEST_BLOB = 2 ** 31 - 1;
const CACHED_DOCUMENT_BYTES = 128 * 2 ** 20;
const TRANSFERS_AT_ONCE = 8;

export function idOf(bytes: Buffer): BlobId {
  return createHash("sha256").update(bytes).digest("hex");
}

/**
 * Content-addressed blobs, a chunk to a subject. Writing one twice, even at once, is harmless, which NATS's own object
 * store does not promise. They are filed under the key of their run, so that they can be removed with it.
 */
export class BlobStore {
  private readonly transfers = pLimit(TRANSFERS_AT_ONCE);
  private readonly documents = new LRUCache<BlobId, object>({ maxSize: CACHED_DOCUMENT_BYTES });

  constructor(private readonly nats: Nats) {}

  ofRun(key: string): RunBlobs {
    return {
      put: (bytes) => this.put(key, bytes),
      get: (id) => this.get(key, id),
      write: async (value) => this.put(key, await packDocument(value)),
      read: async <T extends object>(id: BlobId, schema: z.ZodType<T>): Promise<T> => {
        const cached = this.documents.get(id);
        if (cached) return cached as T;
        const text = await unpackDocument(await this.get(key, id));
        const value = schema.parse(JSON.parse(text));
        this.documents.set(id, value, { size: text.length });
        return value;
      },
    };
  }

  /** Removes one blob, or without `id` all that are under the key. */
  async remove(key: string, id = "*"): Promise<void> {
    await withRetry(this.nats, () =>
      this.nats.manager.streams.purge(BLOBS.name, { filter: `${BLOBS.subject}.${key}.${id}.*` }),
    );
  }

  /** Whatever is stored from now on lies at this position or beyond. */
  async position(): Promise<number> {
    return (await withRetry(this.nats, () => this.nats.manager.streams.info(BLOBS.name))).state.last_seq + 1;
  }

  /** Removes those blobs under the key that were last stored before the position. */
  async removeBefore(key: string, position: number): Promise<void> {
    // To NATS, the first position means all.
    if (position <= 1) return;
    const request = { filter: `${BLOBS.subject}.${key}.>`, seq: position };
    await withRetry(this.nats, () => this.nats.manager.streams.purge(BLOBS.name, request));
  }

  /** Removes all blobs under the key, unless one was stored after this time. */
  async removeIfOlder(key: string, time: number): Promise<void> {
    const last = await this.readLast(`${key}.>`);
    if (last && last.time.getTime() < time) await this.removeBefore(key, last.seq + 1);
  }

  forgetDocuments(): void {
    this.documents.clear();
  }

  /** With `anew` it gets a new position, even if it is there already. */
  async put(key: string, bytes: Buffer, { anew = false } = {}): Promise<BlobId> {
    if (bytes.length > LARGEST_BLOB)
      throw new InputError(`a blob may have at most 2 GiB, and this one has ${bytes.length} bytes`);
    const id = idOf(bytes);
    const count = Math.max(1, Math.ceil(bytes.length / CHUNK_BYTES));
    if (!anew && count > 1 && (await this.readChunk(key, id, 0))) return id;
    const publish = (number: number): Promise<unknown> => {
      const header = headers();
      header.set("Chunks", String(count));
      const chunk = bytes.subarray(number * CHUNK_BYTES, (number + 1) * CHUNK_BYTES);
      const subject = `${BLOBS.subject}.${key}.${id}.${number}`;
      return this.transfers(() =>
        withRetry(this.nats, () => this.nats.jetstream.publish(subject, chunk, { headers: header })),
      );
    };
    // The first chunk is written last, so a blob that has its first chunk is complete.
    await Promise.all(Array.from({ length: count - 1 }, (_, i) => publish(i + 1)));
    await publish(0);
    return id;
  }

  private async get(key: string, id: BlobId): Promise<Buffer> {
    const first = await this.readChunk(key, id, 0);
    const count = Number(first?.header.get("Chunks") ?? 1);
    const rest = await Promise.all(Array.from({ length: count - 1 }, (_, i) => this.readChunk(key, id, i + 1)));
    const bytes = Buffer.concat([first, ...rest].flatMap((chunk) => (chunk ? [chunk.data] : [])));
    if (!first || idOf(bytes) !== id)
      throw new BlobMissing(
        `the blob ${id} is missing from NATS, or damaged. If that lasts, restore a backup, or start the run again with --new`,
      );
    return bytes;
  }

  private readChunk(key: string, id: BlobId, number: number): Promise<StoredMsg | undefined> {
    return this.readLast(`${key}.${id}.${number}`);
  }

  private async readLast(subject: string): Promise<StoredMsg | undefined> {
    const query = { last_by_subj: `${BLOBS.subject}.${subject}` };
    try {
      return await this.transfers(() =>
        withRetry(this.nats, () => this.nats.manager.streams.getMessage(BLOBS.name, query)),
      );
    } catch (error) {
      if (apiError(error) === API_ERROR.noMessage) return undefined;
      throw error;
    }
  }
}
