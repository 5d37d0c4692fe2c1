// Each maker's own client must not be able to tell the proxy from the API behind it.
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { describe, expect, onTestFinished, test } from 'vitest';
import { KEY, startProxy } from '../../e2e/fixtures/model-proxy.fixture.ts';
import { startModelServer } from '../../e2e/support/model-server.ts';
import { USAGE } from '../../e2e/support/model-wires.ts';
import { startScriptedModel } from '../../e2e/support/scripted-model.ts';
import { ANTHROPIC, GEMINI, OPENAI } from './model-apis.ts';

const model = 'small-model';
const messages = [{ role: 'user', content: 'Hello' }];

/** `open` gives a plain and a streamed way to ask, each resolving with the reply's words. */
const CLIENTS = [
  {
    name: 'Messages',
    api: ANTHROPIC,
    open(baseURL, apiKey, maxRetries) {
      const client = new Anthropic({ baseURL, apiKey, authToken: null, maxRetries });
      const request = { model, messages, max_tokens: 99 };
      return {
        plain: async () => (await client.messages.create(request)).content[0].text,
        streamed: () => client.messages.stream(request).finalText(),
      };
    },
  },
  {
    name: 'Responses',
    api: OPENAI,
    open(baseURL, apiKey, maxRetries) {
      const { responses } = new OpenAI({ baseURL, apiKey, maxRetries });
      const request = { model, input: messages };
      return {
        plain: async () => (await responses.create(request)).output_text,
        streamed: async () =>
          (await responses.stream(request).finalResponse()).output[0].content[0].text,
      };
    },
  },
  {
    name: 'Chat Completions',
    api: OPENAI,
    open(baseURL, apiKey, maxRetries) {
      const { completions } = new OpenAI({ baseURL, apiKey, maxRetries }).chat;
      return {
        plain: async () =>
          (await completions.create({ model, messages })).choices[0].message.content,
        streamed: () => completions.stream({ model, messages }).finalContent(),
      };
    },
  },
  {
    name: 'Gemini',
    api: GEMINI,
    open(baseUrl, apiKey, retries) {
      const retryOptions = retries ? { attempts: retries + 1, initialDelay: 0.01 } : undefined;
      const { models } = new GoogleGenAI({
        apiKey,
        vertexai: false,
        httpOptions: { baseUrl, retryOptions },
      });
      const request = { model, contents: 'Hello' };
      return {
        plain: async () => (await models.generateContent(request)).text,
        async streamed() {
          const chunks = await Array.fromAsync(await models.generateContentStream(request));
          return chunks.map((chunk) => chunk.text).join('');
        },
      };
    },
  },
];

const failureOf = (asking) =>
  asking.then(
    () => 'no failure',
    ({ constructor, status, message, headers, requestID }) => ({
      kind: constructor.name,
      status,
      message,
      requestID,
      limits: [
        'retry-after',
        'x-ratelimit-remaining-tokens',
        'anthropic-ratelimit-tokens-reset',
      ].map((name) => headers?.get(name)),
    }),
  );

describe.each(CLIENTS)('the SDK for $name', (client) => {
  const { api } = client;
  const open = (...args) => client.open(...args);

  async function setUp(script, { retries = 0, ...options } = {}) {
    const upstream = await startScriptedModel(...script);
    onTestFinished(upstream.close);
    const started = await startProxy(api, upstream.url, options);
    const proxied = open(started.url, started.placeholder, retries);
    return { ...started, upstream, proxied, direct: open(upstream.url, KEY, retries) };
  }

  test.each(['plain', 'streamed'])('gets a %s reply, which is metered', async (way) => {
    const { proxied, upstream, recorded, proxy } = await setUp([{ say: 'Grüße' }]);
    expect(await proxied[way]()).toBe('Grüße');
    expect(JSON.stringify(upstream.calls[0].headers)).toContain(KEY);
    await expect
      .poll(() => recorded)
      .toMatchObject([
        { ...USAGE, cacheWrite: 0, model, api: api.kind, estimated: false, status: 200 },
      ]);
    expect(proxy.takeEndings().working).toEqual({ kind: 'finished' });
  });

  test.each([400, 401, 429, 500, 529])(
    'meets a %i as it would without the proxy',
    async (status) => {
      const headers = {
        'retry-after': '7',
        'request-id': 'req_1',
        'x-request-id': 'req_1',
        'x-ratelimit-remaining-tokens': '0',
        'anthropic-ratelimit-tokens-reset': '2030-01-01T00:00:00Z',
      };
      const { proxied, direct, recorded, proxy } = await setUp([
        { status, message: 'Not now.', headers },
      ]);
      const failure = await failureOf(proxied.streamed());
      expect(failure).toMatchObject({ status, message: expect.stringContaining('Not now.') });
      expect(failure).toEqual(await failureOf(direct.streamed()));
      expect(recorded).toMatchObject([{ status, input: 0, output: 0, replyHeaders: headers }]);
      expect(proxy.takeEndings().working).toMatchObject({
        status,
        message: 'Not now.',
        retryAfterMs: 7000,
      });
    },
  );

  test('retries by itself after a 429', async () => {
    const busy = { status: 429, message: 'Slow down.', headers: { 'retry-after-ms': '1' } };
    const { proxied } = await setUp([busy, { say: 'Now.' }], { retries: 1 });
    expect(await proxied.plain()).toBe('Now.');
  });

  test('fails on a cut stream, which is counted as far as it came', async () => {
    const { proxied, recorded, proxy } = await setUp([{ cut: 'x'.repeat(400) }]);
    await expect(proxied.streamed()).rejects.toThrow(/terminated|connection/i);
    await expect.poll(() => recorded).toMatchObject([{ estimated: true, output: 100, model }]);
    expect(recorded[0].input).toBeGreaterThan(0);
    expect(proxy.takeEndings().working).toEqual({ kind: 'cut' });
  });

  test.each([
    [{ say: 'And', stop: 'limit' }, 'output_limit'],
    [{ say: 'No', stop: 'refusal' }, 'refusal'],
  ])('hears %j, which the proxy knows as %s', async (reply, kind) => {
    const { proxied, proxy } = await setUp([reply]);
    for (const way of ['plain', 'streamed']) {
      await proxied[way]();
      expect(proxy.takeEndings().working).toEqual({ kind });
    }
  });

  test("reads the proxy's own errors, and does not retry a cap", async () => {
    const refusal = { code: 'cost_cap', sentence: 'The cap is reached.' };
    const { url, proxied, onCap, upstream } = await setUp([], {
      retries: 2,
      admit: () => ({ refusal }),
    });
    expect(await failureOf(proxied.plain())).toMatchObject({
      status: 403,
      message: expect.stringContaining(refusal.sentence),
    });
    expect(onCap.mock.calls).toEqual([[refusal]]);
    expect(await failureOf(open(url, 'another', 0).plain())).toMatchObject({ status: 401 });
    expect(upstream.calls).toEqual([]);
  });

  test('is told of a provider that is down, which costs nothing', async () => {
    const { proxied, upstream, recorded } = await setUp([]);
    upstream.close();
    expect(await failureOf(proxied.plain())).toMatchObject({
      status: 502,
      message: expect.stringContaining('cannot be reached'),
    });
    expect(recorded).toMatchObject([{ input: 0, output: 0, estimated: false }]);
  });

  test('has the notice of a near cap added after its last words', async () => {
    const { proxied, upstream } = await setUp([{ say: 'Yes.' }], {
      admit: () => ({ notice: 'Finish now.' }),
    });
    await proxied.plain();
    const { json } = upstream.calls[0];
    const said = json.messages ?? json.input ?? json.contents;
    expect(said.at(-1).role).toBe('user');
    expect(JSON.stringify(said)).toMatch(/Hello.*Finish now\..*BOXSEAT-UNFINISHED/);
  });
});

test('a client has the headers of a stream while the model still thinks, and hanging up ends the call', async () => {
  let closed = false;
  const upstream = await startModelServer((response) => {
    response.once('close', () => (closed = true));
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  });
  const { url, placeholder, recorded } = await startProxy(ANTHROPIC, upstream.url);
  const client = new Anthropic({ baseURL: url, apiKey: placeholder, authToken: null });
  const stream = await client.messages.create({ model, messages, max_tokens: 99, stream: true });
  stream.controller.abort();
  await expect.poll(() => closed).toBe(true);
  await expect.poll(() => recorded).toMatchObject([{ estimated: true, model }]);
});
