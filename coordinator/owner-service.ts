/**
 * What a named token may do. It may look at the fleet and at how any run stands. It may start runs, and act on and fetch
 * those alone. All that concerns workers or the whole fleet takes the fleet's own token.
 *
 * Every method is listed, so that a new one does not compile until somebody has decided who may call it.
 */
import { Forbidden, InputError } from "../core/errors.js";
import { type Price, priceUnder, ratesUpTo, TOKEN_KINDS } from "../core/money.js";
import type { Owners } from "../core/owners.js";
import type { Service } from "../transport/server.js";
import { findRun, submitRun } from "./control.js";
import type { Leadership } from "./leadership.js";

/** Whether it is for any kind of token, any length of prompt and either cache. */
function isCheaper(price: Price, least: Price): boolean {
  const lengths = [0, ...[price, least].flatMap(({ tiers = [] }) => tiers.map(({ above }) => above + 1))];
  return [{}, { hourCache: true }].some((terms) =>
    lengths.some((length) => {
      const [given, wanted] = [price, least].map((one) => ratesUpTo(priceUnder(one, terms), length).at(-1));
      return given && wanted && TOKEN_KINDS.some((kind) => given[kind] < wanted[kind]);
    }),
  );
}

/** A limit would mean nothing if whoever it binds could say that a model is free. */
function checkPrices(prices: Record<string, Price>, owners: Owners): void {
  for (const [model, price] of Object.entries(prices)) {
    const least = owners.prices.get(model);
    if (!least) {
      throw new InputError(
        `the fleet has no price for the model ${model}, so it cannot count it against your limit. ` +
          "Whoever runs the fleet can add one to its file of owners.",
      );
    }
    if (isCheaper(price, least)) {
      throw new InputError(
        `${model} costs more on this fleet than your run says. ` +
          `Give ${JSON.stringify({ [model]: least })} in a file with --prices.`,
      );
    }
  }
}

/** `service` is what the fleet's own token gets. */
export function ownerServiceOf(leadership: Leadership, service: Service, owner: string): Service {
  const anyRun = (name: string): string => findRun(leadership, name, owner).id;
  const ownRun = (name: string): string => {
    const run = findRun(leadership, name, owner);
    if (run.owner === owner) return run.id;
    const holder = run.owner ?? "the fleet's own token";
    throw new Forbidden(
      `${run.id} belongs to ${holder}, and your token is ${owner}'s, which acts on its own runs alone.`,
    );
  };
  const refuse = (what: string) => (): never => {
    throw new Forbidden(`${what} takes the fleet's own token, and this one is ${owner}'s.`);
  };
  return {
    ListWorkers: service.ListWorkers,
    ListOwners: service.ListOwners,
    ListNotices: service.ListNotices,
    Attach: service.Attach,
    ListRuns: async (request, signal) => ({ ...(await service.ListRuns(request, signal)), caller: owner }),
    GetReport: ({ run }, signal) => service.GetReport({ run: anyRun(run) }, signal),
    StreamReport: ({ run }, signal) => service.StreamReport({ run: anyRun(run) }, signal),
    ListShards: ({ run }, signal) => service.ListShards({ run: anyRun(run) }, signal),
    ListIssues: ({ run }, signal) => service.ListIssues({ run: anyRun(run) }, signal),
    Watch: (request, signal) => {
      const run = request.attend ? ownRun(request.run) : anyRun(request.run);
      return service.Watch({ ...request, run }, signal);
    },

    // A blob is named by its content, so storing one changes nothing that another run has.
    PutBlob: service.PutBlob,
    SubmitRun: (submission) => {
      checkPrices(submission.settings.prices, leadership.deps.owners());
      const carry = submission.carry === undefined ? undefined : ownRun(submission.carry);
      return submitRun(leadership, { ...submission, carry }, owner);
    },
    ControlRun: (request, signal) => service.ControlRun({ ...request, run: ownRun(request.run) }, signal),
    FileIssue: (request, signal) => service.FileIssue({ ...request, run: ownRun(request.run) }, signal),
    GetRunArtifacts: ({ run }, signal) => service.GetRunArtifacts({ run: ownRun(run) }, signal),
    GetBlob: (name, signal) => {
      const runs = [...leadership.journal.state.runs.values()];
      if (!runs.some((run) => run.owner === owner && run.key === name.key))
        throw new Forbidden(`${owner} has no run with the key ${name.key}.`);
      return service.GetBlob(name, signal);
    },

    Join: refuse("a worker"),
    Reserve: refuse("a worker"),
    ListLemmas: refuse("a worker"),
    PublishLemma: refuse("a worker"),
    Drain: refuse("draining a worker"),
    Backup: refuse("a backup"),
    Restore: refuse("restoring a backup"),
  };
}
