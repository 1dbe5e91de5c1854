// A value travels as JSON. One that is too long for a message overflows into a blob, and the message is then a sign and
// that blob's id. The sign says under which key the blob is.
import { BlobId } from "../core/project.js";
import type { BlobStore } from "./blobs.js";
import { packJson, unpackDocument } from "./documents.js";

/** A message is at most 1 MiB, and comes back in base64 when it is read by its number. */
const LARGEST_INLINE = 600_000;

export interface Overflow {
  sign: string;
  key: string;
}

/** For jobs and results, and for a log of format 1. */
export const QUEUE_OVERFLOW: Overflow = { sign: "@", key: "overflow" };
/** Checkpoints lie here too. Removing a run removes the blobs under its key, so this is one that no run can have. */
export const LOG_OVERFLOW: Overflow = { sign: "#", key: "_checkpoints" };

export async function seal(value: object, blobs: BlobStore, { sign, key }: Overflow): Promise<Buffer> {
  const json = Buffer.from(JSON.stringify(value));
  if (json.length <= LARGEST_INLINE) return json;
  return Buffer.from(sign + (await blobs.put(key, await packJson(json), { anew: true })));
}

function textOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}

/** The blob that a message stands for, if it does. */
export function overflowOf(bytes: Uint8Array): { key: string; id: BlobId } | undefined {
  const overflow = [QUEUE_OVERFLOW, LOG_OVERFLOW].find(({ sign }) => bytes[0] === sign.charCodeAt(0));
  const id = overflow && BlobId.safeParse(textOf(bytes).slice(1)).data;
  return overflow && id ? { key: overflow.key, id } : undefined;
}

export async function unseal(bytes: Uint8Array, blobs: BlobStore): Promise<unknown> {
  const blob = overflowOf(bytes);
  return JSON.parse(blob ? await unpackDocument(await blobs.ofRun(blob.key).get(blob.id)) : textOf(bytes));
}
