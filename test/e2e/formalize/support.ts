import { expect, onTestFinished } from "vitest";
import { git, machine } from "../../support/fleet.js";
import { scratch } from "../../support/lean.js";
import { call, type ModelRequest, ModelServer, type Script, type Scripted } from "../../support/model-server/index.js";

export const approve = call("verdict", { decision: "approve" });
export const revise = (...findings: string[]) => call("verdict", { decision: "revise", findings });
export const write = (path: string, text: string) => call("write_file", { path, text });
export const edit = (path: string, old: string, replacement: string) =>
  call("edit_file", { path, old, new: replacement });
export const propose = (items: object[] = [], support: object[] = []) =>
  call("propose", { summary: "Scripted.", items, support });
export const implemented = (item: string, ...names: string[]) => ({ item, disposition: "implemented", names });
export const inLibrary = (item: string, ...names: string[]) => ({ item, disposition: "library", names });
export const leftOut = (item: string, reason: string) => ({ item, disposition: "not-applicable", reason });

/** Who is asking: `sketcher sketch-1`, or `prover`. */
export function askerOf({ task }: ModelRequest) {
  return /^You are the (\S+) of (\S+)\. /m.exec(task)?.slice(1).join(" ") ?? "prover";
}

/** Replaces each `{{ID}}` by the citation that the task asks for. */
export function cited(request: ModelRequest, text: string) {
  const citations = [...request.task.matchAll(/^id: (.*)\n.*\ncite as: (.*)$/gm)];
  return text.replace(/\{\{(.*?)\}\}/g, (_, id) => citations.find(([, one]) => one === id)![2]);
}

const USUAL: Record<string, Scripted> = {
  "mathematical-reviewer": approve,
  "engineering-reviewer": approve,
  designer: call("settle", { design: "Use the library's notions." }),
  reteller: "Each says what its name does.",
  scan: call("finish", { summary: "Nothing found." }),
  progress: call("finish", { summary: "Nothing found." }),
  triage: call("close_issues", { settled: [] }),
};

/** A script for each `ROLE WORK` or `ROLE`. Reviewers approve and inspectors find nothing, unless they have one. */
export function byRole(scripts: Record<string, Script | Scripted>): Script {
  return (request) => {
    const asker = askerOf(request);
    const role = asker.split(" ")[0];
    const step = scripts[asker] ?? scripts[role] ?? USUAL[role];
    if (!step) throw new Error(`the script has nothing for the ${asker}: ${request.task}`);
    return typeof step === "function" ? step(request) : step;
  };
}

/** A model server that closes with the test, and a user whose workers call it. */
export async function userWith(script: Script) {
  const server = await ModelServer.start(script);
  onTestFinished(() => server.close());
  const asked = (asker: string) => server.requests.filter((request) => askerOf(request).startsWith(asker));
  return { server, asked, user: machine(server.env) };
}

/** Checks the branch out, and has `verify --complete` build and judge it against where it began. */
export async function expectComplete(
  user: ReturnType<typeof machine>,
  root: string,
  branch: string,
  ...flags: string[]
) {
  const base = git(root, "merge-base", "HEAD", branch);
  const clone = scratch("clone");
  git(clone, "clone", "--quiet", "--branch", branch, root, ".");
  const verified = await user.run(["verify", clone, "--against", base, "--complete", "--json", ...flags]);
  expect(verified.json).toMatchObject({ accepted: true, problems: [] });
  return clone;
}
