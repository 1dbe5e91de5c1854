/**
 * Finds the members of a batch that can land together. The set that has passed only grows: a group is tried on top of
 * it, and joins it if the judge accepts. If a refusal points at members of the group, those are rejected and the rest
 * are tried again. Otherwise the group is halved, until one member is left to blame. Nothing is rejected for what may
 * have been an accident until it has happened again.
 */
import { MachineFault } from "../../../core/errors.js";
import type { Rejection } from "../../../core/job.js";
import type { Batch, Passed, Refused } from "./batch.js";

/** Leaves the workspace holding just the members that passed. `announce` hears of each build after a refusal. */
export async function bisectBatch(
  batch: Pick<Batch, "members" | "try" | "write">,
  announce: (activity: string) => void = () => {},
): Promise<{ passed?: Passed; rejected: Rejection[] }> {
  const rejected = new Map<string, Rejection>();
  let passed: Passed | undefined;
  /** The outcome of what the workspace holds now. */
  let latest: Passed | Refused | undefined;
  const passedMembers = (): string[] => passed?.members ?? [];
  let builds = 0;

  async function tryMembers(ids: readonly string[]): Promise<Passed | Refused> {
    builds++;
    if (builds > 1) {
      const counts = `${passedMembers().length} passed, ${rejected.size} sent back`;
      announce(`bisecting a batch of ${batch.members.length} that failed: build ${builds}, ${counts}`);
    }
    latest = await batch.try(ids);
    if (latest.kind === "refused" && latest.accident) latest = await batch.try(ids);
    return latest;
  }

  /** If what has passed fails now, the fault is the machine's and no member's. */
  async function confirmPassed(): Promise<Passed> {
    const outcome = await tryMembers(passedMembers());
    if (outcome.kind === "refused") throw new MachineFault(`a build that passed now fails: ${outcome.reason}`);
    return outcome;
  }

  async function rejectionOf(id: string, { reason, accident, pinned }: Refused): Promise<Rejection> {
    await confirmPassed();
    if (pinned)
      return { id, retry: "never", reason: `its proof changes a message that the project pins. Update ${reason}` };
    if (accident) return { id, retry: "snapshot", reason: `with its proof, ${reason}` };
    const passesAlone = passedMembers().length > 0 && (await tryMembers([id])).kind === "passed";
    if (passesAlone) return { id, retry: "snapshot", reason: `its proof clashes with another of its batch: ${reason}` };
    return { id, retry: "prover", reason: `its proof checks alone, but breaks the project: ${reason}` };
  }

  async function addGroup(group: readonly string[]): Promise<void> {
    const [first] = group;
    if (first === undefined) return;
    let outcome = await tryMembers([...passedMembers(), ...group]);
    // A member of a larger batch has failed more than once by the time that it is alone. An only member must too.
    if (outcome.kind === "refused" && batch.members.length === 1) outcome = await tryMembers(group);
    if (outcome.kind === "passed") {
      passed = outcome;
      return;
    }
    const inGroup = new Set(group);
    const blamed = outcome.blamed.filter(({ id }) => inGroup.has(id));
    if (blamed.length > 0) {
      // In reverse, so that a member with several errors keeps the first as its reason.
      for (const rejection of blamed.toReversed()) rejected.set(rejection.id, rejection);
      await addGroup(group.filter((id) => !rejected.has(id)));
    } else if (group.length === 1) {
      rejected.set(first, await rejectionOf(first, outcome));
    } else {
      const half = Math.ceil(group.length / 2);
      await addGroup(group.slice(0, half));
      await addGroup(group.slice(half));
    }
  }

  await addGroup(batch.members);
  if (!passed) await batch.write([]);
  else if (latest !== passed) passed = await confirmPassed();
  return { passed, rejected: [...rejected.values()] };
}
