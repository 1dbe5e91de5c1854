import { join } from "node:path";
import { execa } from "execa";
import type { Page } from "playwright-core";
import { beforeAll, describe, expect, it } from "vitest";
import { loadGraph } from "../../cli/graph/load.js";
import { type GraphNode, makeNode, type NodeFacts } from "../../core/graph/graph.js";
import { type RenderOptions, renderGraph } from "../../reports/graph/render.js";
import { renderRunGraph } from "../../reports/run/graph.js";
import { holLightPath } from "../support/hol-light.js";
import { boxesOn, usePages } from "../support/pages.js";
import { runReport, theoremReport } from "./samples.js";

const openPage = usePages();
let page: Page;
let jordan: GraphNode[];

beforeAll(async () => {
  jordan = (await loadGraph([join(await holLightPath(), "Jordan/jordan_curve_theorem.ml")])).graph.nodes;
});

async function open(nodes: GraphNode[], options: RenderOptions = { title: "A graph" }, hash = "", width?: number) {
  page = await openPage(await renderGraph({ nodes, warnings: [] }, "html", options), hash, width);
}

const node = (id: string, facts: Partial<NodeFacts> = {}) =>
  makeNode({ id, kind: "theorem", group: "Main", file: "Main.lean", line: 1, ...facts });
const heading = () => page.locator("#panel h2").textContent();
const boxes = (selector: string) => boxesOn(page, selector);
const texts = (selector: string) => page.locator(selector).allTextContents();
const fragment = () => new URL(page.url()).hash;
const focused = () => page.locator(":focus").textContent();
/** Each uses the one before. */
const chain = (length: number) =>
  Array.from({ length }, (_, at) =>
    node(`A:${at}`, { title: `Step number ${at}`, group: `Part ${at % 2}`, uses: at > 0 ? [`A:${at - 1}`] : [] }),
  );
async function overlaps(selector: string) {
  const all = await boxes(selector);
  return all.filter((a, at) =>
    all.slice(0, at).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
  ).length;
}

describe("the graph's page", () => {
  it("opens 1,500 nodes as groups on one screen, which unfold without overlap and fold again", async () => {
    await open(jordan);
    const cards = await boxes(".folded");
    const [canvas] = await boxes("#canvas");
    expect(cards.length).toBe(30);
    expect(
      cards.filter(
        (card) => card.left < 0 || card.right > canvas.right || card.bottom > canvas.bottom || card.width < 100,
      ),
    ).toEqual([]);

    await page.click('[data-group$="SECTION M"]');
    expect(await page.locator(".node").count()).toBe(9);
    expect([await heading(), (await texts("#panel .row")).length]).toEqual(["SECTION M", 9]);
    await page.click(".unfolded .name");
    expect(await page.locator(".node").count()).toBe(0);

    await page.click("#unfold");
    expect(await page.locator(".node").count()).toBe(jordan.length);
    expect([await overlaps(".node rect"), await overlaps(".frame")]).toEqual([0, 0]);
  });

  it("finds a theorem, shows it legibly with its statement, and walks to its neighbours and back", async () => {
    await open(jordan);
    await page.keyboard.press("/");
    await page.keyboard.insertText("jordan_curve_theorem");
    expect(await heading()).toBe("1 result");
    expect(await texts(".groups .id")).toEqual(["jordan_curve_theorem"]);
    await page.keyboard.press("Enter");
    expect(await heading()).toBe("JORDAN_CURVE_THEOREM");
    expect(await page.locator(".statement").textContent()).toContain("simple_closed_curve top2 C");
    expect(await page.locator("section.needs .row").count()).toBe(13);
    await page.click(".node.selected", { trial: true });
    expect((await boxes(".node.selected rect"))[0].height).toBeGreaterThan(15);

    await page.click("section.needs .row:has-text('top2_top')");
    expect(await heading()).toBe("top2_top");
    await page.goBack();
    await expect.poll(heading).toBe("JORDAN_CURVE_THEOREM");
    await page.click("text=Neighbours");
    expect(await page.locator(".node").count()).toBe(14);
  });

  it("zooms and pans, and a drag selects nothing", async () => {
    await open([node("a"), node("b", { uses: ["a"] })]);
    const box = async () => (await boxes('[data-id="a"] rect'))[0];
    const before = await box();
    await page.click("#zoom-in");
    const zoomed = await box();
    expect(zoomed.width / before.width).toBeCloseTo(1.4, 1);
    await page.mouse.move(zoomed.x + 15, zoomed.y + 15);
    await page.mouse.down();
    await page.mouse.move(zoomed.x + 115, zoomed.y + 15, { steps: 2 });
    await page.mouse.up();
    expect((await box()).x - zoomed.x).toBeCloseTo(100, -1);
    expect(await heading()).toBe("Overview");
    await page.mouse.wheel(0, 200);
    await expect.poll(async () => (await box()).width).toBeLessThan(zoomed.width);
  });

  it("shows a run's statuses, costs and reasons", async () => {
    const nodes = [
      node("done", { status: "proved", costUsd: 1.25 }),
      node("stuck", { status: "open", costUsd: 0.5, reason: "omega could not close the goal" }),
      node("waiting", { status: "conditional", uses: ["stuck"], group: "Other" }),
      node("false", { status: "refuted", uses: ["waiting"] }),
      node("cited", { status: "assumed" }),
    ];
    await open(nodes, { title: "Run 12", summary: ["Finished in 4 minutes"] });
    expect(await page.title()).toBe("Run 12");
    expect(await page.locator("#counts").textContent()).toContain("$1.75");
    expect(await page.locator("#panel").textContent()).toMatch(
      /Finished in 4 minutes.*omega could not close the goal/s,
    );
    const fills = await page.$$eval(".node rect", (all) => all.map((rect) => getComputedStyle(rect).fill));
    expect(new Set(fills).size).toBe(5);
    await page.click("#legend >> text=open");
    await page.click("#panel .row");
    expect(await page.locator("#panel").textContent()).toMatch(/^stuck.*\$0\.50.*omega could not close the goal/s);
  });

  it("shows who found a proof, each open goal, and all that rests on a refuted theorem", async () => {
    const nodes = [
      node("easy", { proof: ":= by omega" }),
      node("half", { proof: ":= ⟨rfl, sorry, sorry⟩" }),
      node("wrong", { proof: ":= sorry" }),
      node("user", { uses: ["wrong"], status: "conditional" }),
      node("far", { uses: ["user", "easy"], status: "conditional" }),
      node("unjudged", { proof: ":= sorry" }),
      node("unrelated", { status: "proved" }),
    ];
    const holes = ["⊢ 1 = 1", "⊢ P", "⊢ Q"].map((goal, at) => ({ line: 4, column: at, goal, filled: at === 0 }));
    const theorems = [
      theoremReport("easy", { status: "proved", prover: "anthropic:m" }),
      theoremReport("unjudged", { prover: "tactics" }),
      theoremReport("half", { prover: "tactics", holes }),
      theoremReport("wrong", { status: "refuted", prover: "tactics", proof: ":= by decide" }),
    ];
    page = await openPage(renderRunGraph({ nodes, warnings: [] }, runReport({ theorems })));
    expect(await texts(".node.undermined text")).toEqual(["◐ user", "◐ far"]);
    expect(await page.locator(".node").count()).toBe(6);
    const shown = async (id: string) => {
      await page.click(`[data-id="${id}"]`);
      return page.locator("#panel :is(.found, .goals, .resting) :is(h3, pre, .id):visible").allTextContents();
    };
    expect(await shown("easy")).toEqual(["Proof found by anthropic:m", ":= by omega"]);
    expect(await shown("half")).toEqual([
      "Open goals2",
      "⊢ P",
      "⊢ Q",
      "Partial proof found by tactics",
      nodes[1].proof,
    ]);
    expect(await shown("wrong")).toEqual([
      "Refutation found by tactics",
      ":= by decide",
      "Rests on it2",
      "user",
      "far",
    ]);
    expect(await shown("unjudged")).toEqual([]);
    expect(await shown("far")).toEqual(["Rests on what is refuted1", "wrong"]);
  });

  it("keeps a narrowed view in the address, draws it legibly with titles, and lists it", async () => {
    await open(chain(65), undefined, "#node=A:59");
    await page.click("text=All it needs");
    expect(fragment()).toBe("#needs=A:59");
    await page.reload();
    expect(await heading()).toBe("Everything behind Step number 59");
    expect(await texts("#panel .id")).toEqual(await texts(".node text"));
    expect(await texts(".node text")).toEqual(chain(60).map(({ title }) => title));
    expect((await boxes(".node.selected rect"))[0].height).toBeGreaterThan(19);
    await page.click(".node.selected");
    expect(fragment()).toBe("#needs=A:59&node=A:59");

    await page.click("section.users .row");
    expect([fragment(), await page.locator(".node").count()]).toEqual(["#node=A:60", 65]);
    await page.goBack();
    await expect.poll(() => page.locator(".node").count()).toBe(60);
    await page.fill("#search", "number 64");
    await page.fill("#search", "A:6");
    await page.click("text=Draw only these");
    expect([fragment(), await page.locator(".node").count()]).toEqual(["#matching=A:6", 6]);
  });

  it("can be walked by the keyboard alone, whose focus survives Enter", async () => {
    await open(chain(65), undefined, "#needs=A:64");
    await page.focus("#panel .more");
    await page.keyboard.press("Enter");
    expect(await focused()).toContain("Step number 60");
    await page.keyboard.press("Enter");
    expect([await heading(), await focused()]).toEqual(["Step number 60", "Step number 60"]);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    expect(await focused()).toBe("Step number 59");
    await page.press("#focus >> text=Show all", "Enter");
    expect([fragment(), await focused()]).toEqual(["#node=A:59", "Step number 59"]);
  });

  it.each([
    ["#node=A:7", "No such node", "A:7"],
    ["#needs=%E0%A4%A", "No such node", "\ufffd%A"],
    ["#group=__proto__", "No such group", "__proto__"],
  ])("says that %s names nothing", async (address, title, name) => {
    await open(chain(2), undefined, address);
    expect([await heading(), await texts(".notice code")]).toEqual([title, [name]]);
    await page.click(".groups .row");
    expect([fragment(), await texts("#panel .id")]).toEqual(["#group=Part+0", ["Step number 0"]]);
  });

  it("keeps its legend and tools in a narrow window", async () => {
    const statuses = ["proved", "open", "conditional", "refuted", "assumed"] as const;
    await open(
      statuses.map((status) => node(status, { status })),
      undefined,
      "",
      360,
    );
    const controls = await boxes("#controls button");
    const [main] = await boxes("main");
    expect(controls.filter((box) => box.width > 0 && box.right <= 360 && box.bottom <= main.bottom)).toHaveLength(10);
    expect(await overlaps("#controls button, #canvas")).toBe(0);
  });

  it("keeps source text as text, and opens at the node that its address names", async () => {
    const text = '</script></title><img src="x"><!--script--> %title% $& &amp;';
    const facts = { group: text, statement: text, proof: text, reason: text, title: text, external: [text] };
    await open([node(text, facts)], { title: text, summary: [text] }, `#${new URLSearchParams({ node: text })}`);
    expect([await page.title(), await heading(), await page.locator(".statement").textContent()]).toEqual([
      text,
      text,
      text,
    ]);
    expect(await page.locator("img").count()).toBe(0);
  });

  it("draws a graph with no nodes, from scripts that pass the type checker", async () => {
    await open([]);
    expect(await page.locator("#counts").textContent()).toBe("0 nodes · 0 edges · 0 groups");
    await execa("tsc", ["--project", "reports/graph/browser"], { preferLocal: true });
  });
});
