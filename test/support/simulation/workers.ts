import { createHash } from "node:crypto";
import { emptyChange } from "../../../core/formalize/change.js";
import { moduleOf, nameOf } from "../../../core/project.js";
import { auditOf, definition, entry, theorem } from "../../core/formalize/samples.js";

/** Stands in for the blob store and for every worker: it answers each job at random, with hand-made audits. */
export class SimulatedWorkers {
  private readonly blobs = new Map();
  private offers = 0;

  constructor(private readonly pick: <T>(choices: readonly T[]) => T) {}

  put = (value) => {
    const text = JSON.stringify(value, (_, part) => (part instanceof Map ? [...part] : part));
    const id = createHash("sha256").update(text).digest("hex");
    this.blobs.set(id, value);
    return id;
  };

  get = (id: string) => this.blobs.get(id);

  snapshot(records) {
    const commit = this.put(records).slice(0, 40);
    const modules = [...new Set(records.map(({ id }) => moduleOf(id)))].map((name) => ({
      name,
      file: name,
      imports: [],
    }));
    const declarations = records.map(({ id, hole, kind }, i) => {
      const place = { name: nameOf(id), module: moduleOf(id), file: moduleOf(id), line: i, command: [i, i + 1] };
      const holeKind = kind === "definition" ? "data" : "proof";
      return [id, { id, ...place, hole: hole ? holeKind : null, waitsFor: [] }];
    });
    const manifest = { commit, modules, unbuilt: [] };
    return { commit, manifest: this.put({ audit: auditOf(records), declarations: new Map(declarations), manifest }) };
  }

  /** The results of one job. `records` are those of the origin. */
  answer(spec, origin: string, records) {
    switch (spec.kind) {
      case "index":
        return [{ kind: "indexed", origin, trunk: this.snapshot(records), seconds: 1 }];
      case "prove":
        return spec.tasks.map((task) => ({
          kind: "theorem",
          id: task.id,
          snapshot: spec.snapshot.commit,
          outcome: this.prove(spec, task),
        }));
      case "portion":
        return [this.portion(spec)];
      case "integrate":
        return [this.integrate(spec)];
      case "eval":
        return spec.trials.map(({ member, terms, task }) => ({
          kind: "trial",
          member,
          terms,
          outcome: this.trial(spec, task),
          audits: this.problemAudits(),
        }));
      default:
        return spec.brief
          ? [{ kind: "formalize", member: this.get(spec.brief).member, outcome: this.turn(this.get(spec.brief)) }]
          : [];
    }
  }

  /** The stored audits of a problem, with a hole and then with a proof that `more` may spoil. */
  problemAudits(more = {}) {
    const audit = (record) => [this.put({ records: [record], rejected: [] })];
    return { module: "P", before: audit(theorem("P:t")), after: audit(theorem("P:t", { hole: false, ...more })) };
  }

  private recordsAt({ manifest }) {
    return [...this.get(manifest).audit.records.values()];
  }

  private prove({ prover }, { id, statement, lemmasLeft }) {
    const number = ++this.offers;
    const candidate = { body: `:= proof${number}`, helpers: "" };
    const patch = {
      ...candidate,
      id,
      statement,
      prover: "p",
      helperNames: [],
      lemmas: [],
      warnings: [],
      replaces: ":= sorry",
    };
    const failed = { kind: "failed", reason: `reason ${number}`, candidates: this.pick([[], [candidate]]) };
    const lemmas = lemmasLeft > 0 ? [`lemma${number}`] : [];
    const outcomes = [
      ...Array(4).fill({ kind: "proved", patch }),
      ...Array(3).fill(failed),
      { kind: "refuted", refutation: { id, statement, prover: "p", proof: "by decide" } },
    ];
    if (prover?.model)
      outcomes.push({ kind: "out-of-budget" }, { kind: "proved", patch: { ...patch, helperNames: lemmas, lemmas } });
    return this.pick(outcomes);
  }

  private portion({ trunk, patches }) {
    const rejected = patches.slice(0, this.pick([0, 0, 1])).map(({ id }) => ({ id, reason: "no", retry: "snapshot" }));
    const built = this.pick([null, { outputs: this.put(patches), audits: this.put([]) }]);
    return { kind: "portion", parent: trunk.commit, built, rejected, seconds: 1 };
  }

  private integrate({ trunk, patches, undo, refutations }) {
    const records = new Map(this.recordsAt(trunk).map((record) => [record.id, record]));
    const landed = [];
    const rejected = [];
    const passes = ({ id }) => {
      const retry = this.pick([null, null, null, null, "snapshot", "snapshot", "prover", "prover", "prover", "never"]);
      if (retry) rejected.push({ id, reason: `refusal ${++this.offers}`, retry });
      return !retry;
    };
    for (const { id, lemmas } of patches.filter(passes)) {
      const uses = lemmas.map((name) => `${moduleOf(id)}:${name}`);
      for (const lemma of uses) records.set(lemma, theorem(lemma));
      records.set(id, { ...records.get(id), hole: false, uses });
      landed.push(id);
    }
    for (const { id, helpers } of undo.filter(passes)) {
      for (const helper of helpers) records.delete(helper);
      if (records.has(id)) records.set(id, { ...records.get(id), hole: true, uses: [] });
      landed.push(id);
    }
    const refuted = refutations.filter(passes).map(({ id }) => {
      const negation = theorem(`${id}_false`, { refutes: id, hole: this.pick([false, false, true]) });
      return { id, audit: this.put({ records: [negation], rejected: [] }) };
    });
    const warnings = landed.slice(0, 1).map((id) => ({ id, message: "unused variable" }));
    const after = this.snapshot([...records.values()]);
    return { kind: "integrated", parent: trunk.commit, trunk: after, landed, rejected, refuted, warnings, seconds: 1 };
  }

  private trial({ entry: contestant }, task: string) {
    const formal = { header: "", statement: `theorem t${++this.offers} : True`, theorem: "t" };
    const outcomes =
      task === "draft"
        ? [
            { kind: "drafted", formal, reviews: [] },
            { kind: "undrafted", reason: "it does not compile" },
          ]
        : [
            { kind: "proved", proof: ":= trivial", turns: 1 },
            { kind: "failed", class: "syntax", reason: "" },
          ];
    return this.pick([...outcomes, ...outcomes, ...(contestant.prover.model ? [null] : [])]);
  }

  private turn({ turn, work, base, change, issues, stranded }) {
    const reason = `reason ${++this.offers}`;
    if (work.kind === "carry") return this.merged(work, stranded.trunk, base, change);
    if (!turn) return this.pick([{ kind: "returned", reason }, this.merged(work, base, base, change)]);
    const stops = [
      { kind: "lapsed", reason, draft: null },
      { kind: "lapsed", reason, draft: null },
      { kind: "gave-up", reason, draft: null },
      { kind: "out-of-budget" },
    ];
    const concluded = { kind: "concluded", closed: issues.map(({ number }) => ({ number, resolution: reason })) };
    const entries = work.kind === "sketch" ? work.about.map((id) => entry(id, [`${work.module.name}:${id}`])) : [];
    const written = { kind: "written", change: this.put({ ...emptyChange(reason), entries }) };
    const reviewed = (approved: boolean) => ({ kind: "reviewed", review: { approved, findings: [reason] } });
    let usual = [concluded];
    if (turn.role.endsWith("reviewer")) usual = [reviewed(true), reviewed(true), reviewed(true), reviewed(false)];
    if (turn.role === "sketcher" || turn.role === "polisher") usual = [written];
    if (turn.role === "maintainer") usual = [written, concluded];
    return this.pick(this.pick([usual, usual, usual, usual, usual, stops]));
  }

  private merged(work, files, base, change: string | null) {
    const stated = (id: string) => (id.endsWith(":f") ? definition(id) : theorem(id, { reaches: ["A:f"] }));
    const added = work.kind === "sketch" ? work.about.map((id) => stated(`${work.module.name}:${id}`)) : [];
    const trunk = this.snapshot([...this.recordsAt(files), ...added]);
    return {
      kind: "merged",
      parent: base.commit,
      trunk,
      change: change ?? this.put(emptyChange("")),
      quotes: this.put({}),
      seconds: 1,
    };
  }
}
