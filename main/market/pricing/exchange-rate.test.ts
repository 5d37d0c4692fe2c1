import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS, pricingBench } from '../../../e2e/fixtures/pricing.fixture.ts';
import { sendJson, startModelServer } from '../../../e2e/support/model-server.ts';
import { checkConfig } from '../../home/config/load.ts';
import { rateIn } from './exchange-rate.ts';

async function withSource(pricing = {}) {
  const source = { answer: { USD: 90_000 } };
  const { url, requests } = await startModelServer((response) => sendJson(response, source.answer));
  const bench = pricingBench({ pricing: { usd_per_btc: undefined, rate_source: url, ...pricing } });
  const { rates } = bench.pricing;
  const hear = async (USD) => {
    source.answer = { USD };
    await rates.refresh(new AbortController().signal);
    return [rates.usdPerBtc(), ...rates.warnings().map(({ code }) => code)];
  };
  return { ...bench, requests, hear };
}

test.each([
  [{ data: { amount: '97123.45', base: 'BTC' } }, 97_123.45],
  [{ error: [], result: { XXBTZUSD: { c: ['97000.1', '0.002'] } } }, 97_000.1],
  [{ time: 1, USD: 97_000 }, 97_000],
  [{ USD: 0 }, undefined],
  [{ USD: 'soon' }, undefined],
  [{ result: {} }, undefined],
  [undefined, undefined],
])('the answer %j gives %s', (json, rate) => expect(rateIn(json)).toBe(rate));

test('a wild jump is ignored and reported, until time or the operator makes it likely', async () => {
  const { hear, clock, config, pricing } = await withSource();
  expect(await hear(90_000)).toEqual([90_000]);
  expect(await hear(100_000)).toEqual([100_000]);
  expect(await hear(10_000_000)).toEqual([100_000, 'rate_source']);
  expect(await hear(70_000)).toEqual([100_000, 'rate_source']);
  await clock.advance(DAY_MS);
  expect(await hear(null)).toEqual([100_000, 'rate_stale', 'rate_source']);
  await clock.advance(3 * DAY_MS);
  expect(await hear(70_000)).toEqual([70_000]);
  config.pricing.usd_per_btc = 30_000;
  pricing.applySettings();
  expect(await hear(31_000)).toEqual([31_000]);
  delete config.pricing.rate_source;
  expect(pricing.rates.usdPerBtc()).toBe(30_000);
});

test('the source is asked only by a seat that runs, and guards wait for its first answer', async () => {
  const { pricing, requests } = await withSource({ stop_loss: 1 });
  pricing.applySettings();
  expect([pricing.lacksRate(), requests]).toEqual([true, []]);
  onTestFinished(pricing.stop);
  pricing.followRateSource();
  pricing.followRateSource();
  await expect.poll(pricing.lacksRate).toBe(false);
  expect(requests).toHaveLength(1);
});

test('a rate that was typed goes stale after a month, restarts or not', async () => {
  const { pricing, clock } = pricingBench();
  for (const days of [29, 1]) {
    pricing.applySettings();
    expect(pricing.rates.warnings()).toEqual([]);
    await clock.advance(days * DAY_MS);
  }
  expect(pricing.rates.warnings()).toMatchObject([
    { sentence: 'The exchange rate is 30 days old.' },
  ]);
});

test.each([
  [{ stop_loss: 2 }, 'pricing.stop_loss needs an exchange rate'],
  [{ usd_per_btc: '100,000' }, 'with no quotes, commas or currency sign'],
  [{ usd_per_btc: 100 }, 'pricing.usd_per_btc must be a number from 1000'],
  [{ usd_per_btc: 1e5, stop_loss: 0 }, 'pricing.stop_loss must be a number from 0.01'],
  [{ rate_source: 'http://rates.example' }, 'must be one of coinbase, kraken, mempool'],
  [{ models: { mine: { input: 1 } } }, 'pricing.models.mine.output must be a number'],
])('the settings %j are refused', (pricing, words) => {
  expect(() => checkConfig({ pricing })).toThrow(words);
});
