import { decideRelease } from "../../coordinator/releases.js";
import { Adviser, Role } from "../../core/formalize/schema.js";
import { apply } from "../../core/log/fold.js";
import { emptyState } from "../../core/log/state.js";
import { Limits } from "../../core/settings.js";

const BLOB = "b".repeat(64);
export const commit = (n: number) => String(n).padStart(40, "0");
export const snapshot = (n: number) => ({ commit: commit(n), manifest: BLOB });

/** The events that bring a run to where its holes are listed. */
export function started(run: string, ids: string[], origin = 0, statement = "s") {
  const settings = {
    provers: [{ kind: "tactics" }],
    budget: null,
    theoremBudget: null,
    prices: {},
    allowAxioms: [],
    limits: Limits.parse({}),
  };
  return [
    {
      type: "submitted",
      run,
      key: run,
      settings,
      attended: false,
      spec: { command: "prove", project: "project", scope: { targets: [], only: [], exclude: [] } },
      origin: {
        assistant: "lean",
        toolchain: "t",
        commit: commit(origin),
        bundle: BLOB,
        dependencies: [],
        head: null,
        untracked: [],
      },
    },
    { type: "indexed", run, trunk: snapshot(origin), seconds: 1 },
    { type: "enlisted", run, commit: commit(origin), holes: ids.map((id) => ({ id, statement, data: false })) },
  ];
}

export function modelsFor(roles: readonly string[]) {
  return Object.fromEntries(roles.map((role) => [role, { kind: "anthropic", model: "m" }]));
}

export function formalizeSpec(book: string, options = {}) {
  return {
    command: "formalize",
    project: "",
    book,
    models: modelsFor(Role.options.filter((role) => !Adviser.safeParse(role).success)),
    imports: [],
    yes: false,
    stopAfter: null,
    review: "changes",
    revisions: 1,
    polish: false,
    ...options,
  };
}

export function queued(run: string, shards: Record<string, string[]>, group = "M", prover = { kind: "tactics" }) {
  const jobs = Object.entries(shards).map(([id, members]) => ({
    id,
    kind: "prove",
    lane: "slots",
    group,
    members,
    prover,
  }));
  return { type: "queued", run, jobs };
}

export function assigned(run: string, job: string, attempt: number, worker = "w") {
  return { type: "assigned", run, job, attempt, worker, session: worker };
}

export function reported(run: string, job: string, attempt: number, id: string, proved: boolean, statement = "s") {
  const patch = {
    id,
    statement,
    prover: "tactics",
    body: `:= proof${attempt}`,
    helpers: "",
    helperNames: [],
    lemmas: [],
    warnings: [],
    replaces: ":= sorry",
  };
  const outcome = proved ? { kind: "proved", patch } : { kind: "failed", reason: "no", candidates: [] };
  return { type: "theorem-reported", run, job, attempt, result: { kind: "theorem", id, snapshot: commit(0), outcome } };
}

/** Takes a job from its worker, with all that the coordinator decides comes of that. */
export function release(state, run: string, job: string, cause = "lost", detail = "") {
  const held = state.runs.get(run);
  return decideRelease(held, held.jobs.get(job), { cause, detail, now: 0 });
}

export function folded(events, state = emptyState()) {
  for (const event of events) apply(state, structuredClone(event), 0);
  return state;
}
