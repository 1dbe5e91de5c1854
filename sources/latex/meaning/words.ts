/** Tells the English words that say what a passage is about from those that any passage may have. */
import type { Piece } from "./pieces.js";

const SMALL_WORDS = new Set(
  `a an the of in on to at by for with from over under into between and or not no if only iff then that this these those
  such is are be been being was it its we our let say said call called define defined definition denote denoted mean
  means also any all each every some two three given as which whose where when will shall can may have has there known
  simply short just sometimes often usually thus so write written above following case resp th st more other both
  one do does assume suppose now either see lemma theorem section situation notation exist exists`.split(/\s+/),
);

/** Words that mathematics uses without defining them, and that a definition may give one more sense. */
const EVERYDAY_WORDS = new Set(
  `set subset element map function number integer positive finite pair family sequence tuple sum product difference
  quotient zero unit constant value point part size length order type form shape class image inverse multiple addition
  subtraction multiplication composition restriction equal equivalent even odd small large smallest largest`.split(
    /\s+/,
  ),
);

export function isContent({ kind, text }: Piece): boolean {
  return kind === "word" && text.length > 1 && !SMALL_WORDS.has(text) && !/\d/.test(text);
}

/** Whether a word makes another notion of the term after it: "quasi-compact", "locally finite". */
export function isModifier({ text }: Piece): boolean {
  return /^(?:quasi|semi|pseudo|anti|pre|co|bi|\w{3,}ly)$/.test(text) && !SMALL_WORDS.has(text);
}

export function isEveryday(stem: string): boolean {
  return EVERYDAY_WORDS.has(stem);
}

/** The stems of the words that say most. Everyday words count only where there are no others. */
export function topicOf(pieces: readonly Piece[]): string[] {
  const stems = [...new Set(pieces.filter(isContent).map(({ stem }) => stem))];
  const telling = stems.filter((stem) => !isEveryday(stem));
  return telling.length > 0 ? telling : stems;
}
