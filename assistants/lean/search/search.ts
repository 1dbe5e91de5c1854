// The search for a proof without a model. A closer is a tactic that may finish a goal, and a move is one that turns it
// into cases, all of which must then be proved. All that could be tried on any goal waits in one agenda, and the cheapest
// goes first: its cost is its own price and those of the moves that led to its goal.
//
// Of a move's cases only one is searched at a time, so a move that leads nowhere wastes little. Goals that read the same
// are one goal, whichever moves led to them. The search ends when its heartbeats are spent, or the agenda is empty.
import { type Action, textOf } from "./action.js";
import { Agenda } from "./agenda.js";
import { cheapClosers, costlyClosers, hasFacts, instantClosers } from "./closers.js";
import { type Derivation, writtenDown } from "./derivation.js";
import { analogyClosers, hintedClosers, lemmaClosers, pointwiseClosers, ruleClosers } from "./lemma-closers.js";
import { loopMoves, MetLoops } from "./loops.js";
import {
  applications,
  chainings,
  definitionMoves,
  derivations,
  exposure,
  introduction,
  rewrites,
  splittings,
  structuralMoves,
} from "./moves.js";
import { type NamedGoal, withNames } from "./names.js";
import type { Script } from "./script.js";
import type { GoalSession, GoalShape } from "./session.js";

/** The thousands of heartbeats at an effort of 1. Every tactic costs more on a larger goal, which therefore gets more. */
const HEARTBEATS = {
  least: 20_000,
  most: 45_000,
  forEachPart: 400,
  forEachDefinition: 5000,
  // A search earns more as it goes: for a loop, and for a proved case of a move that loses nothing.
  forEachLoop: 12_000,
  forEachSureCase: 4000,
  ceiling: 60_000,
  forBetterProof: 4000,
};
const NAME_HEARTBEATS = 1500;
const RETRY = { factor: 3, price: 1.5 };
/** A move whose case has been proved is likelier to be right, so its next case waits less. */
const PROGRESS_DISCOUNT = 0.4;
const SUPERSEDED_DELAY = 1.2;
const MOST_CASES = 8;
const LEMMAS_PER_GOAL = 40;
const ANALOGIES_PER_GOAL = 4;
/** What each look into the library waits for. */
const PRICES = {
  exact: 0,
  apply: 1.1,
  rewrite: 1,
  split: 0.8,
  derive: 1.4,
  unfold: 2.2,
  relevant: 2,
  analogy: 1.5,
  pointwise: 1.2,
  define: 0,
};

interface GoalNode extends NamedGoal {
  cost: number;
  /** The goal that it first came of. */
  parent?: GoalNode;
  /** One of the moves that led to it was an induction. No path has two. */
  inducted: boolean;
  /** The move that led to it, if that and all before it left one case. It then stays open, as the root does. */
  onlyCaseOf?: OpenMove;
  /** The highest limit that each tactic has been run with. */
  tried: Map<string, number>;
  /** The moves that wait for its proof. */
  waiting: OpenMove[];
  /** A move that loses nothing has been made on it. */
  superseded?: boolean;
  proof?: Derivation;
}

interface OpenMove {
  node: GoalNode;
  action: Action;
  /** The cost of the move itself, and that of its cases. */
  madeAt: number;
  cost: number;
  /** The cases that are not yet searched, and the proofs of those after them. */
  goals: number[];
  proofs: Derivation[];
}

interface Task {
  node: GoalNode;
  cost: number;
  run(): Promise<void>;
}

/** `grind` refuses a whole list for one name that it cannot use, and the first line of its message says which. */
function refusedName({ head, names }: Action, said: string): string | undefined {
  const [firstLine] = said.split("\n");
  const named = head === "grind" ? names?.filter((name) => firstLine?.includes(name)) : undefined;
  return named?.sort((a, b) => b.length - a.length)[0];
}

/** What `intro` leaves is tried with the same closers, and mostly with the same result. */
function postponed(action: Action): Action {
  return { ...action, price: action.price + 2 };
}

/** It is tried at once, though what it leaves still waits. */
function hastened({ price, toll, ...action }: Action): Action {
  return { ...action, price: 0, toll: toll === undefined ? undefined : toll + price / 2 };
}

/** Beside an exposure, other moves mostly lead to the same goals in other words. */
function discouraged(action: Action): Action {
  return action.toll === undefined ? action : { ...action, toll: action.toll + SUPERSEDED_DELAY };
}

function allowanceFor({ size, definitions }: GoalShape): number {
  const { least, most, forEachPart, forEachDefinition } = HEARTBEATS;
  const earned = forEachPart * size + forEachDefinition * definitions.filter(({ own }) => own).length;
  return Math.min(most, Math.max(least, earned));
}

function keyOf({ key, locals }: GoalShape): string {
  return `${key} ${locals.map(({ visible }) => Number(visible)).join("")}`;
}

/** Whether a proof of the goal would still bring the root's nearer. */
function isNeeded(start: GoalNode): boolean {
  const reached = new Set([start]);
  for (const node of reached) {
    if (!node.parent || node.onlyCaseOf) return true;
    for (const move of node.proof ? [] : node.waiting) reached.add(move.node);
  }
  return false;
}

export class ProofSearch {
  private limit = Infinity;
  /** How far the limit may rise. */
  private ceiling = Infinity;
  private readonly agenda = new Agenda<Task>();
  /** The tasks of goals that nothing waited for when their turn came. A later move may lead to one of those again. */
  private readonly shelved: Task[] = [];
  private readonly nodes = new Map<string, GoalNode>();
  private readonly metLoops = new MetLoops();
  /** Proofs of the root that are not yet given out. The root stays open, since a proof may be turned down. */
  private readonly found: Derivation[] = [];

  constructor(
    private readonly session: GoalSession,
    private readonly effort: number,
    /** Words that may name useful lemmas or definitions. */
    private readonly hints: readonly string[] = [],
  ) {}

  /** Proofs, cheapest first. The caller takes the next if one does not survive being written down. */
  async *proofs(goal: number): AsyncGenerator<Script> {
    const shape = await this.session.describe(goal);
    if (!shape) return;
    this.limit = this.session.spent + allowanceFor(shape) * this.effort;
    this.ceiling = this.session.spent + HEARTBEATS.ceiling * this.effort;
    const named = await withNames(this.session, goal, shape);
    const root: GoalNode = { ...named, cost: 0, inducted: false, tried: new Map(), waiting: [] };
    this.nodes.set(keyOf(shape), root);
    // A proof of one plain tactic reads best, so all of those go before any move.
    const plain = cheapClosers(shape).map(hastened);
    this.offer(root, 0, exposure(shape).length > 0 ? plain.map(discouraged) : plain);
    this.later(root, 0, async () => hintedClosers(shape, await this.knownHints(goal)));
    this.open(root);
    while (!this.isSpent) {
      const task = this.agenda.takeCheapest();
      if (!task) return;
      if (isNeeded(task.node)) await task.run();
      else if (!task.node.proof) this.shelved.push(task);
      for (const proof of this.found.splice(0)) yield await writtenDown(this.session, goal, proof);
    }
  }

  get isSpent(): boolean {
    return this.session.spent >= this.limit;
  }

  /** For a caller that has a proof, and only hopes for a better one. */
  endSoon(): void {
    this.limit = Math.min(this.limit, this.session.spent + HEARTBEATS.forBetterProof);
    this.ceiling = this.limit;
  }

  private earn(heartbeats: number): void {
    this.limit = Math.min(this.ceiling, this.limit + heartbeats * this.effort);
  }

  private async knownHints(goal: number): Promise<string[]> {
    const known: string[] = [];
    for (const name of this.hints) {
      if ((await this.session.step(goal, `have := @${name}`, NAME_HEARTBEATS)).goals) known.push(name);
    }
    return known;
  }

  private offer(node: GoalNode, from: number, actions: readonly Action[]): void {
    for (const action of actions) {
      const cost = from + action.price;
      this.agenda.add({ node, cost, run: () => this.attempt(node, action, cost) });
    }
  }

  /** Offers actions that take some work to choose. */
  private later(node: GoalNode, price: number, choose: () => Promise<Action[]>): void {
    const cost = node.cost + price;
    this.agenda.add({ node, cost, run: async () => this.offer(node, cost, await choose()) });
  }

  /** Puts all that may be tried on a new goal on the agenda. */
  private open(node: GoalNode, isInductionCase = false): void {
    const { session } = this;
    const { goal, shape, cost } = node;
    const named = shape.definitions.filter(({ direct }) => direct);
    if (!node.inducted && named.some(({ recursive }) => recursive))
      this.later(node, 0, () => this.generalizations(node));
    const intro = introduction(shape);
    if (intro.length > 0) {
      this.offer(node, cost, [...intro, ...cheapClosers(shape).map(postponed)]);
      return;
    }
    this.later(node, PRICES.exact, async () => applications(await session.uses(goal, "exact")));
    if (named.some(({ own }) => !own))
      this.later(node, PRICES.define, async () => definitionMoves(await session.uses(goal, "define")));
    this.offer(node, cost, [...exposure(shape), ...cheapClosers(shape), ...costlyClosers(shape)]);
    this.offer(node, cost, structuralMoves(shape, !node.inducted));
    // The facts that resemble the goal fit best before it has been changed, or just after an induction.
    const share = cost < 0.7 ? 0.4 : 1;
    this.later(node, PRICES.apply, async () => applications(await session.uses(goal, "apply")));
    this.later(node, PRICES.unfold * share, async () => applications(await session.uses(goal, "unfold")));
    this.later(node, PRICES.analogy * share, async () => {
      const analogies = await session.analogies(goal, ANALOGIES_PER_GOAL);
      return [...analogyClosers(shape, analogies), ...chainings(shape, analogies)];
    });
    this.later(node, isInductionCase ? 0 : PRICES.relevant * share, async () =>
      lemmaClosers(shape, await session.relevant(goal, LEMMAS_PER_GOAL)),
    );
    this.later(node, PRICES.rewrite, async () => {
      const uses = await session.uses(goal, "rewrite");
      return [...rewrites(uses), ...ruleClosers(shape, uses)];
    });
    this.later(node, PRICES.pointwise, async () => pointwiseClosers(shape, await session.uses(goal, "pointwise")));
    this.later(node, PRICES.split, async () => splittings(await session.uses(goal, "split")));
    if (hasFacts(shape))
      this.later(node, PRICES.derive, async () => derivations(shape, await session.uses(goal, "derive")));
  }

  /** What is due at once still goes first, since a fact that fits the goal as it is makes the shortest proof. */
  private supersede(node: GoalNode): void {
    node.superseded = true;
    this.agenda.delay((task) => task.node === node && task.cost > node.cost, SUPERSEDED_DELAY);
  }

  private async generalizations(node: GoalNode): Promise<Action[]> {
    const moves: Action[] = [];
    for (const loop of this.metLoops.admit(await this.session.loops(node.goal))) {
      this.earn(HEARTBEATS.forEachLoop);
      moves.push(...(await loopMoves(this.session, node, loop, () => this.isSpent)));
    }
    return moves;
  }

  private async attempt(node: GoalNode, action: Action, cost: number): Promise<void> {
    if (action.supersedes && node.superseded)
      return this.offer(node, cost + SUPERSEDED_DELAY, [{ ...action, supersedes: false }]);
    const tactic = textOf(action);
    if ((node.tried.get(tactic) ?? 0) >= action.heartbeats) return;
    node.tried.set(tactic, action.heartbeats);
    const { goals, said, cited, cost: used } = await this.session.step(node.goal, tactic, action.heartbeats);
    if (goals?.length === 0) return this.prove(node, { action, cases: [], cited });
    if (goals && goals.length <= MOST_CASES && action.toll !== undefined) {
      const move: OpenMove = {
        node,
        action,
        madeAt: cost,
        cost: Math.max(cost, node.cost) + action.toll,
        goals,
        proofs: [],
      };
      if (action.supersedes) this.supersede(node);
      return this.agenda.add({ node, cost, run: () => this.advance(move) });
    }
    // `simp` that runs out is mostly in a loop, and `grind` is mostly not.
    if (action.head === "grind" && used >= action.heartbeats)
      this.offer(node, cost, [{ ...action, heartbeats: RETRY.factor * action.heartbeats, price: RETRY.price }]);
    const culprit = refusedName(action, said);
    if (culprit) await this.attempt(node, { ...action, names: action.names?.filter((name) => name !== culprit) }, cost);
  }

  private async prove(node: GoalNode, steps: Omit<Derivation, "goal">): Promise<void> {
    const proof = { ...steps, goal: node.goal, newNames: node.newNames };
    if (!node.parent) {
      this.found.push(proof);
    } else if (!node.proof) {
      node.proof = proof;
      for (const move of node.waiting) await this.advance(move, proof);
    } else if (node.onlyCaseOf) {
      await this.prove(node.onlyCaseOf.node, { action: node.onlyCaseOf.action, cases: [proof] });
    }
  }

  /** Turns to a move's next case. The last is usually the hard one, so it goes first, and its proof is tried on the others. */
  private async advance(move: OpenMove, proof?: Derivation): Promise<void> {
    const { node, action, goals, proofs } = move;
    if (proof) proofs.unshift(proof);
    const cost = proof && move.cost > 0 ? Math.max(0, move.cost - PROGRESS_DISCOUNT) : move.cost;
    const goal = goals.pop();
    if (goal === undefined) return this.prove(node, { action, cases: proofs });
    if (proof && move.cost <= 0) this.earn(HEARTBEATS.forEachSureCase);
    const shape = await this.session.describe(goal);
    if (!shape) return;
    const known = this.nodes.get(keyOf(shape));
    if (known?.proof) return this.advance(move, known.proof);
    if (known) {
      known.waiting.push(move);
      for (const task of this.shelved.splice(0)) this.agenda.add(task);
      return;
    }
    const isInduction = action.head.includes("induction");
    const inducted = node.inducted || isInduction;
    const named = await withNames(this.session, goal, shape);
    const child: GoalNode = { ...named, cost, parent: node, inducted, tried: new Map(), waiting: [move] };
    if (goals.length === 0 && proofs.length === 0 && (!node.parent || node.onlyCaseOf)) child.onlyCaseOf = move;
    this.nodes.set(keyOf(shape), child);
    this.offer(child, cost, action.next?.(child.shape) ?? []);
    if (proof?.cases.length === 0)
      this.offer(child, Math.min(0, cost), [{ ...proof.action, price: 0, toll: undefined }]);
    this.offer(child, move.madeAt, isInduction ? cheapClosers(child.shape).map(hastened) : instantClosers(child.shape));
    this.open(child, isInduction);
  }
}
