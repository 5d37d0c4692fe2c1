import { describe, expect, test } from 'vitest';
import {
  expectGitWorkerApart,
  testConfinement,
  testEndings,
} from '../../e2e/fixtures/containment.fixture.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { podmanService } from '../../e2e/support/podman-service.ts';
import { testImage } from '../../e2e/support/test-image.ts';
import { run, testSeat } from '../../e2e/fixtures/sandbox.fixture.ts';

const missing = { builtin: lacks({ bwrap: 'bubblewrap' }), docker: lacks({ podman: 'podman' }) };

async function seatIn(mode, keys = {}, options = {}) {
  const container = mode === 'docker' && { engine: 'podman', image: await testImage() };
  // Rootless Podman keeps its images under the real home.
  const env = { ...(container && { HOME: process.env.HOME }), ...options.env };
  return testSeat({ mode, ...container, ...keys }, { env });
}

for (const mode of ['builtin', 'docker', 'none']) {
  describe.skipIf(missing[mode])(mode, () => testEndings(() => seatIn(mode)));
}

test("none: a command is the app's own child, and still reaches its services", async () => {
  const box = await (await seatIn('none')).open();
  const services = { MODEL: (socket) => socket.end('HTTP/1.0 200 OK\r\n\r\nanswer') };
  const script =
    'fetch(process.env.MODEL).then(async (r) => console.log(process.ppid, await r.text()))';
  const { stdout } = await run(box, ['node', '-e', script], { services });
  expect(stdout).toBe(`${process.pid} answer\n`);
});

for (const mode of ['builtin', 'docker']) {
  describe.skipIf(missing[mode])(`confined by ${mode}`, () => {
    testConfinement((keys, options) => seatIn(mode, keys, options));
  });
}

describe.skipIf(missing.docker)('a container with no host folder', () => {
  test('keeps the git worker from the job, on an engine reached through DOCKER_HOST, at the highest process limit', async () => {
    const env = { DOCKER_HOST: await podmanService() };
    const box = await (await seatIn('docker', { limits: { processes: 65_536 } }, { env })).open({});
    await expectGitWorkerApart(box);
  });
});

describe.skipIf(missing.builtin)('launcher', () => {
  const bwrap = (home, ...more) => [
    ...'bwrap --ro-bind / / --dev /dev --tmpfs'.split(' '),
    ...`${home.dir} --bind ${home.workDir} ${home.workDir}`.split(' '),
    ...more,
  ];
  test.for([
    ['key_readable', ['network'], () => ['env']],
    ['confined', ['network'], (home) => bwrap(home)],
    ['confined', [], (home) => bwrap(home, '--unshare-net')],
    ['launch_failed', ['network'], () => ['absent-launcher']],
  ])('the self-test finds %s, with %j unenforced', async ([code, unenforced, launcher]) => {
    const { sandbox } = testSeat((home) => ({ mode: 'launcher', launcher: launcher(home) }));
    const result = await sandbox.selfTest();
    expect(result).toMatchObject({ confined: code === 'confined', reason: { code } });
    expect(await sandbox.unenforced()).toEqual(unenforced);
  });
});
