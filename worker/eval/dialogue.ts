import { InputError } from "../../core/errors.js";
import type { BlobId } from "../../core/project.js";
import { proverLabel } from "../../core/settings.js";
import { type Answer, type Reply, type Transcript, textOf } from "../../core/transcript.js";
import { readTranscript, TranscriptWriter } from "../../core/transcript-store.js";
import { hashOf } from "../../workspace/hash.js";
import { type Batching, ModelCaller } from "../agent/caller.js";
import type { Prompt, PromptMessage } from "../agent/models/client.js";
import { scrub } from "../agent/text.js";
import type { ModelContext } from "../provers/prover.js";

/** The trial has no result yet, and goes on from its checkpoint. */
export class Stopped extends Error {
  constructor(readonly why: "budget" | "drain") {
    super(why);
  }
}

/** The model cannot be asked, for a reason that asking again would not mend. */
export class OverLimit extends Error {}

/** One conversation without tools. */
export interface Thread {
  /** Sends the parts as one message, and gives the words of the model's reply. */
  say(parts: readonly string[]): Promise<string>;
}

export interface DialogueOptions {
  /** These two say in the transcript what it is about. */
  role: string;
  subject: string;
  checkpoint: BlobId | null;
  /** The model that is being evaluated. */
  context: ModelContext;
  temperature: number | undefined;
}

interface TimedReply {
  reply: Reply;
  seconds: number;
}

function userMessage(text: string): Answer {
  return { kind: "answer", results: [], text };
}

/** A server refuses a conversation that holds an empty turn. */
function nonEmpty(reply: Reply): Reply {
  return textOf(reply).trim() ? reply : { ...reply, blocks: [{ kind: "text", text: "(nothing)" }] };
}

async function openTranscript({ role, subject, checkpoint, context }: DialogueOptions): Promise<Transcript> {
  if (checkpoint) return { ...(await readTranscript(checkpoint, context.blobs)), ending: null };
  return {
    format: 1,
    role,
    prover: proverLabel(context.choice),
    subject,
    system: "",
    tools: [],
    task: { shared: "", own: "" },
    entries: [],
    seconds: 0,
    ending: null,
  };
}

/**
 * All that one trial says to models and hears from them, in order, as one transcript. A trial resumes by starting
 * over: as long as it says what it said before, it gets the saved replies, for free. The first message that differs
 * drops the rest of what was saved.
 *
 * The first message is the transcript's task. Its entries are the first reply, and then each later message with its reply.
 */
export class Dialogue {
  /** How many messages have had their reply since the trial started, or started over. */
  private exchanges = 0;
  private readonly writer: TranscriptWriter;

  private constructor(
    private readonly context: ModelContext,
    private readonly transcript: Transcript,
    private readonly temperature: number | undefined,
  ) {
    this.writer = new TranscriptWriter(context.blobs);
  }

  static async open(options: DialogueOptions): Promise<Dialogue> {
    return new Dialogue(options.context, await openTranscript(options), options.temperature);
  }

  /** A thread sees nothing of any other. Its instructions go in the first message: provers' own models expect no system prompt. */
  thread(role: string, context = this.context): Thread {
    const caller = new ModelCaller(role, context);
    const messages: PromptMessage[] = [];
    // Graders and reviewers are not what is being sampled.
    const temperature = context === this.context ? this.temperature : undefined;
    const addressee = context.choice === this.context.choice ? "" : `(To ${proverLabel(context.choice)})\n\n`;
    let opening: string | undefined;
    return {
      say: async (parts) => {
        const text = scrub(parts.join("\n\n"), context.setup.env);
        if (opening === undefined) opening = text;
        else messages.push(userMessage(text));
        const request: Prompt = { system: "", tools: [], opening: ["", opening], messages, temperature };
        const reply = await this.exchange(addressee + text, () => call(caller, request, this.batching(request)));
        messages.push(nonEmpty(reply));
        return textOf(reply);
      },
    };
  }

  async end(ending: string): Promise<void> {
    this.transcript.ending = ending;
    if (this.exchanges > 0) await this.context.saveCheckpoint(await this.writer.saveWhole(this.transcript));
  }

  private batching(request: Prompt): Batching {
    const { context, transcript } = this;
    const hash = hashOf(String(this.exchanges), JSON.stringify(request));
    return {
      pending: transcript.pending?.request === hash ? transcript.pending : undefined,
      submits: context.batch ?? false,
      save: async (pending) => {
        transcript.pending = { ...pending, request: hash };
        await context.saveCheckpoint(await this.writer.saveWhole(transcript));
      },
    };
  }

  private async exchange(text: string, ask: () => Promise<TimedReply>): Promise<Reply> {
    const saved = this.savedReplyTo(text);
    if (saved) {
      this.exchanges++;
      return saved;
    }
    const { reply, seconds } = await ask();
    const { transcript } = this;
    if (this.exchanges === 0) {
      transcript.task.own = text;
      transcript.entries = [reply];
    } else {
      transcript.entries = [...transcript.entries.slice(0, 2 * this.exchanges - 1), userMessage(text), reply];
    }
    transcript.seconds += seconds;
    transcript.pending = undefined;
    this.exchanges++;
    await this.context.saveCheckpoint(await this.writer.saveTurn(transcript));
    return reply;
  }

  private savedReplyTo(text: string): Reply | undefined {
    const { task, entries } = this.transcript;
    const message = this.exchanges === 0 ? userMessage(task.own) : entries[2 * this.exchanges - 1];
    const reply = entries[2 * this.exchanges];
    const isSameMessage = message?.kind === "answer" && message.text === text;
    return isSameMessage && reply?.kind === "reply" ? reply : undefined;
  }
}

async function call(caller: ModelCaller, request: Prompt, batching: Batching): Promise<TimedReply> {
  const outcome = await caller.call(request, batching);
  switch (outcome.kind) {
    case "replied":
      return outcome;
    case "draining":
      throw new Stopped("drain");
    case "exhausted":
      if (outcome.budget === "run") throw new Stopped("budget");
      throw new OverLimit("what is left of --theorem-budget does not cover another turn");
    case "too-long":
      throw new OverLimit(`the conversation is too long for the model: ${outcome.detail}`);
    case "filtered":
      throw new OverLimit(`the server refuses this request: ${outcome.detail}`);
    default:
      throw new InputError(outcome.detail);
  }
}
