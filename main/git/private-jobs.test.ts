import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { failRequests, isPush, recordRequests } from '../../e2e/support/faults.ts';
import { publicRepo } from '../../e2e/support/practice.ts';
import { posted } from '../../e2e/fixtures/scripted-seller.fixture.ts';
import { sourcesOf } from '../protocol/destination.ts';
import { jobHash } from '../protocol/hashes.ts';
import { KIND } from '../protocol/kinds.ts';
import { soon, testDelivery } from '../../e2e/fixtures/delivery.fixture.ts';

const isProvisioning = ({ method }) => method === 'PUT';

/** A private contribution with an input file, fetched before the claim and then awarded. */
async function awardedJob() {
  const trade = await posted(async ({ server }) => ({
    lane: 'v2-private-targeted',
    inputs: { 'in.bin': '\0' },
    contribution: await publicRepo(server, { a: 'a' }),
  }));
  const { server, seller } = trade;
  const seat = await testDelivery({ running: server, key: seller });
  const sources = sourcesOf(seller.job, server.gitBase).value;
  await seat.delivery.prefetch(sources, soon());
  server.relay.injectAll(seller.signClaim());
  await expect.poll(() => seller.eventsOf(KIND.award)).toHaveLength(1);
  const [claim, award] = [KIND.claim, KIND.award].map((kind) => seller.eventsOf(kind)[0]);
  const provision = () =>
    seat.delivery.provision({ gitBase: server.gitBase, offer: seller.job, claim, award }, soon());
  return { ...trade, seat, provision, open: () => seat.open(sources, { destination: seller.to }) };
}

test('[V2.15 seat-provisioning accepts] it outlasts a 503, may be repeated, and the delivery is paid', async () => {
  const { server, seller, provision, open, outcome } = await awardedJob();
  failRequests(server, isProvisioning, { times: 1 });
  await provision();
  await provision();
  const job = await open();
  const commit = await job.finish({ b: 'b\n' }, { jobHash: jobHash(seller.job) });
  await job.workspace.push(commit, job.to);
  seller.reportCommit(commit);
  expect(await outcome()).toMatchObject({ state: 'paid', commit });
});

test('[V2.15 seat-provisioning refuses] each refusal has its own message, and is not retried', async () => {
  const { server, provision } = await awardedJob();
  const requests = recordRequests(server);
  const replies = [
    [400, 'invalid private repository request', 'provision_invalid'],
    [403, 'private repository access denied', 'provision_denied'],
    [403, 'relay_membership_required', 'remote_unlinked'],
    [409, 'private repository binding conflict', 'provision_conflict'],
    [307, '', 'remote_redirected'],
    [200, '{"repo":"elsewhere"}', 'provision_mismatch'],
  ];
  for (const [status, text, code] of replies) {
    const stop = server.intercept(({ response }) =>
      response.writeHead(status, { location: '/' }).end(text),
    );
    await expect(provision()).rejects.toMatchObject({ code });
    stop();
  }
  expect(requests).toHaveLength(replies.length);
});

test('a push that a private repository refuses fails at once, with the reason', async () => {
  const { server, seat, provision, open } = await awardedJob();
  const job = await open();
  const push = async (files) => job.workspace.push(await job.finish(files), job.to);
  await expect(push({ b: '' })).rejects.toMatchObject({ code: 'remote_denied' });
  await provision();
  symlinkSync('a', join(job.dir, 'link'));
  await expect(push()).rejects.toThrow('HTTP 400: invalid private repository request');
  failRequests(server, isPush, { status: 413 });
  await expect(push()).rejects.toMatchObject({ code: 'remote_quota' });
  expect(await seat.remoteRefs(job.to.url)).not.toContain('delivery');
});
