// What test titles and source text say about clauses.
import type { Entry } from './catalogue/entry.ts';
import type { DriftTest } from '../../api/views/drift.ts';

/** One tag of one test. A title may hold several. */
export interface Evidence extends Omit<DriftTest, 'evidence'> {
  clause: string;
  rule: string;
}

/** The part of vitest's JSON report that is read. */
export interface TestReport {
  testResults: { name: string; assertionResults: { fullName: string; status: string }[] }[];
}

const TAG = /\[(\S+) (\S+) (accepts|refuses)\]/g;
const CITATION = /(?:§|\b(?=V2\.\d))((?:V2\.)?\d+(?:\.\d+)?(?:-\d+\.\d+)?)/g;

/** `pathOf` turns the report's absolute paths into the repository's. */
export function evidenceIn(report: TestReport, pathOf: (file: string) => string): Evidence[] {
  return report.testResults.flatMap(({ name, assertionResults }) =>
    assertionResults.flatMap(({ fullName, status }) =>
      [...fullName.matchAll(TAG)].map(([, clause = '', rule = '', side]) => ({
        clause,
        rule,
        side: side as DriftTest['side'],
        title: fullName.replace(TAG, '').replace(/\s+/g, ' ').trim(),
        file: pathOf(name),
        result: status === 'passed' || status === 'failed' ? status : 'skipped',
      })),
    ),
  );
}

export function isAbout(entry: Entry, clause: string): boolean {
  return [entry.clause, ...(entry.covers ?? [])].includes(clause);
}

/** Each citation in a file of a clause that does not exist. A whole section may be cited. */
export function strayCitations(
  catalogue: Entry[],
  text: string,
): { clause: string; line: number }[] {
  const exists = (clause: string) =>
    catalogue.some((entry) => isAbout(entry, clause) || entry.clause.startsWith(`${clause}.`));
  return text
    .split('\n')
    .flatMap((content, index) =>
      [...content.matchAll(CITATION)].map(([, clause = '']) => ({ clause, line: index + 1 })),
    )
    .filter(({ clause }) => !exists(clause));
}

/** The line on which a file declares a top-level function, class or constant. */
export function lineOfSymbol(text: string, symbol: string): number | undefined {
  const declaration = /^(?:export )?(?:async )?(?:function\*?|class|const) (\w+)/;
  const index = text.split('\n').findIndex((line) => declaration.exec(line)?.[1] === symbol);
  return index < 0 ? undefined : index + 1;
}
