// The container cases on real Docker, rootless. The other files run them on Podman.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runDoctor } from '../../main/node/doctor/run.ts';
import {
  awayFromHost,
  expectGitWorkerApart,
  testConfinement,
  testEndings,
} from '../fixtures/containment.fixture.ts';
import { HOSTILE_JOBS, seatToAttack } from '../fixtures/hostile-jobs.fixture.ts';
import { run } from '../fixtures/sandbox.fixture.ts';
import { publicRepo } from '../support/practice.ts';
import { startDocker } from '../support/rigs/docker.ts';
import { cannotRunRig } from '../support/rigs/install.ts';
import { operatorEnv, sellingSeat } from '../support/selling.ts';
import { script } from '../support/test-agent.ts';

describe.skipIf(cannotRunRig())('rootless Docker', { timeout: 240_000 }, () => {
  let docker;
  beforeAll(async () => void (docker = await startDocker()), 600_000);
  afterAll(() => docker?.stop());
  const seatIn = awayFromHost(() => docker);
  const seatWith = (keys) =>
    sellingSeat(
      { sandbox: { ...docker.keys, ...keys } },
      { nodeOptions: { env: operatorEnv(docker.env) } },
    );
  const task = script({ write: 'answer.txt', text: '42\n' });

  testEndings(seatIn);
  testConfinement(seatIn);

  test('keeps the git worker from the job', async () => {
    await expectGitWorkerApart(await seatIn().open());
  });

  test("keeps each owner's caches, and gives a declared image its files", async () => {
    const { open, sandbox, home } = seatIn();
    async function job(spec, line) {
      const box = await open(spec);
      const { stdout } = await run(box, line);
      await box.close();
      return stdout;
    }
    await job({ cacheOwner: 'buyer:a' }, 'echo kept > $XDG_CACHE_HOME/a');
    expect(await job({ cacheOwner: 'buyer:a' }, 'cat $XDG_CACHE_HOME/a')).toBe('kept\n');
    expect(await job({ cacheOwner: 'buyer:b' }, 'cat $XDG_CACHE_HOME/a')).toBe('');
    const image = { name: docker.keys.image, filesFrom: home.workDir };
    expect(await job({ image }, 'pwd; touch made; ls')).toBe('/work\njob\nmade\n');
    await sandbox.caches.clear();
    expect(await docker.docker('volume', 'ls', '--quiet')).toBe('');
  });

  test('hostile jobs gain nothing, and a private contribution is paid', async () => {
    const seat = await seatToAttack({ ...docker.keys, container_delivery: true }, docker.env);
    for (const attack of Object.values(HOSTILE_JOBS)) await attack(seat);
    const contribution = await publicRepo(seat.market.server, { 'README.md': 'base\n' });
    const sale = await seat.sell({ task, contribution, lane: 'v2-private-targeted' });
    expect([sale.read('README.md'), sale.read('answer.txt')]).toEqual(['base\n', '42\n']);
  });

  test('with host delivery the seat claims nothing, and Home and the doctor name the cause', async () => {
    const { node, market } = await seatWith({ container_delivery: false });
    const cause = {
      sentence: expect.stringContaining('Rootless Docker cannot share a work folder'),
      fix: expect.stringContaining('container_delivery = true'),
    };
    expect(node.seat.status().earning).toEqual({ code: 'sandbox_down', ...cause });
    const offerId = await market.buyer.post({ task, seller: node.signer.pubkey });
    await expect.poll(() => node.seat.offer(offerId)?.decision).toMatchObject(cause);
    expect(node.seat.offer(offerId).trade).toBeUndefined();
    const { checks } = await runDoctor(node);
    expect(checks.find(({ id }) => id === 'container engine')).toMatchObject({
      status: 'fail',
      detail: cause.sentence,
    });
  });

  test('an engine that stops holds the seat, which resumes unasked', async () => {
    const { node, sell } = await seatWith({ container_delivery: true });
    await docker.stopDaemon();
    // The next check is otherwise a minute away.
    node.seat.settingsChanged();
    await expect
      .poll(() => node.seat.status().earning)
      .toMatchObject({
        code: 'sandbox_down',
        sentence: expect.stringContaining('No container engine answers'),
      });
    await docker.startDaemon();
    await expect.poll(() => node.seat.status().earning.code).toBe('earning');
    expect((await sell({ task })).read('answer.txt')).toBe('42\n');
  });
});
