/** A reteller is asked for a paragraph on each declaration of a change, after its name. This finds one in its reply. */

/** The first word of a line, after any marks of Markdown and any keyword. */
const LEADING_NAME = /^[\s#*`>_-]*(?:\d+[.)]\s[\s*`]*)?(?:(?:theorem|lemma|def)\s+`?)?([^\s`*:,(]+)/;
const LIST_ITEM_OR_HEADING = /^(?:[-*]|#+|\d+[.)])\s|^(?:\*\*|`)[^\s`*]+(?:\*\*|`)+:/;

/** A declaration is written inside its namespace, so the reteller may know only the end of its name. */
function byEnding(names: readonly string[]): Map<string, string | null> {
  const endings = new Map<string, string | null>();
  for (const name of names) {
    const parts = name.split(".");
    for (let from = 1; from < parts.length; from++) {
      const ending = parts.slice(from).join(".");
      endings.set(ending, endings.has(ending) ? null : name);
    }
  }
  for (const name of names) endings.set(name, name);
  return endings;
}

/** What the reply says of each of these declarations. A paragraph that may be about several is given to none. */
export function retoldByName(reply: string, names: readonly string[]): Map<string, string> {
  const endings = byEnding(names);
  const lines = new Map<string, string[]>();
  let current: string[] = [];
  let mayStart = true;
  for (const line of reply.split("\n")) {
    const word = mayStart || LIST_ITEM_OR_HEADING.test(line) ? LEADING_NAME.exec(line)?.[1] : undefined;
    const name = word === undefined ? undefined : endings.get(word.replace(/\.$/, ""));
    if (name !== undefined) current = (name && lines.get(name)) || [];
    if (name) lines.set(name, current);
    current.push(line);
    mayStart = line.trim() === "";
  }
  return new Map([...lines].map(([name, own]) => [name, own.join("\n").trim()]));
}
