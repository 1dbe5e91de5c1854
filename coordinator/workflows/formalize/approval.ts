/**
 * A person approves how each target is stated before money goes to its proof. An approval is of a meaning, so it lapses
 * when the statement, or a definition that it reaches, changes. A rejection becomes an issue for a maintainer.
 */
import { InputError } from "../../../core/errors.js";
import { type Item, subjectOf } from "../../../core/formalize/book.js";
import type { CatalogueEntry } from "../../../core/formalize/change.js";
import type { CatalogueRow } from "../../../core/formalize/report.js";
import type { FormalizeRun } from "../../../core/formalize/state.js";
import { nearNames } from "../../../core/graph/scope.js";
import { LONGEST_ISSUE_TITLE } from "../../../core/issue.js";
import type { Event } from "../../../core/log/event.js";
import { isOpenIssue } from "../../../core/log/run.js";
import { nameOf } from "../../../core/project.js";
import { proposals } from "../proving/control.js";
import type { Decision, DecisionEffect } from "../workflow.js";
import { type FormalizeView, stepEvent } from "./view.js";

type Approval = NonNullable<CatalogueRow["approval"]>;

export interface SketchedTarget {
  item: Item;
  entry: CatalogueEntry;
  approval: Approval;
}

/** Stored approvals are compared with this, so its form must stay. */
function meaningOf({ trunk }: FormalizeView, entry: CatalogueEntry): string {
  const { disposition, declarations, library, parts = [] } = entry;
  const statements = declarations.map((id) => trunk.audit.records.get(id)?.statement);
  return [disposition, ...statements, ...library.map(({ name }) => name), ...parts].join(" ");
}

function approvalOf(view: FormalizeView, entry: CatalogueEntry): Approval {
  const { run } = view;
  if (run.formalize.approvals.get(entry.item) === meaningOf(view, entry)) return "approved";
  if (isOpenIssue(run, run.formalize.rejections.get(entry.item))) return "rejected";
  return run.spec.yes ? "not approved by a person" : "awaiting";
}

export function targetsOf(view: FormalizeView): SketchedTarget[] {
  return view.book.items.flatMap((item) => {
    const entry = item.target ? view.run.formalize.catalogue.get(item.id) : undefined;
    return entry ? [{ item, entry, approval: approvalOf(view, entry) }] : [];
  });
}

export function awaitingTargets(view: FormalizeView): SketchedTarget[] {
  return targetsOf(view).filter(({ approval }) => approval === "awaiting");
}

function namesOf({ item, entry }: SketchedTarget): string[] {
  return [item.id, ...entry.declarations.map(nameOf), ...(entry.parts ?? [])];
}

function targetNamed(run: FormalizeRun, targets: readonly SketchedTarget[], name: string): SketchedTarget {
  const target = targets.find((one) => namesOf(one).includes(name));
  if (target) return target;
  const near = nearNames(name, targets.flatMap(namesOf));
  const hint = near.length > 0 ? `Did you mean ${near.join(", ")}?` : `\`lemmafleet report ${run.id}\` lists them.`;
  throw new InputError(`${name} is not a target that has been sketched. ${hint}`);
}

function approve(view: FormalizeView, chosen: readonly SketchedTarget[]): Event[] {
  const { run } = view;
  const targets = chosen.map(({ item, entry }) => ({ item: item.id, meaning: meaningOf(view, entry) }));
  const resolution = "the target was approved after all";
  const closings = chosen
    .flatMap(({ item }) => run.formalize.rejections.get(item.id) ?? [])
    .filter((number) => isOpenIssue(run, number))
    .map((number): Event => ({ type: "issue-closed", run: run.id, number, resolution }));
  return [stepEvent(run, { kind: "approved", targets }), ...closings];
}

function reject(run: FormalizeRun, { item, entry }: SketchedTarget, reason: string): Event {
  const title = `The statement of ${item.id} is rejected`.slice(0, LONGEST_ISSUE_TITLE);
  const draft = { title, body: reason, author: "user", about: [subjectOf(item.id), ...entry.declarations] };
  return stepEvent(run, { kind: "rejected", item: item.id, draft });
}

/**
 * Approves or rejects targets, by the source's id or the declaration's name. Where the decision is about proposed values
 * for holes instead, there is no effect here, and it is left to proving.
 */
export function controlTargets(view: FormalizeView, { action, names, reason }: Decision): DecisionEffect | undefined {
  const { run } = view;
  const proposed = proposals(run).map(({ id }) => nameOf(id));
  if (names.length > 0 && names.every((name) => proposed.includes(name))) return undefined;
  const targets = targetsOf(view);
  const isUndecided = ({ approval }: SketchedTarget): boolean => approval !== "approved" && approval !== "rejected";
  const named = new Set(names.map((name) => targetNamed(run, targets, name)));
  const chosen = names.length > 0 ? [...named] : targets.filter(isUndecided);
  if (chosen.length === 0) return undefined;
  const events = action === "approve" ? approve(view, chosen) : chosen.map((target) => reject(run, target, reason));
  return { events, affected: chosen.map(({ item }) => item.id) };
}
