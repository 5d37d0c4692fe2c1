import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startModelServer } from '../../../e2e/support/model-server.ts';
import { findProgram, lacks } from '../../../e2e/support/needs.ts';
import { podmanService } from '../../../e2e/support/podman-service.ts';
import { tempDir } from '../../../e2e/support/temp.ts';
import { testImage } from '../../../e2e/support/test-image.ts';
import { systemClock } from '../../platform/clock.ts';
import { homeId } from '../../sandbox/job-environment.ts';
import { declare, pinnedTestImage, testChecks } from '../../../e2e/fixtures/checks.fixture.ts';

const PUBLIC = '93.184.215.14';
const DIGEST = `sha256:${'0'.repeat(64)}`;
const inImage = (image, checks = { commands: ['true'] }) =>
  declare({ kind: 'container-image', image }, checks);

/** Every name has this one address, and every connection goes to the test's own server. */
const networkOf = (address, server) => ({
  resolve: async () => [address],
  dial: async () => connect(new URL(server.url).port, '127.0.0.1'),
  ownRanges: () => [],
});

/** A program that writes down how it was called, and then runs `body`. */
function recorder(body) {
  const path = join(tempDir(), 'recorder');
  writeFileSync(
    path,
    `#!/bin/sh\necho "$*" | head -c 9000 >>"$0.log"; echo >>"$0.log"\n${body}\n`,
    { mode: 0o755 },
  );
  const calls = (pattern) =>
    existsSync(`${path}.log`) ? (readFileSync(`${path}.log`, 'utf8').match(pattern) ?? []) : [];
  return { path, calls };
}

/** Podman, except that a pull goes nowhere and runs `onPull`. */
const engineThatPulls = (onPull, more = '') =>
  recorder(`case "$*" in pull*) ${onPull};; ${more} *) exec ${findProgram('podman')} "$@";; esac`);

function leftBy(home) {
  const names = (...args) => execFileSync('podman', args, { encoding: 'utf8' }).split('\n');
  return [
    ...names('ps', '--all', '--format={{.Names}}'),
    ...names('volume', 'ls', '--quiet'),
  ].filter((name) => name.includes(homeId(home)));
}

describe.skipIf(lacks({ podman: 'podman', runc: 'runc' }))('a check container', () => {
  test('[9.1 network accepts] prepare fetches what the checks use, and nothing of it lives on', async () => {
    const server = await startModelServer((response) => response.end('a package'));
    const { open, home } = testChecks({ runtime: 'runc' }, { network: networkOf(PUBLIC, server) });
    const get = `require('http').get(process.env.http_proxy, { path: 'http://packages.test/one' },
      (reply) => reply.pipe(require('fs').createWriteStream('fetched')))`;
    // A check shares its supervisor's uid, so it can speak to the host in that supervisor's name.
    const asSupervisor = `const frame = (type, n, text) => Buffer.from([type, 0, 0, n + 1, 0, 0, 0, 0, text.length, ...Buffer.from(text)]);
      const ask = 'GET http://packages.test/late HTTP/1.1\\r\\nHost: a\\r\\n\\r\\n', fs = require('fs');
      const ports = [fs.readFileSync('/tmp/prepare', 'utf8'), process.env.BOXSEAT_JOB].map((id) => id + '/0');
      for (const [n, port] of ports.entries()) fs.writeFileSync('/proc/' + process.ppid + '/fd/1', Buffer.concat([frame(1, n, port), frame(2, n, ask)]))`;
    const suite = await open(
      inImage(await pinnedTestImage(), {
        prepare: [
          ['node', '-e', get],
          'printf $BOXSEAT_JOB >/tmp/prepare; setsid sleep 600 >/dev/null 2>&1 &',
        ],
        commands: [
          ['node', '-e', asSupervisor],
          `grep -q "a package" fetched && ! grep -q ^sleep /proc/[0-9]*/cmdline &&
            grep -Eq "CapBnd:\\s+0+$" /proc/self/status && ! touch /usr/x`,
        ],
      }),
    );
    expect(await suite.run()).toMatchObject({ verdict: 'pass' });
    expect(server.requests.map(({ url }) => url)).toEqual(['/one']);
    expect(leftBy(home)).toEqual([]);
  });

  test('runs on an engine behind a socket, with no host path mounted', async () => {
    const engine = recorder(`exec ${findProgram('podman')} "$@"`);
    const keys = { mode: 'docker', engine: engine.path, image: await testImage() };
    const { open, checks, home } = testChecks(keys, {
      env: { DOCKER_HOST: await podmanService() },
    });
    const suite = await open({
      ...inImage(await pinnedTestImage(), { commands: [['cat', 'a']] }),
      a: '',
    });
    expect(await suite.run()).toMatchObject({ verdict: 'pass' });
    expect(checks.environments()).toContain('container-image');
    expect(engine.calls(/(-v |--volume=)\//g)).toEqual([]);
    expect(leftBy(home)).toEqual([]);
  });

  test("keeps the image's entrypoint and variables, works in /work, and needs no Node or shell there", async () => {
    const base = await testImage();
    const image = `localhost/boxseat-test-bare:${base.split(':')[1]}`;
    const recipe = `FROM ${base}
      RUN ["rm", "-r", "/opt/node", "/usr/bin/node", "/usr/bin/sh"]
      WORKDIR /work
      ENV CARGO_HOME=/opt/cargo NODE_OPTIONS=--no-such-option
      ENTRYPOINT ["env", "ENTERED=yes"]`;
    const podman = (line) => execFileSync('podman', line.split(' '), { encoding: 'utf8' }).trim();
    const folder = tempDir();
    writeFileSync(join(folder, 'Containerfile'), recipe);
    podman(
      `build --quiet --pull-never --runtime=runc --network=none --ulimit=nofile=1024:1024 --ulimit=nproc=1024:1024 -t ${image} ${folder}`,
    );
    const pinned = podman(`image inspect --format={{range.RepoDigests}}{{.}}{{end}} ${image}`);
    const { open, output } = testChecks(
      { runtime: 'runc', forward_env: ['KEY'] },
      { env: { KEY: 'secret' } },
    );
    const suite = await open(inImage(pinned, { commands: [['touch', '/work/made'], ['env']] }));
    expect(await suite.run()).toMatchObject({ verdict: 'pass' });
    expect(
      output()
        .match(/^(ENTERED|CARGO_HOME|NODE_OPTIONS|KEY)=.*/gm)
        .sort(),
    ).toEqual(['CARGO_HOME=/opt/cargo', 'ENTERED=yes', 'NODE_OPTIONS=--no-such-option']);
  });

  test("has the operator's launcher outermost", async () => {
    const launcher = recorder('exec "$@"');
    const image = await pinnedTestImage();
    const { open } = testChecks({ mode: 'launcher', launcher: [launcher.path], runtime: 'runc' });
    expect((await (await open(inImage(image, { commands: [['true']] }))).run()).verdict).toBe(
      'pass',
    );
    const command = `^\\S+podman run .* --network=none .* -- ${image} `;
    expect(launcher.calls(new RegExp(command, 'gm'))).toHaveLength(1);
    expect(launcher.calls(/^\S+podman exec /gm)).toHaveLength(1);
  });

  test.each([
    [
      'head -c 9000000 /dev/zero >a; head -c 9000000 /dev/zero >b',
      80,
      'check_limit',
      '10 MB of disk',
    ],
    ['yes', 80, 'check_limit', 'printed more than 1 MB'],
    ['sleep 600', 1, 'check_timeout', 'ran out of time'],
  ])('[9.3 outcome refuses] `%s` is indeterminate', async (line, timeout_secs, code, words) => {
    // After one try the deadline has passed, which spares the retries.
    let hasTried = () => false;
    const clock = { ...systemClock, now: () => Date.now() + (hasTried() ? 1e6 : 0) };
    const keys = { runtime: 'runc', limits: { disk_mb: 10, output_mb: 1 } };
    const { open, home, output } = testChecks(keys, { clock });
    hasTried = () => output().includes('indeterminate');
    const suite = await open(inImage(await pinnedTestImage(), { commands: [line], timeout_secs }));
    const outcome = await suite.run();
    expect(outcome).toMatchObject({ verdict: 'indeterminate', reason: { code } });
    expect(outcome.reason.sentence).toContain(words);
    expect(leftBy(home)).toEqual([]);
  });

  test.each([
    ['127.0.0.1', {}, 'a loopback address'],
    ['10.1.2.3', {}, 'a private address'],
    [PUBLIC, { allowed_hosts: ['other.test'] }, 'not among the allowed hosts'],
  ])('is not pulled from a registry at %s with %j', async (address, keys, why) => {
    const engine = engineThatPulls('exit 0');
    const { open } = testChecks({ engine: engine.path, ...keys }, { network: networkOf(address) });
    await expect(open(inImage(`registry.test/node@${DIGEST}`))).rejects.toMatchObject({
      code: 'env_unresolvable',
      message: expect.stringContaining(why),
    });
    expect(engine.calls(/^pull .*/gm)).toEqual([]);
  });

  test('a pull that fails is tried three times, by its full name', async () => {
    const engine = engineThatPulls('echo manifest unknown >&2; exit 125');
    const { open } = testChecks({ engine: engine.path }, { network: networkOf(PUBLIC) });
    await expect(open(inImage(`node@${DIGEST}`))).rejects.toMatchObject({
      code: 'provision_command_failed',
      message: expect.stringContaining('manifest unknown'),
    });
    expect(engine.calls(/^pull .*/gm)).toEqual(
      Array(3).fill(`pull --quiet docker.io/library/node@${DIGEST}`),
    );
  });

  test('a pulled image with another digest is refused, and removed again', async () => {
    const inspect = `*RepoDigests*) cat "$0.pulled";;`;
    const engine = engineThatPulls(`echo registry.test/node@sha256:other >"$0.pulled"`, inspect);
    const { open } = testChecks({ engine: engine.path }, { network: networkOf(PUBLIC) });
    const image = `registry.test/node@${DIGEST}`;
    await expect(open(inImage(image))).rejects.toMatchObject({ code: 'digest_mismatch' });
    expect(engine.calls(/^rmi .*/gm)).toEqual([`rmi ${image}`]);
  });
});
