/** Which works a formalization opens and drops, given all that has happened. Nothing here depends on the clock. */
import { itemsOf, needsDesign, subjectOf, wasEditedSince } from "../../../core/formalize/book.js";
import { prerequisites } from "../../../core/formalize/pieces.js";
import type { WorkPlan } from "../../../core/formalize/schema.js";
import type { FormalizeRun } from "../../../core/formalize/state.js";
import type { Work } from "../../../core/formalize/work.js";
import { type Issue, LONGEST_ISSUE_TITLE } from "../../../core/issue.js";
import type { Event } from "../../../core/log/event.js";
import { isOpenIssue } from "../../../core/log/run.js";
import { moduleOf } from "../../../core/project.js";
import { proofText } from "../../../core/prove/patch.js";
import { hasUnjudgedRefutation, listedTheorems, theoremsNamed } from "../../../core/prove/state.js";
import { isPaid } from "../workflow.js";
import { adoptions } from "./adoptions.js";
import { isApproved, patchReviewFinder } from "./patch-reviews.js";
import { firstStage } from "./turns.js";
import { type FormalizeView, type NewWork, stepEvent, unfinishedWorks, worksOfKind } from "./view.js";

const MOST_MAINTAINERS = 4;
/** A statement that is still refuted after this many mends needs a person. */
const MOST_MENDS = 3;
const SKETCHES_PER_SCAN = 10;
const MOST_PROGRESS_CHECKS = 3;

/** A maintainer's work has its issue's number, and any other the next number of its kind. */
function openWorks(run: FormalizeRun, newWorks: readonly NewWork[]): Event[] {
  const counts = new Map<Work["kind"], number>();
  return newWorks.map(({ kind, ...details }) => {
    const count = (counts.get(kind) ?? worksOfKind(run, kind).length) + 1;
    counts.set(kind, count);
    const id = `${kind}-${details.issue ?? count}`;
    const work: WorkPlan = { id, kind, about: [], module: null, issue: null, proof: null, ...details };
    if (run.spec.models.reteller && (kind === "sketch" || kind === "issue")) work.isRetold = true;
    return stepEvent(run, { kind: "opened", work, stage: firstStage(kind) });
  });
}

function worksUnderWay(run: FormalizeRun, ...kinds: Work["kind"][]): Work[] {
  return unfinishedWorks(run).filter(({ kind, stuck }) => stuck === null && kinds.includes(kind));
}

function isUnderWay(run: FormalizeRun, ...kinds: Work["kind"][]): boolean {
  return worksUnderWay(run, ...kinds).length > 0;
}

/** How many works of one kind have landed since an inspection was last opened. */
function landedSince({ formalize }: FormalizeRun, inspection: Work["kind"], kind: Work["kind"]): number {
  const since = formalize.landed.slice(formalize.inspected.get(inspection) ?? 0);
  return since.filter((id) => formalize.works.get(id)?.kind === kind).length;
}

function isSketched({ run, book }: FormalizeView): boolean {
  return book.items.every(({ id }) => run.formalize.catalogue.has(id));
}

/** The foundations of a large source are settled once, before anything is built on them. */
function design({ run, book }: FormalizeView): NewWork[] {
  const hasBegun = worksOfKind(run, "design").length + worksOfKind(run, "sketch").length > 0;
  if (hasBegun || !run.spec.models.designer || isUnderWay(run, "adopt")) return [];
  return needsDesign(book, (id) => run.formalize.catalogue.has(id)) ? [{ kind: "design" }] : [];
}

/** A piece is sketched once all that it needs is in the catalogue, and nobody else is writing its module. */
function sketches(view: FormalizeView): NewWork[] {
  const { run, book } = view;
  if (isUnderWay(run, "adopt", "design") || isSketched(view)) return [];
  const neededPieces = prerequisites(book.pieces, itemsOf(book));
  const itemsLeft = book.pieces.map(({ items }) => items.filter((id) => !run.formalize.catalogue.has(id)));
  const sketching = unfinishedWorks(run).filter(({ kind }) => kind === "sketch");
  const takenModules = new Set(sketching.map(({ module }) => module?.name));
  const takenItems = new Set(sketching.flatMap(({ about }) => about));
  const newWorks: NewWork[] = [];
  for (const [i, { module, file }] of book.pieces.entries()) {
    const about = itemsLeft[i];
    if (!about?.length || takenModules.has(module) || about.some((id) => takenItems.has(id))) continue;
    if (neededPieces[i]?.some((needed) => itemsLeft[needed]?.length)) continue;
    takenModules.add(module);
    newWorks.push({ kind: "sketch", about, module: { name: module, file } });
  }
  return newWorks;
}

function maintenanceByIssue(run: FormalizeRun): Map<number | null, Work> {
  return new Map(worksOfKind(run, "issue").map((work) => [work.issue, work]));
}

/**
 * Open issues from before the last mend that no maintainer has in hand. Refutations and rejections are left out: only
 * the judge, or a person, can say that those are settled.
 */
export function issuesForTriage(run: FormalizeRun): Issue[] {
  const { traces, rejections, issuesAtLastMend } = run.formalize;
  const reserved = new Set([...traces.keys(), ...rejections.values()]);
  const works = maintenanceByIssue(run);
  const isInHand = (number: number): boolean => works.get(number)?.stuck === null;
  return run.issues
    .slice(0, issuesAtLastMend)
    .filter(({ number, state }) => state === "open" && !reserved.has(number) && !isInHand(number));
}

function maintenance({ run }: FormalizeView): NewWork[] {
  if (isUnderWay(run, "triage")) return [];
  if (issuesForTriage(run).length > 0 && landedSince(run, "triage", "issue") > 0) return [{ kind: "triage" }];
  const { traces, mends } = run.formalize;
  const works = maintenanceByIssue(run);
  // The free sweep finds the other statements that a wrong definition makes false, so its mend waits for that.
  const isSweeping =
    [...run.jobs.values()].some((job) => job.kind === "prove" && !isPaid(job)) ||
    listedTheorems(run).some((theorem) => hasUnjudgedRefutation(run, theorem));
  const isDue = ({ number, state }: Issue): boolean => {
    if (state !== "open" || works.has(number)) return false;
    const trace = traces.get(number);
    return !trace || (!isSweeping && trace.refuted.some((id) => (mends.get(id) ?? 0) < MOST_MENDS));
  };
  const freeMaintainers = Math.max(0, MOST_MAINTAINERS - worksUnderWay(run, "issue").length);
  const due = run.issues.filter(isDue).slice(0, freeMaintainers);
  return due.map(({ number }) => ({ kind: "issue", issue: number }));
}

function isScanDue(view: FormalizeView): boolean {
  const { run, book } = view;
  if (book.pieces.length <= 1 || isUnderWay(run, "scan", "issue")) return false;
  return landedSince(run, "scan", "sketch") >= (isSketched(view) ? 1 : SKETCHES_PER_SCAN);
}

function isProgressCheckDue(view: FormalizeView): boolean {
  const { run } = view;
  if (!isSketched(view) || isUnderWay(run, "progress", "issue")) return false;
  const hasNews = landedSince(run, "progress", "sketch") + landedSince(run, "progress", "issue") > 0;
  return hasNews && worksOfKind(run, "progress").length < MOST_PROGRESS_CHECKS;
}

function inspections(view: FormalizeView): NewWork[] {
  const newWorks: NewWork[] = [];
  if (isScanDue(view)) newWorks.push({ kind: "scan" });
  if (isProgressCheckDue(view)) newWorks.push({ kind: "progress" });
  return newWorks;
}

function patchReviews({ run }: FormalizeView): NewWork[] {
  if (run.spec.review !== "all") return [];
  const reviewOf = patchReviewFinder(run);
  return listedTheorems(run).flatMap(({ id, found }): NewWork[] => {
    if (found?.stage !== "waiting") return [];
    const earlier = reviewOf(found.patch);
    // A proof that was refused may come back, once a change has made its provers start again.
    if (earlier && (earlier.stage !== "done" || isApproved(earlier))) return [];
    return [{ kind: "proof", about: [id], proof: proofText(found.patch) }];
  });
}

/** Works whose item, patch or issue is gone, and a design that is stuck: sketchers can do without one. */
function dropMootWorks({ run, book }: FormalizeView): Event[] {
  const planned = new Set(book.pieces.flatMap(({ items }) => items));
  const isMoot = ({ kind, stage, issue, about, stuck }: Work): boolean => {
    if (kind === "design") return stuck !== null;
    if (kind === "sketch") return about.some((id) => !planned.has(id));
    if (kind === "proof") return run.spec.review !== "all" || !theoremsNamed(run, about).some(({ found }) => found);
    return kind === "issue" && stage !== "landing" && !isOpenIssue(run, issue);
  };
  return unfinishedWorks(run)
    .filter(isMoot)
    .map(({ id }) => stepEvent(run, { kind: "dropped", work: id }));
}

/** An issue for each item whose statement was edited in the source after it had been sketched. */
function noteEditedItems({ run, book }: FormalizeView): Event[] {
  return book.items.flatMap((item): Event[] => {
    const { id, place, fingerprint } = item;
    const entry = run.formalize.catalogue.get(id);
    if (!entry || !wasEditedSince(entry.fingerprint, item)) return [];
    const title = `The source of ${id} has changed`.slice(0, LONGEST_ISSUE_TITLE);
    const body = `The item ${id} (${place}) or a convention that holds for it was edited after it was sketched. Make the project say what it says now.`;
    const issue = { title, body, author: "coordinator", about: [subjectOf(id), ...entry.declarations] };
    return [{ type: "issue-filed", run: run.id, issue }, stepEvent(run, { kind: "reread", item: id, fingerprint })];
  });
}

export function agenda(view: FormalizeView): Event[] {
  const { run } = view;
  if (run.formalize.stranded) return isUnderWay(run, "carry") ? [] : openWorks(run, [{ kind: "carry" }]);
  const tidying = [...dropMootWorks(view), ...noteEditedItems(view)];
  if (tidying.length > 0) return tidying;
  for (const findDue of [adoptions, design, sketches, maintenance, inspections, patchReviews]) {
    const newWorks = findDue(view);
    if (newWorks.length > 0) return openWorks(run, newWorks);
  }
  return [];
}

/** Each of the run's modules that has no hole left is polished once. */
export function polishing({ run, book, trunk }: FormalizeView): Event[] {
  if (!run.spec.polish || run.spec.stopAfter) return [];
  const withHoles = [...trunk.audit.records.values()].filter(({ hole }) => hole).map(({ id }) => moduleOf(id));
  const passedOver = new Set([...withHoles, ...worksOfKind(run, "polish").map(({ module }) => module?.name)]);
  const newWorks = trunk.manifest.modules
    .filter(({ name }) => !passedOver.has(name) && book.pieces.some(({ module }) => module === name))
    .map(({ name, file }): NewWork => ({ kind: "polish", module: { name, file } }));
  return openWorks(run, newWorks);
}
