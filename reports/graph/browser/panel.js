import { button, counted, dollars, html } from "./dom.js";
import { allNodes, costOf, groupLabel, groups, page, targets, undermined } from "./model.js";
import { fillPanel, folded, groupRow, nodeRow, nodeSection, rowList, section } from "./rows.js";
import { search, searchGroups } from "./search.js";

/**
 * The panels that list nodes: those of a search, a group or a view, and the overview.
 * @typedef {import("./model.js").PageNode} PageNode
 * @typedef {import("./dom.js").Child} Child
 * @typedef {import("./rows.js").PanelActions} PanelActions
 */

const FIRST_OVERVIEW_ROWS = 6;
const MOST_USED_ROWS = 5;

/** @type {(names: string[], actions: PanelActions) => Child} */
const groupSection = (names, actions) => {
  const rows = rowList(names, (name) => groupRow(name, actions));
  return section("Groups", names.length, rows, "groups");
};

/** @type {(query: string, found: PageNode[], actions: PanelActions) => void} */
export const showResults = (query, found, actions) => {
  const drawOnly = button("", ["Draw only these"], () => actions.narrow({ kind: "matching", of: query }));
  fillPanel(counted(found.length, "result"), [
    found.length === 0 && html("p", "muted", ["No node's name or statement holds all of these words."]),
    found.length > 1 && html("div", "choices", [drawOnly]),
    rowList(found, (node) => nodeRow(node, actions)),
    groupSection(searchGroups(query), actions),
  ]);
};

/** @type {(name: string, members: PageNode[], actions: PanelActions) => void} */
export const showGroup = (name, members, actions) => {
  const all = groups.get(name)?.length ?? 0;
  const count = members.length < all ? `${members.length.toLocaleString("en")} of its ` : "";
  fillPanel(groupLabel(name), [
    html("p", "muted", [count + counted(all, "node")]),
    rowList(members, (node) => nodeRow(node, actions, node.title ? node.id : node.sourceKind)),
  ]);
};

/** @type {(view: import("./views.js").View, actions: PanelActions) => void} */
export const showView = ({ caption, members }, actions) =>
  fillPanel(caption, [
    html("p", "muted", [counted(members.length, "node")]),
    rowList(members, (node) => nodeRow(node, actions)),
  ]);

/**
 * For an address that names what the graph does not have.
 * @type {(what: "node" | "group", name: string, actions: PanelActions) => void}
 */
export const showMissing = (what, name, actions) =>
  fillPanel(`No such ${what}`, [
    html("p", "notice refuted", [
      `This graph has no ${what} `,
      html("code", "", [name]),
      ". It may have been renamed, or left out of this page.",
    ]),
    what === "node" && name !== "" && nodeSection("Nodes that hold these words", search(name), actions),
    groupSection([...groups.keys()], actions),
  ]);

/** @type {(actions: PanelActions) => void} */
export const showOverview = (actions) => {
  // Refuted nodes come first, and then those that most others use.
  const stuck = allNodes.filter(({ status, reason }) => status === "refuted" || (status === "open" && reason));
  stuck.sort(
    (a, b) => Number(b.status === "refuted") - Number(a.status === "refuted") || b.users.length - a.users.length,
  );
  const costly = allNodes.filter(({ costUsd }) => costUsd).sort((a, b) => costOf([b]) - costOf([a]));
  const popular = allNodes
    .filter(({ users }) => users.length > 1)
    .sort((a, b) => b.users.length - a.users.length)
    .slice(0, MOST_USED_ROWS);
  /** @type {(title: string, members: PageNode[], note: (node: PageNode) => string) => Child} */
  const shortList = (title, members, note) =>
    section(
      title,
      members.length,
      rowList(members, (node) => nodeRow(node, actions, note(node)), FIRST_OVERVIEW_ROWS),
    );
  fillPanel("Overview", [
    ...page.summary.map((line) => html("p", "summary", [line])),
    html("p", "muted", [
      "Click a group to unfold it, and a node to read it. Arrows lead from a result to what uses it. Drag to move, scroll to zoom.",
    ]),
    page.warnings.length > 0 &&
      folded(counted(page.warnings.length, "warning"), () => [html("pre", "", [page.warnings.join("\n\n")])]),
    shortList("Targets", [...targets], (node) => groupLabel(node.group)),
    shortList("Not proved", stuck, (node) => node.reason ?? ""),
    shortList("Rests on what is refuted", [...undermined], (node) => groupLabel(node.group)),
    shortList("By cost", costly, (node) => dollars(costOf([node]))),
    shortList("Most used", popular, (node) => counted(node.users.length, "use")),
    groupSection([...groups.keys()], actions),
  ]);
};
