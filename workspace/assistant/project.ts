import type { Breakage } from "../../core/broken.js";
import { InputError } from "../../core/errors.js";
import type { FileEdit } from "../../core/formalize/change.js";
import type { LooseHole, ModuleAudit } from "../../core/judge/audit.js";
import type { Failure, ProcessFailure } from "../../core/outcome.js";
import type { Declaration, Diagnostic, Module } from "../../core/project.js";
import type { Checker, CheckRules } from "./checker.js";

/** Sources on the worker's own disk. The files under `root` may change between builds. */
export interface Checkout {
  root: string;
  /** Whose sources these are: the key of a run, or the folder of the user's project. It may borrow what that offers. */
  owner?: string;
  toolchain: string;
  dependencies: { name: string; hash: string; unpack(directory: string): Promise<void> }[];
  /** Its audit is to be compared with one under other dependencies, where a constant may lie in another module. */
  acrossUpgrade?: boolean;
}

export type BuildOutcome =
  { kind: "built"; modules: Pick<Module, "name" | "file">[]; warnings: Diagnostic[] } | Failure | ProcessFailure;

export interface AuditedModule {
  module: Module;
  audit: ModuleAudit;
}

/** A file's text with what does not compile set aside. */
export interface SetAside {
  text: string;
  breakages: Breakage[];
  /** The full names that it would define, and now does not. */
  undefinedNames: string[];
}

/** A file imports a module that does not exist, and so the project's modules cannot be listed. */
export class BadImport extends InputError {
  constructor(
    readonly file: string,
    readonly complaint: string,
    message: string,
  ) {
    super(message);
  }
}

interface GuardOptions {
  citations: readonly string[];
  signal: AbortSignal;
}

/** A checkout whose toolchain and dependencies are ready, so that it can be built, audited and checked. */
export interface Project {
  root: string;
  /** Folders, by a short label, that hold the sources of the dependencies and of the standard library. */
  libraries: Record<string, string>;
  /** The modules of the default targets, with the project's modules that each imports. Nothing is built. */
  modules(): Promise<Pick<Module, "name" | "file" | "imports">[]>;
  /** Takes over what another checkout of the same commit has listed, or is listing. */
  learnFrom?(other: Project): Promise<void>;
  /**
   * Why a model's edits, which are on the disk, may not be built: they could run code or switch a check off. It comes
   * after `modules` and before any build. `citations` are texts that the edits must be free to hold in comments.
   */
  guard(edits: readonly FileEdit[], options: GuardOptions): Promise<Failure | ProcessFailure | undefined>;
  /** Before the first build: takes what the checkout's owner has offered of a build of these modules. */
  takeOfferedBuild?(modules: readonly string[]): Promise<void>;
  /** Just after a build: gets ready to index its modules with holes. It writes nothing, and so may go on beside the audit. */
  prepareIndexes?(): Promise<void>;
  /** Builds these modules and their imports in the sandbox. Holes are no failure. Diagnostics name file and line. */
  build(modules: readonly string[], signal?: AbortSignal): Promise<BuildOutcome>;
  /**
   * Audits what the last build left, and all of the project's that it imports, in fresh processes. A module of
   * `earlier` whose artifact and scope still hold is returned as the same object.
   */
  audit(
    modules: readonly Pick<Module, "name" | "file">[],
    earlier: ReadonlyMap<string, AuditedModule>,
  ): Promise<AuditedModule[]>;
  /**
   * The holes of these audited modules that leave no trace in what is built. It may cost as much as a build. An
   * assistant whose audit sees every hole, as Agda's does, has no such method.
   */
  unauditedHoles?(modules: readonly Module[]): Promise<LooseHole[]>;
  /**
   * Gives records to the unfinished declarations of the last build that leave nothing in it, such as Lean's examples.
   * Every later audit that gets these modules as `earlier` follows the same ones.
   */
  followExamples?(audited: readonly AuditedModule[]): Promise<AuditedModule[]>;
  /**
   * For a module that fails to build or may need what is missing, and whose imports build. `missing` are the `undefinedNames` of those imports. It
   * gives nothing where only the whole module can be left out, and an assistant that can never do better has no such method.
   */
  setAside?(module: Pick<Module, "name" | "file">, missing: readonly string[]): Promise<SetAside | undefined>;
  /** A guess at the full names that a module declares, from a text that may not compile. */
  namesIn(module: Pick<Module, "name" | "file">, text: string): string[];
  /** Every declaration of a built module that has a body. Ids are those of the audit's records. */
  index(module: Module): Promise<Declaration[]>;
  /** This is cheap: no process starts until a check misses the cache. The module's imports are built when needed. */
  checker(module: Module, declaration: Declaration, rules: CheckRules): Promise<Checker>;
  /** The text to put after a declaration's command so that an audit holds a record that `refutes` it. */
  refutationText(declaration: Declaration, proof: string): string;
}
