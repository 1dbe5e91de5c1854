/** The interactive page of a graph: one file that needs no network. Its script only ever sets source text as text. */
import type { TheoremGraph } from "../../core/graph/graph.js";
import type { Reference } from "../latex/data.js";
import { typesetter } from "../latex/typesetter.js";
import { joinModules, type PageParts, readAsset, renderPage } from "../page.js";
import { mapStrings, pathShortener } from "../paths.js";
import type { RenderOptions } from "./formats.js";
import { type NodeData, pageData } from "./page-data.js";

const FOLDER = new URL("./browser/", import.meta.url);
const MODULES = [
  "dom",
  "model",
  "search",
  "address",
  "views",
  "columns",
  "layout",
  "paths",
  "camera",
  "shapes",
  "scene",
  "rows",
  "node-panel",
  "panel",
  "main",
];
const STYLE_SHEETS = ["canvas.css", "panel.css", "page.css"];
/** The alias that holds a statement's printed number, such as `Lemma 2.3`. */
const PRINTED_NAME = /^\p{Lu}.* ([\dA-Z][\w.]*)$/u;

function referencesTo({ id, aliases }: NodeData): Reference[] {
  const [name, number] = aliases.map((alias) => PRINTED_NAME.exec(alias)).findLast(Boolean) ?? [];
  const href = `#${new URLSearchParams({ node: id })}`.replaceAll("%3A", ":");
  return [id, ...aliases].filter((label) => label !== name).map((label) => ({ label, name, number, href }));
}

export function renderHtml(graph: TheoremGraph, options: RenderOptions): string {
  const data = pageData(graph, options);
  const features: PageParts[] = [
    {
      styles: STYLE_SHEETS.map((name) => readAsset(new URL(name, FOLDER))),
      data: { data },
      modules: [joinModules(FOLDER, MODULES)],
    },
  ];
  if (graph.macros) {
    const macros = mapStrings(graph.macros, pathShortener(graph.nodes.map(({ file }) => file)));
    features.unshift(typesetter({ macros, references: data.nodes.flatMap(referencesTo) }));
  }
  return renderPage(data.title, readAsset(new URL("body.html", FOLDER)), features);
}
