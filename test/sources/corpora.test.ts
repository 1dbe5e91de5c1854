import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { loadGraph, type ScopeOptions } from "../../cli/graph/load.js";
import { findNeighbours } from "../../cli/graph/neighbours.js";
import { allEdges, closure, type TheoremGraph } from "../../core/graph/graph.js";
import { holLightPath } from "../support/hol-light.js";
import { nodeOf } from "./texts.js";

const DATA = fileURLToPath(new URL("../../../shared/data", import.meta.url));
const read = async (path: string, scope?: ScopeOptions) => (await loadGraph([path], scope)).graph;
const count = (graph: TheoremGraph, ...words: string[]) =>
  words.map((word) => graph.nodes.filter((node) => node.sourceKind === word).length);
const statements = (graph: TheoremGraph) => graph.nodes.filter(({ kind }) => kind !== "note").length;
const edges = (graph: TheoremGraph) => graph.nodes.flatMap(({ uses }) => uses).length;

describe("Debian's HOL Light", () => {
  let folder: string;
  let jordan: TheoremGraph;
  beforeAll(async () => {
    folder = await holLightPath();
    jordan = await read(join(folder, "Jordan/jordan_curve_theorem.ml"));
  });
  // Bindings with mathematical content that no prover or definer of the file makes directly.
  const plain = ({ nodes }: TheoremGraph) => ({
    nodes: nodes.filter(({ id }) => !["ISUBSET", "mk_graph_t", "inf"].includes(id)),
    warnings: [],
  });

  it("has the Jordan curve theorem's 1,368 theorems and 139 definitions in 30 sections", async () => {
    expect(count(plain(jordan), "theorem", "definition")).toEqual([1368, 139]);
    expect(new Set(jordan.nodes.map(({ group }) => group)).size).toBe(30);
    const needed = await read(join(folder, "Jordan/jordan_curve_theorem.ml"), { target: ["JORDAN_CURVE_THEOREM"] });
    expect(plain(needed).nodes.length).toBe(1373);
  });

  it("finds its external names in the core and in what make.ml loads, and resolves the latter from make.ml", async () => {
    const { neighbours } = await findNeighbours(jordan);
    const found = new Map(neighbours.flatMap(({ defines }) => [...defines]));
    const bare = new Set(jordan.nodes.flatMap(({ external }) => external).filter((name) => !found.has(name)));
    expect(bare.size).toBeLessThan(10);
    expect(found.get("SUBSET_TRANS")?.file).toBe(join(folder, "sets.ml"));
    const names = [...found].filter(([, { file }]) => file.includes("Jordan")).map(([name]) => name);
    expect(names.length).toBeGreaterThan(180);
    const whole = await read(join(folder, "Jordan/make.ml"));
    const external = whole.nodes
      .filter(({ file }) => file.endsWith("jordan_curve_theorem.ml"))
      .flatMap((node) => node.external);
    expect(external.filter((name) => names.includes(name))).toEqual([]);
    expect(nodeOf(whole, "JORDAN_CURVE_THEOREM").uses.length).toBeGreaterThan(
      nodeOf(jordan, "JORDAN_CURVE_THEOREM").uses.length,
    );
  });

  it("finds every theorem that HOL Light's own database lists", async () => {
    const listed = [...readFileSync(join(folder, "database.ml"), "utf8").matchAll(/^"(?:\w+\.)?(.*)",/gm)].map(
      (match) => match[1]!,
    );
    const found = new Set(
      (await read(join(folder, "hol.ml"))).nodes.flatMap(({ name, aliases }) => [name, ...aliases]),
    );
    expect(listed.length).toBeGreaterThan(2000);
    expect(listed.filter((name) => !found.has(name))).toEqual([]);
  });
});

describe("other people's Mizar and LaTeX", () => {
  beforeEach(({ skip }) =>
    skip(!existsSync(DATA), "../shared/data is absent, and its licences keep it out of this repository"),
  );

  it("counts the 20 articles behind JORDAN:99", async () => {
    const folder = join(DATA, "mizar/mml-5.57.1355");
    const all = await read(folder);
    expect(count(all, "theorem", "lemma", "scheme", "definition")).toEqual([922, 169, 2, 84]);
    expect(all.warnings).toEqual([]);
    expect(count(await read(folder, { target: ["JORDAN:99"] }), "theorem", "lemma", "definition")).toEqual([
      387, 125, 35,
    ]);
  });

  it("numbers an article alike under both forms of cancelling", async () => {
    const [older, newer] = await Promise.all(
      ["4.181.1147", "5.57.1355"].map((version) => read(join(DATA, `mizar/mml-${version}/jordan1.miz`))),
    );
    expect(older!.nodes.map(({ id }) => id)).toEqual(newer!.nodes.map(({ id }) => id));
  });

  it.each([
    ["pfr", 218, 497, 0],
    ["flt", 241, 275, 10],
    ["sphere-eversion", 73, 104, 1],
    ["grinberg-algebraic-combinatorics", 364, 0, 0],
  ])("counts %s: %i statements, %i edges, %i unresolved labels", async (name, ...expected) => {
    const graph = await read(join(DATA, "latex", name));
    const unresolved = graph.warnings.filter((warning) => /\.tex:\d+: \\uses names/.test(warning));
    expect([statements(graph), edges(graph), unresolved.length]).toEqual(expected);
  });

  it("leads nine in ten of a textbook's theorems to a definition, and gives them its ring", async () => {
    const graph = await read(join(DATA, "latex/grinberg-algebraic-combinatorics"));
    const needs = (id: string) => [...closure(graph.nodes, [id], allEdges)].map((needed) => nodeOf(graph, needed));
    const theorems = graph.nodes.filter(({ kind }) => kind === "theorem");
    const grounded = theorems.filter(({ id }) => needs(id).some(({ kind }) => kind === "definition"));
    expect(grounded.length / theorems.length).toBeGreaterThanOrEqual(0.9);

    const target = nodeOf(graph, "cor.fps.anti-newton-binom-2");
    expect(needs(target.id).map(({ id }) => id)).toContain("def.fps.fps");
    expect(target.conventions?.map(({ text }) => text).join(" ")).toMatch(/commutative ring \$K\$/);
  });
});
