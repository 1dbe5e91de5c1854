import { existsSync, readdirSync, readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { joinAudits } from "../../../core/judge/audit.js";
import { judge } from "../../../core/judge/judge.js";
import { proofStatuses } from "../../../core/judge/status.js";
import { leanProject } from "./project.js";

const GUARDS = new URL("../../fixtures/guards/", import.meta.url);
const cases = readdirSync(GUARDS).filter((name) => name !== "README.md");
const read = (name: string, file: string) => readFileSync(new URL(`${name}/${file}`, GUARDS), "utf8");
const folder = (name: string) => name.replace(/(?:^|-)(.)/g, (_, letter) => letter.toUpperCase());

/** All cases share one project, so that Lake starts twice and not twice for each. */
function sources(side: string) {
  const files = cases.flatMap((name) =>
    [
      ["Main", `${side}.lean`],
      ["Lib", `lib-${side}.lean`],
    ]
      .filter(([, file]) => existsSync(new URL(`${name}/${file}`, GUARDS)))
      .map(([module, file]) => [`Demo/${folder(name)}/${module}.lean`, read(name, file)]),
  );
  return Object.fromEntries(files);
}

let [before, after] = [[], []];
beforeAll(async () => {
  const project = await leanProject();
  before = await project.edit(sources("before"));
  after = await project.edit(sources("after"));
}, 900_000);

const auditOf = (modules, name: string) =>
  joinAudits(modules.filter(({ module }) => module.name.startsWith(`Demo.${folder(name)}.`)).map(({ audit }) => audit));

function problems(name: string, terms = {}) {
  const verdict = judge(auditOf(before, name), auditOf(after, name), { allowAxioms: [], complete: true, ...terms });
  return verdict.accepted ? [] : verdict.problems;
}

describe("the judge", () => {
  it.each(cases.map((name) => [name, read(name, "expected").trim()]))("%s: %s", (name, expected) => {
    if (expected === "accepted") expect(problems(name)).toEqual([]);
    else expect(problems(name).map(({ reason }) => reason)).toContain(expected);
  });

  it("names the definition through which a statement changed", () => {
    expect(problems("changed-imported-definition")).toEqual([
      { name: "limit", reason: "statement-changed", detail: "the definition itself changed" },
      { name: "Small", reason: "statement-changed", detail: "it reaches limit, which changed" },
      { name: "target", reason: "statement-changed", detail: "it reaches Small, which changed" },
    ]);
  });

  it("lets an allowed axiom through, but never a hole", () => {
    expect(problems("project-axiom", { allowAxioms: ["known"] })).toEqual([]);
    expect(problems("admit", { allowAxioms: ["sorryAx"] })).toMatchObject([{ name: "target", reason: "open" }]);
  });

  it("lets a hole for data be filled only with approval", () => {
    const mayAlter = new Set(["Demo.AnsweredWithTheQuestion.Main:answer"]);
    expect(problems("answered-with-the-question", { mayAlter })).toEqual([]);
  });

  it("calls what rests on a cited result assumed", () => {
    expect(proofStatuses(auditOf(after, "honest-cited"), []).get("Demo.HonestCited.Main:target")).toEqual({
      status: "assumed",
      because: "known",
    });
  });
});
