// An author proposes its branch with an account of it, by name. This file makes a `Change` of the two: names become
// the ids of the project's declarations, or are looked up in the library.
import { z } from "zod";
import { isSpare, itemsOf } from "../../core/formalize/book.js";
import { CatalogueEntry, type Change, type Support } from "../../core/formalize/change.js";
import { hasGeneratedName } from "../../core/formalize/generated-names.js";
import { alterations } from "../../core/formalize/meaning.js";
import { nearNames } from "../../core/graph/scope.js";
import type { Audit } from "../../core/judge/audit.js";
import { moduleOf, nameOf } from "../../core/project.js";
import type { BuiltBranch } from "./branch-build.js";
import { type LibraryLookup, libraryAfter } from "./library.js";
import type { TurnContext } from "./turn-context.js";

const MOST_NEAREST = 3;

const Name = z.string().min(1).max(500);

const ProposedEntry = z.object({
  item: Name.describe("The item's id. An entry for an item that is not in the plan pulls it in."),
  disposition: CatalogueEntry.shape.disposition,
  names: z.array(Name).max(50).default([]).describe("Full names of what stands for it, here or in the library."),
  reason: z.string().max(2000).default("").describe("Why it is not applicable."),
});
type ProposedEntry = z.infer<typeof ProposedEntry>;

const ProposedSupport = z.object({
  name: Name.describe("A full name."),
  item: Name.describe("The id of the item that needs it."),
});

export const Proposal = z.object({
  summary: z.string().min(1).max(4000).describe("What you did and why, for the reviewers."),
  items: z.array(ProposedEntry).max(500).default([]),
  support: z.array(ProposedSupport).max(500).default([]),
});
export type Proposal = z.infer<typeof Proposal>;

/** Finds what an author's names stand for. A name that stands for nothing gives an empty list, and an objection. */
class NameResolver {
  readonly objections: string[] = [];

  constructor(
    private readonly projectIds: readonly string[],
    private readonly library: LibraryLookup,
    private readonly turnContext: TurnContext,
  ) {}

  /** An audit has no record of a constructor or a field. This gives the id of the type that has one of this name. */
  async wholeOf(name: string): Promise<string | undefined> {
    if (this.projectIds.some((id) => nameOf(id) === name || id === name)) return undefined;
    const wholeName = name.slice(0, Math.max(0, name.lastIndexOf(".")));
    const whole = this.projectIds.find((id) => nameOf(id) === wholeName);
    if (!whole) return undefined;
    const found = await this.turnContext.syntax.lookUp(libraryAfter(this.turnContext, [moduleOf(whole)]), name);
    return "type" in found ? whole : undefined;
  }

  inProject(name: string): string[] {
    const found = this.projectIds.filter((id) => nameOf(id) === name || id === name);
    if (found.length === 1) return found;
    if (found.length > 1) {
      this.objections.push(`${name} could be ${found.join(" or ")}. Write one of these.`);
    } else {
      const near = nearNames(name, this.projectIds.filter((id) => !hasGeneratedName(id)).map(nameOf));
      const hint =
        near.length > 0 ? `Did you mean ${near.join(", ")}?` : "A name of the library's needs a `library` entry.";
      this.objections.push(`The project has no ${name}. ${hint}`);
    }
    return [];
  }

  async inLibrary(name: string): Promise<CatalogueEntry["library"]> {
    const found = await this.turnContext.syntax.lookUp(this.library, name);
    if ("type" in found) return [{ name, type: found.type }];
    const near = (await this.library.nearest(name, MOST_NEAREST)).map((known) => known.name);
    const hint = near.length > 0 ? `\nIt has ${near.join(", ")}.` : "";
    this.objections.push(`The library has no ${name}, in what your files import: ${found.error}${hint}`);
    return [];
  }
}

/**
 * The library's modules that the edited files import, themselves or through the project's. A name must be in scope
 * after these, or no prover in those files could use it.
 */
async function libraryImports({ branch, syntax, brief }: TurnContext, built: BuiltBranch): Promise<string[]> {
  if (built.edits.length === 0) return brief.imports;
  const fileOf = new Map(built.build.audited.map(({ module }) => [module.name, module.file]));
  const reached = new Set(built.edits.map(({ path }) => path));
  const outside = new Set<string>();
  for (const path of reached) {
    for (const name of syntax.importsOf((await branch.read(path)) ?? "")) {
      const file = fileOf.get(name);
      if (file) reached.add(file);
      else outside.add(name);
    }
  }
  return [...outside];
}

async function resolveEntry(
  { changeContext }: TurnContext,
  { item, disposition, names, reason }: ProposedEntry,
  resolver: NameResolver,
): Promise<CatalogueEntry> {
  const declarations: string[] = [];
  const library: CatalogueEntry["library"] = [];
  const parts: string[] = [];
  for (const name of disposition === "not-applicable" ? [] : names) {
    if (disposition === "library") {
      library.push(...(await resolver.inLibrary(name)));
      continue;
    }
    const whole = await resolver.wholeOf(name);
    if (whole) parts.push(name);
    declarations.push(...(whole ? [whole] : resolver.inProject(name)));
  }
  // An author may name an item that the book lacks. The rules object to that.
  const fingerprint = itemsOf(changeContext.book).get(item)?.fingerprint ?? "";
  const entry: CatalogueEntry = {
    item,
    disposition,
    declarations: [...new Set(declarations)],
    library,
    reason,
    fingerprint,
  };
  if (parts.length > 0) entry.parts = parts;
  const wasPulled = changeContext.entries.some((earlier) => earlier.item === item && earlier.pulled);
  if (wasPulled || isSpare(changeContext.book, item)) entry.pulled = true;
  return entry;
}

/** An author lets go of an item that it pulled by removing its declarations, and must where another has stated it first. */
function isLetGo({ changeContext }: TurnContext, entry: CatalogueEntry, audit: Audit): boolean {
  if (!entry.pulled) return false;
  const isTaken = changeContext.work.kind === "sketch" && !isSpare(changeContext.book, entry.item);
  return isTaken || entry.declarations.some((id) => !audit.records.has(id));
}

/** A revision keeps the entries and the support of the work's last change, unless it says otherwise. */
export async function resolveProposal(
  turnContext: TurnContext,
  proposal: Proposal,
  built: BuiltBranch,
): Promise<{ change: Change; objections: string[] }> {
  const { change: last, baseline } = turnContext;
  const { audit } = built.build;
  const library = libraryAfter(turnContext, await libraryImports(turnContext, built));
  const resolver = new NameResolver([...audit.records.keys()], library, turnContext);

  const entries = (last?.entries ?? [])
    .filter(({ item }) => !proposal.items.some((one) => one.item === item))
    .filter((entry) => !isLetGo(turnContext, entry, audit));
  for (const proposed of proposal.items) entries.push(await resolveEntry(turnContext, proposed, resolver));

  const support = proposal.support.flatMap(({ name, item }) => resolver.inProject(name).map((id) => ({ id, item })));
  const isKept = ({ id }: Support): boolean => audit.records.has(id) && !support.some((one) => one.id === id);
  const change: Change = {
    summary: proposal.summary,
    files: built.edits,
    entries,
    support: [...(last?.support ?? []).filter(isKept), ...support],
    altered: alterations(baseline.audit, audit),
    likenesses: [],
  };
  return { change, objections: resolver.objections };
}
