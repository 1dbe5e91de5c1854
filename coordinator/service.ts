// The methods of `proto/fleet.proto`, as the coordinator in charge answers them. The state may be ahead of the log, so
// an answer that must survive a crash waits for `journal.record()`, which resolves once the log has caught up.
import { once } from "node:events";
import { InputError } from "../core/errors.js";
import type { Issue, IssueDraft } from "../core/issue.js";
import { judgedCommitOf, type Run } from "../core/log/state.js";
import type { SharedLemma } from "../core/prove/patch.js";
import type { RunArtifacts, RunReport } from "../core/report.js";
import { LARGEST_BLOB } from "../transport/blobs.js";
import { chunksOf, partsOf, type Request, type Response } from "../transport/contract.js";
import type { Service } from "../transport/server.js";
import { backUp, restore } from "./backups.js";
import { controlRun, drain, findRun, submitRun } from "./control.js";
import type { Leadership } from "./leadership.js";
import { ownerRows } from "./limits.js";
import { liveStateOf, progressOf, shardsOf, watch } from "./progress.js";
import { noticeOf } from "./recovery.js";
import { reserve } from "./reservations.js";
import { join } from "./sessions.js";
import { workflowOf } from "./workflows/index.js";

/** These fit one message, however long each is. */
const LEMMAS_PER_ANSWER = 500;

async function getReport(leadership: Leadership, run: Run): Promise<RunReport> {
  const { journal, planner } = leadership;
  const report = await planner.exclusively(run.id, async () => ({
    judgedBy: { assistant: run.origin.assistant, toolchain: run.origin.toolchain },
    ...(await workflowOf(run).report(run, planner.contextOf(run))),
    ...liveStateOf(leadership, run),
  }));
  await journal.record();
  return report;
}

async function* streamReport(leadership: Leadership, run: Run): AsyncGenerator<Response<"StreamReport">> {
  yield* partsOf(await getReport(leadership, run));
}

async function getRunArtifacts({ journal }: Leadership, run: Run): Promise<RunArtifacts> {
  const { id, key, spec, origin, settings } = run;
  const trunk = judgedCommitOf(run);
  const conversations = [...run.conversations].flatMap(([member, saved]) =>
    saved.map(({ prover, transcript }) => ({ member, prover, transcript })),
  );
  await journal.record();
  return { run: id, key, spec, origin, settings, trunk, conversations };
}

/** An issue that is already open is not filed again, so a caller that lost its answer may ask twice. */
async function fileIssue({ journal }: Leadership, run: Run, draft: IssueDraft): Promise<Issue> {
  const same = run.issues.find(
    ({ title, body, state }) => state === "open" && title === draft.title && body === draft.body,
  );
  if (same) {
    await journal.record();
    return same;
  }
  const number = run.issues.length + 1;
  await journal.record({ type: "issue-filed", run: run.id, issue: draft });
  return { ...draft, number, state: "open", resolution: null };
}

/** A lemma that has the name or the statement of an earlier one is not kept, and the earlier one is given in its place. */
async function publishLemma({ journal }: Leadership, run: Run, lemma: SharedLemma): Promise<SharedLemma> {
  const isTwin = ({ statement, module }: SharedLemma): boolean =>
    statement === lemma.statement && module === lemma.module;
  const earlier = run.lemmas.find(isTwin) ?? run.lemmas.find(({ name }) => name === lemma.name);
  await (earlier ? journal.record() : journal.record({ type: "lemma-published", run: run.id, lemma }));
  return earlier ?? lemma;
}

async function putBlob(
  { blobs, uploads }: Leadership,
  chunks: AsyncIterable<Request<"PutBlob">>,
): Promise<Response<"PutBlob">> {
  const parts: Buffer[] = [];
  let key: string | undefined;
  let size = 0;
  for await (const chunk of chunks) {
    key = chunk.key;
    size += chunk.bytes.length;
    if (size > LARGEST_BLOB) throw new InputError("a blob may have at most 2 GiB.");
    parts.push(chunk.bytes);
  }
  if (!key) throw new InputError("a blob needs at least one chunk, which names its key.");
  const position = await blobs.position();
  uploads.set(key, uploads.get(key) ?? position);
  return { key, id: await blobs.put(key, Buffer.concat(parts), { anew: true }) };
}

async function* getBlob({ blobs }: Leadership, { key, id }: Request<"GetBlob">): AsyncGenerator<Response<"GetBlob">> {
  yield* chunksOf(key, await blobs.ofRun(key).get(id));
}

/** Counts the caller as attached until it goes. The one message tells it that it has been counted. */
async function* attach({ attached }: Leadership, signal: AbortSignal): AsyncGenerator<Response<"Attach">> {
  attached.now++;
  attached.ever++;
  const gone = once(signal, "abort").then(() => {
    attached.now--;
  });
  yield {};
  await gone;
}

export function serviceOf(leadership: Leadership): Service {
  const { journal, roster, leases, storage, deps } = leadership;
  const runNamed = (name: string): Run => findRun(leadership, name);
  return {
    Join: (messages, send) => join(leadership, messages, send),
    Reserve: (request) => reserve({ journal, leases, owners: deps.owners }, request),
    SubmitRun: (submission) => submitRun(leadership, submission, null),
    Watch: ({ run, attend }, signal) => watch(leadership, runNamed(run), attend, signal),
    ListRuns: async () => ({
      runs: await Promise.all([...journal.state.runs.values()].map((run) => progressOf(leadership, run))),
      caller: null,
    }),
    GetReport: async ({ run }) => getReport(leadership, runNamed(run)),
    StreamReport: ({ run }) => streamReport(leadership, runNamed(run)),
    GetRunArtifacts: async ({ run }) => getRunArtifacts(leadership, runNamed(run)),
    ListShards: async ({ run }) => ({ shards: shardsOf(leadership, runNamed(run)) }),
    ListWorkers: async () => ({ workers: roster.rows() }),
    ListOwners: async () => ({ owners: ownerRows(journal.state, deps.owners()) }),
    ListNotices: async () => ({ notices: [noticeOf(journal.state) ?? [], storage.trouble ?? []].flat() }),
    ListIssues: async ({ run }) => ({ issues: runNamed(run).issues }),
    FileIssue: async ({ run, ...draft }) => fileIssue(leadership, runNamed(run), draft),
    ListLemmas: async ({ run, skip }) => ({ lemmas: runNamed(run).lemmas.slice(skip, skip + LEMMAS_PER_ANSWER) }),
    PublishLemma: async ({ run, lemma }) => publishLemma(leadership, runNamed(run), lemma),
    ControlRun: (request) => controlRun(leadership, request),
    Drain: (request, signal) => drain(leadership, request, signal),
    PutBlob: (chunks) => putBlob(leadership, chunks),
    GetBlob: (name) => getBlob(leadership, name),
    Backup: () => backUp(leadership),
    Restore: (parts) => restore(leadership, parts),
    Attach: (_, signal) => attach(leadership, signal),
  };
}
