/** Cuts the prose between statements into sentences, and tells by its wording what a sentence does. */
import { placeAt } from "../../source.js";
import type { Paragraph } from "./layout.js";

export interface Sentence {
  /** On one line, and without the commands that only make space. */
  text: string;
  line: number;
}

const SENTENCE_END =
  /(?<=[.?!]\)?)(?<!\b(?:cf|e\.g|i\.e|resp|w\.r\.t|Ch|Sec|Thm|Def)\.)\s+(?=[A-Z\\(])|(?<!\\begin\{\w{1,12}\*?\}[ \t]{0,8})\n[ \t]*\n\s*|\\item\b\s*|\\(?:begin|end)\{(?:itemize|enumerate)\}\s*/g;
const SPACING = /^(?:\\(?:noindent|(?:small|med|big)skip|par)\b\s*)+/;
const WE = String.raw`\b(?:we|let us|let's) (?:(?:will|shall|also|always|now|throughout|tacitly|further|henceforth) )*`;
const ASSUMES = new RegExp(
  [
    String.raw`(?:${WE}|^|[,.] )(?:fix|assume|suppose|identify|work (?:over|in))\b`,
    String.raw`\b(?:is|are|be) (?:always )?(?:assumed (?:to|that)|fixed)\b`,
    String.raw`\bstanding (?:assumption|hypothes[ei]s) (?:is|are)\b`,
    String.raw`(?:^|[,.] |\b(?:section|chapter|paper|book|notes|otherwise|throughout) )(?:all|every) [\w -]{1,40} (?:are|is|will be)\b`,
    String.raw`^(?:throughout|unless|from now on|henceforth)\b[^,]{0,40}, (?!we\b)[\w -]{1,40} (?:are|will be)\b`,
  ].join("|"),
  "i",
);
const NAMES = new RegExp(
  [
    String.raw`\b(?:let \$|denote[sd]?\b|stands? for\b)`,
    String.raw`\bby [^.,]{1,60},? ${WE}mean\b`,
    String.raw`${WE}(?:write|use the (?:letter|symbol|notation)) \$`,
    String.raw`\$ (?:is|are|will be|shall be) (?:always )?an?\b`,
  ].join("|"),
  "i",
);
const FIXES_LETTERS = /^(?:(?:now|next|first),? )?(?:let us fix|we (?:now )?fix|fix|let|suppose|assume) (?!us\b)/i;
const PASSING =
  /\b(?:proof|(?<!for )example|exercise|recall|occasionally|sometimes|we (?:will |shall )?(?:prove|show|discuss|study|see|explain)|goal|aim)\b/i;

/** The sentences of a paragraph. A list that a sentence opens belongs to it, unless `itemsApart`. */
export function sentencesOf({ file, text, lines }: Paragraph, itemsApart: boolean): Sentence[] {
  const sentences: Sentence[] = [];
  let from = 0;
  let line = 0;
  const endAt = (to: number): void => {
    const written = text.slice(from, to);
    const words = written.trimStart().replace(SPACING, "");
    const offset = from + written.length - words.length;
    while ((lines[line + 1]?.at ?? Number.POSITIVE_INFINITY) <= offset) line++;
    const { at, start } = lines[line] as Paragraph["lines"][number];
    if (words)
      sentences.push({ text: words.replace(/\s+/g, " ").trimEnd(), line: placeAt(file, start + offset - at).line });
  };
  let openLists = 0;
  for (const { index, 0: gap } of text.matchAll(SENTENCE_END)) {
    const closesList = openLists > 0 && gap.startsWith("\\end");
    if (closesList) openLists--;
    if (!itemsApart && gap.startsWith("\\begin")) openLists++;
    if (openLists > 0) continue;
    endAt(closesList ? index + gap.length : index);
    from = index + gap.length;
  }
  endAt(text.length);
  return sentences;
}

/** "We fix a field", "All rings are commutative". */
export function assumes(text: string): boolean {
  return ASSUMES.test(text.replace(/\s+/g, " "));
}

/** "$k$ is a field", "We write $G$ for the group". */
export function names(sentence: string): boolean {
  return NAMES.test(sentence);
}

/** "Let $G$ be a group". */
export function fixesLetters(sentence: string): boolean {
  return FIXES_LETTERS.test(sentence);
}

/** "Fix a field $k$", which is meant to last, as "fix some $n$" in an argument is not. */
export function fixesSetting(sentence: string): boolean {
  return fixesLetters(sentence) && /\bfix,? (?:once and for all,? )?(?:an?|two) \w/i.test(sentence);
}

/** A sentence about the argument at hand, or about what the text is going to do, says nothing of later statements. */
export function isPassing(sentence: string): boolean {
  return PASSING.test(sentence);
}
