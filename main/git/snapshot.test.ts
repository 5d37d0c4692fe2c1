import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempDir } from '../../e2e/support/temp.ts';
import { ATTESTATION_PATH, SENTINEL_PATH } from '../protocol/sentinel.ts';
import { testDelivery, writeFiles } from '../../e2e/fixtures/delivery.fixture.ts';
import { gitText } from './git.ts';
import { pathIn } from './job-files.ts';
import { listTree, MODE } from './tree.ts';

const AWKWARD = {
  '.gitattributes':
    '* text=auto eol=crlf\n*.id ident\n*.lfs filter=lfs\n*.u16 working-tree-encoding=UTF-16\n',
  '.gitignore': 'build/\n*.log\n',
  'lf.txt': 'a\nb\n',
  'mixed.txt': 'a\r\nb\n',
  'name.id': '$Id$ $Id: old $\n',
  'big.lfs': 'version 1\n',
  'text.u16': 'plain\n',
  'build/kept.txt': 'tracked but ignored',
  'run.sh': { mode: MODE.executable, text: '#!/bin/sh\n' },
  link: { mode: MODE.link, text: '/etc/hostname' },
  vendor: { mode: MODE.submodule, oid: '1'.repeat(40) },
  'caf\xe9.txt': 'not UTF-8',
  'new\nline "quoted"\\ *.txt': 'odd',
  ':(glob)-rf': 'magic',
  'seller-run.jsonl': "the repository's own",
  empty: '',
};

test('[8.1 snapshot accepts] what the agent left alone arrives unchanged, whatever .gitattributes says', async () => {
  const seat = await testDelivery();
  const base = await seat.publish(AWKWARD);
  const job = await seat.open({ base });
  expect(readFileSync(join(job.dir, 'lf.txt'), 'utf8')).toBe('a\r\nb\r\n');
  expect(readFileSync(join(job.dir, 'name.id'), 'utf8')).toBe('$Id$ $Id: old $\r\n');
  expect(await job.workspace.snapshot()).toEqual({
    tree: await gitText(['rev-parse', 'main^{tree}'], { gitDir: base.dir }),
    unchanged: true,
    leftOut: [],
    leftovers: [],
  });

  const commit = await job.finish({ 'lf.txt': 'a\nb\n', 'crlf.txt': 'x\r\ny' });
  const delivered = await listTree(job.repo.gitDir, commit);
  expect(await job.show(`${commit}:crlf.txt`)).toBe('x\ny');
  delivered.delete('crlf.txt');
  delivered.delete(SENTINEL_PATH);
  expect(delivered).toEqual(await listTree(base.dir, base.oid));
});

test("[8.1 snapshot refuses] ignored files and the agent's own commits never arrive", async () => {
  const seat = await testDelivery();
  // In any clone, git-lfs reports a file that should have been a pointer as changed.
  const base = await seat.publish({ ...AWKWARD, 'big.lfs': '' });
  const job = await seat.open({ base });
  const asAgent = (...args) => gitText(args, { cwd: job.dir });
  expect([await asAgent('rev-parse', 'HEAD'), await asAgent('status', '--porcelain')]).toEqual([
    base.oid,
    '',
  ]);
  writeFiles(job.dir, {
    'build/kept.txt': 'edited',
    'build/new.o': '',
    'a.log': '',
    ':(top)b.log': '',
    'src/.gitignore': '!wanted.log\n/out/\nonly/*\n!only/this',
    'src/wanted.log': '',
    'src/build': 'a file, which the rule for folders does not match',
    'src/out/x': '',
    'src/deep/out/x': '',
    'src/only/this': '',
    'src/only/that': '',
    '.git/info/exclude': 'src',
  });
  await asAgent('add', '--force', 'a.log');
  await asAgent('commit', '--quiet', '--message', 'Mine');
  const commit = await job.finish();
  expect((await job.repo.changes(commit)).map(({ path }) => path)).toEqual([
    'build/kept.txt',
    'src/.gitignore',
    'src/build',
    'src/deep/out/x',
    'src/only/this',
    'src/wanted.log',
  ]);
  expect((await job.show(commit)).match(/^parent .*/gm)).toEqual([`parent ${base.oid}`]);
});

test('edits of every kind are recorded, even with the size and time as before', async () => {
  const seat = await testDelivery();
  const submodule = { mode: MODE.submodule, oid: '1'.repeat(40) };
  const base = await seat.publish({
    same: 'aaa',
    gone: '1',
    chmod: '2',
    'dir/x': '3',
    file: '4',
    dropped: submodule,
    filled: submodule,
    vendored: submodule,
  });
  const job = await seat.open({ base });
  for (const path of ['gone', 'dir', 'file', 'dropped'])
    rmSync(join(job.dir, path), { recursive: true });
  chmodSync(join(job.dir, 'chmod'), 0o755);
  writeFileSync(pathIn(job.dir, 'na\xefve\n"\\'), '');
  writeFiles(job.dir, {
    same: 'bbb',
    dir: 'now a file',
    'file/y': '',
    'filled/.git': 'gitdir: x',
    'filled/z': '',
    'vendored/z': '',
  });
  execFileSync('touch', ['-r', 'chmod', 'same'], { cwd: job.dir });
  const { tree } = await job.workspace.snapshot();
  expect(await job.paths(tree)).toEqual([
    'chmod',
    'dir',
    'file/y',
    'filled',
    'na\xefve\n"\\',
    'same',
    'vendored/z',
  ]);
  expect(await job.show(`${tree}:same`)).toBe('bbb');
  expect((await listTree(job.repo.gitDir, tree)).get('chmod').mode).toBe(MODE.executable);
});

test('a repository that the agent made in a subfolder arrives as files', async () => {
  const job = await (await testDelivery()).open();
  writeFiles(job.dir, {
    'app/index.js': '1',
    'app/.GIT/config': '',
    'app/git~1/config': '',
    'app/.github/ci.yml': '',
  });
  for (const args of [
    ['init', '-q'],
    ['add', 'index.js'],
    ['-c', 'user.name=a', '-c', 'user.email=a@b.invalid', 'commit', '-qm', 'x'],
  ]) {
    await gitText(args, { cwd: join(job.dir, 'app') });
  }
  expect(await job.paths((await job.workspace.snapshot()).tree)).toEqual([
    'app/.github/ci.yml',
    'app/index.js',
  ]);
});

test('FIFOs, sockets, shut files and endless folders neither hang it nor lose the rest', async () => {
  const job = await (await testDelivery()).open();
  writeFiles(job.dir, { 'shut/file': 'kept', 'sub/.gitignore': '*.o' });
  execFileSync('mkfifo', ['.gitignore', '.gitattributes', 'sub/pipe'], { cwd: job.dir });
  execFileSync('mkdir', ['-p', `${'d'.repeat(200)}/`.repeat(30)], { cwd: job.dir });
  const socket = createServer().listen(join(job.dir, 'socket'));
  onTestFinished(() => void socket.close());
  chmodSync(join(job.dir, 'shut/file'), 0);
  chmodSync(join(job.dir, 'shut'), 0);
  const { tree, leftOut } = await job.workspace.snapshot();
  expect(await job.paths(tree)).toEqual(['shut/file', 'sub/.gitignore']);
  expect(leftOut).toEqual([expect.stringMatching(/^(d+\/)+d+$/)]);
  await job.workspace.close();
  expect(existsSync(job.dir)).toBe(false);
});

test('a link out of the folder is recorded as a link, and never followed', async () => {
  const seat = await testDelivery();
  const outside = tempDir();
  writeFiles(outside, { key: 'secret', rules: '*' });
  const job = await seat.open({ base: await seat.publish({ 'docs/key': 'public' }) });
  rmSync(join(job.dir, 'docs'), { recursive: true });
  symlinkSync(outside, join(job.dir, 'docs'));
  symlinkSync(join(outside, 'rules'), join(job.dir, '.gitignore'));
  symlinkSync(join(outside, 'key'), join(job.dir, SENTINEL_PATH));
  const commit = await job.finish({ new: '' });
  expect(await job.paths(commit)).toEqual(['.gitignore', SENTINEL_PATH, 'docs', 'new']);
  expect(await job.show(`${commit}:docs`)).toBe(outside);
  await job.workspace.close();
  expect(readFileSync(join(outside, 'key'), 'utf8')).toBe('secret');
});

test("a run log, and a sentinel or attestation of the agent's making, are no work", async () => {
  const job = await (await testDelivery()).open();
  writeFiles(job.dir, {
    'seller-run.jsonl': 'talk',
    [SENTINEL_PATH]: 'forged',
    [`${ATTESTATION_PATH}/x`]: 'forged',
  });
  expect((await job.workspace.snapshot()).unchanged).toBe(true);
  const commit = await job.finish({ 'sub/seller-run.jsonl': '' });
  expect(await job.paths(commit)).toEqual([SENTINEL_PATH, 'sub/seller-run.jsonl']);
  expect(await job.show(`${commit}:${SENTINEL_PATH}`)).not.toContain('forged');
});

test('a sparse file past the limit is refused without being read', async () => {
  const job = await (await testDelivery()).open();
  writeFiles(job.dir, { hole: '' });
  truncateSync(join(job.dir, 'hole'), 2 ** 40);
  await expect(job.workspace.snapshot()).rejects.toMatchObject({ code: 'work_too_large' });
});

test('a stopped mission can still save its work', async () => {
  const stop = new AbortController();
  const job = await (await testDelivery()).open({}, { signal: stop.signal });
  stop.abort();
  expect(await job.paths(await job.finish({ half: 'done' }))).toContain('half');
});
