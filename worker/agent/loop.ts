/**
 * Runs one conversation between a model and its tools.
 *
 * All of a conversation's state is in its transcript, and the last step says what comes next. After a reply of the
 * model, its tools are run and their answer is added. After anything else, the limits are checked and the model is
 * called. A conversation that grows long is asked for a summary and restarts from that, as it does from a summary of
 * our own when the server will not take its history.
 *
 * The transcript is saved as a checkpoint after every reply, since replies are what is paid for. A result is never
 * saved: resuming runs the tools of the last reply again, so the result is checked afresh and costs nothing.
 */
import { ZodError } from "zod";
import { InputError } from "../../core/errors.js";
import type { BlobId } from "../../core/project.js";
import { proverLabel } from "../../core/settings.js";
import { type Answer, callsOf, type Reply, type ToolCall, type Transcript, textOf } from "../../core/transcript.js";
import { readTranscript, TranscriptWriter } from "../../core/transcript-store.js";
import type { ModelContext } from "../provers/prover.js";
import { ModelCaller, type RequestRefused } from "./caller.js";
import {
  answersSummaryRequest,
  fallbackSummary,
  idleReplies,
  needsSummary,
  promptOf,
  repetitions,
  turnsTaken,
} from "./history.js";
import type { Prompt } from "./models/client.js";
import { clip, prompt, scrub, tagged } from "./text.js";
import { complain, runCall, type Tool, type ToolEnding, type ToolOutcome } from "./tool.js";

/** A role, at one task. */
export interface Conversation<Result> {
  role: string;
  /** The system prompt. It must be the same for every task of the role, so that the server can cache it. */
  system: string;
  tools: Tool<Result>[];
  /** A function here is not called when a checkpoint holds the task already. */
  task: Transcript["task"] | (() => Promise<Transcript["task"]>);
  /** What must not have changed for a checkpoint to be worth resuming: a theorem's statement, say. */
  subject: string;
  checkpoint: BlobId | null;
  /** Brings back what the tools of a resumed conversation had done outside its transcript. */
  restore?(transcript: Transcript): Promise<void>;
  /** Is called whenever a reply has been answered, and the conversation goes on. */
  onAnswer?(): void;
  /**
   * Reads a reply that calls no tool. If it gives nothing, the model is told to act. A role that has this also works on
   * a server without tools.
   */
  onText?(text: string): Promise<ToolOutcome<Result> | undefined>;
}

export type Limit = "turns" | "time" | "theorem-budget" | "repeats" | "idle" | "refusal" | "context";

/** `words` say how it ended, for people. */
export type ConversationEnding<Result> =
  | { kind: "result"; result: Result; words: string }
  | { kind: "limit"; limit: Limit; words: string }
  /** It can go on from its checkpoint. */
  | { kind: "stopped"; cause: "budget" | "drain" };

const LONGEST_TOOL_RESULT = 16_000;
const MOST_CALLS_PER_REPLY = 16;
const REPETITIONS_TO_WARN = 3;
const REPETITIONS_TO_STOP = 4;
const MOST_IDLE_REPLIES = 3;

/** Runs a conversation to its end, from its checkpoint if it has one. */
export async function converse<Result>(
  conversation: Conversation<Result>,
  context: ModelContext,
): Promise<ConversationEnding<Result> & { transcript: Transcript }> {
  const caller = new ModelCaller(conversation.role, context);
  const transcript = (await resumeTranscript(conversation, context)) ?? (await newTranscript(conversation, context));
  const ending = await new ConversationLoop(conversation, context, caller, transcript).run();
  return { ...ending, transcript };
}

async function resumeTranscript<Result>(
  conversation: Conversation<Result>,
  context: ModelContext,
): Promise<Transcript | undefined> {
  const { role, subject, checkpoint } = conversation;
  if (!checkpoint) return undefined;
  const saved = await readTranscript(checkpoint, context.blobs).catch((error) => {
    if (!(error instanceof ZodError)) throw error;
  });
  if (saved?.role !== role || saved.prover !== proverLabel(context.choice) || saved.subject !== subject) {
    context.log.warn({ checkpoint }, "the checkpoint is of another task or format, so the conversation starts anew");
    return undefined;
  }
  await conversation.restore?.(saved);
  return { ...saved, ending: null };
}

async function newTranscript<Result>(conversation: Conversation<Result>, context: ModelContext): Promise<Transcript> {
  const { role, subject, system, tools } = conversation;
  const { env } = context.setup;
  const task = typeof conversation.task === "function" ? await conversation.task() : conversation.task;
  const advice = context.guidance ? [prompt("guidance"), ...tagged("project_guidance", context.guidance)] : [];
  return {
    format: 1,
    role,
    prover: proverLabel(context.choice),
    subject,
    system,
    tools: tools.map(({ spec }) => spec),
    task: { shared: scrub([...advice, task.shared].join("\n\n"), env), own: scrub(task.own, env) },
    entries: [],
    seconds: 0,
    ending: null,
  };
}

function endAtLimit(limit: Limit, words: string): ConversationEnding<never> {
  return { kind: "limit", limit, words };
}

function appendPrompt(answer: Answer, name: string): void {
  answer.text = `${answer.text}\n\n${prompt(name)}`.trim();
}

/** A method that may end the conversation gives the ending, or nothing if the conversation goes on. */
class ConversationLoop<Result> {
  private readonly writer: TranscriptWriter;

  constructor(
    private readonly conversation: Conversation<Result>,
    private readonly context: ModelContext,
    private readonly caller: ModelCaller,
    private readonly transcript: Transcript,
  ) {
    this.writer = new TranscriptWriter(context.blobs);
  }

  async run(): Promise<ConversationEnding<Result>> {
    let ending: ConversationEnding<Result> | undefined;
    while (!ending) ending = await this.takeStep();
    if (ending.kind !== "stopped") this.transcript.ending = ending.words;
    if (this.transcript.entries.length > 0)
      await this.context.saveCheckpoint(await this.writer.saveWhole(this.transcript));
    return ending;
  }

  private async takeStep(): Promise<ConversationEnding<Result> | undefined> {
    const last = this.transcript.entries.at(-1);
    if (last?.kind === "reply") return this.answerReply(last);
    return this.checkLimits() ?? this.callModel();
  }

  private checkLimits(): ConversationEnding<never> | undefined {
    const { entries: steps, seconds } = this.transcript;
    const { limits } = this.context;
    if (repetitions(steps) >= REPETITIONS_TO_STOP) return endAtLimit("repeats", "the model kept repeating itself");
    if (turnsTaken(steps) >= limits.turns) return endAtLimit("turns", `the limit of ${limits.turns} turns was reached`);
    if (idleReplies(steps) >= MOST_IDLE_REPLIES) {
      return endAtLimit("idle", `${MOST_IDLE_REPLIES} replies in a row tried nothing`);
    }
    if (seconds >= limits.seconds) return endAtLimit("time", `the limit of ${limits.seconds} s was reached`);
    return undefined;
  }

  private async callModel(): Promise<ConversationEnding<never> | undefined> {
    const { transcript } = this;
    const request = promptOf(transcript);
    const outcome = await this.caller.call(request);
    switch (outcome.kind) {
      case "replied":
        transcript.entries.push(outcome.reply);
        transcript.seconds += outcome.seconds;
        await this.context.saveCheckpoint(await this.writer.saveTurn(transcript));
        return undefined;
      case "draining":
        return { kind: "stopped", cause: "drain" };
      case "exhausted":
        if (outcome.budget === "run") return { kind: "stopped", cause: "budget" };
        return endAtLimit("theorem-budget", "what is left of --theorem-budget does not cover another turn");
      default:
        return this.handleRefusedRequest(request, outcome);
    }
  }

  /** Makes the next request simpler, where that can be done: first without its history, and then without tools. */
  private handleRefusedRequest(
    request: Prompt,
    { kind, detail }: RequestRefused,
  ): ConversationEnding<never> | undefined {
    const { transcript } = this;
    if (request.messages.length > 0) {
      // The history is too long, or holds something that this server or account does not take back.
      this.context.log.warn(`${detail}. The conversation starts again from its last exchange.`);
      this.restartFrom(fallbackSummary(transcript.entries));
      return undefined;
    }
    if (kind === "too-long") return endAtLimit("context", `the task is too long for the model: ${detail}`);
    // A filter may object to this one task, and would again whenever the run was resumed.
    if (kind === "filtered") return endAtLimit("refusal", `the server refuses this task: ${detail}`);
    const canDropTools = kind === "no-tools" && this.conversation.onText !== undefined && transcript.tools.length > 0;
    if (!canDropTools) throw new InputError(detail);
    this.context.log.warn(`${detail}. The conversation goes on without tools.`);
    this.context.tell(`${proverLabel(this.context.choice)} works without tools, which its server refuses`);
    transcript.tools = [];
    transcript.system += `\n\n${prompt("no-tools")}`;
    return undefined;
  }

  private async answerReply(reply: Reply): Promise<ConversationEnding<Result> | undefined> {
    if (reply.stop === "refused") return endAtLimit("refusal", "the model declined the task");
    const steps = this.transcript.entries;
    const callsTools = callsOf(reply).length > 0;
    const summaryWasAsked = answersSummaryRequest(steps, reply);
    if (summaryWasAsked && !callsTools && textOf(reply).trim()) {
      this.restartFrom(textOf(reply));
      return undefined;
    }

    const started = performance.now();
    const answer = callsTools ? await this.runCalls(reply) : await this.readText(reply);
    this.transcript.seconds += (performance.now() - started) / 1000;
    if (answer.kind === "end") return { kind: "result", result: answer.result, words: answer.words };

    steps.push(answer);
    this.conversation.onAnswer?.();
    if (repetitions(steps) === REPETITIONS_TO_WARN) appendPrompt(answer, "repeating");
    if (summaryWasAsked) {
      // The model wrote no summary, and is not asked twice.
      this.restartFrom(fallbackSummary(steps));
    } else if (needsSummary(steps)) {
      answer.asks = "summary";
      appendPrompt(answer, "summarise");
    }
    return undefined;
  }

  private restartFrom(summary: string): void {
    this.transcript.entries.push({ kind: "restart", summary: this.scrubAndClip(summary) });
  }

  private async runCalls(reply: Reply): Promise<Answer | ToolEnding<Result>> {
    const results: Answer["results"] = [];
    const goesFirst = ({ name }: ToolCall): number =>
      Number(this.conversation.tools.some((one) => one.goesFirst && one.spec.name === name));
    for (const [index, call] of callsOf(reply)
      .toSorted((a, b) => goesFirst(b) - goesFirst(a))
      .entries()) {
      this.context.signal.throwIfAborted();
      const outcome = this.refuseCall(reply, call, index) ?? (await runCall(this.conversation.tools, call));
      if (outcome.kind === "end") return outcome;
      results.push({ id: call.id, text: this.resultText(outcome.text), isError: outcome.isError });
    }
    return { kind: "answer", results, text: "" };
  }

  private refuseCall(reply: Reply, call: ToolCall, index: number): ToolOutcome<never> | undefined {
    if (reply.stop === "cut-off" && call === reply.blocks.at(-1)) return complain(prompt("cut-off"));
    if (index >= MOST_CALLS_PER_REPLY) return complain(`Not run: a reply may make ${MOST_CALLS_PER_REPLY} calls.`);
    return undefined;
  }

  private async readText(reply: Reply): Promise<Answer | ToolEnding<Result>> {
    const outcome = await this.conversation.onText?.(textOf(reply));
    if (!outcome) return { kind: "answer", results: [], text: this.requestToAct(reply), asks: "action" };
    if (outcome.kind === "end") return outcome;
    return { kind: "answer", results: [], text: this.resultText(outcome.text) };
  }

  /** What the model is told after a reply that did nothing. */
  private requestToAct(reply: Reply): string {
    if (reply.stop === "cut-off") return prompt("cut-off");
    return prompt(this.transcript.tools.length > 0 ? "act" : "answer");
  }

  /** Servers refuse an empty message. */
  private resultText(text: string): string {
    return this.scrubAndClip(text) || "(nothing)";
  }

  private scrubAndClip(text: string): string {
    const { env } = this.context.setup;
    // It is scrubbed before the cut, which could halve a key, and again after it, since it could halve a character.
    return scrub(clip(scrub(text, env), LONGEST_TOOL_RESULT), env);
  }
}
