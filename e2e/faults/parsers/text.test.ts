// The readers of short text. Each gives a value or a plain refusal, and none takes long.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bech32 } from '@scure/base';
import * as fc from 'fast-check';
import { npubEncode, nsecEncode } from 'nostr-tools/nip19';
import { expect, test } from 'vitest';
import { accountProblem } from '../../../main/market/account/errors.ts';
import { explainRelayRefusal } from '../../../main/market/account/relay-refusals.ts';
import { ReplyMeter, weigh } from '../../../main/agents/token-meter.ts';
import { registryOf } from '../../../main/sandbox/environments/argv.ts';
import { classifyAddress } from '../../../main/platform/addresses.ts';
import { Problem } from '../../../main/platform/problem.ts';
import { createRedactor } from '../../../main/platform/redact.ts';
import { oneLine, parseJson } from '../../../main/platform/text.ts';
import { homeAt } from '../../../main/home/home.ts';
import { secretKeyFromText } from '../../../main/home/key.ts';
import { pubkeyFromText } from '../../../main/home/config/schema.ts';
import { parentsIn } from '../../../main/git/objects.ts';
import { admitRemote, refuseOthersJobRepo } from '../../../main/git/remote.ts';
import { blockNamedIn } from '../../../main/missions/blocks.ts';
import { parsePmset } from '../../../main/desktop/battery.ts';
import { Preferences } from '../../../main/desktop/preferences.ts';
import { playInvoice } from '../../../main/practice/mint/invoice.ts';
import { readFilters } from '../../../main/practice/relay/rules.ts';
import { isV2Mint, normalizeMintUrl } from '../../../main/protocol/mints.ts';
import { isHostAllowed } from '../../../main/sandbox/network/rules.ts';
import { interpreterOf } from '../../../main/sandbox/programs.ts';
import { isWithinHours } from '../../../main/market/working-hours.ts';
import { readDestination, tidyToken } from '../../../main/wallet/pasted.ts';
import { testConfig } from '../../support/config.ts';
import { spoiledJson, spoiledText } from '../../support/spoiled.ts';
import { tempDir } from '../../support/temp.ts';

const HEX = '1b'.repeat(32);
const INVOICE = playInvoice({ sats: 21, now: 1_800_000_000_000 });
const config = testConfig();
const redact = createRedactor();

function saved(text, name) {
  const file = join(dir, name);
  writeFileSync(file, text);
  return file;
}
let dir;

function meter(json) {
  const reply = new ReplyMeter(100);
  reply.read(parseJson(json));
  return weigh(reply.tokens());
}

async function remote(url) {
  const admitted = await admitRemote(url, config, async () => [{ address: '127.0.0.1' }]);
  return refuseOthersJobRepo(admitted, HEX);
}

const isText = (value) => typeof value === 'string';
const isFlag = (value) => typeof value === 'boolean';
const ifAny = (holds) => (value) => value === undefined || holds(value);
const isPayable = ({ invoice, endpoint }) =>
  endpoint instanceof URL || (invoice.expiresAt >= 0 && (invoice.msat ?? 1) > 0);

/** A reader, sound input for it, and what holds of anything that it returns. */
const READERS = {
  'a secret key': [
    secretKeyFromText,
    nsecEncode(Buffer.from(HEX, 'hex')),
    ifAny((key) => key.length === 32),
  ],
  'a public key': [pubkeyFromText, npubEncode(HEX), ifAny((key) => /^[0-9a-f]{64}$/.test(key))],
  'an invoice': [readDestination, `bitcoin:x?lightning=${INVOICE}`, isPayable],
  'a Lightning address': [readDestination, 'lightning:ada@example.com', isPayable],
  'a token': [tidyToken, 'https://wallet.example/#token=cashuBo2Ft', isText],
  'a mint address': [(url) => isV2Mint(normalizeMintUrl(url)), 'https://mint.example/a//', isFlag],
  'a repository address': [
    remote,
    `${config.relay_url.replace('ws', 'http')}/git/${HEX}/${HEX}.git`,
    (none) => !none,
  ],
  'an IP address': [classifyAddress, '[::ffff:127.0.0.1]', isText],
  'an allowed host': [
    (entry) => isHostAllowed('a.example', 443, [entry]),
    'https://*.example:443/',
    isFlag,
  ],
  'an image name': [(name) => registryOf(name).host, `registry.example/a@sha256:${HEX}`, isText],
  'working hours': [(hours) => isWithinHours(hours, new Date(0)), '09:00-17:30', isFlag],
  "a packet's block": [blockNamedIn, '# Task\n> **block:** `sb_parser`\n', ifAny(isText)],
  "a commit's parents": [
    (text) => parentsIn(Buffer.from(text)),
    `parent ${HEX}\n\nx`,
    Array.isArray,
  ],
  "a script's first line": [
    (text) => interpreterOf(saved(text, 'script')),
    '#!/usr/bin/env -S a=b node\n',
    ifAny(isText),
  ],
  'a log line': [
    (line) => oneLine(redact(line)),
    `Bearer sk-${HEX} https://a:b@c \x1b[1m`,
    (line) => !/\p{Cc}/u.test(line),
  ],
  "a relay's refusal": [
    (text) => explainRelayRefusal(text).sentence,
    'restricted: you were removed',
    isText,
  ],
  "the battery's state": [
    parsePmset,
    'InternalBattery-0\t19%; discharging',
    ifAny(({ percent }) => percent >= 0),
  ],
  "the account service's error": [
    (text) => accountProblem(parseJson(text), 400).message,
    '{"error":"wrong_code","message":"No","attempts_left":2,"retry_after_secs":9}',
    isText,
  ],
  "a model's count of tokens": [
    meter,
    '{"model":"m","usage":{"input_tokens":9,"output_tokens":2,"input_tokens_details":{"cached_tokens":1}}}',
    (tokens) => tokens >= 0,
  ],
  "the practice relay's filters": [
    (text) => readFilters([parseJson(text)]),
    '{"kinds":[1],"#p":["a"],"limit":2}',
    ifAny(Array.isArray),
  ],
  'desktop.json': [
    (text) => saved(text, 'desktop.json') && new Preferences(homeAt(dir)).values,
    '{"market":"live","joined":true,"theme":"dark"}',
    ({ market, joined }) => ['live', 'practice'].includes(market) && isFlag(joined),
  ],
};

async function expectAnswer(read, text, holds) {
  const answer = await Promise.try(read, text).catch((error) => error);
  if (answer instanceof Error && !(answer instanceof Problem)) throw answer;
  expect(answer instanceof Problem || holds(answer)).toBe(true);
}

test.for(Object.keys(READERS))('%s, spoiled or repeated at length', async (name) => {
  dir = tempDir();
  const [read, sound, holds] = READERS[name];
  expect(holds(await read(sound))).toBe(true);
  const spoiled = sound.startsWith('{')
    ? fc.oneof(spoiledJson(sound), spoiledText(sound))
    : spoiledText(sound);
  const answers = fc.asyncProperty(spoiled, (text) => expectAnswer(read, text, holds));
  await fc.assert(answers, { seed: 6, numRuns: 200 });

  // A piece that is repeated is what makes a pattern backtrack.
  const piece = fc.tuple(fc.nat(sound.length - 1), fc.integer({ min: 1, max: 8 }));
  const isQuick = fc.asyncProperty(piece, async ([at, length]) => {
    const text = sound.slice(0, at) + ''.padEnd(100_000, sound.slice(at, at + length));
    const before = process.cpuUsage();
    await expectAnswer(read, `${text}\0`, holds);
    expect(process.cpuUsage(before).user).toBeLessThan(1_000_000);
  });
  await fc.assert(isQuick, { seed: 6, numRuns: 20, endOnFailure: true });
});

test('an invoice or LNURL that is spoiled under a sound checksum', async () => {
  const lnurl = bech32.encode('lnurl', bech32.toWords(Buffer.from('https://pay.example/a')), false);
  const edits = fc.array(fc.tuple(fc.nat(120), fc.nat(9), fc.nat(31)), {
    minLength: 1,
    maxLength: 3,
  });
  const prefix = fc.constantFrom(undefined, 'lnbc', 'lnbc0m', 'lnbc1p', `lnbc${'9'.repeat(30)}`);
  const answers = fc.asyncProperty(
    fc.constantFrom(INVOICE, lnurl),
    prefix,
    edits,
    (sound, other, changes) => {
      const { prefix: own, words } = bech32.decode(sound, false);
      for (const [at, removed, word] of changes) words.splice(at, removed, word);
      return expectAnswer(readDestination, bech32.encode(other ?? own, words, false), isPayable);
    },
  );
  await fc.assert(answers, { seed: 6, numRuns: 300 });
});
