// The search at one hole of a declaration. It finds a script for each of the hole's goals, and writes them down in the
// hole's place, with every other hole left as it is.
import type { CheckOutcome } from "../../../core/outcome.js";
import type { OpenHole } from "../../../core/prove/patch.js";
import { VALUE_NOTE } from "../../progress.js";
import { isUnusedArgumentWarning, isUnusedVariableWarning } from "../syntax/messages.js";
import { bulleted, firstOf, linesOf, onAllGoals, oneLine, type Script } from "./script.js";
import { ProofSearch } from "./search.js";
import type { GoalSession, Hole } from "./session.js";
import { spellings } from "./spelling.js";

const OTHER_GOAL_HEARTBEATS = 10_000;
/** How many more proofs are tried for one that adds no warning. */
const QUIETER_TRIES = 2;
const MOST_CLEARED_VARIABLES = 4;
const MOST_NAMED_TACTICS = 12;

export interface FillTask {
  /** The command's text up to the body. */
  head: string;
  body: string;
  effort: number;
  /** Names that an earlier proof used, and that a new one may well need. */
  hints?: readonly string[];
  /** Checks a body that may still have holes. */
  tryBody(body: string): Promise<CheckOutcome>;
}

/** What goes in a hole's place, as the ways to continue the command's text from before the hole. */
export type Filling = (lead: string) => string[];

interface Tried {
  filling: Filling;
  warnings: number;
}

export class HoleSearch {
  private readonly lead: string;
  private readonly text: string;
  private readonly rest: string;
  /** The section's variables that a proof may not use, since the declaration does not take them. */
  private readonly outOfBounds: string[] = [];
  private ranOut = false;

  /** The session must be this search's own, since it counts what is spent. */
  constructor(
    private readonly session: GoalSession,
    private readonly hole: Hole,
    private readonly task: FillTask,
  ) {
    const command = Buffer.from(task.head + task.body);
    this.lead = command.toString("utf8", 0, hole.span[0]);
    this.text = command.toString("utf8", ...hole.span);
    this.rest = command.toString("utf8", hole.span[1]);
  }

  async run(): Promise<Filling | undefined> {
    if (this.hole.data) return undefined;
    const found = (await this.resumed()) ?? (await this.withOneScript()) ?? (await this.withScriptForEach());
    return found?.filling;
  }

  /** Why the hole is still open, once `run` has found nothing. */
  account(): OpenHole {
    const { goal, data } = this.hole;
    if (data) return { goal, note: VALUE_NOTE };
    if (/⊢.*\bsorry\b/s.test(goal)) return { goal, note: "It is about a value that is still a hole." };
    const names = [...this.session.tactics].slice(0, MOST_NAMED_TACTICS).join(", ");
    const others = this.session.tactics.size > MOST_NAMED_TACTICS ? " and others" : "";
    const outlook = this.ranOut
      ? "It ran out of effort, so a larger --effort may help."
      : "It has nothing else to try, so a larger --effort will not help.";
    const tried = `The search took ${this.session.steps} steps, with ${names}${others}. ${outlook}`;
    if (this.outOfBounds.length === 0) return { goal, note: tried };
    const variables = this.outOfBounds.map((name) => `\`${name}\``).join(", ");
    const refusal = `a proof that uses the section's variable ${variables} is refused, since it would change the signature`;
    return { goal, note: `${tried} It found one, but ${refusal}.`, refusal };
  }

  /** The tactics after a `stop` are the author's, and may work as they are. */
  private async resumed(): Promise<Tried | undefined> {
    const parked = /^stop\s+(.*)/s.exec(this.text)?.[1];
    if (parked === undefined || /\b(sorry|admit|stop)\b/.test(parked)) return undefined;
    return this.written((lead) => [lead + parked]);
  }

  /** The script is found for the last goal, and must close the others too. */
  private async withOneScript(): Promise<Tried | undefined> {
    const others = this.hole.goals.slice(0, -1);
    let goal = this.hole.goals.at(-1);
    while (goal !== undefined) {
      const known = this.outOfBounds.length;
      const found = await this.quietest(goal, others);
      const culprit = this.outOfBounds[known];
      if (found || culprit === undefined || known === MOST_CLEARED_VARIABLES) return found;
      goal = (await this.session.step(goal, `clear ${culprit}`, OTHER_GOAL_HEARTBEATS)).goals?.[0];
    }
    return undefined;
  }

  /** It ends early where a proof turns out to use one more variable that it may not. */
  private async quietest(goal: number, others: readonly number[]): Promise<Tried | undefined> {
    const cleared = [...this.outOfBounds];
    let best: Tried | undefined;
    let triesLeft = QUIETER_TRIES;
    const search = this.newSearch();
    for await (const script of this.scriptsFor(goal, search)) {
      if (!(await this.closesAll(script, others))) continue;
      const layouts = [linesOf(script)];
      if (others.length > 0) layouts.push(onAllGoals(script));
      if (cleared.length > 0) layouts.push([`clear ${cleared.join(" ")}`, ...linesOf(script)]);
      const tried = await this.writtenAs(layouts);
      if (tried && (!best || tried.warnings < best.warnings)) best = tried;
      if (!best && this.outOfBounds.length > cleared.length) return undefined;
      if (!best) continue;
      if (triesLeft === 0 || best.warnings === 0 || best.warnings <= (await this.warningsBefore())) break;
      triesLeft--;
      search.endSoon();
    }
    return best;
  }

  /** The hole either closes its goals at once, as `stop` does, or is run once for each, as after `<;>`. */
  private async withScriptForEach(): Promise<Tried | undefined> {
    if (this.hole.goals.length < 2) return undefined;
    const scripts: Script[] = [];
    for (const goal of this.hole.goals) {
      const { value: script } = await this.scriptsFor(goal).next();
      if (!script) return undefined;
      scripts.push(script);
    }
    return this.writtenAs([bulleted(scripts), firstOf(scripts)]);
  }

  private newSearch(): ProofSearch {
    return new ProofSearch(this.session, this.task.effort, this.task.hints);
  }

  private async *scriptsFor(goal: number, search = this.newSearch()): AsyncGenerator<Script, undefined> {
    yield* search.proofs(goal);
    this.ranOut ||= search.isSpent;
    return undefined;
  }

  private async closesAll(script: Script, goals: readonly number[]): Promise<boolean> {
    for (const goal of goals) {
      const step = await this.session.step(goal, oneLine(script), OTHER_GOAL_HEARTBEATS);
      if (step.goals?.length !== 0) return false;
    }
    return true;
  }

  private writtenAs(layouts: readonly string[][]): Promise<Tried | undefined> {
    const { head } = this.task;
    const { tactic } = this.hole;
    return this.written((lead) => layouts.flatMap((lines) => spellings(lines, { lead, head, tactic })));
  }

  /** Finds the first spelling that checks, and puts it first. */
  private async written(filling: Filling): Promise<Tried | undefined> {
    const { head, tryBody } = this.task;
    for (const [place, start] of filling(this.lead).entries()) {
      const outcome = await tryBody(start.slice(head.length) + this.rest);
      if (outcome.kind === "checked")
        return { filling: (lead) => filling(lead).slice(place), warnings: countWarnings(outcome) };
      const culprit = outcome.kind === "failed" && outcome.code === "changes-signature" && outcome.culprit;
      if (culprit && !this.outOfBounds.includes(culprit)) this.outOfBounds.push(culprit);
    }
    return undefined;
  }

  private async warningsBefore(): Promise<number> {
    return countWarnings(await this.task.tryBody(this.task.body));
  }
}

/** The statement's unused variables are reported whatever the proof, and the checker strikes out unused arguments. */
function countWarnings(outcome: CheckOutcome): number {
  const warnings = outcome.kind === "checked" ? outcome.proof.warnings : [];
  return warnings.filter((warning) => !isUnusedVariableWarning(warning) && !isUnusedArgumentWarning(warning)).length;
}
