import pino from "pino";
import { Journal } from "../../coordinator/journal.js";
import { Leases } from "../../coordinator/leases.js";
import { reserve } from "../../coordinator/reservations.js";
import { Roster } from "../../coordinator/roster.js";
import { Event } from "../../core/log/event.js";
import { emptyState } from "../../core/log/state.js";
import { NO_OWNERS } from "../../core/owners.js";

/**
 * A coordinator's journal, roster and leases, with time in the test's hands: `tick` is one second. `stored` holds the
 * events whose append has finished, and `published` the jobs that have gone out, each with what was stored by then.
 */
export function coordinatorParts(events, { local = false, limits = new Map() } = {}) {
  const stored = [];
  const published = [];
  const log = {
    async append({ entries }) {
      await new Promise(setImmediate);
      stored.push(...entries.map(({ event }) => Event.parse(event)));
    },
  };
  const journal = new Journal(emptyState(), log, "writer", { changed() {}, failed() {} });
  const roster = new Roster(journal.state, local);
  const planner = { jobSpec: async () => ({ kind: "index", exclude: [] }) };
  const leases = new Leases({
    journal,
    roster,
    planner,
    queues: {
      publishJob: async (session, assignment) => void published.push({ session, ...assignment, stored: [...stored] }),
    },
    log: pino({ level: "silent" }),
    ended: new AbortController().signal,
    isActive: (run) => run.state === "running",
  });
  void journal.record(...events);

  function join(name: string, slots = 4) {
    const sent = [];
    const hello = { name, session: name, slots, toolchains: [], lacks: {}, commandVariant: "" };
    const worker = roster.join(hello, (message) => sent.push(message));
    worker.ready = true;
    return { worker, sent };
  }

  /** The workers in `heard` have sent a heartbeat before each tick. */
  function tick(count: number, { heard = [], isTakingOver = false, areResultsBehind = false } = {}) {
    for (let i = 0; i < count; i++) {
      for (const worker of heard) worker.silence = 0;
      roster.tick();
      leases.watch({ isTakingOver, areResultsBehind });
    }
  }

  return {
    journal,
    planner,
    leases,
    stored,
    published,
    join,
    tick,
    run: journal.state.runs.get("r"),
    reserve: (request) => reserve({ journal, leases, owners: () => ({ ...NO_OWNERS, limits }) }, request),
  };
}
