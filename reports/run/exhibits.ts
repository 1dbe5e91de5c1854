/** The targets that await approval, as text. What an earlier target has shown is only named. */
import type { Excerpt } from "../../core/formalize/book.js";
import type { Exhibit, FormalizeReport, Notion, Quoted } from "../../core/formalize/report.js";
import { placeOf } from "../../core/graph/graph.js";

function indented(text: string): string {
  return text.trim().replace(/^/gm, "    ");
}

/** One line of a source may state several conventions. */
function keyOf({ place, text }: Excerpt): string {
  return `${place} ${text}`;
}

export class ExhibitWriter {
  private readonly definitions: Map<string, Quoted>;
  private readonly notions: Map<string, Notion>;
  // These are kept apart, since a blueprint often gives an item and a declaration one name.
  private readonly shownConventions = new Set<string>();
  private readonly shownNotions = new Set<string>();
  private readonly shownDefinitions = new Set<string>();

  constructor({ definitions, notions }: FormalizeReport) {
    this.definitions = new Map(definitions.map((definition) => [definition.name, definition]));
    this.notions = new Map(notions.map((notion) => [notion.item, notion]));
  }

  write({ source, statements, retelling, conventions, notions, reaches }: Exhibit): string {
    const above = new Set([
      ...conventions.filter((one) => this.shownConventions.has(keyOf(one))).map(({ place }) => place),
      ...notions.filter((item) => this.shownNotions.has(item)),
      ...reaches.filter((name) => this.shownDefinitions.has(name)),
    ]);
    const lines = ["The source says:", indented(source), "The project says:", ...statements.map(indented)];
    if (retelling) lines.push("A model that has not seen the source reads that as:", indented(retelling));
    for (const convention of conventions) lines.push(...this.convention(convention));
    for (const item of notions) lines.push(...this.notion(item));
    for (const name of reaches) {
      if (!this.shownDefinitions.has(name)) lines.push(...this.definition("It reaches", name));
    }
    if (above.size > 0) lines.push(`These apply too, and are shown above: ${[...above].join(", ")}.`);
    return lines.join("\n");
  }

  private convention(convention: Excerpt): string[] {
    if (this.shownConventions.has(keyOf(convention))) return [];
    this.shownConventions.add(keyOf(convention));
    return [`A convention holds (${convention.place}):`, indented(convention.text)];
  }

  private definition(lead: string, name: string): string[] {
    const definition = this.definitions.get(name);
    if (!definition) return [];
    this.shownDefinitions.add(name);
    return [`${lead} ${name} (${placeOf(definition)}):`, indented(definition.text)];
  }

  /** A definition of the source, and under it what stands for it. */
  private notion(item: string): string[] {
    const notion = this.notions.get(item);
    if (!notion || this.shownNotions.has(item)) return [];
    this.shownNotions.add(item);
    const { place, text, ours, library } = notion;
    const lines = [`The source defines ${item} (${place}):`, indented(text)];
    for (const name of ours) lines.push(...this.definition("Ours is", name));
    for (const { name, type } of library) lines.push(`The library's is ${name}:`, indented(type));
    if (ours.length + library.length === 0) lines.push("Nothing in the project stands for it.");
    return lines;
  }
}
