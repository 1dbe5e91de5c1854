/**
 * Says what a label means. Each document has labels of its own. It sees those of another as the `xr` package shows them,
 * behind the prefix that its `\externaldocument` gives.
 */
import type { GraphNode } from "../../core/graph/graph.js";

export class LatexDocument {
  /** For each prefix, the keys of the documents whose labels it stands before. */
  readonly externals = new Map<string, Set<string>>();
  /** Every label, also those of sections and figures. */
  readonly labels = new Set<string>();

  constructor(readonly key: string) {}

  addExternal(prefix: string, key: string): void {
    this.externals.set(prefix, (this.externals.get(prefix) ?? new Set<string>()).add(key));
  }
}

/** A label, and the document that has it. */
interface Address {
  document: LatexDocument;
  label: string;
}

/** A statement, and whether the label is that of one of its equations or items. */
export interface Labelled {
  node: GraphNode;
  isInner: boolean;
}

const LONGEST_PREFIX = 100;

export class Labels {
  private readonly byKey: Map<string, LatexDocument>;
  private readonly statements = new Map<LatexDocument, Map<string, Labelled>>();
  /** The first document that has each label on a statement. */
  private readonly homes = new Map<string, LatexDocument>();
  /** The prefix by which other documents know each, by its key. */
  private readonly prefixes = new Map<string, string>();

  constructor(documents: readonly LatexDocument[]) {
    this.byKey = new Map(documents.map((document) => [document.key, document]));
    for (const [prefix, keys] of documents.flatMap(({ externals }) => [...externals])) {
      for (const key of keys) this.prefixes.set(key, this.prefixes.get(key) || prefix);
    }
  }

  /** What other documents put before this one's labels. It is empty if they put nothing. */
  prefixOf(document: LatexDocument): string {
    return this.prefixes.get(document.key) ?? "";
  }

  /** Gives a label to a statement, unless another of that document has it already. That one is then returned. */
  add(document: LatexDocument, label: string, labelled: Labelled): GraphNode | undefined {
    const own = this.statements.get(document) ?? new Map<string, Labelled>();
    this.statements.set(document, own);
    const earlier = own.get(label);
    if (earlier && !earlier.isInner) return earlier.node;
    own.set(label, labelled);
    if (!this.homes.has(label)) this.homes.set(label, document);
    return undefined;
  }

  /** What a name means in a document: its own label, else an external document's, else that of any that is read. */
  find(from: LatexDocument, name: string): Labelled | undefined {
    const own = this.statements.get(from)?.get(name);
    if (own || from.labels.has(name)) return own;
    const { document = this.homes.get(name), label = name } = this.external(from, name) ?? {};
    return document && this.statements.get(document)?.get(label);
  }

  /** The key of an external document that is not read, if the name has its prefix and means nothing that is read. */
  unreadHome(from: LatexDocument, name: string): string | undefined {
    if (from.labels.has(name) || this.external(from, name)) return undefined;
    const [longest] = this.candidates(from, name).filter(({ label }) => label !== name);
    return longest && !this.byKey.has(longest.key) ? longest.key : undefined;
  }

  private external(from: LatexDocument, name: string): Address | undefined {
    for (const { key, label } of this.candidates(from, name)) {
      const document = this.byKey.get(key);
      if (document?.labels.has(label)) return { document, label };
    }
    return undefined;
  }

  /** The ways to read a name as a prefix and a label, the longest prefix first. */
  private candidates({ externals }: LatexDocument, name: string): { key: string; label: string }[] {
    const found: { key: string; label: string }[] = [];
    for (let length = Math.min(name.length, LONGEST_PREFIX); length >= 0 && externals.size > 0; length--) {
      for (const key of externals.get(name.slice(0, length)) ?? []) found.push({ key, label: name.slice(length) });
    }
    return found;
  }
}
