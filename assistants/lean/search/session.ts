// A session holds the goals of one declaration inside a checker process, where each goal has a number. It opens with the
// goals at the declaration's holes, and each tactic step adds the goals that it leaves. Earlier goals stay as they were,
// so a search can go back to any. They are lost if the process dies, and the work then starts over.
import { z } from "zod";
import { Span } from "../../../core/project.js";
import type { LeanModule } from "../checker/module.js";
import type { CommandPlace } from "../checker/protocol.js";
import type { Answerer } from "../checker/resident.js";

const Hole = z.object({
  span: Span,
  /** It stands for a tactic, rather than for a term. */
  tactic: z.boolean(),
  /** It stands for a value, rather than for a proof. */
  data: z.boolean(),
  /** As the index shows it. */
  goal: z.string(),
  /** A hole after `<;>` has several. */
  goals: z.array(z.int()),
  texts: z.array(z.string()),
});
export type Hole = z.infer<typeof Hole>;

const Local = z.object({
  name: z.string(),
  /** It can be named in a tactic. */
  visible: z.boolean(),
  /** Its type is a proposition. */
  fact: z.boolean(),
  inTarget: z.boolean(),
  /** The inductive type that it has, if any, and that type's shape. */
  type: z.string().nullable(),
  recursive: z.boolean(),
  constructors: z.int(),
  /** For a structure, whether each field is an equation. */
  fields: z.array(z.boolean()).nullable(),
  /** The library's induction principle for its type, if there is one. */
  principle: z.string().nullable(),
  /** What it must be applied to next: `instance`, `proof`, `Prop`, `Type`, `function` or a type's name. */
  binder: z.string().nullable(),
  /** The constant that its type applies, as it stands and once definitions are unfolded. */
  head: z.string(),
  unfoldsTo: z.string(),
  /** Its type holds an `if` or a `match`. */
  branches: z.boolean(),
  /** Values of one type have the same. It is null for a type or an instance. */
  sort: z.string().nullable(),
});
export type Local = z.infer<typeof Local>;

const GoalShape = z.object({
  locals: z.array(Local),
  /** Names of what `intro` would bring in. */
  binders: z.array(z.string()),
  /** The constant that the target applies, and how many constructors it has if it is an inductive type. */
  head: z.string(),
  constructors: z.int(),
  /** The target holds an `if` or a `match`. */
  branches: z.boolean(),
  /** The target's `binders` and `head` once definitions are unfolded. */
  hiddenBinders: z.array(z.string()),
  unfoldsTo: z.string(),
  /** Where the target asks for a value: terms of the goal that have its type. */
  witnesses: z.array(z.string()),
  /** Goals that read the same have the same key. */
  key: z.string(),
  /** How many different parts the target and the hypotheses have. */
  size: z.int(),
  /** One that is `own` is the project's. One that is `direct` stands in the goal, and not only in another definition. */
  definitions: z.array(
    z.object({
      name: z.string(),
      own: z.boolean(),
      direct: z.boolean(),
      /** How many facts in scope mention it, if it is the project's. */
      lemmas: z.int(),
      recursive: z.boolean(),
      predicate: z.boolean(),
    }),
  ),
});
export type GoalShape = z.infer<typeof GoalShape>;

/** A fact in scope, and how it fits one goal: see `Fit` in the tool's `Library.lean`. */
const Lemma = z.object({
  name: z.string(),
  /** It is in the simp set already. */
  simp: z.boolean(),
  /** It is of this module. */
  own: z.boolean(),
  /** It has the declaration's name in another namespace, or the name of its mirror image. */
  twin: z.boolean(),
  applies: z.boolean(),
  rewrites: z.boolean(),
  rewritesFact: z.boolean(),
  rewritesBack: z.boolean(),
  simplifies: z.boolean(),
  premise: z.string().nullish(),
});
export type Lemma = z.infer<typeof Lemma>;

/** A way to use one fact on a goal: see the tool's `Uses.lean`. */
const Use = z.object({ tactic: z.string(), rule: z.string(), premises: z.int(), score: z.number() });
export type Use = z.infer<typeof Use>;
export type UseKind = "exact" | "apply" | "unfold" | "rewrite" | "split" | "define" | "derive" | "pointwise";

/** A fact that says what the goal says in other words: see the tool's `Analogies.lean`. */
const Analogy = z.object({
  name: z.string(),
  applied: z.string(),
  rules: z.array(z.string()),
  towardsFact: z.array(z.string()),
  towardsGoal: z.array(z.string()),
  score: z.number(),
});
export type Analogy = z.infer<typeof Analogy>;

/** A call of a recursive function with starting values, in texts: see the tool's `Loops.lean`. */
const Loop = z.object({
  /** The function's name. */
  name: z.string(),
  /** The arguments that change from turn to turn. One that `isFree` starts as a variable of the goal. */
  changing: z.array(z.object({ name: z.string(), type: z.string(), start: z.string(), isFree: z.boolean() })),
  /** The call and the target, with a variable for each of those. */
  call: z.string(),
  claim: z.string(),
  /** What may hold of those variables at each turn. */
  guesses: z.array(z.string()),
  /** Where the target equates the call with a value. This call keeps its free starts. */
  equation: z.object({ call: z.string(), value: z.string() }).nullable(),
});
export type Loop = z.infer<typeof Loop>;

const LookUp = z.object({ result: z.unknown(), cost: z.number() });

const StepResult = z.object({
  /** It is null where the tactic fails. */
  goals: z.array(z.int()).nullable(),
  /** In thousands of heartbeats. */
  cost: z.number(),
  /** Lean's message, where it was asked for. */
  said: z.string(),
  /** The constants of the proof, where no goal is left. */
  cited: z.array(z.string()).optional(),
  code: z.literal("unknown-tactic").optional(),
});
export type StepResult = z.infer<typeof StepResult>;

export interface OpenRequest {
  place: CommandPlace;
  text: string;
  /** What comes before it are helpers. */
  commandStart?: number;
  bodyStart: number;
  forbidden: readonly string[];
}

interface SessionOptions {
  seconds: number;
  signal: AbortSignal;
  ownModules(): Promise<string[]>;
}

/** The process died under a session, and its goals with it. */
class SessionLost extends Error {
  constructor(readonly shared: boolean) {
    super();
  }
}

/** Some tactics never look at their heartbeats. One that takes this long is charged for several times its limit. */
const STEP_SECONDS = 20;
/** What is charged, in thousands of heartbeats, for work that Lean does not count. */
const LATE_STEP_FACTOR = 4;
const REQUEST_COST = 6;
const DESCRIPTION_COST = 20;
const LOOK_UP_COST = 40;
/** The first look at the library builds its index. A description looks there too, to count a definition's lemmas. */
const RELEVANCE_SECONDS = 300;
const MOST_TRIES = 2;

let nextSessionNumber = 0;

export class GoalSession {
  holes: Hole[] = [];
  /** Thousands of heartbeats. Unlike seconds, they make a search end at the same point on any machine. */
  spent = 0;
  /** How many tactics have been run, and the first word of each. */
  steps = 0;
  readonly tactics = new Set<string>();
  /** Tactics that the module's imports do not offer. */
  private readonly unknownTactics = new Set<string>();

  constructor(
    private readonly file: LeanModule,
    private readonly resident: Answerer,
    private readonly options: SessionOptions,
    private readonly number = nextSessionNumber++,
  ) {}

  /** The same goals, with an account of its own, so that searches that run side by side do not spend each other's effort. */
  branch(): GoalSession {
    return new GoalSession(this.file, this.resident, this.options, this.number);
  }

  async open(request: OpenRequest): Promise<void> {
    this.holes = z.array(Hole).parse((await this.ask({ op: "open", ...request }, this.options.seconds)) ?? []);
  }

  async close(): Promise<void> {
    await this.resident.request({ op: "close", session: this.number }, STEP_SECONDS);
  }

  async step(goal: number, tactic: string, heartbeats: number): Promise<StepResult> {
    if (this.unknownTactics.has(tactic)) return { goals: null, cost: 0, said: "" };
    // Printing a failure is costly, and only that of `grind` with a list of lemmas is read.
    const explain = tactic.startsWith("grind [");
    const answer = await this.ask({ op: "step", goal, tactic, heartbeats, explain }, STEP_SECONDS);
    const step: StepResult =
      answer === undefined ? { goals: null, cost: LATE_STEP_FACTOR * heartbeats, said: "" } : StepResult.parse(answer);
    if (step.code === "unknown-tactic") this.unknownTactics.add(tactic);
    else this.count(tactic);
    this.spent += step.cost + REQUEST_COST;
    return step;
  }

  async describe(goal: number): Promise<GoalShape | undefined> {
    const request = { op: "describe", goal, ownModules: await this.options.ownModules() };
    this.spent += DESCRIPTION_COST;
    return GoalShape.optional().parse(await this.ask(request, RELEVANCE_SECONDS));
  }

  async relevant(goal: number, limit: number): Promise<Lemma[]> {
    return z.array(Lemma).parse(await this.lookUp({ op: "relevant", goal, limit }));
  }

  /** The likeliest come first. */
  async uses(goal: number, kind: UseKind): Promise<Use[]> {
    return z.array(Use).parse(await this.lookUp({ op: "uses", goal, kind }));
  }

  async analogies(goal: number, limit: number): Promise<Analogy[]> {
    return z.array(Analogy).parse(await this.lookUp({ op: "analogies", goal, limit }));
  }

  async loops(goal: number): Promise<Loop[]> {
    return z.array(Loop).parse(await this.lookUp({ op: "loops", goal }));
  }

  private async lookUp(request: object): Promise<unknown> {
    const { result, cost } = LookUp.parse((await this.ask(request, RELEVANCE_SECONDS)) ?? { result: [], cost: 0 });
    this.spent += cost + LOOK_UP_COST;
    return result;
  }

  private count(tactic: string): void {
    this.steps++;
    this.tactics.add(tactic.replace(/[ ;].*/s, ""));
  }

  /** Gives nothing where the request fails and the process lives on. */
  private async ask(request: object, seconds: number): Promise<unknown> {
    const answer = await this.file.site.machine.cpu(() =>
      this.resident.request({ ...request, session: this.number }, seconds, this.options.signal),
    );
    if (answer.kind === "answered") return answer.result;
    if (!this.resident.canAnswer()) throw new SessionLost(answer.shared ?? false);
    return undefined;
  }
}

/** Gives nothing if the process dies under the work. Where another request may have killed it, there is a second try. */
export async function withGoalSession<T>(
  file: LeanModule,
  request: OpenRequest,
  options: SessionOptions,
  work: (session: GoalSession) => Promise<T>,
): Promise<T | undefined> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    try {
      return await file.withResident(async (resident) => {
        const session = new GoalSession(file, resident, options);
        try {
          await session.open(request);
          return await work(session);
        } finally {
          await session.close();
        }
      });
    } catch (error) {
      if (!(error instanceof SessionLost)) throw error;
      if (!error.shared) break;
    }
  }
  return undefined;
}
