/** A project without Lean, whose manifests and audits a real coordinator can judge. Each proof uses the theorem before it. */
import pLimit from "p-limit";
import type { RunBlobs } from "../core/blobs.js";
import type { Assignment, IntegrateJobSpec, JobResult, PortionJobSpec, Task } from "../core/job.js";
import { type AuditRecord, ModuleAudit } from "../core/judge/audit.js";
import { type BlobId, type Declaration, Manifest, moduleOf, nameOf, type Snapshot } from "../core/project.js";
import { Limits } from "../core/settings.js";
import type { Submission } from "../transport/contract.js";
import { hashOf } from "../workspace/hash.js";

const ORIGIN_COMMIT = "0".repeat(40);
const MODULES_AT_ONCE = 16;

type Modules = Manifest["modules"];

export function submissionOf(key: string, bundle: BlobId): Submission {
  return {
    key,
    attended: false,
    fresh: false,
    spec: { command: "prove", project: key, scope: { targets: [], only: [], exclude: [] } },
    origin: {
      assistant: "lean",
      toolchain: "none",
      commit: ORIGIN_COMMIT,
      bundle,
      dependencies: [],
      head: null,
      untracked: [],
    },
    settings: {
      provers: [{ kind: "tactics" }],
      budget: null,
      theoremBudget: null,
      prices: {},
      allowAxioms: [],
      limits: Limits.parse({}),
    },
  };
}

export function proofOf({ id, statement }: Task, snapshot: Snapshot): JobResult {
  const patch = {
    id,
    statement,
    prover: "tactics",
    body: ":= by\n  induction xs <;> simp_all [Nat.add_comm]",
    replaces: ":= sorry",
    helpers: "",
    helperNames: [],
    lemmas: [],
    warnings: [],
  };
  return { kind: "theorem", id, snapshot: snapshot.commit, outcome: { kind: "proved", patch } };
}

function declarationOf({ id, line, hole }: AuditRecord, file: string): Declaration {
  return {
    id,
    name: nameOf(id),
    module: moduleOf(id),
    file,
    line,
    hole: hole ? "proof" : null,
    waitsFor: [],
    command: [line, line + 1],
    helpers: [line, line],
    body: [line, line + 1],
  };
}

function recordOf(module: string, place: number, hole: boolean): AuditRecord {
  const idAt = (at: number): string => `${module}:${module}.theorem_${at}`;
  const id = idAt(place);
  const hash = hashOf(id);
  const uses = hole || place === 0 ? [] : [idAt(place - 1)];
  return { id, kind: "theorem", line: place + 1, digest: hash, statement: hash, reaches: [], uses, axioms: [], hole };
}

export class SimulatedProject {
  private readonly stores = pLimit(MODULES_AT_ONCE);

  constructor(
    private readonly size: number,
    private readonly blobs: RunBlobs,
    private readonly theoremsPerModule = 250,
  ) {}

  async answer({ order: spec }: Assignment): Promise<JobResult[]> {
    switch (spec.kind) {
      case "index":
        return [{ kind: "indexed", origin: ORIGIN_COMMIT, trunk: await this.index(), seconds: 1 }];
      case "prove":
        return spec.tasks.map((task) => proofOf(task, spec.snapshot));
      case "portion":
        return [await this.buildPortion(spec)];
      case "integrate":
        return [await this.integrate(spec)];
      default:
        return [];
    }
  }

  private async index(): Promise<Snapshot> {
    const names = Array.from({ length: this.size / this.theoremsPerModule }, (_, number) => `Library.Chapter${number}`);
    const modules = await this.stores.map(names, (name) => {
      const records = Array.from({ length: this.theoremsPerModule }, (_, place) => recordOf(name, place, true));
      return this.storeModule(name, records, ORIGIN_COMMIT);
    });
    return this.publish(modules, ORIGIN_COMMIT);
  }

  private async buildPortion({ trunk, modules }: PortionJobSpec): Promise<JobResult> {
    const outputs = await this.blobs.put(Buffer.from([trunk.commit, ...modules].join()));
    const built = { outputs, audits: await this.blobs.write([]) };
    return { kind: "portion", parent: trunk.commit, built, rejected: [], seconds: 1 };
  }

  private async integrate({ patches, trunk: before }: IntegrateJobSpec): Promise<JobResult> {
    const landed = patches.map(({ id }) => id);
    const filled = new Set(landed);
    const changed = new Set(landed.map(moduleOf));
    const parent = before.commit;
    const commit = hashOf(parent, landed.join()).slice(0, parent.length);
    const manifest = await this.blobs.read(before.manifest, Manifest);
    const modules = await this.stores.map(manifest.modules, async (module) => {
      if (!changed.has(module.name)) return module;
      const { records } = await this.blobs.read(module.audit, ModuleAudit);
      const after = records.map(({ id, hole }, place) => recordOf(module.name, place, hole && !filled.has(id)));
      return this.storeModule(module.name, after, commit);
    });
    const trunk = await this.publish(modules, commit);
    return { kind: "integrated", parent, trunk, landed, rejected: [], refuted: [], warnings: [], seconds: 1 };
  }

  private async storeModule(name: string, records: AuditRecord[], commit: string): Promise<Modules[number]> {
    const file = `${name.replace(".", "/")}.lean`;
    const audit = await this.blobs.write({ records, rejected: [] });
    const index = await this.blobs.write(records.map((record) => declarationOf(record, file)));
    return { name, file, imports: [], artifact: commit, scope: "", warnings: [], audit, index };
  }

  private async publish(modules: Modules, commit: string): Promise<Snapshot> {
    const manifest: Manifest = { commit, bundles: [], outputs: null, modules, unbuilt: [] };
    return { commit, manifest: await this.blobs.write(manifest) };
  }
}
