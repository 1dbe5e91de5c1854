// `formalize --dry-run` shows the plan and what it may cost. It needs no fleet and no assistant, and creates nothing.
import { type Book, itemsOf } from "../../core/formalize/book.js";
import {
  type CostRange,
  type FormalizeForecast,
  forecast,
  itemsToSketch,
  needsProof,
} from "../../core/formalize/forecast.js";
import { prerequisites } from "../../core/formalize/pieces.js";
import { Reviewer } from "../../core/formalize/schema.js";
import { groupBy } from "../../core/group-by.js";
import { toUsd } from "../../core/money.js";
import { planShards } from "../../core/prove/shards.js";
import type { Settings } from "../../core/settings.js";
import { counted, dollars, table } from "../../reports/text.js";
import { defaultSlots, resourcesOf } from "../../workspace/machine.js";
import type { Options } from "../settings.js";
import { show } from "../terminal.js";
import type { LoadedBook } from "./book.js";
import type { FormalizeChoices } from "./flags.js";
import { outsideLines } from "./outside.js";

interface PlannedPiece {
  module: string;
  /** Pieces of one round can be sketched at the same time. The first round is 1. */
  round: number;
  items: string[];
}

interface Plan {
  pieces: PlannedPiece[];
  shards: { module: string; theorems: string[] }[];
  holes: number;
  targets: number;
  /** Ids of the items that a shipped table has. */
  adopted: string[];
  /** How many pieces have anything else. */
  sketches: number;
  slots: number;
}

interface UsdRange {
  lowUsd: number;
  highUsd: number;
}

interface Stage extends UsdRange {
  stage: string;
  work: string;
}

const inUsd = ({ low, high }: CostRange): UsdRange => ({ lowUsd: toUsd(low), highUsd: toUsd(high) });

function piecesInRounds(book: Book): PlannedPiece[] {
  const waitsFor = prerequisites(book.pieces, itemsOf(book));
  const planned: PlannedPiece[] = [];
  for (const [position, { module, items }] of book.pieces.entries()) {
    const earlierRounds = waitsFor[position]?.flatMap((earlier) => planned[earlier]?.round ?? []) ?? [];
    planned.push({ module, round: 1 + Math.max(0, ...earlierRounds), items });
  }
  return planned;
}

function planOf(book: Book, { stopAfter }: FormalizeChoices, options: Options): Plan {
  const workers = Math.max(1, options.workers);
  const slots = (options.slots ?? defaultSlots(resourcesOf(options).cpus / workers)) * workers;
  const nodes = book.pieces.flatMap(({ module, items }) =>
    items.map((id) => ({ id, group: module, uses: itemsOf(book).get(id)?.cites ?? [] })),
  );
  const holes = new Set(stopAfter ? [] : book.items.filter(needsProof).map(({ id }) => id));
  return {
    pieces: piecesInRounds(book),
    shards: planShards(nodes, holes, slots).map(({ group, members }) => ({ module: group, theorems: members })),
    holes: holes.size,
    targets: book.items.filter(({ target }) => target).length,
    adopted: book.items.filter(({ counterpart }) => counterpart).map(({ id }) => id),
    sketches: book.pieces.filter((piece) => itemsToSketch(book, piece).length > 0).length,
    slots,
  };
}

function stagesOf(plan: Plan, costs: FormalizeForecast, { stopAfter, yes }: FormalizeChoices): Stage[] {
  const { pieces, shards, holes, targets, adopted, sketches, slots } = plan;
  const rounds = Math.max(...pieces.map(({ round }) => round));
  const sketching = `${counted(sketches, "piece")}, in ${counted(rounds, "round")}`;
  const stages: Stage[] = [
    { stage: "sketch", work: sketching, ...inUsd(costs.sketch) },
    { stage: "review", work: counted(Reviewer.options.length * sketches, "verdict"), ...inUsd(costs.review) },
  ];
  if (adopted.length > 0) {
    stages.unshift({ stage: "adopt", work: `${counted(adopted.length, "item")}, from a table`, lowUsd: 0, highUsd: 0 });
  }
  if (stopAfter) return stages;
  if (!yes) stages.push({ stage: "approve", work: `${counted(targets, "target")}, by you`, lowUsd: 0, highUsd: 0 });
  const proving = `up to ${counted(holes, "theorem")}, in ${counted(shards.length, "shard")} for ${counted(slots, "slot")}`;
  return [...stages, { stage: "prove", work: proving, ...inUsd(costs.prove) }];
}

function moduleRows({ pieces, shards }: Plan): (string | number)[][] {
  return [...groupBy(pieces, ({ module }) => module)].map(([module, own]) => [
    module,
    own.flatMap(({ items }) => items).length,
    own.length,
    Math.min(...own.map(({ round }) => round)),
    shards.filter((shard) => shard.module === module).length,
  ]);
}

export function dryRun(
  { book, outside }: LoadedBook,
  choices: FormalizeChoices,
  settings: Settings,
  options: Options,
): void {
  const plan = planOf(book, choices, options);
  const costs = forecast(book, choices, settings);
  const stages = stagesOf(plan, costs, choices);
  const { sketch, review, prove, assumptions } = costs;
  const total = inUsd({ low: sketch.low + review.low + prove.low, high: sketch.high + review.high + prove.high });

  const modules = moduleRows(plan);
  const stageRows = stages.map(({ stage, work, lowUsd, highUsd }) => [stage, work, dollars(lowUsd), dollars(highUsd)]);
  const summary = [
    `${counted(book.items.length, "item")} of ${book.format} in ${counted(modules.length, "module")}. Nothing was spent.`,
    `Cost: ${dollars(total.lowUsd)} to ${dollars(total.highUsd)}. ${assumptions}`,
  ];
  const paragraphs = [
    table([["MODULE", "ITEMS", "PIECES", "FIRST ROUND", "SHARDS"], ...modules]),
    outsideLines(outside, book).join("\n"),
    table([["STAGE", "WORK", "LOW", "HIGH"], ...stageRows]),
    summary.join("\n"),
  ];
  const document = {
    run: null,
    dryRun: true,
    format: book.format,
    items: book.items.length,
    targets: plan.targets,
    stages,
    pieces: plan.pieces,
    shards: plan.shards,
    outside,
    adopted: plan.adopted,
    estimate: { ...total, assumptions },
  };
  show(options, document, () => paragraphs.filter(Boolean).join("\n\n"));
}
