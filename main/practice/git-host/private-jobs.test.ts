import { expect, test } from 'vitest';
import { publicRepo, testKey } from '../../../e2e/support/practice.ts';
import { gitText } from '../../git/git.ts';
import { buildAward } from '../../protocol/buyer/decisions.ts';
import { KIND } from '../../protocol/kinds.ts';
import { readProvisionReply } from '../../protocol/provisioning.ts';
import { awarded, posted } from '../../../e2e/fixtures/scripted-seller.fixture.ts';
import { gitClient } from '../../../e2e/fixtures/git-client.fixture.ts';

const lane = 'v2-private-targeted';
const deliveryRef = (digit) => `refs/heads/delivery/${digit.repeat(64)}`;

test('the target reads base and inputs before it claims, and cannot write; a stranger cannot read', async () => {
  const { seller } = await posted(async ({ server }) => ({
    lane,
    inputs: { 'data/in.csv': 'a,b\n' },
    contribution: await publicRepo(server, { 'a.txt': 'a' }),
  }));
  const { inputs, contribution } = seller.job.brief;
  await seller.client.run(['fetch', seller.to.url, inputs[0].commit, contribution.baseOid]);
  expect(await seller.client.run(['show', `${inputs[0].commit}:data/in.csv`])).toBe('a,b');
  await expect(seller.client.push(seller.to.ref, { f: '' })).rejects.toThrow('ref update denied');
  await expect(gitClient(testKey(), seller.to.url).refs()).rejects.toThrow('access denied');
});

test('the winner of an open job has no access until it provisions', async () => {
  const { server, seller } = await posted({ lane: 'v2-private-open' });
  server.relay.injectAll(seller.signClaim());
  await expect.poll(() => seller.eventsOf(KIND.award)).toHaveLength(1);
  await expect(seller.client.refs()).rejects.toThrow('access denied');
  const reply = await (await seller.provision()).text();
  expect(readProvisionReply(reply, seller.job, server.gitBase).value.maxFileBytes).toBe(
    100 * 2 ** 20,
  );
  expect(await gitClient(seller, `${seller.to.url}.git`).refs()).toEqual({});
});

test('provisioning may be repeated, but each token works once and covers its request', async () => {
  const { seller } = await awarded({ lane });
  const reply = await seller.provision();
  expect([reply.status, await (await reply.again()).text()]).toEqual([200, 'replayed_auth\n']);
  expect(await (await seller.provision({ body: '{}' })).text()).toBe('payload_mismatch\n');
  expect(await (await seller.provision({ method: 'POST' })).text()).toBe('method_mismatch\n');
});

test("an award that is not the buyer's opens nothing, and a job tag holds one award", async () => {
  const { server, seller } = await awarded({ lane });
  const { job, signer, pubkey } = seller;
  const { draft } = buildAward(job, { id: seller.eventsOf(KIND.claim)[0].id, seller: pubkey });
  server.relay.inject(signer.sign({ ...draft, created_at: job.deadline }));
  expect((await seller.provision()).status).toBe(403);
  expect(() => server.git.provision({ offer: job, seller: pubkey, awardId: 'another' })).toThrow(
    'binding conflict',
  );
});

test('refs are created once, under delivery/, until the buyer accepts', async () => {
  const { seller, outcome } = await awarded({ lane });
  const first = await seller.client.push(deliveryRef('1'), { f: '1' });
  for (const ref of [deliveryRef('1'), 'refs/heads/main', `refs/heads/input/${'2'.repeat(64)}`]) {
    await expect(seller.client.push(ref, { f: '2' })).rejects.toThrow('403');
  }
  await expect(seller.push('', deliveryRef('1'))).rejects.toThrow('403');
  expect(await seller.client.refs()).toEqual({ [deliveryRef('1')]: first });
  await seller.deliver();
  await outcome();
  await expect(seller.client.push(deliveryRef('3'), { f: '3' })).rejects.toThrow(
    'ref update denied',
  );
});

test.each(['120000', '160000'])('mode %s is refused anywhere in history', async (mode) => {
  const { seller } = await awarded({ lane });
  const { gitDir } = seller.client;
  const blob = await gitText(['hash-object', '-w', '--stdin'], { gitDir, input: 'target' });
  const author = 'committer A <a@a.invalid> 1 +0000\ndata 0\n';
  const oid = mode === '120000' ? blob : '1'.repeat(40);
  const input = `commit refs/heads/x\n${author}M ${mode} ${oid} link\n\ncommit refs/heads/x\n${author}D link\n`;
  await gitText(['fast-import', '--quiet'], { gitDir, input });
  await expect(seller.push('refs/heads/x')).rejects.toThrow('400');
  expect(await seller.client.refs()).toEqual({});
});
