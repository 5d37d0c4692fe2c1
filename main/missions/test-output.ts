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
    assertion: /^FAILED .+? - (?:assert |AssertionError)/,
  },
  // Python's unittest
  { heading: /^FAIL: (\S+) \(/, assertion: /^AssertionError/ },
  // go test
  { heading: /^--- FAIL: (\S+)/, assertion: /^\S+_test\.go:\d+: / },
  // cargo test
  { heading: /^---- (\S+) stdout ----$/, assertion: /\bassertion (?:`.+` )?failed/ },
  // Mocha and RSpec
  { heading: /^\d+\) (.+)/, assertion: /^(?:AssertionError|expected[: ])/ },
];

/** What follows one of these no longer belongs to the test above it. */
const SECTION_END = /^(?:\.\.\.$|ok \d|[✔●] |FAIL\b|ERROR\b|_+ ERROR |={5,})/;
const LONGEST_LINE = 400;
const MOST_TESTS = 50;

/** The named tests that failed on an assertion. A crash or a compile error names none. */
export function testsFailedOnAssertion(output: string): string[] {
  const failed = new Set<string>();
  let current: { name: string; assertion: RegExp } | undefined;
  for (const raw of output.split('\n')) {
    const line = stripVTControlCharacters(raw.slice(0, LONGEST_LINE)).trim();
    if (SECTION_END.test(line)) current = undefined;
    for (const { heading, assertion } of FORMATS) {
      const name = heading.exec(line)?.[1];
      if (name) current = { name, assertion };
    }
    if (current?.assertion.test(line)) failed.add(current.name);
    if (failed.size === MOST_TESTS) break;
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
