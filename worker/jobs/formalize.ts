import type { z } from "zod";
import { TurnBrief } from "../../core/formalize/brief.js";
import type { FormalizeJobSpec, Role } from "../../core/formalize/schema.js";
import { write } from "../agent/roles/author.js";
import { design } from "../agent/roles/designer.js";
import { inspect } from "../agent/roles/inspector.js";
import { retell } from "../agent/roles/reteller.js";
import { review } from "../agent/roles/reviewer.js";
import type { RoleHandler } from "../agent/roles/turn.js";
import { land } from "../formalize/landing.js";
import { withTurnContext } from "../formalize/turn-context.js";
import type { Handler } from "./job.js";

const ROLE_HANDLERS: Record<Role, RoleHandler> = {
  designer: design,
  reteller: retell,
  sketcher: write,
  maintainer: write,
  polisher: write,
  "mathematical-reviewer": review,
  "engineering-reviewer": review,
  triage: inspect,
  scan: inspect,
  progress: inspect,
};

/** One turn at one work of a formalization: a role's conversation or, where the brief names no role, a merge. */
export const formalizeJob: Handler<z.infer<typeof FormalizeJobSpec>> = async (spec, job) => {
  if (spec.brief === null) return;
  const brief = await job.blobs.read(spec.brief, TurnBrief);
  const { member, turn } = brief;
  if (!turn) {
    await job.report({ kind: "formalize", member, outcome: await land(brief, job) });
    return;
  }
  const handle = ROLE_HANDLERS[turn.role];
  await job.eachInSlot([member], async () => {
    const outcome = await withTurnContext(brief, job, (turnContext) => handle(turnContext, turn));
    if (outcome) await job.report({ kind: "formalize", member, outcome });
  });
};
