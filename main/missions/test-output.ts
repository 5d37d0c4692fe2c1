import { stripVTControlCharacters } from 'node:util';

/** How each test runner heads a failed test, and what under it shows a failed assertion. */
const FORMATS: { heading: RegExp; assertion: RegExp }[] = [
  // TAP
  {
    heading: /^not ok \d+ (?:- )?(?!.*# TODO)(.+)/,
    assertion: /^(?:code: 'ERR_ASSERTION'|operator: (?!'?error))/,
  },
  // node --test
  { heading: /^✖ (.+) \([\d.]+ms\)$/, assertion: /^AssertionError/ },
  // Vitest
  { heading: /^FAIL .+? > (.+)/, assertion: /^(?:AssertionError|Error: expect\()/ },
  // Jest
  {
    heading: /^● (?!Test suite failed to run|Console$)(.+)/,
    assertion: /^(?:expect\(|assert[.(])/,
  },
  // pytest
  {
    heading: /^_+ (?!ERROR |_ )(.+?) _+$/,
    assertion: /^E +(?:assert |AssertionError|Failed: DID NOT)/,
  },
  {
    heading: /^FAILED \S+?::([^\s[]+(?:\[.*?\])?)(?: - |$)/,
    assertion: /^FAILED .+? - (?:assert |AssertionError|Failed: DID NOT)/,
  },
  // Python's unittest
  { heading: /^FAIL: (\S+) \(/, assertion: /^AssertionError/ },
  // cargo test
  {
    heading: /^---- (\S+) stdout ----$/,
    assertion: /\bassertion (?:`.+` )?failed|^note: test did not panic/,
  },
  // Mocha and RSpec
  { heading: /^\d+\) (.+)/, assertion: /^(?:AssertionError|expected[: ])/ },
];

/** What follows one of these no longer belongs to the test above it. */
const SECTION_END = /^(?:\.\.\.$|ok \d|[✔●] |FAIL\b|ERROR\b|_+ ERROR |={5,})/;
const LONGEST_LINE = 400;
const MOST_TESTS = 50;

/** A Go test fails only by its own word or by a panic, which is printed straight after its name. */
function failedGoTests(lines: string[]): string[] {
  const failed: string[] = [];
  let latestGroup = 0;
  for (const line of lines) {
    const name = /^--- FAIL: (\S+)/.exec(line)?.[1];
    if (/^(?:=== RUN|FAIL\b|ok\s)/.test(line) || name?.includes('/') === false)
      latestGroup = failed.length;
    if (line.startsWith('panic: ')) failed.length = latestGroup;
    if (name) failed.push(name);
  }
  // A test is listed before its subtests, and fails with them.
  return failed.filter((name, index) => !failed[index + 1]?.startsWith(`${name}/`));
}

/** The named tests that failed on an assertion. A crash or a compile error names none. */
export function testsFailedOnAssertion(output: string): string[] {
  const lines = output
    .split('\n')
    .map((raw) => stripVTControlCharacters(raw.slice(0, LONGEST_LINE)).trim());
  const failed = new Set(failedGoTests(lines).slice(0, MOST_TESTS));
  let current: { name: string; assertion: RegExp } | undefined;
  for (const line of lines) {
    if (failed.size === MOST_TESTS) break;
    if (SECTION_END.test(line)) current = undefined;
    for (const { heading, assertion } of FORMATS) {
      const name = heading.exec(line)?.[1];
      if (name) current = { name, assertion };
    }
    // pytest names a method twice: as Class.test, and in its summary as Class::test.
    if (current?.assertion.test(line) && !failed.has(current.name.replace('::', '.')))
      failed.add(current.name);
  }
  return [...failed];
}

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|__snapshots__|e2e|testdata)\//i;
const TEST_NAME = /(?:^|[._-])(?:tests?|specs?)[._-]|^conftest\.py$|\.(?:snap|bats|feature)$/i;
const TEST_CLASS = /[a-z](?:Tests?|Spec)\.\w+$/;

export function isTestPath(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return TEST_FOLDER.test(path) || TEST_NAME.test(name) || TEST_CLASS.test(name);
}
