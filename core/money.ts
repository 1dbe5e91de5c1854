import { z } from "zod";

/** All money is whole nanodollars, so sums are exact. A number holds nine million dollars of them. */
export const Nanodollars = z.int().nonnegative();

const NANODOLLARS_PER_USD = 1e9;
const PICODOLLARS_PER_NANODOLLAR = 1000;
/** A dollar for a million tokens is this many picodollars for one. */
const PICODOLLARS_PER_RATE = 1e6;

export function toNanodollars(usd: number): number {
  return Math.round(usd * NANODOLLARS_PER_USD);
}

export function toUsd(nanodollars: number): number {
  return nanodollars / NANODOLLARS_PER_USD;
}

const count = z.int().nonnegative();
/** `input` counts only tokens that were neither read from the cache nor written to it. */
export const Tokens = z.object({ input: count, output: count, cacheRead: count, cacheWrite: count });
export type Tokens = z.infer<typeof Tokens>;
export const TOKEN_KINDS = Tokens.keyof().options;

export function noTokens(): Tokens {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
}

const rate = z.number().nonnegative();
/** Dollars per million tokens. `cacheWrite` is for five minutes. */
export const Rates = z.object({
  input: rate,
  output: rate,
  cacheRead: rate,
  cacheWrite: rate,
  cacheWriteHour: rate.optional(),
});
export type Rates = z.infer<typeof Rates>;

/** A tier's rates hold for the whole of a call whose prompt has more tokens than `above`. */
export const Price = Rates.extend({
  tiers: z
    .array(Rates.extend({ above: count }))
    .min(1)
    .optional(),
});
export type Price = z.infer<typeof Price>;

/** What makes one call dearer or cheaper than the list says. */
export const CallTerms = z.object({ hourCache: z.boolean().optional(), batch: z.boolean().optional() });
export type CallTerms = z.infer<typeof CallTerms>;

/** Where a price does not name it: the dearest that it is known to be, as a multiple of the price of input. */
const HOUR_CACHE_FACTOR = 2;
const BATCH_FACTOR = 0.5;

export function priceUnder(price: Price, { hourCache, batch }: CallTerms): Price {
  const factor = batch ? BATCH_FACTOR : 1;
  const adjusted = ({ input, output, cacheRead, cacheWrite, cacheWriteHour }: Rates): Rates => ({
    input: factor * input,
    output: factor * output,
    cacheRead: factor * cacheRead,
    cacheWrite: factor * (hourCache ? (cacheWriteHour ?? Math.max(cacheWrite, HOUR_CACHE_FACTOR * input)) : cacheWrite),
  });
  const tiers = price.tiers?.map((tier) => ({ ...adjusted(tier), above: tier.above }));
  return tiers ? { ...adjusted(price), tiers } : adjusted(price);
}

/** The rates of every tier that a prompt of at most so many tokens may fall into. The last are those of that very length. */
export function ratesUpTo(price: Price, promptTokens: number): Rates[] {
  const tiers = (price.tiers ?? []).filter(({ above }) => above < promptTokens);
  return [price, ...tiers.sort((a, b) => a.above - b.above)];
}

/** In nanodollars, rounded up so that the ledger is never below the bill. Rates count to a millionth of a dollar. */
export function costOf(tokens: Tokens, price: Price): number {
  const rates = ratesUpTo(price, tokens.input + tokens.cacheRead + tokens.cacheWrite).at(-1) ?? price;
  const picodollars = TOKEN_KINDS.reduce(
    (sum, kind) => sum + tokens[kind] * Math.round(rates[kind] * PICODOLLARS_PER_RATE),
    0,
  );
  return Math.ceil(picodollars / PICODOLLARS_PER_NANODOLLAR);
}
