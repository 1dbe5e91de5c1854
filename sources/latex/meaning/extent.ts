/** Reads how far a convention says that it holds: "throughout this section", "until the end of Chapter 3". */
import { labelOf } from "../events.js";
import { chapterOf, documentOf, enclosing, type Layout, type Section } from "./layout.js";

const UNIT =
  "(subsubsection|subsection|section|chapter|part|appendix|paper|article|document|book|notes?|text|thesis|work)";
const DURING = String.raw`\b(?:throughout|in|(?:for|in|throughout) the (?:rest|remainder) of|until the end of|for)\s`;
const THIS_UNIT = new RegExp(String.raw`${DURING}(?:this|these|the present|the whole|the entire)\s${UNIT}\b`, "i");
const THE_UNIT = new RegExp(String.raw`\b(?:throughout|(?:rest|remainder|end) of)\sthe\s${UNIT}\b`, "i");
const LABELLED_UNIT =
  /\b(?:throughout|(?:rest|remainder|end) of)\s(?:[A-Za-z]{1,13}[\s~]|\\S\s?)?\\[A-Za-z]{0,5}ref\{([^{}]{1,200})\}/i;
const ONWARDS =
  /\b(?:from (?:now|here) on|henceforth|in what follows|in the sequel|(?:will|shall|we) throughout|standing (?:assumption|hypothes[ei]s)|unless (?:\w+ )?(?:otherwise|stated))\b|^throughout\b|\bthroughout[,.]/i;
const NAMED_REFERENCE = /\b(chapter|section|subsection)[\s~]\\ref\{([^{}]{1,200})\}/gi;

export class Extents {
  /** For each document, how often each word for a part, such as "chapter", refers to a heading of each level. */
  private readonly usage = new Map<Section, Map<string, number>>();

  constructor(private readonly layout: Layout) {
    for (const block of layout.blocks) {
      if (block.kind !== "paragraph") continue;
      const document = documentOf(block.section);
      const counts = this.usage.get(document) ?? new Map<string, number>();
      this.usage.set(document, counts);
      for (const [, word = "", label = ""] of block.text.matchAll(NAMED_REFERENCE)) {
        const key = `${word.toLowerCase()} ${this.labelled(label, block.section)?.level}`;
        counts.set(key, (counts.get(key) ?? 0) + 1);
      }
    }
  }

  /** The section that `text`, which stands in `section`, says that it holds in. */
  statedIn(text: string, section: Section): Section | undefined {
    const words = text.trim().replace(/\s+/g, " ");
    const label = LABELLED_UNIT.exec(words)?.[1];
    const labelled = label === undefined ? undefined : this.labelled(label, section);
    if (labelled) return labelled;
    const unit = (THIS_UNIT.exec(words) ?? THE_UNIT.exec(words))?.[1];
    if (unit) return this.unitAround(unit.toLowerCase(), section);
    if (!ONWARDS.test(words)) return undefined;
    return isFrontMatter(chapterOf(section)) ? documentOf(section) : chapterOf(section);
  }

  private labelled(label: string, from: Section): Section | undefined {
    return this.layout.sectionNamed(labelOf(label), documentOf(from));
  }

  /** An article's author may call a `\section` a chapter. The way that references are worded shows it. */
  private unitAround(word: string, section: Section): Section {
    const around = enclosing(section);
    const counts = this.usage.get(documentOf(section));
    const uses = ({ level }: Section): number => (counts?.get(`${word} ${level}`) ?? 0) + (level === word ? 0.5 : 0);
    const [likeliest] = around.filter((candidate) => uses(candidate) > 0).sort((a, b) => uses(b) - uses(a));
    if (likeliest) return likeliest;
    if (word === "appendix") return chapterOf(section);
    return word.endsWith("section") ? section : documentOf(section);
  }
}

/** Whether a section is there to state conventions for what is around it. */
export function isForConventions({ title }: Section): boolean {
  return /\b(?:conventions?|notations?|standing assumptions?|set-?up)\b/i.test(title);
}

/** Whether a section comes before the matter itself, as an introduction does. */
function isFrontMatter(section: Section): boolean {
  return /\b(?:introduction|intro|preliminaries|preface)\b/i.test(section.title) || isForConventions(section);
}

/**
 * What a section of conventions says, it says for the part that it stands in. If that part is front matter too, it
 * says it for the part around that.
 */
export function widened(section: Section): Section {
  if (!isForConventions(section)) return section;
  return enclosing(section).find((around) => !isFrontMatter(around)) ?? documentOf(section);
}
