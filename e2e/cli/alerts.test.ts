import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LIVE, operatorOn } from '../fixtures/operator.fixture.ts';
import { boxseat } from '../support/command-line.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn } from '../support/selling.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';

async function startWebhook() {
  const webhook = { url: '', status: 200, posts: [] };
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      webhook.posts.push({ path: request.url, title: request.headers.title, body });
      response.writeHead(webhook.status).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  webhook.url = `http://127.0.0.1:${server.address().port}/secret-topic`;
  return webhook;
}

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('the webhook', () => {
  test('hears of an offer that waits and a job that fails, but not what they say', async () => {
    const [market, webhook] = [await testMarket(), await startWebhook()];
    const alerts = { webhook_url: webhook.url, daily_summary: false };
    const app = await operatorOn(homeOn(market, { alerts, seller: { approve_first: true } }), LIVE);
    const task = `Plan zebra\n${script({ error: 'zebra went wrong' })}`;
    const offerId = await market.buyer.post({ task, seller: app.seat().status.pubkey });
    await expect.poll(() => webhook.posts).toHaveLength(1);
    await app.ask('claimOffer', offerId);
    await expect
      .poll(() => webhook.posts)
      .toMatchObject([
        { path: '/secret-topic', title: 'An offer awaits your approval' },
        { title: 'A job failed' },
      ]);
    expect(JSON.stringify(webhook.posts)).not.toContain('zebra');

    webhook.status = 403;
    await app.refusal('testAlert');
    const { sentence } = app.replies.at(-1).reason;
    expect([sentence.includes('status 403'), sentence.includes('secret-topic')]).toEqual([
      true,
      false,
    ]);
  });

  test('hears of a seller that cannot start, before it exits', async () => {
    const webhook = await startWebhook();
    const home = homeOn(await testMarket(), {
      alerts: { webhook_url: webhook.url },
      seller: { agent_command: testAgentArgv({ probe: ['nothing'] }) },
    });
    expect((await boxseat(['seller', '--home', home.dir])).code).toBe(2);
    expect(webhook.posts).toContainEqual(
      expect.objectContaining({ title: 'Boxseat has stopped earning' }),
    );
  });
});
