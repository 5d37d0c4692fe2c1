import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { boxseat } from '../../../e2e/support/command-line.ts';
import { lacks } from '../../../e2e/support/needs.ts';
import { testMarket } from '../../../e2e/support/practice.ts';
import { homeOn, sellingSeat } from '../../../e2e/support/selling.ts';
import { skippingClock } from '../../../e2e/support/skipping-clock.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { testAgentArgv } from '../../../e2e/support/test-agent.ts';
import { homeAt } from '../../home/home.ts';
import { saveConfig } from '../../home/config/save.ts';
import { reportAsMarkdown } from './markdown.ts';
import { restrictPermissions } from './remedies.ts';
import { runCheck, runDoctor } from './run.ts';

const row = ({ checks }, id) => checks.find((check) => check.id.startsWith(id));
const notPassing = ({ checks }) =>
  checks
    .filter(({ status }) => status !== 'pass')
    .map(({ id, status }) => `${status} ${id.split(' http')[0]}`);
const doctorOf = async ({ dir }) => boxseat(['doctor', '--json', '--home', dir]);

test('a check that crashes is one row', async () => {
  const run = () => JSON.parse('{');
  expect(await runCheck({ id: 'x', run }, (text) => text)).toMatchObject({
    id: 'x',
    status: 'fail',
  });
});

test("an agent's words stay text in the Markdown report", () => {
  const checks = [{ id: 'a', status: 'fail', detail: 'x | ![i](u) <b>', fix: '' }];
  const markdown = reportAsMarkdown({ delivery_path: { path: 'host', reason: '' }, checks });
  expect(markdown).toContain('| a | fail | x \\| \\!\\[i\\](u) \\<b\\> |  |');
});

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('the doctor', () => {
  test('it checks afresh, so a market that has gone away fails where it passed', async () => {
    const { node, market } = await sellingSeat();
    await expect.poll(() => market.server.relay.events({ kinds: [30617] })).toHaveLength(1);
    const seen = { planned: [], reported: [] };
    const healthy = await runDoctor(node, {
      canary: true,
      onPlan: (ids) => (seen.planned = ids),
      onResult: ({ id }) => seen.reported.push(id),
    });
    expect(notPassing(healthy)).toEqual(['warn key', 'warn backup']);
    expect(seen.reported.toSorted((a, b) => a.localeCompare(b))).toEqual(
      seen.planned.toSorted((a, b) => a.localeCompare(b)),
    );
    expect(row(healthy, 'relay token policy').detail).toBe(
      `Delivery path: host. ${healthy.delivery_path.reason} No token leaves the seat.`,
    );

    await market.close();
    const broken = await runDoctor(node);
    expect(notPassing(broken)).toEqual([
      'warn key',
      'warn backup',
      'warn clock',
      'fail relay',
      'fail mint',
      'fail delivery remote',
    ]);
    expect(broken.checks.filter(({ status, fix }) => status !== 'pass' && !fix)).toEqual([]);
  });

  test('a wrong clock is named with its size', async () => {
    const clock = skippingClock();
    const { node } = await sellingSeat({}, { nodeOptions: { clock } });
    clock.suspend(600_000);
    expect(row(await runDoctor(node), 'clock')).toMatchObject({
      status: 'fail',
      detail: expect.stringMatching(/\d{3} seconds ahead/),
    });
  });

  test('loose permissions fail, and the remedy mends them', async () => {
    const { node, home } = await sellingSeat();
    chmodSync(home.keyFile, 0o644);
    expect(row(await runDoctor(node), 'permissions')).toMatchObject({
      status: 'fail',
      remedy: 'restrict_permissions',
    });
    restrictPermissions(home);
    expect(row(await runDoctor(node), 'permissions').status).toBe('pass');
  });

  test('planted secrets and home paths are removed from the report', async () => {
    const market = await testMarket();
    const home = homeOn(market);
    const key = readFileSync(home.keyFile, 'utf8').trim();
    const planted = [
      key,
      `sk-ant-${'s'.repeat(30)}`,
      `cashuB${'t'.repeat(40)}`,
      join(home.dir, 'key'),
    ];
    const agent_command = testAgentArgv({ probe: [{ error: `Leaked ${planted.join(' ')}` }] });
    saveConfig(home, { seller: { agent_command } });
    const { stdout, json } = await doctorOf(home);
    expect(row(json(), 'agent')).toMatchObject({
      status: 'fail',
      detail: expect.stringContaining('Leaked'),
    });
    expect(planted.filter((secret) => stdout.includes(secret))).toEqual([]);
  });

  test.each([
    ['config', (home) => writeFileSync(home.configFile, 'relay_url = ')],
    ['key', (home) => writeFileSync(home.keyFile, 'lost')],
    ['store', (home) => writeFileSync(home.storeFile, 'x'.repeat(5000))],
    ['relay token policy', (home) => saveConfig(home, { sandbox: { container_delivery: true } })],
  ])('a broken %s still gives a whole report, and exit code 2', async (id, damage) => {
    const home = homeOn(await testMarket());
    damage(home);
    const { code, json } = await doctorOf(home);
    expect([
      code,
      json().delivery_path.path,
      row(json(), id).status,
      row(json(), 'git').status,
    ]).toEqual([2, 'host', 'fail', 'pass']);
  });

  test('before a market is joined it checks nothing outside, and creates nothing', async () => {
    const home = homeAt(join(tempDir(), 'new'));
    const report = (await doctorOf(home)).json();
    expect(
      report.checks.filter(({ id }) => /^(relay$|mint|clock|account|delivery remote)/.test(id)),
    ).toEqual([]);
    expect([
      row(report, 'key').status,
      row(report, 'containment').status,
      existsSync(home.dir),
    ]).toEqual(['fail', 'pass', false]);
  });
});
