import type { Clock } from '../platform/clock.ts';
import { Problem, type Reason } from '../platform/problem.ts';
import type { Destination } from '../git/workspace.ts';
import type { Store } from '../home/store/store.ts';
import { canMove } from './trade-states.ts';
import type { TradeState, TurnResult } from './views.ts';

/** One piece of paid work: its terms, frozen when the seat took it on, and how far it has come. */
export interface Turn {
  /** What its payment names: the offer's id, or from the second turn on the follow-up's. */
  id: string;
  offerId: string;
  number: number;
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
  result?: TurnResult;
  deliveredAt?: number;
}

/** A trade's first turn, which begins with the claim. */
export type Trade = Turn;

type ClaimTerms = Pick<
  Turn,
  'offerId' | 'buyer' | 'amount' | 'agentId' | 'creq' | 'mints' | 'destination'
>;

type TurnTerms = Pick<Turn, 'id' | 'number' | 'reason' | 'creq' | 'mints' | 'destination'>;

interface TurnRow {
  id: string;
  offer_id: string;
  number: number;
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
  result: string | null;
  delivered_at: number | null;
}

/** SQL for the states in which delivered work waits for its payment. */
export const OWED = `('delivered', 'held_in_review', 'accepted', 'rejected')`;

/** SQL for what a buyer has yet to pay for a row of `turns`. */
export const UNPAID_SATS = `iif(written_off_at IS NULL, max(0, turns.amount - coalesce(
  (SELECT price_sats FROM wallet_credits WHERE wallet_credits.offer_id = turns.id), 0)), 0)`;

/** The seat's trades, turn by turn. An offer's id is also that of its trade's first turn. */
export class Trades {
  readonly #store: Store;
  readonly #clock: Clock;

  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
  }

  find(turnId: string): Turn | undefined {
    return this.#turns('id = ?', turnId)[0];
  }

  /** Oldest first, with those that failed. */
  turnsOf(offerId: string): Turn[] {
    return this.#turns('offer_id = ? ORDER BY number, rowid', offerId);
  }

  inState(state: TradeState): Turn[] {
    return this.#turns('state = ? ORDER BY claimed_at, id', state);
  }

  count(state: TradeState): number {
    return this.#number('SELECT count(*) AS n FROM turns WHERE state = ?', state);
  }

  holdsRef({ url, ref }: Destination): boolean {
    const sql =
      'SELECT count(*) AS n FROM trades WHERE destination_ref = ? AND destination_url = ?';
    return this.#number(sql, ref, url) > 0;
  }

  /** What we stand to lose to this buyer: open claims, running jobs and unpaid deliveries. */
  exposureTo(buyer: string): number {
    return this.#number(
      `SELECT total(${UNPAID_SATS}) AS n FROM turns
       WHERE buyer = ? AND (state IN ('claimed', 'awarded') OR state IN ${OWED})`,
      buyer,
    );
  }

  /**
   * The date of the oldest offer or follow-up, no older than `floor`, that may yet be awarded or
   * paid or whose private task is missing. It is the buyer's date, so our own clock cannot have
   * spoilt it.
   */
  awaitedSince(floor: number): number | undefined {
    const sql = `SELECT min(created_at) AS since FROM (
      SELECT coalesce(follow_ups.created_at, offers.created_at) AS created_at
        FROM turns JOIN offers ON offers.id = turns.offer_id
          LEFT JOIN follow_ups ON follow_ups.id = turns.id
        WHERE (turns.state IN ('claimed', 'released') AND deadline > :now)
          OR (turns.state IN ${OWED} AND creq NOT NULL)
      UNION ALL
      SELECT created_at FROM offers WHERE verdict = 'waiting' AND awaited_content NOT NULL
    ) WHERE created_at >= :floor`;
    const row = this.#store.get<{ since: number | null }>(sql, { floor, now: this.#clock.now() });
    return row?.since ?? undefined;
  }

  open(terms: ClaimTerms): void {
    this.#insert({ ...terms, id: terms.offerId, number: 1, state: 'claimed', provisioned: false });
  }

  /** A later turn needs no claim, so it begins as awarded. */
  addTurn(trade: Trade, terms: TurnTerms): void {
    this.#insert({ ...trade, ...terms, state: 'awarded' });
    this.#store.changed('seat');
  }

  /** Takes the step if the table allows it from the state that is stored now, and says so. */
  move(turnId: string, to: TradeState, reason: Reason): boolean {
    const turn = this.find(turnId);
    if (!turn || !canMove(turn.state, to)) return false;
    this.#store.run(
      `UPDATE turns SET state = :to, reason = :reason,
         delivered_at = coalesce(delivered_at, iif(:to = 'delivered', :now, NULL)),
         paid_at = iif(:to = 'paid', :now, NULL)
       WHERE id = :turnId`,
      { turnId, to, reason: JSON.stringify(reason), now: this.#clock.now() },
    );
    this.note(turn.offerId, aboutTurn(turn.number, reason).sentence);
    this.#store.changed('seat');
    if (turn.missionId) this.#store.changed('missions', turn.missionId);
    return true;
  }

  /** For news that adds to why a turn is where it is. */
  reword(turn: Turn, reason: Reason): void {
    this.#store.run('UPDATE turns SET reason = ? WHERE id = ?', JSON.stringify(reason), turn.id);
    this.note(turn.offerId, aboutTurn(turn.number, reason).sentence);
  }

  recordAward(turnId: string, awardId: string, missionId: string | null): void {
    const sql = 'UPDATE turns SET award_id = ?, mission_id = ? WHERE id = ?';
    this.#store.run(sql, awardId, missionId, turnId);
  }

  recordResult(turnId: string, result: TurnResult): void {
    this.#store.run('UPDATE turns SET result = ? WHERE id = ?', JSON.stringify(result), turnId);
  }

  /** A turn begins only once the one before is paid, so at most one of a trade's is owed. */
  writeOff(offerId: string): void {
    const sql = `UPDATE turns SET written_off_at = ?
      WHERE offer_id = ? AND state IN ${OWED} AND written_off_at IS NULL`;
    if (this.#store.run(sql, this.#clock.now(), offerId) === 0) {
      throw new Problem('not_owed', 'Nothing is owed for this job.');
    }
    this.note(offerId, 'You wrote off its debt.');
  }

  /** Delivered turns whose price is in the ledger, whichever process redeemed it. */
  creditedButUnpaid(): { offerId: string; faceSats: number }[] {
    return this.#store.all(
      `SELECT turns.id AS offerId, price_sats AS faceSats
       FROM turns JOIN wallet_credits ON wallet_credits.offer_id = turns.id
       WHERE state IN ${OWED} AND price_sats >= amount`,
    );
  }

  redateClaim(offerId: string): void {
    this.#store.run('UPDATE turns SET claimed_at = ? WHERE id = ?', this.#clock.now(), offerId);
  }

  markProvisioned(offerId: string): void {
    this.#store.run('UPDATE turns SET provisioned = 1 WHERE offer_id = ?', offerId);
  }

  /** Adds a line to the offer's timeline. */
  note(offerId: string, sentence: string): void {
    this.#store.run('INSERT INTO timeline VALUES (?, ?, ?)', offerId, this.#clock.now(), sentence);
    this.#store.changed('offers', offerId);
  }

  #insert(turn: Omit<Turn, 'claimedAt'>): void {
    const { id, offerId, number, buyer, amount, state, agentId, destination } = turn;
    this.#store.run(
      `INSERT INTO turns (id, offer_id, number, buyer, amount, state, reason, agent_id, creq, mints,
         destination_url, destination_ref, destination_branch, claimed_at, award_id, provisioned)
       VALUES (:id, :offerId, :number, :buyer, :amount, :state, :reason, :agentId, :creq, :mints,
         :url, :ref, :branch, :now, :awardId, :provisioned)`,
      {
        id,
        offerId,
        number,
        buyer,
        amount,
        state,
        agentId,
        ...destination,
        reason: turn.reason ? JSON.stringify(turn.reason) : null,
        creq: turn.creq ?? null,
        mints: JSON.stringify(turn.mints),
        now: this.#clock.now(),
        awardId: turn.awardId ?? null,
        provisioned: Number(turn.provisioned),
      },
    );
  }

  #turns(condition: string, value: string): Turn[] {
    return this.#store.all<TurnRow>(`SELECT * FROM turns WHERE ${condition}`, value).map(fromRow);
  }

  #number(sql: string, ...values: string[]): number {
    return this.#store.get<{ n: number }>(sql, ...values)?.n ?? 0;
  }
}

/** A repair's work takes the place of the turn's own. */
export function missionOfResult({ missionId, result }: Turn): string | undefined {
  return result?.repairMissionId ?? missionId;
}

/** For a line among those of the whole trade. */
export function aboutTurn(number: number, reason: Reason): Reason {
  return number === 1 ? reason : { ...reason, sentence: `Turn ${number}: ${reason.sentence}` };
}

function fromRow(row: TurnRow): Turn {
  return {
    id: row.id,
    offerId: row.offer_id,
    number: row.number,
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
    result: row.result ? (JSON.parse(row.result) as TurnResult) : undefined,
    deliveredAt: row.delivered_at ?? undefined,
  };
}
