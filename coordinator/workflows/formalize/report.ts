import { Book, type Item } from "../../../core/formalize/book.js";
import { Quotes } from "../../../core/formalize/change.js";
import type { CatalogueRow, FormalizeReport } from "../../../core/formalize/report.js";
import { Prose } from "../../../core/formalize/schema.js";
import type { FormalizeRun } from "../../../core/formalize/state.js";
import type { ReportedStatus } from "../../../core/judge/reported-status.js";
import type { Status } from "../../../core/judge/status.js";
import type { Trunk } from "../../../core/judge/trunk.js";
import { issueOf } from "../../../core/log/run.js";
import { declarationId, moduleOf, nameOf } from "../../../core/project.js";
import { listedTheorems } from "../../../core/prove/state.js";
import type { RunReport, TheoremReport } from "../../../core/report.js";
import { countStatuses } from "../../../core/report.js";
import { reportProofs, restsOn, statusesOf } from "../proving/report.js";
import type { PlanningContext } from "../workflow.js";
import { targetsOf } from "./approval.js";
import { forApproval } from "./exhibits.js";
import { spendingHoldFinder } from "./proving-rules.js";
import { retellingsOf } from "./retellings.js";
import { catalogued, type FormalizeView, unfinishedWorks, viewOf } from "./view.js";

const WORST_FIRST: Status[] = ["refuted", "open", "conditional", "assumed", "proved"];

/** A view, with the status and the place of each declaration of its trunk. */
interface ReportView extends FormalizeView {
  statuses: ReadonlyMap<string, ReportedStatus>;
  locate(id: string): { name: string; file: string; line: number };
}

/** What a finished run leaves undone, besides open theorems. */
export function shortfall(view: FormalizeView): string | null {
  const { run, book } = view;
  const pending = book.items.filter(({ id }) => !run.formalize.catalogue.has(id)).length;
  const rejected = targetsOf(view).filter(({ approval }) => approval === "rejected").length;
  const issues = run.issues.filter(({ state }) => state === "open").length;
  if (pending > 0) return `${pending} of ${book.items.length} items could not be sketched`;
  if (rejected > 0) return `${rejected} rejected ${rejected === 1 ? "target is" : "targets are"} not mended`;
  if (issues > 0) return `${issues} ${issues === 1 ? "issue is" : "issues are"} still open`;
  return null;
}

/** A declaration that the trunk lacks, as while files are carried to a new origin, has no file and no line. */
function locatorOf({ audit, manifest }: Trunk): ReportView["locate"] {
  const files = new Map(manifest.modules.map(({ name, file }) => [name, file]));
  return (id) => ({ name: nameOf(id), file: files.get(moduleOf(id)) ?? "", line: audit.records.get(id)?.line ?? 0 });
}

function pendingRow({ id, kind, title, place, blueprint }: Item): CatalogueRow {
  return {
    item: id,
    kind,
    title,
    place,
    disposition: "pending",
    status: null,
    declarations: [],
    library: [],
    reason: null,
    approval: null,
    blueprint,
  };
}

/** An item has the worst status among its declarations. */
function catalogueRows(view: ReportView): CatalogueRow[] {
  const approvals = new Map(targetsOf(view).map(({ item, approval }) => [item.id, approval]));
  return view.book.items.map((item): CatalogueRow => {
    const entry = view.run.formalize.catalogue.get(item.id);
    const statuses = entry?.declarations.flatMap((id) => view.statuses.get(id) ?? []) ?? [];
    if (!entry || statuses.length < entry.declarations.length) return pendingRow(item);
    const [worst] = statuses.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
    const axioms = [...new Set(statuses.flatMap((status) => status.axioms ?? []))].sort();
    const basis = worst?.status === "assumed" ? { ...worst, because: axioms.join(", ") } : worst;
    return {
      ...pendingRow(item),
      disposition: entry.disposition,
      status: worst?.status ?? null,
      declarations: entry.declarations.map(view.locate),
      library: entry.library.map(({ name }) => name),
      reason: entry.declarations.length === 0 ? entry.reason || null : restsOn(basis),
      axioms: axioms.length > 0 ? axioms : undefined,
      approval: approvals.get(item.id) ?? null,
    };
  });
}

function supportRows({ run, statuses, locate }: ReportView): FormalizeReport["support"] {
  return [...run.formalize.support].flatMap(([id, item]) => {
    const status = statuses.get(id)?.status;
    return status ? [{ ...locate(id), item, status }] : [];
  });
}

/** A hole that no prover has, and none may have now, gives that as its reason. */
function withHolds(view: FormalizeView, holes: readonly TheoremReport[]): TheoremReport[] {
  const { run } = view;
  const holdOn = spendingHoldFinder(view);
  const idle = listedTheorems(run).filter(
    ({ id, found, refutation }) => !found && !refutation && !run.jobOfMember.has(id),
  );
  const holds = new Map(
    idle.map((theorem) => [theorem.id, run.spec.stopAfter ? "the run stops after the sketch" : holdOn(theorem)]),
  );
  return holes.map((hole) => ({ ...hole, reason: holds.get(declarationId(hole.module, hole.name)) ?? hole.reason }));
}

/** The catalogue's theorems that never were holes: assumed, or proved by whoever stated them. */
function theoremsWithoutHoles(view: ReportView): TheoremReport[] {
  const { run, trunk, statuses, locate } = view;
  const ids = new Set(catalogued(view).flatMap(({ declarations }) => declarations));
  return [...ids]
    .filter((id) => !run.proving.theorems.get(id)?.listed && trunk.audit.records.get(id)?.kind === "theorem")
    .map((id) => ({
      ...locate(id),
      module: moduleOf(id),
      kind: "proof",
      status: statuses.get(id)?.status ?? "open",
      prover: null,
      reason: restsOn(statuses.get(id)),
      holes: [],
      axioms: statuses.get(id)?.axioms,
    }));
}

function stuckWorks(run: FormalizeRun): FormalizeReport["stuck"] {
  return unfinishedWorks(run).flatMap(({ id, stuck, module, about, issue }) => {
    if (stuck === null) return [];
    return [{ work: id, about: module?.name ?? issueOf(run, issue)?.title ?? about.join(", "), reason: stuck }];
  });
}

/** All that can be said without a trunk. */
function reportWithoutTrunk(run: FormalizeRun, book: Book): FormalizeReport {
  return {
    format: book.format,
    sketchOnly: run.spec.stopAfter !== null,
    catalogue: book.items.map(pendingRow),
    support: [],
    awaiting: [],
    definitions: [],
    notions: [],
    macros: [],
    design: null,
    stuck: stuckWorks(run),
    openIssues: run.issues.filter(({ state }) => state === "open").map(({ number, title }) => ({ number, title })),
  };
}

export async function reportFormalization(run: FormalizeRun, context: PlanningContext): Promise<RunReport> {
  const [report, plainView] = await Promise.all([reportProofs(run, context), viewOf(run, context)]);
  if (!plainView)
    return { ...report, formalization: reportWithoutTrunk(run, await context.blobs.read(run.spec.book, Book)) };

  const { book, trunk } = plainView;
  const view: ReportView = { ...plainView, statuses: statusesOf(run, trunk), locate: locatorOf(trunk) };
  const quotes = run.formalize.quotes ? await context.blobs.read(run.formalize.quotes, Quotes) : {};
  const formalization: FormalizeReport = {
    ...reportWithoutTrunk(run, book),
    catalogue: catalogueRows(view),
    support: supportRows(view),
    ...forApproval(view, quotes, view.locate, await retellingsOf(view, context)),
    design: run.formalize.design ? (await context.blobs.read(run.formalize.design, Prose)).text : null,
  };
  const theorems = [...withHolds(view, report.theorems), ...theoremsWithoutHoles(view)];
  return { ...report, theorems, counts: countStatuses(theorems), formalization };
}
