// Reads the messages of Lean and Lake. Lemmafleet's own refusals are never read: they carry a `FailureCode`.
import type { FailureClass } from "../../../core/eval/schema.js";
import type { Diagnostic } from "../../../core/project.js";

/** Each is tried on a message's first line, since the goals below it may say anything. The first match decides. */
const CLASS_PATTERNS: [FailureClass, RegExp][] = [
  ["incomplete", /^unsolved goals|synthesize placeholder|^Alternative .* not been provided|^Missing cases/i],
  [
    "invented-name",
    /^unknown (identifier|constant|namespace|tactic)|^invalid field\b.*does not contain|^Invalid alternative name/i,
  ],
  ["syntax", /^(unexpected|expected|unterminated|missing end of)/i],
  ["limit", /^\(deterministic\) timeout|maximum recursion depth/i],
  ["repetition", /made no progress/i],
  [
    "type-error",
    /^(application )?type mismatch|^failed to synthesize|^function expected|^invalid (field|projection|`⟨)|termination/i,
  ],
];
const MISSING_IMPORT = /unknown module prefix '([^']+)'|bad import '([^']+)'|of module (\S+) does not exist/;
/** A stack overflow ends Lean by SIGABRT or SIGSEGV. */
const STACK_OVERFLOW = /exited with code 13[49]/;

/** A tactic that does nothing, but fails with the goals that are left if there are any. */
export const SHOW_GOALS = "done";

/** The class of Lean's errors, by the first of them: the later ones often only follow from it. */
export function classifyErrors(errors: readonly Diagnostic[]): FailureClass {
  const lines = errors.map(({ message }) => message.trimStart().replace(/\n[\s\S]*/, ""));
  // Lean reports a block's unsolved goals at its start, before the error that caused them.
  const first = lines.find((line) => !line.startsWith("unsolved goals")) ?? lines[0];
  const matched = first === undefined ? undefined : CLASS_PATTERNS.find(([, pattern]) => pattern.test(first));
  return matched?.[0] ?? "unsuitable-tactic";
}

/** The goals that a message lists, if all it says is that they are left. */
export function unsolvedGoalsIn(message: string): string | undefined {
  return /^unsolved goals\n([\s\S]*)/.exec(message)?.[1];
}

/** The module, or the first parts of its name, that a build could not find. */
export function missingImportIn(messages: string): string | undefined {
  return MISSING_IMPORT.exec(messages)?.slice(1).join("");
}

/**
 * Whether an error of a build is the fault of the text, rather than of a full disk or a killed process. Lean names the
 * file for all that is wrong with a text, but for a bad import and a stack overflow.
 */
export function blamesText({ file, message }: Diagnostic): boolean {
  return file !== undefined || message.includes("bad import") || STACK_OVERFLOW.test(message);
}

/** The code of a build's message, where other rooms must know what it means. */
export function codeOf(message: string): Pick<Diagnostic, "code"> {
  return message.includes("#guard_msgs") ? { code: "pinned-message" } : {};
}

export function isHoleWarning(message: string): boolean {
  return /^declaration uses .sorry./.test(message);
}

/** The name that an error says does not exist. */
export function unknownNameIn(message: string): string | undefined {
  return /^unknown (?:identifier|constant) [`'](\S+)[`']/i.exec(message)?.[1];
}

/** The name that Lean proposes in the place of a deprecated one, or of an alternative that was renamed. */
export function proposedNameIn(message: string): string | undefined {
  return /^(?:.* has been deprecated.*[Uu]se|Invalid alternative name .*Expected) `([^`\s]+)`/.exec(message)?.[1];
}

export function isNoGoalsError(message: string): boolean {
  return /^no goals/i.test(message);
}

export function isNoProgressError(message: string): boolean {
  return /^.*made no progress/.test(message);
}

export function isIdleSimpaWarning(message: string): boolean {
  return /^try .simp.* instead of .simpa/.test(message);
}

export function isUnusedArgumentWarning(message: string): boolean {
  return /^This simp argument is unused/.test(message);
}

export function isUnusedVariableWarning(message: string): boolean {
  return /^(unused variable|Variable name)/.test(message);
}
