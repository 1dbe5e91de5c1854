import { expect, it } from "vitest";
import { formalizeWorkflow } from "../../coordinator/workflows/formalize.js";
import { emptyChange } from "../../core/formalize/change.js";
import { Role } from "../../core/formalize/schema.js";
import { Event } from "../../core/log/event.js";
import { apply } from "../../core/log/fold.js";
import { emptyState } from "../../core/log/state.js";
import { moduleOf, nameOf } from "../../core/project.js";
import { Limits } from "../../core/settings.js";
import { auditOf, definition, entry, item, theorem } from "../core/formalize/samples.js";
import { formalizeSpec, modelsFor } from "../support/runs.js";

const MODEL = { kind: "anthropic", model: "m" };
const approved = { kind: "reviewed", review: { approved: true, findings: [] } };
const refused = { kind: "reviewed", review: { approved: false, findings: ["Too weak."] } };

/** The workflow and the fold, with hand-made audits and results in the place of workers. */
async function formalization(items, pieces, options = {}, spare = []) {
  const blobs = new Map();
  const put = (value) => {
    const id = String(blobs.size).padStart(64, "0");
    blobs.set(id, value);
    return id;
  };
  const snapshot = (records) => {
    const commit = String(blobs.size).padStart(40, "0");
    const modules = [...new Set(records.map(({ id }) => moduleOf(id)))].map((name) => ({
      name,
      file: name,
      imports: ["A"],
    }));
    const index = records.map(({ id, hole }) => [
      id,
      { id, name: nameOf(id), module: moduleOf(id), hole: hole ? "proof" : null, waitsFor: [] },
    ]);
    return {
      commit,
      manifest: put({
        audit: auditOf(records),
        declarations: new Map(index),
        manifest: { commit, modules, unbuilt: [] },
      }),
    };
  };
  const view = {
    now: 0,
    slots: 8,
    builders: 1,
    blobs: { read: async (id) => blobs.get(id), write: async (value) => put(value) },
    trunk: async ({ manifest }) => blobs.get(manifest),
  };
  const state = emptyState();
  const record = (...events) => {
    for (const event of events) apply(state, Event.parse({ run: "r", ...event }), 0);
  };

  const origin = snapshot([]);
  const book = put({
    format: "LaTeX",
    named: true,
    items,
    spare,
    pieces: pieces.map(([module, ...ids]) => ({ module, file: module, items: ids })),
  });
  record(
    {
      type: "submitted",
      key: "r",
      attended: false,
      spec: formalizeSpec(book, options),
      origin: {
        assistant: "lean",
        toolchain: "",
        commit: origin.commit,
        bundle: book,
        dependencies: [],
        head: null,
        untracked: [],
      },
      settings: {
        provers: [MODEL],
        budget: 1e9,
        theoremBudget: null,
        prices: {},
        allowAxioms: [],
        limits: Limits.parse({}),
      },
    },
    { type: "indexed", trunk: origin, seconds: 0 },
  );
  const run = state.runs.get("r")!;
  const plan = async (...first) => {
    record(...first);
    for (let events = first; run.state === "running"; record(...events)) {
      events = await formalizeWorkflow.plan(run, view);
      if (events.length === 0) break;
    }
  };
  const jobOf = (member: string) => [...run.jobs.values()].find(({ members }) => members.has(member))!;
  const hear = async (member: string, outcome) => {
    const lease = { run: "r", job: jobOf(member)?.id ?? "gone", attempt: 1 };
    record({ type: "assigned", ...lease, worker: "w", session: "s" });
    await plan(
      ...(await formalizeWorkflow.handleResult(
        run,
        { ...lease, finding: { kind: "formalize", member, outcome } },
        view,
      )),
    );
  };
  await plan();
  return {
    run,
    plan,
    hear,
    put,
    report: async () => (await formalizeWorkflow.report(run, view)).formalization,
    written: () => ({ kind: "written", change: put(emptyChange("")) }),
    due: () =>
      [...run.jobs.values()]
        .flatMap(({ members }) => [...members])
        .filter((member) => !/^(scan|progress)/.test(member))
        .sort(),
    control: async (action: string, names: string[] = []) =>
      plan(...(await formalizeWorkflow.control(run, { action, names, reason: "No." }, view)).events),
    /** Takes a work through review to a trunk with these records. */
    async land(work: string, author: string, records, change, retelling?: string) {
      const id = put({ ...emptyChange(""), ...change });
      await hear(`${work}/${author}/1`, { kind: "written", change: id });
      if (retelling) await hear(`${work}/reteller/1`, { kind: "retold", retelling: put({ text: retelling }) });
      for (const kind of ["mathematical", "engineering"]) await hear(`${work}/${kind}-reviewer/1`, approved);
      await hear(`${work}/land/1`, {
        kind: "merged",
        parent: run.proving.trunk?.commit,
        trunk: snapshot(records),
        change: id,
        quotes: put({}),
        seconds: 0,
      });
    },
    async refute(...ids: string[]) {
      for (const id of ids) {
        const outcome = {
          kind: "refuted",
          refutation: { id, statement: run.proving.theorems.get(id)?.statement, prover: "p", proof: "by decide" },
        };
        record({
          type: "theorem-reported",
          job: "late",
          attempt: 1,
          result: { kind: "theorem", id, snapshot: run.proving.trunk?.commit, outcome },
        });
      }
      await plan({
        type: "verdict",
        parent: run.proving.trunk?.commit,
        trunk: run.proving.trunk,
        landed: [],
        refuted: ids,
        warnings: [],
        seconds: 0,
      });
    },
  };
}

it("sketches independent groups side by side, and proves without waiting for them", async () => {
  const items = [item("a"), item("b", { cites: ["a"] }), item("c", { cites: ["a"] })];
  const { due, land } = await formalization(items, [
    ["A", "a"],
    ["B", "b"],
    ["C", "c"],
  ]);
  expect(due()).toEqual(["sketch-1/sketcher/1"]);
  await land("sketch-1", "sketcher", [theorem("A:a")], { entries: [entry("a", ["A:a"])] });
  expect(due()).toEqual(["A:a", "sketch-2/sketcher/1", "sketch-3/sketcher/1"]);
});

it("needs both reviewers, counts a verdict once, and bounds revisions", async () => {
  const { run, due, hear, written, control } = await formalization([item("a")], [["A", "a"]]);
  await hear("sketch-1/sketcher/1", written());
  await hear("sketch-1/engineering-reviewer/1", approved);
  await hear("sketch-1/mathematical-reviewer/1", { kind: "lapsed", reason: "it said nothing", draft: null });
  expect(due()).toEqual(["sketch-1/mathematical-reviewer/2"]);
  await hear("sketch-1/mathematical-reviewer/2", refused);
  await hear("sketch-1/sketcher/2", written());
  await hear("sketch-1/mathematical-reviewer/2", approved);
  expect(due()).toEqual(["sketch-1/engineering-reviewer/2", "sketch-1/mathematical-reviewer/3"]);
  await hear("sketch-1/mathematical-reviewer/3", approved);
  await hear("sketch-1/engineering-reviewer/2", refused);
  expect(run).toMatchObject({ state: "finished", reason: "1 of 1 items could not be sketched" });
  await control("requeue");
  expect(due()).toEqual(["sketch-1/sketcher/3"]);
});

it("waits when a role runs out of money, and gives it the same turn once there is more", async () => {
  const { run, due, hear, plan } = await formalization([item("a")], [["A", "a"]]);
  await hear("sketch-1/sketcher/1", { kind: "out-of-budget" });
  expect([run.state, run.reason, due()]).toEqual(["waiting", "the budget has run out", []]);
  expect(run.waitingFor).toBe("budget");
  await plan({ type: "budget-set", nanodollars: 2e9 });
  expect(run.waitingFor).toBeNull();
  expect(due()).toEqual(["sketch-1/sketcher/1"]);
});

const REACHES = { one: ["A:f", "A:g"], two: ["A:f"], three: ["A:f"], other: ["A:g"], main: ["A:f"] };

function recordsWith(f: string) {
  const statement = (name: string, reaches: string[]) => name + (reaches.includes("A:f") ? f : "");
  const theorems = Object.entries(REACHES).map(([name, reaches]) =>
    theorem(`A:${name}`, { reaches, statement: statement(name, reaches) }),
  );
  return [definition("A:f", f), definition("A:g"), ...theorems];
}

async function sketched() {
  const names = ["f", "g", ...Object.keys(REACHES)];
  const made = await formalization(
    names.map((name) => item(name, { target: name === "main" })),
    [["A", ...names]],
  );
  await made.land("sketch-1", "sketcher", recordsWith("wrong"), {
    entries: names.map((name) => entry(name, [`A:${name}`])),
  });
  return made;
}

it("traces refutations to one issue, pauses what reaches their definition, and reopens only that", async () => {
  const { run, due, land, refute } = await sketched();
  await refute("A:one", "A:two");
  expect(run.issues).toMatchObject([{ title: "2 refuted statements share f", about: ["A:f", "A:one", "A:two"] }]);
  expect(due()).toEqual(["A:other", "issue-1/maintainer/1"]);
  const job = run.jobOfMember.get("A:other");

  await land("issue-1", "maintainer", recordsWith("right"), { altered: ["A:f"] });
  expect(run.issues[0].state).toBe("closed");
  expect(due()).toEqual(["A:one", "A:other", "A:three", "A:two"]);
  expect(run.jobOfMember.get("A:other")).toBe(job);
});

it("pays for a target only while it is approved as it stands", async () => {
  const { due, land, control, plan } = await sketched();
  expect(due()).not.toContain("A:main");
  await expect(control("approve", ["mian"])).rejects.toThrow("Did you mean main?");
  await control("approve");
  expect(due()).toContain("A:main");

  await plan({ type: "issue-filed", issue: { title: "f is off by one", body: "", author: "user", about: [] } });
  await land("issue-1", "maintainer", recordsWith("right"), { altered: ["A:f"] });
  expect(due()).not.toContain("A:main");
  await control("approve", ["main"]);
  await control("reject", ["main"]);
  expect(due()).not.toContain("A:main");
  expect(due()).toContain("issue-2/maintainer/1");
});

const ADVISED = { models: modelsFor(Role.options) };
const MANY = Array.from({ length: 60 }, (_, at) => item(`spare${at}`));
const lapsed = { kind: "lapsed", reason: "it said nothing", draft: null };

it("designs a large source once before any sketch, and a small one never", async () => {
  const plan = [[item("a", { kind: "definition" })], [["A", "a"]], ADVISED];
  expect((await formalization(...plan)).due()).toEqual(["sketch-1/sketcher/1"]);
  const { due, hear, put, report } = await formalization(...plan, MANY);
  expect(due()).toEqual(["design-1/designer/1"]);
  await hear("design-1/designer/1", { kind: "designed", design: put({ text: "Count from zero." }) });
  expect(due()).toEqual(["sketch-1/sketcher/1"]);
  expect((await report()).design).toBe("Count from zero.");
});

it("sketches without a design if the designer gives none", async () => {
  const { due, hear, report } = await formalization([item("a", { kind: "definition" })], [["A", "a"]], ADVISED, MANY);
  while (due()[0].startsWith("design")) await hear(due()[0], lapsed);
  expect(due()).toEqual(["sketch-1/sketcher/1"]);
  expect(await report()).toMatchObject({ design: null, stuck: [] });
});

it("has each revision retold before its mathematical review", async () => {
  const { due, hear, written, put } = await formalization([item("a")], [["A", "a"]], ADVISED);
  await hear("sketch-1/sketcher/1", written());
  expect(due()).toEqual(["sketch-1/engineering-reviewer/1", "sketch-1/reteller/1"]);
  await hear("sketch-1/engineering-reviewer/1", approved);
  await hear("sketch-1/reteller/1", { kind: "retold", retelling: put({ text: "It says less." }) });
  await hear("sketch-1/mathematical-reviewer/1", refused);
  await hear("sketch-1/sketcher/2", written());
  expect(due()).toEqual(["sketch-1/engineering-reviewer/2", "sketch-1/reteller/2"]);
  await hear("sketch-1/reteller/2", { kind: "retold", retelling: null });
  expect(due()).toEqual(["sketch-1/engineering-reviewer/2", "sketch-1/mathematical-reviewer/2"]);
});

it("proves and reports an item that a sketcher pulls in, and refuses it a second time", async () => {
  const pieces = [
    ["A", "a"],
    ["B", "b"],
  ];
  const { due, land, report } = await formalization([item("a"), item("b")], pieces, {}, MANY);
  const first = [theorem("A:a"), theorem("A:extra")];
  await land("sketch-1", "sketcher", first, {
    entries: [entry("a", ["A:a"]), entry("spare7", ["A:extra"], { pulled: true })],
  });
  expect(due()).toContain("A:extra");
  expect((await report()).catalogue.map((row) => row.item)).toEqual(["spare7", "a", "b"]);
  const again = land("sketch-2", "sketcher", [...first, theorem("B:b"), theorem("B:again")], {
    entries: [entry("b", ["B:b"]), entry("spare7", ["B:again"], { pulled: true })],
  });
  await expect(again).rejects.toThrow("It is in the catalogue already, as extra");
});

it("shows for approval the retelling of a target as it now stands, and never an earlier one", async () => {
  const { land, plan, report } = await formalization([item("a", { target: true })], [["A", "a"]], ADVISED);
  const records = (shape: string) => [definition("A:f", shape), theorem("A:a", { reaches: ["A:f"] })];
  const retold = async () => (await report()).awaiting.map(({ retelling }) => retelling);
  const mend = async (work: string, shape: string, retelling: string) => {
    await plan({ type: "issue-filed", issue: { title: shape, body: "", author: "user", about: [] } });
    await land(work, "maintainer", records(shape), { altered: ["A:f"] }, retelling);
  };
  const sketch = { entries: [entry("a", ["A:a"])], support: [{ id: "A:f", item: "a" }] };
  await land("sketch-1", "sketcher", records("first"), sketch, "a: It is even.");
  expect(await retold()).toEqual(["a: It is even."]);
  await mend("issue-1", "second", "f: A sum.\n\na: It is odd.");
  expect(await retold()).toEqual(["a: It is odd."]);
  await mend("issue-2", "third", "f: A product.");
  expect(await retold()).toEqual([undefined]);
});

it("shows no retelling of a statement whose definition was mended while its sketch was in review", async () => {
  const items = [item("f", { kind: "definition" }), item("a", { target: true, cites: ["f"] })];
  const pieces = [
    ["A", "f"],
    ["B", "a"],
  ];
  const { land, plan, report } = await formalization(items, pieces, ADVISED);
  await land("sketch-1", "sketcher", [definition("A:f")], { entries: [entry("f", ["A:f"])] }, "f: A sum.");
  await plan({ type: "issue-filed", issue: { title: "Wrong", body: "", author: "user", about: [] } });
  const mended = definition("A:f", "product");
  await land("issue-1", "maintainer", [mended], { altered: ["A:f"] }, "f: A product.");
  const records = [mended, theorem("B:a", { reaches: ["A:f"] })];
  await land("sketch-2", "sketcher", records, { entries: [entry("a", ["B:a"])] }, "a: The sum is even.");
  expect((await report()).awaiting).toMatchObject([{ item: "a", retelling: undefined }]);
});

it("asks for approval again when another constructor stands for a target", async () => {
  const { land, plan, control, report } = await formalization([item("a", { target: true })], [["A", "a"]]);
  const standing = (part: string) => ({ entries: [entry("a", ["A:Even"], { parts: [part] })] });
  await land("sketch-1", "sketcher", [definition("A:Even")], standing("Even.zero"));
  await control("approve", ["Even.zero"]);
  expect((await report()).awaiting).toEqual([]);
  await plan({ type: "issue-filed", issue: { title: "Wrong", body: "", author: "user", about: [] } });
  await land("issue-1", "maintainer", [definition("A:Even")], standing("Even.step"));
  expect((await report()).awaiting).toHaveLength(1);
});

it("keeps apart two definitions of one name, and shows one that stands for the source's without its text", async () => {
  const items = [item("size", { kind: "definition" }), item("a", { target: true, mentions: ["size"] })];
  const pieces = [
    ["A", "size"],
    ["B", "a"],
  ];
  const { land, report } = await formalization(items, pieces);
  const first = [definition("A:size")];
  await land("sketch-1", "sketcher", first, { entries: [entry("size", ["A:size"])] });
  await land("sketch-2", "sketcher", [...first, definition("B:size"), theorem("B:a", { reaches: ["B:size"] })], {
    entries: [entry("a", ["B:a"])],
    support: [{ id: "B:size", item: "a" }],
  });
  expect(await report()).toMatchObject({
    awaiting: [{ reaches: ["B:size"] }],
    notions: [{ item: "size", ours: ["A:size"] }],
    definitions: [
      { name: "B:size", file: "B" },
      { name: "A:size", text: "size, in A" },
    ],
  });
});
