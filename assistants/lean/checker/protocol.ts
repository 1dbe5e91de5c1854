// What the Lean tool's `serve` command is asked and what it answers. The other side is `tool/LemmafleetTool/Serve.lean`.
import { z } from "zod";
import { FailureCode } from "../../../core/outcome.js";
import { Diagnostic, Hole, Span } from "../../../core/project.js";

/** The command of the loaded module that starts at `offset`. A request takes that command's place, or follows it. */
export interface CommandPlace {
  offset: number;
  after: boolean;
}

const Names = z.array(z.string());

/** It has a code if the tool's guard refused the text, and none if Lean found errors in it. */
const Failed = z.object({
  kind: z.literal("failed"),
  code: FailureCode.optional(),
  culprit: z
    .string()
    .nullish()
    .transform((name) => name ?? undefined),
  diagnostics: z.array(Diagnostic),
});

const Elaborated = z.object({
  kind: z.literal("elaborated"),
  diagnostics: z.array(Diagnostic),
  /** Whether the declaration itself still has a hole. */
  hole: z.boolean(),
  /** The byte of the request's text at which the body's last token ends. */
  bodyEnd: z.int(),
  /** The goal at each hole of the body. */
  goals: z.array(z.string()),
  /** The arguments of `simp` that it does not use, in the request's text. */
  unused: z.array(Span),
  helpers: z.array(z.string()),
  keys: z.array(z.string()).default([]),
  twins: z.array(z.object({ span: Span, twin: z.string() })).default([]),
  /** The helpers that have a hole. */
  lemmas: Names,
  uses: Names,
  axioms: Names,
});

export const CheckReply = z.discriminatedUnion("kind", [Failed, Elaborated]);

export const SnippetReply = z.discriminatedUnion("kind", [
  Failed,
  z.object({ kind: z.literal("ran"), diagnostics: z.array(Diagnostic) }),
]);

export const LookUpReply = z.array(z.object({ name: z.string(), type: z.string() }));

/** `Row` in `tool/LemmafleetTool/Index.lean` explains the fields. */
export const IndexRow = z.object({
  name: z.string(),
  ordinal: z.int().nullable(),
  reference: z.string().nullable(),
  hole: z.enum(["proof", "data"]).nullable(),
  holes: z.array(Hole),
  obstacle: z.string().nullable(),
  line: z.int(),
  command: Span,
  body: Span,
});
export type IndexRow = z.infer<typeof IndexRow>;

/** Where a command goes wrong. Each of `sequences` holds the steps of one block of tactics, and outer blocks come first. */
export const Faults = z.object({
  parsed: z.boolean(),
  errors: z.array(z.object({ span: Span, message: z.string() })),
  sequences: z.array(z.array(Span)),
});
export type Faults = z.infer<typeof Faults>;
