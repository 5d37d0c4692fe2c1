import { count } from '../platform/text.ts';
import type { DriftRow } from './views/drift.ts';

export function driftSummary(rows: DriftRow[]): string {
  const having = (wanted: string) => rows.filter(({ status }) => status === wanted).length;
  const deviations = count(having('deviates'), 'deliberate deviation');
  return `${count(rows.length, 'clause')}: ${having('conforms')} conforming, ${deviations}, ${having('unverified')} unverified.`;
}

export function evidenceSummary(rows: DriftRow[]): string {
  const resting = (kind: string) => rows.filter(({ evidence }) => evidence === kind).length;
  const kinds = `Strongest evidence: a real peer for ${resting('peer')}, upstream's vectors for ${resting('vectors')}, only our own reading for ${resting('reading')}.`;
  const notRerun = rows.filter(({ rules }) =>
    rules.some(({ tests }) => tests.some((test) => test.notRerun)),
  );
  if (notRerun.length === 0) return kinds;
  const clauses = notRerun.map(({ clause }) => clause).join(', ');
  return `${kinds} The last run here skipped tests of ${clauses}, so recorded results are shown.`;
}

/** Why a row does not simply conform. */
export function driftReasons({ deviation, gaps }: DriftRow): string[] {
  return [...(deviation ? [deviation] : []), ...gaps.map((gap) => `${gap}.`)];
}

function line(cells: (string | undefined)[][]): string {
  const escape = (text: string) => text.replace(/[\\|<>*_`[\]]/g, '\\$&').replace(/\s+/g, ' ');
  const texts = cells.map((cell) => cell.flatMap((text) => (text ? escape(text) : [])));
  return `| ${texts.map((cell) => cell.join('<br>')).join(' | ')} |`;
}

function cellsOf(row: DriftRow): (string | undefined)[][] {
  const tests = row.rules.flatMap((rule) => rule.tests);
  const passed = tests.filter(({ result }) => result === 'passed');
  return [
    [`${row.clause} ${row.title}`],
    [row.status, ...driftReasons(row)],
    [row.spec],
    [row.build],
    [row.reference && `${row.reference.version}: ${row.reference.behaviour}`],
    [
      ...row.evidenceNotes,
      ...row.sources.map(({ file, line, symbol }) => `${file}:${line} ${symbol}`),
      `${passed.length} of ${count(tests.length, 'test')} passed`,
      ...new Set(tests.map(({ file }) => file)),
    ],
  ];
}

/** With `violationCounts`, by clause, a last column says how often peers broke each. */
export function driftAsMarkdown(
  rows: DriftRow[],
  violationCounts?: Record<string, number>,
): string {
  const headings = ['Clause', 'Status', 'Specification', 'This build', 'Reference', 'Evidence'];
  if (violationCounts) headings.push('Broken by peers');
  const peers = (clause: string) => (violationCounts ? [[`${violationCounts[clause] ?? 0}`]] : []);
  return [
    '# Boxseat and the maxplayer specification',
    '',
    driftSummary(rows),
    evidenceSummary(rows),
    '',
    line(headings.map((heading) => [heading])),
    line(headings.map(() => ['---'])),
    ...rows.map((row) => line([...cellsOf(row), ...peers(row.clause)])),
    '',
  ].join('\n');
}
