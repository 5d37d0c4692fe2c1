import type { DriftRow } from '../../preload/contract.ts';

export const EVIDENCE_LABELS = {
  peer: 'Real peer',
  vectors: 'Upstream’s vectors',
  reading: 'Own reading',
} as const;

const CLAUSE_NUMBER = /^(?:v2\.)?\d+(?:\.\d+)?$/;

/** Every word must match. A number finds its clause or section, and no other that contains it. */
export function matches(row: DriftRow, search: string): boolean {
  const { clause, covers = [], title, spec, build, status, deviation, reference, sources } = row;
  const numbers = [clause, ...covers].map((number) => number.toLowerCase());
  const prose = [title, spec, build, status, deviation, reference?.behaviour];
  const text = [...prose, EVIDENCE_LABELS[row.evidence], ...sources.map(({ file }) => file)]
    .join(' ')
    .toLowerCase();
  const words = search.toLowerCase().replace(/§+\s*/g, ' §').split(/\s+/);
  return words.every((typed) => {
    const word = typed.replace(/^§|[.,]$/g, '');
    if (!CLAUSE_NUMBER.test(word)) return `${numbers.join(' ')} ${text}`.includes(word);
    const isClause = numbers.some((number) => number === word || number.startsWith(`${word}.`));
    // A bare figure may also be one that the text quotes.
    return isClause || (!typed.startsWith('§') && text.split(/[^\w.]+|\.(?!\d)/).includes(word));
  });
}
