/**
 * Reads HOL Light sources into a graph, without running OCaml. The bindings are met in the order in which OCaml would
 * meet them, and a name always means its latest binding so far, so every edge leads to an earlier node. Ids are given
 * last, because only then is it known which names were bound again.
 */
import { type GraphNode, makeNode, type TheoremGraph } from "../../core/graph/graph.js";
import { finishGraph } from "../../core/graph/order.js";
import { type Includes, placeAt, type SourceFile, shortNames } from "../source.js";
import { type BindingKind, classify, type ObservedNames, observeNames } from "./classify.js";
import { InductiveDefinitions } from "./inductive.js";
import { type LoadedFiles, loadFiles, type PlacedBinding } from "./load.js";
import { WILDCARD } from "./phrases.js";
import { constantsOf, definitionStatement, expressionText, theoremStatement } from "./statements.js";
import { conjuncts, freeWords } from "./terms.js";
import { isProgramName } from "./vocabulary.js";

/** What a name stands for: a node, or a program and the nodes that it cites. */
interface Meaning {
  kind: BindingKind;
  node?: GraphNode;
  cites: GraphNode[];
}

/** What the free names of one binding stand for. */
interface ResolvedNames {
  uses: GraphNode[];
  /** The nodes that are cited by the programs that it calls. */
  throughPrograms: GraphNode[];
  external: string[];
}

/** A name means its last binding, so that one keeps the name as its id. Earlier ones are `name#1`, `name#2`. */
function assignIds(nodes: readonly GraphNode[]): void {
  const last = new Map(nodes.map((node) => [node.name, node]));
  const counts = new Map<string, number>();
  for (const node of nodes) {
    const count = (counts.get(node.name) ?? 0) + 1;
    counts.set(node.name, count);
    if (last.get(node.name) !== node) node.id = `${node.name}#${count}`;
  }
}

/** OCaml's top level, as it stands after the bindings that were added so far. */
class TopLevel {
  private readonly meanings = new Map<string, Meaning>();
  /** The definition of each HOL constant. */
  private readonly constants = new Map<string, GraphNode>();
  private readonly edges = new Map<GraphNode, { uses: GraphNode[]; weakUses: GraphNode[] }>();
  private readonly observed: ObservedNames;
  private readonly fileNames: Map<string, string>;
  private readonly infixes: ReadonlySet<string>;
  private readonly inductives: InductiveDefinitions;

  constructor({ bindings, paths, infixes }: LoadedFiles) {
    this.observed = observeNames(bindings, infixes);
    this.fileNames = shortNames([...paths]);
    this.infixes = infixes;
    this.inductives = new InductiveDefinitions(infixes);
  }

  add(binding: PlacedBinding): void {
    const kind = classify(binding, this.observed, (name) => this.lookUp(name)?.kind);
    const resolved = this.resolve(binding);
    if (kind === "theorem") {
      this.addTheorems(binding, resolved);
    } else if (kind === "definition") {
      this.addDefinition(binding, resolved);
    } else {
      for (const name of binding.names) this.meanings.set(name, { kind, cites: resolved.uses });
    }
  }

  finish(): GraphNode[] {
    assignIds([...this.edges.keys()]);
    return [...this.edges].map(([node, { uses, weakUses }]) => ({
      ...node,
      uses: uses.map(({ id }) => id),
      weakUses: weakUses.map(({ id }) => id),
    }));
  }

  /** Modules are flattened, so `Sphere.ineq` is the latest `ineq`; `List.map` is no theorem and finds none. */
  private lookUp(name: string): Meaning | undefined {
    return this.meanings.get(name.includes(".") ? name.slice(name.lastIndexOf(".") + 1) : name);
  }

  private resolve({ freeNames }: PlacedBinding): ResolvedNames {
    const resolved: ResolvedNames = { uses: [], throughPrograms: [], external: [] };
    for (const { name } of freeNames) {
      const meaning = this.lookUp(name);
      if (meaning?.node) resolved.uses.push(meaning.node);
      else if (meaning) resolved.throughPrograms.push(...meaning.cites);
      else if (!this.observed.programs.has(name) && !isProgramName(name)) resolved.external.push(name);
    }
    return resolved;
  }

  /** A pattern with as many names as the statement has conjuncts gives each name its own conjunct. */
  private addTheorems(binding: PlacedBinding, resolved: ResolvedNames): void {
    const whole = theoremStatement(binding);
    const proof = expressionText(binding);
    const parts = conjuncts(whole);
    for (const [at, name] of binding.names.entries()) {
      if (name === WILDCARD) continue;
      const part = parts.length === binding.names.length ? parts[at] : undefined;
      const statement = part || whole;
      const node = this.addNode(binding, resolved, { id: name, kind: "theorem", aliases: [], statement, proof });
      this.meanings.set(name, { kind: "theorem", node, cites: [] });
    }
  }

  /** The rules, induction and cases of one definition are one thing to translate, so all its names mean one node. */
  private addDefinition(binding: PlacedBinding, resolved: ResolvedNames): void {
    const names = binding.names.filter((name) => name !== WILDCARD);
    const inductive = this.inductives.read(binding);
    const constants = inductive?.constants ?? constantsOf(binding, this.infixes);
    const node = this.addNode(binding, resolved, {
      id: names[0] ?? "",
      kind: "definition",
      aliases: [...new Set([...names, ...constants])].slice(1),
      statement: definitionStatement(binding),
      proof: "",
      ...(inductive && { sourceKind: inductive.sourceKind, theorems: inductive.theorems }),
    });
    for (const name of names) this.meanings.set(name, { kind: "definition", node, cites: [] });
    for (const constant of constants) this.constants.set(constant, node);
  }

  private addNode(
    { file, section, start }: PlacedBinding,
    { uses, throughPrograms, external }: ResolvedNames,
    facts: Pick<GraphNode, "id" | "kind" | "aliases" | "statement" | "proof"> & Partial<GraphNode>,
  ): GraphNode {
    const group = [this.fileNames.get(file.path), section].filter(Boolean).join("/");
    const node = makeNode({ ...facts, group, file: file.path, line: placeAt(file, start).line, external });
    const mentioned = freeWords(facts.statement).flatMap((word) => this.constants.get(word) ?? []);
    this.edges.set(node, { uses, weakUses: [...mentioned, ...throughPrograms] });
    return node;
  }
}

export function readHolLight(roots: readonly SourceFile[], includes: Includes): TheoremGraph {
  const loaded = loadFiles(roots, includes);
  const topLevel = new TopLevel(loaded);
  for (const binding of loaded.bindings) topLevel.add(binding);
  return finishGraph(topLevel.finish(), loaded.warnings);
}
