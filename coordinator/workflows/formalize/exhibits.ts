/** What a person needs in order to approve: each target beside its source, and the definitions of both side by side. */
import { definitionsBehind, type Item } from "../../../core/formalize/book.js";
import type { CatalogueEntry, Quotes } from "../../../core/formalize/change.js";
import { macrosUsedIn } from "../../../core/formalize/macros.js";
import { definitionsReached } from "../../../core/formalize/meaning.js";
import type { Exhibit, FormalizeReport, Notion, Quoted } from "../../../core/formalize/report.js";
import { groupBy } from "../../../core/group-by.js";
import { paragraphs } from "../../../core/paragraphs.js";
import { nameOf } from "../../../core/project.js";
import { awaitingTargets } from "./approval.js";
import type { FormalizeView } from "./view.js";

type Locate = (id: string) => Omit<Quoted, "text">;

/** An earlier version quoted only the targets and what they reach, so a run of it may lack a definition's text. */
function quoteOf(id: string, quotes: Quotes, locate: Locate): string {
  return quotes[id] ?? `${nameOf(id)}, in ${locate(id).file}`;
}

function statementsOf(entry: CatalogueEntry, quotes: Quotes, locate: Locate): string[] {
  const statements = [
    ...entry.declarations.map((id) => quoteOf(id, quotes, locate)),
    ...entry.library.map(({ name, type }) => `In the library as ${name}:\n${type}`),
  ];
  if (entry.parts) statements.push(`Of that, it is ${entry.parts.join(", ")}.`);
  if (entry.disposition === "not-applicable") statements.push(`Left out as not applicable: ${entry.reason}`);
  if (entry.disposition === "assumed") statements.push("It is assumed, and will not be proved.");
  return statements;
}

function textOf({ context, statement }: Item): string {
  return [context, statement].filter(Boolean).join("\n");
}

function declarationsOf({ run }: FormalizeView, { id }: Item): string[] {
  return run.formalize.catalogue.get(id)?.declarations ?? [];
}

/** Finds the source's definitions that a target rests on, by the source's account or by what its declarations reach. */
function notionFinder(view: FormalizeView): (target: Item, reached: readonly string[]) => Item[] {
  const standIns = view.book.items
    .filter(({ kind }) => kind === "definition")
    .flatMap((item) => declarationsOf(view, item).map((id) => ({ id, item })));
  const byDeclaration = groupBy(standIns, ({ id }) => id);
  return (target, reached) => {
    const byProject = reached.flatMap((id) => byDeclaration.get(id) ?? []).map(({ item }) => item);
    return [...new Set([...definitionsBehind(view.book, target), ...byProject])].filter((item) => item !== target);
  };
}

/** The report refers to a definition by its name. Where modules have one name for different ones, it uses their ids. */
function namer({ trunk }: FormalizeView): (id: string) => string {
  const byName = groupBy([...trunk.audit.records.keys()], nameOf);
  return (id) => (byName.get(nameOf(id))?.length === 1 ? nameOf(id) : id);
}

export function forApproval(
  view: FormalizeView,
  quotes: Quotes,
  locate: Locate,
  retellings: ReadonlyMap<string, string>,
): Pick<FormalizeReport, "awaiting" | "definitions" | "notions" | "macros"> {
  const { run, book, trunk } = view;
  const notionsOf = notionFinder(view);
  const shownName = namer(view);
  const shownDefinitions = new Set<string>();
  const shownNotions = new Set<Item>();
  const awaiting = awaitingTargets(view).map(({ item, entry }): Exhibit => {
    const reached = definitionsReached(trunk.audit, entry.declarations);
    const notions = notionsOf(item, reached);
    for (const id of reached) shownDefinitions.add(id);
    for (const notion of notions) shownNotions.add(notion);
    return {
      item: item.id,
      place: item.place,
      source: textOf(item),
      statements: statementsOf(entry, quotes, locate),
      reaches: reached.map(shownName),
      conventions: item.conventions ?? [],
      notions: notions.map(({ id }) => id),
      retelling: paragraphs(...entry.declarations.map((id) => retellings.get(id))) || undefined,
    };
  });
  const notions = [...shownNotions].map((item): Notion => {
    const ours = declarationsOf(view, item);
    for (const id of ours) shownDefinitions.add(id);
    const library = run.formalize.catalogue.get(item.id)?.library ?? [];
    return { item: item.id, place: item.place, text: textOf(item), ours: ours.map(shownName), library };
  });
  const sourceTexts = new Set([
    ...awaiting.flatMap(({ source, conventions }) => [source, ...conventions.map(({ text }) => text)]),
    ...notions.map(({ text }) => text),
  ]);
  return {
    awaiting,
    notions,
    definitions: [...shownDefinitions].map((id) => ({
      ...locate(id),
      name: shownName(id),
      text: quoteOf(id, quotes, locate),
    })),
    macros: macrosUsedIn([...sourceTexts].join("\n"), book.macros),
  };
}
