import { elementById } from "./dom.js";

// The graph that the page holds as data, with its edges resolved in both directions.

/** @typedef {import("../page-data.js").NodeData} NodeData */
/** @typedef {NodeData & { needs: PageNode[], users: PageNode[], weakNeeds: PageNode[], weakUsers: PageNode[] }} PageNode */

/** @type {import("../page-data.js").PageData} */
export const page = JSON.parse(elementById("data").textContent ?? "");

/** @type {PageNode[]} */
export const allNodes = page.nodes.map((node) => ({ ...node, needs: [], users: [], weakNeeds: [], weakUsers: [] }));
export const nodeById = new Map(allNodes.map((node) => [node.id, node]));
export const targets = new Set(page.targets.flatMap((id) => nodeById.get(id) ?? []));

for (const node of allNodes) {
  // A source with no explicit edges is drawn by its weak ones.
  node.needs = (page.weak ? node.weakUses : node.uses).flatMap((id) => nodeById.get(id) ?? []);
  node.weakNeeds = (page.weak ? [] : node.weakUses).flatMap((id) => nodeById.get(id) ?? []);
  for (const used of node.needs) used.users.push(node);
  for (const used of node.weakNeeds) used.weakUsers.push(node);
}

/**
 * Each status has a sign as well as a colour, for those who cannot tell the colours apart.
 * @type {Record<string, string>}
 */
export const SIGNS = { proved: "✓", assumed: "◆", conditional: "◐", open: "○", refuted: "✗" };

/**
 * What decides a node's colour: its status or, if it has none, its kind. It is also a class in the style sheets.
 * @type {(node: PageNode) => string}
 */
export const toneOf = (node) => node.status ?? node.kind;

/** @type {<Key>(members: PageNode[], keyOf: (node: PageNode) => Key) => Map<Key, PageNode[]>} */
export const groupBy = (members, keyOf) => {
  const lists = new Map(members.map((node) => [keyOf(node), /** @type {PageNode[]} */ ([])]));
  for (const node of members) lists.get(keyOf(node))?.push(node);
  return lists;
};

/** @type {(members: PageNode[]) => [string, PageNode[]][]} */
export const byTone = (members) => {
  const order = [...Object.keys(SIGNS), "theorem", "definition", "note"];
  return [...groupBy(members, toneOf)].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
};

/** @type {(members: PageNode[]) => number} */
export const costOf = (members) => members.reduce((sum, node) => sum + (node.costUsd ?? 0), 0);

/**
 * A node and all that its edges lead to in one direction.
 * @type {(start: PageNode, direction: "needs" | "users") => Set<PageNode>}
 */
export const reach = (start, direction) => {
  const found = new Set([start]);
  for (const node of found) {
    for (const next of node[direction]) found.add(next);
  }
  return found;
};

/**
 * What rests on a refuted theorem, and is not refuted itself.
 * @type {Set<PageNode>}
 */
export const undermined = new Set(allNodes.filter(({ status }) => status === "refuted").flatMap(({ users }) => users));
for (const node of undermined) {
  for (const user of node.users) undermined.add(user);
}
for (const node of undermined) {
  if (node.status === "refuted") undermined.delete(node);
}

/** @type {(node: PageNode) => string} */
export const labelOf = (node) => node.title || node.id;

export const groups = groupBy(allNodes, (node) => node.group);
const groupNames = [...groups.keys()];
const sharedFolder = /^.*\//.exec(groupNames.at(-1) ?? "")?.[0] ?? "";
const allInFolder = groupNames.every((name) => `${name}/`.startsWith(sharedFolder));

/**
 * A group's name without the file name that every group has.
 * @type {(group: string) => string}
 */
export const groupLabel = (group) => {
  if (!allInFolder || groupNames.length <= 1) return group;
  return group.slice(sharedFolder.length) || group;
};
