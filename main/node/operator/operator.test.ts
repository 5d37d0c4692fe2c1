import { existsSync, globSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../../../e2e/support/needs.ts';
import { testMarket } from '../../../e2e/support/practice.ts';
import { homeOn } from '../../../e2e/support/selling.ts';
import { script, testAgentArgv } from '../../../e2e/support/test-agent.ts';
import { saveConfig } from '../../home/config/save.ts';
import { emptyHome, IN_SETUP, LIVE, operatorOn } from '../../../e2e/fixtures/operator.fixture.ts';

const PASSPHRASE = 'plum ladder quiet harbour';

test.each([
  ['constructor', undefined],
  ['setPaused', 'yes'],
  ['setHold', { code: 'paused', held: true }],
  ['unlock', 'x'.repeat(5000)],
])('the request %s is refused when it is not as the contract says', async (name, input) => {
  const app = await operatorOn(emptyHome(), IN_SETUP);
  expect(await app.refusal(name, input)).toBe('bad_request');
});

test('a faulty config.toml is explained, and saving Settings mends it', async () => {
  const home = homeOn(await testMarket());
  writeFileSync(home.configFile, 'relay_url = "ws://127.0.0.1:9"\n[seller]\nrate_sats = "many"\n');
  const app = await operatorOn(home, IN_SETUP);
  expect(app.operator.overview().failure?.sentence).toContain('rate_sats');
  expect(app.news).toMatchObject([{ kind: 'halt' }]);
  expect((await app.ask('settings')).values.seller.rate_sats).toBe('many');
  await app.ask('saveSettings', { seller: { rate_sats: 5 } });
  expect(app.seat()?.status.listing.rateSats).toBe(5);
});

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a live seat', () => {
  async function busySeat() {
    const market = await testMarket();
    const home = homeOn(market);
    const app = await operatorOn(home, LIVE);
    const task = script({ write: 'begun' }, { waitForFile: 'go' });
    await market.buyer.post({ task, sats: 100, seller: app.seat().status.pubkey });
    const begun = () => globSync(join(home.workDir, '**/begun'));
    await expect.poll(begun).toHaveLength(1);
    return { app, home, finishJob: () => writeFileSync(join(dirname(begun()[0]), 'go'), '') };
  }

  test('is not restarted under a running job, and takes its new settings afterwards', async () => {
    const { app, finishJob } = await busySeat();
    const { node } = app.operator;
    expect(await app.refusal('switchMarket', 'practice')).toBe('busy');
    expect(await app.refusal('protectKey', PASSPHRASE)).toBe('busy');
    expect(await app.refusal('setSeatAside')).toBe('busy');
    await app.ask('saveSettings', { sandbox: { image: 'localhost/another' } });
    expect(app.operator.overview()).toMatchObject({ restartPending: true, joined: true });
    expect(app.operator.node).toBe(node);

    app.operator.hold('low_battery', true);
    finishJob();
    await expect.poll(() => app.operator.openNode !== node && app.state()).toBe('running');
    await expect.poll(() => app.seat()?.balanceSats).toBe(100);
    expect(app.earning()).toBe('low_battery');
  });

  test('drains for a move, also after a restart, until the move is aborted', async () => {
    const { app, home } = await busySeat();
    await app.ask('moveSeat', { file: app.archiveFile, passphrase: PASSPHRASE });
    await expect.poll(() => app.seat().move?.progress).toBe('Waiting for 1 job to end.');
    // As when a quit is cancelled.
    app.operator.hold('draining', false);
    expect(app.earning()).toBe('draining');
    await app.operator.close();

    const again = await operatorOn(home);
    await expect.poll(again.earning).toBe('draining');
    expect(again.seat().move).toEqual({ phase: 'draining', file: app.archiveFile });
    await again.ask('abortMove');
    await expect.poll(again.earning).toBe('earning');
    expect(again.seat().move).toBeUndefined();
    expect(existsSync(app.archiveFile)).toBe(false);
  });

  test('that failed for want of an agent starts by itself once one works', async () => {
    const market = await testMarket();
    const home = homeOn(market);
    // The sandbox shows a job the files that its command names.
    const network = join(dirname(home.dir), 'network');
    writeFileSync(network, 'down');
    const [, program, steps] = testAgentArgv();
    const agent_command = [
      'sh',
      '-c',
      'grep -q up "$0" && exec "$@"',
      network,
      process.execPath,
      program,
      steps,
    ];
    saveConfig(home, { seller: { agent_command } });
    const app = await operatorOn(home, LIVE);
    await expect.poll(() => app.operator.overview().failure?.code).toBe('no_agent');
    writeFileSync(network, 'up');
    await app.ask('probeAgent', app.seat().agents[0].id);
    await expect.poll(app.earning).toBe('earning');
  });
});
