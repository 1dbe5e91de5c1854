import { z } from "zod";
import { chatProtocol } from "./chat.js";
import {
  countTokens,
  demand,
  type Generated,
  type Protocol,
  parse,
  requireModel,
  type ServerOptions,
} from "./protocol.js";

const Item = z.union([
  z.strictObject({ role: z.enum(["user", "assistant"]), content: z.string() }),
  z.strictObject({
    type: z.literal("reasoning"),
    id: z.string(),
    summary: z.array(z.never()),
    encrypted_content: z.string(),
  }),
  z.strictObject({ type: z.literal("function_call"), call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.strictObject({ type: z.literal("function_call_output"), call_id: z.string(), output: z.string() }),
]);

const ResponsesRequest = z.strictObject({
  model: z.string(),
  instructions: z.string().default(""),
  input: z.array(Item).min(1),
  tools: z.array(z.looseObject({ type: z.literal("function"), name: z.string(), strict: z.literal(false) })),
  reasoning: z.strictObject({ effort: z.string() }).optional(),
  max_output_tokens: z.int(),
  include: z.tuple([z.literal("reasoning.encrypted_content")]),
  store: z.literal(false),
  stream: z.literal(true),
});

function itemOf(piece: Generated) {
  if (piece.kind === "think") return { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
  if (piece.kind === "text") return { type: "message", content: [{ type: "output_text", text: piece.text }] };
  return { type: "function_call", call_id: piece.id, name: piece.name, arguments: piece.json };
}

/** OpenAI's Responses API, without stored state and without a cache. */
export function responsesProtocol(options: ServerOptions): Protocol {
  return {
    ...chatProtocol(options),
    accept(body) {
      const { model, instructions, input, tools, reasoning, max_output_tokens } = parse(ResponsesRequest, body);
      requireModel(model, options);
      const ofType = (wanted: string) => input.filter(({ type }) => type === wanted);
      const ids = (type: string) =>
        ofType(type)
          .map(({ call_id }) => call_id)
          .sort();
      demand(ids("function_call").join() === ids("function_call_output").join(), "each call needs one output");
      demand(ofType("reasoning").length > 0 || input.length === 1, "a call came back without its reasoning item");
      const turn = ofType("reasoning").length + 1;
      const last = input.at(-1);
      return {
        request: {
          protocol: "openai",
          model,
          system: instructions,
          tools: tools.map(({ name }) => name),
          maxTokens: max_output_tokens,
          effort: reasoning?.effort,
          task: input[0].content,
          turn,
          last: turn > 1 ? (last.output ?? last.content) : "",
        },
        respond({ pieces, stop, output }) {
          const tokens = { input: countTokens(JSON.stringify(body), options), output, cacheRead: 0, cacheWrite: 0 };
          const incomplete_details = stop === "length" ? { reason: "max_output_tokens" } : null;
          const usage = { input_tokens: tokens.input, output_tokens: output };
          const type = incomplete_details ? "response.incomplete" : "response.completed";
          const event = { type, response: { output: pieces.map(itemOf), usage, incomplete_details } };
          return { tokens, events: [`event: ${type}\ndata: ${JSON.stringify(event)}\n\n`] };
        },
      };
    },
  };
}
