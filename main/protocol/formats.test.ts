import { secp256k1 } from '@noble/curves/secp256k1.js';
import { expect, test } from 'vitest';
import { readAttestation, writeAttestation } from './attestation.ts';
import { commitMessage } from './commit.ts';
import { sha256Hex } from './hashes.ts';
import { sameMint } from './mints.ts';
import { readHttpAuth, signHttpAuth } from './nip98.ts';
import { gitBaseOf, isAllowedRepoUrl, isReviewableRepo, repoIdOf } from './repos.ts';
import { sentinelMatches, writeSentinel } from './sentinel.ts';
import {
  COMMIT,
  faultOf,
  NOW,
  OTHER_ID,
  REMOTE,
  signerOf,
  valueOf,
} from '../../e2e/fixtures/trade.fixture.ts';
import { p2pkSecret } from './wallet-keys.ts';

const HASH = 'aa'.repeat(32);
const ATTESTATION = {
  jobHash: HASH,
  rawTree: COMMIT,
  declaration: OTHER_ID,
  envKind: 'nix-flake',
  envRef: `sha256:${HASH}`,
  net: 'denied',
  checks: [
    ['npm', 'test'],
    ['sh', '-c', 'echo "a\nb\u2028" exit=0'],
  ],
};

test.each([
  ['# Fix the **parser** #', 'Fix the parser'],
  ['> - [x] *Add* __retry__ ~~logic~~', 'Add retry logic'],
  ['1. See [the docs](https://x.example) and ![a](b)', 'See the docs and a'],
  ['**Rename `__init__` to `a*b*c`**', 'Rename __init__ to a*b*c'],
  ['Move snake_case_name to __init__.py', 'Move snake_case_name to __init__.py'],
  ['Compute 2 * 3 * 4 in src/**/*.ts for #12', 'Compute 2 * 3 * 4 in src/**/*.ts for #12'],
  ['```sh\nnpm test\n```', 'npm test'],
  ['\ufeff---\r\n\r\nTitle\r\n===', 'Title'],
  ['Nul\0and \u202ebidi', 'Nul and bidi'],
])('the subject for %j is plain text', (task, summary) => {
  expect(commitMessage(task)).toBe(`maxplayer delivery: ${summary}`);
});

test('[8.2 sentinel-bytes accepts] the sentinel written for this job', () => {
  const sentinel = writeSentinel({ jobHash: HASH, mode: 'contribution', files: 2, bytes: 16 });
  expect(sentinelMatches(Buffer.from(sentinel), HASH, OTHER_ID)).toBe(true);
});

test("[8.2 sentinel-bytes refuses] another job's, one that is not UTF-8, or an echoed offer id", () => {
  const sentinel = Buffer.from(
    writeSentinel({ jobHash: HASH, mode: 'from-scratch', files: 1, bytes: 1 }),
  );
  expect(sentinelMatches(sentinel, OTHER_ID)).toBe(false);
  expect(sentinelMatches(Buffer.concat([sentinel, Buffer.of(0xff)]), HASH)).toBe(false);
  expect(sentinelMatches(sentinel, HASH, HASH)).toBe(false);
});

test('[9.2 attestation-bytes accepts] what was written reads back, whatever the argv', () => {
  expect(valueOf(readAttestation(writeAttestation(ATTESTATION)))).toEqual(ATTESTATION);
});

test('[9.2 attestation-bytes refuses] a failure, a gap, no checks or other line ends', () => {
  const text = writeAttestation(ATTESTATION);
  const spoiled = [
    text.replace('exit=0', 'exit=1'),
    text.replace('pass', 'fail'),
    text.replace('check[1]', 'check[2]'),
    text.replace('["npm","test"]', '[]'),
    text.replaceAll('\n', '\r\n'),
    text.trimEnd(),
    writeAttestation({ ...ATTESTATION, checks: [] }),
  ];
  for (const each of spoiled) expect(faultOf(readAttestation(each))).toBe('9.2 bad_attestation');
});

test('an HTTP token carries its scope, expiry, payload and nonce', () => {
  const request = {
    url: REMOTE,
    method: 'PUT',
    now: NOW,
    ref: 'refs/heads/a',
    expiration: NOW + 9,
  };
  const read = (more) => valueOf(readHttpAuth(signHttpAuth(signerOf(2), { ...request, ...more })));
  const { now: createdAt, ...claims } = request;
  expect(read({ body: 'é' })).toMatchObject({
    ...claims,
    createdAt,
    payload: sha256Hex('é'),
    nonce: undefined,
  });
  expect(read({ singleUse: true }).id).not.toBe(read({ singleUse: true }).id);
});

test('a bad HTTP token says how it is bad', () => {
  const signed = (kind, tags) => signerOf(2).sign({ kind, tags, content: '', created_at: NOW });
  const header = (event) => `Nostr ${btoa(JSON.stringify(event))}`;
  const headers = [
    undefined,
    'Bearer x',
    header(signed(1, [])),
    header({ ...signed(27235, []), created_at: 1 }),
    header(signed(27235, [])),
  ];
  expect(headers.map((each) => readHttpAuth(each).violation.code)).toEqual([
    'missing_auth',
    'malformed_auth',
    'wrong_kind',
    'bad_signature',
    'malformed_auth',
  ]);
});

test('a repository URL is one that git and the URL parser read alike', () => {
  const odd = [
    'https:///a.example/r',
    'https://a.example\\@b.example/',
    ' https://a.example',
    'https://a.example/r\n',
    'https://@a.example',
    'http://127.0.0.1.example/r',
    'http://10.0.0.1/r',
  ];
  expect(odd.filter(isAllowedRepoUrl)).toEqual([]);
  expect(isAllowedRepoUrl(`${gitBaseOf('ws://127.0.0.1:9/x')}a/b`)).toBe(true);
});

test("only the relay's own repositories can be reviewed or announced", () => {
  const urls = [
    REMOTE,
    `${REMOTE}/x`,
    'https://relay.example.org/git/a/b',
    'https://git.example/git/a/b',
  ];
  expect(urls.filter((url) => isReviewableRepo(url, 'wss://relay.example'))).toEqual([REMOTE]);
  const ids = ['a.b.git/', '.hidden', 'a..b', 'x'.repeat(65)].map((name) =>
    repoIdOf(`${REMOTE}/${name}`),
  );
  expect(ids).toEqual(['a.b', undefined, undefined, undefined]);
});

test('mints compare by scheme and host in any case, and by path in its own', () => {
  expect(sameMint('HTTPS://Mint.Example/Bitcoin//', 'https://mint.example/Bitcoin')).toBe(true);
  expect(sameMint('https://mint.example/bitcoin', 'https://mint.example/Bitcoin')).toBe(false);
});

test('the P2PK secret opens the lock for keys of either parity', () => {
  for (const byte of [1, 2, 3, 4, 5]) {
    const secret = Buffer.from(p2pkSecret(new Uint8Array(32).fill(byte)), 'hex');
    expect(Buffer.from(secp256k1.getPublicKey(secret)).toString('hex')).toBe(
      `02${signerOf(byte).pubkey}`,
    );
  }
});
