import { Book, withPulled } from "../../../core/formalize/book.js";
import type { CatalogueEntry } from "../../../core/formalize/change.js";
import type { FormalizeStep } from "../../../core/formalize/events.js";
import type { WorkPlan } from "../../../core/formalize/schema.js";
import type { FormalizeRun } from "../../../core/formalize/state.js";
import type { Work } from "../../../core/formalize/work.js";
import type { Trunk } from "../../../core/judge/trunk.js";
import type { Event } from "../../../core/log/event.js";
import type { PlanningContext } from "../workflow.js";

/** A formalization, with its book and its trunk read from their blobs. */
export interface FormalizeView {
  run: FormalizeRun;
  book: Book;
  trunk: Trunk;
}

export type NewWork = Pick<WorkPlan, "kind"> & Partial<WorkPlan>;

/** There is no view while the run has no trunk, which is until its origin is indexed. */
export async function viewOf(run: FormalizeRun, context: PlanningContext): Promise<FormalizeView | undefined> {
  if (!run.proving.trunk) return undefined;
  const [book, trunk] = await Promise.all([context.blobs.read(run.spec.book, Book), context.trunk(run.proving.trunk)]);
  return { run, book: withPulled(book, run.formalize.catalogue.values()), trunk };
}

export function stepEvent(run: FormalizeRun, step: FormalizeStep): Event {
  return { type: "formalize", run: run.id, step };
}

export function worksOfKind(run: FormalizeRun, kind: Work["kind"]): Work[] {
  return [...run.formalize.works.values()].filter((work) => work.kind === kind);
}

export function unfinishedWorks(run: FormalizeRun): Work[] {
  return [...run.formalize.works.values()].filter(({ stage }) => stage !== "done");
}

/** The catalogue in the book's order. The entries of items that the source no longer has are left out. */
export function catalogued({ run, book }: FormalizeView): CatalogueEntry[] {
  return book.items.flatMap(({ id }) => run.formalize.catalogue.get(id) ?? []);
}
