import { z } from "zod";
import { nameOf, ProjectPath } from "../project.js";

/** What became of one item of the source. */
export const CatalogueEntry = z.object({
  item: z.string(),
  disposition: z.enum(["library", "not-applicable", "implemented", "assumed"]),
  /** Ids of the project's declarations that stand for it. */
  declarations: z.array(z.string()),
  /** Where constructors or fields stand for it: their names. `declarations` then has the types that they belong to. */
  parts: z.array(z.string()).optional(),
  /** Declarations of a dependency that stand for it, as the assistant printed them. */
  library: z.array(z.object({ name: z.string(), type: z.string() })),
  /** Why the item is not applicable, or what to know of its counterpart in the library. */
  reason: z.string(),
  /** The item's fingerprint when this was decided, by which a later edit of the source is noticed. */
  fingerprint: z.string(),
  /** The item was spare, and its author pulled it into the plan. */
  pulled: z.boolean().optional(),
});
export type CatalogueEntry = z.infer<typeof CatalogueEntry>;

/** The names under which a proof can use an item. */
export function namesOfEntry({ declarations, parts = [], library }: CatalogueEntry): string[] {
  const wholes = declarations.map(nameOf).filter((name) => !parts.some((part) => part.startsWith(`${name}.`)));
  return [...wholes, ...parts, ...library.map(({ name }) => name)];
}

/** A declaration that the source does not have, and the item that needs it. */
export const Support = z.object({ id: z.string(), item: z.string() });
export type Support = z.infer<typeof Support>;

/** A file's whole text before and after. Null stands for a file that is not there. */
export const FileEdit = z.object({ path: ProjectPath, before: z.string().nullable(), after: z.string().nullable() });
export type FileEdit = z.infer<typeof FileEdit>;

/** An author's branch, whole, so that it can be merged into any later trunk. */
export const Change = z.object({
  summary: z.string(),
  files: z.array(FileEdit),
  entries: z.array(CatalogueEntry),
  support: z.array(Support),
  /** Ids of the earlier declarations that it restates or removes. Reviewers see them, and no other may change. */
  altered: z.array(z.string()),
  /** For the reviewers: a note on each new definition that resembles an earlier one. */
  likenesses: z.array(z.string()),
  /** For the reviewers: what the free searches found in its statements. */
  evidence: z.array(z.string()).optional(),
  /** For the reteller: its statements and the definitions that they reach, without the comments, which tell the source. */
  bare: z.string().optional(),
});
export type Change = z.infer<typeof Change>;

export function emptyChange(summary: string): Change {
  return { summary, files: [], entries: [], support: [], altered: [], likenesses: [] };
}

/** By declaration id: the text of each target and each of the source's definitions, and of every definition that one reaches. */
export const Quotes = z.record(z.string(), z.string());
export type Quotes = z.infer<typeof Quotes>;
