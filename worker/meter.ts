// A worker's side of the ledger. Before each model call the meter reserves the call's worst case with the coordinator,
// and afterwards it reports what was used. A reservation that is given up is reported as having used nothing.
import { setTimeout as sleep } from "node:timers/promises";
import type { Reservation } from "../core/log/ledger.js";
import { noTokens } from "../core/money.js";
import type { Link } from "./link.js";
import type { Meter, ModelCall } from "./provers/prover.js";

/** A pause is lengthened at random by up to this share, so that a fleet does not come back all at once. */
const JITTER = 0.25;

/** Who pays for a call, and under which lease. */
export type Payer = Pick<Reservation, "job" | "attempt" | "worker" | "theorem" | "account"> & { run: string };

interface MeteredJob {
  /** Ends every wait here, by throwing. */
  draining: AbortSignal;
  /** Must abort `draining`. */
  recalled(): void;
  /** Each answer of the coordinator shows that the job does not hang, be it only to wait. */
  step(): void;
}

export function meterOf(link: Link, payer: Payer, job: MeteredJob): Meter {
  const { draining } = job;
  const pause = (seconds: number): Promise<void> =>
    sleep(1000 * seconds * (1 + Math.random() * JITTER), undefined, { signal: draining });
  let notBefore = 0;
  return {
    async reserve({ id, model, role, worstCase, terms }: ModelCall): ReturnType<Meter["reserve"]> {
      const request = { ...payer, call: id, model, role, nanodollars: worstCase, terms };
      // The next request could overtake the report of a rate limit, or that report be lost with its stream.
      if (notBefore > Date.now()) await pause((notBefore - Date.now()) / 1000);
      try {
        for (;;) {
          draining.throwIfAborted();
          const admission = await link.call("Reserve", request, draining);
          job.step();
          if (admission.kind === "exhausted") return admission;
          if (admission.kind === "granted") return { kind: "granted" };
          if (admission.kind === "wait") await pause(admission.seconds);
          else job.recalled();
        }
      } catch (error) {
        // A request whose answer was lost may have been granted.
        link.reportUsage({ run: payer.run, call: id, tokens: noTokens() });
        throw error;
      }
    },
    settle: (call, tokens) => link.reportUsage({ run: payer.run, call, tokens }),
    backOff(model: string, seconds: number): void {
      notBefore = Date.now() + 1000 * seconds;
      link.reportRateLimit(model, seconds);
    },
  };
}
