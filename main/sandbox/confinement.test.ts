import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { podmanService } from '../../e2e/support/podman-service.ts';
import { testImage } from '../../e2e/support/test-image.ts';
import {
  KEY,
  processesWith as running,
  run,
  start,
  testSeat,
} from '../../e2e/fixtures/sandbox.fixture.ts';

const missing = { builtin: lacks({ bwrap: 'bubblewrap' }), docker: lacks({ podman: 'podman' }) };
const limit = (name) => ({ cause: 'limit', limit: name });
const uniqueSeconds = () => `120.${randomInt(1e8, 1e9)}`;

async function seatIn(mode, keys = {}, options = {}) {
  const container = mode === 'docker' && { engine: 'podman', image: await testImage() };
  // Rootless Podman keeps its images under the real home.
  const env = { ...(container && { HOME: process.env.HOME }), ...options.env };
  return testSeat({ mode, ...container, ...keys }, { env });
}

describe.for(['builtin', 'docker', 'none'])('%s', (mode) => {
  test.skipIf(missing[mode])(
    'each way to end has its own cause, and its streams can be opened by name',
    async () => {
      const box = await (await seatIn(mode)).open();
      expect((await run(box, 'exit 137')).ending).toEqual({ cause: 'exit', code: 137 });
      expect((await run(box, 'kill -TERM $$')).ending).toEqual({
        cause: 'signal',
        signal: 'SIGTERM',
      });
      expect((await run(box, 'sleep 99', { timeoutMs: 200 })).ending).toEqual({ cause: 'timeout' });
      expect(await (await start(box, 'sleep 99')).stop()).toEqual({ cause: 'stopped' });
      expect((await run(box, ['absent-program'])).ending.sentence).toMatch(/was not found/);
      expect(await run(box, 'echo out > /dev/stdout; echo err > /dev/stderr')).toMatchObject({
        stdout: 'out\n',
        stderr: 'err\n',
      });
      // By then the writer has left, which a named pipe would wait for.
      expect((await run(box, 'sleep 0.2; cat /dev/stdin', { input: 'in' })).stdout).toBe('in');
    },
  );

  test.skipIf(missing[mode])('a child in its own session ends with its job', async () => {
    const box = await (await seatIn(mode)).open();
    const seconds = uniqueSeconds();
    const job = await start(box, `(setsid sleep ${seconds} &); read -r line; true`);
    await expect.poll(() => running(`sleep\0${seconds}`)).not.toEqual([]);
    job.stdin.end();
    expect(await job.ended).toEqual({ cause: 'exit', code: 0 });
    expect(running(seconds)).toEqual([]);
  });

  test.skipIf(missing[mode])('nothing outlives an app that is killed', async () => {
    const { home, hostDir, config, context, sandbox } = await seatIn(mode);
    const seconds = uniqueSeconds();
    const script = `
      const [home, hostDir, config] = JSON.parse(process.argv[1]);
      const { createSandbox } = await import('./create-sandbox.ts');
      const { systemClock: clock } = await import('../platform/clock.ts');
      const sandbox = createSandbox({ config: () => config, home, clock, log: console });
      const box = await sandbox.open({ id: 'lost', hostDir });
      const argv = ['sh', '-c', '(env -i sleep ${seconds} &); setsid sleep ${seconds} & read -r line'];
      await box.spawn({ argv, network: 'none', timeoutMs: 60000 });`;
    const args = ['--input-type=module', '-e', script, JSON.stringify([home, hostDir, config])];
    const app = spawn(process.execPath, args, { cwd: import.meta.dirname, env: context.env });
    onTestFinished(() => void app.kill('SIGKILL'));
    await expect.poll(() => running(`sleep\0${seconds}`)).toHaveLength(2);
    app.kill('SIGKILL');
    await expect.poll(() => running(seconds)).toEqual([]);
    await sandbox.reap();
    if (mode === 'builtin') expect(readdirSync(join(home.dir, 'boxes'))).toEqual([]);
  });
});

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
    test("a job sees neither the key, the operator's files nor their variables", async () => {
      const seat = await seatIn(mode, {}, { env: { CANARY: KEY } });
      const notes = join(seat.user, 'notes');
      writeFileSync(notes, KEY);
      const box = await seat.open();
      const script = 'cat "$@" /proc/*/environ /proc/*/cmdline; echo made > file; id -u';
      const reading = ['sh', '-c', script, 'sh', seat.home.keyFile];
      const { stdout } = await run(box, reading, { trusted: true, untrustedArgs: [notes] });
      expect(stdout).not.toContain(KEY);
      expect(stdout).toMatch(/[1-9]\d{3,}\n$/);
      expect(readFileSync(join(seat.hostDir, 'file'), 'utf8')).toBe('made\n');
      expect((await run(box, ['cat', notes])).stdout).toBe('');
      expect((await run(box, ['cat', notes], { trusted: true })).stdout).toBe(KEY);
      expect((await seat.sandbox.selfTest()).reason.code).toBe('confined');
    });

    test.for([
      ['processes', 32, 'for i in $(seq 200); do sleep 60 & done; wait'],
      ['memory_mb', 200, 'node -e "b = Buffer.alloc(4e8, 1); setTimeout(() => b, 6e4)"'],
      ['disk_mb', 8, 'for f in a ~/b /tmp/c; do head -c 3500000 /dev/zero > $f; done; sleep 60'],
      ['disk_mb', 1, 'seq 2000 | xargs touch; sleep 60'],
      [
        'disk_mb',
        4,
        'exec 3>/tmp/a 4>/tmp/b; rm /tmp/a /tmp/b; yes | head -c 3000000 >&3; yes | head -c 3000000 >&4; sleep 60',
      ],
      ['output_mb', 1, 'yes | head -c 9000000; sleep 60'],
    ])('passing %s = %i ends the job with that reason', async ([name, most, script]) => {
      const box = await (await seatIn(mode, { limits: { [name]: most } })).open();
      expect((await run(box, script)).ending).toEqual(limit(name));
    });

    test('a service answers, and the proxy refuses a loopback server', async () => {
      let requests = 0;
      const server = createServer((_, reply) => reply.end(`answer ${++requests}`));
      await once(server.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void server.close());
      const script = `
        const get = (url, path) => new Promise((done) => require('http').get(url, { path, agent: new (require('http').Agent)() },
          (reply) => reply.on('data', (body) => done(reply.statusCode + ' ' + body))));
        get(process.env.ALIAS, '/').then(console.log)
          .then(() => get(process.env.HTTP_PROXY, 'http://127.0.0.1:${server.address().port}/')).then(console.log)`;
      const box = await (await seatIn(mode)).open();
      const services = { MODEL: (connection) => server.emit('connection', connection) };
      const more = { network: 'policy', services, env: { ALIAS: '${MODEL}' } };
      const { stdout } = await run(box, ['node', '-e', script], more);
      expect(stdout).toMatch(/^200 answer 1\n403 127.0.0.1 is a loopback address/);
      expect(requests).toBe(1);
    });
  });
}

describe.skipIf(missing.docker)('a container with no host folder', () => {
  test('keeps the git worker from the job, on an engine reached through DOCKER_HOST, at the highest process limit', async () => {
    const env = { DOCKER_HOST: await podmanService() };
    const box = await (await seatIn('docker', { limits: { processes: 65_536 } }, { env })).open({});
    const gitWorker = { user: 'git' };
    await run(box, 'mkdir src; echo base > src/a; echo token > ~/secret', gitWorker);
    const script = `chmod +x src/a && echo job >> src/a; chmod 700 src/a
      cat /box/git-worker/secret || echo unreadable; kill -0 1 || echo untouchable`;
    expect((await run(box, script)).stdout).toBe('unreadable\nuntouchable\n');
    await box.endJobProcesses();
    expect((await run(box, 'cat src/a', gitWorker)).stdout).toBe('base\njob\n');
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
