import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { sendJson, startModelServer } from '../../e2e/support/model-server.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { testAgentArgv } from '../../e2e/support/test-agent.ts';
import { testImage } from '../../e2e/support/test-image.ts';
import { testPool } from '../../e2e/fixtures/agent-pool.fixture.ts';

const probing = (...probe) => testAgentArgv({ probe });
const withProbe = (...probe) => ({ seller: { agent_command: probing(...probe) } });

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('the pool', () => {
  test('lists, in order, only the agents that passed a probe in the sandbox', async () => {
    const { pool, home, store } = testPool({
      seller: { agents: ['claude', 'mine', 'gone', 'nameless'] },
      agents: {
        claude: { argv: testAgentArgv() },
        mine: { argv: probing('crash') },
        gone: { argv: ['no-such-agent-program'] },
      },
    });
    expect(pool.statuses().map(({ state }) => state)).toEqual(Array(4).fill('probing'));
    const topics = [];
    store.onChange(({ topic }) => topics.push(topic));
    await pool.start();
    expect(pool.statuses()).toMatchObject([
      {
        id: 'claude',
        name: 'claude',
        family: 'claude-code',
        model: 'test-model',
        state: 'healthy',
      },
      { id: 'mine', family: undefined, state: 'withdrawn', reason: { code: 'agent_crashed' } },
      { reason: { sentence: 'The program no-such-agent-program was not found.' } },
      { reason: { sentence: 'No agent is named nameless.' } },
    ]);
    expect(topics).toContain('seat');
    expect(readdirSync(home.workDir)).toEqual(['job']);
  });

  test('a bare command has no name, and a second start follows the settings', async () => {
    const { pool, config } = testPool({ agents: { mine: { argv: testAgentArgv() } } });
    await pool.start();
    expect(pool.statuses()).toMatchObject([{ id: 'custom', name: undefined, state: 'healthy' }]);
    config.seller.agents = ['mine'];
    await pool.start();
    expect(pool.statuses()).toMatchObject([{ id: 'mine', name: 'mine', state: 'healthy' }]);
  });

  test('advertises the toolchains that resolve where a job runs, and no others', async () => {
    const { pool, turn } = testPool();
    await pool.start();
    const { lastMessage } = await turn([{ shell: 'command -v python3; command -v cargo' }]);
    expect(pool.capabilities()).toEqual([
      'node',
      ...(lastMessage.includes('/python3') ? ['python'] : []),
      ...(lastMessage.includes('/cargo') ? ['rust'] : []),
    ]);
  });

  test('an adapter that is signed out is withdrawn, with the way to sign in', async () => {
    const agents = { claude: { argv: probing('signedOut') } };
    const { pool } = testPool({ seller: { agents: ['claude'] }, agents });
    expect(await pool.probe('claude')).toMatchObject({
      state: 'withdrawn',
      reason: { code: 'signed_out', fix: expect.stringContaining('claude setup-token') },
    });
  });

  test.each([
    ['a normal reply that reports an error', []],
    ['a wrong marker', [{ write: 'probe.txt', text: 'maxplayer-probe-1' }]],
    ['a link to the marker', ['solveProbe', { shell: 'mv probe.txt x && ln -s x probe.txt' }]],
    ['a pipe', [{ shell: 'mkfifo probe.txt' }]],
  ])('%s fails the probe, which shows the words of the agent', async (_name, steps) => {
    const { pool } = testPool(withProbe(...steps, { say: 'Cannot resolve the API host' }));
    expect((await pool.probe('custom')).reason).toMatchObject({
      code: 'probe_failed',
      sentence: expect.stringContaining('Cannot resolve the API host"'),
    });
  });

  test('a quota withdraws the agent until a later probe passes, with a growing wait', async () => {
    const clock = fakeClock();
    const after = vi.spyOn(clock, 'after');
    const { pool, turn, config, logged } = testPool({}, { clock });
    await pool.start();
    await turn([{ error: 'Quota reached while on the private task' }]);
    expect(pool.statuses()).toMatchObject([{ state: 'withdrawn', reason: { code: 'quota' } }]);
    expect(JSON.stringify([pool.statuses(), logged])).not.toContain('private task');

    config.seller.agent_command = probing('signedOut');
    await clock.advance(10_000);
    await expect.poll(() => pool.statuses()[0].reason.code).toBe('signed_out');
    expect(after).toHaveBeenCalledWith(20_000, expect.any(Function));
    config.seller.agent_command = testAgentArgv();
    await clock.advance(20_000);
    await expect.poll(() => pool.statuses()[0].state).toBe('healthy');
  });

  test('a probe that fails is tried every quarter of an hour, unless it costs tokens', async () => {
    const clock = fakeClock();
    const after = vi.spyOn(clock, 'after');
    const { pool, config } = testPool({ seller: { agents: ['gone'] } }, { clock });
    for (let tries = 0; tries < 13; tries++) await pool.probe('gone');
    expect(after).toHaveBeenLastCalledWith(15 * 60_000, expect.any(Function));
    config.agents.gone = { argv: probing({ say: 'I wrote nothing.' }) };
    await pool.probe('gone');
    expect(after).toHaveBeenLastCalledWith(6 * 3_600_000, expect.any(Function));
  });

  test('a probe that hangs ends, and is tried again', async () => {
    const clock = fakeClock();
    const model = await startModelServer((response) => sendJson(response, {}));
    const env = { ANTHROPIC_BASE_URL: model.url };
    const { pool, config } = testPool(withProbe({ model: '/v1/messages' }, 'hang'), { clock, env });
    const probe = pool.probe('custom');
    await expect.poll(() => model.requests).toHaveLength(1);
    await clock.advance(120_000);
    expect((await probe).reason.code).toBe('timeout');
    config.seller.agent_command = testAgentArgv();
    await clock.advance(10_000);
    await expect.poll(() => pool.statuses()[0].state).toBe('healthy');
  });

  test('a crash is blamed on the job, unless the probe that it starts fails too', async () => {
    const { pool, turn, config } = testPool();
    await pool.start();
    const states = new Set();
    pool.onChange(() => states.add(pool.statuses()[0].state));
    await turn(['crash']);
    await expect.poll(() => [...states]).toEqual(['healthy']);

    config.seller.agent_command = probing('crash');
    await turn(['crash']);
    await expect.poll(() => pool.statuses()[0].state).toBe('withdrawn');
  });

  test("the day's cap withdraws every agent until midnight", async () => {
    const clock = fakeClock(new Date(2030, 0, 1, 12).getTime());
    const { pool, turn } = testPool({ model: { max_tokens_per_day: 300 } }, { clock });
    await pool.start();
    expect((await turn('Work')).failure).toBeUndefined();
    expect(pool.statuses()).toMatchObject([{ state: 'withdrawn', reason: { code: 'token_cap' } }]);
    clock.suspend(12 * 3_600_000);
    await clock.advance(10_000);
    await expect.poll(() => pool.statuses()[0].state).toBe('healthy');
  });

  test('stopping ends turns and probes, and withdraws nobody', async () => {
    const { pool, turn } = testPool(withProbe('hang'));
    const entries = [];
    const running = [pool.start(), turn([{ say: 'Here' }, 'hang'], { entries })];
    await expect.poll(() => entries).toHaveLength(2);
    await pool.stop();
    expect((await Promise.all(running))[1].failure.code).toBe('stopped');
    expect(pool.statuses()[0].state).toBe('probing');
  });
});

test.skipIf(lacks({ podman: 'podman', runc: 'runc' }))(
  'in a container with no host folder the probe is judged by the same plain file',
  async () => {
    const linking = probing('solveProbe', { shell: 'mv probe.txt x && ln -s x probe.txt' });
    const keys = {
      seller: { agents: ['honest', 'linking'] },
      agents: { honest: { argv: testAgentArgv() }, linking: { argv: linking } },
      sandbox: { mode: 'docker', engine: 'podman', runtime: 'runc', image: await testImage() },
    };
    const { pool } = testPool(keys, { env: { HOME: process.env.HOME } });
    await pool.start();
    expect(pool.statuses()).toMatchObject([
      { state: 'healthy' },
      { reason: { code: 'probe_failed' } },
    ]);
    expect(pool.capabilities()).toEqual(['node']);
  },
);
