import { EventEmitter, on } from "node:events";
import { proofOf } from "../../../bench/simulated-project.js";

export const CALL = { worstCase: 1000, tokens: { input: 600, output: 0, cacheRead: 0, cacheWrite: 0 } };

const sleep = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Of every four theorems, tactics prove one, a model two, and nobody the last. */
function canProve({ kind }, id: string) {
  const place = Number(id.at(-1)) % 4;
  return place === 0 || (kind !== "tactics" && place < 3);
}

/** A worker as the coordinator sees one. `flaw` is "full disk", "bad key" or "other setup". */
export class FleetWorker {
  readonly hello;
  private readonly attempts = new Map();
  private readonly seen = new Set();
  private readonly usages = new Map();
  private stream?: { leadership; messages: EventEmitter };
  private isDead = false;

  constructor(
    private readonly fleet,
    readonly name: string,
    readonly flaw?: string,
  ) {
    const setupId = flaw === "other setup" ? "other" : "own";
    const session = `${name}-${fleet.number()}`;
    this.hello = { name, session, slots: 2, toolchains: [], lacks: {}, commandVariant: "", sendsAudits: true, setupId };
    this.hello.buildsPortions = true;
  }

  beat() {
    const { leadership, service } = this.fleet.coordinator ?? {};
    if (!leadership) return;
    if (this.stream?.leadership !== leadership) {
      this.stream = { leadership, messages: new EventEmitter() };
      const sent = on(this.stream.messages, "message", { close: ["close"] });
      const messages = async function* () {
        for await (const [message] of sent) yield message;
      };
      void service.Join(messages(), (message) => this.hear(message));
      this.send({ hello: this.hello });
      for (const usage of this.usages.values()) this.send({ usage });
    }
    const jobs = [...this.attempts.values()].map(({ lease, steps }) => ({
      ...lease,
      steps,
      activity: "",
      started: [],
    }));
    const leases = [...this.attempts.values()].map(({ lease }) => lease);
    this.send({ heartbeat: { leases, jobs, modules: [], checks: [], activity: "", leaving: false, building: false } });
  }

  kill() {
    this.isDead = true;
    this.stream?.messages.emit("close");
  }

  /** What it holds now never moves again, while its heartbeat goes on. */
  hang() {
    for (const attempt of this.attempts.values()) attempt.hangs = true;
  }

  async take(assignment) {
    const { run, job, attempt: number } = assignment;
    const key = `${job}/${number}`;
    if (this.seen.has(key)) return;
    this.seen.add(key);
    if (this.flaw === "other setup") throw new Error("a job went to a worker with another run's command and keys");
    const attempt = { lease: { run, job, attempt: number }, steps: 0, hangs: false, isRecalled: false };
    this.attempts.set(key, attempt);
    const ending = await this.work(assignment, attempt);
    while (this.usages.size > 0) await this.step(attempt);
    this.fleet.report({ ...attempt.lease, finding: { kind: "ended", detail: "", ...ending } });
    this.attempts.delete(key);
  }

  private send(message) {
    if (!this.isDead) this.stream?.messages.emit("message", message);
  }

  private hear({ recall, acknowledged }) {
    this.usages.delete(acknowledged);
    const attempt = recall && this.attempts.get(`${recall.job}/${recall.attempt}`);
    if (attempt) attempt.isRecalled = true;
  }

  private async step(attempt) {
    await sleep(this.fleet.pick([100, 700, 2500]));
    if (this.isDead || attempt.hangs) await new Promise(() => {});
    attempt.steps++;
  }

  private async work(assignment, attempt) {
    const { order, settings } = assignment;
    const report = (finding) => this.fleet.report({ ...attempt.lease, finding });
    this.fleet.noteJob(order);
    await this.step(attempt);
    if (this.flaw === "full disk") return { how: "fault", detail: "no space left on device" };
    if (order.kind !== "prove") {
      (await this.fleet.project.answer(assignment)).forEach(report);
      return { how: "done" };
    }
    const { model } = order.prover;
    if (model && this.flaw === "bad key") return { how: "denied", detail: "the key is refused" };
    if (model && !settings.prices[model]) return { how: "fatal", detail: `no price is known for ${model}` };
    for (const task of order.tasks) {
      const admission = model ? await this.pay(attempt, task.id, model) : "granted";
      if (attempt.isRecalled || admission === "recalled") return { how: "handed-back" };
      const result = proofOf(task, order.snapshot);
      if (admission === "exhausted") result.outcome = { kind: "out-of-budget" };
      else if (!canProve(order.prover, task.id)) result.outcome = { kind: "failed", reason: "no", candidates: [] };
      await this.step(attempt);
      report(result);
    }
    return { how: "done" };
  }

  private async pay(attempt, theorem: string, model: string) {
    const call = `call-${this.fleet.number()}`;
    const payer = { ...attempt.lease, worker: this.name, theorem, account: theorem };
    const request = { ...payer, call, role: "prover", model, nanodollars: CALL.worstCase };
    for (;;) {
      const answer = await this.fleet.coordinator?.service.Reserve(request).catch(() => undefined);
      if (answer?.kind === "granted") break;
      if (answer && answer.kind !== "wait") return answer.kind;
      await this.step(attempt);
    }
    this.fleet.bill(CALL.tokens.input);
    await this.step(attempt);
    const usage = { run: payer.run, call, tokens: CALL.tokens };
    this.usages.set(call, usage);
    this.send({ usage });
    return "granted";
  }
}
