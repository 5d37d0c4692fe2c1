import type { Clock } from '../platform/clock.ts';
import { Problem, type Reason } from '../platform/problem.ts';
import type { Destination } from '../git/workspace.ts';
import type { Store } from '../home/store/store.ts';
import { canMove } from './trade-states.ts';
import type { TradeState } from './views.ts';

/** The terms of our claim, frozen when it was made, and how far it has come. */
export interface Trade {
  offerId: string;
  buyer: string;
  amount: number;
  state: TradeState;
  reason?: Reason;
  agentId: string;
  /** Exactly as published: its hash is signed. Absent on a free job. */
  creq?: string;
  mints: string[];
  /** `branch` is the ref as the result must name it. */
  destination: Destination & { branch: string };
  claimedAt: number;
  awardId?: string;
  missionId?: string;
  provisioned: boolean;
  deliveredAt?: number;
}

type ClaimTerms = Pick<
  Trade,
  'offerId' | 'buyer' | 'amount' | 'agentId' | 'creq' | 'mints' | 'destination'
>;

interface TradeRow {
  offer_id: string;
  buyer: string;
  amount: number;
  state: TradeState;
  reason: string | null;
  agent_id: string;
  creq: string | null;
  mints: string;
  destination_url: string;
  destination_ref: string;
  destination_branch: string;
  provisioned: number;
  claimed_at: number;
  award_id: string | null;
  mission_id: string | null;
  delivered_at: number | null;
}

/** SQL for the states in which delivered work waits for its payment. */
export const OWED = `('delivered', 'held_in_review', 'accepted', 'rejected')`;

/** SQL for what a buyer has yet to pay for a row of `trades`. */
export const UNPAID_SATS = `iif(written_off_at IS NULL, max(0, trades.amount - coalesce(
  (SELECT price_sats FROM wallet_credits WHERE wallet_credits.offer_id = trades.offer_id), 0)), 0)`;

export class Trades {
  readonly #store: Store;
  readonly #clock: Clock;

  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
  }

  find(offerId: string): Trade | undefined {
    const row = this.#store.get<TradeRow>('SELECT * FROM trades WHERE offer_id = ?', offerId);
    return row && fromRow(row);
  }

  inState(state: TradeState): Trade[] {
    const sql = 'SELECT * FROM trades WHERE state = ? ORDER BY claimed_at, offer_id';
    return this.#store.all<TradeRow>(sql, state).map(fromRow);
  }

  count(state: TradeState): number {
    return this.#number('SELECT count(*) AS n FROM trades WHERE state = ?', state);
  }

  holdsRef({ url, ref }: Destination): boolean {
    const sql =
      'SELECT count(*) AS n FROM trades WHERE destination_ref = ? AND destination_url = ?';
    return this.#number(sql, ref, url) > 0;
  }

  /** What we stand to lose to this buyer: open claims, running jobs and unpaid deliveries. */
  exposureTo(buyer: string): number {
    return this.#number(
      `SELECT total(${UNPAID_SATS}) AS n FROM trades
       WHERE buyer = ? AND (state IN ('claimed', 'awarded') OR state IN ${OWED})`,
      buyer,
    );
  }

  /**
   * The date of the oldest offer, no older than `floor`, that may yet be awarded or paid or whose
   * private task is missing. It is the buyer's date, so our own clock cannot have spoilt it.
   */
  awaitedSince(floor: number): number | undefined {
    const sql = `SELECT min(created_at) AS since FROM (
      SELECT created_at FROM trades JOIN offers ON id = offer_id
        WHERE (state IN ('claimed', 'released') AND deadline > :now)
          OR (state IN ${OWED} AND creq NOT NULL)
      UNION ALL
      SELECT created_at FROM offers WHERE verdict = 'waiting' AND awaited_content NOT NULL
    ) WHERE created_at >= :floor`;
    const row = this.#store.get<{ since: number | null }>(sql, { floor, now: this.#clock.now() });
    return row?.since ?? undefined;
  }

  open({ offerId, buyer, amount, agentId, creq, mints, destination }: ClaimTerms): void {
    this.#store.run(
      `INSERT INTO trades (offer_id, buyer, amount, state, agent_id, creq, mints,
         destination_url, destination_ref, destination_branch, claimed_at)
       VALUES (?, ?, ?, 'claimed', ?, ?, ?, ?, ?, ?, ?)`,
      offerId,
      buyer,
      amount,
      agentId,
      creq ?? null,
      JSON.stringify(mints),
      destination.url,
      destination.ref,
      destination.branch,
      this.#clock.now(),
    );
  }

  /** Takes the step if the table allows it from the state that is stored now, and says so. */
  move(offerId: string, to: TradeState, reason: Reason): boolean {
    const from = this.find(offerId)?.state;
    if (!from || !canMove(from, to)) return false;
    this.#store.run(
      `UPDATE trades SET state = :to, reason = :reason,
         delivered_at = coalesce(delivered_at, iif(:to = 'delivered', :now, NULL)),
         paid_at = iif(:to = 'paid', :now, NULL)
       WHERE offer_id = :offerId`,
      { offerId, to, reason: JSON.stringify(reason), now: this.#clock.now() },
    );
    this.note(offerId, reason.sentence);
    this.#store.changed('seat');
    const { missionId } = this.find(offerId) ?? {};
    if (missionId) this.#store.changed('missions', missionId);
    return true;
  }

  recordAward(offerId: string, awardId: string, missionId: string): void {
    const sql = 'UPDATE trades SET award_id = ?, mission_id = ? WHERE offer_id = ?';
    this.#store.run(sql, awardId, missionId, offerId);
  }

  writeOff(offerId: string): void {
    const sql = `UPDATE trades SET written_off_at = ?
      WHERE offer_id = ? AND state IN ${OWED} AND written_off_at IS NULL`;
    if (this.#store.run(sql, this.#clock.now(), offerId) === 0) {
      throw new Problem('not_owed', 'Nothing is owed for this job.');
    }
    this.note(offerId, 'You wrote off its debt.');
  }

  /** Delivered trades whose price is in the ledger, whichever process redeemed it. */
  creditedButUnpaid(): { offerId: string; faceSats: number }[] {
    return this.#store.all(
      `SELECT offer_id AS offerId, price_sats AS faceSats FROM trades JOIN wallet_credits USING (offer_id)
       WHERE state IN ${OWED} AND price_sats >= amount`,
    );
  }

  redateClaim(offerId: string): void {
    const sql = 'UPDATE trades SET claimed_at = ? WHERE offer_id = ?';
    this.#store.run(sql, this.#clock.now(), offerId);
  }

  markProvisioned(offerId: string): void {
    this.#store.run('UPDATE trades SET provisioned = 1 WHERE offer_id = ?', offerId);
  }

  /** Adds a line to the offer's timeline. */
  note(offerId: string, sentence: string): void {
    this.#store.run('INSERT INTO timeline VALUES (?, ?, ?)', offerId, this.#clock.now(), sentence);
    this.#store.changed('offers', offerId);
  }

  #number(sql: string, ...values: string[]): number {
    return this.#store.get<{ n: number }>(sql, ...values)?.n ?? 0;
  }
}

function fromRow(row: TradeRow): Trade {
  return {
    offerId: row.offer_id,
    buyer: row.buyer,
    amount: row.amount,
    state: row.state,
    reason: row.reason ? (JSON.parse(row.reason) as Reason) : undefined,
    agentId: row.agent_id,
    creq: row.creq ?? undefined,
    mints: JSON.parse(row.mints) as string[],
    destination: {
      url: row.destination_url,
      ref: row.destination_ref,
      branch: row.destination_branch,
    },
    provisioned: row.provisioned === 1,
    claimedAt: row.claimed_at,
    awardId: row.award_id ?? undefined,
    missionId: row.mission_id ?? undefined,
    deliveredAt: row.delivered_at ?? undefined,
  };
}
