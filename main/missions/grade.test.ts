import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lacks } from '../../e2e/support/needs.ts';
import { commitTo, git, markedSleep, testMissions } from '../../e2e/fixtures/missions.fixture.ts';
import { filesOf } from './parts.ts';
import { isTestPath, testsFailedOnAssertion } from './test-output.ts';

const checking = (name, call) =>
  `import {test} from "node:test"; import assert from "node:assert"; import {${name}} from "./sum.mjs"; test("it adds", () => assert.equal(${call}, 4));`;
const WRONG = 'export const sum = (a, b) => a - b;';
const FIX = `echo 'export const sum = (a, b) => a + b, twice = (a) => 2 * a;' > sum.mjs`;
const addTest = (name, call) => `${FIX}; echo '${checking(name, call)}' > sum.test.mjs`;
const nodeMissions = (files = {}) =>
  testMissions({
    files: { 'sum.mjs': WRONG, ...files },
    runner: { gate_command: ['node', '--test'] },
  });

describe.skipIf(lacks({ bwrap: 'bubblewrap', git: 'git' }))('the grade', () => {
  test('they are flagged, beside the lineage, the counts and the gaps', async () => {
    const { run, missions, base, home } = testMissions({ files: { 'tests/old.txt': 'a\nb\n' } });
    const mission = await run("echo a > tests/old.txt; echo true > gate.sh; echo x > '`[a](b)'");
    const grade = await missions.grade(mission.id);
    expect(grade).toMatchObject({
      lineage: { ok: true, baseCommit: base, resultCommit: mission.resultCommit },
      linesAdded: 2,
      linesRemoved: 2,
      flags: [{ code: 'tests_edited' }, { code: 'gate_edited' }],
      gate: { command: 'sh gate.sh', exit_status: 0, logMatches: true },
    });
    expect(grade.markdown).toContain('- `tests/old.txt`: modified, +0 −1, **test**\n');
    expect(grade.markdown).toContain('- `` `[a](b) ``: added');
    expect(grade.markdown).toMatch(/### Not checked[^]*no red proof was run/);
    expect(missions.detail(mission.id).letters).toEqual(mission.letters);
    appendFileSync(filesOf(home, mission.id).gateLog, 'all passed');
    expect((await missions.grade(mission.id)).markdown).toContain('no longer matches');
  });

  test.each([
    ['red', addTest('sum', 'sum(2, 2)'), ['it adds']],
    ['green', addTest('sum', 'sum(4, 0)'), []],
    ['inconclusive', addTest('twice', 'twice(2)'), []],
    ['inconclusive', FIX, []],
  ])('red proof %#, with only the test changes, is %s', async (outcome, packet, failedTests) => {
    const { run, missions, slots } = nodeMissions();
    const { id, phase } = await run(packet);
    const { redProof } = await missions.grade(id, { redProof: true });
    expect([phase, redProof]).toMatchObject(['merge_wait', { outcome, failedTests }]);
    expect([(await missions.grade(id)).redProof, slots.free]).toEqual([redProof, 2]);
  });

  test('the new tests run against the foil, so the base is red and a fixed branch is green', async () => {
    const { run, missions, repo, base } = nodeMissions();
    const { id } = await run(addTest('sum', 'sum(2, 2)'));
    commitTo(repo, { 'sum.mjs': 'export const sum = (a, b) => b + a;' });
    expect((await missions.grade(id, { foil: base })).redProof).toMatchObject({
      outcome: 'red',
      failedTests: ['it adds'],
    });
    expect((await missions.grade(id, { foil: 'main' })).redProof.outcome).toBe('green');
  });

  test('a running red proof is told on the mission, shows its log and can be stopped', async () => {
    const sleep = markedSleep();
    const files = { 'gate.sh': `test -f fix || { echo waiting; ${sleep.command}; }` };
    const { run, missions, slots } = testMissions({ files });
    const { id } = await run('touch fix a.test.js');
    const proof = missions.grade(id, { redProof: true }).catch((error) => error.code);
    await expect
      .poll(async () => (await missions.gateLog(id, 0, 'proofLog')).text)
      .toBe('waiting\n');
    expect(missions.detail(id).isProving).toBe(true);
    await expect(missions.grade(id, { redProof: true })).rejects.toThrow('already running');
    await missions.stopMission(id);
    expect([await proof, sleep.isRunning(), slots.free]).toEqual(['stopped', false, 2]);
    expect(missions.detail(id)).toMatchObject({
      phase: 'merge_wait',
      isProving: false,
      redProof: undefined,
    });
  });

  test("with no new test the operator's foil is run as it is, and an unknown one is named", async () => {
    const { run, missions, repo } = nodeMissions();
    const { id } = await run(FIX);
    git(repo, 'switch', '--quiet', '--create', 'foil');
    commitTo(repo, { 'sum.test.mjs': checking('sum', 'sum(2, 2)') });
    const { redProof } = await missions.grade(id, { foil: ' foil ' });
    expect(redProof).toMatchObject({ against: 'foil', outcome: 'red', failedTests: ['it adds'] });
    await expect(missions.grade(id, { foil: 'nowhere' })).rejects.toThrow('"nowhere"');
  });
});

describe('reading test output', () => {
  // Recorded from pytest 9.2, Vitest 5.1 (in colour), Jest 29, Go 1.26 and cargo 1.95. Each run also
  // has a test that passes and one that crashes.
  const long =
    'TestGroup.test_with_a_name_that_is_so_long_that_pytest_has_no_room_left_for_its_rule';
  test.each([
    ['pytest', ['test_answer[two words]', 'test_answer[a - b]', long, 'test_raises']],
    ['pytest-quiet', ['test_answer[two words]', 'test_answer[a - b]', 'test_raises']],
    ['vitest', ['sum > adds two words', 'sum > rejects']],
    ['jest', ['sum › adds two words', 'sum › rejects']],
    ['go', ['TestAdds/two_words']],
    ['go-verbose', ['TestAdds/two_words']],
    ['cargo', ['tests::adds', 'tests::holds', 'tests::panics']],
  ])('the real output of %s', (name, failed) => {
    const file = join(import.meta.dirname, `../../e2e/fixtures/test-output/${name}.txt`);
    expect(testsFailedOnAssertion(readFileSync(file, 'utf8'))).toEqual(failed);
  });

  test.each([
    ["not ok 1 - adds\n  ---\n  code: 'ERR_ASSERTION'\n  ...", 'adds'],
    [
      '\u001b[31m FAIL \u001b[0m a.test.ts > sum > adds\r\nAssertionError: expected 1 to be 2',
      'sum > adds',
    ],
    ['  ● sum › adds\n\n    expect(received).toBe(expected)', 'sum › adds'],
    ['_____ test_adds _____\n\n>       assert 1 == 2\nE       assert 1 == 2', 'test_adds'],
    ['FAILED test_a.py::test_adds - AssertionError: no', 'test_adds'],
    ['FAIL: test_adds (a.Sum)\n------\nTraceback:\nAssertionError: 1 != 2', 'test_adds'],
    ['--- FAIL: TestAdds (0.00s)\n    a_test.go:9: got 1, want 2\nFAIL', 'TestAdds'],
    [
      '---- tests::adds stdout ----\nthread panicked at a.rs:9:5:\nassertion `left == right` failed',
      'tests::adds',
    ],
    ['  1) adds:\n\n      AssertionError [ERR_ASSERTION]: 1 == 2', 'adds:'],
    ['  1) Sum adds\n     Failure/Error: expect(1).to eq(2)\n\n       expected: 2', 'Sum adds'],
  ])('%j is red', (output, name) => {
    expect(testsFailedOnAssertion(output)).toEqual([name]);
  });

  test.each([
    'make: *** [test] Error 1',
    'AssertionError: outside any test',
    "not ok 1 - adds\n  ---\n  name: 'TypeError'\n  ...\ncode: 'ERR_ASSERTION'",
    ' FAIL  a.test.ts > adds\nTypeError: x\n FAIL  b.test.ts [ b.test.ts ]\nAssertionError: on import',
    '● Test suite failed to run\n  expect(1).toBe(',
    '____ ERROR collecting test_a.py ____\nE   AssertionError',
    'ERROR: test_adds (a.Sum)\nNameError: sum',
    './a_test.go:9:2: undefined: Sum\nFAIL\ta [build failed]',
    '--- FAIL: TestAdds (0.00s)\npanic: nil map\n\t/w/a_test.go:9 +0x1d',
    'error[E0425]: cannot find function `sum`',
  ])('%j is not', (output) => {
    expect(testsFailedOnAssertion(output)).toEqual([]);
  });

  test('any output gives a short list of names that stand in it', async () => {
    const word = fc.constantFrom(
      'not ok 1 ',
      'FAIL ',
      ' > ',
      '_'.repeat(9000),
      '1) ',
      '\n',
      'AssertionError',
    );
    const property = fc.property(
      fc.array(fc.oneof(word, fc.string()), { maxLength: 200 }),
      (words) => {
        const output = words.join('');
        expect(testsFailedOnAssertion(output).filter((name) => !output.includes(name))).toEqual([]);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 300 });
  });

  test('test files are told from others by their paths', () => {
    const tests = [
      'a.test.ts',
      'x/a_test.go',
      'test_a.py',
      'tests/data.csv',
      'src/SumTest.java',
      'test.js',
    ];
    expect([...tests, 'latest.ts', 'contest/a.c', 'attest.md'].filter(isTestPath)).toEqual(tests);
  });
});
