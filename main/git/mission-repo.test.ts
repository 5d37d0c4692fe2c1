import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { commitTo, testDelivery, writeFiles } from '../../e2e/fixtures/delivery.fixture.ts';
import { gitText } from './git.ts';
import { branchTip, resolveLocalRepo } from './local-repo.ts';
import { MODE } from './tree.ts';

async function editedJob() {
  const seat = await testDelivery();
  const base = await seat.publish({
    'src/a.js': 'one\n',
    gone: 'x\n',
    link: { mode: MODE.link, text: 'src' },
    '.gitattributes': '* eol=crlf -diff',
  });
  const job = await seat.open({ base });
  rmSync(join(job.dir, 'gone'));
  return {
    ...job,
    base,
    commit: await job.finish({ 'src/a.js': 'two\nthree\n', 'a.test.js': 'é\n', pic: '\0' }),
  };
}

async function operatorsRepo() {
  const dir = tempDir();
  const inRepo = (...args) => gitText(args, { cwd: dir });
  await inRepo('init', '--quiet', '--initial-branch=trunk');
  const head = await commitTo(join(dir, '.git'), { 'src/a': '1' }, { ref: 'refs/heads/trunk' });
  await inRepo('reset', '--hard');
  return { dir, head, inRepo };
}

test("a base's files are read without following links, within a size", async () => {
  const { repo, base } = await editedJob();
  const files = repo.files(base.oid);
  expect(String(await files.read('src/a.js', 4))).toBe('one\n');
  expect(
    await Promise.all([
      files.read('src/a.js', 3),
      files.read('link', 9),
      files.read('link/a.js', 9),
      files.read('src', 99),
    ]),
  ).toEqual(Array(4).fill(undefined));
  expect(await Promise.all(['src', 'link', 'src/*', 'pic'].map((path) => files.has(path)))).toEqual(
    [true, true, false, false],
  );
});

test('changes and the diff leave out the reserved paths, and a long diff is cut', async () => {
  const { repo, commit } = await editedJob();
  expect(await repo.changes(commit)).toEqual([
    { path: 'a.test.js', status: 'added', linesAdded: 1, linesRemoved: 0 },
    { path: 'gone', status: 'deleted', linesAdded: 0, linesRemoved: 1 },
    { path: 'pic', status: 'added' },
    { path: 'src/a.js', status: 'modified', linesAdded: 2, linesRemoved: 1 },
  ]);
  const [whole, cut] = [await repo.diff(commit), await repo.diff(commit, 100)];
  expect(whole).toEqual({
    patch: expect.stringContaining('-one\n+two\n'),
    truncated: false,
    cutFiles: [],
  });
  expect(whole.patch).not.toContain('MAXPLAYER');
  expect(cut).toEqual({
    patch: whole.patch.slice(0, whole.patch.indexOf('diff --git a/gone')),
    truncated: true,
    cutFiles: [],
  });
});

test('the base is exported with only the chosen paths changed', async () => {
  const { repo, commit } = await editedJob();
  const dir = tempDir();
  await repo.exportTree(await repo.baseWith(commit, ['a.test.js', 'gone']), dir);
  expect(readdirSync(dir)).toEqual(['.gitattributes', 'a.test.js', 'link', 'src']);
  expect(readFileSync(join(dir, 'src/a.js'), 'utf8')).toBe('one\r\n');
});

test('[V2.22 reviewable-change accepts] text changes carry no risk, whatever else the base holds', async () => {
  const seat = await testDelivery();
  const job = await seat.open({
    base: await seat.publish({ pic: '\0', link: { mode: MODE.link, text: 'x' } }),
  });
  expect(await job.repo.reviewRisks(await job.finish({ 'é.txt': '✓\n', empty: '' }))).toEqual([]);
});

test('[V2.22 reviewable-change refuses] binary or non-UTF-8 files on either side, links, submodules and unsafe names', async () => {
  const seat = await testDelivery();
  const job = await seat.open({
    base: await seat.publish({
      was: '\0',
      dropped: '\0\0',
      sub: { mode: MODE.submodule, oid: '1'.repeat(40) },
    }),
  });
  for (const path of ['dropped', 'sub']) rmSync(join(job.dir, path), { recursive: true });
  symlinkSync('x', join(job.dir, 'link'));
  const risks = await job.repo.reviewRisks(
    await job.finish({
      was: 'text',
      latin: Buffer.from([0xe9]),
      'a:b': '',
      late: `${'x'.repeat(20_000)}\0`,
    }),
  );
  expect(
    Object.fromEntries(risks.map(({ code, sentence }) => [code, sentence.split(': ').at(-1)])),
  ).toEqual({
    review_binary: '"dropped", "late", "latin", "was".',
    review_symlink: '"link".',
    review_submodule: '"sub".',
    review_unsafe_path: '"a:b".',
  });
});

test("a local mission and its landing leave the operator's files and index alone, and run no hook", async () => {
  const { dir, head, inRepo } = await operatorsRepo();
  const ran = join(tempDir(), 'ran');
  writeFiles(dir, { 'src/a': 'not committed' });
  for (const hook of ['reference-transaction', 'post-checkout', 'post-index-change']) {
    writeFiles(dir, { [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${ran}` });
    chmodSync(join(dir, '.git/hooks', hook), 0o755);
  }
  const index = readFileSync(join(dir, '.git/index'));
  expect(await resolveLocalRepo(join(dir, 'src'))).toEqual({ topDir: dir, head, branch: 'trunk' });

  const job = await (
    await testDelivery()
  ).open({ base: { kind: 'local', repoDir: dir, oid: head } }, { destination: undefined });
  expect(readFileSync(join(job.dir, 'src/a'), 'utf8')).toBe('1');
  const commit = await job.finish({ b: '2' });
  const request = {
    commit,
    repoDir: dir,
    branch: 'boxseat/x',
    message: 'Add b',
    gradedRef: 'refs/graded/x',
  };
  const clean = await job.repo.writeBranch(request);
  expect(await job.repo.writeBranch(request)).toBe(clean);
  expect(await branchTip(dir, 'boxseat/x')).toBe(clean);
  expect(await inRepo('show', '--format=%P %s', '--name-only', clean)).toBe(`${head} Add b\n\nb`);
  expect(await inRepo('rev-parse', 'refs/graded/x')).toBe(commit);
  await expect(job.repo.writeBranch({ ...request, branch: 'trunk' })).rejects.toMatchObject({
    code: 'branch_exists',
  });
  expect(await job.repo.borrow(dir, 'boxseat/x')).toBe(clean);
  await expect(job.repo.borrow(dir, '--all')).rejects.toMatchObject({ code: 'unknown_revision' });

  expect(readFileSync(join(dir, '.git/index'))).toEqual(index);
  expect([
    readFileSync(join(dir, 'src/a'), 'utf8'),
    existsSync(join(dir, 'b')),
    existsSync(ran),
  ]).toEqual(['not committed', false, false]);
});

test('a shallow clone works as a base', async () => {
  const { dir, head } = await operatorsRepo();
  const oid = await commitTo(
    join(dir, '.git'),
    { c: '' },
    { ref: 'refs/heads/trunk', parent: head },
  );
  const repoDir = tempDir();
  await gitText(['clone', '--depth=1', `file://${dir}`, repoDir]);
  const job = await (await testDelivery()).open({ base: { kind: 'local', repoDir, oid } });
  expect(await gitText(['log', '--format=%H'], { cwd: job.dir })).toBe(oid);
  const clean = await job.repo.writeBranch({
    commit: await job.finish({ b: '' }),
    repoDir,
    branch: 'x',
    message: 'x',
  });
  expect(await branchTip(repoDir, 'x')).toBe(clean);
});

test('a folder that is no repository, or has no commit, is named as such', async () => {
  const dir = tempDir();
  await expect(resolveLocalRepo(join(dir, 'absent'))).rejects.toMatchObject({
    code: 'not_a_repository',
  });
  await expect(resolveLocalRepo(dir)).rejects.toMatchObject({ code: 'not_a_repository' });
  await gitText(['init', '--quiet'], { cwd: dir });
  await expect(resolveLocalRepo(dir)).rejects.toMatchObject({ code: 'no_commits' });
});

test('a market delivery is exported as a new repository', async () => {
  const { repo, commit } = await editedJob();
  const dir = tempDir();
  const request = { commit, branch: 'work', message: 'Work' };
  const clean = await repo.writeBranch({ ...request, repoDir: join(dir, 'new') });
  expect(readdirSync(join(dir, 'new'))).toEqual([
    '.git',
    '.gitattributes',
    'a.test.js',
    'link',
    'pic',
    'src',
  ]);
  expect(await resolveLocalRepo(join(dir, 'new'))).toMatchObject({ head: clean, branch: 'work' });
});
