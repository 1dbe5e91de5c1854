// Shortens a proof that checks. From the top down, it has the search replace the rest of each block of steps, and then tries
// each step that is left for whether it is needed. The number of tries is fixed, so the result is the same on any machine.
import type { Span } from "../../../core/project.js";
import { type BodySearch, fillBody } from "./body-search.js";

const MOST_SEARCHES = 12;
const MOST_DELETIONS = 40;

/** Layout makes no difference. */
function lengthOf(body: string): number {
  return body.replace(/\s+/g, " ").length;
}

/** The steps of each block, outermost first, by their places in the body. */
async function blocksOf(search: BodySearch, body: string): Promise<Span[][]> {
  const start = Buffer.byteLength(search.head);
  const sequences = (await search.faults(body))?.sequences ?? [];
  const inBody = sequences.filter(([first]) => first !== undefined && first[0] >= start);
  return inBody.map((steps) => steps.map(([from, to]): Span => [from - start, to - start]));
}

function replaced(body: string, [from, to]: Span, text: string): string {
  const bytes = Buffer.from(body);
  return bytes.toString("utf8", 0, from) + text + bytes.toString("utf8", to);
}

function tailsOf(blocks: readonly Span[][]): Span[] {
  const tails = blocks.flatMap((steps) => steps.slice(0, -1).map(([from]): Span => [from, steps.at(-1)?.[1] ?? from]));
  return tails.sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
}

/** Each step with the gap after it, or for a block's last with the gap before it. */
function deletionsOf(blocks: readonly Span[][]): Span[] {
  return blocks.flatMap((steps) =>
    steps.flatMap(([from, to], place): Span[] => {
      const next = steps[place + 1];
      const previous = steps[place - 1];
      if (next) return [[from, next[0]]];
      return previous ? [[previous[1], to]] : [];
    }),
  );
}

/** A body with a comment is left as it is from its start to its last comment, since that text may be a person's. */
export async function polishBody(search: BodySearch, given: string): Promise<string> {
  let body = given;
  const tried = new Set<string>();
  async function improve(
    spansOf: (blocks: Span[][]) => Span[],
    most: number,
    rewrite: (span: Span) => Promise<string | undefined>,
  ): Promise<void> {
    for (let tries = 0; tries < most; tries++) {
      const bytes = Buffer.from(body);
      const kept = Math.max(bytes.lastIndexOf("--"), bytes.lastIndexOf("-/"));
      const keyOf = (span: Span): string => `${most} ${bytes.toString("utf8", 0, span[0])} ${span[1] - span[0]}`;
      const span = spansOf(await blocksOf(search, body)).find((one) => one[0] > kept && !tried.has(keyOf(one)));
      if (!span) return;
      tried.add(keyOf(span));
      const shorter = await rewrite(span);
      if (shorter === undefined || lengthOf(shorter) >= lengthOf(body)) continue;
      const outcome = await search.tryBody(shorter);
      if (outcome.kind === "checked" && outcome.proof.warnings.length === 0) body = shorter;
    }
  }
  await improve(tailsOf, MOST_SEARCHES, async (span) => {
    const filled = await fillBody({ ...search, body: replaced(body, span, "all_goals sorry") });
    return filled?.open.length === 0 ? filled.body : undefined;
  });
  await improve(deletionsOf, MOST_DELETIONS, async (span) => replaced(body, span, ""));
  return body;
}
