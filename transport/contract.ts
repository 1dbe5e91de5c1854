// The calls of `proto/fleet.proto`, each with the codecs of its request and its response. Client and server both take
// their types from this table, and both decode what they receive with it.
import { z } from "zod";
import type { Issue } from "../core/issue.js";
import { Identifier } from "../core/job.js";
import { BlobId } from "../core/project.js";
import type { SharedLemma } from "../core/prove/patch.js";
import type { OwnerRow, Progress } from "../core/report.js";
import { RunReport } from "../core/report.js";
import type * as proto from "../proto/generated/fleet.js";
import { FLEET_SERVICE } from "./definition.js";
import { type Codec, empty, list, message, nullable, text, unchanged, validated } from "./wire/codec.js";
import { controlRunReply, controlRunRequest } from "./wire/control.js";
import { controlReply, controlRequest, holdings, jsonDocument } from "./wire/deprecated.js";
import type { ShardRow, WorkerRow } from "./wire/listings.js";
import { issue, newIssue, ownerRow, progress, shardRow, workerRow } from "./wire/listings.js";
import { runReport } from "./wire/report.js";
import { runArtifacts, Submission, submission } from "./wire/run.js";
import { admission, reservation, workerMessage } from "./wire/worker.js";

export { parseIssueNumber, type RunAction } from "./wire/control.js";
export { type ShardRow, type WorkerRow, WorkerState } from "./wire/listings.js";
export type { Submission } from "./wire/run.js";
export {
  CheckOutcomeKind,
  type CoordinatorMessage,
  type Heartbeat,
  type Hello,
  type JobStatus,
  type Lease,
  type Usage,
  type Welcome,
  type WorkerMessage,
} from "./wire/worker.js";

/** A report on 100,000 theorems is some 20 MB as JSON, which the deprecated Report sends. */
export const LARGEST_MESSAGE = 64 * 2 ** 20;

/** A blob or a report travels in pieces of at most this size. */
const CHUNK_BYTES = 2 ** 20;

function* piecesOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at === 0 || at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

/** Cuts a blob for PutBlob or GetBlob. An empty blob is one empty chunk, since only chunks name the key. */
export function* chunksOf(key: string, bytes: Buffer): Generator<proto.Chunk> {
  for (const piece of piecesOf(bytes)) yield { key, bytes: piece };
}

/** Cuts a report for StreamReport. */
export function* partsOf(report: RunReport): Generator<proto.ReportPart> {
  for (const bytes of piecesOf(FLEET_SERVICE.GetReport.responseSerialize(runReport.encode(report)))) yield { bytes };
}

export type Method = keyof proto.FleetDefinition;
type WireRequest<M extends Method> = ReturnType<proto.FleetDefinition[M]["requestDeserialize"]>;
type WireResponse<M extends Method> = ReturnType<proto.FleetDefinition[M]["responseDeserialize"]>;

/** A codec of any value, as long as it travels as `Wire`. */
interface CodecTo<Wire> {
  encode: (value: never) => Wire;
  decode: (wire: Wire) => unknown;
}

const runName = unchanged<proto.RunName>();
const blobName = validated(z.object({ key: Identifier, id: BlobId }), unchanged<proto.BlobName>());
const chunk = validated(z.object({ key: Identifier }), unchanged<proto.Chunk>());
const runList = message<{ runs: Progress[]; caller: string | null }, proto.RunList>({
  runs: list(progress),
  caller: nullable(text),
});
const ownerList = message<{ owners: OwnerRow[] }, proto.OwnerList>({ owners: list(ownerRow) });
const shardList = message<{ shards: ShardRow[] }, proto.ShardList>({ shards: list(shardRow) });
const workerList = message<{ workers: WorkerRow[] }, proto.WorkerList>({ workers: list(workerRow) });
const newLemma = message<{ run: string; lemma: SharedLemma }, proto.NewLemma>({
  run: text,
  lemma: message({ name: text, statement: text, text, module: text }),
});
const issueList = message<{ issues: Issue[] }, proto.IssueList>({ issues: list(issue) });

export const METHODS = {
  Join: { request: workerMessage, response: unchanged<proto.CoordinatorMessage>() },
  Reserve: { request: reservation, response: admission },
  SubmitRun: { request: submission, response: runName },
  Watch: { request: unchanged<proto.WatchRequest>(), response: progress },
  ListRuns: { request: empty, response: runList },
  GetReport: { request: runName, response: runReport },
  StreamReport: { request: runName, response: unchanged<proto.ReportPart>() },
  GetRunArtifacts: { request: runName, response: runArtifacts },
  ListShards: { request: runName, response: shardList },
  ListWorkers: { request: empty, response: workerList },
  ListOwners: { request: empty, response: ownerList },
  ListNotices: { request: empty, response: unchanged<proto.NoticeList>() },
  ListIssues: { request: runName, response: issueList },
  FileIssue: { request: newIssue, response: issue },
  ListLemmas: { request: unchanged<proto.LemmaQuery>(), response: unchanged<proto.LemmaList>() },
  PublishLemma: { request: newLemma, response: unchanged<proto.Lemma>() },
  ControlRun: { request: controlRunRequest, response: controlRunReply },
  Drain: { request: unchanged<proto.DrainRequest>(), response: empty },
  PutBlob: { request: chunk, response: blobName },
  GetBlob: { request: blobName, response: chunk },
  Backup: { request: empty, response: unchanged<proto.BackupPart>() },
  Restore: { request: unchanged<proto.RestorePart>(), response: unchanged<proto.Restored>() },
  Attach: { request: empty, response: empty },

  Submit: { request: jsonDocument(Submission), response: runName },
  Report: { request: runName, response: jsonDocument(RunReport) },
  Holdings: { request: runName, response: holdings },
  Control: { request: controlRequest, response: controlReply },
} satisfies { [M in Method]: { request: CodecTo<WireRequest<M>>; response: CodecTo<WireResponse<M>> } };

export type Request<M extends Method> = ReturnType<(typeof METHODS)[M]["request"]["decode"]>;
export type Response<M extends Method> = ReturnType<(typeof METHODS)[M]["response"]["decode"]>;

/** These are served for the released command line, and never called by ours. */
export type DeprecatedMethod = "Submit" | "Report" | "Holdings" | "Control";
export type StreamingMethod = "Watch" | "StreamReport" | "GetBlob" | "Backup" | "Attach";
export type UnaryMethod = Exclude<Method, DeprecatedMethod | StreamingMethod | "Join" | "PutBlob" | "Restore">;

/** For the code that serves or calls any method alike. */
export function codecsOf<M extends Method>(
  method: M,
): { request: Codec<Request<M>, object>; response: Codec<Response<M>, object> } {
  return METHODS[method] as unknown as ReturnType<typeof codecsOf<M>>;
}
