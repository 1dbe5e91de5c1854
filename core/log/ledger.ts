/**
 * A run's money, in whole nanodollars. A call's worst case is reserved before the call starts, and its usage replaces
 * the reservation, once. `committed` is all that is spent or reserved: the coordinator admits a call only while that
 * stays within the budget. A reservation whose usage never comes stays committed.
 */
import { z } from "zod";
import { Identifier } from "../job.js";
import { CallTerms, costOf, Nanodollars, noTokens, Price, TOKEN_KINDS, Tokens } from "../money.js";
import { keyedBy, mapOf } from "./schemas.js";

/** What a worker asks for. `theorem` is the job's member that the call is for. */
export const Reservation = z.object({
  call: z.string(),
  job: Identifier,
  attempt: z.int(),
  worker: z.string(),
  theorem: z.string(),
  /** What `--theorem-budget` caps: a theorem with the lemmas that were split from it, or a problem. */
  account: z.string(),
  role: z.string(),
  model: z.string(),
  nanodollars: Nanodollars,
  terms: CallTerms.optional(),
});
export type Reservation = z.infer<typeof Reservation>;

export const GrantedReservation = Reservation.extend({
  /** The part of the budget that the account belongs to, where the budget is divided, as among an evaluation's provers. */
  share: z.string().nullable(),
  price: Price,
});
export type GrantedReservation = z.infer<typeof GrantedReservation>;

export const Spending = Reservation.pick({ model: true, role: true, theorem: true, worker: true }).extend({
  calls: z.int(),
  tokens: Tokens,
  nanodollars: Nanodollars,
  /** What the same tokens would have cost without the prompt cache, less what they did cost. */
  saved: z.int(),
});
export type Spending = z.infer<typeof Spending>;

/** What is spent or reserved, in all and by account. */
const Commitments = z.object({ committed: Nanodollars, accounts: mapOf(z.string(), Nanodollars) });
export type Commitments = z.infer<typeof Commitments>;

/** Money that is spent or reserved for a run. */
export const RunMoney = z.object({ run: Identifier, owner: z.string().nullable(), nanodollars: Nanodollars });
export type RunMoney = z.infer<typeof RunMoney>;

export const OwnerMoney = z.object({ owner: z.string(), nanodollars: Nanodollars });
export type OwnerMoney = z.infer<typeof OwnerMoney>;

function lineKey({ model, role, theorem, worker }: Spending): string {
  return JSON.stringify([model, role, theorem, worker]);
}

export const Ledger = Commitments.extend({
  /** By call: reservations that no usage has settled. An `unknown` one never will be. */
  open: keyedBy(GrantedReservation.extend({ unknown: z.boolean() }), ({ call }) => call),
  shares: mapOf(z.string(), Commitments),
  /** One for each model, role, theorem and worker. */
  lines: keyedBy(Spending, lineKey),
  /** What was committed in a part of the log that is lost. It stays committed, in no account. */
  lost: Nanodollars.default(0),
  /** A call in a batch has outlived its job and then given money back, which nobody was waiting for. */
  refunded: z.boolean().default(false),
  /** By model: the dearest call that was billed above its reservation. */
  overbilled: mapOf(z.string(), Nanodollars).default(() => new Map()),
});
export type Ledger = z.infer<typeof Ledger>;

export function emptyLedger(): Ledger {
  return {
    committed: 0,
    accounts: new Map(),
    open: new Map(),
    shares: new Map(),
    lines: new Map(),
    lost: 0,
    refunded: false,
    overbilled: new Map(),
  };
}

/** The commitments of one share, or of the whole ledger. */
export function commitmentsOf(ledger: Ledger, share: string | null): Commitments {
  if (share === null) return ledger;
  return ledger.shares.get(share) ?? { committed: 0, accounts: new Map() };
}

function commit(ledger: Ledger, { share, account }: GrantedReservation, nanodollars: number): void {
  const commitments = commitmentsOf(ledger, share);
  commitments.committed += nanodollars;
  commitments.accounts.set(account, (commitments.accounts.get(account) ?? 0) + nanodollars);
  if (share === null) return;
  ledger.shares.set(share, commitments);
  ledger.committed += nanodollars;
}

export function reserve(ledger: Ledger, reservation: GrantedReservation): void {
  if (ledger.open.has(reservation.call)) return;
  ledger.open.set(reservation.call, { ...reservation, unknown: false });
  commit(ledger, reservation, reservation.nanodollars);
}

export function chargeLoss(ledger: Ledger, nanodollars: number): void {
  ledger.lost += nanodollars;
  ledger.committed += nanodollars;
}

export function addSpending(lines: Map<string, Spending>, key: string, spending: Spending): void {
  const line = lines.get(key) ?? { ...spending, calls: 0, tokens: noTokens(), nanodollars: 0, saved: 0 };
  line.calls += spending.calls;
  line.nanodollars += spending.nanodollars;
  line.saved += spending.saved;
  for (const kind of TOKEN_KINDS) line.tokens[kind] += spending.tokens[kind];
  lines.set(key, line);
}

/** Replaces an open reservation by what its call cost. A request that was turned away, or never sent, is no spending. */
export function settle(ledger: Ledger, reservation: GrantedReservation, tokens: Tokens): Spending | undefined {
  const { model, role, theorem, worker, price } = reservation;
  const nanodollars = costOf(tokens, price);
  ledger.open.delete(reservation.call);
  commit(ledger, reservation, nanodollars - reservation.nanodollars);
  if (nanodollars > reservation.nanodollars)
    ledger.overbilled.set(model, Math.max(nanodollars, ledger.overbilled.get(model) ?? 0));
  if (TOKEN_KINDS.every((kind) => tokens[kind] === 0)) return undefined;
  const withoutCache = costOf(
    { ...noTokens(), input: tokens.input + tokens.cacheRead + tokens.cacheWrite, output: tokens.output },
    price,
  );
  const spending = { model, role, theorem, worker, calls: 1, tokens, nanodollars, saved: withoutCache - nanodollars };
  addSpending(ledger.lines, lineKey(spending), spending);
  return spending;
}

export function total(amounts: Iterable<{ nanodollars: number }>): number {
  let sum = 0;
  for (const { nanodollars } of amounts) sum += nanodollars;
  return sum;
}
