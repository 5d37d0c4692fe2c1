// Records test results and builds the table from them. Only scripts/drift.js runs this.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import type { Entry } from './catalogue/entry.ts';
import { deriveRows } from './derive.ts';
import { type Evidence, evidenceIn, isAbout, strayCitations, type TestReport } from './evidence.ts';

export const RESULTS_FILE = 'resources/drift/results.jsonl';
/** The tests that the last run of their file in this checkout skipped. */
const SKIPPED_FILE = 'out/drift-skipped.json';
const CODE_FOLDERS = ['main', 'preload', 'renderer', 'scripts', 'e2e'];

export interface Refresh {
  root: string;
  catalogue: Entry[];
  /** It may cover some test files only. The others keep their recorded results. */
  report: TestReport;
  check: boolean;
  /** CI installs every program, so there only absent test data excuses a skipped test. */
  inCi: boolean;
}

function readerIn(root: string) {
  return (file: string) =>
    existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : undefined;
}

function recordedResults(root: string): Evidence[] {
  const lines = readerIn(root)(RESULTS_FILE)?.split('\n').filter(Boolean) ?? [];
  return lines.map((line) => JSON.parse(line) as Evidence);
}

type TestName = Pick<Evidence, 'file' | 'title'>;

const isSameTest = (one: TestName) => (other: TestName) =>
  one.file === other.file && one.title === other.title;

function skippedHere(root: string): TestName[] {
  return JSON.parse(readerIn(root)(SKIPPED_FILE) ?? '[]') as TestName[];
}

function rememberSkips(root: string, ran: Set<string>, skipped: TestName[]): void {
  const others = skippedHere(root).filter(({ file }) => !ran.has(file));
  const names = skipped.map(({ file, title }) => ({ file, title }));
  mkdirSync(dirname(join(root, SKIPPED_FILE)), { recursive: true });
  writeFileSync(join(root, SKIPPED_FILE), JSON.stringify([...others, ...names]));
}

/** The rows, with today's line numbers, and a mark on each pass that this checkout could not repeat. */
export function buildTable(root: string, catalogue: Entry[]) {
  const skipped = skippedHere(root);
  const results = recordedResults(root).map((test): Evidence =>
    test.result !== 'skipped' && skipped.some(isSameTest(test))
      ? { ...test, notRerun: true }
      : test,
  );
  return deriveRows(catalogue, results, readerIn(root));
}

function citationFaults(root: string, catalogue: Entry[]): string[] {
  return CODE_FOLDERS.filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
        .filter((name) => /\.(?:tsx?|m?js)$/.test(name))
        .map((name) => join(folder, name)),
    )
    .flatMap((file) =>
      strayCitations(catalogue, readFileSync(join(root, file), 'utf8')).map(
        ({ clause, line }) => `${file}:${line} cites ${clause}, which is not a clause.`,
      ),
    );
}

/** Gives a test that could not run here the result that is recorded for it. */
function excusingSkips(evidence: Evidence[], recorded: Evidence[]): Evidence[] {
  return evidence.map((test) => {
    if (test.result !== 'skipped') return test;
    return { ...test, result: recorded.find(isSameTest(test))?.result ?? test.result };
  });
}

/** Each result as a line of the file, with its row's clause. */
function linesOf(evidence: Evidence[], catalogue: Entry[]): Map<string, string> {
  return new Map(
    evidence.map(({ file, title, clause: tagged, rule, side, result }) => {
      const clause = catalogue.find((entry) => isAbout(entry, tagged))?.clause ?? tagged;
      return [JSON.stringify({ file, title, clause, rule, side, result }), clause];
    }),
  );
}

function staleClauses(fresh: Map<string, string>, recorded: Map<string, string>): string[] {
  const changed = [...fresh, ...recorded].filter(
    ([line]) => fresh.has(line) !== recorded.has(line),
  );
  return [...new Set(changed.map(([, clause]) => clause))];
}

/** Any fault fails the run, and leaves the results as they were. */
export function refreshResults({ root, catalogue, report, check, inCi }: Refresh): {
  faults: string[];
  notes: string[];
} {
  const pathOf = (file: string) => relative(root, file).replaceAll(sep, '/');
  const recorded = recordedResults(root);
  const ran = new Set(report.testResults.map(({ name }) => pathOf(name)));
  let evidence = evidenceIn(report, pathOf);
  const notes: string[] = [];

  const hasTestData = existsSync(join(root, '..', 'shared'));
  const skipped = evidence.filter(({ result }) => result === 'skipped');
  rememberSkips(root, ran, skipped);
  if (check && skipped.length > 0 && (!inCi || !hasTestData)) {
    const clauses = [...new Set(skipped.map(({ clause }) => clause))].join(', ');
    const cause = hasTestData ? 'a program is missing' : '../shared is absent';
    notes.push(
      `Not checked in full, as ${cause} and tests were skipped: ${clauses}. The table marks their recorded results.`,
    );
    evidence = excusingSkips(evidence, recorded);
  }
  evidence.push(...recorded.filter(({ file }) => !ran.has(file) && existsSync(join(root, file))));

  const { rows, faults } = deriveRows(catalogue, evidence, readerIn(root));
  faults.push(...citationFaults(root, catalogue));
  notes.push(...rows.flatMap(({ clause, gaps }) => gaps.map((gap) => `${clause} ${gap}.`)));
  const lines = linesOf(evidence, catalogue);
  const stale = staleClauses(lines, linesOf(recorded, catalogue));
  if (check && stale.length > 0) {
    faults.push(`${RESULTS_FILE} is stale at ${stale.join(', ')}. Run "npm run drift".`);
  }
  if (!check && faults.length === 0) {
    writeFileSync(join(root, RESULTS_FILE), `${[...lines.keys()].sort().join('\n')}\n`);
  }
  return { faults, notes };
}
