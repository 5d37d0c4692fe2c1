import { expect, test } from 'vitest';
import { filesOf } from './diff-files.ts';

const section = (name, ...lines) => [`diff --git a/${name} b/${name}`, ...lines, ''].join('\n');
const named = (...paths) => paths.map((path) => ({ path, status: 'modified' }));

test('each file gets its own parts of the patch, whatever its lines pretend to be', () => {
  const sly = section('a b.txt', '@@ -0,0 +1 @@', '+x\rdiff --git a/other b/other');
  const [gone, link] = [
    section('c', 'deleted file mode 100644'),
    section('c', 'new file mode 120000'),
  ];
  const last = section('d', '@@ -1 +1 @@');
  const files = filesOf({ files: named('a b.txt', 'c', 'd'), patch: sly + gone + link + last });
  expect(files.map(({ patches }) => patches)).toEqual([[sly], [gone, link], [last]]);
});

test('a patch that was cut short still names every file', () => {
  const first = section('a', '@@ -1 +1 @@', '-old');
  const files = filesOf({ files: named('a', 'b'), patch: first, truncated: true });
  expect(files).toMatchObject([
    { path: 'a', patches: [first] },
    { path: 'b', patches: [] },
  ]);
});

test('a mark that would reorder a line is spelt out', () => {
  const [{ patches }] = filesOf({ files: named('a'), patch: section('a', '+if (\u202eadmin)') });
  expect(patches[0]).toContain('+if (‹U+202E›admin)');
});
