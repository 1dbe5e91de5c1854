import { z } from "zod";
import { Blueprint, Macro, NodeKind } from "../graph/graph.js";
import { Status } from "../judge/status.js";
import { Excerpt } from "./book.js";
import { CatalogueEntry } from "./change.js";

const Located = z.object({ name: z.string(), file: z.string(), line: z.int() });

/** One item of the source. Places and statuses come from the audit. */
export const CatalogueRow = z.object({
  item: z.string(),
  kind: NodeKind,
  title: z.string(),
  place: z.string(),
  /** `pending` until a sketch of it has landed. */
  disposition: z.enum([...CatalogueEntry.shape.disposition.options, "pending"]),
  /** The worst status among its declarations. */
  status: Status.nullable(),
  declarations: z.array(Located),
  library: z.array(z.string()),
  reason: z.string().nullable(),
  /** Every axiom beyond the standard three that its declarations rest on, allowed or not. */
  axioms: z.array(z.string()).min(1).optional(),
  /** Null for an item that is no target, or is pending. */
  approval: z.enum(["approved", "awaiting", "rejected", "not approved by a person"]).nullable(),
  blueprint: Blueprint.optional(),
});
export type CatalogueRow = z.infer<typeof CatalogueRow>;

/** The declarations that stand for an item: the project's own, and then the library's. */
export function namesOf({ declarations, library }: CatalogueRow): string[] {
  return [...declarations.map(({ name }) => name), ...library];
}

export const Quoted = Located.extend({ text: z.string() });
export type Quoted = z.infer<typeof Quoted>;

/** A definition of the source, beside what stands for it. */
export const Notion = Excerpt.extend({
  item: z.string(),
  /** Names of the project's definitions for it. Their text is under the report's `definitions`. */
  ours: z.array(z.string()),
  library: CatalogueEntry.shape.library,
});
export type Notion = z.infer<typeof Notion>;

/** A target beside its source, for a person to compare. */
export const Exhibit = z.object({
  item: z.string(),
  place: z.string(),
  source: z.string(),
  /** The text of its declarations or, where the project has none for it, what stands in their place. */
  statements: z.array(z.string()),
  /** Names of the definitions that it reaches. */
  reaches: z.array(z.string()),
  /** The conventions in force where the source states it. */
  conventions: z.array(Excerpt).default([]),
  /** Ids of the source's definitions that it rests on. Each is under the report's `notions`. */
  notions: z.array(z.string()).default([]),
  /** What a model that has not seen the source takes its declarations to say. */
  retelling: z.string().optional(),
});
export type Exhibit = z.infer<typeof Exhibit>;

/** What `formalize` adds to a run's report. */
export const FormalizeReport = z.object({
  format: z.string(),
  /** The run stops after the sketch, so that open theorems are no shortfall. */
  sketchOnly: z.boolean(),
  catalogue: z.array(CatalogueRow),
  support: z.array(Located.extend({ item: z.string(), status: Status })),
  /** The targets that await approval, and the definitions that they reach. */
  awaiting: z.array(Exhibit),
  definitions: z.array(Quoted),
  notions: z.array(Notion).default([]),
  /** The author's macros that the source's text under `awaiting` and `notions` uses. */
  macros: z.array(Macro).default([]),
  /** What the design pass settled for all roles, if there was one. */
  design: z.string().nullable().default(null),
  stuck: z.array(z.object({ work: z.string(), about: z.string(), reason: z.string() })),
  openIssues: z.array(z.object({ number: z.int(), title: z.string() })),
});
export type FormalizeReport = z.infer<typeof FormalizeReport>;
