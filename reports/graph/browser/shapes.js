import { aspectRatio } from "./camera.js";
import { newBox } from "./columns.js";
import { counted, dollars, shortened, svg, widthOf } from "./dom.js";
import { arrange } from "./layout.js";
import { byTone, costOf, groupLabel, page, SIGNS, targets, toneOf, undermined } from "./model.js";
import { stepPath } from "./paths.js";

/**
 * Draws nodes, and groups of them: folded as a card, or unfolded as a frame around their nodes.
 * @typedef {import("./model.js").PageNode} PageNode
 * @typedef {import("./layout.js").Box} Box
 * @typedef {{ select: (node: PageNode) => void, toggle: (group: string) => void }} SceneActions
 * @typedef {{ element: SVGElement, width: number, height: number, nodes: Map<PageNode, { box: Box, element: SVGElement }> }} Drawing
 */

const NODE = { font: "13px", height: 26, widest: 230, padding: 11, baseline: 17.5, longestTooltip: 300 };
/** A title is broken into lines, where an id is shortened. */
const TITLE = { widest: 200, lineHeight: 15, mostLines: 3 };
const MEMBER_LAYOUT = { gaps: { x: 54, y: 9 }, mostStraight: 14 };
/** Nodes that are drawn without their groups have the canvas to themselves, and turn sooner so as to fill it. */
const FLAT_LAYOUT = { ...MEMBER_LAYOUT, mostStraight: 4 };
const GROUP_FONT_SIZE = 15;
const GROUP_FONT = `600 ${GROUP_FONT_SIZE}px`;
const NAME_BASELINE = 26;
/** A folded group. `height` is for a name of one line, and the last two are measured up from the bottom. */
const CARD = {
  width: 196,
  height: 78,
  padding: 12,
  lineHeight: 18,
  mostLines: 4,
  barHeight: 7,
  barTop: 19,
  tallyBaseline: 30,
};
/** An unfolded group. Its nodes start at `contentTop`. */
const FRAME = { header: 40, contentTop: 50, padding: 18 };

/**
 * A long name loses its namespaces first.
 * @type {(id: string) => string}
 */
const shortName = (id) => {
  const segments = id.split(".");
  const tails = segments.map((_, at) => (at > 0 ? "…" : "") + segments.slice(at).join("."));
  return (
    tails.find((tail) => widthOf(tail, NODE.font) <= NODE.widest) ??
    shortened(tails.at(-1) ?? id, NODE.font, NODE.widest)
  );
};

/** @type {(node: PageNode, actions: SceneActions) => { box: Box, element: SVGElement }} */
const drawNode = (node, actions) => {
  const sign = node.status ? `${SIGNS[node.status]} ` : "";
  const lines = node.title
    ? wrapped(sign + node.title, NODE.font, TITLE.widest, TITLE.mostLines)
    : [sign + shortName(node.id)];
  const width = Math.ceil(Math.max(...lines.map((line) => widthOf(line, NODE.font))));
  const box = newBox(width + 2 * NODE.padding, NODE.height + TITLE.lineHeight * (lines.length - 1));
  const classes = ["node", toneOf(node), targets.has(node) && "target", undermined.has(node) && "undermined"];
  // A tooltip cannot be typeset, so it leaves LaTeX to the panel.
  const excerpt = !page.latex && node.statement.slice(0, NODE.longestTooltip);
  const cornerRadius = node.kind === "definition" ? 2 : NODE.height / 2;
  const element = svg("g", { class: classes.filter(Boolean).join(" "), "data-id": node.id }, [
    svg("title", {}, [[node.id, node.title, node.reason, excerpt].filter(Boolean).join("\n")]),
    svg("rect", { width: box.width, height: box.height, rx: cornerRadius }),
    ...lines.map((line, at) => svg("text", { x: box.width / 2, y: NODE.baseline + TITLE.lineHeight * at }, [line])),
  ]);
  element.addEventListener("click", () => actions.select(node));
  return { box, element };
};

/** @type {(boxes: Box[], className: string) => SVGElement[]} */
export const drawEdges = (boxes, className) =>
  boxes.flatMap((box) =>
    box.before.map((from) =>
      svg("path", { class: box.height > 0 ? className : `${className} passing`, d: stepPath(from, box) }),
    ),
  );

/** @type {(members: PageNode[], actions: SceneActions, inset: { x: number, y: number }, layout: typeof MEMBER_LAYOUT) => Drawing} */
const drawMembers = (members, actions, inset, layout) => {
  const nodes = new Map(members.map((node) => [node, drawNode(node, actions)]));
  for (const [node, { box }] of nodes) box.before = node.needs.flatMap((used) => nodes.get(used)?.box ?? []);
  const boxes = [...nodes.values()].map(({ box }) => box);
  const { extent, waypoints } = arrange(boxes, { ...layout, aspect: aspectRatio() });
  for (const box of [...boxes, ...waypoints]) {
    box.x += inset.x;
    box.y += inset.y;
  }
  for (const { box, element } of nodes.values()) element.setAttribute("transform", `translate(${box.x} ${box.y})`);
  const element = svg("g", {}, [
    svg("g", { class: "edges" }, drawEdges([...boxes, ...waypoints], "edge")),
    ...[...nodes.values()].map((drawn) => drawn.element),
  ]);
  return { element, nodes, width: extent.width, height: extent.height };
};

/** @type {(members: PageNode[], actions: SceneActions) => Drawing} */
export const drawFlat = (members, actions) => drawMembers(members, actions, { x: 0, y: 0 }, FLAT_LAYOUT);

/**
 * Breaks a name into at most `most` lines. What does not fit is cut out of the last.
 * @type {(text: string, font: string, width: number, most: number) => string[]}
 */
const wrapped = (text, font, width, most) => {
  const lines = [""];
  for (const word of text.split(/(?<=[ /._])/)) {
    const longer = lines[lines.length - 1] + word;
    if (longer === word || lines.length === most || widthOf(longer.trim(), font) <= width)
      lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => shortened(line.trim(), font, width));
};

/** @type {(members: PageNode[]) => string} */
const tally = (members) => {
  const count = counted(members.length, "node");
  return costOf(members) > 0 ? `${count} · ${dollars(costOf(members))}` : count;
};

/**
 * A bar across a card, which shows the share of each tone.
 * @type {(members: PageNode[], width: number, y: number) => SVGElement[]}
 */
const drawShares = (members, width, y) => {
  const shares = [];
  let x = CARD.padding;
  for (const [tone, alike] of byTone(members)) {
    const share = (width * alike.length) / members.length;
    shares.push(svg("rect", { class: `share ${tone}`, x, y, width: share, height: CARD.barHeight }));
    x += share;
  }
  return shares;
};

/** @type {(name: string, members: PageNode[]) => Drawing} */
export const drawFolded = (name, members) => {
  const innerWidth = CARD.width - 2 * CARD.padding;
  const lines = wrapped(groupLabel(name), GROUP_FONT, innerWidth, CARD.mostLines);
  const height = CARD.height + CARD.lineHeight * (lines.length - 1);
  const counts = byTone(members).map(([tone, alike]) => `${tone}: ${alike.length}`);
  const hasTarget = members.some((node) => targets.has(node));
  const element = svg("g", { class: `group folded handle${hasTarget ? " target" : ""}` }, [
    svg("title", {}, [`${name}\n${counts.join(", ")}`]),
    svg("rect", { class: "frame", width: CARD.width, height, rx: 10 }),
    ...lines.map((line, at) =>
      svg("text", { class: "name", x: CARD.padding, y: NAME_BASELINE + CARD.lineHeight * at }, [line]),
    ),
    svg("text", { class: "tally", x: CARD.padding, y: height - CARD.tallyBaseline }, [tally(members)]),
    svg("text", { class: "hits", x: CARD.width - CARD.padding, y: height - CARD.tallyBaseline }),
    ...drawShares(members, innerWidth, height - CARD.barTop),
  ]);
  return { element, width: CARD.width, height, nodes: new Map() };
};

/** @type {(name: string, members: PageNode[], actions: SceneActions) => Drawing} */
export const drawOpen = (name, members, actions) => {
  const inside = drawMembers(members, actions, { x: FRAME.padding, y: FRAME.contentTop }, MEMBER_LAYOUT);
  const title = `▾ ${groupLabel(name)}`;
  const width = Math.max(inside.width, widthOf(`${title}    ${tally(members)}`, GROUP_FONT)) + 2 * FRAME.padding;
  const height = inside.height + FRAME.contentTop + FRAME.padding;
  // From afar, the group shows its name large, up to the size at which it fills the frame.
  const banner = svg("text", { class: "banner", x: width / 2, y: height / 2 }, [groupLabel(name)]);
  const fillingSize = (GROUP_FONT_SIZE * width) / widthOf(`${groupLabel(name)}  `, GROUP_FONT);
  banner.style.setProperty("--largest", `${fillingSize}px`);
  const element = svg("g", { class: "group unfolded" }, [
    svg("rect", { class: "frame", width, height, rx: 12 }),
    svg("g", { class: "handle" }, [
      svg("rect", { class: "header", width, height: FRAME.header, rx: 12 }),
      svg("text", { class: "name", x: FRAME.padding, y: NAME_BASELINE }, [title]),
      svg("text", { class: "tally end", x: width - FRAME.padding, y: NAME_BASELINE }, [tally(members)]),
    ]),
    inside.element,
    banner,
  ]);
  return { element, width, height, nodes: inside.nodes };
};
