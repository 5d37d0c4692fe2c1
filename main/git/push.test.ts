import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { fakeClock } from '../../e2e/support/fake-clock.ts';
import { failRequests, isPush, loseReplies, recordRequests } from '../../e2e/support/faults.ts';
import { testServer } from '../../e2e/support/practice.ts';
import { systemClock, unixNow } from '../platform/clock.ts';
import { readHttpAuth, signHttpAuth } from '../protocol/nip98.ts';
import { JOB_HASH, soon, testDelivery } from '../../e2e/fixtures/delivery.fixture.ts';
import { createDelivery } from './delivery.ts';

const KINDS = ['work from scratch', 'a contribution'];
const sourcesFor = async (seat, kind) =>
  kind === 'a contribution' ? { base: await seat.publish({ old: '' }) } : {};

async function finishedJob(seat, more, kind) {
  const job = await seat.open(await sourcesFor(seat, kind), more);
  const commit = await job.finish({ answer: job.id });
  return { ...job, commit, push: () => job.workspace.push(commit, job.to) };
}

const tokenOf = ({ headers }) => readHttpAuth(headers.authorization).value;

/** Keeps pushes waiting at the server until `release`. */
function holdPushes(server) {
  const held = [];
  const stop = server.intercept(({ request }, pass) =>
    isPush(request) ? held.push(pass) : pass(),
  );
  const release = () => {
    stop();
    for (const pass of held) pass();
  };
  return { held, release };
}

test('a push carries a token for its one ref, and the remote tip is verified', async () => {
  const seat = await testDelivery();
  const job = await finishedJob(seat);
  const verify = () =>
    seat.delivery.verify(job.id, job.commit, { jobHash: JOB_HASH, pushedTo: job.to });
  await expect(verify()).rejects.toMatchObject({ code: 'verify_tip_mismatch' });
  const requests = recordRequests(seat.server);
  await job.push();
  expect(await seat.remoteRefs()).toBe(`${job.to.ref} ${job.commit}`);
  expect(tokenOf(requests.find(isPush))).toMatchObject({
    url: seat.remote,
    ref: job.to.ref,
    pubkey: seat.signer.pubkey,
  });
  expect(await verify()).toContain('ok remote');
});

test('pushes to one repository go one at a time', async () => {
  const seat = await testDelivery();
  const jobs = await Promise.all([1, 2, 3].map(() => finishedJob(seat)));
  const requests = recordRequests(seat.server);
  await Promise.all(jobs.map((job) => job.push()));
  const steps = requests.map(({ url }) => url.split(/[/=]/).at(-1).slice(4));
  expect(steps.join()).toBe(jobs.map(() => 'receive-pack,receive-pack,upload-pack').join());
});

test.each(
  KINDS.flatMap((kind) => [
    [503, kind],
    [409, kind],
  ]),
)('after HTTP %i the push of %s is tried again within two seconds', async (status, kind) => {
  const clock = fakeClock();
  const seat = await testDelivery({ clock, server: { clock } });
  const job = await finishedJob(seat, {}, kind);
  failRequests(seat.server, isPush, { status, times: 1 });
  const pushed = job.push();
  await expect.poll(() => seat.logged).toEqual([expect.stringContaining('remote_busy')]);
  await clock.advance(2000);
  await pushed;
  expect(await seat.remoteRefs()).toContain(job.commit);
});

test.each(KINDS)('a push of %s whose reply was lost is not sent again', async (kind) => {
  const seat = await testDelivery();
  const job = await finishedJob(seat, {}, kind);
  const requests = recordRequests(seat.server);
  loseReplies(seat.server, isPush);
  await job.push();
  expect(requests.filter(isPush)).toHaveLength(1);
});

test('a host that stays down ends the push at the deadline, with its reason', async () => {
  const clock = fakeClock();
  const seat = await testDelivery({ clock, server: { clock } });
  const job = await finishedJob(seat);
  failRequests(seat.server, () => true);
  const failure = job.push().catch((error) => error);
  await expect.poll(() => seat.logged).toHaveLength(1);
  await clock.advance(80_000);
  expect(await failure).toMatchObject({
    code: 'deadline_passed',
    message: expect.stringContaining('HTTP 503'),
  });
});

test('a ref that holds another commit is never moved, not even forward', async () => {
  const seat = await testDelivery();
  const first = await finishedJob(seat);
  await first.push();
  const base = { kind: 'remote', url: seat.remote, oid: first.commit };
  const second = await seat.open({ base }, { destination: first.to });
  await expect(
    second.workspace.push(await second.finish({ b: '' }), first.to),
  ).rejects.toMatchObject({ code: 'ref_taken' });
  expect(await seat.remoteRefs()).toBe(`${first.to.ref} ${first.commit}`);
});

test('work from scratch replaces no ref either', async () => {
  const seat = await testDelivery();
  const first = await finishedJob(seat);
  await first.push();
  const second = await finishedJob(seat, { destination: first.to });
  await expect(second.push()).rejects.toMatchObject({ code: 'ref_taken' });
  expect(await seat.remoteRefs()).toBe(`${first.to.ref} ${first.commit}`);
});

test.each(KINDS)(
  '%s of several megabytes is refused for good by a hook, or lands',
  async (kind) => {
    const seat = await testDelivery();
    const job = await seat.open(await sourcesFor(seat, kind));
    const commit = await job.finish({ large: randomBytes(3_000_000) });
    const stop = seat.server.intercept(({ request }, pass) => {
      const token = { url: seat.remote, method: 'POST', now: unixNow(systemClock) };
      request.headers.authorization = signHttpAuth(seat.signer, {
        ...token,
        ref: 'refs/heads/other',
      });
      pass();
    });
    await expect(job.workspace.push(commit, job.to)).rejects.toMatchObject({
      code: 'push_refused',
    });
    stop();
    await job.workspace.push(commit, job.to);
    expect(await seat.remoteRefs()).toBe(`${job.to.ref} ${commit}`);
  },
);

test('after a restart the saved commit is pushed with no workspace or mirror, and recognised past the deadline', async () => {
  const seat = await testDelivery();
  const job = await seat.open({ base: await seat.publish({ a: '1' }) });
  const commit = await job.finish({ b: '2' });
  await job.workspace.close();
  const restarted = createDelivery(seat.context);
  await restarted.pruneMirrors(0);
  await expect(restarted.pushSaved(job.id, commit, job.to, soon(-1))).rejects.toMatchObject({
    code: 'deadline_passed',
  });
  for (const limit of [soon(), soon(), soon(-1)])
    await restarted.pushSaved(job.id, commit, job.to, limit);
  expect(await seat.remoteRefs()).toContain(commit);
  await restarted.forget(job.id);
  await expect(restarted.pushSaved(job.id, commit, job.to, soon())).rejects.toMatchObject({
    code: 'work_gone',
  });
});

test('a token is signed after the wait in the queue, and never after the deadline', async () => {
  const clock = fakeClock();
  const seat = await testDelivery({ clock, server: { clock } });
  const lasting = { deadline: clock.now() + 3_600_000 };
  const [first, waiting, late] = [
    await finishedJob(seat, lasting),
    await finishedJob(seat, lasting),
    await finishedJob(seat),
  ];
  const requests = recordRequests(seat.server);
  const { held, release } = holdPushes(seat.server);
  const outcomes = [first.push().catch(() => {})];
  await expect.poll(() => held).toHaveLength(1);
  outcomes.push(
    waiting.push(),
    late.push().catch(({ code }) => code),
  );
  await clock.advance(0);
  clock.suspend(600_000);
  release();
  await outcomes[1];
  expect(await outcomes[2]).toBe('deadline_passed');
  const tokensFor = (job) => requests.map(tokenOf).filter(({ ref }) => ref === job.to.ref);
  expect(new Set(tokensFor(waiting).map(({ createdAt }) => createdAt))).toEqual(
    new Set([Math.floor(clock.now() / 1000)]),
  );
  expect(tokensFor(late)).toEqual([]);
});

test('a destination that is swapped, redirected or no longer configured gets nothing', async () => {
  const seat = await testDelivery();
  const elsewhere = await testServer();
  const leaked = recordRequests(elsewhere);
  const job = await finishedJob(seat);
  const swapped = { ...job.to, url: `${elsewhere.gitBase}a/b.git` };
  await expect(job.workspace.push(job.commit, swapped)).rejects.toMatchObject({
    code: 'destination_changed',
  });
  seat.server.intercept(({ request, response }) =>
    response.writeHead(307, { location: elsewhere.origin + request.url }).end(),
  );
  await expect(job.push()).rejects.toMatchObject({ code: 'remote_redirected' });
  seat.config.relay_url = elsewhere.relayUrl;
  await expect(job.push()).rejects.toMatchObject({ code: 'address_refused' });
  expect(leaked).toEqual([]);
});

test('a further contribution sends only its own objects', async () => {
  const seat = await testDelivery();
  const base = await seat.publish({ large: randomBytes(300_000) });
  const requests = recordRequests(seat.server);
  for (const name of ['first', 'second']) {
    const job = await seat.open({ base });
    await job.workspace.push(await job.finish({ [name]: name }), job.to);
  }
  const [first, second] = requests
    .filter(isPush)
    .map(({ headers }) => Number(headers['content-length']));
  expect(first).toBeGreaterThan(300_000);
  expect(second).toBeLessThan(3000);
});

test('checkRemote names a missing repository, an unlinked key and a host that is down', async () => {
  let isMember = true;
  const seat = await testDelivery({ server: { isMember: () => isMember } });
  const codeOf = (url) => seat.delivery.checkRemote(url).catch(({ code }) => code);
  expect(await codeOf(seat.remote)).toBeUndefined();
  expect(await codeOf(seat.remote.replace('.git', 'x.git'))).toBe('remote_missing');
  isMember = false;
  expect(await codeOf(seat.remote)).toBe('remote_unlinked');
  seat.server.intercept(({ response }) => response.destroy());
  expect(await codeOf(seat.remote)).toBe('remote_unreachable');
});
