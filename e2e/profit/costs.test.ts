// The whole node, with its real proxy and sandbox, against a model server on loopback.
import { describe, expect, test } from 'vitest';
import { startNodeProcess } from '../faults/node-process.ts';
import { boxseat } from '../support/command-line.ts';
import { sendEvents, sendJson, startModelServer } from '../support/model-server.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn, operatorEnv, sellingSeat } from '../support/selling.ts';
import { script } from '../support/test-agent.ts';
import { pubkeyOf } from '../../main/home/keys.ts';

const WRITE = { write: 'result.txt', text: 'Done.' };
const keysFor = (url) => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: 'test',
  OPENAI_BASE_URL: `${url}/v1`,
  OPENAI_API_KEY: 'test',
  GOOGLE_GEMINI_BASE_URL: url,
  GEMINI_API_KEY: 'test',
});

function sendMessage(response, model, { output_tokens, ...usage }) {
  sendEvents(response, [
    { type: 'message_start', message: { model, usage: { ...usage, output_tokens: 1 } } },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens } },
    { type: 'message_stop' },
  ]);
}

const askGemini = `node -e "fetch(process.env.GOOGLE_GEMINI_BASE_URL + '/v1beta/models/gemini-2.5-pro:generateContent', { method: 'POST', headers: { 'x-goog-api-key': process.env.GEMINI_API_KEY }, body: '{}' }).then((reply) => reply.text())"`;

/** Each sum is worked from the maker's price list, in dollars for a million tokens. */
const EXAMPLES = [
  {
    path: '/v1/messages',
    step: { model: '/v1/messages' },
    // 0.1M × 5 + 2M read × 0.50 + 0.2M written × 6.25 + 0.1M written for an hour × 10 + 0.04M × 25
    usd: 0.5 + 1 + 1.25 + 1 + 1,
    answer: (response) =>
      sendMessage(response, 'claude-opus-4-5-20251101', {
        input_tokens: 100_000,
        cache_read_input_tokens: 2_000_000,
        cache_creation_input_tokens: 300_000,
        cache_creation: { ephemeral_5m_input_tokens: 200_000, ephemeral_1h_input_tokens: 100_000 },
        output_tokens: 40_000,
      }),
  },
  {
    path: '/v1/responses',
    step: { model: '/responses', provider: 'OPENAI' },
    // 0.2M × 1.25 + 0.8M cached × 0.125 + 0.05M, of which 0.03M is reasoning, × 10
    usd: 0.25 + 0.1 + 0.5,
    answer: (response) =>
      sendEvents(response, [
        {
          type: 'response.completed',
          response: {
            model: 'gpt-5-2025-08-07',
            status: 'completed',
            output: [],
            usage: {
              input_tokens: 1_000_000,
              input_tokens_details: { cached_tokens: 800_000 },
              output_tokens: 50_000,
              output_tokens_details: { reasoning_tokens: 30_000 },
            },
          },
        },
      ]),
  },
  {
    path: '/v1/chat/completions',
    step: { model: '/chat/completions', provider: 'OPENAI' },
    // 0.06M × 2.50 + 0.04M cached × 1.25 + 0.012M × 10
    usd: 0.15 + 0.05 + 0.12,
    answer: (response) =>
      sendJson(response, {
        model: 'gpt-4o-2024-08-06',
        choices: [{ finish_reason: 'stop', message: { content: 'Done.' } }],
        usage: {
          prompt_tokens: 100_000,
          prompt_tokens_details: { cached_tokens: 40_000 },
          completion_tokens: 12_000,
        },
      }),
  },
  {
    path: '/v1beta/models/gemini-2.5-pro:generateContent',
    step: { shell: askGemini },
    // Over 0.2M, the long prompt's prices: 0.2M × 2.50 + 0.2M cached × 0.25 + (0.01M + 0.02M of thought) × 15
    usd: 0.5 + 0.05 + 0.45,
    answer: (response) =>
      sendJson(response, {
        modelVersion: 'gemini-2.5-pro',
        candidates: [{ finishReason: 'STOP', content: { parts: [{ text: 'Done.' }] } }],
        usageMetadata: {
          promptTokenCount: 400_000,
          cachedContentTokenCount: 200_000,
          candidatesTokenCount: 10_000,
          thoughtsTokenCount: 20_000,
        },
      }),
  },
];

/** Thirty cents. */
const plainReply = (response) =>
  sendMessage(response, 'claude-opus-4-5', { input_tokens: 10_000, output_tokens: 10_000 });

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('what jobs cost', () => {
  test("a call to each kind of API is priced as its maker's list says", async () => {
    const model = await startModelServer((response, { url }) =>
      EXAMPLES.find(({ path }) => path === url).answer(response),
    );
    const { node, sell } = await sellingSeat(
      {},
      { nodeOptions: { env: operatorEnv(keysFor(model.url)) } },
    );
    for (const { step, usd, path } of EXAMPLES) {
      const { trade, offerId } = await sell({ task: script(step, WRITE) });
      expect(node.profit.missionCost(trade.missionId).modelCostUsd, path).toBeCloseTo(usd, 6);
      expect(node.wallet.creditFor(offerId).modelCostUsd, path).toBeCloseTo(usd, 6);
    }
  });

  test('a runaway job stops within one call of its cap, is not sold, and the day’s limit then holds the seat', async () => {
    const model = await startModelServer(plainReply);
    const { node, sell } = await sellingSeat(
      { pricing: { usd_per_btc: 100_000, stop_loss: 2, daily_loss_limit_usd: 2 } },
      { nodeOptions: { env: operatorEnv(keysFor(model.url)) } },
    );
    const runaway = {
      model: '/v1/messages',
      times: 50,
      body: { messages: [{ role: 'user', content: 'More' }] },
    };
    const { trade, purchase } = await sell({ task: script(WRITE, runaway), sats: 1000 }, 'failed');
    expect(model.requests.map(({ body }) => body.includes('finish now'))).toEqual([
      false,
      false,
      false,
      false,
      true,
      true,
      true,
    ]);
    expect([trade.reason.code, purchase.commit]).toEqual(['cost_cap', undefined]);
    expect(node.profit.report().worstLosses).toMatchObject([
      { missionId: trade.missionId, profitUsd: expect.closeTo(-2.1, 6) },
    ]);
    expect(node.seat.status()).toMatchObject({
      earning: { code: 'loss_limit' },
      listing: { accepting: false },
    });
    node.saveSettings({ pricing: { daily_loss_limit_usd: 20 } });
    expect(node.seat.status().earning.code).toBe('earning');
  });

  test('the jobs add up to every call that the model served, across two kills', async () => {
    const KILLED_IN = [3, 7];
    let seat;
    const deaths = [];
    const model = await startModelServer((response) => {
      if (KILLED_IN.includes(model.requests.length)) deaths.push(seat.kill());
      else plainReply(response);
    });
    const market = await testMarket();
    const home = homeOn(market, { pricing: { usd_per_btc: 100_000 } });
    const start = async () => (seat = await startNodeProcess(home, { env: keysFor(model.url) }));
    const books = async () => (await boxseat(['profit', '--json', '--home', home.dir])).json();
    // Its request is 40,000 bytes, which is reckoned as the 10,000 tokens that the model counts.
    const ask = `node -e "fetch(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { method: 'POST', headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY }, body: JSON.stringify({ model: 'claude-opus-4-5' }).padEnd(40000) }).then((reply) => reply.text())"`;
    const steps = [...Array(4).fill({ shell: ask }), WRITE];

    await start();
    const offerId = await market.buyer.post({
      seller: pubkeyOf(home),
      task: script(...steps),
      sats: 5000,
    });
    for (const [index, calls] of KILLED_IN.entries()) {
      await expect.poll(() => deaths.length).toBe(index + 1);
      await deaths[index];
      const job = (await books()).jobs.find(({ offer_id }) => offer_id === offerId);
      expect(job).toMatchObject({ calls, estimated_calls: index + 1 });
      await start();
    }
    await market.buyer.outcome(offerId);
    await expect.poll(async () => (await seat.ask()).sats).toBeGreaterThan(0);

    const { jobs, ...totals } = await books();
    // A call that was cut off was sent its input, and wrote nothing. The test agent says that a probe costs $0.25.
    const [modelUsd, probesUsd] = [(model.requests.length - 2) * 0.3 + 2 * 0.05, 3 * 0.25];
    expect(model.requests).toHaveLength(11);
    expect(jobs.map(({ kind, model_cost_usd }) => [kind, model_cost_usd])).toEqual([
      ['new', expect.closeTo(modelUsd, 6)],
      ['probe', probesUsd],
    ]);
    expect(totals).toMatchObject({
      revenue_usd: 5,
      model_cost_usd: expect.closeTo(modelUsd + probesUsd, 6),
      profit_usd: expect.closeTo(5 - totals.fees_usd - modelUsd - probesUsd, 6),
    });
  });
});
