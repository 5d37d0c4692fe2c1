import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { failRequests } from '../../../e2e/support/faults.ts';
import { publicRepo } from '../../../e2e/support/practice.ts';
import { writeAttestation } from '../../protocol/attestation.ts';
import { jobHash, sha256Hex } from '../../protocol/hashes.ts';
import { KIND } from '../../protocol/kinds.ts';
import { ATTESTATION_PATH, SENTINEL_PATH } from '../../protocol/sentinel.ts';
import { readTradeEvent } from '../../protocol/trade-event.ts';
import { awarded } from '../../../e2e/fixtures/scripted-seller.fixture.ts';

const CHECK = ['grep', '-q', 'good', 'work.txt'];
const DECLARATION = `schema = 1
[env]
kind = "nix-flake"
[checks]
prepare = []
commands = [${JSON.stringify(CHECK)}]
timeout_secs = 60
`;
const CHECKED_BASE = {
  '.maxplayer/checks.toml': DECLARATION,
  'flake.nix': '{}',
  'flake.lock': '{}',
};

function runChecks({ commands }, cwd) {
  const passes = ([program, ...args]) => spawnSync(program, args, { cwd }).status === 0;
  return Promise.resolve(commands.every(passes) ? 'pass' : 'fail');
}

function contribution(files = { 'a.txt': 'a' }, { lane = 'v1', rerunChecks = runChecks } = {}) {
  const order = async ({ server }) => ({ lane, contribution: await publicRepo(server, files) });
  return awarded(order, { rerunChecks });
}

async function deliverAttested(seller, work, edit = (text) => text) {
  const files = { 'work.txt': work };
  const unsealed = await seller.commit({ ...files, [SENTINEL_PATH]: null });
  const attestation = writeAttestation({
    jobHash: jobHash(seller.job),
    rawTree: await seller.client.run(['rev-parse', `${unsealed}^{tree}`]),
    declaration: sha256Hex(DECLARATION),
    envKind: 'nix-flake',
    envRef: `sha256:${sha256Hex('{}')}`,
    net: 'denied',
    checks: [CHECK],
  });
  await seller.deliver({ ...files, [ATTESTATION_PATH]: edit(attestation) });
}

/** The code of the one REJECT on the relay, given that nothing was accepted or paid. */
async function rejectCode({ seller, outcome }) {
  expect((await outcome()).state).toBe('rejected');
  expect([seller.eventsOf(KIND.accept), seller.wrapped('payment')]).toEqual([[], []]);
  const rejects = seller.eventsOf(KIND.reject);
  return rejects.map((event) => readTradeEvent(event, seller.job).value.code).join();
}

test('[8.1 buyer-parents accepts] one commit on the pinned base', async () => {
  const { seller, outcome } = await contribution();
  await seller.deliver();
  expect((await outcome()).state).toBe('paid');
});

test.each(['v1', 'v2-private-targeted'])(
  '[8.1 buyer-parents refuses] verify_not_descendant for a contribution with no parent on %s',
  async (lane) => {
    const trade = await contribution(undefined, { lane });
    await trade.seller.deliver(undefined, null);
    expect(await rejectCode(trade)).toBe('verify_not_descendant');
  },
);

test('[8.1 buyer-parents refuses] verify_not_descendant for a from-scratch job with history', async () => {
  const trade = await awarded();
  await trade.seller.deliver(undefined, await trade.seller.commit({ 'earlier.txt': '' }));
  expect(await rejectCode(trade)).toBe('verify_not_descendant');
});

test.each([
  ['has moved', (seller) => seller.commit({ 'b.txt': 'b' }).then(seller.push)],
  ['was never pushed', () => {}],
])('[10 buyer-reject refuses] verify_tip_mismatch when the branch %s', async (_, prepare) => {
  const trade = await awarded();
  await prepare(trade.seller);
  trade.seller.reportCommit(await trade.seller.commit({ 'a.txt': 'a' }));
  expect(await rejectCode(trade)).toBe('verify_tip_mismatch');
});

test.each([
  ['changes nothing', {}],
  ['changes a workflow', { '.github/workflows/ci.yml': '' }],
])('[10 buyer-reject refuses] verify_content_refused when a contribution %s', async (_, files) => {
  const trade = await contribution();
  await trade.seller.deliver(files);
  expect(await rejectCode(trade)).toBe('verify_content_refused');
});

test('[10 buyer-reject accepts] a git host that is down is retried, and causes no reject', async () => {
  const { seller, server, purchase, outcome } = await awarded();
  const recover = failRequests(server, ({ url }) => url.includes('upload-pack'));
  await seller.deliver();
  await expect.poll(() => purchase().reason?.sentence).toContain('503');
  recover();
  expect((await outcome()).state).toBe('paid');
  expect(seller.eventsOf(KIND.reject)).toEqual([]);
});

test('[8.2 buyer-sentinel accepts] a sentinel with only the first line', async () => {
  const { seller, outcome } = await awarded();
  await seller.deliver({ 'a.txt': 'a', [SENTINEL_PATH]: seller.sentinel.split('\n')[0] });
  expect((await outcome()).state).toBe('paid');
});

test.each([
  ['no sentinel', null],
  ["another job's", `maxplayer-execution-sentinel/v1 job-hash=${'0'.repeat(64)}\n`],
])(
  '[8.2 buyer-sentinel refuses] verify_no_sentinel for a contribution with %s',
  async (_, sentinel) => {
    const trade = await contribution();
    await trade.seller.deliver({ 'b.txt': 'b', [SENTINEL_PATH]: sentinel });
    expect(await rejectCode(trade)).toBe('verify_no_sentinel');
  },
);

test('[12 buyer-reserved accepts] a base with no checks may hold an earlier sentinel and attestation', async () => {
  const { seller, outcome } = await contribution({
    [SENTINEL_PATH]: 'old',
    [ATTESTATION_PATH]: 'old',
  });
  await seller.deliver();
  expect((await outcome()).state).toBe('paid');
});

test.each([
  ['a checked base holds a reserved file', { ...CHECKED_BASE, [SENTINEL_PATH]: 'old' }],
  ['an attestation comes with no declared checks', { 'a.txt': 'a' }],
])('[12 buyer-reserved refuses] verify_reserved_path when %s', async (_, base) => {
  const trade = await contribution(base);
  await deliverAttested(trade.seller, 'good');
  expect(await rejectCode(trade)).toBe('verify_reserved_path');
});

test.each(['v1', 'v2-public'])(
  '[9.2 buyer-attestation accepts] a true attestation on %s',
  async (lane) => {
    const { seller, outcome } = await contribution(CHECKED_BASE, { lane });
    await deliverAttested(seller, 'good');
    expect((await outcome()).state).toBe('paid');
  },
);

test('[9.2 buyer-attestation refuses] verify_attestation_missing', async () => {
  const trade = await contribution(CHECKED_BASE);
  await trade.seller.deliver({ 'work.txt': 'good' });
  expect(await rejectCode(trade)).toBe('verify_attestation_missing');
});

test.each([
  ['job', /(?<=job-hash=)\w{8}/],
  ['tree', /(?<=raw-tree: )\w{8}/],
  ['declaration', /(?<=declaration: )\w{8}/],
  ['environment', /(?<=env-ref: sha256:)\w{8}/],
  ['command', /good/],
])(
  '[9.2 buyer-attestation refuses] verify_attestation_mismatch for another %s',
  async (_, part) => {
    const trade = await contribution(CHECKED_BASE);
    await deliverAttested(trade.seller, 'good', (text) => text.replace(part, '00000000'));
    expect(await rejectCode(trade)).toBe('verify_attestation_mismatch');
  },
);

test.each([
  ['its own run fails', 'bad', undefined],
  ['the attestation admits it', 'good', (text) => text.replace('verdict: pass', 'verdict: fail')],
])('[9.3 buyer-outcome refuses] checks_failed when %s', async (_, work, edit) => {
  const trade = await contribution(CHECKED_BASE);
  await deliverAttested(trade.seller, work, edit);
  expect(await rejectCode(trade)).toBe('checks_failed');
});

test('[9.3 buyer-outcome accepts] an indeterminate run is tried again, and causes no reject', async () => {
  const outcomes = ['indeterminate', 'pass'];
  const rerunChecks = () => Promise.resolve(outcomes.shift());
  const { seller, outcome } = await contribution(CHECKED_BASE, { rerunChecks });
  await deliverAttested(seller, 'good');
  expect([(await outcome()).state, outcomes]).toEqual(['paid', []]);
});

test('on v2 a tree with an untouched bad name is accepted, and neither paid nor rejected', async () => {
  const base = { 'logs/12:00.txt': '' };
  const { seller, outcome } = await contribution(base, { lane: 'v2-public' });
  await seller.deliver();
  expect(await outcome()).toMatchObject({ state: 'failed', reason: { code: 'unpayable_tree' } });
  await expect.poll(() => seller.eventsOf(KIND.accept)).toHaveLength(1);
  expect([seller.eventsOf(KIND.reject), seller.wrapped('payment')]).toEqual([[], []]);
});

test('on v2 a text file that is full of control characters holds the payment', async () => {
  const { seller, purchase } = await contribution(undefined, { lane: 'v2-public' });
  await seller.deliver({ 'table.txt': 'a\x1fb\x1e' });
  await expect.poll(() => purchase().state).toBe('held');
});
