/** A dependency that only this machine's disk holds. */
export interface LocalDependency {
  name: string;
  directory: string;
  /** With one, the folder is a git repository. */
  revision?: string;
  /** Where in the folder the package lies, if not at its top. */
  subfolder?: string;
}

/** What the command line must know to pack a project on the user's machine. None of it runs the project's code. */
export interface Layout {
  /** What marks a project, for the message about a folder that is none: "lakefile.toml or lakefile.lean". */
  marker: string;
  /** Whether this folder is one of the assistant's projects. */
  recognises(root: string): Promise<boolean>;
  /** The name of the toolchain that a worker must have for the project. */
  toolchain(root: string): Promise<string>;
  /** Whether this path in the project is a file of the assistant's language. */
  isSource(path: string): boolean;
  /** Whether such a file is a document in another language, such as LaTeX, with code in it. */
  isLiterate?(path: string): boolean;
  /** Whether this file decides how the project is built. No patch or change may touch one. */
  isConfiguration(path: string): boolean;
  /** Whether the build needs a configuration file that git does not track. */
  needsUntracked(root: string, path: string): Promise<boolean>;
  /** Whether such a file says only what the build tool would write from the rest of the configuration. */
  isDerived?(root: string, path: string): Promise<boolean>;
  /** A cheap guess at whether a file has a hole. It serves only to warn of holes in files that are not built. */
  mentionsHole(source: string): boolean;
  /** The folder of build outputs, relative to the project. */
  outputs: string;
  /** Outputs with the same stem are only valid together, though a build may write just some of them again. */
  outputStem?(path: string): string;
  /** Folders that are never sources, at any depth. */
  generated: string[];
  /** `locate` resolves the paths that the configuration gives, where they do not start from `root`. */
  localDependencies(root: string, locate?: (path: string) => string): Promise<LocalDependency[]>;
  /** Those of these plain files of a dependency, which is in `root`, that its build needs. */
  packageFiles(root: string, files: readonly string[]): string[];
  /**
   * Lets checkouts of one `owner` on this machine use, read-only, the dependencies that the user has already built.
   * That is `root` itself, unless a run's key is given. `warn` is told if they plainly cannot serve. A run is offered
   * the project's own build too.
   */
  offerDependencies?(root: string, cacheDir: string, owner?: string, warn?: (text: string) => void): Promise<void>;
}
