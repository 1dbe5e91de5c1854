import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { instance } from "@viz-js/viz";
import { parse } from "csv-parse/sync";
import { execa } from "execa";
import { afterAll, describe, expect, it } from "vitest";
import { loadGraph } from "../../cli/graph/load.js";
import { makeNode, TheoremGraph } from "../../core/graph/graph.js";
import { renderGraph } from "../../reports/graph/render.js";
import { fixture, idsOf } from "../sources/texts.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "lemmafleet-graph-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const run = (...args: string[]) => execa(process.execPath, [MAIN, "graph", ...args], { cwd: scratch, reject: false });
function saved(name: string, content: string | Buffer) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

describe("lemmafleet graph", () => {
  it("summarizes counts, groups, chain, width and shards", async () => {
    const { stdout, exitCode } = await run(fixture("hol-light/Parity/make.ml"), "--slots", "1");
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/Nodes +7 in 3 groups\n +5 theorems\n +2 definitions/);
    expect(stdout).toMatch(/Longest chain +4 nodes, from evens_RULES to EVENS_SUM\nWidest level +3 nodes, at level 2/);
    expect(stdout).toMatch(/Shards +3 for 5 open theorems and 1 slot/);
    expect(stdout).toMatch(/sums\/SECTION B +2 +0 +0 +0 +1/);
  });

  it("reads a paper as LaTeX, although some of it is literate Agda", async () => {
    mkdirSync(join(scratch, "paper"));
    saved("paper/code.lagda.tex", "\\begin{code}\nmodule code where\n\\end{code}\n");
    saved(
      "paper/main.tex",
      "\\documentclass{article}\n\\begin{document}\n\\begin{theorem}\\label{main}True.\\end{theorem}\n\\end{document}\n",
    );
    expect(JSON.parse((await run("paper", "--json")).stdout).nodes).toMatchObject([{ id: "main" }]);
  });

  it("prints one JSON document, the same for --json, --format json and --output", async () => {
    const source = [fixture("mizar"), "--target", "TWICE:Lm2"];
    const [short, long] = await Promise.all([
      run(...source, "--json"),
      run(...source, "--format", "json"),
      run(...source, "--output", "new/graph.json"),
    ]);
    expect(idsOf(TheoremGraph.parse(JSON.parse(short.stdout)))).toEqual([
      "TWICE:def 1",
      "TWICE:3",
      "TWICE:Lm1",
      "TWICE:Lm2",
    ]);
    expect(long.stdout).toBe(short.stdout);
    expect(readFileSync(join(scratch, "new/graph.json"), "utf8").trim()).toBe(short.stdout);
  });

  it("warns on standard error and still succeeds", async () => {
    saved("partial.ml", 'needs "gone.ml";;\nlet A = TAUT `a`;;');
    expect(await run("partial.ml", "--format", "csv")).toMatchObject({
      exitCode: 0,
      stderr: expect.stringMatching(/^warning: partial\.ml:1: cannot find/),
    });
  });

  it.each([
    [["--target", "lem:evn"], "unknown target lem:evn. Did you mean lem:even?"],
    [["--json", "--format", "csv"], "disagree"],
    [["--format", "png"], "summary, json, csv, dot, svg, html"],
    [["--output", "web.tex"], "could overwrite"],
  ])("exits with 2 for %j", async (args, message) => {
    expect(await run(fixture("blueprint"), ...args)).toMatchObject({
      exitCode: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });
});

describe("loading sources", () => {
  it.each(["hol-light/Parity", "mizar", "blueprint"])(
    "reads %s alike with CRLF and a byte order mark",
    async (name) => {
      const folder = join(scratch, "saved", name);
      cpSync(fixture(name), folder, { recursive: true });
      const clean = await loadGraph([folder]);
      for (const file of readdirSync(folder, { recursive: true }).map((path) => join(folder, String(path)))) {
        if (statSync(file).isFile())
          writeFileSync(file, `\ufeff${readFileSync(file, "utf8").replaceAll("\n", "\r\n")}`);
      }
      expect(await loadGraph([folder])).toEqual(clean);
    },
  );

  it("reads a chapter once, though both it and its root are given", async () => {
    const twice = await loadGraph([fixture("blueprint/chapters/sums.tex"), fixture("blueprint/web.tex")]);
    const once = await loadGraph([fixture("blueprint")]);
    expect(twice.graph).toEqual(once.graph);
    expect(twice.files.map(({ path }) => path).sort()).toEqual(once.files.map(({ path }) => path).sort());
  });

  it("says what is wrong with a file that is no source", async () => {
    const huge = saved("huge.ml", "");
    truncateSync(huge, 65 * 2 ** 20);
    await expect(loadGraph([huge])).rejects.toThrow("limit of 64 MB");
    await expect(loadGraph([join(scratch, "gone.ml")])).rejects.toThrow("gone.ml: no such file or folder");
    await expect(loadGraph([saved("paper.txt", "x")])).rejects.toThrow("paper.txt:1: unknown format");
    await expect(loadGraph([saved("wide.tex", Buffer.from("\\begin", "utf16le"))])).rejects.toThrow(
      "wide.tex:1: this is not UTF-8",
    );
    await expect(loadGraph([saved("ocaml.tex", "let A = TAUT `a`;;")])).rejects.toThrow(
      "ocaml.tex:1: no theorem or definition was found",
    );
    await expect(loadGraph([fixture("mizar"), fixture("blueprint")])).rejects.toThrow("Give sources of one format");
  });

  it.each(["manifest.json", "targets.yaml", "names.txt"])("takes targets from %s", async (list) => {
    const { graph, targets } = await loadGraph([fixture("blueprint")], { targets: [fixture(`targets/${list}`)] });
    expect(targets).toEqual(["lem:even", "lem:add"]);
    expect(idsOf(graph)).toEqual(["def:double", "lem:even", "lem:add"]);
  });

  it.each([
    [
      "typo.json",
      '{"chapters": [\n{"target_theorems": ["lem:add",\n"lem:evn"]}]}',
      "typo.json:3: unknown target lem:evn. Did you mean lem:even?",
    ],
    ["nameless.yaml", "- name: lem:add\n- kind: lemma\n", "nameless.yaml:2: expected a name"],
    ["cut.json", '{"chapters":\n[{"id": 1}', "cut.json:2: this list of targets cannot be read"],
    ["empty.txt", "\n", "empty.txt:1: this file names no target"],
  ])("names the faulty line of %s", async (name, text, message) => {
    await expect(loadGraph([fixture("blueprint")], { targets: [saved(name, text)] })).rejects.toThrow(message);
  });
});

describe("source text in the outputs", () => {
  const texts = [
    "=1+1",
    " @SUM(A1)",
    "-x;=2",
    "+y",
    'a"]; b -> c [x="\\',
    "<b>&alpha; & \\N</b>",
    "bell\u0007\u001b[2J",
  ];
  const nodes = texts.map((text, at) =>
    makeNode({
      id: text,
      kind: "theorem",
      group: text,
      file: text,
      line: 1,
      statement: text,
      uses: texts.slice(0, at),
    }),
  );
  const render = (format: "csv" | "dot" | "svg" | "summary") =>
    renderGraph({ nodes, warnings: [] }, format, { title: texts.join("") });

  it("is never a formula in the CSV", async () => {
    const rows: string[][] = parse(await render("csv"));
    expect(rows.flat().filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
    expect(rows.map(([id]) => id)).toEqual(["id", "'=1+1", "'@SUM(A1)", "'-x;=2", "'+y", ...texts.slice(4)]);
  });

  it("adds no node or edge to the DOT", async () => {
    const drawn = (await instance()).renderJSON(await render("dot")) as { objects: object[]; edges: object[] };
    expect([drawn.objects.length, drawn.edges.length]).toEqual([2 * texts.length, 21]);
  });

  it("is escaped in the SVG", async () => {
    const svg = await render("svg");
    expect(svg).toContain(">&lt;b&gt;&amp;alpha; &amp; \\N&lt;/b&gt;</text>");
    expect(svg).not.toMatch(/<b>|&(?!amp;|lt;|gt;|quot;|#\d+;)/);
  });

  it("does not steer the terminal in the summary", async () => {
    expect((await render("summary")).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  });
});
