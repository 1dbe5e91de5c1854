/** What a page must carry for its `<latex-text>` elements to be typeset with no network: KaTeX, its fonts, and our reader. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { joinModules, type PageParts, readAsset } from "../page.js";
import type { TypesetterData } from "./data.js";

const MODULES = ["tokens", "commands", "symbols", "formula", "prose", "element"];
/** KaTeX offers each font in three formats, of which WOFF2 is the first and smallest. */
const FONT_SOURCES = /src:url\((fonts\/[\w-]+\.woff2)\)[^;}]*/g;

function katexFile(path: string): URL {
  return pathToFileURL(createRequire(import.meta.url).resolve(`katex/${path}`));
}

function katexStyle(): string {
  return readAsset(katexFile("dist/katex.min.css")).replace(FONT_SOURCES, (_, font: string) => {
    const bytes = readFileSync(katexFile(`dist/${font}`));
    return `src:url(data:font/woff2;base64,${bytes.toString("base64")})`;
  });
}

export function typesetter(data: TypesetterData): PageParts {
  const folder = new URL("./browser/", import.meta.url);
  // Every page is a copy of KaTeX, and its licence asks that a copy hold the notice.
  const notice = `/* KaTeX\n\n${readAsset(katexFile("LICENSE"))}*/\n`;
  return {
    styles: [katexStyle(), readAsset(new URL("latex.css", folder))],
    data: { latex: data },
    libraries: [notice + readAsset(katexFile("dist/katex.min.js"))],
    modules: [joinModules(folder, MODULES)],
    allowed: ["font-src data:", "style-src-attr 'unsafe-inline'"],
  };
}
