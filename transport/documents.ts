/** A document is a blob of gzipped JSON. */
import { promisify } from "node:util";
import { gunzip, gzip, gzipSync } from "node:zlib";

/** The longest string that Node can hold. */
const LARGEST_DOCUMENT_BYTES = 2 ** 29 - 24;
const COMPRESSION = { level: 1 };

export function packDocument(value: unknown): Promise<Buffer> {
  return packJson(JSON.stringify(value));
}

export function packJson(json: string | Buffer): Promise<Buffer> {
  return promisify(gzip)(json, COMPRESSION);
}

/** For one of many documents that must all be of this moment, and whose texts would not fit in memory together. */
export function packDocumentNow(value: unknown): Buffer {
  return gzipSync(JSON.stringify(value), COMPRESSION);
}

export async function unpackDocument(bytes: Uint8Array): Promise<string> {
  return (await promisify(gunzip)(bytes, { maxOutputLength: LARGEST_DOCUMENT_BYTES })).toString();
}
