import type { SharedLemma } from "../core/prove/patch.js";
import type { Link } from "./link.js";
import type { SharedLemmas } from "./provers/prover.js";

/** A run's lemmas are only ever added to, so one job asks the coordinator only for those that it has not seen. */
export function sharedLemmas(link: Link, run: string, signal: AbortSignal): SharedLemmas {
  let known: SharedLemma[] = [];
  return {
    async list(): Promise<SharedLemma[]> {
      const seen = known;
      // A reply that is paid for is checked even while the coordinator is away.
      const { lemmas } = link.connected
        ? await link.call("ListLemmas", { run, skip: seen.length }, signal)
        : { lemmas: [] };
      if (seen.length + lemmas.length > known.length) known = [...seen, ...lemmas];
      return known;
    },
    publish: (lemma) => link.call("PublishLemma", { run, lemma }, signal),
  };
}
