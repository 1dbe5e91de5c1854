/** The text that goes to a model: its prompts, the parts of a task, and what must be cut from either. */
import { readFileSync } from "node:fs";

/** How much of clipped text is taken from its start. The rest is from its end. */
const CLIPPED_HEAD_SHARE = 0.7;
/** Anything shorter is a placeholder for a server that wants no key, and may well be a word of the project. */
const SHORTEST_KEY = 12;
const SECRET_VARIABLES = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "LEMMAFLEET_TOKEN"];

const promptsByUrl = new Map<string, string>();

function readPrompt(name: string | URL): string {
  const file = name instanceof URL ? name : new URL(`./prompts/${name}.md`, import.meta.url);
  const text = promptsByUrl.get(file.href) ?? readFileSync(file, "utf8").trim();
  promptsByUrl.set(file.href, text);
  return text;
}

/** The text of `prompts/NAME.md`, or of the file at a URL, as for an assistant's own prompts. Several are joined. */
export function prompt(...names: (string | URL)[]): string {
  return names.map(readPrompt).join("\n\n");
}

/** Keeps the start and the end, where a long message has its cause and its goal. */
export function clip(text: string, mostCharacters: number): string {
  if (text.length <= mostCharacters) return text;
  const headLength = Math.ceil(mostCharacters * CLIPPED_HEAD_SHARE);
  const tailLength = mostCharacters - headLength;
  const gap = `[${text.length - mostCharacters} characters left out]`;
  return `${text.slice(0, headLength)}\n${gap}\n${text.slice(-tailLength)}`;
}

/** As many of the parts as fit, in their order. */
export function within(length: number, parts: readonly string[], separator: string): string {
  const kept: string[] = [];
  let left = length;
  for (const part of parts) {
    if (part.length > left) continue;
    kept.push(part);
    left -= part.length;
  }
  return kept.join(separator);
}

/** A part of a task, or nothing where it has no text. */
export function tagged(tag: string, text: string): string[] {
  return text.trim() ? [`<${tag}>\n${text.trimEnd()}\n</${tag}>`] : [];
}

/**
 * Makes text fit to be sent, logged and stored. A server may quote a key in its error, and a project may hold one
 * in a file. Cutting text may leave half of a character such as 𝕜, and the APIs refuse that as broken JSON.
 */
export function scrub(text: string, env: NodeJS.ProcessEnv): string {
  let scrubbed = text;
  for (const variable of SECRET_VARIABLES) {
    const secret = env[variable]?.trim();
    if (secret && secret.length >= SHORTEST_KEY) scrubbed = scrubbed.replaceAll(secret, "[key]");
  }
  return scrubbed.replace(/\p{Surrogate}/gu, "\uFFFD");
}
