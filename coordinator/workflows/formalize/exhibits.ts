/** What a person needs in order to approve: each target beside its source, and the definitions of both side by side. */
import { definitionsBehind, type Item } from "../../../core/formalize/book.js";
import type { CatalogueEntry, Quotes } from "../../../core/formalize/change.js";
import { macrosUsedIn } from "../../../core/formalize/macros.js";
import { definitionsReached } from "../../../core/formalize/meaning.js";
import type { Exhibit, FormalizeReport, Notion, Quoted } from "../../../core/formalize/report.js";
import { paragraphs } from "../../../core/paragraphs.js";
import { nameOf } from "../../../core/project.js";
import { awaitingTargets, type SketchedTarget } from "./approval.js";
import type { FormalizeView } from "./view.js";

type Locate = (id: string) => Omit<Quoted, "text">;

function statementsOf(entry: CatalogueEntry, quotes: Quotes, locate: Locate): string[] {
  const statements = [
    ...entry.declarations.map((id) => quotes[id] ?? `${nameOf(id)}, in ${locate(id).file}`),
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

/** The source's definitions that a target rests on, by the source's account or by the project's. */
function notionsOf(view: FormalizeView, { item, entry }: SketchedTarget): Item[] {
  const reached = new Set(definitionsReached(view.trunk.audit, entry.declarations));
  const byProject = view.book.items.filter(
    (other) =>
      other !== item && other.kind === "definition" && declarationsOf(view, other).some((id) => reached.has(id)),
  );
  return [...new Set([...definitionsBehind(view.book, item), ...byProject])];
}

export function forApproval(
  view: FormalizeView,
  quotes: Quotes,
  locate: Locate,
  retellings: ReadonlyMap<string, string>,
): Pick<FormalizeReport, "awaiting" | "definitions" | "notions" | "macros"> {
  const { run, book, trunk } = view;
  const shownDefinitions = new Set<string>();
  const shownNotions = new Set<Item>();
  const awaiting = awaitingTargets(view).map((target): Exhibit => {
    const { item, entry } = target;
    const reached = definitionsReached(trunk.audit, entry.declarations);
    const notions = notionsOf(view, target);
    for (const id of reached) shownDefinitions.add(id);
    for (const notion of notions) shownNotions.add(notion);
    return {
      item: item.id,
      place: item.place,
      source: textOf(item),
      statements: statementsOf(entry, quotes, locate),
      reaches: reached.map(nameOf),
      conventions: item.conventions ?? [],
      notions: notions.map(({ id }) => id),
      retelling: paragraphs(...entry.declarations.map((id) => retellings.get(id))) || undefined,
    };
  });
  const notions = [...shownNotions].map((item): Notion => {
    const ours = declarationsOf(view, item).filter((id) => quotes[id] !== undefined);
    for (const id of ours) shownDefinitions.add(id);
    const library = run.formalize.catalogue.get(item.id)?.library ?? [];
    return { item: item.id, place: item.place, text: textOf(item), ours: ours.map(nameOf), library };
  });
  const sourceTexts = [
    ...awaiting.flatMap(({ source, conventions }) => [source, ...conventions.map(({ text }) => text)]),
    ...notions.map(({ text }) => text),
  ];
  return {
    awaiting,
    notions,
    definitions: [...shownDefinitions].map((id) => ({ ...locate(id), text: quotes[id] ?? "" })),
    macros: macrosUsedIn(sourceTexts.join("\n"), book.macros),
  };
}
