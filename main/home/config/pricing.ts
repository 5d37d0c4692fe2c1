import * as z from 'zod/mini';
import type { AgentBilling, PricingConfig } from '../../api/views/pricing-config.ts';
import { isProtectedUrl } from '../../platform/addresses.ts';

export const RATE_SOURCES: Record<string, string> = {
  coinbase: 'https://api.coinbase.com/v2/prices/BTC-USD/spot',
  kraken: 'https://api.kraken.com/0/public/Ticker?pair=XBTUSD',
  mempool: 'https://mempool.space/api/v1/prices',
};

function amount(least: number, most: number) {
  const error = `must be a number from ${least} to ${most}`;
  const wrongType = ({ input }: { input: unknown }) =>
    typeof input === 'string' ? `${error}, with no quotes, commas or currency sign` : error;
  return z.number({ error: wrongType }).check(z.gte(least, error), z.lte(most, error));
}

function isRateSource(typed: string): boolean {
  const url = URL.parse(typed);
  if (!url) return Object.hasOwn(RATE_SOURCES, typed.toLowerCase());
  return url.protocol.startsWith('http') && isProtectedUrl(url) && !url.username;
}

const sourceError = `must be one of ${Object.keys(RATE_SOURCES).join(', ')}, or an https:// address`;
const perMillionTokens = amount(0, 10_000);
const usualJobUsd = z.optional(amount(0.0001, 10_000));

const modelPrice = z.object(
  {
    input: perMillionTokens,
    output: perMillionTokens,
    cache_read: z.optional(perMillionTokens),
    cache_write: z.optional(perMillionTokens),
  },
  'must be a table with input and output',
);

export const pricingSchema = z.prefault(
  z.object(
    {
      usd_per_btc: z.optional(amount(1000, 100_000_000)),
      rate_source: z.optional(
        z.string(sourceError).check(z.trim(), z.refine(isRateSource, sourceError)),
      ),
      stop_loss: z.optional(amount(0.01, 1_000_000)),
      daily_loss_limit_usd: z.optional(amount(0.01, 1_000_000)),
      min_margin_percent: z.optional(amount(-1000, 100)),
      usual_job_usd: usualJobUsd,
      models: z._default(
        z.record(z.string().check(z.trim(), z.toLowerCase()), modelPrice, 'must be a table'),
        {},
      ),
    },
    'must be a table',
  ),
  {},
) satisfies z.ZodMiniType<PricingConfig>;

export const agentBillingShape = {
  billing: z.optional(
    z.enum(['metered', 'subscription', 'free'], 'must be one of metered, subscription, free'),
  ),
  monthly_usd: z.optional(amount(0, 100_000)),
  reserve_percent: z.optional(amount(0, 100)),
  usual_job_usd: usualJobUsd,
} satisfies Record<keyof AgentBilling, z.ZodMiniType>;

/** A guard compares dollars with sats, so without a rate it would silently do nothing. */
export function pricingConflict(pricing: PricingConfig): string | undefined {
  if (pricing.usd_per_btc !== undefined || pricing.rate_source) return undefined;
  const guards = ['stop_loss', 'daily_loss_limit_usd', 'min_margin_percent'] as const;
  const guard = guards.find((key) => pricing[key] !== undefined);
  return guard && `pricing.${guard} needs an exchange rate: set usd_per_btc or rate_source`;
}
