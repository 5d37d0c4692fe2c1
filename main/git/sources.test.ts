import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { failRequests, recordRequests } from '../../e2e/support/faults.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { publicRepo, testServer } from '../../e2e/support/practice.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { makeTls } from '../../e2e/support/tls.ts';
import { sha256Hex } from '../protocol/hashes.ts';
import { commitTo, soon, testDelivery, writeFiles } from '../../e2e/fixtures/delivery.fixture.ts';
import { folderBytes } from './folders.ts';
import { packFiles } from './git-dir.ts';
import { gitText } from './git.ts';
import { MODE } from './tree.ts';

const prefetch = (seat, sources) => seat.delivery.prefetch({ scope: 'public', ...sources }, soon());

/** A base whose tree git itself would not write. `build` gets a function that makes a tree of entries. */
async function craftedBase(seat, build) {
  const base = await seat.publish({ a: '1' });
  const put = (type, input) =>
    gitText(['hash-object', '-w', '--literally', '-t', type, '--stdin'], {
      gitDir: base.dir,
      input,
    });
  const treeOf = (entries) =>
    put(
      'tree',
      Buffer.concat(
        entries.flatMap(([mode, name, oid]) => [
          Buffer.from(`${mode} ${name}\0`),
          Buffer.from(oid, 'hex'),
        ]),
      ),
    );
  const who = 'a <a@b.invalid> 0 +0000';
  const oid = await put(
    'commit',
    `tree ${await build(treeOf, await put('blob', 'x'))}\nauthor ${who}\ncommitter ${who}\n\nx`,
  );
  await gitText(['update-ref', 'refs/heads/main', oid], { gitDir: base.dir });
  return { ...base, oid };
}

test('a base that would write into .git or outside its folder is refused before any file is written', async () => {
  const seat = await testDelivery();
  const inFolder =
    (name, ...before) =>
    async (treeOf, blob) =>
      treeOf([
        ...before.map((mode) => [mode, name, blob]),
        ['40000', name, await treeOf([['100644', 'config', blob]])],
      ]);
  const builds = [
    inFolder('.git'),
    inFolder('.GiT'),
    inFolder('git~1'),
    inFolder('..'),
    inFolder('a/b'),
    inFolder('/tmp'),
    inFolder('twice', '120000'),
  ];
  for (const build of builds) {
    await expect(seat.open({ base: await craftedBase(seat, build) })).rejects.toMatchObject({
      code: 'unsafe_tree',
    });
  }
  expect(existsSync(seat.home.workDir)).toBe(false);
  await expect(seat.open({}, { missionId: '../..' })).rejects.toMatchObject({
    code: 'mission_id_invalid',
  });
});

test('a checkout bomb is refused before the claim', async () => {
  const seat = await testDelivery();
  const base = await craftedBase(seat, async (treeOf, blob) => {
    let tree = await treeOf([['100644', 'f', blob]]);
    for (let depth = 0; depth < 10; depth++)
      tree = await treeOf('0123456789'.split('').map((name) => ['40000', name.repeat(40), tree]));
    return tree;
  });
  await expect(prefetch(seat, { base })).rejects.toMatchObject({ code: 'tree_too_large' });
});

test('a base past the disk limit is refused, packed or unpacked, and leaves nothing', async () => {
  const seat = await testDelivery({ sandbox: { mode: 'none', limits: { disk_mb: 1 } } });
  await expect(
    prefetch(seat, { base: await seat.publish({ a: randomBytes(2 ** 21) }) }),
  ).rejects.toMatchObject({ code: 'transfer_too_large' });
  const left = readdirSync(seat.home.gitDir, { recursive: true });
  expect(new Set(left)).toEqual(new Set(['mirrors', 'scratch']));
  await expect(
    prefetch(seat, { base: await seat.publish({ a: Buffer.alloc(2 ** 21) }) }),
  ).rejects.toMatchObject({ code: 'tree_too_large' });
});

test('the base must be reachable from the pinned branch', async () => {
  const seat = await testDelivery();
  const base = await seat.publish({ a: '1' });
  const aside = await commitTo(base.dir, { b: '2' }, { ref: 'refs/heads/aside', parent: base.oid });
  await commitTo(base.dir, { c: '3' }, { parent: base.oid });
  await prefetch(seat, { base });
  for (const wrong of [{ oid: aside }, { branch: 'nowhere' }]) {
    await expect(prefetch(seat, { base: { ...base, ...wrong } })).rejects.toMatchObject({
      code: 'base_missing',
    });
  }
  await expect(prefetch(seat, { base: { ...base, branch: '*' } })).rejects.toMatchObject({
    code: 'base_invalid',
  });
});

test('a fetched base is reused within its scope only, and the agent cannot write the mirror', async () => {
  const seat = await testDelivery();
  const base = await seat.publish({ a: '1' });
  await prefetch(seat, { base });
  const requests = recordRequests(seat.server);
  const job = await seat.open({ base });
  for (const file of packFiles(join(job.dir, '.git'))) {
    expect(statSync(join(job.dir, '.git', file)).nlink).toBe(1);
    rmSync(join(job.dir, '.git', file));
    writeFileSync(join(job.dir, '.git', file), 'spoilt');
  }
  expect(readFileSync(join((await seat.open({ base })).dir, 'a'), 'utf8')).toBe('1');
  expect(requests).toEqual([]);
  await prefetch(seat, { base, scope: 'b'.repeat(64) });
  expect(requests).not.toEqual([]);
});

test("the agent gets the base's history only where that is cheap", async () => {
  const seat = await testDelivery({ sandbox: { mode: 'none', limits: { disk_mb: 1 } } });
  for (const [bytes, commits] of [
    [10, '2'],
    [400_000, '1'],
  ]) {
    const base = await seat.publish({ a: randomBytes(bytes) });
    const oid = await commitTo(base.dir, { a: 'small' }, { parent: base.oid });
    const job = await seat.open({ base: { ...base, oid } });
    expect(await gitText(['rev-list', '--count', 'HEAD'], { cwd: job.dir })).toBe(commits);
    await gitText(['fsck'], { cwd: job.dir });
    expect(await folderBytes(join(job.dir, '.git/objects'))).toBeLessThan(50_000);
  }
});

test('pruning drops the mirror used longest ago', async () => {
  const seat = await testDelivery();
  const [old, recent] = [
    await seat.publish({ a: randomBytes(500_000) }),
    await seat.publish({ a: randomBytes(500_000) }),
  ];
  for (const base of [recent, old, recent]) await prefetch(seat, { base });
  await seat.delivery.pruneMirrors(800_000);
  expect(await folderBytes(join(seat.home.gitDir, 'mirrors'))).toBeLessThan(800_000);
  failRequests(seat.server, () => true);
  await prefetch(seat, { base: recent });
  await expect(prefetch(seat, { base: old })).rejects.toMatchObject({ code: 'remote_busy' });
});

test('a workspace still opens when the first fetch fails', async () => {
  const seat = await testDelivery();
  failRequests(seat.server, () => true, { times: 1 });
  expect(readdirSync((await seat.open({ base: await seat.publish({ a: '1' }) })).dir)).toEqual([
    '.git',
    'a',
  ]);
});

test('an address on this computer that the operator did not configure sees no request, named or by redirect', async () => {
  const seat = await testDelivery();
  const other = await testServer();
  const base = { kind: 'remote', ...(await publicRepo(other, { a: '1' })) };
  const requests = recordRequests(other);
  const secure = base.url.replace('http:', 'https:');
  for (const url of [base.url, secure, secure.replace('127.0.0.1', 'localhost')]) {
    const refusal = { code: 'address_refused' };
    await expect(prefetch(seat, { base: { ...base, url } })).rejects.toMatchObject(refusal);
    await expect(
      seat.open({}, { destination: { url, ref: 'refs/heads/x' } }),
    ).rejects.toMatchObject(refusal);
    const stop = seat.server.intercept(({ response }) =>
      response.writeHead(302, { location: `${url}/info/refs` }).end(),
    );
    await expect(
      prefetch(seat, { base: { ...base, url: `${seat.server.origin}/moved` } }),
    ).rejects.toMatchObject(refusal);
    stop();
  }
  expect(requests).toEqual([]);
});

test('a redirect to an admitted host is followed, without the token', async () => {
  const other = await testServer();
  const seat = await testDelivery({ keys: { privacy: { git_base: other.gitBase } } });
  const base = { kind: 'remote', ...(await publicRepo(other, { a: '1' })) };
  const requests = recordRequests(other);
  seat.server.intercept(({ response }) =>
    response.writeHead(301, { location: `${base.url}/info/refs?service=git-upload-pack` }).end(),
  );
  await prefetch(seat, { base: { ...base, url: `${seat.server.gitBase}moved` } });
  expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set([undefined]),
  );
});

test("a buyer cannot name another buyer's job repository as a base or a destination", async () => {
  const seat = await testDelivery();
  const requests = recordRequests(seat.server);
  for (const buyer of ['b'.repeat(64), `%62${'b'.repeat(63)}`]) {
    const base = {
      kind: 'remote',
      url: `${seat.server.gitBase}${buyer}/${'c'.repeat(64)}.git`,
      oid: '1'.repeat(40),
    };
    await expect(prefetch(seat, { base })).rejects.toMatchObject({ code: 'address_refused' });
    await expect(
      seat.open({}, { destination: { url: base.url, ref: 'refs/heads/x' } }),
    ).rejects.toMatchObject({ code: 'address_refused' });
  }
  expect(requests).toEqual([]);
});

describe.skipIf(lacks({ openssl: 'openssl' }))('over TLS', () => {
  test.each(['GIT_SSL_CAINFO', 'NODE_EXTRA_CA_CERTS'])(
    '%s makes a private authority trusted',
    async (variable) => {
      const tls = makeTls(tempDir());
      const seat = await testDelivery({ server: { tls } });
      const base = await seat.publish({ a: '1' });
      await expect(prefetch(seat, { base })).rejects.toMatchObject({ code: 'remote_unreachable' });
      vi.stubEnv(variable, tls.caFile);
      onTestFinished(() => void vi.unstubAllEnvs());
      const job = await seat.open({ base });
      const commit = await job.finish({ b: '2' });
      await job.workspace.push(commit, job.to);
      expect(await seat.remoteRefs()).toContain(commit);
    },
  );
});

describe('input files', () => {
  const FILES = {
    'data/in.bin': '\0binary',
    'notes.log': 'notes',
    tool: { mode: MODE.executable, text: 'x' },
    link: { mode: MODE.link, text: 'x' },
    'src/a': 'x',
    src2: 'x',
    'a/b': 'x',
    '.gitignore': '*.log',
  };
  async function withInputs() {
    const seat = await testDelivery();
    const { url, oid: commit } = await seat.publish(FILES);
    const input = (path, more) => {
      const text = FILES[path]?.text ?? FILES[path] ?? '';
      return { commit, path, sizeBytes: text.length, sha256: sha256Hex(text), ...more };
    };
    return { seat, input, inputs: (...files) => ({ url, files }) };
  }

  test('[V2.16 input-files accepts] they are placed, and delivered only if changed', async () => {
    const { seat, input, inputs } = await withInputs();
    for (const base of [undefined, await seat.publish({ 'data/own': '1' })]) {
      const job = await seat.open({
        base,
        inputs: inputs(
          ...['data/in.bin', 'notes.log', 'tool', '.gitignore'].map((path) => input(path)),
        ),
      });
      expect(readFileSync(join(job.dir, 'data/in.bin'), 'utf8')).toBe('\0binary');
      expect(statSync(join(job.dir, 'tool')).mode & 0o100).toBe(0o100);
      rmSync(join(job.dir, 'tool'));
      expect((await job.workspace.snapshot()).unchanged).toBe(true);
      writeFiles(job.dir, { 'notes.log': 'edited' });
      const commit = await job.finish();
      expect(await job.repo.changes(commit)).toMatchObject([
        { path: 'notes.log', status: 'added' },
      ]);
      expect((await job.repo.lineage(commit)).ok).toBe(true);
    }
  });

  test('[V2.16 input-files refuses] a wrong path, mode, size or hash, a repeat, nesting or a collision', async () => {
    const { seat, input, inputs } = await withInputs();
    const base = await seat.publish({ src2: '1', a: '1' });
    const cases = [
      ['has an unsafe path', input('../x')],
      ['has an unsafe path', input('.git/config')],
      ['is missing from its commit', input('absent')],
      ['is not a regular file', input('link')],
      ['does not have the listed size', input('tool', { sizeBytes: 2 })],
      ['does not have the listed hash', input('tool', { sha256: sha256Hex('y') })],
      ['is listed twice', input('tool'), input('tool')],
      ['lies under another', input('src/a'), input('src')],
      ['collides with the base', input('src2')],
      ['collides with the base', input('a/b')],
    ];
    for (const [why, ...files] of cases) {
      await expect(prefetch(seat, { base, inputs: inputs(...files) })).rejects.toThrow(
        `An input file ${why}.`,
      );
    }
  });
});
