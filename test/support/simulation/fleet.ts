/**
 * A whole fleet on a fake clock. The coordinator is the real one, from its service to its log, its checkpoints and its
 * recovery. NATS, the workers, the model's vendor and the user are simulated, and a seed chooses what goes wrong.
 */
import { EventEmitter, once } from "node:events";
import fc from "fast-check";
import pino from "pino";
import { vi } from "vitest";
import { SimulatedProject, submissionOf } from "../../../bench/simulated-project.js";
import { Leadership } from "../../../coordinator/leadership.js";
import { Observations } from "../../../coordinator/observations.js";
import { recover } from "../../../coordinator/recovery.js";
import { serviceOf } from "../../../coordinator/service.js";
import { standBy } from "../../../coordinator/standby.js";
import { Replay } from "../../../core/log/replay.js";
import { NO_OWNERS } from "../../../core/owners.js";
import { Limits } from "../../../core/settings.js";
import { BlobStore } from "../../../transport/blobs.js";
import { EventLog } from "../../../transport/log.js";
import { CALL, FleetWorker } from "./fleet-worker.js";
import { MemoryJetStream } from "./jetstream.js";

const RUN = "simulated";
/** An input token costs one nanodollar. */
const PRICE = { input: 0.001, output: 0, cacheRead: 0, cacheWrite: 0 };
const BUDGET_STEP = 4 * CALL.worstCase;
const LONGEST_SECONDS = 3000;
/** A theorem that five workers die or hang with is parked, rightly, and the result then differs. */
const MOST_FAULTS = 4;
const log = pino({ level: "silent" });

export const FLAWS = ["full disk", "bad key", "other setup"];

export const FAULTS = {
  "a worker dies": (fleet) => fleet.replace(fleet.pick(fleet.workers)),
  "a worker's jobs hang": (fleet) => fleet.pick(fleet.workers).hang(),
  "the coordinator dies": (fleet) => fleet.stopCoordinator(),
  "another model is named": (fleet) => fleet.rename(`model-${fleet.number()}`),
  "a job is lost on its way": (fleet) => fleet.jobsToLose++,
  "results come twice": (fleet) => fleet.repeatResults(),
  "the store is full for a while"({ nats }) {
    nats.isFull = true;
    setTimeout(() => Object.assign(nats, { isFull: false }), 20_000);
  },
  async "the log loses its end"(fleet) {
    await fleet.stopCoordinator();
    fleet.nats.cutLog(fleet.pick([1, 3, 10, 1000]));
  },
  async "a record of the log is garbled"(fleet) {
    await fleet.stopCoordinator();
    const messages = [...fleet.nats.log.messages.values()];
    if (messages.length > 0) fleet.pick(messages).data = Buffer.from("{garbled");
  },
};

class SimulatedFleet {
  readonly nats = new MemoryJetStream();
  readonly project = new SimulatedProject(12, new BlobStore(this.nats).ofRun(RUN), 4);
  readonly workers: FleetWorker[] = [];
  coordinator;
  jobsToLose = 0;
  billed = 0;
  /** How many batches came with portions, and those of their patches that no portion had. */
  joins = 0;
  readonly unportioned = [];
  private readonly inPortions = new Set();
  budget = BUDGET_STEP;
  private model = "model";
  private isResubmitting = true;
  private isStarting = false;
  private mark;
  private numbers = 0;
  private readonly results = { waiting: [], taken: [], arrivals: new EventEmitter() };
  private readonly dice;

  constructor(seed: number) {
    this.dice = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat()))), { seed, numRuns: 1 })[0];
  }

  pick = <T>(choices: readonly T[]): T => choices[this.dice.next().value % choices.length];
  number = () => ++this.numbers;

  bill(nanodollars: number) {
    this.billed += nanodollars;
    if (this.billed > this.budget) throw new Error(`${this.billed} was billed under a budget of ${this.budget}`);
  }

  /** A patch that came after the portions were planned would have their modules built again. */
  noteJob(spec) {
    const ids = spec.patches?.map(({ id }) => `${spec.trunk.commit} ${id}`) ?? [];
    if (spec.kind === "portion") for (const id of ids) this.inPortions.add(id);
    if (!spec.portions?.length) return;
    this.joins++;
    this.unportioned.push(...ids.filter((id) => !this.inPortions.has(id)));
  }

  report(message) {
    this.results.waiting.push({ message });
    this.results.arrivals.emit("result");
  }

  repeatResults() {
    for (const message of this.results.taken.slice(-5)) this.report(message);
  }

  replace(worker: FleetWorker) {
    worker.kill();
    this.workers[this.workers.indexOf(worker)] = new FleetWorker(this, worker.name, worker.flaw);
  }

  rename(model: string) {
    this.model = model;
    this.isResubmitting = true;
  }

  /** Returns once its last append has arrived. */
  async stopCoordinator() {
    while (this.isStarting) await vi.advanceTimersByTimeAsync(10);
    const leadership = this.coordinator?.leadership;
    leadership?.end(new Error("killed"));
    void leadership?.journal.close();
    await vi.advanceTimersByTimeAsync(100);
  }

  async startCoordinator() {
    if (this.coordinator || this.isStarting) return;
    this.isStarting = true;
    const blobs = new BlobStore(this.nats);
    const eventLog = new EventLog(this.nats, blobs);
    const marks = { read: () => this.mark, write: (mark) => Object.assign(this, { mark }) };
    const read = new Replay(eventLog.checkpoints);
    await standBy(read, eventLog, { isAlone: true, marks, log });
    const { replay, events } = await recover(eventLog, read, this.mark);
    const deps = { name: `c${this.number()}`, local: false, welcome: {}, owners: () => NO_OWNERS, log };
    const parts = { blobs, marks, queues: this.queues(), observations: new Observations() };
    const leadership = new Leadership({ ...deps, ...parts }, replay, eventLog);
    leadership.ended.addEventListener("abort", () => {
      if (this.coordinator?.leadership === leadership) this.coordinator = undefined;
    });
    try {
      await leadership.begin(events);
      this.coordinator = { leadership, service: serviceOf(leadership) };
    } catch (error) {
      if (!/no space/.test(error.message)) throw error;
    }
    this.isStarting = false;
  }

  /** What a patient user does: gives the command again, and raises the budget when it has run out. */
  async attend() {
    const { leadership, service } = this.coordinator;
    const run = leadership.journal.state.runs.get(RUN);
    if (run?.state === "failed") throw new Error(`the run failed: ${run.reason}`);
    if (run?.waitingFor === "budget") this.budget += BUDGET_STEP;
    if (run && !this.isResubmitting && ["running", "finished"].includes(run.state)) return;
    const { settings, ...submission } = submissionOf(RUN, "b".repeat(64));
    const provers = [{ kind: "tactics" }, { kind: "anthropic", model: this.model }];
    const limits = Limits.parse({ checkSeconds: 1, seconds: 10 });
    const paid = { ...settings, provers, limits, budget: this.budget, prices: { [this.model]: PRICE } };
    this.isResubmitting = false;
    service.SubmitRun({ ...submission, settings: paid, setupId: "own" }).catch(() => this.rename(this.model));
  }

  private queues() {
    const { results } = this;
    return {
      sweep: async () => {},
      publishJob: async (session: string, assignment) => {
        if (this.jobsToLose > 0) this.jobsToLose--;
        else void this.workers.find(({ hello }) => hello.session === session)?.take(structuredClone(assignment));
      },
      async *results(signal: AbortSignal) {
        const given = new Set();
        while (!signal.aborted) {
          const next = results.waiting.find((one) => !given.has(one));
          if (!next) {
            await once(results.arrivals, "result", { signal });
            continue;
          }
          given.add(next);
          results.taken.push(next.message);
          const done = () => Object.assign(results, { waiting: results.waiting.filter((one) => one !== next) });
          yield { value: structuredClone(next.message), done };
        }
      },
    };
  }
}

/** Runs until the run has finished. Seed 0 is the calm one. `met` names what went wrong, in order. */
export async function simulateFleet(seed: number) {
  vi.useFakeTimers({ now: 1e12 });
  const fleet = new SimulatedFleet(seed);
  const flaws = seed === 0 ? [] : FLAWS.filter(() => fleet.pick([true, false]));
  const sound = Array(seed === 0 ? 1 : fleet.pick([1, 2, 3])).fill(undefined);
  fleet.workers.push(...[...flaws, ...sound].map((flaw, i) => new FleetWorker(fleet, `w${i}`, flaw)));
  const met = [...flaws];
  try {
    for (let second = 0; second < LONGEST_SECONDS; second++) {
      void fleet.startCoordinator();
      for (const worker of fleet.workers) worker.beat();
      await vi.advanceTimersByTimeAsync(1000);
      if (fleet.coordinator?.leadership.journal.state.runs.get(RUN)?.state === "finished" && !fleet.nats.isFull) {
        const report = await fleet.coordinator.service.GetReport({ run: RUN });
        const { billed, budget, joins, unportioned } = fleet;
        return { report, met, billed, budget, joins, unportioned };
      }
      if (fleet.coordinator) await fleet.attend();
      if (seed === 0 || met.length === flaws.length + MOST_FAULTS || fleet.pick([...Array(12).keys()]) > 0) continue;
      met.push(fleet.pick(Object.keys(FAULTS)));
      await FAULTS[met.at(-1)](fleet);
    }
    throw new Error("the run did not end");
  } catch (error) {
    throw new Error(`seed ${seed}, after ${met.join("; ")}: ${error.message}`, { cause: error });
  } finally {
    await fleet.stopCoordinator();
    vi.clearAllTimers();
    vi.useRealTimers();
  }
}
