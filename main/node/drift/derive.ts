import type { Entry } from './catalogue/entry.ts';
import { type Evidence, isAbout, lineOfSymbol } from './evidence.ts';
import { evidenceNotes, evidenceOfFile, strongest } from './strength.ts';
import type { DriftRow, DriftStatus, DriftTest } from '../../api/views/drift.ts';

type Rule = DriftRow['rules'][number];

const SIDES = ['accepts', 'refuses'] as const;

/** In an order that does not depend on the run, and once each. */
function testsOf(evidence: Evidence[]): DriftTest[] {
  const tests = evidence.map(({ side, file, title, result, notRerun }) => ({
    side,
    file,
    title,
    result,
    evidence: evidenceOfFile(file),
    notRerun,
  }));
  const lines = new Set(tests.map((test) => JSON.stringify(test)));
  return [...lines].sort().map((line) => JSON.parse(line) as DriftTest);
}

/** A rule that only a test names counts too, so that no failure can hide under a new name. */
function rulesOf(entry: Entry, evidence: Evidence[]): Rule[] {
  const own = evidence.filter(({ clause }) => isAbout(entry, clause));
  const names = new Set([...entry.rules, ...own.map(({ rule }) => rule).sort()]);
  return [...names].map((name) => {
    const tests = testsOf(own.filter(({ rule }) => rule === name));
    return { name, evidence: strongest(tests.filter(({ result }) => result === 'passed')), tests };
  });
}

function gapsIn({ name, tests }: Rule): string[] {
  return SIDES.flatMap((wanted) => {
    const results = tests.filter(({ side }) => side === wanted).map(({ result }) => result);
    if (results.length === 0) return `${name}: no test ${wanted}`;
    if (results.includes('failed')) return `${name}: a test that ${wanted} failed`;
    return results.includes('skipped') ? `${name}: a test that ${wanted} was skipped` : [];
  });
}

function statusOf(entry: Entry, gaps: string[]): DriftStatus {
  if (gaps.length > 0) return 'unverified';
  return entry.deviation ? 'deviates' : 'conforms';
}

/** `faults` are mistakes in the catalogue or in a tag, which no table should be built on. */
export function deriveRows(
  catalogue: Entry[],
  evidence: Evidence[],
  read: (file: string) => string | undefined,
): { rows: DriftRow[]; faults: string[] } {
  const faults = evidence
    .filter(({ clause }) => !catalogue.some((entry) => isAbout(entry, clause)))
    .map(({ file, clause }) => `${file}: a test is tagged ${clause}, which is not a clause.`);

  const rows = catalogue.map((entry): DriftRow => {
    const { clause, covers, title, spec, build, deviation, reference, buyersOnly } = entry;
    const sources = entry.sources.flatMap((source) => {
      const [file = '', symbol = ''] = `main/${source}`.split('#');
      const line = lineOfSymbol(read(file) ?? '', symbol);
      if (line) return { file, symbol, line };
      faults.push(`Clause ${clause} names ${symbol}, which ${file} does not declare.`);
      return [];
    });
    const rules = rulesOf(entry, evidence);
    const gaps = rules.length > 0 ? rules.flatMap(gapsIn) : ['no rule is named'];
    const status = statusOf(entry, gaps);
    const kind = strongest(rules);
    const basis = kind === 'reading' ? 'documents' : 'vectors';
    return {
      clause,
      covers,
      title,
      status,
      evidence: kind,
      evidenceNotes: evidenceNotes({ rules, buyersOnly }),
      buyersOnly,
      spec,
      build,
      deviation,
      gaps,
      reference,
      basis: clause.startsWith('V2.') ? basis : undefined,
      sources,
      rules,
    };
  });
  return { rows, faults: [...new Set(faults)] };
}
