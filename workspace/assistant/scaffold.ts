import type { CounterpartTable } from "../../core/formalize/counterparts.js";
import type { ModuleHome } from "../../core/formalize/pieces.js";
import type { Machine } from "../machine.js";

/** How `formalize` places new modules in a project, and starts one where there is none. It writes no project itself. */
export interface Scaffold {
  /** Names that no new library may take, because the assistant's own libraries or sorts have them. */
  reservedNames: readonly string[];
  /** Why `--assume` cannot be used with this assistant, as a sentence. Null where it can. */
  assumeRefusal: string | null;
  /** Whether a LaTeX blueprint's marks speak of this assistant's declarations, so that they are obeyed and updated. */
  followsBlueprints: boolean;
  /** The shipped table from this format's own library to what is in scope after these imports, if there is one. */
  counterparts?(format: string, imports: readonly string[]): Promise<CounterpartTable | undefined>;
  /** Reads a project that the assistant's layout recognises. */
  surveyProject(root: string, request: ScaffoldRequest): Promise<Placement>;
  /** Gets, where it can, the toolchain that a new project had best use. Where it cannot, the project gets another. */
  prepareForNewProject?(options: DownloadOptions): Promise<void>;
  /** Plans a project that does not exist yet. `files` has the text of each of its files, by path. */
  planProject(request: ScaffoldRequest, cacheDir: string): Promise<Placement & { files: Record<string, string> }>;
}

export type DownloadOptions = Pick<Machine, "cacheDir" | "offline" | "announce">;

export interface ScaffoldRequest {
  /** A name for the library, made from that of the project's folder. */
  name: string;
  /** The value of `--module`, if it was given. */
  prefix?: string;
  /** The values of `--import`, if any were given. */
  imports?: string[];
}

/** Where the new modules go, and which of a library's modules they start from. */
export interface Placement {
  home: ModuleHome;
  imports: string[];
}
