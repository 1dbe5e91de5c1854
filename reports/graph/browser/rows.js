import { button, counted, elementById, html } from "./dom.js";
import { byTone, groupLabel, groups, labelOf, SIGNS, toneOf } from "./model.js";

/**
 * The parts that the panel is made of.
 * @typedef {import("./model.js").PageNode} PageNode
 * @typedef {import("./dom.js").Child} Child
 * @typedef {{ select: (node: PageNode) => void, visit: (group: string) => void, narrow: (view: import("./address.js").ViewName) => void }} PanelActions
 */

/** A list shows this many rows until it is asked for all. */
const FIRST_ROWS = 60;

/** @type {() => void} */
export const focusHeading = () => elementById("panel").querySelector("h2")?.focus({ preventScroll: true });

/**
 * If the keyboard's focus was on what this removes, it moves to the new heading.
 * @type {(heading: string, children: Child[]) => void}
 */
export const fillPanel = (heading, children) => {
  const panel = elementById("panel");
  const hadFocus = panel.contains(document.activeElement);
  const title = html("h2", "", [heading]);
  title.tabIndex = -1;
  panel.replaceChildren(html("div", "", [title, ...children]));
  panel.scrollTop = 0;
  if (hadFocus) focusHeading();
};

/** @type {<Value>(rows: Value[], draw: (row: Value) => HTMLElement, first?: number) => HTMLElement} */
export const rowList = (rows, draw, first = FIRST_ROWS) => {
  const more = button("more", [`Show all ${rows.length.toLocaleString("en")}`], () => {
    const rest = rows.slice(first).map(draw);
    more.replaceWith(html("div", "", rest));
    rest[0].focus();
  });
  return html("div", "rows", [...rows.slice(0, first).map(draw), rows.length > first && more]);
};

/** @type {(node: PageNode, actions: PanelActions, note?: string) => HTMLElement} */
export const nodeRow = (node, actions, note = node.title ? node.id : groupLabel(node.group)) => {
  const row = button(
    "row",
    [
      html("span", `dot ${toneOf(node)}`, [SIGNS[node.status ?? ""]]),
      html("span", "id", [labelOf(node)]),
      html("span", "aside", [note]),
    ],
    () => actions.select(node),
  );
  row.classList.toggle("explained", note === node.reason);
  row.title = [...new Set([node.title, node.id, note])].filter(Boolean).join("\n");
  return row;
};

/** @type {(name: string, actions: PanelActions) => HTMLElement} */
export const groupRow = (name, actions) => {
  const members = groups.get(name) ?? [];
  const shares = byTone(members).map(([tone, { length }]) => {
    const share = html("span", tone);
    share.style.flexGrow = String(length);
    return share;
  });
  const cells = [
    html("span", "id", [groupLabel(name)]),
    html("span", "aside", [String(members.length)]),
    html("span", "bar", shares),
  ];
  const row = button("row", cells, () => actions.visit(name));
  row.title = `${groupLabel(name)}\n${counted(members.length, "node")}`;
  return row;
};

/** @type {(title: string, count: number, body: HTMLElement, className?: string) => Child} */
export const section = (title, count, body, className = "") =>
  count > 0 &&
  html("section", className, [html("h3", "", [title, html("span", "count", [count.toLocaleString("en")])]), body]);

/** @type {(title: string, nodes: PageNode[], actions: PanelActions, className?: string) => Child} */
export const nodeSection = (title, nodes, actions, className) => {
  const rows = rowList(nodes, (node) => nodeRow(node, actions));
  return section(title, nodes.length, rows, className);
};

/**
 * What it holds is drawn when it is first opened, since a long proof is slow to typeset.
 * @type {(title: string, draw: () => Child[]) => HTMLElement}
 */
export const folded = (title, draw) => {
  const details = html("details", "", [html("summary", "", [title])]);
  details.addEventListener("toggle", () => details.append(html("div", "", draw())), { once: true });
  return details;
};
