/** A tactic, and a proof of each goal that it leaves. */
export interface Script {
  tactic: string;
  cases: Script[];
}

/** Stands for a space in a long tactic, where its line is broken when it is written down. */
export const CONTINUED = "\n    ";

const LONGEST_ALTERNATIVE = 80;

/** Sequences become lines and cases become bullets; cases that share one short proof are joined with `<;>`. */
export function linesOf({ tactic, cases }: Script): string[] {
  const [first, ...others] = cases.map(linesOf);
  const own = tactic.split(/; |\n/);
  if (!first) return own;
  if (others.length === 0) return [...own, ...first];
  if (first.length === 1 && others.every((lines) => lines.length === 1 && lines[0] === first[0])) {
    return [...own.slice(0, -1), `${own.at(-1)} <;> ${first[0]}`];
  }
  return [...own, ...bulleted(cases)];
}

export function bulleted(cases: readonly Script[]): string[] {
  return cases.flatMap((script) => linesOf(script).map((line, i) => (i === 0 ? "· " : "  ") + line));
}

export function onAllGoals(script: Script): string[] {
  const lines = linesOf(script);
  return lines.length === 1 ? [`all_goals ${lines.join()}`] : ["all_goals", ...lines.map((line) => `  ${line}`)];
}

/** The first of the scripts that closes the goal. One that is too long for a line keeps its own lines. */
export function firstOf(scripts: readonly Script[]): string[] {
  const distinct = new Map(scripts.map((script) => [oneLine(script), script]));
  const alternatives = [...distinct].flatMap(([text, script]) => {
    const lines = text.length <= LONGEST_ALTERNATIVE ? [`${text}; done`] : [...linesOf(script), "done"];
    return lines.map((line, i) => (i === 0 ? "| " : "  ") + line);
  });
  return ["first", ...alternatives];
}

/** The script as one tactic, to try it on another goal. */
export function oneLine({ tactic, cases }: Script): string {
  const rest = cases.map((next) => (cases.length === 1 ? oneLine(next) : `(focus (${oneLine(next)}; done))`));
  const own = tactic.replaceAll(CONTINUED, " ");
  // An open `by` would take the rest of the line as its own.
  return [own.includes(" by ") ? `(${own})` : own, ...rest].join("; ");
}
