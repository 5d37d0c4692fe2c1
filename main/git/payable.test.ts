import { describe, expect, test } from 'vitest';
import { commitTo, soon, testDelivery, writeFiles } from '../../e2e/fixtures/delivery.fixture.ts';
import { testStall, WRITE } from '../../e2e/fixtures/market-mission.fixture.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { whyNotPay } from '../practice/buyer/tree-check.ts';
import { findTreeFaults } from './payable.ts';
import { isBinary } from './review-risks.ts';
import { bytesOf, MODE, parentOf, rawPath } from './tree.ts';

const MIB = 2 ** 20;
const LINK = { mode: MODE.link, text: 'a' };

/** The seller's codes, given that the practice buyer's own check agrees. */
async function faultsOf(paths, size = 1) {
  const listing = new Map();
  for (const path of paths) {
    listing.set(path, { mode: MODE.file, size });
    for (let folder = parentOf(path); folder; folder = parentOf(folder))
      listing.set(folder, { mode: MODE.folder, size: 0 });
  }
  const codes = findTreeFaults(listing, { isPrivate: false }).map(({ code }) => code);
  const entries = Array.from(listing, ([path, entry]) => ({ path: bytesOf(path), ...entry }));
  expect(!!(await whyNotPay({ everyEntry: async () => entries }, ''))).toBe(codes.length > 0);
  return codes;
}

const numbered = (amount) => Array.from({ length: amount }, (_, at) => `f${at}`);

test('[V2.30 payable-tree accepts] a tree at every limit', async () => {
  const paths = [
    `${'a'.repeat(255)}/${'b'.repeat(254)}/c`,
    `${'d/'.repeat(62)}e`,
    ...['.gitignore', '.github/x', 'a b.txt', 'maxplayer-tmp-1', 'é', 'e', 'ı', 'i'].map(rawPath),
  ];
  expect(await faultsOf(paths)).toEqual([]);
  expect(await faultsOf(numbered(10), 100 * MIB)).toEqual([]);
});

test.each([
  ['bad_name', ['logs/12:00.txt']],
  ['bad_name', ['a\\b']],
  ['bad_name', ['a\tb/c']],
  ['bad_name', ['caf\xe9']],
  ['bad_ending', ['notes./a']],
  ['bad_ending', ['notes ']],
  ['reserved_name', ['a/.maxplayer-tmp-1']],
  ['reserved_name', ['GIT~1/a']],
  ['long_path', ['a'.repeat(256)]],
  ['long_path', [`${'a'.repeat(255)}/${'b'.repeat(255)}/c`]],
  ['deep_path', [`${'d/'.repeat(63)}e`]],
  ['same_name', ['README.md', 'readme.md']],
  ['same_name', ['Docs/a', 'docs/b']],
  ['same_name', ['caf\u00e9', 'cafe\u0301'].map(rawPath)],
  ['same_name', ['straße', 'STRASSE'].map(rawPath)],
  ['same_name', ['maxplayer_execution_sentinel', 'MAXPLAYER_EXECUTION_SENTINEL']],
])('[V2.30 payable-tree refuses] %s: %j', async (code, paths) => {
  expect(await faultsOf(paths)).toEqual([`unpayable_${code}`]);
});

test('[V2.30 payable-tree refuses] a file, a tree or a number of entries past its limit', async () => {
  expect(await faultsOf(['a'], 100 * MIB + 1)).toEqual(['unpayable_large_file']);
  expect(await faultsOf(numbered(11), 100 * MIB)).toEqual(['unpayable_large_tree']);
  expect(await faultsOf(numbered(100_001))).toEqual(['unpayable_many_files']);
});

test('[V2.31 binary-test accepts] colour codes, white space, and one control character in 128', () => {
  const texts = [
    '',
    '\x1b[1mA\b\f\t\v\r\n',
    `${'a'.repeat(128)}\x01`,
    `${'a'.repeat(8000)}${'\x01'.repeat(999)}`,
  ];
  expect(texts.filter((text) => isBinary(Buffer.from(text)))).toEqual([]);
});

test('[V2.31 binary-test refuses] more control characters than that, a NUL anywhere, or bad UTF-8', () => {
  const texts = [`${'a'.repeat(127)}\n\n\x01`, 'a\x7f', `${'a'.repeat(9000)}\0`, 'caf\xe9'];
  expect(texts.filter((text) => !isBinary(Buffer.from(text, 'latin1')))).toEqual([]);
});

const checkBase = (seat, base, rules) =>
  seat.delivery.prefetch({ scope: 'public', base }, soon(), rules);

test('[V2.30 payable-base accepts] a public base may hold a link, and an old commit any name', async () => {
  const seat = await testDelivery();
  const base = await seat.publish({ 'logs/12:00.txt': '', link: LINK });
  const oid = await commitTo(base.dir, { logs: 'now a file' }, { parent: base.oid });
  await expect(checkBase(seat, { ...base, oid }, { isPrivate: false })).resolves.toBeUndefined();
});

test('[V2.30 payable-base refuses] a base that cannot be paid for, naming no file of a private job', async () => {
  const seat = await testDelivery();
  const base = await seat.publish({ 'logs/12:00.txt': '' });
  await expect(checkBase(seat, base, { isPrivate: false })).rejects.toMatchObject({
    code: 'unpayable_base',
    message: expect.stringContaining('"logs/12:00.txt"'),
  });
  await expect(checkBase(seat, base, { isPrivate: true })).rejects.toThrow(/colon[^"]*$/);
  const linked = await seat.publish({ link: LINK });
  await expect(checkBase(seat, linked, { isPrivate: true })).rejects.toThrow('symbolic link');
  const oid = await commitTo(linked.dir, { link: 'a file' }, { parent: linked.oid });
  await expect(checkBase(seat, { ...linked, oid }, { isPrivate: true })).rejects.toThrow('history');
});

test('a shallow base, from which no push would be taken, is refused before the claim and the work', async () => {
  const seat = await testDelivery();
  const first = await seat.publish({ a: '1' });
  const base = { ...first, oid: await commitTo(first.dir, { a: '2' }, { parent: first.oid }) };
  writeFiles(base.dir, { shallow: `${base.oid}\n` });
  const refused = { code: 'base_shallow' };
  await expect(checkBase(seat, base, { isPrivate: false })).rejects.toMatchObject(refused);
  await expect(seat.open({ base })).rejects.toMatchObject(refused);
  const destination = { url: base.url, ref: 'refs/heads/same-repository' };
  expect((await seat.open({ base }, { destination })).workspace.notices).toEqual([]);
});

describe.skipIf(lacks({ bwrap: 'bubblewrap' }))('a v2 mission', () => {
  const CLASH = { shell: 'echo a > README.md; echo b > readme.md; echo KEY=1 > .env' };

  test('[V2.30 mend-before-push accepts] the agent mends its tree, which goes out without its leftovers', async () => {
    const { run, prompts, remote } = await testStall();
    const steps = [{ ifFile: 'readme.md', run: [{ remove: 'readme.md' }], otherwise: [CLASH] }];
    const { id, outcome, mission } = await run(steps, { reviewed: true });
    expect((await prompts(id))[1]).toContain('"README.md", "readme.md"');
    expect(remote('ls-tree', '--name-only', outcome.commit)).toBe(
      'MAXPLAYER_EXECUTION_SENTINEL\nREADME.md',
    );
    expect(mission.leftovers).toEqual([{ path: '.env', what: expect.stringContaining('secrets') }]);
  });

  test.each([
    ['unpayable_same_name', CLASH, false],
    ['unpayable_symlink', { shell: 'ln -sf out.txt link' }, true],
    ['lfs_undeliverable', { shell: "echo 'out.txt filter=lfs' > .gitattributes" }, false],
  ])(
    '[V2.30 mend-before-push refuses] work that stays %s fails with that reason, and is not pushed',
    async (code, step, confidential) => {
      const { run, prompts, pushedCommits } = await testStall();
      const { id, outcome } = await run([WRITE, step], { reviewed: true, confidential });
      expect(outcome).toMatchObject({ kind: 'failed', reason: { code } });
      expect([(await prompts(id)).length > 1, pushedCommits()]).toEqual([true, '']);
    },
  );
});
