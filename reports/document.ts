/** What the pages that are read from top to bottom share. */
import type { TypesetterData } from "./latex/data.js";
import { typesetter } from "./latex/typesetter.js";
import { escaped, type PageParts, readAsset, renderPage } from "./page.js";

/** A pair of dollars that holds a formula starts and ends tight, which "$5 or $6" does not. */
const FORMULA = /\$[^\s$](?:[^$]*[^\s$])?\$|\\[([]|\\begin\{/;

/** Typesetting hides some of what was written, such as bare braces, so the text itself is a click away. */
export function latexMarkup(latex: string, written = latex): string {
  const source = `<details><summary>LaTeX</summary><pre>${escaped(written.trim())}</pre></details>`;
  return `<latex-text>${escaped(latex)}</latex-text>${source}`;
}

/** Prose that is shown just as it was written. */
export function plainMarkup(text: string): string {
  return text ? `<div class="informal">${escaped(text)}</div>` : "";
}

/** Prose that may have formulas in it, as problem sets write it. */
export function informalMarkup(text: string): string {
  if (!FORMULA.test(text)) return plainMarkup(text);
  // It is not strict LaTeX: a percent sign in it starts no comment.
  return latexMarkup(text.replace(/(?<!\\)%/g, "\\%"), text);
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
