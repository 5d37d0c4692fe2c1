import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { homeAt } from '../home/home.ts';
import { createKey } from '../home/key.ts';
import { loadConfig } from '../home/config/load.ts';
import { lockHome } from '../home/lock.ts';
import { saveConfig } from '../home/config/save.ts';
import { startPracticeMarket } from './market.ts';

async function start(home = homeAt(tempDir())) {
  const market = await startPracticeMarket(home, 0);
  onTestFinished(() => market.close());
  return { home, market, ...loadConfig(home) };
}

test('a new home names only loopback, the practice buyer and the scripted agent', async () => {
  const { home, market, config, warnings } = await start();
  const urls = readFileSync(home.configFile, 'utf8').match(/\w+:\/\/[^"]+/g);
  expect(urls.map((url) => new URL(url).hostname)).toEqual(Array(3).fill('127.0.0.1'));
  expect(config.seller).toMatchObject({
    agent_command: market.nodeOptions.practice.agentArgv,
    accept_offers_only_from: [market.buyerPubkey],
  });
  expect([warnings, market.hasTraded()]).toEqual([[], false]);
});

test("a restart keeps the keys, the addresses, the open jobs and the operator's choices", async () => {
  const first = await start();
  const { home } = first;
  const keysUrl = `${first.config.accepted_mints[0]}/v1/keys`;
  const keys = async () => (await fetch(keysUrl, { headers: { connection: 'close' } })).json();
  const before = [readFileSync(home.keyFile), await keys()];
  const id = await first.market.postTask({ contribution: true, lane: 'v2-private-targeted' });
  const choices = { agent_command: ['my-agent', 'acp'], rate_sats: 7, claim_open_pool: false };
  const { config } = saveConfig(home, { seller: choices });
  await first.market.close();

  const second = await start(home);
  expect(second.config).toEqual(config);
  expect([readFileSync(home.keyFile), await keys()]).toEqual(before);
  expect([second.market.hasTraded(), second.market.buyer.purchase(id).state]).toEqual([
    true,
    'posted',
  ]);
});

test('a moved app finds its scripted agent, and a public market never stays in the settings', async () => {
  const { home, market, config } = await start();
  await market.close();
  saveConfig(home, {
    relay_url: 'wss://relay.invalid',
    extra_mints: ['https://mint.invalid'],
    seller: {
      agent_command: ['/old/node', '/old/scripted-agent.mjs'],
      git_remote: 'https://git.invalid/a',
    },
  });
  expect((await start(home)).config).toEqual(config);
});

test('a taken port is named, and the market returns to it afterwards', async () => {
  const { home, market, config } = await start();
  await market.close();
  const { port } = new URL(config.relay_url);
  const other = createServer().listen(Number(port), '127.0.0.1');
  await once(other, 'listening');
  await expect(start(home)).rejects.toThrow(`cannot listen on its port, ${port}`);
  await once(other.close(), 'close');
  expect((await start(home)).config).toEqual(config);
});

test('a real seat, or a home in use, is left alone', async () => {
  const [real, busy] = [homeAt(tempDir()), homeAt(tempDir())];
  createKey(real);
  onTestFinished(lockHome(busy));
  await expect(start(real)).rejects.toMatchObject({ code: 'not_a_practice_home' });
  await expect(start(busy)).rejects.toMatchObject({ code: 'home_in_use' });
});

test.each([
  [{ task: ' \n' }, 'blank'],
  [{ task: 'x'.repeat(20_000) }, 'too long'],
  [{ task: '"'.repeat(9000), lane: 'v2-private-targeted' }, 'too long'],
  [{ task: '"'.repeat(9000), lane: 'v2-private-open' }, 'over 16,384 bytes'],
  [{ sats: 1.5 }, 'whole number'],
])('a task that cannot be posted says why (%#)', async (task, cause) => {
  const { market } = await start();
  await expect(market.postTask(task)).rejects.toMatchObject({
    code: 'bad_task',
    message: expect.stringContaining(cause),
  });
  expect(market.hasTraded()).toBe(false);
});
