// Reads the store into one entry for each thing that earned or cost money.
import type { JobKind, Outlook, ProfitEntry } from '../../api/views/profit.ts';
import type { Store } from '../../home/store/store.ts';
import { dayOf, startOfDay } from './days.ts';
import { PROBE_PREFIX } from './model-calls.ts';
import { groupBy, satsToUsd, sum } from './money.ts';

const HOUR_MS = 3_600_000;

interface CostColumns {
  agentId: string;
  at: number;
  model: string | null;
  calls: number | null;
  unpriced: number | null;
  estimated: number | null;
  tokens: number | null;
  knownUsd: number | null;
}

export interface TradeEnd {
  state: string;
  amount: number;
  deliveredAt: number | null;
}

interface SoldRow extends CostColumns, TradeEnd {
  missionId: string | null;
  offerId: string;
  number: number;
  buyer: string;
  title: string;
  kind: JobKind | null;
  revenueSats: number;
  feeSats: number;
  usdPerBtc: number | null;
  outlook: string | null;
}

const COSTS = `job_costs.model, calls, unpriced_calls AS unpriced, estimated_calls AS estimated,
  tokens, known_usd AS knownUsd`;

const SOLD = `SELECT * FROM (
  SELECT mission_id AS missionId, turns.offer_id AS offerId, number, turns.buyer, offers.title,
    turns.amount, state, delivered_at AS deliveredAt, turns.agent_id AS agentId, ${COSTS},
    coalesce(credit.at, paid_at, last_at, claimed_at) AS at,
    iif(state = 'paid', turns.amount, 0) AS revenueSats,
    coalesce(mint_fee_sats + platform_fee_sats, 0) AS feeSats,
    claim_estimates.kind, usd_per_btc AS usdPerBtc, outlook
  FROM turns JOIN offers ON offers.id = turns.offer_id
    LEFT JOIN job_costs ON job_id = mission_id
    LEFT JOIN wallet_credits credit ON credit.offer_id = turns.id
    LEFT JOIN claim_estimates ON claim_estimates.offer_id = turns.id
  WHERE state NOT IN ('claimed', 'released', 'lost')
) WHERE at >= ?`;

const UNSOLD = `SELECT job_id AS jobId, agent_id AS agentId, last_at AS at, ${COSTS},
    facts ->> 'title' AS title
  FROM job_costs LEFT JOIN missions ON id = job_id
  WHERE last_at >= ? AND NOT EXISTS (SELECT 1 FROM turns WHERE mission_id = job_id)`;

/** Buyers pay within seconds, so an hour's wait is taken as no payment. A review may take a day. */
export function outcomeOf({ state, amount, deliveredAt }: TradeEnd, now: number) {
  if (state === 'awarded') return 'running';
  if (state === 'failed' || state === 'paid') return state;
  if (amount === 0) return 'free';
  const patienceMs = state === 'held_in_review' ? 24 * HOUR_MS : HOUR_MS;
  return state === 'rejected' || now - (deliveredAt ?? 0) > patienceMs
    ? 'unpaid'
    : 'awaiting_payment';
}

/** Unknown is never shown as zero: with no priced call there is no figure. */
export function knownCost(knownUsd: number, unpriced: number): number | undefined {
  return unpriced > 0 && knownUsd === 0 ? undefined : knownUsd;
}

type Described = Pick<ProfitEntry, 'kind' | 'title'> & Partial<ProfitEntry>;

/** Newest first. `todaysRate` values what happened before any rate was known. */
export function readEntries(store: Store, since: number, now: number, todaysRate?: number) {
  const rates = store.all<{ day: string; rate: number }>(
    'SELECT day, usd_per_btc AS rate FROM exchange_rates ORDER BY day',
  );

  function rateFor(day: string, own?: number): Pick<ProfitEntry, 'usdPerBtc' | 'rateOf'> {
    if (own) return { usdPerBtc: own, rateOf: 'job' };
    const ofDay = rates.findLast((each) => each.day <= day)?.rate;
    if (ofDay) return { usdPerBtc: ofDay, rateOf: 'day' };
    return todaysRate ? { usdPerBtc: todaysRate, rateOf: 'today' } : {};
  }

  function entry(parts: CostColumns[], described: Described): ProfitEntry {
    const total = (column: Exclude<keyof CostColumns, 'agentId' | 'model'>) =>
      sum(parts, (part) => part[column] ?? 0);
    const { agentId, at, model } = parts.reduce((a, b) => (b.at > a.at ? b : a));
    const { revenueSats = 0, feeSats = 0 } = described;
    const day = dayOf(at);
    const rate = rateFor(day, described.usdPerBtc);
    const usd = (sats: number) =>
      sats === 0 ? 0 : rate.usdPerBtc && satsToUsd(sats, rate.usdPerBtc);
    const keptUsd = usd(revenueSats - feeSats);
    const modelCostUsd = knownCost(total('knownUsd'), total('unpriced'));
    return {
      ...described,
      ...rate,
      at,
      day,
      agentId,
      model: model ?? undefined,
      tokens: total('tokens'),
      calls: total('calls'),
      estimatedCalls: total('estimated'),
      revenueSats,
      feeSats,
      keptSats: revenueSats - feeSats,
      revenueUsd: usd(revenueSats),
      feesUsd: usd(feeSats),
      modelCostUsd,
      profitUsd:
        keptUsd === undefined || modelCostUsd === undefined ? undefined : keptUsd - modelCostUsd,
      unknownCosts: Number(total('unpriced') > 0),
    };
  }

  const sold = store.all<SoldRow>(SOLD, since).map((row) =>
    entry([row], {
      kind: row.kind ?? 'new',
      outcome: outcomeOf(row, now),
      title: row.number > 1 ? `${row.title} (turn ${row.number})` : row.title,
      missionId: row.missionId ?? undefined,
      offerId: row.offerId,
      buyer: row.buyer,
      priceSats: row.amount,
      revenueSats: row.revenueSats,
      feeSats: row.feeSats,
      usdPerBtc: row.usdPerBtc ?? undefined,
      estimate: row.outlook ? (JSON.parse(row.outlook) as Outlook).cost : undefined,
    }),
  );

  const unsold = store.all<CostColumns & { jobId: string; title: string | null }>(UNSOLD, since);
  const isProbe = ({ jobId }: { jobId: string }) => jobId.startsWith(PROBE_PREFIX);
  const local = unsold
    .filter((row) => !isProbe(row))
    .map((row) =>
      entry([row], { kind: 'local', title: row.title ?? 'Mission', missionId: row.jobId }),
    );
  const probes = [
    ...groupBy(unsold.filter(isProbe), ({ at, agentId }) => `${dayOf(at)} ${agentId}`).values(),
  ].map((rows) => entry(rows, { kind: 'probe', title: 'Tests that the agent works' }));

  const none = { model: null, calls: 0, unpriced: 0, estimated: 0, tokens: 0 };
  const subscriptions = store
    .all<{ day: string; agentId: string; knownUsd: number }>(
      'SELECT day, agent_id AS agentId, usd AS knownUsd FROM subscription_days WHERE day >= ?',
      dayOf(since),
    )
    .map((row) =>
      entry([{ ...none, ...row, at: startOfDay(row.day) }], {
        kind: 'subscription',
        title: 'One day of the subscription',
      }),
    );

  return [...sold, ...local, ...probes, ...subscriptions].sort((a, b) => b.at - a.at);
}
