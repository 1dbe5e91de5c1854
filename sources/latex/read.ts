/**
 * Reads LaTeX into a graph, in three steps: the `Expander` turns files into events, the `DocumentOutline` collects
 * statements and proofs from those, and the linker joins them by their labels.
 */
import type { TheoremGraph } from "../../core/graph/graph.js";
import { finishGraph } from "../../core/graph/order.js";
import type { Includes, SourceFile } from "../source.js";
import { withClaimedStatuses } from "./claims.js";
import { Declarations } from "./declarations.js";
import { Expander } from "./expander.js";
import { linkOutline } from "./linker.js";
import { Layout, withMeaning } from "./meaning/index.js";
import { DocumentOutline } from "./outline.js";

function isDocument({ text }: SourceFile): boolean {
  return /^\s*\\documentclass/m.test(text);
}

export function readLatex(roots: readonly SourceFile[], includes: Includes): TheoremGraph {
  const declarations = new Declarations();
  const outline = new DocumentOutline(declarations);
  const layout = new Layout(declarations);
  // `*.tex` in a shell names a document and its chapters alike. Documents go first, and no chapter is read again.
  const documentsFirst = roots.toSorted((a, b) => Number(isDocument(b)) - Number(isDocument(a)));
  const readPaths = new Set<string>();
  for (const root of documentsFirst) {
    if (readPaths.has(root.path)) continue;
    const expander = new Expander(root, declarations, includes, (event) => {
      readPaths.add(event.file.path);
      outline.accept(event);
      layout.accept(event);
    });
    expander.expand(root);
    outline.refuseOpenPassage();
  }
  const { nodes, warnings } = linkOutline(outline);
  const graph = withClaimedStatuses(finishGraph(withMeaning(nodes, layout, declarations.macros.list()), warnings));
  return { ...graph, macros: declarations.macros.list() };
}
