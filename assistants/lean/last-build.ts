// What a checkout's last build and audit have found out. It spares a checker a call of Lake, which takes seconds on
// Mathlib, and the proofs that are finished. The judge relies on none of it.
import { join } from "node:path";
import { z } from "zod";
import { groupBy } from "../../core/group-by.js";
import type { Diagnostic, Module } from "../../core/project.js";
import { hashOf } from "../../workspace/hash.js";
import { readPlain } from "../../workspace/plain-files.js";
import { readSourceIfAny } from "../../workspace/sources.js";
import { INTERMEDIATES, modulePath } from "./site.js";
import { isHoleWarning } from "./syntax/messages.js";

/** What Lake gave Lean to build a module. Native libraries go by paths that may be another folder's. */
const PlainSetup = z.looseObject({ dynlibs: z.tuple([]), plugins: z.tuple([]) });

export class LastBuild {
  private readonly holeWarnings: Map<string | undefined, Diagnostic[]>;
  /** By module: a hash of its scope and of its text. */
  private readonly current = new Map<string, string>();

  constructor(
    private readonly root: string,
    /** The names of the modules that it has built, or found current. */
    private readonly built: ReadonlySet<string> = new Set(),
    diagnostics: readonly Diagnostic[] = [],
  ) {
    const warnings = diagnostics.filter(({ message }) => isHoleWarning(message));
    this.holeWarnings = groupBy(warnings, ({ file }) => file);
  }

  noteCurrent(module: Module): void {
    const source = this.built.has(module.name) ? readSourceIfAny(this.root, module.file) : null;
    if (source) this.current.set(module.name, hashOf(module.scope, source));
  }

  forgetCurrent(): void {
    this.current.clear();
  }

  warnedOfHole({ file }: Pick<Module, "file">): boolean {
    return this.holeWarnings.has(file);
  }

  /** The lines of this text at which the build warned of `sorry`, if it is the text that was built. */
  warnedLines(module: Module, source: Buffer): number[] | undefined {
    if (!this.holds(module, source)) return undefined;
    return (this.holeWarnings.get(module.file) ?? []).flatMap(({ line }) => line ?? []);
  }

  /** What Lean needs to elaborate this text, if it is the one that was built. The checker finds imports by its search path. */
  setUp(module: Module, source: Buffer): unknown {
    if (!this.holds(module, source)) return undefined;
    const written = readPlain(this.root, join(INTERMEDIATES, `${modulePath(module.name)}.setup.json`));
    const setup = written && PlainSetup.safeParse(JSON.parse(written.toString())).data;
    return setup ? { ...setup, importArts: {} } : undefined;
  }

  private holds(module: Module, source: Buffer): boolean {
    return this.current.get(module.name) === hashOf(module.scope, source);
  }
}
