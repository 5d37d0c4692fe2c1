import { expect, test } from 'vitest';
import { plainOutput } from './colour-codes.ts';
import { blocksOf, filesOf as split, notesOn } from './diff-files.ts';
import { colour } from './syntax.ts';

const filesOf = (diff) => split({ cutFiles: [], ...diff });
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

test.each([
  [
    ['old mode 100644', 'new mode 100755'],
    ['Its mode changed from a plain file to an executable.'],
  ],
  [['new file mode 100755', '@@ -0,0 +1 @@', '+x'], ['It is an executable.']],
  [['new file mode 100644'], ['An empty file.']],
  [['index 1..2 100644', '@@ -1 +1 @@', '-x', '+new mode 100755'], []],
])('%j is named', (lines, notes) => {
  const [file] = filesOf({ files: [{ path: 'a', linesAdded: 0 }], patch: section('a', ...lines) });
  expect(notesOn(file)).toEqual(notes);
});

test('lines far down a file are drawn in small blocks, each with its colours', () => {
  const added = Array.from({ length: 130 }, (_, index) => `+const n${index} = 1;`);
  const patch = section(
    'a.mjs',
    '--- a/a.mjs',
    '+++ b/a.mjs',
    '@@ -9000000,1 +9000000,131 @@',
    ' // so',
    ...added,
  );
  const blocks = blocksOf(filesOf({ files: named('a.mjs'), patch })[0]);
  expect(blocks.map(({ hunk }) => hunk.changes.length)).toEqual([60, 60, 11]);
  const line = JSON.stringify(colour('a.mjs', blocks[2].hunk).new[9_000_129]);
  expect(line).toMatch(/"keyword".*"const".*n129/);
  expect(colour('notes.unknown', blocks[0].hunk)).toBeUndefined();
});

test('output is shown without terminal codes, and a progress line in its last form', () => {
  const output =
    '\u001b[?25l\u001b[38:5:2m\u001b(Bok\u001b[0m \u001b]8;;http://a\u0007link\u001b]8;;\u001b\\\r\n1%\r100%\n';
  expect(plainOutput(output)).toBe('ok link\n100%\n');
});
