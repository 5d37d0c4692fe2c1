import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../main/home/config/load.ts';
import { boxseat, startBoxseat } from '../support/command-line.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn } from '../support/selling.ts';

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a swarm', { timeout: 300_000 }, () => {
  test('[V2.32 membership accepts] is joined, pays for its tasks, and loses its place when left', async () => {
    const market = await testMarket();
    const swarm = market.openSwarm();
    const [buyer] = swarm.split(':');
    const home = homeOn(market, { seller: { ...market.seatConfig.seller, rate_sats: 21 } });
    const run = (...args) => boxseat(['--home', home.dir, ...args]);
    const allowed = () => loadConfig(home).config.seller.accept_offers_only_from;
    const sell = () =>
      startBoxseat(['--home', home.dir, 'seller', '--non-interactive', '--skip-doctor']);
    sell();
    const published = (kind) => market.server.relay.events({ kinds: [kind] });
    await expect.poll(() => published(30340)).toHaveLength(1);

    expect((await run('swarms')).stdout).toMatch(/:glossary +Practice glossary +public +stranger/);
    const tooMany = await run('swarms', 'join', 'glossary', '--minutes', '481');
    expect([tooMany.code, published(3401), allowed()]).toEqual([1, [], [market.buyer.pubkey]]);
    const joined = await run('swarms', 'join', ' Glossary ', '--minutes', '15');
    expect(joined.stdout).toContain('Joining puts the buyer on your list of allowed buyers');
    expect(allowed()).toContain(buyer);

    await expect.poll(() => published(3400)).toHaveLength(2);
    expect(
      published(3403).map(({ tags }) => tags.find(([name]) => name === 'delivery')[1]),
    ).toEqual(['inline', 'inline']);
    await expect
      .poll(async () => (await run('swarms', '--json')).json().swarms, { interval: 500 })
      .toMatchObject([
        {
          id: swarm,
          decision: 'accepted',
          minutes_per_day: 15,
          tasks: 2,
          paid_sats: 42,
          unpaid_sats: 0,
        },
      ]);
    expect((await run('wallet', 'balance', '--json')).json().total_sats).toBe(42);

    expect((await run('swarms', 'leave', `${buyer.slice(0, 8)}:glossary`)).stdout).toContain(
      'no longer on your list',
    );
    expect(allowed()).toEqual([market.buyer.pubkey]);
    await expect.poll(() => published(30342)[0].tags).toContainEqual(['status', 'left']);

    await run('swarms', 'join', 'glossary', '--minutes', '15');
    await run('stop');
    await run('buyers', 'allow', buyer);
    sell();
    await expect
      .poll(async () => (await run('status', '--json')).json().running, { interval: 500 })
      .toBe(true);
    expect((await run('swarms', 'leave', 'glossary')).code).toBe(0);
    expect(allowed()).toContain(buyer);
  });
});
