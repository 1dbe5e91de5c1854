/**
 * The judged commits that planners have read lately. A run needs three at once: its snapshot, its trunk and the batch that is
 * being judged. They are most of a large run's memory, so they share all that they can. A module that two commits have alike
 * is read once, and where a module differs, the texts that are equal are kept once.
 */
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { RunBlobs } from "../core/blobs.js";
import type { AuditRecord } from "../core/judge/audit.js";
import { type ReadDocument, readSnapshot, type SnapshotContents, type Trunk, trunkOf } from "../core/judge/trunk.js";
import type { BlobId, Snapshot, Span } from "../core/project.js";

const CACHED_RECORDS = 400_000;
const CACHED_TRUNKS = 16;
/** Each holds its text and a decompressor, and parsing many in a row would keep the coordinator from all else. */
const READS_AT_ONCE = 16;

type ModuleContents = SnapshotContents["modules"][number];

interface CachedTrunk {
  /** Of its run. */
  key: string;
  trunk: Trunk;
  /** Its modules' audits and indexes. */
  documents: ReadonlyMap<BlobId, object>;
}

/** A text from a blob is a copy. This gives the one that is kept already, if that is equal. */
function kept(text: string, known: string | undefined): string {
  return text === known ? known : text;
}

/** A pair that has been parsed has room for many more numbers. */
function tight([start, end]: Span): Span {
  return [start, end];
}

/** Only equal values take each other's places, so nobody who has read these documents sees a change. */
function compact({ module, audit, index }: ModuleContents, earlier: Trunk | undefined): void {
  const own = new Map<string, AuditRecord>(audit.records.map((record) => [record.id, record]));
  const idOf = (id: string): string => (earlier?.audit.records.get(id) ?? own.get(id))?.id ?? id;
  for (const record of audit.records) {
    const old = earlier?.audit.records.get(record.id);
    record.id = kept(record.id, old?.id);
    record.digest = kept(record.digest, old?.digest);
    record.statement = kept(record.statement, old?.statement);
    record.uses = record.uses.map(idOf);
    record.reaches = record.reaches.map(idOf);
  }
  for (const declaration of index ?? []) {
    declaration.id = idOf(declaration.id);
    declaration.name = kept(declaration.name, earlier?.declarations.get(declaration.id)?.name);
    declaration.module = kept(declaration.module, module.name);
    declaration.file = kept(declaration.file, module.file);
    declaration.command = tight(declaration.command);
    declaration.helpers = tight(declaration.helpers);
    declaration.body = tight(declaration.body);
    if (declaration.originLines) declaration.originLines = tight(declaration.originLines);
  }
}

export class Trunks {
  private readonly cache = new LRUCache<BlobId, CachedTrunk, string>({
    max: CACHED_TRUNKS,
    maxSize: CACHED_RECORDS,
    sizeCalculation: ({ trunk }) => Math.min(CACHED_RECORDS / 4, trunk.audit.records.size + 1),
    ignoreFetchAbort: true,
    fetchMethod: (id, _, { context: key }) => this.load(id, key),
  });

  private readonly reads = pLimit(READS_AT_ONCE);

  constructor(private readonly blobsOf: (key: string) => RunBlobs) {}

  async read(key: string, { manifest }: Snapshot): Promise<Trunk> {
    return (await this.cache.forceFetch(manifest, { context: key })).trunk;
  }

  /** Lets go of the key's other commits. */
  keepOnly(key: string, snapshots: readonly (Snapshot | null)[]): void {
    const wanted = snapshots.map((snapshot) => snapshot?.manifest);
    const others = [...this.cache.entries()].filter(([id, cached]) => cached.key === key && !wanted.includes(id));
    for (const [id] of others) this.cache.delete(id);
  }

  clear(): void {
    this.cache.clear();
  }

  private async load(manifestId: BlobId, key: string): Promise<CachedTrunk> {
    const blobs = this.blobsOf(key);
    const relatives = [...this.cache.values()].filter((cached) => cached.key === key);
    const documents = new Map<BlobId, object>();
    const fresh = new Set<object>();
    const read: ReadDocument = async (id, schema) => {
      const known = relatives.find((cached) => cached.documents.has(id))?.documents.get(id);
      const document = known ?? (await this.reads(() => blobs.read(id, schema)));
      if (!known) fresh.add(document);
      documents.set(id, document);
      return document as never;
    };
    const contents = await readSnapshot(manifestId, read, {
      onModule(module): void {
        if (fresh.has(module.audit)) compact(module, relatives[0]?.trunk);
      },
    });
    return { key, trunk: trunkOf(contents), documents };
  }
}
