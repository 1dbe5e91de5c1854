import { ASSISTANTS } from "../../assistants/index.js";
import { MachineFault, messageOf } from "../../core/errors.js";
import type { Task } from "../../core/job.js";
import { Index } from "../../core/judge/trunk.js";
import { type Declaration, Manifest, type Module } from "../../core/project.js";
import { proverLabel } from "../../core/settings.js";
import type { Workspace } from "../../workspace/workspaces.js";
import type { Sibling } from "../provers/prover.js";
import type { Handler, JobContext } from "./job.js";
import { quieted } from "./prove/quiet.js";
import { type SiblingGroup, siblingGroups } from "./prove/siblings.js";
import { definitionsReachedBy, landedText } from "./prove/surroundings.js";
import {
  type CreditedOutcome,
  type OpenedHole,
  reportedOutcome,
  runProver,
  type Spec,
  type Surroundings,
} from "./prove/turn.js";

/** As in `:= by sorry`. */
const WORDS_OF_ONE_HOLE = 3;

/** One shard, in the workspace of its snapshot. */
class Shard {
  private readonly groups: Map<string, SiblingGroup>;

  constructor(
    private readonly spec: Spec,
    private readonly job: JobContext,
    private readonly workspace: Workspace,
    private readonly manifest: Manifest,
    private readonly module: Module,
    private readonly declarations: ReadonlyMap<string, Declaration>,
  ) {
    // A conversation is booked under one theorem, so with a cap for each they do not share one.
    const mayShare = spec.prover?.model && job.assignment.settings.theoremBudget === null;
    this.groups = mayShare ? siblingGroups(spec.tasks, declarations) : new Map();
  }

  async work(task: Task): Promise<void> {
    const group = this.groups.get(task.id);
    if (!group) return this.prove(task);
    if (group.tasks[0] === task) return this.proveWithSiblings(task, group).finally(group.release);
    await group.released;
    if (group.proved.has(task.id) || this.job.draining.aborted) return;
    const failure = group.failures.get(task.id);
    return this.prove(failure ? { ...task, notes: [...task.notes, failure] } : task);
  }

  private async proveWithSiblings(task: Task, group: SiblingGroup): Promise<void> {
    let isReleased = false;
    const siblingOf = async (other: Task): Promise<Sibling> => {
      const hole = await this.open(other);
      return {
        ...hole,
        isWaiting: () => !isReleased && !group.proved.has(other.id),
        accept: async (proof) => {
          group.proved.add(other.id);
          await this.report(
            { kind: "proved", proof, by: this.spec.prover ? proverLabel(this.spec.prover) : "" },
            other,
            hole,
          );
        },
        reject: (note) => void group.failures.set(other.id, note),
      };
    };
    const release = (): void => {
      isReleased = true;
      group.release();
    };
    await this.prove(task, { others: await Promise.all(group.tasks.slice(1).map(siblingOf)), release });
  }

  private async prove(task: Task, siblings?: Surroundings["siblings"]): Promise<void> {
    const { spec, job, workspace, manifest } = this;
    const { trunk } = spec;
    const hole = await this.open(task);
    const shown = [task.id, ...(siblings?.others ?? []).map(({ declaration }) => declaration.id)];
    const surroundings: Surroundings = {
      siblings,
      definitions: () => definitionsReachedBy(shown, manifest, workspace.root, job.blobs),
      landed: trunk && ((path) => landedText(path, trunk, workspace, job.blobs)),
    };
    await this.report(await runProver(spec, task, hole, job, surroundings), task, hole);
  }

  private async open({ id, refused }: Task): Promise<OpenedHole> {
    const {
      spec,
      job,
      workspace: { project },
    } = this;
    const { allowAxioms, limits } = job.assignment.settings;
    const declaration = this.declarations.get(id);
    if (!declaration) throw new MachineFault(`the index of ${spec.module} lacks ${id}`);
    const rules = { forbidden: spec.forbidden, refused, allowAxioms, seconds: limits.checkSeconds, signal: job.signal };
    return { project, declaration, checker: await project.checker(this.module, declaration, rules) };
  }

  /** Only a body that was one hole is polished: the rest of any other is its author's. A failure there costs only the polish. */
  private async polished(outcome: CreditedOutcome, { declaration, checker }: OpenedHole): Promise<CreditedOutcome> {
    const { job } = this;
    const { polish, limits } = job.assignment.settings;
    const wasOneHole =
      declaration.hole === "proof" &&
      !declaration.broken &&
      checker.body.trim().split(/\s+/).length <= WORDS_OF_ONE_HOLE;
    if (!polish || outcome.kind !== "proved" || !wasOneHole || job.draining.aborted) return outcome;
    const proof = await checker.polish?.(outcome.proof, limits.effort).catch((error) => {
      job.log.warn({ theorem: declaration.name, error: messageOf(error) }, "cannot polish a proof");
      return undefined;
    });
    return { ...outcome, proof: proof ?? outcome.proof };
  }

  private async quiet(outcome: CreditedOutcome, { source }: Task, hole: OpenedHole): Promise<CreditedOutcome> {
    if (!source || outcome.kind !== "proved") return outcome;
    const { syntax } = ASSISTANTS[this.job.assignment.origin.assistant];
    const proof = await quieted(outcome.proof, hole.checker, syntax).catch((error) => {
      this.job.log.warn({ theorem: hole.declaration.name, error: messageOf(error) }, "cannot mend a proof's warnings");
      return outcome.proof;
    });
    return { ...outcome, proof };
  }

  private async report(credited: CreditedOutcome, task: Task, hole: OpenedHole): Promise<void> {
    const { job, spec } = this;
    const outcome = reportedOutcome(await this.quiet(await this.polished(credited, hole), task, hole), task, hole);
    // A failure may be the doing of the abort, and a proof is worth keeping even then.
    if (outcome?.kind !== "proved") job.signal.throwIfAborted();
    if (outcome) await job.report({ kind: "theorem", id: task.id, snapshot: spec.snapshot.commit, outcome });
  }
}

/** Gives each theorem of a shard to its prover, and reports each as it ends. */
export const proveJob: Handler<Spec> = async (spec, job) => {
  const manifest = await job.blobs.read(spec.snapshot.manifest, Manifest);
  const module = manifest.modules.find(({ name }) => name === spec.module);
  if (!module?.index) throw new MachineFault(`the snapshot has no index of ${spec.module}`);
  const index = await job.blobs.read(module.index, Index);
  const declarations = new Map(index.map((declaration) => [declaration.id, declaration]));
  await job.workspaces.read(spec.snapshot, (workspace) => {
    const shard = new Shard(spec, job, workspace, manifest, module, declarations);
    return job.eachInSlot(spec.tasks, (task) => shard.work(task));
  });
};
