import { aspectRatio } from "./camera.js";
import { newBox } from "./columns.js";
import { elementById, svg } from "./dom.js";
import { arrange } from "./layout.js";
import { groupBy } from "./model.js";
import { directPath } from "./paths.js";
import { drawEdges, drawFlat, drawFolded, drawOpen } from "./shapes.js";

/**
 * @typedef {import("./model.js").PageNode} PageNode
 * @typedef {import("./layout.js").Box} Box
 * @typedef {import("./layout.js").Rectangle} Rectangle
 * @typedef {import("./shapes.js").SceneActions} SceneActions
 * @typedef {import("./shapes.js").Drawing} Drawing
 */

/** The gaps between groups, which grow up to threefold with the share of groups that show many nodes. */
const GROUP_GAPS = { x: 46, y: 20 };
const MANY_NODES = 25;

/** What is on the canvas: some nodes, in groups that fold or, when `flat`, in none. */
export class Scene {
  /** @type {Map<string, { box: Box, members: PageNode[], drawing: Drawing }>} */
  groups = new Map();
  /**
   * The drawings of unfolded groups, which are kept because they take long to lay out.
   * @type {Map<string, Drawing>}
   */
  #opened = new Map();
  /**
   * Kept from the first drawing, so that unfolding a group does not shuffle the others.
   * @type {import("./layout.js").Shape | undefined}
   */
  #shape;
  #links = svg("g", { class: "links" });
  /** @type {Rectangle} */
  extent = { x: 0, y: 0, width: 0, height: 0 };

  /**
   * @param {PageNode[]} shown
   * @param {boolean} flat
   * @param {SceneActions} actions
   */
  constructor(shown, flat, actions) {
    this.shown = new Set(shown);
    this.flat = flat;
    this.actions = actions;
  }

  /**
   * @param {PageNode} node
   * @returns {string}
   */
  groupOf(node) {
    return this.flat ? "" : node.group;
  }

  /**
   * @param {string} name
   * @param {PageNode[]} members
   * @param {boolean} open
   * @returns {Drawing}
   */
  #drawGroup(name, members, open) {
    if (this.flat) return drawFlat(members, this.actions);
    const kept = open ? this.#opened.get(name) : undefined;
    if (kept) return kept;
    const drawing = open ? drawOpen(name, members, this.actions) : drawFolded(name, members);
    if (open) this.#opened.set(name, drawing);
    drawing.element.dataset.group = name;
    const handle = drawing.element.querySelector(".handle") ?? drawing.element;
    handle.addEventListener("click", () => this.actions.toggle(name));
    return drawing;
  }

  /**
   * @param {Set<string>} open
   * @returns {void}
   */
  draw(open) {
    this.groups.clear();
    for (const [name, members] of groupBy([...this.shown], (node) => this.groupOf(node))) {
      const drawing = this.#drawGroup(name, members, open.has(name));
      this.groups.set(name, { members, drawing, box: newBox(drawing.width, drawing.height) });
    }
    const groups = [...this.groups.values()];
    for (const { box, members } of groups) {
      const needed = members.flatMap((node) => node.needs.filter((used) => this.shown.has(used)));
      box.before = [...new Set(needed.flatMap((used) => this.groups.get(this.groupOf(used))?.box ?? []))];
    }
    const boxes = groups.map(({ box }) => box);
    const largeGroups = groups.filter(({ drawing }) => drawing.nodes.size > MANY_NODES).length;
    const spread = 1 + (2 * largeGroups) / Math.max(1, groups.length);
    const gaps = { x: GROUP_GAPS.x * spread, y: GROUP_GAPS.y * spread };
    const { extent, shape, waypoints } = arrange(boxes, {
      gaps,
      aspect: aspectRatio(),
      mostStraight: 2,
      shape: this.#shape,
    });
    this.extent = extent;
    this.#shape = shape;
    for (const { box, drawing } of groups) drawing.element.setAttribute("transform", `translate(${box.x} ${box.y})`);
    elementById("world").replaceChildren(
      svg("g", { class: "edges" }, drawEdges([...boxes, ...waypoints], "trunk")),
      // The selection's edges pass over the groups' paper and under their names.
      ...(this.flat ? [] : boxes).map(({ x, y, width, height }) =>
        svg("rect", { class: "paper", x, y, width, height, rx: 12 }),
      ),
      this.#links,
      ...groups.map(({ drawing }) => drawing.element),
    );
  }

  /**
   * Where a node is: its own box, or that of its folded group.
   * @param {PageNode} node
   * @returns {Rectangle | undefined}
   */
  locate(node) {
    const group = this.shown.has(node) ? this.groups.get(this.groupOf(node)) : undefined;
    const box = group?.drawing.nodes.get(node)?.box;
    return group && box ? { ...box, x: group.box.x + box.x, y: group.box.y + box.y } : group?.box;
  }

  /**
   * Fades all but the `lit` nodes, and draws every edge of the selected one.
   * @param {PageNode | undefined} selected
   * @param {Set<PageNode> | undefined} lit
   * @returns {void}
   */
  highlight(selected, lit) {
    elementById("canvas").classList.toggle("picking", lit !== undefined);
    for (const { members, drawing } of this.groups.values()) {
      const hits = members.filter((node) => lit?.has(node)).length;
      drawing.element.classList.toggle("lit", hits > 0);
      drawing.element.querySelector(".hits")?.replaceChildren(hits > 0 ? `● ${hits}` : "");
      for (const [node, { element }] of drawing.nodes) {
        element.classList.toggle("lit", lit?.has(node) ?? false);
        element.classList.toggle("selected", node === selected);
      }
    }
    this.#links.replaceChildren(svg("g", {}, selected ? this.#drawLinks(selected) : []));
  }

  /**
   * The edges of one node. Those that end in one folded group are drawn as one.
   * @param {PageNode} node
   * @returns {SVGElement[]}
   */
  #drawLinks(node) {
    const here = this.locate(node);
    if (!here) return [];
    /** @type {(others: PageNode[]) => Rectangle[]} */
    const placesOf = (others) =>
      [...new Set(others.flatMap((other) => this.locate(other) ?? []))].filter((there) => there !== here);
    return [
      ...placesOf(node.needs).map((there) => svg("path", { class: "needs", d: directPath(there, here) })),
      ...placesOf(node.users).map((there) => svg("path", { class: "users", d: directPath(here, there) })),
    ];
  }
}
