/** What the pages that are read from top to bottom share. */
import type { TypesetterData } from "./latex/data.js";
import { typesetter } from "./latex/typesetter.js";
import { escaped, type PageParts, readAsset, renderPage } from "./page.js";

/** A pair of dollars that holds a formula starts and ends tight, which "$5 or $6" does not. */
const FORMULA = /\$[^\s$](?:[^$]*[^\s$])?\$|\\[([]|\\begin\{/;

export function latexMarkup(latex: string): string {
  return `<latex-text>${escaped(latex)}</latex-text>`;
}

/** Prose that may have formulas in it, as problem sets and models write it. */
export function informalMarkup(text: string): string {
  if (!FORMULA.test(text)) return text ? `<div class="informal">${escaped(text)}</div>` : "";
  // It is not strict LaTeX: a percent sign in it starts no comment.
  return latexMarkup(text.replace(/(?<!\\)%/g, "\\%"));
}

/** A heading and its entries, or nothing if there are none. */
export function headed(title: string, entries: readonly string[]): string[] {
  return entries.length > 0 ? [`<h2>${title}</h2>`, ...entries] : [];
}

/** The page has a script only if its body has LaTeX to typeset. */
export function renderDocument(
  title: string,
  body: string,
  styleSheet: URL,
  latex: TypesetterData = { macros: [], references: [] },
): string {
  const features: PageParts[] = [{ styles: [new URL("./document.css", import.meta.url), styleSheet].map(readAsset) }];
  if (body.includes("<latex-text>")) features.push(typesetter(latex));
  return renderPage(title, body, features);
}
