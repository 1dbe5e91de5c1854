// A reader who knows what a statement should say tends to see just that in it. The reteller has only the formal text:
// no source, no comments and no tools. Its account goes to the mathematical reviewer.
import { converse } from "../loop.js";
import { clip, prompt } from "../text.js";
import { end } from "../tool.js";
import { announceTurn, type RoleHandler } from "./turn.js";

/** In characters. */
const LONGEST_TEXT = 120_000;
const LONGEST_RETELLING = 40_000;

export const retell: RoleHandler = async (turnContext, { role, model, checkpoint }) => {
  const { job, brief, change } = turnContext;
  const { member, work } = brief;
  if (!change?.bare) return { kind: "retold", retelling: null };
  announceTurn(turnContext, role);
  const own = [`You are the ${role} of ${work.id}. You have one turn.`, clip(change.bare, LONGEST_TEXT)];
  const ending = await converse<string>(
    {
      role,
      system: prompt("formalize/reteller"),
      tools: [],
      task: { shared: `The text is in ${job.assignment.origin.assistant}.`, own: own.join("\n\n") },
      subject: `${member} ${brief.change}`,
      checkpoint,
      onText: async (text) => (text.trim() ? end(text, "it is retold") : undefined),
    },
    // The project's guidance may say what the source means.
    { ...job.model(model, { member, account: member }), guidance: undefined },
  );
  if (ending.kind === "stopped") return ending.cause === "budget" ? { kind: "out-of-budget" } : undefined;
  // The review goes on without a retelling, rather than wait for a model that gives none.
  if (ending.kind === "limit") return { kind: "retold", retelling: null };
  return { kind: "retold", retelling: await job.blobs.write({ text: clip(ending.result, LONGEST_RETELLING) }) };
};
