import { z } from "zod";
import { type Price, Rates } from "./money.js";

export const DEFAULT_MODEL = "claude-opus-5-5";

const FABLE_5: Price = { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5 };
const FABLE_5_1: Price = { ...FABLE_5, cacheRead: 0.25 };
const OPUS: Price = { input: 5, output: 25, cacheRead: 0.5, cacheWrite: 6.25 };
const SONNET_5: Price = { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 };
const HAIKU: Price = { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25 };

/** Anthropic's list prices. For all of them, writing to the one-hour cache costs twice as much as input. */
export const KNOWN_PRICES: Record<string, Price> = {
  "claude-fable-5-1": FABLE_5_1,
  "claude-mythos-5-1": FABLE_5_1,
  "claude-fable-5": FABLE_5,
  "claude-mythos-5": FABLE_5,
  "claude-opus-5-5": { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 },
  "claude-opus-5": OPUS,
  "claude-opus-4-8": OPUS,
  "claude-opus-4-7": OPUS,
  "claude-opus-4-6": OPUS,
  "claude-opus-4-5": OPUS,
  "claude-opus-4-5-20251101": OPUS,
  "claude-sonnet-5": SONNET_5,
  "claude-sonnet-4-6": { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
  "claude-haiku-4-5": HAIKU,
  "claude-haiku-4-5-20251001": HAIKU,
  // These two are from a third party's copy of the list.
  "claude-sonnet-5-5": { ...SONNET_5, cacheRead: 0.1 },
  "claude-haiku-5-5": {
    input: 0.1,
    output: 0.5,
    cacheRead: 0.01,
    cacheWrite: 0.125,
    tiers: [{ input: 0.5, output: 2.5, cacheRead: 0.05, cacheWrite: 0.625, above: 100_000 }],
  },
};

/** The most that writing to the cache is known to cost, as a multiple of the price of input. */
const CACHE_WRITE_FACTOR = 1.25;
const MOST_TIERS = 16;

const GivenRates = z.strictObject(Rates.partial({ cacheRead: true, cacheWrite: true }).shape);

/** A cache price that is left out is taken at the dearest that it is known to be anywhere. */
function completed<Given extends z.infer<typeof GivenRates>>(given: Given): Given & Rates {
  const { input, cacheRead = input, cacheWrite = CACHE_WRITE_FACTOR * input } = given;
  return { ...given, cacheRead, cacheWrite };
}

const GivenTier = GivenRates.extend({ above: z.int().nonnegative() }).transform(completed);

export const GivenPrice = GivenRates.extend({ tiers: z.array(GivenTier).min(1).max(MOST_TIERS).optional() }).transform(
  completed,
);
