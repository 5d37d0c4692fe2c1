import type { Funnel, FunnelStage, LostOffer } from '../../api/views/profit.ts';
import type { Store } from '../../home/store/store.ts';
import type { Clock } from '../../platform/clock.ts';
import { isGenuine, type NostrEvent } from '../../protocol/events.ts';
import type { Offer } from '../../protocol/job.ts';
import { KIND } from '../../protocol/kinds.ts';
import { readTradeEvent } from '../../protocol/trade-event.ts';
import type { RelayConnection } from '../relay/connection.ts';
import { groupBy, sum } from './money.ts';
import { readOffersInSlices } from './stored-offers.ts';

/** Skipped offers are kept no longer, and a funnel without them would flatter. */
const DAYS = 7;
const MOST_LOST = 50;
const STAGES = ['seen', 'claimed', 'won', 'delivered', 'paid'] as const;

/** `reached` is the last stage that these offers came to. */
const ENDS = `SELECT count(*) AS offers,
    CASE WHEN state IS NULL THEN 0 WHEN state IN ('claimed', 'released', 'lost') THEN 1
      WHEN state IN ('awarded', 'failed') THEN 2 WHEN state = 'paid' THEN 4 ELSE 3 END AS reached,
    iif(state NOT NULL AND state != 'failed', state, coalesce(reason, decision) ->> 'code') AS code,
    coalesce(reason, decision) ->> 'sentence' AS example
  FROM offers LEFT JOIN trades ON offer_id = id
  WHERE seq >= :from AND seq < :before AND created_at >= :since
    AND decision ->> 'code' != 'other_seller'
  GROUP BY reached, code`;

const LOST = `SELECT body, title, claimed_at AS claimedAt, winning_claims.created_at AS winnerAt,
    winning_claims.offer_id NOT NULL AS asked
  FROM trades JOIN offers ON id = trades.offer_id LEFT JOIN winning_claims USING (offer_id)
  WHERE state = 'lost' AND offers.created_at >= ? ORDER BY claimed_at DESC LIMIT ${MOST_LOST}`;

type End = FunnelStage['drops'][number] & { reached: number };

interface LostRow {
  body: string;
  title: string;
  claimedAt: number;
  winnerAt: number | null;
  asked: number;
}

interface Parts {
  store: Store;
  clock: Clock;
  relay: Pick<RelayConnection, 'query' | 'state'>;
}

export const nameOf = (store: Store, pubkey: string) =>
  store.get<{ name: string | null }>('SELECT name FROM profiles WHERE pubkey = ?', pubkey)?.name ??
  undefined;

export async function readFunnel(parts: Parts): Promise<Funnel> {
  const since = Math.floor(parts.clock.now() / 1000) - DAYS * 86_400;
  const ends = await readOffersInSlices<End>(parts.store, ENDS, { since });
  const offersIn = (some: End[]) => sum(some, ({ offers }) => offers);
  const stages = STAGES.map((name, index) => {
    const dropped = ends.filter(({ reached }) => reached === index - 1);
    return {
      name,
      offers: offersIn(ends.filter(({ reached }) => reached >= index)),
      drops: [...groupBy(dropped, ({ code }) => code)]
        .map(([code, same]) => ({ code, offers: offersIn(same), example: same[0]?.example ?? '' }))
        .sort((a, b) => b.offers - a.offers),
    };
  });
  return { days: DAYS, stages, lost: readLost(parts, since) };
}

function readLost(parts: Parts, since: number): LostOffer[] {
  const { store } = parts;
  const unasked: WinningClaim[] = [];
  const lost = store.all<LostRow>(LOST, since).map((row) => {
    const offer = JSON.parse(row.body) as Offer;
    const award = awardOf(store, offer);
    if (award && !row.asked) unasked.push({ offerId: offer.id, ...award });
    const secsAfter = (secs: number) => Math.max(0, Math.floor(secs) - offer.event.created_at);
    return {
      offerId: offer.id,
      title: row.title,
      amount: offer.amount,
      winner: award?.seller,
      winnerName: award && nameOf(store, award.seller),
      ourSecs: secsAfter(row.claimedAt / 1000),
      winnerSecs: row.winnerAt === null ? undefined : secsAfter(row.winnerAt),
    };
  });
  // While offline they are simply asked for again at the next look.
  if (unasked.length > 0 && parts.relay.state === 'online')
    dateClaims(parts, unasked).catch(() => {});
  return lost;
}

interface WinningClaim {
  offerId: string;
  claimId: string;
  seller: string;
}

function awardOf(store: Store, offer: Offer): Omit<WinningClaim, 'offerId'> | undefined {
  const sql =
    'SELECT event FROM offer_events WHERE offer_id = ? AND author = ? ORDER BY created_at';
  for (const { event } of store.all<{ event: string }>(sql, offer.id, offer.buyer)) {
    const read = readTradeEvent(JSON.parse(event) as NostrEvent, offer);
    if (read.ok && (read.value.type === 'award' || read.value.type === 'accept')) {
      return { claimId: read.value.claimId, seller: read.value.seller };
    }
  }
  return undefined;
}

/** The seat does not follow other sellers' claims, so it asks for these few when someone looks. */
async function dateClaims({ store, relay }: Parts, claims: WinningClaim[]): Promise<void> {
  const ids = claims.map(({ claimId }) => claimId);
  const found = await relay.query([{ kinds: [KIND.claim], ids }]);
  store.transaction(() => {
    for (const { offerId, claimId } of claims) {
      const claim = found.find((event) => event.id === claimId && isGenuine(event));
      store.run(
        'INSERT OR REPLACE INTO winning_claims VALUES (?, ?)',
        offerId,
        claim?.created_at ?? null,
      );
    }
    store.changed('profit');
  });
}
