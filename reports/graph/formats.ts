/** This list is kept apart from the renderers, so that `--help` can list the formats without loading them. */
export const GRAPH_FORMATS = ["summary", "json", "csv", "dot", "svg", "html"] as const;
export type GraphFormat = (typeof GRAPH_FORMATS)[number];

/** What a run knows of one of its theorems, beside what any node has. */
export interface RunFacts {
  /** Who found its proof, the parts of it that are filled, or its refutation. */
  prover?: string;
  /** Its holes that are still open. */
  goals?: { caption: string; code: string }[];
  /** A refutation, or a proof or value that waits for a person. The project's files hold neither. */
  undelivered?: string;
}

export interface RenderOptions {
  title: string;
  /** Lines to show under the title, such as a run's state and cost. */
  summary?: readonly string[];
  /** Ids to mark as what was asked for. */
  targets?: readonly string[];
  /** How many theorems are worked on at once. If it is given, the summary says which shards a run would make. */
  slots?: number;
  /** For the page of a run: what it knows of each of its theorems, by the node's id. */
  run?: ReadonlyMap<string, RunFacts>;
}
