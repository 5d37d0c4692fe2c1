import { readFileSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { npubEncode } from 'nostr-tools/nip19';
import { expect, test } from 'vitest';
import { tempDir } from '../../../e2e/support/temp.ts';
import { Problem } from '../../platform/problem.ts';
import { homeAt } from '../home.ts';
import { loadConfig } from './load.ts';
import { saveConfig } from './save.ts';

const BUYER = '1b84c5567b126440995d3ed5aaba0565d71e1834604819ff9c17f5e9d5dd078f';
const CLEAN = `relay_url = "wss://relay.example"
accepted_mints = ["https://mint.example/Bitcoin"]
[profile]
name = "Zoë"
[seller]
agents = ["claude"]
accept_offers_only_from = ["${BUYER}"]
`;

function homeWith(text) {
  const home = homeAt(tempDir());
  writeFileSync(home.configFile, text);
  return home;
}

const load = (text) => loadConfig(homeWith(text));

test('with no [sandbox] table the built-in sandbox is on, and both open routes are off', () => {
  expect(load(CLEAN)).toMatchObject({
    config: {
      sandbox: { mode: 'builtin' },
      seller: { claim_open_pool: false, accept_open_targeted: false },
    },
    warnings: [],
  });
});

test.each([
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['an npub', CLEAN.replace(BUYER, ` nostr:${npubEncode(BUYER)} `)],
  ['an upper-case npub', CLEAN.replace(BUYER, npubEncode(BUYER).toUpperCase())],
  ['upper-case hex', CLEAN.replace(BUYER, BUYER.toUpperCase())],
  ['trailing slashes', CLEAN.replace('Bitcoin', 'Bitcoin/').replace('y.example', 'y.example/')],
  ['an upper-case host', CLEAN.replace('https://mint', ' HTTPS://MINT')],
  ['a capitalised agent', CLEAN.replace('claude', 'Claude ')],
  ['the old mint_url', CLEAN.replace(/accepted_mints = \[(.*)\]/, 'mint_url = $1')],
  ['the old agent', CLEAN.replace('agents = ["claude"]', 'agent = "claude"')],
  ['old agent tables', CLEAN.replace('["claude"]', '[{ name = "claude" }]')],
])('%s reads as the clean file does', (_, text) => {
  expect(load(text)).toEqual(load(CLEAN));
});

test.each([
  ['[seller]\nrate_sats = "ten"', 'seller.rate_sats must be a whole number'],
  ['[seller]\nrate_sats = 99999999999999999999', 'seller.rate_sats must be a whole number'],
  ['[seller]\nblocked_buyers = ["abc"]', 'seller.blocked_buyers (entry 1) must be a public key'],
  ['[seller]\nagent_command = "claude"', 'seller.agent_command must be a list'],
  ['relay_url = "ws://relay.example"', 'relay_url must be a wss:// address'],
  ['relay_url = "https://relay.example"', 'relay_url must be a wss:// address'],
  ['[seller]\nrate_sats = "12"', 'rate_sats must be a whole number of 0 or more, with no quotes'],
  ['\nrelay_url =\u00a0"wss://relay.example"', /line 2.*no-break space/],
  [CLEAN.replaceAll('\n', '\r'), 'bare carriage return'],
  [`\`\`\`toml\n${CLEAN}\`\`\``, 'Markdown code block'],
  ['seller = 3', 'seller must be a table'],
  ['[sandbox]\nmode = "launcher"', 'sandbox.launcher names no program'],
  ['allow_real_mints = false', 'allow_real_mints = false allows only'],
  ['\n\nname = “curly”', /config.toml, line 3, column 8.*curly quotes/],
  [Buffer.from('\ufeffa = 1', 'utf16le'), 'config.toml is not UTF-8 text'],
  [Buffer.from('a = "é"', 'latin1'), 'config.toml is not UTF-8 text'],
  [`a = ${'['.repeat(5000)}`, 'config.toml, line 1'],
  [`# ${'x'.repeat(2 ** 20)}`, 'at most 1 MiB'],
])('a bad file is refused with its cause (%#)', (text, cause) => {
  expect(() => load(text)).toThrow(cause);
});

test.each([-1, 0, 2 ** 40])('a memory limit of %d is refused before anything starts', (limit) => {
  expect(() => load(`[sandbox.limits]\nmemory_mb = ${limit}`)).toThrow(
    'sandbox.limits.memory_mb must be a whole number from 64 to 1048576',
  );
});

test('a launcher key implies the launcher mode', () => {
  expect(load('[sandbox]\nlauncher = ["bwrap"]').config.sandbox.mode).toBe('launcher');
});

test('keys that we do not use are named, and kept when Settings saves', () => {
  const home = homeWith(`${CLEAN}claim_open_pol = true\n[buzz]\nchannel = "café"\n`);
  const warnings = ['config.toml has keys that Boxseat does not use: seller.claim_open_pol, buzz.'];
  expect(loadConfig(home).warnings).toEqual(warnings);
  saveConfig(home, { seller: { rate_sats: 21 }, profile: { name: null } });
  const saved = loadConfig(home);
  expect(saved).toMatchObject({
    config: { seller: { rate_sats: 21, agents: ['claude'] } },
    warnings,
  });
  expect(saved.config.profile.name).toBeUndefined();
  expect(readFileSync(home.configFile, 'utf8')).toContain('channel = "café"');
});

test('an invalid change is not saved', () => {
  const home = homeWith(CLEAN);
  expect(() => saveConfig(home, { seller: { slots: 0 } })).toThrow('seller.slots must be');
  expect(readFileSync(home.configFile, 'utf8')).toBe(CLEAN);
});

test('a damaged file gives a config or an explanation, never a crash', async () => {
  const home = homeWith('');
  const outcomeOf = (text) => {
    writeFileSync(home.configFile, text);
    try {
      return loadConfig(home) && 'loaded';
    } catch (error) {
      return error instanceof Problem ? error.code : error;
    }
  };
  const junk = fc.string({ unit: 'binary-ascii' });
  const damaged = fc.property(fc.nat(CLEAN.length), fc.nat(20), junk, (at, cut, inserted) => {
    const text = CLEAN.slice(0, at) + inserted + CLEAN.slice(at + cut);
    expect(['loaded', 'bad_config']).toContain(outcomeOf(text));
  });
  await fc.assert(damaged, { seed: 7, numRuns: 300 });
});

test('[V2.34 https-mints-only accepts] [V2.34 https-mints-only refuses] a credit mint is named as unsupported', () => {
  expect(load(CLEAN).config.accepted_mints).toEqual(['https://mint.example/Bitcoin']);
  expect(() => load(`accepted_mints = ["nostr://${npubEncode(BUYER)}"]`)).toThrow(
    'accepted_mints (entry 1) is a credit mint (nostr://), which Boxseat does not support',
  );
});
