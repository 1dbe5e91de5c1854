import { z } from "zod";

/** What a shipped table says that an assistant's library has for something of a source's own library. */
export const Counterpart = z.object({
  /** Full names. A theorem's row that has none is not applicable, and its note says why. */
  names: z.array(z.string()),
  /** Where the two differ in meaning or in use, or the empty string. */
  note: z.string(),
});
export type Counterpart = z.infer<typeof Counterpart>;

/** By the source's names. */
export interface CounterpartTable {
  constants: ReadonlyMap<string, Counterpart>;
  theorems: ReadonlyMap<string, Counterpart>;
}

/** Every entry that comes from a table says so, since no reviewer has read it. */
export function reasonFor({ note }: Counterpart): string {
  return `From the shipped table, which is model-labelled. ${note}`.trim();
}
