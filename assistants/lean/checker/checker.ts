// Lean's fast checker at one declaration. A candidate is put into the text of its command, after its helpers, and a
// resident process elaborates that text in the state which it kept from before the command.
//
// The process's reply is cached on disk, under all that is in scope and the whole request. The run's rules are applied
// to it afterwards, since they change while the reply stays true. A time-out or a crash is never cached.
import type { z } from "zod";
import { withoutMarks } from "../../../core/broken.js";
import { MachineFault } from "../../../core/errors.js";
import { HOLE_AXIOM } from "../../../core/judge/audit.js";
import {
  type CheckOutcome,
  describeFailure,
  type Failure,
  failure,
  type ProcessFailure,
  refusal,
} from "../../../core/outcome.js";
import { type Declaration, type Diagnostic, isExampleName } from "../../../core/project.js";
import { type Candidate, LONGEST_PROOF, type Proof, sameCandidate } from "../../../core/prove/patch.js";
import { render } from "../../../core/prove/splice.js";
import type {
  CheckedLemma,
  Checker,
  CheckOptions,
  CheckRules,
  Completion,
  KnownDeclaration,
  SearchOptions,
} from "../../../workspace/assistant.js";
import { hashOf } from "../../../workspace/hash.js";
import { isProgress } from "../../progress.js";
import { underRules } from "../../rules.js";
import { type BodySearch, fillBody, mendBody } from "../search/body-search.js";
import { findContradiction } from "../search/contradiction.js";
import { findCounterexample } from "../search/counterexample.js";
import { type GoalSession, type OpenRequest, withGoalSession } from "../search/session.js";
import { isHoleWarning, unsolvedGoalsIn } from "../syntax/messages.js";
import { GUARD_POLICY } from "../syntax/policy.js";
import { HOLE_BODY } from "../syntax/problem.js";
import { AS_BEFORE, completeDraft, polishProof } from "./drafts.js";
import { asHelper, withFreeNames, withoutTwins } from "./helpers.js";
import { type LeanModule, withLineFeeds } from "./module.js";
import { CheckReply, type CommandPlace, Faults, LookUpReply, SnippetReply } from "./protocol.js";
import { withoutUnusedArguments } from "./unused-arguments.js";

/** Nobody cites an instance, or a lemma that belongs to the inside of a tactic. */
const NOT_FOR_READERS = /(^|\.)(inst[A-Z]|Tactic\.|Meta\.)/;
const ONE_HOLE = /^:=\s*(by\s+)?sorry$/;
const LOOKUP_SECONDS = 300;
const TIDYING_ROUNDS = 3;
const NO_OWN_HOLE = "its text has no hole to fill: its `sorry` comes from the default of an argument or a field";

/** A bare term or `by` block becomes a whole body. `|x| ≤ y` is a term, and `| x => y` an arm. */
export function wholeBody(body: string): string {
  const text = withLineFeeds(body).trim();
  return /^(:=|\|\s|where\b)/.test(text) ? text : `:= ${text}`;
}

function refutationHead({ name, reference }: Declaration): string {
  return `private theorem _root_.${name}.refutation : ¬ (type_of% ${reference}) `;
}

/** What stands after a declaration's command to refute it. */
export function refutationText(declaration: Declaration, proof: string): string {
  return `\n\n${refutationHead(declaration)}${wholeBody(proof)}\n`;
}

/** The last part of a name, without the quotes that an unusual one has. */
function lastPart(name: string): string {
  if (isExampleName(name)) return "example";
  const quoted = /«([^»]*)»$/.exec(name)?.[1];
  return quoted ?? name.slice(name.lastIndexOf(".") + 1);
}

/** The text that Lean elaborates for a candidate, in the order of its parts. */
interface CandidateText {
  /** The helpers, and the indentation of the command. */
  lead: string;
  /** The command up to its body. */
  head: string;
  body: string;
  /** The rest of the command. */
  tail: string;
}

interface Elaboration {
  outcome: CheckOutcome;
  /** The goals that are left, where the proof has elaborated and is not finished. A macro's hole may show none. */
  goalsLeft?: string[];
  /** The candidate without helpers that are stated already, or without the arguments of `simp` that it does not use. */
  tidier?: Candidate;
}

export class LeanChecker implements Checker {
  readonly statement: string;
  readonly body: string;
  /** In the place of the declaration's command, and just after it. */
  private readonly instead: CommandPlace;
  private readonly after: CommandPlace;
  /** A hash of all that is in scope. */
  private readonly scope: string;
  private readonly tail: string;
  /** Tactic blocks are sensitive to columns, so the command keeps its own. */
  private readonly margin: string;

  constructor(
    private readonly file: LeanModule,
    private readonly declaration: Declaration,
    private readonly rules: CheckRules,
    private readonly ownModules: () => Promise<string[]>,
  ) {
    const { command, body } = declaration;
    const { source, module } = file;
    this.statement = withLineFeeds(source.subarray(command[0], body[0]));
    this.body = withLineFeeds(source.subarray(...body));
    this.tail = withLineFeeds(source.subarray(body[1], command[1]));
    const offset = file.leanOffset(command[0]);
    this.instead = { offset, after: false };
    this.after = { offset, after: true };
    this.scope = hashOf(module.name, module.scope, source.subarray(0, command[1]));
    const lineStart = command[0] === 0 ? 0 : source.lastIndexOf("\n", command[0] - 1) + 1;
    this.margin = " ".repeat([...source.toString("utf8", lineStart, command[0])].length);
  }

  get preamble(): string {
    return withLineFeeds(this.file.source.subarray(0, this.declaration.command[0]));
  }

  async goals(): Promise<string[]> {
    // The index has the goal of a body that is one hole, unless it was too long to keep whole.
    const [only, ...others] = this.declaration.holes ?? [];
    const isKnown = only && others.length === 0 && !only.filled && !only.goal.startsWith("…");
    if (isKnown && ONE_HOLE.test(this.body)) return [only.goal];
    const texts = async (session: GoalSession): Promise<string[]> => session.holes.flatMap((hole) => hole.texts);
    return (await this.withGoals(this.openingAt(this.body), texts)) ?? [];
  }

  async check(candidate: Candidate, options: CheckOptions = {}): Promise<CheckOutcome> {
    if (Math.max(candidate.body.length, candidate.helpers.length) > LONGEST_PROOF) {
      return refusal("too-long", `A proof may have at most ${LONGEST_PROOF} characters.`);
    }
    const { outcome, goalsLeft } = await this.elaborateTidily(this.normalised(candidate), options);
    if (outcome.kind !== "checked") return outcome;
    const [lemma] = outcome.proof.lemmas;
    if (goalsLeft) {
      const message = ["The proof still has a `sorry`.", ...goalsLeft].join("\n\n");
      const unfinished = { ...refusal("hole", message), goals: goalsLeft };
      const { holes, broken } = this.declaration;
      if (lemma || broken || !isProgress(holes, goalsLeft)) return unfinished;
      return { ...unfinished, progress: { ...outcome.proof, holesLeft: goalsLeft.length } };
    }
    return lemma && !options.split ? refusal("hole", `The helper ${lemma} has a \`sorry\`.`) : outcome;
  }

  async complete(given: Candidate, effort: number, options: CheckOptions = {}): Promise<Completion | undefined> {
    if (this.declaration.hole === "data") return undefined;
    const draft = this.normalised(given);
    return completeDraft(this, this.bodySearch(draft, effort, options), draft, options);
  }

  polish(proof: Proof, effort: number): Promise<Proof> {
    return polishProof(this, this.bodySearch(proof, effort, AS_BEFORE), proof);
  }

  async checkLemma(given: string, needed: string): Promise<CheckedLemma | Failure | ProcessFailure> {
    const lemma = asHelper(withoutMarks(withLineFeeds(given)));
    if (!lemma) return refusal("malformed", "Give exactly one named theorem.");
    const candidate = this.normalised({ helpers: `${needed}\n\n${lemma.text}`, body: this.body });
    const { outcome } = await this.elaborateInPlace({ ...candidate, body: this.body }, { anyName: true });
    if (outcome.kind !== "checked") return outcome;
    return outcome.proof.lemmas.length > 0 ? refusal("hole", "Its proof has a `sorry`.") : { ...lemma, kind: "lemma" };
  }

  async refute(proof: string): Promise<CheckOutcome> {
    if (!this.declaration.reference)
      return failure("It cannot be refuted: it has no name, or broken text before it may change what it means.");
    const body = wholeBody(proof);
    const text = { lead: "", head: refutationHead(this.declaration), body, tail: "" };
    return (await this.elaborate({ helpers: "", body }, text, this.after)).outcome;
  }

  async snippet(text: string): Promise<{ kind: "ran"; diagnostics: Diagnostic[] } | ProcessFailure> {
    const reply = await this.askCached({ op: "snippet", text: withLineFeeds(text) }, this.instead, SnippetReply);
    return "diagnostics" in reply ? { kind: "ran", diagnostics: reply.diagnostics } : reply;
  }

  find({ name = "", constants = [], limit }: Parameters<Checker["find"]>[0]): Promise<KnownDeclaration[]> {
    return this.lookUp({ op: "find", words: name.split(/\s+/).filter(Boolean), constants, limit });
  }

  nearest(name: string, limit: number): Promise<KnownDeclaration[]> {
    return this.lookUp({ op: "nearest", name, limit });
  }

  async relevant(limit: number): Promise<KnownDeclaration[]> {
    const ranked = await this.withGoals(this.openingAt(this.body), async (session) => {
      const goal = session.holes[0]?.goals[0];
      return goal === undefined ? [] : session.relevant(goal, 2 * limit);
    });
    const names = (ranked ?? []).map(({ name }) => name).filter((name) => !NOT_FOR_READERS.test(name));
    return this.lookUp({ op: "statements", names: names.slice(0, limit) });
  }

  async search(effort: number, { partly, onOpenHole }: SearchOptions = {}): Promise<Proof | undefined> {
    const search = this.bodySearch({ helpers: "", body: this.body }, effort);
    const { broken } = this.declaration;
    const filled = await (broken ? mendBody(search, withLineFeeds(broken.body)) : fillBody(search));
    for (const hole of filled?.open ?? []) onOpenHole?.(hole);
    if (filled?.body === this.body && filled.open.length === 0)
      onOpenHole?.({ goal: "", note: "", refusal: NO_OWN_HOLE });
    if (!filled || filled.body === this.body) return undefined;
    const outcome = await this.check({ helpers: "", body: filled.body });
    if (outcome.kind === "checked") return outcome.proof;
    return partly && outcome.kind === "failed" ? outcome.progress : undefined;
  }

  async counterexample(): Promise<string | undefined> {
    if (!this.declaration.reference) return undefined;
    const head = refutationHead(this.declaration);
    const request: OpenRequest = {
      place: this.after,
      text: head + HOLE_BODY,
      bodyStart: Buffer.byteLength(head),
      forbidden: [this.declaration.name],
    };
    const passes = async (proof: string): Promise<boolean> => (await this.refute(proof)).kind === "checked";
    return this.withGoals(request, (session) => findCounterexample(session, passes));
  }

  /** Whether one tactic closes the first hole within so many thousand heartbeats. */
  async isClosedBy(tactic: string, heartbeats: number): Promise<boolean> {
    const step = await this.withGoals(this.openingAt(this.body), async (session) => {
      const goal = session.holes[0]?.goals[0];
      return goal === undefined ? undefined : session.step(goal, tactic, heartbeats);
    });
    return step?.goals?.length === 0;
  }

  contradiction(): Promise<string | undefined> {
    return this.withGoals(this.openingAt(this.body), findContradiction);
  }

  private normalised({ helpers, body }: Candidate): Candidate {
    const plain = { helpers: withoutMarks(withLineFeeds(helpers)).trim(), body: withoutMarks(wholeBody(body)) };
    return plain.helpers ? withFreeNames(plain, this.file.source.toString()) : plain;
  }

  /** The text before the command. */
  private leadOf(helpers: string): string {
    return this.margin + withLineFeeds(render(this.file.source, this.declaration, { helpers, body: "" }).helpers);
  }

  private bodySearch({ helpers, body: start }: Candidate, effort: number, options?: CheckOptions): BodySearch {
    const lead = this.leadOf(helpers);
    return {
      head: lead + this.statement,
      body: start,
      effort,
      tryBody: async (body) => (await this.elaborateInPlace({ helpers, body }, options)).outcome,
      withGoals: (body, work) => this.withGoals(this.openingAt(body, lead), work),
      faults: (body) => this.faultsOf(body, lead),
      nearest: async (name, limit) => (await this.nearest(name, limit)).map((known) => known.name),
    };
  }

  /** Asks for the goals at the holes that the declaration has with this body. */
  private openingAt(body: string, lead = this.margin): OpenRequest {
    const head = lead + this.statement;
    return {
      place: this.instead,
      commandStart: Buffer.byteLength(lead),
      text: head + body + this.tail,
      bodyStart: Buffer.byteLength(head),
      forbidden: this.rules.forbidden,
    };
  }

  private withGoals<T>(request: OpenRequest, work: (session: GoalSession) => Promise<T>): Promise<T | undefined> {
    return withGoalSession(this.file, request, { ...this.rules, ownModules: this.ownModules }, work);
  }

  private async faultsOf(body: string, lead: string): Promise<Faults | undefined> {
    const text = lead + this.statement + body + this.tail;
    const request = { op: "faults", place: this.instead, text, commandStart: Buffer.byteLength(lead) };
    const answer = await this.file.ask(request, this.rules.seconds, this.rules.signal);
    return answer.kind === "answered" ? Faults.parse(answer.result) : undefined;
  }

  /** Dropping one argument can leave another unused, or break the proof. */
  private async elaborateTidily(candidate: Candidate, options: CheckOptions): Promise<Elaboration> {
    let best = await this.elaborateInPlace(candidate, options);
    for (let round = 0; round < TIDYING_ROUNDS && best.tidier; round++) {
      const next = await this.elaborateInPlace(best.tidier, options);
      if (next.outcome.kind !== "checked") break;
      best = next;
    }
    return best;
  }

  /** Elaborates the candidate just as it would be spliced into the file. */
  private elaborateInPlace(candidate: Candidate, { anyName }: CheckOptions = {}): Promise<Elaboration> {
    const rendered = render(this.file.source, this.declaration, candidate);
    const text = {
      lead: this.leadOf(candidate.helpers),
      head: this.statement,
      body: withLineFeeds(rendered.body),
      tail: this.tail,
    };
    return this.elaborate(candidate, text, this.instead, anyName);
  }

  private async elaborate(
    candidate: Candidate,
    parts: CandidateText,
    place: CommandPlace,
    anyName = false,
  ): Promise<Elaboration> {
    const { lead, head, body, tail } = parts;
    const text = lead + head + body + tail;
    const bodyEnd = Buffer.byteLength(lead + head + body);
    // Splicing may put white space before the candidate's own body, so its start is counted from its end.
    const bodyStart = bodyEnd - Buffer.byteLength(candidate.body);
    const request = {
      op: "check",
      text,
      commandStart: Buffer.byteLength(lead),
      body: [bodyStart, bodyEnd],
      owner: anyName ? "" : lastPart(this.declaration.name),
    };
    const reply = await this.askCached(request, place, CheckReply);
    if (reply.kind === "failed") {
      const errors = reply.diagnostics.filter(({ severity }) => severity === "error");
      const goals = errors.flatMap(({ message }) => unsolvedGoalsIn(message) ?? []);
      return { outcome: { ...reply, diagnostics: errors, goals } };
    }
    if (reply.kind !== "elaborated") return { outcome: reply };
    // Only for a refutation does the tool list the axiom of a hole.
    if (reply.axioms.includes(HOLE_AXIOM))
      return { outcome: refusal("hole", "A refutation may not rest on anything that has a `sorry`.") };
    const proof: Proof = {
      // A comment after the body is cut off, since it could swallow what the person wrote next on that line.
      body: Buffer.from(text).toString("utf8", bodyStart, reply.bodyEnd),
      helpers: candidate.helpers,
      helperNames: reply.helpers,
      helperKeys: reply.keys.length > 0 ? reply.keys : undefined,
      lemmas: reply.lemmas,
      warnings: reply.diagnostics.map(({ message }) => message).filter((message) => !isHoleWarning(message)),
    };
    const outcome = underRules(proof, reply.uses, reply.axioms, this.rules);
    const tidied = (part: string, start: number): string => {
      const end = start + Buffer.byteLength(part);
      const inside = reply.unused.filter((span) => start <= span[0] && span[1] <= end);
      return withoutUnusedArguments(
        part,
        inside.map(([from, to]) => [from - start, to - start]),
        this.body,
      );
    };
    // Helpers at the margin stand in the text as they are, and so have the same offsets there.
    const isAtMargin = lead.startsWith(proof.helpers);
    const helpers = isAtMargin ? tidied(proof.helpers, 0) : proof.helpers;
    const hasTwins = isAtMargin && reply.twins.length > 0;
    const tidier = hasTwins ? withoutTwins(proof, reply.twins) : { helpers, body: tidied(proof.body, bodyStart) };
    return {
      outcome,
      goalsLeft: reply.hole ? reply.goals : undefined,
      tidier: sameCandidate(tidier, proof) ? undefined : tidier,
    };
  }

  /**
   * The guard's policy is part of the request, and so of the key. That also keeps out the replies that were cached by
   * versions with a weaker guard. The scope would not: a resumed run keeps its stored one.
   */
  private async askCached<T extends { kind: string }>(
    fields: object,
    place: CommandPlace,
    schema: z.ZodType<T>,
  ): Promise<T | ProcessFailure> {
    const { machine } = this.file.site;
    const started = performance.now();
    const request = { ...fields, place, policy: GUARD_POLICY };
    const key = hashOf(this.scope, JSON.stringify(request));
    let reply: T | ProcessFailure | undefined = machine.checkCache.get(key, schema);
    const cached = reply !== undefined;
    if (!reply) {
      const answer = await this.file.ask(request, this.rules.seconds, this.rules.signal);
      reply = answer.kind === "answered" ? schema.parse(answer.result) : answer;
      if (answer.kind === "answered") machine.checkCache.set(key, reply);
    }
    const outcome = ["elaborated", "ran"].includes(reply.kind) ? "checked" : reply.kind;
    machine.observe({ outcome, cached, seconds: (performance.now() - started) / 1000 });
    return reply;
  }

  private async lookUp(fields: object): Promise<KnownDeclaration[]> {
    const answer = await this.file.ask({ ...fields, place: this.instead }, LOOKUP_SECONDS, this.rules.signal);
    if (answer.kind !== "answered") throw new MachineFault(`A search of the library ${describeFailure(answer)}`);
    return LookUpReply.parse(answer.result);
  }
}
