/**
 * What the page shows is in the fragment of its address, so that it can be shared and the back button works. The
 * fragment is for people to read too: `#needs=JORDAN:99&node=JORDAN:def+1`.
 *
 * @typedef {typeof VIEW_KINDS[number]} ViewKind
 * @typedef {{ kind: ViewKind, of: string }} ViewName `of` is a node's id or, for `matching`, the words of a search.
 * @typedef {{ view?: ViewName, search?: string, group?: string, node?: string }} Address
 */

const VIEW_KINDS = /** @type {const} */ (["neighbours", "needs", "users", "matching"]);

/** @type {() => Address} */
export const readAddress = () => {
  const fields = new URLSearchParams(location.hash.slice(1));
  const kind = VIEW_KINDS.find((name) => fields.has(name));
  return {
    view: kind && { kind, of: fields.get(kind) ?? "" },
    search: fields.get("search") ?? undefined,
    group: fields.get("group") ?? undefined,
    node: fields.get("node") ?? undefined,
  };
};

/** @type {(address: Address) => string} */
export const fragmentOf = ({ view, search, group, node }) => {
  const fields = new URLSearchParams(view ? { [view.kind]: view.of } : {});
  if (search) fields.set("search", search);
  if (group !== undefined) fields.set("group", group);
  if (node !== undefined) fields.set("node", node);
  return `#${fields}`.replace(/%(?:3A|2F|40|2C|27)/g, decodeURIComponent);
};
