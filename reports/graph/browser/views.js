import { allNodes, labelOf, nodeById, reach } from "./model.js";
import { search } from "./search.js";

/**
 * A view is a part of the graph that is drawn alone.
 * @typedef {import("./model.js").PageNode} PageNode
 * @typedef {{ caption: string, members: PageNode[], root?: PageNode }} View Its members are in the graph's order.
 */

const VIEW_CAPTIONS = { neighbours: "The neighbours of", needs: "Everything behind", users: "Everything that needs" };

/** @type {(kind: keyof typeof VIEW_CAPTIONS, root: PageNode) => Set<PageNode>} */
export const membersAround = (kind, root) =>
  kind === "neighbours" ? new Set([...root.needs, root, ...root.users]) : reach(root, kind);

/**
 * There is none if it is about a node that the graph does not have.
 * @type {(name: import("./address.js").ViewName) => View | undefined}
 */
export const viewNamed = ({ kind, of }) => {
  /** @type {(shown: Set<PageNode>) => PageNode[]} */
  const inOrder = (shown) => allNodes.filter((node) => shown.has(node));
  if (kind === "matching") return { caption: `Results for “${of}”`, members: inOrder(new Set(search(of))) };
  const root = nodeById.get(of);
  if (!root) return undefined;
  return { caption: `${VIEW_CAPTIONS[kind]} ${labelOf(root)}`, members: inOrder(membersAround(kind, root)), root };
};
