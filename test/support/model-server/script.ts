/** A request as a script sees it, the same for both protocols. */
export interface ModelRequest {
  protocol: "anthropic" | "openai";
  model: string;
  system: string;
  /** Names of the tools on offer. */
  tools: string[];
  maxTokens: number;
  temperature?: number;
  /** The effort that it asks for, and whether it asks the model to think. */
  effort?: string;
  thinks?: boolean;
  hourCache?: boolean;
  /** It came in a batch. */
  batched?: boolean;
  /** All the text before the first reply. */
  task: string;
  /** 1 for a conversation's first request. A request that is tried again has the same turn. */
  turn: number;
  /** What came back for the last reply: tool results, then any words. Empty on turn 1. */
  last: string;
  /** The declaration that a prover was given. */
  theorem: string | undefined;
  /** The text of a `<name>` part of the task. */
  part(name: string): string | undefined;
}

export type Piece =
  | { kind: "text"; text: string }
  /** A string is sent as it is, so it may be broken JSON. */
  | { kind: "call"; name: string; input: object | string }
  /** Thinking that is billed but not shown. */
  | { kind: "think"; tokens: number }
  | { kind: "refuse" };

export type Fault =
  /** An error status, which is not billed. */
  | { kind: "status"; status: number; message?: string; code?: string; retryAfter?: number }
  /** A stream that is billed in full but fails halfway. One that fails at once is not billed. */
  | { kind: "stream"; how: "cut" | "end" | "stall" | "overloaded" | "overloaded-at-once" };

export type Scripted = string | Piece | Fault | (string | Piece)[];
/** A script that throws, as a failed `expect` does, is listed under the server's `violations`. */
export type Script = (request: ModelRequest) => Scripted | Promise<Scripted>;

export const call = (name: string, input: object | string = {}): Piece => ({ kind: "call", name, input });
export const think = (tokens: number): Piece => ({ kind: "think", tokens });
export const refuse = (): Piece => ({ kind: "refuse" });
export const fenced = (code: string, language = "lean") => `\`\`\`${language}\n${code}\n\`\`\``;

export const faults = {
  status: (status: number, message?: string, code?: string): Fault => ({ kind: "status", status, message, code }),
  rateLimit: (retryAfter = 1): Fault => ({ kind: "status", status: 429, retryAfter }),
  overloaded: (): Fault => ({ kind: "status", status: 529 }),
  stream: (how: Extract<Fault, { kind: "stream" }>["how"]): Fault => ({ kind: "stream", how }),
};

function play(step: Script | Scripted | undefined, request: ModelRequest, missing: string) {
  if (step === undefined) throw new Error(`the script has nothing for ${missing}`);
  return typeof step === "function" ? step(request) : step;
}

/** One step for each turn. It keeps no state, so it serves many conversations, and retried and resumed ones. */
export function turns(...steps: (Script | Scripted)[]): Script {
  return (request) => play(steps[request.turn - 1], request, `turn ${request.turn}, after: ${request.last}`);
}

/** A script for each theorem, by its full name or the last part of it. `*` takes the rest. */
export function byTheorem(scripts: Record<string, Script | Scripted>): Script {
  return (request) => {
    const name = request.theorem ?? "";
    return play(scripts[name] ?? scripts[name.split(".").at(-1)!] ?? scripts["*"], request, `the theorem ${name}`);
  };
}

/** A script for each role, by the name of a tool that only it has. `*` takes the rest. */
export function byTool(scripts: Record<string, Script | Scripted>): Script {
  return (request) => {
    const name = Object.keys(scripts).find((each) => request.tools.includes(each)) ?? "*";
    return play(scripts[name], request, `the tools ${request.tools.join(", ")}`);
  };
}

/** Answers the first requests with these faults, whatever they ask, and the rest by `script`. */
export function afterFaults(first: Fault[], script: Script | Scripted): Script {
  const left = [...first];
  return (request) => left.shift() ?? play(script, request, "the request");
}
