import { onTestFinished } from 'vitest';
import { testConfig } from '../../e2e/support/config.ts';
import { script, testAgentArgv } from '../../e2e/support/test-agent.ts';
import { systemClock } from '../common/clock.ts';
import { testSeat } from '../sandbox/sandbox.fixture.ts';
import { Store } from '../store/store.ts';
import { createAgentPool } from './pool.ts';

/** A pool in the real sandbox. Its agent is the test agent, unless `keys` name others. */
export function testPool(keys = {}, { env = {}, clock = systemClock, modelKey } = {}) {
  const seat = testSeat(keys.sandbox ?? {}, { env, clock });
  const config = testConfig({ seller: { agent_command: testAgentArgv() }, ...keys });
  const store = new Store(seat.home.storeFile);
  const logged = [];
  const log = { info: (line) => logged.push(line), warn: (line) => logged.push(line) };
  const parts = { ...seat.context, sandbox: seat.sandbox, config: () => config };
  const pool = createAgentPool({ ...parts, store, log, modelKey });
  onTestFinished(() => pool.stop().then(() => store.close()));

  /** Takes a prompt, or the test agent's steps. */
  async function turn(task, { entries = [], agent = pool.statuses()[0].id, ...request } = {}) {
    const result = await pool.runTurn(agent, {
      box: await seat.open(),
      jobId: 'job',
      prompt: Array.isArray(task) ? script(...task) : task,
      deadline: clock.now() + 80_000,
      signal: new AbortController().signal,
      onTranscript: (entry) => entries.push(entry),
      ...request,
    });
    return { ...result, entries };
  }
  return { ...seat, config, store, logged, pool, turn };
}
