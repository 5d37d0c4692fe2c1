import { setImmediate } from 'node:timers/promises';
import { unixNow } from '../platform/clock.ts';
import type { Reason } from '../platform/problem.ts';
import type { Lane, Offer } from '../protocol/job.ts';
import type { SeatContext } from './context.ts';
import { type OfferReviewParts, reviewOf } from './offer-reviews.ts';
import { searchConditions } from './offer-search.ts';
import type { Peers } from './peers.ts';
import { outlooksFor, type SeatPricingParts } from './pricing/seat-pricing.ts';
import { sessionOf, turnViewsOf } from './sessions/views.ts';
import { aboutTurn, OWED, UNPAID_SATS } from './trades.ts';
import type {
  BuyerRecord,
  Debt,
  Debtor,
  MarketOverview,
  OfferDetail,
  OfferQuery,
  OfferRow,
  Verdict,
} from './views.ts';

type OfferViewParts = Pick<
  SeatContext,
  'store' | 'clock' | 'config' | 'trades' | 'sessions' | 'events' | 'offers'
> &
  OfferReviewParts &
  SeatPricingParts;

const LONGEST_PAGE = 500;
const SEARCHED_AT_A_TIME = 500;
const CLOSED = ['other_seller', 'already_awarded'];
const RATE_SAMPLE = 2000;
const COLUMNS =
  'seq, id, buyer, lane, title, amount, targeted, created_at, deadline, verdict, decision';

interface StoredOffer {
  seq: number;
  id: string;
  buyer: string;
  lane: Lane | null;
  title: string;
  amount: number;
  targeted: number;
  created_at: number;
  deadline: number;
  verdict: Verdict;
  decision: string;
}

/** Reads the seat's records into what the Offers screen shows. */
export function createOfferViews(context: OfferViewParts, peers: Peers) {
  const { store } = context;

  function buyerRecord(pubkey: string): BuyerRecord {
    const { accept_offers_only_from: named, blocked_buyers: blocked } = context.config().seller;
    const totals = store.get<Pick<BuyerRecord, 'paidJobs' | 'unpaidJobs' | 'unpaidSats'>>(
      `SELECT total(state = 'paid') AS paidJobs, total(state IN ${OWED} AND written_off_at IS NULL) AS unpaidJobs,
         total(iif(state IN ${OWED}, ${UNPAID_SATS}, 0)) AS unpaidSats
       FROM turns WHERE buyer = ? AND amount > 0`,
      pubkey,
    );
    const unblocked = named.includes(pubkey) ? 'named' : 'stranger';
    const standing = blocked.includes(pubkey) ? 'blocked' : unblocked;
    return {
      pubkey,
      name: peers.nameOf(pubkey),
      standing,
      paidJobs: 0,
      unpaidJobs: 0,
      unpaidSats: 0,
      ...totals,
    };
  }

  function outlookOf({ id, verdict, deadline, decision }: StoredOffer) {
    if (verdict === 'claimed') return context.pricing.outlookAtClaim(id);
    const closed =
      deadline <= context.clock.now() || CLOSED.includes((JSON.parse(decision) as Reason).code);
    return closed ? undefined : outlooksFor(context)?.(context.offers.find(id))[0];
  }

  function toRow(stored: StoredOffer, buyer: BuyerRecord): OfferRow {
    const { id, seq, title, amount, deadline, verdict } = stored;
    const turns = verdict === 'claimed' ? context.trades.turnsOf(id) : [];
    const latest = turns.at(-1);
    return {
      id,
      seq,
      title,
      amount,
      deadline,
      verdict,
      buyer,
      lane: stored.lane ?? undefined,
      targeted: stored.targeted === 1,
      createdAt: stored.created_at * 1000,
      decision: JSON.parse(stored.decision) as Reason,
      outlook: outlookOf(stored),
      trade: latest && {
        state: latest.state,
        reason: latest.reason && aboutTurn(latest.number, latest.reason),
        missionId: latest.missionId,
      },
      session: latest && sessionOf(context, id, turns),
    };
  }

  function offers(query: OfferQuery, from = 0): OfferRow[] {
    const search = searchConditions(query.search);
    const inState = 'AND id IN (SELECT offer_id FROM turns WHERE state = :state)';
    const found = store.all<StoredOffer>(
      `SELECT ${COLUMNS} FROM offers WHERE seq >= :from AND seq < :before
       ${query.verdict ? 'AND verdict = :verdict' : ''} ${query.state ? inState : ''}
       ${search.sql}
       ORDER BY seq DESC LIMIT :limit`,
      {
        from,
        before: query.before ?? Number.MAX_SAFE_INTEGER,
        limit: Math.min(query.limit, LONGEST_PAGE),
        ...(query.verdict && { verdict: query.verdict }),
        ...(query.state && { state: query.state }),
        ...search.values,
      },
    );
    const buyers = new Map<string, BuyerRecord>();
    return found.map((stored) => {
      const buyer = buyers.get(stored.buyer) ?? buyerRecord(stored.buyer);
      buyers.set(stored.buyer, buyer);
      return toRow(stored, buyer);
    });
  }

  return {
    offers,
    buyerRecord,

    async searchOffers(query: OfferQuery): Promise<OfferRow[]> {
      const sql = 'SELECT seq FROM offers WHERE seq < ? ORDER BY seq DESC LIMIT 1';
      const found: OfferRow[] = [];
      let before = query.before ?? Number.MAX_SAFE_INTEGER;
      while (found.length < query.limit) {
        const newest = store.get<{ seq: number }>(sql, before);
        if (!newest) break;
        const from = newest.seq - SEARCHED_AT_A_TIME;
        found.push(...offers({ ...query, before, limit: query.limit - found.length }, from));
        before = from;
        await setImmediate();
      }
      return found;
    },

    offer(id: string): OfferDetail | undefined {
      const stored = store.get<StoredOffer & { body: string }>(
        'SELECT * FROM offers WHERE id = ?',
        id,
      );
      if (!stored) return undefined;
      const { event, brief } = JSON.parse(stored.body) as Pick<Offer, 'event' | 'brief'>;
      const sql = 'SELECT at, sentence FROM timeline WHERE offer_id = ? ORDER BY rowid';
      const offer = context.offers.find(id);
      const posted = { at: stored.created_at * 1000, sentence: 'The buyer posted it.' };
      return {
        ...toRow(stored, buyerRecord(stored.buyer)),
        brief,
        review: offer && reviewOf(context, offer),
        turns: turnViewsOf(context, id, { text: brief?.task, at: posted.at }),
        timeline: [posted, ...store.all<typeof posted>(sql, id).map((line) => ({ ...line }))],
        events: [event, ...context.events.following(id)],
      };
    },

    market(): MarketOverview {
      const sql = `SELECT amount FROM offers WHERE created_at > ? AND lane IS NOT NULL AND amount > 0
        ORDER BY created_at DESC LIMIT ${RATE_SAMPLE}`;
      const rows = store.all<{ amount: number }>(sql, unixNow(context.clock) - 86_400);
      const prices = rows.map(({ amount }) => amount).sort((a, b) => a - b);
      const at = (share: number) => prices[Math.floor(prices.length * share)] ?? 0;
      const goingRate = { offers: prices.length, low: at(0.25), median: at(0.5), high: at(0.75) };
      return { goingRate: prices.length > 0 ? goingRate : undefined, seats: peers.liveSeats() };
    },

    debtors(): Debtor[] {
      const sql = `SELECT buyer FROM turns WHERE state IN ${OWED} AND ${UNPAID_SATS} > 0
        GROUP BY buyer ORDER BY total(${UNPAID_SATS}) DESC LIMIT ${LONGEST_PAGE}`;
      const jobs = `SELECT offer_id AS offerId, title, ${UNPAID_SATS} AS unpaidSats, delivered_at AS deliveredAt
        FROM turns JOIN offers ON offers.id = offer_id
        WHERE turns.buyer = ? AND state IN ${OWED} AND unpaidSats > 0
        ORDER BY delivered_at LIMIT ${LONGEST_PAGE}`;
      return store.all<{ buyer: string }>(sql).map(({ buyer }) => ({
        ...buyerRecord(buyer),
        jobs: store.all<Debt>(jobs, buyer).map((job) => ({ ...job })),
      }));
    },
  };
}
