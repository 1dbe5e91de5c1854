import type { SourceFile } from "../source.js";

/** Where an event comes from. */
interface Located {
  file: SourceFile;
  start: number;
}

/** `\begin{name}[title]`. As in the other events, `text` is what the source has there. */
export interface BeginEvent extends Located {
  kind: "begin";
  name: string;
  title: string;
  text: string;
  end: number;
  /** The command that states it again, if it is a `restatable`. */
  restatedBy?: string;
}

export interface EndEvent extends Located {
  kind: "end";
  name: string;
  text: string;
}

export interface HeadingEvent extends Located {
  kind: "heading";
  level: string;
  title: string;
  starred: boolean;
}

/** A command that says something about the statement or proof around it, such as `\label`, `\uses` or `\leanok`. */
export interface AnnotationEvent extends Located {
  kind: "annotation";
  command: string;
  argument: string;
  text: string;
}

/** One piece of a document, as LaTeX would meet it. The `Expander` makes these, and the `DocumentOutline` reads them. */
export type LatexEvent =
  | BeginEvent
  | EndEvent
  | HeadingEvent
  | AnnotationEvent
  | (Located & { kind: "reference"; names: string[]; text: string })
  | (Located & { kind: "text" | "warning"; text: string });

/** A label without the line breaks and indentation that its source may have. */
export function labelOf(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}

export function splitNames(list: string): string[] {
  return list.split(",").map(labelOf).filter(Boolean);
}
