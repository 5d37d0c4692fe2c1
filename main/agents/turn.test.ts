import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { messageEvents, sendEvents, startModelServer } from '../../e2e/support/model-server.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { testAgentArgv } from '../../e2e/support/test-agent.ts';
import { readProc } from '../sandbox/process-table.ts';
import { testPool } from '../../e2e/fixtures/agent-pool.fixture.ts';

const KEY = 'canary-model-key-0123456789';

async function modelEnv(answer = (response) => sendEvents(response, messageEvents('Hello'))) {
  const model = await startModelServer(answer);
  return { model, env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: KEY } };
}

/** A shell line that leaves a child in a session of its own, and a count of such children. */
function straggler() {
  const seconds = `600.${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  const living = () =>
    readdirSync('/proc').filter((pid) =>
      readProc(`${pid}/cmdline`).startsWith(`sleep\0${seconds}`),
    );
  return { step: { shell: `setsid sleep ${seconds} >/dev/null 2>&1 &` }, living };
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a turn', () => {
  test('asks for ACP 1, allows tools, and reports the transcript, usage, model and cost', async () => {
    const { turn, hostDir } = testPool();
    const steps = [
      { think: 'Hm' },
      { say: 'First' },
      { write: 'a/b', text: 'é' },
      { say: 'All ' },
      { say: 'set' },
    ];
    const { failure, lastMessage, usage, entries } = await turn(steps);
    expect(failure).toBeUndefined();
    expect(readFileSync(join(hostDir, 'a/b'), 'utf8')).toBe('é');
    expect(lastMessage).toBe('All set');
    expect(usage).toMatchObject({
      model: 'test-model',
      inputTokens: 120,
      outputTokens: 30,
      costUsd: 0.25,
    });
    expect(entries).toMatchObject([
      { kind: 'prompt' },
      { kind: 'thought', text: 'Hm' },
      { kind: 'message', text: 'First' },
      { kind: 'tool', callId: 'call-1', title: 'Write a/b', status: 'pending' },
      { kind: 'tool', callId: 'call-1', status: 'completed' },
      { kind: 'message', text: 'All ' },
      { kind: 'message', text: 'set' },
    ]);
  });

  test("offers neither the host's files nor a terminal", async () => {
    const { turn, home } = testPool();
    const planted = join(home.dir, 'planted');
    const { lastMessage } = await turn([
      { request: 'fs/read_text_file', params: { path: home.keyFile } },
      { request: 'fs/write_text_file', params: { path: planted, content: 'x' } },
      { request: 'terminal/create', params: { command: 'touch', args: [planted] } },
    ]);
    expect(lastMessage.match(/"code":-32601/g)).toHaveLength(3);
    expect(existsSync(planted)).toBe(false);
  });

  test('survives stray and oversize lines, and bounds the transcript', async () => {
    const flood = JSON.stringify({
      jsonrpc: '2.0',
      method: 'session/update',
      params: {
        sessionId: 'session',
        update: {
          sessionUpdate: 'agent_thought_chunk',
          content: { type: 'text', text: 'x'.repeat(5000) },
        },
      },
    });
    const { failure, lastMessage, entries } = await testPool().turn([
      ...['Starting up…', '{"level":"info"}', '[1]', '{"id":2,"result"'].map((stray) => ({
        stray,
      })),
      { stray: 'x', times: 9_000_000 },
      { stray: `${flood}\n`, times: 1000 },
      { say: 'Still here' },
    ]);
    expect([failure, lastMessage]).toEqual([undefined, 'Still here']);
    expect(entries[1]).toEqual({ kind: 'stderr', text: 'Starting up…\n' });
    expect(entries[5].text).toContain('more than 8 MB');
    expect(entries.at(-1).text).toBe('The transcript is full and stops here.');
    expect(JSON.stringify(entries).length).toBeLessThan(4.3e6);
  });

  test.each([
    [{ say: 'Bye' }, undefined, undefined],
    ['crash', 'agent_crashed', 'status 3. It said: "The test agent broke."'],
    [{ shell: 'kill -TERM $PPID' }, 'signal', 'SIGTERM'],
    [{ error: 'It \u001b[31mbroke\nbadly' }, 'agent_error', 'It said: "It broke badly"'],
    [{ stopReason: 'refusal' }, 'agent_refused', 'refused the task'],
    [{ stopReason: 'max_tokens' }, 'agent_error', 'stopped early (max_tokens)'],
    ['signedOut', 'signed_out', 'not signed in'],
  ])('after %j the reason is %s and no process is left', async (last, code, words) => {
    const { step, living } = straggler();
    const { failure } = await testPool().turn([step, last]);
    expect(failure).toEqual(
      code && expect.objectContaining({ code, sentence: expect.stringContaining(words) }),
    );
    expect(living()).toEqual([]);
  });

  test('a stop cancels the agent, a deadline and a limit each give their own reason', async () => {
    const clock = fakeClock();
    const { turn } = testPool({ sandbox: { limits: { output_mb: 1 } } }, { clock });
    const { step, living } = straggler();
    const stop = new AbortController();
    const stopped = turn([step, 'hang'], { signal: stop.signal });
    await expect.poll(living).toHaveLength(1);
    stop.abort();
    expect((await stopped).failure.code).toBe('stopped');
    expect(living()).toEqual([]);

    const late = turn([step, 'hang'], { deadline: clock.now() + 5000 });
    await expect.poll(living).toHaveLength(1);
    await clock.advance(5000);
    expect((await late).failure.code).toBe('timeout');
    expect(living()).toEqual([]);

    const { failure } = await turn([{ stray: 'x', times: 2_000_000 }, 'hang']);
    expect(failure).toMatchObject({ code: 'limit', fix: expect.stringContaining('output_mb') });
  });

  test('the job reaches its model, and the key is nowhere in its reach or in our records', async () => {
    const { model, env } = await modelEnv();
    const sandbox = { forward_env: ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY'], allowed_hosts: [] };
    const { turn, logged } = testPool({ sandbox }, { env: { ...env, OTHER_SECRET: KEY } });
    const result = await turn([
      { shell: 'cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; grep -r canary- "$HOME" /tmp' },
      { model: '/v1/messages', times: 2 },
    ]);
    expect(result.lastMessage).toMatch(/ANTHROPIC_API_KEY=boxseat-placeholder-.*"text":"Hello"/s);
    expect(model.requests.map(({ headers }) => headers['x-api-key'])).toEqual([KEY, KEY]);
    expect(result.usage).toMatchObject({
      model: 'scripted-model',
      inputTokens: 200,
      outputTokens: 40,
    });
    expect(JSON.stringify([result, logged])).not.toContain(KEY);
  });

  test('a key that cannot be proxied is announced, and kept out of the transcript', async () => {
    const keys = { seller: { agents: ['cursor'] }, agents: { cursor: { argv: testAgentArgv() } } };
    const { pool, turn } = testPool(keys, { modelKey: (id) => `${id}-${KEY}` });
    expect(pool.statuses()[0].credentialWarning.code).toBe('credential_exposed');
    const result = await turn([{ shell: 'echo $CURSOR_API_KEY' }]);
    expect(result.lastMessage).toBe('[secret]\nexit 0');
    expect(JSON.stringify(result)).not.toContain(KEY);
  });

  test('that breaks before any call costs nothing if proxied, and else an unknown sum', async () => {
    const { env } = await modelEnv();
    const reported = [];
    const meter = { reported: (turn) => void reported.push(turn) };
    const agents = { claude: { argv: testAgentArgv() }, mine: { argv: testAgentArgv() } };
    const { turn } = testPool({ seller: { agents: ['claude', 'mine'] }, agents }, { env, meter });
    for (const agent of ['claude', 'mine']) await turn(['crash'], { agent });
    expect(reported).toMatchObject([{ agentId: 'mine', tokens: undefined, costUsd: undefined }]);
  });

  test("a job's turns share one token cap, which leaves other jobs alone", async () => {
    const { model, env } = await modelEnv();
    const { turn } = testPool({ model: { max_tokens_per_job: 300 } }, { env });
    const twice = { model: '/v1/messages', times: 2 };
    expect((await turn([twice])).failure).toBeUndefined();
    expect((await turn([twice, 'hang'])).failure.code).toBe('token_cap');
    expect((await turn([twice])).failure.code).toBe('token_cap');
    expect(model.requests).toHaveLength(3);
    expect((await turn([twice], { jobId: 'other' })).failure).toBeUndefined();
  });
});
