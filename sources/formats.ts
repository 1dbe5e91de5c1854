import type { TheoremGraph } from "../core/graph/graph.js";
import { type Preloaded, preloadedFor } from "./hol-light/preloaded.js";
import { readHolLight } from "./hol-light/read.js";
import { articleOf, readMizar } from "./mizar/read.js";
import type { Includes, SourceFile } from "./source.js";

export interface SourceFormat {
  name: string;
  extensions: string[];
  /** The files that load the rest of a folder, best first. A folder with none of them is read whole. */
  mainFiles: string[];
  read: (roots: readonly SourceFile[], includes: Includes) => TheoremGraph | Promise<TheoremGraph>;
  /** The stem of the only file that can define an external name, where the name says so. */
  homeOf?: (name: string) => string;
  /** What is loaded before a file, though the file does not ask for it. */
  preloadedFor?: (path: string, includes: Includes) => Preloaded;
}

/** The LaTeX parser is loaded on demand, because loading it takes longer than reading most sources of other formats. */
async function readLatex(roots: readonly SourceFile[], includes: Includes): Promise<TheoremGraph> {
  const latex = await import("./latex/read.js");
  return latex.readLatex(roots, includes);
}

export const SOURCE_FORMATS: readonly SourceFormat[] = [
  { name: "HOL Light", extensions: [".ml", ".hl"], mainFiles: ["make.ml"], read: readHolLight, preloadedFor },
  { name: "Mizar", extensions: [".miz"], mainFiles: [], read: readMizar, homeOf: articleOf },
  { name: "LaTeX", extensions: [".tex", ".ltx"], mainFiles: ["web.tex", "src/web.tex", "main.tex"], read: readLatex },
];
