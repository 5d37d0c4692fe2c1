import { describe, expect, test } from 'vitest';
import { budgetParts, KEY, startProxy } from '../../e2e/fixtures/model-proxy.fixture.ts';
import {
  messageEvents,
  sendEvents,
  sendJson,
  startModelServer,
} from '../../e2e/support/model-server.ts';
import { ANTHROPIC, GEMINI, OPENAI } from './model-apis.ts';
import { TokenBudget, tokensUsedToday } from './token-budget.ts';

const streamed = (response) => sendEvents(response, messageEvents('Hello'));

async function proxied(answer, { provider = ANTHROPIC, base = '', ...options } = {}) {
  const model = await startModelServer(answer);
  const started = await startProxy(provider, model.url + base, options);
  const call = (path = '/v1/messages', { headers, ...init } = {}) =>
    fetch(started.url + path, {
      method: 'POST',
      body: '{}',
      headers: { 'x-api-key': started.placeholder, ...headers },
      ...init,
    });
  const read = async (...args) => (await call(...args)).text();
  return { ...started, model, call, read };
}

describe('the key', () => {
  test('is added on the host, under the base path, with only the headers that a model needs', async () => {
    const { proxy, model, read } = await proxied(streamed, { base: '/gateway' });
    const headers = { 'anthropic-version': '2023-06-01', 'x-forwarded-host': 'a', cookie: 'b' };
    expect(await read('/v1/messages?beta=true', { headers })).toContain('"text":"Hello"');
    const [seen] = model.requests;
    expect(seen.url).toBe('/gateway/v1/messages?beta=true');
    expect(seen.headers).toMatchObject({ 'x-api-key': KEY, 'anthropic-version': '2023-06-01' });
    expect(Object.keys(seen.headers).join()).not.toMatch(/forwarded|cookie/);
    expect(JSON.stringify(proxy.env)).not.toContain(KEY);
  });

  test.each([
    ['POST', '/v1/organizations/api_keys', 404],
    ['POST', '/v1/messages/batches', 404],
    ['POST', '/v1/messages%2F..%2Ffiles', 404],
    ['POST', '//v1/messages', 404],
    ['POST', '/v1/messages?next=/v1/files', 404],
    ['DELETE', '/v1/messages', 404],
  ])('is not lent for %s %s', async (method, path, status) => {
    const { model, call } = await proxied(streamed);
    expect((await call(path, { method })).status).toBe(status);
    expect(model.requests).toEqual([]);
  });

  test("is not lent for another turn's placeholder, nor once the turn has ended", async () => {
    const { proxy, model, call } = await proxied(streamed);
    const other = await proxied(streamed);
    const headers = { 'x-api-key': other.proxy.env.ANTHROPIC_API_KEY };
    expect((await call('/v1/messages', { headers })).status).toBe(401);
    await proxy.close();
    await expect(call()).rejects.toThrow('fetch failed');
    expect(model.requests).toEqual([]);
  });

  test('follows no redirect, and shows the job none', async () => {
    const elsewhere = await startModelServer(streamed);
    const { call } = await proxied((response) =>
      response.writeHead(307, { location: `${elsewhere.url}/v1/messages` }).end(),
    );
    const reply = await call();
    expect(reply.status).toBe(502);
    expect(await reply.text()).toContain('redirect');
    expect(elsewhere.requests).toEqual([]);
  });

  test('is removed from an error, a header and a stream that splits it', async () => {
    const plain = await proxied((response) => {
      response.setHeader('request-id', KEY).setHeader('x-echo', KEY);
      sendJson(response, { error: `${KEY} is wrong` }, 401);
    });
    const reply = await plain.call();
    expect(await reply.json()).toEqual({ error: '[key] is wrong' });
    expect([...reply.headers].join()).not.toContain(KEY);

    const split = await proxied((response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(`data: ${KEY.slice(0, 9)}`, () => response.end(`${KEY.slice(9)}\n\n`));
    });
    expect(await split.read()).toBe('data: [key]\n\n');
  });
});

describe('counting', () => {
  const openAiUsage = {
    input_tokens: 100,
    input_tokens_details: { cached_tokens: 40 },
    output_tokens: 30,
    output_tokens_details: { reasoning_tokens: 10 },
  };
  const openAiTokens = {
    inputTokens: 60,
    cacheReadTokens: 40,
    outputTokens: 20,
    reasoningTokens: 10,
  };
  const cached = { cache_read_input_tokens: 50, cache_creation_input_tokens: 7 };

  test.each([
    [
      'streamed Messages',
      ANTHROPIC,
      '/v1/messages',
      messageEvents('Hi'),
      { inputTokens: 100, outputTokens: 20 },
      120,
    ],
    [
      'plain Messages',
      ANTHROPIC,
      '/v1/messages',
      { usage: { input_tokens: 3, output_tokens: 4, ...cached } },
      { inputTokens: 3, outputTokens: 4, cacheReadTokens: 50, cacheWriteTokens: 7 },
      19,
    ],
    [
      'streamed Responses',
      OPENAI,
      '/responses',
      [{ response: { usage: null } }, { response: { usage: openAiUsage } }],
      openAiTokens,
      94,
    ],
    [
      'plain Gemini',
      GEMINI,
      '/v1beta/models/m:generateContent',
      {
        candidates: [{ finishReason: 'STOP' }],
        usageMetadata: {
          promptTokenCount: 100,
          cachedContentTokenCount: 40,
          candidatesTokenCount: 20,
          thoughtsTokenCount: 10,
        },
      },
      openAiTokens,
      94,
    ],
    [
      'plain Chat Completions',
      OPENAI,
      '/v1/chat/completions',
      { usage: { prompt_tokens: 8, completion_tokens: 2 } },
      { inputTokens: 8, outputTokens: 2 },
      10,
    ],
  ])('reads %s', async (_name, provider, path, reply, tokens, charged) => {
    const send = Array.isArray(reply) ? sendEvents : sendJson;
    const { proxy, read, store, clock } = await proxied((to) => send(to, reply), { provider });
    await read(path);
    expect(proxy.usage()).toMatchObject(tokens);
    expect(tokensUsedToday(store, clock)).toBe(charged);
  });

  test('passes events on as they come, and charges a job that hangs up before the count', async () => {
    const { call, store, clock } = await proxied((response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write(`data: ${JSON.stringify({ delta: 'x'.repeat(400) })}\n\n`);
    });
    const reply = await call('/v1/messages', { body: 'y'.repeat(40_000) });
    const reader = reply.body.getReader();
    await reader.read();
    await reader.cancel();
    await expect.poll(() => tokensUsedToday(store, clock)).toBe(10_100);
  });

  test('charges for work that goes on in the background, whose count never comes', async () => {
    const queued = (response) => sendJson(response, { status: 'queued', usage: null });
    const { read, store, clock } = await proxied(queued, { provider: OPENAI });
    await read('/responses', { body: '{"background":true}' });
    expect(tokensUsedToday(store, clock)).toBe(8192);
  });

  test('charges nothing for an error or for counting tokens', async () => {
    const { read, store, clock } = await proxied((response, { url }) =>
      sendJson(response, { input_tokens: 9 }, url.includes('count') ? 200 : 500),
    );
    await read();
    await read('/v1/messages/count_tokens');
    expect(tokensUsedToday(store, clock)).toBe(0);
  });

  test.each([
    [{ max_tokens_per_job: 200 }, 'The job used up its cap of 200 model tokens.'],
    [{ max_tokens_per_day: 200 }, "Today's cap of 200 model tokens is used up."],
  ])('stops at %o', async (caps, sentence) => {
    const { model, read, onCap } = await proxied(streamed, { caps });
    await read();
    await read();
    expect(onCap).not.toHaveBeenCalled();
    expect(await read()).toContain(sentence);
    expect(model.requests).toHaveLength(2);
    expect(onCap).toHaveBeenCalledWith(expect.objectContaining({ code: 'token_cap', sentence }));
  });

  test.each([
    [8, {}],
    [1, { notice: 'Finish now.' }],
  ])(
    'lets %i calls be under way and not yet counted, and has the rest wait',
    async (most, admission) => {
      const waiting = [];
      let busiest = 0;
      const { model, read } = await proxied(
        (response) => (busiest = Math.max(busiest, waiting.push(response))),
        { admit: () => admission },
      );
      const calls = [read()];
      await expect.poll(() => waiting).toHaveLength(1);
      calls.push(...Array.from({ length: 9 }, () => read()));
      for (let answered = 0; answered < 10; answered++) {
        await expect.poll(() => waiting).toHaveLength(Math.min(most, 10 - answered));
        sendJson(waiting.shift(), {});
      }
      expect(await Promise.all(calls)).toEqual(Array(10).fill('{}'));
      expect([busiest, model.requests.length]).toEqual([most, 10]);
    },
  );

  test('a side call without tools does not hide how the work ended', async () => {
    const { read, proxy } = await proxied((response, { body }) =>
      sendJson(response, {}, body.includes('tools') ? 500 : 200),
    );
    await read('/v1/messages', { body: '{"tools":[{}]}' });
    await read();
    expect(proxy.takeEndings()).toMatchObject({
      any: { kind: 'finished' },
      working: { status: 500 },
    });
  });

  test.each([
    [{ type: 'error', error: { type: 'overloaded_error', message: 'Busy' } }, 500],
    [
      {
        type: 'response.failed',
        response: { status: 'failed', error: { code: 'context_length_exceeded', message: 'Busy' } },
      },
      400,
    ],
    [{ type: 'error', code: 'rate_limit_exceeded', message: 'Busy' }, 429],
    [{ error: { code: 503, message: 'Busy' } }, 503],
  ])('knows %j inside a stream as a %i', async (event, status) => {
    const { read, proxy } = await proxied((response) => sendEvents(response, [event]));
    await read();
    expect(proxy.takeEndings().working).toMatchObject({ kind: 'error', status, message: 'Busy' });
  });

  test("the totals survive a restart, and only the day's ends at midnight", async () => {
    const parts = budgetParts({ max_tokens_per_job: 100, max_tokens_per_day: 100 });
    new TokenBudget(parts).charge('first', 100);
    const restarted = new TokenBudget(parts);
    expect(restarted.refusal('second').sentence).toContain("Today's cap");
    await parts.clock.advance(25 * 3_600_000);
    expect(restarted.refusal('second')).toBeUndefined();
    expect(restarted.refusal('first').sentence).toContain('The job used up');
  });

  test('a cap of 0 is no cap', () => {
    const budget = new TokenBudget(budgetParts({ max_tokens_per_job: 0, max_tokens_per_day: 0 }));
    budget.charge('job', 1e12);
    expect(budget.refusal('job')).toBeUndefined();
  });
});
