import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { commitTo, soon, testDelivery } from '../../e2e/fixtures/delivery.fixture.ts';
import { developer, publishAs, serveLfs } from '../../e2e/fixtures/real-repos.fixture.ts';
import { run } from '../../e2e/fixtures/sandbox.fixture.ts';
import { recordRequests } from '../../e2e/support/faults.ts';
import { lacks } from '../../e2e/support/needs.ts';
import { testServer } from '../../e2e/support/practice.ts';
import { tempDir } from '../../e2e/support/temp.ts';
import { testImage } from '../../e2e/support/test-image.ts';
import { sha256Hex } from '../protocol/hashes.ts';
import { folderBytes } from './folders.ts';
import { writePointer } from './lfs-store.ts';
import { resolveLocalRepo } from './local-repo.ts';
import { resolveSubmoduleUrl } from './submodule-urls.ts';
import { MODE } from './tree.ts';

const noLfs = lacks({ 'git-lfs': 'git-lfs' });
const LFS = '*.bin filter=lfs diff=lfs merge=lfs -text\n';
const read = (dir, path) => readFileSync(join(dir, path), 'utf8');
const codesOf = ({ workspace }) => workspace.notices.map(({ code }) => code);

async function lfsBase(seat, dev) {
  const repository = await dev.repository({ '.gitattributes': LFS, 'model.bin': 'weights' });
  const base = await publishAs(seat.server, dev, repository, 'model');
  await dev.sh(repository.dir, `git remote add origin ${base.url}; git lfs push --all origin`);
  return base;
}

describe.each([
  ['host', lacks({ bwrap: 'bubblewrap' }), async () => ({ mode: 'builtin' })],
  [
    'container',
    lacks({ podman: 'podman', runc: 'runc' }),
    async () => {
      const image = await testImage();
      return { mode: 'docker', engine: 'podman', image, container_delivery: true };
    },
  ],
])('on the %s path', (_path, skip, sandboxOf) => {
  test.skipIf(skip || noLfs)(
    'a job gets submodules, tags, Git LFS content and CRLF, and delivers only its edits',
    async () => {
      const seat = await testDelivery({ sandbox: await sandboxOf() });
      const dev = developer();
      const lfs = serveLfs(seat.server);
      const inner = await publishAs(seat.server, dev, await dev.repository({ x: 'deep\n' }), 'in');
      const library = await dev.repository(
        { 'lib.txt': 'library\n' },
        `git submodule -q add ${inner.url} inner; git commit -qm Inner; git tag v7`,
      );
      await publishAs(seat.server, dev, library, 'library');
      const project = await dev.repository(
        {
          '.gitattributes': `* text=auto\n*.bat eol=crlf\n${LFS}`,
          'run.bat': 'one\ntwo\nthree\n',
          'idle.bat': 'idle\n',
          'unix.txt': 'one\ntwo\n',
          'model.bin': 'weights\n',
          "it's idle.bin": 'idle\n',
        },
        `git tag -am Release v1.2.0
        git remote add origin ${seat.server.origin}/public/project.git
        git submodule -q add ../library.git vendor/library; git commit -qm Library`,
      );
      const base = await publishAs(seat.server, dev, project, 'project');
      await dev.sh(project.dir, 'git lfs push --all origin');

      const job = await seat.open({ base });
      const asAgent = async (script) => {
        const { ending, stdout, stderr } = await run(job.workspace.box, `set -e\n${script}`);
        expect(ending, stderr).toEqual({ cause: 'exit', code: 0 });
        return stdout;
      };
      expect(job.workspace.notices).toEqual([]);
      expect(
        await asAgent(`git describe --dirty --abbrev=7; git status --porcelain
          cat model.bin run.bat vendor/library/lib.txt vendor/library/inner/x
          git -C vendor/library describe --tags`),
      ).toBe(
        `v1.2.0-1-g${base.oid.slice(0, 7)}\nweights\none\r\ntwo\r\nthree\r\nlibrary\ndeep\nv7\n`,
      );
      expect(await job.workspace.snapshot()).toMatchObject({ unchanged: true, leftovers: [] });

      await asAgent(`sed -i s/two/2/ run.bat; printf 'one\\r\\n2\\r\\n' > unix.txt
        echo tuned > model.bin; echo fresh > new.bin; echo edit >> vendor/library/inner/x
        echo KEY=secret > .env; cp /usr/bin/true tool`);
      const snapshot = await job.workspace.snapshot();
      expect(snapshot.leftovers.map(({ path }) => path)).toEqual([
        'vendor/library/inner',
        '.env',
        'tool',
      ]);
      expect(await job.workspace.whyUndeliverable(snapshot)).toEqual([]);
      const commit = await job.workspace.commit(snapshot, seat.plan);
      expect(await job.repo.changes(commit)).toMatchObject([
        { path: 'model.bin' },
        { path: 'new.bin' },
        { path: 'run.bat', linesAdded: 1, linesRemoved: 1 },
        { path: 'unix.txt', linesAdded: 1, linesRemoved: 1 },
      ]);
      const exported = tempDir();
      await job.repo.exportTree(commit, exported);
      expect(['new.bin', 'vendor/library/inner/x'].map((path) => read(exported, path))).toEqual([
        'fresh\n',
        'deep\n',
      ]);

      await job.workspace.push(commit, job.to);
      expect(String(lfs.objects.get(sha256Hex('tuned\n')))).toBe('tuned\n');
      const pulled = await dev.sh(
        project.dir,
        `git fetch -q ${seat.server.git.directoryOf(seat.remote)} ${job.to.ref}
        git checkout -q FETCH_HEAD; git status --porcelain; cat model.bin new.bin`,
      );
      expect(pulled).toBe('tuned\nfresh');
    },
  );
});

test.skipIf(noLfs)(
  "a local mission uses the operator's own submodules, Git LFS store, tags and exclude file",
  async () => {
    const [seat, dev] = [await testDelivery(), developer()];
    const library = await dev.repository({ '.gitattributes': LFS, 'lib.bin': 'library' });
    const { dir, base } = await dev.repository(
      { '.gitattributes': LFS, 'model.bin': 'weights' },
      `git submodule -q add ${library.dir} library; git commit -qm Library; git tag v1
      printf '# Mine\\r\\nscratch/\\r\\n*.local\\r\\n' >> .git/info/exclude`,
    );
    const worktree = join(tempDir(), 'linked');
    await dev.sh(dir, `git worktree add -q --detach ${worktree}`);
    const open = (repoDir = dir) =>
      seat.open({ base: { ...base, repoDir } }, { destination: undefined });
    const job = await open();
    expect([read(job.dir, 'model.bin'), read(job.dir, 'library/lib.bin')]).toEqual([
      'weights',
      'library',
    ]);
    const edits = { 'model.bin': 'tuned', 'scratch/a': '', 'b.local': '' };
    const commit = await job.finish(edits);
    expect(await dev.sh(job.dir, 'git status -s; git checkout -q .; cat model.bin')).toBe(
      ' M model.bin\nweights',
    );
    await job.repo.writeBranch({ repoDir: dir, commit, branch: 'result', message: 'Tune' });
    expect(
      await dev.sh(
        dir,
        'git checkout -q result; git lfs fsck >&2; git diff --name-only main; cat model.bin',
      ),
    ).toBe('model.bin\ntuned');

    await dev.sh(dir, 'git tag -d v1; git tag -am Two v2 main');
    expect(await dev.sh((await open()).dir, 'git tag')).toBe('v2');
    const linked = await open(worktree);
    expect(linked.workspace.notices).toMatchObject([
      { code: 'submodule_missing', fix: expect.stringContaining('git submodule update') },
    ]);
    expect(await linked.repo.changes(await linked.finish(edits))).toHaveLength(1);
  },
);

describe.skipIf(noLfs)('Git LFS', () => {
  test('a remote that cannot take it is named before the work, and only a change to such a file is refused', async () => {
    const seat = await testDelivery();
    serveLfs(seat.server, { serves: (path) => path.startsWith('/public/') });
    const job = await seat.open({ base: await lfsBase(seat, developer()) });
    expect([codesOf(job), read(job.dir, 'model.bin')]).toEqual([['lfs_read_only'], 'weights']);

    const changed = await job.finish({ 'model.bin': 'tuned' });
    const refusal = { code: 'lfs_undeliverable', sentence: expect.stringContaining('model.bin') };
    expect(await job.workspace.whyUndeliverable(await job.workspace.snapshot())).toMatchObject([
      refusal,
    ]);
    await expect(job.workspace.push(changed, job.to)).rejects.toMatchObject({ code: refusal.code });
    expect(await seat.remoteRefs()).toBe('');
    const restored = await job.finish({ 'model.bin': 'weights', 'notes.txt': 'Read it.' });
    await job.workspace.push(restored, job.to);
    expect(await seat.remoteRefs()).toContain(restored);
  });

  test('content that is wrong, missing or at a refused address stays a pointer, and the job is told', async () => {
    const seat = await testDelivery();
    const lfs = serveLfs(seat.server);
    const base = await lfsBase(seat, developer());
    const why = async () => {
      const job = await seat.open({ base }, { destination: undefined });
      expect(read(job.dir, 'model.bin')).toContain(sha256Hex('weights'));
      expect((await job.workspace.snapshot()).unchanged).toBe(true);
      return job.workspace.notices.map(({ sentence }) => sentence).join();
    };
    lfs.objects.set(sha256Hex('weights'), Buffer.from('swapped'));
    expect(await why()).toMatch(/"model\.bin".*not what its pointer names/);
    lfs.objects.clear();
    expect(await why()).toContain('lacks the content');
    lfs.stop();
    expect(await why()).toContain('does not serve Git LFS');
    const other = await testServer();
    const requests = recordRequests(other);
    const origin = other.origin.replace('http:', 'https:');
    serveLfs(seat.server, { origin }).objects.set(sha256Hex('weights'), 'weights');
    expect([await why(), requests]).toEqual([expect.stringContaining('not on the public'), []]);
  });
});

test("a submodule at a base's forbidden addresses is not fetched, and stays as it was", async () => {
  const seat = await testDelivery();
  const other = await testServer();
  const { path, dir } = other.git.createPublic('private');
  const oid = await commitTo(dir, { secret: '1' });
  const [requests, own] = [recordRequests(other), recordRequests(seat.server)];
  const urls = [
    other.origin + path,
    dir,
    `file://${dir}`,
    `${seat.server.gitBase}${'b'.repeat(64)}/${'c'.repeat(64)}`,
  ];
  const entry = (url, at) => `[submodule "m${at}"]\npath = m${at}\nurl = ${url}\n`;
  const base = await seat.publish({
    '.gitmodules': `${urls.map(entry).join('')}${entry(dir, 4)}update = none\n`,
    ...Object.fromEntries([0, 1, 2, 3, 4].map((at) => [`m${at}`, { mode: MODE.submodule, oid }])),
  });
  const job = await seat.open({ base });
  expect(codesOf(job)).toEqual(urls.map(() => 'submodule_missing'));
  expect(urls.flatMap((_url, at) => readdirSync(join(job.dir, `m${at}`)))).toEqual([]);
  expect([requests, own.filter(({ url }) => !url.startsWith('/public/'))]).toEqual([[], []]);
  expect((await job.workspace.snapshot()).unchanged).toBe(true);
});

test.each(['a tree that is refused', 'a Git LFS file that is wrong'])(
  'submodules that fail on %s count against disk_mb all the same',
  async (fault) => {
    const seat = await testDelivery({ sandbox: { mode: 'none', limits: { disk_mb: 1 } } });
    const { objects } = serveLfs(seat.server);
    const pointerTo = (content, served = content) => {
      objects.set(sha256Hex(content), served);
      return writePointer({ oid: sha256Hex(content), size: content.length });
    };
    const files = { '.gitmodules': '' };
    for (const path of 'abcdefgh') {
      const large = randomBytes(300_000).toString('hex');
      const { url, oid } = await seat.publish(
        fault.includes('LFS')
          ? { '.gitattributes': LFS, 'a.bin': pointerTo(large), 'b.bin': pointerTo(path, '?') }
          : { large, [`${'long/'.repeat(700)}path`]: '' },
      );
      files['.gitmodules'] += `[submodule "${path}"]\npath = ${path}\nurl = ${url}\n`;
      files[path] = { mode: MODE.submodule, oid };
    }
    const job = await seat.open({ base: await seat.publish(files) });
    expect(job.workspace.notices.at(-1).sentence).toContain('no room within disk_mb');
    expect(await folderBytes(join(seat.home.gitDir, 'mirrors'))).toBeLessThan(2 * 2 ** 20);
  },
);

test.each([
  ['../b.git', 'https://host.invalid/team/a.git', 'https://host.invalid/team/b.git'],
  ['./b', 'https://host.invalid/a/', 'https://host.invalid/a/b'],
  ['../../x/b', 'git@host.invalid:team/a.git', 'https://host.invalid/x/b'],
  ['git@host.invalid:team/b.git', undefined, 'https://host.invalid/team/b.git'],
  ['ssh://git@host.invalid:22/b', undefined, 'https://host.invalid/b'],
  ['git://host.invalid/b', undefined, 'https://host.invalid/b'],
])('the submodule URL %s under %s is %s', (url, parent, resolved) => {
  expect(resolveSubmoduleUrl(url, parent)).toBe(resolved);
});

test('a file that git stores with CRLF, or that is not text, keeps its bytes under any eol rule', async () => {
  const seat = await testDelivery();
  const base = await seat.publish({
    '.gitattributes': '* text=auto eol=crlf\nforced text\nraw -text\n',
    forced: 'a\r\nb\r\n',
    mixed: 'a\r\nb\nc\n',
    image: '\0\n',
    raw: 'a\n',
    idle: 'a\n',
  });
  const job = await seat.open({ base });
  expect(['mixed', 'image', 'raw', 'idle'].map((path) => read(job.dir, path))).toEqual([
    'a\r\nb\nc\n',
    '\0\n',
    'a\n',
    'a\r\n',
  ]);
  const edits = { forced: 'a\r\nB\r\n', mixed: 'a\r\nB\nc\n', image: '\0\r\n', raw: 'a\r\n' };
  const commit = await job.finish({ ...edits, '.gitattributes': '' });
  const changed = (await job.repo.changes(commit)).map(({ path }) => path);
  expect(changed).toEqual(['.gitattributes', 'forced', 'image', 'mixed', 'raw']);
  const stored = Object.keys(edits).map((path) => `git show ${commit}:${path}; printf '|'`);
  expect(await developer().sh(job.repo.gitDir, stored.join(';'))).toBe(
    `${Object.values(edits).join('|')}|`,
  );
});

test('git describe works where the history is too large to give', async () => {
  const [seat, dev] = [
    await testDelivery({ sandbox: { mode: 'none', limits: { disk_mb: 1 } } }),
    developer(),
  ];
  const { base } = await dev.repository(
    { large: randomBytes(400_000) },
    `echo 1 > large; git commit -qam Small; git tag -am One v1
    git commit -q --allow-empty -m Two; git commit -q --allow-empty -m Three`,
  );
  const job = await seat.open({ base });
  expect(await dev.sh(job.dir, 'git fsck; git rev-list --count HEAD; git describe')).toMatch(
    /^3\nv1-2-g/,
  );
});

test('a partial clone and a shallow one work as a base', async () => {
  const [seat, dev] = [await testDelivery(), developer()];
  const { dir, base } = await dev.repository(
    { a: 'old' },
    'echo new > a; git commit -qam New; git config uploadpack.allowFilter true',
  );
  const clones = tempDir();
  await dev.sh(
    clones,
    `git clone -q --filter=blob:none file://${dir} partial; git clone -q --depth=1 file://${dir} shallow
    rm -rf ${dir}/.git`,
  );
  for (const name of ['partial', 'shallow']) {
    const job = await seat.open({ base: { ...base, repoDir: join(clones, name) } });
    expect(read(job.dir, 'a')).toBe('new\n');
  }
});

test('a SHA-256 repository is refused by name: as a workspace, a base and a place to export to', async () => {
  const [seat, dev] = [await testDelivery(), developer()];
  const refusal = { code: 'sha256_repository', message: expect.stringContaining('SHA-256') };
  const dir = tempDir();
  const served = seat.server.git.createPublic('other');
  await dev.sh(
    dir,
    `git init -q --object-format=sha256; git commit -q --allow-empty -m First
    rm -rf ${served.dir}; git clone -q --bare . ${served.dir}`,
  );
  await expect(resolveLocalRepo(dir)).rejects.toMatchObject(refusal);
  const url = seat.server.origin + served.path;
  const base = { kind: 'remote', url, branch: 'main', oid: '1'.repeat(40) };
  await expect(seat.delivery.prefetch({ scope: 'public', base }, soon())).rejects.toMatchObject(
    refusal,
  );
  const job = await seat.open();
  const request = { repoDir: dir, commit: await job.finish({ a: '1' }), branch: 'b', message: 'B' };
  await expect(job.repo.writeBranch(request)).rejects.toMatchObject(refusal);
  expect(existsSync(join(dir, '.git/refs/heads/b'))).toBe(false);
});
