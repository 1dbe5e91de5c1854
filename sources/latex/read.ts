/**
 * Reads LaTeX into a graph, in three steps: the `Expander` turns files into events, the `DocumentOutline` collects
 * statements and proofs from those, and the linker joins them by their labels.
 */
import type { TheoremGraph } from "../../core/graph/graph.js";
import { finishGraph } from "../../core/graph/order.js";
import type { Includes, SourceFile } from "../source.js";
import { Budget } from "./budget.js";
import { withClaimedStatuses } from "./claims.js";
import { Declarations } from "./declarations.js";
import { Expander, type ExpanderDeps } from "./expander.js";
import { documentKey, hasDocumentBody, isSubfile } from "./inclusion.js";
import { linkOutline } from "./linker.js";
import { Layout, withMeaning } from "./meaning/index.js";
import { DocumentOutline } from "./outline.js";

/** Documents come first, then subfiles, which can be read alone, then the files that cannot. */
const RANKS = { document: 0, subfile: 1, fragment: 2 };

function rankOf(file: SourceFile): number {
  if (isSubfile(file)) return RANKS.subfile;
  return /^[ \t]*\\documentclass/m.test(file.text) || hasDocumentBody(file) ? RANKS.document : RANKS.fragment;
}

export function readLatex(roots: readonly SourceFile[], includes: Includes): TheoremGraph {
  const declarations = new Declarations();
  const outline = new DocumentOutline(declarations);
  const layout = new Layout(declarations);
  // `*.tex` in a shell names a document and its chapters alike. Documents go first, and no chapter is read again.
  const documentsFirst = roots.map((root) => ({ root, rank: rankOf(root) })).toSorted((a, b) => a.rank - b.rank);
  const deps: ExpanderDeps = {
    declarations,
    includes,
    budget: new Budget(),
    onEvent: (event) => {
      outline.accept(event);
      layout.accept(event);
    },
    onExternal: (prefix, key) => outline.document.addExternal(prefix, key),
  };
  for (const { root, rank } of documentsFirst) {
    if (deps.budget.hasRead(root.path)) continue;
    if (rank !== RANKS.fragment) {
      declarations.macros.beginDocument();
      declarations.counters.beginDocument();
      outline.beginDocument(documentKey(root.path));
    }
    new Expander(root, deps).expand();
    outline.refuseOpenPassage();
  }
  const { nodes, warnings } = linkOutline(outline);
  const macros = declarations.macros.list();
  const graph = withClaimedStatuses(finishGraph(withMeaning(nodes, layout, macros), warnings));
  return { ...graph, macros };
}
