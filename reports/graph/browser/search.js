import { allNodes, groupLabel, groups } from "./model.js";

/** @typedef {import("./model.js").PageNode} PageNode */
/** @typedef {{ node: PageNode, names: string[], allNames: string, text: string }} Searchable Its strings are in lower case. */

/** @type {Searchable[]} */
const searchables = allNodes.map((node) => {
  const written = [node.id, node.name, node.title ?? "", ...node.aliases, ...node.lean];
  const names = written.map((name) => name.toLowerCase());
  const text = `${node.statement}\n${node.reason ?? ""}`.toLowerCase();
  return { node, names, allNames: names.join("\n"), text };
});

/** @type {(query: string) => string[]} */
const termsOf = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);

/**
 * How well a node that holds all the words matches them. Lower is better.
 * @type {(searchable: Searchable, words: string[]) => number}
 */
const rankOf = ({ names, allNames }, words) => {
  const phrase = words.join(" ");
  if (phrase === "" || names.includes(phrase)) return 0;
  if (names.some((name) => name.startsWith(phrase))) return 1;
  return words.every((word) => allNames.includes(word)) ? 2 : 3;
};

/**
 * The nodes that hold every word, best first. `is:open` asks for a status or kind.
 * @type {(query: string) => PageNode[]}
 */
export const search = (query) => {
  const terms = termsOf(query);
  const words = terms.filter((term) => !term.startsWith("is:"));
  const tones = terms.filter((term) => term.startsWith("is:")).map((term) => term.slice("is:".length));
  return searchables
    .filter(({ node }) => tones.every((tone) => tone === node.status || tone === node.kind))
    .filter(({ allNames, text }) => words.every((word) => allNames.includes(word) || text.includes(word)))
    .map((searchable) => ({ node: searchable.node, rank: rankOf(searchable, words) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ node }) => node);
};

/**
 * The groups whose names, as they are shown, hold every word. A group's name is no part of what its nodes are found by.
 * @type {(query: string) => string[]}
 */
export const searchGroups = (query) => {
  const words = termsOf(query);
  return [...groups.keys()].filter((name) => words.every((word) => groupLabel(name).toLowerCase().includes(word)));
};
