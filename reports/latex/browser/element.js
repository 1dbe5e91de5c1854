/**
 * `<latex-text>` typesets the LaTeX that it holds as text. Each passage, and then each of its formulas, is one small task
 * in a queue that gives way to the reader, so a page answers however much it has to typeset. Until its turn comes, and
 * for good if it fails, LaTeX stands as it was written. An element is `aria-busy` until all of it has had its turn.
 * @typedef {import("./prose.js").Piece} Piece
 * @typedef {import("./prose.js").Formula} Formula
 */
import { readProse } from "./prose.js";

const SLICE_MILLISECONDS = 40;
/** A browser's layout is recursive, and a tab dies of elements that are nested some thousands deep. */
const DEEPEST_ELEMENT = 250;
/** Each character of a formula becomes several elements. Beyond these limits, a passage's formulas stay as written. */
const MOST_FORMULAS = 3_000;
const MOST_FORMULA_CHARACTERS = 100_000;
/** @type {import("katex").KatexOptions} */
const KATEX_OPTIONS = { trust: false, strict: "ignore", throwOnError: false, maxSize: 20, errorColor: "#c8500f" };

const { katex } = /** @type {{ katex: typeof import("katex").default }} */ (/** @type {unknown} */ (window));
/** @type {import("../data.js").TypesetterData} */
const given = JSON.parse(document.getElementById("latex")?.textContent ?? "");
const vocabulary = {
  macros: new Map(given.macros.map((macro) => [macro.name, macro])),
  references: new Map(given.references.map((reference) => [reference.label, reference])),
};

/** @type {(root: Element) => boolean} */
const isShallow = (root) => {
  let level = [root];
  for (let depth = 0; depth < DEEPEST_ELEMENT && level.length > 0; depth++) {
    level = level.flatMap((element) => [...element.children]);
  }
  return level.length === 0;
};

/** @type {(place: HTMLElement, formula: Formula) => void} */
const typesetFormula = (place, { tex, display, labels }) => {
  const typeset = document.createElement("span");
  typeset.className = display ? "formula block" : "formula";
  try {
    katex.render(tex, typeset, { ...KATEX_OPTIONS, displayMode: display });
  } catch {
    // KaTeX reports most faults in its output, but throws where a formula overflows the stack or trips KaTeX itself.
    return;
  }
  if (typeset.querySelector(".katex-error") || !isShallow(typeset)) return;
  if (labels.length > 0) typeset.dataset.labels = labels.map((label) => `(${label})`).join(" ");
  place.replaceWith(typeset);
};

/**
 * Adds the formulas that it meets to `formulas`, each with the element that stands in for it.
 * @type {(piece: Piece, formulas: Map<HTMLElement, Formula>) => Node | string}
 */
const nodeOf = (piece, formulas) => {
  if (typeof piece === "string") return piece;
  const element = document.createElement("tag" in piece ? piece.tag : "span");
  if ("tag" in piece) {
    if (piece.className) element.className = piece.className;
    if (piece.href) element.setAttribute("href", piece.href);
    for (const child of piece.children) element.append(nodeOf(child, formulas));
  } else {
    element.className = piece.display ? "as-written block" : "as-written";
    element.textContent = piece.written;
    formulas.set(element, piece);
  }
  return element;
};

/**
 * Yields after each task.
 * @param {HTMLElement} element
 * @returns {Generator<void>}
 */
function* tasksOf(element) {
  /** @type {Map<HTMLElement, Formula>} */
  const formulas = new Map();
  const children = readProse(element.textContent ?? "", vocabulary);
  element.replaceChildren(nodeOf({ tag: "span", className: "prose", children }, formulas));
  let characters = 0;
  for (const [place, formula] of [...formulas].slice(0, MOST_FORMULAS)) {
    characters += formula.tex.length;
    if (characters > MOST_FORMULA_CHARACTERS) return;
    yield;
    typesetFormula(place, formula);
  }
}

/** @type {Map<Element, Generator<void>>} */
const waiting = new Map();
/**
 * Those that wait and have come into sight. They go first.
 * @type {Set<Element>}
 */
const inSight = new Set();
const sightObserver = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting && waiting.has(target)) inSight.add(target);
  }
});

/** @returns {void} */
function work() {
  const deadline = performance.now() + SLICE_MILLISECONDS;
  while (waiting.size > 0 && performance.now() < deadline) {
    const [element] = inSight.size > 0 ? inSight : waiting.keys();
    if (element.isConnected && !waiting.get(element)?.next().done) continue;
    element.removeAttribute("aria-busy");
    sightObserver.unobserve(element);
    inSight.delete(element);
    waiting.delete(element);
  }
  if (waiting.size > 0) setTimeout(work);
}

customElements.define(
  "latex-text",
  class extends HTMLElement {
    /** @returns {void} */
    connectedCallback() {
      if (this.childElementCount > 0) return;
      if (waiting.size === 0) queueMicrotask(work);
      this.setAttribute("aria-busy", "true");
      waiting.set(this, tasksOf(this));
      sightObserver.observe(this);
    }
  },
);
