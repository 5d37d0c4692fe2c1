import { randomInt } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { saveConfig } from '../../main/home/config/save.ts';
import { lacks } from '../support/needs.ts';
import { testAgentArgv } from '../support/test-agent.ts';
import { processesNaming } from './node-process.ts';
import { crashBench, sweepTrade } from './sweep.ts';

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a killed node', { timeout: 300_000 }, () => {
  test('killed mid-agent, it leaves no process, and the job is delivered once', async () => {
    const sleeper = `sleep ${randomInt(1e8, 1e9)}`;
    const job = [{ shell: `setsid ${sleeper} >/dev/null 2>&1 &` }, 'hang'];
    const bench = await crashBench({ job });
    await bench.post();
    await expect.poll(() => processesNaming(sleeper)).toContain(`${sleeper} `);
    expect(bench.strays()).not.toEqual([]);
    await bench.node.kill();
    await expect.poll(() => [...processesNaming(sleeper), ...bench.strays()]).toEqual([]);
    saveConfig(bench.home, { seller: { agent_command: testAgentArgv() } });
    await bench.restart();
    await bench.expectSettled();
  });

  test('the sweep catches a planted double credit', async () => {
    await expect(sweepTrade('v1', { env: { PLANT: '1' } })).rejects.toThrow(
      /^killed at point 2: job \w+ has 2 credits/,
    );
  });
});
