// Writes or checks the committed table. Only scripts/drift.js runs this; the app never does.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Entry } from './catalogue/entry.ts';
import { deriveRows } from './derive.ts';
import {
  type Evidence,
  evidenceIn,
  evidenceRecordedIn,
  isAbout,
  strayCitations,
  type TestReport,
} from './evidence.ts';
import type { DriftRow } from './row.ts';

export const TABLE_FILE = 'resources/drift/table.json';
const CODE_FOLDERS = ['main', 'preload', 'renderer', 'scripts', 'e2e'];

export interface Refresh {
  root: string;
  catalogue: Entry[];
  /** Without one, the results in the committed table are kept. */
  report?: TestReport;
  check: boolean;
  /** CI installs every program, so there only absent test data excuses a skipped test. */
  inCi: boolean;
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

/** Gives a test that could not run here the result that the table records for it. */
function excusingSkips(evidence: Evidence[], recorded: Evidence[]): Evidence[] {
  return evidence.map((test) => {
    if (test.result !== 'skipped') return test;
    const same = ({ file, title }: Evidence) => file === test.file && title === test.title;
    return { ...test, result: recorded.find(same)?.result ?? test.result };
  });
}

function staleClauses(rows: DriftRow[], committed: DriftRow[]): string[] {
  const changed = (from: DriftRow[], to: DriftRow[]) =>
    from.filter((row, index) => JSON.stringify(row) !== JSON.stringify(to[index]));
  const stale = [...changed(rows, committed), ...changed(committed, rows)];
  return [...new Set(stale.map(({ clause }) => clause))];
}

/** Any fault fails the run, and leaves the table as it was. */
export function refreshTable({ root, catalogue, report, check, inCi }: Refresh): {
  faults: string[];
  notes: string[];
} {
  const read = (file: string) =>
    existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : undefined;
  const committed = JSON.parse(read(TABLE_FILE) ?? '[]') as DriftRow[];
  const recorded = evidenceRecordedIn(committed).filter(({ clause }) =>
    catalogue.some((entry) => isAbout(entry, clause)),
  );
  const pathOf = (file: string) => relative(root, file).replaceAll(sep, '/');
  let evidence = report ? evidenceIn(report, pathOf) : recorded;
  const notes = report ? [] : ['No report was given, so the recorded test results stand.'];

  const hasTestData = existsSync(join(root, '..', 'shared'));
  const skipped = evidence.filter(({ result }) => result === 'skipped');
  if (check && skipped.length > 0 && (!inCi || !hasTestData)) {
    const clauses = [...new Set(skipped.map(({ clause }) => clause))].join(', ');
    const cause = hasTestData ? 'a program is missing' : '../shared is absent';
    notes.push(`Not checked in full, as ${cause} and tests were skipped: ${clauses}.`);
    evidence = excusingSkips(evidence, recorded);
  }

  const { rows, faults } = deriveRows(catalogue, evidence, read);
  faults.push(...citationFaults(root, catalogue));
  notes.push(...rows.flatMap(({ clause, gaps }) => gaps.map((gap) => `${clause} ${gap}.`)));
  const stale = staleClauses(rows, committed);
  if (check && stale.length > 0) {
    faults.push(`${TABLE_FILE} is stale at ${stale.join(', ')}. Run this again without --check.`);
  }
  if (!check && faults.length === 0) {
    writeFileSync(join(root, TABLE_FILE), `${JSON.stringify(rows, null, 2)}\n`);
  }
  return { faults, notes };
}
