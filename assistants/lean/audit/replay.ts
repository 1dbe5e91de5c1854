import { join } from "node:path";
import { z } from "zod";
import { MachineFault } from "../../../core/errors.js";
import { AuditRecord, LooseHole } from "../../../core/judge/audit.js";
import { describeFailure } from "../../../core/outcome.js";
import { confine, type LeanSite, OLEANS } from "../site.js";

const LONGEST_AUDIT_SECONDS = 2 * 3600;
/** A process keeps a copy of each module that it has read. */
const MOST_IN_ONE_PROCESS = 32;

/** What `tool/LemmafleetTool/Audit.lean` prints about one module. */
const KernelReplay = z.object({
  imports: z.array(z.string()).default([]),
  rejected: z.object({ name: z.string(), reason: z.enum(["kernel-rejected", "axiom"]), detail: z.string() }).optional(),
  records: z
    .array(
      AuditRecord.omit({ apart: true, digest: true, statement: true, hole: true, writtenHoles: true }).extend({
        /** The canonical form of its statement, as text. */
        form: z.string(),
        /** The forms of its fields' defaults that are data. */
        defaults: z.array(z.string()),
        /** Its form without the defaults of proofs, if it has any. */
        bare: z.object({ form: z.string(), reaches: z.array(z.string()) }).nullable(),
        /** The declarations whose auxiliaries, or own constants, hold the holes that it rests on directly. */
        holes: z.array(z.string()),
        apart: AuditRecord.shape.apart
          .unwrap()
          .transform((apart) => (apart.uses.length + apart.axioms.length > 0 ? apart : undefined)),
        refutes: z
          .string()
          .nullable()
          .transform((id) => id ?? undefined),
        primitive: z.boolean().transform((is) => is || undefined),
        private: z.boolean().transform((is) => is || undefined),
      }),
    )
    .default([]),
  /** Every hole in the module, by the declaration that it is written in, and again by the field if it is in a default. */
  writtenHoles: z.array(LooseHole.extend({ field: z.string().nullable() })).default([]),
});
export type KernelReplay = z.infer<typeof KernelReplay>;
/** By module. */
export type Replays = Map<string, KernelReplay>;

/** A process answers `null` for a module that reaches other dependencies than its first does. */
const Answers = z.array(KernelReplay.nullable());

function halves(names: readonly string[]): string[][] {
  const middle = Math.ceil(names.length / 2);
  return [names.slice(0, middle), names.slice(middle)];
}

/** Gives each group a process, and shares the threads among them. */
async function replayGroups(site: LeanSite, groups: readonly string[][], threads: number): Promise<Replays> {
  const wanted = groups.filter((names) => names.length > 0);
  const share = Math.ceil(threads / wanted.length);
  const results = await Promise.all(wanted.map((names) => replayGroup(site, names, share)));
  return new Map(results.flatMap((replays) => [...replays]));
}

/** If the tool fails on several modules, each is tried alone. If it fails on one, that module is rejected. */
async function replayGroup(site: LeanSite, names: string[], threads: number): Promise<Replays> {
  const confinement = confine(site, ["audit", join(site.root, OLEANS), ...names], threads);
  const outcome = await site.machine.cpu(() =>
    site.machine.sandbox.run(confinement, { seconds: LONGEST_AUDIT_SECONDS }),
  );
  if (outcome.kind === "exited" && outcome.code === 0) {
    const answers = Answers.length(names.length).parse(JSON.parse(outcome.stdout));
    const done: Replays = new Map(names.flatMap((name, i) => (answers[i] ? [[name, answers[i]]] : [])));
    if (done.size === 0) throw new MachineFault(`The audit of ${names[0]} gave no answer`);
    const left = names.filter((name) => !done.has(name));
    // Where modules seldom share their dependencies, one process after another would leave cores idle.
    const groups = done.size < threads ? halves(left) : [left];
    return new Map([...done, ...(await replayGroups(site, groups, threads))]);
  }
  const [name = "", ...others] = names;
  if (others.length > 0) {
    const alone = names.map((one) => [one]);
    return replayGroups(site, alone, 1);
  }
  if (outcome.kind !== "exited") throw new MachineFault(`The audit of ${name} ${describeFailure(outcome)}`);
  const detail = outcome.stderr.trim() || "the audit gave no answer";
  return new Map([[name, KernelReplay.parse({ rejected: { name, reason: "kernel-rejected", detail } })]]);
}

/** Replays built modules in the kernel, in fresh processes. Those that reach the same dependencies share one. */
export function replayAll(site: LeanSite, names: readonly string[]): Promise<Replays> {
  const groups: string[][] = [];
  for (let start = 0; start < names.length; start += MOST_IN_ONE_PROCESS)
    groups.push(names.slice(start, start + MOST_IN_ONE_PROCESS));
  return replayGroups(site, groups, site.machine.cpus);
}

/** Takes a module's replay out of those that have been made, so that its forms need not be kept. */
export function takeReplay(replays: Replays, name: string): KernelReplay {
  const replayed = replays.get(name);
  if (!replayed) throw new MachineFault(`The audit left out ${name}`);
  replays.delete(name);
  return replayed;
}
