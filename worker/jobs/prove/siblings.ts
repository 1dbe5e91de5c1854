/**
 * Small theorems of one shard share a conversation, since most of a first call is the module and the instructions. The first
 * of a group is shown the others, which wait until its first reply has been checked. Those that it has not proved then get
 * conversations of their own. The first always has its slot before the others, so they never wait in vain.
 */
import type { Task } from "../../../core/job.js";
import type { Declaration } from "../../../core/project.js";
import { MOST_SIBLINGS } from "../../../core/prove/shards.js";

const LONGEST_COMMAND_BYTES = 600;
const LONGEST_SOURCE_PROOF = 600;

export class SiblingGroup {
  readonly proved = new Set<string>();
  /** By id: why the proof that was offered for it does not check. */
  readonly failures = new Map<string, string>();
  readonly released: Promise<void>;
  release: () => void = () => {};

  constructor(readonly tasks: readonly Task[]) {
    this.released = new Promise((resolve) => {
      this.release = resolve;
    });
  }
}

function isSmall({ checkpoint, source, refused }: Task, declaration: Declaration | undefined): boolean {
  if (declaration?.hole !== "proof" || declaration.broken || checkpoint || refused.length > 0) return false;
  const [start, end] = declaration.command;
  return end - start <= LONGEST_COMMAND_BYTES && (source?.proof.length ?? 0) <= LONGEST_SOURCE_PROOF;
}

/** By the id of each of their members. */
export function siblingGroups(
  tasks: readonly Task[],
  declarations: ReadonlyMap<string, Declaration>,
): Map<string, SiblingGroup> {
  const small = tasks.filter((task) => isSmall(task, declarations.get(task.id)));
  const groups = new Map<string, SiblingGroup>();
  for (let start = 0; start + 1 < small.length; start += MOST_SIBLINGS) {
    const group = new SiblingGroup(small.slice(start, start + MOST_SIBLINGS));
    for (const { id } of group.tasks) groups.set(id, group);
  }
  return groups;
}
