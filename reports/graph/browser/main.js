import { fragmentOf, readAddress } from "./address.js";
import { isInSight, showLegibly, showWhole, zoomBy } from "./camera.js";
import { button, counted, dollars, elementById, html } from "./dom.js";
import { allNodes, byTone, costOf, groups, nodeById, page, SIGNS } from "./model.js";
import { showNode } from "./node-panel.js";
import { showGroup, showMissing, showOverview, showResults, showView } from "./panel.js";
import { focusHeading } from "./rows.js";
import { Scene } from "./scene.js";
import { search } from "./search.js";
import { viewNamed } from "./views.js";

/**
 * The state of the page, and what each click and key does to it. The address says what is shown, so every change goes
 * through `go` and `follow`. The scene holds the address's view or else the whole graph, with some groups unfolded. The
 * panel shows the first that the address has of a node, a group, a search and a view, or else an overview.
 * @typedef {import("./model.js").PageNode} PageNode
 * @typedef {import("./address.js").Address} Address
 */

/** Up to this many nodes can be read on one screen. With more, groups start folded. */
const SCREENFUL = 70;
const ZOOM_STEP = 1.4;
const searchBox = /** @type {HTMLInputElement} */ (elementById("search"));
const actions = { select, toggle, visit, narrow };

/** @type {Address} */
let address = {};
/** @type {import("./views.js").View | undefined} */
let shownView;
let scene = new Scene([], false, actions);
/** @type {Set<string>} */
let unfolded = new Set();

/** @returns {PageNode | undefined} */
function selectedNode() {
  return address.node === undefined ? undefined : nodeById.get(address.node);
}

/**
 * The nodes that stand out while the rest fade, if any do.
 * @returns {PageNode[] | undefined}
 */
function litNodes() {
  const selected = selectedNode();
  // In a narrowed view everything shown was asked for, so nothing fades around the selection.
  if (selected) return shownView ? undefined : [selected, ...selected.needs, ...selected.users];
  return address.search?.trim() ? search(address.search) : undefined;
}

/** @returns {void} */
function highlight() {
  const lit = litNodes();
  scene.highlight(selectedNode() ?? shownView?.root, lit && new Set(lit));
}

/**
 * @param {string} name
 * @returns {PageNode[]}
 */
function shownMembers(name) {
  return (groups.get(name) ?? []).filter((node) => scene.shown.has(node));
}

/** @returns {void} */
function showPanel() {
  const { node, group, search: query, view } = address;
  const selected = selectedNode();
  if (selected) showNode(selected, actions);
  else if (node !== undefined) showMissing("node", node, actions);
  else if (group !== undefined && groups.has(group)) showGroup(group, shownMembers(group), actions);
  else if (group !== undefined) showMissing("group", group, actions);
  else if (query?.trim()) showResults(query, search(query), actions);
  else if (shownView) showView(shownView, actions);
  else if (view) showMissing("node", view.of, actions);
  else showOverview(actions);
}

/**
 * @param {Iterable<string>} names
 * @returns {void}
 */
function redraw(names) {
  unfolded = new Set(names);
  scene.draw(unfolded);
  highlight();
}

/** @returns {void} */
function showCaption() {
  const bar = elementById("focus");
  if (bar.contains(document.activeElement)) focusHeading();
  bar.hidden = !shownView;
  if (!shownView) return;
  const caption = `${shownView.caption}: ${counted(shownView.members.length, "node")}`;
  const list = button("link", [caption], () => go({ view: address.view }));
  list.title = "List these nodes";
  bar.replaceChildren(
    list,
    button("", ["Show all"], () => go({ ...address, view: undefined })),
  );
}

/**
 * Draws the address's view, or else the whole graph.
 * @returns {void}
 */
function drawScene() {
  shownView = address.view && viewNamed(address.view);
  const members = shownView?.members ?? allNodes;
  const names = new Set(members.map((node) => node.group));
  scene = new Scene(members, shownView !== undefined && members.length <= SCREENFUL, actions);
  showCaption();
  for (const id of ["fold", "unfold"]) elementById(id).hidden = scene.flat;
  redraw(members.length <= SCREENFUL || names.size === 1 ? names : []);
  const start = shownView?.root ?? shownView?.members[0];
  const spot = start && scene.locate(start);
  if (spot) showLegibly(scene.extent, spot);
  else showWhole(scene.extent);
}

/**
 * Brings a node into sight, unfolding its group if need be.
 * @param {PageNode} node
 * @returns {void}
 */
function reveal(node) {
  const wasFolded = !scene.flat && !unfolded.has(node.group);
  if (wasFolded) redraw([...unfolded, node.group]);
  const spot = scene.locate(node);
  const group = scene.groups.get(scene.groupOf(node));
  if (spot && group && (wasFolded || !isInSight(spot))) showLegibly(group.box, spot);
}

/**
 * Unfolds a group and moves to it.
 * @param {string} name
 * @returns {void}
 */
function revealGroup(name) {
  if (!scene.groups.has(name)) return;
  redraw([...unfolded, name]);
  const box = scene.groups.get(name)?.box;
  if (box) showLegibly(box, { ...box, width: 0, height: 0 });
}

/**
 * Makes the page show what an address says.
 * @param {Address} next
 * @returns {void}
 */
function follow(next) {
  const isNewView = scene.shown.size === 0 || fragmentOf({ view: next.view }) !== fragmentOf({ view: address.view });
  address = next;
  if (searchBox.value !== (next.search ?? "")) searchBox.value = next.search ?? "";
  if (isNewView) drawScene();
  const selected = selectedNode();
  if (selected && !scene.shown.has(selected)) return go({ ...next, view: undefined }, { replace: true });
  if (selected) reveal(selected);
  else if (next.group !== undefined) revealGroup(next.group);
  highlight();
  showPanel();
}

/**
 * @param {Address} next
 * @param {{ replace?: boolean }} [options] With `replace`, the back button skips the address that is left.
 * @returns {void}
 */
function go(next, { replace = false } = {}) {
  const fragment = fragmentOf(next);
  if (replace) history.replaceState(null, "", fragment);
  else if (fragment !== fragmentOf(address)) history.pushState(null, "", fragment);
  follow(next);
}

/**
 * A node outside the view widens the scene to the whole graph.
 * @param {PageNode} node
 * @returns {void}
 */
function select(node) {
  const view = shownView && scene.shown.has(node) ? address.view : undefined;
  go({ view, search: address.search, node: node.id });
}

/**
 * @param {import("./address.js").ViewName} view
 * @returns {void}
 */
function narrow(view) {
  go({ view });
}

/**
 * @param {string} name
 * @returns {void}
 */
function visit(name) {
  go({ view: shownView && scene.groups.has(name) ? address.view : undefined, group: name });
}

/**
 * @param {string} name
 * @returns {void}
 */
function toggle(name) {
  if (!unfolded.has(name)) return visit(name);
  redraw([...unfolded].filter((other) => other !== name));
  if (address.group === name) go({ view: address.view });
  const box = scene.groups.get(name)?.box;
  if (box && unfolded.size > 0) showLegibly(scene.extent, box);
  else showWhole(scene.extent);
}

/**
 * Typing a search makes one step of the history, however many keys it takes.
 * @param {string} query
 * @returns {void}
 */
function searchFor(query) {
  const isRefined = address.search !== undefined && address.node === undefined;
  go({ view: shownView && address.view, search: query || undefined }, { replace: isRefined });
}

/** @type {Record<string, () => void>} */
const TOOLS = {
  home: () => {
    go({});
    drawScene();
  },
  unfold: () => {
    redraw(scene.groups.keys());
    showWhole(scene.extent);
  },
  fold: () => {
    redraw([]);
    showWhole(scene.extent);
  },
  fit: () => showWhole(scene.extent),
  "zoom-in": () => zoomBy(ZOOM_STEP),
  "zoom-out": () => zoomBy(1 / ZOOM_STEP),
};
/** @type {Record<string, () => void>} */
const KEYS = {
  "/": () => searchBox.select(),
  "+": TOOLS["zoom-in"],
  "=": TOOLS["zoom-in"],
  "-": TOOLS["zoom-out"],
  0: TOOLS.fit,
};

/**
 * Escape undoes one thing at a time: the selection or group, then the search, then the narrowing.
 * @returns {void}
 */
function stepBack() {
  const { view, search: query, group, node } = address;
  if (node !== undefined || group !== undefined) go({ view, search: query });
  else if (query) searchFor("");
  else TOOLS.home();
}

/**
 * What a key does, if anything.
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionOf({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return undefined;
  if (key === "Escape") return stepBack;
  const panelRows = [...elementById("panel").querySelectorAll("button")].filter((row) => row.matches(".row, .more"));
  const rows = [searchBox, ...panelRows];
  const at =
    target === document.querySelector("#panel h2") ? 0 : rows.indexOf(/** @type {HTMLButtonElement} */ (target));
  if (at >= 0 && key === "ArrowDown") return () => rows[at + 1]?.focus();
  if (at >= 0 && key === "ArrowUp") return () => rows[Math.max(0, at - 1)].focus();
  if (target !== searchBox) return KEYS[key];
  const [best] = key === "Enter" && searchBox.value.trim() ? search(searchBox.value) : [];
  return best && (() => select(best));
}

/**
 * From afar, a click inside an unfolded group moves to it. Any other click on the background clears the selection.
 * @param {MouseEvent} event
 * @returns {void}
 */
function onCanvasClick({ target }) {
  if (!(target instanceof SVGElement && target.matches("#canvas, .unfolded > .frame"))) return;
  const group = target.parentElement?.dataset.group;
  if (group !== undefined && elementById("canvas").classList.contains("far")) visit(group);
  else if (address.node !== undefined) stepBack();
}

/** @returns {string} */
function countsLine() {
  const edgeCount = allNodes.reduce((sum, node) => sum + node.needs.length, 0);
  const counts = [
    counted(allNodes.length, "node"),
    counted(edgeCount, page.weak && edgeCount > 0 ? "weak edge" : "edge"),
    counted(groups.size, "group"),
  ];
  if (costOf(allNodes) > 0) counts.push(dollars(costOf(allNodes)));
  return counts.join(" · ");
}

/**
 * A click searches for the nodes of this tone, and a second click clears that search.
 * @param {[string, PageNode[]]} toneAndMembers
 * @returns {HTMLElement}
 */
function legendButton([tone, members]) {
  const query = `is:${tone}`;
  const dot = html("span", `dot ${tone}`, [SIGNS[tone]]);
  const count = html("span", "count", [members.length.toLocaleString("en")]);
  return button("", [dot, tone, count], () => searchFor(searchBox.value === query ? "" : query));
}

for (const [id, action] of Object.entries(TOOLS)) elementById(id).addEventListener("click", action);
window.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
window.addEventListener("popstate", () => follow(readAddress()));
searchBox.addEventListener("input", () => searchFor(searchBox.value));
elementById("canvas").addEventListener("click", onCanvasClick);

elementById("home").textContent = page.title;
elementById("counts").textContent = countsLine();
elementById("legend").append(...byTone(allNodes).map(legendButton));
follow(readAddress());
