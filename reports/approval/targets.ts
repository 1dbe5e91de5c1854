/**
 * The targets on the page of approval. What the source says is always on the left, and what the project says on the
 * right. A definition is shown under the first target that rests on it, and later targets link to it.
 */
import type { Excerpt } from "../../core/formalize/book.js";
import type { Exhibit, FormalizeReport, Notion, Quoted } from "../../core/formalize/report.js";
import { placeOf } from "../../core/graph/graph.js";
import { latexMarkup, plainMarkup } from "../document.js";
import type { Reference } from "../latex/data.js";
import { escaped } from "../page.js";
import { printable, quoted } from "../text.js";

function anchorOf(kind: "item" | "ours", name: string): string {
  return `${kind}=${encodeURIComponent(printable(name)).replaceAll("%3A", ":")}`;
}

function link(kind: "item" | "ours", name: string): string {
  return `<a href="#${escaped(anchorOf(kind, name))}">${escaped(name)}</a>`;
}

function caption(label: string, note = ""): string {
  return `<h5>${escaped(label)} <small>${escaped(note)}</small></h5>`;
}

function code(text: string): string {
  return `<pre>${escaped(text.trim())}</pre>`;
}

function pair(source: readonly string[], project: readonly string[], anchor?: string): string {
  const id = anchor ? ` id="${escaped(anchor)}"` : "";
  return `<div class="pair"${id}><div class="source">${source.join("")}</div><div class="project">${project.join("")}</div></div>`;
}

export class TargetWriter {
  private readonly definitions: Map<string, Quoted>;
  private readonly notions: Map<string, Notion>;
  private readonly titles: Map<string, string>;
  private readonly targets: Set<string>;
  private readonly shownDefinitions = new Set<string>();
  private readonly shownNotions = new Set<string>();

  constructor(
    private readonly run: string,
    private readonly formalization: FormalizeReport,
  ) {
    const { definitions, notions, catalogue, awaiting } = formalization;
    this.definitions = new Map(definitions.map((definition) => [definition.name, definition]));
    this.notions = new Map(notions.map((notion) => [notion.item, notion]));
    this.titles = new Map(
      catalogue.filter(({ item, title }) => title !== item).map(({ item, title }) => [item, title]),
    );
    this.targets = new Set(awaiting.map(({ item }) => item));
  }

  /** A `\ref` to an item that the page shows leads to it. */
  references(): Reference[] {
    return [...this.targets, ...this.notions.keys()].map((label) => ({ label, href: `#${anchorOf("item", label)}` }));
  }

  contents(): string {
    const entries = [...this.targets].map((item) => `<li>${link("item", item)} ${escaped(this.titleOf(item))}</li>`);
    return `<details><summary>Contents</summary><ol class="contents">${entries.join("")}</ol></details>`;
  }

  entries(): string[] {
    return this.formalization.awaiting.map((exhibit) => this.entry(exhibit));
  }

  private titleOf(item: string): string {
    return this.titles.get(item) ?? "";
  }

  private sourceText(text: string): string {
    return this.formalization.format === "LaTeX" ? latexMarkup(text) : code(text);
  }

  private convention({ place, text }: Excerpt): string {
    return `<div class="convention">${caption("Convention in force", place)}${this.sourceText(text)}</div>`;
  }

  private definition(name: string): string {
    const definition = this.definitions.get(name);
    if (!definition) return "";
    const id = this.shownDefinitions.has(name) ? "" : ` id="${escaped(anchorOf("ours", name))}"`;
    this.shownDefinitions.add(name);
    return `<div${id}>${caption(`Ours: ${name}`, placeOf(definition))}${code(definition.text)}</div>`;
  }

  private notion({ item, place, text, ours, library }: Notion): string {
    this.shownNotions.add(item);
    const counterparts = [
      ...ours.map((name) => this.definition(name)),
      ...library.map(({ name, type }) => caption(`The library's: ${name}`) + code(type)),
    ];
    if (counterparts.length === 0) counterparts.push('<p class="gap">Nothing in the project stands for it.</p>');
    const source = [caption([item, this.titleOf(item)].filter(Boolean).join(": "), place), this.sourceText(text)];
    return pair(source, counterparts, this.targets.has(item) ? undefined : anchorOf("item", item));
  }

  private definitionsOf({ notions, reaches }: Exhibit): string[] {
    const above = [
      ...notions.filter((item) => this.shownNotions.has(item)).map((item) => link("item", item)),
      ...reaches.filter((name) => this.shownDefinitions.has(name)).map((name) => link("ours", name)),
    ];
    const fresh = notions
      .filter((item) => !this.shownNotions.has(item))
      .flatMap((item) => this.notions.get(item) ?? []);
    const parts = fresh.map((notion) => this.notion(notion));
    const ownOnly = reaches.filter((name) => !this.shownDefinitions.has(name)).map((name) => this.definition(name));
    if (ownOnly.length > 0)
      parts.push(pair(['<p class="gap">No definition of the source stands for these.</p>'], ownOnly));
    if (above.length > 0) parts.push(`<p class="above">Shown above: ${above.join(", ")}.</p>`);
    return parts.length > 0 ? ["<h4>The definitions that it rests on</h4>", ...parts] : [];
  }

  private entry(exhibit: Exhibit): string {
    const { item, place, source, statements, conventions, retelling } = exhibit;
    const sourceSide = [
      caption("The source says", place),
      this.sourceText(source),
      ...conventions.map((convention) => this.convention(convention)),
    ];
    const projectSide = [caption("The project says"), ...statements.map(code)];
    if (retelling) {
      const heading = caption("Retold", "by a model that has not seen the source");
      // A retelling quotes code, where typesetting would drop the braces of `{0}` and the backslash of `s \ t`.
      projectSide.push(`<div class="retelling">${heading}${plainMarkup(retelling)}</div>`);
    }
    const name = `${quoted(this.run)} ${quoted(item)}`;
    const commands = [`lemmafleet approve ${name}`, `lemmafleet reject ${name} --reason TEXT`];
    return [
      `<article id="${escaped(anchorOf("item", item))}">`,
      `<h3>${escaped(item)} <span>${escaped(this.titleOf(item))}</span></h3>`,
      pair(sourceSide, projectSide),
      ...this.definitionsOf(exhibit),
      `<p class="commands">${commands.map((command) => `<code>${escaped(command)}</code>`).join(" ")}</p>`,
      "</article>",
    ].join("\n");
  }
}
