import type { Macro } from "../graph/graph.js";

const COMMAND = /\\(?:[A-Za-z@]+|[^A-Za-z@])/g;

/** The macros that a text uses, itself or through other macros. */
export function macrosUsedIn(text: string, macros: readonly Macro[] = []): Macro[] {
  const byName = new Map(macros.map((macro) => [macro.name, macro]));
  const names = new Set(text.match(COMMAND));
  for (const name of names) {
    for (const inner of byName.get(name)?.body.match(COMMAND) ?? []) names.add(inner);
  }
  return [...names].flatMap((name) => byName.get(name) ?? []);
}

/** A macro with its parameters, and what it stands for: `\abs{#1} = |#1|`. */
export function describeMacro({ name, parameters, optional, body }: Macro): string {
  const written = Array.from({ length: parameters }, (_, at) =>
    at === 0 && optional !== undefined ? `[#1=${optional}]` : `{#${at + 1}}`,
  );
  return `${name}${written.join("")} = ${body}`;
}
