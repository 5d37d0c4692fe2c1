import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempDir } from '../../../e2e/support/temp.ts';
import { evidenceSummary } from '../../api/drift-text.ts';
import { buildTable, refreshResults } from './refresh.ts';

// Built from parts, so that this file itself holds no tag and no stray citation.
const tag = (side, rule = 'root', clause = '8.1') => `[${clause} ${rule} ${side}]`;
const SECTION = '\u00a7';
const BOTH = { [`${tag('accepts')} one`]: 'passed', [`${tag('refuses')} two`]: 'passed' };
const ENTRY = {
  clause: '8.1',
  title: 'T',
  spec: 'S',
  build: 'B',
  rules: ['root'],
  sources: ['a.ts#read'],
};

function checkout({ shared = true } = {}) {
  const root = join(tempDir(), 'main');
  mkdirSync(join(root, 'resources/drift'), { recursive: true });
  mkdirSync(join(root, 'main/protocol'), { recursive: true });
  mkdirSync(join(root, 'e2e/interop'), { recursive: true });
  if (shared) mkdirSync(join(root, '../shared'));
  const write = (text) => writeFileSync(join(root, 'main/a.ts'), text);
  write('// read() is below\nexport function readAll() {}\nexport async function read() {}\n');
  let catalogue;
  const run = (results, { entry, file = 'main/a.test.ts', ...options } = {}) => {
    catalogue = [{ ...ENTRY, ...entry }];
    writeFileSync(join(root, file), '');
    const assertionResults = Object.entries(results).map(([fullName, status]) => ({
      fullName,
      status,
    }));
    const report = {
      testResults: [{ name: join(root, file), assertionResults }],
    };
    return refreshResults({
      root,
      catalogue,
      report,
      check: false,
      inCi: true,
      ...options,
    });
  };
  return { root, run, write, row: () => buildTable(root, catalogue).rows[0] };
}

test('a clause conforms when each rule has a passing test on both sides', () => {
  const { run, row } = checkout();
  expect(run({ ...BOTH, untagged: 'failed' })).toEqual({ faults: [], notes: [] });
  expect(row()).toMatchObject({
    status: 'conforms',
    sources: [{ file: 'main/a.ts', symbol: 'read', line: 3 }],
    rules: [
      {
        name: 'root',
        tests: [{ side: 'accepts', title: 'one', file: 'main/a.test.ts' }, { side: 'refuses' }],
      },
    ],
  });
  run(
    { [`${tag('accepts')} ${tag('refuses')} both`]: 'passed' },
    { entry: { deviation: 'Because.' } },
  );
  expect(row()).toMatchObject({ status: 'deviates', deviation: 'Because.' });
});

test.each([
  [{ [tag('accepts')]: 'passed' }, 'root: no test refuses'],
  [{ ...BOTH, [tag('refuses')]: 'failed' }, 'root: a test that refuses failed'],
  [{ ...BOTH, [tag('accepts')]: 'skipped' }, 'root: a test that accepts was skipped'],
  [{ ...BOTH, [tag('accepts')]: 'todo' }, 'root: a test that accepts was skipped'],
  [{ ...BOTH, [tag('refuses', 'new')]: 'passed' }, 'new: no test accepts'],
])('gap %# leaves even a deliberate deviation unverified', (results, gap) => {
  const { run, row } = checkout();
  run(results, { entry: { deviation: 'Because.' } });
  expect(row()).toMatchObject({ status: 'unverified', gaps: [gap] });
});

test('the check passes in any order of tests, and after a moved line, and fails on a new result', () => {
  const { run, write, row } = checkout();
  const check = (results) => run(results, { check: true }).faults;
  const stale = [expect.stringContaining('is stale at 8.1')];
  expect(check(BOTH)).toEqual(stale);
  run(BOTH);
  expect(check(Object.fromEntries(Object.entries(BOTH).reverse()))).toEqual([]);
  expect(check({ ...BOTH, [`${tag('refuses')} two`]: 'failed' })).toEqual(stale);
  write('const read = 1;\n');
  expect(check(BOTH)).toEqual([]);
  expect(row()).toMatchObject({ status: 'conforms', sources: [{ line: 1 }] });
});

test('a run of some files keeps the results of the others, until their file is gone', () => {
  const { root, run, row } = checkout();
  const other = [{ [`${tag('refuses')} two`]: 'passed' }, { file: 'main/b.test.ts' }];
  run({ [`${tag('accepts')} one`]: 'passed' });
  run(...other);
  expect(row().status).toBe('conforms');
  rmSync(join(root, 'main/a.test.ts'));
  expect(run(other[0], { ...other[1], check: true }).faults).toHaveLength(1);
});

test('an unknown tag, citation or symbol is a fault, and the table stays as it was', () => {
  const { run, write, row } = checkout();
  run(BOTH);
  write(`// ${SECTION}8.1, ${SECTION}8.\n// ${SECTION}8.10 and ${['V2', 99].join('.')}\n`);
  expect(run({ [tag('accepts', 'root', '3.3')]: 'passed' }).faults).toEqual([
    'main/a.test.ts: a test is tagged 3.3, which is not a clause.',
    'Clause 8.1 names read, which main/a.ts does not declare.',
    'main/a.ts:2 cites 8.10, which is not a clause.',
    expect.stringMatching(/^main\/a.ts:2 cites V2\.99,/),
  ]);
  expect(row().status).toBe('conforms');
});

test.each([
  [{ shared: true, inCi: false }, 'a program is missing'],
  [{ shared: false, inCi: true }, '../shared is absent'],
])('with %o a skipped test is told, and hides nothing else', ({ shared, inCi }, cause) => {
  const { run, row } = checkout({ shared });
  run(BOTH);
  const skipping = { ...BOTH, [`${tag('accepts')} one`]: 'skipped' };
  expect(run(skipping, { check: true, inCi })).toEqual({
    faults: [],
    notes: [expect.stringContaining(cause)],
  });
  expect(row().rules[0].tests.map(({ notRerun }) => notRerun)).toEqual([true, undefined]);
  expect(evidenceSummary([row()])).toContain('skipped tests of 8.1,');
  // The other suite's report says nothing of that test.
  run({}, { check: true, inCi, file: 'main/b.test.ts' });
  expect(row().evidenceNotes[1]).toMatch(/^The last run here skipped 1 test,/);
  run(BOTH, { check: true, inCi });
  expect(row().evidenceNotes).toHaveLength(1);
  const failing = { ...skipping, [`${tag('refuses')} two`]: 'failed' };
  expect(run(failing, { check: true, inCi }).faults).toHaveLength(1);
});

test('in CI, with the test data present, a skipped test makes the table stale', () => {
  const { run } = checkout();
  run(BOTH);
  expect(
    run({ ...BOTH, [`${tag('accepts')} one`]: 'skipped' }, { check: true }).faults,
  ).toHaveLength(1);
});

test('a row names its strongest evidence and how many rules have it, counting only passes', () => {
  const { run, row } = checkout();
  const entry = { rules: ['root', 'other'] };
  const peer = { entry, file: 'e2e/interop/reference-buyer.test.ts' };
  const strength = () => [row().evidence, ...row().evidenceNotes];
  run(BOTH, { entry: { ...entry, buyersOnly: true } });
  expect(strength()).toEqual([
    'reading',
    'Rests on our own reading.',
    expect.stringContaining('only our practice buyer is tested'),
  ]);
  run({ [tag('accepts')]: 'passed' }, { entry, file: 'main/protocol/vectors.test.ts' });
  run({ [tag('accepts', 'other')]: 'skipped' }, peer);
  expect(strength()).toEqual([
    'vectors',
    "Rests on upstream's vectors (1 rule) and our own reading (1 rule).",
  ]);
  run({ [tag('accepts', 'other')]: 'passed' }, peer);
  expect(strength()).toEqual([
    'peer',
    "Rests on a real peer (1 rule) and upstream's vectors (1 rule).",
  ]);
});
