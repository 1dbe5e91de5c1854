import { button, counted, dollars, html } from "./dom.js";
import { groupLabel, labelOf, page, reach, SIGNS, targets, toneOf, undermined } from "./model.js";
import { fillPanel, folded, nodeSection, section } from "./rows.js";
import { membersAround } from "./views.js";

/**
 * The panel for one node.
 * @typedef {import("./model.js").PageNode} PageNode
 * @typedef {import("./dom.js").Child} Child
 * @typedef {import("./rows.js").PanelActions} PanelActions
 */

const VIEW_BUTTONS = /** @type {const} */ ([
  ["neighbours", "Neighbours"],
  ["needs", "All it needs"],
  ["users", "All that need it"],
]);

/** @type {(text: string, className?: string) => HTMLElement} */
const sourceText = (text, className) => html(page.latex ? "latex-text" : "pre", className, [text]);

/** @type {(node: PageNode, actions: PanelActions) => Child[]} */
const factsOf = (node, actions) => {
  const names = [node.name !== node.id ? node.name : "", ...node.aliases].filter(Boolean);
  return [
    node.title && html("p", "", [html("code", "", [node.id])]),
    html("p", "badges", [
      html("span", `badge ${node.status ? "plain" : node.kind}`, [node.sourceKind]),
      node.status && html("span", `badge ${node.status}`, [`${SIGNS[node.status]} ${node.status}`]),
      node.costUsd !== undefined && html("span", "badge plain", [dollars(node.costUsd)]),
      targets.has(node) && html("span", "badge plain", ["target"]),
      node.usedBeyondGroup && html("span", "badge plain", ["used beyond its group"]),
    ]),
    html("p", "muted", [
      button("link", [groupLabel(node.group)], () => actions.visit(node.group)),
      ` · ${node.file}:${node.line}`,
    ]),
    names.length > 0 && html("p", "muted", [`Also ${names.join(", ")}`]),
    node.lean.length > 0 && html("p", "muted", [`In Lean: ${node.lean.join(", ")}`]),
  ];
};

/** @type {(node: PageNode) => Child[]} */
const surroundingsOf = ({ statement, context, conventions }) => {
  const drawConventions = () =>
    conventions.flatMap((position) => {
      const { file, line, text } = page.conventions[position];
      return [html("p", "muted", [`${file}:${line}`]), sourceText(text)];
    });
  return [
    conventions.length > 0 && folded(`${counted(conventions.length, "convention")} in force`, drawConventions),
    context && folded("Context", () => [sourceText(context)]),
    page.latex && statement && folded("LaTeX of the statement", () => [html("pre", "", [statement])]),
  ];
};

/** @type {(title: string, text: string) => HTMLElement} */
const listing = (title, text) => html("section", "found", [html("h3", "", [title]), html("pre", "", [text])]);

/**
 * What a run found is shown at once. A proof that the source had already is folded.
 * @type {(node: PageNode) => Child[]}
 */
const proofsOf = ({ status, proof, prover, undelivered, goals = [] }) => {
  const by = prover ? ` by ${prover}` : "";
  const openGoals = goals.flatMap(({ caption, code }) => [html("p", "muted", [caption]), html("pre", "", [code])]);
  const isFound = prover && !undelivered && status !== "refuted";
  const word = status === "open" ? "Partial proof" : "Proof";
  return [
    undelivered && listing(status === "refuted" ? `Refutation found${by}` : `Proposed${by}`, undelivered),
    section("Open goals", goals.length, html("div", "", openGoals), "goals"),
    proof &&
      (isFound
        ? listing(`${word} found${by}`, proof)
        : folded(`Source proof, ${counted(proof.split("\n").length, "line")}`, () => [sourceText(proof)])),
  ];
};

/** @type {(node: PageNode, actions: PanelActions) => Child[]} */
const refutationsAround = (node, actions) => {
  const resting = node.status === "refuted" ? [...reach(node, "users")].slice(1) : [];
  const refuted = undermined.has(node) ? [...reach(node, "needs")].filter(({ status }) => status === "refuted") : [];
  return [
    nodeSection("Rests on it", resting, actions, "resting"),
    nodeSection("Rests on what is refuted", refuted, actions, "resting"),
  ];
};

/** @type {(node: PageNode, actions: PanelActions) => Child[]} */
const viewButtons = (node, actions) =>
  VIEW_BUTTONS.map(([kind, label]) => {
    const others = membersAround(kind, node).size - 1;
    const count = html("span", "count", [others.toLocaleString("en")]);
    return others > 0 && button("", [label, count], () => actions.narrow({ kind, of: node.id }));
  });

/** @type {(node: PageNode, actions: PanelActions) => void} */
export const showNode = (node, actions) => {
  const external = node.external.map((name) => html("code", "", [name]));
  fillPanel(labelOf(node), [
    ...factsOf(node, actions),
    node.reason && html("pre", `reason ${undermined.has(node) ? "refuted" : toneOf(node)}`, [node.reason]),
    node.statement && sourceText(node.statement, "statement"),
    ...surroundingsOf(node),
    ...proofsOf(node),
    ...refutationsAround(node, actions),
    html("div", "choices", viewButtons(node, actions)),
    nodeSection(page.weak ? "Refers to" : "Uses", node.needs, actions, "needs"),
    nodeSection(page.weak ? "Referred to by" : "Used by", node.users, actions, "users"),
    nodeSection("Mentions", node.weakNeeds, actions),
    nodeSection("Mentioned by", node.weakUsers, actions),
    section("External", external.length, html("p", "external", external)),
  ]);
};
