import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { npubEncode } from 'nostr-tools/nip19';
import { describe, expect, test } from 'vitest';
import { homeAt } from '../../main/home/home.ts';
import { KIND } from '../../main/protocol/kinds.ts';
import { boxseat, startBoxseat } from '../support/command-line.ts';
import { lacks } from '../support/needs.ts';
import { testMarket } from '../support/practice.ts';
import { homeOn } from '../support/selling.ts';
import { tempDir } from '../support/temp.ts';
import { script, testAgentArgv } from '../support/test-agent.ts';

const PUBKEY = '4d4b6cd1361032ca9bd2aeb9d900aa4d45d9ead80ac9423374c451a7254d0766';
// Nothing listens on port 9, and a home never falls back on the public relay or mint.
const OFFLINE = 'relay_url = "ws://127.0.0.1:9"\naccepted_mints = ["https://127.0.0.1:9"]\n';

/** As the reference leaves it: a key and a config.toml. */
function referenceHome(config = '') {
  const home = homeAt(tempDir());
  writeFileSync(home.keyFile, `${'02'.repeat(32)}\n`, { mode: 0o600 });
  writeFileSync(home.configFile, OFFLINE + config);
  return home;
}

const contentsOf = ({ dir }) =>
  readdirSync(dir).map((name) => [name, readFileSync(join(dir, name), 'utf8')]);
const accepting = (market) =>
  market.server.relay
    .events({ kinds: [KIND.heartbeat] })[0]
    ?.tags.find(([name]) => name === 'accepting')[1];

test('whoami reads a reference home, named by flag or by variable', async () => {
  const home = referenceHome();
  const expected = { pubkey: PUBKEY, npub: npubEncode(PUBKEY), home: home.dir };
  expect((await boxseat(['whoami', '--json', '--home', home.dir])).json()).toEqual(expected);
  expect((await boxseat(['--json', 'whoami'], { env: { BOXSEAT_HOME: home.dir } })).json()).toEqual(
    expected,
  );
});

test('a command that only reads does not create a home', async () => {
  const dir = join(tempDir(), 'absent');
  const { code, stderr, json } = await boxseat(['whoami', '--json', '--home', dir]);
  expect([code, json().error.code, existsSync(dir)]).toEqual([2, 'no_key', false]);
  expect(stderr).toContain('Create one');
});

test.each([
  [['seller', '--rate-sats', 'ten'], 'must be a whole number'],
  [['seller', '--job-timeout-secs', '0'], '--job-timeout-secs must be a whole number from 1'],
  [['seller', '--git-remote', 'git@host:repo'], '--git-remote must be a https:// address'],
  [['seller', '--agent', 'clod'], 'Choose from claude, codex, cursor'],
  [['seller', '--agent', 'claude', '--agent-argv', 'x'], 'cannot be used with'],
  [['seller', '--rate'], "unknown option '--rate'"],
  [['sellr'], 'Did you mean seller?'],
])('%j is a usage error that names its cause and changes nothing', async (args, cause) => {
  const home = referenceHome();
  const before = contentsOf(home);
  const { code, stderr } = await boxseat([...args, '--home', home.dir]);
  expect([code, stderr, contentsOf(home)]).toEqual([1, expect.stringContaining(cause), before]);
});

test.each([
  ['[seller]\nagents = ["claude"]\nslots = 0', 'seller.slots must be a whole number from 1 to 64'],
  ['[seller\n', 'config.toml, line 3'],
  ['', 'No agent is set'],
])('a bad config.toml stops the seller and changes nothing (%#)', async (config, cause) => {
  const home = referenceHome(config);
  const before = contentsOf(home);
  const { code, stderr } = await boxseat(['seller', '--home', home.dir]);
  expect([code, stderr, contentsOf(home)]).toEqual([2, expect.stringContaining(cause), before]);
});

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a running seller', () => {
  const agentFlags = testAgentArgv().flatMap((word) => ['--agent-argv', word]);

  test('an unreachable relay is named with its fix, and is retried', async () => {
    const home = referenceHome('per_job_budget_sats = 5\n');
    const config = readFileSync(home.configFile, 'utf8');
    const seller = startBoxseat(['seller', '--non-interactive', '--home', home.dir, ...agentFlags]);
    await expect
      .poll(() => seller.stderr)
      .toMatch(/Cannot reach the relay ws:\/\/127.0.0.1:9.*relay_url.*Trying again/);
    expect(seller.stderr).toMatch(
      /does not use: per_job_budget_sats[^]*Delivery path: host[^]*Nobody can hire/,
    );
    seller.child.kill('SIGINT');
    expect([await seller.exited, readFileSync(home.configFile, 'utf8')]).toEqual([0, config]);
  });

  test('it is paid, shares its home only with readers, and says accepting=n last', async () => {
    const market = await testMarket();
    const home = homeOn(market);
    const at = ['--home', home.dir];
    const seller = startBoxseat(['seller', '--rate-sats', '21', ...at]);
    const { pubkey } = (await boxseat(['whoami', '--json', ...at])).json();
    await market.buyer.post({ task: 'Say hello', sats: 21, seller: pubkey });
    await expect.poll(() => seller.stderr).toContain('Paid 21 sats');

    expect((await boxseat(['wallet', 'balance', '--json', ...at])).json().total_sats).toBe(21);
    const doctor = await boxseat(['doctor', '--json', ...at]);
    expect([doctor.code, doctor.json().checks.filter(({ status }) => status === 'fail')]).toEqual([
      0,
      [],
    ]);
    expect(await boxseat(['seller', ...at])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('already running'),
    });

    expect(accepting(market)).toBe('y');
    seller.child.kill('SIGTERM');
    expect([await seller.exited, accepting(market)]).toEqual([0, 'n']);
  });

  test.each([
    [
      'an agent that fails its probe',
      { seller: { agent_command: testAgentArgv({ probe: ['nothing'] }) } },
      'No agent passed its probe',
    ],
    ['a launcher that confines nothing', { sandbox: { launcher: ['env'] } }, 'key'],
    [
      'container delivery with no container',
      { sandbox: { container_delivery: true } },
      'container_delivery',
    ],
  ])('%s stops the start before anything is advertised', async (_, settings, cause) => {
    const market = await testMarket();
    const { code, stderr } = await boxseat(['seller', '--home', homeOn(market, settings).dir]);
    expect([code, stderr.split('error: ')[1]]).toEqual([2, expect.stringContaining(cause)]);
    expect(market.server.relay.events()).toEqual([]);
  });

  test.each([
    [[], 'only buyers on your list are served'],
    [['--unsafe-no-sandbox'], 'Paid 100 sats'],
  ])('with no sandbox and the flags %j, a stranger gets: %s', async (flags, outcome) => {
    const market = await testMarket();
    const home = homeOn(market, {
      sandbox: { mode: 'none' },
      seller: { accept_offers_only_from: [] },
    });
    const seller = startBoxseat(['seller', '--accept-open-targeted', '--home', home.dir, ...flags]);
    const { pubkey } = (await boxseat(['whoami', '--json', '--home', home.dir])).json();
    await market.buyer.post({ task: script({ write: 'a.txt' }), seller: pubkey });
    await expect.poll(() => seller.stderr).toContain(outcome);
  });
});
