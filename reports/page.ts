/** What the HTML pages share. Each is one file, whose content security policy admits only its own styles and scripts. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import escapeHtml from "escape-html";
import { harmless } from "./text.js";

/** What some feature adds to a page. */
export interface PageParts {
  styles?: readonly string[];
  /** Values for the scripts, each by the id of the element that holds it as JSON. */
  data?: Record<string, unknown>;
  /** Classic scripts, which run before any module. */
  libraries?: readonly string[];
  modules?: readonly string[];
  /** Further directives of the content security policy. */
  allowed?: readonly string[];
}

const MODULE_SYNTAX = /^import [^;]*;\n|^export /gm;

/** Text as markup that shows it. */
export function escaped(text: string | number): string {
  return escapeHtml(harmless(String(text)));
}

/** A file to put into a page. A browser hashes it with `\n` line ends, whichever the checkout has. */
export function readAsset(url: URL): string {
  return readFileSync(url, "utf8").replaceAll("\r\n", "\n");
}

/**
 * Joins modules into one, without their `import`s and `export`s. So each must come after those that it imports, and no
 * two may declare the same top-level name.
 */
export function joinModules(folder: URL, names: readonly string[]): string {
  return names.map((name) => readAsset(new URL(`${name}.js`, folder)).replace(MODULE_SYNTAX, "")).join("\n");
}

/** What a content security policy must list to admit these inline styles or scripts, and no others. */
function admitting(texts: readonly string[]): string {
  const hashes = texts.map((text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`);
  return hashes.join(" ") || "'none'";
}

function dataElement([id, value]: [string, unknown]): string {
  // Without a `<`, nothing in the data can close its element.
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>`;
}

/** `title` is text, and `body` is markup. */
export function renderPage(title: string, body: string, features: readonly PageParts[]): string {
  const styles = features.flatMap((parts) => parts.styles ?? []);
  const libraries = features.flatMap((parts) => parts.libraries ?? []);
  const modules = features.flatMap((parts) => parts.modules ?? []);
  const policy = [
    "default-src 'none'",
    "img-src data:",
    `style-src ${admitting(styles)}`,
    `script-src ${admitting([...libraries, ...modules])}`,
    ...features.flatMap((parts) => parts.allowed ?? []),
  ];
  return [
    '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    '<link rel="icon" href="data:,">',
    `<title>${escaped(title)}</title>`,
    ...styles.map((style) => `<style>${style}</style>`),
    "</head>\n<body>",
    body,
    ...features.flatMap((parts) => Object.entries(parts.data ?? {}).map(dataElement)),
    ...libraries.map((script) => `<script>${script}</script>`),
    ...modules.map((script) => `<script type="module">${script}</script>`),
    "</body>\n</html>\n",
  ].join("\n");
}
